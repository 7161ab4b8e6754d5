"""What can be told about a library's types from their names: which do I/O, what their methods return, what they throw.

The facts about particular libraries are in their rule files, and come here through `libraries.known`. The patterns
below cover the conventions that collections, streams, Optional, futures and Reactor have in common.
"""

import re

from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.types.annotations import in_ancestry, on_class
from autotest.graph.types.resolved import UNKNOWN, Type, supertypes, type_of
from autotest.libraries import known
from autotest.libraries.rule import IoKind

DATABASE: IoKind = "database"
_DATABASE_INTERFACE_ENDINGS = ("Repository", "Mapper", "Dao", "DAO")

_RETURNS_SAME_ELEMENTS = re.compile(
    r"(parallelS|s)tream|filter|sorted|distinct|limit|skip|peek|iterator|values|subList|find(First|Any)|min|max|or"
    r"|to(List|Set)|collect(List)?|(switch|default)IfEmpty|doOn\w+|get(Content|Records|List)|reversed|entrySet|take"
)
_RETURNS_ONE_ELEMENT = re.compile(
    r"get(First|Last|OrDefault|Body|Value|Object|IfAvailable)?|orElse\w*|next|remove|poll|pop|computeIfAbsent|block|join"
)
_WRAPS_ARGUMENT = {
    *("of", "ofNullable", "just", "justOrEmpty", "asList", "singletonList", "completedFuture"),
    *("map", "thenApply"),
}
_RETURNS_ARGUMENT = {"flatMap", "flatMapMany", "requireNonNull", "then"}
_NAMES_A_CONTAINER = re.compile("List|Array|Mono|Flux|Entity|Provider")  # as in getForEntity(url, Order.class)


def element_of(container: Type) -> Type:
    """What an array or generic container holds. For a map, that is its values."""
    if container.dimensions:
        return container._replace(dimensions=container.dimensions - 1)
    return container.arguments[-1] if container.arguments else UNKNOWN


def boundary_kind(index: Index, receiver: Type) -> IoKind | None:
    """What a method that has no body in the project talks to, when it is called on this type."""
    if receiver.source:
        return _boundary_of_class(index, receiver.source)
    return known.io_kind(receiver.simple_name)


def is_repository_class(index: Index, candidate: JavaClass) -> bool:
    return on_class(index, candidate, ("Repository",)) is not None


def returned_by(index: Index, receiver: Type, method: str, arguments: list[Type]) -> Type:
    """The likely result of a library's method. A lambda among the arguments counts as the type that it returns."""
    if receiver.source:
        return _inherited_result(index, receiver, method)
    if arguments and arguments[-1].name == "Class":
        named = element_of(arguments[-1])
        return container_of(named) if _NAMES_A_CONTAINER.search(method) else named
    first = arguments[0] if arguments else UNKNOWN
    if method in _WRAPS_ARGUMENT:
        return container_of(first)
    if method in _RETURNS_ARGUMENT or (method == "stream" and arguments):
        return first
    if receiver.arguments and _RETURNS_SAME_ELEMENTS.fullmatch(method):
        same_elements = container_of(element_of(receiver))
        return container_of(same_elements) if method == "entrySet" else same_elements
    if _RETURNS_ONE_ELEMENT.fullmatch(method):
        return element_of(receiver)
    return UNKNOWN


def thrown_by(receiver: Type, method: str, arguments: list[Type]) -> Type | None:
    """The exception of a call that exists to raise one: `orElseThrow`, or Reactor's `error`."""
    if method == "orElseThrow":
        return arguments[0] if arguments else Type("java.util.NoSuchElementException")
    if method == "error" and receiver.simple_name in ("Mono", "Flux") and arguments:
        return arguments[0]
    return None


def is_inherited_mapper_field(name: str) -> bool:
    return name in known.MAPPER_FIELDS


def inherited_mapper(index: Index, service: Type) -> Type:
    """The database mapper that a service inherits from a library's base class."""
    for base in supertypes(index, service):
        if base.simple_name in known.MAPPER_SERVICE_BASES and base.arguments:
            return base.arguments[0]
    return UNKNOWN


def exception_lineage(index: Index, exception: Type) -> tuple[str, ...]:
    """The simple names of an exception's classes, up to Throwable. One that no rule knows counts as unchecked."""
    names = [each.simple_name for each in supertypes(index, exception) if each.may_be_class]
    names = [name for name in names if name != "Serializable"]
    while names and names[-1] != "Throwable":
        names.append(known.EXCEPTION_PARENTS.get(names[-1], "RuntimeException"))
    return tuple(names)


def container_of(element: Type) -> Type:
    """Only the element type matters to the calls that follow, so one name serves for every container."""
    return Type("Iterable", arguments=(element,))


@cached_until_edit
def _boundary_of_class(index: Index, declared: JavaClass) -> IoKind | None:
    if declared.is_interface:
        if _is_http_client(index, declared):
            return "http"
        if declared.name.endswith(_DATABASE_INTERFACE_ENDINGS) and not _is_object_mapper(declared):
            return DATABASE
    if is_repository_class(index, declared):
        return DATABASE
    for base in supertypes(index, type_of(declared)):
        if base.source is None and (kind := known.io_kind(base.simple_name)):
            return kind
    return None


def _is_http_client(index: Index, interface: JavaClass) -> bool:
    for method in interface.declaration.methods:
        if any(annotation.name.endswith("Exchange") for annotation in method.annotations):
            return True
    return in_ancestry(index, interface, known.HTTP_INTERFACE_ANNOTATIONS) is not None


def _is_object_mapper(interface: JavaClass) -> bool:
    facts = interface.file.facts
    return any(name.startswith(known.OBJECT_MAPPER_PACKAGES) for name in (*facts.imports.values(), *facts.wildcards))


def _inherited_result(index: Index, receiver: Type, method: str) -> Type:
    """The result of a method that one of the project's repositories or services inherits from a library."""
    if method in known.MAPPER_GETTERS:
        return inherited_mapper(index, receiver)
    for base in supertypes(index, receiver):
        if base.source is None and base.arguments and known.io_kind(base.simple_name):
            # Compare ServiceImpl<OrderMapper, Order> with JpaRepository<Order, Long>.
            entity = base.arguments[-1] if "Service" in base.simple_name else base.arguments[0]
            is_reactive = base.simple_name.startswith(("Reactive", "R2dbc"))
            if is_reactive or known.ENTITY_CONTAINER_METHODS.fullmatch(method):
                return container_of(entity)
            return entity if known.ENTITY_METHODS.fullmatch(method) else UNKNOWN
    return UNKNOWN
