import json
import re
import shutil

import pytest
from lxml import etree

from autotest.api import AuditOptions, read_report, run_audit
from autotest.model.events import Progressed
from tests.audit.commands import PRICING, PRODUCT_SERVICE, REPORT, autotest, commit_all, edit, report_of, snapshot

pytestmark = pytest.mark.jvm

DELETE = "DELETE /products/{id}"


def test_the_sample_passes(audited):
    report = audited.report
    assert report["status"] == "PASSED"
    assert [endpoint["outcome"] for endpoint in report["endpoints"]] == ["tested"] * 11
    written = "".join((audited.root / file).read_text("utf-8") for file in report["files"])
    further_cases = written.count("Arguments.of(") - written.count("@ParameterizedTest")
    methods = sum(each["tests"] for each in report["endpoints"])
    assert report["tests"]["passed"] == report["tests"]["run"] == methods + further_cases
    assert report["coverage_before"] is None
    assert re.search(r"(?s)POST /orders +tested.*reachable.*Files written.*PASSED.*Next: ", audited.done.stdout)
    assert "\x1b" not in audited.done.stdout + audited.done.stderr


def test_the_figures_are_jacocos(audited):
    counters = {each.get("type"): each for each in etree.parse(audited.root / REPORT / "jacoco.xml").findall("counter")}
    for ours, theirs in (("lines", "LINE"), ("branches", "BRANCH")):
        covered, missed = (int(counters[theirs].get(name)) for name in ("covered", "missed"))
        assert audited.report["coverage"]["module"][ours] == {"covered": covered, "total": covered + missed}


def test_only_tests_and_the_report_are_written(audited):
    assert audited.before.items() <= audited.after.items()
    new = {name for name in audited.after.keys() - audited.before.keys() if not name.startswith(f"{REPORT}/")}
    assert new == set(audited.report["files"])
    assert not [
        name
        for name in audited.after.keys() - audited.before.keys()
        if b"try-the-shop" in (audited.root / name).read_bytes()
    ]


def test_the_bug_is_a_finding_with_a_reproducer_outside_the_build(audited):
    (finding,) = audited.report["findings"]
    assert (finding["kind"], finding["file"]) == ("server-error", PRICING)
    assert "months=0" in finding["curl"]
    assert "@Test" in (audited.root / REPORT / finding["reproducer_path"]).read_text("utf-8")
    assert not (audited.root / finding["reproducer_file"]).exists()


def test_a_second_run_changes_no_file_and_starts_no_jvm(audited):
    done = autotest(audited.root, "--json")
    assert json.loads(done.stdout) == audited.report
    assert snapshot(audited.root) == audited.after
    assert not re.search("Compiling|Searching|Maven", done.stderr)


def test_after_a_comment_the_results_move_with_their_lines_and_no_jvm_starts(audited, tmp_path):
    def lines_in(folder):
        pricing = etree.parse(folder / "jacoco.xml").find(".//sourcefile[@name='Pricing.java']")
        report = read_report(folder)
        in_jacoco = [int(line.get("nr")) for line in pricing.findall("line")]
        return [report.findings[0].line, *report.coverage.lines[PRICING], *in_jacoco]

    source = audited.root / PRICING
    original = source.read_bytes()
    source.write_bytes(b"// Two more\n// lines.\n" + original)
    try:
        done = autotest(audited.root, "--report-dir", tmp_path / "commented")
        edit(source, "unitPrice\n                .multiply", "unitPrice.multiply")
        joined = autotest(audited.root, "--report-dir", tmp_path / "joined")
    finally:
        source.write_bytes(original)

    assert (done.returncode, joined.returncode) == (0, 0)
    assert not re.search("Compiling|Searching|Maven", done.stderr + joined.stderr)
    assert lines_in(tmp_path / "commented") == [line + 2 for line in lines_in(audited.root / REPORT)]
    assert report_of(tmp_path / "commented")["coverage"] == audited.report["coverage"]
    assert "// Two more" in (tmp_path / "commented/report.html").read_text("utf-8")
    assert report_of(tmp_path / "joined")["findings"][0]["line"] == audited.report["findings"][0]["line"] + 1
    assert ["Lines are counted" in each.stderr for each in (done, joined)] == [False, True]


def test_a_changed_method_searches_only_the_endpoints_that_ran_it(with_tests):
    def audit():
        events = []
        result = run_audit(with_tests, AuditOptions(), events.append)
        stages = [(event.stage, event.detail) for event in events if isinstance(event, Progressed)]
        searched = {detail for stage, detail in stages if stage == "Searching" and "/" in detail}
        return result, searched, sum(stage == "Running Maven" for stage, _ in stages)

    first = audit()[0].report
    edit(with_tests / PRODUCT_SERVICE, '" is still in stock"', '" is still" + " in stock"')

    second, searched, test_runs = audit()

    assert (searched, test_runs, second.written) == ({DELETE}, 1, [])
    assert (second.report.endpoints, second.report.findings) == (first.endpoints, first.findings)
    assert second.report.coverage == first.coverage


def test_a_finding_fails_the_audit_until_it_is_accepted(audited, tmp_path):
    words = (audited.root, "--fail-on-findings", "--report-dir", tmp_path)
    assert autotest(*words).returncode == 1
    accepted = audited.root / "autotest-accepted.toml"
    accepted.write_text(f"[findings]\n{json.dumps(audited.report['findings'][0]['key'])} = 'meant'\n")
    try:
        assert autotest(*words).returncode == 0
    finally:
        accepted.unlink()
    assert report_of(tmp_path)["accepted_findings"][0]["accepted_because"] == "meant"


@pytest.fixture
def with_tests(audited, tmp_path):
    return shutil.copytree(audited.root, tmp_path / "shop")


def test_changed_behaviour_fails_until_it_is_recorded_anew(with_tests):
    commit_all(with_tests)
    edit(with_tests / PRODUCT_SERVICE, "is still in stock", "has not sold out")
    before = snapshot(with_tests / "src/test/java")

    assert autotest(with_tests, "--changed").returncode == 1
    report = report_of(with_tests / REPORT)
    assert [f"{each['verb']} {each['path']}" for each in report["endpoints"]] == [DELETE]
    (change,) = report["changed_behaviour"]
    assert "is still in stock" in change["old"]
    assert "has not sold out" in change["new"]
    assert report["changed_lines"]["lines"] == {"covered": 1, "total": 1}
    assert snapshot(with_tests / "src/test/java") == before

    assert autotest(with_tests, "--changed", "--update", "--generate-only").returncode == 0
    assert "has not sold out" in (with_tests / change["file"]).read_text("utf-8")


def test_only_gaps_and_mutation_through_the_python_api(copy_project):
    root = copy_project("samples/demo-springboot")
    result = run_audit(
        root, AuditOptions(apis=("GET /products/{id}",), only_gaps=True, mutation=True, max_iterations=1)
    )
    report = read_report(result.report_folder)
    assert report.verdict.status == "PASSED"
    (endpoint,) = report.endpoints  # the sample's own test has the product that exists
    assert (endpoint.outcome, [test.is_success for test in endpoint.tests]) == ("tested", [False])
    before, after = (each.totals("reachable").lines for each in (report.own_coverage, report.coverage))
    assert 0 < before.covered < after.covered == after.total
    assert report.mutation.count("killed") > 0
