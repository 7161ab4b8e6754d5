"""Reads a Java file's classes and members, without the method bodies."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tree_sitter import Node

from autotest.java.recovery import parse_leniently
from autotest.java.syntax import (
    ANNOTATIONS,
    dotted_name,
    field_text,
    parts_of,
    read_annotation,
    read_type,
    span_of,
    text_of,
)
from autotest.model.source_facts import (
    MAX_NESTING,
    OBJECT,
    Annotation,
    ClassKind,
    Declaration,
    FileFacts,
    Method,
    Outline,
    TypeName,
    Variable,
)

_KINDS: dict[str, ClassKind] = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_METHODS = ("method_declaration", "annotation_type_element_declaration", *_CONSTRUCTORS)
_NAMES = ("identifier", "scoped_identifier")
_CONSTANT = frozenset({"public", "static", "final"})


def read_outline(source: bytes, file_name: str = "") -> Outline:
    """Reads only the names of the classes, their supertypes and their annotations."""
    tree, error_line = parse_leniently(source)
    classes: list[str] = []
    supertypes: set[str] = set()
    annotations: set[str] = set()
    for node, name, _ in _classes(tree.root_node):
        classes.append(name)
        supertypes.update(supertype.name.rpartition(".")[2] for supertype in _supertypes(node))
        annotations.update(annotation.simple_name for annotation in _modifiers(node)[0])
    return Outline(tuple(classes), tuple(sorted(supertypes)), tuple(sorted(annotations)), error_line)


def read_facts(source: bytes, file_name: str = "") -> FileFacts:
    root = parse_leniently(source)[0].root_node
    facts = FileFacts(_package(root))
    for node in root.named_children:
        if node.type == "import_declaration":
            _add_import(facts, node)
    facts.declarations = [_declaration(node, name, outer) for node, name, outer in _classes(root)]
    return facts


def _package(root: Node) -> str:
    for node in root.named_children:
        if node.type == "package_declaration":
            return next((dotted_name(part) for part in node.named_children if part.type in _NAMES), "")
    return ""


def _add_import(facts: FileFacts, node: Node) -> None:
    parts = {part.type: part for part in node.children}
    name = sys.intern(dotted_name(parts.get("scoped_identifier") or parts.get("identifier")))
    owner, _, member = name.rpartition(".")
    if "static" in parts:
        facts.static_imports.append((name, "*") if "asterisk" in parts else (owner, member))
    elif "asterisk" in parts:
        facts.wildcards.append(name)
    else:
        facts.imports[sys.intern(member)] = name


def _classes(root: Node) -> Iterator[tuple[Node, str, str | None]]:
    """Each top-level and member class, with its binary name and that of its outer class."""
    package = _package(root)
    seen: set[str] = set()

    def visit(members: list[Node], outer: str | None, depth: int) -> Iterator[tuple[Node, str, str | None]]:
        if depth >= MAX_NESTING:
            return
        for node in members:
            if node.type not in _KINDS:
                continue
            simple_name = field_text(node, "name")
            name = f"{outer}${simple_name}" if outer else f"{package}.{simple_name}".lstrip(".")
            if simple_name and name not in seen:
                seen.add(name)
                yield node, name, outer
                yield from visit(_members(node), name, depth + 1)

    return visit(root.named_children, None, 0)


def _members(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    if body is None:
        return []
    members = list(body.named_children)
    if node.type == "enum_declaration":
        for part in body.named_children:
            if part.type == "enum_body_declarations":
                members += part.named_children
    return members


def _modifiers(node: Node) -> tuple[tuple[Annotation, ...], frozenset[str]]:
    first = node.child(0) if node.child_count else None
    if first is None or first.type != "modifiers":
        return (), _shared_set(())
    annotations = []
    keywords = []
    for part in first.children:
        if part.type in ANNOTATIONS:
            annotations.append(read_annotation(part))
        elif not part.is_named:
            keywords.append(part.type)
    return tuple(annotations), _shared_set(tuple(keywords))


@lru_cache(maxsize=256)
def _shared_set(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(words)


def _supertypes(node: Node) -> tuple[TypeName, ...]:
    found: list[Node] = []
    for part in node.named_children:
        if part.type == "superclass":
            found += parts_of(part)
        elif part.type in ("super_interfaces", "extends_interfaces"):
            for type_list in parts_of(part):
                found += parts_of(type_list)
    return tuple(read_type(each) for each in found if not each.is_error)


def _type_parameters(node: Node) -> dict[str, TypeName]:
    bounds = {}
    for parameter in parts_of(node.child_by_field_name("type_parameters")):
        parts = {part.type: part for part in parameter.named_children}
        bound = parts_of(parts.get("type_bound"))
        bounds[text_of(parts.get("type_identifier"))] = read_type(bound[0]) if bound else OBJECT
    return bounds


def _declaration(node: Node, name: str, outer: str | None) -> Declaration:
    name_node = node.child_by_field_name("name")
    annotations, modifiers = _modifiers(node)
    declaration = Declaration(
        name=name,
        simple_name=text_of(name_node),
        kind=_KINDS[node.type],
        outer=outer,
        annotations=annotations,
        modifiers=modifiers,
        type_parameters=_type_parameters(node),
        supertypes=_supertypes(node),
        span=span_of(node),
        name_span=span_of(name_node),
    )
    components = read_parameters(node.child_by_field_name("parameters"))
    declaration.fields.update((component.name, component) for component in components)
    for member in _members(node):
        kind = member.type
        if kind in _METHODS:
            declaration.methods.append(_method(member, components))
        elif kind in ("field_declaration", "constant_declaration"):
            declaration.fields.update((field.name, field) for field in _fields(member))
        elif kind == "enum_constant":
            constant = Variable(field_text(member, "name"), TypeName(declaration.simple_name), _modifiers(member)[0])
            declaration.enum_constants.append(constant)
    return declaration


def _fields(node: Node) -> Iterator[Variable]:
    annotations, modifiers = _modifiers(node)
    if node.type == "constant_declaration":
        modifiers = _CONSTANT
    declared = read_type(node.child_by_field_name("type"))
    for declarator in node.children_by_field_name("declarator"):
        value = declarator.child_by_field_name("value")
        initializer = None if value is None else value.text
        yield Variable(
            field_text(declarator, "name"),
            _with_trailing_brackets(declared, declarator),
            annotations,
            modifiers,
            initializer,
        )


def _with_trailing_brackets(declared: TypeName, node: Node) -> TypeName:
    """Adds the brackets that follow a name, as in `int sizes[]`."""
    extra = field_text(node, "dimensions").count("[")
    return replace(declared, dimensions=declared.dimensions + extra) if extra else declared


def read_parameters(node: Node | None) -> tuple[Variable, ...]:
    """Reads a parameter list, or the components of a record."""
    parameters = []
    for part in parts_of(node):
        if part.type == "formal_parameter":
            declared = _with_trailing_brackets(read_type(part.child_by_field_name("type")), part)
            parameters.append(Variable(field_text(part, "name"), declared, _modifiers(part)[0]))
        elif part.type == "spread_parameter":
            pieces = [piece for piece in parts_of(part) if piece.type != "modifiers"]
            element = read_type(pieces[0])
            array = replace(element, dimensions=element.dimensions + 1)
            name = field_text(pieces[-1], "name")
            parameters.append(Variable(name, array, _modifiers(part)[0], _shared_set(("varargs",))))
    return tuple(parameters)


def _method(node: Node, components: tuple[Variable, ...]) -> Method:
    """A record's compact constructor takes the record's components as its parameters."""
    name = node.child_by_field_name("name")
    body = node.child_by_field_name("body")
    default = node.child_by_field_name("value")
    throws = next((part for part in node.named_children if part.type == "throws"), None)
    annotations, modifiers = _modifiers(node)
    is_compact = node.type == "compact_constructor_declaration"
    return Method(
        name="<init>" if node.type in _CONSTRUCTORS else text_of(name),
        returns=read_type(node.child_by_field_name("type")),
        parameters=components if is_compact else read_parameters(node.child_by_field_name("parameters")),
        annotations=annotations,
        modifiers=modifiers,
        type_parameters=_type_parameters(node),
        throws=tuple(read_type(thrown) for thrown in parts_of(throws)),
        has_body=body is not None,
        default=None if default is None else default.text,
        span=span_of(node),
        name_span=span_of(name),
        body_bytes=(0, 0) if body is None else (body.start_byte, body.end_byte),
    )
