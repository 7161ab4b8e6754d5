"""Which method a call means: overloads, type inference, and the members that Lombok, records and enums imply."""

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, passing
from autotest.graph.types.libraries import element_of
from autotest.graph.types.resolved import (
    UNKNOWN,
    Member,
    Type,
    fields_of,
    methods_of,
    parameter_types,
    resolve_type,
    supertypes,
)
from autotest.model.source_facts import Method

FUNCTION = Type("<function>")  # a lambda or method reference, while an overload is chosen
_BUILDER = "<builder>"
_NUMBERS = {"byte", "short", "int", "integer", "long", "float", "double"}
_VALUES = _NUMBERS | {"string", "boolean", "char", "character"}


@passing
def overloads(index: Index, receiver: Type, name: str) -> list[Member]:
    return [declarations[0] for declarations in methods_of(index, receiver, name)]


def applicable(index: Index, receiver: Type, name: str, arguments: list[Type] | None) -> list[Member]:
    """The overloads that fit best. `arguments` is None for a method reference, which does not show them."""
    members = overloads(index, receiver, name)
    if arguments is None:
        return members
    members = [member for member in members if _takes(member.method, len(arguments))]
    if len(members) < 2:
        return members
    scores = [_score(index, member, arguments) for member in members]
    return [member for member, score in zip(members, scores, strict=True) if score == max(scores)]


def implementation_of(index: Index, member: Member, receiver: Type) -> Member:
    """What runs when the member is called on an object of the receiver's class."""
    for declarations in _declarations(index, receiver, member.method.name):
        if any(each.method is member.method for each in declarations):
            return declarations[0]
    return member


def result_of(index: Index, member: Member, arguments: list[Type]) -> Type:
    owner, method, bindings = member
    if not method.type_parameters:
        return resolve_type(index, owner, method.returns, bindings, method)
    inferred: dict[str, Type] = {}
    for parameter, argument in zip(method.parameters, arguments, strict=False):
        if parameter.type.name in method.type_parameters:
            inferred.setdefault(parameter.type.name, argument)
        elif parameter.type.arguments and parameter.type.arguments[-1].name in method.type_parameters:
            inferred.setdefault(parameter.type.arguments[-1].name, element_of(argument))
    return resolve_type(
        index, owner, method.returns, dict.fromkeys(method.type_parameters, UNKNOWN) | {**bindings, **inferred}
    )


def implied_result(index: Index, receiver: Type, name: str, argument_count: int) -> Type | None:
    """The result of a method that is in no source file but in the compiled class."""
    if receiver.name == _BUILDER:
        return receiver.arguments[0] if name == "build" else receiver
    source: JavaClass | None = receiver.source
    if source is None:
        return None
    if name in ("builder", "toBuilder"):
        return Type(_BUILDER, None, (receiver,))
    if source.declaration.kind == "enum" and name in ("values", "valueOf"):
        return receiver._replace(dimensions=1 if name == "values" else 0)
    for holder, field, bindings in fields_of(index, receiver):
        suffix = field.name[:1].upper() + field.name[1:]
        if "static" in field.modifiers:
            continue
        if argument_count == 0 and name in (field.name, f"get{suffix}", f"is{suffix}"):
            return resolve_type(index, holder, field.type, bindings)
        if argument_count == 1 and name in (field.name, f"set{suffix}", f"with{suffix}"):
            return receiver
    return None


@passing
def _declarations(index: Index, receiver: Type, name: str) -> list[list[Member]]:
    return methods_of(index, receiver, name)


def _is_varargs(method: Method) -> bool:
    return bool(method.parameters) and "varargs" in method.parameters[-1].modifiers


def _takes(method: Method, count: int) -> bool:
    return count == len(method.parameters) or (_is_varargs(method) and count >= len(method.parameters) - 1)


def _score(index: Index, member: Member, arguments: list[Type]) -> int:
    pairs = zip(parameter_types(index, member), arguments, strict=False)
    score = 2 * sum(_fit(index, wanted, given) for wanted, given in pairs)
    return score - 1 if _is_varargs(member.method) else score  # Java tries a fixed number of parameters first


def _fit(index: Index, wanted: Type, given: Type) -> int:
    ours, theirs = wanted.erasure.lower(), given.erasure.lower()
    if given == UNKNOWN or wanted == UNKNOWN:
        return 0
    if ours == theirs or {ours, theirs} == {"int", "integer"}:
        return 2
    if {ours, theirs} <= _NUMBERS or any(each.erasure == wanted.erasure for each in supertypes(index, given)):
        return 1
    if given == FUNCTION:
        return -10 if ours in _VALUES or (wanted.source and wanted.source.is_concrete) else 0
    # A library type could be a supertype of another library type, or of a class that extends one.
    bases = {each.simple_name for each in supertypes(index, given) if not each.source} - {"Serializable"}
    is_closed = bool(given.source and not bases) or bool(theirs in _VALUES and wanted.arguments)
    return -10 if ours in _VALUES or wanted.source or (is_closed and ours != "serializable") else 0
