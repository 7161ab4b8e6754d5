"""The endpoints that Spring Data REST makes for repositories."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def library(copy_project):
    return audit(copy_project("tests/fixtures/library"), "--depth=application", "--max-iterations=1")


def test_every_exported_endpoint_is_tested(library):
    library.assert_all_tests_passed()
    assert library.not_tested() == {}
    assert len(library.report["endpoints"]) == 12
    assert library.report["status"] == "PASSED"


def test_an_association_is_sent_as_the_link_of_a_stored_row(library):
    assert '"writer_id", authorId' in library.source("POST /api/titles")
    assert any("/api/authors/<authorId>" in text for text in library.files.values())


def test_rows_that_change_nothing_but_the_next_key_get_no_test(library):
    assert list(library.methods("POST /api/authors")) == ["saveViaPost_returnsCreated"]


def test_a_search_finds_a_stored_row(library):
    assert "_embedded.books[0].title" in library.source("GET /api/titles/search/named")
