"""Chooses the few cases that become tests, and makes each as simple as it can be."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from autotest.search.core.case import Case, Option, Path, Shape, Slot, Throws
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.mocks.answers import LATER
from autotest.search.name_guesses import OTHER_ID

Purpose = Literal["usual", "notable", "coverage", "mutation"]

_HOLLOW = ("", " ", Shape.ABSENT, Shape.EMPTY)
_CANDIDATES_FOR_USUAL = 150
_MOST_ODD_CASES = 10  # that are shrunk in the hope of finding a plausible one


@dataclass(frozen=True, slots=True)
class Chosen:
    trial: Trial
    purpose: Purpose
    conditions: tuple[str, ...]  # how it differs from the usual case, in words


def shrink(runner: CaseRunner, trial: Trial, toward: Case, is_same: Callable[[Trial], bool]) -> Trial:
    """Undoes every change that the behaviour does not need."""
    for _ in range(2):  # undoing one change can free another
        for path in reversed(trial.case.differences(toward)):
            simpler = runner.attempt(trial.case.reverted(path, toward))
            trial = simpler if is_same(simpler) else trial
        if len(trial.case.differences(toward)) < 2:
            break
    return trial


def changes(runner: CaseRunner, trial: Trial, usual: Case) -> list[tuple[Slot, Option]]:
    """The changes that say something: one inside a list says more than the list's being filled."""
    paths = set(trial.case.differences(usual))
    slots = [slot for slot in runner.slots(trial) if slot.path in paths]
    outer = {slot.path[:end] for slot in slots for end in range(1, len(slot.path))}
    return [(slot, slot.option(trial.case.value_of(slot))) for slot in slots if slot.path not in outer]


def describe(runner: CaseRunner, trial: Trial, usual: Case) -> tuple[str, ...]:
    return tuple(dict.fromkeys(slot.describe(option.value) for slot, option in changes(runner, trial, usual)))


