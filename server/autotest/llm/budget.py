"""Fills a prompt with as much as its budget of tokens holds, the most useful first."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

BYTES_PER_TOKEN = 3  # on the safe side for code, and about right for Chinese


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    body: str
    language: str = "java"

    def __str__(self) -> str:
        """The fence is longer than any in the body, so that project text cannot end it."""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", self.body))])
        return f"## {self.title}\n{fence}{self.language}\n{self.body.rstrip()}\n{fence}"


def estimate_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_PER_TOKEN)


def fitting(opening: str, sections: Iterable[Section], tokens: int) -> str:
    """A section goes in whole or not at all: a model that is shown half a file writes half a file back."""
    parts, left_out = [opening], []
    room = tokens - estimate_tokens(opening)
    for section in sections:
        size = estimate_tokens(str(section)) + 1
        if size <= room:
            parts.append(str(section))
            room -= size
        else:
            left_out.append(section.title)
    note = f"Left out for length: {', '.join(left_out[:5])}{', ...' * (len(left_out) > 5)}"
    return "\n\n".join([*parts, note] if left_out and estimate_tokens(note) < room else parts)
