"""Scalars, the Java types whose values are one word: their kinds, and their values as Java expressions."""

from collections.abc import Mapping

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Constant, Expression, Literal, New, Static
from autotest.model.java_types import PRIMITIVES, JavaType
from autotest.search import examples
from autotest.search.core.case import Value
from autotest.search.dates.moment import Moment
from autotest.search.dates.spelling import as_object
from autotest.search.inputs.kinds import NUMBER_KINDS, TIME_KINDS, ValueKind

LARGEST_INTEGERS = {"byte": 2**7 - 1, "short": 2**15 - 1, "int": 2**31 - 1, "long": 2**63 - 1}
_LARGEST_OTHER_NUMBER = 10**30  # within the range of a float, the narrowest of the other types

_TYPES_BY_KIND = {
    ValueKind.TEXT: ("java.lang.String", "java.lang.CharSequence"),
    ValueKind.CHAR: ("char",),
    ValueKind.INTEGER: (*LARGEST_INTEGERS, "java.math.BigInteger"),
    ValueKind.DECIMAL: ("double", "float", "java.math.BigDecimal", "java.lang.Number"),
    ValueKind.BOOLEAN: ("boolean",),
    ValueKind.UUID: ("java.util.UUID",),
    ValueKind.DATE: ("java.time.LocalDate", "java.sql.Date"),
    ValueKind.DATETIME: ("java.time.LocalDateTime",),
    ValueKind.INSTANT: (
        "java.time.Instant",
        "java.time.OffsetDateTime",
        "java.time.ZonedDateTime",
        "java.util.Date",
        "java.sql.Timestamp",
    ),
    ValueKind.TIME: ("java.time.LocalTime",),
    ValueKind.MONTH: ("java.time.YearMonth",),
    ValueKind.DURATION: ("java.time.Duration",),
}
_KINDS = {name: kind for kind, names in _TYPES_BY_KIND.items() for name in names}


def unboxed(java_type: JavaType) -> str:
    """The name of the type, with `int` for `Integer` and so on."""
    return PRIMITIVES.get(java_type.name, java_type.name)


def scalar_kind(catalog: Catalog, java_type: JavaType) -> ValueKind | None:
    """The kind of the type's values, or None if it is no scalar."""
    if kind := _KINDS.get(unboxed(java_type)):
        return kind
    info = catalog.find(java_type.name)
    return ValueKind.ENUM if info and info.is_enum and info.constants else None


def steps_apart(catalog: Catalog, types: Mapping[str, JavaType], is_stored: bool) -> dict[str, int]:
    """By name, how far each value of one object must be from its example, so that a test sees two of them swapped."""
    kinds = {name: scalar_kind(catalog, java_type) for name, java_type in types.items()}
    numbers = [name for name, kind in kinds.items() if kind in NUMBER_KINDS]
    texts = [name for name, kind in kinds.items() if kind is ValueKind.TEXT]
    return examples.steps_apart(numbers, is_stored) | examples.texts_apart(texts, is_stored)


def scalar_expression(java_type: JavaType, kind: ValueKind, value: Value) -> Expression:
    """The Java expression of this type that has the value."""
    type_name = unboxed(java_type)
    if isinstance(value, Moment) and value.today:
        return as_object(value, value.today, type_name)
    text = str(value)
    if kind in TIME_KINDS:
        return _moment_expression(type_name, kind, text)
    match kind:
        case ValueKind.TEXT:
            return text
        case ValueKind.ENUM:
            return Constant(type_name, text)
        case ValueKind.UUID:
            return Static(type_name, "fromString", (text,))
        case ValueKind.DURATION:
            return Static(type_name, "parse", (text,))
        case ValueKind.BOOLEAN:
            return Literal(type_name, text.lower())
    if type_name.startswith("java.math."):
        return New(type_name, (text,))
    return Literal("double" if type_name == "java.lang.Number" else type_name, text)


def fits(java_type: JavaType, kind: ValueKind, value: Value) -> bool:
    """Whether the Java type can hold a value that came from a comparison or from a model."""
    if isinstance(value, Moment):
        return kind in TIME_KINDS
    if kind is ValueKind.BOOLEAN:
        return isinstance(value, bool)
    if kind not in NUMBER_KINDS:
        return isinstance(value, str) and (kind is not ValueKind.CHAR or len(value) == 1)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    if kind is ValueKind.INTEGER and isinstance(value, float):
        return False
    return abs(value) <= LARGEST_INTEGERS.get(unboxed(java_type), _LARGEST_OTHER_NUMBER)


def _moment_expression(type_name: str, kind: ValueKind, text: str) -> Expression:
    if type_name.startswith("java.time."):
        return Static(type_name, "parse", (text,))
    if kind is ValueKind.DATE:
        return Static(type_name, "valueOf", (Static("java.time.LocalDate", "parse", (text,)),))
    return Static(type_name, "from", (Static("java.time.Instant", "parse", (text,)),))
