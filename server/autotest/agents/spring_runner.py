"""The warm runner for a Spring project: the reproducer and the generated tests, in the engine's guarded JVM."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from autotest.agents.maven_runner import open_build
from autotest.agents.options import LoopOptions
from autotest.agents.plain_runner import run_of
from autotest.agents.verdict import Run
from autotest.agents.workspace import Workspace
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.model.errors import AutotestError
from autotest.model.layout import is_generated_test


class SpringRunner:
    framework = "JUnit"

    def __init__(self, session: ModuleSession, workspace: Workspace) -> None:
        self._session = session
        self._workspace = workspace
        self._ever_changed: set[str] = set()  # a file that was changed back must be compiled again too

    def run(self, changes: Mapping[str, str]) -> Run:
        files = {**self._workspace.originals, **changes}
        self._ever_changed |= {name for name in changes if not self._workspace.is_test(name)}
        tests = {
            name: text
            for name, text in files.items()
            if self._workspace.is_test(name)
            if name in changes or "/generated/" in name or is_generated_test(name)
        }
        try:
            if sources := {name: self._workspace.as_saved(name, files[name]) for name in self._ever_changed & {*files}}:
                self._session.reload(sources)
        except AutotestError as error:
            return Run(compile_errors=(error.message,))
        try:
            run = self._session.run_tests(tests)
        except AutotestError as error:
            return Run(problem=error.message)
        return run_of(run.compile_errors, run.results)


@contextmanager
def spring_runner(
    workspace: Workspace, module: str, options: LoopOptions, stop: threading.Event | None
) -> Iterator[SpringRunner]:
    with (
        open_build(workspace, options, stop) as build,
        ModuleSession(build.compile([module])[module], build.tool_jars, GenerationOptions()) as session,
    ):
        yield SpringRunner(session, workspace)
