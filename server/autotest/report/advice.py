"""What the user should look at, and do next. The terminal, Markdown and HTML all say the same."""

from typing import NamedTuple

from autotest.model.results import EndpointResult, Reason, Rewrite
from autotest.model.test_naming import TestNaming
from autotest.model.wording import plural
from autotest.report.accepted import ACCEPTED_FILE
from autotest.report.coverage import SCOPES, Counter, Coverage, Scope
from autotest.report.model import Report

NOT_MEASURED = "not measured"
COVERAGE_HEADER = ("Coverage", "Lines", "Branches", "Own tests alone")
EARLIER_NOTE = "This audit did not run them, and they do not count for its verdict."
_LIMITS = {
    "service-stubbed": "a service's method is stubbed, since no request got through it",
    "services-mocked": "the services are mocks",
    "url-security-off": "URL rules, CSRF and token checks are off",
    "interceptors-off": "interceptors are off",
    "web-configuration-off": "method security, converters and JSON settings are off",
    "advice-off": "exception handlers in advice classes are off",
    "body-advice-off": "advice that decodes request bodies is off, so the tests send them plain",
    "database-mocked": "the database is mocked, so no query or constraint runs",
    "aspects-off": "aspects, transactions and caching are off",
}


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
    if stubbed := sum(
        each.outcome == "tested" and "service-stubbed" in (each.limits or ()) for each in report.endpoints
    ):
        counts[0] += f" ({stubbed} only with a stubbed service)"
    total = plural(len(outcomes), "endpoint")
    return f"{total}: {', '.join(counts)}" if counts else total


def left_out(report: Report) -> list[tuple[str, list[EndpointResult]]]:
    """What the tests leave out, in words and the gravest first, each with the endpoints that it holds for."""
    groups: dict[str, list[EndpointResult]] = {code: [] for code in _LIMITS}
    for result in report.endpoints:
        for code in (result.limits or ()) if result.tests else ():
            groups.setdefault(code, []).append(result)
    return [(f"{_LIMITS.get(code, code)} ({code})", results) for code, results in groups.items() if results]


def earlier_summary(report: Report) -> str | None:
    if not report.earlier.endpoints:
        return None
    findings = report.open_earlier_findings
    with_findings = f", with {plural(len(findings), 'finding')}" if findings else ""
    return f"Kept from earlier audits: {plural(len(report.earlier.endpoints), 'other endpoint')}{with_findings}."


def what_was_done(rewrite: Rewrite) -> str:
    done = f"replaced by {rewrite.replaced_by}" if rewrite.replaced_by else rewrite.action
    return f"a refusal became a success; {done}" if rewrite.is_refusal_lost else done


def as_diff(rewrite: Rewrite) -> list[str]:
    """Its old lines, each followed by what took its place."""
    sides = ((sign, text) for each in rewrite.replacements for sign, text in (("-", each.old), ("+", each.new)))
    return [f"{sign} {text}" for sign, text in sides if text is not None]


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
        return _about_changes(report)
    if lost := [rewrite for rewrite in report.rewrites if rewrite.is_refusal_lost]:
        what = f"The request that {lost[0].method} expected to be refused succeeds now"
        return f"{what}: unless that is meant, fix the code and restore the test."
    if report.notices:
        return report.notices[0].remedy
    if report.rewrites:
        return "Review the changes to the tests and commit them."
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


def _about_changes(report: Report) -> str:
    changes = report.open_changes
    first = changes[0]
    what = (
        f"The request that {first.method} expects to be refused succeeds now"
        if first.is_refusal_lost
        else "Behaviour has changed"
    )
    if all(change.is_edited for change in changes):
        return (
            f"{what}: fix the code, or correct the failing tests yourself, since we never rewrite one that you edited."
        )
    depth = "" if _flow_classes(report).isdisjoint(change.class_name for change in changes) else "--depth=application "
    fix = f"fix the code and run again with {depth}--repair" if report.broken_files else "fix the code"
    return f"{what}: {fix}, or run again with {depth}--update if the change is meant."


def _flow_classes(report: Report) -> set[str]:
    return {TestNaming(result.endpoint.controller).flow_class for result in report.endpoints}
