"""Follows the lines of a measured file through later edits, restarts and branch switches."""

import re
import zlib
from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from functools import lru_cache

from autotest.workspace.editor.texts import common_prefix_length, split_lines

Fingerprint = tuple[int, ...]  # the `checksum` of each line's code, which is 0 where it has none

# Matching is quadratic at worst. A larger rewrite counts as wholly changed.
_MAX_LINES_TO_MATCH = 1500
# Literals are matched too, as they may hold what looks like a comment. Neither need be closed while the user types.
_LITERAL_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\r\n])*"?|\'(?:\\.|[^\'\\\r\n])\'|(//[^\r\n]*|/\*.*?(?:\*/|\Z))',
    re.DOTALL,
)
_STRING_OR_WORD = re.compile(r'"(?:\\.|[^"\\\r\n])*"|[^\s"]+|"')


def checksum(text: str) -> int:
    """Gives a number for a text that does not depend on the white space outside its strings."""
    parts = _STRING_OR_WORD.findall(text) if '"' in text else text.split()
    return zlib.crc32("".join(parts).encode("utf-8", "replace"))


@lru_cache(maxsize=64)
def fingerprint(text: str) -> Fingerprint:
    """Keeps enough of a text to find its lines again in a later version."""
    code = _LITERAL_OR_COMMENT.sub(lambda found: re.sub(r"[^\r\n]+", " ", found[1]) if found[1] else found[0], text)
    return tuple(checksum(line) for line in split_lines(code))


class LineMap:
    """Says where the lines of an earlier text are now. Lines count from 1. White space and comments are no change."""

    def __init__(self, earlier: Fingerprint, current: Fingerprint) -> None:
        old_numbers, old = _without_blank_lines(earlier)
        new_numbers, new = _without_blank_lines(current)
        self._current_lines: dict[int, int] = {}
        self._changed_ranges: list[tuple[int, int]] = []  # first and last line, in the current text
        old_end = new_end = 0  # of the previous matching block
        for old_start, new_start, size in _matching_blocks(old, new):
            if new_start > new_end:
                self._changed_ranges.append((new_numbers[new_end], new_numbers[new_start - 1]))
                # A rewritten line is still mapped, so that it keeps its marks and they show as stale.
                rewritten = zip(old_numbers[old_end:old_start], new_numbers[new_end:new_start], strict=False)
                self._current_lines.update(rewritten)
            elif old_start > old_end and 0 < new_start < len(new):
                # A pure deletion lies between two lines. The reversed range overlaps only one that holds them both.
                self._changed_ranges.append((new_numbers[new_start], new_numbers[new_start - 1]))
            old_end = old_start + size
            new_end = new_start + size
            unchanged = zip(old_numbers[old_start:old_end], new_numbers[new_start:new_end], strict=True)
            self._current_lines.update(unchanged)

    def current_line(self, earlier_line: int) -> int | None:
        """Gives None for a line that was deleted."""
        return self._current_lines.get(earlier_line)

    def nearest_line(self, earlier_line: int) -> int | None:
        """For a line that was deleted, gives the last one before it that is still there."""
        return next(filter(None, map(self.current_line, range(earlier_line, 0, -1))), None)

    @property
    def changes(self) -> list[tuple[int, int]]:
        """The first and last line of each change in the current text. A deletion has its two neighbours, reversed."""
        return self._changed_ranges

    def has_changes(self, first_line: int, last_line: int) -> bool:
        """Whether code has changed within these lines of the current text."""
        return any(start <= last_line and end >= first_line for start, end in self._changed_ranges)


def _without_blank_lines(lines: Fingerprint) -> tuple[list[int], list[int]]:
    """Gives the numbers of the other lines, and their checksums."""
    numbers = [number for number, line in enumerate(lines, 1) if line]
    return numbers, [line for line in lines if line]


def _matching_blocks(old: Sequence[int], new: Sequence[int]) -> list[Match]:
    """The common head and tail are always among them, even if empty. Only what lies between needs matching."""
    head = common_prefix_length(old, new)
    tail = common_prefix_length(old[head:][::-1], new[head:][::-1])
    old_middle = old[head : len(old) - tail]
    new_middle = new[head : len(new) - tail]
    blocks = [Match(0, 0, head)]
    if min(len(old_middle), len(new_middle)) <= _MAX_LINES_TO_MATCH:
        matches = SequenceMatcher(None, old_middle, new_middle).get_matching_blocks()
        blocks += [Match(head + match.a, head + match.b, match.size) for match in matches if match.size]
    blocks.append(Match(len(old) - tail, len(new) - tail, tail))
    return blocks
