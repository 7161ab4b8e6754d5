"""`autotest merge REPORT_DIR... --report-dir OUT`: joins the reports of shards."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  autotest merge shard-1 shard-2 shard-3 --report-dir report
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "merge",
        help="join the reports of shards",
        description="Joins the reports of all shards of one audit, and gives its verdict.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="REPORT_DIR", help="a shard's report folder")
    parser.add_argument("--report-dir", type=Path, required=True, metavar="OUT", help="where the joined report goes")
    parser.add_argument(
        "--fail-on-findings", action="store_true", help="a finding that is not accepted fails the audit"
    )
    parser.add_argument("--json", action="store_true", help="print report.json instead of the summary")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from autotest.audit.shards.merging import merge_shards
    from autotest.cli.summary import print_report

    report = merge_shards(
        arguments.folders,
        arguments.report_dir,
        fail_on_findings=arguments.fail_on_findings,
        maven_arguments=arguments.maven_arguments,
    )
    return print_report(report, arguments.report_dir, None, arguments.json)
