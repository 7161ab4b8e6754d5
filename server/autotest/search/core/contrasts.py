"""Makes what a handler stores differ from what was stored, or a test would pass without the line that stores it."""

from collections.abc import Iterator

from autotest.jvm.protocol import AnsweredRow
from autotest.search.core.case import Case, Slot, Value, last_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import behaves_as
from autotest.search.core.trial import Trial
from autotest.search.example_ids import ANY_UUID, OTHER_ID, OTHER_UUID, UUID
from autotest.search.examples import other_text
from autotest.search.inputs.kinds import NUMBER_KINDS, Place, ValueKind
from autotest.search.mocks.mock_node import MockValue
from autotest.search.mocks.mock_objects import MockObject
from autotest.search.name_guesses import is_identifier

_MOST_VALUES = 3  # to try in one slot
_LISTED_KINDS = (ValueKind.ENUM, ValueKind.BOOLEAN)


def with_contrasts(runner: CaseRunner, usual: Trial) -> Trial:
    """The same success, in which each property that the handler sets gets a new value, as far as that can be had."""
    if not usual.is_success or not runner.is_changing(usual) or not runner.handler.hints.written_fields:
        return usual
    best = runner.run(usual.case, in_detail=True)
    for index, getter, slot in list(_written_properties(runner, best)):
        for case in () if _is_changed(best, index, getter) else _alternatives(runner, best.case, slot):
            if not runner.budget.allows():
                break
            trial = runner.run(case, in_detail=True)
            is_same = behaves_as(usual, trial) and trial.calls == usual.calls and not usual.bits & ~trial.bits
            if is_same and _is_changed(trial, index, getter):
                best = trial
                break
    best = _with_ignored_owner(runner, best)
    return usual if best.case == usual.case else best


def _with_ignored_owner(runner: CaseRunner, trial: Trial) -> Trial:
    """Where the handler puts the caller's id in place of the one in the body, the body names someone else."""
    own_ids = {trial.case.value_of(slot) for slot in runner.caller.slots(trial.case)}
    for slot in runner.request.slots(trial.case):
        is_own = slot.is_identifier and isinstance(slot.default, int | str) and trial.case.value_of(slot) in own_ids
        if is_own and slot.path[0] in (Place.BODY, Place.FORM) and runner.budget.allows():
            other_text = OTHER_UUID if slot.default == UUID else str(OTHER_ID)
            someone_else: Value = other_text if isinstance(slot.default, str) else OTHER_ID
            other = runner.run(trial.case.changed(slot, someone_else), in_detail=True)
            effects = [(each.bits, each.observation.arguments, each.observation.rows) for each in (trial, other)]
            if effects[0] == effects[1] and behaves_as(trial, other):
                trial = other
    return trial


def _written_properties(runner: CaseRunner, trial: Trial) -> Iterator[tuple[int, str, Slot]]:
    """Yields the index of a row, the getter of a property that the code may set, and that property's slot."""
    for index, row in enumerate(trial.observation.rows):
        made = runner.answers.answer(row.key).row if row.position == 0 else None
        for prop, value in made.properties if made else ():
            is_written = (prop.owner, prop.name) in runner.handler.hints.written_fields
            if is_written and prop.getter and not is_identifier(prop.name):
                yield index, prop.getter, _telling_slot(value)


def _telling_slot(value: MockValue) -> Slot:
    """A related row is told from another by its id."""
    properties = value.properties if isinstance(value, MockObject) else []
    return next((each.slot for prop, each in properties if prop.name == "id"), value.slot)


def _is_changed(trial: Trial, index: int, getter: str) -> bool:
    rows: tuple[AnsweredRow, ...] = trial.observation.rows[index : index + 1]
    states = [(each.getters or {}).get(getter) for row in rows for each in (row.before, row.after) if each]
    return len(states) == 2 and states[0] != states[1]


def _alternatives(runner: CaseRunner, case: Case, stored: Slot) -> Iterator[Case]:
    """Another stored value, or else another one in the request, where the code insists on the stored one."""
    if not runner.answers.is_asked_for(stored):
        yield from (case.changed(stored, value) for value in _other_values(stored, case))
    for sent in runner.request.slots(case):
        if last_name(sent.path) == stored.name and sent.kind in _LISTED_KINDS:
            yield from (case.changed(sent, value) for value in _other_values(sent, case))


def _other_values(slot: Slot, case: Case) -> list[Value]:
    present = case.value_of(slot)
    if slot.kind in _LISTED_KINDS:
        valid = [each for each in slot.options if not each.is_mistake and not each.violates]
        values = [slot.default, *(each.value for each in valid)]
        others: list[Value] = [value for value in values if isinstance(value, str | bool) and value != present]
        return others[:_MOST_VALUES]
    if slot.name == "id" and isinstance(present, str) and ANY_UUID.fullmatch(present):
        return [OTHER_UUID]
    if slot.kind in NUMBER_KINDS and isinstance(present, int | float):
        return [present + 1]
    return [other_text(slot.name, present)] if slot.kind is ValueKind.TEXT and isinstance(present, str) else []
