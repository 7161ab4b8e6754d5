"""Names the outcome that a half-covered line never had.

JaCoCo only counts a line's branches. Which one is missing follows from the lines that they lead to.
"""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from autotest.java.syntax import parts_of, span_of, text_of
from autotest.report.coverage import Line

LineAt = Callable[[int], Line | None]

_LOOPS = ("for_statement", "enhanced_for_statement", "while_statement")
_DECISIONS = ("if_statement", "switch_expression", "ternary_expression", *_LOOPS)
_EXITS = ("return_statement", "throw_statement", "break_statement", "continue_statement")
_LONGEST_QUOTE = 70


def missing_outcome(root: Node, number: int, line_at: LineAt) -> str:
    """A sentence without its full stop. It falls back to the count where the lines do not tell."""
    line = line_at(number)
    assert line
    count = f"{line.branches - line.covered_branches} of {line.branches} outcomes"
    decision = next(_decisions_at(root, number), None)
    if decision is None:
        return f"No test takes {count} of this line"
    condition = _quote(decision.child_by_field_name("condition") or decision.child_by_field_name("value"))
    if decision.type == "if_statement" and (outcome := _missing_of_if(decision, line, line_at)):
        return f"{condition} is never {outcome}"
    if decision.type == "switch_expression" and (cases := _missing_cases(decision, line_at)):
        return f"{condition} never takes {', '.join(cases)}"
    if decision.type in _LOOPS and _ran(decision.child_by_field_name("body"), number, line_at) is False:
        return "The loop's body never runs"
    return f"No test takes {count} of {condition}"


def _decisions_at(root: Node, number: int) -> Iterator[Node]:
    """Those whose condition is on the line, outermost first."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _DECISIONS:
            condition = span_of(node.child_by_field_name("condition") or node.child_by_field_name("value"))
            if condition.line <= number <= condition.end_line:
                yield node
        pending += [part for part in node.named_children[::-1] if part.start_point[0] < number <= part.end_point[0] + 1]


def _missing_of_if(statement: Node, line: Line, line_at: LineAt) -> str | None:
    after = span_of(statement.child_by_field_name("condition")).end_line
    then, otherwise = (statement.child_by_field_name(name) for name in ("consequence", "alternative"))
    then_ran = _ran(then, after, line_at)
    if then_ran is False:
        return "true"
    if otherwise is None and then and [then, *parts_of(then)][-1 if then.type == "block" else 0].type in _EXITS:
        otherwise = next((part for part in parts_of(statement.parent) if part.start_byte > statement.start_byte), None)
    is_whole_condition = line.branches == 2 and span_of(statement).line == after
    if then_ran and (is_whole_condition or _ran(otherwise, after, line_at) is False):
        return "false"
    return None


def _missing_cases(switch: Node, line_at: LineAt) -> list[str]:
    after = span_of(switch.child_by_field_name("condition")).end_line
    groups = [group for group in parts_of(switch.child_by_field_name("body")) if _ran(group, after, line_at) is False]
    return [_quote(label) for group in groups for label in parts_of(group) if label.type == "switch_label"]


def _ran(node: Node | None, after: int, line_at: LineAt) -> bool | None:
    """None where the node has no measured line of its own."""
    span = span_of(node)
    lines = [line for number in range(max(span.line, after + 1), span.end_line + 1) if (line := line_at(number))]
    return any(line.is_covered for line in lines) if lines else None


def _quote(node: Node | None) -> str:
    if node is not None and node.type == "parenthesized_expression" and parts_of(node):
        node = parts_of(node)[0]
    text = " ".join(text_of(node).split())
    return f"`{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}`"
