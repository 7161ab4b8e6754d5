"""The neighbours of a case: with one slot changed, with a value that a comparison suggests, or changed at random."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence

from autotest.jvm.protocol import Comparison
from autotest.search.core.case import Case, Path, Shape, Slot, Value
from autotest.search.core.steering import LONGEST_MADE_UP_TEXT, steer
from autotest.search.core.trial import Trial
from autotest.search.dates.steering import date_variations
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.kinds import NUMBER_KINDS, Place, ValueKind

_VALUES_PER_COMPARISON = 24  # steering yields the likeliest first, and one comparison must not use up the budget
_MOST_RANDOM_CHANGES = 3
_MOST_SPLICED_PIECES = 3
_SHARE_OF_SPLICES = 0.5  # of the random texts; the others come from the code's own literals
_NEAR_A_LITERAL = (-1, 0, 0, 1)  # the number itself twice as often as each neighbour
_WEIGHT_OF_A_LITERAL = 3  # against 1 for each of the slot's own options
# Each value of these kinds is likely to choose a branch by itself.
_STRUCTURAL_KINDS = (ValueKind.SHAPE, ValueKind.BOOLEAN, ValueKind.ENUM, ValueKind.ROLE)
_UNSAFE_IN_PATH = frozenset("/\\;%")


class SingleChanges:
    """Varies a trial's case in one slot at a time, and remembers which values it has given to which slot."""

    def __init__(self) -> None:
        self._given: set[tuple[Path, Value]] = set()

    def forget(self) -> None:
        self._given.clear()

    def untried(self, trial: Trial, slots: Sequence[Slot]) -> Iterator[Case]:
        """Yields each value that its slot has not had yet, invalid ones included."""
        return self._varied(trial, slots, _all_values, may_repeat=False)

    def structural(self, trial: Trial, slots: Sequence[Slot]) -> Iterator[Case]:
        """Yields the valid values that change what is there, rather than what it says."""
        return self._varied(trial, slots, _structural_values, may_repeat=True)

    def valid(self, trial: Trial, slots: Sequence[Slot]) -> Iterator[Case]:
        return self._varied(trial, slots, _valid_values, may_repeat=True)

    def _varied(
        self, trial: Trial, slots: Sequence[Slot], values_of: Callable[[Slot, Case], list[Value]], may_repeat: bool
    ) -> Iterator[Case]:
        rejected_fields = {error.field.rpartition(".")[2] for error in trial.errors}

        def order(slot: Slot) -> tuple[bool, bool, int]:
            # Answers go before inputs: a refusal is more often about what is stored than about what was sent.
            return slot.path[-1] not in rejected_fields, slot.origin == "request", len(slot.path)

        for slot in sorted(slots, key=order):
            if not slot.is_read and slot.path[-1] not in rejected_fields:
                continue
            for value in values_of(slot, trial.case):
                if may_repeat or (slot.path, value) not in self._given:
                    self._given.add((slot.path, value))
                    yield trial.case.changed(slot, value)


def steered_variations(case: Case, slots: Sequence[Slot], comparisons: Sequence[Comparison]) -> Iterator[Case]:
    """Yields the cases that may give one of the comparisons another result."""
    read_slots = [slot for slot in slots if slot.is_read]
    for comparison in comparisons:
        yield from itertools.islice(date_variations(case, read_slots, comparison), _VALUES_PER_COMPARISON)
        for slot, value in itertools.islice(steer(case, read_slots, comparison), _VALUES_PER_COMPARISON):
            if _is_sendable(slot, value):
                yield case.changed(slot, value)


def random_variation(chance: random.Random, case: Case, slots: Sequence[Slot], hints: CodeHints) -> Case:
    """Changes several slots at once, also to the code's own literals, for what no single change reaches."""
    read_slots = [slot for slot in slots if slot.is_read]
    # All slots get the same literal to choose from, which lets two of them become equal.
    literal = chance.choice(hints.texts) if hints.texts else None
    count = min(len(read_slots), chance.randint(1, _MOST_RANDOM_CHANGES))
    for slot in chance.sample(read_slots, count):
        values = _valid_options(slot)
        if slot.default is Shape.UNSTUBBED:
            values = values[:1]  # shrinking could only take the stub away again, and would keep a made-up text
        elif slot.kind == ValueKind.TEXT:
            texts = _texts_in(case, read_slots)
            if len(texts) > 1 and (literal is None or chance.random() < _SHARE_OF_SPLICES):
                values = [_spliced(chance, texts)]
            elif literal is not None:
                appended = f"{case.value_of(slot)}{literal}"[:LONGEST_MADE_UP_TEXT]
                values = [*values[:1], literal, chance.choice(hints.texts), appended]
        elif slot.kind in NUMBER_KINDS and hints.numbers:
            near = chance.choice(hints.numbers) + chance.choice(_NEAR_A_LITERAL)
            values += [round(near) if slot.kind == ValueKind.INTEGER else near] * _WEIGHT_OF_A_LITERAL
        if values:
            value = chance.choice(values)
            if _is_sendable(slot, value):
                case = case.changed(slot, value)
    return case


def _valid_options(slot: Slot) -> list[Value]:
    return [option.value for option in slot.options if not option.is_mistake and not option.violates]


def _default_if_changed(slot: Slot, case: Case) -> list[Value]:
    return [slot.default] if slot.path in case else []


def _all_values(slot: Slot, case: Case) -> list[Value]:
    return [*(option.value for option in slot.options), *_default_if_changed(slot, case)]


def _valid_values(slot: Slot, case: Case) -> list[Value]:
    return [*_valid_options(slot), *_default_if_changed(slot, case)]


def _structural_values(slot: Slot, case: Case) -> list[Value]:
    values = _valid_values(slot, case)
    is_outermost = len(slot.path) == 1  # such as a mock's whole answer
    if slot.kind in _STRUCTURAL_KINDS or is_outermost:
        return values
    return [value for value in values if isinstance(value, Shape)]


def _texts_in(case: Case, slots: Sequence[Slot]) -> list[str]:
    values = [case.value_of(slot) for slot in slots if slot.kind == ValueKind.TEXT]
    return [value for value in values if isinstance(value, str)]


def _spliced(chance: random.Random, texts: list[str]) -> str:
    """Makes a text from one of the case's texts, for code that looks for one inside another."""
    source = chance.choice(texts)
    backwards = source[::-1]
    count = chance.randint(1, _MOST_SPLICED_PIECES)
    pieces = chance.choices((source, source, backwards, backwards, source[:1], "-"), k=count)
    return "".join(pieces)[:LONGEST_MADE_UP_TEXT]


def _is_sendable(slot: Slot, value: Value) -> bool:
    if not isinstance(value, str):
        return True
    if not value.isprintable() or "Shape." in value:  # the latter: a literal appended to a text that is absent
        return False
    if slot.path[0] == Place.PATH:  # Spring Security's firewall and the routing refuse some texts there
        return bool(value.strip(". ")) and _UNSAFE_IN_PATH.isdisjoint(value)
    return True
