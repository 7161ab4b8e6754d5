"""Puts what the steps of an audit found into one report."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from autotest.audit.generating import blocked
from autotest.audit.model.counting import with_model_tests
from autotest.audit.options import AuditOptions
from autotest.audit.plan import AuditPlan
from autotest.audit.rounds import Rounds
from autotest.audit.shards.branch_recount import shard_attachments
from autotest.build.verification import Verification
from autotest.graph.project import ProjectGraph
from autotest.graph.unused_settings import unused_settings
from autotest.model.endpoint import Endpoint
from autotest.model.java_types import simple_name
from autotest.model.results import ChangedBehaviour, Generation, Reason, WrittenTest
from autotest.model.test_naming import class_name_of, declared_class
from autotest.model.wording import plural
from autotest.report.access import in_order
from autotest.report.findings import merge_findings
from autotest.report.json_report import coverage_json, to_text
from autotest.report.model import CaseResult, Report, endpoint_id, endpoint_order
from autotest.system.project_settings import read_project_settings
from autotest.workspace.call_rows import call_rows
from autotest.workspace.drafts import is_test_class, listed_tests

_NOT_IN_BUILD = Reason(
    "not-in-build",
    "The top build file leaves out this endpoint's module.",
    "Pass the profile or property that adds the module (-- -PNAME), or audit the module's own folder.",
)
_SESSION_INFO = re.compile(rb"<sessioninfo [^>]*/>")  # the machine's name and the time


def base_report(
    plan: AuditPlan, options: AuditOptions, generations: Iterable[Generation], test_files: Mapping[str, str]
) -> Report:
    """Makes a report of all that is known without a test run."""
    graph = plan.graph
    left_out = [endpoint for endpoint in plan.endpoints if endpoint.module not in plan.modules]
    parts = [*generations, *(blocked([each], plan.unbuilt.get(each.module, _NOT_IN_BUILD)) for each in left_out)]
    findings = merge_findings(finding for part in parts for finding in part.findings)
    was_asked_not_to_run = bool(plan.endpoints) and not options.run_maven
    return Report(
        graph.root.name,
        targets=options.targets,
        seed=options.seed,
        shard=plan.shard,
        endpoints=sorted(
            (with_model_tests(result, test_files) for part in parts for result in part.endpoints), key=endpoint_order
        ),
        calls={endpoint_id(endpoint): call_rows(graph, endpoint) for endpoint in plan.endpoints},
        diff_lines=plan.diff_lines,
        access=in_order(each for part in parts for each in part.access),
        findings=findings,
        changed=[change for part in parts for change in part.changed],
        orphans=list(dict.fromkeys(test for part in parts for test in part.orphans)),
        warnings=[
            *map(str, graph.problems),
            *_untested_repositories(plan.needing_application),
            *unused_settings(graph, read_project_settings(graph.root)),
            *(warning for part in parts for warning in part.warnings),
        ],
        unfinished=["The tests were not run by the build, as asked."] if was_asked_not_to_run else [],
        wants_verdict=options.run_maven and bool(plan.endpoints),
        test_files=dict(sorted(test_files.items())),
        sources=_sources(graph, {*plan.reachable, *(finding.file for finding in findings)}),
        source_digests=graph.source_digests(),
    )


def _untested_repositories(endpoints: Sequence[Endpoint]) -> list[str]:
    names = ", ".join(sorted({simple_name(each.controller) for each in endpoints}))
    served = f"Spring Data REST serves {plural(len(endpoints), 'endpoint')} for {names}."
    return [f"{served} They are tested only with --depth=application."] if endpoints else []


def full_report(rounds: Rounds, results: Generation) -> Report:
    """Makes the report of an audit whose rounds are over."""
    generator = rounds.generator
    report = base_report(generator.plan, generator.options, [results], generator.drafts.files)
    report.unfinished += [f"The module {module} could not be compiled." for module in generator.plan.unbuilt]
    report.rounds = rounds.history
    report.coverage = rounds.coverage
    report.mutation = rounds.mutation
    report.own_lines = rounds.own_test_lines
    report.model = generator.model.summary() if generator.model else None
    report.warnings += [*rounds.warnings, *rounds.checker.warnings]
    report.orphans += _tests_without_controller(
        generator.plan.graph, rounds.build.digests.keys() - generator.drafts.replaced.keys()
    )
    if generator.options.only_gaps and not report.test_files and rounds.own_tests and not generator.plan.unbuilt:
        report.unfinished = ["The search found nothing to add to the project's own tests."]
        report.wants_verdict = False
    if rounds.failure:
        _mark_unverified(report, Reason(rounds.failure.code, rounds.failure.message, rounds.failure.remedy))
    elif rounds.verification:
        _add_verification(report, rounds.verification)
        uncompiled = {error.file for error in rounds.verification.compile_errors} | {
            each.file for each in rounds.verification.broken_tests
        }
        report.changed = _merged_changes(report.changed, rounds.checker.changes(rounds.verification), uncompiled)
    return report


def attachments(rounds: Rounds) -> Iterator[tuple[str, str | bytes]]:
    """Yields the name and the content of each further file for the report folder. Text is still to be redacted."""
    yield from rounds.logs.items()
    for number, coverage in rounds.measurements.items():
        yield f"coverage-iteration-{number}.json", to_text(coverage_json(coverage)).encode()
    if rounds.verification:
        for path in rounds.verification.coverage_xml:
            yield path.name, _SESSION_INFO.sub(b"", path.read_bytes())
        if rounds.generator.plan.shard:
            yield from shard_attachments(rounds.verification, rounds.own_tests, rounds.generator.modules.values())
    if rounds.generator.model:
        for name, text in rounds.generator.model.review_files.items():
            yield name, text.encode()


def _add_verification(report: Report, verification: Verification) -> None:
    cases = [CaseResult(case.class_name, case.method, case.outcome, case.message) for case in verification.cases]
    report.cases = sorted(cases)
    report.warnings += verification.warnings
    if verification.crash:
        report.unfinished.append(f"The test JVM did not finish: {verification.crash}")
    elif verification.not_run:
        report.unfinished.append(f"The build did not run {', '.join(verification.not_run)}.")
    if verification.rejections:
        report.unfinished.append(f"The project's {verification.rejections[0].plugin} rejects the generated tests.")


def _merged_changes(
    from_search: list[ChangedBehaviour], from_build: list[ChangedBehaviour], uncompiled: set[str]
) -> list[ChangedBehaviour]:
    """The build decides which tests fail, but the search describes the old and the new value better.

    Only the search sees into a file that does not compile.
    """
    seen_through = [change for change in from_search if change.file in uncompiled]
    from_build = [
        *seen_through,
        *(each for each in from_build if all(each.file != other.file for other in seen_through)),
    ]
    by_test = {(change.file, change.method): change for change in from_search}
    failing = []
    for change in from_build:
        described = by_test.get((change.file, change.method), change)
        failing.append(replace(described, is_updated=False))
    failing_tests = {(change.file, change.method) for change in failing}
    updated = [change for test, change in by_test.items() if change.is_updated and test not in failing_tests]
    return failing + updated


def _mark_unverified(report: Report, reason: Reason) -> None:
    report.unfinished.append(reason.message)
    report.endpoints = [
        replace(result, outcome="unverified", reason=reason) if result.tests else result for result in report.endpoints
    ]


def _sources(graph: ProjectGraph, files: Iterable[str]) -> dict[str, str]:
    sources = {}
    for file in sorted(files):
        text = graph.source_of(file)
        if text is not None:
            sources[file] = text
    return sources


def _tests_without_controller(graph: ProjectGraph, files: Iterable[str]) -> Iterator[WrittenTest]:
    """Yields the tests of the generated classes whose name holds that of no controller."""
    controllers = {re.split(r"[.$]", endpoint.controller)[-1] for endpoint in graph.endpoints}
    for file in sorted(filter(is_test_class, files)):
        path = graph.root / file
        if any(name in class_name_of(file) for name in controllers) or not path.is_file():
            continue
        text = path.read_text("utf-8", "replace")
        for method in sorted(listed_tests(text)):
            yield WrittenTest(declared_class(file, text), method, file, is_success=False)
