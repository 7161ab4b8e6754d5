"""A case, and the slots that it is made of.

Each value that can vary, in a request or in a mock's answer, is a slot with a default. With every slot at its default
the request is valid and the mocks give their usual answers. A case holds only what differs from that.
"""

import enum
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from autotest.jvm.protocol import CallKey, Step
from autotest.search.core.wording import text_phrase
from autotest.search.dates.moment import Moment
from autotest.search.example_ids import OTHER_ID, example_id
from autotest.search.inputs.kinds import ValueKind
from autotest.search.name_guesses import is_adjective, is_identifier
from autotest.search.words import words_of

_LONGEST_SHOWN_TEXT = 30


class Shape(enum.Enum):
    """A value that is about structure and not about content."""

    ABSENT = "absent"
    NULL = "null"
    PRESENT = "present"
    EMPTY = "empty"
    ONE = "one"
    TWO = "two"
    TOO_MANY = "too many"
    MORE_PAGES = "more pages"
    WITH_NULL = "with null"
    MALFORMED = "malformed"
    UNSTUBBED = "unstubbed"
    AS_MADE = "as made"  # of a stored date: the factory's, and not one that is chosen for this endpoint


NOTHING_FOUND = (Shape.EMPTY, Shape.NULL)  # the answers of a look-up that finds no row


@dataclass(frozen=True, slots=True)
class Throws:
    """The value of a mock's answer that throws this exception in place of returning."""

    exception: str


@dataclass(frozen=True, slots=True)
class LaterCalls:
    """Stands for the second and all further calls with one key, which may get another answer than the first."""

    call: CallKey


@dataclass(frozen=True, slots=True)
class Carried:
    """In a flow, a value that an earlier step brings about, such as the id of the order that it placed."""

    source: str  # the name of that step
    column: str = ""  # of the step's row, or a JSON path into its response; empty for the row's key
    is_number: bool = field(default=False, compare=False)  # JSON spells it without quotes

    @property
    def placeholder(self) -> str:
        """What stands for it in a request's texts: `<orderId>`."""
        words = words_of(self.column).split() or ["id"]
        return f"<{self.source}{''.join(word.capitalize() for word in words)}>"


Value = str | int | float | bool | Shape | Throws | Moment | Carried
AnswerRoot = CallKey | LaterCalls
# Identifies a slot. It starts with a place in the request or with an `AnswerRoot`, and goes on with names.
Path = tuple[str | CallKey | LaterCalls, ...]
Origin = Literal["request", "caller", "answer", "clock", "state"]


@dataclass(frozen=True, slots=True)
class Option:
    """A value worth trying in a slot, with what is known about it."""

    value: Value
    phrase: str = ""  # completes the slot's label: "is blank"
    violates: str = ""  # the constraint that it breaks
    is_sole_violation: bool = False  # known to break no other constraint
    is_enforced: bool = True  # whether validation was asked for where that constraint stands
    is_notable: bool = False  # worth a test whenever it changes the answer
    is_mistake: bool = False  # what clients get wrong
    is_realistic: bool = True  # a client can send it, or the real collaborator can answer it
    is_declared: bool = False  # a null that a Kotlin type allows: worth a test, though no proof of a bug
    state: str = ""  # the words of a phrase "is ..." that also read well after "returns": "empty"


