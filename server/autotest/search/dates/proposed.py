"""Dates as a model or a coding agent sees and proposes them."""

import re
from dataclasses import replace
from datetime import date, datetime

from autotest.search.core.case import Slot
from autotest.search.dates.moment import Moment, monday_of
from autotest.search.dates.spans import Span
from autotest.search.inputs.moments import parse_moment

_FROM_TODAY = re.compile(r"today(?:([+-]\d{1,5})d?)?")
_WORDS = {"yesterday": "today-1", "tomorrow": "today+1"}


def shown_date(moment: Moment) -> str:
    """A relative date is `today+12`, which reads the same on any day, so that a model's stored reply is found again."""
    if moment.today is None:
        return str(moment)
    days = (moment.day - _start(moment, moment.today)).days
    return f"today{days if moment.keeps_weekday else Span.of(days).days:+d}"


def proposed_moment(slot: Slot, text: str) -> Moment | None:
    """The text as a value of the slot; None if it is no date, or one that may stay as it is spelled."""
    known = [value for value in (slot.default, *(each.value for each in slot.options)) if isinstance(value, Moment)]
    if not known:
        return None
    like = next((each for each in known if each.is_relative), known[0])
    if found := _FROM_TODAY.fullmatch(_WORDS.get(text, text).replace(" ", "")):
        if like.today is None:
            return None
        return _named(like.on(_start(like, like.today)).moved(int(found[1] or 0)))
    given = parse_moment(text, like.pattern)
    if given is None:
        return None
    moment = replace(like, day=given.date(), phrase="", time=given.time() if _has_time(given) else like.time)
    if like.today is None:
        return moment
    is_usually_relative = known[0] is slot.default and known[0].is_relative
    return _named(moment) if is_usually_relative or moment.day >= like.today else None


def _has_time(given: datetime) -> bool:
    return bool(given.hour or given.minute)


def _start(moment: Moment, today: date) -> date:
    return monday_of(today) if moment.keeps_weekday else today


def _named(moment: Moment) -> Moment:
    """The name of its test must not hold the day on which it was written."""
    assert moment.today is not None
    days = (moment.day - moment.today).days
    span = Span.of(days)
    distance = f"about {span}" if span.unit != "day" or moment.keeps_weekday else str(span)
    return replace(moment, phrase=f"is {distance} {'ahead' if days > 0 else 'ago'}" if days else "is today")
