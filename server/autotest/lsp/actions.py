"""Code actions and lenses. They only name commands, so offering them costs next to nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsprotocol import types

from autotest.graph.index.sources import simple_name
from autotest.lsp.navigation import endpoints_for
from autotest.lsp.positions import line_index
from autotest.model.endpoint import Endpoint
from autotest.model.test_naming import is_generated_test
from autotest.model.wording import plural
from autotest.workspace.editor.marks import EndpointCoverage, coverage_of, gap_groups, marks_of
from autotest.workspace.editor.snapshot import ProjectSnapshot

GENERATE_ENDPOINT = "autotest.generateEndpointTests"
GENERATE_CONTROLLER = "autotest.generateControllerTests"
AUDIT_MODULE = "autotest.auditModule"
DIFF = "autotest.diff"
CANCEL = "autotest.cancel"
COVER_LINE = "autotest.coverLine"
UPDATE_TESTS = "autotest.updateTests"
RUN_TESTS = "autotest.runTests"
JUMP = "autotest.jump"
FIX_FINDING = "autotest.fixFinding"
OPEN_REPRODUCER = "autotest.openReproducer"
ACCEPT_FINDING = "autotest.acceptFinding"
SHOW_REPORT = "autotest.showReport"


@dataclass(frozen=True, slots=True)
class _Offer:
    title: str
    command: str  # empty for a lens that only shows a text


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
    tests = [test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)]
    if any(snapshot.failure_of(test) for test in tests):
        yield _Offer(f"Accept the changed behaviour of {_labels(endpoints)}", UPDATE_TESTS)
    if finding := next((placed.finding for placed in snapshot.findings_in(file) if placed.line == line), None):
        if finding.reproducer and finding.reproducer_file:
            is_there = bool(snapshot.text(finding.reproducer_file).strip())
            yield _Offer(f"{'Open the' if is_there else 'Add a'} test that reproduces this finding", OPEN_REPRODUCER)
        yield _Offer("Accept this finding", ACCEPT_FINDING)
        yield _Offer("Ask the model to fix this finding", FIX_FINDING)
    for group in gap_groups(snapshot, file, marks_of(snapshot, file)):
        if group[0] <= line <= group[-1]:
            yield _Offer("Cover this branch with a test", COVER_LINE)
    if is_generated_test(file) or file not in snapshot.graph.index.files:
        return
    if endpoints:
        yield _Offer(f"Generate tests for {_labels(endpoints)}", GENERATE_ENDPOINT)
    for name, site in snapshot.graph.controllers_in(file).items():
        # The whole controller is offered on its header, and inside any of its handlers.
        last_line = site.declaration.end_line if endpoints else site.name.line
        if site.declaration.line <= line <= last_line:
            title = f"Generate tests for {simple_name(name)} ({plural(len(site.endpoints), 'endpoint')})"
            yield _Offer(title, GENERATE_CONTROLLER)


def _lens_offers(snapshot: ProjectSnapshot, endpoints: Sequence[Endpoint]) -> Iterator[_Offer]:
    generated = {test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}
    own = {(test.class_name, test.method) for endpoint in endpoints for test in snapshot.own_tests(endpoint)}
    if generated or own:
        title = plural(len(generated) + len(own), "test")
        if failing := sum(snapshot.failure_of(test) is not None for test in generated):
            title += f", {failing} failing"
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
    return types.Command(title=offer.title, command=offer.command, arguments=[target])


def _labels(endpoints: Sequence[Endpoint]) -> str:
    return endpoints[0].label + (f" and {len(endpoints) - 1} more" if len(endpoints) > 1 else "")
