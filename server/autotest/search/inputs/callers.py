"""Who sends a request, and how a test signs them in."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from autotest.jvm.classes import Instruction, InstructionKind
from autotest.model.expressions import Call, Expression, Helper, New, Static
from autotest.model.java_types import JavaType, capitalized
from autotest.search.core.case import Case, Option, Path, Shape, Slot, Value
from autotest.search.core.context import SearchContext
from autotest.search.core.handler import Handler
from autotest.search.inputs import tokens
from autotest.search.inputs.authorities import ROLE_PREFIX, application_roles, handler_authorities, required_authorities
from autotest.search.inputs.claim_reads import ClaimReads, TokenKind
from autotest.search.inputs.claims import Claims
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.own_authentication import OwnAuthentication
from autotest.search.inputs.roles import DEFAULT_ROLE, Roles, least_privileged
from autotest.search.mocks.mock_node import MockValue, MockValueSpec
from autotest.search.mocks.mock_scalars import GRANTED_AUTHORITY
from autotest.search.mocks.mock_values import MockValueFactory
from autotest.search.words import words_of
from autotest.spring.thread_values import ThreadValue
from autotest.spring.web_layer import SECURITY_HOLDER

LACKS_ROLE = "lacks the role"

_SECURITY = "org.springframework.security"
_SERVLET_SUPPORT = f"{_SECURITY}.test.web.servlet.request.SecurityMockMvcRequestPostProcessors"
_REACTIVE_SUPPORT = f"{_SECURITY}.test.web.reactive.server.SecurityMockServerConfigurers"
_TOKENS_BY_PRINCIPAL = {
    **dict.fromkeys(("Jwt", "JwtAuthenticationToken"), TokenKind.JWT),
    **dict.fromkeys(("OidcUser", "OAuth2User", "OAuth2AuthenticationToken"), TokenKind.LOGIN),
}
_MOST_WRONG_ROLES = 4  # an application may have hundreds of permissions, and each costs cases
_CAST_DISTANCE = 5  # in instructions from `getPrincipal`, within which a cast is taken to be of its result
_LABEL = "the caller"


@dataclass(frozen=True, slots=True)
class SignIn:
    """What a test does to send its request as some caller."""

    before: tuple[Expression, ...] = ()  # statements to run first
    processors: tuple[Expression, ...] = ()  # from Spring Security's test support, to apply to the request
    principal: Expression = None  # to set on the request itself


class Caller:
    """The caller of one endpoint: whether there is one, their name, claims and role, and their CSRF token.

    Behind a security filter chain, a test signs in through Spring Security's test support. Without a chain it fills
    the security context by hand, and without Spring Security it only sets the request's principal.
    """

    def __init__(self, context: SearchContext, handler: Handler, mock_values: MockValueFactory) -> None:
        dialect = context.module.dialect
        self._is_reactive = dialect.is_reactive
        self._has_chain = context.plan.has_security_chain
        self._has_security = dialect.has_security and (self._has_chain or not dialect.is_reactive)
        self._needs_csrf_token = self._has_chain and handler.is_changing
        self._is_handler_parameter = any(
            context.catalog.is_a(parameter.type.name, "Principal") for parameter in handler.parameters
        )

        asked_for = (OwnAuthentication.of(context.catalog, parameter.type.name) for parameter in handler.parameters)
        self._own_authentication = own = next(filter(None, asked_for), None)
        principal_type = own.principal_type if own else _principal_type(context, handler)
        self._principal_name = principal_type.simple_name if principal_type else ""
        self._own_principal: MockValue | None = None  # where the principal is of one of the project's classes
        if principal_type and context.fixtures.concrete(principal_type) and context.catalog.owns(principal_type.name):
            spec = MockValueSpec(path=(Place.CALLER, "principal"), label=_LABEL, name="principal", type=principal_type)
            self._own_principal = mock_values.create(spec)

        self._clients = [
            parameter.annotations.text("RegisteredOAuth2AuthorizedClient", "registrationId", "value")
            for parameter in handler.parameters
            if parameter.annotations.has("RegisteredOAuth2AuthorizedClient")
        ]
        self._thread_values = {
            each: mock_values.create(_thread_value_spec(each))
            for each in context.plan.thread_values
            if each.is_read_by(handler.reach)
        }

        anonymous = Option(Shape.ABSENT, "is anonymous", is_notable=self._has_chain, is_realistic=self._has_chain)
        self.slot = _slot((Place.CALLER,), ValueKind.SHAPE, Shape.PRESENT, [anonymous])
        self.roles = application_roles(context)
        required = required_authorities(context, handler)
        self.role = _role_slot(self.roles, handler_authorities(context, handler), required, mock_values.authorities)
        reads = ClaimReads(context.catalog, [*handler.reach.methods, *context.web_reach.methods])
        texts = frozenset(text.name for text in handler.reach.instructions(InstructionKind.TEXT))
        self._claims = Claims(context.catalog, reads, self.roles, texts)
        self._token = _TOKENS_BY_PRINCIPAL.get(self._principal_name, None if principal_type else reads.token)
        if own and own.takes_jwt:
            self._token = TokenKind.JWT
        if "" in self._clients:  # it is the client with which the caller logged in
            self._token = TokenKind.LOGIN
        missing = Option(Shape.ABSENT, "is missing")
        self.csrf = _slot((Place.CSRF,), ValueKind.SHAPE, Shape.PRESENT, [missing], label="the CSRF token")

    def slots(self, case: Case) -> Iterator[Slot]:
        """What a case can change about the caller."""
        if self._has_security or self._is_handler_parameter:
            yield self.slot
            if case.value_of(self.slot) is Shape.PRESENT:
                yield from self._signed_in_slots(case)
        if self._needs_csrf_token:
            yield self.csrf
        for value in self._thread_values.values():
            yield from value.slots(case)

    def build(self, case: Case) -> SignIn:
        """How to sign in the case's caller."""
        sign_in = self._with_security(case)
        values = ((each, value.build(case)) for each, value in self._thread_values.items())
        settings = (Static(each.owner, each.setter, (value,)) for each, value in values if value is not None)
        return replace(sign_in, before=(*sign_in.before, *settings))

    def _with_security(self, case: Case) -> SignIn:
        csrf: tuple[Expression, ...] = ()
        if self._needs_csrf_token and case.value_of(self.csrf) is Shape.PRESENT:
            csrf = (self._test_support("csrf"),)
        if case.value_of(self.slot) is not Shape.PRESENT:
            return SignIn(processors=csrf)

        name = str(case.value_of(self._claims.name))
        authority = str(case.value_of(self.role))
        if not self._has_security:
            principal = New("com.sun.security.auth.UserPrincipal", (name,))
            return SignIn(principal=principal if self._is_handler_parameter else None)
        if self._has_chain:
            clients = (self._authorized_client(client) for client in self._clients if client)
            return SignIn(processors=(self._processor(case, name, authority), *clients, *csrf))

        authentication = self._authentication(case, name, authority)
        security_context = Static(SECURITY_HOLDER, "getContext")
        setting = Call(security_context, "setAuthentication", (authentication,))
        return SignIn(
            before=(
                Helper("signIn", authentication.arguments, setting) if isinstance(authentication, Helper) else setting,
            ),
            principal=Call(security_context, "getAuthentication") if self._is_handler_parameter else None,
        )

    def _signed_in_slots(self, case: Case) -> Iterator[Slot]:
        if self._has_security:
            yield self.role
        if self._own_principal:
            yield from self._own_principal.inner_slots(case)
        else:
            yield self._claims.name
            if self._token:
                yield from self._claims.slots()

    def _processor(self, case: Case, name: str, authority: str) -> Expression:
        if self._own_principal or self._own_authentication or self._principal_name == "String":
            return self._test_support("authentication", self._authentication(case, name, authority))
        granted = (New(GRANTED_AUTHORITY, (authority,)),)
        if self._token:
            return self._token_processor(case, authority)
        user = self._test_support("user", name)
        if authority == DEFAULT_ROLE:
            return user
        if authority.startswith(ROLE_PREFIX):
            return Call(user, "roles", (authority.removeprefix(ROLE_PREFIX),))
        return Call(user, "authorities", granted)

    def _authorized_client(self, registration: str) -> Expression:
        if self._is_reactive:
            return Static(_REACTIVE_SUPPORT, "mockOAuth2Client", (registration,), is_imported=True)
        return self._test_support("oauth2Client", registration)

    def _token_processor(self, case: Case, authority: str) -> Expression:
        claims = self._claims.build(case, authority)
        granted = (New(GRANTED_AUTHORITY, (authority,)),)
        if self._token is TokenKind.JWT:
            support = self._test_support("jwt")
            processor = Call(Call(support, "jwt", (tokens.jwt(claims),)), "authorities", granted)
            if self._claims.has_only_name:
                return processor
        else:
            support = self._test_support("oidcLogin")
            if not self._claims.is_any_read:
                return Call(support, "authorities", granted)
            processor = Call(support, "oidcUser", (tokens.oidc_user(authority, claims),))
        return Helper(f"{support.name}With", (authority, *tokens.keys_and_values(claims)), processor)

    def _authentication(self, case: Case, name: str, authority: str) -> Expression:
        if self._own_authentication:
            own = self._own_principal.build(case) if self._own_principal else None
            return self._own_authentication.build(own, authority, self._claims.build(case, authority), name)
        granted = tokens.authority_list(authority)
        principal: Expression = name
        if self._own_principal:
            principal = self._own_principal.build(case)
        elif self._token is TokenKind.JWT:
            principal = tokens.jwt(self._claims.build(case, authority))
        elif self._token is TokenKind.LOGIN:
            principal = tokens.oidc_user(authority, self._claims.build(case, authority))
        elif self._principal_name in ("User", "UserDetails"):
            principal = New(f"{_SECURITY}.core.userdetails.User", (name, "password", granted))
        token = New(f"{_SECURITY}.authentication.UsernamePasswordAuthenticationToken", (principal, None, granted))
        return Helper("signedIn", (principal, authority), token)

    def _test_support(self, name: str, *arguments: Expression) -> Static:
        """A call of Spring Security's test support, by the name that it has for MockMvc."""
        if not self._is_reactive:
            return Static(_SERVLET_SUPPORT, name, arguments, is_imported=True)
        reactive_name = name if name == "csrf" else "mock" + capitalized(name)
        return Static(_REACTIVE_SUPPORT, reactive_name, arguments, is_imported=True)


