"""One module's warm JVM, kept in step with the editor's buffers and the disk."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autotest.audit.preflight import check_project
from autotest.build.maven.build import MavenBuild
from autotest.build.maven.describe import encode_source
from autotest.jvm.client import JvmLost
from autotest.lsp.jobs import Job
from autotest.lsp.settings import Settings
from autotest.lsp.snapshot import Snapshot, stamp_of
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Progressed
from autotest.model.layout import Layout
from autotest.system.redaction import Redactor

if TYPE_CHECKING:
    from autotest.engine.session import ModuleSession

_LOCK_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Warm:
    build: MavenBuild
    session: "ModuleSession"
    redactor: Redactor


class Worker:
    """Its methods block, and may be called from any thread but the event loop's. One job uses it at a time."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.used_at = time.monotonic()
        self._lock = threading.Lock()
        self._held = contextlib.ExitStack()
        self._warm: Warm | None = None
        self._job: Job | None = None
        self._surroundings: object = None  # all that only a restart takes in
        self._sources: dict[str, str] = {}  # the digest of each main source that the JVM has

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    @contextlib.contextmanager
    def use(
        self, snapshot: Snapshot, settings: Settings, job: Job, *, is_watching_stop: bool = False
    ) -> Iterator[Warm]:
        """The JVM with the sources of `snapshot`. Cancelling the job ends it, unless the block watches `job.stop`."""
        with self._turn(job):
            job.on_cancel = self._interrupt
            job.check()
            warm = self._started(snapshot, settings, job)
            self._take_in_changes(warm, snapshot, job)
            if is_watching_stop:
                job.on_cancel = None
            yield warm

    def format(self, snapshot: Snapshot, settings: Settings, job: Job, files: Mapping[str, str]) -> dict[str, str]:
        """The worker's copy of the project is built already, so only the formatter has to run."""
        with self._turn(job):
            return self._started(snapshot, settings, job).build.format(files)

    def add_test_dependencies(self, snapshot: Snapshot, settings: Settings, job: Job) -> None:
        """The JVM was started as if the poms had them, so this change of theirs restarts nothing."""
        with self._turn(job):
            self._started(snapshot, settings, job).build.add_test_dependencies()
            self._surroundings = _surroundings(snapshot.graph.layout, self.module, settings)

    def is_behind(self, snapshot: Snapshot, settings: Settings) -> bool:
        """Whether its next use would have to compile or restart first."""
        now = _sources(snapshot, self.module), _surroundings(snapshot.graph.layout, self.module, settings)
        return self._warm is not None and now != (self._sources, self._surroundings)

    def close(self) -> None:
        with self._lock:
            self._shut()

    @contextlib.contextmanager
    def _turn(self, job: Job) -> Iterator[None]:
        while not self._lock.acquire(timeout=_LOCK_POLL_SECONDS):
            job.check()
        self._job = job
        try:
            job.check()
            yield
        except Exception as error:
            if job.stop.is_set():
                raise Cancelled from None
            if isinstance(error, JvmLost):
                raise AutotestError("worker-lost", f"The worker was lost. {error}", "Try again.") from None
            raise
        finally:
            if job.on_cancel and job.stop.is_set():
                self._shut()
            self._job = job.on_cancel = None
            self.used_at = time.monotonic()
            self._lock.release()

    def _started(self, snapshot: Snapshot, settings: Settings, job: Job) -> Warm:
        sources = _sources(snapshot, self.module)
        surroundings = _surroundings(snapshot.graph.layout, self.module, settings)
        if self._warm is None or surroundings != self._surroundings or self._sources.keys() - sources.keys():
            self._shut()
            self._warm = self._start(snapshot, settings, job)
            self._surroundings, self._sources = surroundings, sources
        self._warm.build.maven.stop = job.stop
        return self._warm

    def _take_in_changes(self, warm: Warm, snapshot: Snapshot, job: Job) -> None:
        files, sources = snapshot.graph.index.files, _sources(snapshot, self.module)
        if changed := [path for path, digest in sources.items() if self._sources.get(path) != digest]:
            job.listen(Progressed("Compiling your changes"))
            texts = {path: encode_source(snapshot.lines(path).text, files[path].module.encoding) for path in changed}
            warm.session.reload(texts)
            self._sources = sources

    def _start(self, snapshot: Snapshot, settings: Settings, job: Job) -> Warm:
        # The engine is slow to import, and the first diagnostics need not wait for it.
        from autotest.engine.session import GenerationOptions, ModuleSession

        root = check_project(snapshot.graph.root)
        with contextlib.ExitStack() as held:
            build = MavenBuild(root, maven_arguments=settings.for_maven, listener=self._listen, stop=job.stop)
            held.enter_context(build).sync(snapshot.unsaved)
            module = build.compile([self.module])[self.module]
            session = ModuleSession(module, build.tool_jars, GenerationOptions(depth=settings.depth), self._listen)
            warm = Warm(build, held.enter_context(session), Redactor.for_project(root))
            self._held = held.pop_all()
        return warm

    def _listen(self, event: Event) -> None:
        if job := self._job:
            job.listen(event)

    def _interrupt(self) -> None:
        if warm := self._warm:
            warm.session.close()

    def _shut(self) -> None:
        self._warm, self._sources = None, {}
        self._held.close()


def _sources(snapshot: Snapshot, module: str) -> dict[str, str]:
    modules = {module, *snapshot.graph.layout.module(module).dependencies}
    files = snapshot.graph.index.files.values()
    return {
        each.path: each.summary.digest for each in files if each.found.role == "main" and each.module.name in modules
    }


def _surroundings(layout: Layout, module: str, settings: Settings) -> object:
    used = [layout.module(name) for name in (module, *layout.module(module).dependencies)]
    folders = [folder for each in used for folder in each.resource_folders] + [f"{module}/src/test/resources", ".mvn"]
    files = [layout.root / "autotest.toml", *(layout.root / each.name / "pom.xml" for each in layout.modules)]
    files += [layout.root / "pom.xml"]
    for folder in folders:
        files += [layout.root / parent / name for parent, _, names in os.walk(layout.root / folder) for name in names]
    return settings.depth, settings.for_maven, settings.java_home, {file: stamp_of(file) for file in files}
