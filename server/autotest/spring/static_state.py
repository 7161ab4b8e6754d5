"""Finds the static fields that requests change. Tests put them back, so that their order does not matter."""

import re
from collections.abc import Collection, Iterator

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code
from autotest.spring.reach import Reach

_CONTAINER = re.compile(r"Ljava/util/(concurrent/)?(\w*(Map|List|Set|Queue|Deque)|atomic/Atomic(Integer|Long));")
_COUNTER = re.compile(r"[IJZ]|Ljava/lang/(Integer|Long);")
_CHANGE = re.compile(
    r"put(IfAbsent)?|add(First|Last|AndGet)?|remove\w*|clear|set|offer|poll|merge|\w+crementAndGet|getAnd\w+"
)


def changed_static_fields(catalog: Catalog, reach: Reach, beans: Collection[str]) -> list[tuple[str, str]]:
    """By class and name. `beans` are the real ones."""
    fields = {field for code in reach.methods if not code.name.startswith("<") for field in _changed_by(code)}
    return sorted((owner, name) for owner, name in fields if owner in beans or _loads_alone(catalog, owner))


def _changed_by(code: Code) -> Iterator[tuple[str, str]]:
    held = None
    for step in code.steps:
        if step.kind == "putstatic" and _COUNTER.fullmatch(step.descriptor):
            yield step.owner, step.name
        elif step.kind == "getstatic" and _CONTAINER.fullmatch(step.descriptor):
            held = step
        elif held and step.kind == "call" and held.descriptor == f"L{step.owner.replace('.', '/')};":
            if _CHANGE.fullmatch(step.name):
                yield held.owner, held.name
            held = None


def _loads_alone(catalog: Catalog, name: str) -> bool:
    """Reading a field initialises its class, which must then need nothing of the application."""
    steps = (step for code in catalog.code(name) if code.name == "<clinit>" for step in code.steps)
    return catalog.owns(name) and all(step.owner.startswith("java.") for step in steps if step.kind == "static")
