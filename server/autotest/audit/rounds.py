"""Generate, verify, aim at what is missing: until the targets are met or another round cannot help."""

from dataclasses import dataclass, field, replace

from autotest.audit.generating import Aim, Generator, Task
from autotest.audit.plan import Controller
from autotest.build.errors import BuildTimeout
from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.events import Noted
from autotest.model.results import EndpointResult, Generation
from autotest.report.coverage import Coverage, Totals, gaps
from autotest.report.model import Fate, Mutant, Mutation, Round
from autotest.workspace.coverage_lines import lines_of
from autotest.workspace.verifying import Checker

_ENDPOINTS_PER_ROUND = 12  # the first search ends only when it stalls, so a second one pays on few endpoints
_LEAST_GAIN = 0.01  # of the lines and branches, for another run of Maven to be worth its time
_FATES: dict[str, Fate] = {"KILLED": "killed", "SURVIVED": "survived", "NO_COVERAGE": "not-covered"}


@dataclass(slots=True)
class Rounds:
    build: Build
    generator: Generator
    checker: Checker
    history: list[Round] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)  # by their name in the report folder
    measurements: dict[int, Coverage] = field(default_factory=dict)  # by round
    verification: Verification | None = None  # of the drafts as they are
    failure: AutotestError | None = None  # why Maven gave none
    coverage: Coverage | None = None
    own: Verification | None = None
    mutation: Mutation | None = None
    first_aims: dict[Controller, Aim] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @property
    def had_trouble(self) -> bool:
        """A test or a tool failed. That may be the machine's fault, so the next audit should try again."""
        cases = self.verification.cases if self.verification else ()
        is_unmeasured = bool(cases) and self.generator.options.with_jacoco and self.coverage is None
        return bool(self.warnings) or is_unmeasured or any(case.outcome == "failed" for case in cases)

    def run(self) -> None:
        options = self.generator.options
        if options.only_gaps or options.measure_own_tests:
            self._measure_own_tests()
        self._generate(self._first_tasks())
        self._adopt_existing_tests()
        if not options.run_maven:
            return
        self._verify(1)
        number = 1
        while number < options.rounds and self.coverage and options.targets.missed_by(self.coverage):
            limit = None if self.generator.model else _ENDPOINTS_PER_ROUND
            tasks = self._aimed_tasks(frozenset(gaps(self.coverage.within("reachable"))), number + 1, limit)
            if not (tasks := [task for task in tasks if self._may_gain(task)]):
                break
            number += 1
            before = self.coverage.totals(options.targets.scope)
            self._further_round(number, tasks)
            if limit and self.coverage and not _gains_enough(before, self.coverage.totals(options.targets.scope)):
                break
        if options.mutation:
            self._mutate(number + 1)

    def final(self) -> dict[Controller, Generation]:
        """Each controller's results as Maven left them."""
        files, final = self.generator.drafts.files, {}
        for controller, searched in self.generator.searched.items():
            found = searched.generation
            final[controller] = replace(
                found,
                files={file: files[file] for file in found.files if file in files},
                endpoints=[self._outcome(result) for result in found.endpoints],
            )
        return final

    def _outcome(self, result: EndpointResult) -> EndpointResult:
        """With --only-gaps, a handler that the project's own tests run to its end needs no test of ours."""
        result = self.checker.corrected(result, self.verification)
        if self.generator.options.only_gaps and self.own and self.own.coverage and result.outcome != "tested":
            for handler in self.generator.plan.graph.reachable_methods(result.endpoint)[:1]:
                file = self.own.coverage.files.get(handler.file)
                last = (
                    max((n for n in file.lines if handler.first_line <= n <= handler.last_line), default=0)
                    if file
                    else 0
                )
                if file and last and file.lines[last].is_covered:
                    return replace(result, outcome="tested", reason=None)
        return result

    def _measure_own_tests(self) -> None:
        own = self.build.run_own_tests(self.generator.plan.modules)
        self.logs["maven-own-tests.log"] = own.log
        if failed := sum(case.outcome == "failed" for case in own.cases):
            self.warnings.append(f"{failed} of the project's own tests fail; see maven-own-tests.log.")
        if own.coverage:
            self.own = own
        else:
            self.warnings.append("The project's own tests were not measured: none ran. See maven-own-tests.log.")

    def _first_tasks(self) -> list[Task]:
        plan, tasks = self.generator.plan, []
        own = lines_of(self.own.coverage) if self.own and self.own.coverage else None
        for controller in plan.controllers:
            if controller.module in plan.modules:
                aim = self._lines(controller) if self.generator.options.only_gaps else frozenset()
                self.first_aims[controller] = aim & gaps(own) if aim and own else aim
                tasks.append(Task(controller, controller.endpoints, aim=self.first_aims[controller]))
        return tasks

    def _aimed_tasks(self, wanted: Aim, effort: int, limit: int | None = None) -> list[Task]:
        """Where no context started, a longer search is of no use. The endpoints that miss the most lines go first."""
        if not self.generator.has_budget:
            return []
        missed = {
            each.endpoint: len(wanted & self._lines(replace(controller, endpoints=(each.endpoint,))))
            for controller, searched in self.generator.searched.items()
            for each in searched.generation.endpoints
            if each.context is not None and not (each.reason and each.reason.code == "not-mapped")
        }
        chosen = sorted(filter(missed.__getitem__, missed), key=lambda each: (-missed[each], each.label))[:limit]
        tasks = []
        for controller in self.generator.searched:
            if endpoints := tuple(each for each in controller.endpoints if each in chosen):
                tasks.append(Task(controller, endpoints, effort, wanted & self._lines(controller), asks_model=True))
        return tasks

    def _may_gain(self, task: Task) -> bool:
        searched = self.generator.searched[task.controller]
        return not searched.has_stalled and (searched.rounds < task.effort or self.generator.model is not None)

    def _lines(self, controller: Controller) -> Aim:
        reached = self.generator.plan.lines_reached(controller.endpoints)
        return frozenset((file, line) for file, lines in reached.items() for line in lines)

    def _generate(self, tasks: list[Task]) -> None:
        self.generator.run(tasks)
        self.checker.prepare()

    def _adopt_existing_tests(self) -> None:
        """A model's classes, and those of a controller whose search failed, are run like the others."""
        drafts = self.generator.drafts
        for file in (name for name in self.build.digests if name.endswith("GeneratedTest.java")):
            if file not in drafts.files and any(controller.owns(file) for controller in self.first_aims):
                try:
                    drafts.put(file, drafts.original(file))
                except AutotestError as error:
                    self.warnings.append(str(error))

    def _further_round(self, number: int, tasks: list[Task]) -> bool:
        """Whether it changed a file. If Maven cannot finish with the new files, the last round's stand."""
        drafts = self.generator.drafts
        before, state = dict(drafts.files), (self.verification, self.coverage)
        self._generate(tasks)
        if drafts.files != before:
            self._verify(number)
            if self.verification and not self.verification.crash:
                return drafts.files != before
            self.warnings.append(f"Round {number} was given up: see maven-iteration-{number}.log.")
            drafts.files, self.failure = before, None
            self.verification, self.coverage = state
        self.history = [each for each in self.history if each.number < number]
        self._record(replace(self.history[-1], number=number))
        return False

    def _verify(self, number: int) -> None:
        options = self.generator.options
        self.verification = self.coverage = None
        if not self.generator.drafts.files:
            return
        try:
            self.verification = verification = self.checker.verify(options.with_jacoco)
        except AutotestError as error:
            if error.code == "disk-full":
                raise
            self.failure = error
            self.logs[f"maven-iteration-{number}.log"] = error.log if isinstance(error, BuildTimeout) else str(error)
            return
        self.logs[f"maven-iteration-{number}.log"] = verification.log
        measured = verification.coverage and self.own and self.build.coverage(verification, self.own)
        if measured := measured or verification.coverage:
            self.measurements[number] = self.coverage = self.generator.plan.coverage(measured)
        totals = self.coverage.totals(options.targets.scope) if self.coverage else None
        self._record(Round(number, len(verification.cases), totals))

    def _record(self, done: Round) -> None:
        self.history.append(done)
        figures = f", {done.totals.lines} of lines, {done.totals.branches} of branches" if done.totals else ""
        self.generator.listener(Noted(f"Round {done.number}: {done.tests} tests{figures}"))

    def _mutate(self, number: int) -> None:
        self._run_pit()
        if self.mutation and self.generator.options.rounds > 1:
            survivors = frozenset((mutant.file, mutant.line) for mutant in self.mutation.survivors)
            aimed = self._aimed_tasks(survivors, number)
            drafts, mutation = self.generator.drafts, self.mutation
            before = dict(drafts.files), self.verification, self.coverage
            if aimed and self._further_round(number, [replace(t, asks_model=False, strengthens=True) for t in aimed]):
                self._run_pit()
                if self.mutation and len(self.mutation.survivors) >= len(mutation.survivors):
                    # The new tests add nothing.
                    (drafts.files, self.verification, self.coverage), self.mutation = before, mutation
                    self.history[-1] = replace(self.history[-2], number=number)

    def _run_pit(self) -> None:
        plan, self.mutation = self.generator.plan, None
        if not (self.verification and self.verification.passed):
            self.warnings.append("Mutation testing was left out: PIT needs tests that all pass.")
            return
        methods = (method for endpoint in plan.endpoints for method in plan.graph.reachable_methods(endpoint))
        try:
            found = self.build.mutate(self.generator.drafts.files, {method.class_name for method in methods})
        except AutotestError as error:
            self.warnings.append(f"Mutation testing failed: {error}")
            return
        self.mutation = Mutation.of(
            Mutant(each.file, each.line, each.description, each.key, _FATES.get(each.status, "undecided"))
            for each in found
            if each.line in plan.reachable.get(each.file, ())
        )


def _gains_enough(before: Totals, after: Totals) -> bool:
    gained = after.lines.covered + after.branches.covered - before.lines.covered - before.branches.covered
    return gained >= _LEAST_GAIN * (after.lines.total + after.branches.total)
