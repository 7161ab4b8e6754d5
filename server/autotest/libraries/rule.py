"""What a rule can say about one library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType

# Where a type's name fits two kinds, the earlier one wins.
IoKind = Literal["cache", "database", "http", "message", "mail", "storage"]


class ClassLookup(Protocol):
    """The questions that rules ask about a module's compiled classes."""

    def find(self, name: str) -> object | None:
        """Something true if the class is on the class path, else None."""

    def owns(self, name: str) -> bool:
        """Whether the class is the project's own."""

    def view_as(self, java_type: JavaType, supertype: str) -> JavaType | None:
        """The supertype with the type arguments that `java_type` gives it, or None if it is not one."""


@dataclass(frozen=True, slots=True)
class Content:
    """What goes into a container: one value, or a list of `size` values. Of a page, that counts all pages'."""

    expression: Expression
    element: JavaType
    size: int = 1
    paging: Expression = None  # the call's argument that says which page it asks for


@dataclass(frozen=True, slots=True)
class Container:
    """How a test makes a generic type that wraps one value or a list of them."""

    make: Callable[[Content], Expression]
    holds_many: bool = False
    empty: Expression = None  # for a container of one value that may hold none


@dataclass(frozen=True, slots=True)
class Callback:
    """A type of parameter that carries work for the called method to run, and how a mock runs it."""

    type: JavaType  # with a wildcard where any type argument will do
    method: str
    arguments: tuple[Expression, ...] = ()
    is_void: bool = False


@dataclass(frozen=True, slots=True)
class PasswordHasher:
    """A password hash that is salted and slow on purpose, so that no search can guess a matching value."""

    class_name_part: str
    example_hash: str  # of the example password that requests send


@dataclass(frozen=True, slots=True, kw_only=True)
class Library:
    """Everything that the product knows about one library."""

    marker: str | None = None
    """A class that is present when a module uses the library. Without one, the rule applies to every module."""

    # Read through `Libraries`, and only where the marker is present. Classes are given by their binary names.

    clients: tuple[str, ...] = ()
    """Prefixes of the types that do I/O. They and their subtypes are mocked."""
    shared_clients: tuple[str, ...] = ()
    """Clients whose bean Spring itself needs, so that only the project's fields get a mock."""
    client_annotations: tuple[str, ...] = ()
    """Simple names of the annotations that make a project's type a client."""
    io_calls: tuple[str, ...] = ()
    """Prefixes of `class.method` for calls that cannot run in a test. The helper class that makes one is mocked."""
    mocked_static_classes: tuple[str, ...] = ()
    """Classes whose static methods need a running application, and are mocked."""
    bean_locators: tuple[str, ...] = ()
    """Beans whose static methods hand out other beans."""
    direct_database_methods: tuple[str, ...] = ()
    """Inherited boolean methods that open a connection themselves, past the mocked client."""
    properties: Mapping[str, str] = field(default_factory=dict)
    """Spring properties that keep start-up off the network."""
    properties_by_exception: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Spring properties to add once an exception with this simple name has been seen."""
    security_mocks: tuple[str, ...] = ()
    """Beans that a security filter chain would build from a remote server."""
    local_by_setting: Mapping[str, str] = field(default_factory=dict)
    """Those of them that stay real if a setting's key fits this pattern, and none fits that in `remote_by_setting`."""
    containers: Mapping[str, Container] = field(default_factory=dict)
    """How to wrap a mock's answer in each generic type."""
    values: Mapping[str, Expression] = field(default_factory=dict)
    """The value that a mock answers with for each type."""
    exceptions: Mapping[str, Expression] = field(default_factory=dict)
    """How to make each exception that code may catch."""
    set_up: Callable[[ClassLookup, Sequence[JavaType]], list[Expression]] | None = None
    """Gives the statements to run before each test, from the types that are mocked."""
    clean_up: tuple[Expression, ...] = ()
    """Statements to run after each test."""

    # Read through `Libraries` too, where the whole application runs.

    outbound: tuple[str, ...] = ()
    """Those of the `clients`, `client_annotations` and `io_calls` that reach another machine. The others are real."""
    remote_by_setting: Mapping[str, str] = field(default_factory=dict)
    """Beans that call another machine if a setting is present, each with a pattern for that setting's key."""
    application_properties: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Spring properties that keep the library from working in the background, by a class that shows the need."""
    background_starters: tuple[str, ...] = ()
    """Names of the beans that start scheduled methods or message listeners. They are taken out."""
    static_holders: tuple[str, ...] = ()
    """Classes whose static fields belong to the context that started last."""

    # Read through `known.py` by the code graph, which sees only source, and so goes by simple names.

    io_type_names: Mapping[IoKind, str] = field(default_factory=dict)
    """Patterns for the types at which a call chain ends in I/O. They label the graph; `clients` decides on mocks."""
    http_interface_annotations: tuple[str, ...] = ()
    """Annotations that make an interface an HTTP client."""
    object_mapper_packages: tuple[str, ...] = ()
    """An interface named `...Mapper` whose file imports one of these maps objects, and is no database client."""
    mapper_service_bases: tuple[str, ...] = ()
    """Base classes of services, whose first type argument is a database mapper."""
    mapper_fields: tuple[str, ...] = ()
    """The inherited fields that hold that mapper."""
    mapper_getters: tuple[str, ...] = ()
    """The inherited methods that return that mapper."""
    entity_container_methods: tuple[str, ...] = ()
    """Patterns for a database client's inherited methods that return entities in a list, a page or an Optional."""
    entity_methods: tuple[str, ...] = ()
    """Patterns for those that return one bare entity."""
    data_rest_controllers: tuple[str, ...] = ()
    """Annotations that make a controller, which is mapped below the base path of the exported repositories."""
    exception_parents: Mapping[str, str] = field(default_factory=dict)
    """The superclass of each exception that does not extend RuntimeException directly."""

    # Read through `known.py` by the build and the search, whether or not the marker is present.

    thread_state_classes: tuple[str, ...] = ()
    """Parts of class names, as class files spell them, whose use makes it worth adding Mockito's static mocking."""
    scan_annotations: tuple[str, ...] = ()
    """Annotations that make a configuration class register beans which a test context cannot start."""
    infrastructure_packages: tuple[str, ...] = ()
    """A crash in these packages means that the test context lacks something, and is no bug of the project."""
    id_annotations: tuple[str, ...] = ()
    """Annotations that mark an entity's id."""
    example_annotations: tuple[str, ...] = ()
    """Annotations whose `example` attribute documents a valid value, the preferred one first."""
    json_date_annotations: Mapping[str, str] = field(default_factory=dict)
    """Annotations that give a date's pattern in JSON, with the attribute that holds it."""
    request_wrappers: tuple[str, ...] = ()
    """Simple names of generic types that a request spells as their one type argument."""
    request_streams: tuple[str, ...] = ()
    """Simple names of generic types that a request spells as a list."""
    query_objects: Mapping[str, Mapping[str, JavaType]] = field(default_factory=dict)
    """By the simple name of a handler parameter's type: the optional query parameters that it is made from."""
    callbacks: tuple[Callback, ...] = ()
    """The callbacks that a mock must run."""
    password_hasher: PasswordHasher | None = None
    """The password hash that the library computes."""
