"""Fills the lists inside the usual case's rows, since an empty one shows nothing of what is done with an entry."""

from autotest.search.core.case import Path, Shape, Slot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import behaves_as
from autotest.search.core.trial import Trial

_MOST_LISTS = 6  # that are tried


def with_entries(runner: CaseRunner, usual: Trial) -> Trial:
    """The same success, with an entry in each list for which that runs more of the code."""
    tried: set[Path] = set()
    while usual.is_success and len(tried) < _MOST_LISTS and runner.budget.allows():
        slot = next((each for each in runner.slots(usual) if each.path not in tried and _is_empty(each, usual)), None)
        if slot is None:
            break
        tried.add(slot.path)
        trial = runner.attempt(usual.case.changed(slot, Shape.ONE))
        goes_further = trial.bits & ~usual.bits and set(usual.calls) <= set(trial.calls)
        if behaves_as(usual, trial) and goes_further and runner.denied_rows(trial) <= runner.denied_rows(usual):
            usual = trial
    return usual


def _is_empty(slot: Slot, trial: Trial) -> bool:
    is_list = slot.origin == "answer" and any(option.value is Shape.TWO for option in slot.options)
    return is_list and slot.default is Shape.EMPTY and slot.path not in trial.case
