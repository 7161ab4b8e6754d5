"""Fills a prompt with as much as its budget of tokens holds, the most useful first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.wording import backticks_around

BYTES_PER_TOKEN = 3  # on the safe side for code, and about right for Chinese
_MAX_TITLES_IN_NOTE = 5


@dataclass(frozen=True, slots=True)
class Section:
    """A titled block of code or text in a prompt."""

    title: str
    body: str
    language: str = "java"

    def __str__(self) -> str:
        fence = backticks_around(self.body, 3)
        return f"## {self.title}\n{fence}{self.language}\n{self.body.rstrip()}\n{fence}"


def estimate_tokens(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / BYTES_PER_TOKEN)


def fitting(opening: str, sections: Iterable[Section], tokens: int) -> str:
    """Joins the sections that fit. None is cut: a model that is shown half a file writes half a file back."""
    parts = [opening]
    left_out = []
    room = tokens - estimate_tokens(opening)
    for section in sections:
        size = estimate_tokens(str(section)) + 1
        if size <= room:
            parts.append(str(section))
            room -= size
        else:
            left_out.append(section.title)
    if left_out:
        note = _note_on(left_out)
        if estimate_tokens(note) < room:
            parts.append(note)
    return "\n\n".join(parts)


def _note_on(left_out: list[str]) -> str:
    titles = left_out[:_MAX_TITLES_IN_NOTE]
    if len(left_out) > _MAX_TITLES_IN_NOTE:
        titles.append("...")
    return f"Left out for length: {', '.join(titles)}"
