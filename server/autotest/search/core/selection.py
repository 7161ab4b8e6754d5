"""Chooses the few trials that become tests: the usual case, the notable ones, and those that add coverage."""

import enum
import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import NamedTuple

from autotest.search.assertions.conditions import Condition
from autotest.search.core.artefacts import is_artefact
from autotest.search.core.case import Case, LaterCalls, Option, Path, Shape, Slot, Throws
from autotest.search.core.contrasts import with_contrasts
from autotest.search.core.differences import Change, changes, describe
from autotest.search.core.entries import with_entries
from autotest.search.core.explorer import Explorer
from autotest.search.core.limits import at_limits
from autotest.search.core.made_up_texts import made_up_texts, try_plain_texts
from autotest.search.core.neighbours import across_the_limit, in_each_state
from autotest.search.core.shrinking import behaves_as, runs_as, shrink
from autotest.search.core.trial import Trial
from autotest.search.core.unknown_words import unknown_words
from autotest.search.dates.steering import days_moved
from autotest.search.example_ids import OTHER_ID
from autotest.search.examples import PASSWORD, WRONG_PASSWORD
from autotest.search.inputs.callers import LACKS_ROLE
from autotest.search.inputs.kinds import NUMBER_KINDS, Place
from autotest.search.inputs.options import SECOND_ENTRY
from autotest.search.name_guesses import is_identifier
from autotest.spring.contexts.levels import ContextLevel

_EMPTY_VALUES = ("", " ", Shape.ABSENT, Shape.EMPTY)
_CANDIDATES_FOR_USUAL = 150  # the smallest cases; ranking one means listing all of its slots
_MOST_IMPLAUSIBLE_CASES = 10  # after that many, each gain in coverage gets one try and no second
_NO_HANDLER_STATUSES = (404, 405)
_FORBIDDEN = 403


class Purpose(enum.StrEnum):
    """Why a case gets a test."""

    USUAL = "usual"  # the plainest success; the endpoint's other tests are told by how they differ from it
    NOTABLE = "notable"  # a broken constraint, a missing answer, a refused caller or another refusal
    LIMIT = "limit"  # its values are just inside their constraints; its test asserts only that it is accepted
    COVERAGE = "coverage"  # it runs code that no other test does
    NEIGHBOUR = "neighbour"  # it runs no new code, but has another state or lies just across a limit
    MUTATION = "mutation"  # its test asserts everything, also what the usual case's test asserts


@dataclass(frozen=True, slots=True)
class Chosen:
    """A trial that becomes a test."""

    trial: Trial
    purpose: Purpose
    conditions: tuple[Condition, ...]  # how it differs from the usual case


class AcceptedViolation(NamedTuple):
    """A request that breaks a constraint, and succeeded all the same."""

    slot: Slot
    option: Option
    trial: Trial


