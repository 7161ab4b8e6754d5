"""Measured lines, and the scopes that the targets apply to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

Scope = Literal["controllers", "reachable", "module"]
SCOPES: tuple[Scope, ...] = get_args(Scope)
LineNumbers = dict[str, list[int]]  # by project-relative file, ascending


class Line(NamedTuple):
    """The coverage of one executable line."""

    is_covered: bool
    covered_branches: int = 0
    branches: int = 0

    def joined(self, other: "Line") -> "Line":
        """Of a line that holds the code of both."""
        covered_branches = self.covered_branches + other.covered_branches
        return Line(self.is_covered or other.is_covered, covered_branches, self.branches + other.branches)

    @property
    def state(self) -> Literal["covered", "partly", "missed"]:
        if not self.is_covered:
            return "missed"
        return "covered" if self.covered_branches == self.branches else "partly"


Lines = dict[str, dict[int, Line]]  # every executable line, by project-relative file and line number


@dataclass(frozen=True, slots=True)
class Counter:
    """How many lines or branches are covered, and how many there are."""

    covered: int
    total: int

    @property
    def percent(self) -> float | None:
        return 100 * self.covered / self.total if self.total else None

    def meets(self, target: float) -> bool:
        return 100 * self.covered >= target * self.total

    @property
    def rounded(self) -> str:
        """Rounded down, so that 99.96 never reads as 100 nor a missed target as met."""
        return f"{1000 * self.covered // self.total / 10:g}%" if self.total else "n/a"

    def __str__(self) -> str:
        return f"{self.rounded} ({self.covered}/{self.total})" if self.total else "none to cover"


@dataclass(frozen=True, slots=True)
class Totals:
    """The line and branch coverage of some code."""

    lines: Counter
    branches: Counter


def select(lines: Lines, numbers: Mapping[str, Iterable[int]]) -> Lines:
    """The executable lines among `numbers`."""
    selected: Lines = {}
    for file, wanted in numbers.items():
        executable = lines.get(file, {})
        found = {number: executable[number] for number in wanted if number in executable}
        if found:
            selected[file] = found
    return selected


def totals(lines: Lines) -> Totals:
    all_lines = [line for of_file in lines.values() for line in of_file.values()]
    covered_lines = sum(line.is_covered for line in all_lines)
    covered_branches = sum(line.covered_branches for line in all_lines)
    branches = sum(line.branches for line in all_lines)
    return Totals(lines=Counter(covered_lines, len(all_lines)), branches=Counter(covered_branches, branches))


def gaps(lines: Lines) -> set[tuple[str, int]]:
    """The lines that are missed or only partly covered."""
    return {(file, number) for file in lines for number, line in lines[file].items() if line.state != "covered"}


def join_lines(measurements: Iterable[Lines]) -> Lines:
    """Exact for lines. JaCoCo's XML does not say which branch ran, so for branches this is a lower bound."""
    joined: Lines = {}
    for lines in measurements:
        for file, found in lines.items():
            known = joined.setdefault(file, {})
            for number, line in found.items():
                known[number] = max(line, known.get(number, line))
    return joined


def join_numbers(parts: Iterable[Mapping[str, Iterable[int]]]) -> LineNumbers:
    joined: dict[str, set[int]] = {}
    for part in parts:
        for file, numbers in part.items():
            joined.setdefault(file, set()).update(numbers)
    return {file: sorted(joined[file]) for file in sorted(joined)}


@dataclass(frozen=True, slots=True)
class Coverage:
    """The measured lines, and which of them belong to each scope."""

    lines: Lines
    scopes: dict[Scope, LineNumbers]

    def within(self, scope: Scope) -> Lines:
        return select(self.lines, self.scopes[scope])

    def totals(self, scope: Scope) -> Totals:
        return totals(self.within(scope))
