"""What a run of the tests showed, and whether that is a pass."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Protocol

from autotest.llm.java_tree import qualified_types
from autotest.llm.junit_source import names_of_tests
from autotest.model.wording import plural

SHOWN_FAULTS = 10
LONGEST_FAULT = 1500


@dataclass(frozen=True, slots=True)
class Ran:
    name: str  # see `name_of_test`
    failure: str | None = None


@dataclass(frozen=True, slots=True)
class Run:
    """Skipped tests are left out."""

    tests: tuple[Ran, ...] = ()
    compile_errors: tuple[str, ...] = ()
    problem: str = ""  # the run broke in some other way
    unnamed_passes: int = 0  # from a runner that only counts

    @property
    def failed(self) -> set[str]:
        return {test.name for test in self.tests if test.failure is not None}

    @property
    def passed(self) -> set[str]:
        return {test.name for test in self.tests} - self.failed


class Runner(Protocol):
    framework: str  # what the Test agent is told to use

    def run(self, changes: Mapping[str, str]) -> Run:
        """Compiles the project with these files changed, and runs its tests."""


@dataclass(frozen=True, slots=True)
class Verdict:
    passed: bool
    summary: str
    faults: tuple[str, ...] = ()

    def __str__(self) -> str:
        shown = [fault[:LONGEST_FAULT] for fault in self.faults[:SHOWN_FAULTS]]
        more = [f"and {len(self.faults) - len(shown)} more"] if len(self.faults) > len(shown) else []
        return "\n".join([self.summary, *shown, *more])


def name_of_test(class_name: str, method: str) -> str:
    """The same for every runner: without nested classes, parameters or a repetition's number."""
    return class_name.partition("$")[0] + "." + re.split(r"[(\[{]", method)[0]


def declared_tests(files: Mapping[str, str]) -> set[str]:
    return {name_of_test(qualified_types(text)[0], name) for text in files.values() for name in names_of_tests(text)}


def judge(run: Run, required: Collection[str], excused: Collection[str]) -> Verdict:
    """`required` must have run and passed; `excused` failed before any agent worked."""
    if run.compile_errors:
        return Verdict(False, "The code does not compile.", run.compile_errors)
    failures = [test for test in run.tests if test.failure is not None and test.name not in excused]
    if failures:
        faults = tuple(f"{test.name}: {test.failure}" for test in failures)
        return Verdict(False, f"{len(failures)} of {len(run.tests)} tests failed.", faults)
    if run.problem:
        return Verdict(False, "The test run failed.", (run.problem,))
    passes = sum(test.failure is None for test in run.tests) + run.unnamed_passes
    if not passes:
        return Verdict(False, "No test ran.")
    if run.unnamed_passes and passes < len(required):
        return Verdict(False, f"Only {passes} of {len(required)} tests ran.")
    if not run.unnamed_passes and (missing := sorted(set(required) - run.passed)):
        return Verdict(False, "Some tests did not run.", tuple(missing))
    return Verdict(True, f"{plural(passes, 'test')} passed.")
