"""Fills the world: finds the callers, what makes a row of each table, the rows' states, and what shows a row.

It always goes through all of the module's endpoints in one order, so that shards and single endpoints get the same
named steps.
"""

import dataclasses
from collections.abc import Callable, Sequence

from autotest.model.endpoint import Endpoint
from autotest.search.core.case import Carried, Case, Path, Value
from autotest.search.flows import names
from autotest.search.flows.database import SEEDED
from autotest.search.flows.first_success import first_success
from autotest.search.flows.people import People
from autotest.search.flows.rows import (
    add_side_rows,
    created_row,
    found_row,
    insert_for,
    inserted_by,
    inserted_row,
    needing,
)
from autotest.search.flows.runner import FlowRunner, Flows, FlowTrial
from autotest.search.flows.set_ups import WHO, SetUp, json_texts, with_rows
from autotest.search.flows.states import add_states, changes_state
from autotest.search.flows.variants import as_far_as_accepted, variant
from autotest.search.flows.world import Reader

_MOST_ROUNDS = 4  # each may bring the state that another endpoint needs
_MOST_CREATORS = 4  # endpoints that are asked for a row of one table
_ORDINALS = ("", "second", "third")
_VERB_ORDER = ("POST", "PUT", "PATCH", "DELETE")


class Discovery:
    """`contained` runs the work for one endpoint so that its failure costs the others nothing."""

    def __init__(
        self, flows: Flows, runners: Sequence[FlowRunner], contained: Callable[[Endpoint, Callable[[], None]], None]
    ) -> None:
        self._flows = flows
        self._world = flows.world
        self._runners = sorted(runners, key=_order)
        self._contained = contained
        self._tried: dict[Endpoint, int] = {}  # how many set-ups there were for it to use at its last try
        self._asked: set[str] = set()  # tables
        self._filled: set[str] = set()  # by some endpoint, so that an inserted row could be one that it never makes
        flows.chains.database.restore(SEEDED)
        self._seeded = flows.chains.database.rows()

    def run(self) -> None:
        People(self._flows, self._runners).find()
        for role in self._world.roles[:1]:  # a request that deletes a role should not take a caller's away
            del self._world.rows[role.table]
        for _ in range(_MOST_ROUNDS):
            tried_before = dict(self._tried)
            for runner in self._runners:
                self._try(runner)
            add_states(self._flows, [each for each in self._runners if each.handler.is_changing])
            if self._tried == tried_before:
                break
        for runner in self._runners:
            for table in runner.links.related[:3]:
                self._rows_of(table)
            self._note_reader(runner)

    def _try(self, runner: FlowRunner) -> None:
        """Again only once there is something new to use."""
        world = self._world
        endpoint = runner.endpoint
        if endpoint in world.succeeding or self._tried.get(endpoint) in (-1, self._usable(runner)):
            return

        def search() -> None:
            world.usual[endpoint], succeeds = first_success(runner, self._rows_of)
            if succeeds:
                world.succeeding.add(endpoint)
                self._note_rows(runner.around(world.usual[endpoint]))

        self._tried[endpoint] = -1  # while it is searched, and for good if that fails
        self._contained(endpoint, search)
        if endpoint in world.usual:
            self._tried[endpoint] = self._usable(runner)

    def _usable(self, runner: FlowRunner) -> int:
        linked = [link.table for slot in runner.request.slots(Case()) for link in runner.links.of(slot)]
        tables = {*linked, *runner.links.related}
        return sum(len(self._world.rows.get(each, ())) + len(self._world.states.get(each, ())) for each in tables)

    def _rows_of(self, table: str) -> list[SetUp]:
        """Rows that an endpoint makes, else seed rows, else inserted ones."""
        world = self._world
        if table in world.rows or table in self._asked:
            return world.rows.get(table, [])
        self._asked.add(table)
        posts = [each for each in self._runners if each.handler.verb == "POST" and table in each.links.related]
        posts.sort(key=lambda each: (each.links.related.index(table), not names.creates(each.endpoint)))
        for runner in posts[:_MOST_CREATORS]:
            if table not in world.rows:
                self._try(runner)
        is_being_made = any(self._tried.get(each.endpoint) == -1 and each.links.related[0] == table for each in posts)
        if is_being_made and table not in world.rows:
            self._asked.remove(table)
        elif table not in world.rows and (rows := self._seed_rows(table) or self._inserted_rows(table)):
            world.rows[table] = rows
        return world.rows.get(table, [])

    def _note_rows(self, runner: FlowRunner) -> None:
        """Makes set-ups for the rows that the endpoint's usual request stores."""
        world = self._world
        trial = runner.run(Case(), in_detail=True)
        inserted = inserted_by(trial)
        self._filled |= inserted.keys()
        if not inserted or changes_state(runner, trial):
            return
        ranked = [table for table in runner.links.related if table in inserted]
        parents = [table for table in ranked if not set(world.tables.references(table).values()) & set(inserted)]
        in_path = [table for table in ranked[:1] if table in map(world.tables.named, runner.endpoint.path.split("/"))]
        main = next(iter(in_path or parents or ranked), None)
        if main is None or main in world.rows:
            return
        first = world.put(created_row(runner, trial, main, world.free_name(world.tables.noun(main))))
        world.rows[main] = [first]
        add_side_rows(world, first, trial)
        self._add_more_rows(runner, first)

    def _add_more_rows(self, runner: FlowRunner, first: SetUp) -> None:
        """Two more like the first, one of another user, and one under another parent, for queries to tell apart."""
        world = self._world
        noun = world.tables.noun(first.table)
        elsewhere: dict[Path, Value] = {}
        as_other: dict[Path, Value] = {}
        for path, value in runner.usual.items():
            rows = world.rows.get(world[value.source].table, []) if isinstance(value, Carried) else []
            if isinstance(value, Carried) and value.source == names.PEOPLE[0] and len(world.people) > 1:
                as_other[path] = dataclasses.replace(value, source=world.people[1].name)
            elif isinstance(value, Carried) and path != WHO and len(rows) > 1 and value.source == rows[0].name:
                elsewhere[path] = dataclasses.replace(value, source=rows[1].name)
                if others := next(filter(_is_bobs, rows), None):
                    as_other[path] = dataclasses.replace(value, source=others.name)
        for number, ordinal in enumerate(_ORDINALS[1:], start=1):
            for links in ({}, elsewhere):
                if self._add_row(runner, first, number, links, f"{ordinal} {noun}", f"a {ordinal} {noun}"):
                    break
        if first.owner == names.PEOPLE[0] and as_other:
            self._add_row(runner, first, 3, as_other, f"bobs {noun}", f"another user's {noun}")
        if elsewhere:
            self._add_row(runner, first, 4, elsewhere, f"unrelated {noun}", f"an unrelated {noun}")

    def _add_row(
        self, runner: FlowRunner, first: SetUp, number: int, links: dict[Path, Value], name: str, phrase: str
    ) -> bool:
        rows = self._world.rows[first.table]

        def stores_row(trial: FlowTrial) -> bool:
            return trial.is_success and first.table in inserted_by(trial)

        others = with_rows(Case(), *rows)
        beside = as_far_as_accepted(runner, Case({**others, **links}), variant(runner, number), stores_row)
        alone = runner.run(beside.case.without(others), in_detail=True) if beside else None
        if alone is None or not stores_row(alone):
            return False
        rows.append(self._world.put(created_row(runner, alone, first.table, self._world.free_name(name), phrase)))
        return True

    def _seed_rows(self, table: str) -> list[SetUp]:
        world = self._world
        if world.roles and world.roles[0].table == table:
            return world.roles
        seeded = self._seeded[table]
        rows = []
        for ordinal, row in zip(_ORDINALS[:2], seeded, strict=False):
            noun = f"{ordinal} {world.tables.noun(table)}".strip()
            if found := found_row(world, table, row, seeded, world.free_name(noun), f"a {noun}" if ordinal else ""):
                rows.append(world.put(found))
        return rows

    def _inserted_rows(self, table: str) -> list[SetUp]:
        world = self._world
        rows: list[SetUp] = []
        for number, ordinal in enumerate(() if table in self._filled else _ORDINALS):
            noun = f"{ordinal} {world.tables.noun(table)}".strip()
            insert = insert_for(world, table, number, lambda parent: next(iter(self._rows_of(parent)), None), {})
            if insert is None:
                break
            row = world.put(inserted_row(world, insert, world.free_name(noun), f"a {noun}" if ordinal else ""))
            if self._flows.chains.enter(world.chain_of(with_rows(needing(row), *rows))):
                rows.append(row)
        return rows

    def _note_reader(self, runner: FlowRunner) -> None:
        """Prefers the endpoint that shows most of a row."""
        world = self._world
        if runner.handler.is_changing or runner.endpoint not in world.succeeding:
            return
        case = world.usual[runner.endpoint]
        named = [(path, value) for path, value in case.items() if isinstance(value, Carried)]
        inputs = [(path, value) for path, value in named if path != WHO] or named
        for path, value in inputs[-1:]:
            if value.column:
                return  # the request under test may change that column
            table = world[value.source].table
            reader = Reader(runner.endpoint, path)
            known = world.readers.get(table)
            if table and self._columns_shown(reader) > max(1, self._columns_shown(known) if known else 0):
                world.readers[table] = reader

    def _columns_shown(self, reader: Reader) -> float:
        """A list counts for less than the row alone."""
        case = self._world.usual[reader.endpoint]
        trial = self._flows.runner(reader.endpoint).attempt(case)
        value = case[reader.path]
        if not isinstance(value, Carried) or trial.prepared is None:
            return 0
        row = trial.prepared.made[self._world.origin(value.source).name].row
        shown = {text for path, text in json_texts(trial.response.body) if "[" not in path}
        return len(shown & set(row.values())) - (0.5 if reader.path == WHO else 0)


def _is_bobs(row: SetUp) -> bool:
    return row.owner == names.PEOPLE[1]


def _order(runner: FlowRunner) -> tuple[int, int, str, str]:
    verb = runner.handler.verb
    rank = _VERB_ORDER.index(verb) if verb in _VERB_ORDER else len(_VERB_ORDER)
    return rank, runner.endpoint.path.count("{"), runner.endpoint.path, runner.endpoint.method
