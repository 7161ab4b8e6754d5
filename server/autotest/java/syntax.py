"""The tree-sitter parser, and the small readers that every walk over its trees needs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Protocol, Self, TypeVar

import tree_sitter_java
from tree_sitter import Language, Node, Parser, Tree

from autotest.model.source_facts import MAX_NESTING, NOWHERE, OBJECT, Annotation, Span, TypeName

ANNOTATIONS = ("annotation", "marker_annotation")
_JAVA = Language(tree_sitter_java.language())


class SyntaxNode(Protocol):
    """What the readers of generated tests need of a `Node`. Kotlin tests are shown to them in the same form."""

    @property
    def type(self) -> str: ...
    @property
    def text(self) -> bytes | None: ...
    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...
    @property
    def start_point(self) -> tuple[int, int]: ...
    @property
    def is_extra(self) -> bool: ...
    @property
    def is_error(self) -> bool: ...
    @property
    def parent(self) -> Self | None: ...
    @property
    def named_children(self) -> Sequence[Self]: ...
    def child_by_field_name(self, name: str, /) -> Self | None: ...


_Node = TypeVar("_Node", bound=SyntaxNode)


def parse(source: bytes) -> Tree:
    return Parser(_JAVA).parse(source)


def text_of(node: SyntaxNode | None) -> str:
    return "" if node is None else (node.text or b"").decode("utf-8", "replace")


def field_text(node: SyntaxNode, name: str) -> str:
    return text_of(node.child_by_field_name(name))


def dotted_name(node: Node | None) -> str:
    return "".join(text_of(node).split())


def parts_of(node: _Node | None) -> list[_Node]:
    """The named children without the comments."""
    return [] if node is None else [part for part in node.named_children if not part.is_extra or part.is_error]


def span_of(node: Node | None) -> Span:
    if node is None:
        return NOWHERE
    start, end = node.start_point, node.end_point
    return Span(start[0] + 1, start[1], end[0] + 1, end[1])


def errors_in(root: Node) -> Iterator[Node]:
    """Yields the innermost nodes that hold a syntax error, in source order."""
    pending = [root]
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        if node.has_error and not broken:
            yield node
        pending.extend(reversed(broken))


def read_annotation(node: Node) -> Annotation:
    arguments = node.child_by_field_name("arguments")
    written = b"" if arguments is None else arguments.text or b""
    return Annotation(dotted_name(node.child_by_field_name("name")), written, span_of(node))


def read_type(node: Node | None, depth: int = 0) -> TypeName:
    if node is None or depth > MAX_NESTING // 4:
        return OBJECT
    kind = node.type
    if kind == "generic_type":
        parts = parts_of(node)
        arguments = tuple(read_type(argument, depth + 1) for argument in parts_of(parts[-1]))
        return TypeName(read_type(parts[0], depth + 1).name, arguments)
    if kind == "array_type":
        element = read_type(node.child_by_field_name("element"), depth + 1)
        return TypeName(element.name, element.arguments, field_text(node, "dimensions").count("["))
    if kind == "scoped_type_identifier":
        parts = parts_of(node)
        return _plain_type(f"{read_type(parts[0], depth + 1).name}.{text_of(parts[-1])}")
    if kind in ("annotated_type", "wildcard"):
        parts = parts_of(node)
        inner = read_type(parts[-1], depth + 1) if parts and parts[-1].type not in ANNOTATIONS else OBJECT
        annotations = tuple(read_annotation(part) for part in parts if part.type in ANNOTATIONS)
        return TypeName(inner.name, inner.arguments, inner.dimensions, annotations)
    return _plain_type(text_of(node))


@lru_cache(maxsize=8192)
def _plain_type(name: str) -> TypeName:
    return TypeName(name)
