"""Follows the calls from some methods to everything that they reach, as a list or as trees."""

from collections.abc import Iterable
from dataclasses import dataclass

from autotest.graph.calls.behaviour import behaviour_of
from autotest.graph.calls.methods import Call, MethodRef, method_at
from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.types.names import class_named
from autotest.model.endpoint import Endpoint

MAX_TREE_DEPTH = 60  # trees are built and printed recursively


@dataclass(frozen=True, slots=True)
class ReachedMethod:
    """A method that an endpoint can run."""

    class_name: str  # binary
    name: str  # <init> for a constructor
    file: str
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class CallNode:
    """A method with the calls that it makes, or a call that ends at a boundary."""

    label: str  # OrderService.place
    file: str  # of the method; at a boundary, of the call
    line: int
    boundary: str | None = None  # database, http, cache, message, mail, storage, library, or why it is not followed
    is_repeated: bool = False  # its calls are shown where it first appears
    calls: tuple["CallNode", ...] = ()


def controller_of(index: Index, endpoint: Endpoint) -> JavaClass | None:
    """The endpoint's controller, or None if it is no longer there."""
    return class_named(index, endpoint.controller, index.layout.module(endpoint.module))


def reached_from(index: Index, starts: Iterable[MethodRef]) -> list[MethodRef]:
    """The given methods and all that they call, directly or not, breadth first."""
    reached = list(dict.fromkeys(starts))
    seen = set(reached)
    for reference in reached:  # grows on the way
        for call in behaviour_of(index, reference).calls:
            if call.target and call.target not in seen:
                seen.add(call.target)
                reached.append(call.target)
    return reached


def call_trees(index: Index, starts: Iterable[MethodRef]) -> list[CallNode]:
    """One tree for each method. A method's calls are listed only where it first appears in any of them."""
    expanded: set[MethodRef] = set()
    return [_call_tree(index, start, expanded, 0) for start in starts]


def _call_tree(index: Index, reference: MethodRef, expanded: set[MethodRef], depth: int) -> CallNode:
    method = method_at(index, reference)
    calls = behaviour_of(index, reference).calls
    owner = simple_name(reference.class_name)
    label = f"new {owner}" if method.is_constructor else f"{owner}.{method.name}"
    line = method.name_span.line
    if reference in expanded:
        return CallNode(label, reference.file, line, is_repeated=bool(calls))
    if depth > MAX_TREE_DEPTH:
        return CallNode(label, reference.file, line, boundary="too deep")
    expanded.add(reference)
    children = []
    for call in _first_call_of_each_callee(calls):
        if call.target is None:
            children.append(CallNode(call.label, reference.file, call.span.line, boundary=call.boundary))
        elif not _is_trivial(index, call.target):
            children.append(_call_tree(index, call.target, expanded, depth + 1))
    return CallNode(label, reference.file, line, calls=tuple(children))


def _first_call_of_each_callee(calls: Iterable[Call]) -> list[Call]:
    by_callee: dict[MethodRef | str, Call] = {}
    for call in calls:
        by_callee.setdefault(call.target or call.label, call)
    return list(by_callee.values())


def _is_trivial(index: Index, reference: MethodRef) -> bool:
    """Whether it is a plain getter, setter or constructor. These would bury the calls that matter."""
    method = method_at(index, reference)
    behaviour = behaviour_of(index, reference)
    if behaviour.throws or behaviour.calls:
        return False
    has_one_line_body = method.span.end_line - method.span.line <= 2 + len(method.annotations)
    return method.is_constructor or (has_one_line_body and method.name.startswith(("get", "set", "is")))