class Selector:
    """Chooses among the trials of one endpoint, and runs the further cases that it needs for that."""

    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self.runner = explorer.runner
        self.usual: Trial | None = None  # a refusal if nothing succeeded; None if nothing reached the handler
        self.chosen: list[Chosen] = []
        self.accepted_violations: list[AcceptedViolation] = []

    def select(self, covered: int) -> None:
        """Adds to what it chose before. `covered` has the bits that other endpoints' tests already cover."""
        if self.usual is None or not self.usual.is_success:
            self._choose_usual(covered)
        if self.usual is not None:
            self._choose_for_coverage(self.usual, covered)
            self._choose_refusals(self.usual)
            if self.usual.is_success and self.runner.context.plan.level is not ContextLevel.APPLICATION:
                self._choose_neighbours(self.usual)

    def _choose_usual(self, covered: int) -> None:
        """Starts the choice afresh if there is a first usual case, or a success to replace one that was refused."""
        runner = self.runner
        usable = [trial for trial in runner.tried.values() if trial.is_usable and trial.has_entered]
        successes = [trial for trial in usable if trial.is_success]
        smallest = sorted(successes or usable, key=lambda trial: len(trial.case))[:_CANDIDATES_FOR_USUAL]
        best = min(smallest, key=functools.partial(self._oddness, unknown_words(runner)), default=None)
        if best is None or (self.usual is not None and not successes):
            return
        usual = self._shrunk(best, best.bits, toward=Case())
        is_mocked = runner.context.plan.level is not ContextLevel.APPLICATION  # flows choose their own data and callers
        self.usual = usual = with_entries(runner, usual) if is_mocked else usual
        conditions = () if successes else describe(runner, usual, Case())
        self.chosen = [
            Chosen(usual, Purpose.USUAL, conditions),
            *self._notable(usual, covered),
            *self._with_disallowed_field(usual),
        ]
        if is_mocked:
            self.chosen[0] = Chosen(with_contrasts(runner, usual), Purpose.USUAL, conditions)
            self.chosen += self._with_wrong_password(usual)
            self.chosen += [*self._with_privileged_stranger(usual), *self._at_limits(usual)]

    def _with_wrong_password(self, usual: Trial) -> list[Chosen]:
        """Where a real hasher checks it. A mocked one has an answer that says so."""
        runner = self.runner
        for slot in runner.request.slots(usual.case) if runner.handler.hints.password_hasher else ():
            if usual.is_success and usual.case.value_of(slot) == PASSWORD and runner.budget.allows():
                trial = runner.attempt(usual.case.changed(slot, WRONG_PASSWORD))
                if trial.is_usable and trial.has_entered and not trial.is_success:
                    return [Chosen(trial, Purpose.NOTABLE, (Condition(f"{slot.label} is wrong", slot),))]
        return []

    def _at_limits(self, usual: Trial) -> Iterator[Chosen]:
        for side, slot, trial in at_limits(self.runner, usual):
            yield Chosen(trial, Purpose.LIMIT, (Condition(f"the inputs are at their {side} limits", slot),))

    def _with_privileged_stranger(self, usual: Trial) -> list[Chosen]:
        """Where only the owner may, a case for a role that lets someone else in too. As the owner, any role would."""
        runner = self.runner
        role = runner.caller.role
        for chosen in self.chosen:
            slots = [condition.slot for condition in chosen.conditions]
            is_stranger = len(slots) == 1 and slots[0].origin == "caller" and slots[0] not in (role, runner.caller.slot)
            if not is_stranger or chosen.trial.is_success or not chosen.trial.has_entered:
                continue
            for option in role.options:
                if (
                    runner.budget.allows()
                    and (trial := runner.attempt(chosen.trial.case.changed(role, option.value))).is_success
                ):
                    return [Chosen(trial, Purpose.NOTABLE, describe(runner, trial, usual.case))]
        return []

    def _oddness(self, unknown: set[str], trial: Trial) -> tuple[bool, bool, int, bool, int, int]:
        """Orders trials by how badly they show an endpoint's ordinary use."""
        runner = self.runner
        changed = changes(runner, trial, Case())
        has_odd_value = any(not _is_ordinary(option) for _, option in changed)
        writes_nothing = runner.handler.is_changing and not any(
            runner.answers.answer(key).call.is_write for key in trial.calls
        )
        idle_inputs = sum(slot.origin == "request" and option.value in _EMPTY_VALUES for slot, option in changed)
        idle_inputs += sum(trial.case.value_of(slot) in unknown for slot in runner.request.slots(trial.case))
        # The owner's success says more than that of an administrator, who passes every check.
        has_other_role = runner.caller.role.path in trial.case
        return has_odd_value, writes_nothing, idle_inputs, has_other_role, len(trial.case), -trial.bits.bit_count()

    def _notable(self, usual: Trial, covered: int) -> Iterator[Chosen]:
        """Yields one case for each broken constraint, each missing answer and each caller that is refused."""
        shown_violations: set[tuple[Path, str]] = set()
        shown_results: set[object] = {(usual.bits, usual.behaviour, usual.response.body)}
        has_wrong_role = False
        for slot, option in self._notable_changes(usual):
            is_role = slot is self.runner.caller.role
            if is_role and has_wrong_role:
                continue  # the nearest role that is refused stands for all the others
            case = usual.case.changed(slot, option.value)
            if case not in self.runner.tried and not self.runner.budget.allows():
                continue
            self._explorer.offer(case)
            trial = self.runner.attempt(case)
            is_answered = option.violates and trial.is_success and self._answers_errors_itself(trial, option, usual)
            if option.violates and trial.is_success and not is_answered:
                self.accepted_violations.append(AcceptedViolation(slot, option, trial))
                continue
            if option.violates:
                violation = (slot.path, option.violates)
                if violation in shown_violations or not (is_answered or _shows_violation(trial, option, usual)):
                    continue
                shown_violations.add(violation)
            else:
                # Each way of refusing a caller gets a test, even where the responses are the same.
                detail = slot.path if slot.origin == "caller" else trial.response.body
                result = (trial.bits, trial.behaviour, detail)
                if result in shown_results or not self._is_worth_showing(trial, slot, usual, covered):
                    continue
                shown_results.add(result)
                if is_role and _is_turned_away(trial):
                    has_wrong_role = True
                    yield Chosen(trial, Purpose.NOTABLE, (Condition(f"{slot.label} {LACKS_ROLE}", slot),))
                    continue
            yield Chosen(trial, Purpose.NOTABLE, (Condition.of(slot, option.value),))

    def _answers_errors_itself(self, trial: Trial, option: Option, usual: Trial) -> bool:
        """Whether the handler looks at its `BindingResult` and turns back, although its status says nothing of that."""
        catalog = self.runner.context.catalog
        takes_errors = any(catalog.is_a(each.type.name, "Errors") for each in self.runner.handler.parameters)
        return takes_errors and option.is_enforced and bool(trial.bits & ~usual.bits and usual.bits & ~trial.bits)

    def _notable_changes(self, usual: Trial) -> Iterator[Change]:
        for slot in self.runner.slots(usual):
            is_repeat = slot.origin == "request" and SECOND_ENTRY in slot.path  # of the first entry's constraints
            for option in () if is_repeat else slot.options:
                if isinstance(option.value, Throws) and slot.path[0] in usual.calls_before_handler:
                    continue  # a failure in a filter says nothing about this endpoint
                is_notable = option.violates or option.is_notable or slot is self.runner.caller.csrf
                if is_notable and option.value != usual.case.value_of(slot):
                    yield Change(slot, option)

    def _is_worth_showing(self, trial: Trial, slot: Slot, usual: Trial, covered: int) -> bool:
        """Judges a notable change that breaks no constraint."""
        if not trial.is_usable or isinstance(slot.path[0], LaterCalls) or is_artefact(self.runner, trial, usual):
            return False
        if _blames_server_for_input(trial):
            return False
        if behaves_as(usual, trial) and (slot.origin == "caller" or self.runner.handler.is_changing):
            return False
        # What is asked before any handler runs is the same for all of the controller's endpoints.
        if covered and slot.path[0] in usual.calls_before_handler:
            return bool(trial.bits & ~(covered | usual.bits))
        return True

    def _with_disallowed_field(self, usual: Trial) -> Iterator[Chosen]:
        """Yields a case for each field that the binder disallows, to show that it is ignored."""
        runner = self.runner
        if not runner.handler.is_changing:
            return
        disallowed = {text.name for text, call in runner.handler.reach.pairs() if call.name == "setDisallowedFields"}
        for slot in runner.request.slots(usual.case):
            if slot.path[0] != Place.FORM or slot.path[-1] not in disallowed or not slot.options:
                continue
            values = [option.value for option in slot.options]
            value = next((each for each in values if each == OTHER_ID), values[0])
            trial = runner.attempt(usual.case.changed(slot, value))
            if trial.is_success:
                yield Chosen(trial, Purpose.MUTATION, (Condition(f"the form also sends {slot.label}", slot),))

    def _choose_for_coverage(self, usual: Trial, covered: int) -> None:
        runner = self.runner
        for chosen in self.chosen:
            covered |= 0 if chosen.purpose is Purpose.LIMIT else chosen.trial.bits
        added: list[Trial] = []
        settled = covered  # the bits that need no further case
        implausible_cases = 0
        try_plain_texts(runner, self._coverage_candidates(usual, covered), usual)
        for trial in self._coverage_candidates(usual, covered):
            gain = trial.bits & ~settled
            if not gain:
                continue
            shrunk = self._shrunk(trial, gain, toward=usual.case)
            # Odd data, such as a null in a stored row, earns a test only where a controller or service checks for it.
            is_wanted = gain & runner.context.coverage_bits.logic_bits or self._is_plausible(shrunk, usual)
            if is_wanted and not is_artefact(self.runner, shrunk, usual) and not self._is_noise(shrunk, usual, added):
                added.append(shrunk)
                settled |= shrunk.bits
            else:
                implausible_cases += 1
                if implausible_cases > _MOST_IMPLAUSIBLE_CASES:
                    settled |= gain
        for trial in _without_redundant(added, covered):
            self.chosen.append(Chosen(trial, Purpose.COVERAGE, describe(runner, trial, usual.case)))

    def _coverage_candidates(self, usual: Trial, covered: int) -> list[Trial]:
        """Returns the trials that add coverage, the best first."""
        accepted = {(violation.slot.path, violation.option.value) for violation in self.accepted_violations}
        slots = self.runner.slots(usual)

        turns: dict[object, int] = {}  # among equals, the slots that were changed first

        def rank(trial: Trial) -> tuple[tuple[bool, int, int, int], int, float]:
            relies_on_a_bug = not accepted.isdisjoint(trial.case.items())
            days = days_moved(trial.case, usual.case, slots)
            paths = frozenset(trial.case.differences(usual.case))
            # Two ordinary values say more about a branch than one that is missing or mistaken.
            changed = [slot for slot in slots if slot.path in paths]
            oddities = sum(_is_odd(slot, trial.case) for slot in changed)
            oddities += len(made_up_texts(self.runner, trial, usual, changed))
            oddities += 2 * _blames_server_for_input(trial)  # a mock that fails is a better reason
            merit = (relies_on_a_bug, len(paths) + 2 * oddities, days, -trial.bits.bit_count())
            turn = turns.setdefault((paths, trial.bits), len(turns))
            return merit, turn, _distance(trial.case, usual.case, changed)

        tried = self.runner.tried.values()
        return sorted(
            (trial for trial in tried if trial.is_usable and trial.bits & ~covered and _is_routed(trial)), key=rank
        )

    def _choose_refusals(self, usual: Trial) -> None:
        """Adds a case for each exception with which the handler refuses.

        Even where another endpoint's test runs the same check, only this one's shows that it is made here too.
        """
        runner = self.runner
        shown = {chosen.trial.behaviour for chosen in self.chosen}
        for found in self._explorer.found:
            if not (found.has_entered and found.is_usable and found.thrown) or found.behaviour in shown:
                continue
            trial = shrink(runner, found, usual.case, functools.partial(behaves_as, found))
            is_ordinary = all(_is_ordinary(option) for _, option in changes(runner, trial, usual.case))
            if is_ordinary and not is_artefact(self.runner, trial, usual):
                shown.add(trial.behaviour)
                self.chosen.append(Chosen(trial, Purpose.NOTABLE, describe(runner, trial, usual.case)))

    def _choose_neighbours(self, usual: Trial) -> None:
        runner = self.runner
        on_limits = [each.trial for each in self.chosen if each.purpose is Purpose.COVERAGE]
        across = (other for trial in on_limits for other in across_the_limit(runner, trial, usual))
        for trial in (*in_each_state(runner, usual), *across):
            if trial.case != usual.case and all(trial.case != each.trial.case for each in self.chosen):
                self.chosen.append(Chosen(trial, Purpose.NEIGHBOUR, describe(runner, trial, usual.case)))

    def _shrunk(self, trial: Trial, needed_bits: int, toward: Case) -> Trial:
        return shrink(self.runner, trial, toward, lambda other: runs_as(other, trial, needed_bits))

    def _is_noise(self, trial: Trial, usual: Trial, added: list[Trial]) -> bool:
        """Whether a made-up text is refused by a line that another test reaches already."""
        is_on_a_limit = set(trial.observation.coverage.boundaries) - set(usual.observation.coverage.boundaries)
        if not trial.thrown or not trial.is_deliberate(trial.thrown) or is_on_a_limit:
            return False
        others = (other.thrown for other in (*added, *(each.trial for each in self.chosen)) if other.thrown)
        is_shown = any(other.frames[:1] == trial.thrown.frames[:1] for other in others)
        return is_shown and bool(made_up_texts(self.runner, trial, usual, self.runner.slots(trial)))

    def _is_plausible(self, trial: Trial, usual: Trial) -> bool:
        options = (option for _, option in changes(self.runner, trial, usual.case))
        return all(option.is_realistic or option.is_notable or option.is_declared for option in options)


