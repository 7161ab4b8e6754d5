"""The end of a run on stdout: what was tested, what was found, which files were written and what to do next."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autotest.model.wording import plural, printable
from autotest.report import advice
from autotest.report.findings import curl_command
from autotest.report.json_report import report_json, to_text
from autotest.report.model import Report
from autotest.system.safe_files import as_utf8

MOST_ROWS = 60  # past this, only the endpoints that need attention are listed
MOST_ITEMS = 10
_STYLES = {"PASSED": "green", "tested": "green", "FAILED": "red", "blocked": "red"}


def conclude(report: Report, folder: Path, written: Sequence[str] | None, as_json: bool) -> int:
    """Prints the report, and gives the exit status."""
    if as_json:
        _print_json(report_json(report))
    else:
        _print_summary(report, folder, written)
    return report.exit_status


def print_analysis(endpoints: int, folder: Path, files: Sequence[str], as_json: bool) -> None:
    if as_json:
        _print_json({"version": 1, "endpoints": endpoints, "files": [str(folder / name) for name in files]})
    else:
        print(f"Analysed {plural(endpoints, 'endpoint')}: {plural(len(files), 'file')} in {printable(str(folder))}")
        print("Next: run without --analyze-only to write the tests.")


def _print_json(document: object) -> None:
    sys.stdout.buffer.write(as_utf8(to_text(document)))  # JSON is UTF-8, whatever the terminal is


def _print_summary(report: Report, folder: Path, written: Sequence[str] | None) -> None:
    console = Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else 200)

    def say(text: str = "", style: str = "") -> None:
        console.print(Text(printable(text), style=style), soft_wrap=True)

    def section(title: str, items: Sequence[str]) -> None:
        if items:
            say(f"\n{title}", "bold")
            for item in items[:MOST_ITEMS]:
                say("  " + item.replace("\n", "\n    "))
            if len(items) > MOST_ITEMS:
                say(f"  and {len(items) - MOST_ITEMS} more")

    results = report.endpoints
    if len(results) > MOST_ROWS:
        results = [result for result in results if result.outcome != "tested"][:MOST_ROWS]
    if results:
        rows = ((r.endpoint.label, r.outcome, str(len(r.tests)), r.reason.code if r.reason else "") for r in results)
        console.print(_table(("Endpoint", "Outcome", "Tests", "Reason"), rows))
    say(advice.outcome_summary(report) + "\n")
    if coverage := advice.coverage_rows(report):
        console.print(_table(advice.COVERAGE_HEADER, coverage))
    else:
        say(f"Coverage: {advice.NOT_MEASURED}")
    if mutation := advice.mutation_summary(report):
        say(f"Mutation: {mutation}")
    section(
        "Endpoints that need help",
        [
            f"{reason.code} ({plural(len(alike), 'endpoint')}): {reason.message}\n{reason.remedy}"
            for reason, alike in advice.by_reason(report)
        ],
    )
    section(
        "Findings",
        [f"{f.kind} at {f.file}:{f.line}\n{f.message}\n{curl_command(f.request)}" for f in report.open_findings],
    )
    section(
        "Changed behaviour", [f"{change.class_name}#{change.method}\n{change.message}" for change in report.changed]
    )
    section("Tests of removed endpoints", [f"{test.class_name}#{test.method}" for test in report.orphans])
    section("Warnings", report.warnings)
    section("Notices", [f"{notice.message}\n{notice.snippet}".rstrip() for notice in report.notices])
    if written:
        section("Files written", written)
    elif written is not None:
        say("\nNo test file changed.")
    verdict = report.verdict
    say(f"\nReport: {folder / 'report.html'}")
    say(f"{verdict.status}: {verdict.explanation}", f"bold {_STYLES.get(verdict.status, 'yellow')}")
    say(f"Next: {advice.next_step(report)}")


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell), style=_STYLES.get(cell, "")) for cell in row))
    return table
