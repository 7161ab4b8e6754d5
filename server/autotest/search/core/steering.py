"""Turns the operands of a comparison that a case met into values that may change its result.

Nothing tracks where an operand came from. A slot whose value equals an operand, or is contained in it, is taken to be
its source, and gets the other operand. Below, `own` is the operand that may come from a slot and `other` its opposite.
"""

import contextlib
import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from autotest.jvm.protocol import Comparison
from autotest.search.core.case import Case, Shape, Slot, Value
from autotest.search.example_ids import ANY_UUID, OTHER_UUID
from autotest.search.examples import CALLER, OTHER_CALLER
from autotest.search.inputs.constraints import resized
from autotest.search.inputs.kinds import NUMBER_KINDS, TIME_KINDS, ValueKind
from autotest.search.inputs.patterns import matching_text

LONGEST_MADE_UP_TEXT = 40  # it ends up in a test's source
_LONGEST_RESIZED_TEXT = 300  # a comparison with a larger number is taken to be about something other than a length
_LARGEST_NUMBER = 2**62  # safely inside a Java long
_MOST_DIGITS = 18  # likewise
_DECIMAL_PLACES = 4
_MOST_SLOTS_TO_GUESS = 6  # each guess is a shot in the dark, and costs up to twelve cases
_DATE_LENGTH = len("2020-01-31")
_YEARS_NEAR_TODAY = 2
_SECONDS_NEAR_NOW = 40 * 86_400  # code often adds a lifetime to the clock's reading, or takes one from it
_YEAR_2000 = 946_684_800  # in seconds since 1970
_YEAR_2100 = 4_102_444_800
_TEXT_KINDS = (ValueKind.TEXT, ValueKind.ROLE, ValueKind.CHAR)
_SEARCHING_METHODS = ("startsWith", "endsWith", "contains", "indexOf", "lastIndexOf", "split")
_PATTERN_METHODS = ("matches", "matcher")
_PRINTABLE = range(ord(" "), ord("~") + 1)
_WITH_PRINTABLE_NEIGHBOURS = range(ord(" ") + 1, ord("~"))


class Suggestion(NamedTuple):
    """A value to try in a slot."""

    slot: Slot
    value: Value


_Texts = list[tuple[Slot, str]]
_Numbers = list[tuple[Slot, float]]


def steer(case: Case, slots: Sequence[Slot], comparison: Comparison) -> Iterator[Suggestion]:
    """Yields the likeliest first: for an operand that is a slot's own value, then for one that is derived from it."""
    left = comparison.left
    right = comparison.right
    if left is None or right is None:
        return
    values = [(slot, case.value_of(slot)) for slot in slots]
    values = [(slot, value) for slot, value in values if not isinstance(value, Shape | bool)]
    texts = [(slot, value) for slot, value in values if slot.kind in _TEXT_KINDS and isinstance(value, str)]
    numbers = [(slot, value) for slot, value in values if slot.kind in NUMBER_KINDS and isinstance(value, int | float)]

    if ANY_UUID.fullmatch(left) and ANY_UUID.fullmatch(right):
        for slot, value in values:
            if value in (left, right):
                yield Suggestion(slot, OTHER_UUID if left == right else left if value == right else right)
        return

    left_number = _as_number(left)
    right_number = _as_number(right)
    if left_number is not None and right_number is not None:
        if any(map(_clock_unit, (left_number, right_number))):
            yield from _for_clock_readings(numbers, left_number, right_number)
            return
        direct = list(_for_equal_numbers(numbers, left_number, right_number))
        yield from direct
        if left_number.is_integer() and right_number.is_integer():
            yield from _for_lengths_and_characters(texts, int(left_number), int(right_number))
        yield from _for_texts(texts, comparison.operator, left, right)
        # Equal operands make any slot with that value look like the source, so that `direct` proves little.
        if not direct or left_number == right_number:
            yield from _for_computed_numbers(numbers, left_number, right_number)
    else:
        yield from _for_texts(texts, comparison.operator, left, right)
        if left_number is None and right_number is None:
            yield from _for_numbers_inside_texts(numbers, left, right)
    yield from _for_dates(values, left, right)


def _for_equal_numbers(numbers: _Numbers, left: float, right: float) -> Iterator[Suggestion]:
    for own, other in ((left, right), (right, left)):
        for slot, value in numbers:
            if value == own:
                yield from _around(slot, other)


def _for_computed_numbers(numbers: _Numbers, left: float, right: float) -> Iterator[Suggestion]:
    """Guesses that an operand is a slot's value plus, or times, something that stays the same."""
    for slot, value in numbers[:_MOST_SLOTS_TO_GUESS]:
        for own, other in ((left, right), (right, left)):
            yield from _around(slot, value + other - own)
            if own and value and other != own:
                yield from _around(slot, value * other / own)


def _clock_unit(number: float) -> int | None:
    """If a number is the present time since 1970, says how many of its units make a second."""
    now = datetime.now().timestamp()
    return next((unit for unit in (1, 1000) if abs(number / unit - now) < _SECONDS_NEAR_NOW), None)


