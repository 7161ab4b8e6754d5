"""The interface between a kind of test context and the engine, which starts and probes contexts of any kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from autotest.jvm.thrown import Causes
from autotest.spring.contexts.learning import learn_from_failed_start
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.contexts.planner import plan_context
from autotest.spring.module_model import ModuleModel


class ContextStrategy(Protocol):
    """Plans one kind of test context, and says what to try when a plan fails. It never starts anything."""

    def first_attempt(self) -> ContextAdjustments:
        """Returns the adjustments of a controller about which nothing is known yet."""

    def plan(self, controllers: Sequence[str], adjustments: ContextAdjustments, package: str | None) -> ContextPlan:
        """Plans a context. `package` is that of the test class, if it has to name package-private classes."""

    def learn_from_failed_start(self, plan: ContextPlan, adjustments: ContextAdjustments, causes: Causes) -> bool:
        """Changes `adjustments` so that the next start gets further. Returns False when nothing is left to try."""

    def learn_from_refused_requests(self, adjustments: ContextAdjustments) -> bool:
        """Changes `adjustments` so that less stands before the handlers. Returns False when that cannot help."""


@dataclass(frozen=True, slots=True)
class WebSliceStrategy:
    """Boot's web slice with mocks at the I/O boundary, at the highest `ContextLevel` that works."""

    module: ModuleModel
    depth: Depth

    def first_attempt(self) -> ContextAdjustments:
        return ContextAdjustments(level=ContextLevel.SLICE)

    def plan(self, controllers: Sequence[str], adjustments: ContextAdjustments, package: str | None) -> ContextPlan:
        return plan_context(self.module, self.depth, controllers, adjustments, package)

    def learn_from_failed_start(self, plan: ContextPlan, adjustments: ContextAdjustments, causes: Causes) -> bool:
        return learn_from_failed_start(self.module.beans, plan, adjustments, causes)

    def learn_from_refused_requests(self, adjustments: ContextAdjustments) -> bool:
        web = self.module.web
        may_keep_security = self.module.dialect.has_security_test and adjustments.level.includes_filters
        if (
            may_keep_security
            and not adjustments.skips_interceptors
            and any(map(web.only_adds_interceptors, web.members))
        ):
            adjustments.skips_interceptors = True
            return True
        # Services run after the handler is entered, so a level without them lets no more requests in.
        return adjustments.lower_level() and adjustments.level.includes_services


def strategy_for(module: ModuleModel, depth: Depth) -> ContextStrategy:
    """Chooses the kind of context for a depth."""
    return WebSliceStrategy(module, depth)
