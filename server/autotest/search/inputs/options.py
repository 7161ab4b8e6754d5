"""What the values of requests and of mocks share in making their slots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autotest.search.core.case import Option, Shape, Value
from autotest.search.inputs.kinds import ValueKind

# The last parts of the paths of a list's entries. Two are enough to show an order or a sum.
FIRST_ENTRY = "0"
SECOND_ENTRY = "1"
ENTRY_NAMES = (FIRST_ENTRY, SECOND_ENTRY)
GIVEN = "is given"  # the phrase of the valid value of an input that is usually left out


@dataclass(frozen=True, slots=True)
class Choices:
    """The usual value of a slot, and the other values that the search may try."""

    kind: ValueKind
    usual: Value
    options: Sequence[Option]


def entry_count(shape: Value) -> int:
    """How many different entries a list of this shape holds."""
    if shape in (Shape.ONE, Shape.MORE_PAGES):
        return 1
    return 2 if shape is Shape.TWO else 0


def mistake(value: Value, phrase: str) -> Option:
    """An option that clients send by mistake."""
    return Option(value, phrase, is_mistake=True)


def state(value: Value, words: str, *, is_notable: bool = False, is_realistic: bool = True) -> Option:
    """An option whose words read well after both "is" and "returns", as "empty" does."""
    return Option(value, f"is {words}", state=words, is_notable=is_notable, is_realistic=is_realistic)


def distinct(options: Iterable[Option], default: Value) -> list[Option]:
    """Keeps the first option for each value other than the default."""
    seen = {(type(default), default)}  # with the type, since Python takes 1, 1.0 and True for equal
    kept = []
    for option in options:
        typed_value = (type(option.value), option.value)
        if typed_value not in seen:
            seen.add(typed_value)
            kept.append(option)
    return kept
