"""What the code asks of its mocks. A mock answers alike whatever it is asked, which a database would not."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from autotest.diff.differences import Trees
from autotest.diff.outcomes import Outcome
from autotest.search.core.case import Shape, Slot, Value

_FOUND: tuple[Value, ...] = (True, 1, Shape.ONE, Shape.PRESENT)
_NOT_FOUND: tuple[Value, ...] = (False, 0, Shape.EMPTY, Shape.NULL)
_DERIVED_QUERY = re.compile(r"(?:find|get|read|query|search|select|stream|exists|count)(\w*?)By([A-Z]\w*)")
_LIMIT = re.compile(r"(?:Top|First)\d+|Distinct")


def finds_a_row(value: Value) -> bool | None:
    """What the whole answer of a look-up says, in whichever form. None if it says more than that."""
    return True if value in _FOUND else False if value in _NOT_FOUND else None


def answer_saying(slot: Slot, is_found: bool) -> Value | None:
    """The value with which this look-up says so."""
    values = (slot.default, *(option.value for option in slot.options))
    return next((value for value in values if finds_a_row(value) is is_found), None)


def has_same_criteria(one: str, other: str) -> bool:
    """As `existsBySku` and `findBySku` have."""
    criteria = _criteria(one)
    return criteria is not None and criteria == _criteria(other)


def other_questions(before: Outcome, after: Outcome) -> Iterator[str]:
    """The look-ups that the working tree makes with other arguments or criteria than the base did."""
    trees = Trees(before, after)
    gone = [name for name in before.asked if name not in after.asked]
    new = [name for name in after.asked if name not in before.asked]
    same = [(name, name) for name in after.asked if name in before.asked]
    for old, name in (*same, *zip(gone, new, strict=False)):
        one, other = (_values(side.asked[key][0]) for side, key in ((before, old), (after, name)))
        is_derived = None not in (_criteria(old), _criteria(name))
        if (is_derived and not has_same_criteria(old, name)) or any(trees.differences(one, other, ("asked", name))):
            yield name


def _criteria(method: str) -> tuple[str, ...] | None:
    """Spring Data makes the query from these words of a name."""
    match = _DERIVED_QUERY.fullmatch(method)
    return (*_LIMIT.findall(match[1]), match[2]) if match else None


def _values(value: Any) -> list[Any]:
    """In their order, without the names of properties, which may have been renamed."""
    if isinstance(value, Mapping | list):
        return [each for item in (value.values() if isinstance(value, Mapping) else value) for each in _values(item)]
    return [] if isinstance(value, str) and "$$Lambda" in value else [value]
