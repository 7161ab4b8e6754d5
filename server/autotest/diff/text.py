"""A diff's report as lines of text, for a terminal or a coding agent. Markdown uses the same words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from autotest.diff.model import Change, ChangedLines, ChangeKind, DiffReport, SentRequest
from autotest.model.wording import plural

_LONGEST_BODY = 300
_MOST_LINES = 6  # of each side of one edit
_UNTELLING = re.compile(r"\s*(/?\*|//|import |package |$)")


def headline(report: DiffReport) -> str:
    """What could not be compared is never passed off as no change."""
    scope = f"{plural(report.cases, 'case')} of {plural(len(report.endpoints), 'endpoint')} ran on both sides."
    gaps = f"{plural(len(report.not_compared), 'part')} could not be compared"
    if report.changes:
        verdict = f"{plural(len(report.changes), 'change')} that a client would notice"
        verdict += f", and {gaps}" if report.not_compared else ""
    else:
        verdict = f"No change was seen, but {gaps}" if report.not_compared else "No change that a client would notice"
    return f"{verdict}. {scope}" if report.cases else f"{verdict}."


def title(change: Change) -> str:
    return change.kind.replace("-", " ").capitalize()


def report_lines(report: DiffReport) -> Iterator[str]:
    yield headline(report)
    yield from report.notes
    for number, change in enumerate(report.changes, 1):
        yield ""
        yield f"{number}. {title(change)}: {change.label}{' (with mocks)' if change.with_mocks else ''}"
        yield from (f"   {line}" for line in (*change.details, *example_lines(change)))
        for lines in change.lines:
            yield f"   {lines.file}:{lines.line}"
            yield from (f"     {line}" for line in patch_lines(lines))
        if change.also_at:
            yield f"   Also at: {', '.join(change.also_at)}"
    if report.not_compared:
        yield ""
        yield "Not compared:"
        for places, message in gaps_by_cause(report):
            yield f"- {', '.join(places)}{': ' if places else ''}{message}"


def gaps_by_cause(report: DiffReport) -> list[tuple[list[str], str]]:
    """Endpoints with the same message share an item, since one failing set-up stops many."""
    items: dict[tuple[str, str], list[str]] = {}
    for each in report.not_compared:
        places = items.setdefault((each.message, "" if each.endpoint else each.place), [])
        places += [each.place] if each.place else []
    return [(places, message) for (message, _), places in items.items()]


def example_lines(change: Change) -> Iterator[str]:
    """The request that shows a change, and both answers."""
    if change.conditions:
        yield f"When:    {' and '.join(change.conditions)}"
    is_read = change.kind is ChangeKind.LATER_READ_CHANGED
    shown = change.requests[-2:] if is_read else change.requests[-1:]
    if earlier := change.requests[: -len(shown)]:
        yield f"First:   {', '.join(dict.fromkeys(f'{each.verb} {each.url}' for each in earlier))}"
    yield from (f"{label} {_request(each)}" for label, each in zip(("Request:", "Then:   "), shown, strict=False))
    for label, answer in (("Before: ", change.before), ("After:  ", change.after)):
        if is_read:
            yield f"{label} {_short(answer['reads'].get(shown[-1].url, ''))}"
        elif answer:
            yield f"{label} {answer['status']} {_short(answer.get('body', ''))}".rstrip()


def patch_lines(lines: ChangedLines) -> Iterator[str]:
    texts = [text for text in (*lines.removed, *lines.added) if text.strip()]
    indent = min((len(text) - len(text.lstrip()) for text in texts), default=0)
    for sign, side in (("-", lines.removed), ("+", lines.added)):
        telling = [text for text in side if not _UNTELLING.match(text)] if len(side) > _MOST_LINES else []
        shown = (telling or side)[:_MOST_LINES]
        yield from (f"{sign} {_short(text[indent:])}".rstrip() for text in shown)
        if len(side) > len(shown):
            yield f"{sign} … {plural(len(side) - len(shown), 'more line')}"


def _request(request: SentRequest) -> str:
    body = " ".join((request.body or "").split())
    caller = f"(caller: {request.caller})" if request.caller else ""
    return " ".join(filter(None, (request.verb, _short(request.url), _short(body), caller)))


def _short(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    text = text.replace("\n", " ")
    return text if len(text) <= _LONGEST_BODY else f"{text[:_LONGEST_BODY]}…"
