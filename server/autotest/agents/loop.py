"""Write, test, feed the failure back. Only `run_tests` writes a verdict, and only from a runner's result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autotest.agents.agent import Agent
from autotest.agents.file_tools import FileTool, ToolRefusal
from autotest.agents.options import LoopOptions
from autotest.agents.roles import Role, tester_role, writer_role
from autotest.agents.toolbox import Toolbox
from autotest.agents.trace import Trace
from autotest.agents.verdict import Run, Runner, Verdict, declared_tests, judge
from autotest.agents.workspace import Workspace
from autotest.java.syntax import text_of
from autotest.llm.budget import Section, fitting
from autotest.llm.java_tree import NAMES, descendants, parse, qualified_types, signatures_only
from autotest.llm.junit_source import assertionless_tests
from autotest.llm.model import Model
from autotest.llm.provider import ModelError
from autotest.system.redaction import Redactor

LISTED_FILES = 60
_RUNNER = "Tests"


@dataclass(slots=True)
class State:
    """What the agents share."""

    requirement: str
    relevant_files: tuple[str, ...] = ()
    verdict: Verdict = Verdict(False, "No test ran.")
    required: set[str] = field(default_factory=set)
    excused: set[str] = field(default_factory=set)
    rounds: int = 0


class Loop:
    def __init__(
        self,
        state: State,
        workspace: Workspace,
        runner: Runner,
        tools: Sequence[FileTool],
        model: Model,
        options: LoopOptions,
        trace: Trace,
        redactor: Redactor,
    ) -> None:
        self.state = state
        self._workspace = workspace
        self._runner = runner
        self._trace = trace
        self._rounds = options.rounds
        self._context_tokens = model.settings.context_tokens
        self._last_run: tuple[dict[str, str], Run] | None = None
        own_types = {name for text in workspace.originals.values() for name in qualified_types(text)}
        settings = model.settings
        writer = writer_role(workspace, settings.write_model or settings.model, options.write_steps)
        tester = tester_role(workspace, settings.test_model or settings.model, options.test_steps, runner.framework)

        def parts(role: Role) -> tuple[Role, Toolbox, Model, Trace, Redactor]:
            return role, Toolbox(tools, workspace, role, own_types), model, trace, redactor

        self._writer = Agent(*parts(writer))
        run_tool = {"run_tests": ("Compile and run the tests.", self._run_tests)}
        self._tester = Agent(*parts(tester), own_tools=run_tool, is_done=lambda: workspace.is_locked)

    def take_baseline(self) -> Run:
        """What passes now must still pass in the end. What fails now is excused, unless it is required."""
        run = self._run()
        self.state.excused = run.failed - self.state.required
        self.state.required |= run.passed
        self.state.verdict = judge(run, self.state.required, self.state.excused)
        summary = f"before any change, {len(run.passed) + run.unnamed_passes} pass and {len(run.failed)} fail"
        self._trace.step(_RUNNER, "baseline", summary, failed=sorted(run.failed))
        return run

    def require_failing_tests(self) -> None:
        self.state.required |= self.state.excused
        self.state.excused = set()
        self.state.verdict = judge(self._run(), self.state.required, ())

    def lock_tests(self) -> None:
        self._workspace.lock_tests()
        self._trace.step(_RUNNER, "locked", f"{len(self.state.required)} locked", tests=sorted(self.state.required))

    def run(self) -> None:
        refusal = ""
        try:
            while self.state.rounds < self._rounds:
                self._trace.round = self.state.rounds = self.state.rounds + 1
                refusal = self._writer.work(self._writing_task(refusal))
                if tampered := self._workspace.tampered_tests():
                    self._conclude(Verdict(False, "The locked tests were changed.", tuple(tampered)))
                    return
                self._test()
                if self.state.verdict.passed:
                    return
        except ModelError as error:
            self._conclude(Verdict(False, f"The model failed. {error}"))

    def _test(self) -> None:
        if not self._workspace.is_locked:
            for name in self._workspace.new_tests():  # drafts of an earlier round, which never ran
                self._workspace.put(name, None)
            if not self._workspace.changes():
                self._conclude(Verdict(False, "No code was written."))
                return
            if errors := self._run().compile_errors:
                self._conclude(judge(Run(compile_errors=errors), (), ()))
                return
            self._tester.work(self._testing_task())
            if self._workspace.is_locked:
                return
        try:
            self._run_tests()
        except ToolRefusal as refusal:
            self._conclude(Verdict(False, "No test ran.", (str(refusal),)))

    def _run_tests(self) -> str:
        if not self._workspace.is_locked:
            self._lock_if_sound()
        self._conclude(judge(self._run(), self.state.required, self.state.excused))
        return str(self.state.verdict)

    def _lock_if_sound(self) -> None:
        """The lock falls before the Test agent sees a result, so it cannot bend a test to wrong code."""
        files = self._workspace.new_tests()
        declared = declared_tests(files)
        if not declared:
            raise ToolRefusal("There is no test yet.")
        if idle := [name for text in files.values() for name in assertionless_tests(text)]:
            raise ToolRefusal(f"These tests assert nothing about the code: {', '.join(idle)}.")
        if not self._names_the_code(files.values()):
            raise ToolRefusal("The tests use no class of the code under test.")
        run = self._run()
        if run.compile_errors:
            raise ToolRefusal(str(Verdict(False, "The tests do not compile.", run.compile_errors)))
        skipped = sorted(declared - run.passed - run.failed)
        if skipped and run.tests and run.failed <= self.state.excused:
            raise ToolRefusal(f"These tests did not run: {', '.join(skipped)}.")
        if not (run.tests or run.unnamed_passes or run.problem):
            raise ToolRefusal(f"The runner found no test. It runs {self._runner.framework}.")
        self.state.required |= declared
        self.lock_tests()

    def _names_the_code(self, tests: Iterable[str]) -> bool:
        used = {text_of(node) for text in tests for node in descendants(parse(text)) if node.type in NAMES}
        return any(Path(name).stem in used for name in self._workspace.files() if not self._workspace.is_test(name))

    def _run(self) -> Run:
        changes = self._workspace.changes()
        if self._last_run is None or self._last_run[0] != changes:
            self._trace.waiting_for(_RUNNER, "compiling and running")
            self._last_run = changes, self._runner.run(changes)
        return self._last_run[1]

    def _conclude(self, verdict: Verdict) -> None:
        self.state.verdict = verdict
        self._trace.step(_RUNNER, "verdict", verdict.summary, passed=verdict.passed, faults=verdict.faults)

    def _writing_task(self, last_refusal: str) -> str:
        state, files = self.state, self._workspace.files()
        task = f"Write the Java code for this requirement: {state.requirement}"
        if state.rounds > 1 or self._workspace.is_locked:
            task += f"\n\nLast result: {state.verdict}"
        if last_refusal:
            task += f"\n\nRefused last time: {last_refusal}"
        changed = sorted(self._workspace.changes(), key=self._workspace.is_test)
        shown = list(dict.fromkeys([*state.relevant_files[:1], *changed, *state.relevant_files]))
        sections = [Section(name, files[name]) for name in shown if name in files]
        if others := [name for name in files if name not in shown]:
            sections.append(Section("Other files", "\n".join(others[:LISTED_FILES]), "text"))
        return fitting(task, sections, self._context_tokens)

    def _testing_task(self) -> str:
        changes = self._workspace.changes()
        sections = [Section(f"{name}, without its bodies", signatures_only(text)) for name, text in changes.items()]
        task = f"Write {self._runner.framework} tests for this requirement: {self.state.requirement}"
        return fitting(task, sections, self._context_tokens)
