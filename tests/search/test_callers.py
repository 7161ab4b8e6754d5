import pytest

from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import read_code
from autotest.model.expressions import Call, Helper, Literal, New, Static
from autotest.model.java_types import JavaType
from autotest.search.core.case import Case
from autotest.search.example_ids import OTHER_UUID, UUID, example_uuid
from autotest.search.inputs import tokens
from autotest.search.inputs.authorities import adds_role_prefix
from autotest.search.inputs.claim_reads import ClaimReads, TokenKind
from autotest.search.inputs.claims import Claims
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.own_authentication import OwnAuthentication
from autotest.search.inputs.roles import Roles, find_roles
from autotest.search.mocks.mock_node import MockValueSpec
from autotest.search.mocks.mock_values import MockValueFactory
from tests.catalogs.recordings import recorded
from tests.search.fakes import JavaException, Refused, fake_runner, selected

JWT = "org.springframework.security.oauth2.jwt.Jwt"
ROLE = "com.example.rentals.account.Role"
STATUS = "com.example.rentals.rental.RentalStatus"
OWN = "com.example.rentals.security.Caller"
GIVES_TEXT = "()Ljava/lang/String;"
ROLES = Roles(("ROLE_CUSTOMER", "ROLE_STAFF"), ROLE, {"ROLE_CUSTOMER": "CUSTOMER", "ROLE_STAFF": "STAFF"})


def text(value):
    return ["text", "", value, "", 1]


def cast(name):
    return ["cast", name, "", "", 1]


def call(owner, name, descriptor="(Ljava/lang/String;)Ljava/lang/Object;"):
    return ["call", owner, name, descriptor, 1]


def parse(owner, name):
    return ["static", owner, name, "(Ljava/lang/String;)Ljava/lang/Object;", 1]


def claim(key):
    return [text(key), call(JWT, "getClaim")]


SUBJECT = call(JWT, "getSubject", GIVES_TEXT)
TO_UUID = parse("java.util.UUID", "fromString")


def method(*instructions, name="handle", descriptor="()V"):
    return read_code(OWN, [name, descriptor, 0, [], instructions, 0])


def claims_for(*methods, catalog=None, authority="ROLE_STAFF"):
    catalog = catalog or recorded("rentals").catalog()
    return Claims(catalog, ClaimReads(catalog, methods), ROLES, frozenset()).build(Case(), authority)


def listed(value):
    return Static("java.util.Collections", "singletonList", (value,))


@pytest.mark.parametrize(
    ("instructions", "expected"),
    [
        ([SUBJECT], {}),
        ([SUBJECT, TO_UUID], {"sub": UUID}),
        ([SUBJECT, parse("java.lang.Long", "parseLong")], {"sub": "553"}),
        ([SUBJECT, call("java.util.Set", "contains"), TO_UUID], {}),
        ([*claim("userId"), cast("java.lang.Long")], {"userId": Literal("long", "553")}),
        ([*claim("verified"), cast("java.lang.Boolean")], {"verified": Literal("boolean", "true")}),
        ([*claim("state"), parse(STATUS, "valueOf")], {"state": "RESERVED"}),
        ([*claim("kind"), parse(ROLE, "valueOf")], {"kind": "STAFF"}),
        ([*claim("roles"), cast("java.util.List")], {"roles": listed("STAFF")}),
        ([SUBJECT, *claim("role"), TO_UUID, parse(ROLE, "valueOf")], {"sub": UUID, "role": "STAFF"}),
        ([call(JWT, "getClaims", "()"), text("email"), call("java.util.Map", "get")], {"email": "alice@example.com"}),
        ([text("email"), call("java.util.Map", "get")], {}),
        (
            [
                *claim("realm"),
                cast("java.util.Map"),
                text("roles"),
                call("java.util.Map", "get"),
                cast("java.util.List"),
            ],
            {"realm": Static("java.util.Collections", "singletonMap", ("roles", listed("STAFF")))},
        ),
    ],
)
def test_a_claim_gets_a_value_that_the_code_can_use(instructions, expected):
    assert claims_for(method(*instructions)) == {"sub": "alice", **expected}


