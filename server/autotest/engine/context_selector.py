"""Finds the best context that a controller's requests get through, learning from each failure."""

import contextlib
import copy
import dataclasses
import functools
import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autotest.engine.probing import Probe
from autotest.engine.reasons import Blocked, context_failure
from autotest.graph.project import ProjectGraph
from autotest.jvm.catalog import Catalog
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.thrown import Causes, Thrown
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener, Progressed
from autotest.model.java_types import package_of, simple_name
from autotest.render.junit.suite import Suite
from autotest.search.core.context import SearchContext
from autotest.search.core.trial import Trial
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.live_context import LiveContext, Skeleton, SkeletonRejected
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.contexts.strategy import strategy_for
from autotest.spring.dialect import detect_dialect
from autotest.spring.module_model import model_module
from autotest.spring.reach import Reach, code_with_inherited
from autotest.system.project_settings import read_project_settings

_LOG = logging.getLogger(__name__)
_MOST_STARTS = 30
_MOST_RESCUES = 3


@dataclass(frozen=True, slots=True)
class SelectedContext:
    context: SearchContext
    suite: Suite
    skeleton: Skeleton


class ContextSelector:
    """Valid until the classes are reloaded; `lessons` may outlive that."""

    def __init__(
        self,
        live: LiveContext,
        depth: Depth,
        shares_support: bool,
        adjustments: dict[str, ContextAdjustments],
        listener: Listener,
    ) -> None:
        self._live, self._shares_support, self._adjustments, self._listener = (
            live,
            shares_support,
            adjustments,
            listener,
        )
        self.catalog = catalog = Catalog(live.request)
        dialect = detect_dialect(live.build, catalog)
        settings = read_project_settings(live.build.root)
        self._module = model_module(catalog, dialect, settings)
        self._strategy = strategy_for(self._module, depth)
        self._found: dict[str, SelectedContext | Blocked] = {}

    def context_for(self, graph: ProjectGraph, controller: str) -> SelectedContext:
        """With its context open. Raises `Blocked`."""
        endpoints = [endpoint for endpoint in graph.endpoints if endpoint.module == self._live.build.name]
        if not self.catalog.find(controller):
            raise context_failure(graph, (), f"{controller} is not among the compiled classes.")
        endpoints = [endpoint for endpoint in endpoints if self.catalog.find(endpoint.controller)]
        controllers = sorted({endpoint.controller for endpoint in endpoints})
        common = os.path.commonprefix([package_of(name).split(".") for name in controllers])
        support = ".".join([*common, "generated"])
        if self._needs_one_context and len(controllers) > 1:
            shared = self._once("", lambda: self._climb(graph, "", endpoints, support))
            if isinstance(shared, SelectedContext) and controller in shared.context.plan.controllers:
                return self._opened(shared)
        own = [endpoint for endpoint in endpoints if endpoint.controller == controller]
        found = self._once(controller, lambda: self._climb(graph, controller, own, support))
        if isinstance(found, Blocked):
            raise found
        return self._opened(found)

    def _once(self, key: str, climb: Callable[[], SelectedContext]) -> SelectedContext | Blocked:
        if key not in self._found:
            try:
                self._found[key] = climb()
            except Blocked as blocked:
                self._found[key] = blocked
        return self._found[key]

    def _opened(self, selected: SelectedContext) -> SelectedContext:
        self._live.open(selected.skeleton)
        self._live.sent_factories.clear()
        return selected

    @functools.cached_property
    def _needs_one_context(self) -> bool:
        """A static holder keeps the beans of one context, whichever test is running."""
        web, holders = self._module.web, self._module.beans.libraries.holders
        calls = (
            step for name in self._module.beans.components for code in self.catalog.code(name) for step in code.steps
        )
        return any(map(web.is_holder, web.members)) or (bool(holders) and any(step.owner in holders for step in calls))

    def _climb(self, graph: ProjectGraph, key: str, endpoints: Sequence[Endpoint], support: str) -> SelectedContext:
        """`key` is the controller, or empty for the context that all of them share."""
        build = functools.partial(self._started, graph, key, endpoints, support)
        if key in self._adjustments:  # from an earlier round or before a reload, and still good if the context starts
            with contextlib.suppress(Blocked):
                return build(copy.deepcopy(self._adjustments[key]))
        adjustments = self._strategy.first_attempt()
        selected = build(adjustments)
        first = selected, copy.deepcopy(adjustments)
        while not (probe := Probe(selected.context, _served(selected, endpoints))).lets_requests_in():
            adjustments.level = selected.context.plan.level
            try:
                has_more = probe.supply_missing_beans(adjustments) or (
                    self._strategy.learn_from_refused_requests(adjustments)
                )
                selected = build(adjustments) if has_more else first[0]
            except Blocked:
                selected = first[0]
            if selected is first[0]:
                self._adjustments[key] = first[1]
                return selected
        selected, self._adjustments[key] = _rescued(selected, adjustments, probe, build)
        return selected

    def _started(
        self,
        graph: ProjectGraph,
        key: str,
        endpoints: Sequence[Endpoint],
        support: str,
        adjustments: ContextAdjustments,
    ) -> SelectedContext:
        """Adds to `lessons` until a context starts. Raises `Blocked`."""
        package = self._own_package(key) if key else None
        telling: Causes = ()
        for _ in range(_MOST_STARTS):
            controllers = sorted({endpoint.controller for endpoint in endpoints} - adjustments.left_out)
            plan = self._strategy.plan(controllers, adjustments, package)
            subject = simple_name(key) or f"{len(controllers)} controllers"
            self._listener(Progressed("Starting Spring", f"{subject} ({plan.label})"))
            selected = self._selected(graph, plan, package, support, is_shared=not key)
            causes = self._start(selected.skeleton)
            _LOG.debug(
                "%s %s: %s",
                key,
                plan.level,
                "; ".join(str(cause)[:300] for cause in reversed(causes[-2:])) or "started",
            )
            if not causes:
                return selected
            telling = causes if plan.level == ContextLevel.EXPLICIT or not telling else telling
            if not self._strategy.learn_from_failed_start(plan, adjustments, causes):
                break
        raise context_failure(graph, telling)

    def _start(self, skeleton: Skeleton, is_retry: bool = False) -> Causes:
        try:
            self._live.open(skeleton)
        except OperationFailed as failed:
            return failed.causes
        except (SkeletonRejected, JvmLost) as failed:
            if isinstance(failed, JvmLost) and not failed.timed_out and not is_retry:
                return self._start(skeleton, is_retry=True)  # a JVM that was killed teaches nothing
            return (Thrown((type(failed).__name__,), str(failed), ()),)
        return ()

    def _selected(
        self, graph: ProjectGraph, plan: ContextPlan, package: str | None, support: str, is_shared: bool
    ) -> SelectedContext:
        module, build = self._module, self._live.build
        suite = Suite(
            module.dialect,
            self.catalog,
            plan,
            build.encoding,
            package,
            support if self._shares_support else None,
            is_shared,
        )
        home = (
            support
            if is_shared
            else package
            if package is not None
            else f"{package_of(plan.controllers[0])}.generated".lstrip(".")
        )
        alone = dataclasses.replace(suite, support_package=None)
        skeleton = Skeleton(
            plan,
            home,
            lambda name: next(iter(alone.sources(f"{home}.{name}".lstrip("."), (), {}).values())),
            self._needs_one_context,
        )

        def is_generated(class_name: str) -> bool:
            file = graph.file_of(class_name.partition("$")[0])
            return file is None or "/generated-sources/" in f"/{file}"

        return SelectedContext(SearchContext(self._live, module, plan, package, is_generated), suite, skeleton)

    def _own_package(self, controller: str) -> str | None:
        """The controller's, where its tests need something package-private from it."""
        catalog, package = self.catalog, package_of(controller)
        reach = Reach(catalog, code_with_inherited(catalog, controller), self._module.beans.is_boundary)
        used = {controller, *(step.owner for step in reach.steps("call", "cast"))}
        hidden = (name for name in used if package_of(name) == package and not catalog.is_visible(name, None))
        return (
            package
            if not package or any(catalog.is_visible(name, package) and not name[-1].isdigit() for name in hidden)
            else None
        )


