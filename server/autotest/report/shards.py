"""Joins the reports of shards into the report that one run would have given."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from autotest.model.errors import AutotestError
from autotest.report.access import in_order
from autotest.report.coverage import SCOPES, Coverage, Lines, join_lines, join_numbers
from autotest.report.findings import merge_findings
from autotest.report.model import Mutation, Report, Round, endpoint_order

T = TypeVar("T")


def check_shards(reports: Sequence[Report]) -> None:
    """A missing shard would drop its endpoints from every denominator, and could turn a failure into a pass."""
    shards = [report.shard for report in reports if report.shard]
    if len(shards) < len(reports):
        raise _refusal("One of the reports is not a shard's.", "Run every audit with --shard=I/N.")
    count = shards[0].count
    plans = {(shard.count, shard.plan) for shard in shards}
    settings = {(report.targets, report.seed) for report in reports}
    if len(plans) > 1 or len(settings) > 1:
        raise _refusal("The shards are not of one audit.", "Run them all on one commit, with the same flags.")
    indexes = [shard.index for shard in shards]
    repeated = [index for index in indexes if indexes.count(index) > 1]
    if repeated:
        raise _refusal(f"Shard {repeated[0]}/{count} is given twice.", "Name each report folder once.")
    missing = [f"{index}/{count}" for index in range(1, count + 1) if index not in indexes]
    if missing:
        raise _refusal(f"No report of shard {', '.join(missing)}.", f"Name the report folders of all {count} shards.")


def join_reports(reports: Sequence[Report], recounted: Lines) -> Report:
    """`recounted` holds exact figures for the lines whose branches several shards covered in part."""
    reports = sorted(reports, key=lambda report: report.shard.index if report.shard else 0)
    working = [report for report in reports if report.endpoints]
    coverage = _coverage(working, recounted)
    own = [report.own_lines for report in working if report.own_lines is not None]
    diffs = [report.diff_lines for report in reports if report.diff_lines is not None]
    joined = replace(
        reports[0],
        shard=None,
        endpoints=sorted((result for report in reports for result in report.endpoints), key=endpoint_order),
        calls={key: calls for report in reports for key, calls in report.calls.items()},
        cases=sorted({case for report in reports for case in report.cases}),
        coverage=coverage,
        own_lines=join_lines(own) if own else None,
        diff_lines=join_numbers(diffs) if diffs else None,
        findings=merge_findings(finding for report in reports for finding in report.findings),
        changed=_distinct(change for report in reports for change in report.changed),
        orphans=_distinct(test for report in reports for test in report.orphans),
        rewrites=sorted(
            _distinct(rewrite for report in reports for rewrite in report.rewrites),
            key=lambda rewrite: not rewrite.is_refusal_lost,
        ),
        broken_files=_distinct(file for report in reports for file in report.broken_files),
        mutation=_mutation(working),
        model=_model_usage(reports),
        notices=_distinct(notice for report in reports for notice in report.notices),
        warnings=_distinct(warning for report in reports for warning in report.warnings),
        wants_verdict=any(report.wants_verdict for report in reports),
        unfinished=_distinct(why for report in reports for why in report.unfinished),
        test_files={file: text for report in reports for file, text in report.test_files.items()},
        source_digests={file: digest for report in reports for file, digest in report.source_digests.items()},
        sources={file: text for report in reports for file, text in report.sources.items()},
        access=in_order(each for report in reports for each in report.access),
        hint=next((report.hint for report in reports if report.hint), None),
    )
    last = max((each.number for report in reports for each in report.rounds), default=0)
    reached = coverage.totals(joined.targets.scope) if coverage else None
    joined.rounds = [Round(last, len(joined.cases), reached)] if last else []
    return joined


def shared_partly(reports: Sequence[Report]) -> set[str]:
    """The files that must be counted again: several shards each covered some of the branches of one line."""
    measurements = [report.coverage.lines for report in reports if report.coverage]
    files = set()
    for file, lines in join_lines(measurements).items():
        for number, line in lines.items():
            if line.state == "partly":
                by_shard = [each.get(file, {}).get(number) for each in measurements]
                contributors = [each for each in by_shard if each and each.covered_branches > 0]
                if len(contributors) > 1:
                    files.add(file)
    return files


def _coverage(reports: Sequence[Report], recounted: Lines) -> Coverage | None:
    parts = [report.coverage for report in reports if report.coverage]
    if not parts or len(parts) < len(reports):
        return None
    scopes = {scope: join_numbers(part.scopes[scope] for part in parts) for scope in SCOPES}
    return Coverage(join_lines([*(part.lines for part in parts), recounted]), scopes)


def _mutation(reports: Sequence[Report]) -> Mutation | None:
    parts = [report.mutation for report in reports if report.mutation]
    return Mutation.of(mutant for part in parts for mutant in part.mutants) if parts else None


def _model_usage(reports: Sequence[Report]) -> dict[str, object] | None:
    joined: dict[str, object] = {}
    for report in reports:
        for name, value in (report.model or {}).items():
            known = joined.get(name)
            if isinstance(known, int) and isinstance(value, int):
                joined[name] = known + value
            else:
                joined[name] = known or value
    return joined or None


def _distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


def _refusal(message: str, remedy: str) -> AutotestError:
    return AutotestError("shards-mismatch", message, remedy)
