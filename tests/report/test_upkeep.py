"""What a report says about earlier audits, rewritten tests and what its tests leave out."""

import subprocess
from dataclasses import replace

import pytest

from autotest.cli.summary import print_report
from autotest.model.results import ChangedBehaviour, EndpointResult, Replacement, Rewrite
from autotest.report import advice
from autotest.report.earlier import left_over
from autotest.report.findings import reproducer_path
from autotest.report.folder import read_report, write_report
from autotest.report.html import report_html
from autotest.report.json_report import read_findings, report_json
from autotest.report.markdown import report_markdown
from autotest.report.model import Targets
from tests.report.examples import AWKWARD, TEST_CLASS, TEST_FILE, endpoint, finding, passing_report

GET, POST = endpoint(), endpoint("POST", "/orders")


@pytest.fixture(params=["terminal", "markdown", "html"])
def shown(request, capsys, tmp_path):
    def show(report):
        if request.param == "terminal":
            print_report(report, tmp_path, [], as_json=False)
            return capsys.readouterr().out
        return report_markdown(report).replace("\\", "") if request.param == "markdown" else report_html(report)

    return show


def whole_audit():
    report = passing_report(findings=[finding()])
    report.endpoints.append(EndpointResult(POST, "blocked"))
    return report


def test_a_new_folder_stays_out_of_git_and_one_with_the_users_files_does_not(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/notes.txt").write_text("mine")

    for folder in ("src/test/report", "theirs"):
        write_report(tmp_path / folder, whole_audit(), {})

    status = subprocess.run(["git", "status", "--short", "-uall"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert "src/" not in status and "theirs/notes.txt" in status


def test_other_endpoints_outlast_two_narrow_audits_and_do_not_judge_them(tmp_path):
    write_report(tmp_path, whole_audit(), {})

    for _ in range(2):
        narrow = passing_report(targets=Targets(fail_on_findings=True))
        narrow.earlier = left_over(read_report(tmp_path), narrow, [GET, replace(POST, line=99, method="renamed")])
        write_report(tmp_path, narrow, {})

    document = report_json(narrow)
    assert (document["status"], len(document["endpoints"]), document["findings"]) == ("PASSED", 1, [])
    assert [(each["outcome"], each["line"]) for each in document["earlier"]["endpoints"]] == [("blocked", 99)]
    assert read_findings(tmp_path) == [finding()] and (tmp_path / reproducer_path(finding())).is_file()


def test_nothing_is_kept_of_an_endpoint_that_is_gone_or_was_audited_again():
    again = replace(whole_audit(), findings=[])

    for current, existing in ((passing_report(), [GET]), (again, [GET, POST])):
        current.earlier = left_over(whole_audit(), current, existing)
        assert (current.earlier.findings, report_json(current)["earlier"]) == ((), None)


def test_earlier_results_are_named_as_such(shown):
    narrow = passing_report()
    narrow.earlier = left_over(whole_audit(), narrow, [GET, POST])

    assert "Kept from earlier audits: 1 other endpoint, with 1 finding." in shown(narrow)


def test_a_stubbed_service_and_rules_that_were_off_are_told(shown):
    report = passing_report()
    report.endpoints = [replace(report.endpoints[0], limits=("url-security-off", "service-stubbed"))]

    text = shown(report)

    assert "1 tested (1 only with a stubbed service)" in text
    assert text.index("method is stubbed") < text.index("URL rules, CSRF and token checks are off")


def test_a_rewrite_shows_old_beside_new(shown):
    replacements = (Replacement("status().isForbidden()", "status().isOk()"), Replacement(AWKWARD, None))
    lost = Rewrite(TEST_CLASS, "get_returnsForbidden", TEST_FILE, "removed", replacements, "get_returnsOk", True)

    text = shown(passing_report(rewrites=[lost]))

    assert "a refusal became a success; replaced by get_returnsOk" in text
    assert text.index("status().isForbidden()") < text.index("status().isOk()")
    assert "--update" not in text


def test_update_is_not_advised_for_a_test_that_it_would_leave_alone():
    edited = ChangedBehaviour(TEST_CLASS, "a", TEST_FILE, "fails", is_edited=True)
    lost = ChangedBehaviour(TEST_CLASS, "b", TEST_FILE, "fails", is_refusal_lost=True)

    assert "--update" not in advice.next_step(passing_report(changed=[edited]))
    both = advice.next_step(passing_report(changed=[edited, lost]))
    assert both.startswith("The request that b expects to be refused succeeds now") and "--update" in both


def test_the_heading_counts_the_findings():
    report = whole_audit()

    assert report_markdown(report).startswith("## spring-autotest: PASSED, 1 finding\n")
    assert '"badge failed">1 finding<' in report_html(report).partition("<nav")[0]
