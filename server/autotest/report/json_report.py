"""`report.json`: the format that scripts rely on. Fields are added, never renamed or dropped."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from autotest import __version__
from autotest.model.errors import AutotestError
from autotest.model.results import Access, EndpointResult, Finding
from autotest.report.coverage import SCOPES, Coverage, gaps, select
from autotest.report.findings import curl_command, reproducer_path, script_path
from autotest.report.model import Mutation, Report

VERSION = 1
Json = dict[str, Any]


def to_text(document: object) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def report_json(report: Report) -> Json:
    verdict = report.verdict
    counts = {result: report.count(result) for result in ("passed", "failed", "skipped")}
    return {
        "version": VERSION,
        "status": verdict.status,
        "explanation": verdict.explanation,
        "tool": __version__,
        "project": report.project,
        "seed": report.seed,
        "shard": str(report.shard) if report.shard else None,
        "targets": asdict(report.targets),
        "tests": {"run": len(report.cases), **counts},
        "coverage": _scopes(report.coverage),
        "coverage_before": _scopes(report.own_coverage),
        "changed_lines": _changed_lines(report),
        "rounds": [asdict(each) for each in report.rounds],
        "endpoints": [_endpoint(result) for result in report.endpoints],
        "access": [_access(each) for each in report.access],
        "findings": [_finding(finding) for finding in report.open_findings],
        "accepted_findings": [
            {**_finding(finding), "accepted_because": report.accepted[finding.key]}
            for finding in report.findings
            if finding.key in report.accepted
        ],
        "changed_behaviour": [asdict(change) for change in report.changed],
        "rewritten_tests": [asdict(rewrite) for rewrite in report.rewrites],
        "earlier": _earlier(report),
        "failures": [asdict(case) for case in report.cases if case.result == "failed"],
        "orphaned_tests": [asdict(test) for test in report.orphans],
        "mutation": _mutation(report.mutation) if report.mutation else None,
        "model": report.model,
        "notices": [asdict(notice) for notice in report.notices],
        "warnings": report.warnings,
        "files": sorted(report.test_files),
    }


def coverage_json(coverage: Coverage) -> Json:
    """`coverage-iteration-N.json`: the totals, and what is left in the code that the endpoints reach."""
    left = [
        {"file": file, "line": number, **coverage.lines[file][number]._asdict()}
        for file, number in sorted(gaps(coverage.within("reachable")))
    ]
    return {"version": VERSION, "coverage": _scopes(coverage), "gaps": left}


def read_findings(folder: Path) -> list[Finding]:
    """The open findings of the report in `folder`, and after them those that it keeps of earlier audits."""
    path = folder / "report.json"
    try:
        document = json.loads(path.read_bytes())
        earlier = document.get("earlier") or {"findings": []}
        return TypeAdapter(list[Finding]).validate_python(document["findings"] + earlier["findings"])
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise AutotestError("report-unreadable", f"{path} is missing or damaged.", "Run 'autotest audit'.") from None


def _earlier(report: Report) -> Json | None:
    if not report.earlier.endpoints:
        return None
    return {
        "endpoints": [_endpoint(result) for result in report.earlier.endpoints],
        "findings": [_finding(finding) for finding in report.open_earlier_findings],
    }


def _scopes(coverage: Coverage | None) -> Json | None:
    return {scope: asdict(coverage.totals(scope)) for scope in SCOPES} if coverage else None


def _changed_lines(report: Report) -> Json | None:
    if report.coverage is None or report.diff_lines is None or report.diff_totals is None:
        return None
    left = sorted(gaps(select(report.coverage.lines, report.diff_lines)))
    return {**asdict(report.diff_totals), "gaps": [{"file": file, "line": line} for file, line in left]}


def _mutation(mutation: Mutation) -> Json:
    return {
        "total": len(mutation.mutants),
        "killed": mutation.count("killed"),
        "undecided": mutation.count("undecided"),
        "survivors": [asdict(mutant) for mutant in mutation.survivors],
    }


def _endpoint(result: EndpointResult) -> Json:
    names = ("verb", "path", "controller", "method", "module", "file", "line")
    return {
        **{name: getattr(result.endpoint, name) for name in names},
        "outcome": result.outcome,
        "tests": len(result.tests),
        "context": result.context,
        "limits": None if result.limits is None else list(result.limits),
        "reason": asdict(result.reason) if result.reason else None,
        "test_methods": [f"{test.class_name}#{test.method}" for test in result.tests],
        "example": asdict(result.example) if result.example else None,
    }


def _access(access: Access) -> Json:
    return {
        "verb": access.endpoint.verb,
        "path": access.endpoint.path,
        "caller": access.caller,
        "status": access.status,
        "allowed": access.is_allowed,
        "module": access.endpoint.module,
    }


def _finding(finding: Finding) -> Json:
    return {
        **asdict(finding),
        "curl": curl_command(finding.request),
        "reproducer_path": reproducer_path(finding),
        "script_path": script_path(finding),
    }
