"""References to methods, and the record of what one method does.

These hold names and positions rather than parsed classes, so they stay valid when another file is edited.
"""

from typing import NamedTuple

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.resolved import Member, bindings_of, supertypes, type_of
from autotest.model.source_facts import Method, Span


class DeclarationRef(NamedTuple):
    """Names the declaration of a method."""

    file: str
    class_name: str
    position: int  # among its class's methods


class MethodRef(NamedTuple):
    """Names a method and the class of the object that it runs on.

    Both are needed because an inherited method makes different calls in each subclass.
    """

    file: str
    class_name: str
    position: int
    receiver_file: str
    receiver: str

    @property
    def declaration(self) -> DeclarationRef:
        return DeclarationRef(self.file, self.class_name, self.position)


class Call(NamedTuple):
    """A call to a method of the project, or one that ends at a boundary."""

    span: Span
    target: MethodRef | None  # None at a boundary
    caught: tuple[str, ...]  # simple names of the exceptions that the caller catches here
    label: str = ""  # at a boundary: Type.method
    boundary: str | None = None  # the kind of I/O, or why the call is not followed


class Throw(NamedTuple):
    """An exception that a method throws."""

    name: str
    lineage: tuple[str, ...]  # the simple names of its class and superclasses
    line: int

    def is_caught_by(self, caught: tuple[str, ...]) -> bool:
        return not set(caught).isdisjoint(self.lineage)


class Behaviour(NamedTuple):
    """What one method does by itself, without what the methods that it calls do."""

    calls: tuple[Call, ...]
    throws: tuple[Throw, ...]  # those that leave the method
    used_files: tuple[str, ...]  # of the types and constants that it touches


def reference_to(member: Member, receiver: JavaClass) -> MethodRef:
    """Names a method as it runs on an object of the receiver's class."""
    owner = member.owner
    position = next(at for at, each in enumerate(owner.declaration.methods) if each is member.method)
    if "static" in member.method.modifiers:
        receiver = owner
    return MethodRef(owner.file.path, owner.name, position, receiver.file.path, receiver.name)


def reference_to_own(owner: JavaClass, method: Method) -> MethodRef:
    """Names a method as it runs on the class that declares it."""
    return reference_to(Member(owner, method, {}), owner)


def method_at(index: Index, reference: MethodRef | DeclarationRef) -> Method:
    return index.classes_in(reference.file)[reference.class_name].declaration.methods[reference.position]


def receiver_at(index: Index, reference: MethodRef) -> JavaClass:
    return index.classes_in(reference.receiver_file)[reference.receiver]


def member_at(index: Index, reference: MethodRef) -> Member:
    """The method, with its class's type variables bound as the receiver binds them."""
    owner = index.classes_in(reference.file)[reference.class_name]
    method = owner.declaration.methods[reference.position]
    for supertype in supertypes(index, type_of(receiver_at(index, reference))):
        if supertype.source is owner:
            return Member(owner, method, bindings_of(supertype))
    return Member(owner, method, {})


def methods_around(index: Index, file: str, line: int) -> list[DeclarationRef]:
    """The methods whose text includes the line."""
    return [
        DeclarationRef(file, owner.name, position)
        for owner in index.classes_in(file).values()
        for position, method in enumerate(owner.declaration.methods)
        if method.span.includes(line)
    ]
