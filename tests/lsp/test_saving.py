"""A day of saving in the sample, which has the tests of an audit. Each test carries on from the last."""

import json
import re

import pytest

from benchmarks.lsp_client import Editor
from tests.lsp.shop import (
    GOLDEN,
    MAIN,
    ORDER_SERVICE,
    ORDER_TESTS,
    ORDERS,
    PRICING,
    WARNING,
    act,
    actions_at,
    add_golden_tests,
    after_run,
    failing,
    files_changed,
    lenses_at,
    marks,
    messages,
    results,
    save_edit,
    shown,
)

pytestmark = pytest.mark.jvm

OF_ORDERS, OF_PRODUCTS = "OrderControllerGeneratedTest", "ProductControllerGeneratedTest"
INSTALMENTS = '@GetMapping("/{id}/instalments")'
STOCK = "productService.returnToStock("


@pytest.fixture(scope="module")
def root(copy_project):
    root = copy_project("samples/demo-springboot")
    add_golden_tests(root, "shop")
    return root


@pytest.fixture(scope="module")
def editor(root):
    with Editor([root], {"settings": {"runOnSave": True, "verify": False}}) as editor:
        editor.saves_when_asked = True
        for file in (ORDERS, ORDER_SERVICE, PRICING):
            editor.open(root / file)
        assert set(results(editor).values()) == {"notRun"}
        save_edit(editor, root / PRICING, "@Component", "@Component // the first save")
        yield editor


def failing_handlers(editor):
    return {name.partition("_")[0] for name in failing(editor)}


def report_text(editor, root):
    return " ".join(re.sub("<[^>]*>", " ", editor.request("autotest/report", uri=root.as_uri())["html"]).split())


def test_the_worker_measures_what_the_build_does_and_every_view_agrees(editor, root):
    states = results(editor)
    assert set(states.values()) == {"passed"}
    editor.until(lambda: editor.status()["passed"] == len(states))
    report = report_text(editor, root)
    assert f"{len(states)} passed" in report
    audited = json.loads((GOLDEN / "shop/report.json").read_text())["coverage"]
    for scope, counts in audited.items():
        lines, branches = (rf"\S+ \({each['covered']}/{each['total']}\)" for each in counts.values())
        assert re.search(rf"{scope}( \(target\))? {lines} ({branches}|none to cover)", report), scope
    listed = [line["isCovered"] for file in editor.request("autotest/coverage") for line in file["lines"]]
    assert {"covered": sum(listed), "total": len(listed)} == audited["module"]["lines"]

    tests, coverage, *_ = lenses_at(editor, root / ORDERS, INSTALMENTS)
    count = sum("#instalments_" in test for test in states)
    assert tests == f"{count} tests, {count} passed"
    lines, branches = re.findall(r"\d+/\d+", coverage)
    assert re.search(rf"OrderController.instalments tested none {count} \S+ {lines} \S+ {branches} ", report)


def test_every_wait_had_a_stage_and_a_growing_percentage(editor):
    token = editor.sent("$/progress")[0]["token"]
    begin, *reports, _ = [each["value"] for each in editor.sent("$/progress") if each["token"] == token]
    percentages = [each["percentage"] for each in (begin, *reports)]
    assert percentages == sorted(percentages) and len(set(percentages)) > 5
    assert all(re.match(rf"{each['percentage']}% \w", each["message"]) for each in reports)


def test_a_changed_constant_fails_at_its_line_its_endpoint_and_its_tests_until_it_is_undone(editor, root):
    editor.replace(root / PRICING, "MAX_MONTHS = 12", "MAX_MONTHS = 11")
    assert set(results(editor).values()) == {"notRun"}
    assert set(marks(editor, root / PRICING).values()) == {"stale"}
    seen = len(editor.sent("$/progress"))
    assert after_run(editor, lambda: editor.save(root / PRICING)) == {OF_ORDERS}
    assert not any("the worker" in str(each) for each in editor.sent("$/progress")[seen:])

    failed = failing(editor)
    assert len(failed) > 1 and failing_handlers(editor) == {"instalments"}
    assert "notRun" not in results(editor).values()
    [(line, at_constant)] = shown(editor, root / PRICING, "changed-behaviour").items()
    assert (line, at_constant["severity"]) == ("private static final int MAX_MONTHS = 11;", WARNING)
    lead = f"Was 200, is 409 (Status): {len(failed)} tests of GET /orders/{{id}}/instalments now fail."
    assert at_constant["message"] == shown(editor, root / ORDERS, "changed-behaviour")[INSTALMENTS]["message"] == lead
    at_tests = [each["message"] for each in editor.diagnostics[root / ORDER_TESTS]["diagnostics"]]
    assert len(at_tests) == len(failed) and all(each.startswith("Was ") for each in at_tests)
    assert f"{len(failed)} failing" in report_text(editor, root)

    save_edit(editor, root / PRICING, "MAX_MONTHS = 11", "MAX_MONTHS = 12")
    assert set(results(editor).values()) == {"passed"}
    assert shown(editor, root / PRICING, "changed-behaviour") == shown(editor, root / ORDERS, "changed-behaviour") == {}


