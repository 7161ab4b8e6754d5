"""A first guess at a request for an endpoint, from its parameters' declared types alone."""

import json
import re
from collections.abc import Sequence
from urllib.parse import quote, urlencode

from autotest.graph.endpoints.shapes import Shape
from autotest.model.endpoint import Endpoint
from autotest.model.results import HttpRequest

_PATH_VARIABLE = re.compile(r"\{\*?([^:{}]+)(?:[^{}]|\{[^{}]*\})*\}|\*+")
_SEQUENCE = re.compile(r"(?:List|Set|Collection|Iterable|Flux)<(.+)>|(.+)\[\]")
_WRAPPER = re.compile(r"(?:Optional|Mono|HttpEntity|RequestEntity)<(.+)>")
_EXAMPLES_BY_TYPE: dict[str, object] = {
    r"byte|short|int|long|Byte|Short|Integer|Long|BigInteger|float|double|Float|Double|BigDecimal": 1,
    r"[bB]oolean": True,
    r"LocalDate": "2024-05-14",
    r"LocalDateTime": "2024-05-14T09:30:00",
    r"Instant|OffsetDateTime|ZonedDateTime|Date": "2024-05-14T09:30:00Z",
    r"UUID": "00000000-0000-0000-0000-000000000001",
    r"Map(<.*>)?": {},
}


def guess_request(endpoint: Endpoint, parameters: Sequence[Shape]) -> HttpRequest:
    """A request with an example value for everything that the endpoint requires."""
    headers = {each.name: _text(each) for each in parameters if each.is_required and each.source == "header"}
    headers |= _values_for(endpoint.headers)
    body = None
    if body_parameter := next((each for each in parameters if each.source == "body"), None):
        body = json.dumps(_example(body_parameter), ensure_ascii=False)
        headers["Content-Type"] = endpoint.consumes[0] if endpoint.consumes else "application/json"
    url = _path(endpoint, parameters)
    if query := _query(endpoint, parameters):
        url += "?" + urlencode(query, quote_via=quote)
    return HttpRequest(
        verb="GET" if endpoint.verb == "ANY" else endpoint.verb, url=url, headers=tuple(headers.items()), body=body
    )


def _path(endpoint: Endpoint, parameters: Sequence[Shape]) -> str:
    values = {each.name: _text(each) for each in parameters if each.source == "path"}
    path = _PATH_VARIABLE.sub(lambda variable: quote(values.get(variable[1], "1")), endpoint.path)
    return quote(path, safe="/%:@,=")


def _query(endpoint: Endpoint, parameters: Sequence[Shape]) -> dict[str, str]:
    query = _values_for(endpoint.params)
    for form in (each for each in parameters if each.source == "form"):
        query |= {field.name: _text(field) for field in form.fields if field.is_required and not field.fields}
    query |= {
        each.name: _text(each)
        for each in parameters
        if each.is_required and each.source == "query" and each.name not in query
    }
    return query


def _values_for(conditions: Sequence[str]) -> dict[str, str]:
    """Values that meet a mapping's `params` or `headers`. A negated condition is met by sending nothing."""
    values = {}
    for condition in conditions:
        name, _, value = condition.partition("=")
        if "!" not in name:
            values[name] = value or "1"
    return values


def _text(shape: Shape) -> str:
    """The example as it is written in a URL or a header."""
    value = _example(shape)
    if isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, str) else json.dumps(value)


def _example(shape: Shape, type_name: str | None = None) -> object:
    """An example as JSON data. `type_name` is what remains of the shape's type inside a wrapper or a list."""
    type_name = type_name or shape.type
    if wrapped := _WRAPPER.fullmatch(type_name):
        return _example(shape, wrapped[1])
    if sequence := _SEQUENCE.fullmatch(type_name):
        return [] if shape.is_cut_off else [_example(shape, sequence[1] or sequence[2])]
    known = next((value for pattern, value in _EXAMPLES_BY_TYPE.items() if re.fullmatch(pattern, type_name)), None)
    if known is not None or shape.is_cut_off:
        return known
    if shape.fields:
        return {field.name: _example(field) for field in shape.fields}
    if any(constraint.text.startswith("@Email") for constraint in shape.constraints):
        return "alice@example.com"
    return next(iter(shape.values), shape.name)
