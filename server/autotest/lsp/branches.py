"""Names the outcome that a half-covered line never had.

JaCoCo only counts a line's branches. Which one is missing follows from the lines that they lead to.
"""

from collections.abc import Callable, Iterator

from tree_sitter import Node

from autotest.java.syntax import parts_of, span_of, text_of
from autotest.kotlin.statements import decision_at
from autotest.model.source_facts import Span
from autotest.report.coverage import Line

LineAt = Callable[[int], Line | None]

_LOOPS = ("for_statement", "enhanced_for_statement", "while_statement")
_DECISIONS = ("if_statement", "switch_expression", "ternary_expression", *_LOOPS)
_EXITS = ("return_statement", "throw_statement", "break_statement", "continue_statement")
_MAX_QUOTE_LENGTH = 70  # characters of a condition, so that the message fits a line


def missing_outcome(root: Node, number: int, line_at: LineAt) -> str:
    """Describes the gap on a line, without a full stop. If the lines do not tell which it is, it gives the count."""
    line = line_at(number)
    assert line
    count = _missing_count(line)
    decision = next(_decisions_at(root, number), None)
    if decision is None:
        return f"No test takes {count} of this line"
    condition = _quote(_condition_of(decision))
    if decision.type == "if_statement" and (outcome := _missing_of_if(decision, line, line_at)):
        return f"{condition} is never {outcome}"
    if decision.type == "switch_expression" and (cases := _missing_cases(decision, line_at)):
        return f"{condition} never takes {', '.join(cases)}"
    if decision.type in _LOOPS and _ran(decision.child_by_field_name("body"), number, line_at) is False:
        return "The loop's body never runs"
    return f"No test takes {count} of {condition}"


def missing_kotlin_outcome(source: bytes, number: int, line_at: LineAt) -> str:
    """Like `missing_outcome`, for a Kotlin file."""
    line = line_at(number)
    assert line
    decision = decision_at(source, number)
    if decision is None:
        return f"No test takes {_missing_count(line)} of this line"
    condition = _quoted(decision.condition)
    ran = {arm.label: _span_ran(arm.span, decision.condition_span.end_line, line_at) for arm in decision.arms}
    missing = [label for label, has_run in ran.items() if has_run is False]
    if not decision.is_if and missing:
        return f"{condition} never takes {', '.join(map(_quoted, missing))}"
    if missing or (decision.is_if and ran.get("true") and line.branches == 2):
        return f"{condition} is never {missing[0] if missing else 'false'}"
    return f"No test takes {_missing_count(line)} of {condition}"


def _missing_count(line: Line) -> str:
    return f"{line.branches - line.covered_branches} of {line.branches} outcomes"


def _condition_of(decision: Node) -> Node | None:
    """In a for-each loop, the collection stands for the condition."""
    return decision.child_by_field_name("condition") or decision.child_by_field_name("value")


def _decisions_at(root: Node, number: int) -> Iterator[Node]:
    """Gives the decisions whose condition is on the line, outermost first."""
    row = number - 1  # tree-sitter counts from 0
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _DECISIONS:
            condition = span_of(_condition_of(node))
            if condition.line <= number <= condition.end_line:
                yield node
        pending += [part for part in reversed(node.named_children) if part.start_point[0] <= row <= part.end_point[0]]


def _missing_of_if(statement: Node, line: Line, line_at: LineAt) -> str | None:
    """Gives the value that the condition never had, "true" or "false", if the lines tell."""
    condition_end = span_of(statement.child_by_field_name("condition")).end_line
    then_ran = _ran(statement.child_by_field_name("consequence"), condition_end, line_at)
    if then_ran is None:
        return None
    if not then_ran:
        return "true"
    # A condition with one test has two outcomes. One of them ran, so the other is the missing one.
    is_single_test = line.branches == 2 and span_of(statement).line == condition_end
    if is_single_test or _ran(_code_when_false(statement), condition_end, line_at) is False:
        return "false"
    return None


def _code_when_false(statement: Node) -> Node | None:
    """Gives the `else` part, or the next statement if only a false condition leads there."""
    alternative = statement.child_by_field_name("alternative")
    consequence = statement.child_by_field_name("consequence")
    if alternative is not None or consequence is None:
        return alternative
    last_statement = consequence
    if consequence.type == "block" and parts_of(consequence):
        last_statement = parts_of(consequence)[-1]
    if last_statement.type not in _EXITS:
        return None
    return next((part for part in parts_of(statement.parent) if part.start_byte > statement.start_byte), None)


def _missing_cases(switch: Node, line_at: LineAt) -> list[str]:
    after = span_of(switch.child_by_field_name("condition")).end_line
    groups = [group for group in parts_of(switch.child_by_field_name("body")) if _ran(group, after, line_at) is False]
    return [_quote(label) for group in groups for label in parts_of(group) if label.type == "switch_label"]


def _ran(node: Node | None, after: int, line_at: LineAt) -> bool | None:
    """Whether one of the node's lines below the line `after` ran, or None if none of them was measured."""
    return _span_ran(span_of(node), after, line_at)


def _span_ran(span: Span, after: int, line_at: LineAt) -> bool | None:
    numbers = range(max(span.line, after + 1), span.end_line + 1)
    lines = [line for line in map(line_at, numbers) if line]
    return any(line.is_covered for line in lines) if lines else None


def _quote(node: Node | None) -> str:
    if node is not None and node.type == "parenthesized_expression" and parts_of(node):
        node = parts_of(node)[0]
    return _quoted(text_of(node))


def _quoted(written: str) -> str:
    text = " ".join(written.split())
    if len(text) > _MAX_QUOTE_LENGTH:
        text = text[:_MAX_QUOTE_LENGTH] + "…"
    return f"`{text}`"
