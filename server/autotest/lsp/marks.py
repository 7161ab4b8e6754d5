"""Measured coverage, carried over to the lines of the text as it is now."""

from dataclasses import dataclass

from autotest.lsp.evidence import Measurement, key_of
from autotest.lsp.snapshot import Snapshot
from autotest.model.endpoint import Endpoint
from autotest.report.coverage import Line, Lines, Totals, totals


@dataclass(frozen=True, slots=True)
class Mark:
    line: Line
    is_stale: bool  # its method has changed since it was measured
    reached_by: tuple[str, ...]  # labels of the endpoints that have tests

    @property
    def state(self) -> str:
        states = {"covered": "covered", "partly": "partial", "missed": "uncovered"}
        return "stale" if self.is_stale else states[self.line.state]


def marks_of(snapshot: Snapshot, file: str) -> dict[int, Mark]:
    """In the order of the lines. Where the tests of several modules run a line, the best current result counts."""
    marks: dict[int, Mark] = {}
    for measurement in snapshot.evidence.measurements.values():
        for number, mark in _marks_in(snapshot, measurement, file).items():
            rivals = (mark, marks.get(number, mark))
            best = max(rivals, key=lambda each: (not each.is_stale, each.line))
            reached_by = dict.fromkeys(label for each in rivals for label in each.reached_by)
            marks[number] = Mark(best.line, best.is_stale, tuple(reached_by))
    return dict(sorted(marks.items()))


def gap_groups(snapshot: Snapshot, file: str, marks: dict[int, Mark]) -> list[list[int]]:
    """Runs of uncovered lines within a method, and each half-covered line by itself."""
    starts = [first for first, _ in snapshot.methods(file)]
    groups: list[list[int]] = []
    is_open = False
    for number, mark in marks.items():
        is_missed = not mark.line.is_covered
        if is_missed and is_open and not any(groups[-1][-1] < start <= number for start in starts):
            groups[-1].append(number)
        elif mark.line.state != "covered":
            groups.append([number])
        is_open = is_missed
    return groups


def lines_to_cover(snapshot: Snapshot, file: str, line: int) -> list[int]:
    """The gap at a line. That of a half-covered line is what its missing branch leads to, where that has lines."""
    marks = marks_of(snapshot, file)
    groups = gap_groups(snapshot, file, marks)
    for group, following in zip(groups, [*groups[1:], []], strict=False):
        if group[0] <= line <= group[-1]:
            next_line = next((number for number in marks if number > line), None)
            leads_there = marks[group[0]].line.is_covered and following[:1] == [next_line]
            return following if leads_there and not marks[following[0]].line.is_covered else group
    return [line]


def coverage_behind(snapshot: Snapshot, endpoint: Endpoint) -> tuple[Totals, bool] | None:
    """Of the methods that the endpoint reaches, and whether any has changed since. None where it was not measured."""
    measurement = snapshot.evidence.measurements.get(endpoint.module)
    reach = measurement.reach.get(key_of(endpoint)) if measurement else None
    if measurement is None or reach is None:
        return None
    lines: Lines = {}
    is_stale = False
    for file, first, last in reach.methods:
        if measured := measurement.files.get(file):
            within = {number: measured.lines[number] for number in range(first, last + 1) if number in measured.lines}
            lines.setdefault(file, {}).update(within)
            drift = snapshot.drift(file, measured.fingerprint)
            start, end = drift.now(first), drift.now(last)
            is_stale = is_stale or start is None or end is None or drift.touches(start, end)
    reached = totals(lines)
    return (reached, is_stale) if reached.lines.total else None


def _marks_in(snapshot: Snapshot, measurement: Measurement, file: str) -> dict[int, Mark]:
    measured = measurement.files.get(file)
    if measured is None:
        return {}
    drift = snapshot.drift(file, measured.fingerprint)
    changed = {
        n for first, last in snapshot.methods(file) if drift.touches(first, last) for n in range(first, last + 1)
    }
    reached = measurement.reached_in.get(file, {})
    labels = {number: tuple(names) for (first, last), names in reached.items() for number in range(first, last + 1)}
    return {
        now: Mark(line, now in changed or drift.touches(now, now), labels.get(number, ()))
        for number, line in measured.lines.items()
        if (now := drift.now(number))
    }
