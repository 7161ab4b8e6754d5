"""Makes set-ups for rows: from the request that stored one, from a seed row, or with an insert."""

from collections.abc import Callable, Mapping

from autotest.model.schema import Column, ColumnKind, Row
from autotest.search import name_guesses
from autotest.search.core.case import Carried, Case
from autotest.search.example_ids import UUID
from autotest.search.examples import example_number, example_text, example_truth, lies_ahead
from autotest.search.flows import names
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import Cell, Find, Insert, Reading, Send, SetUp, Source, json_texts
from autotest.search.flows.variants import varied_text
from autotest.search.flows.world import World

_INSERTED_KEY = 90_001  # for a key that the server does not generate
_SHORTEST_LOGIN = 3
_EXAMPLES = {
    ColumnKind.DATE: "2019-06-2{}",
    ColumnKind.TIME: "08:1{}:00",
    ColumnKind.TIMESTAMP: "2019-06-2{} 08:15:00",
    ColumnKind.UUID: UUID[:-1] + "{}",
    ColumnKind.JSON: "{{}}",
}


def inserted_by(trial: FlowTrial) -> dict[str, Row]:
    """The first new row of each table."""
    rows: dict[str, Row] = {}
    for change in trial.changes:
        if change.before is None and change.after is not None:
            rows.setdefault(change.table, change.after)
    return rows


def sent_columns(runner: FlowRunner, trial: FlowTrial, row: Row) -> dict[str, str]:
    """The columns that hold a value of the request as it was sent."""
    case = runner.whole(trial.case)
    sent = {str(case.value_of(slot)) for slot in runner.request.slots(case)}
    return {column: value for column, value in row.items() if value is not None and value in sent}


def created_row(runner: FlowRunner, trial: FlowTrial, table: str, name: str, phrase: str = "") -> SetUp:
    """The set-up that repeats a trial which stored a row in the table."""
    world = runner.world
    row = inserted_by(trial)[table]
    case = runner.whole(trial.case)
    constants = sent_columns(runner, trial, row)
    key_column = world.tables.key_column(table)
    if key_column and key_column.name in constants and not key_column.has_default:
        constants[""] = constants[key_column.name]
    return SetUp(
        name=name,
        actions=(Send(runner.endpoint, case),),
        table=table,
        phrase=phrase,
        key=key_reading(world, trial, table, row, constants),
        row=row,
        constants=constants,
        owner=owner_of(world, trial, table, row),
    )


def add_side_rows(world: World, set_up: SetUp, trial: FlowTrial) -> None:
    """Makes set-ups for the rows that a set-up's trial stored along with its own, such as an order's lines."""
    for table, row in inserted_by(trial).items():
        column = next((name for name, to in world.tables.references(table).items() if to == set_up.table), None)
        if column and table not in world.rows:
            finding = Find(table, column, Carried(set_up.name))
            name = world.free_name(world.tables.noun(table))
            world.rows[table] = [world.put(SetUp(name, (finding,), table, row=row, owner=set_up.owner))]


def key_reading(world: World, trial: FlowTrial, table: str, row: Row, constants: Mapping[str, str]) -> Reading | None:
    """How a test learns the new row's key, as a client would if that is possible. None if it need not, or cannot."""
    column = world.tables.key_column(table)
    key = world.tables.key_of(table, row)
    if column is None or key is None or "" in constants:
        return None
    paths = [path for path, text in json_texts(trial.response.body) if text == key]
    if paths:
        return Reading(Source.JSON, next((path for path in paths if path.lower().endswith("id")), paths[0]))
    if (trial.response.headers.get("Location") or trial.response.redirect or "").endswith(f"/{key}"):
        return Reading(Source.LOCATION)
    if column.kind is ColumnKind.INTEGER:
        return Reading(Source.NEWEST)
    texts = [each.name for each in world.tables[table].columns if each.kind is ColumnKind.TEXT]
    telling = [name for name in texts if name in constants and not names.must_not_vary(name)]
    return Reading(Source.COLUMN, telling[0]) if telling else Reading(Source.NEWEST)


