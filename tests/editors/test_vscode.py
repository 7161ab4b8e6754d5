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
        lists_and_runs_tests(window)
        shows_the_report(window)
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
    expect(window.notification(re.compile("Audit (PASSED|FAILED)"))).to_be_visible()
    window.command("Notifications: Clear All Notifications")
    window.open("Pricing.java", 29)
    expect(page.locator(".squiggly-warning")).to_have_count(1)
    expect(page.locator(".coverage-deco-gutter.coverage-deco-hit").first).to_be_visible()
    window.until_gutter_has("covered")
    window.command("View: Focus Problems")
    expect(page.locator(".markers-panel")).to_contain_text("server-error")
    window.screenshot("finding")
    window.command("View: Toggle Panel Visibility")

    window.open("ShopApplication.java")
    window.until_gutter_has("uncovered")
    window.open("Pricing.java", 17)
    page.keyboard.press("End")
    page.keyboard.type(";")
    expect(page.locator(".tab.active.dirty")).to_be_visible()
    window.until_gutter_has("stale")
    window.command("File: Revert File")


def lists_and_runs_tests(window):
    page = window.page
    window.open("OrderController.java", 40)
    expect(page.locator(".codelens-decoration:visible", has_text=re.compile(r"\d+/\d+.lines")).first).to_be_visible()
    window.command("Testing: Focus on Test Explorer View")
    window.command("Test: Run All Tests")
    expect(page.locator(".test-explorer .result-summary")).to_contain_text(re.compile(r"^\s*([1-9]\d+)/\1"))
    page.locator(".test-explorer .monaco-list-row", has_text="OrderController").locator(".monaco-tl-twistie").click()
    expect(page.locator(".test-explorer .monaco-list-row", has_text="POST /orders/{id}/cancel")).to_be_visible()
    window.command("View: Toggle Panel Visibility")
    window.screenshot("testing")


def shows_the_report(window):
    window.status().click()
    report = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(report.locator("body")).to_contain_text("/orders/{id}/instalments")
    window.screenshot("report")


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
