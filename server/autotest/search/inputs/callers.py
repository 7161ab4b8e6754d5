"""Who sends a request, and how a test signs them in."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from autotest.jvm.classes import Annotations
from autotest.model.expressions import Call, Expression, Helper, New, Static
from autotest.model.java_types import JavaType
from autotest.search.core.case import Case, Option, Shape, Slot
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.mocks.mock_values import GRANTED_AUTHORITY, MockValue, Site, Store, mock_value
from autotest.search.name_guesses import CALLER
from autotest.spring import web_layer
from autotest.spring.access_rules import read_access_rule, role_authority
from autotest.spring.contexts.planner import SECURITY_HOLDER

_SECURITY = "org.springframework.security"
_SERVLET_SUPPORT = f"{_SECURITY}.test.web.servlet.request.SecurityMockMvcRequestPostProcessors"
_REACTIVE_SUPPORT = f"{_SECURITY}.test.web.reactive.server.SecurityMockServerConfigurers"
_USUAL_ROLE, _WRONG_ROLE = "ROLE_USER", "ROLE_GUEST"


@dataclass(frozen=True, slots=True)
class SignIn:
    before: tuple[Expression, ...] = ()  # statements
    processors: tuple[Expression, ...] = ()
    principal: Expression = None


class Caller:
    def __init__(self, context: SearchContext, handler: Handler, store: Store) -> None:
        self._context = context
        self._is_chained = context.plan.has_security_chain
        self._has_security = context.module.dialect.has_security and (
            self._is_chained or not context.module.dialect.is_reactive
        )
        self._is_passed = any(
            context.catalog.is_a(parameter.type.name, "Principal") for parameter in handler.parameters
        )
        self._type = _principal_type(context, handler)
        self._principal: MockValue | None = None
        if self._type and store.fixtures.concrete(self._type) and context.catalog.owns(self._type.name):
            self._principal = mock_value(store, Site(("caller", "principal"), "the caller", "principal", self._type))
        required = required_authorities(context, handler)
        options = [Option(Shape.ABSENT, "is anonymous", is_notable=self._is_chained, is_realistic=self._is_chained)]
        self.slot = Slot(("caller",), "the caller", "caller", "shape", Shape.PRESENT, tuple(options))
        usual = required[0] if required else _USUAL_ROLE
        roles = [
            Option(name, f"has {name}") for name in dict.fromkeys((*required, *store.authorities)) if name != usual
        ]
        roles.append(Option(_WRONG_ROLE, "lacks the role", is_notable=True))
        self.role = Slot(("caller", "role"), "the caller", "caller", "role", usual, tuple(roles))
        self._name = Slot(
            ("caller", "name"), "the caller", "caller", "text", CALLER, (Option("bob", "is someone else"),)
        )
        self.csrf = Slot(
            ("csrf",), "the CSRF token", "caller", "shape", Shape.PRESENT, (Option(Shape.ABSENT, "is missing"),)
        )
        self._needs_token = self._is_chained and handler.is_changing

    def slots(self, case: Case) -> Iterator[Slot]:
        if self._has_security or self._is_passed:
            yield self.slot
            if case.value_of(self.slot) is Shape.PRESENT:
                if self._has_security:
                    yield self.role
                yield from list(self._principal.slots(case))[1:] if self._principal else [self._name]
        if self._needs_token:
            yield self.csrf

    def build(self, case: Case) -> SignIn:
        token = (self._support("csrf"),) if self._needs_token and case.value_of(self.csrf) is Shape.PRESENT else ()
        if case.value_of(self.slot) is not Shape.PRESENT:
            return SignIn(processors=token)
        name, authority = str(case.value_of(self._name)), str(case.value_of(self.role))
        if not self._has_security:
            return SignIn(principal=New("com.sun.security.auth.UserPrincipal", (name,)) if self._is_passed else None)
        if self._is_chained:
            return SignIn(processors=(self._processor(case, name, authority), *token))
        authentication = self._authentication(case, name, authority)
        holder = Static(SECURITY_HOLDER, "getContext")
        signing_in = Helper("signIn", authentication.arguments, Call(holder, "setAuthentication", (authentication,)))
        return SignIn((signing_in,), principal=Call(holder, "getAuthentication") if self._is_passed else None)

    def _processor(self, case: Case, name: str, authority: str) -> Expression:
        kind = self._type.simple_name if self._type else ""
        granted = (New(GRANTED_AUTHORITY, (authority,)),)
        if self._principal:
            return self._support("authentication", self._authentication(case, name, authority))
        if kind in ("Jwt", "JwtAuthenticationToken"):
            return Call(Call(self._support("jwt"), "jwt", (_jwt(name),)), "authorities", granted)
        if kind in ("OidcUser", "OAuth2User", "OAuth2AuthenticationToken"):
            return Call(self._support("oidcLogin"), "authorities", granted)
        user = self._support("user", name)
        if authority.startswith("ROLE_"):
            return user if authority == _USUAL_ROLE else Call(user, "roles", (authority.removeprefix("ROLE_"),))
        return Call(user, "authorities", granted)

    def _authentication(self, case: Case, name: str, authority: str) -> Helper:
        granted = Static(f"{_SECURITY}.core.authority.AuthorityUtils", "createAuthorityList", (authority,))
        kind = self._type.simple_name if self._type else ""
        principal: Expression = _jwt(name) if kind == "Jwt" else name
        if self._principal:
            principal = self._principal.build(case)
        elif kind in ("User", "UserDetails"):
            principal = New(f"{_SECURITY}.core.userdetails.User", (name, "password", granted))
        token = New(f"{_SECURITY}.authentication.UsernamePasswordAuthenticationToken", (principal, None, granted))
        return Helper("signedIn", (principal, authority), token)

    def _support(self, name: str, *arguments: Expression) -> Expression:
        if not self._context.module.dialect.is_reactive:
            return Static(_SERVLET_SUPPORT, name, arguments, is_imported=True)
        return Static(
            _REACTIVE_SUPPORT, name if name == "csrf" else "mock" + name[0].upper() + name[1:], arguments, True
        )


def required_authorities(context: SearchContext, handler: Handler) -> list[str]:
    """Those that the handler's annotations name, then those of the services it calls."""
    infos = filter(None, map(context.catalog.find, sorted(handler.reach.classes & set(context.plan.beans))))
    called = {code.name for code in handler.reach.methods}
    sources = [handler.annotations, *(m.annotations for info in infos for m in info.methods if m.name in called)]
    return list(dict.fromkeys(name for annotations in sources for name in _authorities(context, annotations)))


