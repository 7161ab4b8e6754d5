"""The one place that knows how editors count: lines from 0, and columns in UTF-8, UTF-16 or UTF-32 units."""

import os
from functools import cached_property, lru_cache
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.texts import common_prefix_length, split_lines

# For each position encoding, Python's codec and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri: str) -> Path | None:
    """Gives one spelling for each file, whatever the client's escapes, drive letter case or symbolic links."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(os.path.realpath(path)) if path else None


class LineIndex:
    """A text and its positions. `line` arguments count from 1, as the graph and JaCoCo do."""

    def __init__(self, text: str, encoding: str) -> None:
        self.text = text
        self._codec, self._unit_bytes = _UNITS[encoding]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    def span(self, line: int, last_line: int | None = None) -> types.Range:
        """Reaches from the first character of `line` that is no white space to the end of `last_line`."""
        first_row = self._nearest_row(line)
        last_row = self._nearest_row(last_line or line)
        indent = len(self.lines[first_row].rstrip()) - len(self.lines[first_row].strip())
        end_column = len(self.lines[last_row].rstrip())
        return types.Range(self._position(first_row, indent), self._position(last_row, end_column))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> str:
        """Gives the text after a change that the editor has reported."""
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return change.text
        start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
        return self.text[:start] + change.text + self.text[end:]

    def offset(self, position: types.Position) -> int:
        """Gives the index in the text. A position past the end of its line or of the text means that end."""
        if position.line >= len(self.lines):
            return len(self.text)
        line_start = sum(map(len, self.lines[: position.line]))
        encoded_line = self._encode(self.lines[position.line].rstrip("\r\n"))
        before_position = encoded_line[: position.character * self._unit_bytes].decode(self._codec, "ignore")
        return line_start + len(before_position)

    def edit_to(self, text: str) -> types.TextEdit:
        """Gives one edit of whole lines that leaves the common beginning and end alone, and with them the cursor."""
        new_lines = split_lines(text)
        head = common_prefix_length(self.lines[:-1], new_lines[:-1])
        tail = common_prefix_length(self.lines[head:][::-1], new_lines[head:][::-1])
        if tail:
            end = types.Position(len(self.lines) - tail, 0)
        else:
            end = self._position(len(self.lines) - 1, len(self.lines[-1]))
        replacement = "".join(new_lines[head : len(new_lines) - tail])
        return types.TextEdit(types.Range(types.Position(head, 0), end), replacement)

    def _nearest_row(self, line: int) -> int:
        return min(max(line, 1), len(self.lines)) - 1

    def _position(self, row: int, column: int) -> types.Position:
        return types.Position(row, len(self._encode(self.lines[row][:column])) // self._unit_bytes)

    def _encode(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")


def line_index(snapshot: ProjectSnapshot, file: str) -> LineIndex:
    """Gives the positions of a file's current text."""
    return _cached_index(snapshot.text(file), snapshot.position_encoding)


def start_of_line(snapshot: ProjectSnapshot, file: str, line: int) -> types.Location:
    """Locates a line without reading its file."""
    start = types.Position(max(line - 1, 0), 0)
    return types.Location(snapshot.uri(file), types.Range(start, start))


@lru_cache(maxsize=4)  # one answer asks for the same text once for each of its diagnostics or lenses
def _cached_index(text: str, encoding: str) -> LineIndex:
    return LineIndex(text, encoding)
