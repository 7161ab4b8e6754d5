"""What the engine must know about one library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType


@dataclass(frozen=True, slots=True)
class Content:
    """What goes into a container: one value, or a list of `size` values."""

    expression: Expression
    element: JavaType
    size: int = 1


@dataclass(frozen=True, slots=True)
class Container:
    """A generic type that wraps one value or a list of them."""

    make: Callable[[Content], Expression]
    holds_many: bool = False
    empty: Expression = None  # for a container of one value that may hold none


@dataclass(frozen=True, slots=True)
class Library:
    """Names are prefixes of binary names; those of calls end in the method's name."""

    marker: str  # a class that is there when the project uses the library
    clients: tuple[str, ...] = ()  # they and their subtypes do I/O, and are mocked
    shared_clients: tuple[str, ...] = ()  # Spring itself needs the bean, so only the project's fields get a mock
    client_annotations: tuple[str, ...] = ()  # simple names that make a type a client
    io_calls: tuple[str, ...] = ()  # a helper class that makes one is mocked in their place
    ambient: tuple[str, ...] = ()  # their static methods need a running application, and are mocked
    holders: tuple[str, ...] = ()  # beans whose static methods hand out other beans
    needs_connection: tuple[str, ...] = ()  # inherited boolean methods that go around the mocked client
    properties: Mapping[str, str] = field(default_factory=dict)  # they keep start-up off the network
    remedies: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # properties, by the exception they cure
    security_mocks: tuple[str, ...] = ()  # beans that a filter chain would build from a remote server
    containers: Mapping[str, Container] = field(default_factory=dict)
    values: Mapping[str, Expression] = field(default_factory=dict)  # the usual value of a type
    failures: Mapping[str, Expression] = field(default_factory=dict)  # how to make an exception that code may catch
    set_up: Callable[[Catalog, Sequence[JavaType]], list[Expression]] | None = None  # gets the mocked types
    clean_up: tuple[Expression, ...] = ()
