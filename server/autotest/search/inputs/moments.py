"""The dates and times that tests use, and how to spell them in a Java pattern."""

import contextlib
import re
from datetime import UTC, datetime, timedelta

from autotest.search.inputs.kinds import ValueKind

SENT_MOMENT = datetime(2020, 1, 15, 10, 30)
STORED_MOMENT = datetime(2019, 6, 20, 8, 15)
ISO_PATTERNS = {
    ValueKind.DATE: "yyyy-MM-dd",
    ValueKind.DATETIME: "yyyy-MM-dd'T'HH:mm:ss",
    ValueKind.INSTANT: "yyyy-MM-dd'T'HH:mm:ssX",
    ValueKind.TIME: "HH:mm:ss",
    ValueKind.MONTH: "yyyy-MM",
}
# What to try where an application does not take the ISO pattern.
OTHER_PATTERNS = ("yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd", "yyyy/MM/dd", "dd/MM/yyyy", "MM/dd/yyyy")

ZONED_SHIFT = timedelta(weeks=2)  # whole weeks, so that a Sunday stays one
_ZONED_DAYS = re.compile(
    "|".join(
        (moment + ZONED_SHIFT + timedelta(days)).strftime(layout)
        for moment in (SENT_MOMENT, STORED_MOMENT)
        for days in (-1, 0, 1)  # another zone may move it past midnight
        for layout in (r"%Y\D?%m\D?%d", r"%d\D%m\D%Y", r"%m\D%d\D%Y", "%b %d")
    )
)
# For `strftime`, by a run of letters in a Java pattern, or else by its one letter.
_FORMATS = {
    "yy": "%y",
    "MMM": "%b",
    "MMMM": "%B",
    "y": "%Y",
    "u": "%Y",
    "Y": "%Y",
    "M": "%m",
    "d": "%d",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "m": "%M",
    "s": "%S",
    "a": "AM",
    "X": "Z",
    "Z": "+0000",
    "x": "+00:00",
    "z": "UTC",
}
_QUOTED_OR_LETTERS = re.compile(r"'[^']*'|([A-Za-z])\1*")


def moment_text(moment: datetime, kind: ValueKind, java_pattern: str) -> str:
    """Spells a moment. One with a time zone gets a day of its own, by which it is recognised in a response."""
    if kind == ValueKind.INSTANT:
        moment += ZONED_SHIFT
    return format_moment(moment, java_pattern)


def shows_zoned_moment(text: str) -> bool:
    """Whether the text holds one of our moments with a time zone, and so may differ on another machine.

    A mapper may keep the zone that the JVM had at start-up, which no replay in this JVM can show.
    """
    return bool(_ZONED_DAYS.search(text))


def format_moment(moment: datetime, java_pattern: str) -> str:
    """Formats the moment as Java's `DateTimeFormatter` would in UTC, with all optional sections."""

    def format_field(found: re.Match[str]) -> str:
        run, letter = found[0], found[1]
        if letter is None:
            return run.strip("'")
        if letter == "S":
            return "0" * len(run)
        return moment.strftime(_FORMATS.get(run) or _FORMATS.get(letter, ""))

    return _QUOTED_OR_LETTERS.sub(format_field, java_pattern.replace("[", "").replace("]", ""))


def parse_moment(text: str, java_pattern: str) -> datetime | None:
    """Reads a moment in the pattern or in ISO's, as a time in UTC if it names a zone. None if it is in neither."""

    def directive(found: re.Match[str]) -> str:
        return (_FORMATS.get(found[0]) or _FORMATS.get(found[1], "")) if found[1] else found[0].strip("'")

    with contextlib.suppress(ValueError, re.error):
        return datetime.strptime(text, _QUOTED_OR_LETTERS.sub(directive, java_pattern))
    with contextlib.suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    return None
