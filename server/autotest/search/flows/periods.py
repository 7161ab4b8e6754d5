"""Lines up a request's dates with those of a stored row, and finds the day on which the answer changes."""

import dataclasses
import itertools
from collections.abc import Iterator
from datetime import timedelta

from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Case, Path, Slot, Value
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.dates.moment import Moment
from autotest.search.flows.known_values import gist
from autotest.search.flows.runner import FlowRunner
from autotest.search.flows.set_ups import Send, SetUp

_MOST_DATES = 2  # on each side: a start and an end
_MOST_EDGES = 2


def same_dates(runner: FlowRunner, row: SetUp) -> dict[Path, Value]:
    """The request's dates set to the row's, in order. Empty if either has none."""
    stored = [moment for _, moment in _stored_dates(runner, row)]
    if not stored:
        return {}
    sent = _sent_dates(runner, Case())
    return {
        slot.path: _like(
            own, stored[min(index, len(stored) - 1)], 0, f"is as in the {runner.world.tables.noun(row.table)}"
        )
        for index, (slot, own) in enumerate(sent)
    }


def shortest_period(runner: FlowRunner) -> Iterator[Chosen]:
    """The end on the day of the start. Whether that is allowed may be up to a constraint of the table."""
    dates = [(slot, slot.default) for slot, _ in _sent_dates(runner, Case()) if isinstance(slot.default, Moment)]
    for (start_slot, start), (end_slot, end) in itertools.pairwise(dates):
        if start.day < end.day and start.pattern == end.pattern:
            trial = runner.attempt(Case().changed(end_slot, _like(end, start, 0)))
            if trial.is_usable:
                yield Chosen(
                    trial, Purpose.NOTABLE, (Condition(f"{end_slot.label} equals {start_slot.label}", end_slot),)
                )


def edges(runner: FlowRunner, case: Case, row: SetUp) -> Iterator[Chosen]:
    """Pairs of cases, a day apart, between which the row begins or ceases to count."""
    sent = _sent_dates(runner, case)
    noun = runner.world.tables.noun(row.table)
    found = 0
    for (slot, own), (label, stored) in itertools.product(sent, _stored_dates(runner, row)):
        days_around = []
        for days, words in ((-1, "the day before"), (0, "on"), (1, "the day after")):
            values = {each.path: _like(moment, stored, days + (moment.day - own.day).days) for each, moment in sent}
            condition = Condition(f"{slot.label} is {words} the {noun}'s {label}", slot)
            days_around.append(Chosen(runner.attempt(Case({**case, **values})), Purpose.NOTABLE, (condition,)))
        for pair in itertools.pairwise(days_around):
            one, other = (runner.attempt(each.trial.case) for each in pair)
            differs = one.behaviour != other.behaviour
            if not runner.attempt(Case()).changes:
                differs = gist(runner, one, with_texts=False) != gist(runner, other, with_texts=False)
            if differs and one.is_usable and other.is_usable and found < _MOST_EDGES:
                found += 1
                yield from pair


def _like(own: Moment, stored: Moment, days: int, phrase: str = "") -> Moment:
    return dataclasses.replace(stored, day=stored.day + timedelta(days), pattern=own.pattern, phrase=phrase)


def _sent_dates(runner: FlowRunner, case: Case) -> list[tuple[Slot, Moment]]:
    """A date that is sent as a fixed text still has an option that shows its pattern."""
    dates = []
    for slot in runner.request_slots(case):
        values = (case.value_of(slot), *(option.value for option in slot.options))
        if moment := next((each for each in values if isinstance(each, Moment)), None):
            dates.append((slot, moment))
    return dates[:_MOST_DATES]


def _stored_dates(runner: FlowRunner, row: SetUp) -> list[tuple[str, Moment]]:
    action = runner.world.origin(row.name).actions[0]
    if not isinstance(action, Send):
        return []
    slots = runner.flows.runner(action.endpoint).request.slots(action.case)
    values = [(slot.label, action.case.value_of(slot)) for slot in slots]
    return [(label, value) for label, value in values if isinstance(value, Moment)][:_MOST_DATES]
