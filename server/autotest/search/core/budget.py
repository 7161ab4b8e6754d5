"""What one round may spend on one endpoint, in cases and in seconds, from exploring to looking for bugs."""

import contextlib
import enum
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass


class Stage(enum.Enum):
    """The stages of an endpoint's round, in their order."""

    EXPLORING = enum.auto()  # with spy stubs
    SELECTING = enum.auto()  # with shrinking
    TRIMMING = enum.auto()
    REPLAYING = enum.auto()
    CHECKING = enum.auto()  # for bugs


# Each stage has a share of its own, so that a costly one cannot starve those that deliver what it found.
_SHARES = {
    Stage.EXPLORING: 0.5,
    Stage.SELECTING: 0.15,
    Stage.TRIMMING: 0.05,
    Stage.REPLAYING: 0.2,
    Stage.CHECKING: 0.1,
}


@dataclass(slots=True)
class _Amount:
    cases: float = 0  # a slow case counts as several
    seconds: float = 0


class Budget:
    """A stage may spend its share and what earlier stages have left. Outside a stage, nothing is counted.

    Work that can be left out asks `allows` before each case, or before each handful of cases that belong together.
    """

    def __init__(
        self, cases: float = math.inf, seconds: float = math.inf, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.cut_short: set[Stage] = set()  # the stages that were refused something
        self._total = _Amount(cases, seconds)
        self._spent = {stage: _Amount() for stage in Stage}
        self._stage: Stage | None = None
        self._clock = clock
        self._last_reading = clock()

    @contextlib.contextmanager
    def during(self, stage: Stage) -> Iterator[None]:
        """Counts the block for this stage, and not for one that encloses it."""
        self.charge(0)
        enclosing, self._stage = self._stage, stage
        try:
            yield
        finally:
            self.charge(0)
            self._stage = enclosing

    def charge(self, cases: int) -> None:
        """Counts these cases, and the time that has passed."""
        now = self._clock()
        if self._stage is not None:
            self._spent[self._stage].cases += cases
            self._spent[self._stage].seconds += now - self._last_reading
        self._last_reading = now

    def allows(self, part: float = 1) -> bool:
        """Says whether the stage has spent less than this part of what it may. A refusal is remembered."""
        if self._stage is None:
            return True
        spent = self._spent[self._stage]
        allowance = self._allowance(self._stage)
        if spent.cases < allowance.cases * part and spent.seconds < allowance.seconds * part:
            return True
        self.cut_short.add(self._stage)
        return False

    def _allowance(self, wanted: Stage) -> _Amount:
        """A stage that overran, as one lost JVM can make it, leaves no debt."""
        cases = seconds = 0.0
        for stage, share in _SHARES.items():
            cases += self._total.cases * share
            seconds += self._total.seconds * share
            if stage is wanted:
                break
            cases = max(0, cases - self._spent[stage].cases)
            seconds = max(0, seconds - self._spent[stage].seconds)
        return _Amount(cases, seconds)
