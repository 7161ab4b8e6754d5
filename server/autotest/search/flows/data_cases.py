"""The cases in which stored rows decide the answer. Coverage cannot find them, since the deciding code is a query."""

import itertools
from collections.abc import Iterator

from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Carried, Case, Path, Value
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.core.variations import steered_variations
from autotest.search.examples import PASSWORD, WRONG_PASSWORD
from autotest.search.flows import names
from autotest.search.flows.known_values import compared_in, gist
from autotest.search.flows.periods import edges, same_dates, shortest_period
from autotest.search.flows.queries import items_in, matching_values, query_cases
from autotest.search.flows.rows import needing
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.set_ups import Send, SetUp, carried_inputs, with_rows
from autotest.search.flows.slots import row_phrase
from autotest.search.flows.variants import UPDATED, varied_text
from autotest.search.inputs.kinds import ValueKind
from autotest.search.name_guesses import plural_of

_MOST_TABLES = 2  # that get cases, of those that matter to an endpoint
_MOST_STEERED = 30  # cases in search of the limit that a stored row moves


class DataCases:
    """Finds them around an endpoint's usual case, which must succeed."""

    def __init__(self, runner: FlowRunner) -> None:
        self._runner = runner
        self._world = runner.world
        self._usual = runner.run(Case(), in_detail=True)
        self._chain = {each.set_up.name for each in self._world.chain_of(runner.usual)}
        self._has_query_cases = False
        self.listed = ""  # what the usual case would list, if there were any; known after `find`
        self._listed_rows: list[SetUp] = []

    def find(self) -> list[Chosen]:
        chosen = [*self._in_each_state(), *self._collisions(), *self._look_ups(Case(), self._usual)]
        chosen += self._wrong_passwords()
        chosen += shortest_period(self._runner) if self._usual.changes else ()
        by_table = (list(self._beside_rows_of(table)) for table in self._runner.flow_slots.background_tables)
        for cases in itertools.islice(filter(None, by_table), _MOST_TABLES):
            chosen += cases
        return [each for each in chosen if each.trial.is_usable]

    def with_listed_rows(self, chosen: Chosen) -> Chosen:
        """An order or a filter shows nothing on an empty table."""
        trial = self._runner.attempt(chosen.trial.case)
        if not self.listed or not trial.is_success or items_in(trial) or not self._runner.budget.allows():
            return chosen
        filled = self._runner.attempt(with_rows(trial.case, *self._listed_rows))
        is_better = filled.is_success and items_in(filled) and not trial.bits & ~filled.bits
        return Chosen(filled, Purpose.MUTATION, chosen.conditions) if is_better else chosen

    def _in_each_state(self) -> Iterator[Chosen]:
        """Where the state of a row that the request names matters, each state gets a test."""
        runner = self._runner
        for slot in runner.request_slots(Case()):
            default = slot.default
            if not isinstance(default, Carried) or default.column.startswith("$"):
                continue
            origin = self._world.origin(default.source)
            values = [each.value for each in slot.options]
            states = [
                each for each in values if isinstance(each, Carried) and self._world.origin(each.source) is origin
            ]
            states = [each for each in states if not self._world[each.source].is_deletion]
            trials = [runner.attempt(self._world.naming(runner.usual, self._world[each.source])) for each in states]
            differing = [trial for trial in trials if trial.behaviour != self._usual.behaviour]
            for state, trial in zip(states, trials, strict=True):
                if trial in differing or (differing and runner.handler.is_changing):
                    yield Chosen(trial, Purpose.NOTABLE, (Condition.of(slot, state),))

    def _collisions(self) -> Iterator[Chosen]:
        """An update that gives a row the value that another one has, which a unique index may refuse."""
        runner = self._runner
        updated = [each.table for each in self._usual.changes if each.before and each.after]
        for table in dict.fromkeys(updated):
            other = next((each for each in self._world.rows.get(table, []) if each.name not in self._chain), None)
            for slot in runner.request_slots(Case()) if other else ():
                column = self._world.tables.column_named(table, slot.label)
                if other and column and slot.kind is ValueKind.TEXT and column.name in other.constants:
                    trial = runner.attempt(with_rows(Case({slot.path: other.constants[column.name]}), other))
                    if not trial.is_success:
                        wording = (
                            f"{slot.label} is that of {other.phrase or 'another ' + self._world.tables.noun(table)}"
                        )
                        yield Chosen(trial, Purpose.NOTABLE, (Condition(wording, slot),))

    def _look_ups(self, case: Case, found: FlowTrial) -> Iterator[Chosen]:
        """Where a text finds a stored row, whether it still does in other letters. The database may decide that."""
        runner = self._runner
        chain = self._world.chain_of(runner.whole(case))
        stored = {value for planned in chain for value in planned.set_up.constants.values()}
        for slot in runner.request_slots(case):
            value = case.value_of(slot)
            if slot.kind is not ValueKind.TEXT or value not in stored or str(value).swapcase() == value:
                continue
            unknown = runner.attempt(case.changed(slot, varied_text(str(value), UPDATED)))
            respelled = runner.attempt(case.changed(slot, str(value).swapcase()))
            if unknown.behaviour != found.behaviour and found.is_success:
                yield Chosen(unknown, Purpose.NOTABLE, (Condition(f"{slot.label} is unknown", slot),))
            if unknown.behaviour != found.behaviour == respelled.behaviour:
                wording = f"{slot.label} differs from a stored one only in case"
                yield Chosen(respelled, Purpose.NOTABLE, (Condition(wording, slot),))

    def _wrong_passwords(self) -> Iterator[Chosen]:
        """A library compares the hashes, so a wrong password may run no line that an unknown user does not."""
        for slot in self._runner.request_slots(Case()):
            if slot.default == PASSWORD and names.is_password(slot.label):
                trial = self._runner.attempt(Case().changed(slot, WRONG_PASSWORD))
                if not trial.is_success:
                    yield Chosen(trial, Purpose.NOTABLE, (Condition(f"{slot.label} is wrong", slot),))

    def _beside_rows_of(self, table: str) -> Iterator[Chosen]:
        rows = [each for each in self._world.rows[table] if each.name not in self._chain]
        if not rows or not self._runner.budget.allows():
            return
        first = self._world.rows[table][0]
        states = (
            [first, *(each for each in self._world.states.get(table, []) if not each.is_deletion)]
            if first in rows
            else [rows[0]]
        )
        starts: list[dict[Path, Value]] = [{}, same_dates(self._runner, rows[0])]
        if not self._usual.changes:
            starts += matching_values(self._runner, rows[0])
        for start in dict.fromkeys(map(Case, starts)):
            for state in states:
                if found := list(self._if_it_matters(start, state, states, rows)):
                    yield from found
                    return

    def _if_it_matters(self, start: Case, state: SetUp, states: list[SetUp], rows: list[SetUp]) -> Iterator[Chosen]:
        runner = self._runner
        # What the row itself needs, such as its parent, is there in both runs.
        needed = [each.set_up for each in self._world.chain_of(needing(state))]
        lacking = [each for each in needed if each.table != state.table and each.name not in self._chain]
        without = runner.run(with_rows(start, *lacking), in_detail=True) if start or lacking else self._usual
        beside = runner.run(with_rows(start, state), in_detail=True)
        is_same_look_up = not without.is_success and any(self._world[each].table == state.table for each in self._chain)
        if not beside.is_usable or (is_same_look_up and not self._usual.changes):
            return
        if not runner.handler.is_changing or not self._usual.changes:
            if beside.is_success and gist(runner, beside) != gist(runner, without):
                yield from self._reading(start, without, state, states, rows)
        elif (decided := self._decided_by(start, state, without, beside)) is not None:
            yield from self._writing(decided, state, states)

    def _reading(
        self, start: Case, empty: FlowTrial, state: SetUp, states: list[SetUp], rows: list[SetUp]
    ) -> Iterator[Chosen]:
        runner = self._runner
        world = self._world
        present: list[SetUp] = []
        for row in rows:
            candidate = world.in_state(row, state) if state.previous else row
            if runner.attempt(with_rows(start, *present, candidate)).is_success:
                present.append(candidate)
        if not present:
            return
        full = runner.run(with_rows(start, *present), in_detail=True)
        noun = world.tables.noun(state.table)
        if not self.listed and not start and not items_in(empty) and items_in(full):
            self.listed, self._listed_rows = noun, present
        what = f"there are several {plural_of(noun)}" if len(present) > 1 else f"there is {row_phrase(world, state)}"
        yield Chosen(full, Purpose.MUTATION, (Condition(what, runner.flow_slots.background_slot(state)),))

        # A second row stays as it is, so that the answer shows what is left out and what is not.
        control = with_rows(start, *present[1:2])
        in_states = [(each, runner.attempt(with_rows(control, each))) for each in states]
        if len({str(gist(runner, trial, with_texts=False)) for _, trial in in_states if trial.is_usable}) > 1:
            yield from (self._because_of(each, trial) for each, trial in in_states if each is not state)
        if not self._has_query_cases:  # the filters and pages are those of the first table that matters
            self._has_query_cases = True
            yield from query_cases(runner, full, empty, [world.origin(each.name) for each in present])
        yield from edges(runner, with_rows(start, state), state)

    def _decided_by(self, start: Case, state: SetUp, without: FlowTrial, beside: FlowTrial) -> Case | None:
        """A request that gets another answer with the row than without. Its limit may first have to be found."""
        runner = self._runner
        if gist(runner, beside) != gist(runner, without):
            return start
        usual = compared_in(without)
        operands = compared_in(beside)
        moved = [each for each in beside.observation.comparisons if usual.get(each.site) != operands[each.site]]
        slots = [*runner.request_slots(start), *runner.flow_slots.of_earlier_steps(runner.whole(start))]
        for case in itertools.islice(dict.fromkeys(steered_variations(start, slots, moved)), _MOST_STEERED):
            trial = runner.attempt(with_rows(case, state))
            if trial.is_usable and not trial.is_success and runner.attempt(case).is_success:
                return case
        return None

    def _writing(self, case: Case, state: SetUp, states: list[SetUp]) -> Iterator[Chosen]:
        runner = self._runner
        trials = [(each, runner.attempt(with_rows(case, each))) for each in states]
        matters = len({trial.behaviour for _, trial in trials if trial.is_usable}) > 1
        yield from (self._because_of(each, trial) for each, trial in trials if matters or each is state)
        yield from edges(runner, with_rows(case, state), state)
        yield from self._look_ups(with_rows(case, state), runner.attempt(with_rows(case, state)))
        # Rows like it that must not count: another user's, and one under another parent.
        for other in self._world.rows[state.table][3:] if not state.previous else ():
            if other.name not in self._chain and other.name not in names.PEOPLE:
                yield self._because_of(other, runner.attempt(with_rows(case, other)))

    def _because_of(self, row: SetUp, trial: FlowTrial) -> Chosen:
        world = self._world
        wording = f"there is {row_phrase(world, row)}"
        first = row.actions[0] if row.actions else None
        if isinstance(first, Send) and first.endpoint == self._runner.endpoint and not row.previous:
            if not trial.is_success and carried_inputs(first.case) == carried_inputs(self._runner.usual):
                wording = f"the same {world.tables.noun(row.table)} exists already"
        elif world.states.get(row.table) and row is world.rows[row.table][0]:
            wording = f"there is a new {world.tables.noun(row.table)}"
        return Chosen(trial, Purpose.NOTABLE, (Condition(wording, self._runner.flow_slots.background_slot(row)),))
