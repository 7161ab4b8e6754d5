"""Spring's HTTP clients, and the types that its web layer brings into a project's code."""

from autotest.libraries.rule import Container, Library
from autotest.model.expressions import Expression, New, Static, integer

# For views that no template engine renders. Without a prefix, a view named like its path forwards to itself.
UNRENDERED_VIEWS = {"spring.mvc.view.prefix": "/views/"}

_CLIENT_ERROR = "org.springframework.web.client.HttpClientErrorException"
_SERVER_ERROR = "org.springframework.web.client.HttpServerErrorException"
_RESPONSE_ENTITY = "org.springframework.http.ResponseEntity"


def _status(code: int) -> Expression:
    return Static("org.springframework.http.HttpStatus", "valueOf", (integer(code),))


RULE = Library(
    marker="org.springframework.web.bind.annotation.RequestMapping",
    clients=(
        "org.springframework.web.client.Rest",
        "org.springframework.web.reactive.function.client.WebClient",
        "org.springframework.boot.web.client.RestTemplateBuilder",
        "org.springframework.boot.restclient.RestTemplateBuilder",
    ),
    client_annotations=("HttpExchange",),
    io_calls=(
        "org.springframework.web.multipart.MultipartFile.transferTo",
        "org.springframework.web.client.RestTemplate.<init>",
    ),
    containers={_RESPONSE_ENTITY: Container(lambda one: Static(_RESPONSE_ENTITY, "ok", (one.expression,)))},
    exceptions={
        _CLIENT_ERROR: New(_CLIENT_ERROR, (_status(404),)),
        _SERVER_ERROR: New(_SERVER_ERROR, (_status(503),)),
    },
    io_type_names={"http": r"\w*RestTemplate|RestOperations|RestClient|WebClient"},
    http_interface_annotations=("HttpExchange",),
    exception_parents={
        "ResponseStatusException": "ErrorResponseException",
        "MethodArgumentNotValidException": "BindException",
        "BindException": "Exception",
        "ServletException": "Exception",
        "ConstraintViolationException": "ValidationException",
        "JsonProcessingException": "IOException",
    },
    thread_state_classes=("/RequestContextHolder",),
    request_wrappers=("HttpEntity", "RequestEntity"),
    outbound=(
        "org.springframework.web.client.Rest",
        "org.springframework.web.reactive.function.client.WebClient",
        "org.springframework.boot.web.client.RestTemplateBuilder",
        "org.springframework.boot.restclient.RestTemplateBuilder",
        "HttpExchange",
    ),
)
