"""`autotest lsp`: starts the language server."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autotest.cli import Subparsers


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "lsp",
        help="serve an editor, on stdio",
        description="The language server. An editor starts it and speaks to it on standard input and output.",
    )
    parser.add_argument("--stdio", action="store_true", help="changes nothing; many editors pass it")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.lsp.server import serve

    return serve()
