"""Code actions and lenses. They only name commands, so offering them costs next to nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsprotocol import types

from autotest.graph.index.sources import simple_name
from autotest.lsp.navigation import endpoints_for, failures_at
from autotest.lsp.positions import line_index
from autotest.model.endpoint import Endpoint
from autotest.model.test_naming import is_generated_test
from autotest.model.wording import plural
from autotest.workspace.editor.failures import endpoints_of
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.marks import EndpointCoverage, coverage_of, gap_groups, marks_of
from autotest.workspace.editor.snapshot import ProjectSnapshot, TestState

GENERATE_ENDPOINT = "autotest.generateEndpointTests"
GENERATE_CONTROLLER = "autotest.generateControllerTests"
AUDIT_MODULE = "autotest.auditModule"
DIFF = "autotest.diff"
CANCEL = "autotest.cancel"
COVER_LINE = "autotest.coverLine"
UPDATE_TESTS = "autotest.updateTests"
REPAIR_TESTS = "autotest.repairTests"
RUN_TESTS = "autotest.runTests"
JUMP = "autotest.jump"
FIX_FINDING = "autotest.fixFinding"
OPEN_REPRODUCER = "autotest.openReproducer"
ACCEPT_FINDING = "autotest.acceptFinding"
SHOW_REPORT = "autotest.showReport"
OPEN_FROM_REPORT = "autotest.openFromReport"

_MAX_ACCEPT_OFFERS = 4  # for single endpoints, at a line that changed many


@dataclass(frozen=True, slots=True)
class _Offer:
    title: str
    command: str  # empty for a lens that only shows a text
    endpoint: Endpoint | None = None  # one of the several that the line concerns


def code_actions(snapshot: ProjectSnapshot, file: str, line: int) -> list[types.CodeAction]:
    """Gives the actions at a line. All are quick fixes, the one kind that every editor lists at the cursor."""
    commands = [_command(snapshot, file, line, offer) for offer in _action_offers(snapshot, file, line)]
    return [types.CodeAction(title=each.title, kind=types.CodeActionKind.QuickFix, command=each) for each in commands]


def code_lenses(snapshot: ProjectSnapshot, file: str) -> list[types.CodeLens]:
    """Gives the lenses above each mapping in a file."""
    by_line: dict[int, list[Endpoint]] = {}
    for endpoint in snapshot.graph.endpoints_in(file):
        by_line.setdefault(snapshot.graph.site_of(endpoint).mapping.line, []).append(endpoint)
    lenses = []
    for line in sorted(by_line):
        span = line_index(snapshot, file).span(line)
        for offer in _lens_offers(snapshot, by_line[line]):
            lenses.append(types.CodeLens(range=span, command=_command(snapshot, file, line, offer)))
    return lenses


def _action_offers(snapshot: ProjectSnapshot, file: str, line: int) -> Iterator[_Offer]:
    endpoints = endpoints_for(snapshot, file, line)
    yield from _failure_offers(snapshot, file, line)
    if finding := next((placed.finding for placed in snapshot.findings_in(file) if placed.line == line), None):
        if finding.reproducer and finding.reproducer_file:
            is_there = bool(snapshot.text(finding.reproducer_file).strip())
            yield _Offer(f"{'Open the' if is_there else 'Add a'} test that reproduces this finding", OPEN_REPRODUCER)
        yield _Offer("Accept this finding", ACCEPT_FINDING)
        yield _Offer("Ask the model to fix this finding", FIX_FINDING)
    if is_generated_test(file) or file not in snapshot.graph.index.files:
        return
    if _may_lack_a_test(snapshot, file, line):
        yield _Offer("Cover this branch with a test", COVER_LINE)
    if endpoints:
        yield _Offer(f"Generate tests for {_labels(endpoints)}", GENERATE_ENDPOINT)
    for name, site in snapshot.graph.controllers_in(file).items():
        # The whole controller is offered on its header, and inside any of its handlers.
        last_line = site.declaration.end_line if endpoints else site.name.line
        if site.declaration.line <= line <= last_line:
            title = f"Generate tests for {simple_name(name)} ({plural(len(site.endpoints), 'endpoint')})"
            yield _Offer(title, GENERATE_CONTROLLER)


def _failure_offers(snapshot: ProjectSnapshot, file: str, line: int) -> Iterator[_Offer]:
    """A call of a mock that was changed fails a test as changed behaviour does, so a repair is always offered."""
    failures = failures_at(snapshot, file, line)
    changed = endpoints_of(snapshot, [failure for failure in failures if not failure.is_broken])
    for endpoint in changed[:_MAX_ACCEPT_OFFERS]:
        yield _Offer(f"Accept the changed behaviour of {endpoint.label}", UPDATE_TESTS, endpoint)
    if len(changed) > 1:
        yield _Offer(f"Accept the changed behaviour of all {len(changed)} endpoints", UPDATE_TESTS)
    if endpoints_of(snapshot, failures):
        yield _Offer("Repair the tests after a refactoring", REPAIR_TESTS)


def _may_lack_a_test(snapshot: ProjectSnapshot, file: str, line: int) -> bool:
    """True in a gap, and on a line that an endpoint reaches and that has not been measured as it is now."""
    marks = marks_of(snapshot, file)
    if any(group[0] <= line <= group[-1] for group in gap_groups(snapshot, file, marks)):
        return True
    around = [method for method in snapshot.methods(file) if method.first <= line <= method.last]
    if not around:
        return False
    in_method = [mark for number, mark in marks.items() if max(around).first <= number <= max(around).last]
    if in_method and not any(mark.is_stale for mark in in_method):
        return False
    is_mapping = any(
        snapshot.graph.site_of(each).mapping.line <= line < snapshot.graph.site_of(each).name.line
        for each in snapshot.graph.endpoints_at(file, line)
    )
    return not is_mapping and bool(snapshot.graph.endpoints_reaching(file, line))


def _lens_offers(snapshot: ProjectSnapshot, endpoints: Sequence[Endpoint]) -> Iterator[_Offer]:
    generated = {test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}
    own = {(test.class_name, test.method) for endpoint in endpoints for test in snapshot.own_tests(endpoint)}
    if generated or own:
        title = plural(len(generated) + len(own), "test")
        states = Counter(map(snapshot.state_of_test, generated))
        words: dict[TestState, str] = {"failed": "failing", "notRun": "not run", "passed": "passed"}
        title += "".join(f", {states[state]} {word}" for state, word in words.items() if states[state])
        yield _Offer(title, JUMP)
    if generated and (coverage := coverage_of(snapshot, endpoints[0])):
        yield _Offer(_coverage_title(coverage), command="")
    yield _Offer("Generate tests", GENERATE_ENDPOINT)
    if generated:
        yield _Offer("Run", RUN_TESTS)


def _coverage_title(coverage: EndpointCoverage) -> str:
    totals = coverage.totals
    title = f"{totals.lines.covered}/{totals.lines.total} lines"
    if totals.branches.total:
        title += f", {totals.branches.covered}/{totals.branches.total} branches"
    if coverage.is_stale:
        title += " (stale)"
    return title


def _command(snapshot: ProjectSnapshot, file: str, line: int, offer: _Offer) -> types.Command:
    target = {"uri": snapshot.uri(file), "position": {"line": line - 1, "character": 0}}
    if offer.endpoint:
        target["endpoint"] = endpoint_key(offer.endpoint)
    return types.Command(title=offer.title, command=offer.command, arguments=[target])


def _labels(endpoints: Sequence[Endpoint]) -> str:
    return endpoints[0].label + (f" and {len(endpoints) - 1} more" if len(endpoints) > 1 else "")
