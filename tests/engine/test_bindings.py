"""Kinds of request, and state that no parameter declares: one audit of `bindings`."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def orchard(copy_project):
    return audit(copy_project("tests/fixtures/bindings"), "--max-iterations=1", "--no-jacoco")


def test_all_endpoints_but_one_are_tested_without_a_stubbed_service(orchard):
    orchard.assert_all_tests_passed()
    assert list(orchard.not_tested()) == ["GET /permits"]
    assert {each["context"] for each in orchard.endpoints.values()} == {"slice", "explicit"}


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        (
            "POST /crates",
            [r"<crate label=\"Maple\">", "<kinds><kinds>", "Maple holds 1", "400", "422 when weight is 41"],
        ),
        ("POST /waterings", ["Duration.newBuilder().setSeconds(", "damp", "soaked", "400 when the body is empty"]),
        ("PATCH /trees/{id}", ["replace", "/field", "answers 200", "answers 404", "answers 422"]),
        ("POST /trees", ["answers 400", "id is given", "field is blank"]),
        ("PUT /trees", ["answers 400", "id is missing", "field is blank"]),
        ("GET /rows/{row}/map", [";depth=", "5 by 6", "If-None-Match", "answers 304"]),
        ("POST /deliveries", ["L1111 then L1111"]),
        ("POST /barrow/emptying", ["sessionAttr(", "emptied", "answers 409"]),
        ("GET /guild/scopes", ['oauth2Client("guild")', "/oauth2/authorization/guild"]),
        ("GET /picker", ["CurrentPicker.set(aPicker());", "Hello "]),
        ("GET /season", ["Autumn"]),
        ("GET /vouchers", ["K7-QX-2291", "genuine"]),
    ],
)
def test_each_answer_is_reached(orchard, label, expected):
    assert orchard.missing_from(label, *expected) == []


def test_only_the_handler_that_needs_a_resolver_gets_its_header(orchard):
    assert [label for label in orchard.endpoints if "X-Farm" in orchard.source(label)] == ["GET /farm"]


def test_a_page_is_rendered_with_the_bean_that_sets_its_variable(orchard):
    source = orchard.files["src/test/java/com/example/orchard/generated/StateControllerGeneratedTest.java"]
    assert "PageVariables.class" in source and "freemarker.enabled" not in source


def test_the_security_filters_stay_on_where_only_an_interceptor_refuses(orchard):
    limits = orchard.endpoints["GET /guild/ledger"]["limits"]
    assert "interceptors-off" in limits and "url-security-off" not in limits
    assert orchard.missing_from("GET /guild/ledger", "when the caller is anonymous") == []


def test_a_reason_shows_the_swallowed_exception_and_the_line_to_paste(orchard):
    reason = orchard.endpoints["GET /permits"]["reason"]
    assert "status 400, after the code caught IllegalArgumentException: Invalid UUID" in reason["message"]
    assert reason["file"].endswith("StateController.java") and '"permit" = "..."' in reason["remedy"]


def test_a_setting_that_matches_nothing_is_named(orchard):
    assert any("Did you mean 'SeasonLoader'?" in warning for warning in orchard.report["warnings"])
