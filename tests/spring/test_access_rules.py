"""What an access expression asks of a caller."""

from types import SimpleNamespace

from autotest.spring.access_rules import read_access_rule


def rule_of(expression):
    texts = {"PreAuthorize": expression, "PostAuthorize": ""}
    return read_access_rule(SimpleNamespace(text=texts.get, attribute=lambda name, attribute, default: default))


def test_names_and_computed_names_are_told_apart():
    rule = rule_of("hasAnyRole('ADMIN', T(a.Role).OWNER.name()) or hasAuthority('SCOPE_' + T(a.Scopes).READ)")

    assert rule.authorities == ("ROLE_ADMIN",)
    assert rule.computed == (("T(a.Role).OWNER.name()", True), ("'SCOPE_' + T(a.Scopes).READ", False))


def test_a_bean_that_makes_a_name_is_read_and_one_that_decides_is_asked():
    rule = rule_of("hasAuthority(@rights.to('a, b)', @rights.MENUS)) and @permissions.has('x')")

    assert rule.computed == (("@rights.to('a, b)', @rights.MENUS)", False),)
    assert set(rule.read_fields) == {("rights", "to"), ("rights", "MENUS")}
    assert rule.called_beans == ("permissions",)


def test_a_name_that_depends_on_the_request_is_not_computed():
    rule = rule_of("hasAuthority(@rights.of(#id)) or hasRole(principal.team)")

    assert (rule.computed, rule.deciding_methods) == ((), (("rights", "of"),))
