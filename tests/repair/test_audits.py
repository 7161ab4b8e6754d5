"""Real audits of a refactored project, whose tests an earlier run wrote."""

import shutil
import subprocess

import pytest

from autotest.render.merge.class_outline import read_outline
from tests.audit.commands import REPORT
from tests.conftest import REPOSITORY
from tests.engine.audits import audit
from tests.repair.refactorings import RELEASED_TESTS, drop_ownership_check_of_cancel, install_tests, refactor

pytestmark = pytest.mark.jvm

ONE_ROUND = "--max-iterations=1"
CANCEL = "POST /orders/{id}/cancel"
FORBIDDEN = "cancel_whenCallerIsSomeoneElse_returnsForbidden"
PURCHASES = "src/test/java/com/example/shop/order/generated/PurchaseControllerGeneratedTest.java"
CHANGES = REPOSITORY / "benchmarks/changes/rentals"


def exchanges(texts):
    """Each test's request and expected response, as written."""
    tests = [member for text in texts for member in read_outline(text).members if member.is_test]
    return sorted((test.name, part) for test in tests for part in test.text.split("\n\n") if ".perform(" in part)


@pytest.fixture(scope="module")
def broken(copy_project):
    project = copy_project("samples/demo-springboot")
    install_tests(project, RELEASED_TESTS)
    refactor(project)
    drop_ownership_check_of_cancel(project)
    return project


@pytest.fixture(scope="module")
def repaired(broken, tmp_path_factory):
    return audit(shutil.copytree(broken, tmp_path_factory.mktemp("repaired") / "shop"), "--repair", ONE_ROUND)


def test_a_repair_keeps_every_request_and_expected_response(broken, repaired):
    before = [file.read_text() for file in (broken / "src/test/java").rglob("*.java")]

    assert exchanges(repaired.files.values()) == exchanges(before)
    assert PURCHASES in repaired.files and not any("OrderController" in file for file in repaired.files)
    assert {each["action"] for each in repaired.report["rewritten_tests"]} == {"repaired"}
    assert (repaired.report["orphaned_tests"], repaired.report["warnings"]) == ([], [])


def test_only_the_lost_refusal_fails_and_it_is_a_finding(repaired):
    report = repaired.report

    assert [each["method"] for each in report["failures"]] == [FORBIDDEN]
    assert [(each["method"], each["old"], each["new"]) for each in report["changed_behaviour"]] == [
        (FORBIDDEN, "403", "200")
    ]
    assert ("missing-authorization", CANCEL) in repaired.findings


def test_an_update_names_the_refusal_that_it_removes(repaired):
    updated = audit(repaired.project, "--update", f"--api={CANCEL}", ONE_ROUND)

    updated.assert_all_tests_passed()
    [removed] = updated.report["rewritten_tests"]
    assert (removed["method"], removed["action"], removed["is_refusal_lost"]) == (FORBIDDEN, "removed", True)
    assert ".andExpect(status().isForbidden())" in [each["old"] for each in removed["replacements"]]
    assert updated.findings == [("missing-authorization", CANCEL)]
    assert len(updated.report["earlier"]["endpoints"]) == len(repaired.endpoints) - 1
    assert "--update" not in (updated.project / REPORT / "report.md").read_text()


@pytest.mark.slow
def test_a_plain_audit_sees_the_same_and_writes_nothing(broken, repaired):
    before = {path: path.read_bytes() for path in (broken / "src/test/java").rglob("*.java")}

    done = audit(broken, ONE_ROUND)

    assert {path: path.read_bytes() for path in (broken / "src/test/java").rglob("*.java")} == before
    assert done.report["changed_behaviour"] == repaired.report["changed_behaviour"]
    assert [each["code"] for each in done.report["notices"]] == ["tests-need-repair"]


@pytest.mark.slow
def test_one_repair_follows_all_the_refactorings_of_rentals(copy_project):
    project = copy_project("samples/rentals")
    install_tests(project, REPOSITORY / "tests/golden/expected/rentals")
    subprocess.run(["git", "apply", *sorted((CHANGES / "refactorings").iterdir())], cwd=project, check=True)

    audit(project, "--repair", ONE_ROUND).assert_all_tests_passed()

    subprocess.run(["git", "apply", *(CHANGES / "after-refactorings").iterdir()], cwd=project, check=True)
    done = audit(project, "--repair", "--api=POST /api/rentals/{id}/cancel", ONE_ROUND)
    [change] = done.report["changed_behaviour"]
    assert (change["old"], change["new"], change["is_refusal_lost"]) == ("403", "200", True)
