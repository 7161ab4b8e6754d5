"""Reads back what a request has stored: through an endpoint where one shows it, and otherwise from the table."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autotest.jvm.classes import InstructionKind
from autotest.jvm.protocol import RunOptions
from autotest.model.expressions import Expression, Helper
from autotest.model.schema import ColumnKind, Row, RowChange
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.core.case import Carried, Case, Shape
from autotest.search.flows import names
from autotest.search.flows.chains import Made, Prepared
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import WHO, Send, background, named_in
from autotest.search.name_guesses import is_bookkeeping

_MOST_READS = 2
_MOST_STORED_ROWS = 3
_MOST_STORED_VALUES = 6
_UNASSERTED_COLUMNS = (ColumnKind.JSON, ColumnKind.BINARY, ColumnKind.TIMESTAMP)


@dataclass(frozen=True, slots=True)
class ReadBack:
    """A request that shows a changed row."""

    runner: FlowRunner
    case: Case
    table: str
    before: FlowTrial | None  # its answer before the request under test, if the row was there


@dataclass(slots=True)
class Effects:
    """How one case's effect is read. It is planned on the case's first run, and followed in each replay."""

    created_table: str = ""  # of the new row that the test needs the key of
    created_name: str = ""
    reads: list[ReadBack] = field(default_factory=list)

    @property
    def filling_caches(self) -> list[ReadBack]:
        """The reads that also come before the request, since only then does a cache that is left stale show."""
        return [each for each in self.reads if each.before and each.before.is_success and _may_cache(each.runner)]

    def with_created(self, runner: FlowRunner, trial: FlowTrial) -> Prepared:
        """The trial's chain, and its new row as if a set-up had made that."""
        assert trial.prepared is not None
        for change in trial.changes:
            if change.table == self.created_table and change.before is None and change.after:
                key = runner.world.tables.key_of(change.table, change.after)
                return trial.prepared.having(self.created_name, Made(key, change.after))
        return trial.prepared


def plan_effects(runner: FlowRunner, trial: FlowTrial) -> Effects:
    """Call it while the database is as the trial left it. It leaves the database in another state."""
    effects = Effects()
    if not trial.is_success or not trial.changes or trial.prepared is None:
        return effects
    world = runner.world
    changes = sorted(trial.changes, key=lambda each: _rank(runner, each.table))
    created = next((each for each in changes if each.before is None and world.tables.key_column(each.table)), None)
    if created and created.table in world.readers:
        effects.created_table = created.table
        effects.created_name = names.camel_case(f"new {world.tables.noun(created.table)}")
    prepared = effects.with_created(runner, trial)
    candidates = [read for change in changes for read in _ways_to_read(runner, trial, change, prepared)]
    afterwards = [read.runner.send(read.case, prepared, RunOptions()) for read in candidates]
    runner.flows.chains.enter(world.chain_of(runner.whole(trial.case)))
    for read, after in zip(candidates, afterwards, strict=True):
        if after is None or not after.is_usable or any(read.table == each.table for each in effects.reads):
            continue
        before = read.runner.send(read.case, trial.prepared, RunOptions(in_detail=True))
        is_different = not before or before.behaviour != after.behaviour or before.response.body != after.response.body
        if is_different and (after.is_success or (before and before.is_success and after.has_entered)):
            effects.reads.append(dataclasses.replace(read, before=before))
    del effects.reads[_MOST_READS:]
    if all(read.table != effects.created_table for read in effects.reads):
        effects.created_table = ""
    return effects


def stored_checks(
    runner: FlowRunner, literals: LiteralWriter, replays: Sequence[Sequence[RowChange]], shown: set[str]
) -> Iterator[tuple[str, Expression]]:
    """Assertions on the changed rows, with their tables. The rows have placeholders, and `shown` are read back."""
    in_order = [sorted(changes, key=lambda each: _rank(runner, each.table)) for changes in replays]
    if len({tuple(each.table for each in changes) for changes in in_order}) > 1:
        return
    for versions in list(zip(*in_order, strict=True))[:_MOST_STORED_ROWS]:
        change = versions[0]
        row = change.after or change.before or {}
        stable = _stable_values(runner, literals, change.table, [each.after or each.before or {} for each in versions])
        key = runner.world.tables[change.table].primary_key
        identity = {column: value for column, value in stable.items() if column in key}
        changed = {
            column: value for column, value in stable.items() if (change.before or {}).get(column) != row[column]
        }
        if change.after is None and identity:
            yield change.table, _assertion("assertNotStored", change.table, identity)
        elif change.after and changed and not {*map(_plain, changed.values())} <= shown:
            yield change.table, _assertion("assertStored", change.table, {**identity, **changed})


