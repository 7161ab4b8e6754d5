"""What the user should look at, and do next. The terminal, Markdown and HTML all say the same."""

import json
from typing import NamedTuple

from autotest.model.results import EndpointResult, Finding, Reason
from autotest.model.wording import plural
from autotest.report.accepted import ACCEPTED_FILE
from autotest.report.coverage import SCOPES, Counter
from autotest.report.model import Report

NOT_MEASURED = "not measured"
COVERAGE_HEADER = ("Coverage", "Lines", "Branches", "Own tests alone")


class CoverageRow(NamedTuple):
    """One row of the coverage table, as text."""

    name: str
    lines: str
    branches: str
    before: str  # the project's own tests


def coverage_rows(report: Report) -> list[CoverageRow]:
    if report.coverage is None:
        return []
    rows, own = [], report.own_coverage
    for scope in SCOPES:
        now, before = report.coverage.totals(scope), own.totals(scope) if own else None
        rows.append(
            CoverageRow(
                f"{scope} (target)" if scope == report.targets.scope else scope,
                _with_gain(now.lines, before.lines if before else None),
                _with_gain(now.branches, before.branches if before else None),
                f"{before.lines.rounded} / {before.branches.rounded}" if before else NOT_MEASURED,
            )
        )
    if diff := report.diff_totals:
        rows.append(CoverageRow("changed lines", str(diff.lines), str(diff.branches), ""))
    return rows


def _with_gain(now: Counter, before: Counter | None) -> str:
    return f"{now}, {now.covered - before.covered:+}" if before and now.total else str(now)


def outcome_summary(report: Report) -> str:
    outcomes = [result.outcome for result in report.endpoints]
    counts = ((name, outcomes.count(name)) for name in ("tested", "partial", "blocked", "unverified"))
    parts = ", ".join(f"{count} {name}" for name, count in counts if count)
    return plural(len(outcomes), "endpoint") + (f": {parts}" if parts else "")


def mutation_summary(report: Report) -> str | None:
    if (mutation := report.mutation) is None:
        return None
    summary = f"{mutation.count('killed')} of {plural(len(mutation.mutants), 'mutant')} killed"
    undecided = f", {mutation.count('undecided')} timed out or crashed" if mutation.count("undecided") else ""
    return f"{summary}{undecided}, {len(mutation.survivors)} left"


def by_reason(report: Report) -> list[tuple[Reason, list[EndpointResult]]]:
    """Endpoints that are not `tested`, grouped so that one cause is told once; the blocked ones first."""
    groups: dict[Reason, list[EndpointResult]] = {}
    for result in report.endpoints:
        if result.reason and result.outcome != "tested":
            groups.setdefault(result.reason, []).append(result)
    return sorted(groups.items(), key=lambda group: (group[1][0].outcome != "blocked", -len(group[1])))


def next_step(report: Report) -> str:
    """The one most useful thing for the user to do next."""
    if report.open_changes:
        return "Behaviour has changed: fix the code, or run again with --update if the change is meant."
    if report.notices:
        return report.notices[0].remedy
    if report.open_findings:
        return f"Fix each finding, or accept it in {ACCEPTED_FILE}."
    for reason, results in by_reason(report):
        if results[0].outcome != "partial":
            return reason.remedy
    if not report.endpoints:
        return "Nothing to do."
    if report.coverage is None and not report.targets.allow_unmeasured:
        return "Run again with coverage, or pass --allow-unmeasured-pass."
    if report.verdict.status != "PASSED":
        return "See the uncovered lines in report.html; example values in autotest.toml can help to reach them."
    return "Review the tests and commit them."


def accepting_line(finding: Finding) -> str:
    """A JSON string is a TOML string too."""
    return f'{json.dumps(finding.key, ensure_ascii=False)} = "why this is accepted"'
