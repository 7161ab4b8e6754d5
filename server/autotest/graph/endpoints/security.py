"""The security rules that the sources declare for an endpoint: by URL, and on the methods that it runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.calls.methods import MethodRef, member_at
from autotest.graph.calls.reach import entry_points, reached_from
from autotest.graph.endpoints.mappings import VERBS
from autotest.graph.endpoints.paths import covers
from autotest.graph.index.store import Index, passing
from autotest.graph.types.annotations import Applied, find_annotations, on_class
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.names import ancestry
from autotest.graph.types.resolved import methods_of, type_of
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint

_METHOD_RULES = {
    *("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed", "PermitAll", "DenyAll"),
    *("SaCheckLogin", "SaCheckRole", "SaCheckPermission", "SaCheckOr", "SaIgnore"),
    *("RequiresAuthentication", "RequiresUser", "RequiresGuest", "RequiresRoles", "RequiresPermissions"),
}
_MATCHERS = {"requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", "regexMatchers", "matchers"}
_MATCH_ALL = {"anyRequest", "anyExchange"}
_CHAIN_MATCHERS = {"securityMatcher", "antMatcher", "mvcMatcher"}
_DECISIONS = {
    *("permitAll", "denyAll", "authenticated", "fullyAuthenticated", "anonymous", "rememberMe", "access"),
    *("hasRole", "hasAnyRole", "hasAuthority", "hasAnyAuthority", "hasIpAddress"),
}


@dataclass(frozen=True, slots=True)
class SecurityRule:
    rule: str  # hasRole("ADMIN"), or an annotation
    applies_to: str  # the URL patterns, or the method
    file: str
    line: int
    is_certain: bool = True  # false where a matcher that is computed at run time comes first, or several chains apply


class _Matcher(NamedTuple):
    verb: str | None
    patterns: tuple[str, ...]
    is_complete: bool  # false where some patterns are not constant

    def covers(self, endpoint: Endpoint) -> bool:
        return self.verb in (None, endpoint.verb) and any(covers(each, endpoint.path) for each in self.patterns)


class _Chain(NamedTuple):
    module: str
    file: str
    order: int | None
    scope: _Matcher | None
    rules: list[tuple[_Matcher, str, int]]


def security_of(index: Index, endpoint: Endpoint) -> tuple[SecurityRule, ...]:
    reached = reached_from(index, entry_points(index, endpoint))
    on_methods = [rule for reference in reached for rule in _method_rules(index, reference)]
    return tuple(dict.fromkeys([*_url_rules(index, endpoint), *on_methods]))


def _method_rules(index: Index, reference: MethodRef) -> Iterator[SecurityRule]:
    member, receiver = member_at(index, reference), index.classes_in(reference.receiver_file)[reference.receiver]
    if member.method.name == "<init>" or not member.method.modifiers.isdisjoint(("private", "static")):
        return  # no proxy sees these
    chains = methods_of(index, type_of(receiver), member.method.name)
    declarations = next((chain for chain in chains if chain[0].method is member.method), [member])
    places = [(owner, method.annotations) for owner, method, _ in declarations]
    places += [(owner, owner.declaration.annotations) for owner in ancestry(index, receiver)]
    nearest: dict[str, Applied] = {}
    for owner, annotations in places:
        for applied in find_annotations(index, owner, annotations, _METHOD_RULES):
            nearest.setdefault(applied.name, applied)
    label = f"{receiver.declaration.simple_name}.{member.method.name}"
    yield from (
        SecurityRule(str(each), label, each.owner.file.path, each.written.span.line) for each in nearest.values()
    )


def _url_rules(index: Index, endpoint: Endpoint) -> Iterator[SecurityRule]:
    related = index.layout.related(endpoint.module)
    chains = [
        each for each in _chains(index) if each.module in related and (not each.scope or each.scope.covers(endpoint))
    ]
    ordered = [each for each in chains if each.order is not None]
    chains = [min(ordered, key=lambda each: each.order or 0)] if ordered else chains
    for chain in chains:
        is_certain = len(chains) == 1
        for matcher, rule, line in chain.rules:
            if matcher.covers(endpoint):
                yield SecurityRule(rule, ", ".join(matcher.patterns), chain.file, line, is_certain)
                break
            is_certain &= matcher.is_complete and not (
                endpoint.verb == "ANY" and matcher._replace(verb=None).covers(endpoint)
            )


@passing
def _chains(index: Index) -> list[_Chain]:
    chains = []
    for owner in index.classes("mentions:HttpSecurity"):
        for method in owner.declaration.methods:
            if not any(each.type.name.endswith("HttpSecurity") for each in method.parameters):
                continue
            body = index.body_of(owner.file, method)
            constants = Constants(index, owner, local_variables(body))
            calls = [code for code in body.walk() if code.kind == "call"]
            rules = [
                (_matcher(constants, call.target), _decision(constants, call), call.line)
                for call in calls
                if call.text in _DECISIONS and call.target and call.target.text in _MATCHERS | _MATCH_ALL
            ]
            scopes = (call for call in calls if call.text in _CHAIN_MATCHERS and _is_on_builder(call))
            scope = next((_matcher(constants, call) for call in scopes), None)
            mark = next(find_annotations(index, owner, method.annotations, ("Order",)), None) or on_class(
                index, owner, ("Order",)
            )
            order = int(mark.text("value")) if mark and mark.text("value").removeprefix("-").isdecimal() else None
            if rules:
                chains.append(_Chain(owner.file.module.name, owner.file.path, order, scope, rules))
    return chains


def _is_on_builder(call: Code) -> bool:
    """`http.antMatcher(...)` narrows the chain; the static `antMatcher(...)` only makes a matcher."""
    root = call.chain()[0]
    return root is not None and root.text[:1].islower()


def _matcher(constants: Constants, call: Code) -> _Matcher:
    if call.text in _MATCH_ALL:
        return _Matcher(None, ("/**",), True)
    wrappers = ("antMatcher", "pathPattern", "pattern", "matcher")
    arguments = [
        inner
        for part in call.parts
        for inner in (part.parts if part.kind == "new" or part.text in wrappers else [part])
    ]
    verb = next((part.text for part in arguments if part.text in VERBS), None)
    patterns = [
        scope.text(code) for part in arguments if part.text not in VERBS for scope, code in constants.elements(part)
    ]
    known = tuple(pattern for pattern in patterns if pattern is not None and call.text != "regexMatchers")
    return _Matcher(verb, known if patterns or not verb else ("/**",), len(known) == len(patterns))


def _decision(constants: Constants, call: Code) -> str:
    return f"{call.text}({', '.join(map(constants.show, call.parts))})"
