"""How a case differs from the endpoint's usual case, with the words that a test's name takes for it."""

from dataclasses import dataclass, field

from autotest.search.core.case import Slot, Value


@dataclass(frozen=True, slots=True)
class Condition:
    """One way in which a case differs from the usual one. Two conditions are equal if they read the same."""

    wording: str  # only for test names and messages: "quantity is 0"
    slot: Slot = field(compare=False)
    former_wording: str = field(default="", compare=False)  # in the names of tests that earlier releases wrote
    is_violation: bool = field(default=False, compare=False)  # whether the value breaks a constraint

    @staticmethod
    def of(slot: Slot, value: Value, usual: Value | None = None) -> "Condition":
        """The condition that `slot` has `value`, in the slot's own words. `usual` is its default unless given."""
        is_violation = bool(slot.option(value).violates)
        wording = slot.describe_in_name(value, slot.default if usual is None else usual)
        return Condition(wording, slot, slot.describe_literally(value), is_violation)
