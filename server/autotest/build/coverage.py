"""The coverage that a test run measured, in types that hold for any coverage tool."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Count:
    """How many lines, branches or instructions ran, and how many there are."""

    covered: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class LineCoverage:
    """The coverage of one source line. A line that threw an exception can count as missed although it ran."""

    instructions: Count
    branches: Count

    @property
    def is_covered(self) -> bool:
        return self.instructions.covered > 0

    @property
    def has_some_branches_covered(self) -> bool:
        """Whether some of its branches ran, but not all."""
        return 0 < self.branches.covered < self.branches.total


@dataclass(frozen=True, slots=True)
class MethodCoverage:
    """The coverage of one method, named as in its class file."""

    name: str
    descriptor: str
    first_line: int | None
    lines: Count
    branches: Count
    is_entered: bool


@dataclass(frozen=True, slots=True)
class ClassCoverage:
    """The coverage of one class file."""

    name: str  # binary, with dots: com.shop.Order$Line
    lines: Count
    branches: Count
    methods: tuple[MethodCoverage, ...]


@dataclass(frozen=True, slots=True)
class FileCoverage:
    """The coverage of one source file."""

    module: str
    lines: Mapping[int, LineCoverage]  # only those that hold code
    classes: tuple[ClassCoverage, ...]


@dataclass(frozen=True, slots=True)
class MeasuredCoverage:
    """The coverage of all the measured modules."""

    # By name relative to the project's root. Generated sources lie in the build's output folder.
    files: Mapping[str, FileCoverage]

    @property
    def covered_lines(self) -> set[tuple[str, int]]:
        """The file and the number of each line that ran."""
        covered = set()
        for name, file in self.files.items():
            covered |= {(name, number) for number, line in file.lines.items() if line.is_covered}
        return covered
