import pytest

from autotest.model.results import ChangedBehaviour
from autotest.report.coverage import Counter, Line
from autotest.report.model import CaseResult, Targets
from tests.report.examples import coverage, finding, passing_report

LENIENT = Targets(allow_unmeasured=True)
STRICT = Targets(fail_on_findings=True)
PASSED, FAILED, SKIPPED = (CaseResult("T", result, result) for result in ("passed", "failed", "skipped"))


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, "PASSED"),
        ({"cases": [PASSED, FAILED]}, "FAILED"),
        ({"cases": [PASSED, FAILED], "coverage": None, "targets": LENIENT}, "FAILED"),
        ({"cases": []}, "INCONCLUSIVE"),
        ({"cases": [], "targets": LENIENT}, "INCONCLUSIVE"),
        ({"cases": [SKIPPED]}, "INCONCLUSIVE"),
        ({"coverage": None}, "INCONCLUSIVE"),
        ({"coverage": coverage()}, "INCONCLUSIVE"),
        ({"coverage": None, "targets": LENIENT}, "PASSED"),
        ({"coverage": coverage(*[Line(True)] * 4, Line(False))}, "PASSED"),
        ({"coverage": coverage(*[Line(True)] * 3, Line(False))}, "FAILED"),
        ({"coverage": coverage(Line(True, 69, 100)), "targets": LENIENT}, "FAILED"),
        ({"findings": [finding()]}, "PASSED"),
        ({"findings": [finding()], "targets": STRICT}, "FAILED"),
        ({"findings": [finding("k")], "targets": STRICT, "accepted": {"k": "meant"}}, "PASSED"),
        ({"changed": [ChangedBehaviour("T", "m", "T.java", "")]}, "FAILED"),
        ({"changed": [ChangedBehaviour("T", "m", "T.java", "", is_updated=True)]}, "PASSED"),
        ({"unfinished": ["Maven timed out."]}, "INCONCLUSIVE"),
    ],
)
def test_status(changes, status):
    assert passing_report(**changes).verdict.status == status


def test_rounding_never_flatters():
    assert [Counter(*pair).rounded for pair in ((9996, 10000), (7999, 10000), (1, 1), (0, 0))] == [
        "99.9%",
        "79.9%",
        "100%",
        "n/a",
    ]
