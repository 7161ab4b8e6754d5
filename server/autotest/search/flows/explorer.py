"""Explores an endpoint's flows, and stops early: a request to the whole application costs several mocked ones."""

import functools
from collections.abc import Iterator

from autotest.jvm.protocol import Comparison
from autotest.search.core.case import Case, Slot
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial

# How many cases that are not urgent may bring nothing new. The search with mocks takes up what is left.
_PATIENCE_WITH_CODE_LEFT = 40
_PATIENCE_WITHOUT = 5


class FlowExplorer(Explorer):
    """After a success, it tries each value once, and goes further only while the handler has code that has not run."""

    def __init__(self, runner: CaseRunner, seed: str) -> None:
        super().__init__(runner, seed)
        self.covered_elsewhere = 0  # the bits that other tests have
        self._unfinished_lines = functools.cache(runner.context.executor.unfinished_lines)
        self._idle_cases = 0

    def offer(self, case: Case) -> bool:
        is_new_code = super().offer(case)
        if is_new_code:
            self._idle_cases = 0
        return is_new_code

    def _goes_on(self, case: Case, patience: int) -> bool:
        if not self.has_succeeded:
            return super()._goes_on(case, patience)
        self._idle_cases += case not in self.runner.tried
        if self._idle_cases <= _PATIENCE_WITHOUT:
            return True
        return self._idle_cases <= _PATIENCE_WITH_CODE_LEFT and self._has_code_left()

    def _steered(self, trial: Trial, slots: list[Slot], comparisons: list[Comparison]) -> Iterator[Case]:
        """What a filter compares has let the request in already."""
        if trial.has_entered:
            of_filters = self.runner.context.security_reach.classes - self.runner.handler.reach.classes
            comparisons = [each for each in comparisons if each.site.class_name not in of_filters]
        return super()._steered(trial, slots, comparisons)

    def _has_code_left(self) -> bool:
        bits = self.runner.context.coverage_bits
        for method in self.runner.handler.reach.methods:
            if method.decisions and not bits.is_ignored(method.owner):
                probes = bits.probes_in(method.owner, self.usable_bits | self.covered_elsewhere)
                if probes is None or not method.lines.isdisjoint(self._unfinished_lines(method.owner, probes)):
                    return True
        return False
