"""Functional endpoints: the routes of `RouterFunction` beans, in WebFlux and in Spring MVC."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from autotest.graph.calls.methods import MethodRef, behaviour_of, member_at, reference_to
from autotest.graph.endpoints.mappings import VERBS, UrlPath, conditions_of, join, read_path
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.types.annotations import find_annotation
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.resolved import Member, erased_signature
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Problem

_MAX_DEPTH = 40
_MAX_ROUTES = 5_000
_PREDICATES = {*VERBS, "path", "method", "methods", "accept", "contentType", "queryParam", "param", "headers", "all"}


class _Match(NamedTuple):
    """What a request predicate asks for."""

    verb: str = ""
    path: UrlPath = UrlPath("")
    params: tuple[str, ...] = ()
    consumes: tuple[str, ...] = ()
    produces: tuple[str, ...] = ()

    def within(self, outer: "_Match") -> "_Match":
        return _Match(
            self.verb or outer.verb,
            join(outer.path, self.path),
            outer.params + self.params,
            self.consumes or outer.consumes,
            self.produces or outer.produces,
        )


def functional_endpoints(index: Index, router: JavaClass) -> Iterator[Endpoint | Problem]:
    for method in router.declaration.methods:
        if method.returns.name.endswith("RouterFunction") and find_annotation(
            index, router, method.annotations, ("Bean",)
        ):
            reader = _RouteReader(index, router, reference_to(Member(router, method, {}), router), set())
            found = list(islice(reader.routes(reader.body, [_Match()], 0), _MAX_ROUTES))
            yield from dict.fromkeys(found)
            if not found and b"resources(" not in router.file.source[slice(*method.body_bytes)]:
                message = f"No route could be read from {method.name}()."
                remedy = "Routes that are computed at run time are not listed."
                yield Problem("unresolved-routes", message, remedy, router.file.path, method.name_span.line)


class _RouteReader:
    """Reads the routes that one method builds."""

    def __init__(self, index: Index, router: JavaClass, reference: MethodRef, visited: set[object]) -> None:
        self._index, self._router, self._reference, self._visited = index, router, reference, visited
        self._member = member_at(index, reference)
        self.body = index.body_of(self._member.owner.file, self._member.method)
        self._constants = Constants(index, self._member.owner, local_variables(self.body))
        self._targets = {call.span: call.target for call in behaviour_of(index, reference).calls if call.target}

    def routes(self, code: Code | None, outer: list[_Match], depth: int) -> Iterator[Endpoint]:
        if code is None or depth > _MAX_DEPTH or len(self._visited) > _MAX_ROUTES:
            return
        root, links = code.chain()
        if not links:
            definition = self._constants.variables.get(code.text) if code.kind == "name" else None
            if code.kind == "reference":
                yield from self._follow(code, outer, depth)
            elif code.kind != "local":
                for part in (definition, code.target, *code.parts):
                    yield from self.routes(part, outer, depth + 1)
            return
        yield from self.routes(root, outer, depth + 1)
        for link in links:
            if link.kind == "call" and (visit := (self._reference, link.span, *outer)) not in self._visited:
                self._visited.add(visit)
                yield from self._link(link, outer, depth + 1)

    def _link(self, call: Code, outer: list[_Match], depth: int) -> Iterator[Endpoint]:
        name, parts = call.text, call.parts
        if call.span in self._targets:
            yield from self._follow(call, outer, depth)
        elif parts and (name in VERBS or (name in ("route", "andRoute") and len(parts) > 1)):
            at = next((at for at, part in enumerate(parts) if part.kind in ("lambda", "reference")), len(parts) - 1)
            matches = _combined(outer, [_Match(name if name in VERBS else "")])
            if name not in VERBS:
                at = max(at, 1)  # route() always starts with its predicate, be that a lambda
            for position, part in enumerate(parts[:at]):
                is_path = name in VERBS and position == 0 and not self._is_predicate(part)
                matches = _combined(matches, [self._path(part)] if is_path else self._predicate(part, depth))
            yield from (self._endpoint(match, call, parts[at]) for match in matches)
        elif name in ("nest", "andNest", "path") and len(parts) > 1:
            inner = [self._path(parts[0])] if name == "path" else self._predicate(parts[0], depth)
            yield from self.routes(parts[1], _combined(outer, inner), depth)
        elif name in ("and", "andOther", "add") and parts:
            yield from self.routes(parts[0], outer, depth)

    def _follow(self, call: Code, outer: list[_Match], depth: int) -> Iterator[Endpoint]:
        """Into a method of the project that builds some of the routes."""
        if call.span and (target := self._targets.get(call.span)):
            method = member_at(self._index, target).method
            names = [method.returns.name, *(parameter.type.name for parameter in method.parameters)]
            if any(name.endswith(("RouterFunction", "Builder")) for name in names):
                reader = _RouteReader(self._index, self._router, target, self._visited)
                yield from reader.routes(reader.body, outer, depth + 1)

    def _path(self, code: Code) -> _Match:
        return _Match(path=read_path(self._constants, code, self._router.file.module.name))

    def _is_predicate(self, code: Code) -> bool:
        return any(link.text in _PREDICATES for link in self._constants.definition(code)[1].chain()[1])

    def _predicate(self, written: Code, depth: int) -> list[_Match]:
        code = self._constants.definition(written)[1]
        if depth > _MAX_DEPTH or not self._is_predicate(code):
            return [_Match(path=UrlPath(f"${{{written}}}", str(written)))]
        root, links = code.chain()
        matches = self._predicate(root, depth + 10) if root and self._is_predicate(root) else [_Match()]
        for link in links:
            if link.text in ("and", "or") and link.parts:
                other = self._predicate(link.parts[0], depth + 4) if self._is_predicate(link.parts[0]) else [_Match()]
                matches = _combined(matches, other) if link.text == "and" else matches + other
            elif link.text == "negate":
                matches = [_Match()]
            elif link.text in _PREDICATES and link.parts:
                matches = self._simple_predicate(link)
        return matches

    def _simple_predicate(self, call: Code) -> list[_Match]:
        if call.text in (*VERBS, "path"):
            return [self._path(call.parts[0])._replace(verb=call.text if call.text in VERBS else "")]
        if call.text in ("method", "methods"):
            return [_Match(part.text if part.text in VERBS else "") for part in call.parts]
        texts = tuple(text for part in call.parts if part.kind != "lambda" for text in self._constants.texts(part))
        if call.text in ("queryParam", "param"):
            return [_Match(params=("=".join(texts),))]
        return [_Match(consumes=texts) if call.text == "contentType" else _Match(produces=texts)]

    def _endpoint(self, match: _Match, route: Code, handler: Code) -> Endpoint:
        target = self._handler(self._constants.definition(handler)[1])
        member = member_at(self._index, target) if target else self._member
        module = self._router.file.module
        return Endpoint(
            verb=match.verb or "ANY",
            path=match.path.text or "/",
            controller=self._router.name,
            method=member.method.name,
            module=module.name,
            file=self._member.owner.file.path,
            line=route.line,
            declaring_class=member.owner.name,
            parameter_types=erased_signature(member),
            params=match.params,
            consumes=match.consumes,
            produces=match.produces,
            is_functional=True,
            unresolved=match.path.unresolved,
            controller_file=self._router.file.path,
            conditions=conditions_of(self._index, self._router),
            in_build=module.in_build,
        )

    def _handler(self, code: Code) -> MethodRef | None:
        """The method that is referred to, or the one that a lambda hands its request to."""
        if code.kind == "lambda" and code.parts:
            request = code.parts[0].text
            calls = (each for each in code.walk() if any(part.dotted == request for part in each.parts))
            code = next((each for each in calls if each.span in self._targets), code)
        return self._targets.get(code.span) if code.span else None


def _combined(outer: list[_Match], inner: list[_Match]) -> list[_Match]:
    return [each.within(around) for around in outer for each in inner][:100]