def test_a_comment_runs_no_test_and_a_compile_error_leaves_nothing_green(editor, root):
    assert save_edit(editor, root / PRICING, "int percentOff", "// Why?\ninteger percentOff") == set()
    assert set(results(editor).values()) == {"notRun"}
    [obstacle] = editor.until(lambda: editor.status()["obstacles"])
    assert obstacle.startswith("Pricing.java:16 does not compile")
    after_run(editor, lambda: editor.save(root / PRICING))  # a run that was stopped is tried again
    assert save_edit(editor, root / PRICING, "integer percentOff", "int percentOff") == set()
    assert set(results(editor).values()) == {"passed"}
    editor.until(lambda: not editor.status()["obstacles"])


def test_a_changed_dto_runs_the_classes_that_use_it(editor, root):
    assert save_edit(editor, root / MAIN / "order/NewOrder.java", "@Max(100)", "@Max(99)") == {OF_ORDERS}
    assert failing_handlers(editor) == {"place"}
    assert len(shown(editor, root / MAIN / "order/NewOrder.java", "changed-behaviour")) == 1
    save_edit(editor, root / MAIN / "order/NewOrder.java", "@Max(99)", "@Max(100)")
    assert failing(editor) == set()


def test_a_result_that_a_bean_has_kept_does_not_hide_a_change(editor, root):
    pricing, check = root / PRICING, "months > MAX_MONTHS"
    keeping = "int kept; int limit() { return 12; } int most() { return kept = kept == 0 ? limit() : kept; } "
    editor.replace(pricing, "public InstalmentPlan", f"{keeping}public InstalmentPlan")
    save_edit(editor, pricing, check, "months > most()")
    assert failing(editor) == set()
    save_edit(editor, pricing, "return 12;", "return 11;")
    assert failing_handlers(editor) == {"instalments"}
    editor.replace(pricing, keeping.replace("12", "11"), "")
    save_edit(editor, pricing, "months > most()", check)


def test_a_new_if_is_marked_and_covered(editor, root):
    service, condition = root / ORDER_SERVICE, "if (order.getQuantity() == 731) {"
    added = f'{condition}\nthrow new ConflictException("Too large");\n}}\n'
    assert "Cover this branch with a test" not in actions_at(editor, service, STOCK)
    editor.replace(service, STOCK, added + STOCK)
    assert "Cover this branch with a test" in actions_at(editor, service, condition)
    after_run(editor, lambda: editor.save(service))
    assert marks(editor, service)[condition] == "partial"

    after_run(editor, lambda: act(editor, service, condition, "Cover this branch"))
    editor.until(lambda: marks(editor, service)[condition] == "covered")
    assert set(results(editor).values()) == {"passed"}


def test_one_changed_behaviour_is_accepted_and_its_rewrites_are_listed(editor, root):
    service = root / ORDER_SERVICE
    save_edit(editor, service, " was cancelled", " is void")
    assert failing_handlers(editor) == {"cancel", "ship"}
    assert "Accept the changed behaviour of all 2 endpoints" in actions_at(editor, service, " is void")

    after_run(
        editor, lambda: act(editor, service, " is void", "Accept the changed behaviour of POST /orders/{id}/ship")
    )
    assert failing_handlers(editor) == {"cancel"}
    assert re.match(r"Recorded 1 test anew: .* was cancelled.* → .* is void.* in ship_", messages(editor)[-1])
    after_run(editor, lambda: act(editor, service, " is void", "Accept the changed behaviour"))
    assert set(results(editor).values()) == {"passed"}


def test_a_finding_goes_when_its_reproducer_passes_and_returns_when_the_fix_is_undone(editor, root):
    act(editor, root / ORDERS, INSTALMENTS, "Generate tests for GET")
    save_edit(editor, root / PRICING, "months < 0", "months <= -1")
    [finding] = shown(editor, root / PRICING, "server-error").values()
    assert "not been tried again" not in finding["message"]
    save_edit(editor, root / PRICING, "months <= -1", "months < 1")
    assert shown(editor, root / PRICING, "server-error") == {}
    save_edit(editor, root / PRICING, "months < 1", "months < 0")
    assert len(shown(editor, root / PRICING, "server-error")) == 1


def test_tests_that_a_refactoring_broke_are_repaired(editor, root):
    repository = root / MAIN / "order/OrderRepository.java"
    editor.replace(root / ORDER_SERVICE, "findByCustomer", "findAllByCustomer")
    save_edit(editor, repository, "findByCustomer", "findAllByCustomer")
    [broken] = shown(editor, root / ORDER_TESTS, "broken-tests").values()
    assert broken["message"].startswith("It no longer compiles")

    after_run(editor, lambda: act(editor, repository, "findAllByCustomer", "Repair the tests"))
    assert messages(editor)[-1].startswith("Repaired 1 test file")
    assert set(results(editor).values()) == {"passed"}


@pytest.mark.slow
def test_a_changed_resource_runs_every_class(editor, root):
    settings = root / "src/main/resources/application.properties"
    before = settings.read_text()
    settings.write_text(before + "spring.jackson.property-naming-strategy=SNAKE_CASE\n")
    for path in editor.buffers:
        editor.save(path)
    assert after_run(editor, lambda: files_changed(editor, settings)) == {OF_ORDERS, OF_PRODUCTS}
    assert "get" in failing_handlers(editor)
    [at_setting] = editor.diagnostics[settings]["diagnostics"]
    assert (at_setting["code"], at_setting["range"]["start"]["line"]) == ("changed-behaviour", len(before.splitlines()))
