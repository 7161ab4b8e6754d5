"""Says from their plans which controllers can be tested in one context."""

from collections.abc import Collection, Mapping

from autotest.spring.contexts import conditions
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import own_instructions

_LEVELS_WITH_THE_WHOLE_WEB_LAYER = (ContextLevel.SLICE, ContextLevel.EXPLICIT)


def keeps_context_in_a_static_field(module: ModuleModel) -> bool:
    """Such a field hands out the beans of one context whichever test is running, so all tests must share it."""
    if any(module.web.is_bean_locator(member) for member in module.web.members):
        return True
    locators = module.beans.libraries.bean_locators
    components = module.beans.components if locators else ()
    return any(each.owner in locators for name in components for each in own_instructions(module.catalog, name))


def leaves_others_alone(module: ModuleModel, own: ContextPlan, web_layer: ContextPlan) -> bool:
    """Whether what a controller needs changes nothing for others. `web_layer` is the plan with no controller."""
    if own.static_mocks or own.loaded_first or conditions.enabling_properties(module, own.controllers):
        return False
    if own.inner_clients != web_layer.inner_clients:  # every test would have to replace them
        return False
    return _has_same_surroundings(own, web_layer)


def at_the_commonest_level(plans: Mapping[str, ContextPlan], sharing_already: Collection[str]) -> set[str]:
    """No controller gives up Boot's slice for another. Those that share a context already decide its level."""
    deciding = [plan.level for name, plan in plans.items() if name in sharing_already]
    deciding = deciding or [plan.level for plan in plans.values()]
    level = max(_LEVELS_WITH_THE_WHOLE_WEB_LAYER, key=deciding.count)
    return {name for name, plan in plans.items() if plan.level is level}


def stands_in_for(shared: ContextPlan, own: ContextPlan) -> bool:
    """Whether the shared context has all that the controller's own would have."""
    return (
        shared.level in _LEVELS_WITH_THE_WHOLE_WEB_LAYER
        and _has_same_surroundings(own, shared)
        and {*own.controllers, *own.beans} <= {*shared.controllers, *shared.beans}
        and set(own.bound_properties) <= set(shared.bound_properties)
        and set(own.thread_values) <= set(shared.thread_values)
        and dict(own.properties).keys() <= dict(shared.properties).keys()
        and bool(own.clocks) <= bool(shared.clocks)
    )


def _has_same_surroundings(one: ContextPlan, other: ContextPlan) -> bool:
    return (one.profiles, one.limits, one.has_security_chain) == (
        other.profiles,
        other.limits,
        other.has_security_chain,
    )
