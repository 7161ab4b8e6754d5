"""Turns the coverage that a build measured into the form that reports use."""

from autotest.build.coverage import MeasuredCoverage
from autotest.report.coverage import Line, Lines


def lines_of(measured: MeasuredCoverage) -> Lines:
    """Returns each file's lines, with the files sorted by name."""
    files = {}
    for name, file in sorted(measured.files.items()):
        files[name] = {
            number: Line(line.is_covered, line.branches.covered, line.branches.total)
            for number, line in file.lines.items()
        }
    return files
