import csv
import shutil

import pytest

from tests.conftest import REPOSITORY
from tests.engine.audits import audit, label_of

pytestmark = pytest.mark.jvm

FIXTURES = REPOSITORY / "tests/fixtures"
PLANTED = list(csv.DictReader((FIXTURES / "bugs/expected-findings.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.fixture(scope="module")
def buggy(golden_audit):
    return golden_audit("bugs").audit


@pytest.fixture(scope="module")
def corrected(copy_project):
    project = copy_project("tests/fixtures/bugs")
    shutil.copytree(FIXTURES / "bugs-fixed", project, dirs_exist_ok=True)
    return audit(project, "--max-iterations=1")


@pytest.mark.parametrize("bug", PLANTED, ids=lambda bug: bug["cause"])
def test_a_planted_bug_is_found_once_at_its_line(buggy, bug):
    found = [
        each for each in buggy.report["findings"] if (each["kind"], label_of(each)) == (bug["kind"], bug["endpoint"])
    ]

    assert len(found) == 1, found
    line = (buggy.project / found[0]["file"]).read_text().splitlines()[found[0]["line"] - 1]
    assert bug["line_contains"] == "-" or bug["line_contains"] in line
    assert found[0]["curl"].startswith("curl ") and "@Test" in found[0]["reproducer"]


def test_nothing_else_is_reported(buggy):
    assert set(buggy.findings) - {(bug["kind"], bug["endpoint"]) for bug in PLANTED} == set()


def test_the_build_stays_green_and_pins_no_crash(buggy):
    buggy.assert_all_tests_passed()
    assert [file for file, text in buggy.files.items() if "Out of order" in text or "assertThrows" in text] == []


def test_the_corrected_twin_has_no_finding(corrected):
    corrected.assert_all_tests_passed()
    assert (corrected.findings, corrected.not_tested()) == ([], {})


def test_csrf_and_the_projects_own_principal_are_passed(corrected):
    assert corrected.missing_from("PUT /readers/me/address", "csrf()", "answers 200") == []
    assert corrected.missing_from("GET /readers/me", "cardNumber", "answers 401") == []


def test_a_principal_that_the_handler_casts_is_of_that_class(corrected):
    assert corrected.missing_from("GET /readers/me/loans/{loanId}", "cardNumber", "answers 200") == []


def test_a_misnamed_path_variable_is_put_down_to_the_project(buggy):
    [endpoint] = [each for each in buggy.report["endpoints"] if label_of(each) == "GET /readers/me/loans/{loanId}"]
    assert endpoint["reason"]["remedy"].startswith("The cause is in the project: the path has no {id}.")
