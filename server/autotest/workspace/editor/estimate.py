"""Turns a job's stages into a percentage that only ever grows.

No job knows its stages in advance, and a build tool says nothing while it runs. So each stage gets a share of what is
left, and fills it by its own count if it has one, or else with time.
"""

from autotest.model.events import Progressed

_COUNTED_SHARE = 0.7
# By the beginning of a stage's name: its share, and the seconds after which half of that is filled.
_LONG_STAGES = {
    "Compiling your changes": (0.2, 1),
    "Compiling": (0.4, 15),
    "Running Maven": (0.6, 20),
    "Running Gradle": (0.6, 20),
    "Searching": (0.3, 3),
    "Starting Spring": (0.3, 5),
}
_OTHER_STAGE = (0.15, 3)


class Estimate:
    """Times are in seconds, from any start."""

    def __init__(self, now: float) -> None:
        self._event = Progressed("Starting")
        self._floor = 0.0  # where the current stage began
        self._began = now
        self._reached = 0.0

    @property
    def stage(self) -> str:
        return f"{self._event.stage}: {self._event.detail}" if self._event.detail else self._event.stage

    def advance(self, event: Progressed, now: float) -> None:
        self.percentage(now)
        last = self._event
        counts_on = event.total is not None and event.total == last.total and event.done >= last.done
        if not counts_on:
            self._floor = self._reached
        if not counts_on or event.done > last.done:
            self._began = now
        self._event = event

    def percentage(self, now: float) -> int:
        event = self._event
        share, seconds = next(
            (each for name, each in _LONG_STAGES.items() if event.stage.startswith(name)), _OTHER_STAGE
        )
        filled = (now - self._began) / (now - self._began + seconds)
        if event.total:
            share, filled = _COUNTED_SHARE, min(1, (event.done + filled) / event.total)
        self._reached = max(self._reached, self._floor + (1 - self._floor) * share * filled)
        return min(99, int(100 * self._reached))
