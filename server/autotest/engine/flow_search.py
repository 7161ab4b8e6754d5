"""Searches the flows of one module in its running application, and turns them into test files and findings."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autotest.engine.application import Application
from autotest.engine.containment import recording_failure, skipping_failure
from autotest.engine.context_starter import is_generated_code
from autotest.engine.flow_findings import flow_finding, refuted_by
from autotest.engine.lost_refusals import access_findings
from autotest.engine.reasons import outcome_varies, why_not_tested
from autotest.engine.repair.repairing import ClassRepair
from autotest.engine.repair.writing import write_repaired
from autotest.engine.test_files import MergedTests, TestFiles, TestTarget
from autotest.engine.test_language import flow_writer_for
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.events import Listener, Progressed
from autotest.model.java_types import simple_name
from autotest.model.results import EndpointResult, Generation, Reason, WrittenTest
from autotest.model.test_naming import TestNaming
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.junit.names import display_name, method_stem, test_name
from autotest.render.junit.sharing import with_sharing
from autotest.render.junit.stored_names import endpoint_of, names_a_success
from autotest.render.junit.test_method import NamedScenario
from autotest.render.source_style import SourceStyle
from autotest.search.core.budget import Stage
from autotest.search.core.case import Case
from autotest.search.core.context import SearchContext
from autotest.search.flows.access import AccessCases
from autotest.search.flows.discovery import Discovery
from autotest.search.flows.endpoint_search import FlowSearch
from autotest.search.flows.literals import FlowLiterals
from autotest.search.flows.recording import Recorder
from autotest.search.flows.runner import Flows
from autotest.search.flows.writing import Writer


@dataclass(frozen=True, slots=True, kw_only=True)
class FlowRequest:
    """What one `generate_flows` call asks for."""

    read_file: Callable[[str], str | None]
    update: bool
    repairs: bool = False
    seed: int
    seconds_per_endpoint: float | None


class ModuleFlows:
    """It is valid until the classes are reloaded. `endpoints` are all of the module's, in reading order."""

    def __init__(
        self,
        application: Application,
        graph: ProjectGraph,
        endpoints: Sequence[Endpoint],
        holds_secret: Callable[[str], bool],
        style: SourceStyle,
        listener: Listener,
    ) -> None:
        self.endpoints = endpoints
        self._application = application
        self._graph = graph
        self._style = style
        self._listener = listener
        live, module = application.live, application.module
        context = SearchContext(live, module, application.plan, None, functools.partial(is_generated_code, graph))
        self._flows = Flows(context, application)
        self._classes = FlowClassWriter(module.dialect, application.plan, live.build.encoding, application.package)
        literals = FlowLiterals(self._flows, holds_secret, live.build.root)
        self._writer = Writer(self._flows, literals, self._classes.caller_class)
        self._failures: dict[Endpoint, Reason] = {}
        self._discover()

    def generate(self, wanted: Sequence[Endpoint], request: FlowRequest) -> Generation:
        generation = Generation()
        for controller, own in itertools.groupby(wanted, lambda endpoint: endpoint.controller):
            self._add_controller(generation, controller, list(own), request)
        if generation.files:
            generation.files |= self._application.merged_files
        return generation

    def _discover(self) -> None:
        def contained(endpoint: Endpoint, work: Callable[[], None]) -> None:
            self._listener(Progressed("Finding out how to create data", endpoint.label))
            with recording_failure(self._failures, endpoint):
                work()

        runners = []
        for endpoint in self.endpoints:
            with recording_failure(self._failures, endpoint):
                runners.append(self._flows.runner(endpoint))
        self._listener(Progressed("Finding out how to sign in"))
        Discovery(self._flows, runners, contained).run()

    @functools.cached_property
    def _access(self) -> dict[Endpoint, AccessCases]:
        """Of every endpoint that succeeds, since a finding compares an endpoint with the others."""
        access = {}
        for endpoint in (each for each in self.endpoints if each in self._flows.world.succeeding):
            with skipping_failure(endpoint):
                access[endpoint] = AccessCases(self._flows, endpoint)
        return access

    def _add_controller(
        self, generation: Generation, controller: str, wanted: list[Endpoint], request: FlowRequest
    ) -> None:
        siblings = [each for each in self.endpoints if each.controller == controller]
        stems = {endpoint: method_stem(endpoint, siblings) for endpoint in siblings}
        class_name = TestNaming(controller).flow_class
        failures = dict(self._failures)
        searches: dict[Endpoint, FlowSearch] = {}
        tests: dict[str, NamedScenario] = {}
        covered = 0
        for endpoint in (each for each in wanted if each not in failures):
            self._listener(Progressed("Searching flows", endpoint.label))
            with recording_failure(failures, endpoint):
                search = FlowSearch(self._access.get(endpoint) or AccessCases(self._flows, endpoint), request.seed)
                search.search(covered, request.seconds_per_endpoint)
                with search.runner.budget.during(Stage.REPLAYING):
                    scenarios = Recorder(search.runner, self._writer).record(search.chosen)
                for scenario in scenarios:
                    covered |= scenario.bits
                    if name := test_name(stems[endpoint], scenario, tests):
                        tests[name] = NamedScenario(name, display_name(scenario), scenario)
                searches[endpoint] = search
                self._add_findings(generation, search, stems[endpoint], class_name)

        self._listener(Progressed("Checking the flows", simple_name(controller)))
        live, catalog = self._application.live, self._application.module.catalog
        classes = flow_writer_for(self._classes, live.build, catalog, controller, request.read_file)
        target = TestTarget(live, self._flows.context, classes, class_name)
        files = TestFiles(target, lambda name: generation.files.get(name) or request.read_file(name), self._style)
        owner_of = functools.partial(endpoint_of, endpoints=siblings, stems=stems)

        def write(into: TestFiles) -> MergedTests:
            shared = with_sharing(tests.values(), stems, joins_tables=self._classes.dialect.has_tables)
            return into.write(shared, owner_of, wanted, request.update)

        repair = ClassRepair(files, self._graph, siblings, owner_of)
        written = write_repaired(repair, files, write) if request.repairs else write(files)
        self._flows.last_sender = None  # the tests have reset the mocks
        self._add_written(generation, written)
        for endpoint in wanted:
            own = [
                WrittenTest(class_name, test.name, files.file, _is_success(test.name, tests))
                for test in written.tests
                if owner_of(test) == endpoint
            ]
            generation.endpoints.append(self._result(endpoint, tuple(own), searches.get(endpoint), failures))
        generation.findings += access_findings(written.lost_refusals, generation.endpoints)

    def _add_findings(self, generation: Generation, search: FlowSearch, stem: str, class_name: str) -> None:
        endpoint = search.runner.endpoint
        unchecked: dict[Endpoint, Reason] = {}
        with recording_failure(unchecked, endpoint), search.runner.budget.during(Stage.CHECKING):
            bugs = list(search.bugs([each for other, each in self._access.items() if other != endpoint]))
            folder = self._application.live.build.test_source_folder
            for bug in bugs:
                generation.findings.append(
                    flow_finding(self._graph, search.runner, self._writer, self._classes, bug, stem, class_name, folder)
                )
            if endpoint in self._access:
                generation.access += search.access.table()
                generation.refuted |= refuted_by(search.runner, search.access, bugs)
        generation.cases += search.runner.runs
        if endpoint in unchecked:
            generation.warnings.append(f"{endpoint.label} was not checked for bugs. {unchecked[endpoint].message}")
        if search.runner.budget.cut_short:
            generation.warnings.append(
                f"The budget of {endpoint.label} ran out, so flows may be missing. A higher --budget gives more time."
            )

    def _add_written(self, generation: Generation, written: MergedTests) -> None:
        run = written.run
        probes = {name: each.hits for name, each in run.coverage.probes.items()}
        generation.add(written.as_generation())
        generation.add(Generation(covered_lines=run.covered_lines, whole_lines=run.whole_lines, covered_probes=probes))

    def _result(
        self,
        endpoint: Endpoint,
        tests: tuple[WrittenTest, ...],
        search: FlowSearch | None,
        failures: dict[Endpoint, Reason],
    ) -> EndpointResult:
        context = self._application.plan.label
        if search is None:
            return EndpointResult(endpoint, "blocked", context, failures[endpoint])
        runner = search.runner
        if any(test.is_success for test in tests):
            return EndpointResult(endpoint, "tested", context, None, tests, runner.request_of(Case()).as_example())
        trials = [trial for trial in map(runner.attempt, (Case(), *runner.tried)) if trial.prepared]
        successes = [trial for trial in trials if trial.is_success]
        reason = why_not_tested(self._graph, runner, successes or trials[:1])
        if successes and runner.upset_by.get(Case()):
            reason = outcome_varies(runner.upset_by[Case()])
        return EndpointResult(endpoint, "partial" if tests else "blocked", context, reason, tests)


def _is_success(name: str, tests: dict[str, NamedScenario]) -> bool:
    """Of a test from an earlier run, only the name tells what it expects."""
    return tests[name].scenario.outcome.is_success if name in tests else names_a_success(name)
