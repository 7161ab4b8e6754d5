"""Saves the index as two JSON documents, and restores it from them.

The graph document holds each file's summary, and the endpoints with their dependencies. It depends on content alone,
so equal sources give equal bytes. The stamps document holds what is local: file times, which spare reading unchanged
files, and the graph's checksum. A graph without its stamps, such as one that came with a clone, is not trusted.
"""

import json
from dataclasses import astuple, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import autotest
from autotest.graph.endpoints.registry import FileEndpoints, endpoint_files, endpoints_of_file
from autotest.graph.index.discovery import FoundFile
from autotest.graph.index.sources import SourceFile
from autotest.graph.index.store import CachedResult, Index, QueryCache, query_name
from autotest.graph.index.summaries import Summary, digest_of
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, Problem

VERSION = 1
_CLOCK_TICK_NS = 2_000_000_000  # a file this fresh could change again within the same tick of a coarse clock
_ENDPOINT_FIELDS = [field.name for field in fields(Endpoint)]
_OWN_PACKAGES = ("graph", "java", "kotlin", "libraries", "model")  # all that a cached result can depend on


class Stored(NamedTuple):
    """The two documents, as they are written to disk."""

    graph: bytes
    stamps: bytes


def store(index: Index, found_at_ns: int) -> Stored:
    """Serialises an index whose files were looked for at the given time."""
    paths = sorted(index.files)
    registered = {path: _stored_endpoints(index, path) for path in endpoint_files(index)}
    graph = _encode(
        {
            "version": VERSION,
            "basis": _basis(index.layout),
            "endpoint_fields": _ENDPOINT_FIELDS,
            "files": {path: index.files[path].summary for path in paths},
            "endpoint_files_read": sorted(index.results_across_edits[query_name(endpoint_files),].dependencies),
            "registered": registered,
        }
    )
    stamps = [_reliable_stamp(index.files[path].found, found_at_ns) for path in paths]
    return Stored(graph, _encode({"seal": _checksum(index.layout, graph), "stamps": stamps}))


def restore(layout: Layout, found: dict[str, FoundFile], stored: Stored) -> Index | None:
    """The index as it was stored. A file that has changed since then has an empty stamp.

    None if the documents are damaged, or were written for another layout or by other code.
    """
    try:
        local = json.loads(stored.stamps)
        if local["seal"] != _checksum(layout, stored.graph):
            return None
        graph = json.loads(stored.graph)
        if graph["version"] != VERSION or graph["basis"] != _basis(layout):
            return None
        files = {}
        deleted = FoundFile(layout.modules[0], "main")
        for (path, summary), stamp in zip(graph["files"].items(), local["stamps"], strict=True):
            file = found.get(path, deleted)
            if file.stamp != stamp:
                file = file._replace(stamp="")
            files[path] = SourceFile(path, file, Summary(*summary))
        return Index(layout, files, _restored_results(graph))
    except (ValueError, KeyError, TypeError, RecursionError):
        return None


def _stored_endpoints(index: Index, path: str) -> dict[str, Any]:
    found = endpoints_of_file(index, path)
    return {
        "endpoints": [[getattr(endpoint, name) for name in _ENDPOINT_FIELDS] for endpoint in found.endpoints],
        "problems": [astuple(problem) for problem in found.problems],
        "read": sorted(index.results_across_edits[query_name(endpoints_of_file), path].dependencies),
    }


def _restored_results(graph: dict[str, Any]) -> QueryCache:
    paths = CachedResult(tuple(graph["registered"]), frozenset(graph["endpoint_files_read"]))
    results: QueryCache = {(query_name(endpoint_files),): paths}
    for path, entry in graph["registered"].items():
        endpoints = tuple(Endpoint(*map(_list_as_tuple, row)) for row in entry["endpoints"])
        problems = tuple(Problem(*row) for row in entry["problems"])
        result = CachedResult(FileEndpoints(endpoints, problems), frozenset(entry["read"]))
        results[query_name(endpoints_of_file), path] = result
    return results


def _list_as_tuple(value: Any) -> Any:
    return tuple(value) if type(value) is list else value


def _reliable_stamp(file: FoundFile, found_at_ns: int) -> str:
    return file.stamp if file.changed_at_ns < found_at_ns - _CLOCK_TICK_NS else ""


def _encode(document: object) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode() + b"\n"


def _checksum(layout: Layout, graph: bytes) -> str:
    """It includes the root's inode, so that it does not hold in a copy of the project."""
    return digest_of(f"{layout.root.stat().st_ino} ".encode() + graph)


def _basis(layout: Layout) -> str:
    """A digest of everything besides the project's sources that the results depend on."""
    return digest_of(ascii(layout.modules).encode() + _own_code(Path(autotest.__file__).parent))


@cache
def _own_code(folder: Path) -> bytes:
    files = [file for package in _OWN_PACKAGES for file in sorted((folder / package).rglob("*.py"))]
    return b"".join(file.read_bytes() for file in files)
