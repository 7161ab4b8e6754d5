"""Where handlers and controllers stand in their files, for an editor to mark."""

from dataclasses import dataclass

from autotest.graph.endpoints.handlers import handler_of
from autotest.graph.endpoints.mappings import mapping_of
from autotest.graph.index.store import Index
from autotest.model.endpoint import Endpoint
from autotest.model.source_facts import Span


@dataclass(frozen=True, slots=True)
class HandlerSite:
    """The positions of a handler method or a functional route."""

    file: str
    declaration: Span  # annotations, signature and body; for a functional route, its line
    name: Span
    mapping: Span  # the annotation; the name where the mapping is inherited or functional


@dataclass(frozen=True, slots=True)
class ControllerSite:
    """The positions of a controller class, and its endpoints."""

    declaration: Span
    name: Span
    endpoints: tuple[Endpoint, ...]


def site_of(index: Index, endpoint: Endpoint) -> HandlerSite:
    """Where the endpoint is declared. If its handler is no longer there, that is the start of its line."""
    if not endpoint.is_functional and (handler := handler_of(index, endpoint)):
        method, mapping = handler[0].method, mapping_of(index, handler[:1])
        return HandlerSite(
            endpoint.file, method.span, method.name_span, mapping.written.span if mapping else method.name_span
        )
    name = _route_name(index, endpoint) or Span(endpoint.line, 0, endpoint.line, 0)
    return HandlerSite(endpoint.file, name._replace(column=0), name, name)


def handler_includes(index: Index, endpoint: Endpoint, file: str, line: int) -> bool:
    """Whether the line is in the endpoint's handler, or in a declaration that it overrides."""
    spans = [each.method.span for each in handler_of(index, endpoint) if each.owner.file.path == file]
    if endpoint.is_functional and file == endpoint.file:
        # The method that builds the routes counts as the handler of all their lambdas, but belongs to none.
        spans = [span for span in spans if not span.includes(endpoint.line)]
    return any(span.includes(line) for span in spans)


def _route_name(index: Index, endpoint: Endpoint) -> Span | None:
    for owner in index.classes_in(endpoint.file).values():
        for method in owner.declaration.methods:
            if method.span.includes(endpoint.line):
                calls = [code for code in owner.file.body_of(method).walk() if code.line == endpoint.line]
                return next((code.span for code in calls if code.text in (endpoint.verb, "route", "andRoute")), None)
    return None
