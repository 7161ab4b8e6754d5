"""One editing session on the sample, with the real worker and Maven. Each test carries on where the last stopped."""

import subprocess

import psutil
import pytest

from benchmarks.lsp_client import Editor, Refused
from tests.audit.commands import AUTOTEST, REPORT, autotest, snapshot
from tests.llm.scripted_server import KEY, ScriptedServer, calls, says
from tests.lsp.shop import (
    HINT,
    INFORMATION,
    ORDER_SERVICE,
    ORDER_TESTS,
    ORDERS,
    PRICING,
    PRODUCTS,
    WARNING,
    act,
    assert_all_end,
    cancel_progress,
    configure,
    jvms,
    lenses_at,
    marks,
    messages,
    shown,
)

pytestmark = pytest.mark.jvm

CANCEL = '@PostMapping("/{id}/cancel")'
INSTALMENTS = '@GetMapping("/{id}/instalments")'
SHIPPED = 'throw new ConflictException("Order " + order.getId() + " has already shipped");'
CONDITION, THROW = "if (order.getQuantity() == 731) {", 'throw new ConflictException("Too large");'
DIVISION = "return new InstalmentPlan("


@pytest.fixture(scope="module")
def root(copy_project):
    return copy_project("samples/demo-springboot")


@pytest.fixture(scope="module")
def editor(root):
    with Editor([root], {"settings": {"warmUp": True, "verify": False}}, env={"AUTOTEST_LLM_KEY": KEY}) as editor:
        for file in (ORDERS, ORDER_SERVICE, PRICING):
            editor.open(root / file)
        yield editor


def listed_tests(editor):
    controllers = editor.request("autotest/controllers")
    return [test for controller in controllers for endpoint in controller["endpoints"] for test in endpoint["tests"]]


def test_tests_arrive_as_an_edit_from_the_unsaved_text(editor, root):
    editor.until(lambda: "Warming up" in editor.status().get("work", ()))
    editor.replace(root / ORDER_SERVICE, " was cancelled", " is void")
    answer = act(editor, root / ORDERS, CANCEL, "Generate tests for POST")

    tests = root / ORDER_TESTS
    assert len(answer["tests"]) >= 4
    assert " is void" in editor.buffers[tests]
    assert tests.read_bytes() == b""
    assert tests.as_uri() in editor.sent("autotest/save")[-1]["uris"]
    opened = editor.sent("window/showDocument")[-1]
    first_name = answer["tests"][0].partition("#")[2]
    assert (opened["uri"], opened["selection"]["start"]) == (tests.as_uri(), editor.at(tests, f"void {first_name}("))
    editor.until(lambda: CANCEL not in shown(editor, root / ORDERS, "untested-endpoint"))
    assert "curl" in editor.ask_at("textDocument/hover", root / ORDERS, CANCEL)["contents"]["value"]
    assert len(editor.ask_at("textDocument/definition", root / ORDERS, CANCEL)) == len(answer["tests"])
    assert {each["value"]["kind"] for each in editor.sent("$/progress")} == {"begin", "report", "end"}


def test_a_crash_is_a_warning_at_its_line_and_the_users_edit_is_kept(editor, root):
    editor.replace(root / ORDER_TESTS, "throws Exception {", "throws Exception { // mine")
    act(editor, root / ORDERS, INSTALMENTS, "Generate tests for GET")

    assert "// mine" in editor.buffers[root / ORDER_TESTS]
    assert (root / ORDER_TESTS).as_uri() not in editor.sent("autotest/save")[-1]["uris"]
    [(line, finding)] = shown(editor, root / PRICING, "server-error").items()
    assert line.startswith(DIVISION)
    assert finding["severity"] == WARNING
    assert "months=0" in finding["message"]


def test_changed_behaviour_is_shown_and_can_be_accepted(editor, root):
    editor.replace(root / ORDER_SERVICE, " is void", " was cancelled")
    assert "failed" in editor.run(lenses_at(editor, root / ORDERS, CANCEL)["Run"]).values()
    assert list(shown(editor, root / ORDERS, "changed-behaviour")) == [CANCEL]
    [failing] = shown(editor, root / ORDER_TESTS, "changed-behaviour").values()
    assert "is void" in failing["message"]

    act(editor, root / ORDERS, CANCEL, "Accept the changed behaviour")
    assert " is void" not in editor.buffers[root / ORDER_TESTS]
    assert shown(editor, root / ORDERS, "changed-behaviour") == {}


