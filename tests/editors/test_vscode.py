"""One user's first session, from installing the .vsix to the report. The pictures land in .tools/screenshots."""

import contextlib
import json
import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.editors.vscode import vscode
from tests.llm.scripted_server import KEY
from tests.lsp.shop import ORDER_TESTS, ORDERS

pytestmark = pytest.mark.editors


def test_a_first_session(shop, tmp_path):
    (shop / ".vscode").mkdir()
    chosen_by_workspace = shop / ".vscode/chosen.sh"
    chosen_by_workspace.write_text('#!/bin/sh\ntouch "$0.ran"\n')
    chosen_by_workspace.chmod(0o755)
    programs = dict.fromkeys(("autotest.serverPath", "autotest.pythonPath"), str(chosen_by_workspace))
    (shop / ".vscode/settings.json").write_text(json.dumps(programs))

    with vscode(shop, tmp_path, {"autotest.pythonPath": "/bin/false"}) as window:
        sets_itself_up_or_says_what_is_missing(window)
        waits_for_trust(window, shop)
        generates_tests_from_the_code_action(window, shop)
        audits_from_the_palette(window)
        builds = window.log().count("The build ran")
        shows_the_finding_and_the_marks(window)
        takes_a_breakpoint_on_a_covered_line(window)
        lists_and_runs_tests(window, shop)
        assert window.log().count("The build ran") == builds, "The build ran the tests again after the audit."
        shows_a_changed_constant_and_accepts_it(window)
        covers_a_new_if(window, shop)
        shows_the_lenses_figures_in_the_report(window)
        window.until(lambda: window.log().count("The build ran") > builds)  # as it should for new tests
        keeps_the_models_key_secret(window, shop, tmp_path)
    assert not (shop / ".vscode/chosen.sh.ran").exists()


def sets_itself_up_or_says_what_is_missing(window):
    expect(window.notification("/bin/false is not Python 3.11 or later")).to_be_visible()
    expect(window.notification("Autotest")).to_have_count(1)
    window.set_machine_settings({"autotest.pythonPath": sys.executable})
    expect(window.status()).to_contain_text(re.compile(r"\d+ endpoints"))


def waits_for_trust(window, shop):
    mapping = (shop / ORDERS).read_text().split("\n").index('    @PostMapping("/{id}/cancel")') + 1
    window.open("OrderController.java", mapping)
    window.command("Autotest: Audit module")
    expect(window.notification("Trust the workspace first")).to_be_visible()
    assert not (shop / ".autotest").exists()

    window.status().click()
    window.page.locator(".workspace-trust-editor .monaco-button", has_text=re.compile("^Trust")).first.click()
    expect(window.status()).to_contain_text(re.compile(r"1/\d+ endpoints tested"))
    window.page.keyboard.press("Escape")
    window.command("Notifications: Clear All Notifications")
    window.open("OrderController.java", mapping)


def generates_tests_from_the_code_action(window, shop):
    page = window.page
    expect(page.locator(".codelens-decoration:visible", has_text="Generate tests").first).to_be_visible()
    window.code_action("Generate tests for POST /orders/{id}/cancel")
    window.screenshot("action")
    page.keyboard.press("Enter")
    expect(page.locator(".tab.active:not(.dirty)")).to_contain_text("OrderControllerGeneratedTest.java")
    expect(window.notification("passing tests")).to_be_visible()
    expect(page.locator(".view-line", has_text="cancel").first).to_be_visible()
    assert 'post("/orders/{id}/cancel"' in (shop / ORDER_TESTS).read_text()
    window.screenshot("tests")


def audits_from_the_palette(window):
    page = window.page
    window.command("Autotest: Audit module")
    expect(page.locator(".statusbar")).to_contain_text(re.compile(r"Auditing: \d+% \w"))
    expect(window.notification(re.compile("Audit (PASSED|FAILED), with 1 finding"))).to_be_visible()
    window.command("Notifications: Clear All Notifications")


def shows_the_finding_and_the_marks(window):
    page = window.page
    window.open("Pricing.java", 29)
    expect(page.locator(".squiggly-warning")).to_have_count(1)
    window.until_marked("percentOff += 10", "covered")
    window.command("View: Focus Problems")
    expect(page.locator(".markers-panel")).to_contain_text("server-error")
    window.screenshot("finding")
    window.command("View: Toggle Panel Visibility")

    window.open("ShopApplication.java")
    window.until_marked("SpringApplication.run", "uncovered")
    window.open("Pricing.java", 17)
    page.keyboard.press("End")
    page.keyboard.type(";")
    expect(page.locator(".tab.active.dirty")).to_be_visible()
    window.until_marked("percentOff += 10", "stale")
    expect(window.status()).not_to_contain_text("passed")
    window.command("File: Revert File")
    window.until_idle()


def takes_a_breakpoint_on_a_covered_line(window):
    page = window.page
    window.until_marked("percentOff += 10", "covered")
    margin, line = page.locator(".glyph-margin").first.bounding_box(), window.line("percentOff += 10").bounding_box()
    page.mouse.click(margin["x"] + margin["width"] / 2, line["y"] + line["height"] / 2)
    expect(page.locator(".glyph-margin-widgets .codicon-debug-breakpoint")).to_have_count(1)