def _may_cache(runner: FlowRunner) -> bool:
    classes = (runner.context.catalog.find(name) for name in runner.handler.reach.classes | _called_classes(runner))
    found = [info for info in classes if info]
    marked = [*(info.annotations for info in found), *(each.annotations for info in found for each in info.methods)]
    return any(annotations.has("Cacheable") for annotations in marked)


def _called_classes(runner: FlowRunner) -> set[str]:
    """A repository has no code to reach, and may still cache."""
    calls = runner.handler.reach.instructions(InstructionKind.CALL)
    return {call.owner for call in calls if runner.context.catalog.owns(call.owner)}


def _plain(value: str) -> str:
    """A number as JSON spells it."""
    return value.rstrip("0").removesuffix(".") if value.replace(".", "", 1).isdecimal() and "." in value else value


def _stable_values(runner: FlowRunner, literals: LiteralWriter, table: str, rows: Sequence[Row]) -> dict[str, str]:
    values = {}
    for column in runner.world.tables[table].columns:
        value = rows[0].get(column.name)
        is_private = names.is_password(column.name) or is_bookkeeping(names.camel_case(column.name))
        if value is None or is_private or column.kind in _UNASSERTED_COLUMNS or not literals.is_stable(value):
            continue
        if all(row.get(column.name) == value for row in rows):
            values[column.name] = value
    return values


def _assertion(name: str, table: str, values: dict[str, str]) -> Expression:
    pairs = list(values.items())[:_MOST_STORED_VALUES]
    return Helper(name, (table, *(part for pair in pairs for part in pair)), None)


def _rank(runner: FlowRunner, table: str) -> tuple[int, str]:
    related = runner.links.related
    return related.index(table) if table in related else len(related), table


def _ways_to_read(runner: FlowRunner, trial: FlowTrial, change: RowChange, prepared: Prepared) -> Iterator[ReadBack]:
    """The table's reader, as each caller that the test has anyway."""
    world = runner.world
    key = world.tables.key_of(change.table, change.after or change.before or {})
    in_table = (name for name in prepared.made if name not in world or world[name].table == change.table)
    source = next((name for name in in_table if key and prepared.made[name].key == key), None)
    if source is None:
        return
    yield from _signing_in_again(runner, trial, change, source)
    reader = world.readers.get(change.table)
    if reader is None:
        return
    usual = world.usual[reader.endpoint]
    link = usual[reader.path]
    assert isinstance(link, Carried)
    values = {path: value for path, value in usual.items() if path != background(str(path[-1]))}
    values[reader.path] = dataclasses.replace(link, source=source)
    callers = [Carried(each.name) for each in (runner.caller_of(trial.case), *world.people) if each]
    is_own_row = reader.path == WHO
    if is_own_row and not (source in world and world[source].person):
        return
    for caller in [values[WHO]] if is_own_row else dict.fromkeys((usual.get(WHO, Shape.ABSENT), *callers)):
        case = Case({**values, WHO: caller})
        if all(name in prepared.made for name in named_in(case)):
            yield ReadBack(runner.flows.runner(reader.endpoint), case, change.table, None)


def _signing_in_again(runner: FlowRunner, trial: FlowTrial, change: RowChange, source: str) -> Iterator[ReadBack]:
    """Only that shows a new password."""
    set_up = runner.world.get(source)
    sign_in = set_up.actions[-1] if set_up and set_up.person and len(set_up.actions) > 1 else None
    before, after = change.before or {}, change.after or {}
    if not isinstance(sign_in, Send) or not any(
        names.is_password(each) and before.get(each) != after[each] for each in after
    ):
        return
    sender = runner.flows.runner(sign_in.endpoint)
    passwords = [slot for slot in runner.request_slots(trial.case) if names.is_password(slot.label)]
    for new in sorted(passwords, key=lambda slot: not names.is_new_password(slot.label))[:1]:
        inputs = [slot.path for slot in sender.request.slots(sign_in.case) if names.is_password(slot.label)]
        case = Case({**sign_in.case, **dict.fromkeys(inputs, trial.case.value_of(new))})
        yield ReadBack(sender, case, change.table, None)