def _slot(path: Path, kind: ValueKind, default: Value, options: Sequence[Option], label: str = _LABEL) -> Slot:
    return Slot(path=path, label=label, origin="caller", kind=kind, default=default, options=tuple(options))


def _thread_value_spec(value: ThreadValue) -> MockValueSpec:
    label = f"the current {words_of(value.name)}"
    return MockValueSpec(path=(Place.CALLER, "thread", value.name), label=label, name=value.name, type=value.type)


def _role_slot(roles: Roles, own: Sequence[str], required: Sequence[str], known: Sequence[str]) -> Slot:
    """`own` are the handler's authorities, and `required` also those of its services.

    The notable options are the roles that may be refused, the nearest first. The last is a role that no rule names.
    """
    usual = least_privileged(own) if own else next(iter(required), roles.ordinary)
    nearest = roles.nearest_to(own or required)[:_MOST_WRONG_ROLES]
    if roles.ordinary in roles.real and roles.ordinary not in (*nearest, *required):
        nearest.append(roles.ordinary)
    options = [Option(name, f"has {name}", is_notable=True) for name in nearest]
    others = [name for name in dict.fromkeys((*required, *known)) if name not in (usual, *nearest)]
    options += [Option(name, f"has {name}") for name in others]
    # Where the ordinary role is known and gets in, no real caller is refused.
    options.append(Option(roles.invented, LACKS_ROLE, is_notable=roles.ordinary not in roles.real))
    return _slot((Place.CALLER, "role"), ValueKind.ROLE, usual, options)


