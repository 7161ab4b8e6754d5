"""A library that keeps the context in a static field, and rows that hold lists within lists."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm

ADD_CARD = "POST /boards/{id}/cards"


@pytest.fixture(scope="module")
def kanban(copy_project):
    return audit(copy_project("tests/fixtures/kanban"), "--max-iterations=1")


def test_a_library_still_finds_beans_after_a_replay_in_a_second_context(kanban):
    kanban.assert_all_tests_passed()
    assert kanban.not_tested() == {}


def test_what_is_added_to_a_list_of_a_rows_only_entry_is_asserted(kanban):
    usual = "".join(kanban.methods(ADD_CARD)["addCard_returnsOk"].split())
    assert 'assertThat(board.getLanes()).flatExtracting("cards").hasSize(1);' in usual
    assert '.flatExtracting("cards").extracting("title").containsExactly(' in usual


def test_two_collections_that_must_overlap_are_made_to(kanban):
    assert kanban.missing_from("GET /cards/newest", "isOk()", "isNotFound()") == []


@pytest.mark.parametrize("label", ["POST /labels", "GET /labels/{id}"])
def test_no_test_rests_on_a_row_that_differs_from_the_saved_one_or_lacks_a_required_relation(kanban, label):
    assert "isOk()" in kanban.source(label) and "isConflict()" not in kanban.source(label)


def test_a_row_that_was_just_said_to_exist_causes_no_finding(kanban):
    assert ("server-error", "GET /labels/hidden") not in kanban.findings


def test_the_jdks_own_wording_is_not_pinned(kanban):
    source = kanban.source("GET /labels/{id}")
    assert "isNotFound()" in source and "No value present" not in source


def test_a_relation_that_the_handler_sets_pointed_elsewhere_before(kanban):
    usual = kanban.methods("POST /labels/{id}/board")["move_returnsOk"]
    assert "label.setBoard(" in usual and "assertThat(label.getBoard().getId())" in usual
