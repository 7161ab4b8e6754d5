"""Finds the beans that code uses without having them injected. A context starts without them, but requests fail."""

from collections.abc import Iterator

from autotest.jvm.classes import InstructionKind
from autotest.model.java_types import JavaType
from autotest.spring.injection import Dependency
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach

_CONSTRAINT_VALIDATORS = ("javax.validation.ConstraintValidator", "jakarta.validation.ConstraintValidator")


def beans_called_statically(module: ModuleModel, reach: Reach) -> list[str]:
    """Returns the beans whose static methods the code calls: settings in static fields, and libraries' holders."""
    beans = module.beans
    found = []
    for owner in dict.fromkeys(call.owner for call in reach.instructions(InstructionKind.STATIC_CALL)):
        holds_settings = owner in beans.components and _needs_only_settings(module, owner)
        if holds_settings or owner in beans.libraries.bean_locators:
            found.append(owner)
    return found


def _needs_only_settings(module: ModuleModel, name: str) -> bool:
    """A static field outlives a test's context, so it must not hold a mock, nor a bean that has one."""
    beans = module.beans
    held = [each.type.name for each in beans.dependencies(name)]
    needed = [*held, *(each.type.name for other in held for each in beans.dependencies(other))]
    if any(beans.annotations(each).has("Service") or beans.is_boundary(each) for each in needed):
        return False
    is_plain = all(each in beans.components or each.endswith(".Environment") for each in needed)
    return is_plain and not module.web.is_heavy(name)


def beans_fetched_by_type(module: ModuleModel, reach: Reach) -> Iterator[Dependency]:
    """Finds `getBean(Clock.class)`, and any other method of a static holder that is given a class."""
    for constant, call in reach.pairs():
        if constant.kind is InstructionKind.CLASS and (
            call.name == "getBean" or module.web.is_bean_locator(call.owner)
        ):
            yield Dependency(JavaType(constant.owner))


def beans_fetched_by_name(reach: Reach) -> Iterator[Dependency]:
    """Finds `(Clock) getBean("clock")`."""
    for method in reach.methods:
        code = method.instructions
        for constant, call, cast in zip(code, code[1:], code[2:], strict=False):
            if constant.kind is InstructionKind.TEXT and call.name == "getBean" and cast.kind is InstructionKind.CAST:
                yield Dependency(JavaType(cast.owner), qualifier=constant.name)


def beans_of_validators(module: ModuleModel) -> Iterator[Dependency]:
    """Finds what the project's constraint validators need. Spring creates one only when a request is validated."""
    for interface in _CONSTRAINT_VALIDATORS:
        for validator in module.catalog.subtypes(interface):
            yield from module.beans.dependencies(validator)
