"""Reads Java method bodies, initializers and annotation values into `Code` trees."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from tree_sitter import Node

from autotest.java.declarations import read_parameters
from autotest.java.recovery import parse_leniently
from autotest.java.syntax import dotted_name, field_text, parse, parts_of, read_type, span_of, text_of
from autotest.java.text import string_value
from autotest.model.code_tree import Code, Kind
from autotest.model.source_facts import MAX_NESTING, Method

_NOTHING = Code("block")
_FIELD_START = b"class A{Object a="


def read_body(source: bytes, method: Method) -> Code:
    """Reads the body of a method that `read_facts` found in the same source."""
    if not method.has_body:
        return _NOTHING
    root = parse_leniently(source)[0].root_node
    return _read(root.named_descendant_for_byte_range(*method.body_bytes), 0)


@lru_cache(maxsize=4096)
def read_expression(source: bytes) -> Code:
    """Reads one expression, by parsing it as the initializer of a field."""
    root = parse(_FIELD_START + source + b"\n;}").root_node
    return _read(root.named_descendant_for_byte_range(len(_FIELD_START), len(_FIELD_START) + len(source)), 0)


@lru_cache(maxsize=4096)
def read_attributes(arguments: bytes) -> Mapping[str, Code]:
    """An annotation's attributes, from its parenthesised arguments."""
    if not arguments:
        return {}
    node = parse(b"@A" + arguments + b" class A{}").root_node.named_descendant_for_byte_range(0, len(arguments) + 2)
    if node is None or node.type != "annotation" or node.has_error:
        return {"value": Code("unread", arguments.decode("utf-8", "replace")[1:-1])}
    return attributes_of(_read(node, 0))


def attributes_of(annotation: Code) -> dict[str, Code]:
    return {part.text: part.target or _NOTHING for part in annotation.parts}


def _read(node: Node | None, depth: int) -> Code:
    if node is None:
        return _NOTHING
    if depth > MAX_NESTING:
        return Code("unread")
    return _READERS.get(node.type, _block)(node, depth + 1)


def _field(node: Node, name: str, depth: int) -> Code | None:
    child = node.child_by_field_name(name)
    return None if child is None else _read(child, depth)


def _all(node: Node | None, depth: int) -> tuple[Code, ...]:
    return tuple([_read(part, depth) for part in parts_of(node)])


def _block(node: Node, depth: int) -> Code:
    """Any other node is just what it holds. Only real blocks nest, so a long else-if chain stays flat."""
    parts = []
    pending = parts_of(node)[::-1]
    while pending:
        part = pending.pop()
        if part.type == "local_variable_declaration":
            declared = read_type(part.child_by_field_name("type"))
            for declarator in part.children_by_field_name("declarator"):
                name = field_text(declarator, "name")
                parts.append(Code("local", name, _field(declarator, "value", depth), type=declared))
        elif part.type in _READERS:
            parts.append(_read(part, depth))
        elif part.type != "modifiers":
            pending += parts_of(part)[::-1]
    return Code("block", parts=tuple(parts))


def _chain(node: Node, depth: int) -> Code:
    links = []
    current: Node | None = node
    while current is not None and current.type in ("method_invocation", "field_access"):
        links.append(current)
        current = current.child_by_field_name("object")
    code = None if current is None else _read(current, depth)
    for link in reversed(links):
        if link.type == "field_access":
            code = Code("field", field_text(link, "field"), code)
            continue
        name, arguments = link.child_by_field_name("name"), _all(link.child_by_field_name("arguments"), depth)
        if text_of(name) in _HIDDEN_CONSTRUCTOR_CALLS:
            code = Code("name", _HIDDEN_CONSTRUCTOR_CALLS[text_of(name)])
            code = Code("call", "<init>", code, arguments, span=span_of(name))
        else:
            code = Code("call", text_of(name), code, arguments, span=span_of(name))
    return code or _NOTHING


def _constructor_call(node: Node, depth: int) -> Code:
    arguments = _all(node.child_by_field_name("arguments"), depth)
    return Code("call", "<init>", _field(node, "constructor", depth), arguments, span=span_of(node))


def _operation(node: Node, depth: int) -> Code:
    operator = field_text(node, "operator")
    operands = []
    current: Node | None = node
    while current is not None and current.type == "binary_expression" and field_text(current, "operator") == operator:
        operands.append(current.child_by_field_name("right"))
        current = current.child_by_field_name("left")
    return Code("operation", operator, parts=tuple([_read(operand, depth) for operand in [current, *operands[::-1]]]))


def _unary(node: Node, depth: int) -> Code:
    return Code("operation", field_text(node, "operator"), parts=_all(node, depth))


def _new(node: Node, depth: int) -> Code:
    body = next((part for part in node.named_children if part.type == "class_body"), None)
    arguments = _all(node.child_by_field_name("arguments"), depth)
    created = read_type(node.child_by_field_name("type"))
    return Code("new", "", None if body is None else _block(body, depth), arguments, created, span_of(node))


def _lambda(node: Node, depth: int) -> Code:
    """Also a method of an anonymous or local class, which runs on behalf of the method around it in the same way."""
    listed = node.child_by_field_name("parameters")
    if listed is not None and listed.type == "formal_parameters":
        parameters = [Code("local", each.name, type=each.type) for each in read_parameters(listed)]
    else:
        names = [listed] if listed is not None and listed.type == "identifier" else parts_of(listed)
        parameters = [Code("local", text_of(name)) for name in names]
    return Code("lambda", "", _field(node, "body", depth), tuple(parameters))


