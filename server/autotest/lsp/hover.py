"""The hover on a mapping: what the endpoint calls, and a request that worked."""

import re

from lsprotocol import types

from autotest.graph.calls.reach import CallNode
from autotest.graph.explanation_text import qualifications
from autotest.lsp.evidence import key_of
from autotest.lsp.snapshot import Snapshot
from autotest.model.endpoint import Endpoint
from autotest.report.findings import curl_command

_MOST_CALLS = 25


def hover(snapshot: Snapshot, file: str, line: int) -> types.Hover | None:
    sites = {endpoint: snapshot.graph.site_of(endpoint) for endpoint in snapshot.graph.endpoints_at(file, line)}
    endpoints = [
        each for each, site in sites.items() if site.file == file and site.mapping.line <= line <= site.mapping.end_line
    ]
    if not endpoints:
        return None
    rows = _tree(snapshot.graph.call_tree(endpoints[0]), 0)
    if len(rows) > _MOST_CALLS:
        rows[_MOST_CALLS:] = [f"… and {len(rows) - _MOST_CALLS} more; `autotest explain` shows all"]
    heading = [", ".join([each.label, *qualifications(each)]) for each in endpoints]
    parts = [_fenced("http", "\n".join(heading)), _fenced("text", "\n".join(rows)), _example(snapshot, endpoints[0])]
    return types.Hover(contents=types.MarkupContent(kind=types.MarkupKind.Markdown, value="\n\n".join(parts)))


def _tree(node: CallNode, depth: int) -> list[str]:
    note = f"  [{node.boundary}]" if node.boundary else "  (as above)" if node.is_repeated else ""
    return ["  " * depth + node.label + note, *(row for call in node.calls for row in _tree(call, depth + 1))]


def _example(snapshot: Snapshot, endpoint: Endpoint) -> str:
    seen = snapshot.evidence.endpoints.get(key_of(endpoint))
    if seen is None or seen.result.example is None:
        return "Generate tests to see a request that works."
    return _fenced("sh", curl_command(seen.result.example))


def _fenced(language: str, text: str) -> str:
    """The project's text stays text, whatever backticks it holds."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"
