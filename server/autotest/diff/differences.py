"""Says where two trees of plain data differ, leaving aside what differs between any two runs."""

import dataclasses
import enum
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NamedTuple

from autotest.diff.outcomes import ITEM, Outcome, Place

_ORDER = "(order)"  # ends a place of noise that concerns only the order of a list
_ANSWERS = ("body", "reads")  # the parts that a client sees
_SLACK_SECONDS = 130  # the second run's clock is a minute ahead, and a time may be cut to its minute
_DAY_SECONDS = 24 * 3600
_SHORTEST_HASH = 32
_EPOCH_SECONDS = range(10**9, 10**10)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?(?:\.\d+)?|\b\d\d:\d\d(?::\d\d)?(?:\.\d+)?)")
# What stays the same in one JVM and not in the next: UUIDs, signed tokens, identity hashes and our temporary folders.
_OF_ONE_JVM = re.compile(
    r"(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})|eyJ[\w.-]{20,}|@[0-9a-f]{6,8}\b|\S*[/\\]scratch[/\\]\S+"
)
# Spring names the handler in some messages, so that any renaming would show.
_SIGNATURE = re.compile(
    r"(?:(?<=body is missing: )|(?<=\] in ))[\w.$<>,?\[\] ]{1,2000}\([\w.$<>,?\[\] ]*\)(?: throws [\w.$,]+)?"
)


class How(enum.Enum):
    """How something differs."""

    GAINED = enum.auto()  # a member
    LOST = enum.auto()
    LONGER = enum.auto()  # a list
    SHORTER = enum.auto()
    REORDERED = enum.auto()
    CHANGED = enum.auto()


class Difference(NamedTuple):
    """One place at which two trees differ."""

    place: Place
    how: How
    before: Any
    after: Any


def noise_between(first: Outcome, second: Outcome) -> frozenset[Place]:
    """The places at which two runs of one revision differ."""
    trees = Trees(first, second)
    found = (*trees.differences(first.parts, second.parts), *trees.differences(first.earlier, second.earlier, ("",)))
    varying = {("asked", each.place[0]) for each in trees.differences(first.asked, second.asked)}
    return frozenset(varying | {(*each.place, _ORDER) if each.how is How.REORDERED else each.place for each in found})


def with_loose_order(known: Outcome, shuffled: Outcome) -> Outcome:
    """Adds what the lists of `known` leave to the database, as a run on rows in another order shows."""
    lists, others = (
        {place: items for part in _ANSWERS for place, items in _lists_in(each.parts.get(part), (part,))}
        for each in (known, shuffled)
    )
    inner_orders = {place for place in noise_between(known, shuffled) if place[-1:] == (_ORDER,) and ITEM in place}
    known = dataclasses.replace(known, noise=known.noise | inner_orders)
    trees = Trees(known, shuffled)
    other_lists = dict(known.other_lists)
    for place, items in others.items():
        if len(items) == len(lists.get(place, ())) > 0 and any(trees.differences(lists[place], items, place)):
            other_lists[place] = (*other_lists.get(place, ()), items)
    return dataclasses.replace(known, other_lists=other_lists)


def may_follow_from_order(difference: Difference) -> bool:
    is_in_list = difference.how is How.CHANGED and ITEM in difference.place
    return difference.place[0] in _ANSWERS and (is_in_list or difference.how is How.REORDERED)


def _lists_in(value: Any, place: Place) -> Iterator[tuple[Place, list[Any]]]:
    """The outermost ones."""
    if isinstance(value, list):
        yield place, value
    elif isinstance(value, Mapping):
        for name, member in value.items():
            yield from _lists_in(member, (*place, _OF_ONE_JVM.sub("…", name)))


