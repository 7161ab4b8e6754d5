"""Decides where a call goes: into which implementations in the project, or to which kind of boundary."""

from typing import NamedTuple

from autotest.graph.calls.injection import implementations
from autotest.graph.calls.methods import MethodRef, reference_to
from autotest.graph.calls.scope import StaticValue
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.libraries import DATABASE, boundary_kind, is_repository_class
from autotest.graph.types.members import implementation_of
from autotest.graph.types.resolved import Member, type_of

MAX_IMPLEMENTATIONS = 25  # a call that could reach more is shown, and not followed
_OBJECT_METHODS = {"toString", "equals", "hashCode", "getClass"}


class Dispatch(NamedTuple):
    """The methods that a call can run, or else the boundary at which it ends. It may have neither."""

    targets: tuple[MethodRef, ...] = ()
    boundary: str | None = None
    throws_as_declared: bool = False  # the method's `throws` clause is all that is known of what it throws


def dispatch(index: Index, caller: JavaClass, receiver: StaticValue, member: Member, is_super: bool) -> Dispatch:
    """Follows a call to a method that the project declares. `caller` is the class of the calling object."""
    declared = receiver.type.source
    if declared is None:
        return Dispatch()
    if receiver.is_exact or "static" in member.method.modifiers:
        if member.method.has_body:
            return Dispatch(targets=(reference_to(member, caller if is_super else declared),))
        return Dispatch(boundary=boundary_kind(index, receiver.type), throws_as_declared=True)

    classes = implementations(index, receiver.type, receiver.injection, caller.file.module.name)
    if any(is_repository_class(index, each) for each in classes):
        return Dispatch(boundary=DATABASE, throws_as_declared=True)
    if len(classes) > MAX_IMPLEMENTATIONS:
        if not member.method.has_body:
            return Dispatch(boundary="many implementations")
        classes = [declared]
    targets = []
    for each in classes or [declared]:
        implementation = implementation_of(index, member, type_of(each))
        if implementation.method.has_body:
            targets.append(reference_to(implementation, each))
    if targets:
        return Dispatch(targets=tuple(targets))
    boundary: str | None = boundary_kind(index, receiver.type)
    if boundary is None and receiver.injection and not classes:
        boundary = "no implementation"
    return Dispatch(boundary=boundary, throws_as_declared=True)


def library_boundary(index: Index, receiver: StaticValue, method_name: str) -> str | None:
    """The boundary at a call to a method that the project does not declare. None for a call not worth showing."""
    if method_name in _OBJECT_METHODS or method_name == "<init>":
        return None
    if kind := boundary_kind(index, receiver.type):
        return kind
    # A type with arguments is most likely a collection or provider of beans, rather than a bean.
    is_library_bean = receiver.injection and not receiver.type.source and not receiver.type.arguments
    return "library" if is_library_bean else None
