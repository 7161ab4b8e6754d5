"""A module that stays compiled and loaded in a JVM between uses."""

import contextlib
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from autotest.build.interface import Build
from autotest.jvm.assembly import ToolJars
from autotest.jvm.client import JvmLost
from autotest.jvm.kotlin_compiler import warm_kotlin_compiler
from autotest.jvm.kotlin_edits import can_compile
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Listener, Progressed
from autotest.model.module_build import ModuleBuild
from autotest.workspace.job_control import JobControl

if TYPE_CHECKING:
    from autotest.engine.session import GenerationOptions, ModuleSession
    from autotest.spring.contexts.plan import ContextAdjustments

# A job that waits for its turn looks this often at whether it was cancelled.
_LOCK_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class PrivateBuild:
    """Asks the warm module to open a build of its own, which it keeps until it is closed."""

    create: Callable[[Listener, threading.Event], Build]  # gives a build that has not been entered yet
    read_unsaved: Callable[[], Mapping[str, str]] = dict  # gives texts to compile in place of the saved files
    # For a caller that is not told of edits: each use syncs the copy, and any changed file restarts the JVM.
    follows_disk: bool = False


@dataclass(frozen=True, slots=True)
class Precompiled:
    """Asks the warm module to run classes that the caller has compiled, in a build that the caller keeps open."""

    module: ModuleBuild
    tool_jars: ToolJars


@dataclass(frozen=True, slots=True)
class ModuleInputs:
    """What a use wants the JVM to have loaded. The warm module compares it with what the JVM has."""

    module: str
    origin: PrivateBuild | Precompiled
    options: "GenerationOptions"
    # Gives a value for all that only a restart takes in, such as settings and resources. It is compared for equality.
    read_environment: Callable[[], object] = lambda: None
    # The main sources, and the function that gives the bytes of one.
    source_digests: Mapping[str, str] = field(default_factory=dict)
    read_source: Callable[[str], bytes] | None = None
    # Adds to changed sources those that the compiler has copied something of theirs into.
    with_dependents: Callable[[Collection[str]], Collection[str]] = lambda files: files
    # JVMs of one module that share this find each controller's context only once.
    adjustments: "dict[str, ContextAdjustments] | None" = None


@dataclass(slots=True)
class _Loaded:
    """A running session, and the inputs that it reflects."""

    session: "ModuleSession"
    module: str
    environment: object
    source_digests: Mapping[str, str]
    compiled: Precompiled
    compiled_digests: Mapping[str, str]  # of the sources as the build compiled them


