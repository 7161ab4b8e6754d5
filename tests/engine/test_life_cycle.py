"""What later audits do after the user has changed the tests or the code."""

import shutil

import pytest

from tests.audit.commands import edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

GET, DELETE = "GET /products/{id}", "DELETE /products/{id}"
FLAGS = (f"--api={GET}", f"--api={DELETE}", "--seed=7", "--max-iterations=1")
SOURCES = "src/main/java/com/example/shop"
TESTS = "src/test/java/com/example/shop/product/generated/ProductControllerGeneratedTest.java"


@pytest.fixture(scope="module")
def first(copy_project):
    return audit(copy_project("samples/demo-springboot"), *FLAGS)


@pytest.fixture
def project(first, tmp_path):
    """A colleague's checkout: the tests, and none of our caches."""
    return shutil.copytree(first.project, tmp_path / "shop", ignore=shutil.ignore_patterns(".autotest", "report"))


def method_saying(done, label, words):
    """Its name, and its own text without the members that it shares."""
    name, text = next((name, text) for name, text in done.methods(label).items() if words in text)
    return name, "".join(text.partition("\n    }")[:2])


def test_edits_and_deletions_outlast_an_update(first, project):
    _, found = method_saying(first, GET, "answers 200")
    _, conflict = method_saying(first, DELETE, "still in stock")
    edit(project / TESTS, found, found.replace(" {\n", " {\n        // The catalogue page needs this.\n", 1))
    edit(project / TESTS, conflict, "")
    theirs = (project / TESTS).read_text()

    again = audit(project, *FLAGS, "--update")

    again.assert_all_tests_passed()
    assert again.files[TESTS] == theirs


def test_changed_behaviour_is_reported_and_recorded_only_on_update(first, project):
    name, _ = method_saying(first, DELETE, "still in stock")
    edit(project / SOURCES / "product/ProductService.java", "is still in stock", "is not sold out")

    failed = audit(project, *FLAGS)

    assert (failed.report["status"], failed.files) == ("FAILED", first.files)
    change = next(each for each in failed.report["changed_behaviour"] if each["method"] == name)
    assert "still in stock" in change["old"] and "not sold out" in change["new"]

    updated = audit(project, *FLAGS, "--update")

    updated.assert_all_tests_passed()
    assert "not sold out" in updated.source(DELETE) and "still in stock" not in updated.source(DELETE)
    assert updated.methods(GET) == first.methods(GET)


def test_tests_of_a_removed_endpoint_are_reported_and_kept(first, project):
    edit(project / SOURCES / "product/ProductController.java", '@DeleteMapping("/{id}")', "")

    again = audit(project, *FLAGS[:1], *FLAGS[2:])

    assert {test["method"] for test in again.report["orphaned_tests"]} == first.methods(DELETE).keys()
    assert again.methods(DELETE) == first.methods(DELETE)