@dataclass(frozen=True, slots=True)
class Slot:
    """One value that a case can change."""

    path: Path
    label: str  # "quantity", "the order's status"
    origin: Origin
    kind: ValueKind
    default: Value
    options: tuple[Option, ...]
    is_read: bool = True  # whether the endpoint's own code reads it
    call: str = ""  # of a mock's whole answer: the method's name
    is_named_after_call: bool = False  # its label is "the result of count", and not "the order"
    owner: str = ""  # of a property in a mock's answer: the label of its object
    name: str = ""  # of that property
    is_identifier: bool = False  # of a value in a request: whether its name says that it is an id
    # Of a mock's whole answer: says what a value means, as "the password is wrong" does, or gives an empty text.
    meaning: Callable[[Value], str] | None = field(default=None, compare=False)

    @property
    def is_list(self) -> bool:
        return any(option.value is Shape.TWO for option in self.options)

    def option(self, value: Value) -> Option:
        """Returns what is known about a value, which is nothing for one that the search made up."""
        for option in self.options:
            if option.value == value and type(option.value) is type(value):  # in Python, True == 1 == 1.0
                return option
        return Option(value, value.phrase) if isinstance(value, Moment) else Option(value)

    def describe(self, value: Value) -> str:
        """Says in words that the slot has this value, and in the domain's where they are known."""
        return (self.meaning(value) if self.meaning else "") or self.describe_literally(value)

    def describe_in_name(self, value: Value, usual: Value) -> str:
        """As `describe`, but of a text that the search made up, it says only what sets it apart from `usual`."""
        if self._is_next_id(value, usual):
            return f"{self.label} is another one"
        is_made_up = isinstance(value, str) and self.kind is ValueKind.TEXT and not self.option(value).phrase
        if is_made_up and value != self.default and not self.is_named_after_call:
            text = next(
                (each for each in (usual, self.default, *(one.value for one in self.options)) if _is_text(each)), ""
            )
            if phrase := text_phrase(str(value), str(text)):
                return f"{self.label} {phrase}"
        return self.describe(value)

    def _is_next_id(self, value: Value, usual: Value) -> bool:
        """Steering makes ids differ by counting on from one that is there. An id that the code names is its own."""
        is_id = self.is_identifier or is_identifier(self.name) or usual == example_id("userId")
        if not is_id or self.option(value).phrase or type(value) is not int:
            return False
        return any(type(each) is int and abs(value - each) == 1 for each in (usual, self.default, OTHER_ID))

    def describe_literally(self, value: Value) -> str:
        """As in "quantity is 0", "count returns 1" and "the user is not active"."""
        option = self.option(value)
        state = option.state if option.phrase else self._shown(value)
        if self.is_named_after_call and state:
            return f"{self.call} returns {state}"
        if isinstance(value, bool) and self.owner and is_adjective(self.name):
            return f"{self.owner} is {self.name}" if value else f"{self.owner} is not {self.name}"
        subject = self.call if isinstance(value, Throws) else self.label
        phrase = option.phrase or f"is {state}"
        return f"{subject} {phrase}".strip()

    def _shown(self, value: Value) -> str:
        """A default is named only where the usual case has another value. Of an id, that is all there is to say."""
        if value != self.default or isinstance(value, Shape):
            return shown(value)
        if self.is_identifier or is_identifier(self.name):
            return "another one"
        return str(value) if self.kind is ValueKind.ENUM else shown(value)


class Case(Mapping[Path, Value]):
    """The steps of one test. The last is the request under test, and the mapping says how it differs from the defaults.

    The search varies only that request and the mocks' answers. `earlier_steps` prepare for it, and stay as they are.
    A case is immutable.
    """

    __slots__ = ("_key", "_touched", "_values", "earlier_steps")

    def __init__(self, values: Mapping[Path, Value] | None = None, earlier_steps: tuple[Step, ...] = ()) -> None:
        self.earlier_steps = earlier_steps
        self._values = dict(values or {})
        self._key = (frozenset(self._values.items()), earlier_steps)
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
        """Says whether the case changes the value at `path` or one inside it."""
        return path in self._touched

    def changed(self, slot: Slot, value: Value) -> "Case":
        """Returns the case with another value in one slot."""
        if value == slot.default:
            return self.without([slot.path])
        return self._with(slot.path, value)

    def without(self, paths: Iterable[Path]) -> "Case":
        """Returns the case with the defaults at these paths."""
        dropped = set(paths)
        return Case({path: value for path, value in self._values.items() if path not in dropped}, self.earlier_steps)

    def differences(self, other: "Case") -> list[Path]:
        """Returns the paths at which the two differ, whichever of them has the default there."""
        return [path for path in {**self._values, **other._values} if self.get(path) != other.get(path)]

    def reverted(self, path: Path, other: "Case") -> "Case":
        """Returns the case with the value that `other` has at `path`."""
        return self._with(path, other[path]) if path in other else self.without([path])

    def _with(self, path: Path, value: Value) -> "Case":
        return Case({**self._values, path: value}, self.earlier_steps)


def _is_text(value: Value) -> bool:
    return isinstance(value, str) and bool(value.strip())


def call_of(root: str | AnswerRoot) -> CallKey | None:
    """Returns the call whose answer a path with this first part is in; None for a path into the request."""
    if isinstance(root, LaterCalls):
        return root.call
    return root if isinstance(root, CallKey) else None


def last_name(path: Path) -> str:
    """Returns the name in which a path ends; the empty string for the path of a mock's whole answer."""
    last = path[-1]
    return "" if isinstance(last, CallKey | LaterCalls) else last


def shown(value: Value) -> str:
    """Spells a value for the name or description of a test."""
    if isinstance(value, Shape):
        return value.value
    if isinstance(value, Throws):
        return value.exception
    if isinstance(value, Carried):
        return f"that of the {words_of(value.source)}"
    if isinstance(value, Moment):
        return f'"{value}"'
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not value.strip():
        return "blank"
    if isinstance(value, str):
        return f'"{value}"' if len(value) <= _LONGEST_SHOWN_TEXT else f"{len(value)} characters long"
    return str(value)
