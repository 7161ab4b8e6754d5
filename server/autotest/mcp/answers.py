"""Answers as short lines of text, a page at a time: every one of them costs the agent context."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from autotest.engine.session import TriedCase
from autotest.graph.explanation_text import handler_name, qualifications
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.results import Finding
from autotest.report import advice
from autotest.report.access import access_table, cell_text
from autotest.report.coverage import Line, Lines
from autotest.report.findings import curl_command
from autotest.report.folder import DEFAULT_REPORT_FOLDER
from autotest.report.model import Report

# A page ends at whichever limit it meets first.
_PAGE_LINES = 50
_PAGE_CHARACTERS = 6000
_MAX_LINE_LENGTH = 1000
_MAX_NAMED_ENDPOINTS = 3  # in one line; the others are counted


def page(lines: Sequence[str], offset: int | None) -> str:
    """Gives the page at `offset`. With no offset there is only a first page, and the report has the rest."""
    shown: list[str] = []
    for line in lines[offset:][:_PAGE_LINES]:
        if sum(map(len, shown)) > _PAGE_CHARACTERS:
            break
        shown.append(line if len(line) <= _MAX_LINE_LENGTH else f"{line[:_MAX_LINE_LENGTH]} [cut off]")
    end = (offset or 0) + len(shown)
    if end < len(lines):
        rest = f"see {DEFAULT_REPORT_FOLDER}/report.md" if offset is None else f"call again with offset={end}"
        shown.append(f"[{len(lines) - end} more lines: {rest}]")
    return "\n".join(shown) or f"[There are only {len(lines)} lines.]"


def endpoint_line(endpoint: Endpoint) -> str:
    notes = "".join(f"  [{note}]" for note in qualifications(endpoint))
    return f"{endpoint.label}  {handler_name(endpoint)}  {endpoint.file}:{endpoint.line}{notes}"


def trial_lines(trial: TriedCase, inputs: Mapping[str, object]) -> Iterator[str]:
    """Describes what a request did, and lists `inputs` as those that the agent can change."""
    yield f"Sent: {trial.request.verb} {trial.request.url} {trial.request.body or ''}".rstrip()
    if trial.status:
        yield f"Status: {trial.status}"
    if trial.exception:
        yield f"{'Exception' if trial.status else 'Unhandled'}: {trial.exception}"
    if trial.body:
        yield f"Body: {' '.join(trial.body.split())}"
    yield from (f"Mock call: {call}" for call in trial.calls)
    if inputs:
        yield "Inputs that `changes` can set, with their usual values:"
        yield from (f"  {name} = {json.dumps(value, ensure_ascii=False)}" for name, value in inputs.items())


def audit_lines(report: Report, written: Sequence[str]) -> Iterator[str]:
    """Sums up an audit, the verdict first."""
    yield f"{report.verdict.status}: {report.verdict.explanation}"
    yield advice.outcome_summary(report)
    if report.coverage:
        totals = report.coverage.totals("reachable")
        yield f"Coverage of the reachable code: lines {totals.lines}, branches {totals.branches}"
    yield f"Findings: {len(report.open_findings)}"
    for reason, results in advice.by_reason(report):
        yield f"{_named([result.endpoint for result in results])}: {reason.code}. {reason.with_remedy}"
    yield from (f"Changed behaviour: {each.file} {each.method}: {each.message}" for each in report.open_changes)
    yield from (f"Notice: {notice.message} {notice.remedy}" for notice in report.notices)
    if report.hint:
        yield report.hint
    yield from (f"Wrote {file}" for file in written)
    if not written:
        yield "No test file changed."
    yield from (line for notice in report.notices for line in notice.snippet.splitlines())
    table = access_table(report.access)
    for endpoint, cells in table.rows:
        tried = [f"{caller} {cell_text(cell)}" for caller, cell in zip(table.callers, cells, strict=True) if cell]
        yield f"Access to {endpoint.label}: {'; '.join(tried)}"


def gap_lines(graph: ProjectGraph, lines: Lines, stale_files: set[str]) -> Iterator[str]:
    """Lists the lines that are not wholly covered, under the endpoints that reach them."""
    for file in sorted(lines):
        gaps = sorted(number for number, line in lines[file].items() if line.state != "covered")
        if not gaps:
            continue
        if file in stale_files:
            yield f"{file} changed since it was measured; call generate_tests to measure it again."
            continue
        source = (graph.source_of(file) or "").split("\n")
        for endpoints, numbers in groupby(gaps, key=partial(graph.endpoints_reaching, file)):
            yield f"{file}, reached by {_named(endpoints)}"
            for number in numbers:
                yield _gap_line(number, lines[file][number], source)


def finding_line(finding: Finding) -> str:
    place = f"{finding.file}:{finding.line}"
    return f"{finding.key}  {finding.kind}  {finding.verb} {finding.path}  {place}  {' '.join(finding.message.split())}"


def finding_details(finding: Finding) -> Iterator[str]:
    """Describes a finding with all that is needed to reproduce it."""
    yield finding_line(finding)
    yield curl_command(finding.request)
    yield from (f"Given: {condition}" for condition in finding.state)
    if finding.exceptions:
        yield f"Seen with: {', '.join(finding.exceptions)}"
    if finding.also_at:
        yield f"Also at: {', '.join(finding.also_at)}"
    if finding.script:
        yield "This script signs in, creates the state and shows the bug:"
        yield from finding.script.splitlines()
    if finding.reproducer:
        yield f"This test fails until the bug is fixed. It compiles as {finding.reproducer_file}:"
        yield from finding.reproducer.splitlines()


def _gap_line(number: int, line: Line, source: Sequence[str]) -> str:
    state = f"{line.covered_branches} of {line.branches} branches" if line.is_covered else "not run"
    code = "".join(source[number - 1 : number]).strip()  # empty past the end of the file
    return f"  {number} ({state}): {code}"


def _named(endpoints: Sequence[Endpoint]) -> str:
    if not endpoints:
        return "no endpoint"
    named = ", ".join(endpoint.label for endpoint in endpoints[:_MAX_NAMED_ENDPOINTS])
    others = len(endpoints) - _MAX_NAMED_ENDPOINTS
    return f"{named} and {others} more" if others > 0 else named
