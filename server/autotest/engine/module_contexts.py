"""Gives each controller of a module its test context, choosing each context only once."""

import dataclasses
import functools
import os
from collections.abc import Sequence

from autotest.engine.base_class import BaseClass, ReadFile, Sharing
from autotest.engine.context_selector import ContextChoice, ContextSelector, SelectedContext, StartFailed
from autotest.engine.context_starter import WorkerContextStarter
from autotest.engine.reasons import Blocked, context_failed, controller_not_compiled, needs_application
from autotest.graph.project import ProjectGraph
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener, ignore
from autotest.model.java_types import package_of
from autotest.model.results import Reason
from autotest.model.test_naming import BASE_CLASS, GENERATED_PACKAGE
from autotest.render.source_style import SourceStyle
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.contexts.sharing import (
    at_the_commonest_level,
    has_whole_web_layer,
    keeps_context_in_a_static_field,
    leaves_others_alone,
    stands_in_for,
)
from autotest.spring.contexts.strategy import strategy_for
from autotest.spring.dialect import detect_dialect
from autotest.spring.module_model import ModuleModel, model_module
from autotest.spring.reach import Reach, code_with_inherited
from autotest.spring.static_helpers import static_boundaries
from autotest.system.project_settings import read_project_settings

_SHARED = ""  # in place of a controller's name, the key of the context that controllers share
_FEWEST_NEW_CLASSES = 2  # for which a base class is written


