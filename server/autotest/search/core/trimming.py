"""Takes out of a case what its test need not show: inputs, the caller and stubs that make no difference.

Shrinking moves a case toward the defaults. Trimming goes on from there, and leaves out what the defaults include.
"""

import re

from autotest.jvm import kotlin
from autotest.jvm.protocol import CallKey, Snapshot, walk_snapshots
from autotest.model.expressions import Unstubbed
from autotest.search.core.budget import Stage
from autotest.search.core.case import Case, LaterCalls, Shape, Slot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.core.shrinking import behaves_as, runs_as
from autotest.search.core.trial import Trial
from autotest.search.inputs.guards import guarding_aspects
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.name_guesses import is_meant_to_be_open

_FEW_PARAMETERS = 3  # a query with no more than these is easy to read as it is


def trimmed(runner: CaseRunner, chosen: Chosen, usual: Trial | None) -> Case:
    """Returns the case that the chosen trial's test is written from."""
    trial = chosen.trial
    with runner.budget.during(Stage.TRIMMING):
        if usual is not None and chosen.purpose is not Purpose.USUAL and not runner.handler.is_changing:
            trial = _with_short_query(runner, trial, usual)
        return without_idle_parts(runner, trial, usual or trial)


def without_idle_parts(runner: CaseRunner, trial: Trial, usual: Trial | None = None) -> Case:
    """Returns the trial's case without the caller, the request attributes and the stubs that it does not need.

    It keeps what `usual` needs to get in, or a refusal would have more reasons than the one in its test's name.
    """
    slots = runner.slots(trial)
    case = _without_idle_caller(runner, trial, slots, usual)
    case = _without_idle_attributes(runner, trial, slots, case)
    return _without_idle_stubs(runner, trial, case)


def _with_short_query(runner: CaseRunner, trial: Trial, usual: Trial) -> Trial:
    """A variation of a long query keeps only the parameters that it is about."""
    sent = [
        slot
        for slot in runner.request.slots(trial.case)
        if slot.path[0] in (Place.QUERY, Place.FORM)
        and slot.kind != ValueKind.SHAPE
        and trial.case.value_of(slot) is not Shape.ABSENT
    ]
    if len(sent) <= _FEW_PARAMETERS:
        return trial
    own_bits = trial.bits & ~usual.bits
    varied = trial.case.differences(usual.case)
    for slot in sent:
        if slot.path not in varied and runner.budget.allows():
            shorter = runner.attempt(trial.case.changed(slot, Shape.ABSENT))
            if _takes_same_course(shorter, trial) and runs_as(shorter, trial, own_bits):
                trial = shorter
    return trial


def _without_idle_caller(runner: CaseRunner, trial: Trial, slots: list[Slot], usual: Trial | None) -> Case:
    case = trial.case
    for slot in (runner.caller.csrf, runner.caller.slot):
        if slot not in slots or not runner.budget.allows():
            continue
        if usual is not None and slot is runner.caller.slot and _may_need_caller(runner):
            continue
        if usual is None or behaves_as(usual, runner.attempt(usual.case.changed(slot, Shape.ABSENT))):
            without = case.changed(slot, Shape.ABSENT)
            if _ends_as(runner.attempt(without), trial, runner.context.coverage_bits.logic_bits):
                case = without
    return case


def _may_need_caller(runner: CaseRunner) -> bool:
    """That anyone may change data is more likely a gap than a promise, and no test should hold on to it."""
    handler = runner.handler
    is_suspect = runner.context.plan.has_security_chain and handler.is_changing
    return (is_suspect and not is_meant_to_be_open(handler.path)) or bool(guarding_aspects(runner.context, handler))


def _without_idle_attributes(runner: CaseRunner, trial: Trial, slots: list[Slot], case: Case) -> Case:
    """A filter may set a request's attribute anyway."""
    for slot in slots:
        is_whole_attribute = slot.path[0] == Place.ATTRIBUTE and len(slot.path) == 2
        if is_whole_attribute and not case.touches(slot.path) and runner.budget.allows():
            without = case.changed(slot, Shape.NULL)
            if _ends_as(runner.attempt(without), trial, trial.bits):
                case = without
    return case


def _without_idle_stubs(runner: CaseRunner, trial: Trial, case: Case) -> Case:
    for key in dict.fromkeys(trial.calls):
        answer = runner.answers.answer(key)
        is_varied = case.touches((key,)) or case.touches((LaterCalls(key),))
        is_shown_on_a_page = trial.has_entered and trial.response.is_page and not answer.call.is_write
        # An unstubbed mock answers null.
        needs_value = answer.call.method.annotations.has(kotlin.NEVER_NULL) and not answer.call.is_on_spy
        if is_varied or is_shown_on_a_page or needs_value or answer.build(case) == Unstubbed():
            continue
        if not runner.budget.allows():
            break
        without = case.changed(answer.slot, Shape.UNSTUBBED)
        if _ends_as(runner.attempt(without), trial, trial.bits) and not _is_passed_on(runner, key, case, without):
            case = without
    return case


def _takes_same_course(other: Trial, trial: Trial) -> bool:
    return behaves_as(trial, other) and other.calls == trial.calls


def _ends_as(other: Trial, trial: Trial, needed_bits: int) -> bool:
    """Says whether `other` gives the response of `trial`, and covers what that does of `needed_bits`."""
    if not _takes_same_course(other, trial) or trial.bits & needed_bits & ~other.bits:
        return False
    is_same_body = _without_times(other.response.body) == _without_times(trial.response.body)
    return is_same_body and _without_times(other.response.redirect) == _without_times(trial.response.redirect)


def _without_times(text: str | None) -> str | None:
    """Timestamps would make every two responses differ."""
    return re.sub(r"\d", "", text) if text and "timestamp" in text else text


def _is_passed_on(runner: CaseRunner, key: CallKey, stubbed: Case, unstubbed: Case) -> bool:
    """Says whether the call's answer ends up in a write or a row, where only a test can see it."""
    answers = runner.answers
    calls = runner.attempt(unstubbed).calls
    later_calls = range(calls.index(key) + 1, len(calls))
    later_writes = [index for index in later_calls if answers.answer(calls[index]).call.is_write]
    if answers.answer(key).call.is_write or not (later_writes or runner.handler.is_changing):
        return False
    # Only the nulls are compared, since the values themselves may hold the time.
    return _nulls_passed(runner, stubbed, later_writes) != _nulls_passed(runner, unstubbed, later_writes)


def _nulls_passed(runner: CaseRunner, case: Case, call_indexes: list[int]) -> int:
    observation = runner.run(case, in_detail=True).observation
    arguments = observation.arguments
    passed = [argument for index in call_indexes if index < len(arguments) for argument in arguments[index]]
    nulls_added = sum(_nulls([row.after]) - _nulls([row.before]) for row in observation.rows)
    return _nulls(passed) + nulls_added


def _nulls(snapshots: list[Snapshot | None]) -> int:
    return sum(snapshot is None for snapshot in walk_snapshots(snapshots))
