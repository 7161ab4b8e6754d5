"""Writes the checks of a response as MockMvc matchers or WebTestClient expectations."""

import string

from autotest.model.expressions import Literal
from autotest.render.junit.method_body import MethodBody
from autotest.search.assertions.checks import JSON_TYPE_KINDS, Check, CheckKind

# As Spring's matchers spell them: `isOk()`, `isCreated()`.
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
# The statuses for which WebTestClient has a method of that name.
_WEB_TEST_CLIENT_STATUSES = (200, 201, 202, 204, 302, 303, 304, 400, 401, 403, 404)

_SPRING_MATCHERS = "org.springframework.test.web.servlet.result.MockMvcResultMatchers"
_HAMCREST = "org.hamcrest.Matchers"
_HAMCREST_FUNCTIONS = ("is", "not", "hasSize", "hasProperty", "lessThan")

# In these tables, {0} and {1} are the check's subject and {value} is what it expects.
# Any other name in braces is a static function to import, of Hamcrest or else of Spring.
_MOCK_MVC = {
    CheckKind.STATUS: "{status}().is({value})",
    CheckKind.STATUS_NOT: "{status}().is({not}({value}))",
    CheckKind.NO_SERVER_ERROR: "{status}().is({lessThan}(500))",
    CheckKind.ENDS: "{status}().is({lessThan}(500))",
    CheckKind.VIEW: "{view}().name({value})",
    CheckKind.REDIRECT: "{redirectedUrl}({value})",
    CheckKind.REDIRECT_PATTERN: "{redirectedUrlPattern}({value})",
    CheckKind.HEADER: "{header}().string({0}, {value})",
    CheckKind.HEADER_EXISTS: "{header}().exists({0})",
    CheckKind.CONTENT_TYPE: "{content}().contentTypeCompatibleWith({value})",
    CheckKind.BODY: "{content}().string({value})",
    CheckKind.HAS_BODY: '{content}().string({not}(""))',
    CheckKind.STREAMING: "{request}().asyncStarted()",
    CheckKind.JSON: "{jsonPath}({0}).value({value})",
    CheckKind.JSON_NOT: "{jsonPath}({0}).value({not}({value}))",
    CheckKind.JSON_SIZE: "{jsonPath}({0}, {hasSize}({value}))",
    CheckKind.JSON_IS_STRING: "{jsonPath}({0}).isString()",
    CheckKind.JSON_IS_NUMBER: "{jsonPath}({0}).isNumber()",
    CheckKind.JSON_IS_BOOLEAN: "{jsonPath}({0}).isBoolean()",
    CheckKind.JSON_ABSENT: "{jsonPath}({0}).doesNotExist()",
    CheckKind.MODEL: "{model}().attribute({0}, {value})",
    CheckKind.MODEL_EXISTS: "{model}().attributeExists({0})",
    CheckKind.MODEL_SIZE: "{model}().attribute({0}, {hasSize}({value}))",
    CheckKind.MODEL_PROPERTY: "{model}().attribute({0}, {hasProperty}({1}, {is}({value})))",
    CheckKind.MODEL_PROPERTY_SIZE: "{model}().attribute({0}, {hasProperty}({1}, {hasSize}({value})))",
    CheckKind.FIELD_ERROR: "{model}().attributeHasFieldErrorCode({0}, {1}, {value})",
    CheckKind.FIELD_ERROR_EXISTS: "{model}().attributeHasFieldErrors({0}, {1})",
    CheckKind.HAS_ERRORS: "{model}().attributeHasErrors({0})",
    CheckKind.FLASH: "{flash}().attribute({0}, {value})",
    CheckKind.FLASH_EXISTS: "{flash}().attributeExists({0})",
}
_WEB_TEST_CLIENT_RESPONSE = {
    CheckKind.STATUS: "expectStatus().isEqualTo({value})",
    CheckKind.STATUS_NOT: "expectStatus().is4xxClientError()",
    CheckKind.NO_SERVER_ERROR: "expectStatus().is4xxClientError()",
    CheckKind.ENDS: "expectStatus().is4xxClientError()",
    CheckKind.REDIRECT: 'expectHeader().valueEquals("Location", {value})',
    CheckKind.REDIRECT_PATTERN: 'expectHeader().exists("Location")',
    CheckKind.HEADER: "expectHeader().valueEquals({0}, {value})",
    CheckKind.HEADER_EXISTS: "expectHeader().exists({0})",
    CheckKind.CONTENT_TYPE: "expectHeader().contentTypeCompatibleWith({value})",
    CheckKind.STREAMING: 'expectHeader().contentTypeCompatibleWith("text/event-stream")',
    CheckKind.BODY: "expectBody(String.class).isEqualTo({value})",
}
_WEB_TEST_CLIENT_JSON = {  # these follow `expectBody()`
    CheckKind.JSON: "jsonPath({0}).isEqualTo({value})",
    CheckKind.JSON_ABSENT: "jsonPath({0}).doesNotExist()",
    **dict.fromkeys(JSON_TYPE_KINDS, "jsonPath({0}).exists()"),
}


def mock_mvc_matcher(body: MethodBody, check: Check) -> str:
    """The argument of `andExpect` for a check. A check of an exception has none."""
    status = _expected_status(check)
    if status in STATUS_NAMES:
        return f"{body.imports.member(_SPRING_MATCHERS, 'status')}().is{STATUS_NAMES[status]}()"
    return _fill(body, _MOCK_MVC[check.kind], check)


def web_test_client_expectations(body: MethodBody, checks: tuple[Check, ...]) -> list[str]:
    """The calls that follow `exchange()`. The checks that WebTestClient cannot make are left out."""
    calls = []
    for check in checks:
        status = _expected_status(check)
        if status in _WEB_TEST_CLIENT_STATUSES:
            calls.append(f"expectStatus().is{STATUS_NAMES[status]}()")
        elif check.kind is CheckKind.BODY and not check.expected:
            calls.append("expectBody().isEmpty()")
        elif check.kind in _WEB_TEST_CLIENT_RESPONSE:
            calls.append(_fill(body, _WEB_TEST_CLIENT_RESPONSE[check.kind], check))
    json_calls = []
    for check in map(_size_as_value, checks):
        if check.kind in _WEB_TEST_CLIENT_JSON:
            json_calls.append(_fill(body, _WEB_TEST_CLIENT_JSON[check.kind], check))
    return [*calls, "expectBody()", *json_calls] if json_calls else calls


def _size_as_value(check: Check) -> Check:
    """Asks for the size of a list in the path, which needs no matcher."""
    if check.kind is CheckKind.JSON_SIZE:
        return Check(CheckKind.JSON, (f"{check.subject[0]}.length()",), check.expected)
    return check


def _expected_status(check: Check) -> int:
    """The status that the check expects, or 0 if it is about something else."""
    return int(check.expected.text) if check.kind is CheckKind.STATUS and isinstance(check.expected, Literal) else 0


def _fill(body: MethodBody, template: str, check: Check) -> str:
    functions = {}
    for _, name, _, _ in string.Formatter().parse(template):
        if name and name != "value" and not name.isdigit():
            functions[name] = body.imports.member(_HAMCREST if name in _HAMCREST_FUNCTIONS else _SPRING_MATCHERS, name)
    subject = [body.expression(part) for part in check.subject]
    return template.format(*subject, value=body.expression(check.expected), **functions)
