"""Finds requests that succeed although they break a declared constraint."""

from autotest.search.core.case import Option, Shape, Slot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.core.trial import Trial
from autotest.search.findings.bug import Bug, answered_differently, handler_frame
from autotest.search.inputs.kinds import Place

_BOUND_OBJECTS = (Place.BODY, Place.FORM, Place.PART)  # the parts of a request that are bound to an object


def accepted_invalid_input(runner: CaseRunner, selector: Selector) -> Bug | None:
    """The first accepted violation that matters. One is enough, since the same fix usually mends the others."""
    if selector.usual is None or not selector.usual.is_success:
        return None
    for slot, option, trial in selector.accepted_violations:
        if runner.budget.allows() and _matters(runner, slot, option, trial):
            return accepted_violation(runner, slot, option, trial)
    return None


def accepted_violation(runner: CaseRunner, slot: Slot, option: Option, trial: Trial) -> Bug:
    """The bug that the trial succeeds although this option breaks a constraint."""
    method = runner.handler.method
    violation = f"{slot.describe(option.value)}, which breaks its {option.violates} constraint"
    why = "nothing acts on the result" if option.is_enforced else "validation is not switched on for it"
    return Bug(
        kind="invalid-input-accepted",
        cause=f"{method.owner}.{method.name} {slot.path[0]}",
        frame=handler_frame(runner),
        message=f"The request is accepted although {violation}: {why}.",
        trial=trial,
        expectation=answered_differently(trial),
    )


def _matters(runner: CaseRunner, slot: Slot, option: Option, trial: Trial) -> bool:
    """An entity that serves as a filter, or as a partial update, is not meant to meet its constraints."""
    verb = runner.handler.verb
    request_part = slot.path[0]
    if option.value is Shape.ABSENT and not (request_part == Place.BODY and verb == "POST"):
        return False
    calls = [runner.answers.answer(key).call for key in trial.calls_in_handler]
    if calls and slot.is_identifier:
        return False  # the real look-up would find nothing under such an id
    only_reads = bool(calls) and not any(call.is_write for call in calls)
    is_used = verb in ("POST", "PUT") and not only_reads and _has_effect(runner, slot, trial)
    return is_used or request_part not in _BOUND_OBJECTS


def _has_effect(runner: CaseRunner, slot: Slot, trial: Trial) -> bool:
    """Whether the invalid value reaches a mock or the response."""
    invalid = runner.run(trial.case, in_detail=True)
    valid = runner.run(trial.case.without([slot.path]), in_detail=True)
    return invalid.observation.arguments != valid.observation.arguments or invalid.response.body != valid.response.body
