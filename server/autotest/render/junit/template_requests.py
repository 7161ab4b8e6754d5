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
_EXAMPLES: dict[str, object] = {
    r"byte|short|int|long|Byte|Short|Integer|Long|BigInteger|float|double|Float|Double|BigDecimal": 1,
    r"[bB]oolean": True,
    r"LocalDate": "2024-05-14",
    r"LocalDateTime": "2024-05-14T09:30:00",
    r"Instant|OffsetDateTime|ZonedDateTime|Date": "2024-05-14T09:30:00Z",
    r"UUID": "00000000-0000-0000-0000-000000000001",
    r"Map(<.*>)?": {},
}


def guess_request(endpoint: Endpoint, parameters: Sequence[Shape]) -> HttpRequest:
    in_path = {each.name: _text(each) for each in parameters if each.source == "path"}
    path = _PATH_VARIABLE.sub(lambda match: quote(in_path.get(match[1], "1")), endpoint.path)
    required = [each for each in parameters if each.is_required]
    fields = [field for each in parameters if each.source == "form" for field in each.fields if not field.fields]
    query = _conditions(endpoint.params) | {each.name: _text(each) for each in fields if each.is_required}
    query |= {each.name: _text(each) for each in required if each.source == "query" and each.name not in query}
    headers = {each.name: _text(each) for each in required if each.source == "header"} | _conditions(endpoint.headers)
    body = next((json.dumps(_example(each), ensure_ascii=False) for each in parameters if each.source == "body"), None)
    if body is not None:
        headers["Content-Type"] = next(iter(endpoint.consumes), "application/json")
    return HttpRequest(
        verb="GET" if endpoint.verb == "ANY" else endpoint.verb,
        url=quote(path, safe="/%:@,=") + (f"?{urlencode(query, quote_via=quote)}" if query else ""),
        headers=tuple(headers.items()),
        body=body,
    )


def _conditions(expressions: Sequence[str]) -> dict[str, str]:
    pairs = (expression.partition("=") for expression in expressions if "!" not in expression.partition("=")[0])
    return {name: value or "1" for name, _, value in pairs}


def _text(shape: Shape) -> str:
    value = _example(shape)
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, str) else json.dumps(value)


def _example(shape: Shape, type_name: str | None = None) -> object:
    type_name = type_name or shape.type
    if wrapped := _WRAPPER.fullmatch(type_name):
        return _example(shape, wrapped[1])
    if sequence := _SEQUENCE.fullmatch(type_name):
        return [] if shape.is_cut_off else [_example(shape, sequence[1] or sequence[2])]
    known = next((value for pattern, value in _EXAMPLES.items() if re.fullmatch(pattern, type_name)), None)
    if known is not None or shape.is_cut_off:
        return known
    if shape.fields:
        return {field.name: _example(field) for field in shape.fields}
    if any(constraint.text.startswith("@Email") for constraint in shape.constraints):
        return "alice@example.com"
    return next(iter(shape.values), shape.name)
