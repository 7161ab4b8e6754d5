"""Why a case becomes a test, and how it differs from the endpoint's usual case."""

import enum
from dataclasses import dataclass, field

from autotest.search.core.case import Slot, Value


class Purpose(enum.Enum):
    """Why a case was chosen to become a test."""

    USUAL = enum.auto()  # the endpoint's plain case, which the other tests vary
    NOTABLE = enum.auto()  # it shows a behaviour: a broken constraint, a missing row, a refused caller
    COVERAGE = enum.auto()  # it runs code that no other test runs
    MUTATION = enum.auto()  # it is meant to catch a change that the other tests miss, so it asserts everything


@dataclass(frozen=True, slots=True)
class Condition:
    """One way in which a case differs from the usual one. Two conditions are equal if they read the same."""

    wording: str  # only for test names and messages: "quantity is 0"
    slot: Slot = field(compare=False)

    @staticmethod
    def of(slot: Slot, value: Value) -> "Condition":
        """The condition that `slot` has `value`, in the slot's own words."""
        return Condition(slot.describe(value), slot)
