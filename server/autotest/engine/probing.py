"""Judges a context by requests: one that starts may still turn them away, or lack what they need."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from autotest.engine.containment import contained
from autotest.jvm.classes import FINAL
from autotest.jvm.thrown import Thrown
from autotest.model.endpoint import Endpoint
from autotest.search.core.context import SearchContext
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.spring.contexts.learning import apply_remedy, supply_bean
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.statics import is_static_helper

_LOG = logging.getLogger(__name__)
_SAMPLED_ENDPOINTS = 4
_CASES_TO_GET_IN = 150
_CASES_TO_SUCCEED = 200


class Probe:
    def __init__(self, context: SearchContext, endpoints: Sequence[Endpoint]) -> None:
        self._context, self._endpoints = context, endpoints
        self._explorers: dict[Endpoint, Explorer] = {}
        self._relied_on: set[str] = set()  # the classes that working endpoints run

    def again(self, context: SearchContext, endpoints: Sequence[Endpoint]) -> "Probe":
        """For those that failed, in a mended context."""
        probe = Probe(context, endpoints)
        probe._relied_on = self._relied_on
        return probe

    def lets_requests_in(self) -> bool:
        routes = self._context.routes
        mapped = [each for each in self._endpoints if routes is None or (each.controller, each.method) in routes]
        mapped = mapped or list(self._endpoints)
        sample = mapped[:: max(1, len(mapped) // _SAMPLED_ENDPOINTS)][:_SAMPLED_ENDPOINTS]
        verdicts = []
        for endpoint in sample:
            with contained({}, endpoint):
                explorer = self._explorer(endpoint)
                is_entered = explorer.search_until(lambda trial: trial.has_entered, _CASES_TO_GET_IN)
                # A 400 shows that the request got as far as binding.
                verdicts.append(bool(is_entered) or any(trial.status == 400 for trial in explorer.found))
                if not is_entered:
                    _LOG.debug("%s is not reached: %s", endpoint.label, list(map(str, explorer.found[0].causes[-1:])))
        return bool(verdicts) and 2 * sum(verdicts) >= len(verdicts)

    def supply_missing_beans(self, adjustments: ContextAdjustments) -> bool:
        trials = (trial for explorer in self._explorers.values() for trial in explorer.found[:1])
        return any(supply_bean(self._context.module.beans, adjustments, trial.causes) for trial in trials)

    def failing(self) -> dict[Endpoint, Trial | None]:
        """The endpoints with no success in a short search, each with the crash that stands in its way, if any."""
        failing: dict[Endpoint, Trial | None] = {}
        for endpoint in self._endpoints:
            with contained({}, endpoint):
                explorer = self._explorer(endpoint)
                if not explorer.search_until(lambda trial: trial.is_success, _CASES_TO_SUCCEED):
                    failing[endpoint] = None if explorer.furthest.is_usable else explorer.furthest
        return failing

    def changed_fields(self) -> set[tuple[str, str]]:
        trials = (trial for explorer in self._explorers.values() for trial in explorer.found)
        return {(owner, name) for trial in trials for owner, name in trial.observed.get("dirtied", ())}

    def services_in_the_way(self, failing: Iterable[Endpoint]) -> set[str]:
        """The real beans that these endpoints' handlers call, and those in which their requests end."""
        context, beans = self._context, self._context.module.beans
        services = set()
        for endpoint in failing:
            explorer = self._explorers[endpoint]
            handler, trial = explorer.runner.handler, explorer.furthest
            own_code = (code for code in handler.reach.methods if code.owner in handler.controller.supertypes)
            used = {step.owner for code in own_code for step in code.steps if step.kind == "call"}
            used |= {frame.class_name for thrown in trial.causes for frame in thrown.frames}
            related = set(context.plan.beans) - beans.unrelated_to(endpoint.controller) if trial.has_entered else ()
            owned = list(filter(context.catalog.owns, used))
            services |= {name for name in related if any(beans.is_subtype(name, owner) for owner in owned)}
        return set(filter(self._can_spy_on, services))

    def _can_spy_on(self, name: str) -> bool:
        module, info = self._context.module, self._context.catalog.find(name)
        is_settings = module.beans.annotations(name).has("Configuration", "ConfigurationProperties")
        is_open = info is not None and not info.modifiers & FINAL
        return is_open and not is_settings and not module.settings.keeps_real(name)

    def teach(self, adjustments: ContextAdjustments, failing: dict[Endpoint, Trial | None]) -> bool:
        """Supplies the beans that the crashes missed, and mocks the code that only ever crashes."""
        for endpoint, explorer in self._explorers.items():
            if failing.get(endpoint) is None:
                self._relied_on.update(name for trial in explorer.found for name in trial.observed.get("probes", ()))
        beans, has_learned = self._context.module.beans, False
        for endpoint, trial in failing.items():
            if trial is None:
                continue
            if supply_bean(beans, adjustments, trial.causes) or apply_remedy(beans, adjustments, trial.causes):
                has_learned = True
            elif culprit := next((name for name in self._mockable(trial) if name not in self._relied_on), None):
                _LOG.debug("%s always crashes in %s: %s", endpoint.label, culprit, trial.causes[-1])
                is_bean = culprit in self._context.plan.beans and not is_static_helper(beans, culprit)
                (adjustments.left_out if is_bean else adjustments.static_mocks).add(culprit)
                has_learned = True
        return has_learned

    def _mockable(self, trial: Trial) -> Iterator[str]:
        """The classes on the crash's stack that a mock could stand in for, innermost first."""
        context, module = self._context, self._context.module
        for frame in (frame for thrown in reversed(trial.causes) for frame in thrown.frames):
            name = frame.class_name.partition("$")[0]
            if is_static_helper(module.beans, name):
                can_mock = module.dialect.can_mock_statics and name not in (
                    m.type.name for m in context.plan.static_mocks
                )
            else:
                can_mock = (
                    name in context.plan.beans and not module.web.is_advice(name) and not module.web.is_holder(name)
                )
            if can_mock and not module.settings.keeps_real(name):
                yield name
        if module.dialect.can_mock_statics and trial.causes and trial.causes[-1].is_a("NullPointerException"):
            yield from self._library_registries(trial.causes[-1])

    def _library_registries(self, thrown: Thrown) -> Iterator[str]:
        """A library's static look-up gives null where the running application would have registered something."""
        catalog = self._context.catalog
        code = catalog.code_at(thrown.frames[0]) if thrown.frames else None
        for step in reversed(code.steps) if code else ():
            returned = step.descriptor.partition(")L")[2].rstrip(";").replace("/", ".")
            found = catalog.find(returned) if step.kind == "static" else None
            is_librarys = not catalog.owns(step.owner) and not step.owner.startswith(("java.", "org.springframework."))
            if (
                found
                and found.is_interface
                and is_librarys
                and not found.name.startswith("java.")
                and step.line <= thrown.frames[0].line
            ):
                yield step.owner

    def _explorer(self, endpoint: Endpoint) -> Explorer:
        if endpoint not in self._explorers:
            self._explorers[endpoint] = Explorer(CaseRunner(self._context, endpoint), "")
        self._explorers[endpoint].runner.activate()
        return self._explorers[endpoint]
