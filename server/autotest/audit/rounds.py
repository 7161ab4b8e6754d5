"""Repeats generating and verifying, aimed at what is missing, until the targets are met or no round can help."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from autotest.audit.early_verification import can_verify_early, verifying_early
from autotest.audit.flow_search import FlowSearch
from autotest.audit.generating import AuditSearch, SearchTask
from autotest.audit.plan import PlannedController
from autotest.audit.round_tasks import (
    aimed_tasks,
    exhausted_endpoints,
    first_tasks,
    flow_endpoints,
    may_gain,
    replacing_tasks,
)
from autotest.build.errors import BuildTimeout
from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.depths import APPLICATION
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.events import Noted
from autotest.model.results import EndpointResult, Generation
from autotest.model.test_naming import is_generated_test, is_named_as_flows
from autotest.report.coverage import Coverage, Lines, Totals, gaps
from autotest.report.model import Fate, Mutant, Mutation, Round
from autotest.workspace.coverage_lines import lines_of
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.flows.existing import existing_flows, flow_support_files
from autotest.workspace.flows.mock_work import FlowReach

# The first search ends only when it stalls, so a further one pays on few endpoints. A language model has no such limit.
_ENDPOINTS_PER_ROUND = 12
# The share of all lines and branches that a round must add for another run of the build to be worth its time.
_MIN_GAIN = 0.01
_FATE_BY_PIT_STATUS: dict[str, Fate] = {"KILLED": "killed", "SURVIVED": "survived", "NO_COVERAGE": "not-covered"}


@dataclass(frozen=True, slots=True)
class _Checkpoint:
    """The drafts before a round, and what was known about them."""

    files: dict[str, str]
    verification: Verification | None
    coverage: Coverage | None


@dataclass(slots=True)
class Rounds:
    """Runs the rounds of one audit, and afterwards holds their results."""

    build: Build
    generator: AuditSearch
    checker: DraftVerifier
    flows: FlowSearch
    history: list[Round] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)  # by their name in the report folder
    measurements: dict[int, Coverage] = field(default_factory=dict)  # by round
    verification: Verification | None = None  # of the drafts as they are
    failure: AutotestError | None = None  # why the build gave no verification
    coverage: Coverage | None = None
    own_tests: Verification | None = None  # of the project's own tests, if they were measured
    mutation: Mutation | None = None
    first_tasks: list[SearchTask] = field(default_factory=list)  # of the mocked search
    warnings: list[str] = field(default_factory=list)

    @property
    def had_trouble(self) -> bool:
        """Whether a test or a tool failed. That may be the machine's fault, so the next audit should try again."""
        cases = self.verification.cases if self.verification else ()
        is_unmeasured = bool(cases) and self.generator.options.with_jacoco and self.coverage is None
        is_incomplete = bool(self.verification and self.verification.not_run)
        return bool(self.warnings) or is_unmeasured or is_incomplete or any(case.outcome == "failed" for case in cases)

    @property
    def own_test_lines(self) -> Lines | None:
        """What the project's own tests cover."""
        return lines_of(self.own_tests.coverage) if self.own_tests and self.own_tests.coverage else None

    def run(self) -> None:
        options = self.generator.options
        if options.only_gaps or options.measure_own_tests:
            self._measure_own_tests()
        if options.depth == APPLICATION:
            self._generate_flows()
        reach = self._flow_reach()
        self.first_tasks = first_tasks(self.generator, reach, self.own_test_lines)
        self._generate_first()
        self.generator.drafts.files |= self._existing_tests(besides=self.generator.drafts.files)
        if not options.run_maven:
            return
        self._verify(1)
        last_number = self._run_coverage_rounds(self._replace_lost_flows(reach))
        if options.mutation:
            self._run_mutation_round(last_number + 1)

    def final_flows(self) -> Generation:
        """Returns the flows that got through verification, with those that the project had and nothing searched."""
        flows = self.flows.results
        if self.verification:
            plan = self.generator.plan
            searched = {result.endpoint for result in flows.endpoints}
            others = [endpoint for endpoint in plan.endpoints if endpoint not in searched]
            flows.endpoints += existing_flows(plan.graph.layout, others, self.generator.drafts.files.get)
        return replace(flows, endpoints=[self._final_result(result) for result in flows.endpoints])

    def final_results(self) -> dict[PlannedController, Generation]:
        """Returns each controller's mocked results, without the tests that did not get through verification."""
        files = self.generator.drafts.files
        results = {}
        for controller, searched in self.generator.searched.items():
            generation = searched.generation
            results[controller] = replace(
                generation,
                files={file: files[file] for file in generation.files if file in files},
                endpoints=[self._final_result(result) for result in generation.endpoints],
            )
        return results

    def _final_result(self, result: EndpointResult) -> EndpointResult:
        """With --only-gaps, a handler that the project's own tests run to its end needs no test of ours."""
        result = self.checker.corrected(result, self.verification)
        if self.generator.options.only_gaps and result.outcome != "tested" and self._own_tests_finish(result.endpoint):
            return replace(result, outcome="tested", reason=None)
        return result

    def _own_tests_finish(self, endpoint: Endpoint) -> bool:
        if not (self.own_tests and self.own_tests.coverage):
            return False
        methods = self.generator.plan.graph.reachable_methods(endpoint)
        if not methods:
            return False
        handler = methods[0]
        file = self.own_tests.coverage.files.get(handler.file)
        if file is None:
            return False
        lines = [number for number in file.lines if handler.first_line <= number <= handler.last_line]
        return bool(lines) and file.lines[max(lines)].is_covered

    def _measure_own_tests(self) -> None:
        run = self.build.run_own_tests(self.generator.plan.modules)
        self.logs["maven-own-tests.log"] = run.log
        if failed := sum(case.outcome == "failed" for case in run.cases):
            self.warnings.append(f"{failed} of the project's own tests fail; see maven-own-tests.log.")
        if run.coverage:
            self.own_tests = run
        else:
            self.warnings.append("The project's own tests were not measured: none ran. See maven-own-tests.log.")

    def _generate(self, tasks: list[SearchTask]) -> None:
        self.generator.run(tasks)
        self.checker.prepare()

    def _generate_first(self) -> None:
        """Most edits inside methods add no test, so the build need not wait for the search."""
        generator = self.generator
        expected = generator.expected_files(self.first_tasks) if generator.options.run_maven else None
        if not expected or not can_verify_early(generator.modules):
            self._generate(self.first_tasks)
            return
        expected |= self._existing_tests(besides=expected)
        with verifying_early(generator, self.checker, expected):
            generator.run(self.first_tasks, generator.options.jobs or 1)
        self.checker.prepare()

    def _generate_flows(self) -> None:
        generator = self.generator
        plan = generator.plan
        self.flows.run(flow_endpoints(plan, generator.options.only_gaps, self.own_test_lines))
        self.checker.withhold_secrets()
        has_flows = generator.drafts.files or flow_support_files(plan.graph.layout, plan.modules)
        if not has_flows and self.build.missing_dependencies:  # mocked tests must not wait for a server's library
            self.build.leave_out_database()
            generator.modules = self.build.compile(plan.modules)

    def _flow_reach(self) -> FlowReach:
        """How far the flows get that the drafts still hold."""
        flows = self.flows.results
        kept = [self.checker.corrected(result, None) for result in flows.endpoints]
        if kept != flows.endpoints:  # the probes may be those of a flow that was taken out
            flows = replace(flows, endpoints=kept, covered_probes={})
        return FlowReach.of(self.generator.plan.graph, flows, self.generator.drafts.read)

    def _replace_lost_flows(self, before: FlowReach) -> int:
        """Turns to mocks where the build took out the successful flows. Returns the number of the last round."""
        lost = before.endpoints - self._flow_reach().endpoints
        if not lost or self.verification is None or self.verification.crash:
            return 1
        self._run_further_round(2, replacing_tasks(self.generator.plan, lost))
        return 2

    def _existing_tests(self, besides: Collection[str]) -> dict[str, str]:
        """Reads the generated classes that no search touched: a model's, another depth's, and a failed search's."""
        drafts = self.generator.drafts
        plan = self.generator.plan
        controllers = [controller for controller in plan.controllers if controller.module in plan.modules]
        generated = filter(is_generated_test, self.build.digests)
        owned = [file for file in generated if any(controller.owns(file) for controller in controllers)]
        with_flows = {drafts.module_of(file) for file in owned if is_named_as_flows(file)}
        texts = {}
        for file in (*owned, *flow_support_files(plan.graph.layout, with_flows)):
            try:
                if file not in besides and (text := drafts.original(file)) is not None:
                    texts[file] = text
            except AutotestError as error:
                if str(error) not in self.warnings:
                    self.warnings.append(str(error))
        return texts

    def _run_coverage_rounds(self, number: int) -> int:
        """Runs further rounds after that one while a target is missed, and returns the number of the last round."""
        options = self.generator.options
        scope = options.targets.scope
        max_endpoints = None if self.generator.model else _ENDPOINTS_PER_ROUND
        while number < options.rounds and self.coverage and options.targets.missed_by(self.coverage):
            uncovered = frozenset(gaps(self.coverage.within("reachable")))
            reach = self._flow_reach()
            exhausted = exhausted_endpoints(self.generator, reach)
            tasks = aimed_tasks(self.generator, reach, uncovered, number + 1, max_endpoints, besides=exhausted)
            tasks = [task for task in tasks if may_gain(self.generator, task)]
            if not tasks:
                break
            number += 1
            before = self.coverage.totals(scope)
            self._run_further_round(number, tasks)
            if not self.generator.model and self.coverage and not _gains_enough(before, self.coverage.totals(scope)):
                break
        return number

    def _run_further_round(self, number: int, tasks: list[SearchTask]) -> bool:
        """Returns whether it changed a file. If the build cannot finish with the new files, the last round's stand."""
        drafts = self.generator.drafts
        before = self._checkpoint()
        self._generate(tasks)
        if drafts.files != before.files:
            self._verify(number)
            if self.verification and not self.verification.crash:
                return drafts.files != before.files
            self.warnings.append(f"Round {number} was given up: see maven-iteration-{number}.log.")
            self._restore(before)
            self.failure = None
        self.history = [earlier for earlier in self.history if earlier.number < number]
        self._record(replace(self.history[-1], number=number))
        return False

    def _verify(self, number: int) -> None:
        options = self.generator.options
        self.verification = None
        self.coverage = None
        if not self.generator.drafts.files:
            return
        log_name = f"maven-iteration-{number}.log"
        try:
            verification = self.checker.verify(options.with_jacoco)
        except AutotestError as error:
            if error.code == "disk-full":
                raise
            self.failure = error
            self.logs[log_name] = error.log if isinstance(error, BuildTimeout) else str(error)
            return
        self.verification = verification
        self.logs[log_name] = verification.log
        measured = verification.coverage
        if measured and self.own_tests:
            measured = self.build.coverage(verification, self.own_tests) or measured
        totals = None
        if measured:
            self.coverage = self.generator.plan.coverage(measured)
            self.measurements[number] = self.coverage
            totals = self.coverage.totals(options.targets.scope)
        self._record(Round(number, len(verification.cases), totals))

    def _record(self, done: Round) -> None:
        self.history.append(done)
        figures = f", {done.totals.lines} of lines, {done.totals.branches} of branches" if done.totals else ""
        self.generator.listener(Noted(f"Round {done.number}: {done.tests} tests{figures}"))

    def _run_mutation_round(self, number: int) -> None:
        """Runs PIT, aims a round at the surviving mutants, and keeps that round's tests only if fewer survive."""
        first = self._run_pit()
        self.mutation = first
        if first is None or self.generator.options.rounds <= 1:
            return
        survivors = frozenset((mutant.file, mutant.line) for mutant in first.survivors)
        aimed = aimed_tasks(self.generator, self._flow_reach(), survivors, number)
        tasks = [replace(task, asks_model=False, strengthens=True, covered_probes={}) for task in aimed]
        before = self._checkpoint()
        if not tasks or not self._run_further_round(number, tasks):
            return
        self.mutation = self._run_pit()
        if self.mutation and len(self.mutation.survivors) >= len(first.survivors):
            self._restore(before)
            self.mutation = first
            self.history[-1] = replace(self.history[-2], number=number)

    def _run_pit(self) -> Mutation | None:
        if not (self.verification and self.verification.passed):
            self.warnings.append("Mutation testing was left out: PIT needs tests that all pass.")
            return None
        plan = self.generator.plan
        methods = [method for endpoint in plan.endpoints for method in plan.graph.reachable_methods(endpoint)]
        try:
            found = self.build.mutate(self.generator.drafts.files, {method.class_name for method in methods})
        except AutotestError as error:
            self.warnings.append(f"Mutation testing failed: {error}")
            return None
        mutants = []
        for mutant in found:
            if mutant.line in plan.reachable.get(mutant.file, ()):
                fate = _FATE_BY_PIT_STATUS.get(mutant.status, "undecided")
                mutants.append(Mutant(mutant.file, mutant.line, mutant.description, mutant.key, fate))
        return Mutation.of(mutants)

    def _checkpoint(self) -> _Checkpoint:
        return _Checkpoint(dict(self.generator.drafts.files), self.verification, self.coverage)

    def _restore(self, checkpoint: _Checkpoint) -> None:
        self.generator.drafts.files = checkpoint.files
        self.verification = checkpoint.verification
        self.coverage = checkpoint.coverage


def _gains_enough(before: Totals, after: Totals) -> bool:
    gained = after.lines.covered + after.branches.covered - before.lines.covered - before.branches.covered
    return gained >= _MIN_GAIN * (after.lines.total + after.branches.total)
