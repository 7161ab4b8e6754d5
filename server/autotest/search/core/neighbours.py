"""The cases that run no new code, and still fail when a rule moves: a row's other states, and a limit's other side."""

from collections.abc import Iterator

from autotest.search.core.case import Case, Slot, Value
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.dates.moment import Moment
from autotest.search.inputs.kinds import ValueKind
from autotest.search.name_guesses import is_identifier

_MOST_STATES = 8  # each gets a test; an enum with more is a list of data, such as countries


def in_each_state(runner: CaseRunner, usual: Trial) -> Iterator[Trial]:
    """Where a stored row's enum decides how the request ends, yields a trial for each of its other constants."""
    for slot in runner.slots(usual):
        if slot.origin != "answer" or slot.kind is not ValueKind.ENUM or runner.answers.is_asked_for(slot):
            continue
        states = [slot.default, *(option.value for option in slot.options)]
        others = [each for each in states if isinstance(each, str) and each != usual.case.value_of(slot)]
        if len(others) < _MOST_STATES:
            tried = [runner.attempt(usual.case.changed(slot, each)) for each in others if runner.budget.allows()]
            usable = [trial for trial in tried if trial.is_usable]
            if any(trial.behaviour != usual.behaviour for trial in usable):
                yield from usable


def across_the_limit(runner: CaseRunner, trial: Trial, usual: Trial) -> Iterator[Trial]:
    """Where the trial's one change puts a value right on a limit, yields the next value if that goes another way."""
    boundaries = runner.context.coverage_bits.boundary_bits
    paths = trial.case.differences(usual.case)
    if len(paths) != 1 or not trial.bits & ~usual.bits & boundaries:
        return
    for slot in (each for each in runner.slots(trial) if each.path == paths[0] and not is_identifier(each.label)):
        for value in _next_to(runner, slot, trial.case):
            option = slot.option(value)
            if option.violates or option.is_mistake or not runner.budget.allows():
                continue
            other = runner.attempt(trial.case.changed(slot, value))
            if other.is_usable and other.has_entered and (other.bits ^ trial.bits) & ~boundaries:
                yield other


def _next_to(runner: CaseRunner, slot: Slot, case: Case) -> list[Value]:
    value = case.value_of(slot)
    if type(value) is int:
        return [each for each in (value - 1, value + 1) if each >= 0 or value < 0 or slot.origin == "request"]
    if isinstance(value, Moment) and slot.origin != "clock":
        # Only steering knows the words for a date, and whether a day's step is safe.
        tried = dict.fromkeys(each.get(slot.path) for each in runner.tried)
        return [each for each in tried if each in (value.moved(-1), value.moved(1)) and isinstance(each, Moment)]
    return []
