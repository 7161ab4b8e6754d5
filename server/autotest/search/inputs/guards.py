"""Finds the aspects that may turn a caller away in the application, although no mocked test runs them."""

import re

from autotest.jvm.classes import ClassInfo, InstructionKind
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.spring.reach import Reach

_ADVICE = ("Pointcut", "Before", "Around")
_LIBRARY_GUARD = re.compile(r"Requires(Permissions|Roles|Authentication|User)|SaCheck\w+")


def guarding_aspects(context: SearchContext, handler: Handler) -> list[Reach]:
    """The code of each aspect that names an annotation of the handler, and may throw an exception of its own."""
    catalog = context.catalog
    marks = {each.simple_name for each in handler.annotations if catalog.owns(each.name)}
    guards = []
    for name, info in context.module.beans.components.items() if marks else ():
        if info.annotations.has("Aspect") and marks & _named_types(info):
            reach = Reach(catalog, catalog.code(name), context.module.beans.is_boundary)
            if any(catalog.is_a(made.owner, "Throwable") for made in reach.instructions(InstructionKind.NEW)):
                guards.append(reach)
    return guards


def is_guarded_elsewhere(context: SearchContext, handler: Handler) -> bool:
    """Whether something other than Spring Security decides who may call the handler."""
    has_library_guard = any(_LIBRARY_GUARD.fullmatch(each.simple_name) for each in handler.annotations)
    return has_library_guard or bool(guarding_aspects(context, handler))


def _named_types(aspect: ClassInfo) -> set[str]:
    """A pointcut names an annotation itself, or a parameter of that type."""
    words = set()
    for method in aspect.methods:
        for advice in filter(method.annotations.has, _ADVICE):
            words.update(re.findall(r"\w+", method.annotations.text(advice)))
            words.update(parameter.type.simple_name for parameter in method.parameters)
    return words
