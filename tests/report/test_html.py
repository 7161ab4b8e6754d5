import shutil

import pytest
from playwright.sync_api import sync_playwright

from autotest.report.folder import write_report
from tests.report.examples import AWKWARD, full_report

pytestmark = pytest.mark.browser
OFFLINE = ["--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "This test needs Chromium on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE)


@pytest.fixture
def page(browser, tmp_path):
    write_report(tmp_path, full_report(), {})
    url, problems = (tmp_path / "report.html").as_uri(), []
    opened = browser.new_page()
    opened.on("pageerror", problems.append)
    opened.on("console", lambda message: problems.append(message.text))
    opened.on("request", lambda request: request.url == url or problems.append(request.url))
    opened.goto(url)
    yield opened
    assert not problems
    opened.close()


def shown(page):
    return page.locator("#endpoint-table tbody:visible button.open").all_inner_texts()


def test_it_opens_on_what_to_do_next(page):
    assert page.locator("#next .card .badge").all_inner_texts() == ["server-error", "changed behaviour", "blocked"]
    assert page.locator("svg circle").count() == 2


def test_everything_works_by_keyboard(page):
    page.keyboard.press("/")
    page.keyboard.type("get /orders")
    assert shown(page) == ["GET /orders/{id}"]
    for _ in range(9):  # the outcome, seven column heads, the row
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    detail = page.locator(".detail")
    assert "OrderController.get\n  OrderService.price" in detail.inner_text()
    assert detail.locator(".partly").get_attribute("data-note") == "1 of 2 branches"
    assert "return 0;" in detail.locator(".missed").inner_text()
    detail.locator("summary").press("Enter")
    assert detail.locator("details pre").inner_text() == "@Test\nvoid get_returnsOk() {\n    check();\n}"


def test_sorting_and_filtering(page):
    tests = page.get_by_role("button", name="Tests")
    tests.press("Enter")
    assert shown(page) == ["DELETE /a|b/<i>", "GET /orders/{id}"]
    tests.press("Enter")
    assert shown(page) == ["GET /orders/{id}", "DELETE /a|b/<i>"]
    page.select_option("#outcome", "blocked")
    assert shown(page) == ["DELETE /a|b/<i>"]


def test_project_text_stays_text(page):
    for opener in page.locator("button.open, .finding summary").all():
        opener.click()
    assert page.locator(".finding > p").first.text_content() == AWKWARD
    assert page.locator("img, i").count() == 0
    assert page.title().startswith("FAILED")


def test_light_and_dark(page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    page.click("#theme")
    assert background() == light
