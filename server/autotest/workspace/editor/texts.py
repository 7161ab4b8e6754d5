"""Splits and compares texts in the way that editors do."""

import re
from collections.abc import Sequence

# Not `str.splitlines`, which also breaks at form feeds and U+2028. Neither editors nor Java do.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def split_lines(text: str) -> list[str]:
    """Gives the lines with their endings. A text that ends in a line break has an empty last line, as in an editor."""
    lines = _LINE.findall(text)
    if not lines or lines[-1].endswith(("\r", "\n")):
        lines.append("")
    return lines


def common_prefix_length(one: Sequence[object], other: Sequence[object]) -> int:
    """Counts the items that the two have in common before they first differ."""
    for index, (left, right) in enumerate(zip(one, other, strict=False)):
        if left != right:
            return index
    return min(len(one), len(other))


def normalized(text: str) -> str:
    """Drops the byte order mark and makes the line endings uniform. A blank text becomes empty."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text if text.strip() else ""


def is_same_text(one: str, other: str) -> bool:
    """Compares leniently, since an editor chooses its own line endings and a file that it just created is blank."""
    return normalized(one) == normalized(other)
