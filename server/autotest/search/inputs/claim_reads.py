"""Finds what the code reads of its caller: the name and the token's claims, and what it parses each into.

The catalogue lists a method's calls and constants in order, and not its local variables. So a parser is taken to get
a value that was read before it, with no call between them that could have used that value up.
"""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import Code, Instruction, InstructionKind
from autotest.model.java_types import STRING, JavaType, simple_name
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.name_guesses import is_identifier
from autotest.search.words import words_of

SUBJECT = "sub"  # the claim that holds the caller's name

_OAUTH2 = "org.springframework.security.oauth2."
_NAME_GETTERS = {"getName": ("Principal", "AuthenticatedPrincipal"), "getUsername": ("UserDetails",)}
_STANDARD_GETTERS = {
    "getSubject": SUBJECT,
    "getEmail": "email",
    "getPreferredUsername": "preferred_username",
    "getFullName": "name",
    "getGivenName": "given_name",
    "getFamilyName": "family_name",
    "getNickName": "nickname",
    "getPhoneNumber": "phone_number",
    "getPicture": "picture",
}
_KEYED_GETTERS = (
    *("getClaim", "getClaimAsString", "getClaimAsBoolean", "getClaimAsStringList", "getClaimAsMap"),
    *("getAttribute", "hasClaim", "containsClaim"),
)
_ALL_CLAIMS_GETTERS = ("getClaims", "getAttributes", "getTokenAttributes")
_TIME_CLAIMS = ("iat", "exp", "nbf", "auth_time")  # Spring's builders take only an `Instant` for these
_PARSERS = ("fromString", "valueOf", "parseLong", "parseInt")
_PARSED_KINDS = (ValueKind.UUID, ValueKind.INTEGER, ValueKind.ENUM)
_CAST_KINDS = (ValueKind.INTEGER, ValueKind.DECIMAL, ValueKind.BOOLEAN)
_LISTS = ("java.util.List", "java.util.Collection")
_MAP = "java.util.Map"
# After these calls, a value that was read is still on its way to a parser.
_PASSING_ON = (
    *("<init>", "toString", "valueOf", "trim", "toUpperCase", "requireNonNull", "isBlank", "isEmpty", "hasText"),
    *("ofNullable", "of", "map", "orElseThrow", "stream", "getPrincipal", "getToken"),
)
_CALLS = (InstructionKind.CALL, InstructionKind.STATIC_CALL)


class TokenKind(enum.Enum):
    """What the code takes its caller's claims from."""

    JWT = "jwt"
    LOGIN = "login"  # the user of an OAuth2 or OpenID Connect login


@dataclass(slots=True)
class ClaimRead:
    """One claim, as far as the code has shown what it expects there."""

    key: str
    inner_key: str = ""  # where the claim is a map, as `realm_access` is
    type: JavaType = STRING  # of the value in the token, or of its entries
    parsed: JavaType | None = None  # what the code makes of the text
    is_list: bool = False
    is_map: bool = False

    @property
    def name(self) -> str:
        return self.inner_key or self.key


