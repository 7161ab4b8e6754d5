"""`autotest doctor [PROJECT]`: runs the preflight checks alone, and prints their results."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from autotest.cli import USAGE_ERROR
from autotest.cli.build_flags import PROJECT_HELP, add_timeout_flag, add_tool_flag
from autotest.model.wording import printable

if TYPE_CHECKING:
    from autotest.audit.doctor import PreflightResult
    from autotest.cli import Subparsers

EXAMPLES = """\
examples:
  autotest doctor                          the JDKs, the build tool and the cache; also the project in this folder
  autotest doctor shop -- -Pci --offline   compile the project in a private copy, with these build arguments
"""


def register(subparsers: "Subparsers") -> None:
    parser = subparsers.add_parser(
        "doctor",
        help="say what keeps an audit from running, and what to do",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("project", metavar="PROJECT", nargs="?", type=Path, help=PROJECT_HELP)
    parser.add_argument("--json", action="store_true", help="print the checks as JSON")
    add_tool_flag(parser.add_argument)
    add_timeout_flag(parser.add_argument)
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    import dataclasses
    import json

    from autotest.audit.doctor import diagnose
    from autotest.cli.progress import show_progress

    with show_progress() as listener:
        checks = diagnose(
            arguments.project, arguments.maven_arguments, arguments.maven_timeout_ms / 1000, listener, arguments.build
        )
    if arguments.json:
        print(json.dumps([dataclasses.asdict(check) for check in checks], indent=2))
    else:
        print(printable("\n".join(map(_format_check, checks))))
    return USAGE_ERROR if any(check.status == "failed" for check in checks) else 0


def _format_check(check: "PreflightResult") -> str:
    label = f"{check.status:<9}{check.subject:<11}"
    text = f"[{check.code}] {check.message}\n{check.remedy}" if check.code else check.message
    return label + text.replace("\n", "\n" + " " * len(label))
