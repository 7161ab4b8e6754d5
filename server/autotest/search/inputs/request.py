"""One HTTP request, as a test sends it."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from autotest.model.expressions import Expression
from autotest.model.results import HttpRequest

JSON = "application/json"
# A variable in a mapped path: `{id}`, `{*rest}` or `{id:[0-9]{3}}`. The groups are its name and its pattern.
PATH_VARIABLE = re.compile(r"\{\*?([\w-]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}")


@dataclass(frozen=True, slots=True)
class Upload:
    """One part of a multipart request."""

    field: str
    file_name: str
    media_type: str
    content: str


@dataclass(slots=True)
class Request:
    """What a test hands to its client. Beyond HTTP, it may set attributes of the session and of the request."""

    verb: str
    template: str  # the path, with a `{name}` for each of `variables`
    variables: list[str | int] = field(default_factory=list)
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: list[tuple[str, str]] = field(default_factory=list)
    cookies: list[tuple[str, str]] = field(default_factory=list)
    content_type: str | None = None
    accept: str | None = None
    body: str | None = None
    uploads: list[Upload] = field(default_factory=list)
    is_multipart: bool = False
    session: list[tuple[str, Expression]] = field(default_factory=list)
    attributes: list[tuple[str, Expression]] = field(default_factory=list)

    def as_http(self) -> HttpRequest:
        """The request as reports show it."""
        values = iter(self.variables)
        url = PATH_VARIABLE.sub(lambda _: quote(str(next(values)), safe=""), self.template)
        if self.query:
            url += "?" + urlencode(self.query)

        headers = []
        if self.content_type:
            headers.append(("Content-Type", self.content_type))
        if self.accept:
            headers.append(("Accept", self.accept))
        headers += self.headers
        if self.cookies:
            headers.append(("Cookie", "; ".join(f"{name}={value}" for name, value in self.cookies)))

        files = tuple((upload.field, upload.file_name) for upload in self.uploads)
        return HttpRequest(self.verb, url, tuple(headers), self.body, files)
