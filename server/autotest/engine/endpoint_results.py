"""Says how far each endpoint got, once its controller's test class is written."""

from collections.abc import Sequence
from dataclasses import dataclass

from autotest.engine.controller_search import ControllerSearch
from autotest.engine.reasons import dropped_test, outcome_varies, why_not_tested
from autotest.engine.test_files import MergedTests, TestFiles
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.results import EndpointResult, WrittenTest
from autotest.render.junit.stored_names import endpoint_of, names_a_success
from autotest.render.junit.test_method import NamedScenario
from autotest.search.core.case import Case
from autotest.search.mocks.spy_stubs import has_mocked_service, has_spy_stub


@dataclass(frozen=True, slots=True)
class EndpointResults:
    """Joins a controller's search with its test class. `written` also holds the passing tests of earlier runs."""

    graph: ProjectGraph
    search: ControllerSearch
    generated: Sequence[NamedScenario]
    files: TestFiles
    written: MergedTests

    def result_of(self, endpoint: Endpoint) -> EndpointResult:
        context = self.search.selected.plan.label
        limits = self.search.selected.plan.limits
        if endpoint in self.search.failures:
            return EndpointResult(endpoint, "blocked", context, self.search.failures[endpoint], limits=limits)

        tests = self._tests_of(endpoint)
        search = self.search.search_of(endpoint)
        usual = search.selector.usual
        example = search.runner.request.build(usual.case if usual else Case()).as_example()
        if any(test.is_success for test in tests):
            if usual and has_spy_stub(search.runner, usual):
                context += "-stubbed"
                limits += ("service-stubbed",)
            elif usual and has_mocked_service(search.runner, usual):
                limits += ("service-stubbed",)
            return EndpointResult(endpoint, "tested", context, None, tests, example, limits)

        trials = list(search.runner.tried.values())
        successes = [trial for trial in trials if trial.is_success]
        reason = why_not_tested(self.graph, search.runner, successes or trials)
        own = (
            test for test in self.generated if test.scenario.endpoint == endpoint and test.scenario.outcome.is_success
        )
        if problem := next(filter(None, (self.files.dropped.get(test.name) for test in own)), ""):
            reason = dropped_test(problem)
        if usual and (influences := search.runner.upset_by.get(usual.case)):
            reason = outcome_varies(influences)
        return EndpointResult(endpoint, "partial" if tests else "blocked", context, reason, tests, example, limits)

    def _tests_of(self, endpoint: Endpoint) -> tuple[WrittenTest, ...]:
        succeeds = {test.name: test.scenario.outcome.is_success for test in self.generated}
        tests = []
        for test in self.written.tests:
            if endpoint_of(test, self.search.endpoints, self.search.stems) == endpoint:
                # Of a test from an earlier run, only the name tells what it expects.
                is_success = succeeds.get(test.name, names_a_success(test.name))
                tests.append(WrittenTest(self.files.class_name, test.name, self.files.file, is_success))
        return tuple(tests)
