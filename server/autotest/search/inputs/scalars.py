"""Types whose values are one word: their kinds, and their values as Java expressions."""

import re
from datetime import datetime, timedelta

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Call, Constant, Expression, Literal, New, Static, integer
from autotest.model.java_types import PRIMITIVES, JavaType
from autotest.search.core.case import Value

SENT_MOMENT = datetime(2020, 1, 15, 10, 30)
STORED_MOMENT = datetime(2019, 6, 20, 8, 15)
FUTURE_MOMENT = datetime(2099, 3, 10, 12, 45)
_ZONED_SHIFT = timedelta(weeks=2)
_ZONED_DAYS = re.compile(
    "|".join(
        (moment + _ZONED_SHIFT + timedelta(days)).strftime(layout)
        for moment in (SENT_MOMENT, STORED_MOMENT, FUTURE_MOMENT)
        for days in (-1, 0, 1)
        for layout in (r"%Y\D?%m\D?%d", r"%d\D%m\D%Y", r"%m\D%d\D%Y", "%b %d")
    )
)
# A stored moment may be given in days from the test's own now.
RELATIVE_DAYS = {"today": 0, "yesterday": -1, "tomorrow": 1}
TIME_KINDS = ("date", "datetime", "instant", "time", "month")
NUMBER_KINDS = ("integer", "decimal")
LIMITS = {"byte": 2**7 - 1, "short": 2**15 - 1, "int": 2**31 - 1, "long": 2**63 - 1}

_KINDS = {
    **dict.fromkeys(("java.lang.String", "java.lang.CharSequence"), "text"),
    **dict.fromkeys((*LIMITS, "java.math.BigInteger"), "integer"),
    **dict.fromkeys(("double", "float", "java.math.BigDecimal", "java.lang.Number"), "decimal"),
    **dict.fromkeys(("java.time.Instant", "java.time.OffsetDateTime", "java.time.ZonedDateTime"), "instant"),
    **dict.fromkeys(("java.util.Date", "java.sql.Timestamp"), "instant"),
    **dict.fromkeys(("java.time.LocalDate", "java.sql.Date"), "date"),
    "java.time.LocalDateTime": "datetime",
    "java.time.LocalTime": "time",
    "java.time.YearMonth": "month",
    "java.time.Duration": "duration",
    "java.util.UUID": "uuid",
    "boolean": "boolean",
    "char": "char",
}
ISO_PATTERNS = {
    "date": "yyyy-MM-dd",
    "datetime": "yyyy-MM-dd'T'HH:mm:ss",
    "instant": "yyyy-MM-dd'T'HH:mm:ssX",
    "time": "HH:mm:ss",
    "month": "yyyy-MM",
}
_FIELDS = {"y": "%Y", "u": "%Y", "Y": "%Y", "M": "%m", "d": "%d", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "a": "AM"}
_FIELDS |= {"X": "Z", "Z": "+0000", "x": "+00:00", "z": "UTC", "yy": "%y", "MMM": "%b", "MMMM": "%B", "E": "%a"}


def unboxed(java_type: JavaType) -> str:
    return PRIMITIVES.get(java_type.name, java_type.name)


def scalar_kind(catalog: Catalog, java_type: JavaType) -> str | None:
    if kind := _KINDS.get(unboxed(java_type)):
        return kind
    info = catalog.find(java_type.name)
    return "enum" if info and info.is_enum and info.constants else None


def moment_text(moment: datetime, kind: str, java_pattern: str) -> str:
    """A moment with a time zone gets a day of its own, by which it is recognised in a response."""
    return format_moment(moment + _ZONED_SHIFT if kind == "instant" else moment, java_pattern)


def shows_zoned_moment(text: str) -> bool:
    """A mapper may keep the zone that the JVM had at start-up, which no replay in this JVM can show."""
    return bool(_ZONED_DAYS.search(text))


def format_moment(moment: datetime, java_pattern: str) -> str:
    def part(found: re.Match[str]) -> str:
        if found[0].startswith("'"):
            return found[0].strip("'")
        return (
            "0" * len(found[0])
            if found[1] == "S"
            else moment.strftime(_FIELDS.get(found[0]) or _FIELDS.get(found[1], ""))
        )

    return re.sub(r"'[^']*'|([A-Za-z])\1*", part, re.sub(r"[\[\]]", "", java_pattern))


def scalar_expression(java_type: JavaType, kind: str, value: Value) -> Expression:
    name, text = unboxed(java_type), str(value)
    if kind == "text":
        return text
    if kind == "enum":
        return Constant(name, text)
    if kind in TIME_KINDS:
        return _moment(name, kind, text)
    if kind in ("uuid", "duration"):
        return Static(name, "fromString" if kind == "uuid" else "parse", (text,))
    if name.startswith("java.math."):
        return New(name, (text,))
    return Literal("double" if name == "java.lang.Number" else name, text.lower() if kind == "boolean" else text)


def fits(java_type: JavaType, kind: str, value: Value) -> bool:
    """Whether the Java type can hold a value that came from a comparison or from a model."""
    if kind in NUMBER_KINDS:
        is_number = isinstance(value, int if kind == "integer" else int | float) and not isinstance(value, bool)
        return is_number and isinstance(value, int | float) and abs(value) <= LIMITS.get(unboxed(java_type), 10**30)
    return (
        isinstance(value, bool) if kind == "boolean" else isinstance(value, str) and (kind != "char" or len(value) == 1)
    )


def _moment(name: str, kind: str, text: str) -> Expression:
    if name.startswith("java.time."):
        if text not in RELATIVE_DAYS:
            return Static(name, "parse", (text,))
        now, days = Static(name, "now"), RELATIVE_DAYS[text]
        if days and name.endswith(".Instant"):
            return Call(now, "plus" if days > 0 else "minus", (Static("java.time.Duration", "ofDays", (integer(1),)),))
        return Call(now, "plusDays" if days > 0 else "minusDays", (integer(1),)) if days else now
    if kind == "date":
        return Static(name, "valueOf", (_moment("java.time.LocalDate", kind, text),))
    return Static(name, "from", (_moment("java.time.Instant", kind, text),))
