"""Reads the types of a test's variables and helpers, as they are written and without type arguments.

Kotlin mostly leaves them out. There they follow from a constructor or a factory.
"""

import re
from collections.abc import Iterable, Mapping

from autotest.java.syntax import SyntaxNode, field_text, parts_of, text_of
from autotest.render.merge.editing import nodes_in, syntax_of

_GIVING_THEIR_RECEIVER = ("copy", "apply", "also")
_CAPTOR = re.compile(r"(?:argumentCaptor|slot|mutableListOf)<([\w.]+)>\(\)")
_CAPTURED = ("value", "firstValue", "lastValue", "captured", "last")
_CAPTOR_OF = "captor of "
_CLASS_NAME = re.compile(r"(?:\w+\.)*[A-Z]\w*[a-z]\w*")


def variable_types(root: SyntaxNode, factories: Mapping[str, str] | None = None) -> dict[str, str]:
    """The type of each variable that is declared in the node. It is empty where it is not known."""
    types: dict[str, str] = {}
    for node in nodes_in(root, "local_variable_declaration", "field_declaration", "formal_parameter"):
        declarator = node.child_by_field_name("declarator") or node
        value = declarator.child_by_field_name("value")
        types[field_text(declarator, "name")] = _declared_type(node) or type_of(value, types, factories or {})
    return types


def factory_types(texts: Iterable[str]) -> dict[str, str]:
    """What each method returns, by its name."""
    methods = (method for text in texts for method in nodes_in(syntax_of(text), "method_declaration"))
    return {field_text(method, "name"): returned_type(method) for method in methods}


def returned_type(method: SyntaxNode) -> str:
    body = method.child_by_field_name("body")
    if (declared := _declared_type(method)) or body is None or text_of(body).startswith("{"):
        return declared
    return type_of(next(iter(parts_of(parts_of(body)[0])), None), {}, {})


def type_of(node: SyntaxNode | None, variables: Mapping[str, str], factories: Mapping[str, str]) -> str:
    """The name of a class counts as of that class, since its constants are reached through it."""
    if node is None:
        return ""
    if node.type == "object_creation_expression":
        return _declared_type(node)
    if captor := _CAPTOR.fullmatch(text_of(node)):
        return _CAPTOR_OF + captor[1]
    name, receiver = field_text(node, "name") or field_text(node, "field"), node.child_by_field_name("object")
    if name in _CAPTURED and (held := type_of(receiver, variables, factories)).startswith(_CAPTOR_OF):
        return held.removeprefix(_CAPTOR_OF)
    if node.type != "method_invocation":
        return variables.get(text_of(node), text_of(node) if _CLASS_NAME.fullmatch(text_of(node)) else "")
    if receiver is None:
        return factories.get(name, "")
    return type_of(receiver, variables, factories) if name in _GIVING_THEIR_RECEIVER else ""


def _declared_type(node: SyntaxNode) -> str:
    return field_text(node, "type").partition("<")[0]
