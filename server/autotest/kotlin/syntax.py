"""Parses a Kotlin file around the grammar's faults, and holds the small readers that every walk over it needs."""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache

from tree_sitter import Node

from autotest.java.syntax import errors_in, span_of
from autotest.kotlin.lexing import WrittenAnnotation, after_space, blanked, mask, take_annotations
from autotest.kotlin.recovery import parse, without_broken_members
from autotest.model.source_facts import MAX_NESTING, OBJECT, Annotation, Span, TypeName

TYPES = ("user_type", "nullable_type", "non_nullable_type", "function_type", "parenthesized_type")

# What the grammar rejects, each with the bytes that take the place of its first group.
_RESPELLINGS = [
    (  # a modifier's word as a name, as in open()
        re.compile(
            rb"\b(?=(?:abstract|actual|annotation|const|data|enum|expect|external|final|infix|inline|inner|internal"
            rb"|open|operator|override|private|protected|public|sealed|value)\b(?!\s+[\w`]))(\w)"
        ),
        b"_",
    ),
    (re.compile(rb"(\[\])"), b"__"),
    (re.compile(rb"\.\.(<)"), b" "),
]
_PARENTHESES = rb"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
# What would cost the grammar a whole class. The first group of each is blanked.
_LEFT_OUT = [
    re.compile(rb"(?m)^[ \t]*(context ?%b)(?=\s*(?:[a-z]+\s+){0,5}?(?:fun|val|var|class)\b)" % _PARENTHESES),
    re.compile(  # in `class A(b: B) : B by b { }` it takes the body for a lambda
        rb"\b(?:class|object)\b(?:%b|(?!\b(?:val|var|fun|class|object)\b)[^(){}=])*?\b(by\s+[\w.]+(?:%b)?)\s*\{"
        % (_PARENTHESES, _PARENTHESES)
    ),
]
_GUARD = re.compile(rb"^[ \t]*(?!else|return)(?:!?is )?[\w.]+ (if)\b(?=[^\n{]*->)", re.MULTILINE)  # in a `when`
_END_OF_ONE_LINE_BODY = re.compile(rb"[^\s{;,]( )\}")  # the grammar wants a semicolon in `class A { val b = 1 }`
_MAX_REPAIRED_BYTES = 300_000  # nobody types in a larger file

