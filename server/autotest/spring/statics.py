"""Finds the static helpers that need a running application: a static current user, cache or file store."""

from collections.abc import Iterable

from autotest.jvm.classes import STATIC, Code
from autotest.spring.beans import Beans
from autotest.spring.reach import Reach

_MOST_METHODS_OF_A_FILE_HELPER = 0.5


def static_boundaries(beans: Beans, roots: Iterable[Code]) -> list[str]:
    """The classes to mock statically: for each call chain, the project's own helper nearest to the I/O."""
    catalog, roots = beans.catalog, list(roots)
    reach = Reach(catalog, roots, beans.is_boundary)
    called = dict.fromkeys(step.owner for step in reach.steps("static") if catalog.owns(step.owner))
    helpers = {name for name in called if is_static_helper(beans, name) and _needs_application(beans, name)}
    reach = Reach(catalog, roots, lambda name: name in helpers or beans.is_boundary(name))
    owners = {step.owner for step in reach.steps("static")}
    return sorted(owners & {*helpers, *beans.libraries.ambient})


def is_static_helper(beans: Beans, name: str) -> bool:
    """It may also be a bean, but only so that Spring's setters fill its static fields."""
    methods = [code for code in beans.catalog.code(name) if not code.name.startswith(("<", "lambda$"))]
    if name in beans.components:
        is_plain = len(beans.components[name].supertypes) <= 2
        methods = [code for code in methods if is_plain and not code.name.startswith("set")]
    return bool(methods) and all(code.modifiers & STATIC for code in methods)


def _needs_application(beans: Beans, name: str) -> bool:
    methods = beans.catalog.code(name)
    for step in Reach(beans.catalog, methods, lambda _: True).steps("static", "call", "class"):
        info = None if step.owner.startswith("java.") else beans.catalog.find(step.owner)
        if step.owner in beans.libraries.ambient or (step.kind == "class" and info and beans.is_client(info)):
            return True
    doing_io = [code for code in methods if beans.does_io(Reach(beans.catalog, [code], lambda other: other != name))]
    return len(doing_io) >= max(1, _MOST_METHODS_OF_A_FILE_HELPER * (len(methods) - 3))