def test_code_that_does_not_compile_is_named(editor, root):
    editor.replace(root / PRICING, "int percentOff", "integer percentOff")
    assert act(editor, root / ORDERS, CANCEL, "Generate tests for POST") is None
    assert "Pricing.java" in messages(editor)[-1]
    editor.replace(root / PRICING, "integer percentOff", "int percentOff")


@pytest.mark.parametrize(("end", "answer"), [("kill", "Maven"), ("cancel", "Cancelled")])
def test_a_maven_that_is_killed_or_cancelled_from_its_progress_bar_leaves_the_worker(editor, end, answer):
    editor.until_idle()
    workers = jvms(editor)
    request = editor.start("autotest/runTests", ids=[test["id"] for test in listed_tests(editor)], coverage=True)
    maven = editor.until(lambda: [jvm for jvm in jvms(editor) if jvm not in workers])[0]
    if end == "kill":
        maven.kill()
    else:
        cancel_progress(editor, "Running tests")
    with pytest.raises(Refused, match=answer):
        editor.answer(request)
    assert jvms(editor) == workers


def test_after_a_killed_worker_tests_arrive_and_maven_measures_them(editor, root):
    workers, service = jvms(editor), root / ORDER_SERVICE
    for worker in workers:
        worker.kill()
    editor.until(lambda: all(each.status() == psutil.STATUS_ZOMBIE and each.num_threads() == 1 for each in workers))
    editor.replace(service, "productService.returnToStock", f"{CONDITION}\n{THROW}\n}}\nproductService.returnToStock")
    configure(editor, verify=True, measureOwnTests=True)
    assert act(editor, root / ORDERS, '@PostMapping("/{id}/ship")', "Generate tests for POST")["tests"]
    editor.until(lambda: marks(editor, service).get(THROW))
    editor.until_idle()
    configure(editor)

    assert [marks(editor, service)[line] for line in (CONDITION, THROW, SHIPPED)] == ["partial", "uncovered", "covered"]
    assert shown(editor, service, "partial-branch")[CONDITION]["message"] == (
        "`order.getQuantity() == 731` is never true. Reached by POST /orders/{id}/cancel."
    )
    assert shown(editor, service, "uncovered-lines")[THROW]["severity"] == HINT


def test_the_users_own_tests_count_when_asked_to(editor, root):
    editor.open(root / PRODUCTS)
    lines = marks(editor, root / PRODUCTS)
    assert (lines["return productService.get(id);"], lines["productService.delete(id);"]) == ("covered", "uncovered")


def test_the_quick_fix_covers_the_branch(editor, root):
    assert len(act(editor, root / ORDER_SERVICE, CONDITION, "Cover this branch")["tests"]) == 1
    assert "731" in editor.buffers[root / ORDER_TESTS]
    editor.execute("autotest.cancel")


def test_marks_follow_edits_and_turn_stale_by_method(editor, root):
    service, statement = (
        root / ORDER_SERVICE,
        "productService.returnToStock(order.getProductId(), order.getQuantity());",
    )
    editor.replace(service, "@Service\n", "// One more line.\n@Service\n")
    assert marks(editor, service)[statement] == "covered"
    editor.replace(service, "== 731", "== 732")
    assert (marks(editor, service)[statement], marks(editor, service)[SHIPPED]) == ("stale", "covered")
    assert any(title.endswith("(stale)") for title in lenses_at(editor, root / ORDERS, CANCEL))
    editor.replace(service, "== 732", "== 731")
    assert marks(editor, service)[statement] == "covered"