def lists_and_runs_tests(window, shop):
    page = window.page
    audited = re.sub("<[^>]*>", " ", (shop / "src/test/report/report.html").read_text())
    until_the_lens_has(window, audited.partition("OrderController.cancel")[2])
    window.command("Testing: Focus on Test Explorer View")
    until_the_tree_has_the_status_items_count(window)  # from the audit, which the view did not start
    window.command("Test: Run All Tests")
    expect(page.locator(".part.panel")).to_contain_text("Test Results")
    window.until_idle()
    until_the_tree_has_the_status_items_count(window)
    page.locator(".test-explorer .monaco-list-row", has_text="OrderController").locator(".monaco-tl-twistie").click()
    expect(page.locator(".test-explorer .monaco-list-row", has_text="POST /orders/{id}/cancel")).to_be_visible()
    window.command("View: Toggle Panel Visibility")
    window.screenshot("testing")


def until_the_tree_has_the_status_items_count(window):
    passed = int(re.search(r"(\d+) passed", window.status().inner_text())[1])
    failed = int((re.search(r"(\d+) failing", window.status().inner_text()) or "00")[1])
    expect(window.page.locator(".test-explorer .result-summary")).to_contain_text(f"{passed}/{passed + failed}")


def shows_a_changed_constant_and_accepts_it(window):
    page = window.page
    window.open("Pricing.java", 12)
    for key in ("End", "ArrowLeft", "Backspace", "1", "Control+s"):
        page.keyboard.press(key)
    expect(window.status()).to_contain_text("failing")
    window.until_idle()
    until_the_tree_has_the_status_items_count(window)
    expect(page.locator(".test-explorer .monaco-list-row .codicon-testing-failed-icon").first).to_be_visible()
    window.command("Show or Focus Hover")
    expect(page.locator(".monaco-hover:visible")).to_contain_text("Was 200, is 409")
    window.screenshot("saved")
    page.keyboard.press("Escape")

    window.code_action("Accept the changed behaviour of GET /orders/{id}/instalments")
    page.keyboard.press("Enter")
    expect(window.notification(re.compile(r"Recorded \d+ tests anew: .*isOk.* → .*isConflict"))).to_be_visible()
    window.screenshot("accepted")
    expect(window.status()).not_to_contain_text("failing")
    window.until_idle()
    until_the_tree_has_the_status_items_count(window)
    expect(page.locator(".test-explorer .monaco-list-row .codicon-testing-failed-icon")).to_have_count(0)
    window.command("Notifications: Clear All Notifications")


def covers_a_new_if(window, shop):
    page, condition = window.page, "if (order.getQuantity() == 731) {"
    window.open("OrderService.java", 57)
    page.keyboard.press("End")
    page.keyboard.type(f'\n{condition}\nthrow new ConflictException("Too large");\n')
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("}")
    page.keyboard.press("Control+s")
    window.until_marked(condition, "partial")
    window.until_marked("Too large", "uncovered")
    window.open("OrderService.java", 58)
    window.code_action("Cover this branch")
    window.screenshot("cover")
    page.keyboard.press("Enter")
    window.until(lambda: "731" in (shop / ORDER_TESTS).read_text())
    expect(page.locator(".tab.active")).to_contain_text("OrderControllerGeneratedTest.java")
    window.open("OrderService.java", 58)
    window.until_marked(condition, "covered")
    window.command("Notifications: Clear All Notifications")


def until_the_lens_has(window, row):
    """`row` is the text of a report's row for the endpoint that cancels an order."""
    tests, lines, branches = re.search(r"(\d+)\s+\S+%\s+(\d+/\d+)\s+\S+%\s+(\d+/\d+)", row).groups()
    window.open("OrderController.java", 48)
    figures = rf"{tests}\stests,\s{tests}\spassed\s\|\s{lines}\slines,\s{branches}\sbranches"
    lens = window.page.locator(".codelens-decoration:visible", has_text=re.compile(figures)).first
    expect(lens).to_be_visible()
    mapping = window.line('@PostMapping("/{id}/cancel")')
    assert 0 < mapping.bounding_box()["y"] - lens.bounding_box()["y"] < 30


def shows_the_lenses_figures_in_the_report(window):
    page = window.page
    window.until_idle()
    window.status().click()
    report = page.frame_locator("iframe.webview").frame_locator("#active-frame")
    until_the_lens_has(window, report.locator("#endpoint-table tbody", has_text="/orders/{id}/cancel").inner_text())
    page.locator(".tab", has_text="Autotest report").click()
    expect(report.locator("header")).to_contain_text(re.search(r"\d+ passed", window.status().inner_text())[0])
    expect(report.locator("header")).to_contain_text("1 finding")
    window.screenshot("report")

    report.locator(".finding summary").click()
    report.get_by_role("link", name="This test").click()
    expect(page.locator(".tab.active")).to_contain_text("OrderControllerBug")
    page.locator(".tab", has_text="Autotest report").click()
    report.get_by_role("link", name="Pricing.java:29").click()
    expect(page.locator(".tab.active")).to_contain_text("Pricing.java")
    expect(page.locator('[id="status.editor.selection"]')).to_contain_text("Ln 29")


def keeps_the_models_key_secret(window, shop, home):
    def keys_of_servers():
        servers = []
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                servers += [child.environ().get("AUTOTEST_LLM_KEY")] if child.cmdline()[-1:] == ["lsp"] else []
        return servers

    for typed, expected in ((KEY, KEY), ("", None)):
        window.command("Autotest: Set or remove the model's key")
        window.page.locator(".quick-input-box input[type=password]").fill(typed)
        window.page.keyboard.press("Enter")
        window.until(lambda expected=expected: keys_of_servers() == [expected])
        saved = [*shop.rglob("*.json"), *home.rglob("settings.json"), *home.rglob("*.log")]
        assert [path for path in saved if KEY.encode() in path.read_bytes()] == []
