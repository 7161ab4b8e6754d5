"""The caller's name and claims as slots, each with a value that the code can parse."""

from collections.abc import Iterator

from autotest.jvm.catalog import Catalog
from autotest.model.expressions import Expression, Static
from autotest.model.java_types import STRING
from autotest.search import example_ids, examples, name_guesses
from autotest.search.core.case import Case, Option, Slot, Value
from autotest.search.inputs.authorities import ROLE_PREFIX
from autotest.search.inputs.claim_reads import SUBJECT, ClaimRead, ClaimReads
from autotest.search.inputs.ids import usual_id
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.roles import Roles
from autotest.search.inputs.scalars import fits, scalar_expression, scalar_kind

_COLLECTIONS = "java.util.Collections"
_USER_DETAILS_SERVICE = "org.springframework.security.core.userdetails.UserDetailsService"
_SOMEONE_ELSE = "is someone else"
_OTHER_EMAIL = "carol@example.com"  # neither the caller's nor the one that mocks answer with


class Claims:
    """What a token says of the caller. A claim that holds the role has no slot: it follows the granted authority."""

    def __init__(self, catalog: Catalog, reads: ClaimReads, roles: Roles, texts: frozenset[str]) -> None:
        """`texts` are the string constants of the code that reads the claims."""
        self._catalog = catalog
        self._roles = roles
        self._texts = texts
        self._reads = [read for key, read in sorted(reads.claims.items()) if key != SUBJECT]
        self.is_any_read = bool(reads.claims)
        self.name = self._slot(reads.claims.get(SUBJECT, ClaimRead(SUBJECT)))
        self._slots = {read.key: self._slot(read) for read in self._reads if not self._holds_role(read)}

    @property
    def has_only_name(self) -> bool:
        return not self._reads

    def slots(self) -> Iterator[Slot]:
        """Those of the claims other than the name."""
        return iter(self._slots.values())

    def build(self, case: Case, authority: str) -> dict[str, Expression]:
        """The value of each claim by its key, the name first."""
        claims: dict[str, Expression] = {SUBJECT: str(case.value_of(self.name))}
        for read in self._reads:
            value = self._role_text(read, authority) if self._holds_role(read) else self._scalar(read, case)
            if read.is_list:
                value = Static(_COLLECTIONS, "singletonList", (value,))
            if read.is_map:
                value = Static(_COLLECTIONS, "singletonMap", (read.name, value))
            claims[read.key] = value
        return claims

    @property
    def _signs_in_by_email(self) -> bool:
        """Going by the look-ups in the application's `UserDetailsService`."""
        services = self._catalog.subtypes(_USER_DETAILS_SERVICE)
        methods = (code for name in services for code in self._catalog.code(name) if code.name == "loadUserByUsername")
        look_ups = (each.name for code in methods for each in code.instructions if name_guesses.is_look_up(each.name))
        compared = {name for method in look_ups for name in name_guesses.compared_properties(method)}
        return compared in ({"Email"}, {"EmailId"}, {"EmailAddress"})

    def _holds_role(self, read: ClaimRead) -> bool:
        if read.parsed:
            return read.parsed.name == self._roles.enum
        return read.type == STRING and name_guesses.is_role_claim(read.name)

    def _role_text(self, read: ClaimRead, authority: str) -> str:
        if read.parsed:  # no constant stands for a permission or an invented role, and the code must still parse it
            return self._roles.constants.get(authority) or self._roles.constants[self._roles.ordinary]
        is_compared_with_prefix = any(text.startswith(ROLE_PREFIX) and text != ROLE_PREFIX for text in self._texts)
        return authority if is_compared_with_prefix else authority.removeprefix(ROLE_PREFIX)

    def _scalar(self, read: ClaimRead, case: Case) -> Expression:
        slot = self._slots[read.key]
        value = case.value_of(slot)
        if read.type == STRING:
            return str(value)
        return scalar_expression(read.type, slot.kind, value if fits(read.type, slot.kind, value) else slot.default)

    def _slot(self, read: ClaimRead) -> Slot:
        is_name = read.key == SUBJECT
        kind = scalar_kind(self._catalog, read.parsed if read.parsed and read.type == STRING else read.type)
        kind = kind or ValueKind.TEXT
        usual, options = self._choices(read, kind)
        return Slot(
            path=(Place.CALLER, "name") if is_name else (Place.CALLER, "claims", read.key),
            label="the caller" if is_name or _is_identity(options) else f"the caller's {read.name}",
            origin="caller",
            kind=kind,
            default=usual,
            options=tuple(options),
        )

    def _choices(self, read: ClaimRead, kind: ValueKind) -> tuple[Value, list[Option]]:
        """The usual value is the one that mocks store, so that the usual caller owns what is looked up."""
        name = read.name
        if kind is ValueKind.BOOLEAN:
            return examples.example_truth(name), [Option(True), Option(False)]
        if kind is ValueKind.ENUM and read.parsed and (info := self._catalog.find(read.parsed.name)):
            return info.constants[0], [Option(constant, f"is {constant}") for constant in info.constants]
        own_id = usual_id(self._catalog, name, example_ids.PERSON, read.parsed or read.type, kind)
        if kind is ValueKind.UUID:
            return own_id or example_ids.UUID, [_someone_else(example_ids.OTHER_UUID)]
        if kind is not ValueKind.TEXT:
            if read.key == SUBJECT or name_guesses.is_identifier(name):
                return own_id or example_ids.ID, [_someone_else(example_ids.OTHER_ID)]
            return examples.example_number(name, is_stored=True), [Option(0)]
        usual = examples.CALLER if read.key == SUBJECT else examples.example_text(name, is_stored=False)
        if read.key == SUBJECT and self._signs_in_by_email:
            return examples.example_text("email", is_stored=True), [_someone_else(_OTHER_EMAIL)]
        if usual == examples.CALLER:
            return usual, [_someone_else(examples.OTHER_CALLER)]
        if name_guesses.is_identifier(name):
            other = str(example_ids.OTHER_ID) if str(own_id).isdigit() else example_ids.OTHER_UUID
            return own_id or usual, [_someone_else(other)]
        if "@" in usual:
            return usual, [_someone_else(_OTHER_EMAIL)]
        return examples.example_text(name, is_stored=True), [Option("other", "is another one", is_notable=True)]


def _someone_else(value: Value) -> Option:
    return Option(value, _SOMEONE_ELSE, is_notable=True)


def _is_identity(options: list[Option]) -> bool:
    return options == [_someone_else(options[0].value)]
