"""Mocks that behave as the real thing does, and tests that hold what a handler did."""

import re

import pytest

from tests.engine.audits import audit, label_of

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def marina(copy_project):
    return audit(copy_project("tests/fixtures/marina"), "--max-iterations=1")


def test_every_endpoint_is_tested(marina):
    marina.assert_all_tests_passed()
    assert marina.not_tested() == {}


def test_a_page_follows_the_request_and_a_projection_has_values(marina):
    assert marina.missing_from("GET /boats", 'jsonPath("$.size").value(20)') == []
    assert marina.missing_from("GET /boats/gauges", 'jsonPath("$[0].name")', 'jsonPath("$[0].*", hasSize(2))') == []


def test_an_executor_runs_the_work_that_a_future_waits_for(marina):
    assert marina.missing_from("GET /boats/count", "asyncDispatch", 'content().string("1")') == []


def test_a_change_without_a_save_is_asserted_against_another_stored_state(marina):
    usual = marina.methods("POST /boats/{id}/moor")["moor_returnsOk"]
    assert "boat.setStatus(Status.AT_SEA);" in usual
    assert "assertThat(boat.getStatus()).isEqualTo(Status.MOORED);" in usual
    assert "publishEvent(passedMoored.capture())" in usual


def test_two_look_ups_find_two_rows(marina):
    usual = marina.methods("POST /boats/{fromId}/fuel/{toId}")["pump_returnsOk"]
    assert len(set(re.findall(r"findById\((\d+)L\)", usual))) == 2
    assert len(set(re.findall(r"assertThat\(\w+\.getFuel\(\)\)\.isEqualTo\((\d+)\)", usual))) == 2


def test_a_wrong_role_is_the_only_thing_wrong_in_its_test(marina):
    test = marina.methods("POST /boats")["add_whenCallerLacksRole_returnsForbidden"]
    assert "csrf()" in test and 'user("alice")' in test


def test_validation_cases_share_one_test_and_names_use_the_domains_words(marina):
    tests = marina.methods("POST /boats")
    assert "jsonField(field, value)" in tests["add_whenAnInputIsInvalid_returnsBadRequest"]
    assert "add_whenNameIsBlank_returnsBadRequest" not in tests
    assert "add_whenThereIsABoatWithThatName_returnsConflict" in tests


def test_a_value_at_its_limit_is_accepted(marina):
    assert '"a".repeat(40)' in marina.methods("POST /boats")["add_whenInputsAreAtTheirUpperLimits_returnsOk"]


def test_a_caller_has_the_role_that_an_aspect_asks_for(marina):
    assert marina.missing_from("DELETE /boats/{id}", 'roles("MASTER")') == []


def test_a_swallowed_crash_and_a_missing_valid_are_the_findings(marina):
    messages = {label_of(each): each["message"] for each in marina.report["findings"]}
    assert list(messages) == ["POST /boats", "POST /boats/{id}/name"]
    assert "the field tank lacks @Valid" in messages["POST /boats"]
    assert "a catch block answers status 400" in messages["POST /boats/{id}/name"]
    assert "Try again" not in marina.source("POST /boats/{id}/name")
