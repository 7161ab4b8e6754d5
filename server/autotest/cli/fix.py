"""`autotest fix [PROJECT] --finding KEY`: has a model fix a finding of the last audit."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli.agent_flags import add_agent_flags, agent_settings, loop_options, show_and_apply

if TYPE_CHECKING:
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  autotest fix --allow-llm-execution                          the only finding, or a list to choose from
  autotest fix . --finding OrderService.java:42 --allow-llm-execution --apply
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "fix",
        help="have a model fix a finding of the last audit, and show the diff",
        usage="autotest fix [PROJECT] [--finding FINDING] --allow-llm-execution [FLAG ...] [-- BUILD_ARGUMENT ...]",
        description="Works in a private copy until the finding's reproducer passes and no other test breaks.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("project", nargs="?", type=Path, default=Path(), metavar="PROJECT", help="default: .")
    parser.add_argument("--finding", metavar="FINDING", help='its key, FILE:LINE or "VERB /PATH"')
    parser.add_argument("--report-dir", type=Path, metavar="DIR", help="default: src/test/report in the project")
    add_agent_flags(parser)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.agents.fix import choose_finding, fix_finding
    from autotest.cli.progress import show_progress
    from autotest.report.folder import DEFAULT_REPORT_FOLDER
    from autotest.report.json_report import read_findings

    root = arguments.project.expanduser()
    finding = choose_finding(read_findings(arguments.report_dir or root / DEFAULT_REPORT_FOLDER), arguments.finding)
    with show_progress() as listener:
        settings = agent_settings(root, arguments, listener)
        proposal = fix_finding(root, finding, settings, loop_options(arguments), listener=listener)
    return show_and_apply(proposal, arguments, new_files_are_wanted=False)
