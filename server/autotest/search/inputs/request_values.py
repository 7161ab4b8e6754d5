"""The values in a request, as a tree that grows only where a case looks."""

import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Annotations
from autotest.model.java_types import ARRAY, STRING, JavaType, simple_name
from autotest.search.core.case import Case, Option, Path, Shape, Slot, Value
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.constraints import DEFAULT_GROUP, Constraints, read_constraints
from autotest.search.inputs.properties import Property, read_blueprint
from autotest.search.inputs.request_scalars import RequestScalar, distinct
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.inputs.wire_format import WireFormat
from autotest.search.name_guesses import BOOKKEEPING, OTHER_ID, configured_example, is_identifier
from autotest.system.project_settings import Example

_MAX_DEPTH = 4
_FEW_PROPERTIES = 10
_TRANSPARENT = ("Optional", "Mono", "HttpEntity", "RequestEntity", "JsonNullable")
_TEXT_LIKE = {"URI": "url", "URL": "url", "Locale": "locale", "Currency": "currency", "ZoneId": "zone"}

Data = str | int | float | bool | None | list["Data"] | dict[str, "Data"] | Shape  # the only Shape is ABSENT


@dataclass(frozen=True, slots=True)
class Setting:
    """What is the same for all values of one parameter."""

    catalog: Catalog
    wire: WireFormat
    hints: CodeHints
    examples: Mapping[str, Example]
    converted_types: frozenset[str]  # bound from one word by the project's converters
    verb: str
    is_json: bool
    groups: tuple[str, ...] = (DEFAULT_GROUP,)


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a value stands, and what is asked of it there."""

    path: Path
    name: str
    type: JavaType
    annotations: Annotations = Annotations()
    element_annotations: Annotations = Annotations()
    is_enforced: bool = False
    is_sent: bool = True
    is_read: bool = True
    is_required: bool = False  # by Spring's binding, whatever the constraints say
    ancestors: tuple[str, ...] = ()


class RequestValue:
    """A leaf, and the base of the other nodes."""

    def __init__(self, setting: Setting, spot: Spot) -> None:
        self.setting, self.spot = setting, spot
        self.constraints = read_constraints(setting.catalog, spot.annotations, setting.groups)
        kind, present, options = self._choices()
        missing = Option(Shape.ABSENT, "is missing", self.constraints.required, is_mistake=spot.is_required)
        if spot.path[0] == "path" and len(spot.path) == 2:
            options = [option for option in options if str(option.value).strip() and option.value is not Shape.EMPTY]
        elif not spot.path[-1].isdigit() and not (spot.type.is_primitive and setting.is_json):
            options = [*options, missing]
        is_sent = spot.is_sent and not self.constraints.must_be_null
        default = present if is_sent else Shape.ABSENT
        options = [Option(present, "is given"), *options]
        options = [
            dataclasses.replace(
                option, is_enforced=spot.is_enforced, is_sole_violation=self.constraints.is_sole_violation(option)
            )
            for option in distinct(options, default)
        ]
        label = (
            spot.name if len(spot.ancestors) < 2 else ".".join([part for part in spot.path if not part.isdigit()][-2:])
        )
        self.slot = Slot(spot.path, label, "request", kind, default, tuple(options), spot.is_read)

    def slots(self, case: Case) -> Iterator[Slot]:
        yield self.slot
        for child in self._children(case.value_of(self.slot)):
            yield from child.slots(case)

    def build(self, case: Case) -> Data:
        return self._build(case) if case.touches(self.spot.path) else self._usual

    @functools.cached_property
    def _usual(self) -> Data:
        return self._build(Case())

    def _build(self, case: Case) -> Data:
        value = case.value_of(self.slot)
        if value is Shape.NULL:
            return None
        return value if isinstance(value, str | int | float) else Shape.ABSENT

    def _children(self, shape: Value) -> list["RequestValue"]:
        return []

    def _choices(self) -> tuple[str, Value, list[Option]]:
        spot, setting = self.spot, self.setting
        kind = scalar_kind(setting.catalog, spot.type) or "text"
        name = _TEXT_LIKE.get(spot.type.simple_name, spot.name)
        constraints = self.constraints if spot.is_enforced or setting.verb != "GET" else Constraints()
        scalar = RequestScalar(name, spot.type, kind, spot.annotations, constraints, setting.is_json)
        valid, options = scalar.choices(setting.catalog, setting.wire)
        options += map(Option, setting.hints.constants if kind == "text" else ())
        if not setting.is_json and spot.ancestors and not spot.type.is_primitive:
            options.append(Option("", "is empty", constraints.required))  # a form's blank field binds as null
        owner = simple_name(spot.ancestors[-1]) if spot.ancestors else ""
        configured = configured_example(setting.examples, owner, spot.name)
        if spot.path[-1] == "1" and is_identifier(name) and isinstance(valid, int):
            valid = OTHER_ID
        return kind, valid if configured is None else configured, options


class RequestList(RequestValue):
    def __init__(self, setting: Setting, spot: Spot, element: JavaType) -> None:
        self._element = element
        super().__init__(setting, spot)

    def _choices(self) -> tuple[str, Value, list[Option]]:
        options = [
            *self.constraints.broken_lists(),
            Option(Shape.EMPTY, "is empty"),
            Option(Shape.TWO, "has two entries"),
        ]
        if self.setting.is_json:
            options.append(Option(Shape.WITH_NULL, "holds null", is_mistake=True))
        return "shape", Shape.ONE, options

    @functools.cached_property
    def _elements(self) -> list[RequestValue]:
        spot = self.spot
        is_valid = spot.annotations.has("Valid") or spot.element_annotations.has("Valid") or len(spot.path) == 1
        is_scalar = scalar_kind(self.setting.catalog, self._element) is not None
        element = dataclasses.replace(
            spot,
            name=spot.name.removesuffix("List"),
            type=self._element,
            annotations=spot.element_annotations.joined(Annotations([{"@": "Valid"}] if is_valid else [])),
            element_annotations=Annotations(),
            is_enforced=spot.is_enforced and (is_valid or is_scalar),
            is_sent=True,
            is_required=False,
        )
        return [request_value(self.setting, dataclasses.replace(element, path=(*spot.path, index))) for index in "01"]

    def _children(self, shape: Value) -> list[RequestValue]:
        return self._elements[: 1 if shape is Shape.ONE else 2] if shape in (Shape.ONE, Shape.TWO) else []

    def _build(self, case: Case) -> Data:
        shape = case.value_of(self.slot)
        if shape is Shape.TOO_MANY:
            return [self._elements[0].build(case)] * ((self.constraints.max_size or 0) + 1)
        if shape in (Shape.ONE, Shape.TWO, Shape.EMPTY):
            items = [child.build(case) for child in self._children(shape)]
            return items + items[-1:] * (min(self.constraints.min_size, 50) - len(items))
        return [None] if shape is Shape.WITH_NULL else super()._build(case)


class RequestMap(RequestValue):
    """An untyped object, with the keys that the code looks up."""

    def _choices(self) -> tuple[str, Value, list[Option]]:
        options = [Option(Shape.EMPTY, "is empty")]
        if self.spot.path == ("body",) and self.setting.is_json:
            options.append(Option(Shape.MALFORMED, "is malformed", is_mistake=True))
        return "shape", Shape.PRESENT, options

    @functools.cached_property
    def _members(self) -> dict[str, RequestValue]:
        spot = self.spot
        declared = spot.type.argument(1)
        keys = (self.setting.hints.map_keys if not spot.ancestors else {}) or {"name": None}
        members = {}
        for key, looked_up in keys.items():
            value_type = declared if declared.simple_name != "Object" else looked_up or STRING
            inner = Spot((*spot.path, key), key, value_type, ancestors=(*spot.ancestors, spot.type.name))
            members[key] = request_value(self.setting, inner)
        return members

    def _children(self, shape: Value) -> list[RequestValue]:
        return list(self._members.values()) if shape is Shape.PRESENT else []

    def _build(self, case: Case) -> Data:
        shape = case.value_of(self.slot)
        if shape is not Shape.PRESENT:
            return {} if shape is Shape.EMPTY else super()._build(case)
        members: dict[str, Data] = {}
        for name, member in self._members.items():
            value = member.build(case)
            if isinstance(value, dict) and member.spot.annotations.has("JsonUnwrapped"):
                members |= value
            elif value is not Shape.ABSENT:
                members[name] = value
        return members


class RequestObject(RequestMap):
    def _choices(self) -> tuple[str, Value, list[Option]]:
        kind, present, options = super()._choices()
        return kind, present, [option for option in options if option.value is not Shape.EMPTY]

    @functools.cached_property
    def _members(self) -> dict[str, RequestValue]:
        setting, spot = self.setting, self.spot
        info = setting.catalog.find(spot.type.name)
        assert info is not None
        blueprint = read_blueprint(setting.catalog, info, spot.type)
        ignored = (info.annotations.get("JsonIgnoreProperties") or {}).get("value", ()) if setting.is_json else ()
        bound = [
            prop
            for prop in blueprint.properties
            if self._is_bound(prop, blueprint.arguments) and prop.name not in ignored
        ]
        strategy = simple_name(info.annotations.text("JsonNaming"))
        return {
            self._wire_name(prop, strategy): request_value(setting, self._spot_of(prop, len(bound) <= _FEW_PROPERTIES))
            for prop in bound
            if len(spot.ancestors) < _MAX_DEPTH or scalar_kind(setting.catalog, prop.type)
        }

    def _is_bound(self, prop: Property, arguments: tuple[Property, ...]) -> bool:
        if not self.setting.is_json:
            return bool(prop.setter or prop in arguments)
        is_hidden = prop.annotations.has("JsonIgnore", "JsonBackReference") and not prop.annotations.has("JsonProperty")
        is_visible = (
            prop.setter or prop.getter or prop.is_public or prop in arguments or prop.annotations.has("JsonProperty")
        )
        return bool(is_visible) and not is_hidden and prop.annotations.text("JsonProperty", "access") != "READ_ONLY"

    def _wire_name(self, prop: Property, strategy: str) -> str:
        if not self.setting.is_json:
            return prop.name
        accessor = re.sub("^(set|get|is)(?=[A-Z])", "", prop.setter or prop.getter or prop.name)
        implicit = re.sub("^[A-Z]+", lambda capitals: capitals[0].lower(), accessor)
        return prop.annotations.text("JsonProperty") or self.setting.wire.property_name(implicit, strategy)

    def _spot_of(self, prop: Property, is_small: bool) -> Spot:
        setting, spot = self.setting, self.spot
        is_enforced = spot.is_enforced and (not spot.ancestors or spot.annotations.has("Valid"))
        is_changing = setting.verb not in ("GET", "DELETE")
        constraints = read_constraints(setting.catalog, prop.annotations, setting.groups)
        is_needed = bool(constraints.required) and (is_enforced or is_changing)
        is_read = setting.hints.reads(prop.owner, prop.name)
        is_word = scalar_kind(setting.catalog, prop.type) is not None or prop.type.name in setting.converted_types
        is_optional = BOOKKEEPING.fullmatch(prop.name) or (
            prop.name == "id" and not spot.ancestors and (setting.verb == "POST" or not setting.is_json)
        )
        is_cyclic = any(part.name in (*spot.ancestors, spot.type.name) for part in prop.type.parts())
        is_useful = (is_read and (is_word or setting.is_json)) or (
            is_word and is_changing and (is_small or constraints.count > 0)
        )
        is_sent = is_needed or (prop.type.is_primitive and setting.is_json) or (is_useful and not is_optional)
        return Spot(
            (*spot.path, prop.name),
            prop.name,
            prop.type,
            prop.annotations,
            prop.element_annotations,
            is_enforced,
            is_sent and not is_cyclic,
            is_read or (is_enforced and constraints.count > 0) or (is_sent and constraints.count > 0),
            ancestors=(*spot.ancestors, spot.type.name),
        )


class RequestChoice(RequestValue):
    """A polymorphic object: the value of its slot names the subtype."""

    def __init__(self, setting: Setting, spot: Spot, annotations: Annotations) -> None:
        self._type_info = annotations.get("JsonTypeInfo") or {}
        listed = {sub["value"]: sub["name"] for sub in (annotations.get("JsonSubTypes") or {}).get("value", ())}
        self._subtypes: dict[Value, RequestValue] = {}
        for name in listed or setting.catalog.subtypes(spot.type.name):
            info = setting.catalog.find(name)
            tag = listed.get(name) or (info and info.annotations.text("JsonTypeName")) or name.rpartition(".")[2]
            tag = name if self._type_info.get("use") == "CLASS" else tag
            inner = dataclasses.replace(spot, path=(*spot.path, tag), type=JavaType(name), is_sent=True)
            self._subtypes[tag] = RequestObject(setting, inner)
        super().__init__(setting, spot)

    def _choices(self) -> tuple[str, Value, list[Option]]:
        return "shape", next(iter(self._subtypes), Shape.ABSENT), list(map(Option, self._subtypes))

    def _children(self, shape: Value) -> list[RequestValue]:
        return [self._subtypes[shape]] if shape in self._subtypes else []

    def _build(self, case: Case) -> Data:
        tag = case.value_of(self.slot)
        members = self._subtypes[tag].build(case) if tag in self._subtypes else None
        if not isinstance(members, dict) or not isinstance(tag, str):
            return Shape.ABSENT
        if self._type_info.get("use") in ("DEDUCTION", "NONE"):
            return members
        if self._type_info.get("include") in ("WRAPPER_OBJECT", "WRAPPER_ARRAY"):
            return {tag: members} if self._type_info["include"] == "WRAPPER_OBJECT" else [tag, members]
        key = self._type_info.get("property") or ("@class" if self._type_info.get("use") == "CLASS" else "@type")
        return {key: tag, **{name: value for name, value in members.items() if name != key}}


def request_value(setting: Setting, spot: Spot) -> RequestValue:
    catalog, java_type = setting.catalog, spot.type
    if java_type.simple_name in _TRANSPARENT:
        return request_value(setting, dataclasses.replace(spot, type=java_type.argument()))
    if scalar_kind(catalog, java_type) or (java_type.name in setting.converted_types and not setting.is_json):
        return RequestValue(setting, spot)
    if java_type.name == ARRAY or java_type.simple_name == "Flux":
        is_bytes = java_type.argument().name == "byte"
        return (
            RequestValue(setting, dataclasses.replace(spot, name="token"))
            if is_bytes
            else RequestList(setting, spot, java_type.argument())
        )
    if collection := catalog.view_as(java_type, "java.util.Collection"):
        return RequestList(setting, spot, collection.argument())
    info = catalog.find(java_type.name)
    if info is None or (info.name.startswith("java.") and not info.is_a("Map")):
        return RequestValue(setting, spot)
    if info.is_a("Map", "JsonNode"):
        return RequestMap(
            setting, dataclasses.replace(spot, type=catalog.view_as(java_type, "java.util.Map") or java_type)
        )
    parents = filter(None, map(catalog.find, filter(catalog.owns, info.supertypes)))
    polymorphic = next((parent.annotations for parent in parents if parent.annotations.has("JsonTypeInfo")), None)
    if setting.is_json and (polymorphic or spot.annotations.has("JsonTypeInfo")):
        return RequestChoice(setting, spot, spot.annotations.joined(polymorphic or Annotations()))
    return RequestObject(setting, spot)
