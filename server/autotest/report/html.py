"""`report.html`: one file that loads nothing. An endpoint's details are drawn from embedded data when it is opened."""

import base64
import hashlib
from dataclasses import astuple, dataclass
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autotest.model.results import EndpointResult
from autotest.model.wording import plural
from autotest.report import advice
from autotest.report.accepted import ACCEPTED_FILE
from autotest.report.coverage import Lines, Totals, select, totals
from autotest.report.findings import curl_command, reproducer_path
from autotest.report.model import Report, endpoint_id

PLOT_LEFT, PLOT_RIGHT, PLOT_TOP, PLOT_BOTTOM = 44, 300, 12, 132
_ASSETS = ("report.css", "report.js")


@dataclass(frozen=True, slots=True)
class _Series:
    name: str
    target_y: float
    points: list[tuple[float, float, str]]


def report_html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("autotest.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    style, script = ((files("autotest.report") / "templates" / name).read_text("utf-8") for name in _ASSETS)
    return environment.get_template("report.html").render(
        report=report,
        verdict=report.verdict,
        advice=advice,
        plural=plural,
        curl_command=curl_command,
        reproducer_path=reproducer_path,
        accepted_file=ACCEPTED_FILE,
        rows=[(result, _endpoint_totals(report, result)) for result in report.endpoints],
        series=_series(report),
        round_positions=_round_positions(report),
        plot_y=_plot_y,
        data=_data(report),
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}",
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _endpoint_totals(report: Report, result: EndpointResult) -> Totals | None:
    if report.coverage is None:
        return None
    numbers: dict[str, set[int]] = {}
    for call in report.calls.get(endpoint_id(result.endpoint), []):
        if call.file:
            numbers.setdefault(call.file, set()).update(range(call.first_line, call.last_line + 1))
    return totals(select(report.coverage.lines, numbers))


def _data(report: Report) -> dict[str, Any]:
    lines: Lines = report.coverage.lines if report.coverage else {}
    return {
        "endpoints": [
            {
                "calls": [astuple(call) for call in report.calls.get(endpoint_id(result.endpoint), [])],
                "tests": [(test.file, test.method) for test in result.tests],
                "example": curl_command(result.example) if result.example else None,
                "reason": f"{result.reason.message} {result.reason.remedy}" if result.reason else None,
            }
            for result in report.endpoints
        ],
        "sources": {**report.sources, **report.test_files},
        "lines": {
            file: {n: (line.state, line.covered_branches, line.branches) for n, line in lines.get(file, {}).items()}
            for file in report.sources
        },
    }


def _plot_y(percent: float) -> float:
    return round(PLOT_BOTTOM - (PLOT_BOTTOM - PLOT_TOP) * percent / 100, 1)


def _round_positions(report: Report) -> dict[int, float]:
    measured = [each.number for each in report.rounds if each.totals]
    step = (PLOT_RIGHT - PLOT_LEFT) / max(len(measured), 1)
    return {number: round(PLOT_LEFT + step * (index + 0.5), 1) for index, number in enumerate(measured)}


def _series(report: Report) -> list[_Series]:
    positions, series = _round_positions(report), []
    for name in ("lines", "branches"):
        counters = ((each.number, getattr(each.totals, name)) for each in report.rounds if each.totals)
        points = [(positions[n], _plot_y(counter.percent), counter.rounded) for n, counter in counters if counter.total]
        if points:
            series.append(_Series(name, _plot_y(getattr(report.targets, name)), points))
    return series