def known_authorities(context: SearchContext, handler: Handler) -> tuple[str, ...]:
    """Those that the filter chain, the annotations or the reached code name."""
    names = required_authorities(context, handler)
    for configuration in context.beans_that_are(*web_layer.SECURITY_CHAINS):
        for code in context.catalog.code(configuration):
            texts: list[str] = []
            for step in code.steps:
                if step.kind == "call" and step.name.startswith("has"):
                    names += map(role_authority, texts) if "Role" in step.name else texts
                if step.kind in ("text", "getstatic") or step.name != "name":
                    texts = [*texts, step.name] if step.kind in ("text", "getstatic") else []
    names += (step.name for step in handler.reach.steps("text", "getstatic") if step.name.startswith("ROLE_"))
    return tuple(name for name in dict.fromkeys(names) if name != "ROLE_")


def _authorities(context: SearchContext, annotations: Annotations) -> list[str]:
    rule = read_access_rule(annotations)
    names = list(rule.authorities)
    for bean_name, field in rule.read_fields:
        codes = context.catalog.code(context.module.beans.named(bean_name) or "")
        steps = [step for code in codes for step in code.steps]
        pairs = zip(steps, steps[1:], strict=False)
        names += (role_authority(text.name) for text, store in pairs if text.kind == "text" and store.name == field)
    return names


def _principal_type(context: SearchContext, handler: Handler) -> JavaType | None:
    for parameter in handler.parameters:
        is_token = parameter.type.simple_name.endswith("AuthenticationToken")
        if is_token or context.catalog.expanded(parameter.annotations).has("AuthenticationPrincipal"):
            return parameter.type
    methods = (code for reach in (handler.reach, context.web_reach, context.security_reach) for code in reach.methods)
    later_steps = (itertools.dropwhile(lambda step: step.name != "getPrincipal", code.steps) for code in methods)
    casts = [
        JavaType(step.owner) for steps in later_steps for step in itertools.islice(steps, 5) if step.kind == "cast"
    ]
    return min(casts, key=lambda cast: not context.catalog.owns(cast.name), default=None)


def _jwt(subject: str) -> Expression:
    builder = Call(Static(f"{_SECURITY}.oauth2.jwt.Jwt", "withTokenValue", ("token",)), "header", ("alg", "none"))
    return Helper("aJwtFor", (subject,), Call(Call(builder, "subject", (subject,)), "build"))
