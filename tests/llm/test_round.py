"""The model round's questions and judgements, with an endpoint that is played in Python."""

import json
from dataclasses import replace
from types import SimpleNamespace

from autotest.audit.model.counting import with_model_tests
from autotest.audit.model.covered import Covered
from autotest.audit.model.round import ModelRound
from autotest.engine.proposals import count_written, nearest_case, read_case
from autotest.engine.session import WorkerTestRun
from autotest.jvm.protocol import Coverage, Probes
from autotest.llm.context import BRANCH_MARK, EndpointContext
from autotest.llm.junit_source import helpers_used
from autotest.model.results import EndpointResult
from autotest.system.redaction import Redactor
from tests.catalogs.recordings import recorded
from tests.llm.scripted_server import says
from tests.search.fakes import JavaException, explored, fake_runner

SERVICE = "src/main/java/com/example/shop/order/OrderService.java"
CANCEL = "POST /orders/{id}/cancel"


def line_with(text):
    lines = recorded("shop").graph.source_of(SERVICE).split("\n")
    return SERVICE, next(number for number, line in enumerate(lines, 1) if text in line)


def played_session(handler):
    explorer = explored(fake_runner("shop", CANCEL, handler))
    return SimpleNamespace(
        nearest_case=lambda graph, endpoint: replace(nearest_case(explorer), lines_run=frozenset()),
        try_case=lambda graph, endpoint, changes, start: explorer.offer(read_case(explorer.runner, changes, start)),
    )


def test_cases_are_asked_for_again_once_they_have_reached_a_mock(server, home):
    def cancel(run, id: int):
        if run.branch(id != 730_551):
            raise JavaException("com.example.shop.error.NotFoundException", status=404)
        run.mock("orderRepository.findById", id)

    server.script = [says(json.dumps({"cases": [{"path.id": 730_551}, {"nothing": 1}]})), says('{"cases": []}')]
    shop, events = recorded("shop"), []
    model = ModelRound(server.settings(), Redactor(), events.append)

    model.propose_cases(played_session(cancel), shop.graph, [shop.endpoint(CANCEL)], {line_with("was cancelled")})

    assert len(server.requests) == 2 and "orderRepository.findById.status" not in server.prompt(0)
    assert '"orderRepository.findById.status": "PLACED"' in server.prompt(1) and '"path.id": 730551' in server.prompt(1)
    assert any("no input named 'nothing'" in getattr(event, "message", "") for event in events)


def test_a_line_that_ran_is_marked_as_lacking_a_branch_and_other_paths_types_are_left_out():
    shop, gap = recorded("shop"), line_with("was cancelled")
    context = EndpointContext(shop.graph, shop.endpoint(CANCEL), {gap}, lines_run={gap})

    assert BRANCH_MARK in context.path()[-1].body
    titles = [section.title.rpartition(".")[2] for section in context.surroundings()]
    assert "OrderStatus" in titles and "NewOrder" not in titles


def test_the_prompt_gets_the_factories_that_the_tests_use():
    support = "class F { static A anA() { return new A(aB()); } static B aB() { return b(7); } static C aC() {} }"
    shown = helpers_used(support, "class T { void t() { use(anA()); } }")
    assert "new A(aB())" in shown and "b(7)" in shown and "aC" not in shown


def run_with(probes):
    coverage = Coverage({"shop.Rates": Probes(probes, 4)}, lines={"shop.Rates": (5,)})
    line = frozenset({("shop/Rates.java", 5)})
    return WorkerTestRun(covered_lines=line, coverage=coverage, lines_with_missed_branch=line)


def test_a_test_that_adds_only_a_branch_is_a_gain():
    covered, gaps = Covered(), {("shop/Rates.java", 5)}
    covered.add(run_with(0b01))
    assert covered.whole_lines == set()
    assert covered.gains_from(run_with(0b10), gaps) and not covered.gains_from(run_with(0b01), gaps)


def test_only_cases_that_became_tests_are_counted():
    assert count_written(gains=[0b0010, 0b0100, 0b1000], tests=[0b0001, 0b0111]) == 1


def test_a_models_tests_count_for_their_endpoint():
    folder = "src/test/java/com/example/shop/order/generated"
    source = "package com.example.shop.order.generated; class A { @Test void refuses() {} }"
    files = {f"{folder}/OrderController{name}ModelGeneratedTest.java": source for name in ("Cancel", "Ship")}

    result = with_model_tests(EndpointResult(recorded("shop").endpoint(CANCEL), "tested"), files)

    assert [test.method for test in result.tests] == ["refuses"]
