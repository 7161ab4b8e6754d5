"""Runs generated tests, after a save or on the user's request, and records the results in the project's history."""

import asyncio
import contextlib
import time
from collections.abc import Collection
from functools import partial

from autotest.build.opener import can_build
from autotest.model.errors import AutotestError, Cancelled
from autotest.report.model import CaseResult
from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.history import HistoryChange
from autotest.workspace.editor.host import EditorHost
from autotest.workspace.editor.jobs import EditorJob, in_thread
from autotest.workspace.editor.module_pool import ModulePool
from autotest.workspace.editor.project import EditorProject, ProjectModule
from autotest.workspace.editor.recording import one_case_for_each_test
from autotest.workspace.editor.snapshot import ProjectSnapshot

_TYPING_PAUSE_SECONDS = 0.3  # a run after a save starts no further class until the keys have rested this long
_LONGEST_YIELD_SECONDS = 2  # so that steady typing slows a run down, and does not stop it


class _Watcher:
    """Passes results to the event loop, and holds a run back while the user types."""

    def __init__(self, project: EditorProject, *, yields_to_typing: bool) -> None:
        self.is_superseded = False
        self._project = project
        self._yields_to_typing = yields_to_typing
        self._loop = asyncio.get_running_loop()
        self._began = time.monotonic()

    def record(self, change: HistoryChange) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed, because the server is shutting down
            self._loop.call_soon_threadsafe(self._project.record, change)

    def may_go_on(self) -> bool:
        deadline = time.monotonic() + _LONGEST_YIELD_SECONDS
        while self._yields_to_typing and self._is_typing() and time.monotonic() < deadline and not self.is_superseded:
            time.sleep(_TYPING_PAUSE_SECONDS / 10)
        return not self.is_superseded

    def _is_typing(self) -> bool:
        return self._project.last_edit > max(self._began, time.monotonic() - _TYPING_PAUSE_SECONDS)


class EditorTestRunner:
    """Runs tests as the editor has them. After a save, it takes one module at a time."""

    def __init__(self, host: EditorHost, pool: ModulePool, confirmer: Confirmer) -> None:
        self._host = host
        self._pool = pool
        self._confirmer = confirmer
        self._seen_states: dict[ProjectModule, str] = {}  # at the first scan, or when a run was last queued
        self._unfinished: set[ProjectModule] = set()  # cancelled or stopped by an error, so the next save tries again
        self._saved_in: set[EditorProject] = set()  # since their last scan
        self._queue: list[ProjectModule] = []
        self._under_way: dict[ProjectModule, _Watcher] = {}
        self._background: asyncio.Task[None] | None = None

    async def run(
        self, project: EditorProject, module_name: str, tests: Collection[GeneratedTest], *, with_coverage: bool = False
    ) -> dict[GeneratedTest, CaseResult]:
        """Gives the result of each of `tests` that ran. `with_coverage` has the build run and measure them."""
        async with self._confirmer.paused(), self._host.start_job("Running tests") as job:
            if with_coverage:
                built = await self._confirmer.confirm(project, module_name, job, always_builds=True)
                cases = one_case_for_each_test(built, tests)
            else:
                watcher = _Watcher(project, yields_to_typing=False)
                ids = {test.id for test in tests}
                cases = await self._run_in_worker(ProjectModule(project, module_name), job, watcher, ids)
        return {test: cases[test.id] for test in tests if test.id in cases and cases[test.id].result != "skipped"}

    def note_save(self, project: EditorProject) -> None:
        self._saved_in.add(project)

    async def note_scan(self, project: EditorProject) -> None:
        """Queues the modules whose results a change on disk may have overturned."""
        was_saved = project in self._saved_in
        self._saved_in.discard(project)
        if not self._runs_unasked:
            return
        snapshot = project.snapshot()
        states, has_unsaved = await in_thread(lambda: (_states(snapshot), bool(snapshot.unsaved)))
        for name, state in states.items():
            key = ProjectModule(project, name)
            is_changed = self._seen_states.setdefault(key, state) != state or (was_saved and key in self._unfinished)
            # Half-typed code is run only if the user has just saved something.
            if is_changed and (was_saved or not has_unsaved):
                self._seen_states[key] = state
                self._enqueue(key, snapshot)

    def note_opened(self, project: EditorProject, file: str) -> None:
        """Runs the tests of the file's module once, so that the first save finds their contexts started."""
        snapshot = project.snapshot()
        module = snapshot.graph.layout.module_of(file)
        if module is None or not self._runs_unasked or not self._pool.has_room_for(project, module.name):
            return
        key = ProjectModule(project, module.name)
        if not self._pool.is_running_tests(key) and key not in self._under_way:
            self._enqueue(key, snapshot)

    def postpone(self) -> None:
        """Empties the queue. The next save fills it again."""
        self._unfinished.update(self._queue)
        self._queue.clear()

    def forget(self, project: EditorProject) -> None:
        self._queue = [key for key in self._queue if key.project is not project]
        self._unfinished = {key for key in self._unfinished if key.project is not project}
        self._seen_states = {key: state for key, state in self._seen_states.items() if key.project is not project}
        for key, watcher in self._under_way.items():
            watcher.is_superseded |= key.project is project

    @property
    def _runs_unasked(self) -> bool:
        return self._host.settings.run_on_save and self._host.is_trusted is not False

    def _enqueue(self, key: ProjectModule, snapshot: ProjectSnapshot) -> None:
        layout = snapshot.graph.layout
        if not (snapshot.test_files(key.name) and layout.module(key.name).in_build and can_build(layout)):
            return
        if watcher := self._under_way.get(key):
            watcher.is_superseded = True
        if key not in self._queue:
            self._queue.append(key)
        self._queue.sort(key=lambda each: not self._pool.is_running_tests(each))  # warm ones answer at once
        if self._background is None or self._background.done():
            self._background = self._host.spawn(self._drain_queue(), is_quiet=True)

    async def _drain_queue(self) -> None:
        while self._queue:
            key = self._queue.pop(0)
            watcher = self._under_way[key] = _Watcher(key.project, yields_to_typing=True)
            async with self._host.reporting_errors(is_quiet=True), self._host.start_job("Testing your changes") as job:
                self._unfinished.discard(key)
                try:
                    await self._run_in_worker(key, job, watcher, only=None)
                except (AutotestError, Cancelled):
                    self._unfinished.add(key)
                    raise
            del self._under_way[key]

    async def _run_in_worker(
        self, key: ProjectModule, job: EditorJob, watcher: _Watcher, only: Collection[str] | None
    ) -> dict[str, CaseResult]:
        module = self._pool.get(key.project, key.name)
        run = partial(module.run_tests, key.project.snapshot(), self._host.settings, job, watcher, only)
        key.project.note_obstacle(key.name, None)
        try:
            return await in_thread(run)
        except AutotestError as error:
            if not job.stop.is_set():
                key.project.note_obstacle(key.name, str(error))
            raise


def _states(snapshot: ProjectSnapshot) -> dict[str, str]:
    return {name: snapshot.state_of(name) for name in snapshot.disk}
