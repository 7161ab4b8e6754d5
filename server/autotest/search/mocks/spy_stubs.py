"""The last resort for an endpoint that never succeeds: stub the real service method that is in the way."""

import functools

from autotest.jvm import kotlin
from autotest.search.core.case import Case, Slot
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import behaves_as, shrink
from autotest.search.core.trial import Trial

_MOST_SPY_STUBS = 6  # in one test; each takes real code out of it
_CASES_PER_SPY_STUB = 40  # to look for a success before one more method is stubbed


def success_with_spy_stubs(explorer: Explorer) -> Case | None:
    """Finds a case that succeeds. It stubs the innermost method first, so that as much real code as possible runs."""
    runner = explorer.runner
    furthest = explorer.furthest
    if not runner.context.spies or not furthest.has_entered or furthest.is_lost:
        return None
    tried_before = dict(runner.tried)
    try:
        case = shrink(runner, furthest, Case(), functools.partial(behaves_as, furthest)).case
        for _ in range(_MOST_SPY_STUBS):
            slot = _innermost_spy_call(runner, case) if runner.budget.allows() else None
            if slot is None:
                break
            usual_answer = slot.options[0]
            case = case.changed(slot, usual_answer.value)
            short_search = Explorer(runner, "")
            short_search.offer(case)
            limit = runner.spent + _CASES_PER_SPY_STUB
            if success := short_search.search_until(lambda trial: trial.is_success, limit):
                return success.case
        return None
    finally:
        runner.tried = tried_before  # so that these cases are new to the explorer


def has_spy_stub(runner: CaseRunner, trial: Trial) -> bool:
    """Whether a stub answered in place of one of the project's real methods."""
    return any(runner.answers.answer(key).call.is_on_spy for key in trial.calls)


def has_mocked_service(runner: CaseRunner, trial: Trial) -> bool:
    """Whether the handler met a mock of a service that does no I/O of its own, and should have been real."""
    beans = runner.context.module.beans
    mocked = {runner.answers.answer(key).call.mock_type.name for key in trial.calls_in_handler}
    services = (name for each in mocked if not beans.is_boundary(each) for name in beans.catalog.subtypes(each))
    is_service = (beans.annotations(name).has("Service") and not beans.is_boundary(name) for name in services)
    return runner.context.plan.runs_services and any(is_service)


def _innermost_spy_call(runner: CaseRunner, case: Case) -> Slot | None:
    spy_calls = runner.run(case, with_real_calls=True).observation.spy_calls
    spy_calls = tuple(each for each in spy_calls if not kotlin.is_mangled(each.key.signature))
    if not spy_calls:
        return None
    runner.answers.learn(spy_calls[0])
    return runner.answers.answer(spy_calls[0].key).slot
