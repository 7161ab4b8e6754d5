"""Turns the results of a search, a test run, a measurement or an audit into changes of the history.

Each function does its slow part at once, in any thread, and returns a quick change for the event loop to apply.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autotest.model.endpoint import Endpoint
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding, Generation
from autotest.report.coverage import Lines
from autotest.report.model import CaseResult, Report
from autotest.workspace.editor.generated_tests import GeneratedTest, id_of
from autotest.workspace.editor.history import (
    EndpointMethods,
    HistoryChange,
    MeasuredFile,
    Measurement,
    MethodLines,
    RecordedEndpoint,
    RecordedFailure,
    RecordedFinding,
    RunHistory,
    endpoint_key,
)
from autotest.workspace.editor.snapshot import ProjectSnapshot


def generation_change(snapshot: ProjectSnapshot, generation: Generation, *, is_aimed: bool) -> HistoryChange:
    """Records a search of `snapshot`. One that was aimed at a few lines clears no earlier result."""
    endpoints = [] if is_aimed else _recorded_endpoints(snapshot, generation.endpoints)
    findings = _recorded_findings(snapshot, generation.findings)
    tests = _tests_by_id(snapshot, [result.endpoint for result in generation.endpoints])
    failures = _recorded_failures(tests, [change for change in generation.changed if not change.is_updated])
    ran = [] if is_aimed else list(tests)
    return lambda history: history.with_endpoints(endpoints, findings).with_test_runs(ran, failures)


def cases_change(snapshot: ProjectSnapshot, cases: Sequence[CaseResult]) -> HistoryChange:
    """Records a run of generated tests."""
    tests = _tests_by_id(snapshot, snapshot.graph.endpoints)
    ran = {id_of(case): case for case in cases if case.result != "skipped"}
    changed_behaviour = [
        ChangedBehaviour(case.class_name, case.method, tests[test_id].file, case.message)
        for test_id, case in ran.items()
        if case.result == "failed" and test_id in tests
    ]
    failures = _recorded_failures(tests, changed_behaviour)
    # A search records a failure with the old and the new value, which says more than JUnit's message alone.
    for test_id in failures.keys() & snapshot.history.failures.keys():
        earlier = snapshot.history.failures[test_id]
        latest = failures[test_id]
        if earlier.checksum == latest.checksum and earlier.change.message == latest.change.message:
            failures[test_id] = earlier
    return lambda history: history.with_test_runs(ran, failures)


def coverage_change(snapshot: ProjectSnapshot, modules: Iterable[str], lines: Lines) -> HistoryChange:
    """Records the coverage of the modules' tests. `lines` must have been measured on the texts of `snapshot`."""
    measurements = {module: _measurement(snapshot, module, lines) for module in modules}
    return lambda history: history.with_measurements(measurements)


def report_change(snapshot: ProjectSnapshot, report: Report, stamp: str) -> HistoryChange:
    """Records an audit's report. What it says of a file that was saved again since is left out, as its lines moved."""
    saved = _without_buffers(snapshot)

    def is_as_audited(file: str) -> bool:
        indexed = saved.graph.index.files.get(file)
        return indexed is not None and indexed.summary.digest == report.source_digests.get(file)

    existing = {endpoint_key(endpoint) for endpoint in saved.graph.endpoints}
    results = [
        result
        for result in report.endpoints
        if endpoint_key(result.endpoint) in existing and is_as_audited(result.endpoint.file)
    ]
    endpoints = _recorded_endpoints(saved, results)
    findings = _recorded_findings(saved, [finding for finding in report.findings if is_as_audited(finding.file)])

    # The results say which tests belong to which endpoint, and the steps below need to know that.
    with_results = replace(saved, history=saved.history.with_endpoints(endpoints, findings=()))
    failures = _recorded_failures(_tests_by_id(with_results, saved.graph.endpoints), report.open_changes)
    steps = [cases_change(with_results, report.cases)]
    if report.coverage:
        lines = {file: measured for file, measured in report.coverage.lines.items() if is_as_audited(file)}
        steps.append(coverage_change(with_results, _wholly_audited_modules(with_results, report), lines))

    def change(history: RunHistory) -> RunHistory:
        for step in steps:
            history = step(history)
        history = history.with_endpoints(endpoints, findings).with_test_runs((), failures)
        return replace(history, report_stamp=stamp)

    return change


def _without_buffers(snapshot: ProjectSnapshot) -> ProjectSnapshot:
    """Gives the project as it is on disk, which is what an audit sees."""
    graph = snapshot.graph.snapshot()
    for file in snapshot.buffers:
        path = graph.root / file
        graph.update(file, path.read_bytes() if path.is_file() else None)
    return replace(snapshot, graph=graph, buffers={})


def _wholly_audited_modules(snapshot: ProjectSnapshot, report: Report) -> set[str]:
    """Gives the modules whose generated tests all ran. After `--api`, what the others cover would look uncovered."""
    ran = {id_of(case) for case in report.cases}
    audited_endpoints = {endpoint_key(result.endpoint) for result in report.endpoints}
    modules = {result.endpoint.module for result in report.endpoints}
    for endpoint in snapshot.graph.endpoints:
        was_left_out = endpoint.module in modules and endpoint_key(endpoint) not in audited_endpoints
        if was_left_out and any(test.id not in ran for test in snapshot.generated_tests(endpoint)):
            modules.remove(endpoint.module)
    return modules


def _measurement(snapshot: ProjectSnapshot, module: str, lines: Lines) -> Measurement:
    """Keeps the module's own files, and those of other modules that its tested endpoints reach."""
    graph = snapshot.graph
    reach = {}
    for endpoint in graph.endpoints:
        if endpoint.module == module and snapshot.generated_tests(endpoint):
            methods = [
                MethodLines(method.file, method.first_line, method.last_line)
                for method in graph.reachable_methods(endpoint)
            ]
            reach[endpoint_key(endpoint)] = EndpointMethods(endpoint.label, tuple(methods))
    reached_files = {method.file for reached in reach.values() for method in reached.methods}
    files = {}
    for file, measured in lines.items():
        indexed = graph.index.files.get(file)
        if indexed is not None and (file in reached_files or indexed.module.name == module):
            files[file] = MeasuredFile(snapshot.fingerprint(file), measured)
    return Measurement(files, reach)


def _tests_by_id(snapshot: ProjectSnapshot, endpoints: Iterable[Endpoint]) -> dict[str, GeneratedTest]:
    return {test.id: test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}


def _recorded_endpoints(snapshot: ProjectSnapshot, results: Iterable[EndpointResult]) -> list[RecordedEndpoint]:
    return [
        RecordedEndpoint(result, snapshot.fingerprint(result.endpoint.file) if result.reason else ())
        for result in results
    ]


def _recorded_findings(snapshot: ProjectSnapshot, findings: Iterable[Finding]) -> list[RecordedFinding]:
    return [RecordedFinding(finding, snapshot.fingerprint(finding.file)) for finding in findings]


def _recorded_failures(
    tests: Mapping[str, GeneratedTest], changes: Iterable[ChangedBehaviour]
) -> dict[str, RecordedFailure]:
    failures = {}
    for change in changes:
        if test := tests.get(id_of(change)):
            failures[test.id] = RecordedFailure(change, test.checksum)
    return failures
