"""Runs all of a module's tests with Maven, in the private copy."""

import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from autotest.agents.options import BUILD_SECONDS, LoopOptions
from autotest.agents.verdict import Ran, Run, name_of_test
from autotest.agents.workspace import Workspace
from autotest.build.maven.build import MavenBuild
from autotest.build.maven.failures import CompileFailed
from autotest.build.maven.launcher import MavenTimeout
from autotest.build.maven.surefire import TestCase
from autotest.jvm.assembly import find_library
from autotest.model.errors import AutotestError


class MavenRunner:
    def __init__(self, build: MavenBuild, workspace: Workspace, module: str) -> None:
        self._build = build
        self._workspace = workspace
        self._module = module
        libraries = build.compile([module])[module].libraries
        self.framework = "JUnit 5" if find_library(libraries, "junit-jupiter-api") else "JUnit 4"

    def run(self, changes: Mapping[str, str]) -> Run:
        workspace = self._workspace
        tests = {name: text for name, text in changes.items() if workspace.is_test(name)}
        self._build.sync({name: workspace.as_saved(name, text) for name, text in changes.items() if name not in tests})
        try:
            result = self._build.verify(tests, with_coverage=False, modules=[self._module], tests="all")
        except CompileFailed as error:
            return Run(compile_errors=tuple(map(str, error.errors)))
        except MavenTimeout as error:
            return Run(problem=error.message)
        complaints = [result.crash or "", *(f"{r.plugin} rejects {r.file}: {r.message}" for r in result.rejections)]
        return Run(ran(result.cases), tuple(map(str, result.compile_errors)), "\n".join(filter(None, complaints)))


@contextmanager
def maven_runner(
    workspace: Workspace, module: str, options: LoopOptions, stop: threading.Event | None
) -> Iterator[MavenRunner]:
    with open_build(workspace, options, stop) as build:
        yield MavenRunner(build, workspace, module)


def open_build(workspace: Workspace, options: LoopOptions, stop: threading.Event | None) -> MavenBuild:
    if not (workspace.root / "pom.xml").is_file():
        raise AutotestError("no-pom", f"{workspace.root} has no pom.xml.", "Use --runner=warm or --test-command.")
    seconds = options.timeout_seconds or BUILD_SECONDS
    return MavenBuild(workspace.root, maven_arguments=options.maven_arguments, timeout_seconds=seconds, stop=stop)


def ran(cases: Iterable[TestCase]) -> tuple[Ran, ...]:
    return tuple(
        Ran(name_of_test(case.class_name, case.method), case.message if case.outcome == "failed" else None)
        for case in cases
        if case.outcome != "skipped"
    )
