"""What a handler takes as its body, and how a request spells that for the message converter that reads it."""

import json
from collections.abc import Iterator
from urllib.parse import urlencode

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import InstructionKind
from autotest.model.expressions import Call
from autotest.model.java_types import STRING, JavaType
from autotest.search.core.case import Case, Shape
from autotest.search.core.handler import Handler
from autotest.search.inputs import protobuf
from autotest.search.inputs.request import JSON, Request
from autotest.search.inputs.request_values import Data, RequestValue
from autotest.search.inputs.xml_body import XmlWriter

JSON_PATCH = "application/json-patch+json"
_MERGE_PATCH = "application/merge-patch+json"
_PATCH_TYPES = {"JsonPatch": JSON_PATCH, "JsonMergePatch": _MERGE_PATCH}  # by the simple names that libraries give them
_FORM = "application/x-www-form-urlencoded"
_XML_MAPPERS = ("com.fasterxml.jackson.dataformat.xml.XmlMapper", "tools.jackson.dataformat.xml.XmlMapper")


def consumed_type(handler: Handler) -> str | None:
    """The first type in the mapping's `consumes` that is neither a wildcard nor negated."""
    return next((each for each in handler.endpoint.consumes if "*" not in each and "!" not in each), None)


def has_xml_mapper(catalog: Catalog) -> bool:
    return catalog.first_present(*_XML_MAPPERS) is not None


def patch_type(catalog: Catalog, handler: Handler, body: JavaType) -> str | None:
    """The media type of a body that is a patch. One of the project's own classes says by itself what it holds."""
    if any(catalog.owns(part.name) for part in body.parts()):
        return None
    consumed = consumed_type(handler)
    return _PATCH_TYPES.get(body.simple_name) or (consumed if consumed in _PATCH_TYPES.values() else None)


def patched_class(catalog: Catalog, handler: Handler) -> JavaType:
    """The class into which the code reads the patched JSON, or else the one that the handler returns."""
    named = [
        constant.owner
        for constant, call in handler.reach.pairs()
        if constant.kind is InstructionKind.CLASS and call.name != "getLogger"
    ]
    named += reversed([part.name for part in handler.method.returns.parts()])
    return JavaType(next(filter(catalog.owns, named), "java.util.Map"))


def put_body(request: Request, node: RequestValue, case: Case, value: Data, json_root_name: str) -> None:
    """Sets the body. The request's content type is the one that the endpoint asks for, if it asks for any."""
    catalog = node.rules.catalog
    info = catalog.find(node.spec.type.name)
    is_text = node.spec.type == STRING and not node.spec.made_into
    is_message = protobuf.is_message(info)
    request.content_type = request.content_type or (
        "text/plain" if is_text else protobuf.MEDIA_TYPE if is_message else JSON
    )
    media_type = request.content_type.partition(";")[0].strip()
    placeholders = {*request.dates, *request.carried}
    if case.value_of(node.slot) is Shape.MALFORMED:
        request.body = "{"
    elif value is Shape.ABSENT:
        request.body = None
    elif is_text:
        request.body = str(value)
    elif media_type.endswith("xml"):
        request.body = XmlWriter(has_xml_mapper(catalog), placeholders).document(node, value)
    elif media_type == _FORM:
        request.body = urlencode(list(flattened("", value)), safe="<>" if placeholders else "")
    else:
        request.body = as_json({json_root_name: value} if json_root_name else value)
        if info and is_message and isinstance(value, dict) and media_type != JSON:
            request.binary_body = Call(protobuf.message_expression(catalog, info, value), "toByteArray")
        for placeholder, carried in request.carried.items():
            if carried.is_number:
                request.body = request.body.replace(f'"{placeholder}"', placeholder)


def as_json(value: Data) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda absent: None)


def flattened(name: str, value: Data) -> Iterator[tuple[str, str]]:
    """The value as the parameters that Spring binds: `a.b`, `a[0].b`, and a repeated name for a list of scalars."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from flattened(f"{name}.{key}" if name else key, member)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from flattened(f"{name}[{index}]" if isinstance(item, dict) else name, item)
    elif isinstance(value, bool):
        yield name, str(value).lower()
    elif value is not None and value is not Shape.ABSENT:
        yield name, str(value)
