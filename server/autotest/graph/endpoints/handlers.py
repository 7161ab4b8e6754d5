"""Connects endpoints to the call graph: from an endpoint to the methods that it runs, and from a method back."""

from typing import NamedTuple

from autotest.graph.calls.behaviour import behaviour_of
from autotest.graph.calls.methods import DeclarationRef, MethodRef, method_at, reference_to
from autotest.graph.calls.reach import ReachedMethod, reached_from
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, cached_across_edits, cached_project_wide, cached_until_edit
from autotest.graph.types.annotations import SPRING, on_method
from autotest.graph.types.names import class_named
from autotest.graph.types.resolved import OverrideChain, erased_signature, methods_of, type_of
from autotest.model.endpoint import Endpoint
from autotest.model.layout import is_inside


class _HandlerName(NamedTuple):
    """Names a handler in a way that stays the same when its line moves."""

    module: str
    receiver: str
    method: str
    parameter_types: tuple[str, ...]


class _ReversedCalls(NamedTuple):
    """The call graph of all endpoints, backwards."""

    callers: dict[MethodRef, set[MethodRef]]
    references: dict[DeclarationRef, list[MethodRef]]  # one for each class that the method runs on
    endpoints_by_entry: dict[MethodRef, list[Endpoint]]


def handler_of(index: Index, endpoint: Endpoint) -> OverrideChain:
    """The handler, then the declarations that it overrides. Empty for an endpoint that is no longer there."""
    return _override_chain(index, _name_of_handler(endpoint))


def entry_points(index: Index, endpoint: Endpoint) -> tuple[MethodRef, ...]:
    """The handler, then the controller's methods that Spring runs before it."""
    return _entry_points(index, _name_of_handler(endpoint))


def reached_by(index: Index, endpoint: Endpoint) -> list[MethodRef]:
    """Every method that the endpoint can run, the handler first."""
    return reached_from(index, entry_points(index, endpoint))


def reachable_methods(index: Index, endpoint: Endpoint) -> tuple[ReachedMethod, ...]:
    """Like `reached_by`, but without generated code other than the handler, as nobody would write tests for it."""
    methods = []
    for position, reference in enumerate(reached_by(index, endpoint)):
        is_generated = is_inside(reference.file, *index.files[reference.file].module.generated_folders)
        if position == 0 or not is_generated:
            method = method_at(index, reference)
            span = method.span
            methods.append(ReachedMethod(reference.class_name, method.name, reference.file, span.line, span.end_line))
    return tuple(dict.fromkeys(methods))


@cached_project_wide
def endpoints_calling(index: Index, method: DeclarationRef) -> frozenset[Endpoint]:
    """The endpoints that can run the method."""
    graph = _reversed_calls(index)
    reaching = list(graph.references.get(method, ()))
    seen = set(reaching)
    for reference in reaching:  # grows on the way
        new_callers = [caller for caller in graph.callers.get(reference, ()) if caller not in seen]
        seen.update(new_callers)
        reaching += new_callers
    return frozenset(endpoint for reference in reaching for endpoint in graph.endpoints_by_entry.get(reference, ()))


@cached_project_wide
def _reversed_calls(index: Index) -> _ReversedCalls:
    graph = _ReversedCalls({}, {}, {})
    for endpoint in all_endpoints(index):
        for reference in entry_points(index, endpoint):
            graph.endpoints_by_entry.setdefault(reference, []).append(endpoint)
    for reference in reached_from(index, graph.endpoints_by_entry):
        graph.references.setdefault(reference.declaration, []).append(reference)
        for call in behaviour_of(index, reference).calls:
            if call.target:
                graph.callers.setdefault(call.target, set()).add(reference)
    return graph


def _name_of_handler(endpoint: Endpoint) -> _HandlerName:
    return _HandlerName(endpoint.module, handler_class_of(endpoint), endpoint.method, endpoint.parameter_types)


def handler_class_of(endpoint: Endpoint) -> str:
    """The binary name of the class on whose object the handler runs."""
    return endpoint.declaring_class if endpoint.is_functional else endpoint.controller


def _receiver(index: Index, handler: _HandlerName) -> JavaClass | None:
    return class_named(index, handler.receiver, index.layout.module(handler.module))


@cached_until_edit
def _override_chain(index: Index, handler: _HandlerName) -> OverrideChain:
    receiver = _receiver(index, handler)
    if receiver is None:
        return []
    for chain in methods_of(index, type_of(receiver), handler.method):
        if erased_signature(chain[0]) == handler.parameter_types:
            return chain
    return []


@cached_across_edits
def _entry_points(index: Index, handler: _HandlerName) -> tuple[MethodRef, ...]:
    receiver = _receiver(index, handler)
    chain = _override_chain(index, handler)
    if receiver is None or not chain:
        return ()
    return reference_to(chain[0], receiver), *_methods_run_first(index, receiver)


@cached_until_edit
def _methods_run_first(index: Index, controller: JavaClass) -> list[MethodRef]:
    found = []
    for member, *_ in methods_of(index, type_of(controller)):
        if on_method(index, member, ("ModelAttribute", "InitBinder"), SPRING):
            is_handler = any(each.name.endswith("Mapping") for each in member.method.annotations)
            if not is_handler:
                found.append(reference_to(member, controller))
    return found
