"""Takes out of a case what its test need not show: inputs, the caller and stubs that make no difference."""

import re

from autotest.model.expressions import Unstubbed
from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, runs_as
from autotest.search.core.trial import Trial
from autotest.search.mocks.answers import LATER

_FEW_PARAMETERS = 3


def trimmed(runner: CaseRunner, chosen: Chosen, usual: Trial | None) -> Case:
    is_variation = usual is not None and chosen.purpose != "usual" and not runner.handler.is_changing
    return without_idle_parts(
        runner, _short_query(runner, chosen.trial, usual) if usual and is_variation else chosen.trial
    )


def without_idle_parts(runner: CaseRunner, trial: Trial) -> Case:
    case, slots = trial.case, runner.slots(trial)
    for slot in (runner.caller.csrf, runner.caller.slot):
        without = case.changed(slot, Shape.ABSENT)
        if slot in slots and _ends_as(runner.attempt(without), trial, runner.context.features.logic_bits):
            case = without
    for slot in (slot for slot in slots if slot.path[0] == "attribute" and len(slot.path) == 2):
        without = case.changed(slot, Shape.NULL)  # a filter may set it anyway
        if not case.touches(slot.path) and _ends_as(runner.attempt(without), trial, trial.bits):
            case = without
    for key in dict.fromkeys(trial.calls):
        answer = runner.answers.answer(key)
        is_changed = case.touches((key,)) or case.touches((key + LATER,))
        is_shown_on_a_page = trial.has_entered and "view" in trial.observed and not answer.call.is_write
        if is_changed or is_shown_on_a_page or answer.build(case) == Unstubbed():
            continue
        without = case.changed(answer.slot, Shape.UNSTUBBED)
        if _ends_as(runner.attempt(without), trial, trial.bits) and not _is_passed_on(runner, key, case, without):
            case = without
    return case


def _short_query(runner: CaseRunner, trial: Trial, usual: Trial) -> Trial:
    """A variation of a long query keeps only the parameters that it is about."""
    words = (slot for slot in runner.request.slots(trial.case) if slot.path[0] in ("query", "form"))
    sent = [slot for slot in words if slot.kind != "shape" and trial.case.value_of(slot) is not Shape.ABSENT]
    own_bits, named = trial.bits & ~usual.bits, trial.case.differences(usual.case)
    for slot in sent if len(sent) > _FEW_PARAMETERS else ():
        if slot.path not in named:
            shorter = runner.attempt(trial.case.changed(slot, Shape.ABSENT))
            is_alike = (shorter.behaviour, shorter.calls) == (trial.behaviour, trial.calls)
            trial = shorter if is_alike and runs_as(shorter, trial, own_bits) else trial
    return trial


def _ends_as(other: Trial, trial: Trial, needed_bits: int) -> bool:
    is_alike = (other.behaviour, other.calls) == (trial.behaviour, trial.calls)
    is_alike &= not trial.bits & needed_bits & ~other.bits
    return is_alike and all(_without_times(other, part) == _without_times(trial, part) for part in ("body", "redirect"))


def _is_passed_on(runner: CaseRunner, key: str, case: Case, without: Case) -> bool:
    """Whether the answer ends up in a write, where a test can see it although the response does not."""
    answers = runner.answers
    calls = runner.attempt(without).calls
    later = [index for index in range(calls.index(key) + 1, len(calls)) if answers.answer(calls[index]).call.is_write]
    if answers.answer(key).call.is_write or not later:
        return False
    runs = (runner.run(each, in_detail=True).observed.get("arguments", []) for each in (case, without))
    stubbed, unstubbed = (str([passed[index] for index in later if index < len(passed)]) for passed in runs)
    return stubbed.count("None") != unstubbed.count("None")  # the values themselves may hold the time


def _without_times(trial: Trial, part: str) -> str:
    """Timestamps would make every two answers differ."""
    text = str(trial.observed.get(part))
    return re.sub(r"\d", "", text) if "timestamp" in text else text
