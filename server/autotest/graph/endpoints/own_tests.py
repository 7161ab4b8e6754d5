"""Matches the requests that the project's own tests send to the endpoints that answer them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.endpoints.paths import without_variable_names
from autotest.graph.endpoints.registry import all_endpoints
from autotest.graph.endpoints.selection import endpoints_answering
from autotest.graph.endpoints.sent_requests import SentRequest, requests_in_body
from autotest.graph.index.discovery import FoundFile, find_tests
from autotest.graph.index.sources import SourceFile
from autotest.graph.index.store import Index, cached_across_edits, cached_project_wide
from autotest.graph.index.summaries import MAX_FILE_BYTES, Summary
from autotest.graph.settings import setting
from autotest.graph.types.constants import Constants, local_variables
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Layout
from autotest.model.test_naming import is_flow_support, is_generated_test

_HTTP_CLIENT = re.compile(rb"MockMvc|WebTestClient|Rest(Template|Client|TestClient|Assured)|restassured")


@dataclass(frozen=True, slots=True)
class TestRequest:
    """The place where one of the project's tests sends a request."""

    __test__ = False  # pytest would collect it by its name

    file: str
    line: int
    class_name: str  # binary
    method: str


_RequestsByEndpoint = dict[Endpoint, tuple[TestRequest, ...]]


class _Bucket(NamedTuple):
    """Groups the endpoints, so that a request is compared with few of them. None where a wildcard leaves it open."""

    segment_count: int | None
    first_segment: str | None


class OwnTests:
    """One version of the test sources. They are not part of the index, and are looked for when first asked about."""

    def __init__(
        self,
        layout: Layout,
        on_disk: dict[str, SourceFile] | None = None,
        edited: dict[str, SourceFile | None] | None = None,
    ) -> None:
        self._layout = layout
        self._on_disk = on_disk
        self._edited = edited or {}
        self._last_result: tuple[Index, _RequestsByEndpoint] | None = None

    def changed(self, path: str, found: FoundFile, content: bytes | None) -> "OwnTests":
        """A new version, in which the file has this content. None deletes it."""
        file = None if content is None else SourceFile(path, found, Summary(""), content[:MAX_FILE_BYTES])
        return OwnTests(self._layout, self._on_disk, {**self._edited, path: file})

    def files(self) -> dict[str, SourceFile | None]:
        """The files met so far, with None for a deleted one."""
        return {**(self._on_disk or {}), **self._edited}

    def by_endpoint(self, index: Index) -> _RequestsByEndpoint:
        last = self._last_result  # read once: another thread may replace it
        if last and last[0] is index:
            return last[1]
        result = self._match(index)
        self._last_result = index, result
        return result

    def _match(self, index: Index) -> _RequestsByEndpoint:
        if self._on_disk is None:
            files = (SourceFile(path, found, Summary("")) for path, found in find_tests(self._layout).items())
            self._on_disk = {file.path: file for file in files if _HTTP_CLIENT.search(file.source)}
        places: dict[Endpoint, list[TestRequest]] = {}
        for _, file in sorted(self.files().items()):
            if file is None:
                continue
            for request, place in _requests_in(index, file):
                for endpoint in _answering(index, file.module.name, request):
                    places.setdefault(endpoint, []).append(place)
        return {endpoint: tuple(found) for endpoint, found in places.items()}


def _answering(index: Index, module: str, request: SentRequest) -> list[Endpoint]:
    """A client that talks to a running server puts the context path first; MockMvc leaves it out."""
    context_path = (setting(index, module, "server.servlet.context-path") or "").rstrip("/")
    by_bucket = _endpoints_by_bucket(index, module)
    for path in (request.path, request.path.removeprefix(context_path), request.path.rstrip("/")):
        buckets = [_Bucket(count, first) for count in (path.count("/"), None) for first in (_first_segment(path), None)]
        candidates = [endpoint for bucket in buckets for endpoint in by_bucket.get(bucket, ())]
        if found := endpoints_answering(candidates, request.verb, path):
            return found
    return []


@cached_project_wide
def _endpoints_by_bucket(index: Index, module: str) -> dict[_Bucket, list[Endpoint]]:
    visible = {module, *index.layout.module(module).dependencies}
    by_bucket: dict[_Bucket, list[Endpoint]] = {}
    for endpoint in all_endpoints(index):
        if endpoint.module in visible:
            path = without_variable_names(endpoint.path)
            first = _first_segment(path)
            bucket = _Bucket(
                segment_count=None if "**" in path else path.count("/"),
                first_segment=None if re.search(r"[{*?]", first) else first,
            )
            by_bucket.setdefault(bucket, []).append(endpoint)
    return by_bucket


def _first_segment(path: str) -> str:
    return path.removeprefix("/").partition("/")[0]


@cached_across_edits
def _requests_in(index: Index, file: SourceFile) -> list[tuple[SentRequest, TestRequest]]:
    index.depend_on_text(file)
    if is_generated_test(file.path) or is_flow_support(file.path) or not _HTTP_CLIENT.search(file.source):
        return []
    found = []
    for owner in file.classes.values():
        for method in owner.declaration.methods:
            body = file.body_of(method)
            for request in requests_in_body(Constants(index, owner, local_variables(body)), body):
                found.append((request, TestRequest(file.path, request.line, owner.name, method.name)))
    return found
