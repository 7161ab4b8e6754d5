"""`autotest clean [PROJECT]`: empties the cache."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  autotest clean        everything in the cache; it is rebuilt when needed
  autotest clean shop   only the private copies of this project
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "clean",
        help="delete the private build copies and the rest of the cache",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("project", metavar="PROJECT", nargs="?", type=Path, help="only the copies of this project")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.system.cache_folder import clean_cache

    cleaned = clean_cache(arguments.project)
    if cleaned.freed_bytes:
        print(f"Freed {cleaned.freed_bytes / (1 << 20):.1f} MB.")
    elif not cleaned.in_use:
        print(f"The cache holds nothing of {arguments.project}." if arguments.project else "The cache holds nothing.")
    if cleaned.in_use:
        print(f"Kept what a running audit or editor is using (private copies: {cleaned.in_use}).")
    return 0
