"""The project as the server keeps it between calls: its graph, and one warm JVM."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from autotest.audit.options import AuditOptions
from autotest.audit.pipeline import AuditResult, run_audit
from autotest.audit.preflight import check_project
from autotest.build.maven.build import MavenBuild
from autotest.build.maven.layout import read_layout
from autotest.engine.session import GenerationOptions, ModuleSession, TriedCase
from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Listener, Progressed, ignore
from autotest.workspace.indexing import index_project

STOP_CHECK_SECONDS = 0.1


class Project:
    """The agent edits files between calls and tells us nothing, so each call looks at the disk again."""

    def __init__(self, root: Path, maven_arguments: tuple[str, ...]) -> None:
        self._graph = index_project(root)
        self.root = self._graph.root
        self._maven_arguments = maven_arguments
        self._graph_lock = threading.Lock()
        self._work_lock = threading.Lock()
        self._listener: Listener = ignore
        self._held = ExitStack()
        self._build: MavenBuild | None = None
        self._warm: tuple[object, ModuleSession] | None = None  # with what it was made from

    def graph(self) -> ProjectGraph:
        with self._graph_lock:
            if read_layout(self.root) == self._graph.layout:
                self._graph.refresh()
            else:
                self._graph = index_project(self.root)
            return self._graph.snapshot()

    def try_case(
        self, api: str, changes: Mapping[str, Any], listener: Listener, stop: threading.Event
    ) -> tuple[TriedCase, dict[str, Any]]:
        """What happened, and every input with its usual value."""
        graph = self.graph()
        endpoint, *others = select_endpoints(graph.endpoints, [api])
        if labels := sorted({other.label for other in others} - {endpoint.label}):
            cause = f"'{api}' could be {endpoint.label} or {' or '.join(labels)}."
            raise AutotestError("no-such-endpoint", cause, "Name the verb too.")
        with self._turn(listener, stop):
            session = self._session(endpoint, stop)
            listener(Progressed("Sending", endpoint.label))
            try:
                with _ending_on(stop, self._end_session):
                    return session.try_case(graph, endpoint, changes), session.inputs(graph, endpoint)
            except JvmLost as lost:
                raise AutotestError("worker-lost", str(lost), "Try again.") from None

    def audit(self, apis: tuple[str, ...], verify: bool, listener: Listener, stop: threading.Event) -> AuditResult:
        with self._turn(listener, stop):
            self.close()  # the audit needs the memory, and the private copy that is already compiled
            options = AuditOptions(apis=apis, run_maven=verify, maven_arguments=self._maven_arguments)
            return run_audit(self.root, options, listener, stop)

    def close(self) -> None:
        self._end_session()
        self._held.close()
        self._build = None

    @contextmanager
    def _turn(self, listener: Listener, stop: threading.Event) -> Iterator[None]:
        """Work that runs the project's code takes turns."""
        while not self._work_lock.acquire(timeout=STOP_CHECK_SECONDS):
            if stop.is_set():
                raise Cancelled
        try:
            self._listener = listener
            yield
        finally:
            self._listener = ignore
            self._work_lock.release()

    def _tell(self, event: Event) -> None:
        self._listener(event)

    def _session(self, endpoint: Endpoint, stop: threading.Event) -> ModuleSession:
        if self._build is None:
            build = MavenBuild(check_project(self.root), maven_arguments=self._maven_arguments, listener=self._tell)
            self._build = self._held.enter_context(build)
        else:
            self._build.sync()
        self._build.maven.stop = stop
        made_from = endpoint.module, dict(self._build.digests)
        if self._warm is None or self._warm[0] != made_from:
            self._end_session()
            module = self._build.compile([endpoint.module])[endpoint.module]
            self._warm = made_from, ModuleSession(module, self._build.tool_jars, GenerationOptions(), self._tell)
        return self._warm[1]

    def _end_session(self) -> None:
        warm, self._warm = self._warm, None
        if warm:
            warm[1].close()


@contextmanager
def _ending_on(stop: threading.Event, end: Callable[[], None]) -> Iterator[None]:
    """For work that does not look at `stop` itself."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(STOP_CHECK_SECONDS):
            if stop.is_set():
                end()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
