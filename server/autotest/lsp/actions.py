"""Code actions and lenses. They only name commands, so offering them costs next to nothing."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from autotest.graph.index.sources import simple_name
from autotest.lsp.diagnostics import failure_of, findings_in
from autotest.lsp.generated_tests import SUFFIX
from autotest.lsp.marks import coverage_behind, gap_groups, marks_of
from autotest.lsp.navigation import endpoints_for
from autotest.lsp.snapshot import Snapshot
from autotest.model.endpoint import Endpoint
from autotest.report.model import plural

GENERATE_ENDPOINT = "autotest.generateEndpointTests"
GENERATE_CONTROLLER = "autotest.generateControllerTests"
AUDIT_MODULE = "autotest.auditModule"
CANCEL = "autotest.cancel"
COVER_LINE = "autotest.coverLine"
UPDATE_TESTS = "autotest.updateTests"
RUN_TESTS = "autotest.runTests"
JUMP = "autotest.jump"
FIX_FINDING = "autotest.fixFinding"
SHOW_REPORT = "autotest.showReport"


def code_actions(snapshot: Snapshot, file: str, line: int) -> list[types.CodeAction]:
    """All are quick fixes, the one kind that every editor lists at the cursor."""
    commands = [_command(snapshot, file, line, *offer) for offer in _offers(snapshot, file, line)]
    return [types.CodeAction(title=each.title, kind=types.CodeActionKind.QuickFix, command=each) for each in commands]


def code_lenses(snapshot: Snapshot, file: str) -> list[types.CodeLens]:
    by_line: dict[int, list[Endpoint]] = {}
    for endpoint in snapshot.graph.endpoints_in(file):
        by_line.setdefault(snapshot.graph.site_of(endpoint).mapping.line, []).append(endpoint)
    return [
        types.CodeLens(range=snapshot.lines(file).span(line), command=_command(snapshot, file, line, *offer))
        for line, endpoints in sorted(by_line.items())
        for offer in _lens_offers(snapshot, endpoints)
    ]


def _offers(snapshot: Snapshot, file: str, line: int) -> Iterator[tuple[str, str]]:
    endpoints = endpoints_for(snapshot, file, line)
    tests = [test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)]
    if any(failure_of(snapshot, test) for test in tests):
        yield f"Accept the changed behaviour of {_labels(endpoints)}", UPDATE_TESTS
    if any(at == line for _, at, _ in findings_in(snapshot, file)):
        yield "Ask the model to fix this finding", FIX_FINDING
    marks = marks_of(snapshot, file)
    for group in gap_groups(snapshot, file, marks):
        if group[0] <= line <= group[-1]:
            yield "Cover this branch with a test", COVER_LINE
    if file.endswith(SUFFIX) or file not in snapshot.graph.index.files:
        return
    if endpoints:
        yield f"Generate tests for {_labels(endpoints)}", GENERATE_ENDPOINT
    for name, site in snapshot.graph.controllers_in(file).items():
        if site.declaration.line <= line <= (site.declaration.end_line if endpoints else site.name.line):
            yield (
                f"Generate tests for {simple_name(name)} ({plural(len(site.endpoints), 'endpoint')})",
                GENERATE_CONTROLLER,
            )


def _lens_offers(snapshot: Snapshot, endpoints: Sequence[Endpoint]) -> Iterator[tuple[str, str]]:
    generated = {test for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}
    own = {(test.class_name, test.method) for endpoint in endpoints for test in snapshot.own_tests(endpoint)}
    if generated or own:
        failing = sum(failure_of(snapshot, test) is not None for test in generated)
        yield plural(len(generated) + len(own), "test") + (f", {failing} failing" if failing else ""), JUMP
    if generated and (coverage := coverage_behind(snapshot, endpoints[0])):
        reached, is_stale = coverage
        figures = [f"{reached.lines.covered}/{reached.lines.total} lines"]
        figures += [f"{reached.branches.covered}/{reached.branches.total} branches"] if reached.branches.total else []
        yield ", ".join(figures) + (" (stale)" if is_stale else ""), ""
    yield "Generate tests", GENERATE_ENDPOINT
    if generated:
        yield "Run", RUN_TESTS


def _command(snapshot: Snapshot, file: str, line: int, title: str, command: str) -> types.Command:
    target = {"uri": snapshot.uri(file), "position": {"line": line - 1, "character": 0}}
    return types.Command(title=title, command=command, arguments=[target])


def _labels(endpoints: Sequence[Endpoint]) -> str:
    return endpoints[0].label + (f" and {len(endpoints) - 1} more" if len(endpoints) > 1 else "")
