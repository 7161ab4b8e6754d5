"""The coverage-guided search of one endpoint: change one thing at a time, and go on from whatever is new."""

import enum
import heapq
import itertools
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from autotest.jvm.protocol import Comparison, ComparisonSite
from autotest.jvm.thrown import StopKind
from autotest.search.core.budget import Stage
from autotest.search.core.case import Case, Path, Shape, Slot, Value
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Behaviour, Trial, TrialOutcome
from autotest.search.core.variations import SingleChanges, random_variation, steered_variations
from autotest.search.inputs.code_hints import CodeHints

# The limits of one search, in cases. More code can hide more, so each grows with the lines that the handler reaches.
_BUDGET_BASE = 250
_BUDGET_PER_LINE = 20
_MOST_BUDGET = 2500
# Patience is how many cases in a row may bring nothing new.
_PATIENCE_BASE = 60
_PATIENCE_PER_LINE = 6
_MOST_PATIENCE = 600
_PATIENCE_FACTOR_BEFORE_SUCCESS = 3  # an endpoint that never succeeds gets no test of its main path
_PATIENCE_PER_DECISION = 30  # after a success, only a decision in the code can lead to anything new

# Most trials meet the same comparisons again. After this many trials, steering by one no longer goes first.
_URGENT_STEERINGS_PER_SITE = 3

# Which trial to go on from first, in probes. Reaching the handler outweighs what filters cover, an error of binding
# or validation counts against a trial, and a success outweighs everything.
_PROGRESS_OF_ENTERING = 1000
_PROGRESS_LOST_PER_ERROR = 20
_PROGRESS_OF_SUCCESS = 1_000_000

# The neighbours of a case that ended like this are likely to do so too, and each may cost a JVM.
_COSTLY_STOPS = (StopKind.HANG, StopKind.MEMORY, StopKind.CRASH)
_MOST_FULL_HEAPS_PER_VALUE = 2  # filling the heap takes seconds, and the first time may be another value's fault


class _Priority(enum.IntEnum):
    """The order in which queued cases are tried."""

    URGENT = 0  # values and comparisons that are new to the search; tried even when patience has run out
    HIGH = 1  # changes of structure while nothing has succeeded, and steering with a second entry in a list
    NORMAL = 2  # changes of structure, and steering by comparisons that are no longer new
    LOW = 3  # any valid value again, on another path through the code


@dataclass(frozen=True, order=True)
class _Batch:
    """Queued cases. They are made only when their turn comes, since most never get one."""

    priority: _Priority
    rank: int  # lower goes first
    number: int  # among equals, the older goes first
    cases: Iterator[Case] = field(compare=False)


class _Candidate(NamedTuple):
    case: Case
    is_urgent: bool


@dataclass(frozen=True, slots=True)
class _Limits:
    """How far one call of `explore` goes, in cases."""

    budget: int
    patience_before_success: int
    patience_after_success: int
    random_cases: int

    @staticmethod
    def of(hints: CodeHints, effort: int) -> "_Limits":
        patience = min(_MOST_PATIENCE, _PATIENCE_BASE + _PATIENCE_PER_LINE * hints.size) * effort
        return _Limits(
            budget=min(_MOST_BUDGET, _BUDGET_BASE + _BUDGET_PER_LINE * hints.size) * effort,
            patience_before_success=_PATIENCE_FACTOR_BEFORE_SUCCESS * patience,
            patience_after_success=min(patience, _PATIENCE_PER_DECISION * (1 + hints.decisions) * effort),
            random_cases=patience,
        )