def test_a_claim_is_followed_through_the_projects_own_getter():
    keyed = "(Ljava/lang/String;)Ljava/lang/String;"
    any_claim = method(call(JWT, "getClaim"), name="claim", descriptor=keyed)
    tenant = method(text("tenant"), call(OWN, "claim", keyed), name="tenant", descriptor=GIVES_TEXT)
    claims = claims_for(method(call(OWN, "tenant", GIVES_TEXT), TO_UUID), tenant, any_claim)
    assert claims["tenant"] == example_uuid("tenantId")


def test_a_key_may_be_the_field_of_an_enums_constant():
    initialiser = [text("ISSUER"), text("iss"), ["putstatic", STATUS, "ISSUER", "", 1]]
    initialiser += [text("USER_ID"), text("userId"), ["putstatic", STATUS, "USER_ID", "", 1]]

    def request(operation, name=""):
        if (operation, name) == ("code", STATUS):
            return [["<clinit>", "()V", 0, [], initialiser, 0]]
        return recorded("rentals").request(operation, name)

    code = method(["getstatic", STATUS, "USER_ID", "", 1], call(STATUS, "getValue", GIVES_TEXT), call(JWT, "getClaim"))
    assert claims_for(code, catalog=Catalog(request)) == {"sub": "alice", "userId": UUID}


def test_an_invented_role_leaves_a_claim_that_still_parses():
    code = method(*claim("role"), parse(ROLE, "valueOf"))
    assert claims_for(code, authority="ROLE_GUEST")["role"] == "CUSTOMER"


def test_an_attribute_asks_for_a_login():
    code = method(text("login"), call("org.springframework.security.oauth2.core.user.OAuth2User", "getAttribute"))
    reads = ClaimReads(recorded("rentals").catalog(), [code])
    assert (reads.token, list(reads.claims)) == (TokenKind.LOGIN, ["login"])


GRANTED = "java.util.Collection<?<org.springframework.security.core.GrantedAuthority>>"
ACCOUNT = "com.example.rentals.account.Account"


@pytest.mark.parametrize(
    ("constructors", "arguments"),
    [
        ([[JWT], [JWT, GRANTED]], (tokens.jwt({"sub": "alice"}), tokens.authority_list("ROLE_STAFF"))),
        ([[ACCOUNT, "java.lang.String"], ["java.net.URI", JWT, GRANTED]], ("the account", "alice")),
        ([["java.net.URI"]], None),
    ],
)
def test_the_projects_own_authentication_is_made_of_what_is_known_of_the_caller(constructors, arguments):
    def request(operation, name=""):
        raw = recorded("rentals").request(operation, name)
        if (operation, name) != ("describe", OWN):
            return raw
        [usual] = raw["constructors"]
        lists = [[{**usual["parameters"][0], "type": each, "erased": ""} for each in types] for types in constructors]
        supertypes = [OWN, "org.springframework.security.core.Authentication"]
        return {**raw, "supertypes": supertypes, "constructors": [{**usual, "parameters": each} for each in lists]}

    own = OwnAuthentication.of(Catalog(request), OWN)

    made = own and own.build("the account", "ROLE_STAFF", {"sub": "alice"}, "alice")
    assert made == (arguments and New(OWN, arguments))


def test_the_sign_in_is_one_helper_whose_claims_follow_the_case():
    caller = fake_runner("rentals", "GET /api/rentals/{id}", lambda run: None).caller
    [name] = [slot for slot in caller.slots(Case()) if slot.path[-1] == "name"]

    def sign_in(case):
        helper = caller.build(case).processors[0]
        assert isinstance(helper, Helper) and helper.name == "jwtWith"
        return helper.arguments

    assert sign_in(Case()) == ("ROLE_CUSTOMER", "sub", UUID, "role", "CUSTOMER")
    other = Case().changed(caller.role, "ROLE_STAFF").changed(name, name.options[0].value)
    assert sign_in(other) == ("ROLE_STAFF", "sub", OTHER_UUID, "role", "STAFF")


