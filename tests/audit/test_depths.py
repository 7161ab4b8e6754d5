"""How an audit chooses its depth, and divides the work between flows and mocks. The JVM and the build are fakes."""

from dataclasses import replace
from datetime import date

import pytest

from autotest.api import AuditOptions, AutotestError, Shard, merge_shards, open_graph, run_audit
from autotest.audit.old_tests import notices_about
from autotest.model.results import ChangedBehaviour, Finding, HttpRequest, Reason
from autotest.report.json_report import report_json
from autotest.system.redaction import Redactor
from tests.audit.commands import PRICING, REPORT, autotest, commit_all, edit
from tests.audit.fakes import FIXTURES, STEPS, Script

CANCEL, INSTALMENTS = "POST /orders/{id}/cancel", "GET /orders/{id}/instalments"
ORDER_FLOWS = "src/test/java/com/example/shop/order/generated/OrderControllerFlowGeneratedTest.java"
ORDER_FLOW_CLASS = "com.example.shop.order.generated.OrderControllerFlowGeneratedTest"
CANCEL_FLOW, CANCEL_MOCKED = "cancel_flow_returnsOk", "cancel_mocked_returnsOk"


@pytest.fixture
def shop(copy_project):
    return copy_project("samples/demo-springboot")


@pytest.fixture
def script(monkeypatch):
    return Script().install(monkeypatch)


def audit(shop, depth="application", **options):
    return run_audit(shop, AuditOptions(depth=depth, with_jacoco=False, jobs=1, **options))


def result_of(done, label):
    return next(result for result in done.report.endpoints if result.endpoint.label == label)


def methods_of(done, label):
    return [test.method for test in result_of(done, label).tests]


def line_of(shop, text):
    lines = (shop / PRICING).read_text().split("\n")
    return PRICING, next(number for number, line in enumerate(lines, 1) if text in line)


@pytest.mark.parametrize(
    ("in_file", "chosen", "first_call"),
    [
        (None, None, "mocks at services"),
        ("application", None, "flows"),
        ("controller", None, "mocks at controller"),
        ("application", "services", "mocks at services"),
        ("controller", "application", "flows"),
    ],
)
def test_the_flag_wins_over_the_settings(shop, script, in_file, chosen, first_call):
    if in_file:
        (shop / "autotest.toml").write_text(f'depth = "{in_file}"')
    audit(shop, chosen, apis=(CANCEL,))
    assert script.calls[0] == first_call
    assert script.build_options[0].with_database == (first_call == "flows")


@pytest.mark.parametrize(
    ("settings", "flags", "said"),
    [
        ('depth = "deep"', [], "gives depth as 'deep'"),
        ("depth = [1]", [], "Use one of services, controller, application"),
        ('dept = "application"', [], "Did you mean 'depth'?"),
        ('depth = "application"', ["--skip-runtime"], "Leave out --skip-runtime"),
    ],
)
def test_wrong_usage_is_explained(shop, settings, flags, said):
    (shop / "autotest.toml").write_text(settings)
    done = autotest("audit", shop, *flags)
    assert (done.returncode, said in done.stderr, (shop / REPORT).exists()) == (2, True, False)


def test_a_program_is_told_of_an_unknown_depth(shop):
    with pytest.raises(AutotestError, match="There is no depth 'deep'"):
        audit(shop, "deep")


def test_flows_that_run_everything_leave_nothing_to_mocks(shop, script):
    done = audit(shop)
    assert script.calls == ["flows", "close", "verify"]
    assert {(each.outcome, each.context, each.limits) for each in done.report.endpoints} == {
        ("tested", "application", ())
    }
    assert len(done.report.access) == len(done.report.cases) == len(done.report.endpoints)
    assert {STEPS, ORDER_FLOWS} <= set(done.written)


def test_mocks_aim_at_the_statement_that_no_flow_runs(shop, script):
    script.unreached = {line_of(shop, "return new InstalmentPlan("), line_of(shop, "class Pricing")}
    done = audit(shop)
    assert script.searched == {INSTALMENTS: {line_of(shop, "return new InstalmentPlan(")}}
    assert script.calls == ["flows", "close", "mocks at services", "close", "verify"]
    assert methods_of(done, INSTALMENTS) == ["instalments_flow_returnsOk", "instalments_mocked_returnsOk"]
    assert result_of(done, INSTALMENTS).context == "application"


def test_a_method_that_several_endpoints_call_is_searched_through_the_nearest(shop, script):
    service = PRICING.replace("Pricing", "OrderService")
    lines = (shop / service).read_text().split("\n")
    script.unreached = {(service, next(number for number, line in enumerate(lines, 2) if "Order find(" in line))}
    audit(shop)
    assert script.searched == {"GET /orders/{id}": script.unreached}


