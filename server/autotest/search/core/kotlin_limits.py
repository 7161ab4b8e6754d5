"""Tells which Kotlin endpoints a test that is written in Java cannot reach."""

from collections.abc import Callable

from autotest.jvm import kotlin
from autotest.jvm.classes import ClassInfo, InstructionKind
from autotest.model.java_types import simple_name
from autotest.spring.reach import Reach


def kotlin_obstacle(controller: ClassInfo, reach: Reach, is_mocked: Callable[[str], bool]) -> str:
    """Says what is in the way, or gives an empty text."""
    for call in reach.instructions(InstructionKind.CALL, InstructionKind.STATIC_CALL):
        if not kotlin.is_kotlin(controller) and kotlin.is_mangled(call.name) and is_mocked(call.owner):
            function = f"{simple_name(call.owner)}.{kotlin.source_name(call.name)}"
            return f"{function} must be mocked, but it takes or returns a value class, so Java cannot name it."
    return ""