_PRIMITIVES = ("Int", "Long", "Short", "Byte", "Double", "Float", "Boolean", "Char")
_JAVA_NAMES = {
    "Any": "Object",
    "Unit": "void",
    "Int": "Integer",
    "Char": "Character",
    **{f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable")},
}


class KotlinFile:
    """A parsed file. The parser is given a respelled copy, so texts must be taken from here and not from its nodes."""

    def __init__(self, source: bytes) -> None:
        self.source = source
        masks = mask(b"   " + source[3:] if source.startswith(codecs.BOM_UTF8) else source)
        self._annotations, stretches = take_annotations(masks.code)
        shown, code = bytearray(masks.without_comments), bytearray(masks.code)
        for start, end in stretches:
            shown[start:end] = code[start:end] = blanked(code[start:end])
        for start, end in [found.span(1) for pattern in _LEFT_OUT for found in pattern.finditer(code)]:
            shown[start:end] = code[start:end] = blanked(code[start:end])
        self.code = bytes(code)  # without comments, annotations and the contents of strings
        for pattern, respelled in _RESPELLINGS:
            _respell(shown, self.code, pattern, respelled)
        self.root = parse(bytes(shown))
        self.error_line: int | None = None
        if self.root.has_error:
            self._repair(shown)

    def _repair(self, shown: bytearray) -> None:
        _respell(shown, self.code, _END_OF_ONE_LINE_BODY, b";")
        _respell(shown, self.code, _GUARD, b", ")
        self.root = parse(bytes(shown))
        error = next(errors_in(self.root), None)
        if error is None:
            return
        self.error_line = error.start_point[0] + 1
        if len(shown) <= _MAX_REPAIRED_BYTES:
            repaired, broken_at = without_broken_members(bytes(shown), self.code)
            self.root = parse(repaired)
            if broken_at is not None:  # the parser's own error may start far above the cause
                self.error_line = max(self.error_line, self._position(broken_at)[0])

    def text(self, node: Node | None) -> str:
        return self.bytes_of(node).decode("utf-8", "replace")

    def bytes_of(self, node: Node | None) -> bytes:
        return b"" if node is None else self.source[node.start_byte : node.end_byte]

    def name(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def dotted_name(self, node: Node | None) -> str:
        return ".".join(self.name(part) for part in children(node, "identifier"))

    @cached_property
    def imports(self) -> list[tuple[str, str]]:
        """What each import is called in this file, or `*`, with its qualified name."""
        found = []
        for node in children(self.root, "import"):
            qualified = self.dotted_name(child(node, "qualified_identifier"))
            alias = self.name(child(node, "identifier"))
            found.append(("*" if child(node, "*") else alias or qualified.rpartition(".")[2], qualified))
        return found

    def annotations(self, first: Node, last: Node | None = None) -> list[tuple[str, Annotation]]:
        """Those before `first`, and on up to the start of `last`. Each comes with its use-site target."""
        low = bisect_left(self._annotated_offsets, first.start_byte)
        high = bisect_right(self._annotated_offsets, (last or first).start_byte)
        return [(each.target, self._read(each)) for each in self._annotations[low:high] if each.target != "file"]

    def file_annotations(self) -> list[Annotation]:
        return [self._read(each) for each in self._annotations if each.target == "file"]

    def span_with_annotations(self, node: Node) -> Span:
        span = span_of(node)
        first = next((annotation.span for _, annotation in self.annotations(node)), span)
        return span._replace(line=first.line, column=first.column)

    def read_type(self, node: Node | None, depth: int = 0, *, is_boxed: bool = False) -> TypeName:
        """Gives the type under the name that Java has for it."""
        if node is None or depth > MAX_NESTING // 4:
            return OBJECT
        if node.type == "function_type":
            listed = child(node, "function_type_parameters")
            parts = [each if each.type in TYPES else child(each, *TYPES) for each in children(listed)]
            parts.append(node.named_children[-1])
            return TypeName("Function", tuple(self.read_type(each, depth + 1, is_boxed=True) for each in parts))
        if node.type != "user_type":
            return self.read_type(child(node, *TYPES), depth + 1, is_boxed=is_boxed or node.type == "nullable_type")
        name = self.dotted_name(node)
        projections = children(child(node, "type_arguments"))
        arguments = tuple(self.read_type(each, depth + 1, is_boxed=True) for each in projections)
        if name == "Array" and arguments:
            return TypeName(arguments[0].name, arguments[0].arguments, arguments[0].dimensions + 1)
        if name.removesuffix("Array") in _PRIMITIVES and (name.endswith("Array") or not is_boxed):
            return TypeName(name.removesuffix("Array").lower(), dimensions=name.count("Array"))
        annotations = tuple(each for _, each in self.annotations(node)) if depth else ()
        return TypeName(_JAVA_NAMES.get(name, name), arguments, annotations=annotations)

    @cached_property
    def _annotated_offsets(self) -> list[int]:
        """For each annotation, where the next word of code starts."""
        offsets: list[int] = []
        for each in self._annotations:
            offsets.append(offsets[-1] if offsets and offsets[-1] > each.end else after_space(self.code, each.end))
        return offsets

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(rb"\n", self.source))]

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1]

    def _read(self, written: WrittenAnnotation) -> Annotation:
        name = written.name
        for alias, qualified in self.imports:
            if alias == written.name != qualified.rpartition(".")[2]:
                name = qualified
        span = Span(*self._position(written.start), *self._position(written.end))
        return Annotation(name, self.source[written.name_end : written.end].lstrip(), span)


@lru_cache(maxsize=32)
def parse_file(source: bytes) -> KotlinFile:
    return KotlinFile(source)


def children(node: Node | None, *types: str) -> list[Node]:
    """The children of these types, or else all the named ones."""
    if node is None:
        return []
    return [each for each in node.children if each.type in types] if types else node.named_children


def child(node: Node | None, *types: str) -> Node | None:
    return next(iter(children(node, *types)), None)


def after(node: Node | None, token: str) -> Node | None:
    """The named child that follows a token, such as the value after `=`."""
    found = child(node, token)
    return found.next_named_sibling if found else None


def descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.named_children)


def _respell(shown: bytearray, code: bytes, pattern: re.Pattern[bytes], respelled: bytes) -> None:
    for found in pattern.finditer(code):
        shown[found.start(1) : found.end(1)] = respelled
