"""What flows add to a report: the access table, a finding's script, and the limits of the other contexts."""

import json
from dataclasses import replace

import pytest
from lxml import html
from markdown_it import MarkdownIt

from autotest.api import Shard, merge_shards, read_report
from autotest.cli.summary import print_report
from autotest.mcp.answers import audit_lines, finding_details
from autotest.model.results import Access
from autotest.report.findings import merge_findings
from autotest.report.folder import write_report
from autotest.report.json_report import report_json
from autotest.report.redacted import redacted
from autotest.system.redaction import Redactor
from tests.report.examples import endpoint, finding, passing_report

ORDER, REPORTS = endpoint(), endpoint(path="/reports")
ODD_ROLE = "<b>A|B</b>"
ACCESS = [
    Access(ORDER, "anonymous", 401, False),
    Access(ORDER, "owner", 200, True),
    Access(ORDER, "another user", 200, False),
    Access(REPORTS, "anonymous", 401, False),
    Access(REPORTS, ODD_ROLE, 200, True),
]
TABLE = [
    ["Endpoint", "anonymous", ODD_ROLE, "owner", "another user"],
    ["GET /orders/{id}", "no (401)", "not tried", "yes (200)", "no (200)"],
    ["GET /reports", "no (401)", "yes (200)", "not tried", "not tried"],
]
SCRIPT = """TOKEN=$(curl "$BASE_URL/login" --data-raw 'password=Made-up-1')\ncurl -H "Authorization: Bearer $TOKEN"\n"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    written = tmp_path_factory.mktemp("report")
    write_report(written, passing_report(access=ACCESS, findings=[finding(script=SCRIPT)]), {})
    return written


def page_of(folder, name):
    text = (folder / name).read_text()
    return html.fromstring(MarkdownIt("js-default").render(text) if name.endswith(".md") else text.encode())


def test_json_lists_each_answer(folder):
    access = json.loads((folder / "report.json").read_bytes())["access"]
    assert len(access) == len(ACCESS)
    refused = {"verb": "GET", "path": "/orders/{id}", "caller": "another user", "status": 200, "allowed": False}
    assert access[2].items() >= refused.items()
    assert read_report(folder).access == ACCESS


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_people_get_a_table_of_endpoints_by_callers_and_the_script(folder, name):
    page = page_of(folder, name)
    (table,) = page.xpath("//table[.//th[. = 'anonymous']]")
    assert [[cell.text_content() for cell in row] for row in table.iter("tr")] == TABLE
    assert SCRIPT in [block.text_content() for block in page.iter("pre")]


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_without_flows_there_is_no_table(tmp_path, name):
    write_report(tmp_path, passing_report(), {})
    assert "Who may do what" not in (tmp_path / name).read_text()


def test_the_script_lies_beside_the_reproducer_until_the_bug_is_gone(tmp_path, capsys):
    report = passing_report(findings=[finding(script=SCRIPT)])
    write_report(tmp_path, report, {})
    (found,) = report_json(report)["findings"]
    script = tmp_path / found["script_path"]
    assert (script.read_text(), script.parent) == (SCRIPT, (tmp_path / found["reproducer_path"]).parent)
    print_report(report, tmp_path, [], as_json=False)
    assert f"sh {script}" in capsys.readouterr().out

    write_report(tmp_path, passing_report(), {})
    assert not script.exists()


def test_a_script_loses_real_secrets_and_keeps_the_made_up_ones():
    report = passing_report(findings=[finding(script=f"{SCRIPT}echo s3cret-of-ours")])
    assert redacted(report, Redactor(["s3cret-of-ours"])).findings[0].script == f"{SCRIPT}echo [redacted]"


def test_of_two_findings_with_one_cause_the_flows_is_shown():
    of_flow = finding(body='{"a longer": "request"}', script=SCRIPT)
    assert merge_findings([finding(), of_flow]) == [of_flow]


def test_merging_shards_joins_their_tables(tmp_path):
    for index, access in ((1, ACCESS[3:]), (2, ACCESS[:3])):
        write_report(tmp_path / str(index), passing_report(shard=Shard(index, 2), access=access), {})
    assert merge_shards([tmp_path / "1", tmp_path / "2"], tmp_path / "all").access == ACCESS


def test_an_agent_gets_the_table_and_the_script():
    lines = list(audit_lines(passing_report(access=ACCESS), []))
    assert "Access to GET /orders/{id}: anonymous no (401); owner yes (200); another user no (200)" in lines
    assert SCRIPT in "\n".join(finding_details(finding(script=SCRIPT)))


@pytest.mark.parametrize(("limits", "listed"), [(None, None), ((), []), (("advice-off",), ["advice-off"])])
def test_unknown_limits_are_not_shown_as_none(limits, listed):
    report = passing_report()
    report.endpoints = [replace(report.endpoints[0], limits=limits)]
    assert report_json(report)["endpoints"][0]["limits"] == listed
