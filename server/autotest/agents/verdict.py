"""What a run of the tests showed, and whether that counts as a pass."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from autotest.llm.java_tree import qualified_types
from autotest.llm.junit_source import names_of_tests
from autotest.model.wording import plural

# A verdict's text goes into the next prompt, so these keep it short.
_MAX_SHOWN_FAULTS = 10
_MAX_FAULT_CHARACTERS = 1500


@dataclass(frozen=True, slots=True)
class ExecutedTest:
    """A test that ran."""

    name: str  # see `name_of_test`
    failure: str | None = None  # None if it passed


@dataclass(frozen=True, slots=True)
class SuiteRun:
    """The result of compiling the code and running its tests. Skipped tests are left out."""

    tests: tuple[ExecutedTest, ...] = ()
    compile_errors: tuple[str, ...] = ()
    problem: str = ""  # set when the run broke in some other way
    unnamed_passes: int = 0  # from a runner that only counts its tests

    @property
    def failed(self) -> set[str]:
        return {test.name for test in self.tests if test.failure is not None}

    @property
    def passed(self) -> set[str]:
        return {test.name for test in self.tests} - self.failed


class SuiteRunner(Protocol):
    """A way to compile and run the agents' work."""

    framework: str  # the test framework that the Test agent is told to use

    def run(self, changes: Mapping[str, str]) -> SuiteRun:
        """Compiles the project with these files changed, and runs its tests."""


@dataclass(frozen=True, slots=True)
class RoundVerdict:
    """Whether a round passed, with the explanation that the user and the Write agent read."""

    passed: bool
    summary: str
    faults: tuple[str, ...] = ()

    @classmethod
    def failure(cls, summary: str, faults: Iterable[str] = ()) -> "RoundVerdict":
        return cls(passed=False, summary=summary, faults=tuple(faults))

    def __str__(self) -> str:
        lines = [self.summary]
        lines += [fault[:_MAX_FAULT_CHARACTERS] for fault in self.faults[:_MAX_SHOWN_FAULTS]]
        if len(self.faults) > _MAX_SHOWN_FAULTS:
            lines.append(f"and {len(self.faults) - _MAX_SHOWN_FAULTS} more")
        return "\n".join(lines)


def name_of_test(class_name: str, method: str) -> str:
    """Names a test in the same way for every runner: without nested classes, parameters or a repetition's number."""
    top_level_class = class_name.partition("$")[0]
    bare_method = re.split(r"[(\[{]", method)[0]
    return f"{top_level_class}.{bare_method}"


def declared_tests(files: Mapping[str, str]) -> set[str]:
    """Names the tests that these Java sources declare."""
    return {name_of_test(qualified_types(text)[0], name) for text in files.values() for name in names_of_tests(text)}


def judge(run: SuiteRun, required: Collection[str], excused: Collection[str]) -> RoundVerdict:
    """Passes a run in which all `required` tests ran and passed, and only `excused` tests failed."""
    if run.compile_errors:
        return RoundVerdict.failure("The code does not compile.", run.compile_errors)
    failures = [test for test in run.tests if test.failure is not None and test.name not in excused]
    if failures:
        faults = [f"{test.name}: {test.failure}" for test in failures]
        return RoundVerdict.failure(f"{len(failures)} of {len(run.tests)} tests failed.", faults)
    if run.problem:
        return RoundVerdict.failure("The test run failed.", [run.problem])

    passes = sum(test.failure is None for test in run.tests) + run.unnamed_passes
    if not passes:
        return RoundVerdict.failure("No test ran.")
    if run.unnamed_passes:
        if passes < len(required):
            return RoundVerdict.failure(f"Only {passes} of {len(required)} tests ran.")
    elif missing := sorted(set(required) - run.passed):
        return RoundVerdict.failure("Some tests did not run.", missing)
    return RoundVerdict(passed=True, summary=f"{plural(passes, 'test')} passed.")
