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
    start = len(_FIELD_START)
    return _read(root.named_descendant_for_byte_range(start, start + len(source)), 0)


@lru_cache(maxsize=4096)
def read_attributes(arguments: bytes) -> Mapping[str, Code]:
    """Reads an annotation's attributes from its parenthesised arguments."""
    if not arguments:
        return {}
    annotation = b"@A" + arguments
    root = parse(annotation + b" class A{}").root_node
    node = root.named_descendant_for_byte_range(0, len(annotation))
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
    reader = _READERS.get(node.type, _block)
    return reader(node, depth + 1)


def _read_field(node: Node, name: str, depth: int) -> Code | None:
    child = node.child_by_field_name(name)
    return None if child is None else _read(child, depth)


def _read_parts(node: Node | None, depth: int) -> tuple[Code, ...]:
    return tuple([_read(part, depth) for part in parts_of(node)])


def _child_of_type(node: Node, node_type: str) -> Node | None:
    for child in node.named_children:
        if child.type == node_type:
            return child
    return None


def _block(node: Node, depth: int) -> Code:
    """Reads a block, or any node without a reader, as its parts.

    Only real blocks nest, so a long else-if chain stays flat.
    """
    parts: list[Code] = []
    pending = parts_of(node)[::-1]
    while pending:
        part = pending.pop()
        if part.type == "local_variable_declaration":
            parts += _local_variables(part, depth)
        elif part.type in _READERS:
            parts.append(_read(part, depth))
        elif part.type != "modifiers":
            pending += parts_of(part)[::-1]
    return Code("block", parts=tuple(parts))


def _local_variables(declaration: Node, depth: int) -> list[Code]:
    declared = read_type(declaration.child_by_field_name("type"))
    variables = []
    for declarator in declaration.children_by_field_name("declarator"):
        value = _read_field(declarator, "value", depth)
        variables.append(Code("local", field_text(declarator, "name"), target=value, type=declared))
    return variables


def _call_chain(node: Node, depth: int) -> Code:
    """Reads `a.b().c()` in a loop, so that a long chain does not count as deep nesting."""
    links = []
    current: Node | None = node
    while current is not None and current.type in ("method_invocation", "field_access"):
        links.append(current)
        current = current.child_by_field_name("object")
    code = None if current is None else _read(current, depth)
    for link in reversed(links):
        if link.type == "field_access":
            code = Code("field", field_text(link, "field"), target=code)
        else:
            code = _call(link, code, depth)
    return code or _NOTHING


def _call(node: Node, receiver: Code | None, depth: int) -> Code:
    name_node = node.child_by_field_name("name")
    name = text_of(name_node)
    arguments = _read_parts(node.child_by_field_name("arguments"), depth)
    if name in _HIDDEN_CONSTRUCTOR_CALLS:
        receiver = Code("name", _HIDDEN_CONSTRUCTOR_CALLS[name])
        name = "<init>"
    return Code("call", name, target=receiver, parts=arguments, span=span_of(name_node))


def _constructor_call(node: Node, depth: int) -> Code:
    arguments = _read_parts(node.child_by_field_name("arguments"), depth)
    this_or_super = _read_field(node, "constructor", depth)
    return Code("call", "<init>", target=this_or_super, parts=arguments, span=span_of(node))


def _operation(node: Node, depth: int) -> Code:
    """Reads `a + b + c` as one operation with three operands."""
    operator = field_text(node, "operator")
    operands = []
    current: Node | None = node
    while current is not None and current.type == "binary_expression" and field_text(current, "operator") == operator:
        operands.append(current.child_by_field_name("right"))
        current = current.child_by_field_name("left")
    operands.append(current)
    parts = [_read(operand, depth) for operand in reversed(operands)]
    return Code("operation", operator, parts=tuple(parts))


def _unary(node: Node, depth: int) -> Code:
    return Code("operation", field_text(node, "operator"), parts=_read_parts(node, depth))


def _new(node: Node, depth: int) -> Code:
    body = _child_of_type(node, "class_body")
    arguments = _read_parts(node.child_by_field_name("arguments"), depth)
    created = read_type(node.child_by_field_name("type"))
    anonymous_class = None if body is None else _block(body, depth)
    return Code("new", target=anonymous_class, parts=arguments, type=created, span=span_of(node))


def _lambda(node: Node, depth: int) -> Code:
    """Reads a lambda, or a method of an anonymous or local class: both run on behalf of the method around them."""
    listed = node.child_by_field_name("parameters")
    if listed is not None and listed.type == "formal_parameters":
        parameters = [Code("local", each.name, type=each.type) for each in read_parameters(listed)]
    elif listed is not None and listed.type == "identifier":
        parameters = [Code("local", text_of(listed))]
    else:
        parameters = [Code("local", text_of(name)) for name in parts_of(listed)]
    return Code("lambda", target=_read_field(node, "body", depth), parts=tuple(parameters))


def _reference(node: Node, depth: int) -> Code:
    receiver = node.children[0]
    member = node.children[-1]
    if receiver.type in ("generic_type", "type_identifier", "scoped_type_identifier"):
        target = Code("name", read_type(receiver).name)
    else:
        target = _read(receiver, depth)
    name = "<init>" if member.type == "new" else text_of(member)
    return Code("reference", name, target=target, span=span_of(member))


