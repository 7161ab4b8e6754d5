"""A warm module that follows an editor's snapshots and settings."""

import contextlib
import threading
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import check_project, open_build
from autotest.build.source_encoding import encode_source
from autotest.model.depths import APPLICATION, depth_of_mocks
from autotest.model.events import Listener
from autotest.model.test_naming import is_flow_support
from autotest.report.model import CaseResult
from autotest.system.project_settings import depth_for
from autotest.system.redaction import Redactor
from autotest.workspace.editor.dependents import with_users_of_constants
from autotest.workspace.editor.disk_state import ModuleOnDisk, resource_stamps, with_dependencies
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.worker_runs import RunRequest, RunWatcher, WorkerRuns
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, PrivateBuild, WarmModule

if TYPE_CHECKING:
    from autotest.engine.session import ModuleSession


@dataclass(frozen=True, slots=True)
class RunningModule:
    """What a job may use while it has its turn."""

    session: "ModuleSession"
    build: Build
    redactor: Redactor


@dataclass(frozen=True, slots=True, kw_only=True)
class _Environment:
    """All that a running JVM cannot take in. A change of any of it restarts the module."""

    depth: str
    has_database: bool
    build_arguments: tuple[str, ...]
    java_home: str
    file_stamps: Mapping[Path, str]


class EditorModule:
    """Tells a `WarmModule` what a snapshot and the settings ask of it. Its methods block."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.warm = WarmModule()
        self.runs = WorkerRuns(self.warm)
        self.last_opened_controller: str | None = None  # the one to warm up; None if none was opened
        self._running: RunningModule | None = None

    @property
    def is_busy(self) -> bool:
        return self.warm.is_busy or self.runs.is_busy

    def close_when_idle(self) -> None:
        self.runs.close_when_idle()
        self.warm.close_when_idle()

    def run_tests(
        self,
        snapshot: ProjectSnapshot,
        settings: EditorSettings,
        job: JobControl,
        watcher: RunWatcher,
        only: Collection[str] | None,
    ) -> dict[str, CaseResult]:
        request = RunRequest(
            snapshot=snapshot,
            inputs=self._inputs(snapshot, settings),
            job=job,
            watcher=watcher,
            only=only,
            keeps_own_coverage=settings.measure_own_tests,
        )
        return self.runs.run(request)

    @contextlib.contextmanager
    def use(
        self, snapshot: ProjectSnapshot, settings: EditorSettings, job: JobControl, *, watches_stop: bool = False
    ) -> Iterator[RunningModule]:
        """Lends the JVM with the sources of `snapshot`, as `WarmModule.use` does."""
        with self.warm.use(self._inputs(snapshot, settings), job, watches_stop=watches_stop) as session:
            # Secrets are in the resources, whose change restarts the session, so they are read once for each.
            if self._running is None or self._running.session is not session:
                self._running = RunningModule(session, self.warm.build, Redactor.for_project(snapshot.graph.root))
            yield self._running

    def is_stale(self, snapshot: ProjectSnapshot, settings: EditorSettings) -> bool:
        return self.warm.is_stale(self._inputs(snapshot, settings))

    def format(
        self, snapshot: ProjectSnapshot, settings: EditorSettings, job: JobControl, files: Mapping[str, str]
    ) -> dict[str, str]:
        return self.warm.format(self._inputs(snapshot, settings), job, files)

    def add_test_dependencies(self, snapshot: ProjectSnapshot, settings: EditorSettings, job: JobControl) -> None:
        self.warm.add_test_dependencies(self._inputs(snapshot, settings), job)

    def _inputs(self, snapshot: ProjectSnapshot, settings: EditorSettings) -> ModuleInputs:
        # The engine is slow to import, and the first diagnostics need not wait for it.
        from autotest.engine.session import GenerationOptions

        layout = snapshot.graph.layout
        digests = _main_source_digests(snapshot, self.name)
        depth = depth_for(layout.root, settings.chosen_depth)
        has_flows = any(map(is_flow_support, snapshot.disk.get(self.name, ModuleOnDisk()).generated_files))
        has_database = has_flows or depth == APPLICATION
        new_build = partial(create_build, layout.root, settings, with_database=has_database)

        def read_environment() -> _Environment:
            return _Environment(
                depth=depth,
                has_database=has_database,
                build_arguments=settings.build_arguments,
                java_home=settings.java_home,
                file_stamps=resource_stamps(layout, self.name),
            )

        def read_source(file: str) -> bytes:
            return encode_source(snapshot.text(file), snapshot.graph.index.files[file].module.encoding)

        return ModuleInputs(
            module=self.name,
            origin=PrivateBuild(new_build, lambda: snapshot.unsaved),
            options=GenerationOptions(depth=depth_of_mocks(depth)),
            read_environment=read_environment,
            source_digests=digests,
            read_source=read_source,
            with_dependents=lambda files: with_users_of_constants(snapshot.graph, files, digests),
        )


def create_build(
    root: Path, settings: EditorSettings, listener: Listener, stop: threading.Event, *, with_database: bool
) -> Build:
    """Gives the project's build with the editor's settings, to be used in a `with` block."""
    options = BuildOptions(
        arguments=settings.build_arguments, with_database=with_database, listener=listener, stop=stop
    )
    return open_build(check_project(root), options)


def _main_source_digests(snapshot: ProjectSnapshot, module: str) -> dict[str, str]:
    modules = set(with_dependencies(snapshot.graph.layout, module))
    return {
        file.path: file.summary.digest
        for file in snapshot.graph.index.files.values()
        if file.found.role == "main" and file.module.name in modules
    }
