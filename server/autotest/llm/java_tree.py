"""The few questions that we ask of a model's Java."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from autotest.java import syntax
from autotest.java.syntax import field_text, parts_of, text_of

TYPE_DECLARATIONS = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
NAMES = ("identifier", "type_identifier")


@dataclass(frozen=True, slots=True)
class Import:
    """One import declaration."""

    name: str  # without `.*`
    is_static: bool
    is_wildcard: bool
    node: Node

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


def parse(source: str) -> Node:
    return syntax.parse(source.encode(errors="replace")).root_node


def name_of(node: Node) -> str:
    return field_text(node, "name")


def descendants(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(current.named_children)


def arguments_of(call: Node) -> list[Node]:
    return parts_of(call.child_by_field_name("arguments"))


def package_of(root: Node) -> str:
    return next((_dotted(node) for node in root.named_children if node.type == "package_declaration"), "")


def imports_of(root: Node) -> list[Import]:
    found = []
    for node in root.named_children:
        if node.type == "import_declaration":
            kinds = {child.type for child in node.children}
            found.append(Import(_dotted(node), "static" in kinds, "asterisk" in kinds, node))
    return found


def top_level_types(root: Node) -> list[Node]:
    return [node for node in root.named_children if node.type in TYPE_DECLARATIONS]


def qualified_types(source: str) -> list[str]:
    """The file's top-level types, the public one first."""
    root = parse(source)
    package = package_of(root)
    names = []
    for declaration in sorted(top_level_types(root), key=lambda node: not _has_modifier(node, "public")):
        parts = [part for part in (package, name_of(declaration)) if part]
        names.append(".".join(parts))
    return names


def modifiers_of(declaration: Node) -> list[Node]:
    return [child for part in declaration.children if part.type == "modifiers" for child in part.children]


def annotations_of(declaration: Node) -> dict[str, Node]:
    annotations = (node for node in modifiers_of(declaration) if node.type.endswith("annotation"))
    return {name_of(node).rpartition(".")[2]: node for node in annotations}


def spliced(source: str, edits: list[tuple[int, int, str]]) -> str:
    """Replaces byte ranges. One that lies inside an earlier one goes with it."""
    data = source.encode(errors="replace")
    parts = []
    position = 0
    outermost_first = sorted(edits, key=lambda edit: (edit[0], -edit[1]))
    for start, end, replacement in outermost_first:
        if start >= position:
            parts += [data[position:start].decode(), replacement]
            position = end
    return "".join(parts) + data[position:].decode()


def signatures_only(source: str) -> str:
    """What a caller needs to know of a class: no method's body, no private member, no comment."""
    edits = []
    for node in descendants(parse(source)):
        body = node.child_by_field_name("body")
        if node.is_extra or _has_modifier(node, "private"):
            edits.append((node.start_byte, node.end_byte, ""))
        elif body and node.type in ("method_declaration", "constructor_declaration"):
            edits.append((body.start_byte, body.end_byte, "{ ... }"))
    return "\n".join(line for line in spliced(source, edits).splitlines() if line.strip())


def _has_modifier(declaration: Node, keyword: str) -> bool:
    return any(text_of(modifier) == keyword for modifier in modifiers_of(declaration))


def _dotted(declaration: Node) -> str:
    names = [child for child in declaration.named_children if child.type in ("identifier", "scoped_identifier")]
    return ".".join(text_of(node) for name in names for node in descendants(name) if node.type == "identifier")
