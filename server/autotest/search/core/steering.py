"""Turns the operands of the comparisons that a case met into the values that would change their outcome."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from autotest.search.core.case import Case, Shape, Slot, Value
from autotest.search.inputs.constraints import resized
from autotest.search.inputs.patterns import matching_text
from autotest.search.inputs.scalars import NUMBER_KINDS, TIME_KINDS

_LONGEST_TEXT = 300
_MAX_SLOTS_TO_GUESS = 6
_CONTAINING = ("startsWith", "endsWith", "contains", "indexOf", "lastIndexOf", "split")

Change = tuple[Slot, Value]


def steer(case: Case, slots: Sequence[Slot], operator: str, left: str | None, right: str | None) -> Iterator[Change]:
    """The likeliest first: an operand that is a slot's own value, then one that is derived from it."""
    if left is None or right is None:
        return
    values = [(slot, value) for slot in slots if not isinstance(value := case.value_of(slot), Shape | bool)]
    texts = [
        (slot, value) for slot, value in values if slot.kind in ("text", "role", "char") and isinstance(value, str)
    ]
    numbers = [(slot, value) for slot, value in values if slot.kind in NUMBER_KINDS and isinstance(value, int | float)]
    first, second = _number(left), _number(right)
    if first is not None and second is not None:
        pairs = ((first, second), (second, first))
        direct = [
            change for mine, other in pairs for slot, n in numbers if n == mine for change in _around(slot, other)
        ]
        yield from direct
        for mine, other in pairs if first.is_integer() and second.is_integer() else ():
            yield from _steer_lengths_and_letters(texts, int(mine), int(other))
    for slot, text in texts:
        yield from ((slot, changed) for changed in _changed_texts(text, operator, left, right))
    if first is not None and second is not None and (not direct or first == second):
        yield from _guess_numbers(numbers, first, second)
    for slot, number in numbers if first is None and second is None else ():
        for own_text, other_text in ((left, right), (right, left)):  # a number inside a text, as in "order-" + id
            before, found, after = own_text.partition(str(number))
            if found and (wanted := other_text.removeprefix(before).removesuffix(after)).isdecimal():
                yield slot, int(wanted[:18])
    for slot, value in values:
        for own_moment, other_moment in ((left, right), (right, left)):
            if slot.kind in TIME_KINDS and str(value)[:10] == own_moment[:10]:
                yield from ((slot, day + str(value)[10:]) for day in _days_around(other_moment))


def _guess_numbers(numbers: list[tuple[Slot, float]], first: float, second: float) -> Iterator[Change]:
    """For an operand that is a sum or a product of a slot's value."""
    for slot, value in numbers[:_MAX_SLOTS_TO_GUESS]:
        for mine, other in ((first, second), (second, first)):
            yield from _around(slot, value + other - mine)
            if mine and value and other != mine:
                yield from _around(slot, value * other / mine)


def _around(slot: Slot, target: float) -> Iterator[Change]:
    if abs(target) < 2**62:
        for near in (target, target + 1, target - 1):
            yield slot, round(near) if slot.kind == "integer" else round(near, 4)


def _steer_lengths_and_letters(texts: list[tuple[Slot, str]], mine: int, other: int) -> Iterator[Change]:
    for slot, text in texts:
        if len(text) == mine:
            yield from ((slot, resized(text, n)) for n in (other, other + 1, other - 1) if 0 <= n <= _LONGEST_TEXT)
        if 32 <= mine < 127 and 32 < other < 126 and chr(mine) in text:
            yield from ((slot, text.replace(chr(mine), chr(code), 1)) for code in (other, other + 1, other - 1))


def _changed_texts(text: str, operator: str, left: str, right: str) -> Iterator[str]:
    if operator in ("matches", "matcher"):
        for pattern, subject in ((left, right), (right, left)):
            if text in subject and (matching := matching_text(pattern)):
                yield from (matching, matching[: len(matching) // 2], matching[len(matching) // 2 :])
        return
    for mine, other in ((left, right), (right, left)):
        if mine.lower() == text.lower():
            if mine == other:
                yield "bob" if text == "alice" else "8" if text.isdigit() else f"other-{text}"[:40]
            if operator.startswith(_CONTAINING) and mine is left:
                piece = other.lstrip("\\")
                yield from (piece + text, text + piece, text + piece + text)
            yield other
            if operator.startswith("compareTo"):
                neighbours = (other[:-1] + chr(ord(other[-1]) + step) for step in (1, -1) if other[-1:] > " ")
                yield from (*neighbours, other + "a")
        elif mine and len(text) > len(mine) and mine.lower() in text.lower() and mine != other:
            start = text.lower().rindex(mine.lower())
            yield text[:start] + other + text[start + len(mine) :]
        elif len(text) > 1 and text in mine:
            before, _, after = mine.partition(text)
            yield other.removeprefix(before).removesuffix(after)


def _days_around(moment: str) -> Iterator[str]:
    with contextlib.suppress(ValueError, OverflowError):
        day = datetime.fromisoformat(moment[:10]).date()
        if abs(day.year - datetime.now().year) > 2 and day.strftime("%m-%d") != datetime.now().strftime("%m-%d"):
            yield from (str(day + timedelta(days)) for days in (0, 1, -1))  # a day taken from the clock would not last


def _number(text: str) -> float | None:
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None
