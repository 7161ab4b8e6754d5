"""What one source file declares, as written, in a form that every source language shares.

Equality ignores positions, so an edit inside a method's body leaves the facts equal.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_NESTING = 100  # of classes, type arguments, blocks and expressions; what lies deeper is not read
ClassKind = Literal["class", "interface", "enum", "record", "annotation"]

# Modifiers that no source spells out.
FACADE = "facade"  # of the class that holds a file's top-level functions and properties
COMPANION = "companion"  # of the object whose members are called through the class around it
NULLABLE = "nullable"  # of a variable whose type says that it may be null
REQUIRED = "required"  # of a field that the constructor takes, with neither null nor a default allowed

RECEIVER = "this"  # the name of an extension's first parameter


class Span(NamedTuple):
    """Lines count from 1. Columns count from 0, in UTF-8 bytes; the end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    def includes(self, line: int) -> bool:
        return self.line <= line <= self.end_line


NOWHERE = Span(0, 0, 0, 0)


@dataclass(slots=True)
class Annotation:
    """An annotation as it is written on an element."""

    name: str
    arguments: bytes = b""  # with the parentheses; parsed only when someone asks
    span: Span = field(default=NOWHERE, compare=False)

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(slots=True)
class TypeName:
    """A type as it is written, before its name is looked up."""

    name: str
    arguments: tuple["TypeName", ...] = ()
    dimensions: int = 0
    annotations: tuple[Annotation, ...] = ()


OBJECT = TypeName("Object")
INFERRED = TypeName("<inferred>")  # a return type that is not written, and follows from the body


@dataclass(slots=True)
class Variable:
    """A field, a parameter or a record component."""

    name: str
    type: TypeName
    annotations: tuple[Annotation, ...] = ()
    modifiers: frozenset[str] = frozenset()
    initializer: bytes | None = None  # or a parameter's default, as written; parsed only when someone asks

    @property
    def accessor_suffix(self) -> str:
        """What follows `get` or `set` in the names of its accessors."""
        return self.name[:1].upper() + self.name[1:]


@dataclass(slots=True)
class Method:
    """A method, a constructor, or an attribute of an annotation type."""

    name: str  # <init> for a constructor
    returns: TypeName
    parameters: tuple[Variable, ...]
    annotations: tuple[Annotation, ...]
    modifiers: frozenset[str]
    type_parameters: dict[str, TypeName]  # each with its first bound
    throws: tuple[TypeName, ...]
    has_body: bool
    default: bytes | None  # of an annotation's attribute
    span: Span = field(compare=False)
    name_span: Span = field(compare=False)
    body_bytes: tuple[int, int] = field(compare=False)  # the start and end offsets in the file

    @property
    def is_constructor(self) -> bool:
        return self.name == "<init>"

    @property
    def is_extension(self) -> bool:
        return bool(self.parameters) and self.parameters[0].name == RECEIVER


@dataclass(slots=True)
class Declaration:
    """A class, interface, enum, record or annotation type."""

    name: str  # binary: com.shop.Order$Line
    simple_name: str
    kind: ClassKind
    outer: str | None
    annotations: tuple[Annotation, ...]
    modifiers: frozenset[str]
    type_parameters: dict[str, TypeName]
    supertypes: tuple[TypeName, ...]  # the superclass first
    span: Span = field(compare=False)
    name_span: Span = field(compare=False)
    fields: dict[str, Variable] = field(default_factory=dict)
    methods: list[Method] = field(default_factory=list)
    enum_constants: list[Variable] = field(default_factory=list)


@dataclass(slots=True)
class FileFacts:
    """A file's package, imports and classes."""

    package: str = ""
    imports: dict[str, str] = field(default_factory=dict)  # simple name to qualified name
    wildcards: list[str] = field(default_factory=list)
    static_imports: list[tuple[str, str]] = field(default_factory=list)  # the class, and its member or *
    declarations: list[Declaration] = field(default_factory=list)

    def static_owners(self, member: str) -> list[str]:
        """The classes from which a member of this name is imported statically. `*` asks for the wildcard imports."""
        return [owner for owner, imported in self.static_imports if imported == member]


class Outline(NamedTuple):
    """The little that is kept of every file: enough to know when its facts are worth reading."""

    classes: tuple[str, ...]  # binary names
    supertypes: tuple[str, ...]  # simple names
    annotations: tuple[str, ...]  # simple names of those on classes
    error_line: int | None
    top_level: tuple[str, ...] = ()  # the names of the members of its facade
    implied_words: tuple[bytes, ...] = ()  # types that it uses without naming them, where the index looks for a word
