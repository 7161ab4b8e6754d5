"""Finds the static helpers that need a running application, such as a static current user, cache or file store."""

from collections.abc import Sequence

from autotest.jvm.classes import STATIC, Code, InstructionKind
from autotest.spring.beans import Beans
from autotest.spring.reach import Reach

# A static mock replaces every method of a class, so a general utility class must not be mocked for one file method.
# It is mocked when this share of its methods does I/O, not counting a few such as constructors.
_SHARE_OF_METHODS_WITH_IO = 0.5
_UNCOUNTED_METHODS = 3

NEVER_MOCKED_STATICALLY = ("java.", "org.springframework.")  # the test itself runs on their static methods


def static_boundaries(beans: Beans, roots: Sequence[Code]) -> list[str]:
    """Returns the classes to mock statically: on each call chain from `roots`, the first that needs the application."""
    catalog = beans.catalog
    called = _statically_called(Reach(catalog, roots, beans.is_boundary))
    helpers = {
        name
        for name in called
        if catalog.owns(name) and is_static_helper(beans, name) and _needs_application(beans, name)
    }
    # What only those helpers call does not run once they are mocked.
    still_called = _statically_called(Reach(catalog, roots, lambda name: name in helpers or beans.is_boundary(name)))
    return sorted(name for name in still_called if name in helpers or name in beans.libraries.mocked_static_classes)


def is_static_helper(beans: Beans, name: str) -> bool:
    """Whether the class has only static methods. It may be a bean, so that Spring's setters fill its static fields."""
    methods = [code for code in beans.catalog.code(name) if not code.name.startswith(("<", "lambda$"))]
    if name in beans.components:
        inherits = len(beans.components[name].supertypes) > 2  # more than itself and Object
        if inherits:
            return False
        methods = [code for code in methods if not code.name.startswith("set")]
    return bool(methods) and all(code.modifiers & STATIC for code in methods)


def _statically_called(reach: Reach) -> list[str]:
    return list(dict.fromkeys(call.owner for call in reach.instructions(InstructionKind.STATIC_CALL)))


def _needs_application(beans: Beans, helper: str) -> bool:
    return _uses_application_objects(beans, helper) or _mostly_does_io(beans, helper)


def _uses_application_objects(beans: Beans, helper: str) -> bool:
    """Whether it uses a library class that needs the application, or names a client's class in order to look it up."""
    own_code = Reach(beans.catalog, beans.catalog.code(helper), is_opaque=lambda _: True)
    for instruction in own_code.instructions(InstructionKind.STATIC_CALL, InstructionKind.CALL, InstructionKind.CLASS):
        if instruction.owner in beans.libraries.mocked_static_classes:
            return True
        if instruction.kind is InstructionKind.CLASS and not instruction.owner.startswith("java."):
            info = beans.catalog.find(instruction.owner)
            if info and beans.is_client(info):
                return True
    return False


def _mostly_does_io(beans: Beans, helper: str) -> bool:
    methods = beans.catalog.code(helper)
    with_io = [code for code in methods if beans.does_io(Reach(beans.catalog, [code], lambda name: name != helper))]
    return len(with_io) >= max(1, _SHARE_OF_METHODS_WITH_IO * (len(methods) - _UNCOUNTED_METHODS))
