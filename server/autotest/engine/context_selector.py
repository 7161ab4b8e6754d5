"""Chooses the most complete test context that starts and that requests get through.

This file holds only the order of the attempts. What to try next comes from a `ContextStrategy`, and all that needs a
JVM is behind `ContextStarter` and `Probe`.
"""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from autotest.jvm.protocol import BeanField
from autotest.jvm.thrown import Causes
from autotest.model.endpoint import Endpoint
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.search.core.context import SearchContext
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.contexts.live_context import LiveContext, Skeleton
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.contexts.strategy import ContextStrategy

# A failed start shows only one missing bean or property, so a context can take many starts.
MOST_STARTS = 30
# Each repair costs another start, and a short search of every endpoint that still fails.
MOST_REPAIRS = 3

# The endpoints that never succeed, each with the crash that is in its way, or None if it only refuses.
FailingEndpoints = Mapping[Endpoint, Causes | None]


@dataclass(frozen=True, slots=True)
class SelectedContext:
    """A context that has started, with what it takes to search in it, to write its tests and to open it again."""

    context: SearchContext
    writer: JUnitClassWriter
    skeleton: Skeleton
    live: LiveContext

    @property
    def plan(self) -> ContextPlan:
        return self.skeleton.plan


class StartFailed(Exception):
    """A context did not start."""

    def __init__(self, causes: Causes) -> None:
        super().__init__(causes)
        self.causes = causes


class Probe(Protocol):
    """Judges one context by sending requests to some endpoints."""

    def lets_requests_in(self) -> bool:
        """Whether requests get as far as the handlers."""

    def supply_missing_beans(self, adjustments: ContextAdjustments) -> bool:
        """Adds a bean for lack of which requests did not get in. Returns whether there was one."""

    def failing_endpoints(self) -> FailingEndpoints:
        """Searches each endpoint briefly, and returns those that did not succeed."""

    def learn_from_crashes(self, adjustments: ContextAdjustments, failing: FailingEndpoints) -> bool:
        """Adjusts the context so that these crashes may go away. Returns whether anything changed."""

    def beans_to_spy_on(self, failing: Iterable[Endpoint]) -> set[str]:
        """Returns the real beans on which a stubbed method may let these endpoints succeed."""

    def changed_fields(self) -> set[BeanField]:
        """Returns the fields of beans that the requests so far have changed."""

    def repeated_in(self, selected: SelectedContext, endpoints: Sequence[Endpoint]) -> "Probe":
        """Returns a probe of a repaired context, which remembers what code the working endpoints need."""


class ContextStarter(Protocol):
    """Starts contexts, one at a time."""

    def start(self, plan: ContextPlan) -> SelectedContext:
        """Starts the context and leaves it open. Raises `StartFailed`."""

    def probe(self, selected: SelectedContext, endpoints: Sequence[Endpoint]) -> Probe:
        """Returns a probe of the context that was started last."""


@dataclass(frozen=True, slots=True)
class ContextChoice:
    """A context, and the adjustments that lead to it again without any probing."""

    selected: SelectedContext
    adjustments: ContextAdjustments


