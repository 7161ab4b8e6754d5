"""The moment that an injected `Clock` shows, as a slot of the case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time

from autotest.jvm.protocol import Step
from autotest.model.expressions import Call, Expression
from autotest.search.core.case import Case, Option, Slot
from autotest.search.dates.choices import WEEKDAYS
from autotest.search.dates.date_use import CLOCK_PATTERN, DateUse
from autotest.search.dates.moment import Moment
from autotest.search.dates.spelling import as_object
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.spring.clocks import USUAL_NOW, USUAL_NOW_TEXT, given_now

_HOURS = {23: "late at night", 3: "early in the morning", 13: "afternoon", 19: "evening"}
# All before the usual moment, so that the dates which lie ahead of that still do.
_DAYS = {
    date(2031, 1, 31): "the last day of a month",
    date(2031, 2, 28): "the last day of February",
    date(2030, 10, 1): "the first day of a month",
    date(2030, 12, 31): "the last day of a year",
    date(2031, 1, 1): "the first day of a year",
    date(2028, 2, 29): "a leap day",
}
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


class ClockSetting:
    """Sets the clocks of a context for each case of one endpoint."""

    def __init__(self, fields: Sequence[str], use: DateUse) -> None:
        """`fields` are those of the test class that hold a mock of `Clock`."""
        self._fields = fields
        now = use.now(CLOCK_PATTERN, USUAL_NOW.time())
        slot = Slot((Place.CLOCK,), "it", "clock", ValueKind.INSTANT, now, tuple(_options(now)))
        self.slots = [slot] if use.has_clock else []

    def statements(self, case: Case) -> tuple[Expression, ...]:
        """What a test needs beyond the set-up of its class, which sets the usual moment."""
        moments = [_as_instant(now) for slot in self.slots if isinstance(now := case.value_of(slot), Moment)]
        return tuple(given_now(field, now) for now in moments if now != USUAL_NOW_TEXT for field in self._fields)

    def after_set_up(self, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        """The worker runs a class's set-up only once, so each case starts by undoing what the last one set."""
        usual = (given_now(field, USUAL_NOW_TEXT) for field in self._fields)
        return (replace(steps[0], before=(*usual, *steps[0].before)), *steps[1:])


def _as_instant(now: Moment) -> Expression:
    return Call(as_object(now, now.today, "java.time.Instant"), "toString") if now.today else str(now)


def _options(now: Moment) -> Iterator[Option]:
    if now.keeps_weekday:
        for weekday, name in reversed(list(enumerate(WEEKDAYS))):
            if weekday != now.day.weekday():
                yield Option(now.moved(weekday - now.day.weekday()), f"is a {name}")
    for hour, words in _HOURS.items():
        yield Option(replace(now, time=time(hour)), f"is {words}")
    if not now.is_relative:
        for day, words in _DAYS.items():
            yield Option(now.on(day), f"is {words}")
        for month, name in enumerate(_MONTHS, start=1):
            if month != now.day.month:
                yield Option(now.on(date(now.day.year - 1, month, now.day.day)), f"is {name}")
