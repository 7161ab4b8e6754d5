"""Which fields of an object a request can carry, under which names, and which of them the valid request sends."""

import re
from dataclasses import replace

from autotest.jvm import kotlin
from autotest.jvm.classes import ClassInfo
from autotest.model.java_types import JavaType, simple_name
from autotest.search import name_guesses
from autotest.search.inputs import protobuf
from autotest.search.inputs.constraint_annotations import read_constraints
from autotest.search.inputs.properties import Property, read_properties
from autotest.search.inputs.request_spec import BindingRules, RequestValueSpec
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.inputs.word_types import creators, spelled_as
from autotest.search.words import words_of

_MAX_DEPTH = 4  # objects nested this deep keep only their scalars, which ends recursive types
_FEW_FIELDS = 10  # up to this many are all sent; of more, only those that something reads or constrains


def bound_fields(rules: BindingRules, owner: RequestValueSpec) -> dict[str, RequestValueSpec]:
    """The fields that Spring or Jackson would bind, by their names in the request."""
    info = rules.catalog.find(owner.type.name)
    assert info is not None
    if protobuf.is_message(info):
        return _message_fields(rules, owner, info)
    bound = _bound_properties(rules, owner, info)
    naming_strategy = simple_name(info.annotations.text("JsonNaming"))
    fields = {}
    for prop in bound:
        if len(owner.ancestors) < _MAX_DEPTH or scalar_kind(rules.catalog, prop.type):
            name = _json_name(rules, info, prop, naming_strategy) if rules.is_json else prop.name
            fields[name] = _field_spec(rules, owner, prop, has_few_fields=len(bound) <= _FEW_FIELDS)
            if link := rules.item_links.get(prop.type.name):
                fields[name] = _as_link(fields[name], *link, is_sent=prop.type.name != info.name)
    return fields


def _as_link(spec: RequestValueSpec, start: str, key: JavaType, is_sent: bool) -> RequestValueSpec:
    """It is named like a key, so that it gets that of a stored row."""
    name = f"{spec.name}Id"
    return replace(spec, path=(*spec.path[:-1], name), name=name, type=key, is_sent=is_sent, link_start=start)


def _message_fields(rules: BindingRules, owner: RequestValueSpec, info: ClassInfo) -> dict[str, RequestValueSpec]:
    ancestors = (*owner.ancestors, owner.type.name)
    return {
        field.name: RequestValueSpec(
            path=(*owner.path, field.name),
            name=field.name,
            type=field.sent_type,
            is_sent=field.type.name not in ancestors,
            ancestors=ancestors,
        )
        for field in protobuf.fields_of(rules.catalog, info)
        if len(owner.ancestors) < _MAX_DEPTH
    }


def _bound_properties(rules: BindingRules, owner: RequestValueSpec, info: ClassInfo) -> list[Property]:
    declared = read_properties(rules.catalog, info, owner.type)
    if not rules.is_json:
        return [prop for prop in declared.properties if prop.setter or prop in declared.arguments]
    ignored = info.annotations.attribute("JsonIgnoreProperties", "value", ())
    return [
        prop
        for prop in declared.properties
        if _is_read_by_jackson(prop, is_argument=prop in declared.arguments) and prop.name not in ignored
    ]


def _is_read_by_jackson(prop: Property, is_argument: bool) -> bool:
    annotations = prop.annotations
    if annotations.has("JsonProperty"):
        return annotations.text("JsonProperty", "access") != "READ_ONLY"
    if annotations.has("JsonIgnore", "JsonBackReference"):
        return False
    return bool(prop.setter or prop.getter or prop.is_public or is_argument or annotations.has(kotlin.REQUIRED))


def _json_name(rules: BindingRules, info: ClassInfo, prop: Property, naming_strategy: str) -> str:
    annotations = prop.annotations
    for creator in creators(info):
        for name, parameter in zip(rules.catalog.parameter_names(creator), creator.parameters, strict=True):
            if name == prop.name:
                annotations = parameter.annotations.joined(annotations)
    if declared := annotations.text("JsonSetter") or annotations.text("JsonProperty"):
        return declared
    if kotlin.is_kotlin(info):
        return rules.wire.property_name(prop.name, naming_strategy)
    # Jackson names a property after its accessor, with all leading capitals in lower case.
    stem = re.sub("^(set|get|is)(?=[A-Z])", "", prop.setter or prop.getter or prop.name)
    implicit = re.sub("^[A-Z]+", lambda capitals: capitals[0].lower(), stem)
    return rules.wire.property_name(implicit, naming_strategy)


def _field_spec(rules: BindingRules, owner: RequestValueSpec, prop: Property, has_few_fields: bool) -> RequestValueSpec:
    ancestors = (*owner.ancestors, owner.type.name)
    is_enforced = owner.is_enforced and (not owner.ancestors or owner.annotations.has("Valid"))
    constraints = read_constraints(rules.catalog, prop.annotations, rules.groups)
    is_constrained = constraints.count > 0
    is_read = rules.hints.reads(prop.owner, prop.name)
    is_one_word = (
        scalar_kind(rules.catalog, prop.type) is not None
        or prop.type.name in rules.converted_types
        or spelled_as(rules.catalog, prop.type, is_json=rules.is_json, is_parameter=False) is not None
    )
    submits_data = rules.verb not in ("GET", "DELETE")
    is_required = prop.annotations.has(kotlin.REQUIRED)

    if is_required or (constraints.required and (is_enforced or submits_data)):
        is_wanted = True
    elif prop.type.is_primitive and rules.is_json and not (prop.name == "id" and prop.setter):
        is_wanted = True  # it has a value whether or not it is sent
    elif _is_set_by_server(rules, owner, prop):
        is_wanted = False
    elif is_one_word:
        is_wanted = is_read or (submits_data and (has_few_fields or is_constrained))
    else:
        is_checked_part = submits_data and prop.annotations.has("Valid") and rules.catalog.owns(prop.type.name)
        is_wanted = (is_read or is_checked_part) and rules.is_json

    is_cyclic = any(part.name in ancestors for part in prop.type.parts())
    return RequestValueSpec(
        path=(*owner.path, prop.name),
        name=prop.name,
        type=_deserialized_type(prop) if rules.is_json else prop.type,
        annotations=prop.annotations,
        element_annotations=prop.element_annotations,
        is_enforced=is_enforced,
        is_sent=is_wanted and not is_cyclic,
        is_read=is_read or (is_constrained and (is_enforced or is_wanted)),
        is_required=is_required,
        ancestors=ancestors,
    )


def _deserialized_type(prop: Property) -> JavaType:
    named = prop.annotations.text("JsonDeserialize", "as")
    return prop.type if not named or named.startswith("java.") else JavaType(named)


def _is_set_by_server(rules: BindingRules, owner: RequestValueSpec, prop: Property) -> bool:
    if name_guesses.is_bookkeeping(prop.name):
        return True
    if prop.name == "id" and not owner.ancestors:
        return rules.verb == "POST" or not rules.is_json or owner.type.name in rules.item_links
    is_named_id = words_of(prop.name) == f"{name_guesses.noun_of(owner.type.simple_name)} id"
    return is_named_id and rules.verb == "POST" and not rules.hints.reads(prop.owner, prop.name)
