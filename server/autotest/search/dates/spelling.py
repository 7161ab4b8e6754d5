"""Moments as Java expressions. A relative one is worked out when the test runs."""

import re
from collections.abc import Mapping
from datetime import date

from autotest.model.expressions import Call, Constant, Expression, Local, Static, filled_in, integer
from autotest.model.java_types import JavaType
from autotest.search.dates.choices import WEEKDAYS
from autotest.search.dates.moment import DAYS_PER_YEAR, Moment, monday_of, plus_years
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS

_LOCAL_DATE = "java.time.LocalDate"
_NOW = Static(_LOCAL_DATE, "now")
# A test reads the clock once, so that midnight cannot come between two of its dates.
TODAY = Local("today", JavaType(_LOCAL_DATE), _NOW)
_UTC = Constant("java.time.ZoneOffset", "UTC")
_NEAR_AN_ANNIVERSARY = 60  # days
_QUOTED = re.compile(r"('[^']*')")
_TIME_LETTERS = re.compile("[HhKkmsSaXxZzVO]")
_ZONE_LETTERS = re.compile("[XxZzVO]")
_WORDS = re.compile("MMM|[EazO]")


def with_dates(node: Expression, dates: Mapping[str, Moment]) -> Expression:
    """The expression of a request, with each placeholder in its texts filled in by its date."""
    return filled_in(node, {placeholder: as_text(moment) for placeholder, moment in dates.items()})


def as_text(moment: Moment) -> Expression:
    """The moment in its pattern."""
    if moment.today is None:
        return str(moment)
    value = _day(moment, moment.today, TODAY)
    if moment.pattern == ISO_PATTERNS[ValueKind.DATE]:
        return Call(value, "toString")
    # `SimpleDateFormat`'s week year, which is mostly written by mistake, would be wrong around New Year.
    pattern = "".join(
        part if part.startswith("'") else part.replace("Y", "y") for part in _QUOTED.split(moment.pattern)
    )
    letters = _QUOTED.sub("", pattern)
    if _TIME_LETTERS.search(letters):
        value = _at_time(value, moment)
    if _ZONE_LETTERS.search(letters):
        value = Call(value, "atZone", (Static("java.time.ZoneId", "of", ("UTC",)) if "z" in letters else _UTC,))
    locale = (Constant("java.util.Locale", "ENGLISH"),) if _WORDS.search(letters) else ()
    return Call(value, "format", (Static("java.time.format.DateTimeFormatter", "ofPattern", (pattern, *locale)),))


def as_object(moment: Moment, today: date, type_name: str) -> Expression:
    """A relative moment as an object of one of the JDK's classes for dates."""
    if moment.is_now:
        is_local = type_name.startswith("java.time.")
        return (
            Static(type_name, "now") if is_local else Static(type_name, "from", (Static("java.time.Instant", "now"),))
        )
    day = _day(moment, today, TODAY if moment.is_compared or moment.keeps_weekday else _NOW)
    local = _at_time(day, moment)
    instant = Call(local, "toInstant", (_UTC,))
    by_type: dict[str, Expression] = {
        _LOCAL_DATE: day,
        "java.sql.Date": Static(type_name, "valueOf", (day,)),
        "java.time.YearMonth": Static(type_name, "from", (day,)),
        "java.time.LocalDateTime": local,
        "java.time.OffsetDateTime": Call(local, "atOffset", (_UTC,)),
        "java.time.ZonedDateTime": Call(local, "atZone", (_UTC,)),
        "java.time.Instant": instant,
    }
    return by_type.get(type_name) or Static(type_name, "from", (instant,))


def _day(moment: Moment, today: date, start: Expression) -> Expression:
    if moment.keeps_weekday:  # `with` stays inside the week, so two such dates are always equally far apart
        week = _plus(start, (monday_of(moment.day) - monday_of(today)).days // 7, "Weeks")
        return Call(week, "with", (Constant("java.time.DayOfWeek", WEEKDAYS[moment.day.weekday()].upper()),))
    days = (moment.day - today).days
    years = round(days / DAYS_PER_YEAR)
    rest = (moment.day - plus_years(today, years)).days
    if abs(rest) <= _NEAR_AN_ANNIVERSARY:
        return _plus(_plus(start, years, "Years"), rest, "Days")
    return _plus(start, days, "Days")


def _plus(start: Expression, count: int, unit: str) -> Expression:
    return Call(start, ("plus" if count > 0 else "minus") + unit, (integer(abs(count)),)) if count else start


def _at_time(day: Expression, moment: Moment) -> Expression:
    return Call(day, "atTime", (integer(moment.time.hour), integer(moment.time.minute)))
