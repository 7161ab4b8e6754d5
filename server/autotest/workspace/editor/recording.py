"""Turns the results of a search, a test run, a measurement or an audit into changes of the history.

Each function does its slow part at once, in any thread, and returns a quick change for the event loop to apply.
"""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from autotest.model.endpoint import Endpoint
from autotest.model.failure_messages import compared_values
from autotest.model.results import ChangedBehaviour, EndpointResult, Finding, Generation
from autotest.report.coverage import Lines
from autotest.report.model import CaseResult, Report
from autotest.workspace.call_rows import call_rows
from autotest.workspace.editor.causes import RecentChanges
from autotest.workspace.editor.disk_state import ModuleOnDisk, stamp_of, with_dependencies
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
from autotest.workspace.editor.marks import marks_of
from autotest.workspace.editor.snapshot import ProjectSnapshot

_BEST_FIRST = ("skipped", "passed", "failed")
_LONGEST_MESSAGE = 1000
_MAX_CAUSES = 5  # of one failure, the latest first

_Tests = Mapping[str, tuple[Endpoint, GeneratedTest]]  # by id


def generation_change(
    snapshot: ProjectSnapshot, generation: Generation, written: Mapping[str, str], *, is_aimed: bool
) -> HistoryChange:
    """Records a search of `snapshot`, which would write those files. One aimed at a few lines clears no result."""
    endpoints = [] if is_aimed else _recorded_endpoints(snapshot, generation.endpoints)
    findings = _recorded_findings(snapshot, generation.findings)
    after = snapshot.with_texts(written)
    tests = _tests_by_id(after, [result.endpoint for result in generation.endpoints])
    failures = _recorded_failures(after, tests, [change for change in generation.changed if not change.is_updated])
    passed = {id_of(test) for result in generation.endpoints for test in result.tests} & tests.keys() - failures.keys()
    passes = {test_id: after.basis_of(tests[test_id][1].file) for test_id in passed}
    return lambda history: history.with_endpoints(endpoints, findings).with_test_runs(passes, failures)


def cases_change(snapshot: ProjectSnapshot, cases: Sequence[CaseResult]) -> HistoryChange:
    """Records a run of generated tests on the texts of `snapshot`."""
    tests = _tests_by_id(snapshot, snapshot.graph.endpoints)
    passes = {}
    changes = []
    for test_id, case in one_case_for_each_test(cases, [test for _, test in tests.values()]).items():
        file = tests[test_id][1].file
        if case.result == "passed":
            passes[test_id] = snapshot.basis_of(file)
        elif case.result == "failed":
            old, new = compared_values(case.message)
            message = case.message[:_LONGEST_MESSAGE]
            changes.append(ChangedBehaviour(case.class_name, case.method, file, message, old, new))
    failures = _recorded_failures(snapshot, tests, changes)
    return lambda history: history.with_test_runs(passes, failures)


def one_case_for_each_test(cases: Iterable[CaseResult], tests: Iterable[GeneratedTest]) -> dict[str, CaseResult]:
    """A test has failed if one of its cases has, or its class as a whole, which is reported without a method."""
    worst = {id_of(case): case for case in sorted(cases, key=lambda case: _BEST_FIRST.index(case.result))}
    found = {test: worst.get(test.id) or worst.get(f"{test.class_name}#") for test in tests}
    return {test.id: replace(case, method=test.method) for test, case in found.items() if case}


def worker_coverage_change(snapshot: ProjectSnapshot, module: str, lines: Lines, keeps_own: bool) -> HistoryChange:
    """With `keeps_own`, unchanged methods keep what the build measured with the user's own tests."""
    for file, measured in lines.items() if keeps_own else ():
        for number, mark in marks_of(snapshot, file).items():
            if number in measured and not mark.is_stale:
                measured[number] = max(measured[number], mark.line)
    return coverage_change(snapshot, [module], lines)


def retried_finding_change(snapshot: ProjectSnapshot, recorded: RecordedFinding, *, is_fixed: bool) -> HistoryChange:
    """Records a run of the finding's reproducer."""
    finding = recorded.finding
    line = snapshot.line_map(finding.file, recorded.fingerprint).nearest_line(finding.line)
    is_in_place = bool(line and snapshot.has_method_changed(finding.file, line, recorded.fingerprint))
    retried = replace(recorded, is_fixed=is_fixed, is_fixed_in_place=is_fixed and is_in_place)
    if line and not is_fixed:
        retried = RecordedFinding(replace(finding, line=line), snapshot.fingerprint(finding.file))

    def change(history: RunHistory) -> RunHistory:
        is_still_there = history.findings.get(finding.key) == recorded  # a search may have renewed or dropped it
        return replace(history, findings=history.findings | {finding.key: retried}) if is_still_there else history

    return change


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
    tests = _tests_by_id(with_results, saved.graph.endpoints)
    failures = _recorded_failures(with_results, tests, report.open_changes)
    current = _tests_as_audited(saved, report, tests, written_ns=int(stamp.split()[1]))
    current -= {test_id for test_id in current if _has_failed_on_this_code(saved, tests[test_id][1])}
    cases = [case for case in report.cases if case.result == "failed" or id_of(case) in current]
    steps = [cases_change(with_results, cases)]
    if report.coverage:
        lines = {file: measured for file, measured in report.coverage.lines.items() if is_as_audited(file)}
        steps.append(coverage_change(with_results, _wholly_audited_modules(with_results, report), lines))

    def change(history: RunHistory) -> RunHistory:
        for step in steps:
            history = step(history)
        history = history.with_endpoints(endpoints, findings).with_test_runs({}, failures)
        return replace(history, report_stamp=stamp)

    return change


