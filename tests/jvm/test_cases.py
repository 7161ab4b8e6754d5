"""Cases in a real worker, with the sample shop's context open."""

import pytest

from autotest.build.opener import open_build
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.graph.endpoints.selection import select_endpoints
from autotest.jvm.protocol import CallKey, Snapshot
from autotest.search.core.case import Case
from autotest.search.example_ids import example_id
from autotest.workspace.indexing import index_project
from tests.search.shop import with_values

pytestmark = pytest.mark.jvm

FIND_PRODUCT = CallKey("productRepository", "findById(java.lang.Object)")


@pytest.fixture(scope="module")
def runner(copy_project):
    project = copy_project("samples/demo-springboot")
    graph = index_project(project)
    [endpoint] = select_endpoints(graph.endpoints, ["POST /products/{id}/deliveries"])
    with (
        open_build(project) as build,
        ModuleSession(build.compile(["."])["."], build.tool_jars, GenerationOptions()) as session,
    ):
        yield session.search_of(graph, endpoint.controller).search_of(endpoint).runner


def test_a_run_in_detail_shows_the_calls_of_mocks_with_their_arguments(runner):
    trial = runner.run(with_values(runner, Case(), role="ROLE_ADMIN"), in_detail=True)
    assert trial.is_success
    assert trial.calls_in_handler[0] == FIND_PRODUCT
    assert trial.observation.arguments[0] == (Snapshot("java.lang.Long", text=str(example_id("productId"))),)


def test_each_step_gets_a_response_and_only_the_last_is_measured(runner):
    allowed = with_values(runner, Case(), role="ROLE_ADMIN")
    first = runner.run(allowed)
    refused = runner.run(with_values(runner, Case(), role="ROLE_GUEST"))
    flow = runner.run(Case(refused.case, earlier_steps=runner.steps(allowed)))
    assert [response.status for response in flow.observation.responses] == [200, 403]
    assert (flow.has_entered, flow.bits) == (False, refused.bits)
    assert (flow.calls_before_handler, flow.calls_in_handler) == (first.calls, [])
