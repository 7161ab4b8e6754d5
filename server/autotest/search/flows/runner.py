"""Runs the cases of one endpoint in the whole application, each after the chain of set-ups that it needs."""

import copy
import dataclasses
from collections.abc import Callable, Mapping, Sequence

from autotest.jvm.protocol import Observation, RunOptions, Step
from autotest.jvm.protocol.requests import LOOP_LIMIT
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression, Member, Static, filled_in
from autotest.model.schema import RowChange
from autotest.search.core.budget import Budget
from autotest.search.core.case import Carried, Case, Path, Shape, Slot, Value
from autotest.search.core.context import SearchContext
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.examples import CALLER, PASSWORD
from autotest.search.flows.chains import Chains, Prepared
from autotest.search.flows.database import Database
from autotest.search.flows.links import Links
from autotest.search.flows.names import is_password
from autotest.search.flows.set_ups import WHO, Person, Send, SetUp, Source
from autotest.search.flows.slots import FlowSlots
from autotest.search.flows.tables import Tables
from autotest.search.flows.world import World
from autotest.search.inputs.callers import SignIn
from autotest.search.inputs.clients import request_expression
from autotest.search.inputs.kinds import Place
from autotest.search.inputs.request import Request
from autotest.search.mocks.exceptions import FAILURE_MESSAGE
from autotest.search.name_guesses import is_meant_to_be_open

_SESSIONS = "autotest.worker.Sessions"


class FlowTrial(Trial):
    """One run of a case after its chain."""

    prepared: Prepared | None = None  # None if the chain failed, so that the request was not sent
    changes: tuple[RowChange, ...] = ()  # that the request made


class Flows:
    """What the searches of all of an application's endpoints share."""

    def __init__(self, context: SearchContext, database: Database) -> None:
        self.context = context
        self.world = World(Tables(database.tables, context.catalog))
        self.chains = Chains(self.world, database, context.executor, self.send)
        self.last_sender: Endpoint | None = None  # whose mocks' answers the worker holds
        self._runners: dict[Endpoint, FlowRunner] = {}

    def runner(self, endpoint: Endpoint) -> "FlowRunner":
        """The runner whose cases differ from the request's own defaults. Raises `NotMapped`."""
        if endpoint not in self._runners:
            self._runners[endpoint] = FlowRunner(self, endpoint)
        return self._runners[endpoint]

    def send(self, endpoint: Endpoint, case: Case, prepared: Prepared) -> FlowTrial | None:
        """Sends a request in the database's present state."""
        return self.runner(endpoint).send(case, prepared, RunOptions(in_detail=True))