def _rescued(
    selected: SelectedContext,
    adjustments: ContextAdjustments,
    probe: Probe,
    build: Callable[[ContextAdjustments], SelectedContext],
) -> tuple[SelectedContext, ContextAdjustments]:
    """Learns from the endpoints that only crash, for as long as that makes more of them work."""
    failing = probe.failing()
    changed_fields = probe.changed_fields()
    for _ in range(_MOST_RESCUES):
        taught = copy.deepcopy(adjustments)
        if not probe.teach(taught, failing) or not (candidate := _on_same_rung(selected, build, taught)):
            break
        next_probe = probe.again(candidate.context, list(failing))
        still_failing = next_probe.failing()
        if _crashes(still_failing) == _crashes(failing):
            break
        selected, adjustments, probe, failing = candidate, taught, next_probe, still_failing
    final = copy.deepcopy(adjustments)
    final.spied, final.changed_fields = probe.services_in_the_way(failing), changed_fields
    if (
        final != adjustments
        and (candidate := _on_same_rung(selected, build, final))
        and final.left_out == adjustments.left_out
    ):
        return candidate, final
    return selected, adjustments


def _on_same_rung(
    selected: SelectedContext, build: Callable[[ContextAdjustments], SelectedContext], adjustments: ContextAdjustments
) -> SelectedContext | None:
    """No single endpoint is worth the filters and converters that a lower rung leaves out."""
    with contextlib.suppress(Blocked):
        candidate = build(adjustments)
        if candidate.context.plan.level in (selected.context.plan.level, ContextLevel.EXPLICIT):
            return candidate
    return None


def _served(selected: SelectedContext, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
    return [endpoint for endpoint in endpoints if endpoint.controller in selected.context.plan.controllers]


def _crashes(failing: dict[Endpoint, Trial | None]) -> dict[Endpoint, str]:
    return {endpoint: str(trial.causes[-1:]) for endpoint, trial in failing.items() if trial}
