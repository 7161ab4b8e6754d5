"""Makes a look-up answer with a row that its query would find: `findById(8)` finds one whose id is 8."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.protocol import Snapshot
from autotest.search.core.case import Case, Shape, Slot, Value, call_of
from autotest.search.example_ids import OTHER_ID, OTHER_UUID
from autotest.search.examples import OTHER_CALLER
from autotest.search.inputs.kinds import ValueKind
from autotest.search.mocks.answer import Answer
from autotest.search.mocks.criteria import Criterion, criteria_in_name, criteria_in_text
from autotest.search.mocks.mock_call import MockCall
from autotest.search.mocks.mock_objects import MockObject

_KEY_KINDS = (ValueKind.INTEGER, ValueKind.TEXT, ValueKind.UUID, ValueKind.ENUM, ValueKind.BOOLEAN)
_OTHER_IDS: dict[ValueKind, Value] = {
    ValueKind.INTEGER: OTHER_ID,
    ValueKind.TEXT: str(OTHER_ID),
    ValueKind.UUID: OTHER_UUID,
}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True, slots=True)
class AskedValue:
    """A property of a row that its look-up asks for, and so is no longer the search's to vary."""

    slot: Slot
    first_seen: str | Shape
    source: Slot | None = None  # where the argument comes from, going by its value
    is_partial: bool = False  # the property need only contain it
    id_slot: Slot | None = None  # of the same object

    def is_blank_in(self, case: Case) -> bool:
        """No row is stored under a blank key."""
        source = self.source
        if source is None or source.origin != "request" or self.is_partial:
            return False
        return case.value_of(source) in ("", " ", Shape.ABSENT)

    def applied_to(self, case: Case) -> Case:
        """Another person's row also has another id."""
        value = self._in_case(case)
        if self.id_slot and self.id_slot.path not in case and str(value).partition("@")[0] == OTHER_CALLER:
            case = case.changed(self.id_slot, _OTHER_IDS.get(self.id_slot.kind, self.id_slot.default))
        return case.changed(self.slot, value)

    def _in_case(self, case: Case) -> Value:
        value = case.value_of(self.source) if self.source else self.first_seen
        text, default = str(value), self.slot.default
        if isinstance(value, Shape):
            return default if self.source else value
        if self.slot.kind is ValueKind.INTEGER:
            return int(text) if text.removeprefix("-").isdecimal() else default
        if self.slot.kind is ValueKind.BOOLEAN:
            return _TRUTHS.get(text.lower(), default)
        if self.slot.kind is ValueKind.ENUM and all(option.value != text for option in self.slot.options):
            return default
        return default if self.is_partial and text.strip() in str(default) else text


def asked_values(
    catalog: Catalog, answer: Answer, arguments: Sequence[Snapshot | None], case: Case, slots: Sequence[Slot]
) -> Iterator[AskedValue]:
    """`slots` are those of the case in which the look-up got these arguments."""
    row = answer.row
    if row is None or answer.call.is_on_spy:
        return
    criteria = _criteria_of(catalog, answer.call)
    if any(each.argument is not None and each.argument >= len(arguments) for each in criteria):
        return
    for criterion in criteria:
        found = _find(row, criterion.name.lower().replace("_", "").replace(".", ""))
        if found is None:
            continue
        slot, id_slot = found
        if criterion.constant == "null":
            if any(option.value is Shape.NULL for option in slot.options):
                yield AskedValue(slot, Shape.NULL)
        elif slot.kind in _KEY_KINDS and criterion.argument is None:
            yield AskedValue(slot, criterion.constant)
        elif slot.kind in _KEY_KINDS and (text := _text_of(arguments[criterion.argument or 0], criterion, slot)):
            sources = (each for each in slots if call_of(each.path[0]) != answer.call.key and each.kind in _KEY_KINDS)
            source = next((each for each in sources if _spelled(case.value_of(each)) == text), None)
            yield AskedValue(slot, text, source, criterion.is_partial, id_slot)


def _criteria_of(catalog: Catalog, call: MockCall) -> list[Criterion]:
    annotations = call.method.annotations
    if query := annotations.attribute("Query", "value") or annotations.attribute("Select", "value"):
        named = zip(call.method.parameters, catalog.parameter_names(call.method), strict=True)
        names = [parameter.annotations.text("Param") or name for parameter, name in named]
        if criteria := list(criteria_in_text(query if isinstance(query, str) else " ".join(query), names)):
            return criteria
    return list(criteria_in_name(call.name)) if call.is_look_up else []


def _text_of(argument: Snapshot | None, criterion: Criterion, slot: Slot) -> str:
    """Of several values, the row has the first. A set's order can differ between runs, so it does not count."""
    if argument and argument.items and "Set" in argument.type:
        texts = [item.text or "" for item in argument.items if item]
        return min(texts, key=lambda text: (text != _spelled(slot.default), text), default="")
    first = argument.items[0] if argument and argument.items else argument
    text = (first.text or "") if first else ""
    return text.strip("%") if criterion.is_partial else text


def _spelled(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _find(row: MockObject, name: str) -> tuple[Slot, Slot | None] | None:
    """The property, and the id beside it. `ownerid` may also mean the id of the row's owner."""
    slots = {prop.name.lower(): value.slot for prop, value in row.properties}
    if name in slots:
        return slots[name], slots.get("id")
    for prop, value in row.properties:
        if isinstance(value, MockObject) and name.startswith(prop.name.lower()):
            return _find(value, name.removeprefix(prop.name.lower()))
    return None
