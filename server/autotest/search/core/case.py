"""A case is what differs from an endpoint's valid request and its mocks' usual answers."""

import enum
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

STUBBED = "is stubbed"
_QUALITY = re.compile(r"(?P<owner>.+)'s (?P<adjective>[a-z]+(able|ible|ed|ive|ic))")


class Shape(enum.Enum):
    """A value that is about structure and not about content."""

    ABSENT = "absent"
    NULL = "null"
    PRESENT = "present"
    EMPTY = "empty"
    ONE = "one"
    TWO = "two"
    TOO_MANY = "too many"
    WITH_NULL = "with null"
    MALFORMED = "malformed"
    UNSTUBBED = "unstubbed"


@dataclass(frozen=True, slots=True)
class Throws:
    exception: str


Value = str | int | float | bool | Shape | Throws
Path = tuple[str, ...]
Origin = Literal["request", "caller", "answer"]


@dataclass(frozen=True, slots=True)
class Option:
    value: Value
    phrase: str = ""  # completes the slot's label: "is blank"
    violates: str = ""  # the constraint that it breaks
    is_sole_violation: bool = False  # known to break no other constraint
    is_enforced: bool = True  # whether validation was asked for where that constraint stands
    is_notable: bool = False  # worth a test whenever it changes the answer
    is_mistake: bool = False  # what clients get wrong
    is_realistic: bool = True  # a client can send it, or the real collaborator can answer it


@dataclass(frozen=True, slots=True)
class Slot:
    """One value that a case can change."""

    path: Path
    label: str  # "quantity", "the order's status"
    origin: Origin
    kind: str  # a scalar's kind, or "shape"
    default: Value
    options: tuple[Option, ...]
    is_read: bool = True  # whether the endpoint's own code reads it
    call: str = ""  # of a mock's whole answer: the method's name

    def option(self, value: Value) -> Option:
        known = (option for option in self.options if option.value == value and type(option.value) is type(value))
        return next(known, Option(value))

    def describe(self, value: Value) -> str:
        phrase = self.option(value).phrase or f"is {shown(value)}"
        if self.call and self.label.endswith(self.call) and phrase.startswith("is ") and phrase != STUBBED:
            return f"{self.call} returns {phrase.removeprefix('is ')}"
        if isinstance(value, bool) and (quality := _QUALITY.fullmatch(self.label)):
            return f"{quality['owner']} is {'' if value else 'not '}{quality['adjective']}"
        return f"{self.call if isinstance(value, Throws) else self.label} {phrase}".strip()


class Case(Mapping[Path, Value]):
    __slots__ = ("_key", "_touched", "_values")

    def __init__(self, values: Mapping[Path, Value] | None = None) -> None:
        self._values = dict(values or {})
        self._key = frozenset(self._values.items())
        self._touched = {path[:end] for path in self._values for end in range(1, len(path) + 1)}

    def __getitem__(self, path: Path) -> Value:
        return self._values[path]

    def __iter__(self) -> Iterator[Path]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and self._key == other._key

    def __repr__(self) -> str:
        return f"Case({self._values})"

    def value_of(self, slot: Slot) -> Value:
        return self._values.get(slot.path, slot.default)

    def touches(self, path: Path) -> bool:
        """Whether it changes the value at `path` or one inside it."""
        return path in self._touched

    def changed(self, slot: Slot, value: Value) -> "Case":
        return self.without([slot.path]) if value == slot.default else Case({**self._values, slot.path: value})

    def without(self, paths: Iterable[Path]) -> "Case":
        dropped = set(paths)
        return Case({path: value for path, value in self._values.items() if path not in dropped})

    def differences(self, other: "Case") -> list[Path]:
        """Where it is not as `other`, whichever of the two has the default there."""
        return [path for path in {**self._values, **other._values} if self.get(path) != other.get(path)]

    def reverted(self, path: Path, other: "Case") -> "Case":
        return Case({**self._values, path: other[path]}) if path in other else self.without([path])


def shown(value: Value) -> str:
    if isinstance(value, Shape):
        return value.value
    if isinstance(value, Throws):
        return value.exception
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not value.strip():
        return "blank"
    if isinstance(value, str):
        return f'"{value}"' if len(value) <= 30 else f"{len(value)} characters long"
    return str(value)
