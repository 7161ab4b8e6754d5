"""Reads the security rules that the sources declare for an endpoint: by URL, and on the methods that it runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from autotest.graph.calls.methods import MethodRef, member_at, receiver_at
from autotest.graph.endpoints.handlers import reached_by
from autotest.graph.endpoints.mappings import VERBS
from autotest.graph.endpoints.paths import covers
from autotest.graph.index import keys
from autotest.graph.index.sources import JavaClass
from autotest.graph.index.store import Index, cached_until_edit
from autotest.graph.types.annotations import MergedAnnotation, find_annotation, find_annotations, on_class
from autotest.graph.types.constants import Constants, local_variables
from autotest.graph.types.names import ancestry
from autotest.graph.types.resolved import methods_of, type_of
from autotest.model.code_tree import Code
from autotest.model.endpoint import Endpoint
from autotest.model.source_facts import Method

_METHOD_RULES = {
    *("PreAuthorize", "PostAuthorize", "Secured", "RolesAllowed", "PermitAll", "DenyAll"),
    *("SaCheckLogin", "SaCheckRole", "SaCheckPermission", "SaCheckOr", "SaIgnore"),
    *("RequiresAuthentication", "RequiresUser", "RequiresGuest", "RequiresRoles", "RequiresPermissions"),
}
_MATCHERS = {"requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", "regexMatchers", "matchers"}
_MATCH_ALL = {"anyRequest", "anyExchange"}
_CHAIN_MATCHERS = {"securityMatcher", "antMatcher", "mvcMatcher"}
_MATCHER_FACTORIES = {"antMatcher", "pathPattern", "pattern", "matcher"}
_DECISIONS = {
    *("permitAll", "denyAll", "authenticated", "fullyAuthenticated", "anonymous", "rememberMe", "access"),
    *("hasRole", "hasAnyRole", "hasAuthority", "hasAnyAuthority", "hasIpAddress"),
}


@dataclass(frozen=True, slots=True)
class SecurityRule:
    """One condition that a caller must meet, and where it is declared."""

    rule: str  # hasRole("ADMIN"), or an annotation
    applies_to: str  # the URL patterns, or the method
    file: str
    line: int
    is_certain: bool = True  # false where a matcher that is computed at run time comes first, or several chains apply


class _Matcher(NamedTuple):
    verb: str | None  # None for any
    patterns: tuple[str, ...]
    is_complete: bool  # false where some patterns are not constant

    def covers_path(self, endpoint: Endpoint) -> bool:
        return any(covers(pattern, endpoint.path) for pattern in self.patterns)

    def covers(self, endpoint: Endpoint) -> bool:
        return self.verb in (None, endpoint.verb) and self.covers_path(endpoint)


class _UrlRule(NamedTuple):
    matcher: _Matcher
    decision: str  # hasRole("ADMIN")
    line: int


class _FilterChain(NamedTuple):
    module: str
    file: str
    order: int | None
    scope: _Matcher | None  # None where the chain takes every request
    rules: list[_UrlRule]


def security_of(index: Index, endpoint: Endpoint) -> tuple[SecurityRule, ...]:
    """The URL rules first, then the annotations in the order in which their methods are reached."""
    rules = list(_url_rules(index, endpoint))
    for reference in reached_by(index, endpoint):
        rules += _method_rules(index, reference)
    return tuple(dict.fromkeys(rules))


def _method_rules(index: Index, reference: MethodRef) -> list[SecurityRule]:
    """Of each kind of annotation the nearest counts: on the method, on one that it overrides, or on a class."""
    member = member_at(index, reference)
    method = member.method
    if method.is_constructor or "private" in method.modifiers or "static" in method.modifiers:
        return []  # no proxy sees these
    receiver = receiver_at(index, reference)
    chains = methods_of(index, type_of(receiver), method.name)
    declarations = next((chain for chain in chains if chain[0].method is method), [member])
    found: list[MergedAnnotation] = []
    for declaration in declarations:
        found += find_annotations(index, declaration.owner, declaration.method.annotations, _METHOD_RULES)
    for owner in ancestry(index, receiver):
        found += find_annotations(index, owner, owner.declaration.annotations, _METHOD_RULES)
    nearest: dict[str, MergedAnnotation] = {}
    for annotation in found:
        nearest.setdefault(annotation.name, annotation)
    label = f"{receiver.simple_name}.{method.name}"
    return [SecurityRule(str(each), label, each.owner.file.path, each.written.span.line) for each in nearest.values()]


def _url_rules(index: Index, endpoint: Endpoint) -> Iterator[SecurityRule]:
    """Yields the first matching rule of each filter chain that may take the endpoint's requests."""
    chains = _chains_for(index, endpoint)
    for chain in chains:
        is_certain = len(chains) == 1
        for matcher, decision, line in chain.rules:
            if matcher.covers(endpoint):
                yield SecurityRule(decision, ", ".join(matcher.patterns), chain.file, line, is_certain)
                break
            takes_some_verbs = endpoint.verb == "ANY" and matcher.covers_path(endpoint)
            if takes_some_verbs or not matcher.is_complete:
                is_certain = False