def _principal_type(context: SearchContext, handler: Handler) -> JavaType | None:
    """The type that the handler asks for, or else one that the code casts the principal to, the project's if any."""
    for parameter in handler.parameters:
        is_token = parameter.type.simple_name.endswith("AuthenticationToken")
        if is_token or context.catalog.expanded(parameter.annotations).has("AuthenticationPrincipal"):
            return _own_subtype_cast_to(context, handler, parameter.type) or parameter.type
    casts = []
    for code in (*handler.reach.methods, *context.web_reach.methods, *context.security_reach.methods):
        from_call = itertools.dropwhile(lambda each: each.name != "getPrincipal", code.instructions)
        for instruction in itertools.islice(from_call, _CAST_DISTANCE):
            if instruction.kind is InstructionKind.CAST:
                casts.append(JavaType(instruction.owner))
    own_casts = [cast for cast in casts if context.catalog.owns(cast.name)]
    return next(iter(own_casts or casts), None)


def _own_subtype_cast_to(context: SearchContext, handler: Handler, declared: JavaType) -> JavaType | None:
    """A handler may take a `UserDetails` and count on its being the project's own class."""
    catalog = context.catalog
    if declared.simple_name not in ("UserDetails", "Object"):
        return None
    own = next((code for code in handler.reach.methods if code.name == handler.method.name), None)
    casts = (
        cast.owner
        for before, cast in itertools.pairwise((None, *(own.instructions if own else ())))
        if cast and cast.kind is InstructionKind.CAST and not _gives_generic_result(before)
    )
    return next((JavaType(name) for name in casts if catalog.owns(name) and catalog.is_a(name, "UserDetails")), None)


def _gives_generic_result(instruction: Instruction | None) -> bool:
    """The compiler casts what such a call returns, as in `found.orElseThrow()`."""
    return instruction is not None and instruction.descriptor.endswith(")Ljava/lang/Object;")
