"""Recognises the requests in a test's source, as sent through MockMvc, WebTestClient, RestTemplate and their like."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from autotest.graph.endpoints.mappings import VERBS
from autotest.graph.types.constants import Constants
from autotest.model.code_tree import Code

_TEMPLATE_CALL = re.compile(r"(get|post|patch|head|options)For[A-Z]\w+")
_CLIENT_RECEIVER = re.compile(r"(?i)builders|template|client|rest|given|when")
_ORIGIN = re.compile(r"^(https?://[^/]*|\{\}(?=/))")
_FORMAT_FIELD = re.compile(r"%[sd]")
_UNKNOWN = "{}"  # stands for a part of a URL that is not constant, and matches only a path variable

# Variables can refer to each other. A concatenation counts as two levels, since the work branches there.
_MAX_URL_DEPTH = 8
_MAX_URL_PARTS = 50


class SentRequest(NamedTuple):
    """A request that a test sends."""

    verb: str
    path: str
    line: int


def requests_in_body(constants: Constants, body: Code) -> Iterator[SentRequest]:
    for code in body.walk():
        request = _verb_and_url(code) if code.kind == "call" and code.parts else None
        if request is None:
            continue
        verb, url = request
        path = _ORIGIN.sub("", _read_url(constants, url, 0)).partition("?")[0]
        if path.startswith("/"):
            yield SentRequest(verb, path, code.line)


def _verb_and_url(call: Code) -> tuple[str, Code] | None:
    """None for a call that sends no request."""
    name = call.text
    first = call.parts[0]
    if name == "uri":  # client.get().uri(...), or client.method(GET).uri(...)
        for link in reversed(call.chain().links[:-1]):
            verb = link.parts[0].text if link.text == "method" and link.parts else link.text.upper()
            if verb in VERBS:
                return verb, first
    if name in ("exchange", "request", "multipart"):
        verb_argument = next((part.text for part in call.parts if part.dotted and part.text in VERBS), None)
        if verb_argument:
            is_verb_first = len(call.parts) > 1 and first.text == verb_argument
            return verb_argument, call.parts[1] if is_verb_first else first
        if name == "multipart":
            return "POST", first
    if template_call := _TEMPLATE_CALL.fullmatch(name):
        return template_call[1].upper(), first
    is_named_after_verb = name.islower() and name.upper() in VERBS
    if is_named_after_verb and (call.target is None or _CLIENT_RECEIVER.search(str(call.target))):
        return name.upper(), first
    return None


def _read_url(constants: Constants, written: Code, depth: int) -> str:
    text = constants.text(written)
    if text is not None:
        return text
    if depth > _MAX_URL_DEPTH:
        return _UNKNOWN
    constants, code = constants.definition(written)
    if code.kind == "operation" and code.text == "+":
        joined = "".join(_read_url(constants, part, depth + 2) for part in code.parts[:_MAX_URL_PARTS])
        return re.sub(r"(\{\})+", _UNKNOWN, joined)
    if code.kind == "lambda" and code.target:  # uri(builder -> builder.path("/orders").build())
        paths = [each.parts[0] for each in code.target.walk() if each.text == "path" and each.parts]
        return "".join(_read_url(constants, path, depth + 1) for path in paths)
    if code.kind == "call" and code.text == "formatted" and code.target:
        return _FORMAT_FIELD.sub(_UNKNOWN, _read_url(constants, code.target, depth + 1))
    if code.kind in ("call", "new") and code.parts:  # String.format, URI.create, or the test's own url("/orders")
        argument = _read_url(constants, code.parts[0], depth + 1)
        if "/" in argument:
            return _FORMAT_FIELD.sub(_UNKNOWN, argument)
    return _UNKNOWN