class WarmModule:
    """Starts a module's JVM on first use, and reloads or restarts it whenever a use asks for other inputs.

    Its methods block, so they must not run on an event loop. Jobs from several threads take turns.
    """

    def __init__(self) -> None:
        self.last_used = time.monotonic()
        self._lock = threading.Lock()
        self._job: JobControl | None = None
        self._stage: Progressed | None = None  # of the job that has the turn
        self._loaded: _Loaded | None = None
        self._build: Build | None = None
        self._resources = contextlib.ExitStack()

    @property
    def is_busy(self) -> bool:
        return self._lock.locked()

    @property
    def build(self) -> Build:
        """The private build. It may be used only inside `use`, with a `PrivateBuild` as the origin."""
        assert self._build is not None
        return self._build

    @contextlib.contextmanager
    def use(self, inputs: ModuleInputs, job: JobControl, *, watches_stop: bool = False) -> Iterator["ModuleSession"]:
        """Lends the session, brought up to date with `inputs`.

        Cancelling the job ends the JVM, unless `watches_stop` says that the block looks at `job.stop` by itself.
        """
        with self._turn(job):
            job.on_cancel = self._interrupt
            job.raise_if_cancelled()
            loaded = self._ensure_started(inputs, job)
            job.raise_if_cancelled()  # an interruption may have come before there was a session to end
            self._reload_changed_sources(loaded, inputs, job)
            if watches_stop:
                job.on_cancel = None
            yield loaded.session

    def start(self, inputs: ModuleInputs, job: JobControl) -> None:
        """Compiles the module ahead of its first use."""
        with self._turn(job):
            self._ensure_started(inputs, job)

    @contextlib.contextmanager
    def compiled(self, inputs: ModuleInputs, job: JobControl) -> Iterator[tuple[Precompiled, Mapping[str, str]]]:
        """Lends the build's classes for another JVM, with the digests of the sources that they were compiled from."""
        with self._turn(job):
            loaded = self._ensure_started(inputs, job)
            yield loaded.compiled, loaded.compiled_digests

    def is_stale(self, inputs: ModuleInputs) -> bool:
        """Whether the JVM is running, and a use with these inputs would first have to reload or restart it."""
        loaded = self._loaded
        if loaded is None:
            return False
        needs_reload = loaded.source_digests != inputs.source_digests
        return needs_reload or _needs_restart(loaded, inputs, inputs.read_environment())

    def format(self, inputs: ModuleInputs, job: JobControl, files: Mapping[str, str]) -> dict[str, str]:
        """Runs the project's formatter on `files`, which is quick here because the private copy is already built."""
        with self._turn(job):
            self._ensure_started(inputs, job)
            return self.build.format(files)

    def add_test_dependencies(self, inputs: ModuleInputs, job: JobControl) -> None:
        """Adds the missing test dependencies to the user's build files."""
        with self._turn(job):
            loaded = self._ensure_started(inputs, job)
            self.build.add_test_dependencies()
            # The JVM was started as if the build files had them, so this change of theirs needs no restart.
            loaded.environment = inputs.read_environment()

    @contextlib.contextmanager
    def suspended(self, job: JobControl) -> Iterator[None]:
        """Closes the module and keeps other jobs waiting, for work that needs its memory and its private copy."""
        with self._turn(job):
            self.close()
            yield

    def close_when_idle(self) -> None:
        """Waits for the current job, then closes."""
        with self._lock:
            self.close()

    def close(self) -> None:
        """Ends the JVM and releases the build at once, even under a running job. The next use starts afresh."""
        try:
            self._end_session()
        finally:
            self._build = None
            self._resources.close()

    @contextlib.contextmanager
    def _turn(self, job: JobControl) -> Iterator[None]:
        told = None
        while not self._lock.acquire(timeout=_LOCK_POLL_SECONDS):
            job.raise_if_cancelled()
            stage = self._stage
            if stage and stage != told:  # what the job waits for is its own stage, to the user
                job.listener(stage)
                told = stage
        self._job = job
        try:
            job.raise_if_cancelled()
            yield
        except Exception as error:
            if job.stop.is_set():
                raise Cancelled from None
            if isinstance(error, JvmLost):
                raise AutotestError("worker-lost", f"The worker was lost. {error}", "Try again.") from None
            raise
        finally:
            was_interrupted = job.on_cancel is not None and job.stop.is_set()
            if was_interrupted:
                self.close()
            job.on_cancel = None
            self._job = None
            self._stage = None
            self.last_used = time.monotonic()
            self._lock.release()

    def _ensure_started(self, inputs: ModuleInputs, job: JobControl) -> _Loaded:
        environment = inputs.read_environment()
        if isinstance(inputs.origin, PrivateBuild) and inputs.origin.follows_disk:
            self._sync_with_disk(inputs.module)
        if self._loaded and _needs_restart(self._loaded, inputs, environment):
            self.close()
        if self._build:
            self._build.set_stop(job.stop)
        loaded = self._loaded
        if loaded is None:
            try:
                loaded = self._start_session(inputs, environment, job)
            except BaseException:
                self.close()
                raise
            self._loaded = loaded
        return loaded

    def _sync_with_disk(self, module: str) -> None:
        """Ends the session if it is out of date, but keeps the build, which can compile any module."""
        if self._build is None or self._loaded is None:
            return
        compiled_module = self._loaded.module
        digests_before = dict(self._build.digests)
        try:
            self._build.sync()
        except BaseException:
            self.close()  # the copy is half synced, so its digests no longer say what the JVM has
            raise
        if module != compiled_module or dict(self._build.digests) != digests_before:
            self._end_session()

    def _start_session(self, inputs: ModuleInputs, environment: object, job: JobControl) -> _Loaded:
        # The engine is slow to import, and an editor's first diagnostics need not wait for it.
        from autotest.engine.session import ModuleSession

        if isinstance(inputs.origin, PrivateBuild):
            compiled = self._compile(inputs.module, inputs.origin, job)
        else:
            compiled = inputs.origin
        if not (isinstance(inputs.origin, PrivateBuild) and inputs.origin.follows_disk):  # which never reloads
            self._resources.enter_context(warm_kotlin_compiler(compiled.module))
        session = ModuleSession(compiled.module, compiled.tool_jars, inputs.options, self._tell_job, inputs.adjustments)
        return _Loaded(session, inputs.module, environment, inputs.source_digests, compiled, inputs.source_digests)

    def _compile(self, module: str, origin: PrivateBuild, job: JobControl) -> Precompiled:
        build = self._build
        if build is None:
            self._tell_job(Progressed("Copying the project"))
            build = self._resources.enter_context(origin.create(self._tell_job, job.stop))
            self._build = build
            if unsaved := origin.read_unsaved():
                build.sync(unsaved)
        compiled = build.compile([module])[module]
        self._tell_job(Progressed("Starting the worker"))
        return Precompiled(compiled, build.tool_jars)

    def _reload_changed_sources(self, loaded: _Loaded, inputs: ModuleInputs, job: JobControl) -> None:
        if changed := _changed_sources(loaded, inputs):
            assert inputs.read_source is not None
            self._tell_job(Progressed("Compiling your changes"))
            loaded.session.reload({file: inputs.read_source(file) for file in changed})
            loaded.source_digests = inputs.source_digests

    def _tell_job(self, event: Event) -> None:
        """The build and the session outlive a job, so their events go to whichever job has the turn."""
        if isinstance(event, Progressed):
            self._stage = event
        job = self._job
        if job:
            job.listener(event)

    def _interrupt(self) -> None:
        loaded = self._loaded
        if loaded:
            loaded.session.close()

    def _end_session(self) -> None:
        loaded = self._loaded
        self._loaded = None
        if loaded:
            loaded.session.close()


def _changed_sources(loaded: _Loaded, inputs: ModuleInputs) -> Collection[str]:
    changed = [file for file, digest in inputs.source_digests.items() if loaded.source_digests.get(file) != digest]
    return inputs.with_dependents(changed) if changed else ()


def _needs_restart(loaded: _Loaded, inputs: ModuleInputs, environment: object) -> bool:
    """A reload can add and replace sources, but it cannot remove one."""
    deleted_sources = loaded.source_digests.keys() - inputs.source_digests.keys()
    if loaded.module != inputs.module or loaded.environment != environment or deleted_sources:
        return True
    return not all(can_compile(loaded.compiled.module, file) for file in _changed_sources(loaded, inputs))
