"""Reads the request predicates of functional routes, such as `GET("/orders").and(accept(APPLICATION_JSON))`."""

from typing import NamedTuple

from autotest.graph.endpoints.mappings import VERBS, UrlPath, read_path
from autotest.graph.types.constants import Constants
from autotest.model.code_tree import Code

# Routes and predicates can refer to themselves, and each `or` multiplies the alternatives. These keep reading short.
MAX_DEPTH = 40
_DEPTH_OF_A_VARIABLE = 10  # a step into a predicate counts as several levels, since the work branches there
_DEPTH_OF_AN_OPERAND = 4
_MAX_ALTERNATIVES = 100

_PREDICATES = {*VERBS, "path", "method", "methods", "accept", "contentType", "queryParam", "param", "headers", "all"}


class RequestMatch(NamedTuple):
    """What a predicate asks of a request. A predicate with `or` in it is a list of these."""

    verb: str = ""
    path: UrlPath = UrlPath("")
    params: tuple[str, ...] = ()
    consumes: tuple[str, ...] = ()
    produces: tuple[str, ...] = ()

    def within(self, outer: "RequestMatch") -> "RequestMatch":
        return RequestMatch(
            verb=self.verb or outer.verb,
            path=outer.path.joined(self.path),
            params=outer.params + self.params,
            consumes=self.consumes or outer.consumes,
            produces=self.produces or outer.produces,
        )


ANY_REQUEST = RequestMatch()


def both(outer: list[RequestMatch], inner: list[RequestMatch]) -> list[RequestMatch]:
    """The alternatives of a request that must meet two predicates."""
    return [each.within(around) for around in outer for each in inner][:_MAX_ALTERNATIVES]


class PredicateReader:
    """Reads the predicates that are written in one method."""

    def __init__(self, constants: Constants, module: str) -> None:
        self._constants = constants
        self._module = module

    def is_predicate(self, code: Code) -> bool:
        root, links = self._constants.definition(code).code.chain()
        joins_paths = any(link.text in ("and", "or") for link in links) and root is not None and self._is_path(root)
        return joins_paths or any(link.text in _PREDICATES for link in links)

    def read_path(self, code: Code) -> RequestMatch:
        return RequestMatch(path=read_path(self._constants, code, self._module))

    def read(self, written: Code, depth: int) -> list[RequestMatch]:
        """The predicate's alternatives. One that cannot be read gives an unresolved path."""
        code = self._constants.definition(written).code
        if self._is_path(written):
            return [self.read_path(written)]
        if depth > MAX_DEPTH or not self.is_predicate(code):
            return [RequestMatch(path=UrlPath.unknown(written))]
        root, links = code.chain()
        matches = self._read_operand(root, depth + _DEPTH_OF_A_VARIABLE)
        for link in links:
            if link.text in ("and", "or") and link.parts:
                other = self._read_operand(link.parts[0], depth + _DEPTH_OF_AN_OPERAND)
                matches = both(matches, other) if link.text == "and" else matches + other
            elif link.text == "negate":
                matches = [ANY_REQUEST]
            elif link.text in _PREDICATES and link.parts:
                matches = self._read_simple(link)
        return matches

    def _is_path(self, code: Code) -> bool:
        """In Kotlin, a string stands for the predicate `path(string)`."""
        return code.kind == "operation" and code.text == "+" or isinstance(self._constants.value(code), str)

    def _read_operand(self, code: Code | None, depth: int) -> list[RequestMatch]:
        if code and (self.is_predicate(code) or self._is_path(code)):
            return self.read(code, depth)
        return [ANY_REQUEST]

    def _read_simple(self, call: Code) -> list[RequestMatch]:
        if call.text in VERBS:
            return [self.read_path(call.parts[0])._replace(verb=call.text)]
        if call.text == "path":
            return [self.read_path(call.parts[0])]
        if call.text in ("method", "methods"):
            return [RequestMatch(verb=part.text) if part.text in VERBS else ANY_REQUEST for part in call.parts]
        texts = tuple(text for part in call.parts if part.kind != "lambda" for text in self._constants.texts(part))
        if call.text in ("queryParam", "param"):
            return [RequestMatch(params=("=".join(texts),))]
        if call.text == "contentType":
            return [RequestMatch(consumes=texts)]
        return [RequestMatch(produces=texts)]
