"""The cases of an endpoint that reads several rows: each filter, two together, the order and the pages."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autotest.model.schema import ColumnKind
from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Carried, Case, Path, Shape, Slot, Value, shown
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.flows import names
from autotest.search.flows.known_values import gist
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import SetUp, json_texts
from autotest.search.inputs.kinds import NUMBER_KINDS, Place, ValueKind
from autotest.search.words import words_of

_MOST_FILTERS = 8
_MOST_TESTS_OF_A_FILTER = 3
_MOST_COLUMNS = 6  # that are tried for a filter whose name fits none
_PAGE_SIZE = 2
_PAGES = 2
_SHORTEST_FRAGMENT = 3
_NUMBER_COLUMNS = (ColumnKind.INTEGER, ColumnKind.DECIMAL)


class _Filter(NamedTuple):
    """A value that narrows or reorders the answer."""

    slot: Slot
    value: Value
    condition: Condition
    result: object


def query_cases(runner: FlowRunner, full: FlowTrial, empty: FlowTrial, rows: Sequence[SetUp]) -> Iterator[Chosen]:
    """`full` is the case with all the `rows`, and `empty` that with none of them."""
    slots = [slot for slot in query_inputs(runner, full.case) if not _is_paging(slot) and not _names_a_row(slot)][
        :_MOST_FILTERS
    ]
    filters = [
        each
        for slot in slots
        for each in itertools.islice(_filters(runner, slot, full, empty, rows), _MOST_TESTS_OF_A_FILTER)
    ]
    for each in filters:
        yield Chosen(runner.attempt(full.case.changed(each.slot, each.value)), Purpose.NOTABLE, (each.condition,))
    for one, other in itertools.combinations((each for each in filters if not names.is_sort(each.slot.label)), 2):
        if one.slot != other.slot and one.result != other.result:
            trial = runner.attempt(full.case.changed(one.slot, one.value).changed(other.slot, other.value))
            yield Chosen(trial, Purpose.NOTABLE, (one.condition, other.condition))
            break
    yield from _pages(runner, full)


def _filters(
    runner: FlowRunner, slot: Slot, full: FlowTrial, empty: FlowTrial, rows: Sequence[SetUp]
) -> Iterator[_Filter]:
    all_or_nothing = (gist(runner, full), gist(runner, empty))
    for column, values in _values_by_column(runner, slot, rows, full):
        for value in values:
            trial = runner.attempt(full.case.changed(slot, value))
            if trial.is_success and (result := gist(runner, trial)) not in all_or_nothing:
                wording = f"matches a stored {words_of(column)}" if column else f"is {shown(value)}"
                if column and names.same_name(column, slot.label):
                    wording = "matches some of the rows"
                yield _Filter(slot, value, Condition(f"{slot.label} {wording}", slot), result)
                break


def query_inputs(runner: FlowRunner, case: Case) -> list[Slot]:
    slots = runner.request_slots(case)
    return [each for each in slots if each.kind is not ValueKind.SHAPE and each.path[0] != Place.HEADER]


def asks_for_a_page(runner: FlowRunner, case: Case) -> bool:
    """Whether it changes the usual request's paging, so that the answer may leave rows out."""
    return any(_is_paging(slot) and slot.path in case for slot in query_inputs(runner, case))


def from_first_page(runner: FlowRunner) -> Case:
    """The usual request, but for page 0 where its own page is empty and that one is not."""
    first = Case({each.path: 0 for each in query_inputs(runner, Case()) if names.is_page_number(each.label)})
    usual, trial = runner.attempt(Case()), runner.attempt(first)
    return runner.whole(first) if trial.is_success and items_in(trial) and not items_in(usual) else runner.usual


def matching_values(runner: FlowRunner, row: SetUp) -> Iterator[dict[Path, Value]]:
    """Ways to make the usual request ask for this row, for an endpoint whose filter cannot be left out."""
    slots = [each for each in query_inputs(runner, Case()) if not isinstance(each.default, Carried | Shape)]
    first_page: dict[Path, Value] = {each.path: 0 for each in slots if names.is_page_number(each.label)}
    if first_page:
        yield first_page
    for slot in slots:
        if slot.kind in (ValueKind.TEXT, ValueKind.ENUM) and not _is_paging(slot) and not names.is_sort(slot.label):
            for column in _columns_for(runner, slot, row)[:2]:
                yield {slot.path: row.row[column] or ""}


