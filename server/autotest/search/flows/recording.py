"""Makes a scenario of each chosen flow, from what holds in all of its replays."""

import copy
import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping, Sequence

from autotest.model.expressions import Call, Expression, Member, filled_in, integer, walk
from autotest.search.assertions.check_selection import checks_worth_writing, stable_checks, without_wording
from autotest.search.assertions.checks import JSON_TYPE_KINDS, Check, CheckKind
from autotest.search.assertions.json_paths import json_values
from autotest.search.assertions.mock_use import MockUse
from autotest.search.assertions.recording import outcome_of, reports_arbitrary_violation
from autotest.search.assertions.scenario import Verification
from autotest.search.assertions.verification_selection import verifications_worth_writing
from autotest.search.core.case import Case
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.flows.answers import answer_checks, lists_in_chance_order, shape_checks
from autotest.search.flows.effects import ReadBack, stored_checks
from autotest.search.flows.known_values import KnownValues
from autotest.search.flows.queries import asks_for_a_page
from autotest.search.flows.replays import FlowReplays, replay
from autotest.search.flows.rows import inserted_by, key_reading, sent_columns
from autotest.search.flows.runner import FlowRunner, FlowTrial
from autotest.search.flows.scenario import Assignment, Exchange, FlowScenario, Statement, Variable, WrittenSetUp
from autotest.search.flows.writing import Writer, key_variable

_RESPONSE = "response"
_MOST_CHECKS_OF_ITEMS = 8


def scenario_of(runner: FlowRunner, writer: Writer, chosen: Chosen, replays: Sequence[FlowTrial]) -> FlowScenario:
    """The flow's set-ups, stubs and request, and no expectations yet. The replays are runs in detail."""
    trial = replays[0]
    assert trial.prepared is not None
    whole = runner.whole(trial.case)
    plain = [_as_whole(each, whole) for each in replays]
    return FlowScenario(
        endpoint=runner.endpoint,
        purpose=chosen.purpose,
        conditions=chosen.conditions,
        outcome=outcome_of(trial),
        steps=(writer.step(runner, trial.case, trial, ()),),
        stubs=tuple(MockUse(runner, writer.literals, plain).stubs()),
        bits=trial.bits,
        journals=tuple(sorted(runner.world.journals - set(runner.links.related[:1]))),
        set_ups=writer.set_ups(runner.world.chain_of(whole), trial.prepared),
    )


