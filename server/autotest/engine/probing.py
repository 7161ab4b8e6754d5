"""Judges a context by requests, since one that starts may still turn them away or lack what they need."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence

from autotest.engine.containment import skipping_failure
from autotest.engine.context_selector import FailingEndpoints, SelectedContext
from autotest.jvm.classes import FINAL, InstructionKind
from autotest.jvm.protocol import BeanField
from autotest.jvm.thrown import Causes
from autotest.model.endpoint import Endpoint
from autotest.search.core.budget import Budget, Stage
from autotest.search.core.context import SearchContext
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.spring.access_rules import deciding_code
from autotest.spring.contexts.crashes import learn_from_crash
from autotest.spring.contexts.learning import supply_missing_bean
from autotest.spring.contexts.missing_state import supply_missing_state
from autotest.spring.contexts.plan import ContextAdjustments

_LOG = logging.getLogger(__name__)

# Filters and interceptors treat most of a controller's endpoints alike, so a few of them speak for all.
_SAMPLED_ENDPOINTS = 4
# Probing is repeated for each context that is tried, so it gets fewer cases than the smallest search does.
_CASES_TO_GET_IN = 150
_CASES_TO_SUCCEED = 200
_SAFETY_SECONDS = 60  # for one endpoint in one context; as in any budget, exploring gets half


class RequestProbe:
    """The `Probe` that runs short searches in an open context."""

    def __init__(self, context: SearchContext, endpoints: Sequence[Endpoint]) -> None:
        self._context = context
        self._endpoints = endpoints
        self._explorers: dict[Endpoint, Explorer] = {}
        self._must_stay_real: set[str] = set()  # the classes that endpoints run without crashing
        self._given_state: set[Endpoint] = set()

    def repeated_in(self, selected: SelectedContext, endpoints: Sequence[Endpoint]) -> "RequestProbe":
        probe = RequestProbe(selected.context, endpoints)
        probe._must_stay_real = self._must_stay_real
        return probe

    def lets_requests_in(self) -> bool:
        """Whether requests get in at no less than half of a sample of the endpoints."""
        results = []
        for endpoint in self._sample():
            with skipping_failure(endpoint):
                results.append(self._gets_in(endpoint))
        return bool(results) and results.count(True) >= results.count(False)

    def supply_missing_beans(self, adjustments: ContextAdjustments) -> bool:
        for explorer in self._explorers.values():
            if explorer.found and supply_missing_bean(
                self._context.module.beans, adjustments, explorer.found[0].causes
            ):
                return True
        return any(self._clears_the_way_in(adjustments, endpoint) for endpoint in self._explorers)

    def failing_endpoints(self) -> FailingEndpoints:
        failing = {}
        for endpoint in self._endpoints:
            with skipping_failure(endpoint):
                explorer = self._explorer(endpoint)
                if not _finds(explorer, lambda trial: trial.is_success, _CASES_TO_SUCCEED):
                    furthest = explorer.furthest
                    failing[endpoint] = None if furthest.is_usable else furthest.causes
        return failing

    def learn_from_crashes(self, adjustments: ContextAdjustments, failing: FailingEndpoints) -> bool:
        for endpoint, explorer in self._explorers.items():
            if failing.get(endpoint) is None:
                for trial in explorer.found:
                    self._must_stay_real.update(trial.observation.coverage.probes)
        context = self._context
        has_learned = False
        for endpoint, crash in failing.items():
            if self._supplies_state(adjustments, endpoint, crash) or self._clears_the_way_in(adjustments, endpoint):
                has_learned = True
            elif crash is not None:
                has_learned |= learn_from_crash(context.module, context.plan, adjustments, crash, self._must_stay_real)
        return has_learned

    def _clears_the_way_in(self, adjustments: ContextAdjustments, endpoint: Endpoint) -> bool:
        """Where no request gets in, leaves out a bean that an access rule calls, or advice that decodes the body."""
        explorer = self._explorers[endpoint]
        if not explorer.found or any(trial.has_entered for trial in explorer.found):
            return False
        module = self._context.module
        deciding = {code.owner for code in deciding_code(module.beans, explorer.runner.handler.annotations)}
        failing = {frame.class_name.partition("$")[0] for each in explorer.found[0].causes for frame in each.frames}
        deciding.update(filter(module.web.is_body_advice, failing.intersection(self._context.plan.beans)))
        in_the_way = {
            name
            for name in self._context.plan.beans
            if any(module.beans.is_subtype(name, owner) for owner in deciding) and not module.settings.keeps_real(name)
        }
        adjustments.left_out |= in_the_way
        return bool(in_the_way)

    def _supplies_state(self, adjustments: ContextAdjustments, endpoint: Endpoint, crash: Causes | None) -> bool:
        """It is tried once for each endpoint, so that a second repair can mock what this did not mend."""
        explorer = self._explorers[endpoint]
        if endpoint in self._given_state or not (crash or explorer.furthest.has_entered):
            return False
        self._given_state.add(endpoint)
        failure = crash or explorer.furthest.observation.caught or explorer.furthest.causes
        context = self._context
        reach = explorer.runner.handler.reach
        return supply_missing_state(context.module, context.plan, adjustments, reach, failure, self._must_stay_real)

    def beans_to_spy_on(self, failing: Iterable[Endpoint]) -> set[str]:
        beans = {name for endpoint in failing for name in self._beans_in_the_way(endpoint)}
        return {name for name in beans if self._can_spy_on(name)}

    def changed_fields(self) -> set[BeanField]:
        return {field for trial in self._trials() for field in trial.observation.changed_fields}

    def _sample(self) -> list[Endpoint]:
        """Picks evenly among the endpoints that the context maps, or among all if it maps none."""
        routes = self._context.routes
        mapped = [each for each in self._endpoints if routes is None or (each.controller, each.method) in routes]
        candidates = mapped or list(self._endpoints)
        stride = max(1, len(candidates) // _SAMPLED_ENDPOINTS)
        return candidates[::stride][:_SAMPLED_ENDPOINTS]

    def _gets_in(self, endpoint: Endpoint) -> bool:
        explorer = self._explorer(endpoint)
        if _finds(explorer, lambda trial: trial.has_entered, _CASES_TO_GET_IN):
            return True
        _LOG.debug("%s is not reached: %s", endpoint.label, [str(cause) for cause in explorer.found[0].causes[-1:]])
        # A 400 shows that the request got as far as binding.
        return any(trial.status == 400 for trial in explorer.found)

    def _beans_in_the_way(self, endpoint: Endpoint) -> list[str]:
        """Returns the real beans that the handler calls, and those in which its furthest request ended."""
        beans = self._context.module.beans
        explorer = self._explorers[endpoint]
        furthest = explorer.furthest
        if not furthest.has_entered:
            return []
        handler = explorer.runner.handler
        used = {frame.class_name for thrown in furthest.causes for frame in thrown.frames}
        for code in handler.reach.methods:
            if code.owner in handler.controller.supertypes:
                used.update(each.owner for each in code.instructions if each.kind is InstructionKind.CALL)
        used_types = [name for name in used if self._context.catalog.owns(name)]
        injected = set(self._context.plan.beans) - beans.unrelated_to(endpoint.controller)
        return [name for name in injected if any(beans.is_subtype(name, used_type) for used_type in used_types)]

    def _can_spy_on(self, name: str) -> bool:
        module = self._context.module
        info = module.catalog.find(name)
        if info is None or info.modifiers & FINAL:
            return False
        is_configuration = module.beans.annotations(name).has("Configuration", "ConfigurationProperties")
        return not is_configuration and not module.settings.keeps_real(name)

    def _trials(self) -> Iterator[Trial]:
        for explorer in self._explorers.values():
            yield from explorer.found

    def _explorer(self, endpoint: Endpoint) -> Explorer:
        """Returns the endpoint's explorer, ready to run cases."""
        if endpoint not in self._explorers:
            runner = CaseRunner(self._context, endpoint)
            runner.budget = Budget(seconds=_SAFETY_SECONDS)
            self._explorers[endpoint] = Explorer(runner, seed="")
        explorer = self._explorers[endpoint]
        explorer.runner.activate()
        return explorer


def _finds(explorer: Explorer, is_enough: Callable[[Trial], bool], most_cases: int) -> bool:
    with explorer.runner.budget.during(Stage.EXPLORING):
        return explorer.search_until(is_enough, most_cases) is not None
