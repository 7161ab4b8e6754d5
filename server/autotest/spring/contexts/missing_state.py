"""Learns from an endpoint that never succeeds what its code found missing, and who provides that in the application.

It may be in a thread's context, in a static field or a template's variable that a bean fills, or behind a static call.
"""

import re
from collections.abc import Callable, Collection, Iterator

from autotest.jvm.classes import Code, Instruction, InstructionKind
from autotest.jvm.thrown import Causes, Thrown
from autotest.spring.contexts.learning import messages_of
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.module_model import ModuleModel
from autotest.spring.reach import Reach, code_with_inherited
from autotest.spring.static_helpers import NEVER_MOCKED_STATICALLY, is_static_helper
from autotest.spring.thread_values import thread_values

# How FreeMarker and Thymeleaf quote the expression that failed. The group is its first name.
_TEMPLATE_VARIABLE = re.compile(r'(?:null or missing:\s+==> |(?:SpringEL|OGNL) expression: ")(\w+)')
_PUBLISHING_CALL = re.compile(r"put|\w*(Variable|Attribute)")


def supply_missing_state(
    module: ModuleModel,
    plan: ContextPlan,
    adjustments: ContextAdjustments,
    reach: Reach,
    failure: Causes,
    must_stay_real: Collection[str],
) -> bool:
    """Returns whether there was anything to do. `failure` is empty for a refusal without an exception."""
    writers = [*_writers_of_null_fields(module, plan, failure), *_writers_of_variables(module, plan, failure)]
    if writers:
        if writers[0] not in adjustments.added:
            adjustments.added.append(writers[0])
        return True
    unset = [
        value
        for value in thread_values(module.catalog, reach, None)
        if value not in plan.thread_values and not value.is_set_by(reach)
    ]
    if unset:
        adjustments.thread_values.update(unset)
        return True
    if failure and module.dialect.can_mock_statics:
        excluded = {*must_stay_real, *(mock.type.name for mock in plan.static_mocks)}
        for holder in _empty_holders(module, failure[-1]):
            if holder not in excluded and not module.settings.keeps_real(holder):
                adjustments.static_mocks.add(holder)
                return True
    return False


def _empty_holders(module: ModuleModel, thrown: Thrown) -> Iterator[str]:
    """The classes whose static method without arguments threw, or may have given the null; the nearest first.

    Such a method has nothing to go by but what the running application has stored, such as the current user.
    """
    catalog = module.catalog
    frame = next((frame for frame in thrown.frames if catalog.owns(frame.class_name)), None)
    code = catalog.code_at(frame) if frame else None
    if frame is None or code is None or is_static_helper(module.beans, frame.class_name):
        return
    is_null_here = thrown.is_a("NullPointerException") and thrown.frames[0] == frame
    for call in reversed(code.instructions):
        if call.line <= frame.line and _asks_a_holder(module, call):
            has_thrown = any((each.class_name, each.method) == (call.owner, call.name) for each in thrown.frames)
            # From Java 14 on, the message names the call that gave the null, or the type of the null.
            is_named = not thrown.message or call.name in thrown.message or _returned(call) in thrown.message
            if has_thrown or (is_null_here and is_named):
                yield call.owner


def _asks_a_holder(module: ModuleModel, call: Instruction) -> bool:
    if call.kind is not InstructionKind.STATIC_CALL or not call.descriptor.startswith("()L"):
        return False
    if module.catalog.owns(call.owner):
        return is_static_helper(module.beans, call.owner)
    is_factory = _returned(call) == call.owner or _returned(call).endswith("Builder")
    return not is_factory and not call.owner.startswith(NEVER_MOCKED_STATICALLY)


def _returned(call: Instruction) -> str:
    return call.descriptor.removeprefix("()L").removesuffix(";").replace("/", ".")


def _writers_of_null_fields(module: ModuleModel, plan: ContextPlan, failure: Causes) -> Iterator[str]:
    """The beans that assign a static field which the code read on its way to a null, and which starts as null."""
    if not failure or not failure[-1].is_a("NullPointerException", "IllegalStateException"):
        return
    catalog = module.catalog
    on_stack = [code for frame in failure[-1].frames if (code := catalog.code_at(frame))]
    nearby = Reach(catalog, on_stack[:2], module.beans.is_boundary)
    read = {(each.owner, each.name) for each in nearby.instructions(InstructionKind.GET_STATIC)}
    unassigned = {field for field in read if catalog.owns(field[0])} - _assigned(nearby)
    if unassigned:
        yield from (name for name, code in _absent_beans(module, plan) if unassigned & _assigned(code))


def _writers_of_variables(module: ModuleModel, plan: ContextPlan, failure: Causes) -> Iterator[str]:
    for variable in dict.fromkeys(_TEMPLATE_VARIABLE.findall(messages_of(failure))):
        for name, reach in _absent_beans(module, plan):
            if any(_publishes(code, variable) for code in reach.methods):
                yield name


def _publishes(code: Code, variable: str) -> bool:
    names_it = any(each.kind is InstructionKind.TEXT and each.name == variable for each in code.instructions)
    calls = (each for each in code.instructions if each.kind is InstructionKind.CALL)
    return names_it and any(_PUBLISHING_CALL.fullmatch(call.name) for call in calls)


def _absent_beans(module: ModuleModel, plan: ContextPlan) -> Iterator[tuple[str, Reach]]:
    """The beans that the context lacks and could have, each with what it runs short of other beans."""
    beans = module.beans
    for name in beans.components:
        if name in plan.beans or beans.annotations(name).has("Controller") or module.settings.mocks(name):
            continue
        if not beans.is_boundary(name) and not module.web.is_heavy(name):
            yield name, Reach(module.catalog, code_with_inherited(module.catalog, name), _is_other_bean(module, name))


def _is_other_bean(module: ModuleModel, name: str) -> Callable[[str], bool]:
    return lambda other: other != name and other in module.beans.components


def _assigned(reach: Reach) -> set[tuple[str, str]]:
    return {(each.owner, each.name) for each in reach.instructions(InstructionKind.PUT_STATIC)}
