"""`report.md`: short enough for a pull request comment, with what needs attention first."""

import re
from collections.abc import Iterable, Iterator, Sequence

from autotest.model.results import Finding
from autotest.model.wording import backticks_around, plural
from autotest.report import advice
from autotest.report.findings import curl_command, reproducer_path
from autotest.report.model import Report

MAX_CHARACTERS = 60_000  # GitHub refuses a comment of more than 65,536
_ITEM_LIMITS = (200, 50, 15, 5, 1)
_LONGEST_TEXT = 600
_LONGEST_BLOCK = 3000


def report_markdown(report: Report) -> str:
    for limit in _ITEM_LIMITS:
        document = "\n\n".join(_blocks(report, limit)) + "\n"
        if len(document) <= MAX_CHARACTERS:
            break
    return document


def _blocks(report: Report, limit: int) -> Iterator[str]:
    verdict = report.verdict
    yield f"## spring-autotest: {verdict.status}" + (f" (shard {report.shard})" if report.shard else "")
    yield f"{_text(verdict.explanation)} {advice.outcome_summary(report)}."
    yield f"**Next:** {_text(advice.next_step(report))}"
    for notice in report.notices[:limit]:
        yield f"> {_text(notice.message)} {_text(notice.remedy)}"
        if notice.snippet:
            yield _fenced(notice.snippet)
    if rows := advice.coverage_rows(report):
        yield _table(advice.COVERAGE_HEADER, rows)
    else:
        yield f"Coverage: {advice.NOT_MEASURED}."
    yield from _section("Findings", [_finding(finding) for finding in report.open_findings], limit, "\n\n")
    yield from _section("Changed behaviour", list(_changes(report)), limit)
    yield from _section("Endpoints that need help", list(_reasons(report, limit)), limit)
    yield from _section("Tests of removed endpoints", [f"- {_test(t.file, t.method)}" for t in report.orphans], limit)
    yield from _section("Warnings", [f"- {_text(warning)}" for warning in report.warnings], limit)
    if report.mutation:
        yield f"Mutation: {advice.mutation_summary(report)}."
        left = [f"- {_place(each.file, each.line)}: {_text(each.description)}" for each in report.mutation.survivors]
        yield from _section("Surviving mutants", left, limit)
    if accepted := len(report.findings) - len(report.open_findings):
        yield f"{plural(accepted, 'accepted finding')} not shown."
    if report.endpoints:
        yield f"<details><summary>{plural(len(report.endpoints), 'endpoint')}</summary>"
        yield _table(
            ("Endpoint", "Outcome", "Tests"),
            ((_code(each.endpoint.label), each.outcome, str(len(each.tests))) for each in report.endpoints[:limit]),
        )
        yield from _more(len(report.endpoints), limit)
        yield "</details>"


def _section(title: str, items: Sequence[str], limit: int, separator: str = "\n") -> Iterator[str]:
    if items:
        yield f"### {title} ({len(items)})"
        yield separator.join(items[:limit])
        yield from _more(len(items), limit)


def _more(count: int, limit: int) -> Iterator[str]:
    if count > limit:
        yield f"{count - limit} more in `report.html`."


def _finding(finding: Finding) -> str:
    lines = [
        f"**{finding.kind}** in {_code(f'{finding.verb} {finding.path}')} at {_place(finding.file, finding.line)}: "
        + _text(finding.message),
        "",
        _fenced(curl_command(finding.request), "sh"),
        "",
        *(f"- Needs: {_text(state)}" for state in finding.state[:10]),
    ]
    if finding.also_at:
        lines.append(f"- Also at: {_labels(finding.also_at, 5)}")
    if path := reproducer_path(finding):
        lines.append(f"- Reproducer: {_code(path)}")
    return "\n".join([*lines, f"- Key: {_code(finding.key)}"])


def _changes(report: Report) -> Iterator[str]:
    for change in report.changed:
        has_values = change.old is not None and change.new is not None
        what = f"was {_code(change.old or '')}, is {_code(change.new or '')}" if has_values else _text(change.message)
        yield f"- {_test(change.file, change.method)}: {what}" + (" (recorded anew)" if change.is_updated else "")


def _reasons(report: Report, limit: int) -> Iterator[str]:
    for reason, results in advice.by_reason(report):
        labels = _labels([result.endpoint.label for result in results], min(limit, 5))
        place = f" at {_place(reason.file, reason.line)}" if reason.file else ""
        yield (
            f"- **{results[0].outcome}** {labels} ({_code(reason.code)}{place}): "
            f"{_text(reason.message)} {_text(reason.remedy)}"
        )


def _labels(labels: Sequence[str], limit: int) -> str:
    return ", ".join(map(_code, labels[:limit])) + (f" and {len(labels) - limit} more" if len(labels) > limit else "")


def _place(file: str, line: int | None) -> str:
    return _code(f"{file}:{line}" if line else file)


def _test(file: str, method: str) -> str:
    return _code(f"{file.rpartition('/')[2].removesuffix('.java')}.{method}")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    every = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in every)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def _one_line(text: str) -> str:
    return _cut(" ".join(text.split()), _LONGEST_TEXT)


def _text(text: str) -> str:
    """Also keeps `@Valid` from notifying a user of that name, and `#12` from linking an issue."""
    escaped = re.sub(r"([\\`*_\[\]<>&|~$])", r"\\\1", _one_line(text))
    return re.sub(r"^(?=[-+=])|(?<=^\d)(?=[.)])", r"\\", re.sub(r"([@#])", "\\1\u2060", escaped))


def _code(text: str) -> str:
    text = _one_line(text) or " "
    padding = " " if "`" in text else ""
    ticks = backticks_around(text, 1)
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _fenced(text: str, language: str = "") -> str:
    fence = backticks_around(text, 3)
    return f"{fence}{language}\n{_cut(text.rstrip(), _LONGEST_BLOCK)}\n{fence}"