def _without_buffers(snapshot: ProjectSnapshot) -> ProjectSnapshot:
    """Gives the project as it is on disk, which is what an audit sees."""
    graph = snapshot.graph.snapshot()
    for file in snapshot.buffers:
        path = graph.root / file
        graph.update(file, path.read_bytes() if path.is_file() else None)
    return replace(snapshot, graph=graph, buffers={})


def _tests_as_audited(saved: ProjectSnapshot, report: Report, tests: _Tests, written_ns: int) -> set[str]:
    """Gives the tests for which nothing that they depend on has changed since the report was written."""
    graph = saved.graph
    digests = {name: file.summary.digest for name, file in graph.index.files.items()}
    changed = [graph.layout.module_of(file) for file, _ in digests.items() ^ report.source_digests.items()]
    changed_modules = {module.name for module in changed if module}
    unchanged = set()
    for name, on_disk in saved.disk.items():
        stamps = [stamp_of(graph.root / file) for file in on_disk.generated_files]
        newest = max([on_disk.newest_resource_ns, *(int(stamp.split()[1]) for stamp in stamps if stamp)])
        if newest <= written_ns and changed_modules.isdisjoint(with_dependencies(graph.layout, name)):
            unchanged.add(name)
    # The audit may have run repaired or new copies, which it then held back.
    is_held = {*report.broken_files, *(file for result in report.endpoints for file in _held_files(result, tests))}
    return {id for id, (endpoint, test) in tests.items() if endpoint.module in unchanged and test.file not in is_held}


def _has_failed_on_this_code(snapshot: ProjectSnapshot, test: GeneratedTest) -> bool:
    """Then an audit that saw it pass ran on a copy from before the last save."""
    has_failed = snapshot.failure_of(test) is not None
    return has_failed and snapshot.history.failures[test.id].basis == snapshot.basis_of(test.file)


def _held_files(result: EndpointResult, tests: _Tests) -> list[str]:
    return [test.file for test in result.tests if id_of(test) not in tests]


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
    """Keeps the lines of the module's own files, and of those of other modules that its endpoints reach.

    Every file that it depends on has its fingerprint there, by which the next change is found.
    """
    graph = snapshot.graph
    reach = {}
    reached_files = set()
    for endpoint in (each for each in graph.endpoints if each.module == module):
        methods = [
            MethodLines(each.file, each.first_line, each.last_line) for each in graph.reachable_methods(endpoint)
        ]
        reached_files |= {method.file for method in methods}
        if snapshot.generated_tests(endpoint):
            rows = call_rows(graph, endpoint)
            counted = dict.fromkeys(MethodLines(row.file, row.first_line, row.last_line) for row in rows if row.file)
            reach[endpoint_key(endpoint)] = EndpointMethods(endpoint.label, tuple(methods), tuple(counted))
    modules = set(with_dependencies(graph.layout, module))
    files = {}
    for file, indexed in graph.index.files.items():
        is_marked = file in reached_files or indexed.module.name == module
        if is_marked or indexed.module.name in modules:
            files[file] = MeasuredFile(snapshot.fingerprint(file), lines.get(file, {}) if is_marked else {})
    return Measurement(files, reach, dict(snapshot.disk.get(module, ModuleOnDisk()).resource_fingerprints))


def _tests_by_id(snapshot: ProjectSnapshot, endpoints: Iterable[Endpoint]) -> _Tests:
    return {test.id: (endpoint, test) for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}


def _recorded_endpoints(snapshot: ProjectSnapshot, results: Iterable[EndpointResult]) -> list[RecordedEndpoint]:
    return [
        RecordedEndpoint(result, snapshot.fingerprint(result.endpoint.file) if result.reason else ())
        for result in results
    ]


def _recorded_findings(snapshot: ProjectSnapshot, findings: Iterable[Finding]) -> list[RecordedFinding]:
    return [RecordedFinding(finding, snapshot.fingerprint(finding.file)) for finding in findings]


def _recorded_failures(
    snapshot: ProjectSnapshot, tests: _Tests, changes: Iterable[ChangedBehaviour]
) -> dict[str, RecordedFailure]:
    recent_changes = functools.cache(functools.partial(RecentChanges, snapshot))
    failures = {}
    for change in (each for each in changes if id_of(each) in tests):
        endpoint, test = tests[id_of(change)]
        earlier = snapshot.history.failures[test.id] if snapshot.failure_of(test) else None
        basis = snapshot.basis_of(test.file)
        if earlier and (earlier.basis == basis or earlier.change.message == change.message):
            causes = earlier.causes  # nothing that was edited since has made a difference
        else:
            causes = (*recent_changes(endpoint.module).behind(endpoint), *(earlier.causes if earlier else ()))
        failures[test.id] = RecordedFailure(change, test.checksum, basis, causes[:_MAX_CAUSES])
    return failures
