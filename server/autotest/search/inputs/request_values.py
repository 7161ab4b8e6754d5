"""The values in a request, as a tree that grows only where a case looks."""

import dataclasses
import functools
from collections.abc import Iterator

from autotest.jvm import kotlin
from autotest.jvm.classes import Annotations, ClassInfo
from autotest.libraries import known
from autotest.model.java_types import ARRAY, STRING, JavaType, simple_name
from autotest.search import example_ids, examples, name_guesses
from autotest.search.core.case import Carried, Case, Option, Shape, Slot, Value
from autotest.search.dates.moment import Moment
from autotest.search.inputs.constraint_annotations import patterns_in, read_constraints
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.object_fields import bound_fields
from autotest.search.inputs.options import ENTRY_NAMES, GIVEN, SECOND_ENTRY, Choices, distinct, entry_count, mistake
from autotest.search.inputs.protobuf import is_message
from autotest.search.inputs.request import SentDate
from autotest.search.inputs.request_scalars import RequestScalar
from autotest.search.inputs.request_spec import VALID, BindingRules, RequestValueSpec
from autotest.search.inputs.scalars import scalar_kind, steps_apart
from autotest.search.inputs.word_types import spelled_as

_MOST_ENTRIES = 50  # of a list that is filled up to its least size, so that the test stays readable
# Types that a request spells as text, with a name whose example is valid for them.
_EXAMPLE_NAMES = {"URI": "url", "URL": "url", "Locale": "locale", "Currency": "currency", "ZoneId": "zone"}
_BASE64_EXAMPLE_NAME = "token"


@dataclasses.dataclass(frozen=True, slots=True)
class ItemLink:
    """The address of a row, by which Spring Data REST takes an association."""

    start: str
    key: str | int | float | Carried


# The only Shape in it is ABSENT.
Data = str | int | float | bool | None | list["Data"] | dict[str, "Data"] | Shape | SentDate | Carried | ItemLink


