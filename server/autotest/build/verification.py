"""What a Maven test run showed. Its paths stay valid while the `MavenBuild` is open."""

from dataclasses import dataclass
from pathlib import Path

from autotest.build.coverage import Coverage
from autotest.build.errors import CompileError
from autotest.build.junit_xml import TestCase


@dataclass(frozen=True, slots=True)
class Rejection:
    """One of the project's own checks fails on a file of ours, so it would fail the user's build."""

    file: str
    plugin: str
    message: str


@dataclass(frozen=True, slots=True)
class Verification:
    cases: tuple[TestCase, ...] = ()
    compile_errors: tuple[CompileError, ...] = ()  # in the main sources; or in given files, which were left out
    broken_tests: tuple[CompileError, ...] = ()  # in the project's own tests, which were left out too
    rejections: tuple[Rejection, ...] = ()
    not_run: tuple[str, ...] = ()  # given test classes that compiled, but of which Surefire reported nothing
    crash: str | None = None  # why the test JVM did not finish
    warnings: tuple[str, ...] = ()  # for the user; they include each of the four above, in words
    log: str = ""  # not redacted
    coverage: Coverage | None = None  # None: not measured
    exec_file: Path | None = None
    coverage_xml: tuple[Path, ...] = ()  # one, unless two modules have a class of the same name

    @property
    def passed(self) -> bool:
        """A green build that ran no test has not passed."""
        outcomes = {case.outcome for case in self.cases}
        is_whole = not (self.compile_errors or self.not_run or self.crash)
        return is_whole and "passed" in outcomes and "failed" not in outcomes
