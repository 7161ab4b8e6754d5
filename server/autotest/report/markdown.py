"""`report.md`: short enough for a pull request comment, with what needs attention first."""

from collections.abc import Iterable, Iterator, Sequence

from autotest.model.results import Finding, Rewrite
from autotest.model.test_naming import class_name_of
from autotest.model.wording import plural
from autotest.report import advice
from autotest.report.access import access_table, cell_text
from autotest.report.findings import curl_command, reproducer_path, script_path
from autotest.report.markdown_text import LONGEST_BLOCK, as_block, as_code, as_text
from autotest.report.model import Report

MAX_CHARACTERS = 60_000  # GitHub refuses a comment of more than 65,536
_ITEM_LIMITS = (200, 50, 15, 5, 1)  # items in each list; tried in turn until the document is short enough
_MAX_LABELS = 5
_MAX_NEEDS = 10


def report_markdown(report: Report) -> str:
    for limit in _ITEM_LIMITS:
        document = "\n\n".join(_blocks(report, limit)) + "\n"
        if len(document) <= MAX_CHARACTERS:
            break
    return document


def _blocks(report: Report, limit: int) -> Iterator[str]:
    verdict = report.verdict
    shard = f" (shard {report.shard})" if report.shard else ""
    findings = f", {plural(len(report.open_findings), 'finding')}" if report.open_findings else ""
    yield f"## spring-autotest: {verdict.status}{findings}{shard}"
    yield f"{as_text(verdict.explanation)} {advice.outcome_summary(report)}."
    yield f"**Next:** {as_text(advice.next_step(report))}"
    for notice in report.notices[:limit]:
        yield f"> {as_text(notice.message)} {as_text(notice.remedy)}"
        if notice.snippet:
            yield as_block(notice.snippet)
    if rows := advice.coverage_rows(report):
        yield _table(advice.COVERAGE_HEADER, rows)
    else:
        yield f"Coverage: {advice.NOT_MEASURED}."
    yield from _section("Findings", [_finding(finding) for finding in report.open_findings], limit, "\n\n")
    yield from _section("Changed behaviour", list(_changes(report)), limit)
    yield from _section("Changes to existing tests", [_rewrite(each) for each in report.rewrites], limit, "\n\n")
    yield from _section("Endpoints that need help", list(_reasons(report, limit)), limit)
    orphans = [f"- {_test(test.file, test.method)}" for test in report.orphans]
    yield from _section("Tests of removed endpoints", orphans, limit)
    yield from _section("Warnings", [f"- {as_text(warning)}" for warning in report.warnings], limit)
    yield from _section("What the tests leave out", list(_limits(report)), limit)
    yield from _mutation_blocks(report, limit)
    accepted = len(report.findings) - len(report.open_findings)
    if accepted:
        yield f"{plural(accepted, 'accepted finding')} not shown."
    yield from _access_blocks(report, limit)
    yield from _endpoint_blocks(report, limit)
    yield from _earlier_blocks(report, limit)
    if report.hint:
        yield as_text(report.hint)


def _access_blocks(report: Report, limit: int) -> Iterator[str]:
    table = access_table(report.access)
    if not table.rows:
        return
    rows = [(as_code(endpoint.label), *map(cell_text, cells)) for endpoint, cells in table.rows[:limit]]
    yield "### Who may do what"
    yield _table(("Endpoint", *map(as_code, table.callers)), rows)
    yield from _more(len(table.rows), limit)


def _mutation_blocks(report: Report, limit: int) -> Iterator[str]:
    if not report.mutation:
        return
    yield f"Mutation: {advice.mutation_summary(report)}."
    items = [
        f"- {_place(mutant.file, mutant.line)}: {as_text(mutant.description)}" for mutant in report.mutation.survivors
    ]
    yield from _section("Surviving mutants", items, limit)


def _endpoint_blocks(report: Report, limit: int) -> Iterator[str]:
    if not report.endpoints:
        return
    rows = [(as_code(each.endpoint.label), each.outcome, str(len(each.tests))) for each in report.endpoints[:limit]]
    yield f"<details><summary>{plural(len(report.endpoints), 'endpoint')}</summary>"
    yield _table(("Endpoint", "Outcome", "Tests"), rows)
    yield from _more(len(report.endpoints), limit)
    yield "</details>"