class ClaimReads:
    """What some methods read of the caller. `claims` is by key, and has the caller's name under `SUBJECT`."""

    def __init__(self, catalog: Catalog, methods: Sequence[Code]) -> None:
        """`methods` has callers before what they call."""
        self.claims: dict[str, ClaimRead] = {}
        self.token: TokenKind | None = None
        self._catalog = catalog
        # The project's own methods, by name and descriptor, that return a claim, and that read whichever they are told.
        self._getters: dict[tuple[str, str], ClaimRead] = {}
        self._keyed_getters: set[tuple[str, str]] = set()
        for code in reversed(methods):
            self._read_method(code)

    def _read_method(self, code: Code) -> None:
        unparsed: list[ClaimRead] = []
        has_all_claims = False
        just_read: ClaimRead | None = None
        for index, step in enumerate(code.instructions):
            if step.kind is InstructionKind.CAST and just_read:
                self._note_type(just_read, step.owner)
            just_read = None
            if step.kind not in _CALLS:
                continue
            has_all_claims = has_all_claims or (step.owner.startswith(_OAUTH2) and step.name in _ALL_CLAIMS_GETTERS)
            is_look_up = step.owner == _MAP and step.name == "get"
            if is_look_up and unparsed and unparsed[-1].is_map:
                just_read = unparsed[-1]
                just_read.inner_key = just_read.inner_key or self._key_before(code.instructions, index)
            elif just_read := self._claim_read_at(code, index, is_look_up and has_all_claims):
                unparsed.append(just_read)
            elif parsed := self._parsed_type(step):
                self._note_parser(unparsed, parsed)
            elif step.name not in _PASSING_ON and not self._may_give_key_or_token(step):
                unparsed.clear()
        if unparsed and code.descriptor.endswith((")Ljava/lang/String;", ")Ljava/lang/Object;")):
            self._getters[code.name, code.descriptor] = unparsed[-1]

    def _claim_read_at(self, code: Code, index: int, is_in_all_claims: bool) -> ClaimRead | None:
        call = code.instructions[index]
        is_of_token = call.owner.startswith(_OAUTH2)
        own_method = (call.name, call.descriptor) if self._catalog.owns(call.owner) else None
        if own_method in self._getters:
            return self._getters[own_method]
        if is_in_all_claims or own_method in self._keyed_getters or (is_of_token and call.name in _KEYED_GETTERS):
            key = self._key_before(code.instructions, index)
            if not key and not code.descriptor.startswith("()"):
                self._keyed_getters.add((code.name, code.descriptor))
        elif is_of_token and call.name in _STANDARD_GETTERS:
            key = _STANDARD_GETTERS[call.name]
        else:
            key = SUBJECT if self._is_name_getter(call) else ""
        if is_of_token and (key or call.name in (*_KEYED_GETTERS, *_ALL_CLAIMS_GETTERS)):
            self.token = self.token or _token_kind(call.owner)
        if not key or key in _TIME_CLAIMS:
            return None
        claim = self.claims.setdefault(key, ClaimRead(key))
        self._note_type(claim, call.descriptor.rpartition(")L")[2].removesuffix(";").replace("/", "."))
        return claim

    def _is_name_getter(self, call: Instruction) -> bool:
        is_of_security = call.owner.startswith(("java.security.", "org.springframework.security."))
        owners = _NAME_GETTERS.get(call.name)
        return is_of_security and owners is not None and self._catalog.is_a(call.owner, *owners)

    def _may_give_key_or_token(self, call: Instruction) -> bool:
        return call.name in _ALL_CLAIMS_GETTERS or (call.descriptor.startswith("()") and self._catalog.owns(call.owner))

    def _key_before(self, instructions: Sequence[Instruction], index: int) -> str:
        """The text that the call at `index` is given: a literal, or one that a constant holds. Empty if unknown."""
        match instructions[max(0, index - 2) : index]:
            case [*_, last] if last.kind is InstructionKind.TEXT:
                return last.name
            case [*_, last] if last.kind is InstructionKind.GET_STATIC:
                return self._text_of_constant(last)
            case [constant, getter] if constant.kind is InstructionKind.GET_STATIC and getter.kind in _CALLS:
                return constant.name if getter.name == "name" else self._text_of_constant(constant)
        return ""

    def _text_of_constant(self, constant: Instruction) -> str:
        """A static field's text. Of an enum's constant, its first text argument, or else its name."""
        texts: list[str] = []
        for step in _initialiser(self._catalog.code(constant.owner)):
            if step.kind is InstructionKind.TEXT:
                texts.append(step.name)
            elif step.kind is InstructionKind.PUT_STATIC:
                if step.name == constant.name:
                    return texts[:2][-1] if texts else ""  # javac passes an enum's constant its name first
                texts = []
        return ""

    def _note_type(self, claim: ClaimRead, type_name: str) -> None:
        if type_name in _LISTS:
            claim.is_list = True
        elif type_name == _MAP:
            claim.is_map = True
        elif type_name.startswith("java.lang.") and scalar_kind(self._catalog, JavaType(type_name)) in _CAST_KINDS:
            claim.type = JavaType("java.lang.Long" if type_name == "java.lang.Number" else type_name)

    def _parsed_type(self, call: Instruction) -> JavaType | None:
        takes_text = call.kind is InstructionKind.STATIC_CALL and call.descriptor.startswith("(Ljava/lang/String;)")
        if not takes_text or not (call.name in _PARSERS or self._catalog.owns(call.owner)):
            return None
        return JavaType(call.owner) if scalar_kind(self._catalog, JavaType(call.owner)) in _PARSED_KINDS else None

    def _note_parser(self, unparsed: list[ClaimRead], parsed: JavaType) -> None:
        """Of several values that wait, the parser gets the first whose name suits it, or else the last."""
        is_enum = scalar_kind(self._catalog, parsed) is ValueKind.ENUM
        if is_enum:
            candidates = [claim for claim in unparsed if claim.key != SUBJECT]
            words = set(words_of(simple_name(parsed.name)).split())
            suited = [claim for claim in candidates if words_of(claim.name).rpartition(" ")[2] in words]
        else:
            candidates = unparsed
            suited = [claim for claim in candidates if claim.key == SUBJECT or is_identifier(claim.name)]
        if candidates:
            claim = suited[0] if suited else candidates[-1]
            claim.parsed = claim.parsed or parsed
            unparsed[:] = [other for other in unparsed if other is not claim]


def _initialiser(methods: Iterable[Code]) -> Sequence[Instruction]:
    return next((code.instructions for code in methods if code.name == "<clinit>"), ())


def _token_kind(owner: str) -> TokenKind | None:
    name = simple_name(owner)
    if "Jwt" in name:
        return TokenKind.JWT
    return TokenKind.LOGIN if "Oidc" in name or name.endswith("OAuth2User") else None