def _distance(case: Case, usual: Case, slots: list[Slot]) -> float:
    """How far its numbers are from the usual ones. Only the first number past a limit shows when that limit moves."""
    amounts = (slot for slot in slots if slot.kind in NUMBER_KINDS and not is_identifier(slot.label))
    if any(slot.option(case.value_of(slot)).is_mistake for slot in slots):
        return math.inf  # a number that overflows is near no limit of the code's
    pairs = (
        (case.value_of(each), 0 if usual.value_of(each) is Shape.ABSENT else usual.value_of(each)) for each in amounts
    )
    return sum(abs(a - b) if isinstance(a, int | float) and isinstance(b, int | float) else math.inf for a, b in pairs)


def _blames_server_for_input(trial: Trial) -> bool:
    """Whether the handler itself answers 500 although nothing has failed, which no test should hold it to."""
    return trial.status == HTTPStatus.INTERNAL_SERVER_ERROR and not trial.thrown and not trial.has_failing_mock


def _is_odd(slot: Slot, case: Case) -> bool:
    value = case.value_of(slot)
    return value is Shape.ABSENT and slot.origin == "request" or not _is_ordinary(slot.option(value))


def _is_ordinary(option: Option) -> bool:
    return option.is_realistic and not option.is_mistake and not option.violates


def _shows_violation(trial: Trial, option: Option, usual: Trial) -> bool:
    return trial.is_usable and option.is_enforced and not behaves_as(usual, trial) and _is_routed(trial)


def _is_turned_away(trial: Trial) -> bool:
    return not trial.is_success and (not trial.has_entered or trial.status == _FORBIDDEN)


def _is_routed(trial: Trial) -> bool:
    """Says whether the request was still this endpoint's. A changed path can miss it altogether."""
    return trial.has_entered or bool(trial.calls) or trial.status not in _NO_HANDLER_STATUSES


def _without_redundant(trials: list[Trial], covered: int) -> list[Trial]:
    """Drops each trial, the earliest first, whose coverage the remaining ones have too."""
    kept = list(trials)
    for trial in trials:
        others = covered
        for other in kept:
            if other is not trial:
                others |= other.bits
        if not trial.bits & ~others:
            kept.remove(trial)
    return kept
