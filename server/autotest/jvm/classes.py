"""A compiled class's declarations and code, as the worker describes them."""

import enum
import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from autotest.model.java_types import JavaType, parse_type, simple_name

# The access flags of a class file.
PUBLIC = 0x1
PRIVATE = 0x2
STATIC = 0x8
FINAL = 0x10
VARARGS = 0x80
INTERFACE = 0x200
ABSTRACT = 0x400
ANNOTATION = 0x2000
ENUM = 0x4000

_CLASS_KEY = "@"  # under which the worker puts an annotation's class, among its attributes
_LINE_ENTRY = "line"  # among a method's instructions, marks the start of a line of source


@dataclass(frozen=True, slots=True)
class Annotation:
    """An annotation with all of its attributes, defaults included.

    A class or an enum constant is given by its name, an array as a list, and a nested annotation as an `Annotation`.
    """

    name: str
    attributes: Mapping[str, Any] = field(default_factory=dict)

    @property
    def simple_name(self) -> str:
        return simple_name(self.name)

    def get(self, attribute: str, default: Any = None) -> Any:
        return self.attributes.get(attribute, default)

    def __getitem__(self, attribute: str) -> Any:
        return self.attributes[attribute]

    def __contains__(self, attribute: str) -> bool:
        return attribute in self.attributes


class Annotations(tuple[Annotation, ...]):
    """The annotations of one element.

    They are looked up by simple name, since javax and jakarta, or Jackson 2 and 3, differ only in the package.
    """

    def get(self, *names: str) -> Annotation | None:
        """Returns the first annotation that has one of these names."""
        return next((annotation for annotation in self if annotation.simple_name in names), None)

    def has(self, *names: str) -> bool:
        return self.get(*names) is not None

    def attribute(self, name: str, attribute: str, default: Any = None) -> Any:
        """Returns `default` where there is no such annotation, or where it has no such attribute."""
        annotation = self.get(name)
        return default if annotation is None else annotation.get(attribute, default)

    def text(self, name: str, *attributes: str) -> str:
        """Returns the first of the attributes (by default, `value`) that is set; of an array, the first element."""
        for attribute in attributes or ("value",):
            if value := self.attribute(name, attribute):
                return str(value[0] if isinstance(value, list) else value)
        return ""

    def joined(self, other: "Annotations") -> "Annotations":
        """Returns these annotations, then those of `other` that are not among them."""
        return Annotations((*self, *(annotation for annotation in other if annotation not in self)))


@dataclass(frozen=True, slots=True)
class Variable:
    """A field or a parameter."""

    name: str
    type: JavaType
    annotations: Annotations
    element_annotations: Annotations  # those of its last type argument, as in `List<@Valid Line>`
    erased: str  # the name of its type without type arguments
    owner: str = ""  # of a field, the class that declares it
    modifiers: int = 0


@dataclass(frozen=True, slots=True)
class Method:
    """A method, or a constructor named `<init>`."""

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
    """A class as reflection sees it.

    Members include the inherited ones, nearest first, with their types as this class sees them.
    """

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
        """The names of an enum's constants."""
        return tuple(variable.name for variable in self.fields if variable.modifiers & ENUM)

    @functools.cached_property
    def _simple_supertypes(self) -> frozenset[str]:
        return frozenset(map(simple_name, self.supertypes))

    def is_a(self, *simple_names: str) -> bool:
        return not self._simple_supertypes.isdisjoint(simple_names)

    def methods_named(self, name: str, arity: int | None = None) -> list[Method]:
        return [method for method in self.methods if method.name == name and arity in (None, len(method.parameters))]

    def bindings(self, use: JavaType) -> dict[str, JavaType]:
        """Returns what this class's type variables stand for in `use`, or their bounds if `use` is a raw type."""
        if len(use.arguments) == len(self.variables):
            return dict(zip(self.variables, use.arguments, strict=True))
        return {name: bound.concrete() for name, bound in self.variables.items()}


class Header(NamedTuple):
    """What is known of each of the project's classes without loading it."""

    name: str
    modifiers: int
    supertypes: list[str]  # the direct ones
    annotations: list[str]
    source: str | None  # the name of its source file
    folder: str  # of compiled classes, in which it was found


