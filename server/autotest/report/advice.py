"""What the user should look at, and do next. The terminal, Markdown and HTML all say the same."""

from typing import NamedTuple

from autotest.model.results import EndpointResult, Reason
from autotest.model.test_naming import TestNaming
from autotest.model.wording import plural
from autotest.report.accepted import ACCEPTED_FILE
from autotest.report.coverage import SCOPES, Counter, Coverage, Scope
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
    rows = [_scope_row(report, report.coverage, scope) for scope in SCOPES]
    diff = report.diff_totals
    if diff:
        rows.append(CoverageRow("changed lines", str(diff.lines), str(diff.branches), before=""))
    return rows


def _scope_row(report: Report, coverage: Coverage, scope: Scope) -> CoverageRow:
    name = f"{scope} (target)" if scope == report.targets.scope else scope
    measured = coverage.totals(scope)
    own_coverage = report.own_coverage
    if own_coverage is None:
        return CoverageRow(name, str(measured.lines), str(measured.branches), before=NOT_MEASURED)
    before = own_coverage.totals(scope)
    return CoverageRow(
        name,
        lines=_with_gain(measured.lines, before.lines),
        branches=_with_gain(measured.branches, before.branches),
        before=f"{before.lines.rounded} / {before.branches.rounded}",
    )


def _with_gain(measured: Counter, before: Counter) -> str:
    if not measured.total:
        return str(measured)
    return f"{measured}, {measured.covered - before.covered:+}"


def outcome_summary(report: Report) -> str:
    """Gives a text such as `3 endpoints: 2 tested, 1 blocked`."""
    outcomes = [result.outcome for result in report.endpoints]
    counts = []
    for outcome in ("tested", "partial", "blocked", "unverified"):
        if outcome in outcomes:
            counts.append(f"{outcomes.count(outcome)} {outcome}")
    total = plural(len(outcomes), "endpoint")
    return f"{total}: {', '.join(counts)}" if counts else total


def mutation_summary(report: Report) -> str | None:
    mutation = report.mutation
    if mutation is None:
        return None
    parts = [f"{mutation.count('killed')} of {plural(len(mutation.mutants), 'mutant')} killed"]
    undecided = mutation.count("undecided")
    if undecided:
        parts.append(f"{undecided} timed out or crashed")
    parts.append(f"{len(mutation.survivors)} left")
    return ", ".join(parts)


def by_reason(report: Report) -> list[tuple[Reason, list[EndpointResult]]]:
    """Groups the endpoints that are not `tested`, so that one cause is told once."""
    groups: dict[Reason, list[EndpointResult]] = {}
    for result in report.endpoints:
        if result.reason and result.outcome != "tested":
            groups.setdefault(result.reason, []).append(result)
    return sorted(groups.items(), key=_blocked_then_largest)


def _blocked_then_largest(group: tuple[Reason, list[EndpointResult]]) -> tuple[bool, int]:
    _, results = group
    return results[0].outcome != "blocked", -len(results)


def next_step(report: Report) -> str:
    """The one most useful thing for the user to do next."""
    if report.open_changes:
        has_flow = not _flow_classes(report).isdisjoint(change.class_name for change in report.open_changes)
        flags = "--depth=application --update" if has_flow else "--update"
        return f"Behaviour has changed: fix the code, or run again with {flags} if the change is meant."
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


def _flow_classes(report: Report) -> set[str]:
    return {TestNaming(result.endpoint.controller).flow_class for result in report.endpoints}
