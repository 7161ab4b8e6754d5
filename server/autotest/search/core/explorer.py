"""The coverage-guided search of one endpoint: change one thing at a time, and go on from whatever is new."""

import heapq
import itertools
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from autotest.jvm.protocol import Comparison, ComparisonSite
from autotest.search.core.case import Case, Path, Shape, Slot, Value
from autotest.search.core.runner import CaseRunner
from autotest.search.core.steering import steer
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.inputs.scalars import NUMBER_KINDS

# What to try first: a value never tried, one that a comparison suggests, then the same again on another path.
_UNTRIED, _STEERED, _STRUCTURAL, _REPEATED = range(4)
_STEERINGS_PER_SITE = 3
_STEERED_PER_COMPARISON = 24
_SHARE_OF_SPLICES = 0.5
_MOST_CASES = 2500
_UNSAFE_IN_PATH = frozenset("/\\;%")


class Explorer:
    def __init__(self, runner: CaseRunner, seed: str) -> None:
        self.runner = runner
        self.found: list[Trial] = []  # each brought something new
        self.usable_bits = 0
        self._seed = seed
        self._bits = 0
        self._behaviours: set[object] = set()
        self._queue: list[tuple[int, int, int, Iterator[Case]]] = []
        self._order = itertools.count()
        self._tried_values: set[tuple[Path, Value]] = set()
        self._steered_sites: Counter[ComparisonSite] = Counter()
        self._expanded: list[tuple[Trial, list[Slot]]] = []
        self._paired: set[Path] = set()
        self._last_find = 0
        self.has_succeeded = False

    def explore(self, effort: int, deadline: float, seeds: Iterable[Case] = ()) -> None:
        """Stops when nothing new has come for a while. A later call goes on from there."""
        runner, hints = self.runner, self.runner.handler.hints
        limit = runner.spent + min(_MOST_CASES, 250 + 20 * hints.size) * effort
        patience = min(600, 60 + 6 * hints.size) * effort
        # Once a case has succeeded, only a decision in the code can lead to anything new.
        patience_after_success = min(patience, 30 * (1 + hints.decisions) * effort)
        self._last_find = runner.spent
        self.offer(Case())
        for case in seeds if not self.has_succeeded else ():
            self.offer(case)
        candidates = itertools.chain(self._queued(), self._random(random.Random(f"{self._seed} {effort}"), patience))
        for is_urgent, case in candidates:
            is_idle = runner.spent - self._last_find > (patience_after_success if self.has_succeeded else 3 * patience)
            if runner.spent >= limit or time.monotonic() > deadline or (is_idle and not is_urgent):
                return
            self.offer(case)

    def search_until(self, is_enough: Callable[[Trial], bool], limit: int) -> Trial | None:
        self.offer(Case())
        queued = self._queued()
        while (enough := next(filter(is_enough, self.found), None)) is None:
            candidate = next(queued, None) if self.runner.spent < limit else None
            if candidate is None:
                break
            self.offer(candidate[1])
        return enough

    @property
    def furthest(self) -> Trial:
        """Of two that came as far, a crash says more than a refusal about what is in the way."""
        return max(self.found, key=lambda trial: (trial.has_entered, trial.bits.bit_count(), not trial.is_usable))

    def offer(self, case: Case) -> bool:
        """Runs a case, and says whether it brought something new."""
        if case in self.runner.tried:
            return False
        trial = self.runner.attempt(case)
        is_new_code = bool(trial.bits & ~(self.usable_bits if trial.is_usable else self._bits))
        # A second entry seldom runs new code by itself, but gives comparisons something new to find.
        pairs = {path for path, value in case.items() if value is Shape.TWO} - self._paired
        is_new_pair = bool(pairs) and trial.verdict is TrialOutcome.SUCCESS
        self._paired |= pairs if is_new_pair else set()
        if not is_new_code and not is_new_pair and trial.behaviour in self._behaviours:
            return False
        if trial.verdict is not TrialOutcome.STOPPED:
            # The first run also shows what runs only once, such as the filling of a cache.
            trial = self.runner.tried[case] = self.runner.run(case, in_detail=True)
        self._behaviours.add(trial.behaviour)
        self._bits |= trial.bits
        self.usable_bits |= trial.bits if trial.is_usable else 0
        self.found.append(trial)
        is_first_success = trial.verdict is TrialOutcome.SUCCESS and not self.has_succeeded
        self.has_succeeded |= is_first_success
        if is_first_success:
            self._tried_values.clear()
            self._steered_sites.clear()
        if is_new_code or is_first_success or not self.has_succeeded:
            self._last_find = self.runner.spent
            self._expand(trial)
        elif is_new_pair:
            slots = self.runner.slots(trial)
            self._expanded.append((trial, slots))
            steered = itertools.chain(*self._steered(trial, slots).values())
            heapq.heappush(self._queue, (_STEERED, 0, next(self._order), steered))
        return is_new_code

    def _expand(self, trial: Trial) -> None:
        slots = self.runner.slots(trial)
        options = (slot.option(trial.case[slot.path]) for slot in slots if slot.path in trial.case)
        is_dead_end = (
            any(option.is_mistake or option.violates for option in options)
            and trial.verdict is not TrialOutcome.SUCCESS
        )
        if trial.stopped_by in ("hang", "memory", "crash") or (
            is_dead_end and (self.has_succeeded or not trial.has_entered)
        ):
            return
        self._expanded.append((trial, slots))
        # Until one case succeeds, the one that came furthest goes first.
        progress = 1000 * trial.has_entered + trial.bits.bit_count() - 20 * len(trial.errors)
        rank = -(10**6) if trial.verdict is TrialOutcome.SUCCESS else -progress
        steered = self._steered(trial, slots)
        for tier, cases in (
            (_UNTRIED, self._varied(trial, slots, _UNTRIED)),
            (_UNTRIED, steered[True]),
            (_STEERED, self._varied(trial, slots, _STRUCTURAL) if not self.has_succeeded else iter(())),
            (_STRUCTURAL, steered[False]),
            (_STRUCTURAL, self._varied(trial, slots, _STRUCTURAL)),
            (_REPEATED, self._varied(trial, slots, _REPEATED)),
        ):
            heapq.heappush(self._queue, (tier, rank, next(self._order), cases))

    def _queued(self) -> Iterator[tuple[bool, Case]]:
        while self._queue:
            tier, _, _, cases = self._queue[0]
            case = next(cases, None)
            if case is None:
                heapq.heappop(self._queue)
            else:
                yield tier == _UNTRIED, case

    def _varied(self, trial: Trial, slots: list[Slot], tier: int) -> Iterator[Case]:
        blamed = {field.rpartition(".")[2] for _, field, _ in trial.errors}
        # Answers first: a refusal is more often about what is stored than about what was sent.
        for slot in sorted(
            slots, key=lambda slot: (slot.path[-1] not in blamed, slot.origin == "request", len(slot.path))
        ):
            is_structural = slot.kind in ("shape", "boolean", "enum", "role") or len(slot.path) == 1
            values = [
                option.value
                for option in slot.options
                if tier == _UNTRIED or not (option.is_mistake or option.violates)
            ]
            if slot.path in trial.case:
                values.append(slot.default)
            if tier == _STRUCTURAL and not is_structural:
                values = [value for value in values if isinstance(value, Shape)]
            for value in values if slot.is_read or slot.path[-1] in blamed else ():
                if tier != _UNTRIED or (slot.path, value) not in self._tried_values:
                    self._tried_values.add((slot.path, value))
                    yield trial.case.changed(slot, value)

    def _steered(self, trial: Trial, slots: list[Slot]) -> dict[bool, Iterator[Case]]:
        """By whether the comparison is still new to the search."""
        comparisons: dict[bool, list[Comparison]] = {True: [], False: []}
        sites = set()
        for each in reversed(trial.observation.comparisons):
            comparisons[self._steered_sites[each.site] < _STEERINGS_PER_SITE].append(each)
            sites.add(each.site)
        self._steered_sites.update(sites)
        movable = [slot for slot in slots if slot.is_read]
        return {
            is_new: (
                trial.case.changed(slot, value)
                for each in met
                for slot, value in itertools.islice(
                    steer(trial.case, movable, each.operator, each.left, each.right), _STEERED_PER_COMPARISON
                )
                if _is_sendable(slot, value)
            )
            for is_new, met in comparisons.items()
        }

    def _random(self, chance: random.Random, count: int) -> Iterator[tuple[bool, Case]]:
        """Several changes at once, with the code's own literals, for what no single change reaches."""
        hints = self.runner.handler.hints
        for _ in range(count if self._expanded else 0):
            trial, slots = chance.choice(self._expanded)
            case, movable = trial.case, [slot for slot in slots if slot.is_read]
            text = chance.choice(hints.texts) if hints.texts else None
            for slot in chance.sample(movable, min(len(movable), chance.randint(1, 3))):
                values = [option.value for option in slot.options if not option.is_mistake and not option.violates]
                texts = [
                    other for each in movable if each.kind == "text" and isinstance(other := case.value_of(each), str)
                ]
                if slot.kind == "text" and len(texts) > 1 and (text is None or chance.random() < _SHARE_OF_SPLICES):
                    values = [_spliced(chance, texts)]
                elif slot.kind == "text" and text is not None:
                    values = [*values[:1], text, chance.choice(hints.texts), f"{case.value_of(slot)}{text}"[:40]]
                elif slot.kind in NUMBER_KINDS and hints.numbers:
                    near = chance.choice(hints.numbers) + chance.choice((-1, 0, 0, 1))
                    values += [round(near) if slot.kind == "integer" else near] * 3
                if values and _is_sendable(slot, value := chance.choice(values)):
                    case = case.changed(slot, value)
            yield False, case
            yield from self._queued()


def _spliced(chance: random.Random, texts: list[str]) -> str:
    """A text made of the case's other texts, for code that looks for one inside another."""
    source = chance.choice(texts)
    pieces = chance.choices((source, source, source[::-1], source[::-1], source[:1], "-"), k=chance.randint(1, 3))
    return "".join(pieces)[:40]


def _is_sendable(slot: Slot, value: Value) -> bool:
    """Spring Security's firewall and the routing refuse some texts in a path."""
    if not isinstance(value, str):
        return True
    is_printable = value.isprintable() and "Shape." not in value
    return is_printable and (slot.path[0] != "path" or (bool(value.strip(". ")) and _UNSAFE_IN_PATH.isdisjoint(value)))