def _variable(node: Node, depth: int) -> Code:
    """Reads a resource of a `try`, or the variable and body of a for-each loop."""
    if node.child_by_field_name("name") is None:
        return _block(node, depth)
    kind: Kind = "each" if node.type == "enhanced_for_statement" else "local"
    declared = read_type(node.child_by_field_name("type"))
    variable = Code(kind, field_text(node, "name"), _read_field(node, "value", depth), type=declared)
    body = _read_field(node, "body", depth)
    return variable if body is None else Code("block", parts=(variable, body))


def _pattern(node: Node, depth: int) -> Code:
    parts = parts_of(node)
    if len(parts) < 2:
        return _NOTHING
    return Code("local", text_of(parts[-1]), type=read_type(parts[-2]))


def _instanceof(node: Node, depth: int) -> Code:
    tested = read_type(node.child_by_field_name("right"))
    bound = _read_field(node, "pattern", depth) or Code("local", field_text(node, "name"), type=tested)
    parts = bound.parts if bound.kind == "block" else (bound,)
    operand = _read_field(node, "left", depth) or _NOTHING
    return Code("operation", "instanceof", parts=(operand, *parts))


def _try(node: Node, depth: int) -> Code:
    resources = _read_parts(node.child_by_field_name("resources"), depth)
    body = _read_field(node, "body", depth) or _NOTHING
    clauses = [_read(part, depth) for part in node.named_children if part.type in ("catch_clause", "finally_clause")]
    return Code("try", target=Code("block", parts=(*resources, body)), parts=tuple(clauses))


def _catch(node: Node, depth: int) -> Code:
    parameter = _child_of_type(node, "catch_formal_parameter") or node
    listed = _child_of_type(parameter, "catch_type")
    caught = tuple(Code("class", type=read_type(part)) for part in parts_of(listed))
    return Code("catch", field_text(parameter, "name"), target=_read_field(node, "body", depth), parts=caught)


def _annotation(node: Node, depth: int) -> Code:
    attributes = []
    for part in parts_of(node.child_by_field_name("arguments")):
        if part.type == "element_value_pair":
            attributes.append(Code("local", field_text(part, "key"), target=_read_field(part, "value", depth)))
        else:
            attributes.append(Code("local", "value", target=_read(part, depth)))
    return Code("annotation", dotted_name(node.child_by_field_name("name")), parts=tuple(attributes))


def _read_first_part(node: Node, depth: int) -> Code:
    parts = parts_of(node)
    return _read(parts[0], depth) if parts else _NOTHING


def _ternary(node: Node, depth: int) -> Code:
    parts = _read_parts(node, depth)
    return Code("choice", target=parts[0], parts=parts[1:])


def _cast(node: Node, depth: int) -> Code:
    return Code("cast", target=_read_field(node, "value", depth), type=read_type(node.child_by_field_name("type")))


def _string(node: Node, _depth: int) -> Code:
    return Code("string", string_value(text_of(node)))


def _literal(node: Node, _depth: int) -> Code:
    return Code("literal", text_of(node))


def _name(node: Node, _depth: int) -> Code:
    return Code("name", text_of(node))


def _array(node: Node, depth: int) -> Code:
    return Code("array", parts=_read_parts(node, depth))


def _new_array(node: Node, depth: int) -> Code:
    return _read_field(node, "value", depth) or _block(node, depth)


def _array_access(node: Node, depth: int) -> Code:
    return Code("index", target=_read_field(node, "array", depth), parts=_read_parts(node, depth)[1:])


def _class_literal(node: Node, _depth: int) -> Code:
    return Code("class", type=read_type(node.named_children[0]))


def _throw(node: Node, depth: int) -> Code:
    return Code("throw", target=_read_first_part(node, depth), span=span_of(node))


def _return(node: Node, depth: int) -> Code:
    return Code("return", target=_read_first_part(node, depth))


_HIDDEN_CONSTRUCTOR_CALLS = {"$his": "this", "$uper": "super"}  # as recovery.py respells them
_READERS: dict[str, Callable[[Node, int], Code]] = {  # by the type of a tree-sitter node
    "string_literal": _string,
    "character_literal": _string,
    "true": _literal,
    "false": _literal,
    "null_literal": _literal,
    "decimal_integer_literal": _literal,
    "hex_integer_literal": _literal,
    "octal_integer_literal": _literal,
    "binary_integer_literal": _literal,
    "decimal_floating_point_literal": _literal,
    "identifier": _name,
    "this": _name,
    "super": _name,
    "method_invocation": _call_chain,
    "field_access": _call_chain,
    "block": _block,
    "for_statement": _block,
    "switch_rule": _block,
    "resource": _variable,
    "enhanced_for_statement": _variable,
    "type_pattern": _pattern,
    "record_pattern_component": _pattern,
    "annotation": _annotation,
    "marker_annotation": _annotation,
    "array_initializer": _array,
    "element_value_array_initializer": _array,
    "array_creation_expression": _new_array,
    "array_access": _array_access,
    "class_literal": _class_literal,
    "throw_statement": _throw,
    "return_statement": _return,
    "lambda_expression": _lambda,
    "method_declaration": _lambda,
    "try_statement": _try,
    "try_with_resources_statement": _try,
    "explicit_constructor_invocation": _constructor_call,
    "object_creation_expression": _new,
    "parenthesized_expression": _read_first_part,
    "instanceof_expression": _instanceof,
    "binary_expression": _operation,
    "ternary_expression": _ternary,
    "unary_expression": _unary,
    "method_reference": _reference,
    "cast_expression": _cast,
    "catch_clause": _catch,
}
