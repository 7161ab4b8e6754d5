"""Resolved types with their fields and methods, with generics followed through inheritance."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from autotest.graph.index.sources import JavaClass, simple_name
from autotest.graph.index.store import Index
from autotest.graph.types.names import ancestry, library_name, resolve_class, resolve_supertype
from autotest.model.source_facts import INFERRED, MAX_NESTING, Method, TypeName, Variable

_MAX_BOUND_CHAIN = 4  # T extends U extends V; half-typed source may even hold a cycle


class Type(NamedTuple):
    """A type whose name has been looked up."""

    name: str  # binary for a class of the project; else as qualified as the imports make it
    source: JavaClass | None = None  # None for a library's type
    arguments: tuple["Type", ...] = ()
    dimensions: int = 0

    @property
    def simple_name(self) -> str:
        return simple_name(self.name)

    @property
    def erasure(self) -> str:
        return self.simple_name + "[]" * self.dimensions

    @property
    def may_be_class(self) -> bool:
        """False for the project's interfaces, enums and records. A library's type could be anything."""
        return self.source is None or self.source.declaration.kind == "class"

    def __str__(self) -> str:
        arguments = f"<{', '.join(map(str, self.arguments))}>" if self.arguments else ""
        return self.simple_name + arguments + "[]" * self.dimensions


UNKNOWN = Type("Object")
Bindings = Mapping[str, Type]  # what each type variable stands for


class Member(NamedTuple):
    """A method as seen from some subtype: `bindings` says what its class's type variables stand for there."""

    owner: JavaClass
    method: Method
    bindings: Bindings


class Field(NamedTuple):
    """A field as seen from some subtype, like a `Member`."""

    owner: JavaClass
    variable: Variable
    bindings: Bindings


OverrideChain = list[Member]  # the declaration that runs, followed by those that it overrides


def type_of(source: JavaClass) -> Type:
    return Type(source.name, source)


def resolve_type(
    index: Index, scope: JavaClass, written: TypeName, bindings: Bindings, method: Method | None = None
) -> Type:
    """Resolves a type that is written in a class or method. An unbound type variable stands for its erased bound."""
    if written is INFERRED:
        return UNKNOWN
    name = written.name
    is_methods_variable = method is not None and name in method.type_parameters
    if name in bindings and not is_methods_variable:
        bound = bindings[name]
        if written.dimensions:
            return bound._replace(dimensions=bound.dimensions + written.dimensions)
        return bound
    name = _erased_name(scope, method, name)
    source = resolve_class(index, scope, name)
    arguments = tuple([resolve_type(index, scope, each, bindings, method) for each in written.arguments])
    resolved_name = source.name if source else library_name(scope, name)
    return Type(resolved_name, source, arguments, written.dimensions)


def resolve_in_member(index: Index, member: Member, written: TypeName) -> Type:
    """Resolves a type that is written in a method's signature or body."""
    return resolve_type(index, member.owner, written, member.bindings, member.method)


def bindings_of(resolved: Type) -> dict[str, Type]:
    """Pairs the type's arguments with its class's type variables."""
    if resolved.source is None:
        return {}
    pairs = zip(resolved.source.declaration.type_parameters, resolved.arguments, strict=False)
    return {name: argument for name, argument in pairs if argument != UNKNOWN}


def supertypes(index: Index, start: Type) -> list[Type]:
    """The type, then the project's classes above it, then the rest. What lies above a library's type is not known."""
    found = [start]
    seen = {start.name}
    for current in found:  # grows on the way
        if current.source is None or len(found) > MAX_NESTING:
            continue
        bindings = bindings_of(current)
        for written in current.source.declaration.supertypes:
            source = resolve_supertype(index, current.source, written.name)
            name = source.name if source else library_name(current.source, written.name)
            if name not in seen:
                seen.add(name)
                arguments = [resolve_type(index, current.source, each, bindings) for each in written.arguments]
                found.append(Type(name, source, tuple(arguments)))
    return [start, *sorted(found[1:], key=_is_interface_or_library)]


def fields_of(index: Index, owner: Type) -> Iterator[Field]:
    """Yields the type's own fields, then the inherited ones."""
    for holder in supertypes(index, owner):
        if holder.source:
            bindings = bindings_of(holder)
            for variable in holder.source.declaration.fields.values():
                yield Field(holder.source, variable, bindings)


def find_field(index: Index, owner: JavaClass, name: str) -> Field | None:
    """The class's own or inherited field of this name, without bindings."""
    for holder in ancestry(index, owner):
        if name in holder.declaration.fields:
            return Field(holder, holder.declaration.fields[name], {})
    return None


def field_type(index: Index, field: Field) -> Type:
    return resolve_type(index, field.owner, field.variable.type, field.bindings)


def parameter_types(index: Index, member: Member) -> list[Type]:
    return [resolve_in_member(index, member, parameter.type) for parameter in member.method.parameters]


def erased_signature(member: Member) -> tuple[str, ...]:
    """The parameter types as simple names, which need no other file to be read."""
    signature = []
    for parameter in member.method.parameters:
        name = _erased_name(member.owner, member.method, parameter.type.name)
        signature.append(simple_name(name) + "[]" * parameter.type.dimensions)
    return tuple(signature)


def methods_of(index: Index, owner: Type, name: str | None = None) -> list[OverrideChain]:
    """Each method that the type declares or inherits, or only those of one name."""
    by_name_and_arity: dict[tuple[str, int], list[OverrideChain]] = {}
    for holder in supertypes(index, owner):
        source = holder.source
        if source is None:
            continue
        bindings = bindings_of(holder)
        methods = source.declaration.methods if name is None else source.methods.get(name, [])
        for method in methods:
            if method.is_constructor and holder is not owner:
                continue
            chains = by_name_and_arity.setdefault((method.name, len(method.parameters)), [])
            _add_to_its_chain(index, Member(source, method, bindings), chains)
    return [chain for chains in by_name_and_arity.values() for chain in chains]


def _add_to_its_chain(index: Index, member: Member, chains: list[OverrideChain]) -> None:
    for chain in chains:
        first = chain[0]
        if _overrides(index, first, member):
            is_only_declared = not first.method.has_body and first.owner.declaration.kind != "class"
            if is_only_declared and member.method.has_body:  # an interface's method gives way to an implementation
                chain.insert(0, member)
            else:
                chain.append(member)
            return
    chains.append([member])


def _is_interface_or_library(supertype: Type) -> bool:
    return supertype.source is None or supertype.source.declaration.kind != "class"


def _erased_name(scope: JavaClass, method: Method | None, name: str) -> str:
    """For a type variable, the name of its bound. Any other name stays."""
    scopes = [method.type_parameters] if method else []
    scopes += [each.declaration.type_parameters for each in scope.enclosing()]
    for _ in range(_MAX_BOUND_CHAIN):
        bound = next((variables[name] for variables in scopes if name in variables), None)
        if bound is None:
            break
        name = bound.name
    return name


def _overrides(index: Index, lower: Member, upper: Member) -> bool:
    if lower.owner is upper.owner or "private" in upper.method.modifiers:
        return False
    lower_signature = tuple(each.erasure for each in parameter_types(index, lower))
    upper_signature = tuple(each.erasure for each in parameter_types(index, upper))
    return lower_signature in (upper_signature, erased_signature(upper))
