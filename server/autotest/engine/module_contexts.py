"""Gives each controller of a module its test context, choosing each context only once."""

import functools
import os
from collections.abc import Sequence

from autotest.engine.context_selector import ContextSelector, SelectedContext, StartFailed
from autotest.engine.context_starter import WorkerContextStarter
from autotest.engine.reasons import Blocked, context_failed, controller_not_compiled, needs_application
from autotest.graph.project import ProjectGraph
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener
from autotest.model.java_types import package_of
from autotest.model.results import Reason
from autotest.model.test_naming import GENERATED_PACKAGE
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from autotest.spring.dialect import detect_dialect
from autotest.spring.module_model import ModuleModel, model_module
from autotest.spring.reach import Reach, code_with_inherited, own_instructions
from autotest.spring.static_helpers import static_boundaries
from autotest.system.project_settings import read_project_settings

_SHARED = ""  # in place of a controller's name, the key of the context that all controllers share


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
    ) -> None:
        self._live = live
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

    def open_for(self, graph: ProjectGraph, controller: str) -> SelectedContext:
        """Returns the controller's context, open in the worker. Raises `Blocked` if there is none."""
        if not self._catalog.find(controller):
            raise Blocked(controller_not_compiled(controller))
        if self._module.web.is_served_by_data_rest(controller):
            raise Blocked(needs_application())
        selected = self._context_for(graph, controller)
        if isinstance(selected, Reason):
            raise Blocked(selected)
        self._live.open(selected.skeleton)
        return selected

    def _context_for(self, graph: ProjectGraph, controller: str) -> SelectedContext | Reason:
        in_module = (endpoint for endpoint in graph.endpoints if endpoint.module == self._live.build.name)
        endpoints = [endpoint for endpoint in in_module if self._catalog.find(endpoint.controller)]
        endpoints = [each for each in endpoints if not self._module.web.is_served_by_data_rest(each.controller)]
        controllers = sorted({endpoint.controller for endpoint in endpoints})
        support_package = support_package_of(controllers)
        if self._keeps_context_in_a_static_field and len(controllers) > 1:
            shared = self._choose_once(graph, None, endpoints, support_package)
            if isinstance(shared, SelectedContext) and controller in shared.plan.controllers:
                return shared
        own_endpoints = [endpoint for endpoint in endpoints if endpoint.controller == controller]
        return self._choose_once(graph, controller, own_endpoints, support_package)

    def _choose_once(
        self, graph: ProjectGraph, controller: str | None, endpoints: Sequence[Endpoint], support_package: str
    ) -> SelectedContext | Reason:
        """Without a `controller`, chooses the context that all of them share."""
        key = controller or _SHARED
        if key in self._chosen:
            return self._chosen[key]
        own_package = _package_for_private_access(self._module, controller) if controller else None
        starter = WorkerContextStarter(
            live=self._live,
            module=self._module,
            graph=graph,
            listener=self._listener,
            controller=controller,
            own_package=own_package,
            support_package=support_package,
            writes_support_classes=self._writes_support_classes,
            needs_fresh_classes=self._keeps_context_in_a_static_field,
        )
        try:
            choice = ContextSelector(self._strategy, starter, endpoints, own_package).choose(self._adjustments.get(key))
        except StartFailed as failed:
            self._chosen[key] = context_failed(graph, failed.causes)
        else:
            self._chosen[key] = choice.selected
            self._adjustments[key] = choice.adjustments
        return self._chosen[key]

    @functools.cached_property
    def _keeps_context_in_a_static_field(self) -> bool:
        """Such a field hands out the beans of one context whichever test is running, so all tests must share it."""
        web = self._module.web
        if any(web.is_bean_locator(member) for member in web.members):
            return True
        locators = self._module.beans.libraries.bean_locators
        if not locators:
            return False
        for component in self._module.beans.components:
            if any(instruction.owner in locators for instruction in own_instructions(self._catalog, component)):
                return True
        return False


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
