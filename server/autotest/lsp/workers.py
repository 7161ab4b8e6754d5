"""Which modules have a warm worker: those in use, for as long as they are."""

import asyncio
import time
from functools import partial

from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.worker import Worker
from autotest.lsp.workspace import Workspace
from autotest.model.endpoint import Endpoint

MOST_WORKERS = 3  # each is a JVM of some hundred megabytes
_IDLE_CHECK_SECONDS = 30
_QUIET_SECONDS = 3


class Workers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._workers: dict[tuple[Project, str], Worker] = {}
        self._controllers: dict[Worker, str] = {}  # the one that was opened last
        self._catching_up: dict[Project, asyncio.TimerHandle] = {}
        self._idle_check: asyncio.TimerHandle | None = None

    def of(self, project: Project, module: str) -> Worker:
        if (project, module) not in self._workers:
            idle = [(worker.used_at, key) for key, worker in self._workers.items() if not worker.is_busy]
            if idle and len(self._workers) >= MOST_WORKERS:
                self._end(min(idle, key=lambda each: each[0])[1])
            self._workers[project, module] = Worker(module)
        worker = self._workers[project, module]
        worker.used_at = time.monotonic()
        self.check_idle_later()
        return worker

    async def warm_up(self, project: Project, endpoint: Endpoint) -> None:
        """Browsing through a large project starts no more workers than fit, and ends none."""
        is_full = len(self._workers) >= MOST_WORKERS and (project, endpoint.module) not in self._workers
        if is_full or not endpoint.in_build or project.snapshot().graph.layout.build_tool != "maven":
            return
        worker = self.of(project, endpoint.module)
        if self._controllers.get(worker) != endpoint.controller and not worker.is_busy:
            self._controllers[worker] = endpoint.controller
            await self._warm(project, worker)

    def catch_up_later(self, project: Project) -> None:
        """Takes in saved sources, poms and settings ahead of the next request, once the saving pauses."""
        if waiting := self._catching_up.get(project):
            waiting.cancel()
        self._catching_up[project] = asyncio.get_running_loop().call_later(
            _QUIET_SECONDS, lambda: self._workspace.editor.spawn(self._catch_up(project), is_quiet=True)
        )

    def drop(self, project: Project) -> None:
        for key in [key for key in self._workers if key[0] is project]:
            self._end(key)

    def check_idle_later(self) -> None:
        if self._idle_check:
            self._idle_check.cancel()
        delay = min(_IDLE_CHECK_SECONDS, 60 * self._workspace.settings.idle_minutes)
        self._idle_check = asyncio.get_running_loop().call_later(delay, self._end_idle) if self._workers else None

    def _end_idle(self) -> None:
        oldest = time.monotonic() - 60 * self._workspace.settings.idle_minutes
        for key in [key for key, worker in self._workers.items() if worker.used_at <= oldest and not worker.is_busy]:
            self._end(key)
        self.check_idle_later()

    def _end(self, key: tuple[Project, str]) -> None:
        async def close() -> None:
            await in_thread(worker.close)
            self._workspace.editor.log(f"The worker of module {worker.module} has ended.")

        worker = self._workers.pop(key)
        self._controllers.pop(worker, None)
        self._workspace.editor.spawn(close(), is_quiet=True)

    async def _catch_up(self, project: Project) -> None:
        self._catching_up.pop(project, None)
        snapshot, settings = project.snapshot(), self._workspace.settings
        modules = {module.name for module in snapshot.graph.layout.modules}
        for key in [key for key in self._workers if key[0] is project and key[1] not in modules]:
            self._end(key)
        for worker in [worker for key, worker in self._workers.items() if key[0] is project and settings.warm_up]:
            is_behind = await in_thread(partial(worker.is_behind, snapshot, settings))
            if is_behind and worker in self._controllers and not worker.is_busy:
                await self._warm(project, worker)

    async def _warm(self, project: Project, worker: Worker) -> None:
        def warm_up(job: Job) -> None:
            with worker.use(snapshot, self._workspace.settings, job) as warm:
                warm.session.warm_up(snapshot.graph, controller)

        snapshot, controller = project.snapshot(), self._controllers[worker]
        async with self._workspace.jobs.start("Warming up") as job:
            await in_thread(partial(warm_up, job))
