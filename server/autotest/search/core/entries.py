"""Fills the lists inside the usual case's rows, since an empty one shows nothing of what is done with an entry."""

from collections.abc import Iterator

from autotest.search.assertions.json_paths import json_values
from autotest.search.core.case import Path, Shape, Slot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import behaves_as
from autotest.search.core.trial import Trial

_MOST_LISTS = 6  # that are tried


def with_entries(runner: CaseRunner, usual: Trial) -> Trial:
    """The same success, with an entry in each list for which that runs more code or shows in the response."""
    tried: set[Path] = set()
    while usual.is_success and len(tried) < _MOST_LISTS and runner.budget.allows():
        slot = next((each for each in _empty_lists(runner, usual) if each.path not in tried), None)
        if slot is None:
            break
        tried.add(slot.path)
        trial = runner.attempt(usual.case.changed(slot, Shape.ONE))
        shows_more = trial.bits & ~usual.bits or len(list(json_values(trial.json))) > len(list(json_values(usual.json)))
        is_alike = behaves_as(usual, trial) and set(usual.calls) <= set(trial.calls)
        if is_alike and shows_more and runner.denied_rows(trial) <= runner.denied_rows(usual):
            usual = trial
    return usual


def _empty_lists(runner: CaseRunner, trial: Trial) -> Iterator[Slot]:
    """Also a row's own lists that no code of the project reads, since a library may copy them into the response."""
    rows = [runner.answers.answer(key).row for key in trial.calls_in_handler if (key,) not in trial.case]
    own = [value.slot for row in rows if row and trial.json for _, value in row.properties]
    for slot in (*runner.slots(trial), *own):
        if slot.origin == "answer" and slot.is_list and slot.default is Shape.EMPTY and slot.path not in trial.case:
            yield slot
