"""Makes a case simpler while it keeps what makes it interesting. Simpler means fewer differences from another case."""

from collections.abc import Callable

from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial

_PASSES = 2  # undoing one change can make another needless


def shrink(runner: CaseRunner, trial: Trial, toward: Case, is_same: Callable[[Trial], bool]) -> Trial:
    """Undoes each difference from `toward`, the latest first, for as long as `is_same` accepts the result."""
    for _ in range(_PASSES):
        for path in reversed(trial.case.differences(toward)):
            if not runner.budget.allows():
                return trial
            simpler = runner.attempt(trial.case.reverted(path, toward))
            if is_same(simpler):
                trial = simpler
        if len(trial.case.differences(toward)) <= 1:
            break
    return trial


def behaves_as(trial: Trial, other: Trial) -> bool:
    return other.behaviour == trial.behaviour


def runs_as(other: Trial, trial: Trial, bits: int) -> bool:
    """Says whether `other` ends as `trial` does, gets at least as far, and covers all of `bits`."""
    gets_as_far = other.has_entered or not trial.has_entered
    return other.outcome is trial.outcome and gets_as_far and not bits & ~other.bits
