"""What is known about bringing about state in one application: its set-ups, and a success of each endpoint."""

import dataclasses
import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from autotest.model.endpoint import Endpoint
from autotest.search.core.case import Carried, Case, Path, Value
from autotest.search.flows.names import camel_case, is_journal
from autotest.search.flows.set_ups import Grant, Send, SetUp, carried_inputs, earlier, is_earlier, named_in
from autotest.search.flows.tables import Tables


@dataclass(frozen=True, slots=True)
class Planned:
    """A set-up in a chain, with the inputs that the case gives it in place of its own."""

    set_up: SetUp
    changed: Case

    @property
    def identity(self) -> object:
        """Equal for two that do the same."""
        return self.set_up.name, self.set_up.actions, self.changed


Chain = tuple[Planned, ...]


@dataclass(frozen=True, slots=True)
class Reader:
    """An endpoint that shows one row."""

    endpoint: Endpoint
    path: Path  # of the input that takes the row's key; `WHO` if it shows the caller's own row


class World:
    """Filled by `discovery`, and read by the search of every endpoint."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.people: list[SetUp] = []  # two ordinary ones, then one for each other role
        self.roles: list[SetUp] = []  # the rows of the table of roles, if there is one
        self.rows: dict[str, list[SetUp]] = {}  # by table; the first is the usual row
        self.states: dict[str, list[SetUp]] = {}  # the later states of a table's usual row, by table
        self.usual: dict[Endpoint, Case] = {}  # the request that got furthest
        self.succeeding: set[Endpoint] = set()
        self.readers: dict[str, Reader] = {}  # by table
        self.grants: dict[str, Grant] = {}  # by role
        # Their rows are no effect of a request: a refused one adds them too, and no client sees them.
        self.journals = {name for name in tables.names if is_journal(name)}
        self.needs_csrf_token = False
        self._set_ups: dict[str, SetUp] = {}  # in the order in which they were found
        self._copies: dict[tuple[str, str], SetUp] = {}

    def __getitem__(self, name: str) -> SetUp:
        return self._set_ups[name]

    def __contains__(self, name: str) -> bool:
        return name in self._set_ups

    def get(self, name: str) -> SetUp | None:
        return self._set_ups.get(name)

    def put(self, set_up: SetUp) -> SetUp:
        """Adds the set-up, or replaces the one of its name."""
        self._set_ups[set_up.name] = set_up
        return set_up

    def free_name(self, phrase: str) -> str:
        name = camel_case(phrase)
        if not name[0].isalpha():
            name = f"row{name}"
        numbered = (f"{name}{number}" for number in itertools.count(2))
        return next(each for each in itertools.chain([name], numbered) if each not in self._set_ups)

    def origin(self, name: str) -> SetUp:
        """The set-up that made the row which this one is a state of."""
        set_up = self._set_ups[name]
        return self.origin(set_up.previous) if set_up.previous else set_up

    def resolved(self, carried: Carried) -> Value:
        """The value itself where it is always the same, and otherwise as its row's origin carries it."""
        if carried.source not in self._set_ups:
            return carried
        origin = self.origin(carried.source)
        constant = origin.constants.get(carried.column)
        if constant is None:
            return dataclasses.replace(carried, source=origin.name)
        return int(constant) if carried.is_number and constant.isdecimal() else constant

    def naming(self, case: Case, state: SetUp) -> Case:
        """The case's inputs that name a row, each made to name this state of it."""
        origin = self.origin(state.name)
        same_row = {path: each for path, each in carried_inputs(case).items() if self.origin(each.source) is origin}
        return Case({path: dataclasses.replace(each, source=state.name) for path, each in same_row.items()})

    def chain_of(self, case: Mapping[Path, Value]) -> Chain:
        """All that must run before the case: first what makes rows, then what changes their state."""
        is_late: dict[str, bool] = {}
        inputs: dict[Path, Value] = {}

        def visit(name: str) -> bool:
            if name not in is_late:
                set_up = self._set_ups[name]
                needs_late = [visit(need) for need in set_up.needs]
                is_late[name] = any(needs_late) or bool(set_up.previous)
                for action in set_up.actions:
                    inputs.update(action.case if isinstance(action, Send) else {})
            return is_late[name]

        for name in named_in(case):
            visit(name)
        inputs = {path: value for path, value in {**inputs, **case}.items() if is_earlier(path)}
        chain: dict[str, Planned] = {}

        def add(name: str) -> None:
            if name not in chain:
                for need in self._set_ups[name].needs:
                    add(need)
                prefix = earlier(name, ())
                changed = {path[len(prefix) :]: value for path, value in inputs.items() if path[:2] == prefix}
                chain[name] = Planned(self._set_ups[name], Case(changed))

        for name in sorted((name for name in self._set_ups if name in is_late), key=is_late.__getitem__):
            add(name)
        return tuple(chain.values())

    def in_state(self, row: SetUp, state: SetUp) -> SetUp:
        """The set-up that brings another row into a state of the usual one."""
        usual = self.origin(state.name)
        if state is usual or row is usual:
            return row if state is usual else state
        if (row.name, state.name) not in self._copies:
            previous = self.in_state(row, self._set_ups[state.previous])
            renamed = {state.previous: previous.name, usual.name: row.name}
            if usual.owner and row.owner:
                renamed.setdefault(usual.owner, row.owner)
            copy = dataclasses.replace(
                state,
                name=self.free_name(f"{state.name} of {row.name}"),
                actions=tuple(_renamed(each, renamed) if isinstance(each, Send) else each for each in state.actions),
                previous=previous.name,
                owner=row.owner,
                like=state.name,
            )
            self._copies[row.name, state.name] = self.put(copy)
        return self._copies[row.name, state.name]


def _renamed(action: Send, names: Mapping[str, str]) -> Send:
    values = dict(action.case)
    for path, value in values.items():
        if isinstance(value, Carried) and value.source in names:
            values[path] = dataclasses.replace(value, source=names[value.source])
    return Send(action.endpoint, Case(values))
