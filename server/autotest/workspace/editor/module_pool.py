"""Decides which modules have a warm JVM: those in use, for as long as they are."""

import asyncio
import time
from functools import partial

from autotest.build.opener import can_build
from autotest.model.endpoint import Endpoint
from autotest.workspace.editor.editor_module import EditorModule
from autotest.workspace.editor.host import EditorHost
from autotest.workspace.editor.jobs import EditorJob, in_thread
from autotest.workspace.editor.project import EditorProject, ProjectModule

_MAX_MODULES = 3  # each has one or two JVMs of some hundred megabytes
_IDLE_CHECK_SECONDS = 30
_SAVE_PAUSE_SECONDS = 3  # saves that follow each other more closely cause one refresh


class ModulePool:
    """Starts, refreshes and ends the warm modules of all open projects. It may be used only on the event loop."""

    def __init__(self, host: EditorHost) -> None:
        self._host = host
        self._modules: dict[ProjectModule, EditorModule] = {}
        self._refresh_timers: dict[EditorProject, asyncio.TimerHandle] = {}
        self._idle_timer: asyncio.TimerHandle | None = None

    def get(self, project: EditorProject, name: str) -> EditorModule:
        """Gives a module for immediate use. To make room, it ends the idle one that was used longest ago."""
        key = ProjectModule(project, name)
        if key not in self._modules:
            idle = [other for other, module in self._modules.items() if not module.is_busy]
            if idle and len(self._modules) >= _MAX_MODULES:
                self._end(min(idle, key=lambda other: self._modules[other].warm.last_used))
            self._modules[key] = EditorModule(name)
        module = self._modules[key]
        module.warm.last_used = time.monotonic()
        self.schedule_idle_check()
        return module

    def has_room_for(self, project: EditorProject, name: str) -> bool:
        return len(self._modules) < _MAX_MODULES or ProjectModule(project, name) in self._modules

    def is_running_tests(self, key: ProjectModule) -> bool:
        """Whether the JVM for the module's tests is up."""
        return key in self._modules and self._modules[key].runs.is_started

    async def warm_up(self, project: EditorProject, endpoint: Endpoint) -> None:
        """Readies the JVM for a controller that the user has opened. Mere browsing never ends another JVM."""
        has_room = self.has_room_for(project, endpoint.module)
        if not has_room or not endpoint.in_build or not can_build(project.snapshot().graph.layout):
            return
        module = self.get(project, endpoint.module)
        if module.last_opened_controller != endpoint.controller and not module.warm.is_busy:
            module.last_opened_controller = endpoint.controller
            await self._warm_up(project, module, endpoint.controller)

    def schedule_refresh(self, project: EditorProject) -> None:
        """Takes in saved sources, build files and settings ahead of the next request, once the saving pauses."""

        def start_refresh() -> None:
            self._host.spawn(self._refresh(project), is_quiet=True)

        if timer := self._refresh_timers.get(project):
            timer.cancel()
        self._refresh_timers[project] = asyncio.get_running_loop().call_later(_SAVE_PAUSE_SECONDS, start_refresh)

    def schedule_idle_check(self) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = None
        if self._modules:
            delay = min(_IDLE_CHECK_SECONDS, self._host.settings.idle_seconds)
            self._idle_timer = asyncio.get_running_loop().call_later(delay, self._end_idle_modules)

    def forget(self, project: EditorProject) -> None:
        """Ends the modules of a project that was closed."""
        for key in self._modules_of(project):
            self._end(key)

    def _modules_of(self, project: EditorProject) -> dict[ProjectModule, EditorModule]:
        return {key: module for key, module in self._modules.items() if key.project is project}

    def _end_idle_modules(self) -> None:
        cutoff = time.monotonic() - self._host.settings.idle_seconds
        for key, module in list(self._modules.items()):
            if module.warm.last_used <= cutoff and not module.is_busy:
                self._end(key)
        self.schedule_idle_check()

    def _end(self, key: ProjectModule) -> None:
        module = self._modules.pop(key)
        module.last_opened_controller = None  # so that a refresh that is under way does not start it again

        async def close() -> None:
            await in_thread(module.close_when_idle)
            self._host.log(f"The worker of module {module.name} has ended.")

        self._host.spawn(close(), is_quiet=True)

    async def _refresh(self, project: EditorProject) -> None:
        self._refresh_timers.pop(project, None)
        snapshot = project.snapshot()
        settings = self._host.settings
        existing = {module.name for module in snapshot.graph.layout.modules}
        for key in self._modules_of(project):
            if key.name not in existing:
                self._end(key)
        if not settings.warm_up:
            return
        for module in self._modules_of(project).values():
            if settings.run_on_save and module.runs.is_started:
                continue  # a search that nobody has asked for would slow the next save's tests down
            is_stale = await in_thread(partial(module.is_stale, snapshot, settings))
            if is_stale and module.last_opened_controller and not module.is_busy:
                await self._warm_up(project, module, module.last_opened_controller)

    async def _warm_up(self, project: EditorProject, module: EditorModule, controller: str) -> None:
        snapshot = project.snapshot()

        def warm_up(job: EditorJob) -> None:
            with module.use(snapshot, self._host.settings, job) as running:
                running.session.warm_up(snapshot.graph, controller)

        async with self._host.start_job("Warming up") as job:
            await in_thread(partial(warm_up, job))
