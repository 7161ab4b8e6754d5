"""The fields of a protobuf message, and the Java that builds one. Both are read from its generated builder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo
from autotest.model.expressions import Call, Expression, Static
from autotest.model.java_types import STRING, JavaType
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.scalars import fits, scalar_expression, scalar_kind

MEDIA_TYPE = "application/x-protobuf"

_MESSAGE = "com.google.protobuf.Message"
_BYTES = "com.google.protobuf.ByteString"
_NUMBER_SUFFIX = "_FIELD_NUMBER"  # a message has such a constant for each field


@dataclass(frozen=True, slots=True)
class MessageField:
    """A field that holds one value or a list. Maps are left out."""

    name: str
    type: JavaType  # of one value
    setter: str  # of a repeated field, the method that adds a value

    @property
    def sent_type(self) -> JavaType:
        """The type by which to choose its values."""
        one = STRING if self.type.name == _BYTES else self.type
        return JavaType("java.util.List", (one,)) if self.setter.startswith("add") else one


def is_message(info: ClassInfo | None) -> bool:
    return info is not None and _MESSAGE in info.supertypes


def fields_of(catalog: Catalog, message: ClassInfo) -> Iterator[MessageField]:
    builder = catalog.find(f"{message.name}$Builder")
    setters = {
        method.name.lower(): method
        for method in (builder.methods if builder else ())
        if len(method.parameters) == 1 and method.parameters[0].type.simple_name != "Builder"
    }
    for constant in message.fields:
        if constant.name.endswith(_NUMBER_SUFFIX):
            word = constant.name.removesuffix(_NUMBER_SUFFIX).replace("_", "").lower()
            if setter := setters.get(f"set{word}") or setters.get(f"add{word}"):
                name = setter.name[3].lower() + setter.name[4:]
                yield MessageField(name, setter.parameters[0].type, setter.name)


def message_expression(catalog: Catalog, message: ClassInfo, values: Mapping[str, object]) -> Expression:
    """Leaves out a value that its field cannot hold, since no client could send it."""
    built: Expression = Static(message.name, "newBuilder")
    for field in fields_of(catalog, message):
        given = values.get(field.name)
        for value in given if isinstance(given, list) else [given]:
            if (expression := _value_expression(catalog, field.type, value)) is not None:
                built = Call(built, field.setter, (expression,))
    return Call(built, "buildPartial")


def _value_expression(catalog: Catalog, java_type: JavaType, value: object) -> Expression:
    info = catalog.find(java_type.name)
    if isinstance(value, dict):
        return message_expression(catalog, info, value) if info else None
    if not isinstance(value, str | int | float):
        return None
    if java_type.name == _BYTES:
        return Static(_BYTES, "copyFromUtf8", (str(value),))
    kind = scalar_kind(catalog, java_type)
    if kind is ValueKind.ENUM and info and (value == "UNRECOGNIZED" or value not in info.constants):
        return None
    return scalar_expression(java_type, kind, value) if kind and fits(java_type, kind, value) else None
