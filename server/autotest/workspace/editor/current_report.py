"""The report as the editor has it: the last audit's, with the results and figures that the history holds now."""

import contextlib
import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path

from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import EndpointResult, WrittenTest
from autotest.render.junit.stored_names import names_a_success
from autotest.report.coverage import Coverage, Lines, Scope, join_numbers, select
from autotest.report.findings import merge_findings, reproducer_path, script_path
from autotest.report.folder import DEFAULT_REPORT_FOLDER, read_report
from autotest.report.html import EditorFigures, report_html
from autotest.report.model import EarlierResults, Report, endpoint_id, endpoint_order
from autotest.report.redacted import redacted
from autotest.system.cache_folder import cache_folder
from autotest.system.project_settings import read_project_settings
from autotest.system.redaction import Redactor
from autotest.system.safe_files import write_files
from autotest.workspace.call_rows import call_rows
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.marks import coverage_of, marks_of, measured_files
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.tally import tally_of


@dataclass(frozen=True, slots=True)
class ReportPage:
    path: Path  # in the cache folder, beside the files that it links to
    html: str


def page_folder(root: Path) -> Path:
    return cache_folder("editor") / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def write_current_report(snapshot: ProjectSnapshot) -> ReportPage:
    """It blocks. The audit's own files stay as they are."""
    root = snapshot.graph.root
    audit = None
    with contextlib.suppress(AutotestError):  # there is none, or a damaged one
        audit = read_report(root / DEFAULT_REPORT_FOLDER)
    report = redacted(_current(snapshot, audit or Report(root.name)), Redactor.for_project(root))
    covered = {endpoint_id(each): found for each in snapshot.graph.endpoints if (found := coverage_of(snapshot, each))}
    tally = tally_of(snapshot)
    figures = EditorFigures(
        passed=tally.passed,
        failed=tally.failed,
        not_run=tally.not_run,
        tested_endpoints=tally.tested,
        audit_status=audit.verdict.status if audit else None,
        totals={name: coverage.totals for name, coverage in covered.items()},
        is_coverage_stale=any(coverage.is_stale for coverage in covered.values()),
    )
    files = {"report.html": report_html(report, figures)}
    for finding in report.open_findings:
        attached = ((reproducer_path(finding), finding.reproducer), (script_path(finding), finding.script))
        files |= {path: text for path, text in attached if path and text}
    write_files(page_folder(root), files)
    return ReportPage(page_folder(root) / "report.html", files["report.html"])


def _current(snapshot: ProjectSnapshot, audit: Report) -> Report:
    graph = snapshot.graph
    results = sorted((_result_of(snapshot, endpoint) for endpoint in graph.endpoints), key=endpoint_order)
    calls = {endpoint_id(endpoint): call_rows(graph, endpoint) for endpoint in graph.endpoints}
    files = {recorded.finding.file for recorded in snapshot.history.findings.values()}
    findings = [replace(each.finding, line=each.line) for file in files for each in snapshot.findings_in(file)]
    findings += [each.finding for key, each in snapshot.history.findings.items() if key in snapshot.accepted]
    files |= {call.file for rows in calls.values() for call in rows if call.file}
    tests = dict.fromkeys(test for endpoint in graph.endpoints for test in snapshot.generated_tests(endpoint))
    return replace(
        audit,
        endpoints=results,
        calls=calls,
        coverage=_coverage(snapshot),
        findings=merge_findings(findings),
        accepted=dict(snapshot.accepted),
        changed=[change for test in tests if (change := snapshot.failure_of(test))],
        sources={file: snapshot.text(file) for file in sorted(files) if file in graph.index.files},
        test_files={test.file: snapshot.text(test.file) for test in tests},
        # These go by the line numbers of the audit's time, or are among the above.
        own_lines=None,
        diff_lines=None,
        earlier=EarlierResults(),
    )


def _result_of(snapshot: ProjectSnapshot, endpoint: Endpoint) -> EndpointResult:
    tests = tuple(
        WrittenTest(test.class_name, test.method, test.file, names_a_success(test.method))
        for test in snapshot.generated_tests(endpoint)
    )
    recorded = snapshot.history.endpoints.get(endpoint_key(endpoint))
    if recorded and bool(recorded.result.tests) == bool(tests):
        return replace(recorded.result, endpoint=endpoint, tests=tests)
    if not tests:
        return EndpointResult(endpoint, "unverified")
    return EndpointResult(endpoint, "tested" if any(test.is_success for test in tests) else "partial", tests=tests)


def _coverage(snapshot: ProjectSnapshot) -> Coverage | None:
    """Has the scopes of an audit of the measured modules."""
    graph, measurements = snapshot.graph, snapshot.history.measurements
    files = {file for measurement in measurements.values() for file in measurement.files}
    lines: Lines = {file: {n: mark.line for n, mark in marks_of(snapshot, file).items()} for file in sorted(files)}
    if not any(lines.values()):
        return None
    settings = read_project_settings(graph.root)
    endpoints = [
        each for each in graph.endpoints if each.module in measurements and not settings.excludes(each.verb, each.path)
    ]
    methods = {method for endpoint in endpoints for method in graph.reachable_methods(endpoint)}
    reached = join_numbers({method.file: range(method.first_line, method.last_line + 1)} for method in methods)
    controllers = {graph.file_of(each.controller, each.module) or each.file for each in endpoints}
    scopes: dict[Scope, dict[str, list[int]]] = {
        "controllers": join_numbers({file: lines.get(file, ())} for file in controllers),
        "reachable": join_numbers([select(lines, reached)]),
        "module": join_numbers({file: lines[file]} for file in measured_files(snapshot)),
    }
    return Coverage(lines, scopes)
