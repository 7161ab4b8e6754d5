"""Searches an endpoint, and makes a script of each case that tells something about it."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping

from autotest.diff.routes import Route
from autotest.diff.scripts import Message, Script
from autotest.model.endpoint import Endpoint
from autotest.search.core.budget import Budget, Stage
from autotest.search.core.case import Carried, Case, LaterCalls, Path, Shape, Value, call_of
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.core.trial import Trial
from autotest.search.flows import names
from autotest.search.flows.access import ANONYMOUS, ANOTHER_USER, AccessCases
from autotest.search.flows.endpoint_search import FlowSearch
from autotest.search.flows.runner import FlowRunner, Flows
from autotest.search.flows.set_ups import Action, Cell, Cells, Find, Insert, Send, SetUp, Update
from autotest.search.flows.world import Planned, World
from autotest.search.inputs.kinds import Place
from autotest.search.mocks.asked_rows import asked_values

_MOST_SINGLE_CHANGES = 60  # of those that ran nothing new
_MOST_READS = 4
_MOST_MOCKED_CASES = 4000
_SAFETY_SECONDS = 120
_PLACES_OF_CALLER = (Place.CALLER, Place.CSRF)


def flow_scripts(flows: Flows, endpoint: Endpoint, routes: Mapping[Endpoint, Route], seed: int) -> list[Script]:
    """The first is the usual request. Raises `NotMapped`."""
    access = AccessCases(flows, endpoint)
    search = FlowSearch(access, seed)
    search.search(0, None)
    runner = search.runner
    writer = _FlowWriter(flows, routes)
    scripts = [writer.script(runner, runner.attempt(Case()), (), reads=list(_readers(flows, runner)))]
    for visit in access.visits:
        script = writer.script(runner, visit.trial, (f"the caller {visit.wording}",))
        scripts.append(dataclasses.replace(script, tests_access=True))
    for chosen in search.chosen:
        scripts.append(writer.script(runner, chosen.trial, tuple(each.wording for each in chosen.conditions)))
    ran = [trial for trial in map(runner.attempt, list(runner.tried)) if trial.prepared]
    scripts += [writer.script(runner, trial, _described(runner, trial)) for trial in _telling(ran)]
    return _each_once(scripts)


def mocked_scripts(runner: CaseRunner, route: Route, seed: int) -> list[Script]:
    runner.activate()
    explorer = Explorer(runner, f"{seed} {route.label}")
    selector = Selector(explorer)
    runner.budget = Budget(_MOST_MOCKED_CASES, _SAFETY_SECONDS)
    with runner.budget.during(Stage.EXPLORING):
        explorer.explore(1, math.inf)
    with runner.budget.during(Stage.SELECTING):
        selector.select(0)
    runner.budget = Budget()
    scripts = []
    for trial in (*(each.trial for each in selector.chosen), *_telling(list(runner.tried.values()))):
        case = trial.case
        # The usual caller has whatever role this revision asks for, so it is spelled out too.
        caller = {slot.path: case.value_of(slot) for slot in runner.caller.slots(case)}
        is_anonymous = case.get(runner.caller.slot.path) is Shape.ABSENT
        role = ANONYMOUS if is_anonymous else str(caller.get(runner.caller.role.path, ""))
        given = Case({**_answers_in(_with_asked_rows(runner, trial)), **caller})
        answers = {key: runner.answers.answer(key) for key in trial.calls}
        slots = {key: each.slot for key, each in answers.items() if not each.call.is_write}
        results = {key: (slot.kind, case.value_of(slot)) for key, slot in slots.items()}
        message = Message(route, runner.request.build(case), given, role, calls=tuple(answers), results=results)
        tests_access = bool(case) and all(path[0] in _PLACES_OF_CALLER for path in case)
        scripts.append(Script(message, conditions=_described(runner, trial), tests_access=tests_access))
    return _each_once(scripts)


def _with_asked_rows(runner: CaseRunner, trial: Trial) -> Case:
    """Spells out that each look-up found the row that it asked for. The other side may know it by another name."""
    case = trial.case
    if trial.stopped_by or not trial.calls:
        return case
    seen = runner.run(case, in_detail=True).observation
    catalog = runner.context.catalog
    for key in dict.fromkeys(seen.calls):
        passed = [each for call, each in zip(seen.calls, seen.arguments, strict=False) if call == key]
        asked = list(asked_values(catalog, runner.answers.answer(key), passed[0], case, ())) if passed else []
        if len(passed) > 1 and passed[1] != passed[0]:
            asked += asked_values(catalog, runner.answers.answer(LaterCalls(key)), passed[1], case, ())
        for each in asked:
            case = each.applied_to(case)
    return case


class _FlowWriter:
    def __init__(self, flows: Flows, routes: Mapping[Endpoint, Route]) -> None:
        self._flows = flows
        self._world = flows.world
        self._routes = routes

    def script(
        self, runner: FlowRunner, trial: Trial, conditions: tuple[str, ...], reads: Iterable[FlowRunner] = ()
    ) -> Script:
        earlier: dict[str, Message] = {}
        chain = []
        for planned in self._world.chain_of(runner.whole(trial.case)):
            set_up = planned.set_up
            actions = tuple(self._action(action, planned.changed, earlier) for action in set_up.actions)
            chain.append(Planned(SetUp(set_up.name, actions, set_up.table, set_up.previous), Case()))
        message = dataclasses.replace(self._message(runner, trial.case), calls=tuple(dict.fromkeys(trial.calls)))
        return Script(message, tuple(chain), earlier, tuple(self._message(each, Case()) for each in reads), conditions)

    def _message(self, runner: FlowRunner, case: Case) -> Message:
        who = runner.caller_of(case)
        credential = who.person.credential if who and who.person else None
        return Message(
            route=self._routes[runner.endpoint],
            request=runner.request_of(case),
            given=Case({**_answers_in(runner.whole(case)), **runner.caller_values(case)}),
            caller=_caller_in_words(who) if self._world.people else "",
            signed_in_by=who.name if who and credential else "",
            credential=credential,
        )

    def _action(self, action: Action, changed: Case, earlier: dict[str, Message]) -> Action:
        match action:
            case Send():
                message = self._message(self._flows.runner(action.endpoint), Case({**action.case, **changed}))
                earlier[message.key] = message
                return message.as_action
            case Insert():
                return Insert(action.table, self._cells(action.values))
            case Update():
                return Update(action.table, self._cells((action.key,))[0], self._cells(action.values))
            case Find():
                return Find(action.table, action.column, self._cell(action.value))

    def _cells(self, cells: Cells) -> Cells:
        return tuple((column, self._cell(cell)) for column, cell in cells)

    def _cell(self, cell: Cell) -> Cell:
        value = self._world.resolved(cell) if isinstance(cell, Carried) else cell
        return value if isinstance(value, Carried) else str(value)


def _readers(flows: Flows, writing: FlowRunner) -> Iterator[FlowRunner]:
    """The endpoints that show what this one changes, and need no more set-ups than it does."""
    world = flows.world
    tables = {change.table for change in writing.attempt(Case()).changes}
    in_chain = _chain_names(world, writing.usual)
    readers = (
        flows.runner(endpoint).around(case)
        for endpoint, case in world.usual.items()
        if endpoint.verb == "GET" and endpoint in world.succeeding and _chain_names(world, case) <= in_chain
    )
    return itertools.islice((each for each in readers if tables.intersection(each.links.related[:2])), _MOST_READS)


def _chain_names(world: World, case: Case) -> set[str]:
    return {planned.set_up.name for planned in world.chain_of(case)}


def _telling(trials: Iterable[Trial]) -> Iterator[Trial]:
    """The smallest of each kind, and then each single change of an input, since the other revision may mind it."""
    behaviours = set()
    bits = 0
    singles = []
    for trial in sorted(trials, key=lambda each: len(each.case)):
        if trial.behaviour not in behaviours or trial.bits & ~bits:
            behaviours.add(trial.behaviour)
            bits |= trial.bits
            yield trial
        elif len(trial.case) == 1:
            singles.append(trial)
    yield from sorted(singles, key=lambda each: not each.is_success)[:_MOST_SINGLE_CHANGES]


def _answers_in(case: Case) -> dict[Path, Value]:
    return {path: value for path, value in case.items() if call_of(path[0]) or path[0] == Place.CLOCK}


def _described(runner: CaseRunner, trial: Trial) -> tuple[str, ...]:
    case = trial.case
    return tuple(slot.describe(case[slot.path]) for slot in runner.slots(trial) if slot.path in case) if case else ()


def _caller_in_words(who: SetUp | None) -> str:
    if who is None or who.person is None:
        return ANONYMOUS
    return ANOTHER_USER if who.name == names.PEOPLE[1] else who.person.role or "signed in"


def _each_once(scripts: list[Script]) -> list[Script]:
    """Also tells each script the calls of all."""
    known = frozenset(call for script in scripts for call in script.message.calls)
    by_key: dict[str, Script] = {}
    for script in scripts:
        message = dataclasses.replace(script.message, known_calls=known)
        by_key.setdefault(script.key, dataclasses.replace(script, message=message))
    return list(by_key.values())
