"""Gives a type to each name that a method's body uses: a variable, a field, `this`, `super` or a class."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from autotest.graph.calls.injection import Injection, injection_into
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.constants import find_variable
from autotest.graph.types.libraries import inherited_mapper, is_inherited_mapper_field
from autotest.graph.types.members import overloads
from autotest.graph.types.names import resolve_class, static_import_owners
from autotest.graph.types.resolved import (
    UNKNOWN,
    Member,
    Type,
    field_type,
    fields_of,
    resolve_in_member,
    supertypes,
    type_of,
)
from autotest.model.source_facts import TypeName


class StaticValue(NamedTuple):
    """What the source tells about the value of an expression."""

    type: Type = UNKNOWN
    injection: Injection | None = None  # set if Spring injected the value
    is_exact: bool = False  # the object is of this very class and of no subclass


UNKNOWN_VALUE = StaticValue()


class MethodScope:
    """The names that one method can see. It also records the files of the types and fields that were looked up."""

    def __init__(self, index: Index, member: Member, receiver: JavaClass) -> None:
        self._index = index
        self._member = member
        self._owner = member.owner
        self.this = type_of(receiver)
        self.used_files: set[str] = set()
        self._variables = {each.name: StaticValue(self.resolve(each.type)) for each in member.method.parameters}
        self.resolve(member.method.returns)  # the return type counts as used

    def resolve(self, written: TypeName | None) -> Type:
        """Resolves a type that is written in the method, and records its use."""
        if written is None:
            return UNKNOWN
        return self.record_use(resolve_in_member(self._index, self._member, written))

    def record_use(self, used: Type) -> Type:
        """Records the files of a type and its arguments, and returns the type."""
        if used.source:
            self.used_files.add(used.source.file.path)
        for argument in used.arguments:
            self.record_use(argument)
        return used

    def declare(self, name: str, value: StaticValue) -> None:
        self._variables[name] = value

    def has_variable(self, name: str) -> bool:
        return name in self._variables

    @contextmanager
    def block(self) -> Iterator[None]:
        """Forgets at its end the variables that were declared inside."""
        outer = self._variables
        self._variables = outer.copy()
        yield
        self._variables = outer

    def look_up(self, name: str) -> StaticValue:
        """The value of a name that stands alone."""
        if name in self._variables:
            return self._variables[name]
        if name == "this":
            return StaticValue(self.this, is_exact=True)
        if name == "super":
            return StaticValue(self._superclass(), is_exact=True)
        if field := find_variable(self._index, self._owner, name):
            self.used_files.add(field.owner.file.path)
            own_field = self._field_of(self.this, name, declared_in=field.owner)
            return own_field or StaticValue(self.record_use(field_type(self._index, field)))
        if is_inherited_mapper_field(name):
            return StaticValue(inherited_mapper(self._index, self.this), Injection(name))
        if name[:1].isupper():
            return StaticValue(self.resolve(TypeName(name)), is_exact=True)
        return UNKNOWN_VALUE

    def select(self, owner: Type, name: str, dotted_name: str | None) -> StaticValue:
        """The value of `owner.name`. `dotted_name` is the whole expression, if it consists of names alone."""
        if field := self._field_of(owner, name):
            return field
        if name in ("this", "super") or _has_enum_constant(owner, name):
            return StaticValue(owner, is_exact=True)
        if is_inherited_mapper_field(name):
            return StaticValue(inherited_mapper(self._index, owner), Injection(name))
        if dotted_name and name[:1].isupper():
            named_class = resolve_class(self._index, self._owner, dotted_name)
            if named_class:
                return StaticValue(self.record_use(type_of(named_class)), is_exact=True)
        return UNKNOWN_VALUE

    def implicit_receiver(self, method_name: str) -> StaticValue:
        """What a call without a receiver runs on: `this`, an enclosing class, or a statically imported class."""
        _, *outer_classes = self._owner.enclosing()
        imported = static_import_owners(self._index, self._owner, method_name)
        for candidate in (self.this, *map(type_of, outer_classes), *map(type_of, imported)):
            if overloads(self._index, candidate, method_name):
                return StaticValue(self.record_use(candidate), is_exact=True)
        if self._owner.file.facts.static_owners(method_name):  # imported from a library
            return UNKNOWN_VALUE
        return StaticValue(self.record_use(self.this), is_exact=True)

    def or_companion(self, receiver: StaticValue, method_name: str) -> StaticValue:
        """The receiver's companion object, if only that has a method of this name."""
        companion = receiver.type.source.companion if receiver.type.source else None
        if companion and not overloads(self._index, receiver.type, method_name):
            candidate = type_of(companion)
            if method_name != "<init>" and overloads(self._index, candidate, method_name):
                return StaticValue(candidate, is_exact=True)
        return receiver

    def _superclass(self) -> Type:
        """The superclass of the class that declares the method, with the type arguments that `this` gives it."""
        above = supertypes(self._index, type_of(self._owner))[1:]
        parent = next((each for each in above if each.may_be_class), None)
        if parent is None:
            return UNKNOWN
        return next((each for each in supertypes(self._index, self.this) if each.name == parent.name), UNKNOWN)

    def _field_of(self, owner: Type, name: str, declared_in: JavaClass | None = None) -> StaticValue | None:
        if owner.source is None:
            return None
        for field in fields_of(self._index, owner):
            if field.variable.name == name and declared_in in (None, field.owner):
                self.used_files.add(field.owner.file.path)
                declared = self.record_use(field_type(self._index, field))
                return StaticValue(declared, injection_into(self._index, owner.source, field.owner, name))
        return None


def _has_enum_constant(owner: Type, name: str) -> bool:
    return owner.source is not None and any(each.name == name for each in owner.source.declaration.enum_constants)
