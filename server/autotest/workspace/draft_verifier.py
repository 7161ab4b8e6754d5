"""Has the build run the drafts, and takes out again each new test that does not pass there."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.results import ChangedBehaviour, EndpointResult, Outcome, Reason, WrittenTest
from autotest.model.test_naming import belongs_to_flows, class_name_of, declared_class
from autotest.render.merge import merging
from autotest.system.redaction import Redactor
from autotest.workspace.drafts import Drafts, is_test_class, listed_tests
from autotest.workspace.guard_hits import blamed_files
from autotest.workspace.module_runs import ModuleRuns

# For this many test runs only the failing methods are removed. After that, a failing file goes back to its last good
# text.
_ATTEMPTS_BY_METHOD = 2
_MAX_SUMMARY_LENGTH = 300
_STRING_LITERAL = re.compile(r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_EXPECTED_AND_ACTUAL = re.compile(r"expected: ?<(.*?)> but was: ?<(.*)>", re.DOTALL)  # as JUnit and Spring word it


class _FaultKind(Enum):
    DOES_NOT_COMPILE = auto()
    FAILS = auto()
    HOLDS_SECRET = auto()
    DOES_HARM = auto()


@dataclass(frozen=True, slots=True)
class _Fault:
    """Why a test, or a whole file, must not be written."""

    kind: _FaultKind
    file: str
    method: str  # empty where the fault is the class's
    message: str

    @property
    def summary(self) -> str:
        """Spring's failures start with a page of context; the cause comes last."""
        cause = self.message.rpartition("\nCaused by: ")[2]
        return " ".join(cause.split())[:_MAX_SUMMARY_LENGTH]

    def as_reason(self) -> Reason:
        message = f"Its new test was left out: {self.summary}"
        if self.kind is _FaultKind.HOLDS_SECRET:
            remedy = "Give the tests a value of their own in the [properties] of autotest.toml."
            return Reason("holds-secret", message, remedy)
        if self.kind is _FaultKind.DOES_HARM:
            return Reason("guard-stopped", message, "Name the bean that does it under `mock` in autotest.toml.")
        remedy = "It passed in the search, so look in the build's log for what its test run sets up differently."
        return Reason("failed-under-maven", message, remedy)