class Explorer:
    """Keeps each trial that covers new code or behaves in a new way, and queues its neighbours."""

    def __init__(self, runner: CaseRunner, seed: str) -> None:
        self.runner = runner
        self.found: list[Trial] = []  # each brought something new
        self.usable_bits = 0  # covered by trials that a test may record
        self.has_succeeded = False
        self.was_cut_off = False  # its last search ran out of cases or of time, and not out of patience
        self._seed = seed
        self._bits = 0  # covered by any trial
        self._behaviours: set[Behaviour] = set()
        self._lists_with_two_entries: set[Path] = set()
        self._queue: list[_Batch] = []  # a heap
        self._batch_numbers = itertools.count()
        self._single_changes = SingleChanges()
        self._steerings: Counter[tuple[ComparisonSite, bool]] = Counter()
        self._starting_points: list[tuple[Trial, list[Slot]]] = []  # for random variations
        self._spent_at_last_find = 0
        self._full_heaps: Counter[tuple[Path, Value]] = Counter()  # by each number or text that the case had

    def explore(self, effort: int, deadline: float, seeds: Iterable[Case] = ()) -> None:
        """Searches until nothing new has come for a while. A later call goes on from there.

        `effort` multiplies all limits. `deadline` is a reading of `time.monotonic`. `seeds` are cases to try first if
        nothing has succeeded yet.
        """
        runner = self.runner
        limits = _Limits.of(runner.handler.hints, effort)
        most_spent = runner.spent + limits.budget
        self._spent_at_last_find = runner.spent
        self.offer(Case())
        if not self.has_succeeded:
            for case in seeds:
                self.offer(case)
        chance = random.Random(f"{self._seed} {effort}")
        self.was_cut_off = False
        for candidate in itertools.chain(self._queued(), self._random(chance, limits.random_cases)):
            if runner.spent >= most_spent:
                self.was_cut_off = True
                return
            patience = limits.patience_after_success if self.has_succeeded else limits.patience_before_success
            if not candidate.is_urgent and not self._goes_on(candidate.case, patience):
                return
            if time.monotonic() > deadline or not runner.budget.allows():
                runner.budget.cut_short.add(Stage.EXPLORING)
                self.was_cut_off = True
                return
            self.offer(candidate.case)

    def search_until(self, is_enough: Callable[[Trial], bool], limit: int) -> Trial | None:
        """Searches without random cases for a trial that is enough, until the runner has spent `limit` in all."""
        self.offer(Case())
        queued = self._queued()
        while True:
            for trial in self.found:
                if is_enough(trial):
                    return trial
            candidate = next(queued, None) if self.runner.spent < limit and self.runner.budget.allows() else None
            if candidate is None:
                return None
            self.offer(candidate.case)

    @property
    def furthest(self) -> Trial:
        """The trial that came furthest. Of two alike, a crash says more than a refusal about what is in the way."""
        return max(self.found, key=lambda trial: (trial.has_entered, trial.bits.bit_count(), not trial.is_usable))

    def offer(self, case: Case) -> bool:
        """Runs a case, goes on from it if it is new in any way, and says whether it covered new code."""
        values = [(path, value) for path, value in case.items() if isinstance(value, int | str)]
        if case in self.runner.tried or any(self._full_heaps[each] >= _MOST_FULL_HEAPS_PER_VALUE for each in values):
            return False
        trial = self.runner.attempt(case)
        if trial.fills_memory:
            self._full_heaps.update(values)
        # Code that only crashes have covered is still new to a trial that a test can record.
        is_new_code = bool(trial.bits & ~(self.usable_bits if trial.is_usable else self._bits))
        has_new_second_entry = self._note_second_entries(trial)
        if not is_new_code and not has_new_second_entry and trial.behaviour in self._behaviours:
            return False

        trial = self._keep(trial)
        is_first_success = trial.is_success and not self.has_succeeded
        if is_first_success:
            # What was tried on requests that were refused anyway deserves another try.
            self.has_succeeded = True
            self._single_changes.forget()
            self._steerings.clear()
        if is_new_code or is_first_success or not self.has_succeeded:
            self._spent_at_last_find = self.runner.spent
            self._queue_neighbours(trial)
        elif has_new_second_entry:
            self._queue_steering_only(trial)
        return is_new_code

    def _goes_on(self, case: Case, patience: int) -> bool:
        """Says whether this case, which is not urgent, still gets its turn."""
        return self.runner.spent - self._spent_at_last_find <= patience

    def _steered(self, trial: Trial, slots: list[Slot], comparisons: list[Comparison]) -> Iterator[Case]:
        return steered_variations(trial.case, slots, comparisons)

    def _note_second_entries(self, trial: Trial) -> bool:
        """Says whether this is the first success with two entries in some list.

        A second entry seldom runs new code by itself, but gives comparisons something new to find.
        """
        if not trial.is_success:
            return False
        lists = {path for path, value in trial.case.items() if value is Shape.TWO} - self._lists_with_two_entries
        self._lists_with_two_entries |= lists
        return bool(lists)

    def _keep(self, trial: Trial) -> Trial:
        """Runs the case again for its comparisons, and keeps that run.

        The first run also covered what runs only once, such as the filling of a cache.
        """
        if trial.outcome is not TrialOutcome.STOPPED and not trial.fills_memory:
            trial = self.runner.run(trial.case, in_detail=True)
            self.runner.tried[trial.case] = trial
        self._behaviours.add(trial.behaviour)
        self._bits |= trial.bits
        if trial.is_usable:
            self.usable_bits |= trial.bits
        self.found.append(trial)
        return trial

    def _queue_neighbours(self, trial: Trial) -> None:
        slots = self.runner.slots(trial)
        if self._is_dead_end(trial, slots):
            return
        self._starting_points.append((trial, slots))
        rank = -_progress(trial)
        new_comparisons, known_comparisons = self._comparisons_to_steer_by(trial)
        changes = self._single_changes
        self._push(_Priority.URGENT, rank, changes.untried(trial, slots))
        self._push(_Priority.URGENT, rank, self._steered(trial, slots, new_comparisons))
        if not self.has_succeeded:
            self._push(_Priority.HIGH, rank, changes.structural(trial, slots))
        self._push(_Priority.NORMAL, rank, self._steered(trial, slots, known_comparisons))
        self._push(_Priority.NORMAL, rank, changes.structural(trial, slots))
        self._push(_Priority.LOW, rank, changes.valid(trial, slots))

    def _queue_steering_only(self, trial: Trial) -> None:
        slots = self.runner.slots(trial)
        self._starting_points.append((trial, slots))
        new_comparisons, known_comparisons = self._comparisons_to_steer_by(trial)
        self._push(_Priority.HIGH, 0, self._steered(trial, slots, new_comparisons + known_comparisons))

    def _is_dead_end(self, trial: Trial, slots: list[Slot]) -> bool:
        """A refused invalid request leads nowhere, unless it reached the handler while nothing has succeeded yet."""
        if trial.stopped_by in _COSTLY_STOPS or trial.fills_memory:
            return self.has_succeeded or trial.is_lost  # else the default value may be the only one that hangs
        options = [slot.option(trial.case[slot.path]) for slot in slots if slot.path in trial.case]
        is_invalid = any(option.is_mistake or option.violates for option in options)
        return is_invalid and not trial.is_success and (self.has_succeeded or not trial.has_entered)

    def _comparisons_to_steer_by(self, trial: Trial) -> tuple[list[Comparison], list[Comparison]]:
        """Returns those that are still new to the search, and the others. Each list has the latest first."""
        new = []
        known = []
        changed = {str(value) for value in trial.case.values() if type(value) is int}
        # An optional input first reaches a comparison when a case sends it, however often that was met before.
        keys = [(each.site, each.left in changed) for each in trial.observation.comparisons]
        for comparison, key in reversed(list(zip(trial.observation.comparisons, keys, strict=True))):
            if self._steerings[key] < _URGENT_STEERINGS_PER_SITE:
                new.append(comparison)
            else:
                known.append(comparison)
        self._steerings.update(set(keys))
        return new, known

    def _push(self, priority: _Priority, rank: int, cases: Iterator[Case]) -> None:
        heapq.heappush(self._queue, _Batch(priority, rank, next(self._batch_numbers), cases))

    def _queued(self) -> Iterator[_Candidate]:
        """Yields from whichever batch is first at the time, since trying a case may queue better ones."""
        while self._queue:
            batch = self._queue[0]
            case = next(batch.cases, None)
            if case is None:
                heapq.heappop(self._queue)
            else:
                yield _Candidate(case, is_urgent=batch.priority is _Priority.URGENT)

    def _random(self, chance: random.Random, count: int) -> Iterator[_Candidate]:
        """Yields random variations, each followed by whatever trying it has queued."""
        if not self._starting_points:
            return
        for _ in range(count):
            trial, slots = chance.choice(self._starting_points)
            yield _Candidate(random_variation(chance, trial.case, slots, self.runner.handler.hints), is_urgent=False)
            yield from self._queued()


def _progress(trial: Trial) -> int:
    if trial.is_success:
        return _PROGRESS_OF_SUCCESS
    entering = _PROGRESS_OF_ENTERING if trial.has_entered else 0
    return entering + trial.bits.bit_count() - _PROGRESS_LOST_PER_ERROR * len(trial.errors)
