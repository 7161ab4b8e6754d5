"""Runs a module's tests with the project's build, in its private copy."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from autotest.agents.options import BUILD_SECONDS, LoopOptions
from autotest.agents.verdict import ExecutedTest, SuiteRun, name_of_test
from autotest.agents.work_folder import WorkFolder
from autotest.build.errors import BuildTimeout, CompileFailed
from autotest.build.interface import Build, BuildOptions
from autotest.build.junit_xml import TestCase
from autotest.build.opener import can_open_build, open_build
from autotest.jvm.assembly import find_library
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError


class BuildRunner:
    """The slowest runner, and the only one that applies the build's own checks."""

    def __init__(self, build: Build, work_folder: WorkFolder, module: str, *, only_generated: bool = False) -> None:
        """With `only_generated`, it leaves out the project's own tests, and so can run under the guard."""
        self._only_generated = only_generated
        self._build = build
        self._work_folder = work_folder
        self._module = module
        libraries = build.compile([module])[module].libraries
        self.framework = "JUnit 5" if find_library(libraries, "junit-jupiter-api") else "JUnit 4"

    def run(self, changes: Mapping[str, str]) -> SuiteRun:
        folder = self._work_folder
        tests = {name: text for name, text in changes.items() if folder.is_test(name)}
        sources = {name: folder.as_saved(name, text) for name, text in changes.items() if name not in tests}
        self._build.sync(sources)
        if self._only_generated:
            tests = folder.generated_and_changed_tests(changes)
        which: Literal["given", "all"] = "given" if self._only_generated else "all"
        try:
            result = self._build.verify(tests, with_coverage=False, modules=[self._module], tests=which)
        except CompileFailed as error:
            return SuiteRun(compile_errors=tuple(map(str, error.errors)))
        except BuildTimeout as error:
            return SuiteRun(problem=error.message)
        problems = [result.crash] if result.crash else []
        problems += [f"{each.plugin} rejects {each.file}: {each.message}" for each in result.rejections]
        return SuiteRun(
            tests=executed_tests(result.cases),
            compile_errors=tuple(map(str, result.compile_errors)),
            problem="\n".join(problems),
        )


@contextmanager
def build_runner(
    work_folder: WorkFolder, module: str, options: LoopOptions, stop: threading.Event | None
) -> Iterator[BuildRunner]:
    """Opens a runner for the module, and releases the private copy afterwards."""
    with create_build(work_folder, options, stop) as build:
        yield BuildRunner(build, work_folder, module)


@contextmanager
def flow_runner(
    work_folder: WorkFolder, module: str, options: LoopOptions, stop: threading.Event | None
) -> Iterator[BuildRunner]:
    """Opens a runner for generated tests among which are flows. The warm JVM has no database for those."""
    with create_build(work_folder, options, stop, with_database=True) as build:
        yield BuildRunner(build, work_folder, module, only_generated=True)


def create_build(
    work_folder: WorkFolder, options: LoopOptions, stop: threading.Event | None, *, with_database: bool = False
) -> Build:
    """Gives the project's build with the loop's options, to be used in a `with` block."""
    root = work_folder.root
    if not can_open_build(root):
        raise AutotestError(
            "no-pom", f"{root} has no {POM_FILE} or build.gradle.", "Use --runner=warm or --test-command."
        )
    timeout_seconds = options.timeout_seconds or BUILD_SECONDS
    return open_build(
        root,
        BuildOptions(
            tool=options.build_tool,
            arguments=options.maven_arguments,
            timeout_seconds=timeout_seconds,
            with_database=with_database,
            stop=stop,
        ),
    )


def executed_tests(cases: Iterable[TestCase]) -> tuple[ExecutedTest, ...]:
    """Converts the cases of JUnit's XML reports, leaving out those that were skipped."""
    return tuple(
        ExecutedTest(name_of_test(case.class_name, case.method), case.message if case.outcome == "failed" else None)
        for case in cases
        if case.outcome != "skipped"
    )
