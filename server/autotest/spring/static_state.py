"""Finds the static fields that requests change. Tests restore them, so that their order does not matter."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code, Instruction, InstructionKind
from autotest.spring.reach import Reach

_CONTAINER_DESCRIPTOR = re.compile(
    r"Ljava/util/(concurrent/)?(\w*(Map|List|Set|Queue|Deque)|atomic/Atomic(Integer|Long));"
    r"|L\S+/cache/(Loading)?Cache;"  # Guava's and Caffeine's, which `get` also fills
)
_COUNTER_DESCRIPTOR = re.compile(r"[IJZ]|Ljava/lang/(Integer|Long);")
_CHANGING_METHOD = re.compile(
    r"put(IfAbsent)?|add(First|Last|AndGet)?|remove\w*|clear|set|offer|poll|merge|\w+crementAndGet|getAnd\w+"
)


class StaticField(NamedTuple):
    """A static field of one of the project's classes."""

    owner: str
    name: str


def changed_static_fields(catalog: Catalog, reach: Reach, real_beans: Collection[str]) -> list[StaticField]:
    """Returns the counters, flags and collections that the reached code changes, where a test can read them safely."""
    changed: set[StaticField] = set()
    for code in reach.methods:
        if not code.name.startswith("<"):
            changed.update(_fields_changed_by(code))
    return sorted(field for field in changed if field.owner in real_beans or _initialises_alone(catalog, field.owner))


def _fields_changed_by(code: Code) -> Iterator[StaticField]:
    container: Instruction | None = None  # the last static container that was read and not yet called
    for instruction in code.instructions:
        kind = instruction.kind
        if kind is InstructionKind.PUT_STATIC and _COUNTER_DESCRIPTOR.fullmatch(instruction.descriptor):
            yield StaticField(instruction.owner, instruction.name)
        elif kind is InstructionKind.GET_STATIC and _CONTAINER_DESCRIPTOR.fullmatch(instruction.descriptor):
            container = instruction
        elif container and kind is InstructionKind.CALL and container.descriptor == _descriptor_of(instruction.owner):
            if _CHANGING_METHOD.fullmatch(instruction.name) or instruction.owner.endswith("Cache"):
                yield StaticField(container.owner, container.name)
            container = None


def _descriptor_of(class_name: str) -> str:
    return f"L{class_name.replace('.', '/')};"


def _initialises_alone(catalog: Catalog, name: str) -> bool:
    """Reading a field initialises its class, which must then need nothing of the application."""
    if not catalog.owns(name):
        return False
    for code in catalog.code(name):
        if code.name == "<clinit>":
            calls = [each for each in code.instructions if each.kind is InstructionKind.STATIC_CALL]
            return all(call.owner.startswith("java.") for call in calls)
    return True
