"""Hands out each stretch of a file to exactly one piece of its outline, in either language.

A group is a declaration with the comments that belong to it, or comments that stand alone.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar


class Part(Protocol):
    """A declaration or a comment."""

    @property
    def type(self) -> str: ...

    @property
    def start_byte(self) -> int: ...

    @property
    def end_byte(self) -> int: ...


_Part = TypeVar("_Part", bound=Part)


class Cutter:
    """Walks through the file once."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self.position = 0

    def group_with_comments(self, parts: Sequence[_Part]) -> list[list[_Part]]:
        groups: list[list[_Part]] = []
        for part in parts:
            if groups and self._continues(groups[-1], part):
                groups[-1].append(part)
            else:
                groups.append([part])
        return groups

    def end_of(self, group: Sequence[Part]) -> int:
        end = group[-1].end_byte
        # A line comment includes the CR of a CRLF.
        return end - 1 if self._source[end - 1 : end] == b"\r" else end

    def take(self, end: int) -> str:
        stretch = self._source[self.position : end]
        self.position = end
        return decoded(stretch)

    def take_with_gap(self, group: Sequence[Part]) -> tuple[str, str]:
        stretch = self.take(self.end_of(group))
        text = stretch.lstrip("\ufeff \t\f\r\n")
        return stretch[: len(stretch) - len(text)], text

    def _continues(self, group: Sequence[Part], part: Part) -> bool:
        """A comment belongs to the declaration on its line, else to the one right below it, else to nothing."""
        line_breaks = self._source.count(b"\n", group[-1].end_byte, part.start_byte)
        if line_breaks == 0 and is_comment(part):
            return True
        return line_breaks <= 1 and all(map(is_comment, group))


def declaration_in(group: Sequence[_Part]) -> _Part:
    return next((part for part in group if not is_comment(part)), group[0])


def is_comment(part: Part) -> bool:
    return part.type.endswith("comment")


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decoded(source: bytes) -> str:
    return source.decode("utf-8", "surrogatepass")
