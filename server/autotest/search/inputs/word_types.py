"""Classes that a request spells as one word, because Spring or Jackson makes them from a single value."""

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import STATIC, ClassInfo, Method
from autotest.libraries import known
from autotest.model.java_types import STRING, JavaType
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.scalars import scalar_kind

_FACTORIES = ("valueOf", "of", "from")  # those that Spring's conversion service looks for
_PARSED_KINDS = (ValueKind.UUID, ValueKind.INTEGER)


def spelled_as(catalog: Catalog, java_type: JavaType, *, is_json: bool, is_parameter: bool) -> JavaType | None:
    """The type of the one value from which the class is made, or None.

    `is_parameter` says that it is a handler's parameter with a name in the request, and no part of an object.
    """
    if java_type.name.startswith("java.") or (info := catalog.find(java_type.name)) is None:
        return None
    if is_json:
        return _delegate(catalog, info)
    fields = [field for field in info.fields if not field.modifiers & STATIC]
    has_setter = any(method.name.startswith("set") for method in info.methods)
    if _is_made_from_text(info) and (is_parameter or not has_setter):
        wraps_parsed = len(fields) == 1 and scalar_kind(catalog, fields[0].type) in _PARSED_KINDS
        return fields[0].type if wraps_parsed else STRING
    if is_parameter:  # Spring Data looks an entity up by its id
        return next((field.type for field in fields if field.annotations.has(*known.ID_ANNOTATIONS)), None)
    return None


def creators(info: ClassInfo) -> list[Method]:
    """The constructors and factories that are marked for Jackson."""
    return [method for method in (*info.constructors, *info.methods) if method.annotations.has("JsonCreator")]


def _is_made_from_text(info: ClassInfo) -> bool:
    factories = [method for name in _FACTORIES for method in info.methods_named(name, 1) if method.is_static]
    return any(
        method.is_public and [parameter.type for parameter in method.parameters] == [STRING]
        for method in (*factories, *info.constructors)
    )


def _delegate(catalog: Catalog, info: ClassInfo) -> JavaType | None:
    written = [field.type for field in info.fields if field.annotations.has("JsonValue")]
    written += [method.returns for method in info.methods if method.annotations.has("JsonValue")]
    for creator in creators(info):
        mode = creator.annotations.text("JsonCreator", "mode")
        if len(creator.parameters) != 1 or mode in ("PROPERTIES", "DISABLED"):
            continue
        parameter = creator.parameters[0]
        is_property = any(field.name == catalog.parameter_names(creator)[0] for field in info.fields)
        if mode == "DELEGATING" or (not parameter.annotations.has("JsonProperty") and (written or not is_property)):
            return parameter.type.concrete()
    return next((each.concrete() for each in written if each.name != info.name), None)