def test_the_models_fix_is_offered_and_arrives_unsaved(editor, root):
    pricing = root / PRICING
    act(editor, pricing, DIVISION, "Ask the model")
    assert "autotest.allowModelExecution" in messages(editor)[-1]

    for path in list(editor.buffers):
        editor.save(path)
    fixed = pricing.read_text().replace("months < 0", "months < 1")
    with ScriptedServer() as model:
        model.script = [calls("write_file", path=PRICING, content=fixed), says("Done.")]
        configure(editor, modelUrl=model.url, allowModelExecution=True)
        editor.choose = lambda actions: actions[0]
        act(editor, pricing, DIVISION, "Ask the model")
        assert model.headers[0]["Authorization"] == f"Bearer {KEY}"
    configure(editor)
    assert editor.buffers[pricing] == fixed != pricing.read_text()
    [finding] = shown(editor, pricing, "server-error").values()
    assert "not been tried again" in finding["message"]


def test_endpoints_that_never_succeed_say_why(editor, root):
    products, refuses, exits = root / PRODUCTS, '@GetMapping("/refuses")', '@GetMapping("/exits")'
    handlers = f"""{refuses}
        public void refuses() {{ throw new com.example.shop.error.ConflictException("No"); }}
        {exits}
        public void exits() {{ System.exit(1); }}
        """
    editor.replace(products, "@DeleteMapping", handlers + "@DeleteMapping")
    assert act(editor, products, exits, "Generate tests for GET")["files"] == []
    act(editor, products, refuses, "Generate tests for GET")

    assert "[only-refusals]" in shown(editor, products, "partial-endpoint")[refuses]["message"]
    blocked = shown(editor, products, "blocked-endpoint")[exits]
    assert (blocked["severity"], "[guard-stopped]" in blocked["message"]) == (INFORMATION, True)
    editor.replace(products, "System.exit(1);", "")
    assert shown(editor, products, "blocked-endpoint")[exits]["message"].startswith("Stale")
    for path in [path for path in editor.buffers if path.name.startswith("ProductController")]:
        editor.close(path)


def test_two_audits_beside_the_editor_lose_no_test_and_the_next_run_works(editor, root):
    """All three add to the same class. An audit that finds it changed must hold its tests back."""
    before = snapshot(root)
    labels = ["--api=GET /orders", "--api=GET /orders/{id}"]
    quick = ["--generate-only", "--max-iterations=1"]
    audits = [subprocess.Popen([*AUTOTEST, root, label, *quick], stderr=subprocess.PIPE, text=True) for label in labels]
    try:
        assert any(line.startswith("Searching") for line in audits[0].stderr)
        added = act(editor, root / ORDERS, "public ResponseEntity<Order> place(", "Generate tests for POST")["tests"]
        for path in [path for path in editor.buffers if path.parent.name == "generated"]:
            editor.save(path)
        said = [audit.communicate(timeout=600)[1] for audit in audits]
    finally:
        for audit in audits:
            audit.kill()
    assert [audit.returncode for audit in audits] == [0, 0], said

    editor.close(root / ORDER_TESTS)
    assert autotest(root, *labels, *quick).returncode == 0
    text = (root / ORDER_TESTS).read_text()
    assert added
    assert all(part in text for part in ("// mine", "GET /orders ", "GET /orders/{id} ", added[0].partition("#")[2]))
    ids = [test["id"] for test in listed_tests(editor)]
    assert [outcome["passed"] for outcome in editor.request("autotest/runTests", ids=ids, coverage=False)] == [
        True
    ] * len(ids)
    changed = {file for file, _ in before.items() ^ snapshot(root).items() if not file.startswith(REPORT)}
    assert all("/generated/" in file and file.endswith(".java") for file in changed)


def test_an_idle_worker_ends(editor):
    assert jvms(editor)
    configure(editor, idleMinutes=0.001)
    editor.until(lambda: not jvms(editor))
    configure(editor)


def test_killing_the_server_leaves_no_process_and_coverage_is_there_after_a_restart(editor, root):
    editor.start("workspace/executeCommand", command="autotest.auditModule", arguments=[{}])
    editor.until(lambda: jvms(editor))
    children = psutil.Process(editor.process.pid).children(recursive=True)
    editor.process.kill()
    assert_all_end(children)

    with Editor([root]) as restarted:
        restarted.open(root / ORDER_SERVICE)
        assert marks(restarted, root / ORDER_SERVICE)[SHIPPED] == "covered"
        restarted.until(lambda: restarted.diagnostics.get(root / PRICING))
        assert jvms(restarted) == []
