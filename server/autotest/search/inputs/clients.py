"""A request as the calls that MockMvc or WebTestClient builds it from."""

from urllib.parse import quote

from autotest.model.expressions import Call, Constant, Expression, Member, New, Static, integer
from autotest.search.core.context import SearchContext
from autotest.search.inputs.callers import SignIn
from autotest.search.inputs.request import JSON, Request, Upload

_BUILDERS = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders"
_MEDIA_TYPE = "org.springframework.http.MediaType"
_NAMED_MEDIA_TYPES = {JSON: "APPLICATION_JSON", "text/plain": "TEXT_PLAIN", "application/xml": "APPLICATION_XML"}
_SHORTHANDS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_UTF8 = Constant("java.nio.charset.StandardCharsets", "UTF_8")


def request_expression(context: SearchContext, request: Request, sign_in: SignIn) -> Expression:
    if context.module.dialect.is_reactive:
        return _web_test_client(request, sign_in)
    built = _start(request)
    calls: list[tuple[str, tuple[Expression, ...]]] = [("file", (_file(upload),)) for upload in request.uploads]
    calls += [("with", (processor,)) for processor in sign_in.processors]
    if sign_in.principal is not None:
        calls.append(("principal", (sign_in.principal,)))
    calls += [("param", pair) for pair in request.query]
    calls += [("header", pair) for pair in request.headers]
    if request.cookies:
        cookie = ("jakarta" if context.uses_jakarta else "javax") + ".servlet.http.Cookie"
        calls += [("cookie", (New(cookie, pair),)) for pair in request.cookies]
    calls += [("sessionAttr", pair) for pair in request.session]
    calls += [("requestAttr", pair) for pair in request.attributes]
    calls += _media_types(request)
    if request.body is not None:
        calls.append(("content", (request.body,)))
    for name, arguments in calls:
        built = Call(built, name, arguments)
    return built


def _start(request: Request) -> Expression:
    address = (request.template, *_variables(request))
    verb = Constant("org.springframework.http.HttpMethod", request.verb)
    if request.is_multipart:
        return Static(_BUILDERS, "multipart", address if request.verb in ("POST", "GET") else (verb, *address), True)
    if request.verb in _SHORTHANDS:
        return Static(_BUILDERS, request.verb.lower(), address, is_imported=True)
    return Static(_BUILDERS, "request", (verb, *address), is_imported=True)


def _web_test_client(request: Request, sign_in: SignIn) -> Expression:
    built: Expression = Member("client")
    for processor in sign_in.processors:
        built = Call(built, "mutateWith", (processor,))
    query = "&".join(f"{quote(name)}={{{name if name.isidentifier() else 'value'}}}" for name, _ in request.query)
    address = (
        f"{request.template}?{query}" if query else request.template,
        *_variables(request),
        *(value for _, value in request.query),
    )
    if request.verb in _SHORTHANDS and (request.body is None or request.verb in ("POST", "PUT", "PATCH")):
        built = Call(built, request.verb.lower())
    else:
        built = Call(built, "method", (Constant("org.springframework.http.HttpMethod", request.verb),))
    calls: list[tuple[str, tuple[Expression, ...]]] = [("uri", address)]
    calls += [("header", pair) for pair in request.headers]
    calls += [("cookie", pair) for pair in request.cookies]
    calls += [call for call in _media_types(request) if call[0] == "accept" or request.verb in ("POST", "PUT", "PATCH")]
    if request.body is not None:
        calls.append(("bodyValue", (request.body,)))
    for name, arguments in calls:
        built = Call(built, name, arguments)
    return built


def _variables(request: Request) -> list[Expression]:
    return [
        integer(value) if isinstance(value, int) and abs(value) < 2**63 else str(value) for value in request.variables
    ]


def _media_types(request: Request) -> list[tuple[str, tuple[Expression, ...]]]:
    return [
        (name, (media_type(value),))
        for name, value in (("accept", request.accept), ("contentType", request.content_type))
        if value
    ]


def media_type(text: str) -> Expression:
    if text in _NAMED_MEDIA_TYPES:
        return Constant(_MEDIA_TYPE, _NAMED_MEDIA_TYPES[text])
    return Static(_MEDIA_TYPE, "parseMediaType", (text,))


def _file(upload: Upload) -> Expression:
    content = Call(upload.content, "getBytes", (_UTF8,))
    return New(
        "org.springframework.mock.web.MockMultipartFile", (upload.field, upload.file_name, upload.media_type, content)
    )
