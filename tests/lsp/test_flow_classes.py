"""The editor knows flow classes and their support classes from their text. No JVM starts."""

import pytest

from benchmarks.lsp_client import Editor
from tests.lsp.shop import ORDER_TESTS, ORDERS, lenses_at

FLOWS = ORDER_TESTS.replace("Generated", "FlowGenerated")
STEPS = "src/test/java/com/example/shop/generated/FlowSteps.java"
CANCEL = '@PostMapping("/{id}/cancel")'
TEST_CLASS = """package com.example.shop.order.generated;

class OrderController%sGeneratedTest {
    @Test
    @DisplayName("%s answers 200")
    void %s_returnsOk() {
    }
}
"""
STEPS_CLASS = """package com.example.shop.generated;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import org.springframework.test.web.servlet.MockMvc;

public class FlowSteps {
    void cancel(MockMvc mvc) throws Exception {
        mvc.perform(post("/orders/1/cancel"));
    }
}
"""


@pytest.fixture(scope="module")
def opened(copy_project):
    root = copy_project("samples/demo-springboot")
    files = {
        FLOWS: TEST_CLASS % ("Flow", "POST /orders/{id}/cancel", "cancel"),
        ORDER_TESTS: TEST_CLASS % ("", "GET /orders/{id}/instalments", "instalments"),
        STEPS: STEPS_CLASS,
    }
    for file, text in files.items():
        (root / file).parent.mkdir(parents=True, exist_ok=True)
        (root / file).write_text(text)
    with Editor([root]) as editor:
        for file in (ORDERS, FLOWS):
            editor.open(root / file)
        yield editor, root


def test_the_lens_counts_a_flow_and_not_its_steps(opened):
    editor, root = opened
    assert list(lenses_at(editor, root / ORDERS, CANCEL)) == ["1 test, 1 not run", "Generate tests", "Run"]


def test_the_tree_lists_flows_beside_mocked_tests(opened):
    editor, root = opened
    controllers = editor.request("autotest/controllers")
    ids = {test["id"] for each in controllers for endpoint in each["endpoints"] for test in endpoint["tests"]}
    assert ids == {f"{root / FLOWS}#cancel_returnsOk", f"{root / ORDER_TESTS}#instalments_returnsOk"}


def test_a_flow_leads_to_its_own_handler_only(opened):
    editor, root = opened
    position = editor.at(root / FLOWS, "answers 200")
    (place,) = editor.request(
        "textDocument/definition", textDocument={"uri": (root / FLOWS).as_uri()}, position=position
    )
    assert " cancel(" in editor.buffers[root / ORDERS].split("\n")[place["range"]["start"]["line"]]