class Recorder:
    """Records the flows of one endpoint. A test asserts mainly what differs from the usual one."""

    def __init__(self, runner: FlowRunner, writer: Writer) -> None:
        self._runner = runner
        self._writer = writer
        self._literals = writer.literals
        self._unordered: set[str] = set()
        self._usual_checks: list[Check] | None = None
        self._usual_verifications: list[Verification] | None = None
        self._usual_effects: set[object] = set()

    def record(self, choice: Sequence[Chosen]) -> list[FlowScenario]:
        everyone = replay(self._runner, [chosen.trial.case for chosen in choice])
        steady = [(chosen, replays) for chosen, replays in zip(choice, everyone, strict=True) if replays.is_steady]
        for _, replays in steady:
            raw, seen = [run.raw for run in replays.runs], [run.trial for run in replays.runs]
            self._unordered |= lists_in_chance_order(raw, seen)
        return [self._scenario(chosen, replays) for chosen, replays in steady]

    def _scenario(self, chosen: Chosen, replays: FlowReplays) -> FlowScenario:
        runner = self._runner
        first = replays.runs[0]
        raw = [run.raw for run in replays.runs]
        values = self._values(first.known)
        is_whole = chosen.purpose in (Purpose.USUAL, Purpose.MUTATION)
        checks = self._checks(chosen, [run.trial for run in replays.runs], is_whole)

        plain = [_as_whole(each, runner.whole(each.case)) for each in raw]
        verifications = MockUse(runner, self._literals, plain).verifications()
        worth_verifying = verifications_worth_writing(verifications, self._usual_verifications, first.raw)
        afterwards = tuple(self._read_back(replays, values, chosen.purpose is Purpose.USUAL))
        if chosen.purpose is Purpose.USUAL:
            self._usual_verifications = verifications

        is_write = runner.handler.is_changing and (
            runner.attempt(Case()).changes or not runner.attempt(Case()).is_success
        )
        is_refused_write = bool(is_write) and first.raw.has_entered and not first.raw.is_success
        scenario = scenario_of(runner, self._writer, chosen, raw).expecting(
            _filled(checks, values), tuple(worth_verifying)
        )
        assert isinstance(scenario, FlowScenario)
        reads_response = any(
            isinstance(each, Assignment) and Member(_RESPONSE) in walk(each.value) for each in afterwards
        )
        return dataclasses.replace(
            scenario,
            changes_nothing=is_refused_write and not any(run.changes for run in replays.runs),
            result=_RESPONSE if reads_response else "",
            afterwards=afterwards,
            set_ups=(*scenario.set_ups, *(self._filling_caches(replays) if afterwards else ())),
        )

    def _filling_caches(self, replays: FlowReplays) -> Iterator[WrittenSetUp]:
        for read in replays.effects.filling_caches:
            assert read.before is not None
            is_answered = (Check(CheckKind.STATUS, expected=integer(read.before.status)),)
            yield WrittenSetUp("", (), (Exchange(self._writer.step(read.runner, read.case, read.before, is_answered)),))

    def _checks(self, chosen: Chosen, trials: Sequence[FlowTrial], is_whole: bool) -> list[Check]:
        trial = trials[0]
        everything = answer_checks(self._literals, trials, self._unordered)
        if self._unordered and asks_for_a_page(self._runner, trial.case):  # which rows it holds is chance too
            everything = [check for check in everything if check.kind is not CheckKind.JSON_MEMBERS]
        if reports_arbitrary_violation(self._runner, trial, Case()):
            everything = without_wording(everything, trial)
        # Which rows a list holds is asserted whatever else is left out for brevity.
        of_lists = [each for each in everything if _tells_rows(each)] if trial.is_success else []
        kept = checks_worth_writing(everything, None if is_whole else self._usual_checks, trial)
        if not is_whole and any(check.kind is CheckKind.JSON and "Id>" in str(check.expected) for check in of_lists):
            kept = [check for check in kept if not (check.subject and "[" in check.subject[0])]
        if chosen.purpose is Purpose.USUAL:
            self._usual_checks = everything
        checks = [check for check in everything if check in kept or check in of_lists[:_MOST_CHECKS_OF_ITEMS]]
        checks += [check for check in kept if check not in checks]
        return checks + (shape_checks(trials) if is_whole and trial.is_success else [])

    def _read_back(self, replays: FlowReplays, values: Mapping[str, Expression], is_usual: bool) -> Iterator[Statement]:
        first = replays.runs[0]
        if not first.raw.is_success:
            return
        statements: list[Statement] = []
        shown: set[str] = set()
        read_tables = set()
        for index, read in enumerate(replays.effects.reads):
            trials = [trial for run in replays.runs if (trial := run.reads[index])]
            if len(trials) < len(replays.runs) or len({trial.behaviour for trial in trials}) > 1:
                continue
            read_tables.add(read.table)
            shown |= {str(value).removesuffix(".0") for _, value in json_values(trials[0].json)}
            if checks := self._checks_of_read(read, trials, first.known, is_usual):
                statements.append(
                    Exchange(self._writer.step(read.runner, read.case, trials[0], _filled(checks, values)))
                )
        for table, assertion in stored_checks(
            self._runner, self._literals, [run.changes for run in replays.runs], shown
        ):
            if table not in read_tables and self._is_new(assertion, is_usual):
                statements.append(filled_in(assertion, values))
        if statements and (created := self._created_key(replays)):
            yield created
        yield from statements

    def _checks_of_read(
        self, read: ReadBack, trials: Sequence[FlowTrial], known: KnownValues, is_usual: bool
    ) -> list[Check]:
        """Those that show the change. None if the usual test has them all."""
        before = stable_checks(self._literals, [known.in_trial(read.before)]) if read.before else []
        checks = checks_worth_writing(stable_checks(self._literals, trials), None, trials[0])
        outcome = [
            each
            for each in checks
            if each.kind is CheckKind.STATUS or (trials[0].envelope and each.subject == (trials[0].envelope.path,))
        ]
        is_other_outcome = read.before is not None and read.before.behaviour != trials[0].behaviour
        changed = [each for each in checks if each not in (*before, *outcome) and each.kind not in JSON_TYPE_KINDS]
        new = [
            each for each in (outcome if is_other_outcome else changed) if self._is_new((read.table, each), is_usual)
        ]
        return list(dict.fromkeys((*outcome, *new))) if new else []

    def _is_new(self, expectation: object, is_usual: bool) -> bool:
        if is_usual:
            self._usual_effects.add(expectation)
        return is_usual or expectation not in self._usual_effects

    def _created_key(self, replays: FlowReplays) -> Assignment | None:
        table = replays.effects.created_table
        trial = replays.runs[0].raw
        row = inserted_by(trial).get(table)
        if row is None:
            return None
        constants = sent_columns(self._runner, trial, row)
        reading = key_reading(self._runner.world, trial, table, row, constants)
        value = self._writer.key(reading, table, constants, _RESPONSE) if reading else None
        return Assignment(Variable(key_variable(replays.effects.created_name)), value)

    def _values(self, known: KnownValues) -> dict[str, Expression]:
        return {**self._writer.spelled(known.carried), **known.dates}


def _tells_rows(check: Check) -> bool:
    if check.kind in (CheckKind.JSON_SIZE, CheckKind.JSON_MEMBERS):
        return "[" not in check.subject[0].removesuffix("]").partition("[*")[0]
    if check.kind is not CheckKind.JSON or check.subject[0].count("[") != 1:
        return False
    return check.subject[0].endswith("].id") or "[0]" not in check.subject[0]


def _filled(checks: Sequence[Check], values: Mapping[str, Expression]) -> tuple[Check, ...]:
    return tuple(dataclasses.replace(check, expected=_joined(check.expected, values)) for check in checks)


def _joined(expected: Expression, values: Mapping[str, Expression]) -> Expression:
    """A short text reads better as a sum of its parts than with its placeholders replaced."""
    if not isinstance(expected, str) or not expected:
        return filled_in(expected, values)
    parts = [values.get(part, part) for part in re.split(r"(<\w+>)", expected) if part]
    if all(isinstance(part, str) for part in parts):
        return "".join(map(str, parts))
    return functools.reduce(lambda start, part: Call(start, "concat", (part,)), parts)


def _as_whole(trial: FlowTrial, whole: Case) -> FlowTrial:
    """The mocks' answers follow from all of a case's values, also those that it shares with the usual one."""
    plain = copy.copy(trial)
    plain.case = whole
    return plain