class DraftVerifier:
    """Verifies drafts with the build, and removes from them the new tests that fail or hold a secret.

    A test that the user already had is never removed: if it fails, it is reported as changed behaviour.
    """

    def __init__(self, build: Build, drafts: Drafts, redactor: Redactor) -> None:
        self._build = build
        self._drafts = drafts
        self._redactor = redactor
        self.runs = ModuleRuns(build, drafts)
        self._removed: dict[tuple[str, str], _Fault] = {}  # by file and method
        self._last_good: dict[str, str] = {}  # each file as it last got through

    def prepare(self) -> None:
        """Removes what must not be written, including what failed in an earlier round, and formats the rest."""
        written_again = [fault for fault in self._removed.values() if fault.method in self._new_tests(fault.file)]
        self._remove(written_again, by_method=True)
        self.withhold_secrets()
        if changed := self._drafts.changed:
            self._drafts.files |= self._build.format(changed)

    def withhold_secrets(self) -> None:
        """Removes the new tests that hold a secret of the project's configuration. Runs no build."""
        while self._remove(list(self._secret_faults()), by_method=True):
            pass

    def verify(self, with_coverage: bool) -> Verification:
        """Runs the drafts until nothing more is removed. Returns the last result, with the logs of all the runs."""
        logs: list[str] = []
        while True:
            verification = self.runs.verify(with_coverage, may_set_aside=not self._last_good)
            logs.append(verification.log)
            faults = list(self._faults(verification))
            if verification.crash or not self._remove(faults, by_method=len(logs) <= _ATTEMPTS_BY_METHOD):
                self._last_good = dict(self._drafts.files)
                return replace(verification, log="\n".join(logs))
            self.prepare()

    def changes(self, verification: Verification) -> list[ChangedBehaviour]:
        """Lists the tests that the user already had and that fail now."""
        fault_by_test = {(fault.file, fault.method): fault for fault in self._faults(verification)}
        changes = []
        for fault in fault_by_test.values():
            if self._drafts.before(fault.file) is None or fault.method in self._new_tests(fault.file):
                continue
            values = _EXPECTED_AND_ACTUAL.search(fault.message)
            change = ChangedBehaviour(
                class_name=self._class_name(fault.file),
                method=fault.method,
                file=fault.file,
                message=fault.message,
                old=values[1] if values else None,
                new=values[2] if values else None,
                is_edited=_is_edited(self._drafts.files[fault.file], fault.method),
            )
            changes.append(change)
        return changes

    def corrected(self, result: EndpointResult, verification: Verification | None) -> EndpointResult:
        """Corrects the search's outcome for the tests that were removed or, with a `verification`, did not pass."""
        kept = tuple(test for test in result.tests if test.method in listed_tests(self._drafts.read(test.file)))
        passed = kept
        if verification:
            passing = {(case.class_name, case.method) for case in verification.cases if case.outcome == "passed"}
            passed = tuple(test for test in kept if (test.class_name, test.method) in passing)
        with_kept_tests = replace(result, tests=kept)
        if len(passed) == len(result.tests) or any(test.is_success for test in passed):
            return with_kept_tests

        lost = [test for test in result.tests if test not in passed]
        most_important = max(lost, key=lambda test: test.is_success)
        if passed and not most_important.is_success:  # the endpoint had only tests of refusals, and still has some
            return with_kept_tests
        reason = self._reason_for_losing(most_important, verification)
        outcome: Outcome
        if passed:
            outcome = "partial"
        elif reason.code == "not-run":
            outcome = "unverified"
        else:
            outcome = "blocked"
        return replace(with_kept_tests, outcome=outcome, reason=reason)

    @property
    def warnings(self) -> list[str]:
        """A line for the user about each test that was removed."""
        warnings = []
        for fault in self._removed.values():
            test = f"{class_name_of(fault.file)}.{fault.method}" if fault.method else class_name_of(fault.file)
            warnings.append(f"{test} was left out: {fault.summary}")
        return warnings

    def _reason_for_losing(self, test: WrittenTest, verification: Verification | None) -> Reason:
        if fault := self._removed.get((test.file, test.method)):
            return fault.as_reason()
        if verification:
            has_run = any(
                case.class_name == test.class_name and case.method == test.method for case in verification.cases
            )
            for change in self.changes(verification):
                if change.file == test.file and (change.method == test.method or not has_run):
                    message = f"{change.method or 'Its test class'} fails now."
                    is_flow = belongs_to_flows(test.file, self._drafts.read(test.file) or "")
                    flags = "--depth=application --update" if is_flow else "--update"
                    remedy = f"Fix the code, or run again with {flags} if the change is meant."
                    return Reason("changed-behaviour", message, remedy, test.file)
        return Reason("not-run", "The build did not run its tests.", "See the warnings and maven-iteration-1.log.")

    def _faults(self, verification: Verification) -> Iterator[_Fault]:
        files = self._drafts.files
        for error in verification.compile_errors:
            if error.file in files:
                member = _member_at(files[error.file], error.line)
                yield _Fault(_FaultKind.DOES_NOT_COMPILE, error.file, member, f"It does not compile: {error.message}")
        for hit in verification.guard_hits:
            for blamed in blamed_files(hit, files):
                yield _Fault(_FaultKind.DOES_HARM, blamed, hit.method, str(hit))
        file_by_class = {(self._drafts.module_of(file), self._class_name(file)): file for file in files}
        for case in verification.cases:
            file = file_by_class.get((case.module, case.top_level_class))
            if file and case.outcome == "failed":
                yield _Fault(_FaultKind.FAILS, file, case.method, case.message)

    def _secret_faults(self) -> Iterator[_Fault]:
        for file, text in self._drafts.changed.items():
            before = self._drafts.before(file) or ""
            for literal in _STRING_LITERAL.finditer(text):
                if self._redactor.holds_secret(literal[0]) and literal[0] not in before:
                    line = text.count("\n", 0, literal.start()) + 1
                    message = "It holds a secret of the project's configuration."
                    yield _Fault(_FaultKind.HOLDS_SECRET, file, _member_at(text, line), message)

    def _remove(self, faults: Iterable[_Fault], by_method: bool) -> bool:
        """Removes what caused the faults from the changed drafts, and returns whether any draft changed."""
        before = dict(self._drafts.files)
        faults_by_file: dict[str, list[_Fault]] = {}
        for fault in faults:
            faults_by_file.setdefault(fault.file, []).append(fault)
        for file in faults_by_file.keys() & self._drafts.changed.keys():
            self._remove_from_file(file, faults_by_file[file], by_method)
        self._drop_unused_support()
        return self._drafts.files != before

    def _remove_from_file(self, file: str, faults: list[_Fault], by_method: bool) -> None:
        drafts = self._drafts
        text = drafts.files[file]
        new_tests = self._new_tests(file)
        old_tests = listed_tests(text) - new_tests
        # An old test that fails beside new ones stays, and so do they. One that does not compile stops them all.
        faults = [each for each in faults if each.method not in old_tests or each.kind is _FaultKind.DOES_NOT_COMPILE]
        if not faults:
            return
        if by_method and all(fault.method in new_tests for fault in faults):
            self._remove_methods(file, {fault.method for fault in faults})
        if drafts.files.get(file) == text:  # no single method could be removed, so the whole file goes back
            last_good = self._last_good.get(file)
            drafts.put(file, drafts.original(file) if last_good in (None, text) else last_good)
        for method in new_tests - self._new_tests(file):
            fault = next((each for each in faults if each.method == method), faults[0])
            self._removed.setdefault((file, method), replace(fault, method=method))

    def _remove_methods(self, file: str, methods: set[str]) -> None:
        try:
            text = merging.remove_methods(self._drafts.files[file], methods)
        except AutotestError:  # a class that a language model wrote has no record of its members
            return
        self._drafts.put(file, text if listed_tests(text) else self._drafts.original(file))

    def _drop_unused_support(self) -> None:
        drafts = self._drafts

        def group_of(file: str) -> tuple[str, bool]:
            """In each module, flows and mocked tests have support classes of their own."""
            return drafts.module_of(file), belongs_to_flows(file, drafts.files[file])

        groups_with_tests = {group_of(file) for file in drafts.files if is_test_class(file)}
        for file in drafts.changed:
            if group_of(file) not in groups_with_tests:
                drafts.put(file, drafts.original(file))

    def _new_tests(self, file: str) -> set[str]:
        return listed_tests(self._drafts.files.get(file)) - listed_tests(self._drafts.before(file))

    def _class_name(self, file: str) -> str:
        return declared_class(file, self._drafts.files[file])


def _is_edited(text: str, method: str) -> bool:
    return method in listed_tests(text) and any(
        test.is_edited for test in merging.test_methods(text) if test.name == method
    )


def _member_at(text: str, line: int) -> str:
    try:
        return merging.member_at_line(text, line) or ""
    except AutotestError:
        return ""
