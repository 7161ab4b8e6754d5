"""Follows the lines of a measured file through later edits, restarts and branch switches."""

import zlib
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from autotest.lsp.positions import shared_start, split_lines

Fingerprint = tuple[int, ...]  # a checksum of each line without its white space; 0 for a blank line

# Matching is quadratic at worst. A larger rewrite counts as wholly changed.
_MOST_LINES_TO_MATCH = 1500


@lru_cache(maxsize=64)
def fingerprint(text: str) -> Fingerprint:
    return tuple(zlib.crc32("".join(line.split()).encode("utf-8", "replace")) for line in split_lines(text))


class Drift:
    """Where the lines of an earlier text are now. Lines count from 1; white space is no change."""

    def __init__(self, earlier: Fingerprint, current: Fingerprint) -> None:
        old_lines, old = _without_blanks(earlier)
        new_lines, new = _without_blanks(current)
        self._moved: dict[int, int] = {}
        self._changes: list[tuple[int, int]] = []
        old_at = new_at = 0
        for old_start, new_start, size in _matching_blocks(old, new):
            if new_start > new_at:
                self._changes.append((new_lines[new_at], new_lines[new_start - 1]))
                # A rewritten line keeps its marks, which `touches` then calls stale.
                self._moved.update(zip(old_lines[old_at:old_start], new_lines[new_at:new_start], strict=False))
            elif old_start > old_at and 0 < new_start < len(new):
                # A pure deletion lies between two lines, and touches only a range that holds them both.
                self._changes.append((new_lines[new_start], new_lines[new_start - 1]))
            old_at, new_at = old_start + size, new_start + size
            self._moved.update(zip(old_lines[old_start:old_at], new_lines[new_start:new_at], strict=True))

    def now(self, earlier_line: int) -> int | None:
        """None once the line is deleted."""
        return self._moved.get(earlier_line)

    def touches(self, first_line: int, last_line: int) -> bool:
        """Whether code changed within these lines of the current text."""
        return any(start <= last_line and end >= first_line for start, end in self._changes)


def _without_blanks(lines: Fingerprint) -> tuple[list[int], list[int]]:
    return [number for number, checksum in enumerate(lines, 1) if checksum], list(filter(None, lines))


def _matching_blocks(old: Sequence[int], new: Sequence[int]) -> list[tuple[int, int, int]]:
    head = shared_start(old, new)
    tail = shared_start(old[head:][::-1], new[head:][::-1])
    old_middle, new_middle = old[head : len(old) - tail], new[head : len(new) - tail]
    blocks = [(0, 0, head)]
    if min(len(old_middle), len(new_middle)) <= _MOST_LINES_TO_MATCH:
        matches = SequenceMatcher(None, old_middle, new_middle).get_matching_blocks()
        blocks += [(head + match.a, head + match.b, match.size) for match in matches if match.size]
    return [*blocks, (len(old) - tail, len(new) - tail, tail)]
