"""The beans that live in the session or in the request. A test puts one there, as an earlier request would have."""

from collections.abc import Iterator

from autotest.jvm.classes import InstructionKind
from autotest.model.expressions import Call, ClassOf, Context, Static
from autotest.model.java_types import JavaType
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs.kinds import InputName, Place
from autotest.spring.contexts.levels import ContextLevel

_PLACES_BY_SCOPE = {"session": Place.SESSION, "request": Place.ATTRIBUTE}


def scoped_beans(context: SearchContext, handler: Handler) -> Iterator[tuple[InputName, JavaType]]:
    """Yields those that only hold data, and that the handler reads. In a flow, real requests fill them."""
    if context.plan.level is ContextLevel.APPLICATION:
        return
    beans = context.module.beans
    read = {each.owner for each in handler.reach.instructions(InstructionKind.GET_FIELD)}
    for name in sorted(read.intersection(context.plan.beans)):
        if not beans.is_kept_for_one_client(name):
            continue
        place = _PLACES_BY_SCOPE[beans.scope(name)]
        if place is Place.ATTRIBUTE and name in context.web_reach.classes:
            continue  # an interceptor fills it
        if attribute := _attribute_of(context, name):
            yield InputName(place, attribute), JavaType(name)


def _attribute_of(context: SearchContext, class_name: str) -> str | None:
    """A scope keeps a bean under its name. Beside the name of a proxy, the context lists that of its target."""
    names = Call(Context(), "getBeanNamesForType", (ClassOf(class_name),))
    listed = context.wire.text_of(
        Static("org.springframework.util.StringUtils", "arrayToCommaDelimitedString", (names,))
    )
    return max(listed.split(","), key=len) if listed else None
