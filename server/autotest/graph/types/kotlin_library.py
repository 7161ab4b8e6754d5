"""What the functions of Kotlin's own libraries return and throw, as far as following calls needs it."""

import re

from autotest.graph.index.store import Index
from autotest.graph.types.libraries import container_of, element_of, returned_by
from autotest.graph.types.resolved import UNKNOWN, Type, supertypes

# The scope functions hand their receiver to a lambda, as `it` or as `this`.
WITH_IT = ("let", "also", "takeIf", "takeUnless", "use")
WITH_THIS = ("run", "apply")
RETURNING_RECEIVER = ("also", "apply", "takeIf", "takeUnless")

THROWN = {
    **dict.fromkeys(("require", "requireNotNull"), Type("java.lang.IllegalArgumentException")),
    **dict.fromkeys(("check", "checkNotNull", "error"), Type("java.lang.IllegalStateException")),
}

_RETURNS_SAME_ELEMENTS = re.compile(
    r"filter\w*|sorted\w*|distinctBy|(take|drop)\w*|onEach|orEmpty|plus|minus|toMutable(List|Set)|as(Flow|Sequence|Flux)"
)
_RETURNS_ONE_ELEMENT = re.compile(
    r"(first|last|single|random|(min|max)By|elementAt)(OrNull)?|find(Last)?|getOr\w+|await(Single|First|Last)?(Or\w+)?"
)
_WRAPS_LAST_ARGUMENT = re.compile(r"(mutable)?([lL]ist|[sS]et|flow)Of|map(NotNull|Indexed)|async|runCatching|mono")
_RETURNS_FIRST_ARGUMENT = ("requireNotNull", "checkNotNull")
_RETURNS_LAST_ARGUMENT = ("run", "withContext", "coroutineScope", "runBlocking", "synchronized")


def kotlin_result(index: Index, receiver: Type, function: str, arguments: list[Type]) -> Type:
    """The likely result, or `UNKNOWN`. A lambda among the arguments counts as the type that it returns."""
    if receiver.source:
        return receiver if function == "copy" else _repository_result(index, receiver, function)
    if arguments and _WRAPS_LAST_ARGUMENT.fullmatch(function):
        return container_of(arguments[-1])
    if arguments and function in (*_RETURNS_FIRST_ARGUMENT, *_RETURNS_LAST_ARGUMENT):
        return arguments[0 if function in _RETURNS_FIRST_ARGUMENT else -1]
    if receiver.arguments and _RETURNS_SAME_ELEMENTS.fullmatch(function):
        return container_of(element_of(receiver))
    return element_of(receiver) if _RETURNS_ONE_ELEMENT.fullmatch(function) else UNKNOWN


def _repository_result(index: Index, repository: Type, function: str) -> Type:
    for base in supertypes(index, repository):
        if base.simple_name.startswith("Coroutine") and base.arguments:
            if function in ("findById", "save"):
                return base.arguments[0]
            return container_of(base.arguments[0]) if function.startswith(("findAll", "saveAll")) else UNKNOWN
    return element_of(returned_by(index, repository, "findById", [])) if function == "findByIdOrNull" else UNKNOWN
