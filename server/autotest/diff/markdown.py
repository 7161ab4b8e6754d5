"""A diff's report as Markdown, short enough for a comment on a pull request."""

from collections.abc import Iterator

from autotest.diff.model import Change, DiffReport
from autotest.diff.text import example_lines, gaps_by_cause, headline, patch_lines, title
from autotest.report.markdown import MAX_CHARACTERS
from autotest.report.markdown_text import as_block, as_code, as_text

_ITEM_LIMITS = (100, 30, 10, 3, 1)  # in each list; tried in turn until the document is short enough


def diff_markdown(report: DiffReport) -> str:
    for limit in _ITEM_LIMITS:
        document = "\n\n".join(_blocks(report, limit)) + "\n"
        if len(document) <= MAX_CHARACTERS:
            break
    return document


def _blocks(report: DiffReport, limit: int) -> Iterator[str]:
    yield f"## API changes since {as_code(report.base[:10])}"
    yield as_text(headline(report))
    yield from (f"> {as_text(note)}" for note in report.notes[:limit])
    for number, change in enumerate(report.changes[:limit], 1):
        yield from _change(number, change)
    yield from _left_out(len(report.changes) - limit)
    if report.not_compared:
        yield "### Not compared"
        items = gaps_by_cause(report)
        yield "\n".join(f"- {_places(places, limit)}{as_text(message)}" for places, message in items[:limit])
        yield from _left_out(len(items) - limit)


def _places(places: list[str], limit: int) -> str:
    more = f" and {len(places) - limit} more" if len(places) > limit else ""
    return f"{', '.join(map(as_code, places[:limit]))}{more}: " if places else ""


def _change(number: int, change: Change) -> Iterator[str]:
    yield f"### {number}. {title(change)}: {as_code(change.label)}{' (with mocks)' if change.with_mocks else ''}"
    yield "\n".join(f"- {as_text(detail)}" for detail in change.details)
    if example := "\n".join(example_lines(change)):
        yield as_block(example, "text")
    for lines in change.lines:
        yield as_code(f"{lines.file}:{lines.line}")
        yield as_block("\n".join(patch_lines(lines)), "diff")
    if change.also_at:
        yield f"Also at: {', '.join(map(as_code, change.also_at))}"


def _left_out(count: int) -> Iterator[str]:
    if count > 0:
        yield f"And {count} more, which `--json` lists."
