"""One real audit of the Kotlin sample, with a few harder endpoints added."""

import dataclasses
import shutil
from pathlib import Path

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def tickets(copy_project):
    project = copy_project("samples/kotlin-tickets")
    shutil.copy(Path(__file__).with_name("Vouchers.kt"), project / "src/main/kotlin")  # not its package's folder
    done = audit(project, "--max-iterations=1")
    written = {path.name: path.read_text() for path in project.glob("src/test/kotlin/**/*.kt")}
    return dataclasses.replace(done, files=written)


def test_every_endpoint_is_tested_and_all_tests_pass(tickets):
    tickets.assert_all_tests_passed()
    assert tickets.not_tested() == {}
    assert (len(tickets.endpoints), tickets.findings) == (10, [])


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("GET /api/shows", ["title is missing", "seating = Seating.Standing"]),
        ("GET /api/shows/{id}", ["answers 404 when the show does not exist"]),
        ("POST /api/shows/{id}/bookings", ["discount is STUDENT", "answers 409", "answers 400 when seats is 11"]),
        ("GET /api/shows/{id}/reviews", ["flowOf(aReview())", "emptyFlow()"]),
        ("GET /api/shows/{id}/reviews/latest", ["runBlocking { given(reviewRepository.latest(", "answers 404"]),
        ("GET /vouchers/{code}", ['find(Code("A100"))']),
        ("POST /redemptions", ['"neverRead"', "kept for ", "remark is null", ".delete("]),
    ],
)
def test_the_search_takes_the_branches_that_the_types_allow(tickets, label, expected):
    assert tickets.missing_from(label, *expected) == []


def test_no_branch_of_the_compiler_is_counted_as_missed(tickets):
    branches = tickets.report["coverage"]["reachable"]["branches"]
    assert branches["covered"] == branches["total"] > 20


def test_null_goes_only_where_the_type_allows_it(tickets):
    assert "note = null" in tickets.files["ShowControllerGeneratedTest.kt"]
    source = tickets.source("POST /redemptions")
    assert "getByText(" in source
    assert [text for text in ("willReturn(null)", "text = null", "owner = null") if text in source] == []