class FlowRunner(CaseRunner):
    """Its cases say how a request differs from `usual`, which may name callers and rows."""

    def __init__(self, flows: Flows, endpoint: Endpoint) -> None:
        super().__init__(flows.context, endpoint)
        self.flows = flows
        self.world = flows.world
        self.endpoint = endpoint
        self.links = Links(self.world.tables, self.handler)
        self.usual = Case()
        self.seeks_success = False  # then it offers only valid values, and may take an id for another table's
        self.flow_slots = self._slots_around(Case())
        self._alter: Callable[[Request], Request] = lambda request: request

    def around(self, usual: Case, *, seeks_success: bool = False) -> "FlowRunner":
        """A runner of the same endpoint that has tried nothing, and whose empty case is this one."""
        runner = copy.copy(self)
        runner.usual = usual
        runner.seeks_success = seeks_success
        runner.flow_slots = self._slots_around(usual)
        runner.tried = {}
        runner.upset_by = {}
        runner.runs = runner.spent = 0
        runner.budget = Budget()
        return runner

    def altering_requests(self, alter: Callable[[Request], Request]) -> "FlowRunner":
        """A runner that has tried nothing, and changes each request in a way that no case can."""
        runner = self.around(self.usual)
        runner._alter = alter
        return runner

    def whole(self, case: Mapping[Path, Value]) -> Case:
        """The case as it differs from the request's own defaults."""
        return Case({**self.usual, **case})

    def activate(self) -> None:
        if self.flows.last_sender != self.endpoint:
            self.flows.last_sender = self.endpoint
            super().activate()

    def attempt(self, case: Case) -> FlowTrial:
        trial = super().attempt(case)
        assert isinstance(trial, FlowTrial)
        return trial

    def run(
        self,
        case: Case,
        in_detail: bool = False,
        with_lines: bool = False,
        with_real_calls: bool = False,
        loop_limit: int = LOOP_LIMIT,
        first: Sequence[Send] = (),
    ) -> FlowTrial:
        """Leaves the database as the request left it. The requests in `first` come just before it, to fill caches."""
        chains = self.flows.chains
        requests_before = chains.requests
        prepared = chains.enter(self.world.chain_of(self.whole(case)))
        trial = None
        if prepared:
            with chains.surroundings():
                for each in first:
                    self.flows.send(each.endpoint, each.case, prepared)
                trial = self.send(case, prepared, RunOptions(in_detail, with_lines, loop_limit=loop_limit))
        if trial is None or prepared is None:
            trial = FlowTrial(self.context, self._envelopes, case, Observation())
            _judge_as(trial, TrialOutcome.CRASH)  # no test may record it
        elif not trial.is_lost:
            trial.changes = self._effects(chains.database.changes_since(prepared.state))
        cost = self._cost_of(trial.observation)
        self._charge(cost + chains.requests - requests_before)
        return trial

    def send(self, case: Case, prepared: Prepared, options: RunOptions) -> FlowTrial | None:
        """Sends the request in the database's present state. Returns None if a value that it names is missing."""
        request = self.request_of(case)
        values = {placeholder: prepared.value_of(carried) for placeholder, carried in request.carried.items()}
        if None in values.values():
            return None
        set_up = self.caller_of(case)
        sign_in = self._sign_in(case)
        if set_up and set_up.person and (credential := set_up.person.credential):
            token = credential.reading.of(prepared.made[set_up.name].response)
            if token is None:
                return None
            if credential.reading.source is Source.SESSION:
                sign_in = SignIn(processors=(Static(_SESSIONS, "of", (token,)), *sign_in.processors))
            elif credential.reading.source is Source.COOKIE:
                name, _, value = token.partition("=")
                request.cookies.append((name, value))
            else:
                request.headers.append((credential.header, credential.prefix + token))
        self.activate()
        step = self._step(case, request, sign_in, values)
        observation = _without_password_hashes(self._observe((step,), self.whole(case), options), prepared)
        trial = FlowTrial(self.context, self._envelopes, case, observation)
        trial.prepared = prepared
        if trial.outcome is TrialOutcome.CRASH and trial.thrown and trial.thrown.message == FAILURE_MESSAGE:
            _judge_as(trial, TrialOutcome.RAISED)  # we made a client fail, so a test may expect the exception
        return trial

    def written_step(self, case: Case, values: Mapping[str, Expression]) -> Step:
        """The request as a test prints it, given the expression for each of its placeholders."""
        sign_in = self._sign_in(case)
        set_up = self.caller_of(case)
        if set_up and set_up.person and set_up.person.credential:
            sign_in = dataclasses.replace(sign_in, processors=(Member(set_up.name), *sign_in.processors))
        return self._step(case, self.request_of(case), sign_in, values)

    def request_of(self, case: Case) -> Request:
        """It has placeholders for what the chain brings about, and lacks the caller's credential."""
        whole = self.whole(case)
        resolved = {path: self.world.resolved(value) for path, value in whole.items() if isinstance(value, Carried)}
        request = self.request.build(Case({**whole, **resolved}))
        request.headers = [header for header in request.headers if not self._is_credential(Place.HEADER, header[0])]
        request.session = [each for each in request.session if not self._is_credential(Place.SESSION, each[0])]
        return self._alter(request)

    def caller_of(self, case: Case) -> SetUp | None:
        who = self.whole(case).get(WHO)
        return self.world[who.source] if isinstance(who, Carried) else None

    def caller_values(self, case: Case) -> Case:
        """What Spring Security's test support adds: a CSRF token, and a caller who has no credential."""
        caller = self.caller
        values: dict[Path, Value] = {} if self.world.needs_csrf_token else {caller.csrf.path: Shape.ABSENT}
        set_up = self.caller_of(case)
        person: Person | None = set_up.person if set_up else None
        if person is None or person.credential:
            values[caller.slot.path] = Shape.ABSENT
        else:
            values |= {slot.path: person.login for slot in caller.slots(Case()) if slot.default == CALLER}
            values[caller.role.path] = person.role
        return Case(values)

    def request_slots(self, case: Case) -> list[Slot]:
        """The request's inputs, with the defaults and options that they have in a flow."""
        slots = []
        for slot in self.request.slots(self.whole(case)):
            if len(slot.path) == 1 or not self._is_credential(str(slot.path[0]), str(slot.path[1])):
                slots.append(self.flow_slots.of_request(slot, may_guess_tables=self.seeks_success))
        return slots

    def slots(self, trial: Trial) -> list[Slot]:
        whole = self.whole(trial.case)
        answers = [
            dataclasses.replace(slot, default=self.usual.get(slot.path, slot.default))
            for slot in self.answers.slots(whole, trial.calls)
        ]
        is_open_to_all = WHO not in self.usual and is_meant_to_be_open(self.endpoint.path) and not self.seeks_success
        slots = [
            *self.request_slots(trial.case),
            *([self.flow_slots.who] if self.world.people and not is_open_to_all else []),
            *self.flow_slots.background(whole),
            *answers,
            *self.flow_slots.of_earlier_steps(whole),
            *self.clock.slots,
        ]
        return [_valid_only(slot) for slot in slots] if self.seeks_success else slots

    def _effects(self, changes: tuple[RowChange, ...]) -> tuple[RowChange, ...]:
        return tuple(
            each for each in changes if each.table not in self.world.journals or each.table in self.links.related[:1]
        )

    def _slots_around(self, usual: Case) -> FlowSlots:
        return FlowSlots(self.world, self.links, usual, lambda endpoint: self.flows.runner(endpoint).request)

    def _step(self, case: Case, request: Request, sign_in: SignIn, values: Mapping[str, Expression]) -> Step:
        return Step(
            client=self.context.module.dialect.client,
            before=self.clock.statements(self.whole(case)),
            request=filled_in(request_expression(self.context, request, sign_in), values),
            handler=self.handler.entry_point,
        )

    def _sign_in(self, case: Case) -> SignIn:
        if not self.context.module.dialect.has_security_test:
            return SignIn()
        return SignIn(processors=self.caller.build(self.caller_values(case)).processors)

    def _is_credential(self, place: str, name: str) -> bool:
        """Whether signing in gives this input, which a case must then not make up."""
        person = self.world.people[0].person if self.world.people else None
        credential = person.credential if person else None
        if credential and credential.is_header:
            return place == Place.HEADER and credential.header.lower() == name.lower()
        return credential is not None and credential.reading.source is Source.SESSION and place == Place.SESSION


def _without_password_hashes(observation: Observation, prepared: Prepared) -> Observation:
    """No client knows a stored hash, so a comparison with one must not steer a request."""
    stored = {value for made in prepared.made.values() for column, value in made.row.items() if is_password(column)}
    hashes = stored - {None, PASSWORD}
    comparisons = tuple(each for each in observation.comparisons if hashes.isdisjoint((each.left, each.right)))
    return dataclasses.replace(observation, comparisons=comparisons)


def _judge_as(trial: Trial, outcome: TrialOutcome) -> None:
    trial.outcome = outcome
    trial.behaviour = trial.behaviour._replace(outcome=outcome)


def _valid_only(slot: Slot) -> Slot:
    options = (each for each in slot.options if not (each.is_mistake or each.violates or each.is_notable))
    return dataclasses.replace(slot, options=tuple(options))
