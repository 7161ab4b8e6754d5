"""Says what the lines that a test ran can tell about a Kotlin file, and what they cannot."""

from typing import NamedTuple

from tree_sitter import Node

from autotest.java.syntax import span_of
from autotest.kotlin.syntax import after, child, children, descendants, parse_file
from autotest.model.source_facts import Span

_BODIES = ("block", "lambda_literal", "function_body")
_NOT_CODE = ("block", "lambda_parameters", "label", "function_declaration", "class_declaration")
_SHORT_CIRCUITS = ("&&", "||", "?:", "?.")


class Arm(NamedTuple):
    """The code that one outcome of a decision leads to."""

    label: str  # of a `when`, its conditions as written; of an `if`, "true" or "false"
    span: Span


class Decision(NamedTuple):
    """An `if` or a `when`."""

    is_if: bool
    condition: str
    condition_span: Span
    arms: tuple[Arm, ...]


def running_spans(source: bytes) -> list[Span]:
    """Lists the statements of all bodies, and the arms of decisions. Each has run if one of its lines has."""
    pieces: list[Node] = []
    for node in descendants(parse_file(source).root):
        if node.type in _BODIES:
            pieces += node.named_children
        elif node.type in ("if_expression", "when_entry"):
            pieces += filter(None, (after(node, ")"), after(node, "else"), after(node, "->")))
    has_code = [each for each in pieces if each.type != "property_declaration" or child(each, "=")]
    return sorted({span_of(each) for each in has_code if each.type not in _NOT_CODE})


def hidden_branches(source: bytes) -> list[Span]:
    """Lists the conditions of which one outcome can be missed although every line has run."""
    conditions: list[Node] = []
    for node in descendants(parse_file(source).root):
        conditions += children(node, *_SHORT_CIRCUITS) + node.children_by_field_name("condition")
        conditions += children(node, "when_subject")
    return sorted(map(span_of, conditions))


def decision_at(source: bytes, line: int) -> Decision | None:
    """The outermost decision whose condition is on the line."""
    file = parse_file(source)
    for node in descendants(file.root):
        is_if = node.type == "if_expression"
        condition = node.child_by_field_name("condition") if is_if else child(node, "when_subject")
        if condition is None or not span_of(condition).includes(line):
            continue
        if is_if:
            arms = {"true": after(node, ")"), "false": after(node, "else")}
        else:
            entries = children(node, "when_entry")
            arms = {file.text(each).partition("->")[0].strip(): after(each, "->") for each in entries}
        text = file.text(condition) if is_if else file.text(condition)[1:-1]
        found = tuple(Arm(label, span_of(arm)) for label, arm in arms.items() if arm)
        return Decision(is_if, text, span_of(condition), found)
    return None
