"""Moves dates across the comparisons that a case met.

As for other values, nothing tracks where an operand came from. It is taken to come from a slot if it is that slot's
day, a round distance from it, the distance from it to another date, or one of its fields, such as the hour.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, time, timedelta
from typing import NamedTuple

from autotest.jvm.protocol import Comparison
from autotest.search.core.case import Case, Slot
from autotest.search.dates.moment import Moment, monday_of
from autotest.search.dates.spans import DAYS_PER_UNIT, Reference, Span, around, on_and_around
from autotest.search.inputs.kinds import ValueKind

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(\d\d):(\d\d)(:|$)")
_WHOLE_NUMBER = re.compile(r"-?\d{1,13}")
_NEAR = 730  # days; a line that is further from any reference, and not by whole years, is a date in the code
_LONGEST_SPAN = 200 * 365  # days
_DAY_MILLIS = 86_400_000
_FINE_UNITS_PER_DAY = (24, 24 * 60, 86_400, _DAY_MILLIS)
_EPOCH = date(1970, 1, 1)
_JUST_PASSED = 3  # days
_STEADY_DAYS = 300  # up to here, a test counts a date from today in days alone
_MOVE_OF_THE_CLOCK = 10**6  # counts as more days than any date is moved by


class _Dated(NamedTuple):
    slot: Slot
    moment: Moment

    @property
    def is_clock(self) -> bool:
        return self.slot.origin == "clock"

    def is_on(self, day: date) -> bool:
        """A time zone can put an instant on the next day."""
        return abs((self.moment.day - day).days) <= (1 if self.slot.kind is ValueKind.INSTANT else 0)


def date_variations(case: Case, slots: Sequence[Slot], comparison: Comparison) -> Iterator[Case]:
    """Yields the cases in which a date may give the comparison another result."""
    # Last first, since "end is before start" reads better than "start is after end".
    values = [(slot, case.value_of(slot)) for slot in reversed(slots)]
    dated = [_Dated(slot, value) for slot, value in values if isinstance(value, Moment) and value.is_compared]
    left, right = comparison.left, comparison.right
    if left is None or right is None:
        return
    if left in ("-1", "0", "1") and right == "0":
        return  # the result of `compareTo` or of comparing two longs, whose operands are reported too
    if _WHOLE_NUMBER.fullmatch(left) and _WHOLE_NUMBER.fullmatch(right):  # first, since the rest are many guesses
        yield from _on_limit_of_period(case, dated, int(left), int(right))
    for each in dated:
        others = [other for other in dated if other is not each]
        for own, opposite in ((left, right), (right, left)):
            with contextlib.suppress(ValueError, OverflowError):  # no such day
                for moment in _moves(each, others, own, opposite):
                    moved = case.changed(each.slot, moment)
                    yield moved
                    if (together := _with_others_following(moved, each, moment, others)) != moved:
                        yield together


def days_moved(case: Case, usual: Case, slots: Sequence[Slot]) -> int:
    """Of two cases that trip a rule, the one whose dates moved less is named after that rule, and not after another."""
    total = 0
    for slot in slots:
        before, after = usual.value_of(slot), case.value_of(slot)
        if isinstance(before, Moment) and isinstance(after, Moment) and before != after and after.is_compared:
            # The clock's options come with the plainest first, so that all count alike.
            total += _MOVE_OF_THE_CLOCK if slot.origin == "clock" else abs((after.day - before.day).days)
    return total


def passing_phrase(slot: Slot, case: Case, usual: Case, slots: Sequence[Slot]) -> str:
    """For a date that has only just passed another of its object: "is before start", whatever steering moved it for."""
    before, after = usual.value_of(slot), case.value_of(slot)
    if not isinstance(before, Moment) or not isinstance(after, Moment) or slot.option(after).violates:
        return ""
    for other in slots:
        fixed = case.value_of(other)
        if other.path[:-1] == slot.path[:-1] and isinstance(fixed, Moment) and fixed == usual.value_of(other):
            was, now = (before.day - fixed.day).days, (after.day - fixed.day).days
            if was * now < 0 and abs(now) <= _JUST_PASSED and "clock" not in (slot.origin, other.origin):
                return f"is {'after' if now > 0 else 'before'} {other.label}"
    return ""


def _moves(dated: _Dated, others: list[_Dated], own: str, opposite: str) -> Iterator[Moment]:
    own_day, opposite_day = _as_day(own), _as_day(opposite)
    if own_day and opposite_day:
        yield from _for_days(dated, others, own_day, opposite_day)
    elif (own_time := _TIME.match(own)) and (opposite_time := _TIME.match(opposite)):
        if time(int(own_time[1]), int(own_time[2])) == dated.moment.time:
            yield from _at_hours(dated, int(opposite_time[1]), int(opposite_time[2]))
    elif _WHOLE_NUMBER.fullmatch(own) and _WHOLE_NUMBER.fullmatch(opposite):
        yield from _for_fields(dated, int(own), int(opposite))
        if not dated.is_clock:
            yield from _for_distances(dated, others, int(own), int(opposite))


def _as_day(operand: str) -> date | None:
    if found := _DAY.match(operand):
        return date.fromisoformat(found[0])
    is_in_millis = len(operand) >= 12 and operand.isdecimal()
    return _EPOCH + timedelta(int(operand) // _DAY_MILLIS) if is_in_millis else None


def _references(dated: _Dated, others: list[_Dated]) -> list[Reference]:
    """Now, if the dates count from it, and then the other slots."""
    references = [Reference(other.moment) for other in others if other.is_clock]
    today = dated.moment.today
    if today and not references:
        day = monday_of(today) + timedelta(2) if dated.moment.keeps_weekday else today
        references.append(Reference(dated.moment.on(day), is_system_time=True))
    return references + [Reference(other.moment, other.slot.label) for other in others if not other.is_clock]


def _for_days(dated: _Dated, others: list[_Dated], own: date, opposite: date) -> Iterator[Moment]:
    moment = dated.moment
    references = [] if dated.is_clock else _references(dated, others)
    if dated.is_on(own):
        line = opposite
    else:  # as in `birth.plusYears(18).isAfter(today)`, where the opposite is a reference itself
        if any(other.is_on(own) for other in others):
            return
        references = [each for each in references if each.day == opposite]
        if not references or _oddness((own - moment.day).days) > 2:
            return
        line = opposite - (own - moment.day)

    nearest = min(references, key=lambda each: _oddness((line - each.day).days), default=None)
    if nearest and _oddness((line - nearest.day).days) < 4:
        yield from around(moment, nearest, Span.of((line - nearest.day).days), line)
    elif not moment.is_relative and not dated.is_clock and abs((line - date.today()).days) <= 1:
        return  # the line is today after all, and a fixed date beside it would soon be on its other side
    elif not dated.is_clock or not (moment.is_relative or any(other.is_on(line) for other in others)):
        yield from around(moment, Reference(replace(moment, day=line, today=None), str(line)), Span(0, "day"), line)


def _oddness(days: int) -> int:
    """How unlikely a rule is to name this distance: 0 for none at all, up to 4 for what is no distance."""
    span = Span.of(days)
    if days == 0 or span.unit == "year":
        return 1 if days else 0
    if abs(days) > _NEAR:
        return 4
    return 2 if span.unit == "month" or abs(days) < 7 or days % 7 == 0 or days % 5 == 0 else 3


def _for_distances(dated: _Dated, others: list[_Dated], own: int, opposite: int) -> Iterator[Moment]:
    """Handles `ChronoUnit.between`, `Period` and `Duration`, which reach the comparison as a number."""
    if own == opposite:
        return
    for reference in _references(dated, others):
        days = (dated.moment.day - reference.day).days
        for sign in (1, -1):
            for span in _spans_measured(sign * days, own, opposite):
                signed = Span(sign * span.count, span.unit)
                if abs(signed.days) < _LONGEST_SPAN:
                    line = signed.after(reference.day)
                    yield from around(dated.moment, reference, signed, line)


def _on_limit_of_period(case: Case, dated: list[_Dated], left: int, right: int) -> Iterator[Case]:
    """For an operand that is the length of a period, moves its end right onto the limit, and a day to each side."""
    for end, start in itertools.permutations(filter(_counts_in_days, dated), 2):
        days = (end.moment.day - start.moment.day).days
        for own, opposite in ((left, right), (right, left)):
            length = days + opposite - own  # the code may count both ends, or neither
            is_its_length = days > 0 and abs(days - own) <= 1 and end.slot.path[:-1] == start.slot.path[:-1]
            if is_its_length and own != opposite and 0 < length < _STEADY_DAYS:
                reference = Reference(start.moment, start.slot.label)
                for moment in on_and_around(end.moment, reference, Span(length, "day")):
                    if _counts_in_days(_Dated(end.slot, moment)):
                        yield case.changed(end.slot, moment)


def _counts_in_days(dated: _Dated) -> bool:
    """Two such dates are equally far apart on any day and in any zone, as both count from one `today`."""
    moment = dated.moment
    is_near = moment.today is not None and abs((moment.day - moment.today).days) < _STEADY_DAYS
    return is_near and dated.slot.kind is ValueKind.DATE and not moment.keeps_weekday and not dated.is_clock


def _spans_measured(days: int, own: int, opposite: int) -> Iterator[Span]:
    """Yields the opposite as a span, in each unit in which `own` is these days."""
    if days < 0 <= own:
        return
    for unit, length in DAYS_PER_UNIT.items():
        if abs(days / length - own) <= 1:
            yield Span(opposite, unit)
            if unit != "day":  # a part of a month or a year does not count
                yield Span(opposite + 1, unit)
    for per_day in _FINE_UNITS_PER_DAY:
        if abs(days) > 1 and abs(own / per_day - days) <= 1:
            yield Span(round(opposite / per_day), "day")


def _for_fields(dated: _Dated, own: int, opposite: int) -> Iterator[Moment]:
    moment = dated.moment
    if own == moment.time.hour:
        yield from _at_hours(dated, opposite, 0)
    if moment.is_relative:
        return  # its other fields change from day to day
    day = moment.day
    for value in (opposite, opposite + 1, opposite - 1):
        with contextlib.suppress(ValueError, OverflowError):
            if own == day.day:
                yield moment.on(day.replace(day=value), f"is day {value} of the month")
            elif own == day.month:
                yield moment.on(day.replace(month=value), f"is in month {value}")
            elif own == day.year and value > _EPOCH.year - 100:
                yield moment.on(day.replace(year=value), f"is in {value}")


def _at_hours(dated: _Dated, hour: int, minute: int) -> Iterator[Moment]:
    if dated.slot.kind is ValueKind.DATE:
        return
    for near in (hour, hour + 1, hour - 1):
        if 0 <= near < 24:
            at = time(near, minute)
            yield replace(dated.moment, time=at, phrase=f"is {'' if dated.is_clock else 'at '}{_spoken(at)}")


def _spoken(at: time) -> str:
    minutes = f":{at.minute:02}" if at.minute else ""
    return f"{at.hour % 12 or 12}{minutes} {'am' if at.hour < 12 else 'pm'}"


def _with_others_following(case: Case, dated: _Dated, target: Moment, others: list[_Dated]) -> Case:
    """Moves along the dates that the moved one would pass, so that a period still starts before it ends."""
    before = dated.moment
    for other in others:
        gap = (other.moment.day - before.day).days
        is_passed = gap * (other.moment.day - target.day).days <= 0
        if is_passed and gap and other.slot.path[:-1] == dated.slot.path[:-1] and not other.is_clock:
            phrase = f"is {'after' if gap > 0 else 'before'} {dated.slot.label}"
            followed = replace(other.moment, today=target.today).on(target.day + timedelta(gap), phrase)
            case = case.changed(other.slot, followed)
    return case
