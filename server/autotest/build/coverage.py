"""Measured coverage, in words that hold for any tool."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Count:
    covered: int = 0
    total: int = 0


@dataclass(frozen=True, slots=True)
class LineCoverage:
    """A line that an exception left can count as missed although it ran."""

    instructions: Count
    branches: Count

    @property
    def is_covered(self) -> bool:
        return self.instructions.covered > 0


@dataclass(frozen=True, slots=True)
class MethodCoverage:
    name: str
    descriptor: str
    first_line: int | None
    lines: Count
    branches: Count
    is_entered: bool


@dataclass(frozen=True, slots=True)
class ClassCoverage:
    name: str  # binary, with dots: com.shop.Order$Line
    lines: Count
    branches: Count
    methods: tuple[MethodCoverage, ...]


@dataclass(frozen=True, slots=True)
class FileCoverage:
    module: str
    lines: Mapping[int, LineCoverage]  # only those that hold code
    classes: tuple[ClassCoverage, ...]


@dataclass(frozen=True, slots=True)
class Coverage:
    files: Mapping[str, FileCoverage]  # by name relative to the project's root; generated sources lie under target/

    @property
    def covered_lines(self) -> set[tuple[str, int]]:
        return {(name, n) for name, file in self.files.items() for n, line in file.lines.items() if line.is_covered}
