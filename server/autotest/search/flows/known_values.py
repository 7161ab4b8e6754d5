"""Finds the chain's keys and dates in what a request answers or stores, and puts their placeholders there.

Two runs of a case then read alike, and a test can expect the very id that its own set-up got.
"""

import copy
import dataclasses
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from autotest.model.expressions import Expression
from autotest.model.schema import Row
from autotest.search.core.case import Carried, Case
from autotest.search.dates.moment import Moment
from autotest.search.dates.spelling import as_text
from autotest.search.flows.chains import Prepared
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import Send
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.moments import ISO_PATTERNS
from autotest.search.name_guesses import is_identifier

_SHORTEST_TELLING_TEXT = 5  # a shorter key may be any number, unless it stands where an id does
# What differs between two runs whatever the data is: times of day, generated keys and tokens.
# Keys start at 100,000, or just below it where Hibernate draws a block of them.
_VOLATILE = re.compile(r"\d\d:\d\d:\d\d[\d.]*|[0-9a-f]{8}-[0-9a-f-]{27}|\b(\d{6,}|999\d\d)\b|[\w$./+=-]{40,}")


class KnownValues:
    """The values of one run. Make it in the surroundings of that run, since dates count from its today."""

    def __init__(self, runner: FlowRunner, case: Case, prepared: Prepared) -> None:
        self.carried: dict[str, Carried] = {}  # by placeholder
        self.dates: dict[str, Expression] = {}  # likewise
        self._placeholders: dict[str, str] = {}  # by text
        world = runner.world
        keys = [Carried(name) for name in reversed(list(prepared.made))]
        for each in (*keys, *runner.request_of(case).carried.values()):
            text = prepared.value_of(each)
            if text and world.resolved(each) == each:
                self.carried[each.placeholder] = each
                self._placeholders.setdefault(text, each.placeholder)
        for moment in dict.fromkeys(_moments(runner, case)):
            as_day = dataclasses.replace(moment, pattern=ISO_PATTERNS[ValueKind.DATE])
            for expression in dict.fromkeys((as_text(moment), as_text(as_day))):
                value = runner.context.executor.evaluate(expression)
                if value and value.text:
                    placeholder = f"<date{len(self.dates) + 1}>"
                    self.dates[placeholder] = expression
                    self._placeholders.setdefault(value.text, placeholder)

    def in_text(self, text: str, name: str = "") -> str:
        """`name` is that of the member or the column that holds the text."""
        if text in self._placeholders and (len(text) >= _SHORTEST_TELLING_TEXT or is_identifier(name)):
            return self._placeholders[text]
        for known, placeholder in self._placeholders.items():
            if len(known) >= _SHORTEST_TELLING_TEXT and known in text:
                text = re.sub(rf"(?<![\w.]){re.escape(known)}(?!\d)", placeholder, text)
        return text

    def in_json(self, value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            return {key: self.in_json(member, key) for key, member in value.items()}
        if isinstance(value, list):
            return [self.in_json(item, name) for item in value]
        if type(value) is int:
            text = self.in_text(str(value), name)
            return text if text in self.carried else value
        return self.in_text(value, name) if isinstance(value, str) else value

    def in_row(self, row: Row) -> dict[str, str | None]:
        return {column: value and self.in_text(value, column) for column, value in row.items()}

    def in_trial(self, trial: FlowTrial) -> FlowTrial:
        """A copy of the trial whose answer has the placeholders."""
        response = trial.response
        seen = copy.copy(trial)
        seen.json = self.in_json(trial.json)
        seen.response = dataclasses.replace(
            response,
            body=response.body and (response.body if trial.json is not None else self.in_text(response.body)),
            redirect=response.redirect and self.in_text(response.redirect),
            headers={name: self.in_text(value) for name, value in response.headers.items()},
        )
        seen.causes = tuple(
            dataclasses.replace(each, message=each.message and self.in_text(each.message)) for each in trial.causes
        )
        return seen


def gist(runner: FlowRunner, trial: FlowTrial, *, with_texts: bool = True) -> object:
    """What came of a trial, in a form that is equal for two that a client could not tell apart by their data.

    Without texts, that leaves how many things there are, and the numbers.
    """
    if trial.prepared is None:
        return None
    known = KnownValues(runner, trial.case, trial.prepared)
    answer = known.in_json(trial.json) if trial.json is not None else known.in_text(trial.response.body or "")
    sizes = {name: snapshot.size for name, snapshot in trial.response.model.items() if snapshot}
    stored = [(each.table, each.before is None, each.after and known.in_row(each.after)) for each in trial.changes]
    text = json.dumps([answer if with_texts else _without_texts(answer), sizes, stored])
    return trial.behaviour, _VOLATILE.sub("", re.sub(r"<date\d+>", "", text))


def compared_in(trial: FlowTrial) -> Mapping[object, tuple[str, str]]:
    """The operands of each comparison in a trial that ran in detail."""
    comparisons = trial.observation.comparisons
    return {
        each.site: (_VOLATILE.sub("", each.left or ""), _VOLATILE.sub("", each.right or "")) for each in comparisons
    }


def _without_texts(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_texts(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_without_texts(item) for item in value]
    return value if type(value) in (int, float) else None


def _moments(runner: FlowRunner, case: Case) -> Iterator[Moment]:
    """The relative dates of the request, then those of the chain."""
    yield from runner.request_of(case).dates.values()
    for planned in reversed(runner.world.chain_of(runner.whole(case))):
        for action in planned.set_up.actions:
            if isinstance(action, Send):
                sender = runner.flows.runner(action.endpoint)
                yield from sender.request_of(Case({**action.case, **planned.changed})).dates.values()