def _reference(node: Node, depth: int) -> Code:
    first, last = node.children[0], node.children[-1]
    is_type = first.type in ("generic_type", "type_identifier", "scoped_type_identifier")
    target = Code("name", read_type(first).name) if is_type else _read(first, depth)
    return Code("reference", "<init>" if last.type == "new" else text_of(last), target, span=span_of(last))


def _variable(node: Node, depth: int) -> Code:
    if node.child_by_field_name("name") is None:
        return _block(node, depth)
    kind: Kind = "each" if node.type == "enhanced_for_statement" else "local"
    declared = read_type(node.child_by_field_name("type"))
    variable = Code(kind, field_text(node, "name"), _field(node, "value", depth), type=declared)
    body = _field(node, "body", depth)
    return variable if body is None else Code("block", parts=(variable, body))


def _pattern(node: Node, depth: int) -> Code:
    parts = parts_of(node)
    if len(parts) < 2:
        return _NOTHING
    return Code("local", text_of(parts[-1]), type=read_type(parts[-2]))


def _instanceof(node: Node, depth: int) -> Code:
    tested = read_type(node.child_by_field_name("right"))
    bound = _field(node, "pattern", depth) or Code("local", field_text(node, "name"), type=tested)
    parts = bound.parts if bound.kind == "block" else (bound,)
    return Code("operation", "instanceof", parts=(_field(node, "left", depth) or _NOTHING, *parts))


def _try(node: Node, depth: int) -> Code:
    guarded = [*_all(node.child_by_field_name("resources"), depth), _field(node, "body", depth) or _NOTHING]
    clauses = [_read(part, depth) for part in node.named_children if part.type in ("catch_clause", "finally_clause")]
    return Code("try", target=Code("block", parts=tuple(guarded)), parts=tuple(clauses))


def _catch(node: Node, depth: int) -> Code:
    parameter = next((part for part in node.named_children if part.type == "catch_formal_parameter"), node)
    listed = next((part for part in parameter.named_children if part.type == "catch_type"), None)
    caught = tuple(Code("class", type=read_type(part)) for part in parts_of(listed))
    return Code("catch", field_text(parameter, "name"), _field(node, "body", depth), caught)


def _annotation(node: Node, depth: int) -> Code:
    attributes = [
        Code("local", field_text(part, "key"), _field(part, "value", depth))
        if part.type == "element_value_pair"
        else Code("local", "value", _read(part, depth))
        for part in parts_of(node.child_by_field_name("arguments"))
    ]
    return Code("annotation", dotted_name(node.child_by_field_name("name")), parts=tuple(attributes))


def _first(node: Node, depth: int) -> Code:
    return _read(next(iter(parts_of(node)), None), depth)


def _choice(node: Node, depth: int) -> Code:
    parts = _all(node, depth)
    return Code("choice", target=parts[0], parts=parts[1:])


def _cast(node: Node, depth: int) -> Code:
    return Code("cast", target=_field(node, "value", depth), type=read_type(node.child_by_field_name("type")))


_HIDDEN_CONSTRUCTOR_CALLS = {"$his": "this", "$uper": "super"}  # as recovery.py respells them
_NUMBERS = ("decimal_integer", "hex_integer", "octal_integer", "binary_integer", "decimal_floating_point")
_READERS: dict[str, Callable[[Node, int], Code]] = {
    **dict.fromkeys(("string_literal", "character_literal"), lambda n, _: Code("string", string_value(text_of(n)))),
    **dict.fromkeys(
        ("true", "false", "null_literal", *(f"{number}_literal" for number in _NUMBERS)),
        lambda n, _: Code("literal", text_of(n)),
    ),
    **dict.fromkeys(("identifier", "this", "super"), lambda n, _: Code("name", text_of(n))),
    **dict.fromkeys(("method_invocation", "field_access"), _chain),
    **dict.fromkeys(("block", "for_statement", "switch_rule"), _block),
    **dict.fromkeys(("lambda_expression", "method_declaration"), _lambda),
    **dict.fromkeys(("resource", "enhanced_for_statement"), _variable),
    **dict.fromkeys(("type_pattern", "record_pattern_component"), _pattern),
    **dict.fromkeys(("try_statement", "try_with_resources_statement"), _try),
    **dict.fromkeys(("annotation", "marker_annotation"), _annotation),
    **dict.fromkeys(
        ("array_initializer", "element_value_array_initializer"), lambda n, d: Code("array", parts=_all(n, d))
    ),
    "array_creation_expression": lambda n, d: _field(n, "value", d) or _block(n, d),
    "array_access": lambda n, d: Code("index", target=_field(n, "array", d), parts=_all(n, d)[1:]),
    "class_literal": lambda n, _: Code("class", type=read_type(n.named_children[0])),
    "throw_statement": lambda n, d: Code("throw", target=_first(n, d), span=span_of(n)),
    "return_statement": lambda n, d: Code("return", target=_first(n, d)),
    "explicit_constructor_invocation": _constructor_call,
    "object_creation_expression": _new,
    "parenthesized_expression": _first,
    "instanceof_expression": _instanceof,
    "binary_expression": _operation,
    "ternary_expression": _choice,
    "unary_expression": _unary,
    "method_reference": _reference,
    "cast_expression": _cast,
    "catch_clause": _catch,
}
