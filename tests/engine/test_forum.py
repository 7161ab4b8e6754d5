"""Tests whose data one database could hold, and which each show something of their own."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def forum(copy_project):
    return audit(copy_project("tests/fixtures/forum"), "--scope=module", "--line-target=100")


def test_every_endpoint_is_tested(forum):
    forum.assert_all_tests_passed()
    assert forum.not_tested() == {}


def test_security_stays_on_where_its_configuration_also_enables_repositories(forum):
    assert "web-configuration-off" not in forum.endpoints["GET /topics"]["limits"]


def test_a_list_that_only_the_response_shows_has_an_entry(forum):
    assert 'jsonPath("$.replies[0].text")' in forum.methods("GET /topics/{id}")["topic_returnsOk"]


def test_no_test_denies_a_row_that_it_has_just_listed(forum):
    assert "isNotFound" not in forum.source("DELETE /topics")
    assert "isNotFound" in forum.source("GET /topics/{id}")


def test_a_row_that_was_found_may_have_no_children(forum):
    assert forum.missing_from("GET /topics/{id}/branches", "stands alone", "has branches") == []


def test_a_count_agrees_with_its_list_and_differs_from_another_count(forum):
    empty = forum.methods("GET /topics")["search_whenThereAreNoMatchingTopics_returnsOk"]
    assert 'jsonPath("$.total").value(0)' in empty
    assert forum.missing_from("GET /statistics", '("$.topics").value(1)', '("$.members").value(2)') == []


def test_a_row_keeps_the_dates_that_decide_nothing(forum):
    assert "setCreatedAt" not in forum.source("GET /topics/{id}/state")
    assert "setOpenUntil" in forum.source("GET /topics/{id}/state")


def test_a_request_meets_its_entitys_constraints_and_the_new_row_gets_its_id(forum):
    assert forum.missing_from("POST /topics", '"Spring sale. Spring sale"', 'jsonPath("$.topicId").value(') == []


def test_an_exposed_hash_is_a_finding_that_no_test_pins(forum):
    assert [each for each in forum.findings if "/boards" not in each[1]] == [("missing-authorization", "GET /members")]
    assert "password" not in forum.source("GET /members")
    assert '"$[0].*"' not in forum.source("GET /members")


def test_signing_in_checks_what_was_sent_and_fails_with_a_wrong_password(forum):
    assert forum.missing_from("POST /login", 'getCredentials()).isEqualTo("S3cret-pass!")', "isUnauthorized") == []


def test_a_user_who_has_signed_in_exists_and_has_a_role(forum):
    assert [kind for kind, label in forum.findings if label == "POST /sessions"] == []


def test_a_static_cache_is_emptied_after_each_test(forum):
    assert 'content().string("1")' in forum.source("POST /pokes")


def test_a_page_that_shows_an_error_is_a_refusal(forum):
    tests = forum.methods("POST /tags")
    assert '"java"' in tests["follow_redirects"]
    assert any('attribute("error", "No such tag")' in test for name, test in tests.items() if name.endswith("Rejected"))


def test_a_file_that_is_taken_by_hand_is_posted_under_its_name(forum):
    assert '"avatar", "photo.png"' in forum.source("ANY /avatars")


def test_a_stored_text_is_one_that_its_enum_or_its_column_allows(forum):
    expected = ['("$.status").value("OPEN")', '("$.layout").value("wide")', '("$.settings.kind")']
    assert forum.missing_from("GET /boards/{id}", *expected) == []


def test_a_many_to_many_relation_has_both_sides(forum):
    assert 'jsonPath("$.boardsOfEachSponsor[0]").value(1)' in forum.methods("GET /boards/{id}")["board_returnsOk"]


def test_code_that_follows_both_sides_without_end_is_a_finding(forum):
    [message] = [each["message"] for each in forum.report["findings"] if each["path"] == "/boards/{id}/tree"]
    assert "StackOverflowError" in message and "the board has one sponsor" in message


def test_a_row_is_named_after_the_input_that_asks_for_it(forum):
    assert "announce_whenSuccessorDoesNotExist_returnsNotFound" in forum.methods("PUT /boards/successor")


def test_rows_that_are_compared_by_identity_are_one_object_unless_their_ids_differ(forum):
    tests = forum.methods("PUT /boards/{id}/closed")
    assert "board.setPatron(sponsor);" in tests["close_returnsOk"]
    assert "sponsor.getClosedBoards()" in tests["close_returnsOk"]
    assert any("setId(8L)" in test for name, test in tests.items() if name.endswith("returnsForbidden"))
    assert any("setClosedBoards(21)" in test for name, test in tests.items() if name.endswith("returnsConflict"))


def test_a_repository_wraps_an_empty_list_in_an_optional(forum):
    assert "Optional.empty()" not in forum.source("GET /boards")


def test_a_method_that_its_package_hides_is_neither_stubbed_nor_verified(forum):
    source = forum.source("GET /notice")
    assert 'string("none")' in source and "notifier" not in source


def test_a_missed_target_starts_no_round_where_every_search_came_to_its_end(forum):
    assert forum.report["status"] == "FAILED" and len(forum.report["rounds"]) == 1
