"""A small subset of Java expressions, as data.

The worker evaluates these trees and the renderer prints them, so a written test does what the search observed.
A `str` is a string literal and `None` is null.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal as Choice

from autotest.model.java_types import JavaType


@dataclass(frozen=True, slots=True)
class Literal:
    """A literal of a primitive type, such as `7L`. `text` has no suffix or quotes."""

    primitive: str
    text: str


@dataclass(frozen=True, slots=True)
class ClassOf:
    """A class literal, such as `Order.class`."""

    name: str


@dataclass(frozen=True, slots=True)
class Constant:
    """A static field or an enum constant."""

    owner: str
    name: str


@dataclass(frozen=True, slots=True)
class New:
    """A call of a constructor. A generic one is printed with `<>`."""

    owner: str
    arguments: tuple["Expression", ...] = ()
    is_generic: bool = False


@dataclass(frozen=True, slots=True)
class Static:
    """A call of a static method. An imported one is printed without its class."""

    owner: str
    name: str
    arguments: tuple["Expression", ...] = ()
    is_imported: bool = False


@dataclass(frozen=True, slots=True)
class Call:
    """A call of an instance method."""

    target: "Expression"
    name: str
    arguments: tuple["Expression", ...] = ()


@dataclass(frozen=True, slots=True)
class ArrayOf:
    """A new array with these items."""

    element: str
    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Factory:
    """A call of the method that makes the usual value of a type."""

    name: str
    type: JavaType


@dataclass(frozen=True, slots=True)
class Edit:
    """One change of an object.

    `call` calls a setter, `add` adds to what a getter returns, `field` assigns a public field, and `reflect` sets a
    field that nothing else can. `link` sets the other side of a relation: it adds the object to what `back` returns of
    each entry of what its getter returns.
    """

    way: Choice["call", "add", "field", "reflect", "link"]
    member: str
    values: tuple["Expression", ...]
    back: str = ""


@dataclass(frozen=True, slots=True)
class Edited:
    """An object that is made by `base` and then changed. A test needs a variable for it."""

    base: "Expression"
    edits: tuple[Edit, ...]
    type: JavaType


@dataclass(frozen=True, slots=True)
class Helper:
    """A call of a helper method of the test class. The worker, which has no such method, evaluates `meaning`."""

    name: str
    arguments: tuple["Expression", ...]
    meaning: "Expression"


@dataclass(frozen=True, slots=True)
class Local:
    """A value that a test keeps in a local variable, so that it is worked out only once."""

    name: str
    type: JavaType
    value: "Expression"


@dataclass(frozen=True, slots=True)
class Member:
    """A field of the test class."""

    name: str


@dataclass(frozen=True, slots=True)
class Context:
    """The application context. Only for probing: no written test uses it."""


@dataclass(frozen=True, slots=True)
class Argument:
    """In a mock's answer: what the mock was called with."""

    index: int
    type: JavaType | None = None  # needed where a method is called on it


@dataclass(frozen=True, slots=True)
class Unstubbed:
    """In a mock's answer: whatever Mockito answers by default."""


@dataclass(frozen=True, slots=True)
class Throw:
    """In a mock's answer: the call throws in place of returning."""

    exception: "Expression"


@dataclass(frozen=True, slots=True)
class ChainedMock:
    """A mock that another mock returns, as in `template.opsForValue()`."""

    type: JavaType
    name: str


Expression = (
    str
    | None
    | Literal
    | ClassOf
    | Constant
    | New
    | Static
    | Call
    | ArrayOf
    | Factory
    | Edited
    | Helper
    | Local
    | Member
    | Context
    | Argument
    | Unstubbed
    | Throw
    | ChainedMock
)


def integer(value: int) -> Literal:
    """Returns an `int` literal, or a `long` one where the value needs that."""
    return Literal("int" if -(2**31) <= value < 2**31 else "long", str(value))


def filled_in(node: Expression, values: Mapping[str, Expression]) -> Expression:
    """Returns a chain of calls in whose texts each placeholder is replaced by its value."""
    if not values:
        return node
    if isinstance(node, Call):
        node = replace(node, target=filled_in(node.target, values))
        if node.name == "replace":  # its first argument is a placeholder that is filled already
            return node
    if isinstance(node, Call | Static | New | Helper):
        return replace(node, arguments=tuple(filled_in(argument, values) for argument in node.arguments))
    if isinstance(node, ArrayOf):
        return replace(node, items=tuple(filled_in(item, values) for item in node.items))
    if not isinstance(node, str):
        return node
    if node in values:
        return values[node]
    filled: Expression = node
    for placeholder, value in values.items():
        if placeholder in node:
            filled = Call(filled, "replace", (placeholder, value))
    return filled


def to_wire(node: object) -> object:
    """Returns one level of a tree as `Interpreter.java` reads it. This is the JSON encoder's `default`."""
    match node:
        case Call():
            return ("call", node.target, node.name, node.arguments)
        case Literal():
            return ("literal", node.primitive, node.text)
        case Static():
            return ("static", node.owner, node.name, node.arguments)
        case Constant():
            return ("constant", node.owner, node.name)
        case Factory():
            return ("factory", node.name)
        case Edited():
            return ("edited", node.base, node.edits)
        case Edit(way="link"):
            return (node.way, node.member, (node.back,))
        case Edit():
            return (node.way, node.member, node.values)
        case New():
            return ("new", node.owner, node.arguments)
        case Helper():
            return node.meaning
        case Local(value=Factory()):  # one object, however often it stands in a case's answers
            return ("local", node.name, node.value)
        case Local():
            return to_wire(node.value)
        case ClassOf():
            return ("class", node.name)
        case ArrayOf():
            return ("array", node.element, node.items)
        case Member():
            return ("member", node.name)
        case Context():
            return ("context",)
        case Argument():
            return ("argument", node.index)
        case Unstubbed():
            return ("unstubbed",)
        case Throw():
            return ("throw", node.exception)
        case ChainedMock():
            return ("mock", node.type.name, node.name)
    raise TypeError(f"{node!r} is not an expression")


def children(node: Expression) -> tuple[Expression, ...]:
    """Returns the expressions directly inside a node, as a test prints it."""
    match node:
        case Call():
            return (node.target, *node.arguments)
        case New() | Static() | Helper():
            return node.arguments
        case ArrayOf():
            return node.items
        case Edited():
            return (node.base, *(value for edit in node.edits for value in edit.values))
        case Throw():
            return (node.exception,)
        case Local():
            return (node.value,)
    return ()


def walk(node: Expression) -> list[Expression]:
    """Returns the node and all that is inside it, outermost first."""
    return [node, *(descendant for child in children(node) for descendant in walk(child))]