def test_with_probes_mocks_also_aim_at_the_branches_within_a_line(shop, script):
    edit(shop / PRICING, "return new InstalmentPlan(", "return months == 7 ? null : new InstalmentPlan(")
    script.flows.covered_probes = {"com.example.shop.order.Pricing": 0b101}
    audit(shop, apis=(INSTALMENTS,))
    assert line_of(shop, "months == 7") in script.searched[INSTALMENTS]
    assert script.covered_probes == script.flows.covered_probes


def test_a_condition_whose_branches_the_flows_all_take_is_no_reason_to_search(shop, script):
    edit(shop / PRICING, "return new InstalmentPlan(", "return months == 7 ? null : new InstalmentPlan(")
    script.flows.covered_probes = {"com.example.shop.order.Pricing": 0b111}
    script.flows.whole_lines = frozenset((PRICING, line) for line in range(200))
    audit(shop, apis=(INSTALMENTS,))
    assert line_of(shop, "months == 7") not in script.searched.get(INSTALMENTS, ())


def test_a_line_without_code_is_no_reason_to_search(shop, script):
    script.unreached = {line_of(shop, " instalments(")}
    audit(shop)
    assert script.searched == {}


def test_an_endpoint_without_a_successful_flow_gets_all_its_mocked_tests(shop, script):
    script.without_flow = {CANCEL}
    done = audit(shop)
    result = result_of(done, CANCEL)
    assert script.searched == {CANCEL: None}
    assert (result.outcome, result.context, result.limits, result.reason) == ("tested", "slice", ("aspects-off",), None)
    assert f"Only mocks get {CANCEL} to succeed. Every request was refused. Give an example." in done.report.warnings


def test_mocks_take_the_place_of_a_flow_that_fails_in_the_build(shop, script):
    script.failing = {CANCEL_FLOW}
    done = audit(shop, apis=(CANCEL,))
    assert (result_of(done, CANCEL).outcome, methods_of(done, CANCEL)) == ("tested", [CANCEL_MOCKED])
    assert [case.method for case in done.report.cases] == [CANCEL_MOCKED]
    assert FIXTURES in done.written and not (shop / STEPS).exists()


def test_the_fixtures_go_with_the_last_mocked_test(shop, script):
    script.without_flow, script.failing = {CANCEL}, {CANCEL_MOCKED}
    done = audit(shop)
    assert result_of(done, CANCEL).outcome == "blocked"
    assert STEPS in done.written and FIXTURES not in done.written


def test_mocks_do_not_record_what_a_failing_flow_disputes(shop, script):
    audit(shop)
    edit(shop / PRICING, "class Pricing", "strictfp class Pricing")
    script.without_flow, script.failing = {INSTALMENTS}, {"instalments_flow_returnsOk"}
    script.unreached = {line_of(shop, "return new InstalmentPlan(")}
    script.flows.changed = [ChangedBehaviour(ORDER_FLOW_CLASS, "instalments_flow_returnsOk", ORDER_FLOWS, "It is 409.")]
    done = audit(shop)
    assert (script.searched, done.written, done.report.verdict.status) == ({}, [], "FAILED")


def test_flows_confirm_and_refute_the_findings_of_mocks(shop, script):
    verb, path = CANCEL.split()
    mocked = Finding("server-error", verb, path, PRICING, 9, "It throws.", HttpRequest(verb, path), key="same-key")
    script.without_flow = {CANCEL}
    script.mocked_findings = [
        replace(mocked, line=7),
        replace(mocked, key="same-place"),
        replace(mocked, key="other-place", line=8),
        replace(mocked, key="refuted", kind="missing-authorization"),
    ]
    script.flows.findings = [replace(mocked, script="curl")]
    script.flows.refuted = {(verb, path, "missing-authorization"), (verb, path, "server-error")}
    findings = audit(shop).report.findings
    assert [(each.key, each.script) for each in findings] == [("other-place", None), ("same-key", "curl")]


def test_an_application_that_does_not_start_is_explained_and_tried_again(shop, script):
    script.refusal = Reason("context-failed", "It has no bean Mailer.", "Name it under mock.", PRICING, 3)
    done = audit(shop)
    (notice,) = report_json(done.report)["notices"]
    assert (notice["code"], notice["remedy"]) == ("application-not-started", "Name it under mock.")
    assert "It has no bean Mailer." in notice["message"] and f"{PRICING}:3" in notice["message"]
    assert {(each.outcome, each.context) for each in done.report.endpoints} == {("tested", "slice")}

    script.refusal = None
    assert ORDER_FLOWS in audit(shop).written


@pytest.mark.parametrize("is_offline", [False, True])
def test_mocked_tests_do_not_wait_for_the_library_of_a_server(shop, script, is_offline):
    script.lacks_server, script.is_offline = True, is_offline
    script.refusal = Reason("application-not-started", "It has no schema.", "Name one.")
    done = audit(shop)
    assert [(each.code, each.remedy) for each in done.report.notices] == [
        ("application-not-started", "Go online." if is_offline else "Name one.")
    ]
    assert FIXTURES in done.written


