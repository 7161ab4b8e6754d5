"""Reads a Kotlin file's classes. Its top-level functions and properties go into a class, as on the JVM."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from autotest.java.syntax import span_of
from autotest.kotlin.code import read_attributes
from autotest.kotlin.members import MemberReader, modifiers_of, type_parameters_of
from autotest.kotlin.syntax import TYPES, KotlinFile, child, children, descendants, parse_file
from autotest.model.source_facts import (
    COMPANION,
    FACADE,
    MAX_NESTING,
    NOWHERE,
    ClassKind,
    Declaration,
    FileFacts,
    Outline,
    TypeName,
    Variable,
)

_CLASSES = ("class_declaration", "object_declaration", "companion_object")
_CONSTANT = frozenset({"public", "static", "final"})
_ROUTER = re.compile(rb"\b(?:coR|r)outer\s*[{(]")


def read_outline(source: bytes, file_name: str) -> Outline:
    file = parse_file(source)
    classes = read_facts(source, file_name).declarations
    top_level = [each for each in classes if FACADE in each.modifiers]
    names = {name for each in top_level for name in (*each.fields, *(method.name for method in each.methods))}
    return Outline(
        classes=tuple(each.name for each in classes),
        supertypes=tuple(sorted({base.name.rpartition(".")[2] for each in classes for base in each.supertypes})),
        annotations=tuple(sorted({annotation.simple_name for each in classes for annotation in each.annotations})),
        error_line=file.error_line,
        top_level=tuple(sorted(name for name in names if " " not in name)),
        implied_words=(b"RouterFunction",) if _ROUTER.search(file.code) else (),
    )


def read_facts(source: bytes, file_name: str) -> FileFacts:
    file = parse_file(source)
    facts = FileFacts(file.dotted_name(child(child(file.root, "package_header"), "qualified_identifier")))
    for name, qualified in file.imports:
        _add_import(facts, name, qualified)
    members = _members(file.root)
    found = list(_classes(file, members, facts.package, None, 0))
    facade = _facade(file, facts.package, file_name)
    MemberReader(file, facade).read(members)
    if facade.fields or facade.methods:
        found.append(facade)
    facts.declarations = list({each.name: each for each in reversed(found)}.values())[::-1]  # the first of a name
    return facts


def _add_import(facts: FileFacts, name: str, qualified: str) -> None:
    """An import does not say whether it means a member, so the capital letter of a class's name must."""
    owner, _, member = (qualified, "", name) if name == "*" else qualified.rpartition(".")
    if owner.rpartition(".")[2][:1].isupper() and name == member:
        facts.static_imports.append((owner, member))
    elif name == "*":
        facts.wildcards.append(qualified)
    if name != "*":
        facts.imports[name] = qualified


def _facade(file: KotlinFile, package: str, file_name: str) -> Declaration:
    stem = re.sub(r"\W", "_", file_name.removesuffix(".kt"))
    name = f"{stem[:1].upper()}{stem[1:]}Kt"
    for annotation in file.file_annotations():
        value = read_attributes(annotation.arguments).get("value")
        if annotation.simple_name == "JvmName" and value and value.kind == "string" and value.text.isidentifier():
            name = value.text
    modifiers = frozenset({"public", "final", FACADE})
    return Declaration(f"{package}.{name}".lstrip("."), name, "class", None, (), modifiers, {}, (), NOWHERE, NOWHERE)


def _members(body: Node | None) -> list[Node]:
    """What the parser could not place still counts."""
    return [each for part in children(body) for each in (children(part) if part.is_error else [part])]


def _classes(
    file: KotlinFile, members: list[Node], package: str, outer: Declaration | None, depth: int
) -> Iterator[Declaration]:
    for node in members if depth < MAX_NESTING else ():
        if node.type not in _CLASSES:
            continue
        declaration = _declaration(file, node, package, outer)
        if not declaration.simple_name:
            continue
        own = _members(child(node, "class_body", "enum_class_body"))
        MemberReader(file, declaration).read_class(node, own)
        itself = TypeName(declaration.simple_name)
        if node.type == "object_declaration":
            declaration.fields.setdefault("INSTANCE", Variable("INSTANCE", itself, modifiers=_CONSTANT))
        elif node.type == "companion_object" and outer:  # the JVM keeps its properties in the outer class too
            for field in (*declaration.fields.values(), Variable(declaration.simple_name, itself)):
                outer.fields.setdefault(field.name, replace(field, modifiers=field.modifiers | {"static"}))
        yield declaration
        yield from _classes(file, own, package, declaration, depth + 1)


def _declaration(file: KotlinFile, node: Node, package: str, outer: Declaration | None) -> Declaration:
    name_node = node.child_by_field_name("name") or child(node, "object")
    modifiers = set(modifiers_of(file, node))
    name = file.name(name_node)
    if node.type == "companion_object":
        modifiers.add(COMPANION)
        name = "Companion" if name == "object" else name
    if outer and "inner" not in modifiers:
        modifiers.add("static")
    if modifiers.isdisjoint(("private", "protected")):
        modifiers.add("public")
    if "sealed" in modifiers:
        modifiers.add("abstract")
    return Declaration(
        name=f"{outer.name}${name}" if outer else f"{package}.{name}".lstrip("."),
        simple_name=name,
        kind=_kind(node, modifiers),
        outer=outer.name if outer else None,
        annotations=tuple(annotation for _, annotation in file.annotations(node, name_node)),
        modifiers=frozenset(modifiers),
        type_parameters=type_parameters_of(file, node),
        supertypes=_supertypes(file, node),
        span=file.span_with_annotations(node),
        name_span=span_of(name_node),
    )


def _kind(node: Node, modifiers: set[str]) -> ClassKind:
    if child(node, "interface"):
        return "interface"
    if "enum" in modifiers:
        return "enum"
    return "annotation" if "annotation" in modifiers else "class"


def _supertypes(file: KotlinFile, node: Node) -> tuple[TypeName, ...]:
    listed = children(child(node, "delegation_specifiers"))
    listed.sort(key=lambda each: child(each, "constructor_invocation") is None)  # the superclass first
    types = [next((part for part in descendants(each) if part.type in TYPES), None) for each in listed]
    return tuple(file.read_type(each) for each in types if each)