class RequestValue:
    """A scalar in a request, and the base class of the nodes that hold other values."""

    def __init__(self, rules: BindingRules, spec: RequestValueSpec) -> None:
        self.rules = rules
        self.spec = spec
        self.constraints = read_constraints(rules.catalog, spec.annotations, rules.groups)
        self.constraints.likely_patterns += patterns_in(rules.catalog, spec.made_into)
        self.slot = self._make_slot(self._choices())

    def slots(self, case: Case) -> Iterator[Slot]:
        """Its own slot, then those of the values that it holds in this case."""
        yield self.slot
        for child in self._children(case.value_of(self.slot)):
            yield from child.slots(case)

    def build(self, case: Case) -> Data:
        """What the request carries here in this case."""
        return self._build(case) if case.touches(self.spec.path) else self._usual

    @functools.cached_property
    def _usual(self) -> Data:
        return self._build(Case())

    def _build(self, case: Case) -> Data:
        value = case.value_of(self.slot)
        if value is Shape.NULL:
            return None
        if isinstance(value, Moment):
            return SentDate(self.spec.name, value) if value.is_relative else str(value)
        if not isinstance(value, str | int | float | Carried):
            return Shape.ABSENT
        return ItemLink(self.spec.link_start, value) if self.spec.link_start else value

    def _children(self, shape: Value) -> list["RequestValue"]:
        return []

    def _choices(self) -> Choices:
        spec = self.spec
        rules = self.rules
        kind = scalar_kind(rules.catalog, spec.type) or ValueKind.TEXT
        name = _EXAMPLE_NAMES.get(spec.type.simple_name, spec.name)
        # A GET that binds an entity only uses it as a filter, for which its constraints mean nothing.
        constraints = self.constraints if spec.is_enforced or rules.verb != "GET" else Constraints()
        choices = RequestScalar(rules, spec, name, kind, constraints).choices()

        options = list(choices.options)
        if kind is ValueKind.TEXT:
            options += map(Option, rules.hints.constants)
        if not rules.is_json and spec.ancestors and not spec.type.is_primitive:
            options.append(Option("", "is empty", violates=constraints.required))  # a form's blank field binds as null

        owner = simple_name(spec.ancestors[-1]) if spec.ancestors else ""
        configured = examples.configured_example(rules.examples, owner, spec.name)
        if configured is not None:
            return Choices(kind, configured, options)
        if spec.path[-1] == SECOND_ENTRY and name_guesses.is_identifier(name) and isinstance(choices.usual, int):
            return Choices(kind, example_ids.OTHER_ID, options)
        return Choices(kind, choices.usual, options)

    def _make_slot(self, choices: Choices) -> Slot:
        spec = self.spec
        is_sent = spec.is_sent and not self.constraints.must_be_null
        default = choices.usual if is_sent else Shape.ABSENT
        options = []
        given = Option(choices.usual, GIVEN, violates="Null" if self.constraints.must_be_null else "")
        for option in distinct([given, *self._sendable(choices)], default):
            is_sole = self.constraints.is_sole_violation(option)
            options.append(dataclasses.replace(option, is_enforced=spec.is_enforced, is_sole_violation=is_sole))
        name = self._qualified_name()
        return Slot(
            path=spec.path,
            label=name,
            origin="request",
            kind=choices.kind,
            default=default,
            options=tuple(options),
            is_read=spec.is_read,
            is_identifier=name_guesses.is_identifier(name),
        )

    def _sendable(self, choices: Choices) -> list[Option]:
        """The options that make sense in this place, with leaving the value out where that is possible."""
        spec = self.spec
        is_path_variable = spec.path[0] == Place.PATH and len(spec.path) == 2
        if is_path_variable:  # an empty one would lead to another endpoint
            return [each for each in choices.options if str(each.value).strip() and each.value is not Shape.EMPTY]
        is_list_entry = spec.path[-1].isdigit()
        if is_list_entry or (spec.type.is_primitive and self.rules.is_json):
            return list(choices.options)
        gets_default = spec.annotations.has(kotlin.DEFAULT) and spec.annotations.has(kotlin.NEVER_NULL)
        violated = "" if gets_default else self.constraints.required
        missing = Option(Shape.ABSENT, "is missing", violates=violated, is_mistake=spec.is_required)
        return [*choices.options, missing]

    def _qualified_name(self) -> str:
        """Its name, and inside a nested object that object's name too: `address.city`."""
        if len(self.spec.ancestors) < 2:
            return self.spec.name
        names = [part for part in self.spec.path if not part.isdigit()]
        return ".".join(names[-2:])


class RequestList(RequestValue):
    """A collection or an array. The valid request has one entry in it, or as many as it must have."""

    def __init__(self, rules: BindingRules, spec: RequestValueSpec, element: JavaType) -> None:
        self._element = element
        super().__init__(rules, spec)

    def _choices(self) -> Choices:
        options = list(self.constraints.broken_lists())
        options += [Option(Shape.EMPTY, "is empty"), Option(Shape.TWO, "has two entries")]
        if self.rules.is_json:
            options.append(mistake(Shape.WITH_NULL, "holds null"))
        return Choices(ValueKind.SHAPE, Shape.TWO if self.constraints.min_size > 1 else Shape.ONE, options)

    @functools.cached_property
    def entries(self) -> list[RequestValue]:
        spec = self.spec
        is_whole_body = len(spec.path) == 1
        cascades = spec.annotations.has("Valid") or spec.element_annotations.has("Valid") or is_whole_body
        is_scalar = scalar_kind(self.rules.catalog, self._element) is not None
        entry = dataclasses.replace(
            spec,
            name=spec.name.removesuffix("List"),
            type=self._element,
            annotations=spec.element_annotations.joined(VALID) if cascades else spec.element_annotations,
            element_annotations=Annotations(),
            is_enforced=spec.is_enforced and (cascades or is_scalar),
            is_sent=True,
            is_required=False,
            made_into="",
        )
        return [request_value(self.rules, dataclasses.replace(entry, path=(*spec.path, name))) for name in ENTRY_NAMES]

    def _children(self, shape: Value) -> list[RequestValue]:
        count = entry_count(shape)
        return self.entries[:count] if count else []

    def _build(self, case: Case) -> Data:
        shape = case.value_of(self.slot)
        if shape is Shape.TOO_MANY:
            return [self.entries[0].build(case)] * ((self.constraints.max_size or 0) + 1)
        if shape is Shape.WITH_NULL:
            return [None]
        if shape not in (Shape.ONE, Shape.TWO, Shape.EMPTY):
            return super()._build(case)
        items = [child.build(case) for child in self._children(shape)]
        lacking = min(self.constraints.min_size, _MOST_ENTRIES) - len(items)
        return items + items[-1:] * lacking