def test_flows_are_held_back_until_the_build_has_their_server(shop, script):
    script.lacks_server = True
    done = audit(shop)
    assert ([each.code for each in done.report.notices], done.written) == (["missing-test-dependencies"], [])
    assert (done.report_folder / "tests" / STEPS).is_file()


def test_tests_that_were_held_for_a_library_that_they_name_arrive_once_it_may_be_added(shop, script):
    script.lacks_for_tests = True
    assert audit(shop).written == []
    assert STEPS in audit(shop, add_test_dependencies=True).written


@pytest.mark.parametrize(
    ("libraries", "depth", "is_hinted"),
    [
        (("spring-webmvc", "postgresql"), None, True),
        (("spring-webmvc", "postgresql"), "services", False),
        (("spring-webflux", "postgresql"), None, False),
        (("spring-webmvc", "spring-data-mongodb"), None, False),
        (("spring-webmvc",), None, False),
    ],
)
def test_the_default_depth_says_where_flows_are_available(copy_project, script, libraries, depth, is_hinted):
    script.libraries = libraries
    done = audit(copy_project("samples/rentals"), depth, apis=("GET /api/me",))
    assert ("--depth=application is available" in (done.report_folder / "report.md").read_text()) == is_hinted


def test_another_depth_counts_the_flows_and_leaves_them_alone(shop, script):
    audit(shop)
    script.failing = {CANCEL_FLOW}
    done = audit(shop, "services", update=True)
    assert [file for file in done.written if "Flow" in file] == []
    assert methods_of(done, INSTALMENTS) == ["instalments_flow_returnsOk", "instalments_mocked_returnsOk"]
    assert [change.method for change in done.report.open_changes] == [CANCEL_FLOW]
    assert "--depth=application --update" in (shop / REPORT / "report.md").read_text()
    assert STEPS in done.report.test_files and script.build_options[-1].with_database


def test_the_mocked_tests_that_a_project_has_are_kept_up(shop, script):
    audit(shop, "services", apis=(CANCEL,))
    script.forget_calls()
    done = audit(shop, update=True)
    assert (script.calls[0], script.searched) == ("flows with update", {CANCEL: frozenset()})
    assert methods_of(done, CANCEL) == [CANCEL_FLOW, CANCEL_MOCKED]


def test_generate_only_writes_flows_and_runs_no_build(shop, script):
    done = audit(shop, run_maven=False)
    assert (script.calls, ORDER_FLOWS in done.written, done.report.exit_status) == (["flows", "close"], True, 0)


@pytest.mark.parametrize("schema", ["src/main/resources/db/migration/V2__more.sql", "documents/dump.sql"])
def test_flows_are_remembered_until_the_schema_changes(shop, script, schema):
    first = audit(shop)
    script.forget_calls()
    assert (audit(shop).report.access, script.calls) == (first.report.access, [])
    assert (audit(shop, max_iterations=2).report.access, script.calls) == (first.report.access, ["verify"])

    (shop / schema).parent.mkdir(parents=True, exist_ok=True)
    (shop / schema).write_text("create table more (id int);")
    audit(shop)
    assert "flows" in script.calls


@pytest.mark.parametrize(("depth", "selects_all"), [("application", True), ("services", False)])
def test_a_changed_dump_affects_every_flow(shop, script, depth, selects_all):
    commit_all(shop)
    (shop / "dump.sql").write_text("create table more (id int);")
    selected = audit(shop, depth, changed_since="HEAD").report.endpoints
    assert len(selected) == (len(open_graph(shop).endpoints) if selects_all else 0)


def test_shards_merge_into_the_whole_audit(copy_project, script, tmp_path):
    def audit_shard(index, depth="application"):
        options = {"shard": Shard(index, 2), "report_folder": tmp_path / f"{depth}-{index}"}
        return audit(copy_project("samples/demo-springboot"), depth, **options).report_folder

    whole = audit(copy_project("samples/demo-springboot")).report
    merged = merge_shards([audit_shard(1), audit_shard(2)], tmp_path / "merged")
    assert (merged.access, merged.endpoints, merged.warnings) == (whole.access, whole.endpoints, [])
    assert merged.test_files[STEPS].count("public static void") == len(whole.endpoints)
    with pytest.raises(AutotestError, match="not of one audit"):
        merge_shards([tmp_path / "application-1", audit_shard(2, "services")], tmp_path / "mixed")


@pytest.mark.parametrize(("line", "notices"), [(" * A date reads 2030-01-31.", 0), ('day("2030-01-31");', 1)])
def test_a_date_in_a_support_class_counts_unless_it_is_in_a_comment(line, notices):
    assert len(notices_about({STEPS: line}, Redactor(), date(2026, 1, 1))) == notices