def owner_of(world: World, trial: FlowTrial, table: str, row: Row) -> str:
    """The person whom the row refers to, itself or through a row that it belongs to."""
    assert trial.prepared is not None
    references = world.tables.references(table)
    owners = []
    for name, made in trial.prepared.made.items():
        set_up = world[name]
        refers_to_it = any(row[column] == made.key for column, target in references.items() if target == set_up.table)
        if set_up.person:
            logins = [set_up.person.login] if len(set_up.person.login) >= _SHORTEST_LOGIN else []
            is_noted = any(value in logins for column, value in row.items() if not name_guesses.is_bookkeeping(column))
            if (made.key and refers_to_it) or is_noted:
                return name
        elif made.key and refers_to_it and set_up.owner:
            owners.append(set_up.owner)
    return next(iter(owners), "")


def found_row(world: World, table: str, row: Row, all_rows: list[Row], name: str, phrase: str) -> SetUp | None:
    """The set-up for a seed row. A key that is no number may be drawn anew for each database, so it is looked up."""
    described = world.tables[table]
    key = world.tables.key_column(table)
    stable = [each.name for each in described.columns if each.kind in (ColumnKind.TEXT, ColumnKind.INTEGER)]
    constants = {column: value for column in stable if (value := row[column]) is not None}
    if key and key.kind is ColumnKind.INTEGER:
        constants[""] = constants[key.name]
        column: str | None = key.name
    else:
        own = [each for each in constants if sum(other[each] == row[each] for other in all_rows) == 1]
        column = next((each for each in own if not key or each != key.name), next(iter(own), None))
        if key and column == key.name:
            constants[""] = constants[key.name]
    if column is None:
        return None
    return SetUp(name, (Find(table, column, constants[column]),), table, phrase=phrase, row=row, constants=constants)


def insert_for(
    world: World, table: str, number: int, parent: Callable[[str], SetUp | None], given: Mapping[str, Cell]
) -> Insert | None:
    """A plausible row with the `given` values. `parent` gives a row of another table. None if one is lacking."""
    references = world.tables.references(table)
    described = world.tables[table]
    values = dict(given)
    for column in described.columns:
        is_needed = not column.is_nullable or column.name in described.primary_key
        if column.name in values or column.has_default:
            continue
        if target := references.get(column.name):
            row = parent(target) if target != table else None
            if row is not None:
                values[column.name] = Carried(row.name)
            elif is_needed:
                return None
        elif (value := _example(world, table, column, number, is_needed)) is not None:
            values[column.name] = value
    return Insert(table, tuple(values.items()))


def inserted_row(world: World, insert: Insert, name: str, phrase: str = "") -> SetUp:
    constants = {column: cell for column, cell in insert.values if isinstance(cell, str)}
    key = world.tables.key_column(insert.table)
    if key and key.name in constants:
        constants[""] = constants[key.name]
    parents = [world[cell.source] for _, cell in insert.values if isinstance(cell, Carried)]
    owners = [each.name if each.person else each.owner for each in parents]
    owner = next(filter(None, owners), "")
    return SetUp(name, (insert,), insert.table, phrase=phrase, row=constants, constants=constants, owner=owner)


def needing(set_up: SetUp) -> Case:
    """A case whose chain ends in the set-up."""
    return Case({("row",): Carried(set_up.name)})


def _example(world: World, table: str, column: Column, number: int, is_needed: bool) -> str | None:
    name = names.camel_case(column.name)
    is_key = world.tables[table].primary_key == (column.name,)
    if constants := world.tables.constants(table, column):
        return constants[0] if column.kind is not ColumnKind.INTEGER else "0"
    if column.kind is ColumnKind.BOOLEAN:
        return str(example_truth(name)).lower()
    if column.kind in (ColumnKind.INTEGER, ColumnKind.DECIMAL):
        if is_key:
            return str(_INSERTED_KEY + number)
        step = 0 if names.must_not_vary(name) or name_guesses.is_identifier(name) else number
        return str(example_number(name, is_stored=True) + step)
    if column.kind is ColumnKind.TEXT:
        if is_key and name_guesses.is_identifier(name) and (column.size or 36) >= 36:
            return _EXAMPLES[ColumnKind.UUID].format(number)
        text = example_text(name, is_stored=False, owner=world.tables.noun(table))
        return (varied_text(text, number) if number and not names.must_not_vary(name) else text)[: column.size]
    if column.kind in _EXAMPLES and (is_needed or "creat" in column.name):
        example = _EXAMPLES[column.kind].format(number)
        return example.replace("2019", "2099") if lies_ahead(name) else example
    return None
