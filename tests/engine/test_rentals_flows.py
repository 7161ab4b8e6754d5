"""One audit of the rentals sample on a real PostgreSQL. It is the audit whose output the golden files hold."""

import re
import subprocess

import pytest

from autotest.model.test_naming import belongs_to_flows
from tests.audit.commands import REPORT
from tests.engine.audits import label_of

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def rentals(golden_audit):
    return golden_audit("rentals-flows").audit


def answers(rentals, label):
    return {each["caller"]: each["status"] for each in rentals.report["access"] if label_of(each) == label}


def test_every_endpoint_succeeds_in_a_flow(rentals):
    rentals.assert_all_tests_passed()
    assert (rentals.report["status"], rentals.report["notices"]) == ("PASSED", [])
    for label, endpoint in rentals.endpoints.items():
        assert (endpoint["outcome"], endpoint["context"], endpoint["limits"]) == ("tested", "application", []), label


def test_mocks_add_little_and_repeat_no_refusal_of_a_caller(rentals):
    methods = [method for endpoint in rentals.endpoints.values() for method in endpoint["test_methods"]]
    mocked = [method for method in methods if "FlowGeneratedTest#" not in method]
    further_cases = sum(
        text.count("Arguments.of(") - text.count("@ParameterizedTest") for text in rentals.files.values()
    )
    assert len(methods) + further_cases == rentals.report["tests"]["run"]
    assert len(mocked) < len(methods) / 4
    assert [method for method in mocked if "Anonymous" in method] == []


def test_each_file_is_known_for_what_it_is(rentals):
    others = [file.rpartition("/")[2] for file, text in rentals.files.items() if not belongs_to_flows(file, text)]
    assert [name for name in others if not re.fullmatch(r"(Fixtures|\w+ControllerGeneratedTest)\.java", name)] == []


def test_the_access_table_is_the_samples(rentals):
    assert {label_of(each) for each in rentals.report["access"]} == rentals.endpoints.keys()
    assert answers(rentals, "GET /api/equipment")["anonymous"] == 200
    assert answers(rentals, "GET /api/reports/revenue") == {"anonymous": 401, "CUSTOMER": 403, "STAFF": 200}
    expected = {"anonymous": 401, "STAFF": 200, "owner": 200, "another user": 403}
    assert answers(rentals, "GET /api/rentals/{id}").items() >= expected.items()
    assert "| `GET /api/reports/revenue` | no (401) |" in (rentals.project / REPORT / "report.md").read_text()


def test_plain_maven_passes_in_random_order(rentals):
    in_random_order = [
        "-Dsurefire.runOrder=random",
        "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
    ]
    done = subprocess.run(
        ["mvn", "-B", "test", "-DargLine=-XX:TieredStopAtLevel=1", *in_random_order],
        cwd=rentals.project,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout[-5000:]
    assert f"Tests run: {rentals.report['tests']['run']}, Failures: 0, Errors: 0, Skipped: 0" in done.stdout
