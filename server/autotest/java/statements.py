"""Says what the lines that a test ran can tell about a source file, and what they cannot."""

from collections.abc import Iterator

from tree_sitter import Node

from autotest.java.syntax import field_text, parse, parts_of, span_of
from autotest.model.source_facts import Span

_JUMPS = ("return_statement", "throw_statement", "yield_statement", "break_statement", "continue_statement")


def running_spans(source: bytes) -> list[Span]:
    """Lists the simple statements, and the lambdas that are one expression. Each has run if one of its lines has."""
    pieces = []
    for node in _nodes(source):
        if node.type in ("expression_statement", *_JUMPS) or _is_assigned_local(node):
            pieces.append(node)
        elif node.type == "lambda_expression" and (body := node.child_by_field_name("body")) and body.type != "block":
            pieces.append(body)
    return sorted(map(span_of, pieces))


def hidden_branches(source: bytes) -> list[Span]:
    """Lists the conditions of which one outcome can be missed although every line has run."""
    conditions = []
    for node in _nodes(source):
        is_short_circuit = node.type == "binary_expression" and field_text(node, "operator") in ("&&", "||")
        if is_short_circuit or node.type == "ternary_expression":
            conditions.append(node)
        elif node.type == "switch_expression" or (node.type == "if_statement" and not _lines_show_both_outcomes(node)):
            conditions.append(node.child_by_field_name("condition") or node)
    return sorted(map(span_of, conditions))


def _nodes(source: bytes) -> Iterator[Node]:
    """Leaves out what a `@Bean` method does itself, since that runs at start-up and in no test."""
    pending = [(parse(source).root_node, False)]
    while pending:
        node, runs_at_start = pending.pop()
        if node.type in ("method_declaration", "lambda_expression"):
            runs_at_start = _makes_bean(node)
        if not runs_at_start:
            yield node
        pending += [(child, runs_at_start) for child in node.named_children]


def _makes_bean(method: Node) -> bool:
    modifiers = [each for child in method.named_children if child.type == "modifiers" for each in child.named_children]
    return any(field_text(each, "name").rpartition(".")[2] == "Bean" for each in modifiers)


def _is_assigned_local(node: Node) -> bool:
    is_local = node.parent is not None and node.parent.type == "local_variable_declaration"
    return is_local and node.child_by_field_name("value") is not None


def _lines_show_both_outcomes(statement: Node) -> bool:
    """They do if the first arm has a line of its own, and either an `else` or the next statement runs only instead."""
    arm = statement.child_by_field_name("consequence")
    steps = parts_of(arm) if arm is None or arm.type == "block" else [arm]
    if not steps or steps[-1].start_point[0] == statement.start_point[0]:
        return False
    if statement.child_by_field_name("alternative") is not None:
        return True
    return steps[-1].type in _JUMPS and parts_of(statement.parent)[-1] != statement
