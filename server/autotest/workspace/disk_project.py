"""A project for a client that edits files on disk and tells us nothing, as a coding agent does."""

import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from autotest.build.interface import Build, BuildOptions
from autotest.build.opener import check_project, open_build, read_layout
from autotest.engine.session import GenerationOptions, TriedCase
from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Progressed
from autotest.workspace.indexing import index_project
from autotest.workspace.job_control import JobControl
from autotest.workspace.warm_module import ModuleInputs, PrivateBuild, WarmModule


@dataclass(frozen=True, slots=True)
class TriedRequest:
    """What one request did, and what could be changed about it."""

    case: TriedCase
    usual_inputs: Mapping[str, object]  # by name, every input and mock answer with its usual value


class DiskProject:
    """Keeps a project's graph and one warm JVM between calls. Each call looks at the disk again."""

    def __init__(self, root: Path, build_arguments: tuple[str, ...]) -> None:
        self._graph = index_project(root)
        self.root = self._graph.root
        self.build_arguments = build_arguments
        self._graph_lock = threading.Lock()
        self._warm = WarmModule()

    def graph(self) -> ProjectGraph:
        """Gives a snapshot of the graph as the files are now. It does not wait for work that runs code."""
        with self._graph_lock:
            if read_layout(self.root) == self._graph.layout:
                self._graph.refresh()
            else:
                self._graph = index_project(self.root)
            return self._graph.snapshot()

    def try_request(self, api: str, changes: Mapping[str, object], job: JobControl) -> TriedRequest:
        """Sends the endpoint its usual request with `changes`, in the warm JVM."""
        graph = self.graph()
        endpoint = _only_endpoint(graph, api)
        inputs = ModuleInputs(endpoint.module, PrivateBuild(self._create_build, follows_disk=True), GenerationOptions())
        with self._warm.use(inputs, job) as session:
            job.listener(Progressed("Sending", endpoint.label))
            try:
                case = session.try_case(graph, endpoint, changes)
                return TriedRequest(case, session.inputs(graph, endpoint))
            except JvmLost as lost:
                raise AutotestError("worker-lost", str(lost), "Try again.") from None

    def suspended(self, job: JobControl) -> AbstractContextManager[None]:
        """Makes way for an audit, which needs the JVM's memory and the private copy that is already compiled."""
        return self._warm.suspended(job)

    def close(self) -> None:
        self._warm.close()

    def _create_build(self, listener: Listener, stop: threading.Event) -> Build:
        options = BuildOptions(arguments=self.build_arguments, listener=listener, stop=stop)
        return open_build(check_project(self.root), options)


def _only_endpoint(graph: ProjectGraph, api: str) -> Endpoint:
    endpoint, *others = select_endpoints(graph.endpoints, [api])
    other_labels = sorted({other.label for other in others} - {endpoint.label})
    if other_labels:
        cause = f"'{api}' could be {endpoint.label} or {' or '.join(other_labels)}."
        raise AutotestError("no-such-endpoint", cause, "Name the verb too.")
    return endpoint