@dataclass(frozen=True, slots=True)
class ContextSelector:
    """Chooses one context for `endpoints`. `package` is the test class's, if it has to name package-private classes."""

    strategy: ContextStrategy
    starter: ContextStarter
    endpoints: Sequence[Endpoint]
    package: str | None = None

    def choose(self, earlier: ContextAdjustments | None = None) -> ContextChoice:
        """Returns the best context, which need not be the one left open. Raises `StartFailed` if none starts.

        The adjustments of an `earlier` choice are trusted for as long as a context starts from them.
        """
        if earlier is not None and (again := self._try_to_start(earlier)):
            return ContextChoice(again.selected, earlier)

        first = self._start(self.strategy.first_attempt())
        choice = first
        probe = self._probe(choice)
        while not probe.lets_requests_in():
            following = self._next_after_refusal(choice, probe)
            if following is None:
                return first  # leaving things out did not help, so the most complete context is as good as any
            choice = following
            probe = self._probe(choice)
        return self._repair(choice, probe)

    def start_unprobed(self, earlier: ContextAdjustments | None = None) -> ContextChoice:
        """Returns the first context that starts, and leaves it open. Raises `StartFailed`."""
        again = self._try_to_start(earlier) if earlier else None
        return again or self._start(self.strategy.first_attempt())

    def needs_no_repair(self, choice: ContextChoice) -> bool:
        """Whether `choose` would keep the open context for these endpoints as it is."""
        probe = self._probe(choice)
        if not probe.lets_requests_in():
            return False
        failing = probe.failing_endpoints()
        if probe.changed_fields() or probe.beans_to_spy_on(failing):
            return False
        return not probe.learn_from_crashes(copy.deepcopy(choice.adjustments), failing)

    def _start(self, initial: ContextAdjustments) -> ContextChoice:
        """Plans, starts and learns from the failure until a context starts. Raises `StartFailed`."""
        adjustments = copy.deepcopy(initial)
        reported: Causes = ()
        for _ in range(MOST_STARTS):
            controllers = sorted({endpoint.controller for endpoint in self.endpoints} - adjustments.left_out)
            plan = self.strategy.plan(controllers, adjustments, self.package)
            try:
                return ContextChoice(self.starter.start(plan), adjustments)
            except StartFailed as failed:
                causes = failed.causes
            # The last explicit attempt has all the fixes that we know and lacks nothing yet, so it says the most.
            if not reported or plan.level is ContextLevel.EXPLICIT:
                reported = causes
            if not self.strategy.learn_from_failed_start(plan, adjustments, causes):
                break
        raise StartFailed(reported)

    def _try_to_start(self, adjustments: ContextAdjustments) -> ContextChoice | None:
        try:
            return self._start(adjustments)
        except StartFailed:
            return None

    def _probe(self, choice: ContextChoice) -> Probe:
        controllers = choice.selected.plan.controllers
        served = [endpoint for endpoint in self.endpoints if endpoint.controller in controllers]
        return self.starter.probe(choice.selected, served)

    def _next_after_refusal(self, refusing: ContextChoice, probe: Probe) -> ContextChoice | None:
        """Starts a context that may let in the requests which this one turned away."""
        adjustments = copy.deepcopy(refusing.adjustments)
        adjustments.level = refusing.selected.plan.level  # the planner may have gone below what it was asked for
        if probe.supply_missing_beans(adjustments) or self.strategy.learn_from_refused_requests(adjustments):
            return self._try_to_start(adjustments)
        return None

    def _repair(self, choice: ContextChoice, probe: Probe) -> ContextChoice:
        """Adjusts the context for the endpoints that never succeed, and keeps what changes how they fail."""
        failing = probe.failing_endpoints()
        changed_fields = probe.changed_fields()  # only this first probe has run every endpoint
        tried = [choice.adjustments]
        for _ in range(MOST_REPAIRS):
            adjustments = copy.deepcopy(choice.adjustments)
            if not probe.learn_from_crashes(adjustments, failing) or adjustments in tried:
                break
            tried.append(adjustments)
            repaired = self._start_without_loss(choice, adjustments)
            if repaired is None:
                continue
            next_probe = probe.repeated_in(repaired.selected, list(failing))
            still_failing = next_probe.failing_endpoints()
            if _root_causes(still_failing) == _root_causes(failing):
                continue
            choice = repaired
            probe = next_probe
            failing = still_failing
        return self._add_spies_and_restored_fields(choice, probe.beans_to_spy_on(failing), changed_fields)

    def _add_spies_and_restored_fields(
        self, choice: ContextChoice, spied: set[str], changed_fields: set[BeanField]
    ) -> ContextChoice:
        adjustments = copy.deepcopy(choice.adjustments)
        adjustments.spied = spied
        adjustments.changed_fields = changed_fields
        if adjustments == choice.adjustments:
            return choice
        extended = self._start_without_loss(choice, adjustments)
        if extended is None or extended.adjustments.left_out != choice.adjustments.left_out:
            return choice  # they are not worth a real bean
        return extended

    def _start_without_loss(self, current: ContextChoice, adjustments: ContextAdjustments) -> ContextChoice | None:
        """No single endpoint is worth the filters and converters that a lower level leaves out."""
        started = self._try_to_start(adjustments)
        # The explicit level has all that the slice has.
        if started and started.selected.plan.level in (current.selected.plan.level, ContextLevel.EXPLICIT):
            return started
        return None


def _root_causes(failing: FailingEndpoints) -> dict[Endpoint, Causes]:
    return {endpoint: (crash or ())[-1:] for endpoint, crash in failing.items()}
