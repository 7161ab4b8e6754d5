import pytest

from autotest.graph.endpoints.selection import select_endpoints
from autotest.llm.budget import Section, estimate_tokens
from autotest.llm.context import EndpointContext, gaps_of
from autotest.llm.prompts import analysis_files, cases_in, java_prompt
from autotest.system.redaction import Redactor
from autotest.workspace.indexing import index_project

SERVICE = "src/main/java/com/example/shop/order/OrderService.java"


@pytest.fixture(scope="module")
def graph(copy_project):
    return index_project(copy_project("samples/demo-springboot"))


def line_with(graph, text):
    return SERVICE, next(n for n, line in enumerate(graph.source_of(SERVICE).split("\n"), 1) if text in line)


def test_shows_the_way_to_the_gap_first_and_marks_it(graph):
    [endpoint] = select_endpoints(graph.endpoints, ["POST /orders/{id}/cancel"])
    gap, elsewhere = line_with(graph, "was cancelled"), line_with(graph, "first order only")
    assert gaps_of(graph, endpoint, {gap, elsewhere}) == {gap}
    path = EndpointContext(graph, endpoint, {gap}).path()
    assert [each.title for each in path] == [
        "OrderController.cancel",
        "OrderService.cancel",
        "OrderService.requireOpen",
    ]
    assert 'was cancelled");  // NOT COVERED' in path[-1].body


def test_the_context_has_types_constraints_advice_and_style_and_no_secret(graph):
    files = analysis_files(graph, graph.endpoints, Redactor(["WELCOME10"]))
    assert len(files) == 2 * len(graph.endpoints)
    for name in ("model/OrderController-POST-orders.context.md", "model/OrderController-POST-orders.prompt.md"):
        for expected in ("record NewOrder", "@NotNull", "enum OrderStatus", "@ExceptionHandler", "for its style"):
            assert expected in files[name]
        assert "WELCOME10" not in files[name] and "[redacted]" in files[name]


@pytest.mark.parametrize("tokens", [300, 800, 2000])
def test_a_prompt_keeps_to_its_budget(graph, tokens):
    [endpoint] = select_endpoints(graph.endpoints, ["POST /orders"])
    messages = java_prompt(endpoint, EndpointContext(graph, endpoint), "", "").messages(tokens, Redactor())
    assert tokens / 2 < sum(estimate_tokens(message.text) for message in messages) <= tokens
    assert "OrderController.place" in messages[1].text


def test_project_text_cannot_end_its_fence():
    assert str(Section("A", "/* ``` */")) == "## A\n````java\n/* ``` */\n````"


@pytest.mark.parametrize("reply", ['{"cases": [{"a": 1}, {"a": 1}, {}, 2]}', 'So:\n```\n[{"a": 1}]\n```', '{"a": 1}'])
def test_reads_cases_in_the_shapes_that_models_use(reply):
    assert cases_in(reply) == [{"a": 1}]
