"""Leads from an endpoint to its tests and back, and finds an endpoint by its path."""

from lsprotocol import types

from autotest.graph.endpoints.paths import covers
from autotest.graph.explanation_text import handler_name
from autotest.lsp.positions import line_index, start_of_line
from autotest.model.endpoint import Endpoint
from autotest.model.test_naming import is_generated_test
from autotest.workspace.editor.failures import Failure, failures_caused_in, failures_in, failures_of
from autotest.workspace.editor.snapshot import ProjectSnapshot

_MAX_SYMBOLS = 200  # the editor asks again as the user narrows the query


def endpoints_for(snapshot: ProjectSnapshot, file: str, line: int) -> list[Endpoint]:
    """Gives the endpoints that a line handles, or that the test around it requests."""
    if file in snapshot.graph.index.files:
        return list(snapshot.graph.endpoints_at(file, line))
    if is_generated_test(file):
        return [
            endpoint
            for endpoint in snapshot.endpoints_tested_in(file)
            if any(
                test.file == file and test.first_line <= line <= test.last_line
                for test in snapshot.generated_tests(endpoint)
            )
        ]
    return [
        endpoint
        for endpoint, requests in snapshot.graph.requests_in_tests().items()
        if any(request.file == file and request.line == line for request in requests)
    ]


def failures_at(snapshot: ProjectSnapshot, file: str, line: int) -> list[Failure]:
    """Gives the failing tests of the edit at a line, or else of the endpoint or the broken class around it."""
    caused = failures_caused_in(snapshot, file).items()
    if failures := [each for lines, since in caused if lines.first <= line <= lines.last for each in since]:
        return failures
    broken = [failure for failure in failures_in(snapshot, file) if failure.is_broken]
    return broken or [
        each for endpoint in endpoints_for(snapshot, file, line) for each in failures_of(snapshot, endpoint)
    ]


def counterparts(snapshot: ProjectSnapshot, file: str, line: int) -> list[types.Location]:
    """Locates the tests of a handler, or the handlers of a test."""
    endpoints = endpoints_for(snapshot, file, line)
    if file in snapshot.graph.index.files:
        places = [(test.file, test.name_line) for each in endpoints for test in snapshot.generated_tests(each)]
        places += [(test.file, test.line) for each in endpoints for test in snapshot.own_tests(each)]
    else:
        places = [(each.file, snapshot.graph.site_of(each).name.line) for each in endpoints]
    return [
        types.Location(snapshot.uri(other_file), line_index(snapshot, other_file).span(other_line))
        for other_file, other_line in dict.fromkeys(places)
    ]


def definitions(snapshot: ProjectSnapshot, file: str, position: types.Position) -> list[types.Location]:
    """Answers only on a mapping or inside a string in a test. Java's own names are left to the Java extension."""
    line = position.line + 1
    if file in snapshot.graph.index.files:
        mappings = [snapshot.graph.site_of(each).mapping for each in snapshot.graph.endpoints_at(file, line)]
        should_answer = any(mapping.line <= line <= mapping.end_line for mapping in mappings)
    else:
        index = line_index(snapshot, file)
        line_before_cursor = index.text[: index.offset(position)].rpartition("\n")[2]
        should_answer = line_before_cursor.count('"') % 2 == 1
    return counterparts(snapshot, file, line) if should_answer else []


def symbols(snapshot: ProjectSnapshot, query: str) -> list[types.WorkspaceSymbol]:
    """Finds endpoints by a verb and pieces of the path, or by a real path such as /orders/7."""
    words = query.lower().removeprefix("@").split()
    found = [each for each in snapshot.graph.endpoints if all(_matches(each, word) for word in words)]
    return [
        types.WorkspaceSymbol(
            name=each.label,
            kind=types.SymbolKind.Method,
            container_name=handler_name(each),
            location=start_of_line(snapshot, each.file, each.line),
        )
        for each in sorted(found, key=lambda each: len(each.path))[:_MAX_SYMBOLS]
    ]


def _matches(endpoint: Endpoint, word: str) -> bool:
    return word in endpoint.label.lower() or (word.startswith("/") and covers(endpoint.path.lower(), word))
