"""Makes a look-up answer with the row that was asked for: `findById(8)` finds one whose id is 8."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autotest.jvm.protocol import Snapshot
from autotest.search import name_guesses
from autotest.search.core.case import Case, Shape, Slot, Value, call_of
from autotest.search.inputs.kinds import ValueKind
from autotest.search.mocks.answer import Answer
from autotest.search.mocks.mock_objects import MockObject

_KEY_KINDS = (ValueKind.INTEGER, ValueKind.TEXT, ValueKind.UUID, ValueKind.ENUM)


@dataclass(frozen=True, slots=True)
class AskedValue:
    """A property of a row that equals an argument of its look-up, and so is no longer the search's to vary."""

    slot: Slot
    first_seen: str
    source: Slot | None  # where the argument comes from, going by its value

    def is_blank_in(self, case: Case) -> bool:
        """No row is stored under a blank key."""
        source = self.source
        return source is not None and source.origin == "request" and case.value_of(source) in ("", " ", Shape.ABSENT)

    def in_case(self, case: Case) -> Value:
        value = case.value_of(self.source) if self.source else self.first_seen
        text = str(value)
        if isinstance(value, Shape):
            return self.slot.default
        if self.slot.kind is ValueKind.INTEGER:
            return int(text) if text.removeprefix("-").isdecimal() else self.slot.default
        if self.slot.kind is ValueKind.ENUM and all(option.value != text for option in self.slot.options):
            return self.slot.default
        return text


def asked_values(
    answer: Answer, arguments: Sequence[Snapshot | None], case: Case, slots: Sequence[Slot]
) -> Iterator[AskedValue]:
    """`slots` are those of the case in which the look-up got these arguments."""
    row = answer.row
    if row is None or not answer.call.is_look_up or answer.call.is_on_spy:
        return
    names = name_guesses.compared_properties(answer.call.name)
    if len(names) > len(arguments):
        return  # a criterion such as `ActiveTrue` takes no argument
    for name, argument in zip(names, arguments, strict=False):
        slot = _slot_of(row, name.lower())
        if slot and slot.kind in _KEY_KINDS and argument and argument.text:
            sources = (each for each in slots if call_of(each.path[0]) != answer.call.key and each.kind in _KEY_KINDS)
            source = next((each for each in sources if str(case.value_of(each)) == argument.text), None)
            yield AskedValue(slot, argument.text, source)


def _slot_of(row: MockObject, name: str) -> Slot | None:
    """`ownerId` may also mean the id of the row's owner."""
    name = name.replace("_", "")
    for prop, value in row.properties:
        if prop.name.lower() == name:
            return value.slot
    for prop, value in row.properties:
        if isinstance(value, MockObject) and name.startswith(prop.name.lower()):
            return _slot_of(value, name.removeprefix(prop.name.lower()))
    return None
