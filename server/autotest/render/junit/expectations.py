"""Writes the checks of a response as MockMvc matchers or WebTestClient expectations."""

import re
import string

from autotest.model.expressions import ArrayOf, Expression, Literal, Static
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

_PLAIN_IN_FILTER = re.compile(r"-?\w+|'[\w .:/-]*'")  # needs no escaping in a JSON path

_SPRING_MATCHERS = "org.springframework.test.web.servlet.result.MockMvcResultMatchers"
HAMCREST = "org.hamcrest.Matchers"
_HAMCREST_FUNCTIONS = (
    "is",
    "equalTo",
    "not",
    "hasSize",
    "hasProperty",
    "lessThan",
    "containsInAnyOrder",
    "containsString",
    "anyOf",
    "allOf",
)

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
    CheckKind.PAGE_SHOWS: "{content}().string({containsString}({value}))",
    CheckKind.PAGE_LACKS: "{content}().string({not}({containsString}({value})))",
    CheckKind.STREAMING: "{request}().asyncStarted()",
    CheckKind.JSON: "{jsonPath}({0}).value({value})",
    CheckKind.JSON_NOT: "{jsonPath}({0}).value({not}({value}))",
    CheckKind.JSON_SIZE: "{jsonPath}({0}, {hasSize}({value}))",
    CheckKind.JSON_IS_STRING: "{jsonPath}({0}).isString()",
    CheckKind.JSON_IS_NUMBER: "{jsonPath}({0}).isNumber()",
    CheckKind.JSON_IS_BOOLEAN: "{jsonPath}({0}).isBoolean()",
    CheckKind.JSON_ABSENT: "{jsonPath}({0}).doesNotExist()",
    CheckKind.JSON_MEMBERS: "{jsonPath}({0}, {containsInAnyOrder}({value}))",
    CheckKind.JSON_ONE_OF: "{jsonPath}({0}, {anyOf}({value}))",
    CheckKind.JSON_CONTAINS: "{jsonPath}({0}, {allOf}({value}))",
    CheckKind.BODY_ONE_OF: "{content}().string({anyOf}({value}))",
    CheckKind.BODY_CONTAINS: "{content}().string({allOf}({value}))",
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
    CheckKind.JSON_MEMBERS: "jsonPath({0}).exists()",
    **dict.fromkeys((*JSON_TYPE_KINDS, CheckKind.JSON_ONE_OF, CheckKind.JSON_CONTAINS), "jsonPath({0}).exists()"),
}
# For the checks that expect several values, the Hamcrest function that takes each of them, if any.
_MATCHER_OF_EACH = {
    CheckKind.JSON_MEMBERS: None,
    CheckKind.JSON_ONE_OF: "is",
    CheckKind.BODY_ONE_OF: "is",
    CheckKind.JSON_CONTAINS: "containsString",
    CheckKind.BODY_CONTAINS: "containsString",
}


def mock_mvc_matcher(body: MethodBody, check: Check) -> str:
    """The argument of `andExpect` for a check. A check of an exception has none."""
    status = _expected_status(check)
    if check.kind is CheckKind.JSON_MEMBER_COUNT:
        check = Check(CheckKind.JSON_SIZE, (f"{check.subject[0]}.*",), check.expected)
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
    for check in (part for whole in checks for part in _members_as_filters(_size_as_value(whole))):
        if check.kind in _WEB_TEST_CLIENT_JSON:
            json_calls.append(_fill(body, _WEB_TEST_CLIENT_JSON[check.kind], check))
    return [*calls, "expectBody()", *json_calls] if json_calls else calls


def _size_as_value(check: Check) -> Check:
    """Asks for the size of a list or an object in the path, which needs no matcher."""
    if check.kind in (CheckKind.JSON_SIZE, CheckKind.JSON_MEMBER_COUNT):
        return Check(CheckKind.JSON, (f"{check.subject[0]}.length()",), check.expected)
    return check


def _members_as_filters(check: Check) -> list[Check]:
    """Asks for each member in a path, since the WebTestClient of some versions takes no matcher."""
    if check.kind is not CheckKind.JSON_MEMBERS:
        return [check]
    items, _, member = check.subject[0].partition("[*]")
    values = [value.text if isinstance(value, Literal) else f"'{value}'" for value in _values_of(check)]
    plain = [value for value in dict.fromkeys(values) if _PLAIN_IN_FILTER.fullmatch(value)]
    return [Check(check.kind, (f"{items}[?(@{member} == {value})]",)) for value in plain]


def _values_of(check: Check) -> tuple[Expression, ...]:
    return check.expected.items if isinstance(check.expected, ArrayOf) else ()


def _expected_source(body: MethodBody, check: Check) -> str:
    if check.kind not in _MATCHER_OF_EACH:
        return body.expression(check.expected)
    values = _values_of(check)
    if matcher := _MATCHER_OF_EACH[check.kind]:
        values = tuple(Static(HAMCREST, matcher, (value,), is_imported=True) for value in values)
    return body.arguments(values)


def _expected_status(check: Check) -> int:
    """The status that the check expects, or 0 if it is about something else."""
    return int(check.expected.text) if check.kind is CheckKind.STATUS and isinstance(check.expected, Literal) else 0


def _fill(body: MethodBody, template: str, check: Check) -> str:
    template = body.syntax.check(template, body.imports)
    functions = {}
    for _, name, _, _ in string.Formatter().parse(template):
        if name and name != "value" and not name.isdigit():
            functions[name] = body.imports.member(HAMCREST if name in _HAMCREST_FUNCTIONS else _SPRING_MATCHERS, name)
    subject = [body.expression(part) for part in check.subject]
    return template.format(*subject, value=_expected_source(body, check), **functions)
