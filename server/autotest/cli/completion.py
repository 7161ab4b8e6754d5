"""`autotest completion SHELL`: prints a completion script, made from the parser so that the two cannot differ."""

import argparse
from typing import TYPE_CHECKING

from autotest.cli import build_parser

if TYPE_CHECKING:
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  eval "$(autotest completion bash)"       in ~/.bashrc
  eval "$(autotest completion zsh)"        in ~/.zshrc, after compinit
  autotest completion fish | source        in config.fish
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "completion",
        help="print a shell completion script",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh", "powershell"))
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    import shtab

    print(shtab.complete(build_parser(), arguments.shell))
    return 0
