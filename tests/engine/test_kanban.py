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
