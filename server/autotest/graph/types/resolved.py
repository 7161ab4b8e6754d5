"""Resolved types, with generics followed through inheritance."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.types.names import ancestry, library_name, resolve_class, resolve_supertype
from autotest.model.source_facts import MAX_NESTING, Method, TypeName, Variable


class Type(NamedTuple):
    name: str  # binary for a class of the project; else as qualified as the imports make it
    source: JavaClass | None = None
    arguments: tuple["Type", ...] = ()
    dimensions: int = 0

    @property
    def simple_name(self) -> str:
        return simple_name(self.name)

    @property
    def erasure(self) -> str:
        return self.simple_name + "[]" * self.dimensions

    def __str__(self) -> str:
        arguments = f"<{', '.join(map(str, self.arguments))}>" if self.arguments else ""
        return self.simple_name + arguments + "[]" * self.dimensions


UNKNOWN = Type("Object")
Bindings = Mapping[str, Type]


class Member(NamedTuple):
    """A method as seen from some subtype: `bindings` says what its class's type variables stand for there."""

    owner: JavaClass
    method: Method
    bindings: Bindings


def type_of(source: JavaClass) -> Type:
    return Type(source.name, source)


def resolve_type(
    index: Index, scope: JavaClass, written: TypeName, bindings: Bindings, method: Method | None = None
) -> Type:
    """A type variable that is not bound stands for its erased bound."""
    name = written.name
    is_own_variable = method is not None and name in method.type_parameters
    if name in bindings and not is_own_variable:
        bound = bindings[name]
        return bound._replace(dimensions=bound.dimensions + written.dimensions) if written.dimensions else bound
    name = _without_variables(scope, method, name)
    source = resolve_class(index, scope, name)
    arguments = tuple([resolve_type(index, scope, each, bindings, method) for each in written.arguments])
    return Type(source.name if source else library_name(scope, name), source, arguments, written.dimensions)


def bindings_of(resolved: Type) -> dict[str, Type]:
    if resolved.source is None:
        return {}
    pairs = zip(resolved.source.declaration.type_parameters, resolved.arguments, strict=False)
    return {name: argument for name, argument in pairs if argument != UNKNOWN}


def supertypes(index: Index, start: Type) -> list[Type]:
    """The type and all above it, classes before interfaces. A library type ends its branch."""
    found, names = [start], {start.name}
    for current in found:
        if current.source is None or len(found) > MAX_NESTING:
            continue
        bindings = bindings_of(current)
        for written in current.source.declaration.supertypes:
            source = resolve_supertype(index, current.source, written.name)
            name = source.name if source else library_name(current.source, written.name)
            if name not in names:
                names.add(name)
                arguments = [resolve_type(index, current.source, each, bindings) for each in written.arguments]
                found.append(Type(name, source, tuple(arguments)))
    return sorted(
        found, key=lambda each: each is not start and not (each.source and each.source.declaration.kind == "class")
    )


def fields_of(index: Index, owner: Type) -> Iterator[tuple[JavaClass, Variable, Bindings]]:
    """Own fields first, then inherited ones."""
    for holder in supertypes(index, owner):
        if holder.source:
            bindings = bindings_of(holder)
            yield from ((holder.source, field, bindings) for field in holder.source.declaration.fields.values())


def find_field(index: Index, owner: JavaClass, name: str) -> tuple[JavaClass, Variable] | None:
    for holder in ancestry(index, owner):
        if name in holder.declaration.fields:
            return holder, holder.declaration.fields[name]
    return None


def parameter_types(index: Index, member: Member) -> list[Type]:
    owner, method, bindings = member
    return [resolve_type(index, owner, parameter.type, bindings, method) for parameter in method.parameters]


def erased_signature(member: Member) -> tuple[str, ...]:
    """Simple names, which need no other file to be read."""
    owner, method, _ = member
    written = (parameter.type for parameter in method.parameters)
    return tuple(simple_name(_without_variables(owner, method, each.name)) + "[]" * each.dimensions for each in written)


def methods_of(index: Index, owner: Type, name: str | None = None) -> list[list[Member]]:
    """Each method that the type has, as the declaration that runs followed by those it overrides."""
    by_name: dict[tuple[str, int], list[list[Member]]] = {}
    for holder in supertypes(index, owner):
        if holder.source is None:
            continue
        bindings = bindings_of(holder)
        for method in holder.source.declaration.methods if name is None else holder.source.methods.get(name, ()):
            if method.name == "<init>" and holder is not owner:
                continue
            member = Member(holder.source, method, bindings)
            overloads = by_name.setdefault((method.name, len(method.parameters)), [])
            if chain := next((chain for chain in overloads if _overrides(index, chain[0], member)), None):
                chain.insert(0 if method.has_body and not _has_precedence(chain[0]) else len(chain), member)
            else:
                overloads.append([member])
    return [chain for overloads in by_name.values() for chain in overloads]


def _without_variables(scope: JavaClass, method: Method | None, name: str) -> str:
    """For a type variable, the name of its bound."""
    variables = [method.type_parameters] if method else []
    variables += [each.declaration.type_parameters for each in scope.enclosing()]
    for _ in range(4):  # T extends U extends V; a cycle does not compile
        bound = next((each[name] for each in variables if name in each), None)
        if bound is None:
            break
        name = bound.name
    return name


def _has_precedence(member: Member) -> bool:
    return member.method.has_body or member.owner.declaration.kind == "class"


def _overrides(index: Index, lower: Member, upper: Member) -> bool:
    if lower.owner is upper.owner or "private" in upper.method.modifiers:
        return False
    below, above = ([each.erasure for each in parameter_types(index, member)] for member in (lower, upper))
    return below == above or tuple(below) == erased_signature(upper)
