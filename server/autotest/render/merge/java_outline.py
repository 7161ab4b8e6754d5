"""Parses a Java file and cuts it into a `ClassOutline`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from autotest.java.syntax import errors_in, field_text, parse, text_of
from autotest.render.merge.cutting import Cutter, declaration_in, is_comment
from autotest.render.merge.member_tokens import read_tokens
from autotest.render.merge.members import TEST_ANNOTATIONS, ClassOutline, Import, Member, MemberKind, NotJava

_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "interface", "enum", "record", "annotation_type"))


def java_outline(source: bytes) -> ClassOutline:
    root = parse(source).root_node
    classes = [node for node in root.children if node.type == "class_declaration"]
    if root.has_error or not classes:
        first_error = next(errors_in(root), root)
        raise NotJava(source.count(b"\n", 0, first_error.start_byte) + 1)
    declaration = max(classes, key=lambda node: (_is_test_class(node), node.end_byte - node.start_byte))
    return _OutlineReader(source).read(root.children, declaration)


class _OutlineReader(Cutter):
    def read(self, top_level: list[Node], declaration: Node) -> ClassOutline:
        groups = self.group_with_comments(top_level)
        class_index = next(index for index, group in enumerate(groups) if declaration in group)
        opening = ""
        imports = []
        for group in groups[:class_index]:
            node = declaration_in(group)
            if node.type == "package_declaration":
                opening = self.take(self.end_of(group))
            elif node.type == "import_declaration":
                imports.append(self._import(node, group))

        class_group = groups[class_index]
        class_start = class_group[0].start_byte
        earlier = [node for node in top_level if self.position <= node.start_byte < class_start]
        before = self._loose_text(earlier, class_start)
        header = self._header(declaration, comments=class_group[: class_group.index(declaration)])
        inside_braces = declaration.children[-1].children[1:-1]
        members = tuple(self._member(group, header.name) for group in self.group_with_comments(inside_braces))
        later = [node for node in top_level if node.start_byte >= declaration.end_byte]
        after = self._loose_text(later, len(self._source))
        return ClassOutline(opening, tuple(imports), before, header, members, after)

    def _import(self, node: Node, group: list[Node]) -> Import:
        dotted = ".".join(text_of(child) for child in node.named_children if not is_comment(child))
        is_static = any(child.type == "static" for child in node.children)
        gap, text = self.take_with_gap(group)
        return Import("".join(dotted.split()), is_static, gap, text)

    def _loose_text(self, nodes: list[Node], end: int) -> Member:
        tokens, uses = read_tokens(nodes)
        return Member(MemberKind.LOOSE, name="", key="", gap="", text=self.take(end), tokens=tokens, uses=uses)

    def _header(self, declaration: Node, comments: list[Node]) -> Member:
        *signature, body = declaration.children
        tokens, uses = read_tokens(comments + signature)
        return Member(
            MemberKind.HEADER,
            name=field_text(declaration, "name"),
            key="class",
            gap="",
            text=self.take(body.start_byte + 1),
            tokens=tokens,
            uses=uses,
            modifiers=_keywords_of(declaration),
            annotations=_annotations_of(declaration),
        )

    def _member(self, group: list[Node], class_name: str) -> Member:
        node = declaration_in(group)
        gap, text = self.take_with_gap(group)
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


class _Identity(NamedTuple):
    kind: MemberKind
    name: str
    key: str


def _identify(node: Node) -> _Identity:
    name = field_text(node, "name")
    if node.type == "method_declaration":
        if _annotations_of(node) & TEST_ANNOTATIONS:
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
