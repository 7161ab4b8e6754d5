"""Parses a Java file and cuts it into a `ClassOutline`."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from autotest.java.syntax import errors_in, field_text, parse, text_of
from autotest.render.merge.member_tokens import read_tokens
from autotest.render.merge.members import ClassOutline, Import, Member, MemberKind

_TEST_ANNOTATIONS = frozenset({"Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"})
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))


class NotJava(Exception):
    """The text is not a well-formed file with a class in it."""

    def __init__(self, line: int) -> None:
        super().__init__(f"syntax error at line {line}")
        self.line = line


@lru_cache(maxsize=8)  # callers ask about one file line by line
def read_outline(text: str) -> ClassOutline:
    """Outlines the file's test class, or else its longest top-level class. Raises `NotJava`."""
    source = text.encode("utf-8", "surrogatepass")
    root = parse(source).root_node
    classes = [node for node in root.children if node.type == "class_declaration"]
    if root.has_error or not classes:
        first_error = next(errors_in(root), root)
        raise NotJava(source.count(b"\n", 0, first_error.start_byte) + 1)
    declaration = max(classes, key=lambda node: (_is_test_class(node), node.end_byte - node.start_byte))
    return _OutlineReader(source).read(root.children, declaration)


class _OutlineReader:
    """Walks through the file once, handing out each stretch of it to exactly one piece.

    A group is a declaration with the comments that belong to it, or comments that stand alone.
    """

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._position = 0

    def read(self, top_level: list[Node], declaration: Node) -> ClassOutline:
        groups = self._group_with_comments(top_level)
        class_index = next(index for index, group in enumerate(groups) if declaration in group)
        opening = ""
        imports = []
        for group in groups[:class_index]:
            node = _declaration_in(group)
            if node.type == "package_declaration":
                opening = self._take(self._end_of(group))
            elif node.type == "import_declaration":
                imports.append(self._import(node, group))

        class_group = groups[class_index]
        class_start = class_group[0].start_byte
        earlier = [node for node in top_level if self._position <= node.start_byte < class_start]
        before = self._loose_text(earlier, class_start)
        header = self._header(declaration, comments=class_group[: class_group.index(declaration)])
        inside_braces = declaration.children[-1].children[1:-1]
        members = tuple(self._member(group, header.name) for group in self._group_with_comments(inside_braces))
        later = [node for node in top_level if node.start_byte >= declaration.end_byte]
        after = self._loose_text(later, len(self._source))
        return ClassOutline(opening, tuple(imports), before, header, members, after)

    def _import(self, node: Node, group: list[Node]) -> Import:
        dotted = ".".join(text_of(child) for child in node.named_children if not _is_comment(child))
        is_static = any(child.type == "static" for child in node.children)
        gap, text = self._take_with_gap(self._end_of(group))
        return Import("".join(dotted.split()), is_static, gap, text)

    def _loose_text(self, nodes: list[Node], end: int) -> Member:
        tokens, uses = read_tokens(nodes)
        return Member(MemberKind.LOOSE, name="", key="", gap="", text=self._take(end), tokens=tokens, uses=uses)

    def _header(self, declaration: Node, comments: list[Node]) -> Member:
        *signature, body = declaration.children
        tokens, uses = read_tokens(comments + signature)
        return Member(
            MemberKind.HEADER,
            name=field_text(declaration, "name"),
            key="class",
            gap="",
            text=self._take(body.start_byte + 1),
            tokens=tokens,
            uses=uses,
            modifiers=_keywords_of(declaration),
            annotations=_annotations_of(declaration),
        )

    def _member(self, group: list[Node], class_name: str) -> Member:
        node = _declaration_in(group)
        gap, text = self._take_with_gap(self._end_of(group))
        identity = _identify(node)
        tokens, uses = read_tokens(group, class_name)
        return Member(
            identity.kind,
            name=identity.name,
            key=identity.key,
            gap=gap,
            text=text,
            tokens=tokens,
            uses=uses,
            modifiers=_keywords_of(node),
            annotations=_annotations_of(node),
            description=_description(node, group) if identity.kind is MemberKind.TEST else None,
        )

    def _group_with_comments(self, nodes: Sequence[Node]) -> list[list[Node]]:
        groups: list[list[Node]] = []
        for node in nodes:
            if groups and self._continues(groups[-1], node):
                groups[-1].append(node)
            else:
                groups.append([node])
        return groups

    def _continues(self, group: list[Node], node: Node) -> bool:
        """A comment belongs to the declaration on its line, else to the one right below it, else to nothing."""
        line_breaks = self._source.count(b"\n", group[-1].end_byte, node.start_byte)
        if line_breaks == 0 and _is_comment(node):
            return True
        return line_breaks <= 1 and all(map(_is_comment, group))

    def _end_of(self, group: list[Node]) -> int:
        end = group[-1].end_byte
        # A line comment's node includes the CR of a CRLF.
        return end - 1 if self._source[end - 1 : end] == b"\r" else end

    def _take(self, end: int) -> str:
        stretch = self._source[self._position : end]
        self._position = end
        return stretch.decode("utf-8", "surrogatepass")

    def _take_with_gap(self, end: int) -> tuple[str, str]:
        stretch = self._take(end)
        text = stretch.lstrip("\ufeff \t\f\r\n")
        return stretch[: len(stretch) - len(text)], text


