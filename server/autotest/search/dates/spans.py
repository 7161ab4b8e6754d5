"""The distance at which a rule draws its line, and the dates on either side of that line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal

from autotest.search.dates.moment import DAYS_PER_YEAR, Moment, plus_months, plus_years

Unit = Literal["day", "month", "year"]
DAYS_PER_UNIT: dict[Unit, float] = {"day": 1, "month": DAYS_PER_YEAR / 12, "year": DAYS_PER_YEAR}
# How many days a relative date keeps from a line. Another time zone and midnight can each move the line by a day,
# short months by three more, and leap years by one in four years where the code counts 365 days.
_MARGINS: dict[Unit, int] = {"day": 3, "month": 7, "year": 10}
_FROM_WEDNESDAY = 4  # today is at most so many days from this week's Wednesday
_UNEVEN_MONTHS = 3  # days


@dataclass(frozen=True, slots=True)
class Span:
    """A distance in time. It is negative toward the past."""

    count: int
    unit: Unit

    @staticmethod
    def of(days: int) -> "Span":
        """A month is 28 to 31 days. All of those give the same span, so that the tests do not depend on the day."""
        years = round(days / DAYS_PER_YEAR)
        if years and abs(days - years * DAYS_PER_YEAR) <= 2 + abs(years) / 4:
            return Span(years, "year")
        months = round(days / DAYS_PER_UNIT["month"])
        if 0 < abs(months) < 24 and abs(days - months * DAYS_PER_UNIT["month"]) <= _UNEVEN_MONTHS:
            return Span(months, "month")
        return Span(days, "day")

    def __str__(self) -> str:
        return f"a {self.unit}" if abs(self.count) == 1 else f"{abs(self.count)} {self.unit}s"

    @property
    def days(self) -> int:
        return round(self.count * DAYS_PER_UNIT[self.unit])

    def after(self, day: date) -> date:
        """By the calendar."""
        if self.unit == "day":
            return day + timedelta(self.count)
        return plus_years(day, self.count) if self.unit == "year" else plus_months(day, self.count)


@dataclass(frozen=True, slots=True)
class Reference:
    """What a rule counts from: now, another slot's date, or a date in the code."""

    moment: Moment
    label: str = ""  # empty for now
    is_system_time: bool = False  # then, where weekdays matter, `moment` is only in the same week as the code's now

    @property
    def day(self) -> date:
        """As the code sees it."""
        return self.moment.today if self.is_system_time and self.moment.today else self.moment.day


def around(own: Moment, reference: Reference, span: Span, line: date) -> Iterator[Moment]:
    """Yields `own` on each side of the line, which lies `span` from the reference. Only a fixed one gets on it."""
    base = reference.moment
    own = replace(own, today=base.today)
    if not base.is_relative:
        margin = 1
    else:
        margin = _MARGINS[span.unit] + (_FROM_WEDNESDAY if own.keeps_weekday and reference.is_system_time else 0)
        is_in_years = span.unit == "year" and not own.keeps_weekday
        line = span.after(base.day) if is_in_years else base.day + timedelta(span.days)
    for side in (1, -1):
        moved = own.on(line + timedelta(side * margin), _phrase(reference, span, side))
        if own.keeps_weekday:
            yield moved.moved(side * (side * (own.day.weekday() - moved.day.weekday()) % 7), moved.phrase)
        if not own.keeps_weekday or not base.is_relative:
            yield moved
    if not base.is_relative:
        yield own.on(line, _phrase(reference, span, 0))


def on_and_around(own: Moment, reference: Reference, span: Span) -> Iterator[Moment]:
    """Yields `own` a day to each side of the line and on it, for two dates whose distance no day or zone changes."""
    line = span.after(reference.day)
    for side in (1, -1, 0):
        yield own.on(line + timedelta(side), _phrase(reference, span, side))


def _phrase(reference: Reference, span: Span, side: int) -> str:
    label = reference.label
    if not span.count:
        sides = (f"is the same day as {label}", f"is after {label}", f"is before {label}")
        return (sides if label else ("is today", "is in the future", "is in the past"))[side]
    is_later = span.count > 0
    amount = ("exactly", "more than", "less than")[side if is_later else -side]
    if label:
        return f"is {amount} {span} {'after' if is_later else 'before'} {label}"
    return f"is {amount} {span} {'ahead' if is_later else 'ago'}"
