"""Finds the pieces of a source file that run, as opposed to its declarations, braces and comments."""

from tree_sitter import Node

from autotest.java.syntax import parse, span_of
from autotest.model.source_facts import Span

_SIMPLE_STATEMENTS = (
    *("expression_statement", "return_statement", "throw_statement", "yield_statement"),
    *("break_statement", "continue_statement"),
)
# The parts of an expression that may be left out when the rest of it runs.
_OPTIONAL_PARTS = {"ternary_expression": ("consequence", "alternative"), "lambda_expression": ("body",)}


def running_spans(source: bytes) -> list[Span]:
    """Lists the simple statements, the arms of conditional expressions, and the lambdas that are one expression."""
    nodes: list[Node] = []
    pending = [parse(source).root_node]
    while pending:
        node = pending.pop()
        if node.type in _SIMPLE_STATEMENTS or (node.type == "variable_declarator" and _is_assigned_local(node)):
            nodes.append(node)
        parts = map(node.child_by_field_name, _OPTIONAL_PARTS.get(node.type, ()))
        nodes += [part for part in parts if part and part.type != "block"]
        pending += node.named_children
    return sorted(map(span_of, nodes))


def _is_assigned_local(declarator: Node) -> bool:
    is_local = declarator.parent is not None and declarator.parent.type == "local_variable_declaration"
    return is_local and declarator.child_by_field_name("value") is not None
