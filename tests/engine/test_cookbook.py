"""Contexts that stay close to the application where a part of it cannot run."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def cookbook(copy_project):
    return audit(copy_project("tests/fixtures/cookbook"), "--max-iterations=1")


def test_every_endpoint_is_tested_behind_the_security_filters(cookbook):
    cookbook.assert_all_tests_passed()
    assert cookbook.not_tested() == {}
    assert not any("url-security-off" in each["limits"] for each in cookbook.endpoints.values())
    assert cookbook.findings == []


def test_the_bean_that_an_access_rule_calls_lets_in_the_author_and_nobody_else(cookbook):
    assert cookbook.missing_from("DELETE /recipes/{id}", "isOk", "isForbidden", "recipeRepository.findById") == []


def test_the_caller_is_named_as_users_sign_in(cookbook):
    assert 'jsonPath("$.authorEmail").value("alicia@example.com")' in cookbook.source("POST /recipes")


def test_a_row_that_is_saved_twice_gets_its_id_first(cookbook):
    assert cookbook.missing_from("POST /recipes", '"recipe-335"', "times(2)).save(") == []


def test_a_page_without_a_model_is_checked_by_what_it_says(cookbook):
    assert cookbook.missing_from("GET /pages/{id}", 'containsString("Winter sale")', '"No such recipe"') == []


def test_a_service_stays_real_where_the_application_class_makes_a_bean_for_it(cookbook):
    assert cookbook.endpoints["GET /exports"]["limits"] == ["database-mocked", "aspects-off"]
    assert cookbook.missing_from("GET /exports", '.param("batchId", ', "{alicia@example.com: ") == []


def test_a_bean_that_fills_a_static_field_is_there_for_a_refusal(cookbook):
    assert "isConflict" in cookbook.source("GET /exports")


def test_what_cannot_run_is_named_as_a_limit(cookbook):
    assert "services-mocked" in cookbook.endpoints["GET /ratings/count"]["limits"]
    assert "body-advice-off" in cookbook.endpoints["POST /imports"]["limits"]
    assert "body-advice-off" not in cookbook.endpoints["POST /recipes"]["limits"]


def test_the_caller_gets_an_authority_that_the_rule_computes(cookbook):
    assert cookbook.missing_from("GET /menu", '"menus:read"', "isOk", "isForbidden") == []
    assert cookbook.missing_from("DELETE /menu", '"EDITOR"', "isOk", "isForbidden") == []


def test_stored_values_suit_the_classes_that_wrap_them(cookbook):
    assert cookbook.endpoints["GET /suppliers"]["limits"] == ["database-mocked", "aspects-off"]
    assert cookbook.missing_from("GET /suppliers", '"AA111111"', '"10024710024"', '"1989-06-20"') == []


def test_the_usual_row_is_not_deleted(cookbook):
    assert "find_whenSupplierDeletedAtIsSet_returnsNotFound" in cookbook.source("GET /suppliers")


def test_a_refused_optional_value_is_named(cookbook):
    assert 'answers 400 when sortBy is \\"id\\"' in cookbook.source("GET /suppliers")


def test_no_look_up_misses_the_user_who_was_just_authenticated(cookbook):
    assert "isNotFound" not in cookbook.source("POST /suppliers/login")
