"""Measured coverage, carried over to the lines of the text as it is now."""

from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.report.coverage import Line, Lines, Totals, totals
from autotest.workspace.editor.history import Measurement, endpoint_key
from autotest.workspace.editor.line_map import LineMap
from autotest.workspace.editor.snapshot import ProjectSnapshot


@dataclass(frozen=True, slots=True)
class CoverageMark:
    """The coverage that is shown beside one line."""

    line: Line
    is_stale: bool  # its method has changed since it was measured
    reached_by: tuple[str, ...]  # the labels of the endpoints that reach it and have tests


@dataclass(frozen=True, slots=True)
class EndpointCoverage:
    """The coverage of all the methods that an endpoint reaches."""

    totals: Totals
    is_stale: bool  # one of them has changed since it was measured


def marks_of(snapshot: ProjectSnapshot, file: str) -> dict[int, CoverageMark]:
    """Gives a file's marks in the order of its lines."""
    marks: dict[int, CoverageMark] = {}
    for measurement in snapshot.history.measurements.values():
        for number, mark in _marks_from(measurement, snapshot, file).items():
            marks[number] = _joined(mark, marks.get(number, mark))
    return dict(sorted(marks.items()))


def measured_files(snapshot: ProjectSnapshot) -> list[str]:
    """Lists the measured modules' own files, which make up the scope `module` of a report."""
    indexed = snapshot.graph.index.files
    return sorted(
        file
        for module, measurement in snapshot.history.measurements.items()
        for file, measured in measurement.files.items()
        if measured.lines and file in indexed and indexed[file].module.name == module
    )


def gap_groups(snapshot: ProjectSnapshot, file: str, marks: dict[int, CoverageMark]) -> list[list[int]]:
    """Groups the gaps: each run of uncovered lines within a method, and each half-covered line by itself."""
    method_starts = [method.first for method in snapshot.methods(file)]
    groups: list[list[int]] = []
    previous_was_missed = False
    for number, mark in marks.items():
        is_missed = not mark.line.is_covered
        continues_run = is_missed and previous_was_missed
        if continues_run and not any(groups[-1][-1] < start <= number for start in method_starts):
            groups[-1].append(number)
        elif mark.line.state != "covered":
            groups.append([number])
        previous_was_missed = is_missed
    return groups


def lines_to_cover(snapshot: ProjectSnapshot, file: str, line: int) -> list[int]:
    """Gives the gap at a line. For a half-covered line, that is the uncovered code right after it, if there is any."""
    marks = marks_of(snapshot, file)
    groups = gap_groups(snapshot, file, marks)
    for index, group in enumerate(groups):
        if not group[0] <= line <= group[-1]:
            continue
        is_half_covered = marks[group[0]].line.is_covered
        if is_half_covered and index + 1 < len(groups):
            following = groups[index + 1]
            next_marked_line = next(number for number in marks if number > line)
            if following[0] == next_marked_line and not marks[following[0]].line.is_covered:
                return following
        return group
    return [line]


def coverage_of(snapshot: ProjectSnapshot, endpoint: Endpoint) -> EndpointCoverage | None:
    """Sums up the coverage behind an endpoint, or gives None if it was not measured."""
    measurement = snapshot.history.measurements.get(endpoint.module)
    reached = measurement.reach.get(endpoint_key(endpoint)) if measurement else None
    if measurement is None or reached is None:
        return None
    lines: Lines = {}
    is_stale = False
    for method in reached.methods if reached.counted is None else reached.counted:
        measured = measurement.files.get(method.file)
        if measured is None:
            continue
        numbers = range(method.first_line, method.last_line + 1)
        method_lines = {number: measured.lines[number] for number in numbers if number in measured.lines}
        lines.setdefault(method.file, {}).update(method_lines)
        line_map = snapshot.line_map(method.file, measured.fingerprint)
        first = line_map.current_line(method.first_line)
        last = line_map.current_line(method.last_line)
        if first is None or last is None or line_map.has_changes(first, last):
            is_stale = True
        is_stale = is_stale or _has_changes_outside_methods(snapshot, method.file, line_map)
    summed = totals(lines)
    return EndpointCoverage(summed, is_stale) if summed.lines.total else None


def _has_changes_outside_methods(snapshot: ProjectSnapshot, file: str, line_map: LineMap) -> bool:
    """A changed constant or annotation may bear on any line of its file."""
    methods = snapshot.methods(file) if line_map.changes else []
    return any(
        not any(method.first <= max(lines) and min(lines) <= method.last for method in methods)
        for lines in line_map.changes
    )


def _joined(one: CoverageMark, other: CoverageMark) -> CoverageMark:
    """Where the tests of several modules run a line, the best result that is not stale counts."""
    best = max(one, other, key=lambda mark: (not mark.is_stale, mark.line))
    reached_by = tuple(dict.fromkeys((*one.reached_by, *other.reached_by)))
    return CoverageMark(best.line, best.is_stale, reached_by)


def _marks_from(measurement: Measurement, snapshot: ProjectSnapshot, file: str) -> dict[int, CoverageMark]:
    measured = measurement.files.get(file)
    if measured is None or not measured.lines:
        return {}
    line_map = snapshot.line_map(file, measured.fingerprint)
    lines_of_changed_methods: set[int] = set()
    for first, last in snapshot.methods(file):
        if line_map.has_changes(first, last):
            lines_of_changed_methods.update(range(first, last + 1))
    labels_by_measured_line: dict[int, tuple[str, ...]] = {}
    for method, labels in measurement.endpoints_by_method.get(file, {}).items():
        labels_by_measured_line |= dict.fromkeys(range(method.first_line, method.last_line + 1), tuple(labels))

    is_file_stale = _has_changes_outside_methods(snapshot, file, line_map)
    marks = {}
    for measured_number, line in measured.lines.items():
        number = line_map.current_line(measured_number)
        if number:
            is_stale = is_file_stale or number in lines_of_changed_methods or line_map.has_changes(number, number)
            marks[number] = CoverageMark(line, is_stale, labels_by_measured_line.get(measured_number, ()))
    return marks
