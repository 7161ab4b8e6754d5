"""`autotest diff`: shows what a client would notice between a git revision and the working tree."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli.build_flags import PROJECT_HELP, add_timeout_flag, add_tool_flag

if TYPE_CHECKING:
    from autotest.cli import Subparsers
    from autotest.diff.model import DiffReport

EXAMPLES = """\
examples:
  autotest diff .                                    what the uncommitted edits change
  autotest diff . --base=origin/main                 what this branch changes
  autotest diff . --base=origin/main --format=markdown > comment.md

exit status: 0 no change, 1 changes, 2 wrong usage or failed preflight, 3 something could not be compared
"""
_STYLES = {r"\d+\. ": "bold", r" {5}- ": "red", r" {5}\+ ": "green", r"Not compared:": "bold yellow"}


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "diff",
        help="show what a client would notice of a change",
        usage="autotest diff [PROJECT] [FLAG ...] [-- BUILD_ARGUMENT ...]",
        description="Sends the same requests to a git revision and to the working tree, and reports what differs.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("project", nargs="?", type=Path, default=Path(), metavar="PROJECT", help=f"{PROJECT_HELP} (default: .)")
    add("--base", default="HEAD", metavar="REF", help="compare with where REF and HEAD parted (default: HEAD)")
    add("--all", action="store_true", help="also the endpoints that no changed line can affect")
    add("--format", choices=("text", "json", "markdown"), default="text", help="default: text")
    add("--json", dest="format", action="store_const", const="json", help="short for --format=json")
    add("--report-dir", type=Path, metavar="DIR", help="also write diff.json and diff.md there")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same requests (default: 0)")
    add("--no-cache", action="store_true", help="search and run the base again")
    add_tool_flag(add)
    add_timeout_flag(add)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.audit.preflight import check_report_folder_is_writable
    from autotest.cli.progress import show_progress
    from autotest.diff.markdown import diff_markdown
    from autotest.diff.model import DiffOptions
    from autotest.diff.pipeline import run_diff
    from autotest.report.folder import self_ignoring
    from autotest.system.safe_files import write_files

    folder = arguments.report_dir and arguments.report_dir.expanduser().absolute()
    if folder:
        check_report_folder_is_writable(folder)
    options = DiffOptions(
        base=arguments.base,
        all_endpoints=arguments.all,
        seed=arguments.seed,
        use_cache=not arguments.no_cache,
        maven_timeout_seconds=arguments.maven_timeout_ms / 1000,
        maven_arguments=arguments.maven_arguments,
        build_tool=arguments.build,
    )
    with show_progress() as listener:
        report = run_diff(arguments.project.expanduser(), options, listener)
    if arguments.format == "text":
        _print_text(report)
    else:
        print(report.as_json() if arguments.format == "json" else diff_markdown(report).rstrip())
    if folder:
        files = {"diff.json": report.as_json() + "\n", "diff.md": diff_markdown(report)}
        write_files(folder, self_ignoring(folder) | files)
    return report.exit_status


def _print_text(report: "DiffReport") -> None:
    from rich.console import Console
    from rich.text import Text

    from autotest.diff.text import report_lines
    from autotest.model.wording import printable

    console = Console(highlight=False, soft_wrap=True)
    for line in report_lines(report):
        style = next((style for pattern, style in _STYLES.items() if re.match(pattern, line)), "")
        console.print(Text(printable(line), style=style))
