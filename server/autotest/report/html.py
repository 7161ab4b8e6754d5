"""`report.html`: one file that loads nothing. An endpoint's details are drawn from embedded data when it is opened."""

import base64
import hashlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autotest.model.results import EndpointResult
from autotest.model.wording import plural
from autotest.report import advice
from autotest.report.accepted import ACCEPTED_FILE, accepting_line
from autotest.report.access import access_table, cell_text
from autotest.report.coverage import Totals, select, totals
from autotest.report.findings import curl_command, reproducer_path, script_path
from autotest.report.model import Report, Status, endpoint_id

# The edges of the coverage chart's plot area, in the coordinates of its SVG.
PLOT_LEFT = 44
PLOT_RIGHT = 300
PLOT_TOP = 12
PLOT_BOTTOM = 132


@dataclass(frozen=True, slots=True)
class _Series:
    """One curve of the chart of coverage by round."""

    name: str
    target_y: float
    points: list[tuple[float, float, str]]  # x, y and label


@dataclass(frozen=True, slots=True, kw_only=True)
class EditorFigures:
    """What an editor knows now. It heads the page in place of the audit's verdict, which is of an earlier time."""

    passed: int
    failed: int
    not_run: int
    tested_endpoints: int
    audit_status: Status | None  # None before the first audit
    totals: Mapping[str, Totals]  # by `endpoint_id`, as the lenses show them
    is_coverage_stale: bool


def report_html(report: Report, editor: EditorFigures | None = None) -> str:
    environment = Environment(
        loader=PackageLoader("autotest.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    style = _read_asset("report.css")
    script = _read_asset("report.js")
    return environment.get_template("report.html").render(
        report=report,
        editor=editor,
        verdict=report.verdict,
        advice=advice,
        plural=plural,
        curl_command=curl_command,
        reproducer_path=reproducer_path,
        script_path=script_path,
        access=access_table(report.access),
        cell_text=cell_text,
        accepting_line=accepting_line,
        accepted_file=ACCEPTED_FILE,
        rows=[(result, _endpoint_totals(report, result, editor)) for result in report.endpoints],
        series=_chart_series(report),
        round_positions=_round_positions(report),
        plot_y=_plot_y,
        data=_embedded_data(report),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_policy_hash(style)}; script-src {_policy_hash(script)}",
    )


def _read_asset(name: str) -> str:
    return (files("autotest.report") / "templates" / name).read_text("utf-8")


def _policy_hash(source: str) -> str:
    """Gives the hash by which a Content Security Policy allows one inline style or script."""
    digest = hashlib.sha256(source.encode()).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _endpoint_totals(report: Report, result: EndpointResult, editor: EditorFigures | None) -> Totals | None:
    if editor and endpoint_id(result.endpoint) in editor.totals:
        return editor.totals[endpoint_id(result.endpoint)]
    if report.coverage is None:
        return None
    numbers: dict[str, set[int]] = {}
    for call in report.calls.get(endpoint_id(result.endpoint), []):
        if call.file:
            numbers.setdefault(call.file, set()).update(range(call.first_line, call.last_line + 1))
    return totals(select(report.coverage.lines, numbers))


def _embedded_data(report: Report) -> dict[str, Any]:
    """Gives the JSON from which `report.js` draws an endpoint's details."""
    return {
        "endpoints": [_endpoint_data(report, result) for result in report.endpoints],
        "sources": {**report.sources, **report.test_files},
        "lines": {file: _line_data(report, file) for file in report.sources},
    }


def _endpoint_data(report: Report, result: EndpointResult) -> dict[str, Any]:
    calls = report.calls.get(endpoint_id(result.endpoint), [])
    return {
        "calls": [astuple(call) for call in calls],
        "tests": [(test.file, test.method) for test in result.tests],
        "example": curl_command(result.example) if result.example else None,
        "reason": result.reason.with_remedy if result.reason else None,
    }


def _line_data(report: Report, file: str) -> dict[int, Any]:
    if report.coverage is None:
        return {}
    lines = report.coverage.lines.get(file, {})
    return {number: (line.state, line.covered_branches, line.branches) for number, line in lines.items()}


def _plot_y(percent: float) -> float:
    return round(PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * percent / 100, 1)


def _round_positions(report: Report) -> dict[int, float]:
    """Gives each measured round an x coordinate, in the middle of an equal share of the width."""
    measured = [each.number for each in report.rounds if each.totals]
    step = (PLOT_RIGHT - PLOT_LEFT) / max(len(measured), 1)
    return {number: round(PLOT_LEFT + step * (index + 0.5), 1) for index, number in enumerate(measured)}


def _chart_series(report: Report) -> list[_Series]:
    positions = _round_positions(report)
    series = []
    for name in ("lines", "branches"):
        points = []
        for audit_round in report.rounds:
            if audit_round.totals is None:
                continue
            counter = getattr(audit_round.totals, name)
            if counter.total:
                points.append((positions[audit_round.number], _plot_y(counter.percent), counter.rounded))
        if points:
            target = getattr(report.targets, name)
            series.append(_Series(name, target_y=_plot_y(target), points=points))
    return series
