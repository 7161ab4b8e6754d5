"""Checks of a response as MockMvc matchers or WebTestClient expectations."""

import re

from autotest.model.expressions import Literal
from autotest.render.junit.block import Block
from autotest.search.assertions.scenario import Check

_OWNERS = {
    "org.springframework.test.web.servlet.result.MockMvcResultMatchers": (
        "status view redirectedUrl redirectedUrlPattern header content jsonPath model flash request"
    ),
    "org.hamcrest.Matchers": "is not hasSize hasProperty lessThan",
}
STATUS_NAMES = {
    200: "Ok",
    201: "Created",
    202: "Accepted",
    204: "NoContent",
    301: "MovedPermanently",
    302: "Found",
    303: "SeeOther",
    304: "NotModified",
    400: "BadRequest",
    401: "Unauthorized",
    402: "PaymentRequired",
    403: "Forbidden",
    404: "NotFound",
    405: "MethodNotAllowed",
    406: "NotAcceptable",
    409: "Conflict",
    410: "Gone",
    412: "PreconditionFailed",
    415: "UnsupportedMediaType",
    423: "Locked",
    429: "TooManyRequests",
    500: "InternalServerError",
    502: "BadGateway",
    503: "ServiceUnavailable",
}
# {0} and {1} are the check's subject, {value} is what it expects, and {word} is that without quotes.
_MVC = {
    "status": "status().is({value})",
    "status_not": "status().is(not({value}))",
    "no_server_error": "status().is(lessThan(500))",
    "ends": "status().is(lessThan(500))",
    "view": "view().name({value})",
    "redirect": "redirectedUrl({value})",
    "redirect_pattern": "redirectedUrlPattern({value})",
    "header": "header().string({0}, {value})",
    "header_exists": "header().exists({0})",
    "content_type": "content().contentTypeCompatibleWith({value})",
    "body": "content().string({value})",
    "has_body": 'content().string(not(""))',
    "streaming": "request().asyncStarted()",
    "json": "jsonPath({0}).value({value})",
    "json_not": "jsonPath({0}).value(not({value}))",
    "json_size": "jsonPath({0}, hasSize({value}))",
    "json_shape": "jsonPath({0}).is{word}()",
    "json_absent": "jsonPath({0}).doesNotExist()",
    "model": "model().attribute({0}, {value})",
    "model_exists": "model().attributeExists({0})",
    "model_size": "model().attribute({0}, hasSize({value}))",
    "model_property": "model().attribute({0}, hasProperty({1}, is({value})))",
    "model_property_size": "model().attribute({0}, hasProperty({1}, hasSize({value})))",
    "field_error": "model().attributeHasFieldErrorCode({0}, {1}, {value})",
    "has_errors": "model().attributeHasErrors({0})",
    "flash": "flash().attribute({0}, {value})",
}
_WITHOUT_VALUE = {"field_error": "model().attributeHasFieldErrors({0}, {1})", "flash": "flash().attributeExists({0})"}
_FLUX_HEAD = {
    "status": "expectStatus().isEqualTo({value})",
    "status_not": "expectStatus().is4xxClientError()",
    "no_server_error": "expectStatus().is4xxClientError()",
    "ends": "expectStatus().is4xxClientError()",
    "redirect": 'expectHeader().valueEquals("Location", {value})',
    "redirect_pattern": 'expectHeader().exists("Location")',
    "header": "expectHeader().valueEquals({0}, {value})",
    "header_exists": "expectHeader().exists({0})",
    "content_type": "expectHeader().contentTypeCompatibleWith({value})",
    "streaming": 'expectHeader().contentTypeCompatibleWith("text/event-stream")',
    "body": "expectBody(String.class).isEqualTo({value})",
}
_FLUX_BODY = {
    "json": "jsonPath({0}).isEqualTo({value})",
    "json_size": "jsonPath({length}).isEqualTo({value})",
    "json_shape": "jsonPath({0}).exists()",
    "json_absent": "jsonPath({0}).doesNotExist()",
}
_FLUX_STATUSES = (200, 201, 202, 204, 302, 303, 304, 400, 401, 403, 404)


def mvc_matcher(block: Block, check: Check) -> str:
    form = _MVC[check.kind] if check.expected is not None else _WITHOUT_VALUE.get(check.kind, _MVC[check.kind])
    if check.kind == "status" and (name := STATUS_NAMES.get(_status(check))):
        form = f"status().is{name}()"
    for function in re.findall(r"(?<![.\w])(\w+)\(", form):
        block.imports.member(next(owner for owner, names in _OWNERS.items() if function in names.split()), function)
    return _filled(block, form, check)


def flux_expectations(block: Block, checks: tuple[Check, ...]) -> list[str]:
    calls = []
    for check in checks:
        if check.kind == "status" and _status(check) in _FLUX_STATUSES:
            calls.append(f"expectStatus().is{STATUS_NAMES[_status(check)]}()")
        elif check.kind == "body" and not check.expected:
            calls.append("expectBody().isEmpty()")
        elif check.kind in _FLUX_HEAD:
            calls.append(_filled(block, _FLUX_HEAD[check.kind], check))
    body = [_filled(block, _FLUX_BODY[check.kind], check) for check in checks if check.kind in _FLUX_BODY]
    return [*calls, "expectBody()", *body] if body else calls


def _status(check: Check) -> int:
    return int(check.expected.text) if isinstance(check.expected, Literal) else 0


def _filled(block: Block, form: str, check: Check) -> str:
    length = block.text(check.subject[0] + ".length()") if "{length}" in form else ""
    return form.format(
        *map(block.text, check.subject), value=block.text(check.expected), word=check.expected, length=length
    )
