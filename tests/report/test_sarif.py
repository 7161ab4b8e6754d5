"""SARIF as GitHub's code scanning reads it."""

from urllib.parse import unquote

from autotest.report.folder import read_report, write_report
from autotest.report.sarif import folder_in_repository, report_sarif
from tests.report.examples import SERVICE, finding, full_report, passing_report


def results_of(report):
    return report_sarif(report)["runs"][0]["results"]


def test_an_accepted_finding_is_left_out():
    report = full_report()
    keys = [
        each["partialFingerprints"]["autotestKey/v1"] for each in results_of(report) if "partialFingerprints" in each
    ]
    assert report.accepted
    assert keys == [each.key for each in report.findings if each.key not in report.accepted]


def test_paths_start_at_the_repository_also_for_a_merge(tmp_path):
    (tmp_path / ".git").write_text("gitdir: elsewhere")
    assert folder_in_repository(tmp_path) == ""
    report = passing_report(findings=[finding()], folder_in_repository=folder_in_repository(tmp_path / "apps/shop"))
    write_report(tmp_path, report, {})
    [result] = results_of(read_report(tmp_path))
    assert unquote(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]) == f"apps/shop/{SERVICE}"


def test_braces_are_no_placeholders():
    [result] = results_of(passing_report(findings=[finding(message="No order {0} in {id}")]))
    assert "No order {0} in {id}" in result["message"]["text"].format()
