"""A Java file cut into the pieces that merging moves around. Joined again, they give back every character."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from tree_sitter import Node

from autotest.java.syntax import errors_in, field_text, parse, text_of
from autotest.render.merge.member_tokens import Uses, read_tokens

Kind = Literal["header", "test", "method", "field", "type", "setup", "loose"]

_TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"})
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))


class NotJava(Exception):
    """The text is not a well-formed file with a class in it."""

    def __init__(self, line: int) -> None:
        super().__init__(f"syntax error at line {line}")
        self.line = line


@dataclass(frozen=True, slots=True)
class Member:
    """A declaration with the comments that touch it. A comment that stands alone is a `loose` member."""

    kind: Kind
    name: str
    key: str  # tells overloads apart, and fields from methods
    gap: str  # the white space before the text
    text: str
    tokens: str  # the same whatever a formatter does to the text
    uses: Uses
    modifiers: frozenset[str] = frozenset()
    annotations: frozenset[str] = frozenset()
    description: str | None = None  # the literal of @DisplayName, else the Javadoc, as written


@dataclass(frozen=True, slots=True)
class Import:
    name: str
    is_static: bool
    gap: str
    text: str  # with any comments between it and the line before

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True, slots=True)
class Outline:
    opening: str  # up to the end of the package declaration
    imports: tuple[Import, ...]
    before: Member  # whatever stands between the imports and the class
    header: Member  # from the class's Javadoc to its opening brace
    members: tuple[Member, ...]
    after: Member  # from the end of the last member to the end of the file

    @property
    def pieces(self) -> tuple[Member, ...]:
        return (self.before, self.header, *self.members, self.after)

    @property
    def text(self) -> str:
        imports = "".join(each.gap + each.text for each in self.imports)
        return self.opening + imports + "".join(piece.gap + piece.text for piece in self.pieces)

    @property
    def indent(self) -> str | None:
        """One level of indentation, or None when no member shows it."""
        declarations = (member for member in self.members if member.kind != "loose" and "\n" in member.gap)
        return next(filter(None, (member.gap.rpartition("\n")[2] for member in declarations)), None)

    def with_lines(self) -> Iterator[tuple[Member, int, int]]:
        """Each piece with its first and last line, counted from 1."""
        line = 1 + self.opening.count("\n") + sum((each.gap + each.text).count("\n") for each in self.imports)
        for piece in self.pieces:
            first = line + piece.gap.count("\n")
            line = first + piece.text.count("\n")
            yield piece, first, line


@lru_cache(maxsize=8)  # callers ask about one file line by line
def read_outline(text: str) -> Outline:
    """Raises NotJava. Of several top-level classes, the test class is outlined, else the longest."""
    source = text.encode("utf-8", "surrogatepass")
    root = parse(source).root_node
    classes = [node for node in root.children if node.type == "class_declaration"]
    if root.has_error or not classes:
        raise NotJava(source.count(b"\n", 0, next(errors_in(root), root).start_byte) + 1)
    declaration = max(classes, key=lambda node: (_is_test_class(node), node.end_byte - node.start_byte))
    return _Cutter(source).outline(root.children, declaration)


def _is_test_class(node: Node) -> bool:
    return field_text(node, "name").endswith("Test")


class _Cutter:
    """Walks through the file once, handing out each stretch of it to exactly one piece."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._position = 0

    def outline(self, top_level: list[Node], declaration: Node) -> Outline:
        groups = self._with_comments(top_level)
        index = next(index for index, group in enumerate(groups) if declaration in group)
        opening, imports = "", []
        for group in groups[:index]:
            node = _declaration_in(group)
            if node.type == "package_declaration":
                opening = self._take(self._end(group[-1]))
            elif node.type == "import_declaration":
                imports.append(self._import(node, group))

        comments = groups[index][: groups[index].index(declaration)]
        *signature, body = declaration.children
        start = groups[index][0].start_byte
        earlier = [node for node in top_level if self._position <= node.start_byte < start]
        before = Member("loose", "", "", "", self._take(start), *read_tokens(earlier))
        name = field_text(declaration, "name")
        head = self._take(body.start_byte + 1)
        header = Member("header", name, "class", "", head, *read_tokens(comments + signature), *_modifiers(declaration))
        members = tuple(self._member(group, name) for group in self._with_comments(body.children[1:-1]))
        later = [node for node in top_level if node.start_byte >= declaration.end_byte]
        after = Member("loose", "", "", "", self._take(len(self._source)), *read_tokens(later))
        return Outline(opening, tuple(imports), before, header, members, after)

    def _import(self, node: Node, group: list[Node]) -> Import:
        parts = [text_of(child) for child in node.named_children if not _is_comment(child)]
        gap, text = self._take_with_gap(self._end(group[-1]))
        return Import("".join(".".join(parts).split()), any(c.type == "static" for c in node.children), gap, text)

    def _member(self, group: list[Node], class_name: str) -> Member:
        node = _declaration_in(group)
        gap, text = self._take_with_gap(self._end(group[-1]))
        modifiers, annotations = _modifiers(node)
        kind, name, key = _identify(node, annotations)
        tokens, uses = read_tokens(group, class_name)
        description = _description(node, group) if kind == "test" else None
        return Member(kind, name, key, gap, text, tokens, uses, modifiers, annotations, description)

    def _with_comments(self, nodes: Sequence[Node]) -> list[list[Node]]:
        """A comment belongs to the declaration on its line, else to the one right below it, else to nothing."""
        groups: list[list[Node]] = []
        for node in nodes:
            if groups:
                previous = groups[-1]
                breaks = self._source.count(b"\n", previous[-1].end_byte, node.start_byte)
                is_trailing = breaks == 0 and _is_comment(node)
                if is_trailing or (breaks <= 1 and all(map(_is_comment, previous))):
                    previous.append(node)
                    continue
            groups.append([node])
        return groups

    def _end(self, node: Node) -> int:
        # A line comment's node includes the CR of a CRLF.
        return node.end_byte - (self._source[node.end_byte - 1 : node.end_byte] == b"\r")

    def _take(self, end: int) -> str:
        start, self._position = self._position, end
        return self._source[start:end].decode("utf-8", "surrogatepass")

    def _take_with_gap(self, end: int) -> tuple[str, str]:
        stretch = self._take(end)
        text = stretch.lstrip("\ufeff \t\f\r\n")
        return stretch[: len(stretch) - len(text)], text


