"""`report.sarif`: findings, changed behaviour and blocked endpoints for code-scanning views (SARIF 2.1.0)."""

import posixpath
from pathlib import Path
from urllib.parse import quote

from autotest import __version__
from autotest.model.results import Finding
from autotest.report.findings import KINDS, curl_command
from autotest.report.json_report import Json
from autotest.report.model import Report

_RULES = {
    **{kind: (description, "error") for kind, description in KINDS.items()},
    "changed-behaviour": ("A generated test that passed when it was written fails now.", "error"),
    "blocked-endpoint": ("No passing test could be written for an endpoint.", "note"),
}


def folder_in_repository(project: Path) -> str:
    """The project's path from the top of its git repository, where code-scanning views start their paths."""
    project = project.resolve()
    top = next((folder for folder in (project, *project.parents) if (folder / ".git").exists()), project)
    return "/".join(project.relative_to(top).parts)


def report_sarif(report: Report) -> Json:
    """Accepted findings are left out, because GitHub ignores SARIF's suppressions and would show them as open."""
    folder = report.folder_in_repository
    results = [_finding(finding, folder) for finding in report.open_findings]
    for change in report.open_changes:
        line = _line_of(f" {change.method}(", report.test_files.get(change.file, ""))
        results.append(_result("changed-behaviour", f"{change.method}: {change.message}", folder, change.file, line))
    for result in report.endpoints:
        if result.outcome == "blocked" and (reason := result.reason):
            place = (reason.file, reason.line) if reason.file else (result.endpoint.file, result.endpoint.line)
            message = f"{result.endpoint.label}: {reason.with_remedy}"
            results.append(_result("blocked-endpoint", message, folder, *place))
    rules = [
        {"id": name, "shortDescription": {"text": description}, "defaultConfiguration": {"level": level}}
        for name, (description, level) in _RULES.items()
    ]
    driver = {"name": "spring-autotest", "version": __version__, "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    }


def _finding(finding: Finding, folder: str) -> Json:
    parts = (f"{finding.verb} {finding.path}: {finding.message}", *finding.state, curl_command(finding.request))
    result = _result(finding.kind, "\n".join(parts), folder, finding.file, finding.line)
    result["partialFingerprints"] = {"autotestKey/v1": finding.key}
    return result


def _result(rule: str, message: str, folder: str, file: str, line: int | None) -> Json:
    uri = quote(posixpath.normpath(posixpath.join(folder, file)))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line or 1, 1)}}
    text = message.replace("](", "] (")  # SARIF viewers turn [text](target) into a link
    text = text.replace("{", "{{").replace("}", "}}")  # and {0} into an argument
    return {
        "ruleId": rule,
        "level": _RULES[rule][1],
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }


def _line_of(needle: str, text: str) -> int:
    return text.count("\n", 0, max(text.find(needle), 0)) + 1
