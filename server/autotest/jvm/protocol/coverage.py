"""What the project's instrumented code reports: the probes that it passed and the comparisons that it made."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_BITS_PER_HEX_DIGIT = 4


@dataclass(frozen=True, slots=True)
class Probes:
    """JaCoCo's probes in one class."""

    hits: int  # one bit for each probe, set if the code passed it
    count: int  # at least as many as the class has, and the same in every report


@dataclass(frozen=True, slots=True)
class ComparisonSite:
    """A place where the project's code compares two values."""

    class_name: str
    line: int
    number: int  # tells apart the comparisons on one line


@dataclass(frozen=True, slots=True)
class Comparison:
    """One execution of a comparison. An operand is None if it is null or has no short text."""

    site: ComparisonSite
    operator: str  # "equals" or "order" for primitives; otherwise the method's name, such as "startsWith"
    left: str | None
    right: str | None


@dataclass(frozen=True, slots=True)
class Coverage:
    """The code that a case or a test run went through. Classes that it did not touch are left out."""

    probes: Mapping[str, Probes] = field(default_factory=dict)  # by class
    # Ordered comparisons whose operands were equal. Only those tell `<` from `<=`.
    boundaries: tuple[ComparisonSite, ...] = ()
    lines: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # by class; a case has them only on request
    lines_with_missed_branch: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # only of a test run


class LineCount(NamedTuple):
    """JaCoCo's counts for one line of one class."""

    number: int
    covered_instructions: int
    covered_branches: int
    branches: int


@dataclass(frozen=True, slots=True)
class Redefinition:
    """What came of giving the worker new versions of some classes."""

    is_done: bool  # if not, only a new class loader can take them in
    changed_outlines: tuple[str, ...]  # the classes that are new, or in which more than code has changed
    affected: frozenset[str]  # the recorded tests that ran a method whose code has changed


def read_coverage(raw: dict[str, Any]) -> Coverage:
    return Coverage(
        probes={name: _read_probes(digits) for name, digits in raw["probes"].items()},
        boundaries=tuple(_read_site(site) for site in raw["boundaries"]),
        lines={name: tuple(lines) for name, lines in raw.get("lines", {}).items()},
        lines_with_missed_branch={name: tuple(lines) for name, lines in raw.get("linesWithMissedBranch", {}).items()},
    )


def read_comparison(raw: list[Any]) -> Comparison:
    site, operator, left, right = raw
    return Comparison(_read_site(site), operator, left, right)


def write_probes(probes: Probes) -> str:
    return f"{probes.hits:0{probes.count // _BITS_PER_HEX_DIGIT}x}"


def _read_probes(hex_digits: str) -> Probes:
    return Probes(int(hex_digits, 16), _BITS_PER_HEX_DIGIT * len(hex_digits))


def _read_site(text: str) -> ComparisonSite:
    """Instrumented code passes a site as one string constant, which keeps the methods that it grows small."""
    class_name, line, number = text.split(":")
    return ComparisonSite(class_name, int(line), int(number))
