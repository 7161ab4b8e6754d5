"""The command line. It turns arguments into one call of a job and prints the result; it holds no workflow.

A command is a module with `register(subparsers)`. It adds its parser and sets the default `run`, a function from the
parsed arguments to the exit status. `arguments.maven_arguments` holds what followed `--`. Heavy imports stay inside
`run`, so that `--help` is instant. An `AutotestError` ends the command with status 2, and SIGINT or SIGTERM with 130.
"""

import argparse
import difflib
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from types import FrameType
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from autotest import __version__
from autotest.model.errors import AutotestError, Cancelled

if TYPE_CHECKING:
    Subparsers: TypeAlias = argparse._SubParsersAction[argparse.ArgumentParser]

COMMANDS = (
    *("audit", "diff", "endpoints", "explain", "doctor", "merge", "implement", "fix", "lsp", "mcp", "clean"),
    "completion",
)
USAGE_ERROR = 2
INTERRUPTED = 130
_TYPO_SIMILARITY = 0.75  # a word that is this like a command, and names no folder, is taken for a typing error

EXAMPLES = """\
examples:
  autotest .                                  write and verify tests for every endpoint
  autotest . --api "POST /orders"             only this endpoint
  autotest . --changed=origin/main            only what a branch can affect
  autotest . -- -Pci --offline                pass arguments on to Maven or Gradle
  autotest diff . --base=origin/main          what a client would notice of a branch
  autotest endpoints .                        list the endpoints, without a JVM
  autotest COMMAND --help                     the flags of one command

exit status: 0 passed or done, 1 failed, 2 wrong usage or failed preflight, 3 inconclusive, 130 interrupted
"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # The usage of a command with forty flags would bury the one line that matters.
        self.exit(USAGE_ERROR, f"error: {message}\nRun '{self.prog} --help' for the flags.\n")


def build_parser() -> argparse.ArgumentParser:
    """Builds the parser of all the commands."""
    parser = _Parser(
        prog="autotest",
        description="Writes passing JUnit tests for Spring endpoints by running them, and reports the bugs it meets.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"spring-autotest {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)
    for name in COMMANDS:
        importlib.import_module(f"{__name__}.{name}").register(subparsers)
    return parser


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """Parses a command line. `audit` is the command wherever none is named."""
    parser = build_parser()
    ours = list(words)
    for_build: list[str] = []
    if "--" in ours:
        separator = ours.index("--")
        for_build = ours[separator + 1 :]
        ours = ours[:separator]
    if not ours:
        ours = ["--help"]
    elif ours[0] not in (*COMMANDS, "-h", "--help", "--version"):
        meant = difflib.get_close_matches(ours[0], COMMANDS, n=1, cutoff=_TYPO_SIMILARITY)
        if meant and not os.path.lexists(ours[0]):
            parser.error(f"'{ours[0]}' is neither a folder nor a command. Did you mean '{meant[0]}'?")
        ours.insert(0, "audit")
    arguments = parser.parse_args(ours)
    arguments.maven_arguments = tuple(for_build)
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    """Runs a command, and returns the exit status."""
    arguments = parse_arguments(sys.argv[1:] if words is None else words)
    _prepare_process()
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except AutotestError as error:
        return _fail(error)
    except (KeyboardInterrupt, Cancelled):
        print("Interrupted. Your files are whole; run the command again to carry on.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain once more when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return USAGE_ERROR
    except OSError as error:
        from autotest.system.safe_files import explain_system_error

        return _fail(explain_system_error(error))
    return status


def _prepare_process() -> None:
    """Makes any text printable, and lets SIGTERM and SIGHUP clean up as Ctrl-C does."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number is not None and signal.getsignal(number) is signal.SIG_DFL:  # nohup's choice stands
            signal.signal(number, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _fail(error: AutotestError) -> int:
    print(f"error[{error.code}]: {error.message}\n{error.remedy}", file=sys.stderr)
    return USAGE_ERROR
