"""Recognises the trees that make a list, a set, a map or a flow, for which Kotlin has functions of its own."""

from typing import NamedTuple

from autotest.jvm import kotlin
from autotest.model import expressions as tree
from autotest.model.expressions import Expression
from autotest.render.kotlin.members import Place

FLOWS = "kotlinx.coroutines.flow.FlowKt"

_FIXED = {
    ("java.util.List", "of"): "List",
    ("java.util.Arrays", "asList"): "List",
    ("java.util.Collections", "singletonList"): "List",
    ("java.util.Collections", "singletonMap"): "Map",
}
_CHANGEABLE = {"java.util.ArrayList": "List", "java.util.LinkedHashSet": "Set", "java.util.LinkedHashMap": "Map"}


class Collected(NamedTuple):
    """A call such as `listOf(a, b)`. Each entry of a map is two items."""

    function: str
    items: tuple[Expression, ...]

    @property
    def is_map(self) -> bool:
        return "map" in self.function.lower()


def collected(node: Expression, place: Place) -> Collected | None:
    """None for any other tree, and where the place asks for one of the JDK's classes."""
    match node:
        case tree.Static(owner, name, items) if kind := _FIXED.get((owner, name)):
            return _named(kind, items, is_mutable=place.marks.has(kotlin.MUTABLE))
        case tree.Static(owner, "asFlow", (listed,)) if owner == FLOWS and (inner := collected(listed, Place())):
            return Collected("flowOf", inner.items)
        case tree.New(owner, arguments) if (kind := _CHANGEABLE.get(owner)) and place.type.name != owner:
            inner = collected(arguments[0], Place()) if arguments else Collected("", ())
            return _named(kind, inner.items, is_mutable=not place.is_read_only) if inner else None
    return None


def _named(kind: str, items: tuple[Expression, ...], is_mutable: bool) -> Collected:
    if is_mutable:
        return Collected(f"mutable{kind}Of", items)
    return Collected(f"{kind.lower()}Of" if items else f"empty{kind}", items)
