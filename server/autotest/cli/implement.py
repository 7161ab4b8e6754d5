"""`autotest implement "REQUIREMENT"`: has a model write code and its tests."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli.agent_flags import add_agent_flags, agent_settings, loop_options, show_and_apply

if TYPE_CHECKING:
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  autotest implement "isPalindrome ignoring case and punctuation" --allow-llm-execution
  autotest implement "make the tests pass" --use-existing-tests --allow-llm-execution
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "implement",
        help="have a model write code and tests for a requirement, until the tests pass",
        usage="autotest implement REQUIREMENT [FOLDER] --allow-llm-execution [FLAG ...]",
        description="One agent writes the code, another the tests, once. New files are saved when the tests pass.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("requirement", metavar="REQUIREMENT", help="what the code must do, in words")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="FOLDER", help="default: .")
    parser.add_argument("--module", default=".", metavar="DIR", help="the module to work in (default: .)")
    parser.add_argument("--use-existing-tests", action="store_true", help="make your tests pass; write no new ones")
    add_agent_flags(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.agents.implement import implement
    from autotest.cli.progress import show_progress

    root = arguments.folder.expanduser()
    with show_progress() as listener:
        proposal = implement(
            root,
            arguments.requirement,
            agent_settings(root, arguments, listener),
            loop_options(arguments),
            module=arguments.module,
            use_existing_tests=arguments.use_existing_tests,
            listener=listener,
        )
    return show_and_apply(proposal, arguments, new_files_are_wanted=True)
