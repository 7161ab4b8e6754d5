"""Finds the method that a call means, and the type of its result.

That takes overload resolution, a little type inference, and the members that Lombok, records and enums generate.
"""

from collections.abc import Sequence

from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.types.libraries import element_of
from autotest.graph.types.resolved import (
    UNKNOWN,
    Member,
    OverrideChain,
    Type,
    field_type,
    fields_of,
    methods_of,
    parameter_types,
    resolve_in_member,
    resolve_type,
    supertypes,
)
from autotest.model.source_facts import Method

FUNCTION = Type("<function>")  # the type of a lambda or method reference while an overload is chosen
_BUILDER = "<builder>"  # the name of the type of a Lombok builder; its argument is what it builds
_NUMBERS = {"byte", "short", "int", "integer", "long", "float", "double"}
_SCALARS = _NUMBERS | {"string", "boolean", "char", "character"}

# How well an argument fits a parameter. An overload's score is the sum over its arguments.
_SAME_TYPE = 4
_CONVERTIBLE = 2
_POSSIBLE = 0
_IMPOSSIBLE = -20  # outweighs several arguments that do fit
_VARARGS_PENALTY = 1  # only breaks a tie: an overload that takes just these arguments comes first


@cached_until_edit
def overloads(index: Index, receiver: Type, name: str) -> list[Member]:
    """The type's methods of this name, without those that are overridden."""
    return [chain[0] for chain in methods_of(index, receiver, name)]


def best_overloads(
    index: Index, receiver: Type, name: str, arguments: list[Type], names: Sequence[str] = ()
) -> list[Member]:
    """The overloads that fit the arguments best. There are several if the known types do not decide.

    `names` has an entry for each argument, which is empty unless it is passed by name.
    """
    members = [member for member in overloads(index, receiver, name) if _takes(member.method, len(arguments))]
    if len(members) < 2:
        return members
    scores = [_score(index, member, arguments, names) for member in members]
    best = max(scores)
    return [member for member, score in zip(members, scores, strict=True) if score == best]


def implementation_of(index: Index, member: Member, receiver: Type) -> Member:
    """The method that runs when the member is called on an object of the receiver's class."""
    for chain in _override_chains(index, receiver, member.method.name):
        if any(each.method is member.method for each in chain):
            return chain[0]
    return member


def result_of(index: Index, member: Member, arguments: list[Type]) -> Type:
    """The type that a call returns. The method's own type variables are inferred from the arguments."""
    method = member.method
    if not method.type_parameters:
        return resolve_in_member(index, member, method.returns)
    inferred: dict[str, Type] = {}
    for parameter, argument in zip(method.parameters, arguments, strict=False):
        declared = parameter.type
        if declared.name in method.type_parameters:
            inferred.setdefault(declared.name, argument)
        elif declared.arguments and declared.arguments[-1].name in method.type_parameters:
            inferred.setdefault(declared.arguments[-1].name, element_of(argument))
    bindings = {**dict.fromkeys(method.type_parameters, UNKNOWN), **member.bindings, **inferred}
    return resolve_type(index, member.owner, method.returns, bindings)


def generated_method_result(index: Index, receiver: Type, name: str, argument_count: int) -> Type | None:
    """The result of a builder method, accessor or enum method that only the compiled class has. None for others."""
    if receiver.name == _BUILDER:
        return receiver.arguments[0] if name == "build" else receiver
    if receiver.source is None:
        return None
    if name in ("builder", "toBuilder"):
        return Type(_BUILDER, arguments=(receiver,))
    if receiver.source.is_enum and name in ("values", "valueOf"):
        return receiver._replace(dimensions=1 if name == "values" else 0)
    for field in fields_of(index, receiver):
        variable = field.variable
        if "static" in variable.modifiers:
            continue
        suffix = variable.accessor_suffix
        if argument_count == 0 and name in (variable.name, f"get{suffix}", f"is{suffix}"):
            return field_type(index, field)
        if argument_count == 1 and name in (variable.name, f"set{suffix}", f"with{suffix}"):
            return receiver
    return None


@cached_until_edit
def _override_chains(index: Index, receiver: Type, name: str) -> list[OverrideChain]:
    return methods_of(index, receiver, name)


def _is_varargs(method: Method) -> bool:
    return any("varargs" in parameter.modifiers for parameter in method.parameters)


def _takes(method: Method, argument_count: int) -> bool:
    needed = sum(not each.initializer and "varargs" not in each.modifiers for each in method.parameters)
    return needed <= argument_count and (argument_count <= len(method.parameters) or _is_varargs(method))


def _score(index: Index, member: Member, arguments: list[Type], names: Sequence[str]) -> int:
    parameters = parameter_types(index, member)
    by_name = {each.name: declared for each, declared in zip(member.method.parameters, parameters, strict=True)}
    score = 0
    for position, argument in enumerate(arguments):
        if name := names[position] if names else "":
            score += _fit(index, by_name[name], argument) if name in by_name else _IMPOSSIBLE
        elif position < len(parameters):
            score += _fit(index, parameters[position], argument)
    if _is_varargs(member.method) or len(arguments) < len(parameters):
        score -= _VARARGS_PENALTY
    return score


def _fit(index: Index, parameter: Type, argument: Type) -> int:
    if UNKNOWN in (parameter, argument):
        return _POSSIBLE
    # Lower case makes most primitives equal to their boxes.
    wanted = parameter.erasure.lower()
    given = argument.erasure.lower()
    if wanted == given or {wanted, given} == {"int", "integer"}:
        return _SAME_TYPE
    if {wanted, given} <= _NUMBERS:
        return _CONVERTIBLE
    above_argument = supertypes(index, argument)
    if any(each.erasure == parameter.erasure for each in above_argument):
        return _CONVERTIBLE
    if wanted in _SCALARS:
        return _IMPOSSIBLE
    if argument == FUNCTION:
        return _IMPOSSIBLE if parameter.source and parameter.source.is_concrete else _POSSIBLE
    if parameter.source:
        return _IMPOSSIBLE
    if wanted == "serializable":
        return _POSSIBLE
    # A library's type could be a supertype of another library's type, or of a class that extends one.
    library_bases = {each.simple_name for each in above_argument if not each.source} - {"Serializable"}
    if argument.source and not library_bases:
        return _IMPOSSIBLE
    if given in _SCALARS and parameter.arguments:
        return _IMPOSSIBLE
    return _POSSIBLE