class InstructionKind(enum.StrEnum):
    """The kinds of bytecode instruction that the worker reports. It leaves out all others."""

    CALL = "call"  # of an instance method or a constructor; a method reference counts too
    STATIC_CALL = "static"
    NEW = "new"
    CAST = "cast"  # or `instanceof`
    CATCH = "catch"  # a catch block; these come last in a method
    CLASS = "class"  # a class literal
    TEXT = "text"  # a string constant
    NUMBER = "number"  # a numeric constant, or a case of a switch
    GET_FIELD = "get"
    PUT_FIELD = "put"
    GET_STATIC = "getstatic"
    PUT_STATIC = "putstatic"
    NOTHING = ""  # never reported: pads a list for code that looks ahead in it


class Instruction(NamedTuple):
    """One thing that a method's code mentions."""

    kind: InstructionKind
    owner: str  # the class that it names, or that has the member
    name: str  # of the member; of a constant, its text
    descriptor: str  # of the member, as a class file spells it
    line: int


@dataclass(frozen=True, eq=False, slots=True)
class Code:
    """The body of one of the project's compiled methods."""

    owner: str
    name: str
    descriptor: str
    modifiers: int
    parameter_names: list[str]  # from debug information; each is empty without that
    instructions: tuple[Instruction, ...]
    lines: frozenset[int]
    decisions: int  # how many conditions, cases of switches and catch blocks it has

    @property
    def first_line(self) -> int:
        """0 without line numbers. Kotlin's checks of the parameters stand before any line."""
        return min(self.lines - {0}, default=0)


def read_class(raw: dict[str, Any]) -> ClassInfo:
    supertypes = [parse_type(text) for text in raw["supertypes"]]
    return ClassInfo(
        name=raw["name"],
        modifiers=raw["modifiers"],
        variables=_read_bounds(raw["variables"]),
        supertypes={supertype.name: supertype for supertype in supertypes},
        annotations=_read_annotations(raw["annotations"]),
        fields=tuple(_read_variable(variable) for variable in raw["fields"]),
        methods=tuple(_read_method(method) for method in raw["methods"]),
        constructors=tuple(_read_method(constructor) for constructor in raw["constructors"]),
    )


def read_code(owner: str, raw: list[Any]) -> Code:
    name, descriptor, modifiers, parameter_names, entries, decisions = raw
    instructions = []
    lines = set()
    for kind, named_class, member, member_descriptor, line in entries:
        lines.add(line)
        if kind != _LINE_ENTRY:
            instructions.append(Instruction(InstructionKind(kind), named_class, member, member_descriptor, line))
    return Code(
        owner=owner,
        name=name,
        descriptor=descriptor,
        modifiers=modifiers,
        parameter_names=parameter_names,
        instructions=tuple(instructions),
        lines=frozenset(lines),
        decisions=decisions,
    )


def _read_bounds(raw: dict[str, str]) -> dict[str, JavaType]:
    return {variable: parse_type(bound) for variable, bound in raw.items()}


def _read_variable(raw: dict[str, Any]) -> Variable:
    java_type = parse_type(raw["type"])
    return Variable(
        name=raw["name"],
        type=java_type,
        annotations=_read_annotations(raw["annotations"]),
        element_annotations=_read_annotations(raw["elementAnnotations"]),
        erased=raw.get("erased") or java_type.erased,
        owner=raw.get("owner", ""),
        modifiers=raw.get("modifiers", 0),
    )


def _read_method(raw: dict[str, Any]) -> Method:
    return Method(
        name=raw["name"],
        owner=raw["owner"],
        modifiers=raw["modifiers"],
        returns=parse_type(raw["returns"]),
        parameters=tuple(_read_variable(parameter) for parameter in raw["parameters"]),
        annotations=_read_annotations(raw["annotations"]),
        variables=_read_bounds(raw["variables"]),
        throws=tuple(raw["throws"]),
    )


def _read_annotations(raw: list[dict[str, Any]]) -> Annotations:
    return Annotations(_read_value(raw))


def _read_value(raw: Any) -> Any:
    if isinstance(raw, list):
        return [_read_value(item) for item in raw]
    if isinstance(raw, dict):
        attributes = {name: _read_value(value) for name, value in raw.items() if name != _CLASS_KEY}
        return Annotation(raw[_CLASS_KEY], attributes)
    return raw
