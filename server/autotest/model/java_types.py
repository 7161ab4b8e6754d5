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


@dataclass(frozen=True, slots=True)
class JavaType:
    """An array is named `[]`, and a wildcard `?`; the element or bound is their one argument."""

    name: str
    arguments: tuple["JavaType", ...] = ()

    @property
    def simple_name(self) -> str:
        return simple_name(self.name)

    @property
    def is_primitive(self) -> bool:
        return self.name in BOXES

    @property
    def erased(self) -> str:
        if self.name == ARRAY:
            return self.arguments[0].erased + ARRAY
        return self.arguments[0].erased if self.name == "?" else OBJECT.name if self.name[0] == "#" else self.name

    @property
    def is_exact(self) -> bool:
        """Whether it is free of variables and wildcards."""
        return all(part.name[0] not in "#?" for part in self.parts())

    def argument(self, index: int = 0) -> "JavaType":
        return self.arguments[index].concrete() if index < len(self.arguments) else OBJECT

    def concrete(self) -> "JavaType":
        """The type of a value that fits: bounds for wildcards, Object for variables."""
        if self.name == "?":
            return self.arguments[0].concrete()
        if self.name[0] == "#":
            return OBJECT
        return JavaType(self.name, tuple(argument.concrete() for argument in self.arguments))

    def substituted(self, bindings: Mapping[str, "JavaType"]) -> "JavaType":
        if self.name in bindings:
            return bindings[self.name]
        return JavaType(self.name, tuple(argument.substituted(bindings) for argument in self.arguments))

    def parts(self) -> Iterator["JavaType"]:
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
    enclosing: list[tuple[str, list[JavaType]]] = []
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