class ModuleContexts:
    """The contexts of one module. It is valid until the classes are reloaded, while `adjustments` may outlive that."""

    def __init__(
        self,
        live: LiveContext,
        *,
        depth: Depth,
        writes_support_classes: bool,
        adjustments: dict[str, ContextAdjustments],
        listener: Listener,
        is_for_whole_module: bool = False,
    ) -> None:
        self._live = live
        self._is_for_whole_module = is_for_whole_module
        self._writes_support_classes = writes_support_classes
        self._adjustments = adjustments
        self._listener = listener
        self._catalog = Catalog(live.request, live.library_classes)
        dialect = detect_dialect(live.build, self._catalog)
        self._module = model_module(
            self._catalog, dialect, read_project_settings(live.build.root), ModuleSettings.of(live.build)
        )
        self._strategy = strategy_for(self._module, depth)
        self._chosen: dict[str, SelectedContext | Reason] = {}
        self._shared: dict[tuple[str, ...], ContextChoice | None] = {}  # by the module's controllers
        self._joined: dict[tuple[str, Sharing], SelectedContext | None] = {}

    def open_for(self, graph: ProjectGraph, controller: str, sharing: Sharing = Sharing.NO) -> SelectedContext:
        """Returns the controller's context, open in the worker. Raises `Blocked` if there is none."""
        if not self._catalog.find(controller):
            raise Blocked(controller_not_compiled(controller))
        if self._module.web.is_served_by_data_rest(controller):
            raise Blocked(needs_application())
        selected = self._context_for(graph, controller, sharing)
        if isinstance(selected, Reason):
            raise Blocked(selected)
        self._live.open(selected.skeleton)
        return selected

    def sharing_of(self, graph: ProjectGraph, controller: str, read_file: ReadFile) -> Sharing:
        """Only a run for the whole module begins a base class."""
        endpoints = self._endpoints(graph)
        own = [each for each in endpoints if each.controller == controller]
        if not own or not self._writes_support_classes or self._must_share:
            return Sharing.NO
        base = self._base_class(endpoints)
        if base.exists(read_file):
            is_wanted = base.can_take(controller, read_file)
        else:
            untested = (not base.has_tests(name) for name in _controllers_of(endpoints))
            is_wanted = self._is_for_whole_module and sum(untested) >= _FEWEST_NEW_CLASSES
        for_new_class = Sharing.IF_IT_WORKS if is_wanted and self._module.settings.share_context else Sharing.NO
        return base.sharing_of(graph, own, read_file, for_new_class=for_new_class)

    def refreshed_base(self, graph: ProjectGraph, read_file: ReadFile, style: SourceStyle) -> dict[str, str]:
        """It also lists the beans of controllers that do not extend it, so a change to those outdates it too."""
        endpoints = self._endpoints(graph)
        base = self._base_class(endpoints)
        if self._must_share or not self._writes_support_classes or not base.exists(read_file):
            return {}
        shared = self._shared_context(graph, endpoints)
        return base.refreshed(shared.selected, read_file, style) if shared else {}

    def _context_for(self, graph: ProjectGraph, controller: str, sharing: Sharing) -> SelectedContext | Reason:
        endpoints = self._endpoints(graph)
        if self._must_share and len(_controllers_of(endpoints)) > 1:
            shared = self._choose_once(graph, None, endpoints)
            if isinstance(shared, SelectedContext) and controller in shared.plan.controllers:
                return shared
        elif sharing is not Sharing.NO:
            if (controller, sharing) not in self._joined:
                # Each holds what it has read of the whole context, and joining again is quick. So only refusals stay.
                self._joined = {key: None for key, selected in self._joined.items() if selected is None}
                self._joined[controller, sharing] = self._join(graph, controller, sharing, endpoints)
            if joined := self._joined[controller, sharing]:
                return joined
        return self._choose_once(graph, controller, endpoints)

    def _choose_once(
        self, graph: ProjectGraph, controller: str | None, endpoints: Sequence[Endpoint]
    ) -> SelectedContext | Reason:
        """Without a `controller`, chooses the context that all of them must share."""
        key = controller or _SHARED
        if key in self._chosen:
            return self._chosen[key]
        starter = self._starter(graph, controller, endpoints)
        served = [each for each in endpoints if controller in (None, each.controller)]
        try:
            selector = ContextSelector(self._strategy, starter, served, starter.own_package)
            choice = selector.choose(self._adjustments.get(key))
        except StartFailed as failed:
            self._chosen[key] = context_failed(graph, failed.causes)
        else:
            self._chosen[key] = choice.selected
            self._adjustments[key] = choice.adjustments
        return self._chosen[key]

    def _join(
        self, graph: ProjectGraph, controller: str, sharing: Sharing, endpoints: Sequence[Endpoint]
    ) -> SelectedContext | None:
        """Only the controller's own endpoints are probed, so that no result depends on what else is audited."""
        shared = self._shared_context(graph, endpoints)
        if shared is None or controller not in shared.selected.plan.controllers:
            return None
        key = f"{controller} in {BASE_CLASS}"
        is_trusted = sharing is Sharing.YES or key in self._adjustments
        if not is_trusted and not stands_in_for(shared.selected.plan, self._first_plan(controller)):
            return None
        starter = self._starter(graph, None, endpoints)
        try:
            # It is running, so there is no start to announce. This gives a new SearchContext.
            selected = dataclasses.replace(starter, listener=ignore).start(shared.selected.plan)
        except StartFailed:
            return None
        if not is_trusted:
            selector = ContextSelector(self._strategy, starter, [e for e in endpoints if e.controller == controller])
            if not selector.needs_no_repair(ContextChoice(selected, shared.adjustments)):
                return None
            self._adjustments[key] = shared.adjustments
        return selected

    def _shared_context(self, graph: ProjectGraph, endpoints: Sequence[Endpoint]) -> ContextChoice | None:
        """The context of all controllers that can share one. It does not depend on which of them are searched."""
        controllers = _controllers_of(endpoints)
        if controllers not in self._shared:
            self._shared[controllers] = self._start_shared(graph, endpoints)
        return self._shared[controllers]

    def _start_shared(self, graph: ProjectGraph, endpoints: Sequence[Endpoint]) -> ContextChoice | None:
        base = self._base_class(endpoints)
        wanted = [each for each in endpoints if not self._module.settings.excludes(each.verb, each.path)]
        sharing_already = set(filter(base.is_extended_for, _controllers_of(endpoints)))
        members = self._able_to_share(_controllers_of(wanted), sharing_already) | sharing_already
        served = [each for each in endpoints if each.controller in members]
        if not served:
            return None
        selector = ContextSelector(self._strategy, self._starter(graph, None, endpoints), served)
        try:
            choice = selector.start_unprobed(self._adjustments.get(_SHARED))
        except StartFailed:
            return None
        self._adjustments[_SHARED] = choice.adjustments
        # A run for some controllers must not change the depth of the others' tests.
        keeps_depth = self._is_for_whole_module or base.has_depth_of(choice.selected.context)
        return choice if keeps_depth and has_whole_web_layer(choice.selected.plan) else None

    def _able_to_share(self, controllers: Sequence[str], sharing_already: set[str]) -> set[str]:
        web_layer = self._first_plan()
        public = (name for name in controllers if _package_for_private_access(self._module, name) is None)
        plans = {name: self._first_plan(name) for name in public}
        fitting = {name: plan for name, plan in plans.items() if leaves_others_alone(self._module, plan, web_layer)}
        return at_the_commonest_level(fitting, sharing_already)

    def _first_plan(self, *controllers: str) -> ContextPlan:
        return self._strategy.plan(controllers, self._strategy.first_attempt(), None)

    def _starter(
        self, graph: ProjectGraph, controller: str | None, endpoints: Sequence[Endpoint]
    ) -> WorkerContextStarter:
        """`endpoints` are all of the module's."""
        return WorkerContextStarter(
            live=self._live,
            module=self._module,
            graph=graph,
            listener=self._listener,
            controller=controller,
            own_package=_package_for_private_access(self._module, controller) if controller else None,
            support_package=self._base_class(endpoints).package,
            writes_support_classes=self._writes_support_classes,
            needs_fresh_classes=self._must_share,
        )

    def _base_class(self, endpoints: Sequence[Endpoint]) -> BaseClass:
        return BaseClass(self._live.build, support_package_of(_controllers_of(endpoints)))

    def _endpoints(self, graph: ProjectGraph) -> list[Endpoint]:
        in_module = (endpoint for endpoint in graph.endpoints if endpoint.module == self._live.build.name)
        compiled = (endpoint for endpoint in in_module if self._catalog.find(endpoint.controller))
        return [each for each in compiled if not self._module.web.is_served_by_data_rest(each.controller)]

    @functools.cached_property
    def _must_share(self) -> bool:
        return keeps_context_in_a_static_field(self._module)


def _controllers_of(endpoints: Sequence[Endpoint]) -> tuple[str, ...]:
    return tuple(sorted({endpoint.controller for endpoint in endpoints}))


def support_package_of(controllers: Sequence[str]) -> str:
    """The classes that tests share go below the package that all the controllers have in common."""
    common = os.path.commonprefix([package_of(name).split(".") for name in controllers])
    return ".".join([*common, GENERATED_PACKAGE])


def _package_for_private_access(module: ModuleModel, controller: str) -> str | None:
    """Returns the controller's package if its tests need a class that only code in that package can name."""
    catalog = module.catalog
    package = package_of(controller)
    if not package:
        return package  # nothing can be imported from the unnamed package
    reach = Reach(catalog, code_with_inherited(catalog, controller), module.beans.is_boundary)
    used = {controller, *(each.owner for each in reach.instructions(InstructionKind.CALL, InstructionKind.CAST))}
    if module.dialect.can_mock_statics:
        used.update(static_boundaries(module.beans, code_with_inherited(catalog, controller)))
    for name in used:
        is_anonymous = name[-1:].isdigit()
        if package_of(name) != package or is_anonymous:
            continue
        if not catalog.is_visible(name, None) and catalog.is_visible(name, package):
            return package
    return None
