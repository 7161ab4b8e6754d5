"""The other days, machines and random draws in which a case is replayed."""

import calendar
import itertools
from datetime import date, datetime, time, timedelta

from autotest.jvm.protocol import Environment, HashOrder, Influence, Machine

_DAY_MINUTES = 24 * 60

# Every case is replayed in these two. The zones never share a date, and the second clock is more than a year ahead.
FAR_EAST = Environment(zone="Pacific/Kiritimati", locale="de-DE", order=HashOrder.REVERSED)
FAR_WEST = Environment(
    zone="Etc/GMT+12", locale="tr-TR", minutes_later=401 * _DAY_MINUTES + 197, order=HashOrder.ROTATED
)

_WORKSTATION = Machine(
    properties=(
        ("user.name", "other-user"),
        ("os.name", "Windows 11"),
        ("java.version", "97.0.3"),
        ("java.specification.version", "97"),
        ("file.encoding", "ISO-8859-1"),
        ("line.separator", "\r\n"),
    ),
    processors=61,
    variable="7",  # passes for a text and for a number
)
_CONTAINER = Machine(
    properties=(
        ("user.name", "root"),
        ("os.name", "Linux"),
        ("java.version", "98.0.1"),
        ("java.specification.version", "98"),
        ("file.encoding", "UTF-8"),
        ("line.separator", "\n"),
    ),
    processors=1,
    variable=None,
)
_MACHINES = (_WORKSTATION, _CONTAINER)

# Both ends of a range and each tenth of it. The last two tell apart draws that the code compares with each other.
_DRAWS = ((0.0,), (1.0,), *(((tenth + 0.5) / 10,) for tenth in range(1, 9)), (0.0, 1.0), (1.0, 0.0))

# Each day of that week gets an hour in which offices are open.
_TIMES_AROUND_NEW_YEAR = (time(10, 7), time(11, 15, 21), time(14, 30, 42), time(15, 44, 3), time(12, 58, 54))
_SLOW_TICK_MILLIS = 1100
_PLAIN_REPEATS = 8

# A start costs seconds, so there is only one more. Its year, month, weekday and half of the day all differ from now.
OTHER_START = Environment(
    minutes_later=3853 * _DAY_MINUTES + 697, machine=_WORKSTATION, draws=(0.0,), order=HashOrder.REVERSED
)


def variations_of(influence: Influence, today: date) -> list[Environment]:
    """The surroundings that show how an answer depends on this influence."""
    if influence is Influence.CLOCK:
        return [*other_days(today), Environment(tick_millis=_SLOW_TICK_MILLIS)]
    if influence is Influence.MACHINE:
        return [Environment(machine=machine) for machine in _MACHINES]
    if influence is Influence.CHANCE:
        return [Environment(draws=draws) for draws in _DRAWS]
    if influence is Influence.ENTROPY:
        return [Environment()] * _PLAIN_REPEATS
    return []  # every case is replayed in other orders


def other_days(today: date) -> list[Environment]:
    """Moments to come: every weekday and month, ends of months and years, 29 February, day and night, ten years on."""
    year = today.year + 1
    leap_year = next(each for each in itertools.count(year) if calendar.isleap(each))
    week = (date(year, 12, 28) + timedelta(days) for days in range(7))
    moments = [datetime.combine(day, at) for day, at in zip(week, itertools.cycle(_TIMES_AROUND_NEW_YEAR))]
    for month in range(1, 13):  # the year, the day, the hour and the minute move along
        moments.append(datetime(year + month % 9, month, 2 * month + 3, 2 * month - 1, 5 * month - 1))
    moments += [
        datetime(year, 4, 30, 23, 59),
        datetime(year, 6, 1),
        datetime(leap_year, 2, 29, 18, 20),
        datetime(today.year + 10, 12, 31, 8, 40),
    ]
    return [Environment(moment=moment.isoformat()) for moment in sorted(moments)]
