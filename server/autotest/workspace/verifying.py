"""The verdict step: Maven runs the drafts, and what is new and does not pass there is taken out again."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from autotest.build.interface import Build
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.results import ChangedBehaviour, EndpointResult, Outcome, Reason, WrittenTest
from autotest.render.merge import merging
from autotest.system.redaction import Redactor
from autotest.workspace.drafts import Drafts, class_of, is_test_class, listed_tests, qualified_name

ATTEMPTS_BY_METHOD = 2  # after these, a file that still fails goes back to its last good text
_STRING_LITERAL = re.compile(r'"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_UPDATE = "Fix the code, or run again with --update if the change is meant."


@dataclass(frozen=True, slots=True)
class _Fault:
    file: str
    method: str  # empty where it is the class's
    message: str
    code: str = "failed-under-maven"


class Checker:
    def __init__(self, build: Build, drafts: Drafts, redactor: Redactor) -> None:
        self._build = build
        self._drafts = drafts
        self._redactor = redactor
        self._withdrawn: dict[tuple[str, str], _Fault] = {}  # by file and method
        self._good: dict[str, str] = {}  # each file as it last got through

    def prepare(self) -> None:
        """Takes out what must not be written, among it what failed in an earlier round, and formats the rest."""
        again = [fault for fault in self._withdrawn.values() if fault.method in self._new_tests(fault.file)]
        self._withdraw(again, by_method=True)
        self.withhold_secrets()
        if changed := self._drafts.changed:
            self._drafts.files |= self._build.format(changed)

    def withhold_secrets(self) -> None:
        """Takes out the new tests that hold a secret of the project's configuration. Starts no Maven."""
        while self._withdraw(list(self._secrets()), by_method=True):
            pass

    def verify(self, with_coverage: bool) -> Verification:
        """The result is that of the drafts as they are afterwards. Its log is that of every attempt."""
        logs: list[str] = []
        while True:
            verification = self._build.verify(self._drafts.files, with_coverage=with_coverage)
            logs.append(verification.log)
            faults = list(self._faults(verification))
            if verification.crash or not self._withdraw(faults, by_method=len(logs) <= ATTEMPTS_BY_METHOD):
                self._good = dict(self._drafts.files)
                return replace(verification, log="\n".join(logs))
            self.prepare()

    def changes(self, verification: Verification) -> list[ChangedBehaviour]:
        """The tests that were there before, and fail now."""
        faults = {(fault.file, fault.method): fault for fault in self._faults(verification)}.values()
        return [
            ChangedBehaviour(self._class_name(fault.file), fault.method, fault.file, fault.message, *_values(fault))
            for fault in faults
            if self._drafts.original(fault.file) is not None and fault.method not in self._new_tests(fault.file)
        ]

    def corrected(self, result: EndpointResult, verification: Verification | None) -> EndpointResult:
        """The search's outcome, less what was taken out or, with a `verification`, did not pass."""
        kept = tuple(test for test in result.tests if test.method in listed_tests(self._drafts.read(test.file)))
        passed = kept
        if verification:
            good = {(case.class_name, case.method) for case in verification.cases if case.outcome == "passed"}
            passed = tuple(test for test in kept if (test.class_name, test.method) in good)
        result_now = replace(result, tests=kept)
        if len(passed) == len(result.tests) or any(test.is_success for test in passed):
            return result_now
        lost = max((test for test in result.tests if test not in passed), key=lambda test: test.is_success)
        if passed and not lost.is_success:
            return result_now
        reason = self._reason(lost, verification)
        outcome: Outcome = "unverified" if reason.code == "not-run" else "blocked"
        return replace(result_now, outcome="partial" if passed else outcome, reason=reason)

    @property
    def warnings(self) -> list[str]:
        faults = dict.fromkeys(self._withdrawn.values())
        return [f"{class_of(f.file)}{f.method and '.'}{f.method} was left out: {_gist(f.message)}" for f in faults]

    def _reason(self, test: WrittenTest, verification: Verification | None) -> Reason:
        if fault := self._withdrawn.get((test.file, test.method)):
            remedy = _REMEDIES[fault.code]
            return Reason(fault.code, f"Its new test was left out: {_gist(fault.message)}", remedy)
        for change in self.changes(verification) if verification else ():
            if change.file == test.file and (change.method == test.method or not _ran(test, verification)):
                return Reason(
                    "changed-behaviour", f"{change.method or 'Its test class'} fails now.", _UPDATE, test.file
                )
        return Reason("not-run", "Maven did not run its tests.", "See the warnings and maven-iteration-1.log.")

    def _faults(self, verification: Verification) -> Iterator[_Fault]:
        files = self._drafts.files
        for error in verification.compile_errors:
            if error.file in files:
                member = _member_at(files[error.file], error.line)
                yield _Fault(error.file, member, f"It does not compile: {error.message}")
        classes = {(self._drafts.module_of(file), self._class_name(file)): file for file in files}
        for case in verification.cases:
            if case.outcome == "failed" and (file := classes.get((case.module, case.class_name.partition("$")[0]))):
                yield _Fault(file, case.method, case.message)

    def _secrets(self) -> Iterator[_Fault]:
        for file, text in self._drafts.changed.items():
            before = self._drafts.original(file) or ""
            for literal in _STRING_LITERAL.finditer(text):
                if self._redactor.holds_secret(literal[0]) and literal[0] not in before:
                    member = _member_at(text, text.count("\n", 0, literal.start()) + 1)
                    yield _Fault(file, member, "It holds a secret of the project's configuration.", "holds-secret")

    def _withdraw(self, faults: Iterable[_Fault], by_method: bool) -> bool:
        """Whether any draft changed. An old test that fails beside new ones stays, and so do they."""
        drafts, by_file = self._drafts, dict[str, list[_Fault]]()
        before = dict(drafts.files)
        for fault in faults:
            by_file.setdefault(fault.file, []).append(fault)
        for file in by_file.keys() & drafts.changed.keys():
            new = self._new_tests(file)
            old = listed_tests(drafts.files[file]) - new
            ours = [f for f in by_file[file] if f.method not in old or f.message.startswith("It does not compile")]
            if not ours:
                continue
            if by_method and all(fault.method in new for fault in ours):
                self._remove_tests(file, {fault.method for fault in ours})
            if drafts.files.get(file) == before[file]:
                good = self._good.get(file)
                drafts.put(file, drafts.original(file) if good in (None, before[file]) else good)
            for method in new - self._new_tests(file):
                fault = next((each for each in ours if each.method == method), ours[0])
                self._withdrawn.setdefault((file, method), replace(fault, method=method))
        self._drop_unused_support()
        return drafts.files != before

    def _remove_tests(self, file: str, methods: set[str]) -> None:
        try:
            text = merging.remove_methods(self._drafts.files[file], methods)
        except AutotestError:  # a model's class has no record
            return
        self._drafts.put(file, text if listed_tests(text) else self._drafts.original(file))

    def _drop_unused_support(self) -> None:
        drafts = self._drafts
        with_tests = {drafts.module_of(file) for file in drafts.files if is_test_class(file)}
        for file in drafts.changed:
            if drafts.module_of(file) not in with_tests:
                drafts.put(file, drafts.original(file))

    def _new_tests(self, file: str) -> set[str]:
        return listed_tests(self._drafts.files.get(file)) - listed_tests(self._drafts.original(file))

    def _class_name(self, file: str) -> str:
        return qualified_name(file, self._drafts.files[file])


_REMEDIES = {
    "failed-under-maven": "It passed in the search, so look in Maven's log for what Surefire sets up differently.",
    "holds-secret": "Give the tests a value of their own in the [properties] of autotest.toml.",
}


def _member_at(text: str, line: int) -> str:
    try:
        return merging.member_at_line(text, line) or ""
    except AutotestError:
        return ""


def _ran(test: WrittenTest, verification: Verification | None) -> bool:
    cases = verification.cases if verification else ()
    return any((case.class_name, case.method) == (test.class_name, test.method) for case in cases)


def _values(fault: _Fault) -> tuple[str | None, str | None]:
    match = re.search(r"expected: ?<(.*?)> but was: ?<(.*)>", fault.message, re.DOTALL)
    return (match[1], match[2]) if match else (None, None)


def _gist(message: str) -> str:
    """Spring's failures start with a page of context; the cause comes last."""
    return " ".join(message.rpartition("\nCaused by: ")[2].split())[:300]
