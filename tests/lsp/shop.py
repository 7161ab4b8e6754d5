"""Where things are in the sample, and short ways to say what the server shows."""

import contextlib
import re
import shutil

import psutil

from tests.conftest import REPOSITORY

MAIN = "src/main/java/com/example/shop"
ORDERS = f"{MAIN}/order/OrderController.java"
ORDER_SERVICE = f"{MAIN}/order/OrderService.java"
PRICING = f"{MAIN}/order/Pricing.java"
PRODUCTS = f"{MAIN}/product/ProductController.java"
OWN_TEST = "src/test/java/com/example/shop/product/ProductControllerTest.java"
ORDER_TESTS = "src/test/java/com/example/shop/order/generated/OrderControllerGeneratedTest.java"
GOLDEN = REPOSITORY / "tests/golden/expected"

WARNING, INFORMATION, HINT = 2, 3, 4


def line_text(editor, path, found):
    return editor.buffers[path].split("\n")[found["range"]["start"]["line"]].strip()


def shown(editor, path, code):
    """The diagnostics with this code, by the text of their first line."""
    return {line_text(editor, path, each): each for each in editor.settled(path) if each["code"] == code}


def actions_at(editor, path, text):
    return {action["title"]: action for action in editor.code_actions(path, editor.at(path, text))}


def lenses_at(editor, path, text):
    lenses = editor.request("textDocument/codeLens", textDocument={"uri": path.as_uri()}) or ()
    line = editor.at(path, text)["line"]
    return {lens["command"]["title"]: lens for lens in lenses if lens["range"]["start"]["line"] == line}


def marks(editor, path):
    """The state of each marked line, by the line's text."""
    editor.settled(path)
    last = [each for each in editor.sent("autotest/marks") if each["uri"] == path.as_uri()][-1]
    lines = editor.buffers[path].split("\n")
    return {lines[mark["line"]].strip(): mark["state"] for mark in last["lines"]}


def results(editor):
    """The state of each generated test, by its id."""
    controllers = editor.request("autotest/controllers")
    tests = [test for each in controllers for endpoint in each["endpoints"] for test in endpoint["tests"]]
    return {test["id"]: test["state"] for test in tests}


def failing(editor):
    return {test.partition("#")[2] for test, state in results(editor).items() if state == "failed"}


def after_run(editor, change):
    """Makes a change that starts a run of tests, and waits for its end. Gives the classes that ran."""
    editor.until_idle()
    seen = len(editor.sent("$/progress"))
    change()

    def reports():
        return [each["value"] for each in editor.sent("$/progress")[seen:]]

    editor.until(lambda: any(each.get("title") == "Testing your changes" for each in reports()))
    editor.until_idle()
    return {each.get("message", "").partition("Running: ")[2] for each in reports()} - {""}


def save_edit(editor, path, old, new):
    if path not in editor.buffers:
        editor.open(path)
    editor.replace(path, old, new)
    return after_run(editor, lambda: editor.save(path))


def add_golden_tests(root, name):
    """Gives a copy of a sample or fixture the tests that an audit writes for it."""
    for golden in (GOLDEN / name).rglob("*.java"):
        package = re.search(r"^package (\S+);", golden.read_text(), re.MULTILINE)[1]
        folder = root / golden.parent.relative_to(GOLDEN / name) / "src/test/java" / package.replace(".", "/")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(golden, folder)


def messages(editor):
    return [each["message"] for each in editor.sent("window/showMessage")]


def act(editor, path, text, title):
    [action] = [action for name, action in actions_at(editor, path, text).items() if name.startswith(title)]
    return editor.run(action)


def configure(editor, **settings):
    editor.notify("workspace/didChangeConfiguration", settings={"autotest": {"verify": False, **settings}})


def cancel_progress(editor, title):
    begun = [each["token"] for each in editor.sent("$/progress") if each["value"].get("title", "").startswith(title)]
    editor.notify("window/workDoneProgress/cancel", token=begun[-1])


def jvms(editor):
    found = []
    for child in psutil.Process(editor.process.pid).children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] if child.name() == "java" else []
    return found


def assert_all_end(processes):
    _, alive = psutil.wait_procs(processes, timeout=30)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def files_changed(editor, *paths):
    editor.notify("workspace/didChangeWatchedFiles", changes=[{"uri": path.as_uri(), "type": 2} for path in paths])
