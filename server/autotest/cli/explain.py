"""`autotest explain`: shows an endpoint's parameters, constraints, calls, exceptions and security rules."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli.endpoints import open_graph

if TYPE_CHECKING:
    from autotest.cli import Subparsers


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "explain",
        help="show an endpoint's parameters, constraints and call tree",
        description="Shows what the sources say about an endpoint. Needs no JVM and writes nothing.",
        epilog='example: autotest explain . --api "POST /orders" --format mermaid',
    )
    parser.add_argument("project", metavar="PROJECT", nargs="?", type=Path, default=Path(), help="the project's folder")
    parser.add_argument("--api", action="append", required=True, metavar='"VERB PATH"', help="may be repeated")
    parser.add_argument("--format", choices=("text", "json", "mermaid"), default="text", help="default: text")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from dataclasses import asdict

    from autotest.graph.endpoints.selection import select_endpoints
    from autotest.graph.explanation import explain
    from autotest.graph.explanation_text import as_mermaid, as_text

    graph = open_graph(arguments.project)
    explanations = [explain(graph, endpoint) for endpoint in select_endpoints(graph.endpoints, arguments.api)]
    if arguments.format == "json":
        print(json.dumps([asdict(explanation) for explanation in explanations], indent=2))
    elif arguments.format == "mermaid":
        print(as_mermaid(explanations))
    else:
        print("\n\n\n".join(map(as_text, explanations)))
    return 0