def _earlier_blocks(report: Report, limit: int) -> Iterator[str]:
    if not (summary := advice.earlier_summary(report)):
        return
    results = report.earlier.endpoints
    rows = [(as_code(each.endpoint.label), each.outcome, str(len(each.tests))) for each in results[:limit]]
    yield f"<details><summary>{summary}</summary>"
    yield advice.EARLIER_NOTE
    yield _table(("Endpoint", "Outcome", "Tests"), rows)
    yield from _more(len(results), limit)
    yield from _section("Earlier findings", [_finding(each) for each in report.open_earlier_findings], limit, "\n\n")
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
    endpoint = as_code(f"{finding.verb} {finding.path}")
    place = _place(finding.file, finding.line)
    lines = [
        f"**{finding.kind}** in {endpoint} at {place}: {as_text(finding.message)}",
        "",
        as_block(_shell_commands(finding), "sh"),
        "",
    ]
    for state in finding.state[:_MAX_NEEDS]:
        lines.append(f"- Needs: {as_text(state)}")
    if finding.exceptions:
        lines.append(f"- Seen with: {_labels(finding.exceptions, len(finding.exceptions))}")
    if finding.also_at:
        lines.append(f"- Also at: {_labels(finding.also_at, _MAX_LABELS)}")
    if path := reproducer_path(finding):
        lines.append(f"- Reproducer: {as_code(path)}")
    if path := script_path(finding):
        lines.append(f"- Script: {as_code(path)}")
    return "\n".join([*lines, f"- Key: {as_code(finding.key)}"])


def _shell_commands(finding: Finding) -> str:
    """A script that had to be cut would not run, so its last request stands for it."""
    if finding.script and len(finding.script) <= LONGEST_BLOCK:
        return finding.script
    return curl_command(finding.request)


def _changes(report: Report) -> Iterator[str]:
    for change in sorted(report.changed, key=lambda change: not change.is_refusal_lost):
        if change.old is not None and change.new is not None:
            description = f"was {as_code(change.old)}, is {as_code(change.new)}"
        else:
            description = as_text(change.message)
        if change.is_updated:
            description += " (recorded anew)"
        yield f"- {_test(change.file, change.method)}: {description}"


def _rewrite(rewrite: Rewrite) -> str:
    title = f"{_test(rewrite.file, rewrite.method)}: {as_text(advice.what_was_done(rewrite))}"
    lines = "\n".join(advice.as_diff(rewrite))
    return f"{title}\n\n{as_block(lines, 'diff')}" if lines else title


def _limits(report: Report) -> Iterator[str]:
    for words, results in advice.left_out(report):
        labels = [result.endpoint.label for result in results]
        where = "Every endpoint" if len(labels) == len(report.endpoints) else _labels(labels, _MAX_LABELS)
        yield f"- {where}: {as_text(words)}"


def _reasons(report: Report, limit: int) -> Iterator[str]:
    for reason, results in advice.by_reason(report):
        labels = _labels([result.endpoint.label for result in results], min(limit, _MAX_LABELS))
        place = f" at {_place(reason.file, reason.line)}" if reason.file else ""
        yield (
            f"- **{results[0].outcome}** {labels} ({as_code(reason.code)}{place}): "
            f"{as_text(reason.message)} {as_text(reason.remedy)}"
        )


def _labels(labels: Sequence[str], limit: int) -> str:
    listed = ", ".join(as_code(label) for label in labels[:limit])
    if len(labels) > limit:
        return f"{listed} and {len(labels) - limit} more"
    return listed


def _place(file: str, line: int | None) -> str:
    return as_code(f"{file}:{line}" if line else file)


def _test(file: str, method: str) -> str:
    return as_code(f"{class_name_of(file)}.{method}")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    separator = ["---"] * len(header)
    lines = []
    for row in (header, separator, *rows):
        cells = [cell.replace("|", "\\|") for cell in row]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)
