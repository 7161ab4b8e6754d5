"""What the project's compiled Kotlin says beyond Java. `KotlinFacts.java` reports it as made-up annotations."""

import itertools
from collections.abc import Sequence

from autotest.jvm.classes import STATIC, Annotation, Annotations, ClassInfo, Instruction, InstructionKind, Method

CLASS = "KotlinClass"
SEALED = "KotlinSealed"
NEVER_NULL = "KotlinNeverNull"
NULLABLE = "KotlinNullable"
DEFAULT = "KotlinDefault"  # a parameter, or a constructor's property, that has a default value
REQUIRED = "KotlinRequired"  # one that has none and takes no null; also a `lateinit` property
DATA = "KotlinData"
CONSTRUCTOR = "KotlinConstructor"  # its value names the parameters of a primary constructor that tests can call
MUTABLE = "KotlinMutable"  # declared as a `MutableList` or the like
VALUE = "KotlinValue"  # its value is the value class that the source declares, which the compiler may have taken away

CONTINUATION = "kotlin.coroutines.Continuation"
TUPLES = ("kotlin.Pair", "kotlin.Triple")

_CHECKS = "kotlin.jvm.internal.Intrinsics"
_RESUMED_TOO_EARLY = "call to 'resume' before 'invoke' with coroutine"


def is_kotlin(info: ClassInfo) -> bool:
    return info.annotations.has(CLASS)


def is_object(info: ClassInfo) -> bool:
    """Whether it is declared as an `object`, whose only instance is in the field `INSTANCE`."""
    instances = (each for each in info.fields if each.name == "INSTANCE" and each.modifiers & STATIC)
    return is_kotlin(info) and any(each.type.name == info.name for each in instances)


def is_suspending(method: Method) -> bool:
    """Whether its last parameter is the compiler's. The worker gives such a method the return type of its source."""
    return bool(method.parameters) and method.parameters[-1].erased == CONTINUATION


def nullability(annotations: Annotations) -> Annotations:
    return Annotations(each for each in annotations if each.simple_name in (NEVER_NULL, NULLABLE))


def must_be_given(annotations: Annotations) -> bool:
    """Whether whoever makes the object must give this property a value."""
    return annotations.has(NEVER_NULL) and annotations.has(REQUIRED, DEFAULT)


def of_elements(container: Annotations) -> Annotations:
    """Whether a Kotlin container takes null is not reported, so it is given none."""
    return Annotations([Annotation(f"kotlin.{NEVER_NULL}")] if nullability(container) else [])


def is_mangled(method_name: str) -> bool:
    """A function that takes or returns a value class gets a name like `find-a1b2c3`, which Java cannot spell."""
    return "-" in method_name


def source_name(method_name: str) -> str:
    """Undoes what a value class or `internal` adds to the name of a function."""
    return method_name.partition("-")[0].partition("$")[0]


def without_compiler_texts(instructions: Sequence[Instruction]) -> tuple[Instruction, ...]:
    """Leaves out the messages of the compiler's own checks, which would pass for values that the code looks for."""

    def is_message(text: Instruction, following: Instruction | None) -> bool:
        is_checked = following and following.owner == _CHECKS and following.name.startswith(("check", "throw"))
        return text.kind is InstructionKind.TEXT and (bool(is_checked) or text.name == _RESUMED_TOO_EARLY)

    return tuple(
        each
        for each, following in itertools.pairwise([*instructions, None])
        if each and not is_message(each, following)
    )
