"""An endpoint's call tree as the rows of a report. Its lines are those that the report and the lens count."""

from collections.abc import Iterator
from itertools import islice

from autotest.graph.calls.reach import CallNode
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.report.model import Call

_MAX_CALL_ROWS = 300  # of one endpoint's call tree


def call_rows(graph: ProjectGraph, endpoint: Endpoint) -> list[Call]:
    """Flattens the endpoint's call tree, and gives each call into the project the lines of its method."""
    methods = graph.reachable_methods(endpoint)

    def rows(node: CallNode, depth: int) -> Iterator[Call]:
        note = node.boundary or ("see above" if node.is_repeated else "")
        spans = [(method.first_line, method.last_line) for method in methods if method.file == node.file]
        enclosing = [(first, last) for first, last in spans if first <= node.line <= last]
        if enclosing and not node.boundary:
            first_line, last_line = max(enclosing)  # the innermost
            yield Call(depth, node.label, node.file, first_line, last_line, note)
        else:
            yield Call(depth, node.label, note=note)
        for call in node.calls:
            yield from rows(call, depth + 1)

    return list(islice(rows(graph.call_tree(endpoint), 0), _MAX_CALL_ROWS))
