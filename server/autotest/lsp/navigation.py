"""Between endpoints and their tests, and to an endpoint by its path."""

from lsprotocol import types

from autotest.graph.endpoints.paths import covers
from autotest.graph.explanation_text import handler_name
from autotest.lsp.generated_tests import SUFFIX
from autotest.lsp.snapshot import Snapshot
from autotest.model.endpoint import Endpoint

_MOST_SYMBOLS = 200


def endpoints_for(snapshot: Snapshot, file: str, line: int) -> list[Endpoint]:
    """Those that the line handles, or that the test around it requests."""
    if file in snapshot.graph.index.files:
        return list(snapshot.graph.endpoints_at(file, line))
    if file.endswith(SUFFIX):
        return [
            endpoint
            for endpoint in snapshot.endpoints_tested_in(file)
            if any(test.first_line <= line <= test.last_line for test in snapshot.generated_tests(endpoint))
        ]
    requests = snapshot.graph.requests_in_tests()
    return [each for each, places in requests.items() if any((at.file, at.line) == (file, line) for at in places)]


def counterparts(snapshot: Snapshot, file: str, line: int) -> list[types.Location]:
    """From a handler its tests, and from a test its handlers."""
    endpoints = endpoints_for(snapshot, file, line)
    if file in snapshot.graph.index.files:
        places = [(test.file, test.name_line) for each in endpoints for test in snapshot.generated_tests(each)]
        places += [(test.file, test.line) for each in endpoints for test in snapshot.own_tests(each)]
    else:
        places = [(each.file, snapshot.graph.site_of(each).name.line) for each in endpoints]
    return [types.Location(snapshot.uri(at), snapshot.lines(at).span(number)) for at, number in dict.fromkeys(places)]


def definitions(snapshot: Snapshot, file: str, position: types.Position) -> list[types.Location]:
    """Only from a mapping, or from a text in a test: for Java's own names, the Java extension answers alone."""
    line = position.line + 1
    if file in snapshot.graph.index.files:
        mappings = [snapshot.graph.site_of(each).mapping for each in snapshot.graph.endpoints_at(file, line)]
        is_ours = any(mapping.line <= line <= mapping.end_line for mapping in mappings)
    else:
        lines = snapshot.lines(file)
        is_ours = lines.text[: lines.offset(position)].rpartition("\n")[2].count('"') % 2 == 1
    return counterparts(snapshot, file, line) if is_ours else []


def symbols(snapshot: Snapshot, query: str) -> list[types.WorkspaceSymbol]:
    """By a verb and pieces of the path, or by a real path such as /orders/7."""
    words = query.lower().removeprefix("@").split()
    found = [each for each in snapshot.graph.endpoints if all(_matches(each, word) for word in words)]
    return [
        types.WorkspaceSymbol(
            name=each.label,
            kind=types.SymbolKind.Method,
            container_name=handler_name(each),
            location=snapshot.location(each.file, each.line),
        )
        for each in sorted(found, key=lambda each: len(each.path))[:_MOST_SYMBOLS]
    ]


def _matches(endpoint: Endpoint, word: str) -> bool:
    return word in endpoint.label.lower() or (word.startswith("/") and covers(endpoint.path.lower(), word))
