"""Keeps the chosen cases that go the same way in all surroundings."""

from collections.abc import Sequence

from autotest.search.assertions.replays import Replays, replay
from autotest.search.core.differences import changes, describe
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, Selector
from autotest.search.core.trial import Trial
from autotest.search.core.trimming import trimmed
from autotest.search.dates.renaming import with_plainest_dates

_MOST_STAND_INS = 6


def steady_cases(runner: CaseRunner, selector: Selector) -> list[tuple[Chosen, Replays]]:
    """The chosen cases that go the same way in all surroundings. If no success does, another one may stand in."""
    usual = selector.usual
    steady = _steady_among(runner, [with_plainest_dates(runner, each, usual) for each in selector.chosen], usual)
    if usual is None or not runner.upset_by.get(usual.case) or any(chosen.trial.is_success for chosen, _ in steady):
        return steady
    others = [
        trial
        for trial in runner.tried.values()
        if trial.is_success
        and trial.case not in runner.upset_by
        and all(option.is_realistic and not option.violates for _, option in changes(runner, trial, usual.case))
    ]
    simplest = sorted(others, key=lambda trial: len(trial.case))[:_MOST_STAND_INS]
    stand_ins = [Chosen(trial, Purpose.COVERAGE, describe(runner, trial, usual.case)) for trial in simplest]
    return _steady_among(runner, stand_ins, usual)[:1] + steady


def _steady_among(runner: CaseRunner, choice: Sequence[Chosen], usual: Trial | None) -> list[tuple[Chosen, Replays]]:
    steady = []
    cases = [trimmed(runner, chosen, usual) for chosen in choice]
    for chosen, replays in zip(choice, replay(runner, cases), strict=True):
        if not replays.is_steady:
            runner.upset_by[chosen.trial.case] = replays.upset_by
        elif replays.trials[0].is_usable:
            steady.append((chosen, replays))
    return steady
