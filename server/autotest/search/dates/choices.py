"""The usual value of a date in a request or in a mock's answer, and the other values worth trying."""

import calendar
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from autotest.search import examples, name_guesses
from autotest.search.core.case import Option, Value
from autotest.search.dates.date_use import DateUse
from autotest.search.dates.moment import Moment, plus_years
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS, SENT_MOMENT, STORED_MOMENT, ZONED_SHIFT, format_moment
from autotest.search.inputs.options import Choices, state

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class _Distances(NamedTuple):
    """In days from now."""

    start: int
    end: int
    stored: int


# Rules have round limits, such as a week, 14 days or a month. These stay clear of them.
_ODD_DAYS = _Distances(start=12, end=17, stored=25)
_WORKING_DAYS = _Distances(start=14, end=16, stored=21)  # from a Wednesday
_MONTHS_APART = _Distances(start=75, end=135, stored=195)  # never this month, whichever day it is
_USUAL_AGE = 35
_LONG_AGO = SENT_MOMENT.replace(year=1901)
_STORED_BIRTH = STORED_MOMENT.replace(year=1989)  # of an adult, which a constructor may insist on
_LATER_TIME = SENT_MOMENT.replace(hour=12, minute=45)


def sent_choices(use: DateUse, name: str, kind: ValueKind, pattern: str, constraint: str) -> Choices:
    """For a request. `constraint` is "Future", "Past" or empty."""
    is_ahead = constraint == "Future" if constraint else examples.lies_ahead(name)
    if kind is ValueKind.TIME:
        return _times(SENT_MOMENT, pattern, is_ahead, constraint)
    distances = _distances(use, kind)
    now = _now(use, kind, pattern, SENT_MOMENT)
    is_end = examples.ends_a_period(name)
    future = now.moved(distances.end if is_end else distances.start)
    past = _fixed(now, kind, SENT_MOMENT)
    if use.compares_with_now:
        past = _born(now) if examples.is_birth(name) else now.moved(-distances.start)
        is_over = examples.is_birth(name) or name_guesses.is_bookkeeping(name)
        is_ahead = constraint == "Future" if constraint else not is_over
        if constraint and not is_ahead and not is_end and not examples.is_birth(name):
            past = now.moved(-distances.stored)
    elif use.compares and constraint != "Future" and not use.has_time_constraint:
        is_ahead = False  # only the other dates matter to it
        past = past.moved(distances.end - distances.start) if is_end else past
    elif use.compares and not constraint:
        is_ahead = is_ahead or is_end

    usual = future if is_ahead else past
    options = [Option(future, "is in the future", violates=constraint)]
    if is_ahead:
        options = [Option(past, "is in the past", violates=constraint)]
    if constraint != "Future":
        options += [Option(_fixed(now, kind, _LONG_AGO), "is very long ago"), Option(_fixed(now, kind, STORED_MOMENT))]
    options += _weekdays(usual)
    return Choices(kind, _plain(usual), [replace(option, value=_plain(option.value)) for option in options])


def stored_choices(use: DateUse, name: str, kind: ValueKind) -> Choices:
    """For a mock's answer."""
    pattern = ISO_PATTERNS[kind]
    is_ahead = examples.lies_ahead(name)
    if kind is ValueKind.TIME:
        earlier, later = format_moment(STORED_MOMENT, pattern), format_moment(_LATER_TIME, pattern)
        times = [state(earlier, "in the past"), state(later, "in the future")]
        return Choices(kind, later if is_ahead else earlier, times)
    distance = _distances(use, kind).stored
    now = _now(use, kind, pattern, STORED_MOMENT)
    future = now.moved(distance)
    past = _fixed(now, kind, _STORED_BIRTH if examples.is_birth(name) else STORED_MOMENT)
    if use.compares_with_now:
        past = _born(now) if examples.is_birth(name) else now.moved(-distance)
    usual = future if is_ahead else past
    is_deadline = is_ahead and use.compares_with_now  # its passing may show in the response, and in no branch
    has_happened = not is_ahead and examples.tells_of_the_past(name)
    options = [state(_plain(past), "in the past", is_notable=is_deadline)]
    if has_happened and now.is_relative and use.compares_with_now and kind in (ValueKind.DATETIME, ValueKind.INSTANT):
        options.append(state(replace(now, is_now=True, is_compared=False), "just now"))  # inside a window of minutes
    options.append(state(_plain(future), "in the future", is_realistic=not has_happened))
    if use.reads_weekday:
        options += [replace(option, value=_plain(option.value)) for option in _weekdays(usual)]
    return Choices(kind, _plain(usual), options)


def _weekdays(usual: Moment) -> Iterator[Option]:
    """The other days of its week, the weekend first. A relative date has a weekday only if it counts in weeks."""
    if usual.keeps_weekday:
        weekdays = list(reversed(range(len(WEEKDAYS))))
    else:
        weekdays = [] if usual.is_relative else [calendar.SUNDAY, calendar.SATURDAY]
    for weekday in weekdays:
        yield Option(usual.moved(weekday - usual.day.weekday()), f"is a {WEEKDAYS[weekday]}")


def _times(earlier: datetime, pattern: str, is_ahead: bool, constraint: str) -> Choices:
    past, future = format_moment(earlier, pattern), format_moment(_LATER_TIME, pattern)
    other = Option(past, "is in the past") if is_ahead else Option(future, "is in the future")
    options = [replace(other, violates=constraint)]
    if constraint != "Future":
        options.append(Option(format_moment(STORED_MOMENT, pattern)))
    return Choices(ValueKind.TIME, future if is_ahead else past, options)


def _distances(use: DateUse, kind: ValueKind) -> _Distances:
    if kind is ValueKind.MONTH:
        return _MONTHS_APART
    return _WORKING_DAYS if use.reads_weekday else _ODD_DAYS


def _now(use: DateUse, kind: ValueKind, pattern: str, with_time_of: datetime) -> Moment:
    now = use.now(pattern, with_time_of.time())
    # Steering counts in days, which is too fine for a month.
    return replace(now, is_compared=False, keeps_weekday=False) if kind is ValueKind.MONTH else now


def _fixed(like: Moment, kind: ValueKind, moment: datetime) -> Moment:
    """One with a time zone gets a day of its own, by which it is recognised in a response."""
    shift = ZONED_SHIFT if kind is ValueKind.INSTANT else timedelta()
    return replace(like, day=(moment + shift).date(), time=moment.time(), today=None)


def _born(now: Moment) -> Moment:
    """Some weeks after a birthday, so that the age is the same on any day."""
    if now.keeps_weekday:
        return now.moved(-7 * (53 * _USUAL_AGE))
    return now.on(plus_years(now.day, -_USUAL_AGE)).moved(-_ODD_DAYS.stored)


def _plain(value: Value) -> Value:
    """A fixed moment that nothing compares is only a text."""
    return str(value) if isinstance(value, Moment) and not value.is_relative and not value.is_compared else value
