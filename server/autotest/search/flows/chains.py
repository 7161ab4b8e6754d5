"""Runs the set-ups before a request. Each beginning of a chain runs once, and its database state is kept."""

import contextlib
import dataclasses
import itertools
import random
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from autotest.jvm.protocol import Environment, Response
from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Edit, Edited, Expression, New, Static
from autotest.model.java_types import JavaType
from autotest.model.schema import Row
from autotest.search.core.case import Carried, Case
from autotest.search.core.executor import CaseExecutor
from autotest.search.core.trial import Trial
from autotest.search.flows.database import SEEDED, Database
from autotest.search.flows.set_ups import Action, Cell, Cells, Find, Insert, Reading, Send, SetUp, Source, Update
from autotest.search.flows.stamps import stamped_earlier
from autotest.search.flows.world import Chain, Planned, World

_MOST_KEPT_STATES = 400  # each holds a copy of the tables that its chain changed
_DRAWS_PER_STEP = 7
_LONGEST_CHAIN = 15  # in set-ups; any that follow are stamped in the future
_MAP = "java.util.LinkedHashMap"


@dataclass(frozen=True, slots=True)
class Made:
    """What one run of a set-up brought about."""

    key: str | None = None
    row: Row = field(default_factory=dict)
    trials: tuple[Trial, ...] = ()  # one for each request

    @property
    def response(self) -> Response:
        """To its last request."""
        return self.trials[-1].response if self.trials else Response()


@dataclass(frozen=True, slots=True)
class Prepared:
    """A chain that has run."""

    state: str = SEEDED  # under which the database keeps it
    made: Mapping[str, Made] = field(default_factory=dict)  # by the set-up's name

    def value_of(self, carried: Carried) -> str | None:
        made = self.made.get(carried.source)
        if made is None:
            return None
        if carried.column.startswith("$"):
            return Reading(Source.JSON, carried.column).of(made.response)
        return made.row.get(carried.column) if carried.column else made.key

    def having(self, name: str, made: Made) -> "Prepared":
        return Prepared(self.state, {**self.made, name: made})


# Sends an endpoint's case in the database's present state. Gives None if a value for it is missing.
Sender = Callable[[Endpoint, Case, Prepared], Trial | None]


