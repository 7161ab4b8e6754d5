"""The result of running tests with the project's own build tool."""

from dataclasses import dataclass
from pathlib import Path

from autotest.build.coverage import MeasuredCoverage
from autotest.build.errors import CompileError
from autotest.build.junit_xml import TestCase


@dataclass(frozen=True, slots=True)
class Rejection:
    """One of the project's own checks fails on a file of ours, so that file would fail the user's build."""

    file: str
    plugin: str
    message: str


@dataclass(frozen=True, slots=True)
class GuardHit:
    """Something that the guard stopped during the run, whether or not a test failed for it."""

    kind: str  # network, process, exit or file
    target: str
    test_class: str  # qualified; empty where no test was running, as at start-up and shutdown
    method: str
    project_classes: tuple[str, ...]  # those on the stack, innermost first

    def __str__(self) -> str:
        return f"The guard stopped the build's test run from reaching outside ({self.kind}): {self.target}"


@dataclass(frozen=True, slots=True)
class Verification:
    """What one test run showed. Its paths stay valid while the `Build` is open."""

    cases: tuple[TestCase, ...] = ()
    compile_errors: tuple[CompileError, ...] = ()  # in the main sources; or in given files, which were left out
    broken_tests: tuple[CompileError, ...] = ()  # in the project's own tests, which were left out too
    rejections: tuple[Rejection, ...] = ()
    not_run: tuple[str, ...] = ()  # given test classes that compiled, but for which no result was reported
    crash: str | None = None  # why the test JVM did not finish
    warnings: tuple[str, ...] = ()  # for the user; they include each of the four above, in words
    guard_hits: tuple[GuardHit, ...] = ()
    log: str = ""  # not redacted
    coverage: MeasuredCoverage | None = None  # None: not measured
    exec_file: Path | None = None  # JaCoCo's execution data
    coverage_xml: tuple[Path, ...] = ()  # one, unless two modules have a class of the same name

    @property
    def passed(self) -> bool:
        """Whether everything ran and nothing failed. A green build that ran no test has not passed."""
        if self.compile_errors or self.not_run or self.crash:
            return False
        outcomes = {case.outcome for case in self.cases}
        return "passed" in outcomes and "failed" not in outcomes
