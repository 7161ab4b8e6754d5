"""Turns the results of the worker, of Maven and of an audit into changes of the evidence.

Each function does its slow part at once, in any thread, and returns the quick change for the event loop to apply.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autotest.lsp.evidence import (
    Evidence,
    MeasuredFile,
    Measurement,
    Reach,
    SeenEndpoint,
    SeenFailure,
    SeenFinding,
    key_of,
)
from autotest.lsp.generated_tests import GeneratedTest, id_of
from autotest.lsp.snapshot import Snapshot, stamp_of
from autotest.model.endpoint import Endpoint
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding, Generation
from autotest.report.coverage import Lines
from autotest.report.folder import DATA_FILE
from autotest.report.model import CaseResult, Report

Change = Callable[[Evidence], Evidence]


def with_generation(snapshot: Snapshot, generation: Generation, *, is_whole: bool) -> Change:
    """`snapshot` is the one that was searched. A search aimed at a few lines clears no earlier result."""
    endpoints = _seen_endpoints(snapshot, generation.endpoints) if is_whole else []
    findings = _seen_findings(snapshot, generation.findings)
    tests = _tests_of(snapshot, [result.endpoint for result in generation.endpoints])
    failures = _seen_failures(tests, [change for change in generation.changed if not change.is_updated])
    return lambda evidence: evidence.with_endpoints(endpoints, findings).with_runs(tests if is_whole else (), failures)


def with_cases(snapshot: Snapshot, cases: Sequence[CaseResult]) -> Change:
    tests = _tests_of(snapshot, snapshot.graph.endpoints)
    ran = {id_of(case): case for case in cases if case.result != "skipped"}
    changes = [
        ChangedBehaviour(case.class_name, case.method, tests[name].file, case.message)
        for name, case in ran.items()
        if case.result == "failed" and name in tests
    ]
    failures = _seen_failures(tests, changes)
    # What the worker found out about a failure, the old and the new value, says more than JUnit's message.
    for name in failures.keys() & snapshot.evidence.failures.keys():
        known = snapshot.evidence.failures[name]
        if known.checksum == failures[name].checksum and known.change.message == failures[name].change.message:
            failures[name] = known
    return lambda evidence: evidence.with_runs(ran, failures)


def with_coverage(snapshot: Snapshot, modules: Iterable[str], lines: Lines) -> Change:
    """`lines` must have been measured on the texts of `snapshot`."""
    measurements = {module: _measurement(snapshot, module, lines) for module in modules}
    return lambda evidence: evidence.with_measurements(measurements)


def with_report(snapshot: Snapshot, report: Report, stamp: str) -> Change:
    """An audit saw the files on disk. What it says of one that has changed since has no lines to stand on."""
    graph = snapshot.graph.snapshot()
    for file in snapshot.buffers:
        path = graph.root / file
        graph.update(file, path.read_bytes() if path.is_file() else None)
    saved = replace(snapshot, graph=graph, buffers={})

    def is_as_audited(file: str) -> bool:
        known = graph.index.files.get(file)
        return known is not None and known.summary.digest == report.source_digests.get(file)

    current = {key_of(endpoint) for endpoint in graph.endpoints}
    results = [
        each for each in report.endpoints if key_of(each.endpoint) in current and is_as_audited(each.endpoint.file)
    ]
    endpoints = _seen_endpoints(saved, results)
    findings = _seen_findings(saved, [finding for finding in report.findings if is_as_audited(finding.file)])
    saved = replace(saved, evidence=saved.evidence.with_endpoints(endpoints, ()))
    failures = _seen_failures(_tests_of(saved, graph.endpoints), report.open_changes)
    changes: list[Change] = [with_cases(saved, report.cases)]
    if report.coverage:
        lines = {file: found for file, found in report.coverage.lines.items() if is_as_audited(file)}
        changes.append(with_coverage(saved, _wholly_audited(saved, report), lines))

    def change(evidence: Evidence) -> Evidence:
        for step in changes:
            evidence = step(evidence)
        return replace(evidence.with_endpoints(endpoints, findings).with_runs((), failures), report_stamp=stamp)

    return change


def report_stamp(folder: Path) -> str:
    return stamp_of(folder / DATA_FILE)


def _wholly_audited(snapshot: Snapshot, report: Report) -> set[str]:
    """The modules whose generated tests all ran. After `--api`, lines that the others cover would look uncovered."""
    ran = {id_of(case) for case in report.cases}
    modules = {result.endpoint.module for result in report.endpoints}
    audited = {key_of(result.endpoint) for result in report.endpoints}
    left_out = [each for each in snapshot.graph.endpoints if each.module in modules and key_of(each) not in audited]
    return modules - {
        each.module for each in left_out if any(test.id not in ran for test in snapshot.generated_tests(each))
    }


def _measurement(snapshot: Snapshot, module: str, lines: Lines) -> Measurement:
    graph = snapshot.graph
    reach = {
        key_of(endpoint): Reach(
            endpoint.label,
            tuple((each.file, each.first_line, each.last_line) for each in graph.reachable_methods(endpoint)),
        )
        for endpoint in graph.endpoints
        if endpoint.module == module and snapshot.generated_tests(endpoint)
    }
    reached = {file for each in reach.values() for file, _, _ in each.methods}
    known = graph.index.files
    wanted = [file for file in lines if file in known and (file in reached or known[file].module.name == module)]
    return Measurement({file: MeasuredFile(snapshot.fingerprint(file), lines[file]) for file in wanted}, reach)


def _tests_of(snapshot: Snapshot, endpoints: Iterable[Endpoint]) -> dict[str, GeneratedTest]:
    return {test.id: test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}


def _seen_endpoints(snapshot: Snapshot, results: Iterable[EndpointResult]) -> list[SeenEndpoint]:
    return [SeenEndpoint(each, snapshot.fingerprint(each.endpoint.file) if each.reason else ()) for each in results]


def _seen_findings(snapshot: Snapshot, findings: Iterable[Finding]) -> list[SeenFinding]:
    return [SeenFinding(finding, snapshot.fingerprint(finding.file)) for finding in findings]


def _seen_failures(tests: Mapping[str, GeneratedTest], changes: Iterable[ChangedBehaviour]) -> dict[str, SeenFailure]:
    named = {id_of(change): change for change in changes}
    return {name: SeenFailure(change, tests[name].checksum) for name, change in named.items() if name in tests}
