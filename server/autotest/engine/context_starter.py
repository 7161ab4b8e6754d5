"""Starts a planned context in the worker, by compiling and opening its test class without any tests."""

import dataclasses
import functools
import logging
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.engine.context_selector import Probe, SelectedContext, StartFailed
from autotest.engine.probing import RequestProbe
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.thrown import Causes, Thrown
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener, Progressed
from autotest.model.java_types import package_of, simple_name
from autotest.model.test_naming import generated_package, qualified_name
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.search.core.context import SearchContext
from autotest.spring.contexts.live_context import LiveContext, Skeleton, SkeletonRejected
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.module_model import ModuleModel

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class WorkerContextStarter:
    """The `ContextStarter` for one controller's context, or for the one that a module's controllers share."""

    live: LiveContext
    module: ModuleModel
    graph: ProjectGraph
    listener: Listener
    controller: str | None  # None for the shared context
    own_package: str | None  # the controller's, if its tests have to name package-private classes
    support_package: str
    writes_support_classes: bool
    needs_fresh_classes: bool  # static fields would keep the beans of an earlier context

    def start(self, plan: ContextPlan) -> SelectedContext:
        subject = simple_name(self.controller) if self.controller else f"{len(plan.controllers)} controllers"
        self.listener(Progressed("Starting Spring", f"{subject} ({plan.label})"))
        writer = JUnitClassWriter(
            dialect=self.module.dialect,
            catalog=self.module.catalog,
            plan=plan,
            encoding=self.live.build.encoding,
            own_package=self.own_package,
            support_package=self.support_package if self.writes_support_classes else None,
            is_shared=self.controller is None,
            must_be_shared=self.needs_fresh_classes,
        )
        skeleton = self._skeleton(plan, writer)
        context = SearchContext(
            self.live, self.module, plan, self.own_package, functools.partial(is_generated_code, self.graph)
        )

        causes = open_context(self.live, skeleton)
        innermost = "; ".join(str(cause)[:300] for cause in reversed(causes[-2:]))
        _LOG.debug("%s %s: %s", self.controller or "", plan.level.value, innermost or "started")
        if causes:
            raise StartFailed(causes)
        return SelectedContext(context, writer, skeleton, self.live)

    def probe(self, selected: SelectedContext, endpoints: Sequence[Endpoint]) -> Probe:
        return RequestProbe(selected.context, endpoints)

    def _skeleton(self, plan: ContextPlan, writer: JUnitClassWriter) -> Skeleton:
        if self.controller is None:
            package = self.support_package
        elif self.own_package is not None:
            package = self.own_package
        else:
            package = generated_package(package_of(self.controller))
        self_contained = dataclasses.replace(writer, support_package=None)

        def source(name: str) -> str:
            class_name = qualified_name(package, name).lstrip(".")
            return self_contained.sources(class_name, (), {})[class_name]

        return Skeleton(plan, package, source, self.needs_fresh_classes)


def is_generated_code(graph: ProjectGraph, class_name: str) -> bool:
    """Whether a tool wrote the class, as MapStruct writes mappers."""
    file = graph.file_of(class_name.partition("$")[0])
    return file is None or "/generated-sources/" in f"/{file}"


def open_context(live: LiveContext, skeleton: Skeleton, *, may_retry: bool = True) -> Causes:
    """Returns why the context did not start, or nothing if it did."""
    try:
        live.open(skeleton)
    except OperationFailed as failed:
        return failed.causes
    except SkeletonRejected as rejected:
        return _as_causes(rejected)
    except JvmLost as lost:
        if may_retry and not lost.timed_out:
            return open_context(live, skeleton, may_retry=False)  # something else may have killed the JVM
        return _as_causes(lost)
    return ()


def _as_causes(error: Exception) -> Causes:
    return (Thrown(types=(type(error).__name__,), message=str(error), frames=()),)