class Chains:
    """Puts the database into the state that a chain leaves."""

    def __init__(self, world: World, database: Database, executor: CaseExecutor, send: Sender) -> None:
        self.world = world
        self.database = database
        self.requests = 0  # that set-ups have sent
        self._executor = executor
        self._send = send
        self._environment = Environment()
        self._kept: OrderedDict[object, Prepared | None] = OrderedDict()  # None for a chain that fails
        self._numbers = itertools.count(1)

    def enter(self, chain: Chain) -> Prepared | None:
        """Returns None if one of the set-ups fails."""
        try:
            return self._enter(chain)
        except KeyError:
            self._kept.clear()  # the states were lost with their JVM
            return self._enter(chain)

    @contextlib.contextmanager
    def replaying_in(self, environment: Environment) -> Iterator[None]:
        """Inside the block, chains run anew in these surroundings, and so get other keys."""
        usual, self._environment = self._environment, environment
        try:
            yield
        finally:
            self._environment = usual

    def surroundings(self) -> contextlib.AbstractContextManager[None]:
        """For the requests that follow a chain."""
        if self._environment == Environment():
            return contextlib.nullcontext()
        return self._executor.simulating(self._environment)

    def _enter(self, chain: Chain) -> Prepared | None:
        prepared = self._prepared(chain)
        if prepared:
            self.database.restore(prepared.state)
        return prepared

    def _prepared(self, chain: Chain) -> Prepared | None:
        if not chain:
            return Prepared()
        key = (self._environment, *(planned.identity for planned in chain))
        if key not in self._kept:
            before = self._enter(chain[:-1])
            self._kept[key] = before and self._run(chain[-1], before)
            if len(self._kept) > _MOST_KEPT_STATES:
                self._forget_oldest()
        self._kept.move_to_end(key)
        return self._kept[key]

    def _forget_oldest(self) -> None:
        _, prepared = self._kept.popitem(last=False)
        if prepared:
            with contextlib.suppress(KeyError):
                self.database.forget(prepared.state)

    def _run(self, planned: Planned, before: Prepared) -> Prepared | None:
        set_up = planned.set_up
        # The worker's usual draws are the same in every request, which would give two rows one random code.
        chance = random.Random(f"{self._environment} {set_up.name}")
        draws = self._environment.draws or tuple(chance.random() for _ in range(_DRAWS_PER_STEP))
        made = Made()
        with self._executor.simulating(dataclasses.replace(self._environment, draws=draws)):
            for action in set_up.actions:
                if isinstance(action, Send):
                    action = Send(action.endpoint, Case({**action.case, **planned.changed}))
                after = self._act(set_up, action, before.having(set_up.name, made))
                if after is None:
                    return None
                made = after
        if self._environment.tick_millis and made.key and not set_up.previous and not _finds_row(set_up):
            made = self._stored_earlier(set_up.table, made, seconds=_LONGEST_CHAIN - len(before.made))
        state = f"chain {next(self._numbers)}"
        self.database.save(state)
        return Prepared(state, {**before.made, set_up.name: made})

    def _stored_earlier(self, table: str, made: Made, seconds: int) -> Made:
        """The database's clock cannot be slowed down, so the times that it gave are moved apart afterwards."""
        stamps = stamped_earlier(self.world.tables[table], made.row, seconds)
        key = self.world.tables.key_column(table)
        if not stamps or key is None:
            return made
        self._write(Update(table, (key.name, made.row[key.name] or ""), tuple(stamps.items())), Prepared())
        return dataclasses.replace(made, row={**made.row, **stamps})

    def _act(self, set_up: SetUp, action: Action, prepared: Prepared) -> Made | None:
        made = prepared.made[set_up.name]
        if isinstance(action, Send):
            self.requests += 1
            trial = self._send(action.endpoint, action.case, prepared)
            if trial is None or not trial.is_success:
                return None
            made = dataclasses.replace(made, trials=(*made.trials, trial))
        elif isinstance(action, Find):
            wanted = self._text(action.value, prepared)
            rows = [row for row in self.database.rows()[action.table] if row[action.column] == wanted]
            return Made(self.world.tables.key_of(action.table, rows[0]), rows[0]) if rows else None
        elif not self._write(action, prepared):
            return None
        if made.row or set_up.previous or not set_up.table:
            return made
        changes = self.database.changes_since(prepared.state)
        row = next((each.after for each in changes if each.table == set_up.table and each.before is None), None)
        return dataclasses.replace(made, key=self.world.tables.key_of(set_up.table, row), row=row) if row else None

    def _write(self, action: Insert | Update, prepared: Prepared) -> bool:
        """Says whether that changed anything. A refused statement does not."""
        before = self.database.changes_since(prepared.state)
        where = () if isinstance(action, Insert) else (self._map((action.key,), prepared),)
        arguments = (action.table, *where, self._map(action.values, prepared))
        name = "insert" if isinstance(action, Insert) else "update"
        self._executor.evaluate(Static(self.database.database_class, name, arguments))
        return self.database.changes_since(prepared.state) != before

    def _map(self, cells: Cells, prepared: Prepared) -> Expression:
        edits = tuple(Edit("call", "put", (column, self._text(cell, prepared))) for column, cell in cells)
        return Edited(New(_MAP), edits, JavaType(_MAP))

    def _text(self, cell: Cell, prepared: Prepared) -> str | None:
        value = self.world.resolved(cell) if isinstance(cell, Carried) else cell
        return prepared.value_of(value) if isinstance(value, Carried) else str(value)


def _finds_row(set_up: SetUp) -> bool:
    return any(isinstance(action, Find) for action in set_up.actions)
