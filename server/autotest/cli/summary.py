"""Prints a run's result on stdout: what was tested, what was found, which files were written and what to do next."""

import shlex
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autotest.model.test_naming import is_flow_support
from autotest.model.wording import plural, printable
from autotest.report import advice
from autotest.report.findings import curl_command, grouped, script_path
from autotest.report.json_report import report_json, to_text
from autotest.report.model import Report
from autotest.system.safe_files import as_utf8

_MAX_ROWS = 60  # past this, only the endpoints that need attention are listed
_MAX_ITEMS = 10  # of each section; the report has them all
_MAX_NAMED = 3  # endpoints on one line
_WIDTH_WITHOUT_TERMINAL = 200  # so that a log's tables are not wrapped
_STYLES = {"PASSED": "green", "tested": "green", "FAILED": "red", "blocked": "red"}


def print_report(report: Report, folder: Path, written: Sequence[str] | None, as_json: bool) -> int:
    """Prints the report, and returns the exit status. `written` is None for a command that never writes tests."""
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


class _Printer:
    """Prints text that may come from the project, so none of it is read as markup."""

    def __init__(self) -> None:
        width = None if sys.stdout.isatty() else _WIDTH_WITHOUT_TERMINAL
        self._console = Console(highlight=False, markup=False, emoji=False, width=width)

    def line(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style=style), soft_wrap=True)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        self._console.print(_table(header, rows))

    def section(self, title: str, items: Sequence[str], most: int = _MAX_ITEMS) -> None:
        """Prints nothing if there are no items."""
        if not items:
            return
        self.line(f"\n{title}", "bold")
        for item in items[:most]:
            self.line("  " + item.replace("\n", "\n    "))
        if len(items) > most:
            self.line(f"  and {len(items) - most} more")


def _print_summary(report: Report, folder: Path, written: Sequence[str] | None) -> None:
    printer = _Printer()
    _print_endpoints(printer, report)
    _print_figures(printer, report)
    _print_limits(printer, report)
    _print_changes(printer, report)
    _print_problems(printer, report, folder)
    if written:
        printer.section("Files written", sorted(written, key=is_flow_support))  # which would crowd out the tests
    elif written is not None:
        printer.line("\nNo test file changed.")
    if earlier := advice.earlier_summary(report):
        printer.line(f"\n{earlier} {advice.EARLIER_NOTE}")
    if report.hint:
        printer.line(f"\n{report.hint}")
    verdict = report.verdict
    printer.line(f"\nReport: {folder / 'report.html'}")
    findings = f" {plural(len(report.open_findings), 'finding')}." if report.open_findings else ""
    printer.line(f"{verdict.status}: {verdict.explanation}{findings}", f"bold {_STYLES.get(verdict.status, 'yellow')}")
    printer.line(f"Next: {advice.next_step(report)}")


def _print_endpoints(printer: _Printer, report: Report) -> None:
    results = report.endpoints
    if len(results) > _MAX_ROWS:
        results = [result for result in results if result.outcome != "tested"][:_MAX_ROWS]
    rows = []
    for result in results:
        reason = result.reason.code if result.reason else ""
        rows.append((result.endpoint.label, result.outcome, str(len(result.tests)), reason))
    if rows:
        printer.table(("Endpoint", "Outcome", "Tests", "Reason"), rows)
    printer.line(advice.outcome_summary(report) + "\n")


def _print_figures(printer: _Printer, report: Report) -> None:
    if coverage := advice.coverage_rows(report):
        printer.table(advice.COVERAGE_HEADER, coverage)
    else:
        printer.line(f"Coverage: {advice.NOT_MEASURED}")
    if mutation := advice.mutation_summary(report):
        printer.line(f"Mutation: {mutation}")


def _print_limits(printer: _Printer, report: Report) -> None:
    limits = []
    for words, results in advice.left_out(report):
        if len(results) == len(report.endpoints):
            limits.append(f"Every endpoint: {words}")
        elif len(results) > _MAX_NAMED:
            limits.append(f"{plural(len(results), 'endpoint')}: {words}")
        else:
            limits.append(f"{', '.join(result.endpoint.label for result in results)}: {words}")
    printer.section("What the tests leave out", limits)


def _print_changes(printer: _Printer, report: Report) -> None:
    changes = [f"{change.class_name}#{change.method}\n{change.message}" for change in report.open_changes]
    printer.section("Changed behaviour", changes)
    rewritten: list[str] = []
    repaired: dict[str, int] = {}  # one rename shows in many tests
    for rewrite in report.rewrites:
        if rewrite.action == "repaired":
            for each in rewrite.replacements:
                lines = "\n".join(advice.as_diff(replace(rewrite, replacements=(each,))))
                repaired[lines] = repaired.get(lines, 0) + 1
        else:
            title = f"{rewrite.class_name}#{rewrite.method}: {advice.what_was_done(rewrite)}"
            rewritten.append("\n".join([title, *advice.as_diff(rewrite)]))
    printer.section("Tests rewritten or removed", rewritten, most=len(rewritten))  # each accepts a change
    printer.section("Repairs", [f"in {plural(count, 'place')}\n{lines}" for lines, count in repaired.items()])


def _print_problems(printer: _Printer, report: Report, folder: Path) -> None:
    reasons = []
    for reason, results in advice.by_reason(report):
        reasons.append(f"{reason.code} ({plural(len(results), 'endpoint')}): {reason.message}\n{reason.remedy}")
    printer.section("Endpoints that need help", reasons)
    findings = []
    for finding, *alike in grouped(report.open_findings):
        place = ", ".join(dict.fromkeys(f"{each.file}:{each.line}" for each in (finding, *alike)))
        script = script_path(finding)
        command = f"sh {shlex.quote(str(folder / script))}" if script else curl_command(finding.request)
        findings.append(f"{finding.kind} at {place}\n{finding.message}\n{command}")
    printer.section("Findings", findings)
    printer.section("Tests of removed endpoints", [f"{test.class_name}#{test.method}" for test in report.orphans])
    printer.section("Warnings", report.warnings)
    notices = []
    for notice in report.notices:
        remedy = "" if notice.remedy == advice.next_step(report) else notice.remedy  # the last line has that one
        notices.append("\n".join(filter(None, (notice.message, remedy, notice.snippet))))
    printer.section("Notices", notices)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for name in header:
        table.add_column(name, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell), style=_STYLES.get(cell, "")) for cell in row))
    return table
