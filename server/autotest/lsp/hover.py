"""The hover on a mapping: what the endpoint calls, and a request that worked."""

import re

from lsprotocol import types

from autotest.graph.calls.reach import CallNode
from autotest.graph.explanation_text import qualifications
from autotest.model.endpoint import Endpoint
from autotest.report.findings import curl_command
from autotest.workspace.editor.history import endpoint_key
from autotest.workspace.editor.snapshot import ProjectSnapshot

_MAX_CALLS = 25  # rows of the call tree that a hover shows


def hover(snapshot: ProjectSnapshot, file: str, line: int) -> types.Hover | None:
    """Describes the endpoints whose mapping is on the line, or gives None if there is none."""
    endpoints = []
    for endpoint in dict.fromkeys(snapshot.graph.endpoints_at(file, line)):
        site = snapshot.graph.site_of(endpoint)
        if site.file == file and site.mapping.line <= line <= site.mapping.end_line:
            endpoints.append(endpoint)
    if not endpoints:
        return None
    rows = _tree_rows(snapshot.graph.call_tree(endpoints[0]), depth=0)
    if len(rows) > _MAX_CALLS:
        rows[_MAX_CALLS:] = [f"… and {len(rows) - _MAX_CALLS} more; `autotest explain` shows all"]
    heading = [", ".join([endpoint.label, *qualifications(endpoint)]) for endpoint in endpoints]
    parts = [_fenced("http", "\n".join(heading)), _fenced("text", "\n".join(rows)), _example(snapshot, endpoints[0])]
    return types.Hover(contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value="\n\n".join(parts)))


def _tree_rows(node: CallNode, depth: int) -> list[str]:
    row = "  " * depth + node.label
    if node.boundary:
        row += f"  [{node.boundary}]"
    elif node.is_repeated:
        row += "  (as above)"
    rows = [row]
    for call in node.calls:
        rows += _tree_rows(call, depth + 1)
    return rows


def _example(snapshot: ProjectSnapshot, endpoint: Endpoint) -> str:
    recorded = snapshot.history.endpoints.get(endpoint_key(endpoint))
    if recorded is None or recorded.result.example is None:
        return "Generate tests to see a request that works."
    return _fenced("sh", curl_command(recorded.result.example))


def _fenced(language: str, text: str) -> str:
    """Makes a code block whose fence is longer than any run of backticks in the project's text."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
