"""The one place that knows how editors count: lines from 0, and columns in UTF-8, UTF-16 or UTF-32 units."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

# Not `str.splitlines`, which also breaks at form feeds and U+2028. Neither editors nor Java do.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def split_lines(text: str) -> list[str]:
    """Lines with their endings. A text that ends in a line break has an empty last line, as in an editor."""
    lines = _LINE.findall(text)
    return lines if lines and lines[-1][-1] not in "\r\n" else [*lines, ""]


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items the two have in common before they first differ."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


def path_of(uri: str) -> Path | None:
    """One spelling for each file, whatever the client's escapes, drive letter case or symlinks."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path)) if path else None


class LineIndex:
    """A text and its positions. `line` arguments count from 1, as the graph and JaCoCo do."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._codec, self._width = _UNITS[encoding]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def span(self, line: int, last_line: int | None = None) -> types.Range:
        """From the first character of `line` that is no white space to the end of `last_line`."""
        first, last = (min(max(number, 1), len(self.lines)) - 1 for number in (line, last_line or line))
        indent = len(self.lines[first].rstrip()) - len(self.lines[first].strip())
        return types.Range(self._position(first, indent), self._position(last, len(self.lines[last].rstrip())))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> str:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return change.text
        start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
        return self.text[:start] + change.text + self.text[end:]

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self.lines):
            return len(self.text)
        units = self._encode(self.lines[position.line].rstrip("\r\n"))[: position.character * self._width]
        return sum(map(len, self.lines[: position.line])) + len(units.decode(self._codec, "ignore"))

    def edit_to(self, text: str) -> types.TextEdit:
        """One edit of whole lines that leaves the common beginning and end alone, and with them the cursor."""
        wanted = split_lines(text)
        before = shared_start(self.lines[:-1], wanted[:-1])
        after = shared_start(self.lines[before:][::-1], wanted[before:][::-1])
        last = len(self.lines) - after
        end = types.Position(last, 0) if after else self._position(last - 1, len(self.lines[-1]))
        return types.TextEdit(
            types.Range(types.Position(before, 0), end), "".join(wanted[before : len(wanted) - after])
        )

    def _position(self, row: int, column: int) -> types.Position:
        return types.Position(row, len(self._encode(self.lines[row][:column])) // self._width)

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")
