"""Looks for one request of an endpoint that succeeds, and has an effect if it is meant to have one."""

import contextlib
from collections.abc import Callable, Iterator

from autotest.model.schema import ColumnKind
from autotest.search.core.case import Carried, Case, Path, Shape, Slot, Value
from autotest.search.core.explorer import Explorer
from autotest.search.core.shrinking import shrink
from autotest.search.core.trial import Trial
from autotest.search.flows import names
from autotest.search.flows.links import Link
from autotest.search.flows.queries import from_first_page
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import WHO, SetUp
from autotest.search.flows.variants import UPDATED, as_far_as_accepted, variant, without_equal_values
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.options import GIVEN
from autotest.search.name_guesses import is_meant_to_be_open

_CASES_TO_SUCCEED = 150
_CASES_TO_HAVE_AN_EFFECT = 25  # many a POST only reads
_TURNED_AWAY = (401, 403)

RowsOf = Callable[[str], list[SetUp]]  # gives a table's rows, and makes them first if need be


def first_success(runner: FlowRunner, rows_of: RowsOf) -> tuple[Case, bool]:
    """Returns the request that got furthest, and whether it succeeds."""
    likely = _with_best_caller(runner, Case(dict(_likely_values(runner, rows_of))))
    start = _with_something_to_change(runner.around(likely))
    seeking = runner.around(start, seeks_success=True)
    explorer = Explorer(seeking, "")

    def has_effect(trial: Trial) -> bool:
        assert isinstance(trial, FlowTrial)
        return trial.is_success and bool(trial.changes or trial.calls or not runner.handler.is_changing)

    found = seeking.attempt(Case()) if has_effect(seeking.attempt(Case())) else None
    if found is None:
        seeking.tried.clear()
        for case in (Case(), *_guesses(seeking, rows_of)):
            explorer.offer(case)
        found = _search(explorer, has_effect)
    if found is None:
        # Once the handler runs, more code covered may only mean a worse request.
        return (start if seeking.attempt(Case()).has_entered else seeking.whole(explorer.furthest.case)), False
    is_as_good = has_effect if has_effect(found) else lambda trial: trial.is_success
    shrunk = shrink(seeking, found, Case(), is_as_good)
    return _with_telling_values(runner.around(seeking.whole(shrunk.case)), is_varied=start != likely), True


def _with_something_to_change(runner: FlowRunner) -> Case:
    """An update that sends what the row has already stores nothing."""
    usual = runner.attempt(Case())
    if not runner.handler.is_changing or not usual.is_success or usual.changes:
        return runner.usual
    trial = as_far_as_accepted(runner, Case(), variant(runner, UPDATED), lambda each: each.is_success)
    if trial and trial.changes:
        return runner.whole(trial.case)
    with_other_constants = (
        runner.attempt(Case().changed(slot, option.value))
        for slot in runner.request_slots(Case())
        for option in (slot.options if slot.kind is ValueKind.ENUM else ())
        if not option.is_mistake and not isinstance(option.value, Shape)
    )
    trial = next((each for each in with_other_constants if each.is_success and each.changes), None)
    return runner.whole(trial.case) if trial else runner.usual


def _search(explorer: Explorer, has_effect: Callable[[Trial], bool]) -> FlowTrial | None:
    runner = explorer.runner
    assert isinstance(runner, FlowRunner)
    found = explorer.search_until(lambda trial: trial.is_success, _CASES_TO_SUCCEED)
    if found and not has_effect(found):
        explorer.search_until(has_effect, runner.spent + _CASES_TO_HAVE_AN_EFFECT)
        found = next(filter(has_effect, runner.tried.values()), found)
    return runner.attempt(found.case) if found else None


def _likely_values(runner: FlowRunner, rows_of: RowsOf) -> Iterator[tuple[Path, Value]]:
    """Each id names a row, a filter is left out, and a text fits its column."""
    taken: dict[str, list[str]] = {}  # the inputs that name a row of each table
    objects: dict[Path, SetUp] = {}  # the row that a nested object stands for
    slots = [slot for slot in runner.request.slots(Case()) if slot.default is not Shape.ABSENT]
    for slot in sorted(slots, key=lambda each: not each.is_identifier):
        link = next((each for each in runner.links.of(slot) if each.is_likely), None)
        is_filter = not runner.handler.is_changing and _is_filter(slot) and not (link and _is_own_id(runner, link))
        if is_filter or (names.is_parent_id(slot.label) and slot.default and _may_be_missing(slot)):
            yield slot.path, Shape.ABSENT
        elif link and (rows := rows_of(link.table)):
            inputs = taken.setdefault(link.table, [])
            # `fromId` and `toId` name two rows, while `id` and `orderId` name the same.
            is_another = any(_is_other_party(slot.label, other) for other in inputs)
            inputs.append(slot.label)
            row = rows[1] if is_another and len(rows) > 1 else rows[0]
            if slot.path[0] == Place.BODY and len(slot.path) > 2 and slot.path[-1] == "id":
                objects[slot.path[:-1]] = row
            yield slot.path, link.to(row, slot)
        elif slot.path[:-1] in objects and slot.kind is ValueKind.TEXT:
            row = objects[slot.path[:-1]]
            if (column := runner.world.tables.column_named(row.table, str(slot.path[-1]))) and row.row.get(column.name):
                yield slot.path, Carried(row.name, column.name)
        elif (fitting := _fitting_text(runner, slot)) is not None:
            yield slot.path, fitting


