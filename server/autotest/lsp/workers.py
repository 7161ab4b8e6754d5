"""Which modules have a warm worker: those in use, for as long as they are."""

import asyncio
import time
from functools import partial

from autotest.graph.endpoint import Endpoint
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.worker import Worker
from autotest.lsp.workspace import Workspace

MOST_WORKERS = 3  # each is a JVM of some hundred megabytes
_IDLE_CHECK_SECONDS = 30


class Workers:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._workers: dict[tuple[Project, str], Worker] = {}
        self._warmed: dict[Worker, dict[str, Endpoint]] = {}  # by controller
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
        warmed = self._warmed.setdefault(worker, {})
        if endpoint.controller not in warmed and not worker.is_busy:
            warmed[endpoint.controller] = endpoint
            async with self._workspace.jobs.start("Warming up") as job:
                await in_thread(partial(self._warm, worker, project.snapshot(), endpoint, job))

    async def restart_outdated(self, project: Project) -> None:
        """After a change of a pom, a resource or a setting, ahead of the next request."""
        snapshot, settings = project.snapshot(), self._workspace.settings
        for key, worker in list(self._workers.items()):
            if key[0] is not project or worker.is_busy:
                continue
            is_gone = all(module.name != key[1] for module in snapshot.graph.layout.modules)
            is_outdated = is_gone or await in_thread(partial(worker.is_outdated, snapshot, settings))
            if is_outdated and self._workers.get(key) is worker and not worker.is_busy:
                warmed = list(self._warmed.get(worker, {}).values())
                await self._end(key)
                if warmed and settings.warm_up and not is_gone:
                    await self.warm_up(project, warmed[-1])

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

    def _end(self, key: tuple[Project, str]) -> asyncio.Task[None]:
        worker = self._workers.pop(key)
        self._warmed.pop(worker, None)
        return self._workspace.editor.spawn(self._close(worker), is_quiet=True)

    async def _close(self, worker: Worker) -> None:
        await in_thread(worker.close)
        self._workspace.editor.log(f"The worker of module {worker.module} has ended.")

    def _warm(self, worker: Worker, snapshot: Snapshot, endpoint: Endpoint, job: Job) -> None:
        with worker.use(snapshot, self._workspace.settings, job) as warm:
            warm.session.warm_up(snapshot.graph, endpoint.controller)
