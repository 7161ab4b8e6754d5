"""Puts what the steps found into one report."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice

from autotest.audit.generating import blocked
from autotest.audit.options import AuditOptions
from autotest.audit.plan import Plan
from autotest.audit.rounds import Rounds
from autotest.audit.shards.classes import shard_attachments
from autotest.build.verification import Verification
from autotest.graph.calls.reach import CallNode
from autotest.graph.project import ProjectGraph
from autotest.model.results import Generation, Reason, WrittenTest
from autotest.report.findings import merge_findings
from autotest.report.json_report import coverage_json, to_text
from autotest.report.model import Call, CaseResult, Report, endpoint_id, endpoint_order
from autotest.workspace.coverage_lines import lines_of
from autotest.workspace.drafts import class_of, is_test_class, listed_tests, qualified_name

MOST_CALLS = 300  # rows of one call tree
_NOT_IN_BUILD = Reason(
    "not-in-build",
    "The top pom does not build this endpoint's module.",
    "Pass the profile that adds the module (-- -PNAME), or audit the module's own folder.",
)
_SESSION_INFO = re.compile(rb"<sessioninfo [^>]*/>")  # the machine's name and the time


def base_report(
    plan: Plan, options: AuditOptions, generations: Iterable[Generation], files: Mapping[str, str]
) -> Report:
    """All that is known without a test run."""
    graph = plan.graph
    found = [*generations, blocked([each for each in plan.endpoints if each.module not in plan.modules], _NOT_IN_BUILD)]
    findings = merge_findings(finding for each in found for finding in each.findings)
    shown = sorted({*plan.reachable, *(finding.file for finding in findings)})
    return Report(
        graph.root.name,
        options.targets,
        options.seed,
        plan.shard,
        endpoints=sorted((result for each in found for result in each.endpoints), key=endpoint_order),
        calls=_calls(plan),
        diff_lines=plan.diff_lines,
        findings=findings,
        changed=[change for each in found for change in each.changed],
        orphans=list(dict.fromkeys(test for each in found for test in each.orphans)),
        warnings=[*map(str, graph.problems), *(warning for each in found for warning in each.warnings)],
        unfinished=[] if options.run_maven or not plan.endpoints else ["The tests were not run with Maven, as asked."],
        wants_verdict=options.run_maven and bool(plan.endpoints),
        test_files=dict(sorted(files.items())),
        sources={file: text for file in shown if (text := graph.source_of(file)) is not None},
        source_digests={name: file.summary.digest for name, file in sorted(graph.index.files.items())},
    )


def full_report(rounds: Rounds, generations: Iterable[Generation]) -> Report:
    generator = rounds.generator
    report = base_report(generator.plan, generator.options, generations, generator.drafts.files)
    report.rounds, report.coverage, report.mutation = rounds.history, rounds.coverage, rounds.mutation
    report.own_lines = lines_of(rounds.own.coverage) if rounds.own and rounds.own.coverage else None
    report.model = generator.model.summary() if generator.model else None
    report.warnings += [*rounds.warnings, *rounds.checker.warnings]
    report.orphans += _tests_without_controller(generator.plan.graph, rounds.build.digests)
    if generator.options.only_gaps and not report.test_files and rounds.own:
        report.unfinished, report.wants_verdict = ["The search found nothing to add to the project's own tests."], False
    if rounds.failure:
        _mark_unverified(report, Reason(rounds.failure.code, rounds.failure.message, rounds.failure.remedy))
    elif rounds.verification:
        _add_verification(report, rounds, rounds.verification)
    return report


def attachments(rounds: Rounds) -> Iterator[tuple[str, str | bytes]]:
    """By name in the report folder. Text is still to be redacted."""
    yield from rounds.logs.items()
    for number, coverage in rounds.measurements.items():
        yield f"coverage-iteration-{number}.json", to_text(coverage_json(coverage)).encode()
    if rounds.verification:
        for path in rounds.verification.coverage_xml:
            yield path.name, _SESSION_INFO.sub(b"", path.read_bytes())
        if rounds.generator.plan.shard:
            yield from shard_attachments(rounds.verification, rounds.own, rounds.generator.modules.values())
    if model := rounds.generator.model:
        yield from ((name, text.encode()) for name, text in model.review_files.items())


def _add_verification(report: Report, rounds: Rounds, verification: Verification) -> None:
    report.cases = sorted(CaseResult(c.class_name, c.method, c.outcome, c.message) for c in verification.cases)
    report.warnings += verification.warnings
    # Maven has the last word on what fails; the search tells the old and the new value better.
    known = {(change.file, change.method): change for change in report.changed}
    failing = [
        replace(known.get((c.file, c.method), c), is_updated=False) for c in rounds.checker.changes(verification)
    ]
    names = {(change.file, change.method) for change in failing}
    report.changed = failing + [change for name, change in known.items() if change.is_updated and name not in names]
    if verification.crash:
        report.unfinished.append(f"The test JVM did not finish: {verification.crash}")
    elif verification.not_run:
        report.unfinished.append(f"Maven did not run {', '.join(verification.not_run)}.")
    if verification.rejections:
        report.unfinished.append(f"The project's {verification.rejections[0].plugin} rejects the generated tests.")


def _mark_unverified(report: Report, reason: Reason) -> None:
    report.unfinished.append(reason.message)
    report.endpoints = [
        replace(result, outcome="unverified", reason=reason) if result.tests else result for result in report.endpoints
    ]


def _tests_without_controller(graph: ProjectGraph, files: Iterable[str]) -> Iterator[WrittenTest]:
    controllers = {re.split(r"[.$]", endpoint.controller)[-1] for endpoint in graph.endpoints}
    for file in sorted(filter(is_test_class, files)):
        if not any(name in class_of(file) for name in controllers) and (graph.root / file).is_file():
            text = (graph.root / file).read_text("utf-8", "replace")
            names = sorted(listed_tests(text))
            yield from (WrittenTest(qualified_name(file, text), name, file, False) for name in names)


def _calls(plan: Plan) -> dict[str, list[Call]]:
    def rows(node: CallNode, depth: int) -> Iterator[Call]:
        spans = [(m.first_line, m.last_line) for m in methods if m.file == node.file]
        around = [span for span in spans if span[0] <= node.line <= span[1] and not node.boundary]
        note = node.boundary or ("see above" if node.is_repeated else "")
        yield Call(depth, node.label, node.file, *max(around), note) if around else Call(depth, node.label, note=note)
        for call in node.calls:
            yield from rows(call, depth + 1)

    calls = {}
    for endpoint in plan.endpoints:
        methods = plan.graph.reachable_methods(endpoint)
        calls[endpoint_id(endpoint)] = list(islice(rows(plan.graph.call_tree(endpoint), 0), MOST_CALLS))
    return calls
