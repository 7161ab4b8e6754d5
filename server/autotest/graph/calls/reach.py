"""From an endpoint down through its calls, and from a line back up to the endpoints."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.calls.methods import Call, MethodPlace, MethodRef, behaviour_of, reference_to
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index, lasting, overall, passing
from autotest.graph.types.annotations import SPRING, find_annotation
from autotest.graph.types.names import class_named
from autotest.graph.types.resolved import Member, erased_signature, methods_of, type_of
from autotest.model.endpoint import Endpoint
from autotest.model.layout import is_inside
from autotest.model.source_facts import Method

MAX_TREE_DEPTH = 60


@dataclass(frozen=True, slots=True)
class ReachedMethod:
    class_name: str  # binary
    name: str  # <init> for a constructor
    file: str
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class CallNode:
    label: str  # OrderService.place
    file: str  # of the method; at a boundary, of the call
    line: int
    boundary: str | None = None  # database, http, cache, message, mail, storage, library, or why it is not followed
    is_repeated: bool = False  # its calls are shown where it first appears
    calls: tuple["CallNode", ...] = ()


class _Callers(NamedTuple):
    """The call graph of all endpoints, backwards."""

    callers: dict[MethodRef, set[MethodRef]]
    variants: dict[MethodPlace, list[MethodRef]]  # one for each class that the method runs on
    entered_by: dict[MethodRef, list[Endpoint]]


class _Handler(NamedTuple):
    """What names a handler and stays the same when its line moves."""

    module: str
    receiver: str
    method: str
    parameter_types: tuple[str, ...]


def controller_of(index: Index, endpoint: Endpoint) -> JavaClass | None:
    return class_named(index, endpoint.controller, index.layout.module(endpoint.module))


def handler_of(index: Index, endpoint: Endpoint) -> list[Member]:
    """The handler, then the declarations that it overrides. Empty for an endpoint that is no longer there."""
    return _declarations(index, _handler(endpoint))[1]


def entry_points(index: Index, endpoint: Endpoint) -> tuple[MethodRef, ...]:
    """The handler, then the controller's methods that Spring runs before it."""
    return _entry_points(index, _handler(endpoint))


def reached_from(index: Index, starts: Iterable[MethodRef]) -> list[MethodRef]:
    reached = list(dict.fromkeys(starts))
    seen = set(reached)
    for reference in reached:
        for call in behaviour_of(index, reference).calls:
            if call.target and call.target not in seen:
                seen.add(call.target)
                reached.append(call.target)
    return reached


def method_at(index: Index, reference: MethodRef | MethodPlace) -> Method:
    return index.classes_in(reference.file)[reference.class_name].declaration.methods[reference.position]


def reachable_methods(index: Index, endpoint: Endpoint) -> tuple[ReachedMethod, ...]:
    """The handler first. Generated code is left out, as nobody would write tests for it."""
    methods = []
    for position, reference in enumerate(reached_from(index, entry_points(index, endpoint))):
        if position == 0 or not is_inside(reference.file, *index.files[reference.file].module.generated_folders):
            method = method_at(index, reference)
            methods.append(
                ReachedMethod(reference.class_name, method.name, reference.file, method.span.line, method.span.end_line)
            )
    return tuple(dict.fromkeys(methods))


def call_trees(index: Index, starts: Iterable[MethodRef]) -> list[CallNode]:
    shown: set[MethodRef] = set()

    def node(reference: MethodRef, depth: int) -> CallNode:
        method, calls = method_at(index, reference), behaviour_of(index, reference).calls
        owner = simple_name(reference.class_name)
        label = f"new {owner}" if method.name == "<init>" else f"{owner}.{method.name}"
        if reference in shown or depth > MAX_TREE_DEPTH:
            boundary = None if reference in shown else "too deep"
            return CallNode(label, reference.file, method.name_span.line, boundary, reference in shown and bool(calls))
        shown.add(reference)
        distinct: dict[object, Call] = {}
        for call in calls:
            distinct.setdefault(call.target or call.label, call)
        below = [
            node(call.target, depth + 1)
            if call.target
            else CallNode(call.label, reference.file, call.span.line, call.boundary)
            for call in distinct.values()
            if not (call.target and _is_accessor(index, call.target))
        ]
        return CallNode(label, reference.file, method.name_span.line, calls=tuple(below))

    return [node(start, 0) for start in starts]


def methods_around(index: Index, file: str, line: int) -> list[MethodPlace]:
    """The methods whose text includes the line."""
    return [
        MethodPlace(file, owner.name, position)
        for owner in index.classes_in(file).values()
        for position, method in enumerate(owner.declaration.methods)
        if method.span.line <= line <= method.span.end_line
    ]


@overall
def endpoints_calling(index: Index, method: MethodPlace) -> frozenset[Endpoint]:
    callers, variants, entered_by = _reversed_calls(index)
    pending = list(variants.get(method, ()))
    seen = set(pending)
    for reference in pending:
        fresh = [caller for caller in callers.get(reference, ()) if caller not in seen]
        seen.update(fresh)
        pending += fresh
    return frozenset(endpoint for reference in pending for endpoint in entered_by.get(reference, ()))


@overall
def _reversed_calls(index: Index) -> _Callers:
    entered_by: dict[MethodRef, list[Endpoint]] = {}
    for endpoint in all_endpoints(index):
        for reference in entry_points(index, endpoint):
            entered_by.setdefault(reference, []).append(endpoint)
    callers: dict[MethodRef, set[MethodRef]] = {}
    variants: dict[MethodPlace, list[MethodRef]] = {}
    for reference in reached_from(index, entered_by):
        variants.setdefault(reference.place, []).append(reference)
        for call in behaviour_of(index, reference).calls:
            if call.target:
                callers.setdefault(call.target, set()).add(reference)
    return _Callers(callers, variants, entered_by)


def _handler(endpoint: Endpoint) -> _Handler:
    receiver = endpoint.declaring_class if endpoint.is_functional else endpoint.controller
    return _Handler(endpoint.module, receiver, endpoint.method, endpoint.parameter_types)


@passing
def _declarations(index: Index, handler: _Handler) -> tuple[JavaClass | None, list[Member]]:
    receiver = class_named(index, handler.receiver, index.layout.module(handler.module))
    overloads = methods_of(index, type_of(receiver), handler.method) if receiver else []
    return receiver, next((each for each in overloads if erased_signature(each[0]) == handler.parameter_types), [])


@lasting
def _entry_points(index: Index, handler: _Handler) -> tuple[MethodRef, ...]:
    receiver, declarations = _declarations(index, handler)
    if receiver is None or not declarations:
        return ()
    return reference_to(declarations[0], receiver), *_preparing_methods(index, receiver)


@passing
def _preparing_methods(index: Index, controller: JavaClass) -> list[MethodRef]:
    members = [declarations[0] for declarations in methods_of(index, type_of(controller))]
    return [
        reference_to(member, controller)
        for member in members
        if find_annotation(index, member.owner, member.method.annotations, ("ModelAttribute", "InitBinder"), SPRING)
        and not any(each.name.endswith("Mapping") for each in member.method.annotations)
    ]


def _is_accessor(index: Index, reference: MethodRef) -> bool:
    """Getters, setters and plain constructors would bury the calls that matter."""
    method, behaviour = method_at(index, reference), behaviour_of(index, reference)
    is_short = method.span.end_line - method.span.line <= 2 + len(method.annotations)
    is_plain = method.name == "<init>" or (is_short and method.name.startswith(("get", "set", "is")))
    return is_plain and not behaviour.throws and not behaviour.calls
