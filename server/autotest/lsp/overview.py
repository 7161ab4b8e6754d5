"""The whole project in the shapes of our own protocol messages, for a client's test tree, gutter and status item."""

from typing import Any

from autotest.graph.index.sources import simple_name
from autotest.lsp.evidence import key_of
from autotest.lsp.generated_tests import GeneratedTest
from autotest.lsp.marks import Mark, marks_of
from autotest.lsp.snapshot import Snapshot

Json = dict[str, Any]


def controllers(snapshot: Snapshot) -> list[Json]:
    listed: dict[str, Json] = {}
    root = snapshot.graph.root
    for endpoint in snapshot.graph.endpoints:
        identity = f"{root} {endpoint.module} {endpoint.controller}"
        module = root.name if endpoint.module == "." else endpoint.module
        entry = {"id": identity, "label": simple_name(endpoint.controller), "module": module, "endpoints": {}}
        tests = [
            {
                "id": test_id(snapshot, test),
                "label": (test.description or test.method).removeprefix(f"{endpoint.label} "),
                "location": snapshot.location(test.file, test.first_line),
            }
            for test in snapshot.generated_tests(endpoint)
        ]
        listed.setdefault(identity, entry)["endpoints"][key_of(endpoint)] = {
            "id": key_of(endpoint),
            "label": endpoint.label,
            "location": snapshot.location(endpoint.file, endpoint.line),
            "tests": tests,
            "ownTests": len(snapshot.own_tests(endpoint)),
        }
    return [{**entry, "endpoints": list(entry["endpoints"].values())} for entry in listed.values()]


def test_id(snapshot: Snapshot, test: GeneratedTest) -> str:
    return f"{snapshot.graph.root / test.file}#{test.method}"


def file_marks(snapshot: Snapshot, file: str, marks: dict[int, Mark]) -> Json:
    lines = [
        {
            "line": number - 1,
            "state": mark.state,
            "coveredBranches": mark.line.covered_branches,
            "missedBranches": mark.line.branches - mark.line.covered_branches,
        }
        for number, mark in marks.items()
    ]
    return {"uri": snapshot.uri(file), "lines": lines}


def coverage(snapshot: Snapshot) -> list[Json]:
    files = sorted({file for measurement in snapshot.evidence.measurements.values() for file in measurement.files})
    return [file_marks(snapshot, file, marks) for file in files if (marks := marks_of(snapshot, file))]
