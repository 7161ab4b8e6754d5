"""The rounds: write code, test it, and feed the failure back. A pass can come only from a runner's result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autotest.agents.agent import Agent, ExtraTool
from autotest.agents.file_tools import FileTool, ToolRefusal
from autotest.agents.options import LoopOptions
from autotest.agents.roles import tester_role, writer_role
from autotest.agents.toolbox import Toolbox
from autotest.agents.trace import Trace
from autotest.agents.verdict import RoundVerdict, SuiteRun, SuiteRunner, declared_tests, judge
from autotest.agents.work_folder import WorkFolder
from autotest.java.syntax import text_of
from autotest.llm.budget import Section, fitting
from autotest.llm.java_tree import NAMES, descendants, parse, qualified_types, signatures_only
from autotest.llm.junit_source import assertionless_tests
from autotest.llm.model import Model
from autotest.llm.provider import ModelError
from autotest.system.redaction import Redactor

_MAX_LISTED_FILES = 60  # of those that a prompt names without showing them
_RUNNER_ACTOR = "Tests"  # the runner's name in the trace


@dataclass(slots=True)
class LoopState:
    """The task, and how far the rounds have got with it."""

    requirement: str
    relevant_files: tuple[str, ...] = ()  # shown to the Write agent, the most important first
    verdict: RoundVerdict = RoundVerdict(passed=False, summary="No test ran.")
    required: set[str] = field(default_factory=set)  # tests that must run and pass
    excused: set[str] = field(default_factory=set)  # tests that failed before any agent worked
    rounds: int = 0


class AgentLoop:
    """Lets the Write agent and the Test agent take turns until the tests pass or the rounds are used up."""

    def __init__(
        self,
        state: LoopState,
        *,
        work_folder: WorkFolder,
        runner: SuiteRunner,
        tools: Sequence[FileTool],
        model: Model,
        options: LoopOptions,
        trace: Trace,
        redactor: Redactor,
    ) -> None:
        self.state = state
        self._work_folder = work_folder
        self._runner = runner
        self._trace = trace
        self._max_rounds = options.rounds
        self._context_tokens = model.settings.context_tokens
        self._last_run: SuiteRun | None = None
        self._last_run_changes: dict[str, str] = {}

        settings = model.settings
        project_types = {name for text in work_folder.originals.values() for name in qualified_types(text)}
        writer = writer_role(work_folder, settings.write_model or settings.model, options.write_steps)
        tester = tester_role(work_folder, settings.test_model or settings.model, options.test_steps, runner.framework)
        self._writer = Agent(
            role=writer,
            toolbox=Toolbox(tools, work_folder, writer, project_types),
            model=model,
            trace=trace,
            redactor=redactor,
        )
        self._tester = Agent(
            role=tester,
            toolbox=Toolbox(tools, work_folder, tester, project_types),
            model=model,
            trace=trace,
            redactor=redactor,
            extra_tools={"run_tests": ExtraTool("Compile and run the tests.", self._run_tests)},
            is_done=lambda: work_folder.is_locked,
        )

    def take_baseline(self) -> SuiteRun:
        """Runs the tests before any change. What passes must still pass; what fails is excused unless required."""
        run = self._current_run()
        self.state.excused = run.failed - self.state.required
        self.state.required |= run.passed
        self.state.verdict = judge(run, self.state.required, self.state.excused)
        summary = f"before any change, {len(run.passed) + run.unnamed_passes} pass and {len(run.failed)} fail"
        self._trace.step(_RUNNER_ACTOR, "baseline", summary, failed=sorted(run.failed))
        return run

    def require_failing_tests(self) -> None:
        """Makes the tests that failed in the baseline part of the task."""
        self.state.required |= self.state.excused
        self.state.excused = set()
        self.state.verdict = judge(self._current_run(), self.state.required, excused=())

    def lock_tests(self) -> None:
        """Fixes the tests: from now on any change to them ends the run."""
        self._work_folder.lock_tests()
        required = self.state.required
        self._trace.step(_RUNNER_ACTOR, "locked", f"{len(required)} locked", tests=sorted(required))

    def run(self) -> None:
        """Plays the rounds, and leaves the outcome in `state.verdict`."""
        last_refusal = ""
        try:
            while self.state.rounds < self._max_rounds:
                self.state.rounds += 1
                self._trace.round = self.state.rounds
                last_refusal = self._writer.work(self._writing_task(last_refusal))
                if tampered := self._work_folder.tampered_tests():
                    self._conclude(RoundVerdict.failure("The locked tests were changed.", tampered))
                    return
                self._test_round()
                if self.state.verdict.passed:
                    return
        except ModelError as error:
            self._conclude(RoundVerdict.failure(f"The model failed. {error}"))

    def _test_round(self) -> None:
        folder = self._work_folder
        if not folder.is_locked:
            for name in folder.new_tests():  # drafts of an earlier round, which never ran
                folder.put(name, None)
            if not folder.changes():
                self._conclude(RoundVerdict.failure("No code was written."))
                return
            if errors := self._current_run().compile_errors:
                self._conclude(judge(SuiteRun(compile_errors=errors), required=(), excused=()))
                return
            self._tester.work(self._testing_task())
            if folder.is_locked:  # the Test agent has called run_tests, which gave the verdict
                return
        try:
            self._run_tests()
        except ToolRefusal as refusal:
            self._conclude(RoundVerdict.failure("No test ran.", [str(refusal)]))

    def _run_tests(self) -> str:
        if not self._work_folder.is_locked:
            self._lock_if_sound()
        self._conclude(judge(self._current_run(), self.state.required, self.state.excused))
        return str(self.state.verdict)

    def _lock_if_sound(self) -> None:
        """The tests are locked before the Test agent sees a result, so it cannot adapt them to wrong code."""
        files = self._work_folder.new_tests()
        declared = declared_tests(files)
        if not declared:
            raise ToolRefusal("There is no test yet.")
        without_assertion = [name for text in files.values() for name in assertionless_tests(text)]
        if without_assertion:
            raise ToolRefusal(f"These tests assert nothing about the code: {', '.join(without_assertion)}.")
        if not self._use_code_under_test(files.values()):
            raise ToolRefusal("The tests use no class of the code under test.")

        run = self._current_run()
        if run.compile_errors:
            raise ToolRefusal(str(RoundVerdict.failure("The tests do not compile.", run.compile_errors)))
        skipped = sorted(declared - run.passed - run.failed)
        if skipped and run.tests and run.failed <= self.state.excused:
            raise ToolRefusal(f"These tests did not run: {', '.join(skipped)}.")
        if not (run.tests or run.unnamed_passes or run.problem):
            raise ToolRefusal(f"The runner found no test. It runs {self._runner.framework}.")
        self.state.required |= declared
        self.lock_tests()

    def _use_code_under_test(self, test_sources: Iterable[str]) -> bool:
        used_names: set[str] = set()
        for source in test_sources:
            used_names.update(text_of(node) for node in descendants(parse(source)) if node.type in NAMES)
        main_files = [name for name in self._work_folder.files() if not self._work_folder.is_test(name)]
        return any(Path(name).stem in used_names for name in main_files)

    def _current_run(self) -> SuiteRun:
        """Runs the tests, unless no file has changed since they last ran."""
        changes = self._work_folder.changes()
        if self._last_run is None or self._last_run_changes != changes:
            self._trace.waiting_for(_RUNNER_ACTOR, "compiling and running")
            self._last_run = self._runner.run(changes)
            self._last_run_changes = changes
        return self._last_run

    def _conclude(self, verdict: RoundVerdict) -> None:
        self.state.verdict = verdict
        self._trace.step(_RUNNER_ACTOR, "verdict", verdict.summary, passed=verdict.passed, faults=verdict.faults)

    def _writing_task(self, last_refusal: str) -> str:
        state = self.state
        task = f"Write the Java code for this requirement: {state.requirement}"
        if state.rounds > 1 or self._work_folder.is_locked:
            task += f"\n\nLast result: {state.verdict}"
        if last_refusal:
            task += f"\n\nRefused last time: {last_refusal}"

        files = self._work_folder.files()
        changed_with_tests_last = sorted(self._work_folder.changes(), key=self._work_folder.is_test)
        shown = list(dict.fromkeys([*state.relevant_files[:1], *changed_with_tests_last, *state.relevant_files]))
        sections = [Section(name, files[name]) for name in shown if name in files]
        others = [name for name in files if name not in shown]
        if others:
            sections.append(Section("Other files", "\n".join(others[:_MAX_LISTED_FILES]), "text"))
        return fitting(task, sections, self._context_tokens)

    def _testing_task(self) -> str:
        changes = self._work_folder.changes()
        sections = [Section(f"{name}, without its bodies", signatures_only(text)) for name, text in changes.items()]
        task = f"Write {self._runner.framework} tests for this requirement: {self.state.requirement}"
        return fitting(task, sections, self._context_tokens)
