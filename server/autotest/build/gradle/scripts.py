"""Reads the text of a Groovy or Kotlin build script, as far as that can be done without running it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from autotest.build.layout import MAX_BUILD_FILE_BYTES

_COMMENT_OR_STRING = re.compile(
    r"(?P<comment>//[^\r\n]*|/\*.*?\*/)"
    r"""|\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'""",
    re.DOTALL,
)
_MAX_HEAD_LENGTH = 300
QUOTED = r"""["']([^"'\n]*)["']"""


@dataclass(frozen=True, slots=True)
class Block:
    """A `head { ... }` at the top level of some text, with the offsets of its braces."""

    head: str
    opening: int
    closing: int


def read_script(*candidates: Path) -> str:
    """Returns the first of the files that can be read, without its comments."""
    for path in candidates:
        if os.access(path, os.R_OK) and path.is_file() and path.stat().st_size <= MAX_BUILD_FILE_BYTES:
            return without_comments(path.read_text("utf-8-sig", "replace"))
    return ""


def without_comments(text: str) -> str:
    """Blanks them out, so that offsets stay."""
    return _COMMENT_OR_STRING.sub(lambda found: _blank(found[0]) if found["comment"] else found[0], text)


def top_blocks(text: str) -> list[Block]:
    """Returns none where the braces do not pair up, as after a string in a form that we do not know."""
    code = without_comments(text)
    blocks = []
    depth = opening = start = 0
    for brace in re.finditer(r"[{}]", _COMMENT_OR_STRING.sub(lambda found: _blank(found[0]), text)):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            return []
        if depth == 1 and brace[0] == "{":
            opening = brace.start()
        elif depth == 0:
            before = code[max(start, opening - _MAX_HEAD_LENGTH) : opening].rstrip()
            blocks.append(Block(re.split(r"[\n;]", before)[-1].strip(), opening, brace.start()))
            start = brace.end()
    return blocks if depth == 0 else []


def bodies(text: str, head: str) -> Iterator[str]:
    """Yields what is inside each top-level block whose head matches the pattern."""
    for block in top_blocks(text):
        if re.fullmatch(head, block.head):
            yield text[block.opening + 1 : block.closing]


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)
