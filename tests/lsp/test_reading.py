"""What the server answers from the sources alone, over the real protocol. No JVM starts."""

import shutil

import psutil
import pytest

from benchmarks.lsp_client import Editor
from tests.lsp.shop import (
    HINT,
    INFORMATION,
    MAIN,
    ORDER_SERVICE,
    ORDERS,
    OWN_TEST,
    PRODUCTS,
    actions_at,
    files_changed,
    lenses_at,
    messages,
    shown,
)

CANCEL = '@PostMapping("/{id}/cancel")'
ONE_PRODUCT = '@GetMapping("/{id}")'


@pytest.fixture
def opened(reading):
    editor, root = reading

    def open_file(file):
        editor.open(root / file)
        return editor, root / file

    yield open_file
    for path in list(editor.buffers):
        editor.close(path)
    editor.request("autotest/coverage")


def names(editor, query):
    return [symbol["name"] for symbol in editor.request("workspace/symbol", query=query)]


def test_a_mapping_and_a_controller_offer_to_generate(opened):
    editor, orders = opened(ORDERS)
    whole = "Generate tests for OrderController (6 endpoints)"
    assert list(actions_at(editor, orders, CANCEL)) == ["Generate tests for POST /orders/{id}/cancel", whole]
    assert list(actions_at(editor, orders, "public class")) == [whole]
    assert actions_at(editor, orders, "private final") == {}


def test_an_endpoint_that_the_users_own_test_requests_is_not_called_untested(opened):
    editor, products = opened(PRODUCTS)
    untested = shown(editor, products, "untested-endpoint")
    assert untested
    assert ONE_PRODUCT not in untested
    assert {(each["severity"], each["source"]) for each in untested.values()} == {(HINT, "autotest")}
    assert list(lenses_at(editor, products, ONE_PRODUCT)) == ["1 test", "Generate tests"]

    _, test = opened(OWN_TEST)
    editor.replace(test, '"/products/1"', '"/elsewhere"')
    editor.until(lambda: ONE_PRODUCT in shown(editor, products, "untested-endpoint"))


def test_jumps_lead_from_a_mapping_to_its_test_and_back(opened):
    editor, products = opened(PRODUCTS)
    _, test = opened(OWN_TEST)
    [there] = editor.ask_at("textDocument/definition", products, ONE_PRODUCT)
    assert (there["uri"], there["range"]["start"]) == (test.as_uri(), editor.at(test, "mvc.perform"))
    [back] = editor.ask_at("textDocument/definition", test, "products/1")
    assert back["uri"] == products.as_uri()
    assert back["range"]["start"]["line"] == editor.at(products, ONE_PRODUCT)["line"] + 1
    assert editor.ask_at("textDocument/definition", test, "perform") == []


def test_the_hover_shows_the_calls_down_to_the_database(opened):
    editor, orders = opened(ORDERS)
    text = editor.ask_at("textDocument/hover", orders, CANCEL)["contents"]["value"]
    assert "POST /orders/{id}/cancel" in text
    assert "\n  OrderService.cancel\n" in text
    assert "OrderRepository.save  [database]" in text
    assert editor.ask_at("textDocument/hover", orders, "orderService.cancel") is None


def test_symbols_are_found_by_verb_and_by_path(reading):
    editor, _ = reading
    assert names(editor, "post cancel") == ["POST /orders/{id}/cancel"]
    assert names(editor, "/orders/7/ship") == ["POST /orders/{id}/ship"]
    assert names(editor, "OrderService") == []


def test_a_half_typed_method_costs_no_other_endpoint(opened):
    editor, orders = opened(ORDERS)
    editor.replace(orders, "orderService.list(caller.getName());", "orderService.list(caller.")
    assert len(shown(editor, orders, "untested-endpoint")) == 6


def test_notifications_do_not_pile_up_in_the_server(opened):
    editor, orders = opened(ORDERS)

    def size_after_more():
        for _ in range(1000):
            editor.notify("textDocument/didChange", textDocument={"uri": "untitled:1", "version": 1}, contentChanges=[])
        actions_at(editor, orders, CANCEL)
        return psutil.Process(editor.process.pid).memory_info().rss

    sizes = [size_after_more() for _ in range(5)]
    assert sizes[-1] - sizes[0] < 2 << 20


def test_settings_apply_at_once(opened):
    editor, orders = opened(ORDERS)

    def configure(**settings):
        editor.notify("workspace/didChangeConfiguration", settings={"autotest": settings})
        return lenses_at(editor, orders, CANCEL), {each["severity"] for each in editor.settled(orders)}

    assert configure(diagnostics="all", codeLens=False) == ({}, {INFORMATION})
    assert configure(diagnostics="off")[1] == set()
    assert configure(diagnostics="loud")[1] == {HINT}
    assert "autotest.diagnostics is 'loud'" in messages(editor)[-1]


