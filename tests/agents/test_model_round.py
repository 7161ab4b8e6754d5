"""An audit with a scripted model, and everything else real."""

import pytest

from autotest.audit.model.round import ModelRound
from autotest.build.opener import open_build
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.graph.endpoints.selection import select_endpoints
from autotest.llm.junit_source import names_of_tests
from autotest.system.redaction import Redactor
from autotest.workspace.indexing import index_project
from tests.audit.commands import REPORT
from tests.llm.scripted_server import KEY, refuses, says

pytestmark = pytest.mark.jvm

GENERATED = "src/test/java/com/example/shop/voucher/generated"


def test_a_proposed_case_becomes_an_ordinary_test(audited_with_model):
    assert "Test generation: LLM (model=gpt-4o-mini)" in audited_with_model.log
    generated = (audited_with_model.root / GENERATED / "VoucherControllerGeneratedTest.java").read_text()
    assert "GOLD-7731" in generated and '"gold"' in generated
    model = audited_with_model.report["model"]
    assert (model["cases_proposed"], model["cases_kept"], model["failure"]) == (3, 1, None)
    assert model["prompt_tokens"] == 100 * model["calls"] > 0


def test_only_the_java_test_that_passes_asserts_and_adds_coverage_is_kept(audited_with_model):
    kept = (audited_with_model.root / GENERATED / "VoucherControllerCheckModelGeneratedTest.java").read_text()
    assert kept.count("@Test ") == 1 and "answersSilver" in kept
    report = audited_with_model.report
    assert report["tests"]["failed"] == 0
    lines = report["coverage"]["reachable"]["lines"]
    assert lines["covered"] == lines["total"]


def test_the_model_is_asked_about_what_is_left_and_told_what_was_wrong(audited_with_model):
    talk = (
        audited_with_model.root / REPORT / "model/VoucherController-GET-products-vouchers-code.tests.md"
    ).read_text()
    assert 'return "silver";  // NOT COVERED' in talk and 'return "gold";\n' in talk
    assert "System.getenv\nSend the whole" in talk and "cannot find symbol" in talk


def test_the_key_is_in_no_file_and_no_log(audited_with_model, private_cache):
    files = [path for top in (audited_with_model.root, private_cache) for path in top.rglob("*") if path.is_file()]
    assert KEY not in audited_with_model.log
    assert [path for path in files if KEY.encode() in path.read_bytes()] == []


def test_without_permission_java_is_only_written_out_and_a_failing_model_is_left_behind(audited_with_model, server):
    root, events = audited_with_model.root, []
    graph = index_project(root)
    endpoints = select_endpoints(graph.endpoints, ["GET /orders/{id}/instalments", "POST /orders/{id}/ship"])
    service = graph.file_of("com.example.shop.order.OrderService")
    ship = next(method for method in graph.reachable_methods(endpoints[1]) if method.file == service)
    gaps = {(service, ship.first_line + 1)}
    written = (path for path in (root / "src/test/java").rglob("*.java") if "generated" in path.parts)
    files = {path.relative_to(root).as_posix(): path.read_text() for path in written}
    test = "```java\nclass A { @Test void ships() { assertEquals(1, doesNotEvenCompile()); } }\n```"
    server.script = [refuses(400, "context_length_exceeded"), says(test), refuses(401, f"bad key {KEY}")]
    model = ModelRound(server.settings(context_tokens=2000), Redactor(), events.append)

    with (
        open_build(root) as build,
        ModuleSession(build.compile(["."])["."], build.tool_jars, GenerationOptions()) as jvm,
    ):
        assert model.propose_tests(jvm, graph, endpoints, gaps, files) == {}
        model.propose_cases(jvm, graph, endpoints, gaps)
        model.propose_cases(jvm, graph, endpoints, {(service, ship.first_line + 2)})

    assert len(server.requests) == 3 and len(server.prompt(1)) < len(server.prompt(0)) * 0.6
    assert "void ships()" in model.review_files["model/OrderControllerShipModelGeneratedTest.java.txt"]
    assert model.summary()["tests_for_review"] == 1 and "HTTP 401" in model.summary()["failure"]
    assert "Going on without the model" in events[-1].message and KEY not in events[-1].message


def test_the_counts_are_those_of_the_files_and_each_dropped_test_has_its_reason(audited_with_model):
    files = (audited_with_model.root / GENERATED).glob("*.java")
    [endpoint] = [each for each in audited_with_model.report["endpoints"] if "vouchers" in each["path"]]
    assert endpoint["tests"] == sum(len(names_of_tests(file.read_text())) for file in files)
    for reason in ("it fails", "it covers no line or branch that is missing", "it does not pass every time"):
        assert f"is dropped: {reason}" in audited_with_model.log