def _chains_for(index: Index, endpoint: Endpoint) -> list[_FilterChain]:
    """The matching chain with the lowest @Order, or all the matching ones if none states an order."""
    related = index.layout.related(endpoint.module)
    chains = [chain for chain in _all_chains(index) if chain.module in related]
    chains = [chain for chain in chains if chain.scope is None or chain.scope.covers(endpoint)]
    ordered = [chain for chain in chains if chain.order is not None]
    if ordered:
        return [min(ordered, key=lambda chain: chain.order or 0)]
    return chains


@cached_until_edit
def _all_chains(index: Index) -> list[_FilterChain]:
    chains = []
    for owner in index.classes(keys.HTTP_SECURITY):
        for method in owner.declaration.methods:
            if any(parameter.type.name.endswith("HttpSecurity") for parameter in method.parameters):
                chains.append(_read_chain(index, owner, method))
    return [chain for chain in chains if chain.rules]


def _read_chain(index: Index, owner: JavaClass, method: Method) -> _FilterChain:
    body = index.body_of(owner.file, method)
    constants = Constants(index, owner, local_variables(body))
    rules = []
    scope = None
    for call in body.walk():
        if call.kind != "call":
            continue
        if call.text in _DECISIONS and call.target and call.target.text in _MATCHERS | _MATCH_ALL:
            decision = f"{call.text}({', '.join(map(constants.show, call.parts))})"
            rules.append(_UrlRule(_read_matcher(constants, call.target), decision, call.line))
        elif call.text == "authorize" and call.parts and call.parts[-1].text in _DECISIONS:
            *matched, rule = call.parts  # as in Kotlin's DSL
            takes_all = not matched or matched[0].text in _MATCH_ALL
            matcher = Code("call", "anyRequest" if takes_all else "matchers", parts=tuple(matched))
            decision = f"{rule.text}({', '.join(map(constants.show, rule.parts))})"
            rules.append(_UrlRule(_read_matcher(constants, matcher), decision, call.line))
        elif scope is None and call.text in _CHAIN_MATCHERS and _is_called_on_builder(call):
            scope = _read_matcher(constants, call)
    annotation = find_annotation(index, owner, method.annotations, ("Order",)) or on_class(index, owner, ("Order",))
    order = annotation.integer("value") if annotation else None
    return _FilterChain(owner.file.module.name, owner.file.path, order, scope, rules)


def _is_called_on_builder(call: Code) -> bool:
    """`http.antMatcher(...)` narrows the chain; the static `antMatcher(...)` only makes a matcher."""
    root = call.chain().root
    return call.text == "securityMatcher" if root is None else root.text[:1].islower()


def _read_matcher(constants: Constants, call: Code) -> _Matcher:
    if call.text in _MATCH_ALL:
        return _Matcher(None, ("/**",), is_complete=True)
    arguments: list[Code] = []
    for part in call.parts:
        is_matcher_object = part.kind == "new" or part.text in _MATCHER_FACTORIES
        arguments += part.parts if is_matcher_object else [part]
    verb = next((argument.text for argument in arguments if argument.text in VERBS), None)
    elements = [each for argument in arguments if argument.text not in VERBS for each in constants.elements(argument)]
    if verb and not elements:
        return _Matcher(verb, ("/**",), is_complete=True)
    patterns = []
    if call.text != "regexMatchers":
        texts = [element.constants.text(element.code) for element in elements]
        patterns = [text for text in texts if text is not None]
    return _Matcher(verb, tuple(patterns), is_complete=len(patterns) == len(elements))
