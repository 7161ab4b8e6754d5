"""Adjusts a context that has started, but in which every request to some endpoint crashes."""

import logging
from collections.abc import Collection, Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Instruction, InstructionKind
from autotest.jvm.thrown import Causes, Thrown
from autotest.spring.contexts.learning import apply_library_remedies, supply_missing_bean
from autotest.spring.contexts.plan import ContextAdjustments, ContextPlan
from autotest.spring.module_model import ModuleModel
from autotest.spring.static_helpers import NEVER_MOCKED_STATICALLY, is_static_helper

_LOG = logging.getLogger(__name__)


def learn_from_crash(
    module: ModuleModel,
    plan: ContextPlan,
    adjustments: ContextAdjustments,
    crash: Causes,
    must_stay_real: Collection[str],
) -> bool:
    """Supplies what the crash says is missing, or else mocks the innermost class on its stack that can be mocked.

    Returns whether there was anything to do.
    """
    beans = module.beans
    if supply_missing_bean(beans, adjustments, crash) or apply_library_remedies(beans, adjustments, crash):
        return True
    for name in _mockable_classes(module, plan, crash):
        if name in must_stay_real:
            continue
        _LOG.debug("Requests always crash in %s: %s", name, crash[-1])
        if name in plan.beans and not is_static_helper(beans, name):
            adjustments.left_out.add(name)
        else:
            adjustments.static_mocks.add(name)
        return True
    return False


def _mockable_classes(module: ModuleModel, plan: ContextPlan, crash: Causes) -> Iterator[str]:
    """Yields the classes whose mock could prevent the crash, innermost first."""
    for thrown in reversed(crash):
        for frame in thrown.frames:
            name = frame.class_name.partition("$")[0]
            if _can_be_mocked(module, plan, name) and not module.settings.keeps_real(name):
                yield name
    if module.dialect.can_mock_statics and crash and crash[-1].is_a("NullPointerException"):
        yield from _library_registries(module.catalog, crash[-1])


def _can_be_mocked(module: ModuleModel, plan: ContextPlan, name: str) -> bool:
    if is_static_helper(module.beans, name):
        is_mocked_already = any(mock.type.name == name for mock in plan.static_mocks)
        return module.dialect.can_mock_statics and not is_mocked_already
    return name in plan.beans and not module.web.is_advice(name) and not module.web.is_bean_locator(name)


def _library_registries(catalog: Catalog, thrown: Thrown) -> Iterator[str]:
    """Yields the library classes whose static look-up may have given the null, the nearest to the crash first.

    Such a look-up gives null where the running application would have registered something.
    """
    code = catalog.code_at(thrown.frames[0]) if thrown.frames else None
    if code is None:
        return
    for instruction in reversed(code.instructions):
        if instruction.line <= thrown.frames[0].line and _is_library_look_up(catalog, instruction):
            yield instruction.owner


def _is_library_look_up(catalog: Catalog, call: Instruction) -> bool:
    """Whether it is a static call into a third-party library that returns an interface other than the JDK's."""
    if call.kind is not InstructionKind.STATIC_CALL:
        return False
    if catalog.owns(call.owner) or call.owner.startswith(NEVER_MOCKED_STATICALLY):
        return False
    returned = catalog.find(call.descriptor.partition(")L")[2].rstrip(";").replace("/", "."))
    return returned is not None and returned.is_interface and not returned.name.startswith("java.")
