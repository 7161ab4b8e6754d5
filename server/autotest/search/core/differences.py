"""How a case differs from the usual one, and the words for that."""

from dataclasses import replace
from typing import NamedTuple

from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import NOTHING_FOUND, Case, Option, Shape, Slot, last_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.core.unknown_words import unknown_words
from autotest.search.dates.steering import passing_phrase
from autotest.search.example_ids import OTHER_ID
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.options import GIVEN


class Change(NamedTuple):
    """A slot, and the value that a case gives it."""

    slot: Slot
    option: Option


def changes(runner: CaseRunner, trial: Trial, usual: Case) -> list[Change]:
    """Returns the innermost differences from `usual`: a change inside a list says more than the list's being filled."""
    paths = set(trial.case.differences(usual))
    slots = [slot for slot in runner.slots(trial) if slot.path in paths]
    enclosing = {slot.path[:end] for slot in slots for end in range(1, len(slot.path))}
    return [Change(slot, slot.option(trial.case.value_of(slot))) for slot in slots if slot.path not in enclosing]


def describe(runner: CaseRunner, trial: Trial, usual: Case) -> tuple[Condition, ...]:
    """Returns the differences from `usual` as conditions, each wording once."""
    slots = runner.slots(trial)
    unknown = unknown_words(runner)
    is_refused = trial.has_entered and not trial.is_success
    conditions = []
    for slot, option in _telling_changes(runner, trial, usual):
        condition = Condition.of(slot, option.value, usual.value_of(slot))
        phrase = passing_phrase(slot, trial.case, usual, slots) or _sameness_phrase(slot, trial.case, slots)
        phrase = phrase or _mismatch_phrase(slot, trial.case, usual, slots)
        if slot.origin == "request" and option.value in unknown:
            phrase = "is unknown"
        elif is_refused and not phrase and option.phrase == GIVEN and slot.kind is ValueKind.TEXT:
            phrase = f'is "{option.value}"'  # another value may well be accepted
        wording = f"{slot.label} {phrase}" if phrase else condition.wording
        is_sent_too = any(each.origin == "request" and each.label == slot.name for each in slots)
        if slot.origin == "answer" and slot.name == "id" and slot.owner and option.phrase == "is another one":
            wording = slot.label.removesuffix("'s id") + " is another one"
        elif slot.origin == "answer" and is_sent_too:
            wording = wording.replace(slot.label, f"the stored {slot.name}")  # and not the one that is sent
        conditions.append(replace(condition, wording=wording))
    return tuple(dict.fromkeys(conditions))


def _telling_changes(runner: CaseRunner, trial: Trial, usual: Case) -> list[Change]:
    """That a row is found where usually none is says more than that its parts are there too."""
    changed = changes(runner, trial, usual)
    for slot in runner.slots(trial):
        value = trial.case.value_of(slot)
        if slot.call and value is Shape.PRESENT and usual.value_of(slot) in NOTHING_FOUND:
            rest = [each for each in changed if each.slot.path[0] != slot.path[0] or each.option.value is not value]
            changed = [Change(slot, slot.option(value)), *rest] if len(rest) < len(changed) else changed
    return changed


def _sameness_phrase(slot: Slot, case: Case, slots: list[Slot]) -> str:
    """Of a text that was steered to equal another of its name, that is all there is to say."""
    value = case.value_of(slot)
    if slot.kind is not ValueKind.TEXT or not isinstance(value, str) or not value.strip():
        return ""
    for other in slots:
        is_namesake = {other.origin, slot.origin} == {"request", "answer"} and last_name(other.path) == last_name(
            slot.path
        )
        if is_namesake and other.path not in case and other.default == value:
            return "matches the stored one" if other.origin == "answer" else "matches the one that is sent"
    return ""


def _mismatch_phrase(slot: Slot, case: Case, usual: Case, slots: list[Slot]) -> str:
    """Of an id that a request holds twice, what matters is that the two differ."""
    if not slot.is_identifier or slot.origin != "request" or case.value_of(slot) != OTHER_ID:
        return ""
    for other in slots:
        is_twin = other.origin == "request" and other.label == slot.label and other.path[0] != slot.path[0]
        if is_twin and case.value_of(other) == usual.value_of(slot):
            return f"differs from the one in the {other.path[0]}"
    return ""