class _Identity(NamedTuple):
    kind: MemberKind
    name: str
    key: str


def _identify(node: Node) -> _Identity:
    name = field_text(node, "name")
    if node.type == "method_declaration":
        if _annotations_of(node) & _TEST_ANNOTATIONS:
            return _Identity(MemberKind.TEST, name, f"{name}()")
        return _Identity(MemberKind.METHOD, name, f"{name}({_parameter_types(node)})")
    if node.type == "constructor_declaration":
        return _Identity(MemberKind.INITIALIZER, name, f"new({_parameter_types(node)})")
    if node.type == "field_declaration":
        name = field_text(node.children_by_field_name("declarator")[0], "name")
        return _Identity(MemberKind.FIELD, name, name)
    if node.type in _TYPES:
        return _Identity(MemberKind.TYPE, name, f"type {name}")
    if node.type in ("static_initializer", "block"):
        return _Identity(MemberKind.INITIALIZER, node.type, f"{node.type} {{}}")
    return _Identity(MemberKind.LOOSE, "", "")


def _parameter_types(method: Node) -> str:
    """The types erased and unqualified, as the compiler tells overloads apart."""
    parameters = method.child_by_field_name("parameters")
    if parameters is None:
        return ""
    types = []
    for parameter in parameters.named_children:
        written = next((child for child in parameter.named_children if child.type != "modifiers"), None)
        if written is not None:
            erased = re.sub(r"<.*>|\s", "", text_of(written), flags=re.DOTALL).rpartition(".")[2]
            types.append(f"{erased}[]" if parameter.type == "spread_parameter" else erased)
    return ",".join(types)


def _is_test_class(node: Node) -> bool:
    return field_text(node, "name").endswith("Test")


def _modifier_nodes(node: Node) -> list[Node]:
    return next((child.children for child in node.children if child.type == "modifiers"), [])


def _keywords_of(node: Node) -> frozenset[str]:
    return frozenset(each.type for each in _modifier_nodes(node) if not each.is_named)


def _annotations_of(node: Node) -> frozenset[str]:
    return frozenset(_annotation_name(each) for each in _modifier_nodes(node) if each.type.endswith("annotation"))


def _annotation_name(node: Node) -> str:
    return field_text(node, "name").rpartition(".")[2]


def _description(method: Node, group: list[Node]) -> str | None:
    for node in _modifier_nodes(method):
        if node.type == "annotation" and _annotation_name(node) == "DisplayName":
            tokens, _ = read_tokens(node.children_by_field_name("arguments"))
            return tokens
    comments = map(text_of, group[: group.index(method)])
    return next((comment for comment in comments if comment.startswith("/**")), None)


def _declaration_in(group: list[Node]) -> Node:
    return next((node for node in group if not _is_comment(node)), group[0])


def _is_comment(node: Node) -> bool:
    return node.type.endswith("comment")
