"""Gathers all that the sources say about one endpoint, as plain data."""

from dataclasses import dataclass

from autotest.graph.calls.behaviour import inferred_result
from autotest.graph.calls.methods import reference_to
from autotest.graph.calls.reach import CallNode, call_trees, controller_of
from autotest.graph.endpoints.exceptions import Thrown, exceptions_of
from autotest.graph.endpoints.handlers import entry_points, handler_of
from autotest.graph.endpoints.parameters import parameters_of
from autotest.graph.endpoints.security import SecurityRule, security_of
from autotest.graph.endpoints.shapes import Shape
from autotest.graph.index.store import Index
from autotest.graph.project import ProjectGraph
from autotest.graph.settings import setting
from autotest.graph.types.resolved import UNKNOWN, Member, resolve_in_member
from autotest.model.endpoint import Endpoint
from autotest.model.source_facts import INFERRED


@dataclass(frozen=True, slots=True)
class Explanation:
    """What an endpoint takes, requires, calls and throws."""

    endpoint: Endpoint
    context_path: str  # what the server puts before the endpoint's path
    parameters: tuple[Shape, ...]
    returns: str
    security: tuple[SecurityRule, ...]
    runs_first: tuple[CallNode, ...]  # the controller's @ModelAttribute and @InitBinder methods
    calls: CallNode
    exceptions: tuple[Thrown, ...]


def explain(graph: ProjectGraph, endpoint: Endpoint) -> Explanation:
    index = graph.index
    handler = handler_of(index, endpoint)
    controller = None if endpoint.is_functional else controller_of(index, endpoint)
    return Explanation(
        endpoint=endpoint,
        context_path=_context_path(index, endpoint.module),
        parameters=parameters_of(index, controller, handler) if controller and handler else (),
        returns=_return_type(index, handler[0]) if handler else "",
        security=security_of(index, endpoint),
        runs_first=tuple(call_trees(index, entry_points(index, endpoint)[1:])),
        calls=graph.call_tree(endpoint),
        exceptions=exceptions_of(index, endpoint),
    )


def _context_path(index: Index, module: str) -> str:
    path = setting(index, module, "server.servlet.context-path") or setting(index, module, "spring.webflux.base-path")
    return (path or "").rstrip("/")


def _return_type(index: Index, handler: Member) -> str:
    if handler.method.returns is INFERRED:
        inferred = inferred_result(index, reference_to(handler, handler.owner))
        return "an inferred type" if inferred == UNKNOWN else str(inferred)
    return str(resolve_in_member(index, handler, handler.method.returns))
