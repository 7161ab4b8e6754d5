"""The value of a slot that holds a date."""

import calendar
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta

from autotest.search.inputs.moments import format_moment

DAYS_PER_YEAR = 365.25


@dataclass(frozen=True, slots=True)
class Moment:
    """A day with a time, in UTC where a zone is needed. A test spells it out, or counts it from its own today."""

    day: date  # while the search runs
    time: time
    pattern: str  # in which it is spelled, as for Java's `DateTimeFormatter`
    today: date | None = None  # of the search; None for a fixed moment
    keeps_weekday: bool = False  # the code looks at weekdays, so a relative moment counts in whole weeks
    is_compared: bool = field(default=False, compare=False)  # whether the code may compare it with another
    phrase: str = field(default="", compare=False)  # completes its slot's label: "is more than a year ahead"
    is_now: bool = False  # a test takes it from the system's clock, to the second

    def __str__(self) -> str:
        return format_moment(datetime.combine(self.day, self.time), self.pattern)

    @property
    def is_relative(self) -> bool:
        return self.today is not None

    def moved(self, days: int, phrase: str = "") -> "Moment":
        return self.on(self.day + timedelta(days), phrase)

    def on(self, day: date, phrase: str = "") -> "Moment":
        return replace(self, day=day, phrase=phrase, is_now=False)

    def as_of(self, today: date) -> "Moment":
        """About what a test that runs on another day makes of it."""
        if self.today is None:
            return self
        passed = monday_of(today) - monday_of(self.today) if self.keeps_weekday else today - self.today
        return replace(self, day=self.day + passed, today=today)


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def plus_months(day: date, months: int) -> date:
    """As Java's `plusMonths`, which ends on the last day of a month that is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def plus_years(day: date, years: int) -> date:
    return plus_months(day, 12 * years)