def _is_filter(slot: Slot) -> bool:
    is_paging = names.is_page_number(slot.label) or names.is_page_size(slot.label)
    return slot.path[0] in (Place.QUERY, Place.FORM) and _may_be_missing(slot) and not is_paging


def _may_be_missing(slot: Slot) -> bool:
    return any(each.value is Shape.ABSENT and not each.is_mistake and not each.violates for each in slot.options)


def _is_own_id(runner: FlowRunner, link: Link) -> bool:
    return not link.column and link.table in runner.links.related[:1]


def _is_other_party(one: str, other: str) -> bool:
    words, others = set(names.nouns(one)), set(names.nouns(other))
    return not (words <= others or others <= words)


def _fitting_text(runner: FlowRunner, slot: Slot) -> str | None:
    tables = runner.world.tables
    table = next(iter(runner.links.related), None)
    column = tables.column_named(table, slot.label) if table and slot.kind is ValueKind.TEXT else None
    if table is None or column is None or not isinstance(slot.default, str):
        return None
    if allowed := tables.constants(table, column):
        return None if slot.default in allowed else allowed[0]
    if column.kind is ColumnKind.TEXT and column.size and len(slot.default) > column.size:
        return slot.default[: column.size]
    return None


def _with_best_caller(runner: FlowRunner, case: Case) -> Case:
    """The least trusted caller who gets furthest."""
    world = runner.world
    signed_in = [Case({**case, WHO: Carried(each.name)}) for each in world.people if each.name != names.PEOPLE[1]]
    is_open = not runner.handler.is_changing or is_meant_to_be_open(runner.endpoint.path)
    plain = runner.around(Case())
    trials = []
    for candidate in [case, *signed_in] if is_open else [*signed_in, case]:
        trials.append(plain.attempt(candidate))
        if trials[-1].is_success:
            return candidate

    def progress(trial: Trial) -> tuple[bool, bool, int]:
        code = str(trial.envelope.code) if trial.envelope else ""
        is_let_in = trial.status not in _TURNED_AWAY and code not in map(str, _TURNED_AWAY)
        return is_let_in, trial.has_entered, trial.bits.bit_count() if trial.has_entered else WHO in trial.case

    return max(trials, key=progress).case


def _guesses(runner: FlowRunner, rows_of: RowsOf) -> Iterator[Case]:
    """Changes of many inputs at once, which the explorer would take long to come upon."""
    named: dict[Path, Value] = {}
    given: dict[Path, Value] = {}
    used: list[str] = []
    for table in runner.links.related[:3]:
        rows_of(table)
    slots = runner.request_slots(Case())
    for slot in slots:
        if isinstance(slot.default, Carried):
            continue
        for link in runner.links.of(slot)[:1]:
            with contextlib.suppress(IndexError):
                rows = rows_of(link.table)
                is_another = any(_is_other_party(slot.label, other) for other in used) and len(rows) > 1
                named[slot.path] = link.to(rows[1 if is_another else 0], slot)
                used.append(slot.label)
        if slot.default is Shape.ABSENT and slot.kind is not ValueKind.SHAPE and slot.label != "id":
            given[slot.path] = next((each.value for each in slot.options if each.phrase == GIVEN), Shape.ABSENT)
    yield Case({slot.path: option.value for slot in slots for option in runner.flow_slots.tokens(slot)[:1]})
    yield Case({path: value for path, value in named.items() if path not in given})
    yield Case(given)
    yield Case({**given, **{path: value for path, value in named.items() if path in given}})


def _with_telling_values(runner: FlowRunner, is_varied: bool) -> Case:
    """No two inputs are equal, and an update sends other values than the row has."""
    usual = runner.attempt(Case())
    if not runner.handler.is_changing:
        return from_first_page(runner)
    tables = {change.table for change in usual.changes}
    only_updates = bool(tables) and all(change.before and change.after for change in usual.changes)
    is_update = runner.handler.verb in ("PUT", "PATCH") or only_updates

    def is_good(trial: FlowTrial) -> bool:
        return trial.is_success and tables <= {change.table for change in trial.changes}

    if is_update and not is_varied and (trial := as_far_as_accepted(runner, Case(), variant(runner, UPDATED), is_good)):
        runner = runner.around(runner.whole(trial.case))
    trial = as_far_as_accepted(runner, Case(), without_equal_values(runner), is_good)
    return runner.whole(trial.case) if trial else runner.usual
