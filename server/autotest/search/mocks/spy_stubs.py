"""The last resort for an endpoint that never succeeds: answer for the service method that is in the way."""

import functools

from autotest.search.core.case import Case, Slot
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import behaves_as, shrink
from autotest.search.core.trial import Trial

_MOST_STAND_INS = 6
_CASES_PER_STAND_IN = 40


def success_with_spy_stubs(explorer: Explorer) -> Case | None:
    """Stands in for the innermost method first, so that as much real code as possible still runs."""
    runner, furthest = explorer.runner, explorer.furthest
    if not runner.context.spies or not furthest.has_entered or "lost" in furthest.observed:
        return None
    known = dict(runner.tried)
    try:
        case = shrink(runner, furthest, Case(), functools.partial(behaves_as, furthest)).case
        for _ in range(_MOST_STAND_INS):
            if (slot := _suspect(runner, case)) is None:
                break
            case = case.changed(slot, slot.options[0].value)
            scout = Explorer(runner, "")
            scout.offer(case)
            if success := scout.search_until(lambda trial: trial.is_success, runner.spent + _CASES_PER_STAND_IN):
                return success.case
        return None
    finally:
        runner.tried = known  # so that these cases are new to the explorer


def has_spy_stub(runner: CaseRunner, trial: Trial) -> bool:
    return any(runner.answers.answer(key).call.is_on_spy for key in trial.calls)


def _suspect(runner: CaseRunner, case: Case) -> Slot | None:
    for question in runner.run(case, with_real_calls=True).observed.get("realCalls", ()):
        runner.answers.learn(question)
        return runner.answers.answer(question["key"]).slot
    return None
