"""What one file declares, as written. Equality ignores positions, so an edit inside a body leaves the facts equal."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

MAX_NESTING = 100  # of classes, type arguments, blocks and expressions; what lies deeper is not read
ClassKind = Literal["class", "interface", "enum", "record", "annotation"]


class Span(NamedTuple):
    """Lines count from 1. Columns count from 0, in UTF-8 bytes; the end column is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


NOWHERE = Span(0, 0, 0, 0)


@dataclass(slots=True)
class Annotation:
    name: str
    arguments: bytes = b""  # with the parentheses; parsed only when someone asks
    span: Span = field(default=NOWHERE, compare=False)

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(slots=True)
class TypeName:
    name: str
    arguments: tuple["TypeName", ...] = ()
    dimensions: int = 0
    annotations: tuple[Annotation, ...] = ()


OBJECT = TypeName("Object")


@dataclass(slots=True)
class Variable:
    """A field, a parameter or a record component."""

    name: str
    type: TypeName
    annotations: tuple[Annotation, ...] = ()
    modifiers: frozenset[str] = frozenset()
    initializer: bytes | None = None


@dataclass(slots=True)
class Method:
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
    body_bytes: tuple[int, int] = field(compare=False)


@dataclass(slots=True)
class Declaration:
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
    package: str = ""
    imports: dict[str, str] = field(default_factory=dict)  # simple name to qualified name
    wildcards: list[str] = field(default_factory=list)
    static_imports: list[tuple[str, str]] = field(default_factory=list)  # the class, and its member or *
    declarations: list[Declaration] = field(default_factory=list)


class Outline(NamedTuple):
    """The little that is kept of every file: enough to know when its facts are worth reading."""

    classes: tuple[str, ...]  # binary names
    supertypes: tuple[str, ...]  # simple names
    annotations: tuple[str, ...]  # simple names of those on classes
    error_line: int | None
