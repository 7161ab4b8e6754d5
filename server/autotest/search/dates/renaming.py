"""Gives a case that trips a date rule the dates which that rule itself suggests, so that its test is named after it.

The search may trip a rule with a date that was meant for another, or that is named after a date which has since moved.
"""

import itertools

from autotest.search.core.differences import changes, describe
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.core.shrinking import behaves_as, runs_as
from autotest.search.core.trial import Trial
from autotest.search.dates.moment import Moment
from autotest.search.dates.steering import date_variations

_MOST_CASES = 12


def with_plainest_dates(runner: CaseRunner, chosen: Chosen, usual: Trial | None) -> Chosen:
    """Steers anew from the usual dates, by the trial's last comparisons, until a case runs as the chosen one does."""
    trial = chosen.trial
    if usual is None or chosen.purpose in (Purpose.USUAL, Purpose.NEIGHBOUR, Purpose.MUTATION):
        return chosen
    if any(option.violates for _, option in changes(runner, trial, usual.case)):
        return chosen  # it is named after its constraint
    if behaves_as(usual, trial) and runs_as(usual, trial, trial.bits):
        return chosen  # only its response tells which side of the rule it is on
    start = trial.case
    for slot in runner.slots(trial):
        value = trial.case.value_of(slot)
        if isinstance(value, Moment) and value.is_compared and slot.origin != "clock":
            start = start.reverted(slot.path, usual.case)
    if start == trial.case or not runner.budget.allows():
        return chosen

    sites = [comparison.site for comparison in runner.run(trial.case, in_detail=True).observation.comparisons]
    unmoved = runner.run(start, in_detail=True)
    slots = [slot for slot in runner.slots(unmoved) if slot.is_read]
    cases = (
        case
        for site in dict.fromkeys(reversed(sites))
        for comparison in unmoved.observation.comparisons
        if comparison.site == site
        for case in date_variations(start, slots, comparison)
        if all(case.get(slot.path) == start.get(slot.path) for slot in runner.clock.slots)
    )
    for other in map(runner.attempt, itertools.islice(cases, _MOST_CASES)):
        if behaves_as(trial, other) and runs_as(other, trial, trial.bits):
            return Chosen(other, chosen.purpose, describe(runner, other, usual.case))
    return chosen
