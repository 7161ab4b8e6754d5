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
    if any(_keeps_objects(module, name) for name in set(own.beans) - set(web_layer.beans)):
        return False
    return _has_same_surroundings(own, web_layer)


def _keeps_objects(module: ModuleModel, bean: str) -> bool:
    """Whether it has a collection of the project's objects. No test undoes a change inside one of those."""
    catalog = module.catalog
    info = catalog.find(bean)
    collections = (each.type for each in (info.fields if info else ()) if each.type.name.startswith("java.util."))
    held = (part.name for each in collections for part in each.parts() if catalog.owns(part.name))
    return any(
        not catalog.is_a(name, "Enum") and module.beans.components.keys().isdisjoint(catalog.subtypes(name))
        for name in held
    )


def at_the_commonest_level(plans: Mapping[str, ContextPlan], sharing_already: Collection[str]) -> set[str]:
    """No controller gives up Boot's slice for another. Those that share a context already decide its level."""
    deciding = [plan.level for name, plan in plans.items() if name in sharing_already]
    deciding = deciding or [plan.level for plan in plans.values()]
    level = max(_LEVELS_WITH_THE_WHOLE_WEB_LAYER, key=deciding.count)
    return {name for name, plan in plans.items() if plan.level is level}


def has_whole_web_layer(plan: ContextPlan) -> bool:
    return plan.level in _LEVELS_WITH_THE_WHOLE_WEB_LAYER


def stands_in_for(shared: ContextPlan, own: ContextPlan) -> bool:
    """Whether the shared context has all that the controller's own would have."""
    return (
        has_whole_web_layer(shared)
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