class Selector:
    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer
        self.runner = explorer.runner
        self.usual: Trial | None = None
        self.chosen: list[Chosen] = []
        self.accepted_violations: list[tuple[Slot, Option, Trial]] = []

    def select(self, covered: int) -> None:
        """Adds to what it chose before. `covered` is what other endpoints' tests already run."""
        if self.usual is None or self.usual.verdict is not TrialOutcome.SUCCESS:
            self._choose_usual(covered)
        if self.usual is not None:
            self._cover(self.usual, covered)
            self._show_each_refusal(self.usual)

    def _choose_usual(self, covered: int) -> None:
        runner = self.runner
        usable = [trial for trial in runner.tried.values() if trial.is_usable and trial.has_entered]
        successes = [trial for trial in usable if trial.verdict is TrialOutcome.SUCCESS]

        def oddness(trial: Trial) -> tuple[bool, bool, int, int, int]:
            changed = changes(runner, trial, Case())
            is_odd = any(option.violates or option.is_mistake or not option.is_realistic for _, option in changed)
            writes = (runner.answers.answer(key).call.is_write for key in trial.calls)
            hollow = sum(slot.origin == "request" and option.value in _HOLLOW for slot, option in changed)
            return (
                is_odd,
                runner.handler.is_changing and not any(writes),
                hollow,
                len(trial.case),
                -trial.bits.bit_count(),
            )

        simplest = sorted(successes or usable, key=lambda trial: len(trial.case))[:_CANDIDATES_FOR_USUAL]
        best = min(simplest, key=oddness, default=None)
        if best is None or (self.usual is not None and not successes):
            return
        self.usual = usual = shrink(runner, best, Case(), lambda other: runs_as(other, best, best.bits))
        conditions = () if successes else describe(runner, usual, Case())
        self.chosen = [
            Chosen(usual, "usual", conditions),
            *self._notable(usual, covered),
            *self._with_forbidden_field(usual),
        ]

    def _with_forbidden_field(self, usual: Trial) -> Iterator[Chosen]:
        """Shows that a field which the binder disallows is ignored."""
        runner, handler = self.runner, self.runner.handler
        forbidden = {text.name for text, call in handler.reach.pairs() if call.name == "setDisallowedFields"}
        for slot in runner.request.slots(usual.case) if handler.is_changing else ():
            if slot.path[0] == "form" and slot.path[-1] in forbidden and slot.options:
                value = next((o.value for o in slot.options if o.value == OTHER_ID), slot.options[0].value)
                if (trial := runner.attempt(usual.case.changed(slot, value))).verdict is TrialOutcome.SUCCESS:
                    yield Chosen(trial, "mutation", (f"the form also sends {slot.label}",))

    def _notable(self, usual: Trial, covered: int) -> Iterator[Chosen]:
        """One case for each broken constraint, each missing answer and each caller that is refused."""
        runner = self.runner
        before_handler = usual.calls[: usual.observed["callsBeforeHandler"]]
        broken: set[tuple[Path, str]] = set()
        answers = {(usual.bits, usual.behaviour, usual.observed.get("body"))}
        for slot in runner.slots(usual):
            for option in slot.options:
                is_token = slot is runner.caller.csrf
                is_noise = isinstance(option.value, Throws) and slot.path[0] in before_handler
                if (
                    is_noise
                    or not (option.violates or option.is_notable or is_token)
                    or option.value == usual.case.value_of(slot)
                ):
                    continue
                self._explorer.offer(case := usual.case.changed(slot, option.value))
                trial = runner.attempt(case)
                is_alike = trial.behaviour == usual.behaviour
                if option.violates and trial.verdict is TrialOutcome.SUCCESS:
                    self.accepted_violations.append((slot, option, trial))
                elif option.violates:
                    if (
                        trial.is_usable
                        and option.is_enforced
                        and not is_alike
                        and (slot.path, option.violates) not in broken
                        and _is_routed(trial)
                    ):
                        broken.add((slot.path, option.violates))
                        yield Chosen(trial, "notable", (slot.describe(option.value),))
                elif trial.is_usable and not (is_alike and (slot.origin == "caller" or runner.handler.is_changing)):
                    answer = (
                        trial.bits,
                        trial.behaviour,
                        slot.path if slot.origin == "caller" else trial.observed.get("body"),
                    )
                    # What is asked before any handler runs is the same for all of the controller's endpoints.
                    is_shown = (
                        slot.path[0] in before_handler and not trial.bits & ~(covered | usual.bits) and bool(covered)
                    )
                    if answer not in answers and not is_shown and not slot.path[0].endswith(LATER):
                        answers.add(answer)
                        yield Chosen(trial, "notable", (slot.describe(option.value),))

    def _cover(self, usual: Trial, covered: int) -> None:
        runner = self.runner
        for chosen in self.chosen:
            covered |= chosen.trial.bits
        accepted = {(slot.path, option.value) for slot, option, _ in self.accepted_violations}
        candidates = [
            trial for trial in runner.tried.values() if trial.is_usable and trial.bits & ~covered and _is_routed(trial)
        ]
        candidates.sort(
            key=lambda t: (
                not accepted.isdisjoint(t.case.items()),
                len(t.case.differences(usual.case)),
                -t.bits.bit_count(),
            )
        )
        added: list[Trial] = []
        remaining, misses = covered, 0
        for trial in candidates:
            if gain := trial.bits & ~remaining:
                shrunk = self._shrunk(trial, gain, usual.case)
                # Odd data, such as a null in a stored row, earns a test only where the rules themselves check for it.
                if gain & runner.context.features.logic_bits or _is_plausible(runner, shrunk, usual.case):
                    added.append(shrunk)
                    remaining |= shrunk.bits
                elif (misses := misses + 1) > _MOST_ODD_CASES:
                    remaining |= gain
        for trial in list(added):
            others = covered
            for other in added:
                others |= other.bits if other is not trial else 0
            if not trial.bits & ~others:
                added.remove(trial)
        self.chosen += [Chosen(trial, "coverage", describe(runner, trial, usual.case)) for trial in added]

    def _show_each_refusal(self, usual: Trial) -> None:
        """Even where another endpoint's test runs the same check, only this one's shows that it is made here too."""
        runner = self.runner
        shown = {chosen.trial.behaviour for chosen in self.chosen}
        for found in self._explorer.found:
            if found.has_entered and found.is_usable and found.thrown and found.behaviour not in shown:
                trial = shrink(runner, found, usual.case, functools.partial(behaves_as, found))
                if all(
                    o.is_realistic and not (o.is_mistake or o.violates) for _, o in changes(runner, trial, usual.case)
                ):
                    shown.add(trial.behaviour)
                    self.chosen.append(Chosen(trial, "notable", describe(runner, trial, usual.case)))

    def _shrunk(self, trial: Trial, gain: int, toward: Case) -> Trial:
        return shrink(self.runner, trial, toward, lambda other: runs_as(other, trial, gain))


def runs_as(other: Trial, trial: Trial, bits: int) -> bool:
    return other.verdict is trial.verdict and other.bits & bits == bits and other.has_entered >= trial.has_entered


def _is_plausible(runner: CaseRunner, trial: Trial, usual: Case) -> bool:
    return all(option.is_realistic or option.is_notable for _, option in changes(runner, trial, usual))


def behaves_as(trial: Trial, other: Trial) -> bool:
    return other.behaviour == trial.behaviour


def _is_routed(trial: Trial) -> bool:
    return trial.has_entered or not (trial.status in (404, 405) and not trial.calls)
