"""Reads functional endpoints: the routes of `RouterFunction` beans, in WebFlux and in Spring MVC."""

from collections.abc import Hashable, Iterator
from itertools import islice

from autotest.graph.calls.behaviour import behaviour_of
from autotest.graph.calls.methods import MethodRef, member_at, reference_to_own
from autotest.graph.endpoints.mappings import VERBS, conditions_of
from autotest.graph.endpoints.route_predicates import ANY_REQUEST, MAX_DEPTH, PredicateReader, RequestMatch, both
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index
from autotest.graph.languages import is_kotlin
from autotest.graph.types.annotations import find_annotation
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.resolved import erased_signature
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.layout import Problem

_MAX_ROUTES = 5_000  # of one bean; methods that nest each other could give any number
_JAVA_NAMES = {"nest": "nest", "invoke": "route"}


def functional_endpoints(index: Index, router: JavaClass) -> Iterator[Endpoint | Problem]:
    """Yields the routes of each of the class's @Bean methods that returns a RouterFunction."""
    for method in router.declaration.methods:
        if not method.returns.name.endswith("RouterFunction"):
            continue
        if not find_annotation(index, router, method.annotations, ("Bean",)):
            continue
        reader = _RouteReader(index, router, reference_to_own(router, method), visited=set())
        found = list(islice(reader.read([ANY_REQUEST], 0), _MAX_ROUTES))
        yield from dict.fromkeys(found)
        serves_static_files = b"resources(" in router.file.source[slice(*method.body_bytes)]
        if not found and not serves_static_files:
            message = f"No route could be read from {method.name}()."
            remedy = "Routes that are computed at run time are not listed."
            yield Problem("unresolved-routes", message, remedy, router.file.path, method.name_span.line)


class _RouteReader:
    """Reads the routes that one method builds. `outer` is always what the `nest` calls around the code ask for."""

    def __init__(self, index: Index, router: JavaClass, reference: MethodRef, visited: set[Hashable]) -> None:
        self._index = index
        self._router = router
        self._reference = reference
        self._visited = visited  # shared with the readers of the methods that this one calls
        self._member = member_at(index, reference)
        self._body = index.body_of(self._member.owner.file, self._member.method)
        self._constants = Constants(index, self._member.owner, local_variables(self._body))
        self._predicates = PredicateReader(self._constants, router.file.module.name)
        self._callees = {call.span: call.target for call in behaviour_of(index, reference).calls if call.target}

    def read(self, outer: list[RequestMatch], depth: int) -> Iterator[Endpoint]:
        return self._routes_in(self._body, outer, depth)

    def _routes_in(self, code: Code | None, outer: list[RequestMatch], depth: int) -> Iterator[Endpoint]:
        if code is None or depth > MAX_DEPTH or len(self._visited) > _MAX_ROUTES:
            return
        root, links = self._as_in_java(code).chain()
        if links:
            yield from self._routes_in(root, outer, depth + 1)
            for link in links:
                visit = (self._reference, link.span, *outer)
                if link.kind == "call" and visit not in self._visited:
                    self._visited.add(visit)
                    yield from self._routes_in_call(link, outer, depth + 1)
        elif code.kind == "reference":
            yield from self._routes_in_callee(code, outer, depth)
        elif code.kind != "local":  # a variable's routes count where the variable is used
            initializer = self._constants.variables.get(code.text) if code.kind == "name" else None
            for part in (initializer, code.target, *code.parts):
                yield from self._routes_in(part, outer, depth + 1)

    def _as_in_java(self, code: Code) -> Code:
        """Kotlin's `predicate.nest { }` and `predicate { }` have the predicate as their receiver."""
        name = _JAVA_NAMES.get(code.text) if code.kind == "call" and is_kotlin(self._reference.file) else None
        if name and code.target and len(code.parts) == 1:
            return Code("call", name, parts=(code.target, *code.parts), span=code.span)
        return code

    def _routes_in_call(self, call: Code, outer: list[RequestMatch], depth: int) -> Iterator[Endpoint]:
        name = call.text
        arguments = call.parts
        if call.span in self._callees:
            yield from self._routes_in_callee(call, outer, depth)
        elif (name in VERBS and arguments) or (name in ("route", "andRoute") and len(arguments) > 1):
            yield from self._read_route(call, outer, depth)
        elif name in ("nest", "andNest") and len(arguments) > 1:
            inner = self._predicates.read(arguments[0], depth)
            yield from self._routes_in(arguments[1], both(outer, inner), depth)
        elif name == "path" and len(arguments) > 1:
            inner = [self._predicates.read_path(arguments[0])]
            yield from self._routes_in(arguments[1], both(outer, inner), depth)
        elif name in ("and", "andOther", "add", "router", "coRouter") and arguments:
            yield from self._routes_in(arguments[0], outer, depth)

    def _read_route(self, call: Code, outer: list[RequestMatch], depth: int) -> Iterator[Endpoint]:
        """Reads `GET(path, predicate, handler)`, where only the handler is needed, or `route(predicate, handler)`."""
        arguments = call.parts
        verb = call.text if call.text in VERBS else ""
        handler_at = next((at for at, each in enumerate(arguments) if each.is_function), len(arguments) - 1)
        if not verb:
            handler_at = max(handler_at, 1)  # route() always starts with its predicate, even if that is a lambda
        matches = both(outer, [RequestMatch(verb=verb)])
        for position, argument in enumerate(arguments[:handler_at]):
            if verb and position == 0 and not self._predicates.is_predicate(argument):
                matches = both(matches, [self._predicates.read_path(argument)])
            else:
                matches = both(matches, self._predicates.read(argument, depth))
        for match in matches:
            yield self._endpoint(match, call, arguments[handler_at])

    def _routes_in_callee(self, call: Code, outer: list[RequestMatch], depth: int) -> Iterator[Endpoint]:
        """Follows a call into a method of the project that builds some of the routes."""
        callee = self._callees.get(call.span) if call.span else None
        if callee is None:
            return
        method = member_at(self._index, callee).method
        type_names = [method.returns.name, *(parameter.type.name for parameter in method.parameters)]
        if any(name.endswith(("RouterFunction", "Builder", "RouterFunctionDsl")) for name in type_names):
            yield from _RouteReader(self._index, self._router, callee, self._visited).read(outer, depth + 1)

    def _endpoint(self, match: RequestMatch, route: Code, handler: Code) -> Endpoint:
        target = self._handler_method(self._constants.definition(handler).code)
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

    def _handler_method(self, handler: Code) -> MethodRef | None:
        """The method that is referred to, or the one that a lambda hands its request to."""
        if handler.kind == "lambda" and handler.parts:
            request = handler.parts[0].text
            for code in handler.walk():
                if code.span in self._callees and any(part.dotted == request for part in code.parts):
                    return self._callees[code.span]
        return self._callees.get(handler.span) if handler.span else None
