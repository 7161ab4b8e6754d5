"""A compiled class's declarations and code, as the worker describes them."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from autotest.model.java_types import JavaType, parse_type, simple_name

PUBLIC, PRIVATE, STATIC, FINAL = 0x1, 0x2, 0x8, 0x10
VARARGS, INTERFACE, ABSTRACT, ANNOTATION, ENUM = 0x80, 0x200, 0x400, 0x2000, 0x4000

Annotation = dict[str, Any]  # its attributes, and its class under "@"


class Annotations(tuple[Annotation, ...]):
    """Looked up by simple name, since javax and jakarta, or Jackson 2 and 3, differ only in the package."""

    def get(self, *names: str) -> Annotation | None:
        return next((annotation for annotation in self if simple_name(annotation["@"]) in names), None)

    def has(self, *names: str) -> bool:
        return self.get(*names) is not None

    def text(self, name: str, *attributes: str) -> str:
        """The first attribute that is set; of an array, the first element."""
        annotation = self.get(name) or {}
        value = next(filter(None, (annotation.get(attribute) for attribute in attributes or ("value",))), "")
        return str(value[0] if isinstance(value, list) else value)

    def joined(self, other: "Annotations") -> "Annotations":
        return Annotations((*self, *(annotation for annotation in other if annotation not in self)))


@dataclass(frozen=True, slots=True)
class Variable:
    """A field or a parameter."""

    name: str
    type: JavaType
    annotations: Annotations
    element_annotations: Annotations
    erased: str
    owner: str = ""
    modifiers: int = 0


@dataclass(frozen=True, slots=True)
class Method:
    name: str
    owner: str
    modifiers: int
    returns: JavaType
    parameters: tuple[Variable, ...]
    annotations: Annotations
    variables: dict[str, JavaType]  # its own type variables, with their bounds
    throws: tuple[str, ...]

    @property
    def signature(self) -> str:
        return f"{self.name}({','.join(parameter.erased for parameter in self.parameters)})"

    @property
    def is_static(self) -> bool:
        return bool(self.modifiers & STATIC)

    @property
    def is_public(self) -> bool:
        return bool(self.modifiers & PUBLIC)


@dataclass(frozen=True)
class ClassInfo:
    """Members include the inherited ones, nearest first, with types as this class sees them."""

    name: str
    modifiers: int
    variables: dict[str, JavaType]
    supertypes: dict[str, JavaType]  # itself included
    annotations: Annotations
    fields: tuple[Variable, ...]
    methods: tuple[Method, ...]
    constructors: tuple[Method, ...]

    @property
    def is_interface(self) -> bool:
        return bool(self.modifiers & INTERFACE)

    @property
    def is_abstract(self) -> bool:
        return bool(self.modifiers & (INTERFACE | ABSTRACT))

    @property
    def is_enum(self) -> bool:
        return bool(self.modifiers & ENUM)

    @functools.cached_property
    def constants(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields if field.modifiers & ENUM)

    @functools.cached_property
    def _simple_supertypes(self) -> frozenset[str]:
        return frozenset(map(simple_name, self.supertypes))

    def is_a(self, *simple_names: str) -> bool:
        return not self._simple_supertypes.isdisjoint(simple_names)

    def methods_named(self, name: str, arity: int | None = None) -> list[Method]:
        return [method for method in self.methods if method.name == name and arity in (None, len(method.parameters))]

    def bindings(self, use: JavaType) -> dict[str, JavaType]:
        """What this class's type variables stand for in `use`; their bounds where it is raw."""
        if len(use.arguments) == len(self.variables):
            return dict(zip(self.variables, use.arguments, strict=True))
        return {name: bound.concrete() for name, bound in self.variables.items()}


class Header(NamedTuple):
    """What is known of each of the project's classes without loading it."""

    name: str
    modifiers: int
    supertypes: list[str]  # the direct ones
    annotations: list[str]
    source: str | None
    folder: str


class Instruction(NamedTuple):
    """`kind` is line, call, static, new, cast, catch, class, text, number, get, put, getstatic or putstatic."""

    kind: str
    owner: str
    name: str  # of a constant, its text
    descriptor: str
    line: int


@dataclass(frozen=True, eq=False, slots=True)
class Code:
    owner: str
    name: str
    descriptor: str
    modifiers: int
    parameter_names: list[str]
    steps: tuple[Instruction, ...]
    lines: frozenset[int]
    decisions: int  # conditions, cases of switches and catch blocks


def read_class(raw: dict[str, Any]) -> ClassInfo:
    return ClassInfo(
        raw["name"],
        raw["modifiers"],
        _bounds(raw),
        {supertype.name: supertype for supertype in map(parse_type, raw["supertypes"])},
        Annotations(raw["annotations"]),
        tuple(map(_variable, raw["fields"])),
        tuple(map(_method, raw["methods"])),
        tuple(map(_method, raw["constructors"])),
    )


def read_code(owner: str, raw: list[Any]) -> Code:
    name, descriptor, modifiers, parameter_names, steps, decisions = raw
    lines = frozenset(step[4] for step in steps)
    kept = tuple(Instruction._make(step) for step in steps if step[0] != "line")
    return Code(owner, name, descriptor, modifiers, parameter_names, kept, lines, decisions)


def _bounds(raw: dict[str, Any]) -> dict[str, JavaType]:
    return {name: parse_type(bound) for name, bound in raw["variables"].items()}


def _variable(raw: dict[str, Any]) -> Variable:
    java_type = parse_type(raw["type"])
    return Variable(
        raw["name"],
        java_type,
        Annotations(raw["annotations"]),
        Annotations(raw["elementAnnotations"]),
        raw.get("erased") or java_type.erased,
        raw.get("owner", ""),
        raw.get("modifiers", 0),
    )


def _method(raw: dict[str, Any]) -> Method:
    return Method(
        raw["name"],
        raw["owner"],
        raw["modifiers"],
        parse_type(raw["returns"]),
        tuple(map(_variable, raw["parameters"])),
        Annotations(raw["annotations"]),
        _bounds(raw),
        tuple(raw["throws"]),
    )
