"""What a module's build file lacks for our tests, in the form in which it is shown to the user."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class BuildFileChange:
    """Lines that must be added to a build file before the tests can compile or run."""

    module: str
    file: str  # relative to the project's root
    place: str  # where in the file the lines go, in words
    lines: tuple[str, ...]
    reason: str
    is_for_given_tests: bool = False  # it showed only when the build compiled the tests


def describe_changes(changes: Sequence[BuildFileChange]) -> str:
    """Lists the exact lines to add, under the file and the place that they go in."""
    lines_by_place: dict[tuple[str, str], list[str]] = {}
    for change in changes:
        lines_by_place.setdefault((change.file, change.place), []).extend(change.lines)
    text: list[str] = []
    for (file, place), lines in lines_by_place.items():
        text.append(f"In {file}, in {place}:")
        text += [f"    {line}" for line in lines]
    return "\n".join(text)