class Trees:
    """Compares parts of two outcomes."""

    def __init__(self, before: Outcome, after: Outcome) -> None:
        self._before = before
        self._after = after
        self._noise = before.noise | after.noise
        # A made-up value follows from a Java name, so a renaming changes it.
        self._made_up_by_one = before.made_up ^ after.made_up

    def differences(self, before: Any, after: Any, place: Place = ()) -> Iterator[Difference]:
        if place in self._noise:
            if _form_of(before) != _form_of(after) and place not in self._before.noise & self._after.noise:
                yield Difference(place, How.CHANGED, before, after)
        elif isinstance(before, Mapping) and isinstance(after, Mapping):
            yield from self._in_members(before, after, place)
        elif isinstance(before, list) and isinstance(after, list):
            yield from self._in_items(before, after, place)
        elif not self._is_same(before, after, place):
            yield Difference(place, How.CHANGED, before, after)

    def _in_members(self, before: Mapping[str, Any], after: Mapping[str, Any], place: Place) -> Iterator[Difference]:
        before, after = (
            {_OF_ONE_JVM.sub("…", name): value for name, value in each.items()} for each in (before, after)
        )
        has_varying_names = any(
            each[:-1] == place and each[-1] not in before.keys() & after.keys() for each in self._noise
        )
        for name in {**before, **after}:
            inner = (*place, name)
            if name in before and name in after:
                yield from self.differences(before[name], after[name], inner)
            elif not (has_varying_names and self._varies_in_both(place)):
                yield Difference(inner, How.LOST if name in before else How.GAINED, before.get(name), after.get(name))

    def _varies_in_both(self, place: Place) -> bool:
        """As the members of a map do whose keys are drawn at random."""
        return all(any(each[:-1] == place for each in side.noise) for side in (self._before, self._after))

    def _in_items(self, before: Sequence[Any], after: Sequence[Any], place: Place) -> Iterator[Difference]:
        inner = (*place, ITEM)
        if len(before) != len(after):
            yield Difference(place, How.LONGER if len(after) > len(before) else How.SHORTER, before, after)
            in_first = self.differences(before[0], after[0], inner) if before and after else ()
            yield from (each for each in in_first if each.how in (How.GAINED, How.LOST))
            return
        in_place = [each for pair in zip(before, after, strict=True) for each in self.differences(*pair, inner)]
        if not in_place or self._differ_by_chance(before, after, place):
            return
        if not self._has_same_items(before, after, inner):
            yield from in_place
        elif self._keeps_order(place):
            yield Difference(place, How.REORDERED, before, after)

    def _differ_by_chance(self, before: Sequence[Any], after: Sequence[Any], place: Place) -> bool:
        """Whether the database alone ordered the two lists differently, or cut them between other rows."""
        others_before, others_after = (each.other_lists.get(place, ()) for each in (self._before, self._after))
        if not others_before or not others_after:
            return False
        inner = (*place, ITEM)
        within_base = Trees(self._before, self._before)
        for item, now, *shuffled in zip(before, after, *others_before, strict=True):
            is_fixed = not any(any(within_base.differences(item, each, inner)) for each in shuffled)
            if is_fixed and any(self.differences(item, now, inner)):
                return False
        # Each side must have shown every item of the other, so that a changed value is never taken for chance.
        shown_before, shown_after = [*chain(before, *others_before)], [*chain(after, *others_after)]
        backwards = Trees(self._after, self._before)
        return all(self._index_of(each, shown_after, inner) is not None for each in before) and all(
            backwards._index_of(each, shown_before, inner) is not None for each in after
        )

    def _has_same_items(self, before: Sequence[Any], after: Sequence[Any], place: Place) -> bool:
        left = list(after)
        for item in before:
            if (index := self._index_of(item, left, place)) is None:
                return False
            del left[index]
        return True

    def _index_of(self, item: Any, others: Sequence[Any], place: Place) -> int | None:
        """An equal item is tried first, since comparing trees is slow."""
        candidates = chain([others.index(item)] if item in others else [], range(len(others)))
        return next((index for index in candidates if not any(self.differences(item, others[index], place))), None)

    def _keeps_order(self, place: Place) -> bool:
        """A validator reports violations in an order that two runs may share by chance."""
        is_stored = place[:1] in (("stored",), ("",))
        return self._before.is_success and not is_stored and (*place, _ORDER) not in self._noise

    def _is_same(self, before: Any, after: Any, place: Place) -> bool:
        if before == after and isinstance(before, bool) == isinstance(after, bool):
            return True
        if {str(before), str(after)} <= self._made_up_by_one:
            return True
        if type(before) is int and type(after) is int:
            return any(
                self._is_same_time(before / unit, after / unit)
                for unit in (1, 1000)
                if before // unit in _EPOCH_SECONDS
            )
        if not isinstance(before, str) or not isinstance(after, str):
            return False
        one, other = (_MOMENT.split(self._masked(text)) for text in (before, after))
        if not self._before.is_success and len(self._before.violations) > 1 and place[:1] == ("body",):
            return sorted(re.findall(r"\w+", "".join(one[::2]))) == sorted(re.findall(r"\w+", "".join(other[::2])))
        return one[::2] == other[::2] and all(map(self._is_same_moment, one[1::2], other[1::2]))

    def _masked(self, text: str) -> str:
        for value in sorted(self._made_up_by_one, key=len, reverse=True):
            text = text.replace(value, "…") if len(value) > 3 else text
        return _OF_ONE_JVM.sub("…", _SIGNATURE.sub("…", text))

    def _is_same_moment(self, before: str, after: str) -> bool:
        if before == after:
            return True
        if ("-" in before, " " in before) != ("-" in after, " " in after):
            return False
        try:
            one, other = (_seconds(text) for text in (before, after))
        except ValueError:
            return False
        days = (0,) if "-" in before else (-1, 0, 1)
        return any(self._is_same_time(one, other + day * _DAY_SECONDS) for day in days)

    def _is_same_time(self, before: float, after: float) -> bool:
        """Whether both may lie equally far from a moment at which their revision ran."""
        (first_start, first_end), (second_start, second_end) = self._before.period, self._after.period
        return second_start - first_end - _SLACK_SECONDS <= after - before <= second_end - first_start + _SLACK_SECONDS


def _seconds(moment: str) -> float:
    text = moment if "-" in moment else f"1970-01-01T{moment}"
    return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()


def _form_of(value: Any) -> object:
    """What can still be compared of a value that varies: a salted hash must not turn into a short text."""
    if isinstance(value, str):
        return "long text" if len(value) >= _SHORTEST_HASH and " " not in value else "text"
    return "number" if type(value) in (int, float) else type(value)
