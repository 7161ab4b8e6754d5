"""Small text helpers that every kind of output shares."""

import re


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def regular_plural(noun: str) -> str:
    return re.sub("(?<=[sx])$|(?<=[cs]h)$", "e", re.sub("(?<![aeiou])y$", "ie", noun)) + "s"


def printable_line(line: str) -> str:
    """Escapes control characters, so that a project's text cannot move the cursor or recolour the terminal."""
    return line if line.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def printable(text: str) -> str:
    """Like `printable_line`, but keeps line breaks and tabs."""
    return "\n".join("\t".join(map(printable_line, line.split("\t"))) for line in text.split("\n"))


def backticks_around(text: str, least: int) -> str:
    """For Markdown: more than any run in `text`, so that it cannot end its own span or block."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
