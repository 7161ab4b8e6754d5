"""Walks the state machine of each table's usual row: which requests move it on, and from where."""

from collections.abc import Iterator, Sequence

from autotest.model.schema import Column, ColumnKind, Row, RowChange
from autotest.search.core.case import Carried, Case, Path, Slot, Value
from autotest.search.flows import names
from autotest.search.flows.rows import add_side_rows
from autotest.search.flows.runner import FlowRunner, Flows, FlowTrial
from autotest.search.flows.set_ups import Send, SetUp, carried_inputs
from autotest.search.flows.world import World
from autotest.search.inputs.kinds import ValueKind
from autotest.search.words import words_of

_MOST_STATES = 7  # of one table; each gets a test with every endpoint that the state matters to
_HIGHEST_STATUS = 2
_MOST_INPUTS_OF_A_TRANSITION = 4  # a request with more is an update of data, even if it sets a status too

_State = tuple[tuple[str, str | None], ...] | None  # the columns that say which state a row is in; None once deleted


def add_states(flows: Flows, runners: Sequence[FlowRunner]) -> None:
    """Sends each succeeding request that changes a row's state in every state that is known, until none is new."""
    world = flows.world
    moves: dict[str, list[tuple[FlowRunner, Case]]] = {}
    for runner in runners:
        if runner.endpoint in world.succeeding:
            usual = runner.around(world.usual[runner.endpoint])
            for case in _with_each_status(usual):
                if path := changes_state(usual, usual.attempt(case)):
                    link = usual.usual[path]
                    assert isinstance(link, Carried)
                    moves.setdefault(world[link.source].table, []).append((usual, case))
    for table, ways in moves.items():
        _walk(world, world.rows[table][0], ways)


def changes_state(runner: FlowRunner, trial: FlowTrial) -> Path | None:
    """The input that names a table's usual row, if the request changed that row's state."""
    world = runner.world
    for path, value in carried_inputs(runner.whole(trial.case)).items():
        if trial.is_success:
            origin = world.origin(value.source)
            change = _change_of(world, origin, trial) if [origin] == world.rows.get(origin.table, [])[:1] else None
            if change and _state(world, change.table, change.before) != _state(world, change.table, change.after):
                return path
    return None


def _walk(world: World, origin: SetUp, ways: Sequence[tuple[FlowRunner, Case]]) -> None:
    states = world.states.setdefault(origin.table, [])
    seen = {_state(world, origin.table, each.row or None) for each in (origin, *states)}
    pending = [origin, *states]
    for current in pending:
        for runner, case in () if current.is_deletion else ways:
            trial = runner.attempt(Case({**case, **world.naming(runner.usual, current)}))
            change = _change_of(world, origin, trial) if trial.is_success else None
            if (
                change is None
                or len(states) >= _MOST_STATES
                or (state := _state(world, origin.table, change.after)) in seen
            ):
                continue
            seen.add(state)
            phrase = _phrase(world, change)
            set_up = SetUp(
                name=world.free_name(_name(origin, phrase)),
                actions=(Send(runner.endpoint, runner.whole(trial.case)),),
                table=origin.table,
                previous=current.name,
                phrase=phrase,
                row=change.after or {},
                owner=origin.owner,
            )
            states.append(world.put(set_up))
            pending.append(set_up)
            add_side_rows(world, set_up, trial)


def _with_each_status(runner: FlowRunner) -> Iterator[Case]:
    slots = [slot for slot in runner.request_slots(Case()) if slot.options]
    if len(slots) > _MOST_INPUTS_OF_A_TRANSITION:
        return
    yield Case()
    for slot in filter(_is_status_input, slots):
        valid = [each.value for each in slot.options if not each.is_mistake and not each.violates]
        yield from (Case({slot.path: value}) for value in valid[:_MOST_STATES] if _may_be_status(value))


def _may_be_status(value: Value) -> bool:
    """Of the numbers that the search tries, only the smallest are likely to mean something."""
    return isinstance(value, str) or (isinstance(value, int) and 0 <= value <= _HIGHEST_STATUS)


def _is_status_input(slot: Slot) -> bool:
    return names.is_status(slot.label) and slot.kind is not ValueKind.TEXT


def _change_of(world: World, origin: SetUp, trial: FlowTrial) -> RowChange | None:
    made = trial.prepared.made.get(origin.name) if trial.prepared else None
    for change in trial.changes if made and made.key else ():
        if made and change.table == origin.table and world.tables.key_of(change.table, change.before or {}) == made.key:
            return change
    return None


def _state(world: World, table: str, row: Row | None) -> _State:
    if row is None:
        return None
    state = []
    references = world.tables.references(table)
    for column in world.tables[table].columns:
        value = row.get(column.name)
        if column.kind is ColumnKind.BOOLEAN or names.is_status(column.name):
            state.append((column.name, value))
        elif column.is_nullable and (column.name in references or _marks_an_event(column)):
            state.append((column.name, value and "set"))
    return tuple(state)


def _marks_an_event(column: Column) -> bool:
    return column.kind is ColumnKind.TIMESTAMP and names.marks_an_event(column.name)


def _name(origin: SetUp, phrase: str) -> str:
    """As in "paid order" and "order with its courier"."""
    verb, _, rest = phrase.partition(" ")
    return f"{origin.name} with {rest}" if verb == "has" else f"{rest} {origin.name}"


def _phrase(world: World, change: RowChange) -> str:
    after = _state(world, change.table, change.after)
    if after is None:
        return "was deleted"
    changed = [each for each in after if each not in (_state(world, change.table, change.before) or ())] or list(after)
    column, value = min(changed, key=lambda each: not names.is_status(each[0]))
    subject = words_of(column).removeprefix("is ").removesuffix(" at")
    if column in world.tables.references(change.table):
        return f"has {'its' if value else 'no'} {subject.removesuffix(' id')}"
    if value in ("true", "set", "false", None):
        return f"is {subject}" if value in ("true", "set") else f"is not {subject}"
    return f"has {subject} {value}" if not value or not value[0].isalpha() else f"is {words_of(value) or value}"
