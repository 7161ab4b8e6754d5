"""One file's diagnostics, from a snapshot. docs/editor.md explains each code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsprotocol import types

from autotest.java.syntax import parse
from autotest.lsp.branches import missing_outcome
from autotest.lsp.evidence import key_of
from autotest.lsp.generated_tests import SUFFIX, GeneratedTest
from autotest.lsp.marks import Mark, gap_groups
from autotest.lsp.snapshot import Snapshot
from autotest.model.endpoint import Endpoint
from autotest.model.results import ChangedBehaviour, Finding
from autotest.report.findings import curl_command
from autotest.report.model import plural

_MOST_NAMED = 3
_STALE = "Stale, as this code has changed since: "


@dataclass(frozen=True, slots=True)
class Remark:
    code: str
    message: str
    first_line: int
    last_line: int
    is_serious: bool = False
    is_stale: bool = False
    related: tuple[tuple[str, int, str], ...] = ()  # file, line and text


def diagnostics_of(snapshot: Snapshot, file: str, marks: dict[int, Mark], level: str) -> list[types.Diagnostic]:
    """A file that is not open gets only the serious ones."""
    if level == "off":
        return []
    remarks = [*_findings(snapshot, file), *_failing_tests(snapshot, file)]
    if file in snapshot.buffers:
        remarks += [each for endpoint in snapshot.graph.endpoints_in(file) for each in _endpoint(snapshot, endpoint)]
        remarks += _gaps(snapshot, file, marks)
    return [_to_diagnostic(snapshot, file, remark, level) for remark in remarks]


def findings_in(snapshot: Snapshot, file: str) -> Iterator[tuple[Finding, int, bool]]:
    """Each open finding whose line is still there, with that line and whether it is stale."""
    for key, seen in snapshot.evidence.findings.items():
        is_wanted = seen.finding.file == file and key not in snapshot.accepted
        if is_wanted and (line := snapshot.drift(file, seen.fingerprint).now(seen.finding.line)):
            yield seen.finding, line, snapshot.has_changed(file, line, seen.fingerprint)


def failure_of(snapshot: Snapshot, test: GeneratedTest) -> ChangedBehaviour | None:
    seen = snapshot.evidence.failures.get(test.id)
    return seen.change if seen and seen.checksum == test.checksum else None


def _findings(snapshot: Snapshot, file: str) -> Iterator[Remark]:
    for finding, line, is_stale in findings_in(snapshot, file):
        paragraphs = [
            f"{_names([f'{finding.verb} {finding.path}', *finding.also_at])}: {finding.message}",
            *(f"Given: {state}" for state in finding.state),
            curl_command(finding.request),
        ]
        yield Remark(finding.kind, "\n".join(paragraphs), line, line, is_serious=True, is_stale=is_stale)


def _failing_tests(snapshot: Snapshot, file: str) -> Iterator[Remark]:
    changes = [seen.change for seen in snapshot.evidence.failures.values()] if file.endswith(SUFFIX) else []
    for class_name in {change.class_name for change in changes if change.file == file}:
        for test in snapshot.tests_in(file, class_name):
            if change := failure_of(snapshot, test):
                yield Remark("changed-behaviour", _difference(change), test.name_line, test.name_line, is_serious=True)


def _difference(change: ChangedBehaviour) -> str:
    if change.old is None or change.new is None:
        return f"{change.method} now fails: {change.message}"
    return f"{change.method} now fails: it recorded {change.old}, and gets {change.new}."


def _endpoint(snapshot: Snapshot, endpoint: Endpoint) -> Iterator[Remark]:
    line = snapshot.graph.site_of(endpoint).mapping.line
    tests = snapshot.generated_tests(endpoint)
    seen = snapshot.evidence.endpoints.get(key_of(endpoint))
    reason = seen.result.reason if seen else None
    if seen and reason and (seen.result.outcome == "blocked" or (seen.result.outcome == "partial" and tests)):
        yield Remark(
            f"{seen.result.outcome}-endpoint",
            f"{endpoint.label} [{reason.code}]: {reason.message} {reason.remedy}",
            line,
            line,
            is_stale=snapshot.has_changed(endpoint.file, line, seen.fingerprint),
            related=((reason.file, reason.line or 1, reason.message),) if reason.file else (),
        )
    elif not tests and not snapshot.own_tests(endpoint):
        yield Remark("untested-endpoint", f"No test requests {endpoint.label}.", line, line)
    if failing := [(test, change) for test in tests if (change := failure_of(snapshot, test))]:
        related = tuple((test.file, test.first_line, _difference(change)) for test, change in failing)
        message = f"{endpoint.label} no longer does what {plural(len(failing), 'test')} recorded."
        yield Remark("changed-behaviour", message, line, line, is_serious=True, related=related)


def _gaps(snapshot: Snapshot, file: str, marks: dict[int, Mark]) -> Iterator[Remark]:
    """Only behind endpoints that have tests: of the others, `untested-endpoint` says it once."""
    groups = [group for group in gap_groups(snapshot, file, marks) if marks[group[0]].reached_by]
    if not groups:
        return
    root = parse(snapshot.lines(file).text.encode("utf-8", "replace")).root_node
    lines = {number: mark.line for number, mark in marks.items()}
    for group in groups:
        mark = marks[group[0]]
        if mark.line.is_covered:
            code, gap = "partial-branch", missing_outcome(root, group[0], lines.get)
        else:
            amount = "this line" if len(group) == 1 else f"these {len(group)} lines"
            code, gap = "uncovered-lines", f"No measured test runs {amount}"
        yield Remark(code, f"{gap}. Reached by {_names(mark.reached_by)}.", group[0], group[-1], is_stale=mark.is_stale)


def _names(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _MOST_NAMED} more" if len(labels) > _MOST_NAMED else ""
    return ", ".join(labels[:_MOST_NAMED]) + more


def _to_diagnostic(snapshot: Snapshot, file: str, remark: Remark, level: str) -> types.Diagnostic:
    severity = types.DiagnosticSeverity.Hint
    if remark.is_serious and not remark.is_stale:
        severity = types.DiagnosticSeverity.Warning
    elif not remark.is_stale and (level == "all" or remark.code == "blocked-endpoint"):
        severity = types.DiagnosticSeverity.Information
    related = [
        types.DiagnosticRelatedInformation(snapshot.location(at, line), text) for at, line, text in remark.related
    ]
    return types.Diagnostic(
        range=snapshot.lines(file).span(remark.first_line, remark.last_line),
        message=_STALE * remark.is_stale + remark.message,
        severity=severity,
        code=remark.code,
        source="autotest",
        related_information=related or None,
    )
