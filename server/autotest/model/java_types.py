"""Java types as the worker spells them: binary names, `#T` for a variable, `?<Bound>` for a wildcard."""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

BOXES = {
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "short": "java.lang.Short",
    "byte": "java.lang.Byte",
    "double": "java.lang.Double",
    "float": "java.lang.Float",
    "boolean": "java.lang.Boolean",
    "char": "java.lang.Character",
}
PRIMITIVES = {box: primitive for primitive, box in BOXES.items()}
ARRAY = "[]"
_WILDCARD = "?"
_VARIABLE_PREFIX = "#"


@dataclass(frozen=True, slots=True)
class JavaType:
    """A type with its type arguments.

    An array is named `[]` and a wildcard `?`, and their one argument is the element or the bound.
    """

    name: str
    arguments: tuple["JavaType", ...] = ()

    @property
    def simple_name(self) -> str:
        return simple_name(self.name)

    @property
    def is_primitive(self) -> bool:
        return self.name in BOXES

    @property
    def is_wildcard(self) -> bool:
        return self.name == _WILDCARD

    @property
    def is_variable(self) -> bool:
        return self.name.startswith(_VARIABLE_PREFIX)

    @property
    def erased(self) -> str:
        """The name without type arguments, such as `java.util.List[]`. A variable counts as Object."""
        if self.name == ARRAY:
            return self.arguments[0].erased + ARRAY
        if self.is_wildcard:
            return self.arguments[0].erased
        return OBJECT.name if self.is_variable else self.name

    @property
    def is_exact(self) -> bool:
        """Whether it is free of variables and wildcards."""
        return not any(part.is_variable or part.is_wildcard for part in self.parts())

    def argument(self, index: int = 0) -> "JavaType":
        """Returns a type argument made concrete; Object for a raw type."""
        return self.arguments[index].concrete() if index < len(self.arguments) else OBJECT

    def concrete(self) -> "JavaType":
        """Returns the type of a value that fits: with bounds for wildcards, and Object for variables."""
        if self.is_wildcard:
            return self.arguments[0].concrete()
        if self.is_variable:
            return OBJECT
        return JavaType(self.name, tuple(argument.concrete() for argument in self.arguments))

    def substituted(self, bindings: Mapping[str, "JavaType"]) -> "JavaType":
        """Returns the type with each variable that `bindings` names replaced."""
        if self.name in bindings:
            return bindings[self.name]
        return JavaType(self.name, tuple(argument.substituted(bindings) for argument in self.arguments))

    def parts(self) -> Iterator["JavaType"]:
        """Yields the type and, at any depth, its arguments."""
        yield self
        for argument in self.arguments:
            yield from argument.parts()


OBJECT = JavaType("java.lang.Object")
STRING = JavaType("java.lang.String")


def simple_name(binary_name: str) -> str:
    return binary_name.rpartition(".")[2].rpartition("$")[2]


def package_of(binary_name: str) -> str:
    return binary_name.rpartition(".")[0]


def decapitalized(name: str) -> str:
    """`Order` to `order`, and `URLStore` to `urlStore`."""
    return re.sub(r"^[A-Z]+(?=[A-Z][a-z]|$)|^[A-Z]", lambda capitals: capitals[0].lower(), name)


def capitalized(name: str) -> str:
    return name[:1].upper() + name[1:]


@functools.lru_cache(maxsize=20_000)
def parse_type(text: str) -> JavaType:
    """Reads a type as `Types.java` spells it, such as `java.util.Map<#K,?<a.Order>>[]`."""
    enclosing: list[tuple[str, list[JavaType]]] = []  # for each open `<`: the type's name, and the types before it
    current: list[JavaType] = []
    for token in re.findall(r"\[\]|[<>]|[^<>,\[]+", text):
        if token == "<":
            enclosing.append((current.pop().name, current))
            current = []
        elif token == ">":
            name, outer = enclosing.pop()
            outer.append(JavaType(name, tuple(current)))
            current = outer
        elif token == ARRAY:
            current.append(JavaType(ARRAY, (current.pop(),)))
        else:
            current.append(JavaType(token))
    return current[0]
