"""Takes out of a case what its test need not show: inputs, the caller and stubs that make no difference.

Shrinking moves a case toward the defaults. Trimming goes on from there, and leaves out what the defaults include.
"""

import re

from autotest.jvm import kotlin
from autotest.jvm.protocol import CallKey, Snapshot, Variant, walk_snapshots
from autotest.model.expressions import Unstubbed
from autotest.search.core.budget import Stage
from autotest.search.core.case import Case, LaterCalls, Shape, Slot, call_of
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.core.shrinking import behaves_as, runs_as
from autotest.search.core.trial import Trial
from autotest.search.dates.moment import Moment
from autotest.search.example_ids import ANY_UUID
from autotest.search.inputs.guards import guarding_aspects
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.name_guesses import is_meant_to_be_open

_VOLATILE = re.compile(rf"{ANY_UUID.pattern}|\d{{4}}-\d\d-\d\d[T\d:.]*|\d{{10}}[\d.]*")
_FEW_PARAMETERS = 3  # a query with no more than these is easy to read as it is


def trimmed(runner: CaseRunner, chosen: Chosen, usual: Trial | None) -> Case:
    """Returns the case that the chosen trial's test is written from."""
    trial = chosen.trial
    with runner.budget.during(Stage.TRIMMING):
        if usual is not None and chosen.purpose is not Purpose.USUAL and not runner.handler.is_changing:
            trial = _with_short_query(runner, trial, usual)
        if usual is not None and usual.is_success and chosen.purpose is not Purpose.USUAL:
            trial = _without_idle_data(runner, trial, usual)
        case = without_idle_parts(runner, trial, usual or trial, is_usual=chosen.purpose is Purpose.USUAL)
        return _with_factories_dates(runner, case)


def without_idle_parts(runner: CaseRunner, trial: Trial, usual: Trial | None = None, *, is_usual: bool = False) -> Case:
    """Returns the trial's case without the caller, the request attributes and the stubs that it does not need.

    It keeps what `usual` needs to get in, or a refusal would have more reasons than the one in its test's name.
    """
    slots = runner.slots(trial)
    case = _without_idle_caller(runner, trial, slots, usual)
    case = _without_idle_attributes(runner, trial, slots, case)
    shown_elsewhere = usual.bits if usual and usual.is_success and not is_usual else 0
    return _without_idle_stubs(runner, trial, case, trial.bits & ~shown_elsewhere)


def _without_idle_data(runner: CaseRunner, trial: Trial, usual: Trial) -> Trial:
    """Leaves out the entries that the usual case has only to show more."""
    for path, value in reversed(list(usual.case.items())):
        if value is Shape.ONE and call_of(path[0]) and trial.case.get(path) is value and runner.budget.allows():
            plainer = runner.attempt(trial.case.without([path]))
            is_needless = _ends_as(plainer, trial, trial.bits & ~usual.bits) and not trial.is_success
            if is_needless and runner.attempt(usual.case.without([path])).is_success:
                trial = plainer
    return trial


def _with_factories_dates(runner: CaseRunner, case: Case) -> Case:
    """A row keeps the dates that its factory gives it, except for those on which the case depends."""
    if not runner.handler.hints.dates.compares_with_now or not runner.budget.allows():
        return case
    trial = runner.attempt(case)
    for slot in runner.slots(trial):
        is_chosen = slot.origin == "answer" and isinstance(slot.default, Moment) and slot.path not in case
        if is_chosen and slot.owner and runner.budget.allows():
            plainer = case.changed(slot, Shape.AS_MADE)
            other = runner.run(plainer)
            is_same = _takes_same_course(other, trial) and other.bits == trial.bits
            if is_same and _without_times(other.response.body) == _without_times(trial.response.body):
                case = plainer
    return case


def _without_times(text: str | None) -> str:
    """Times and new keys would make every two responses differ."""
    return _VOLATILE.sub("?", re.sub(r"\d", "", text) if text and "timestamp" in text else text or "")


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


def _without_idle_stubs(runner: CaseRunner, trial: Trial, case: Case, own_bits: int) -> Case:
    for key in dict.fromkeys(trial.calls):
        answer = runner.answers.answer(key)
        is_varied = case.touches((key,)) or case.touches((LaterCalls(key),))
        is_shown_on_a_page = trial.response.is_page and key in trial.calls_in_handler and not answer.call.is_write
        # An unstubbed mock answers null.
        needs_value = answer.call.method.annotations.has(kotlin.NEVER_NULL) and not answer.call.is_on_spy
        if is_varied or is_shown_on_a_page or needs_value or answer.build(case) == Unstubbed():
            continue
        if not runner.budget.allows():
            break
        without = case.changed(answer.slot, Shape.UNSTUBBED)
        # A success keeps the rows that its handler works on, or its condition would not be the only difference.
        needed_bits = trial.bits if trial.is_success and key in trial.calls_in_handler else own_bits
        if _ends_as(runner.attempt(without), trial, needed_bits) and not _is_passed_on(runner, key, case, without):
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


def _is_passed_on(runner: CaseRunner, key: CallKey, stubbed: Case, unstubbed: Case) -> bool:
    """Says whether the call's answer ends up in another call or in a row, where only a test can see it."""
    calls = runner.attempt(unstubbed).calls
    later_calls = list(range(calls.index(key) + 1, len(calls)))
    call = runner.answers.answer(key).call
    if call.is_void or call.key.variant is Variant.NEW or not (later_calls or runner.handler.is_changing):
        return False
    # Only the nulls are compared, since the values themselves may hold the time.
    return _nulls_passed(runner, stubbed, later_calls) != _nulls_passed(runner, unstubbed, later_calls)


def _nulls_passed(runner: CaseRunner, case: Case, call_indexes: list[int]) -> int:
    observation = runner.run(case, in_detail=True).observation
    arguments = observation.arguments
    passed = [argument for index in call_indexes if index < len(arguments) for argument in arguments[index]]
    nulls_added = sum(_nulls([row.after]) - _nulls([row.before]) for row in observation.rows)
    return _nulls(passed) + nulls_added


def _nulls(snapshots: list[Snapshot | None]) -> int:
    return sum(snapshot is None for snapshot in walk_snapshots(snapshots))