def _identify(node: Node, annotations: frozenset[str]) -> tuple[Kind, str, str]:
    name = field_text(node, "name")
    if node.type == "method_declaration":
        if annotations & _TEST_ANNOTATIONS:
            return "test", name, f"{name}()"
        return "method", name, f"{name}({_parameter_types(node)})"
    if node.type == "constructor_declaration":
        return "setup", name, f"new({_parameter_types(node)})"
    if node.type == "field_declaration":
        name = field_text(node.children_by_field_name("declarator")[0], "name")
        return "field", name, name
    if node.type in _TYPES:
        return "type", name, f"type {name}"
    if node.type in ("static_initializer", "block"):
        return "setup", node.type, f"{node.type} {{}}"
    return "loose", "", ""


def _parameter_types(method: Node) -> str:
    """Erased and unqualified, as the compiler tells overloads apart."""
    parameters = method.child_by_field_name("parameters")
    types = []
    for parameter in parameters.named_children if parameters else ():
        written = next((child for child in parameter.named_children if child.type != "modifiers"), None)
        if written is not None:
            erased = re.sub(r"<.*>|\s", "", text_of(written), flags=re.DOTALL).rpartition(".")[2]
            types.append(erased + ("[]" if parameter.type == "spread_parameter" else ""))
    return ",".join(types)


def _modifier_nodes(node: Node) -> list[Node]:
    return next((child.children for child in node.children if child.type == "modifiers"), [])


def _annotation_name(node: Node) -> str:
    return field_text(node, "name").rpartition(".")[2]


def _modifiers(node: Node) -> tuple[frozenset[str], frozenset[str]]:
    nodes = _modifier_nodes(node)
    keywords = frozenset(each.type for each in nodes if not each.is_named)
    return keywords, frozenset(_annotation_name(each) for each in nodes if each.type.endswith("annotation"))


def _description(method: Node, group: list[Node]) -> str | None:
    for node in _modifier_nodes(method):
        if node.type == "annotation" and _annotation_name(node) == "DisplayName":
            return read_tokens(node.children_by_field_name("arguments"))[0]
    return next((text for text in map(text_of, group[: group.index(method)]) if text.startswith("/**")), None)


def _declaration_in(group: list[Node]) -> Node:
    return next((node for node in group if not _is_comment(node)), group[0])


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
