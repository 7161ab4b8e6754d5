"""Puts a project's text into Markdown, so that it shows as it is and does nothing."""

import re

from autotest.model.wording import backticks_around

_LONGEST_TEXT = 600
LONGEST_BLOCK = 3000


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def _one_line(text: str) -> str:
    return _cut(" ".join(text.split()), _LONGEST_TEXT)


def as_text(text: str) -> str:
    """Escapes text, so that Markdown shows it as it is."""
    escaped = re.sub(r"([\\`*_\[\]<>&|~$])", r"\\\1", _one_line(text))
    # A word joiner keeps `@Valid` from notifying a user of that name, and `#12` from linking an issue.
    unlinked = re.sub(r"([@#])", "\\1\u2060", escaped)
    # At the start of a line, these would begin a list or underline a heading.
    return re.sub(r"^(?=[-+=])|(?<=^\d)(?=[.)])", r"\\", unlinked)


def as_code(text: str) -> str:
    text = _one_line(text) or " "
    padding = " " if "`" in text else ""
    ticks = backticks_around(text, 1)
    return f"{ticks}{padding}{text}{padding}{ticks}"


def as_block(text: str, language: str = "") -> str:
    fence = backticks_around(text, 3)
    return f"{fence}{language}\n{_cut(text.rstrip(), LONGEST_BLOCK)}\n{fence}"
