"""`autotest mcp [PROJECT]`: starts the MCP server."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autotest.cli import Subparsers


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "mcp",
        help="serve a coding agent, on stdio",
        usage="autotest mcp [PROJECT] [-- BUILD_ARGUMENT ...]",
        description="The MCP server. A coding agent starts it, to explore, try and test the project's endpoints.",
        allow_abbrev=False,
    )
    parser.add_argument("project", nargs="?", type=Path, default=Path(), metavar="PROJECT", help="default: .")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.mcp.server import serve

    serve(arguments.project.expanduser(), arguments.maven_arguments)
    return 0
