"""Spells a request as the calls that MockMvc or WebTestClient builds it from."""

from collections.abc import Iterable
from urllib.parse import quote

from autotest.model.expressions import Call, Constant, Expression, Member, New, Static, integer
from autotest.search.core.context import SearchContext
from autotest.search.dates.spelling import with_dates
from autotest.search.inputs.callers import SignIn
from autotest.search.inputs.request import JSON, Request, Upload
from autotest.search.inputs.scalars import LARGEST_INTEGERS

_BUILDERS = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders"
_HTTP_METHOD = "org.springframework.http.HttpMethod"
_MEDIA_TYPE = "org.springframework.http.MediaType"
_NAMED_MEDIA_TYPES = {JSON: "APPLICATION_JSON", "text/plain": "TEXT_PLAIN", "application/xml": "APPLICATION_XML"}
_VERBS_WITH_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")  # as in `get(...)`
_VERBS_WITH_BODIES = ("POST", "PUT", "PATCH")  # only their methods of WebTestClient take a body
_UTF8 = Constant("java.nio.charset.StandardCharsets", "UTF_8")


def request_expression(context: SearchContext, request: Request, sign_in: SignIn) -> Expression:
    """The expression that builds the request for the module's test client."""
    if context.module.dialect.is_reactive:
        return with_dates(_web_test_client_request(request, sign_in), request.dates)
    return with_dates(_mock_mvc_request(context, request, sign_in), request.dates)


def media_type(text: str) -> Expression:
    """The expression for a `MediaType`."""
    if text in _NAMED_MEDIA_TYPES:
        return Constant(_MEDIA_TYPE, _NAMED_MEDIA_TYPES[text])
    return Static(_MEDIA_TYPE, "parseMediaType", (text,))


def _mock_mvc_request(context: SearchContext, request: Request, sign_in: SignIn) -> Expression:
    built = _mock_mvc_builder(request)
    for upload in request.uploads:
        built = Call(built, "file", (_multipart_file(upload),))
    for processor in sign_in.processors:
        built = Call(built, "with", (processor,))
    if sign_in.principal is not None:
        built = Call(built, "principal", (sign_in.principal,))
    built = _call_for_each(built, "param", request.query)
    built = _call_for_each(built, "header", request.headers)
    for cookie in request.cookies:
        package = "jakarta" if context.uses_jakarta else "javax"
        built = Call(built, "cookie", (New(f"{package}.servlet.http.Cookie", cookie),))
    built = _call_for_each(built, "sessionAttr", request.session)
    built = _call_for_each(built, "requestAttr", request.attributes)
    if request.accept:
        built = Call(built, "accept", (media_type(request.accept),))
    if request.content_type:
        built = Call(built, "contentType", (media_type(request.content_type),))
    if request.body is not None:
        built = Call(built, "content", (request.binary_body or request.body,))
    return built


def _mock_mvc_builder(request: Request) -> Expression:
    address = (request.template, *_path_variables(request))
    with_verb = (Constant(_HTTP_METHOD, request.verb), *address)
    if request.is_multipart:
        arguments = address if request.verb in ("POST", "GET") else with_verb
        return Static(_BUILDERS, "multipart", arguments, is_imported=True)
    if request.verb in _VERBS_WITH_METHODS:
        return Static(_BUILDERS, request.verb.lower(), address, is_imported=True)
    return Static(_BUILDERS, "request", with_verb, is_imported=True)


def _web_test_client_request(request: Request, sign_in: SignIn) -> Expression:
    built: Expression = Member("client")
    for processor in sign_in.processors:
        built = Call(built, "mutateWith", (processor,))
    takes_body = request.verb in _VERBS_WITH_BODIES
    if request.verb in _VERBS_WITH_METHODS and (request.body is None or takes_body):
        built = Call(built, request.verb.lower())
    else:
        built = Call(built, "method", (Constant(_HTTP_METHOD, request.verb),))
    built = Call(built, "uri", _uri_arguments(request))
    built = _call_for_each(built, "header", request.headers)
    built = _call_for_each(built, "cookie", request.cookies)
    if request.accept:
        built = Call(built, "accept", (media_type(request.accept),))
    if request.content_type and takes_body:
        built = Call(built, "contentType", (media_type(request.content_type),))
    if request.body is not None:
        built = Call(built, "bodyValue", (request.binary_body or request.body,))
    return built


def _uri_arguments(request: Request) -> tuple[Expression, ...]:
    """The query's values are variables of the template too, so that the client encodes them."""
    parameters = []
    for name, _ in request.query:
        variable = name if name.isidentifier() else "value"
        parameters.append(f"{quote(name)}={{{variable}}}")
    template = f"{request.template}?{'&'.join(parameters)}" if parameters else request.template
    return (template, *_path_variables(request), *(value for _, value in request.query))


def _call_for_each(target: Expression, method: str, pairs: Iterable[tuple[str, Expression]]) -> Expression:
    for pair in pairs:
        target = Call(target, method, pair)
    return target


def _path_variables(request: Request) -> list[Expression]:
    variables: list[Expression] = []
    for value in request.variables:
        if isinstance(value, int) and abs(value) <= LARGEST_INTEGERS["long"]:
            variables.append(integer(value))
        else:
            variables.append(str(value))
    return variables


def _multipart_file(upload: Upload) -> Expression:
    content = Call(upload.content, "getBytes", (_UTF8,))
    arguments = (upload.field, upload.file_name, upload.media_type, content)
    return New("org.springframework.mock.web.MockMultipartFile", arguments)
