"""Keeps the results of a module's generated tests up to date, by running only those that an edit has overturned."""

import contextlib
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from autotest.graph.languages import is_kotlin
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Progressed
from autotest.model.results import Finding
from autotest.model.test_naming import (
    BASE_CLASS,
    belongs_to_flows,
    class_name_of,
    declared_class,
    is_base_class,
    is_generated_test,
)
from autotest.report.coverage import Line, Lines
from autotest.report.model import CaseResult
from autotest.system.redaction import Redactor
from autotest.workspace.editor.dependents import users_of_classes
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.history import DOES_NOT_COMPILE, HistoryChange
from autotest.workspace.editor.line_map import checksum
from autotest.workspace.editor.recording import cases_change, retried_finding_change, worker_coverage_change
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, WarmModule

if TYPE_CHECKING:
    from autotest.engine.measuring_worker import ClassRun, MeasuringWorker

_LOCK_POLL_SECONDS = 0.05


class RunWatcher(Protocol):
    """Follows a run from its thread."""

    def record(self, change: HistoryChange) -> None:
        """Takes results as soon as they are certain."""

    def may_go_on(self) -> bool:
        """Asked before each class. It may block for a while."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRequest:
    """One run. It sees the project as `snapshot` has it."""

    snapshot: ProjectSnapshot
    inputs: ModuleInputs
    job: JobControl
    watcher: RunWatcher
    only: Collection[str] | None = None  # the ids of tests to run even if their results stand, and no others
    keeps_own_coverage: bool = False  # the marks include the user's own tests, which do not run here


class WorkerRuns:
    """Owns the JVM that runs one module's tests. It is not the one that searches, so neither waits for the other."""

    def __init__(self, warm: WarmModule) -> None:
        self._warm = warm
        self._lock = threading.Lock()
        self._worker: MeasuringWorker | None = None
        self._environment: object = None
        self._digests: dict[str, str] = {}  # of the main sources that the worker has
        self._results: dict[str, CaseResult] = {}  # those that still stand
        self._checksums: dict[str, int] = {}  # of the generated files that they were seen with
        self._base_classes = ""  # their text
        self._redefined_files: set[str] = set()  # since the worker last had no doubts

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    @property
    def is_started(self) -> bool:
        return self._worker is not None

    def close_when_idle(self) -> None:
        with self._lock:
            self._close()

    def run(self, request: RunRequest) -> dict[str, CaseResult]:
        """Gives all the results that stand afterwards, by test. It blocks."""
        snapshot, module = request.snapshot, request.inputs.module
        with self._turn(request.job):
            snapshot.state_of(module)  # a file that is saved from here on must not count as run
            files = snapshot.generated_files(module)
            tests = {
                file: snapshot.tests_in(file, declared_class(file, text))
                for file, text in files.items()
                if is_generated_test(file)
            }
            worker, edited = self._take_changes(request, files, tests)
            self._forget(request.only or ())
            ran = self._run_due(request, worker, files, tests)
            if ran is not None and worker.has_doubts():
                worker.start_afresh()
                self._forget_classes_behind(snapshot, self._redefined_files, tests)
                worker, _ = self._take_changes(request, files, tests)
                ran = self._run_due(request, worker, files, tests)
            if ran is not None:
                self._redefined_files.clear()
                self._publish(request, worker, tests)
                self._measure(request, worker, tests)
                self._retry_findings(request, worker, edited, ran)
            return dict(self._results)

    @contextlib.contextmanager
    def _turn(self, job: JobControl) -> Iterator[None]:
        while not self._lock.acquire(timeout=_LOCK_POLL_SECONDS):
            job.raise_if_cancelled()
        try:
            yield
        except (JvmLost, OperationFailed) as error:
            self._close()
            if job.stop.is_set():
                raise Cancelled from None
            cause = f"The JVM that runs the tests was lost. {error}"
            raise AutotestError("worker-lost", cause, "Look for a hang or an exit, then run them again.") from None
        finally:
            job.on_cancel = None
            self._lock.release()

    def _take_changes(
        self, request: RunRequest, files: Mapping[str, str], tests: Mapping[str, Collection[GeneratedTest]]
    ) -> tuple["MeasuringWorker", list[str]]:
        """Gives the worker, and the main sources that it had to compile."""
        inputs = request.inputs
        environment = inputs.read_environment()
        has_lost_sources = bool(self._digests.keys() - inputs.source_digests.keys())
        worker = self._worker
        if (
            worker is None
            or not worker.is_alive
            or environment != self._environment
            or has_lost_sources
            or not worker.can_take(inputs.with_dependents(self._edited(inputs)))
        ):
            worker = self._restart(request, environment)
        request.job.on_cancel = worker.close
        request.job.raise_if_cancelled()

        checksums = {file: checksum(text) for file, text in files.items()}
        changed = {file for file, _ in checksums.items() ^ self._checksums.items()}
        if changed:
            worker.take_support({file: text for file, text in files.items() if file not in tests})
        if not all(map(is_generated_test, changed)):
            self._results.clear()
        self._forget(test.id for file in changed & tests.keys() for test in tests[file])
        self._checksums = checksums
        self._base_classes = "\n".join(text for file, text in files.items() if is_base_class(file))

        edited = self._edited(inputs)
        if edited:
            self._take_sources(request, worker, edited, tests)
        if worker.is_worn_out:
            self._close()
            return self._take_changes(request, files, tests)[0], edited
        return worker, edited

    def _edited(self, inputs: ModuleInputs) -> list[str]:
        return [file for file, digest in inputs.source_digests.items() if self._digests.get(file) != digest]

    def _restart(self, request: RunRequest, environment: object) -> "MeasuringWorker":
        # The engine is slow to import, and the first diagnostics need not wait for it.
        from autotest.engine.measuring_worker import MeasuringWorker

        self._close()
        with self._warm.compiled(request.inputs, request.job) as (compiled, digests):
            request.job.listener(Progressed("Starting the worker"))
            self._worker = MeasuringWorker(compiled.module, compiled.tool_jars)
        self._environment = environment
        self._digests = dict(digests)
        self._redactor = Redactor.for_project(request.snapshot.graph.root)
        return self._worker

    def _take_sources(
        self,
        request: RunRequest,
        worker: "MeasuringWorker",
        edited: Collection[str],
        tests: Mapping[str, Collection[GeneratedTest]],
    ) -> None:
        snapshot, inputs = request.snapshot, request.inputs

        def texts_of(files: Collection[str]) -> dict[str, str]:
            return {file: snapshot.text(file).lstrip("\ufeff") for file in files}

        request.job.listener(Progressed("Compiling your changes"))
        self._digests |= dict.fromkeys(edited, "")  # after an error, the worker may have either version
        edit = worker.take_sources(
            texts_of(inputs.with_dependents(edited)),
            lambda classes: texts_of(users_of_classes(snapshot.graph, classes, inputs.source_digests)),
        )
        self._redefined_files.update(edited)
        self._forget(edit.affected)
        if edit.affects_start:
            self._results.clear()
        elif edit.needs_load:
            self._forget_classes_behind(snapshot, self._redefined_files, tests)
        if edit.compile_errors:
            error = edit.compile_errors[0]
            message = " ".join(error.message.split())
            cause = f"{error.file.rpartition('/')[2]}:{error.line} does not compile: {message}"
            raise AutotestError("compile-failed", self._redactor.text(cause), "Fix that, then try again.")
        self._digests = dict(inputs.source_digests)

    def _forget_classes_behind(
        self, snapshot: ProjectSnapshot, files: Collection[str], tests: Mapping[str, Collection[GeneratedTest]]
    ) -> None:
        """Annotations, fields and kept results show in no trace, so the graph says which tests may depend on them."""
        by_file = [snapshot.graph.endpoints_affected({file: None}) for file in files]
        if not all(by_file):  # such as a new bean, which nothing names
            self._results.clear()
        affected = {endpoint for endpoints in by_file for endpoint in endpoints}
        # A bean that no longer starts fails all classes that share it. A Kotlin file may hold any class.
        is_shared_bean = any(class_name_of(file) in self._base_classes or is_kotlin(file) for file in files)
        for file, in_file in tests.items():
            endpoints = snapshot.endpoints_tested_in(file)
            has_failed = any(self._result_of(test) == "failed" for test in in_file)
            shares_context = is_shared_bean and BASE_CLASS in snapshot.text(file)
            if has_failed or shares_context or not endpoints or not affected.isdisjoint(endpoints):
                self._forget(test.id for test in in_file)

    def _run_due(
        self,
        request: RunRequest,
        worker: "MeasuringWorker",
        files: Mapping[str, str],
        tests: Mapping[str, Collection[GeneratedTest]],
    ) -> set[str] | None:
        """Gives the ids of the tests that ran, or None if the watcher ended the run."""
        due = {}
        for file, in_file in tests.items():
            wanted = [test for test in in_file if request.only is None or test.id in request.only]
            if unknown := [test for test in wanted if test.id not in self._results]:
                due[file] = unknown
        for done, file in enumerate(_in_running_order(request.snapshot, due, files)):
            if done:
                self._publish(request, worker, tests)
            if not request.watcher.may_go_on():
                return None
            request.job.raise_if_cancelled()
            request.job.listener(Progressed("Running", class_name_of(file), done, len(due)))
            methods = None if len(due[file]) == len(tests[file]) else [test.method for test in due[file]]
            run = worker.run(file, files[file], methods, is_flow=belongs_to_flows(file, files[file]))
            self._results |= {test.id: self._case_of(test, run) for test in due[file]}
        return {test.id for in_file in due.values() for test in in_file}

    def _case_of(self, test: GeneratedTest, run: "ClassRun") -> CaseResult:
        if run.compile_errors:
            error = run.compile_errors[0]
            message = f"{DOES_NOT_COMPILE}: {class_name_of(error.file)}:{error.line}: {' '.join(error.message.split())}"
            return CaseResult(test.class_name, test.method, "failed", self._redactor.text(message))
        # A class that fails as a whole is reported without a method.
        results = [result for result in run.results if result.method in (test.method, "")]
        if failure := next((result for result in results if not result.passed), None):
            return CaseResult(test.class_name, test.method, "failed", self._redactor.text(failure.message))
        return CaseResult(test.class_name, test.method, "passed" if results else "skipped")

    def _publish(
        self, request: RunRequest, worker: "MeasuringWorker", tests: Mapping[str, Collection[GeneratedTest]]
    ) -> None:
        cases = [self._results[test.id] for in_file in tests.values() for test in in_file if test.id in self._results]
        if worker.has_doubts():
            cases = [case for case in cases if case.result == "failed"]
        request.watcher.record(cases_change(request.snapshot, cases))

    def _measure(
        self, request: RunRequest, worker: "MeasuringWorker", tests: Mapping[str, Collection[GeneratedTest]]
    ) -> None:
        """Unless every test has run, what the others cover would look uncovered."""
        ids = [test.id for in_file in tests.values() for test in in_file]
        if not all(id in self._results and not self._results[id].message.startswith(DOES_NOT_COMPILE) for id in ids):
            return
        snapshot, module = request.snapshot, request.inputs.module
        lines: Lines = {}
        for class_name, counts in worker.lines(ids).items():
            if counts and (file := snapshot.graph.file_of(class_name, module)):
                of_file = lines.setdefault(file, {})
                for number, instructions, covered_branches, branches in counts:
                    other = of_file.get(number, Line(False))  # classes may share a line
                    of_file[number] = other.joined(Line(instructions > 0, covered_branches, branches))
        request.watcher.record(worker_coverage_change(snapshot, module, lines, request.keeps_own_coverage))

    def _retry_findings(
        self, request: RunRequest, worker: "MeasuringWorker", edited: Collection[str], ran: Collection[str]
    ) -> None:
        """Runs the reproducers of the findings that the edit may have fixed, or brought back."""
        snapshot = request.snapshot
        for key, recorded in snapshot.history.findings.items():
            finding = recorded.finding
            if key in snapshot.accepted or not (finding.reproducer and finding.reproducer_file):
                continue
            if not edited and not recorded.is_fixed:
                continue  # after a restart we know of no edit, but a fix may have been undone meanwhile
            tests = _tests_beside(snapshot, request.inputs.module, finding)
            is_touched = finding.file in edited or any(test.id in ran for test in tests)
            # Beside failing tests, a reproducer may pass only because its request no longer gets as far.
            are_passing = bool(tests) and all(self._result_of(test) in ("passed", "skipped") for test in tests)
            if finding.kind == "hang" or not (is_touched and are_passing and request.watcher.may_go_on()):
                continue
            request.job.listener(Progressed("Trying a finding again", f"{finding.verb} {finding.path}"))
            is_flow = finding.script is not None
            run = worker.run(finding.reproducer_file, finding.reproducer, None, is_flow=is_flow, is_measured=False)
            if run.results:
                is_fixed = all(result.passed for result in run.results)
                request.watcher.record(retried_finding_change(snapshot, recorded, is_fixed=is_fixed))

    def _result_of(self, test: GeneratedTest) -> str | None:
        return self._results[test.id].result if test.id in self._results else None

    def _forget(self, ids: Iterable[str]) -> None:
        for test_id in ids:
            self._results.pop(test_id, None)

    def _close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None
        self._digests, self._results, self._checksums = {}, {}, {}
        self._redefined_files.clear()


def _in_running_order(snapshot: ProjectSnapshot, due: Collection[str], files: Mapping[str, str]) -> list[str]:
    """Flows are slow to start, so they come last. The classes of the controllers that are open come first."""

    def order(file: str) -> tuple[bool, bool]:
        is_open = any(endpoint.file in snapshot.buffers for endpoint in snapshot.endpoints_tested_in(file))
        return belongs_to_flows(file, files[file]), not is_open

    return sorted(due, key=order)


def _tests_beside(snapshot: ProjectSnapshot, module: str, finding: Finding) -> list[GeneratedTest]:
    label = f"{finding.verb} {finding.path}"
    endpoints = [each for each in snapshot.graph.endpoints if (each.module, each.label) == (module, label)]
    return [test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)]
