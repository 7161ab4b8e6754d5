"""The search of one endpoint's flows, from exploring to the cases that become tests."""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence

from autotest.model.java_types import simple_name
from autotest.search.assertions.conditions import Condition
from autotest.search.core.budget import Budget, Stage
from autotest.search.core.case import Carried, Case, Shape
from autotest.search.core.limits import at_limits
from autotest.search.core.selection import Chosen, Purpose, Selector
from autotest.search.findings.bug import Bug
from autotest.search.flows import findings
from autotest.search.flows.access import AccessCases
from autotest.search.flows.data_cases import DataCases
from autotest.search.flows.explorer import FlowExplorer
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import WHO
from autotest.search.name_guesses import plural_of

# A request takes some milliseconds here, so an endpoint gets far fewer than with mocks. Exploring gets half of them.
_MOST_REQUESTS = 700
_SAFETY_SECONDS = 90
_ENTITY_INVALID = "ConstraintViolationException"


class FlowSearch:
    """Starts from the request that each kind of caller has sent."""

    def __init__(self, access: AccessCases, seed: int) -> None:
        self.access = access
        self.runner = access.runner.around(access.runner.usual)
        self._explorer = FlowExplorer(self.runner, f"{seed} {self.runner.endpoint.label}")
        self.selector = Selector(self._explorer)
        self.chosen: list[Chosen] = []

    def search(self, covered: int, seconds: float | None) -> None:
        """`covered` has the bits that other endpoints' tests already cover."""
        runner = self.runner
        seconds = _SAFETY_SECONDS if seconds is None else seconds
        self._explorer.offer(Case())
        succeeds = runner.attempt(Case()).is_success
        runner.budget = of_data = Budget(math.inf, seconds)
        with of_data.during(Stage.EXPLORING):
            # These say more than the cases that the explorer may find for the same code, so no count limits them.
            data = DataCases(runner) if succeeds else None
            special = [*data.find(), *self._failing_clients()] if data else []
        special += self.access.chosen()
        for chosen in special:
            covered |= chosen.trial.bits
            runner.tried.pop(chosen.trial.case, None)
        for chosen in special:
            self._explorer.offer(chosen.trial.case)

        self._explorer.covered_elsewhere = covered
        runner.budget = Budget(_MOST_REQUESTS, seconds)
        with runner.budget.during(Stage.EXPLORING):
            self._explorer.explore(1, math.inf)
        runner.budget = Budget(math.inf, seconds)
        runner.budget.cut_short |= of_data.cut_short
        with runner.budget.during(Stage.SELECTING):
            self.selector.select(covered)
            others = [data.with_listed_rows(each) if data else each for each in self.selector.chosen[1:]]
        usual = self.selector.chosen[:1]
        if data and data.listed and not usual[0].trial.case:
            is_empty = Condition(f"there are no {plural_of(data.listed)}", runner.flow_slots.who)
            usual = [dataclasses.replace(usual[0], conditions=(is_empty,))]
        self.chosen = _each_once(runner, [*usual, *special, *others])

    def bugs(self, siblings: Sequence[AccessCases]) -> Iterator[Bug]:
        """`siblings` are the module's other endpoints that succeed."""
        runner = self.runner
        usual = self.selector.usual
        if usual and usual.is_success:
            list(at_limits(runner, usual))  # for its crashes: an entity or a column may allow less than the request
        yield from findings.server_errors(runner, usual)
        if not runner.attempt(Case()).is_success:
            return
        invalid = itertools.chain(
            findings.unchecked_nested_input(runner), findings.stored_invalid_input(runner, self.selector)
        )
        yield from itertools.islice(invalid, 1)  # the same fix usually mends the others
        yield from findings.half_writes(runner)
        yield from findings.password_hashes(runner, [runner.attempt(each.trial.case) for each in self.chosen])
        yield from findings.chosen_roles(runner)
        yield from findings.other_users_data(self.access, siblings)
        yield from findings.open_writes(self.access, siblings)

    def _failing_clients(self) -> Iterator[Chosen]:
        """Only a failure that leaves nothing stored gets a test. Any other may be a bug."""
        for slot, failure, trial in findings.client_failures(self.runner):
            if trial.is_usable and not trial.is_success and not trial.changes:
                wording = f"{slot.call} throws {simple_name(failure.exception)}"
                yield Chosen(trial, Purpose.NOTABLE, (Condition(wording, slot),))


def _each_once(runner: FlowRunner, choice: Sequence[Chosen]) -> list[Chosen]:
    kept: dict[Case, Chosen] = {}
    for chosen in choice:
        if not _may_be_a_bug(runner, runner.attempt(chosen.trial.case)):
            kept.setdefault(chosen.trial.case, chosen)
    return list(kept.values())


def _overwrites_in_place_of_adding(runner: FlowRunner, trial: FlowTrial) -> bool:
    """Whether a request that creates a row changes a stored one when it is also sent that one's id."""
    usual = runner.attempt(Case())
    added = {each.table for each in usual.changes if each.before is None}
    added -= {each.table for each in trial.changes if each.before is None}
    sends_id = any(path[-1] == "id" and isinstance(value, Carried) for path, value in trial.case.items())
    return sends_id and any(each.table in added and each.after for each in trial.changes)


def _may_be_a_bug(runner: FlowRunner, trial: FlowTrial) -> bool:
    """No test should say that half a write is right, or that a user may change what is another's."""
    if trial.has_entered and trial.is_server_error and any(each.is_a(_ENTITY_INVALID) for each in trial.causes):
        return True  # the entity refuses what the request allowed, which is a finding
    if not trial.changes or not trial.case:
        return False
    if not trial.is_success:
        return trial.has_failing_mock
    if _overwrites_in_place_of_adding(runner, trial):
        return True
    caller = runner.caller_of(trial.case)
    if caller and caller.person and not caller.person.is_ordinary:
        return False
    named = trial.case if WHO not in trial.case else runner.whole(trial.case)
    owners = {runner.world[each.source].owner for each in named.values() if isinstance(each, Carried)}
    return bool(owners - {"", caller.name if caller else ""}) or trial.case.get(WHO) is Shape.ABSENT
