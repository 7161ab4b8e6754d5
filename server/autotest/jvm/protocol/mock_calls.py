"""The calls that the project's code makes on mocks, as `Mocks.java` reports them."""

import enum
from dataclasses import dataclass
from typing import Any

from autotest.jvm.protocol.snapshots import Snapshot, read_snapshot, read_snapshots
from autotest.jvm.thrown import Frame, read_frames


class Variant(enum.StrEnum):
    """What, beyond the method, decides which answer fits a call."""

    NONE = ""
    CLASS = "class"  # a class was passed, as in `getForObject(url, Rate.class)`
    KEY = "key"  # an untyped look-up, as in a cache, which holds a different type under each kind of key
    NEW = "new"  # an entity that has no id yet is being saved


@dataclass(frozen=True, order=True, slots=True)
class CallKey:
    """The identity of a call of a mock. Calls with equal keys share their answers."""

    mock: str  # the name of the test's field, or of a mock that another mock returned
    signature: str  # as `Method.signature` spells it
    variant: Variant = Variant.NONE
    detail: str = ""  # of CLASS, the class's name; of KEY, the key up to its last colon

    @property
    def method_name(self) -> str:
        return self.signature.partition("(")[0]

    def is_same_method(self, other: "CallKey") -> bool:
        return self.mock == other.mock and self.signature == other.signature


@dataclass(frozen=True, slots=True)
class MockQuestion:
    """A call for which the worker has no answer yet."""

    key: CallKey
    frames: tuple[Frame, ...]  # the stack of the call, innermost first
    arguments: tuple[Snapshot | None, ...]


@dataclass(frozen=True, slots=True)
class AnsweredRow:
    """An object of the project's that a mock answered with: alone, in an `Optional`, or first in a list."""

    key: CallKey
    position: int  # in the call's sequence of answers
    before: Snapshot | None
    after: Snapshot | None  # at the end of the case
    passed_as: tuple[tuple[int, int], ...] = ()  # the index of each call that got this object, and of its argument


def read_row(raw: dict[str, Any]) -> AnsweredRow:
    return AnsweredRow(
        key=read_call_key(raw["key"]),
        position=raw["position"],
        before=read_snapshot(raw["before"]),
        after=read_snapshot(raw["after"]),
        passed_as=tuple((call, index) for call, index in raw["passedAs"]),
    )


def read_call_key(raw: list[str]) -> CallKey:
    mock, signature, variant, detail = raw
    return CallKey(mock, signature, Variant(variant), detail)


def write_call_key(key: CallKey) -> list[str]:
    return [key.mock, key.signature, key.variant.value, key.detail]


def read_question(raw: dict[str, Any]) -> MockQuestion:
    return MockQuestion(read_call_key(raw["key"]), read_frames(raw["frames"]), read_snapshots(raw["arguments"]))