@pytest.mark.parametrize("argument", [None, 7, {"uri": "untitled:1"}, {"uri": "file:///nowhere/A.java"}])
def test_a_command_without_a_target_says_what_to_do(reading, argument):
    editor, _ = reading
    assert editor.execute("autotest.generateEndpointTests", argument) is None
    assert messages(editor)[-1].startswith("This file is in no Maven or Gradle project")


def test_a_command_outside_any_endpoint_says_so(opened):
    editor, service = opened(ORDER_SERVICE)
    editor.execute("autotest.generateEndpointTests", {"uri": service.as_uri(), "position": editor.at(service, "find(")})
    assert messages(editor)[-1].startswith("There is no endpoint here.")


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", 43), ("utf-16", 37)])
def test_edits_land_right_among_wide_characters_and_odd_line_breaks(shop, encoding, end):
    orders = shop / ORDERS
    with Editor([shop], encoding=encoding) as editor:
        assert editor.capabilities["positionEncoding"] == encoding
        editor.open(orders, orders.read_text().replace("\n", "\r\n").replace("@Rest", "/* \f \u2028 */ @Rest"))
        editor.replace(orders, CANCEL, '/*订😀*/ @PostMapping("/{id}/订cancel")')
        editor.replace(orders, "订cancel", "订stop")
        [found] = [each for each in editor.settled(orders) if "/orders/{id}/订stop" in each["message"]]
        assert found["range"]["end"] == {"line": editor.at(orders, "/*订")["line"], "character": end + 2}


def test_a_switch_of_branches_is_taken_in_and_keeps_the_unsaved_buffer(shop):
    with Editor([shop]) as editor:
        editor.open(shop / ORDERS)
        editor.replace(shop / ORDERS, "/{id}/ship", "/{id}/send")
        editor.until(editor.status)
        added = [shop / MAIN / f"C{number}.java" for number in range(2000)]
        for path in added:
            mapping = f'@org.springframework.web.bind.annotation.GetMapping("/{path.stem}")'
            annotation = "@org.springframework.web.bind.annotation.RestController"
            path.write_text(f"package com.example.shop; {annotation} class {path.stem} {{ {mapping} void get() {{}} }}")
        shutil.rmtree(shop / MAIN / "product")
        files_changed(editor, *added, shop / MAIN / "product")
        editor.until(lambda: editor.status()["endpoints"] == 2006)
        assert names(editor, "/products") == []
        assert names(editor, "send") == ["POST /orders/{id}/send"]


def test_folders_come_and_go_and_may_hold_several_projects(shop, tmp_path):
    for name in ("one", "deeper/two & é"):
        shutil.copytree(shop, tmp_path / "real" / name)
    (tmp_path / "linked").symlink_to(tmp_path / "real")
    folder = {"uri": (tmp_path / "linked").as_uri(), "name": "both"}
    with Editor([shop]) as editor:
        orders = tmp_path / "linked/deeper/two & é" / ORDERS
        editor.open(orders)
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [folder], "removed": []})
        assert len(shown(editor, orders, "untested-endpoint")) == 6
        places = [symbol["location"]["uri"] for symbol in editor.request("workspace/symbol", query="cancel")]
        assert sorted(places) == sorted(
            path.as_uri() for path in (shop / ORDERS, orders, tmp_path / "linked/one" / ORDERS)
        )

        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": [folder]})
        editor.until(lambda: editor.diagnostics[orders]["diagnostics"] == [])
        assert len(names(editor, "cancel")) == 1


def test_an_untrusted_workspace_is_indexed_and_nothing_is_run_or_written(shop):
    before = sorted(shop.rglob("*"))
    with Editor([shop], {"trusted": False, "settings": {"warmUp": True}}) as editor:
        orders = shop / ORDERS
        editor.open(orders)
        assert len(shown(editor, orders, "untested-endpoint")) == 6
        assert actions_at(editor, orders, CANCEL) == {}
        for command in ("generateEndpointTests", "auditModule", "runTests", "diff"):
            editor.execute(f"autotest.{command}", {"uri": orders.as_uri(), "position": editor.at(orders, CANCEL)})
        assert messages(editor) == ["This would run the project's code. Trust the workspace first."] * 4
        assert psutil.Process(editor.process.pid).children() == []
        assert not any(status["work"] for status in editor.sent("autotest/status"))
    assert sorted(shop.rglob("*")) == before
    assert editor.process.returncode == 0
