"""The whole project in the shapes of our own protocol messages, for a client's test tree, gutter and status item."""

from typing import Any

from autotest.graph.index.sources import simple_name
from autotest.lsp.positions import start_of_line
from autotest.model.endpoint import Endpoint
from autotest.workspace.editor.failures import Failure
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.marks import CoverageMark, marks_of, measured_files
from autotest.workspace.editor.snapshot import ProjectSnapshot

Json = dict[str, Any]

# The names that the protocol has for the states of a measured line.
_MARK_STATES = {"covered": "covered", "partly": "partial", "missed": "uncovered"}


def controllers(snapshot: ProjectSnapshot) -> list[Json]:
    """Answers `autotest/controllers`: each controller with its endpoints and their tests."""
    by_controller: dict[tuple[str, str], dict[str, Endpoint]] = {}
    for endpoint in snapshot.graph.endpoints:
        by_controller.setdefault((endpoint.module, endpoint.controller), {})[endpoint_key(endpoint)] = endpoint
    root = snapshot.graph.root
    return [
        {
            "id": f"{root} {module} {controller}",
            "label": simple_name(controller),
            "module": root.name if module == "." else module,
            "endpoints": [_endpoint_item(snapshot, endpoint) for endpoint in endpoints.values()],
        }
        for (module, controller), endpoints in by_controller.items()
    ]


def test_id(snapshot: ProjectSnapshot, test: GeneratedTest) -> str:
    """Identifies a test in the client's tree, among all open projects."""
    return f"{snapshot.graph.root / test.file}#{test.method}"


def file_marks(uri: str, marks: dict[int, CoverageMark]) -> Json:
    """Gives one file's coverage as `autotest/marks` carries it."""
    lines = [
        {
            "line": number - 1,
            "state": "stale" if mark.is_stale else _MARK_STATES[mark.line.state],
            "isCovered": mark.line.is_covered,
            "coveredBranches": mark.line.covered_branches,
            "missedBranches": mark.line.branches - mark.line.covered_branches,
        }
        for number, mark in marks.items()
    ]
    return {"uri": uri, "lines": lines}


def coverage(snapshot: ProjectSnapshot) -> list[Json]:
    """Answers `autotest/coverage`: the marks of the measured modules' files."""
    answer = []
    for file in measured_files(snapshot):
        if marks := marks_of(snapshot, file):
            answer.append(file_marks(snapshot.uri(file), marks))
    return answer


def _endpoint_item(snapshot: ProjectSnapshot, endpoint: Endpoint) -> Json:
    tests = [
        {
            "id": test_id(snapshot, test),
            "label": (test.display_name or test.method).removeprefix(f"{endpoint.label} "),
            "location": start_of_line(snapshot, test.file, test.name_line),
            "state": snapshot.state_of_test(test),
            "failure": _failure_item(snapshot, test),
        }
        for test in snapshot.generated_tests(endpoint)
    ]
    return {
        "id": endpoint_key(endpoint),
        "label": endpoint.label,
        "location": start_of_line(snapshot, endpoint.file, endpoint.line),
        "tests": tests,
        "ownTests": len(snapshot.own_tests(endpoint)),
    }


def _failure_item(snapshot: ProjectSnapshot, test: GeneratedTest) -> Json | None:
    change = snapshot.failure_of(test)
    if change is None:
        return None
    return {"message": f"{Failure(test, change).lead}.\n\n{change.message}", "old": change.old, "new": change.new}