class RequestMap(RequestValue):
    """An untyped object, with the keys that the code looks up."""

    def _choices(self) -> Choices:
        return Choices(ValueKind.SHAPE, Shape.PRESENT, [Option(Shape.EMPTY, "is empty"), *self._malformed()])

    def _malformed(self) -> list[Option]:
        is_json_body = self.spec.path == (Place.BODY,) and self.rules.is_json
        return [mistake(Shape.MALFORMED, "is malformed")] if is_json_body else []

    def _member_specs(self) -> dict[str, RequestValueSpec]:
        spec = self.spec
        keys: dict[str, JavaType | None] = {"name": None}
        if self.rules.hints.map_keys and not spec.ancestors:
            keys = self.rules.hints.map_keys
        declared = spec.type.argument(1)
        members = {}
        for key, looked_up in keys.items():
            value_type = (looked_up or STRING) if declared.simple_name == "Object" else declared
            members[key] = RequestValueSpec(
                path=(*spec.path, key), name=key, type=value_type, ancestors=(*spec.ancestors, spec.type.name)
            )
        return members

    @functools.cached_property
    def members(self) -> dict[str, RequestValue]:
        return {name: request_value(self.rules, spec) for name, spec in self._member_specs().items()}

    def _children(self, shape: Value) -> list[RequestValue]:
        return list(self.members.values()) if shape is Shape.PRESENT else []

    def _build(self, case: Case) -> Data:
        shape = case.value_of(self.slot)
        if shape is Shape.EMPTY:
            return {}
        if shape is not Shape.PRESENT:
            return super()._build(case)
        members: dict[str, Data] = {}
        for name, member in self.members.items():
            value = member.build(case)
            if isinstance(value, dict) and member.spec.annotations.has("JsonUnwrapped"):
                members |= value
            elif value is not Shape.ABSENT:
                members[name] = value
        return members


class RequestObject(RequestMap):
    """An object of a class, with the fields that are bound."""

    def _choices(self) -> Choices:
        options = self._malformed()
        if self.spec.path == (Place.BODY,) and is_message(self.rules.catalog.find(self.spec.type.name)):
            options.append(Option(Shape.EMPTY, "is empty", is_notable=True))  # it has no bytes, as if it were missing
        return Choices(ValueKind.SHAPE, Shape.PRESENT, options)

    def _member_specs(self) -> dict[str, RequestValueSpec]:
        fields = bound_fields(self.rules, self.spec)
        steps = steps_apart(self.rules.catalog, {spec.name: spec.type for spec in fields.values()}, is_stored=False)
        if self.spec.path[-1] == SECOND_ENTRY:  # its texts differ from the first entry's
            steps |= {
                each.name: steps[each.name] + 1
                for each in fields.values()
                if each.name in steps and each.type == STRING
            }
        return {key: dataclasses.replace(spec, step=steps.get(spec.name, 0)) for key, spec in fields.items()}