@pytest.mark.parametrize(
    ("required", "nearest"),
    [(["ROLE_ADMIN"], "ROLE_MANAGER"), (["ROLE_MANAGER", "ROLE_ADMIN"], "ROLE_USER"), (["ROLE_USER"], "ROLE_GUEST")],
)
def test_the_nearest_role_comes_first(required, nearest):
    roles = Roles(("ROLE_GUEST", "ROLE_USER", "ROLE_ADMIN", "ROLE_MANAGER"), None, {})
    assert roles.nearest_to(required)[0] == nearest
    assert roles.ordinary == "ROLE_USER" and roles.invented not in roles.real


@pytest.mark.parametrize(("named", "ordinary"), [("STAFF", "CUSTOMER"), ("ROLE_STAFF", "ROLE_CUSTOMER")])
def test_the_role_enum_is_spelled_as_the_rules_spell_it(named, ordinary):
    assert find_roles(recorded("rentals").catalog(), [named]).ordinary == ordinary


def refused_roles(project, label, allowed):
    def handler(run):
        if not allowed & set(run.request.roles):
            raise Refused(403)

    chosen = selected(fake_runner(project, label, handler)).chosen
    lacking = [each for each in chosen if [one.wording for one in each.conditions] == ["the caller lacks the role"]]
    return [each.trial.case.value_of(each.conditions[0].slot) for each in lacking]


@pytest.mark.parametrize(
    ("project", "label", "allowed", "refused"),
    [
        ("rentals", "POST /api/rentals/{id}/hand-out", {"STAFF"}, "ROLE_CUSTOMER"),
        ("rentals", "GET /api/reports/revenue", {"STAFF"}, "ROLE_CUSTOMER"),
        ("bugs", "POST /books", {"LIBRARIAN"}, "ROLE_GUEST"),
    ],
)
def test_one_wrong_role_is_tested_and_it_is_real_if_any_real_one_is_refused(project, label, allowed, refused):
    assert refused_roles(project, label, allowed) == [refused]


def test_no_role_is_invented_where_the_applications_ordinary_one_gets_in():
    assert refused_roles("rentals", "POST /api/rentals/{id}/hand-out", {"STAFF", "CUSTOMER"}) == []


def test_the_owner_succeeds_and_someone_else_is_refused():
    def handler(run):
        if run.request.caller is None:
            raise Refused(401)
        if not run.branch("ADMIN" in run.request.roles) and run.branch(run.request.caller != "alice"):
            raise JavaException("com.example.shop.error.NotFoundException", status=404)

    selector = selected(fake_runner("shop", "GET /orders/{id}", handler), covered=-1)
    outcomes = {tuple(one.wording for one in each.conditions): each.trial.status for each in selector.chosen}
    assert selector.usual.case == Case()
    assert (outcomes[()], outcomes["the caller is someone else",]) == (200, 404)


def test_a_stored_period_that_checks_itself_is_short_so_that_its_owners_row_can_be_made():
    fixtures = fake_runner("rentals", "GET /api/rentals/{id}", lambda run: None).context.fixtures
    spec = MockValueSpec(path=("row",), label="", name="", type=JavaType("com.example.rentals.rental.RentalPeriod"))
    made = MockValueFactory(fixtures, CodeHints()).create(spec).build(Case())
    start, end = fixtures.factories[made.name][1].arguments
    assert end == Call(start, "plusDays", (Literal("int", "2"),))


@pytest.mark.parametrize(
    ("instruction", "adds_prefix"),
    [
        (text("ROLE_"), True),
        (call("org.springframework.security.core.userdetails.User$UserBuilder", "roles"), True),
        (call("org.springframework.security.core.userdetails.User$UserBuilder", "authorities"), False),
    ],
)
def test_a_stored_role_lacks_its_prefix_only_where_the_code_adds_it(instruction, adds_prefix):
    def request(operation, name=""):
        if operation == "index":
            return [{**recorded("shop").request("index")[0], "name": "com.example.UserDetailsLoader"}]
        return [["load", "()V", 0, [], [instruction], 0]]

    assert adds_role_prefix(Catalog(request)) is adds_prefix
