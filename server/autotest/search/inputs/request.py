"""One HTTP request, as a test sends it."""

import re
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlencode

from autotest.model.expressions import Expression
from autotest.model.results import HttpRequest
from autotest.search.core.case import Carried
from autotest.search.dates.moment import Moment, plus_months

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


@dataclass(frozen=True, slots=True)
class SentDate:
    """A date in a request that is worked out when the test runs."""

    name: str
    moment: Moment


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
    binary_body: Expression = None  # the bytes that are sent, where `body` only shows them as JSON
    uploads: list[Upload] = field(default_factory=list)
    is_multipart: bool = False
    session: list[tuple[str, Expression]] = field(default_factory=list)
    attributes: list[tuple[str, Expression]] = field(default_factory=list)
    dates: dict[str, Moment] = field(default_factory=dict)  # by the placeholder that stands for each in the texts
    carried: dict[str, Carried] = field(default_factory=dict)  # likewise

    def placeholder_for(self, sent: SentDate) -> str:
        """Takes note of a relative date, and returns the text that stands for it: `<checkIn>`."""
        name = re.sub(r"\W", "", sent.name, flags=re.ASCII)
        placeholder = f"<{name}>"
        if self.dates.get(placeholder, sent.moment) != sent.moment:
            placeholder = f"<{name}{len(self.dates) + 1}>"
        self.dates[placeholder] = sent.moment
        return placeholder

    def as_example(self) -> HttpRequest:
        """As `as_http`, with dates that change only once a month, and still lie on their side of today."""
        dates = {}
        for placeholder, moment in self.dates.items():
            first = (moment.today or moment.day).replace(day=1)
            is_ahead = moment.today is not None and moment.day > moment.today
            dates[placeholder] = moment.as_of(plus_months(first, 1) if is_ahead else first)
        return replace(self, dates=dates).as_http()

    def as_http(self) -> HttpRequest:
        """The request as reports show it, with the dates that it has today."""
        values = iter(self.variables)
        url = PATH_VARIABLE.sub(lambda _: quote(self._with_dates(str(next(values))), safe=""), self.template)
        if self.query:
            url += "?" + urlencode([(name, self._with_dates(value)) for name, value in self.query])

        headers = []
        if self.content_type:
            headers.append(("Content-Type", self.content_type))
        if self.accept:
            headers.append(("Accept", self.accept))
        headers += self.headers
        if self.cookies:
            headers.append(("Cookie", "; ".join(f"{name}={value}" for name, value in self.cookies)))

        files = tuple((upload.field, upload.file_name) for upload in self.uploads)
        dated_headers = tuple((name, self._with_dates(value)) for name, value in headers)
        return HttpRequest(self.verb, url, dated_headers, self.body and self._with_dates(self.body), files)

    def _with_dates(self, text: str) -> str:
        for placeholder, moment in self.dates.items():
            text = text.replace(placeholder, str(moment))
        return text