class RequestSubtype(RequestValue):
    """A polymorphic JSON object. The value of its slot is the tag that names the subtype."""

    def __init__(self, rules: BindingRules, spec: RequestValueSpec, annotations: Annotations) -> None:
        self._tag_style = annotations.attribute("JsonTypeInfo", "use")
        self._tag_place = annotations.attribute("JsonTypeInfo", "include")
        self._tag_key = annotations.attribute("JsonTypeInfo", "property")
        listed = {each["value"]: each["name"] for each in annotations.attribute("JsonSubTypes", "value", ())}
        self._subtypes: dict[Value, RequestValue] = {}
        for class_name in listed or rules.catalog.subtypes(spec.type.name):
            tag = self._tag(class_name, listed.get(class_name), rules.catalog.find(class_name))
            subtype = dataclasses.replace(spec, path=(*spec.path, tag), type=JavaType(class_name), is_sent=True)
            self._subtypes[tag] = node = RequestObject(rules, subtype)
            node.slot = dataclasses.replace(node.slot, options=())  # whether it is there is for our own slot to say
        super().__init__(rules, spec)

    def _tag(self, class_name: str, listed_name: str | None, info: ClassInfo | None) -> str:
        if self._tag_style == "CLASS":
            return class_name
        own_name = info.annotations.text("JsonTypeName") if info else ""
        return listed_name or own_name or class_name.rpartition(".")[2]

    def _choices(self) -> Choices:
        first_tag = next(iter(self._subtypes), Shape.ABSENT)
        return Choices(ValueKind.SHAPE, first_tag, [Option(tag) for tag in self._subtypes])

    def _children(self, shape: Value) -> list[RequestValue]:
        return [self._subtypes[shape]] if shape in self._subtypes else []

    def _build(self, case: Case) -> Data:
        tag = case.value_of(self.slot)
        members = self._subtypes[tag].build(case) if tag in self._subtypes else None
        if not isinstance(members, dict) or not isinstance(tag, str):
            return Shape.ABSENT
        if self._tag_style in ("DEDUCTION", "NONE"):
            return members
        if self._tag_place == "WRAPPER_OBJECT":
            return {tag: members}
        if self._tag_place == "WRAPPER_ARRAY":
            return [tag, members]
        key = self._tag_key or ("@class" if self._tag_style == "CLASS" else "@type")
        return {key: tag, **{name: value for name, value in members.items() if name != key}}


def request_value(rules: BindingRules, spec: RequestValueSpec) -> RequestValue:
    """Makes the kind of node that fits the value's type."""
    catalog = rules.catalog
    java_type = spec.type
    if java_type.simple_name in known.REQUEST_WRAPPERS:
        return request_value(rules, dataclasses.replace(spec, type=java_type.argument()))
    is_converted = java_type.name in rules.converted_types and not rules.is_json
    if scalar_kind(catalog, java_type):
        return RequestValue(rules, spec)
    if is_converted:
        return RequestValue(rules, dataclasses.replace(spec, made_into=java_type.name))
    if java_type.name == ARRAY or (java_type.simple_name in known.REQUEST_STREAMS and java_type.arguments):
        if java_type.argument().name == "byte":
            return RequestValue(rules, dataclasses.replace(spec, name=_BASE64_EXAMPLE_NAME))
        return RequestList(rules, spec, java_type.argument())
    if collection := catalog.view_as(java_type, "java.util.Collection"):
        return RequestList(rules, spec, collection.argument())

    info = catalog.find(java_type.name)
    if info is None or (info.name.startswith("java.") and not info.is_a("Map")):
        return RequestValue(rules, spec)
    if info.is_a("Map", "JsonNode"):
        map_type = catalog.view_as(java_type, "java.util.Map") or java_type
        return RequestMap(rules, dataclasses.replace(spec, type=map_type))
    is_form = spec.path[0] == Place.FORM
    if (spec.ancestors or not is_form) and not spec.made_into:
        word = spelled_as(catalog, java_type, is_json=rules.is_json, is_parameter=not is_form)
        if word:
            return request_value(rules, dataclasses.replace(spec, type=word, made_into=java_type.name))
    if rules.is_json:
        annotations = spec.annotations.joined(_polymorphic_annotations(rules, info))
        if annotations.has("JsonTypeInfo"):
            return RequestSubtype(rules, spec, annotations)
    return RequestObject(rules, spec)


def _polymorphic_annotations(rules: BindingRules, info: ClassInfo) -> Annotations:
    """The annotations of the nearest of the project's supertypes that has @JsonTypeInfo."""
    for name in filter(rules.catalog.owns, info.supertypes):
        parent = rules.catalog.find(name)
        if parent and parent.annotations.has("JsonTypeInfo"):
            return parent.annotations
    return Annotations()
