"""The requests that the project's own tests send, through MockMvc, WebTestClient, RestTemplate and their like."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.endpoints.mappings import VERBS
from autotest.graph.endpoints.paths import without_variable_names
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.endpoints.selection import endpoints_answering
from autotest.graph.index.sources import MAX_FILE_BYTES, Found, SourceFile, Summary, find_tests
from autotest.graph.index.store import Index, lasting, overall
from autotest.graph.settings import setting
from autotest.graph.types.constants import Constants, local_variables
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout, is_generated_test

_CLIENT = re.compile(rb"MockMvc|WebTestClient|Rest(Template|Client|TestClient|Assured)|restassured")
_TEMPLATE_CALL = re.compile(r"(get|post|patch|head|options)For[A-Z]\w+")
_ORIGIN = re.compile(r"^(https?://[^/]*|\{\}(?=/))")
_FORMAT_FIELD = re.compile(r"%[sd]")


@dataclass(frozen=True, slots=True)
class TestRequest:
    __test__ = False  # pytest would collect it by its name

    file: str
    line: int
    class_name: str  # binary
    method: str


_Edits = dict[str, SourceFile | None]


class _Request(NamedTuple):
    module: str
    verb: str
    path: str  # what is not constant stands as {}
    place: TestRequest


class OwnTests:
    """One version of the test sources. They are looked for when first asked about."""

    def __init__(self, layout: Layout, files: dict[str, SourceFile] | None = None, edits: _Edits | None = None) -> None:
        self._layout = layout
        self._on_disk = files
        self._edits = edits or {}
        self._answer: tuple[Index, dict[Endpoint, tuple[TestRequest, ...]]] | None = None

    def changed(self, path: str, found: Found, content: bytes | None) -> "OwnTests":
        file = None if content is None else SourceFile(path, found, Summary(""), content[:MAX_FILE_BYTES])
        return OwnTests(self._layout, self._on_disk, {**self._edits, path: file})

    def files(self) -> dict[str, SourceFile | None]:
        """Those met so far; None for a deleted one."""
        return {**(self._on_disk or {}), **self._edits}

    def by_endpoint(self, index: Index) -> dict[Endpoint, tuple[TestRequest, ...]]:
        answer = self._answer
        if answer is None or answer[0] is not index:
            answer = self._answer = index, self._match(index)
        return answer[1]

    def _match(self, index: Index) -> dict[Endpoint, tuple[TestRequest, ...]]:
        if self._on_disk is None:
            files = (SourceFile(path, found, Summary("")) for path, found in find_tests(self._layout).items())
            self._on_disk = {file.path: file for file in files if _CLIENT.search(file.source)}
        places: dict[Endpoint, list[TestRequest]] = {}
        for _, file in sorted(self.files().items()):
            for request in _requests_in(index, file) if file else ():
                for endpoint in _answering(index, request):
                    places.setdefault(endpoint, []).append(request.place)
        return {endpoint: tuple(found) for endpoint, found in places.items()}


def _answering(index: Index, request: _Request) -> list[Endpoint]:
    """A client that talks to a running server puts the context path first; MockMvc leaves it out."""
    context = (setting(index, request.module, "server.servlet.context-path") or "").rstrip("/")
    paths = (request.path, request.path.removeprefix(context), request.path.rstrip("/"))
    by_shape = _endpoints_by_shape(index, request.module)
    for path in paths:
        first = path.removeprefix("/").partition("/")[0]
        shapes = {(count, start) for count in (path.count("/"), None) for start in (first, None)}
        if found := endpoints_answering(
            [each for shape in shapes for each in by_shape.get(shape, ())], request.verb, path
        ):
            return found
    return []


@overall
def _endpoints_by_shape(index: Index, module: str) -> dict[tuple[int | None, str | None], list[Endpoint]]:
    """By the number of segments and the first of them; None where a wildcard leaves that open."""
    visible = {module, *index.layout.module(module).dependencies}
    by_shape: dict[tuple[int | None, str | None], list[Endpoint]] = {}
    for endpoint in all_endpoints(index):
        if endpoint.module in visible:
            path = without_variable_names(endpoint.path)
            first = path.removeprefix("/").partition("/")[0]
            shape = None if "**" in path else path.count("/"), None if re.search(r"[{*?]", first) else first
            by_shape.setdefault(shape, []).append(endpoint)
    return by_shape


@lasting
def _requests_in(index: Index, file: SourceFile) -> tuple[_Request, ...]:
    index.text_of(file)
    is_ours = is_generated_test(file.path)
    return () if is_ours or not _CLIENT.search(file.source) else tuple(_read_requests(index, file))


def _read_requests(index: Index, file: SourceFile) -> Iterator[_Request]:
    for owner in file.classes.values():
        for method in owner.declaration.methods:
            body = file.body_of(method)
            constants = Constants(index, owner, local_variables(body))
            for code in body.walk():
                if code.kind == "call" and code.parts and (sent := _request(code)):
                    path = _ORIGIN.sub("", _url(constants, sent[1], 0)).partition("?")[0]
                    if path.startswith("/"):
                        place = TestRequest(file.path, code.line, owner.name, method.name)
                        yield _Request(file.module.name, sent[0], path, place)


def _request(call: Code) -> tuple[str, Code] | None:
    """The verb and the URL, where the call sends a request."""
    name, first = call.text, call.parts[0]
    named_verb = next((part.text for part in call.parts if part.dotted and part.text in VERBS), None)
    if name == "uri":
        for link in reversed(call.chain()[1][:-1]):
            verb = link.parts[0].text if link.text == "method" and link.parts else link.text.upper()
            if verb in VERBS:
                return verb, first
    if name in ("exchange", "request", "multipart") and (named_verb or name == "multipart"):
        is_verb_first = len(call.parts) > 1 and first.text == named_verb
        return named_verb or "POST", call.parts[1] if is_verb_first else first
    if template := _TEMPLATE_CALL.fullmatch(name):
        return template[1].upper(), first
    is_client = call.target is None or re.search(r"(?i)builders|template|client|rest|given|when", str(call.target))
    return (name.upper(), first) if name.upper() in VERBS and name.islower() and is_client else None


def _url(constants: Constants, written: Code, depth: int) -> str:
    if (text := constants.text(written)) is not None:
        return text
    constants, code = constants.definition(written)
    if depth > 8:
        return "{}"
    if code.kind == "operation" and code.text == "+":
        return re.sub(r"(\{\})+", "{}", "".join(_url(constants, part, depth + 2) for part in code.parts[:50]))
    if code.kind == "lambda" and code.target:  # uri(builder -> builder.path("/orders").build())
        paths = [each.parts[0] for each in code.target.walk() if each.text == "path" and each.parts]
        return "".join(_url(constants, path, depth + 1) for path in paths)
    if code.kind == "call" and code.text == "formatted" and code.target:
        return _FORMAT_FIELD.sub("{}", _url(constants, code.target, depth + 1))
    if code.kind in ("call", "new") and code.parts and (inner := _url(constants, code.parts[0], depth + 1)).count("/"):
        return _FORMAT_FIELD.sub("{}", inner)  # String.format, URI.create, or the test's own url("/orders")
    return "{}"
