"""Sends an endpoint's usual request as each kind of caller."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus

from autotest.model.endpoint import Endpoint
from autotest.model.results import Access
from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Carried, Case, Shape
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.flows import names
from autotest.search.flows.runner import Flows, FlowTrial
from autotest.search.flows.set_ups import SetUp, carried_inputs
from autotest.search.name_guesses import is_meant_to_be_open

ANONYMOUS = "anonymous"
OWNER = "owner"
ANOTHER_USER = "another user"
_NO_ROLE = "signed in"


@dataclass(frozen=True, slots=True)
class Visit:
    """How the usual request went for one caller."""

    caller: str  # as the access table names them
    wording: str  # completes "the caller"
    trial: FlowTrial


class AccessCases:
    """The visits of one endpoint, with the request that got furthest. It names the first person's rows throughout."""

    def __init__(self, flows: Flows, endpoint: Endpoint) -> None:
        """Raises `NotMapped`."""
        self.runner = runner = flows.runner(endpoint).around(flows.world.usual.get(endpoint, Case()))
        people = runner.world.people
        named = carried_inputs(runner.usual).values()
        rows = [runner.world.origin(each.source) for each in named if not each.column.startswith("$")]
        self.owned: list[SetUp] = [row for row in rows if people and row.owner == people[0].name]
        self.visits = list(self._visits()) if people else []

    def visit_of(self, caller: str) -> Visit | None:
        """Of another user's two ways to ask, the one that succeeds."""
        visits = [each for each in self.visits if each.caller == caller]
        return max(visits, key=lambda each: each.trial.is_success, default=None)

    def table(self) -> list[Access]:
        """Where the rows have an owner, the ordinary role stands for a user who is not that owner."""
        rows = []
        owner, other = self.visit_of(OWNER), self.visit_of(ANOTHER_USER)
        for caller in dict.fromkeys(each.caller for each in self.visits):
            visit = self.visit_of(caller)
            if visit and owner and other and caller != OWNER and visit.trial is owner.trial:
                visit = other
            if visit and visit.trial.prepared and not visit.trial.stopped_by:
                status = visit.trial.status or 500  # as a server answers an exception that escapes
                rows.append(Access(self.runner.endpoint, caller, status, visit.trial.is_success))
        return rows

    def chosen(self) -> list[Chosen]:
        """Each refusal, and each further role that is let in where some signed-in caller is not.

        No test says that a stranger or another user succeeds, since that may be a bug.
        """
        slot = self.runner.flow_slots.who
        is_restricted = any(not each.trial.is_success for each in self.visits if each.caller != ANONYMOUS)
        owner = self.visit_of(OWNER)
        chosen = []
        for visit in self.visits:
            if visit.caller == ANOTHER_USER and owner and not owner.trial.is_success:
                continue  # their role is refused
            if visit.caller == ANONYMOUS and visit.trial.has_entered and is_meant_to_be_open(self.runner.handler.path):
                continue  # what it lacks is the caller's account
            may_be_pinned = is_restricted and visit.caller not in (ANONYMOUS, ANOTHER_USER)
            if visit.trial.case and visit.trial.is_usable and (may_be_pinned or not visit.trial.is_success):
                chosen.append(Chosen(visit.trial, Purpose.NOTABLE, (Condition(f"the caller {visit.wording}", slot),)))
        return chosen

    def _visits(self) -> Iterator[Visit]:
        runner = self.runner
        who = runner.flow_slots.who
        yield Visit(ANONYMOUS, "is anonymous", runner.attempt(Case().changed(who, Shape.ABSENT)))
        first, *others = runner.world.people
        if others and names.signs_up(runner.endpoint) and not self.owned:
            first, *others = others  # the usual request registers the first person, who must not be there yet
        for set_up in (first, *others):
            person = set_up.person
            assert person is not None
            if person.is_ordinary and set_up is not first and not self.owned:
                continue
            case = Case().changed(who, Carried(set_up.name))
            trial = runner.attempt(case)
            if set_up is first or not person.is_ordinary:
                wording = names.role_phrase(person.role) if person.role else "is an ordinary user"
                if set_up is not first and trial.has_entered and trial.status == HTTPStatus.NOT_FOUND:
                    wording = f"is another user who {wording}"  # the rows are not theirs, whatever their role
                yield Visit(person.role or _NO_ROLE, wording, trial)
            if set_up is first and self.owned:
                yield Visit(OWNER, "is the owner", trial)
            elif person.is_ordinary and set_up is not first:
                yield Visit(ANOTHER_USER, "is another user", trial)
                if (as_themselves := self._naming_themselves(case, first, set_up)) != case:
                    yield Visit(ANOTHER_USER, "is another user and names themselves", runner.attempt(as_themselves))

    def _naming_themselves(self, case: Case, owner: SetUp, other: SetUp) -> Case:
        """A check may compare the caller only with the user whom the request names, and not with the row's owner."""
        if all(row is owner for row in self.owned):
            return case
        named = carried_inputs(self.runner.usual)
        own = {path: each for path, each in named.items() if each.source == owner.name}
        return Case({**case, **{path: dataclasses.replace(each, source=other.name) for path, each in own.items()}})
