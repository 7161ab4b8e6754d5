"""The index as two JSON documents, and the way back.

The graph holds each file's summary and the endpoints with what they were read from. It depends on content alone, so
equal sources give equal bytes. The stamps hold what is local: file times, which spare reading unchanged files, and the
graph's checksum. A graph without its stamps, as one that came with a clone, is not believed.
"""

import json
from dataclasses import astuple, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from autotest.graph.endpoints.registry import Registered, endpoint_files, registered_in
from autotest.graph.index.sources import Found, SourceFile, Summary, digest_of
from autotest.graph.index.store import Answers, Index, name_of
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, Problem

VERSION = 1
_SETTLED_NS = 2_000_000_000  # a file this fresh could change again within the same tick of a coarse clock
_ENDPOINT_FIELDS = [field.name for field in fields(Endpoint)]


class Stored(NamedTuple):
    graph: bytes
    stamps: bytes


def store(index: Index, found_at_ns: int) -> Stored:
    paths = sorted(index.files)
    registered = {}
    for path in endpoint_files(index):
        endpoints, problems = registered_in(index, path)
        registered[path] = {
            "endpoints": [[getattr(endpoint, name) for name in _ENDPOINT_FIELDS] for endpoint in endpoints],
            "problems": [astuple(problem) for problem in problems],
            "read": sorted(index.lasting_answers[name_of(registered_in), path][1]),
        }
    graph = _encode(
        {
            "version": VERSION,
            "basis": _basis(index.layout),
            "endpoint_fields": _ENDPOINT_FIELDS,
            "files": {path: index.files[path].summary for path in paths},
            "endpoint_files_read": sorted(index.lasting_answers[name_of(endpoint_files),][1]),
            "registered": registered,
        }
    )
    stamps = [_settled(index.files[path].found.stamp, found_at_ns) for path in paths]
    return Stored(graph, _encode({"seal": _seal(index.layout, graph), "stamps": stamps}))


def restore(layout: Layout, found: dict[str, Found], stored: Stored) -> Index | None:
    """The index as it was stored, with the stamps of that time. None where it is damaged or from another basis."""
    try:
        local = json.loads(stored.stamps)
        if local["seal"] != _seal(layout, stored.graph):
            return None
        graph = json.loads(stored.graph)
        if graph["version"] != VERSION or graph["basis"] != _basis(layout):
            return None
        files, gone = {}, Found(layout.modules[0], "main", "", "")
        for (path, summary), stamp in zip(graph["files"].items(), local["stamps"], strict=True):
            place = found.get(path, gone)
            files[path] = SourceFile(
                path, place if place.stamp == stamp else place._replace(stamp=""), Summary(*summary)
            )
        return Index(layout, files, _answers(graph))
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _answers(graph: dict[str, Any]) -> Answers:
    answers: Answers = {
        (name_of(endpoint_files),): (tuple(graph["registered"]), frozenset(graph["endpoint_files_read"]))
    }
    for path, entry in graph["registered"].items():
        endpoints = tuple(Endpoint(*map(_frozen, row)) for row in entry["endpoints"])
        problems = tuple(Problem(*row) for row in entry["problems"])
        answers[name_of(registered_in), path] = Registered(endpoints, problems), frozenset(entry["read"])
    return answers


def _frozen(value: Any) -> Any:
    return tuple(value) if type(value) is list else value


def _settled(stamp: str, found_at_ns: int) -> str:
    return stamp if stamp and int(stamp.rpartition(" ")[2]) < found_at_ns - _SETTLED_NS else ""


def _encode(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _seal(layout: Layout, graph: bytes) -> str:
    return digest_of(f"{layout.root.stat().st_ino} ".encode() + graph)


def _basis(layout: Layout) -> str:
    """Everything besides the sources that the answers depend on."""
    return digest_of(ascii(layout.modules).encode() + _own_code())


@cache
def _own_code() -> bytes:
    rooms = [Path(__file__).parents[2] / name for name in ("graph", "java", "libraries", "model")]
    return b"".join(path.read_bytes() for room in rooms for path in sorted(room.rglob("*.py")))