def _values_by_column(
    runner: FlowRunner, slot: Slot, rows: Sequence[SetUp], full: FlowTrial
) -> Iterator[tuple[str, Sequence[Value]]]:
    """Of each list, the first value that narrows the answer gets a test. Texts come with the column that has them."""
    if names.is_sort(slot.label):
        members = [path.rpartition(".")[2] for path, _ in json_texts(full.response.body) if "[0]." in path]
        yield "", [name for name in dict.fromkeys(members) if name != "id"][:_MOST_COLUMNS]
        return
    valid = [each.value for each in slot.options if not (each.is_mistake or each.violates or each.is_notable)]
    if slot.kind in (ValueKind.ENUM, ValueKind.BOOLEAN) or "dir" in slot.label.lower():
        yield (
            "",
            [*(each for each in valid if each is not Shape.ABSENT), *(["asc"] if slot.kind is ValueKind.TEXT else [])],
        )
        return
    if named := [each for each in valid if isinstance(each, Carried) and not each.column]:
        yield "", named
        return
    for column in _columns_for(runner, slot, rows[0]):
        stored = [text for row in rows if (text := row.row.get(column))]
        if slot.kind in NUMBER_KINDS:
            # The middle one first: it has a row on each side, and one exactly at the limit.
            numbers = sorted({float(text) for text in stored})
            ordered = [*numbers[len(numbers) // 2 :], *numbers[: len(numbers) // 2]]
            yield "", [int(each) if slot.kind is ValueKind.INTEGER else each for each in ordered]
        else:
            text = stored[1 % len(stored)]
            fragment = text[1:] if len(text) > _SHORTEST_FRAGMENT else text
            yield column, list(dict.fromkeys((fragment.swapcase(), fragment, text.swapcase(), text[:-1], text)))


def _columns_for(runner: FlowRunner, slot: Slot, row: SetUp) -> list[str]:
    """Those that are named like the input, or else all of its kind."""
    kinds = _NUMBER_COLUMNS if slot.kind in NUMBER_KINDS else (ColumnKind.TEXT,)
    if slot.kind not in (*NUMBER_KINDS, ValueKind.TEXT, ValueKind.ENUM):
        return []
    table = runner.world.tables[row.table]
    columns = [
        each.name
        for each in table.columns
        if each.kind in kinds and row.row.get(each.name) and not names.is_password(each.name)
        if each.name not in table.primary_key and each.name not in runner.world.tables.references(row.table)
    ]
    wanted = "".join(names.nouns(slot.label))
    alike = [name for name in columns if (own := "".join(names.nouns(name))) in wanted or wanted in own.split()]
    return alike or [name for name in columns if name in row.constants][:_MOST_COLUMNS]


def _pages(runner: FlowRunner, full: FlowTrial) -> Iterator[Chosen]:
    slots = query_inputs(runner, full.case)
    size = next((each for each in slots if names.is_page_size(each.label)), None)
    page = next((each for each in slots if names.is_page_number(each.label)), None)
    if size is None or not any(f"[{_PAGE_SIZE}]" in path for path, _ in json_texts(full.response.body)):
        return
    small = full.case.changed(size, _as_input(size, _PAGE_SIZE))
    is_small = Condition(f"{size.label} is {_PAGE_SIZE}", size)
    if page is None:
        yield Chosen(runner.attempt(small), Purpose.NOTABLE, (is_small,))
        return
    pages: dict[object, Chosen] = {}
    for number in (0, _PAGE_SIZE) if "offset" in page.label.lower() else (0, 1, 2):
        trial = runner.attempt(small.changed(page, _as_input(page, number)))
        if trial.is_success:  # where pages count from 1, page 0 is refused or the same
            pages[items_in(trial)] = Chosen(
                trial, Purpose.NOTABLE, (Condition(f"{page.label} is {number}", page), is_small)
            )
    yield from list(pages.values())[:_PAGES]


def items_in(trial: FlowTrial) -> tuple[str, ...]:
    return tuple(text for path, text in json_texts(trial.response.body) if "[" in path)


def _as_input(slot: Slot, number: int) -> Value:
    return number if slot.kind in NUMBER_KINDS else str(number)


def _names_a_row(slot: Slot) -> bool:
    """As the id in a path does. An id in a body may be a filter."""
    return isinstance(slot.default, Carried) and slot.path[0] == Place.PATH


def _is_paging(slot: Slot) -> bool:
    return names.is_page_size(slot.label) or names.is_page_number(slot.label)
