"""One file's diagnostics, from a snapshot. docs/editor.md explains each code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from lsprotocol import types

from autotest.graph.languages import is_kotlin
from autotest.java.syntax import parse
from autotest.lsp.branches import missing_kotlin_outcome, missing_outcome
from autotest.lsp.positions import line_index, start_of_line
from autotest.model.endpoint import Endpoint
from autotest.model.wording import plural
from autotest.report.findings import curl_command
from autotest.workspace.editor.failures import Failure, endpoints_of, failures_caused_in, failures_in, failures_of
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.marks import CoverageMark, gap_groups
from autotest.workspace.editor.snapshot import ProjectSnapshot

_MAX_NAMED_ENDPOINTS = 3  # in one message; the others are counted
_MAX_RELATED_TESTS = 10
_STALE_PREFIX = "Stale, as this code has changed since: "


@dataclass(frozen=True, slots=True)
class _RelatedLine:
    file: str
    line: int
    message: str


@dataclass(frozen=True, slots=True, kw_only=True)
class _Issue:
    """A diagnostic before it has its positions and its severity."""

    code: str
    message: str
    line: int
    last_line: int | None = None
    is_serious: bool = False
    is_stale: bool = False
    related: tuple[_RelatedLine, ...] = ()


def diagnostics_of(
    snapshot: ProjectSnapshot, file: str, marks: dict[int, CoverageMark], level: str
) -> list[types.Diagnostic]:
    """`level` is the `diagnostics` setting. A file that is not open gets only its findings and failures."""
    if level == "off":
        return []
    issues = [*_findings(snapshot, file), *_failing_tests(snapshot, file), *_changed_lines(snapshot, file)]
    for endpoint in snapshot.graph.endpoints_in(file) if snapshot.history.failures else ():
        if failures := failures_of(snapshot, endpoint):
            issues.append(_failure_issue(failures, snapshot.graph.site_of(endpoint).mapping.line, where=endpoint.label))
    if file in snapshot.buffers:
        for endpoint in snapshot.graph.endpoints_in(file):
            issues += _endpoint_issues(snapshot, endpoint)
        issues += _coverage_gaps(snapshot, file, marks)
    return [_to_diagnostic(snapshot, file, issue, level) for issue in issues]


def _findings(snapshot: ProjectSnapshot, file: str) -> Iterator[_Issue]:
    for placed in snapshot.findings_in(file):
        finding = placed.finding
        endpoints = _name_some([f"{finding.verb} {finding.path}", *finding.also_at])
        paragraphs = [f"{endpoints}: {finding.message}"]
        paragraphs += [f"Given: {state}" for state in finding.state]
        paragraphs.append(curl_command(finding.request))
        if placed.is_stale:
            paragraphs.insert(1, "This code has changed since, and has not been tried again.")
        yield _Issue(code=finding.kind, message="\n".join(paragraphs), line=placed.line, is_serious=True)


def _failing_tests(snapshot: ProjectSnapshot, file: str) -> Iterator[_Issue]:
    """A class that does not compile or start fails in the same way throughout, which is said once."""
    failures = failures_in(snapshot, file)
    if broken := [failure for failure in failures if failure.is_broken]:
        yield _failure_issue(broken, broken[0].test.name_line)
    yield from (_failure_issue([each], each.test.name_line) for each in failures if not each.is_broken)


def _changed_lines(snapshot: ProjectSnapshot, file: str) -> Iterator[_Issue]:
    for lines, failures in failures_caused_in(snapshot, file).items():
        labels = [endpoint.label for endpoint in endpoints_of(snapshot, failures)]
        yield _failure_issue(failures, lines.first, lines.last, _name_some(labels))


def _failure_issue(failures: Sequence[Failure], line: int, last_line: int | None = None, where: str = "") -> _Issue:
    """Leads with a failure that has an old and a new value, if any has."""
    first = min(failures, key=lambda failure: failure.change.old is None)
    tests = first.test.method if len(failures) == 1 else plural(len(failures), "test")
    verb = "fails" if len(failures) == 1 else "fail"
    related = [
        _RelatedLine(each.test.file, each.test.name_line, f"{each.lead}: {each.test.method}") for each in failures
    ]
    return _Issue(
        code="broken-tests" if first.is_broken else "changed-behaviour",
        message=f"{first.lead}: {tests}{f' of {where}' if where else ''} now {verb}.",
        line=line,
        last_line=last_line,
        is_serious=True,
        related=tuple(related[:_MAX_RELATED_TESTS]) if where else (),
    )


def _endpoint_issues(snapshot: ProjectSnapshot, endpoint: Endpoint) -> Iterator[_Issue]:
    line = snapshot.graph.site_of(endpoint).mapping.line
    tests = snapshot.generated_tests(endpoint)
    if issue := _why_not_tested(snapshot, endpoint, line, has_tests=bool(tests)):
        yield issue
    elif not tests and not snapshot.own_tests(endpoint):
        yield _Issue(code="untested-endpoint", message=f"No test requests {endpoint.label}.", line=line)


def _why_not_tested(snapshot: ProjectSnapshot, endpoint: Endpoint, line: int, *, has_tests: bool) -> _Issue | None:
    """Explains an endpoint that the last search left blocked, or with tests only of its refusals."""
    recorded = snapshot.history.endpoints.get(endpoint_key(endpoint))
    if recorded is None or recorded.result.reason is None:
        return None
    reason = recorded.result.reason
    if recorded.result.outcome == "blocked":
        code = "blocked-endpoint"
    elif recorded.result.outcome == "partial" and has_tests:
        code = "partial-endpoint"
    else:
        return None
    return _Issue(
        code=code,
        message=f"{endpoint.label} [{reason.code}]: {reason.with_remedy}",
        line=line,
        is_stale=snapshot.has_method_changed(endpoint.file, line, recorded.fingerprint),
        related=(_RelatedLine(reason.file, reason.line or 1, reason.message),) if reason.file else (),
    )


def _coverage_gaps(snapshot: ProjectSnapshot, file: str, marks: dict[int, CoverageMark]) -> Iterator[_Issue]:
    """Only gaps behind endpoints that have tests count. For the others, `untested-endpoint` says it once."""
    groups = [group for group in gap_groups(snapshot, file, marks) if marks[group[0]].reached_by]
    if not groups:
        return
    source = snapshot.text(file).encode("utf-8", "replace")
    missing = (
        partial(missing_kotlin_outcome, source)
        if is_kotlin(file)
        else partial(missing_outcome, parse(source).root_node)
    )
    lines = {number: mark.line for number, mark in marks.items()}
    for group in groups:
        mark = marks[group[0]]
        if mark.line.is_covered:
            code = "partial-branch"
            gap = missing(group[0], lines.get)
        else:
            code = "uncovered-lines"
            amount = "this line" if len(group) == 1 else f"these {len(group)} lines"
            gap = f"No measured test runs {amount}"
        message = f"{gap}. Reached by {_name_some(mark.reached_by)}."
        yield _Issue(code=code, message=message, line=group[0], last_line=group[-1], is_stale=mark.is_stale)


def _name_some(labels: Sequence[str]) -> str:
    named = ", ".join(labels[:_MAX_NAMED_ENDPOINTS])
    others = len(labels) - _MAX_NAMED_ENDPOINTS
    return f"{named} and {others} more" if others > 0 else named


def _severity(issue: _Issue, level: str) -> types.DiagnosticSeverity:
    if issue.is_stale:
        return types.DiagnosticSeverity.Hint
    if issue.is_serious:
        return types.DiagnosticSeverity.Warning
    if level == "all" or issue.code == "blocked-endpoint":
        return types.DiagnosticSeverity.Information
    return types.DiagnosticSeverity.Hint


def _to_diagnostic(snapshot: ProjectSnapshot, file: str, issue: _Issue, level: str) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(start_of_line(snapshot, each.file, each.line), each.message)
        for each in issue.related
    ]
    return types.Diagnostic(
        range=line_index(snapshot, file).span(issue.line, issue.last_line),
        message=_STALE_PREFIX + issue.message if issue.is_stale else issue.message,
        severity=_severity(issue, level),
        code=issue.code,
        source="autotest",
        related_information=related or None,
    )