def _for_clock_readings(numbers: _Numbers, left: float, right: float) -> Iterator[Suggestion]:
    """Suggests fixed times far from now, since a number next to the clock's would differ in every audit."""
    for own, now in ((left, right), (right, left)):
        if unit := _clock_unit(now):
            sources = [slot for slot, value in numbers if value == own]
            if not sources and own < _YEAR_2000 * unit:  # no time itself, so perhaps a slot's value plus a duration
                sources = [slot for slot, _ in numbers[:_MOST_SLOTS_TO_GUESS]]
            for slot in sources:
                yield Suggestion(slot, (_YEAR_2100 if own < now else _YEAR_2000) * unit)


def _around(slot: Slot, target: float) -> Iterator[Suggestion]:
    if abs(target) < _LARGEST_NUMBER:
        for near in (target, target + 1, target - 1):
            yield Suggestion(slot, round(near) if slot.kind == ValueKind.INTEGER else round(near, _DECIMAL_PLACES))


def _for_lengths_and_characters(texts: _Texts, left: int, right: int) -> Iterator[Suggestion]:
    """Guesses that an operand is the length of a slot's text, or the code of one of its characters."""
    for own, other in ((left, right), (right, left)):
        targets = (other, other + 1, other - 1)
        for slot, text in texts:
            if len(text) == own:
                for length in targets:
                    if 0 <= length <= _LONGEST_RESIZED_TEXT:
                        yield Suggestion(slot, resized(text, length))
            if own in _PRINTABLE and other in _WITH_PRINTABLE_NEIGHBOURS and chr(own) in text:
                for code in targets:
                    yield Suggestion(slot, text.replace(chr(own), chr(code), 1))


def _for_numbers_inside_texts(numbers: _Numbers, left: str, right: str) -> Iterator[Suggestion]:
    """Handles an operand such as `"order-" + id`."""
    for slot, number in numbers:
        for own, other in ((left, right), (right, left)):
            before, found, after = own.partition(str(number))
            wanted = other.removeprefix(before).removesuffix(after)
            if found and wanted.isdecimal():
                yield Suggestion(slot, int(wanted[:_MOST_DIGITS]))


def _for_texts(texts: _Texts, operator: str, left: str, right: str) -> Iterator[Suggestion]:
    for slot, text in texts:
        if operator in _PATTERN_METHODS:
            changed_texts = _matching_texts(text, left, right)
        else:
            changed_texts = _compared_texts(text, operator, left, right)
        for changed in changed_texts:
            yield Suggestion(slot, changed)


def _matching_texts(text: str, left: str, right: str) -> Iterator[str]:
    """The halves are for a subject that is joined from two slots."""
    for pattern, subject in ((left, right), (right, left)):
        if text in subject and (matching := matching_text(pattern)):
            middle = len(matching) // 2
            yield from (matching, matching[:middle], matching[middle:])


def _compared_texts(text: str, operator: str, left: str, right: str) -> Iterator[str]:
    for own, other in ((left, right), (right, left)):
        if own.lower() == text.lower():  # the operand is the slot's text
            if own == other:
                yield _different_text(text)
            if operator.startswith(_SEARCHING_METHODS) and own is left:
                piece = other.lstrip("\\")  # `split` takes a pattern, such as "\\."
                yield from (piece + text, text + piece, text + piece + text)
            yield other
            if operator.startswith("compareTo"):
                yield from _texts_sorted_next_to(other)
        elif own and len(text) > len(own) and own.lower() in text.lower() and own != other:  # it is a part of it
            start = text.lower().rindex(own.lower())
            yield text[:start] + other + text[start + len(own) :]
        elif len(text) > 1 and text in own:  # it has the slot's text as a part
            before, _, after = own.partition(text)
            yield other.removeprefix(before).removesuffix(after)


def _different_text(text: str) -> str:
    """Returns another text of the same sort: another user's name, another number, or else a marked copy."""
    if text == CALLER:
        return OTHER_CALLER
    if text.isdigit():
        return "8"
    return f"other-{text}"[:LONGEST_MADE_UP_TEXT]


def _texts_sorted_next_to(text: str) -> Iterator[str]:
    if text[-1:] > " ":
        for step in (1, -1):
            yield text[:-1] + chr(ord(text[-1]) + step)
    yield text + "a"


def _for_dates(values: list[tuple[Slot, Value]], left: str, right: str) -> Iterator[Suggestion]:
    """Changes the day of a date that is only a text, and keeps the time of day. `dates.steering` moves the others."""
    for slot, value in values:
        if slot.kind not in TIME_KINDS or not isinstance(value, str):
            continue
        moment = str(value)
        for own, other in ((left, right), (right, left)):
            if moment[:_DATE_LENGTH] == own[:_DATE_LENGTH]:
                for day in _days_around(other):
                    yield Suggestion(slot, day + moment[_DATE_LENGTH:])


def _days_around(moment: str) -> Iterator[str]:
    """Yields nothing for a day that may come from the clock, since a test with it would not last."""
    with contextlib.suppress(ValueError, OverflowError):
        day = datetime.fromisoformat(moment[:_DATE_LENGTH]).date()
        today = datetime.now()
        is_anniversary = (day.month, day.day) == (today.month, today.day)
        if abs(day.year - today.year) > _YEARS_NEAR_TODAY and not is_anniversary:
            for days in (0, 1, -1):
                yield str(day + timedelta(days))


def _as_number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
