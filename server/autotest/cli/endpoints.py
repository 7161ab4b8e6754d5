"""`autotest endpoints`: lists the project's endpoints, from its sources alone."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.model.wording import plural, printable_line

if TYPE_CHECKING:
    from autotest.cli import Subparsers
    from autotest.graph.project import ProjectGraph
    from autotest.model.endpoint import Endpoint

_WARNINGS_SHOWN = 20
_MAX_PATH_COLUMN_WIDTH = 60  # one very long path must not push every row's handler off the screen


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "endpoints",
        help="list the endpoints, without a JVM",
        description="Lists the endpoints. Needs no JVM, runs no project code and writes nothing.",
        epilog="example: autotest endpoints . --json",
    )
    parser.add_argument("project", metavar="PROJECT", nargs="?", type=Path, default=Path(), help="the project's folder")
    parser.add_argument("--json", action="store_true", help="print a list with one object per verb and path")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from dataclasses import asdict

    graph = open_graph(arguments.project)
    if arguments.json:
        print(json.dumps([asdict(endpoint) for endpoint in graph.endpoints], indent=2))
    elif graph.endpoints:
        print(_table(graph.endpoints))
    if not graph.endpoints:
        print(
            f"No Spring endpoint was found in {graph.root}. Name the folder that holds the build file.", file=sys.stderr
        )
    return 0


def open_graph(project: Path) -> "ProjectGraph":
    """Indexes the project without writing to it, and warns of what was left out."""
    from autotest.workspace.indexing import index_project

    graph = index_project(project)
    for problem in graph.problems[:_WARNINGS_SHOWN]:
        print(printable_line(f"warning[{problem.code}]: {problem}"), file=sys.stderr)
    if len(graph.problems) > _WARNINGS_SHOWN:
        print(f"... and {len(graph.problems) - _WARNINGS_SHOWN} more warnings.", file=sys.stderr)
    return graph


def _table(endpoints: Sequence["Endpoint"]) -> str:
    from autotest.graph.explanation_text import handler_name, qualifications

    width = min(_MAX_PATH_COLUMN_WIDTH, max(len(endpoint.path) for endpoint in endpoints))
    has_modules = any(endpoint.module != "." for endpoint in endpoints)
    lines = []
    module = None
    for endpoint in endpoints:
        if has_modules and endpoint.module != module:
            module = endpoint.module
            lines += ["", f"{module}:"]
        notes = "".join(f"  [{note}]" for note in qualifications(endpoint))
        lines.append(f"{endpoint.verb:<7} {endpoint.path:<{width}}  {handler_name(endpoint)}:{endpoint.line}{notes}")
    controllers = len({(endpoint.module, endpoint.controller) for endpoint in endpoints})
    lines += ["", f"{plural(len(endpoints), 'endpoint')} in {plural(controllers, 'controller')}"]
    return "\n".join(map(printable_line, lines)).lstrip("\n")
