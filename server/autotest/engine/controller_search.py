"""Searches the endpoints of one controller, and turns what was found into named tests and findings."""

import copy
import math
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence

from autotest.engine.containment import recording_failure, skipping_failure
from autotest.engine.context_selector import SelectedContext
from autotest.engine.finding_writer import FindingWriter
from autotest.graph.project import ProjectGraph
from autotest.jvm.protocol import Influence
from autotest.model.endpoint import Endpoint
from autotest.model.results import Finding, Reason, SearchRecord
from autotest.render.junit.names import display_name, former_name, method_stem, test_name
from autotest.render.junit.sharing import with_sharing
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.render.junit.test_method import NamedScenario
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.recording import record
from autotest.search.core.budget import Budget, Stage
from autotest.search.core.case import Case
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.saved_cases import saved
from autotest.search.core.selection import Purpose, Selector
from autotest.search.core.strengthening import strengthen
from autotest.search.findings.authorization import authorization_gap
from autotest.search.findings.detection import find_bugs
from autotest.search.inputs.kinds import Place
from autotest.search.inputs.project_values import ProjectValues
from autotest.search.mocks.spy_stubs import has_spy_stub, success_with_spy_stubs

# The limits of one round for an endpoint, each times the effort. An ordinary endpoint stays far below them.
_MOST_CASES = 10_000
_SAFETY_SECONDS = 120  # for an endpoint whose every case is slow
_SAFETY_SECONDS_OF_EXPLORING = 30
_CHANGING_VERBS = ("POST", "PUT", "PATCH", "DELETE")
_PLACES_OF_CREDENTIALS = (Place.HEADER, Place.COOKIE, Place.SESSION, Place.CALLER)
_LOSSES = {
    Stage.EXPLORING: "the search ended early",
    Stage.SELECTING: "tests may be missing, or longer than they need be",
    Stage.TRIMMING: "tests may have stubs that they do not need",
    Stage.REPLAYING: "cases that were not replayed got no test",
    Stage.CHECKING: "not all failures were checked for bugs",
}

# Says, for a class and a line in it, whether a round is aimed at that line.
LineFilter = Callable[[str, int], bool]


class EndpointSearch:
    """The state of one endpoint's search."""

    def __init__(self, runner: CaseRunner, seed: int) -> None:
        self.runner = runner
        self.explorer = Explorer(runner, f"{seed} {runner.handler.endpoint.label}")
        self.selector = Selector(self.explorer)
        self.effort = 0  # the highest that it has been explored with


class ControllerSearch:
    """Holds the searches of all of a controller's `endpoints`, so that a later round goes on where one stopped."""

    def __init__(
        self,
        selected: SelectedContext,
        endpoints: Sequence[Endpoint],
        literals: LiteralWriter,
        seed: int,
        project_values: Callable[[], ProjectValues],
    ) -> None:
        self.selected = selected
        self.endpoints = endpoints
        self.stems = {endpoint: method_stem(endpoint, endpoints) for endpoint in endpoints}
        self.failures: dict[Endpoint, Reason] = {}
        self.unchecked: dict[Endpoint, Reason] = {}  # their tests stand, but looking for bugs failed
        self._literals = literals
        self._seed = seed
        self._project_values = project_values  # read only when they are needed
        self._searches: dict[Endpoint, EndpointSearch] = {}
        self._credentials: list[Case] = []  # what has got requests to a handler so far

    @property
    def reading_clock(self) -> list[Endpoint]:
        """The searched endpoints of which a case has read the date or the time."""
        return [
            endpoint
            for endpoint, search in self._searches.items()
            if any(Influence.CLOCK in trial.observation.influences.in_case for trial in search.runner.tried.values())
        ]

    def search_of(self, endpoint: Endpoint) -> EndpointSearch:
        """Returns the endpoint's search, ready to run cases. Raises `NotMapped`."""
        if endpoint not in self._searches:
            self._searches[endpoint] = EndpointSearch(CaseRunner(self.selected.context, endpoint), self._seed)
        search = self._searches[endpoint]
        search.runner.activate()
        return search

    def advance(
        self, endpoint: Endpoint, effort: int, seconds: float | None, proposed: Sequence[Case]
    ) -> EndpointSearch:
        """Explores the endpoint unless that was done with this effort, then selects the cases that become tests."""
        search = self.search_of(endpoint)
        explorer = search.explorer
        budget = Budget(_MOST_CASES * effort, _SAFETY_SECONDS * effort if seconds is None else seconds)
        search.runner.budget = budget
        deadline = time.monotonic() + _SAFETY_SECONDS_OF_EXPLORING * effort if seconds is None else math.inf
        if search.effort < effort:
            search.effort = effort
            with budget.during(Stage.EXPLORING):
                explorer.explore(effort, deadline, self._credentials)
                if not explorer.has_succeeded and self._gains_by_project_values(explorer):
                    explorer.explore(effort, deadline)
                if not explorer.has_succeeded and (stubbed := success_with_spy_stubs(explorer)):
                    explorer.explore(effort, deadline, [stubbed])
        for case in proposed:
            explorer.offer(case)
        with budget.during(Stage.SELECTING):
            search.selector.select(self._covered_by_others(endpoint))
        self._remember_credentials(search)
        return search

    def tests(
        self,
        endpoints: Sequence[Endpoint],
        is_aimed: LineFilter,
        *,
        only_aimed: bool,
        strengthens: bool,
        covered_probes: Mapping[str, int] | None = None,
    ) -> list[NamedScenario]:
        """Records the selected cases as tests.

        `only_aimed` keeps just those that run an aimed line, and `strengthens` first adds cases through those lines.
        With `covered_probes`, a case that adds none in an aimed class is not even replayed.
        """
        tests: dict[str, NamedScenario] = {}
        has_csrf_test = False
        self.selected.context.wants_lines = only_aimed
        for endpoint in self._without_failed(endpoints):
            with recording_failure(self.failures, endpoint):
                search = self.search_of(endpoint)
                if strengthens:
                    with search.runner.budget.during(Stage.SELECTING):
                        strengthen(search.selector, is_aimed)
                selector = search.selector
                if only_aimed and covered_probes:
                    selector = _adding_probes(selector, is_aimed, covered_probes)
                with search.runner.budget.during(Stage.REPLAYING):
                    scenarios = record(search.runner, selector, self._literals) if selector.chosen else []
                for scenario in scenarios:
                    if scenario.lacks_csrf_token and has_csrf_test:
                        continue  # one such test shows that the protection is on
                    if name := test_name(self.stems[endpoint], scenario, tests):
                        former = former_name(self.stems[endpoint], scenario)
                        tests[name] = NamedScenario(name, display_name(scenario), scenario, former)
                        has_csrf_test |= scenario.lacks_csrf_token
        has_tables = self.selected.context.module.dialect.has_tables
        shared = with_sharing(tests.values(), self.stems, joins_tables=has_tables and not only_aimed)
        return [test for test in shared if not only_aimed or any(is_aimed(*line) for line in test.scenario.lines)]

    def findings(
        self, graph: ProjectGraph, endpoints: Sequence[Endpoint], test_class: str, writer: JUnitClassWriter
    ) -> list[Finding]:
        """Looks for bugs in the endpoints that have been searched."""
        findings = []
        for endpoint in self._without_failed(endpoints):
            with (
                recording_failure(self.unchecked, endpoint),
                self.search_of(endpoint).runner.budget.during(Stage.CHECKING),
            ):
                findings += self._findings_of(graph, endpoint, test_class, writer)
        return findings

    def records(self, endpoints: Sequence[Endpoint]) -> list[SearchRecord]:
        """Of a case that took its JVM down, nobody knows what it ran."""
        live = self.selected.live

        def in_source(methods: Iterable[str]) -> frozenset[tuple[str, str]]:
            names = (name.rpartition(".") for name in methods)
            return frozenset((live.source_of(owner) or "", _source_name(name)) for owner, _, name in names)

        at_start = in_source(live.methods_of_starts())
        records = []
        for endpoint in self._without_failed(endpoints):
            search = self._searches[endpoint]
            if not any(trial.is_lost for trial in search.runner.tried.values()):
                methods = in_source(search.runner.methods_run)
                cases = saved(each.trial.case for each in search.selector.chosen)
                records.append(SearchRecord(endpoint, methods, cases, not search.explorer.was_cut_off, at_start))
        return records

    def budget_warnings(self, endpoints: Sequence[Endpoint]) -> list[str]:
        """Says of each endpoint whose budget ran out in this round what it lacks for that."""
        warnings = []
        for endpoint in endpoints:
            if (search := self._searches.get(endpoint)) and (stages := search.runner.budget.cut_short):
                losses = "; ".join(dict.fromkeys(_LOSSES[stage] for stage in Stage if stage in stages))
                warnings.append(f"The budget of {endpoint.label} ran out: {losses}. A higher --budget gives more time.")
        return warnings

    def _gains_by_project_values(self, explorer: Explorer) -> bool:
        runner = explorer.runner
        found_before = len(explorer.found)
        for start in (runner.attempt(Case()), explorer.furthest):
            for case in self._project_values().cases(start.case, runner.slots(start)):
                if not explorer.has_succeeded and runner.budget.allows():
                    explorer.offer(case)
        return len(explorer.found) > found_before

    def _findings_of(
        self, graph: ProjectGraph, endpoint: Endpoint, test_class: str, writer: JUnitClassWriter
    ) -> list[Finding]:
        siblings = self._changing_siblings(endpoint)
        search = self.search_of(endpoint)
        bugs = list(find_bugs(search.runner, search.selector))
        # A stubbed method may be the one that checks the caller.
        if search.selector.usual and not has_spy_stub(search.runner, search.selector.usual):
            bugs += authorization_gap(search.runner, search.selector.usual, siblings)
        stem = self.stems[endpoint]
        findings = FindingWriter(graph, self.selected, search.runner, self._literals, stem, test_class, writer)
        return [findings.finding(bug) for bug in bugs]

    def _without_failed(self, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
        return [endpoint for endpoint in endpoints if endpoint not in self.failures]

    def _covered_by_others(self, endpoint: Endpoint) -> int:
        """Returns the coverage bits of the cases that were selected for the controller's other endpoints."""
        covered = 0
        for other, search in self._searches.items():
            if other != endpoint:
                for chosen in search.selector.chosen:
                    covered |= 0 if chosen.purpose is Purpose.LIMIT else chosen.trial.bits
        return covered

    def _changing_siblings(self, endpoint: Endpoint) -> list[CaseRunner]:
        """Returns the controller's other endpoints that change data, with whose access rules this one is compared."""
        if not self.selected.writer.dialect.has_security:
            return []
        siblings = []
        for other in self.endpoints:
            if other.method != endpoint.method and other.verb in _CHANGING_VERBS:
                with skipping_failure(other):
                    siblings.append(self.search_of(other).runner)
        return siblings

    def _remember_credentials(self, search: EndpointSearch) -> None:
        """What got one endpoint's requests past a token check is likely to do so for the next."""
        usual = search.selector.usual
        if usual is None or not usual.is_success:
            return
        before_handler = {*_PLACES_OF_CREDENTIALS, *usual.calls_before_handler}
        credentials = Case({path: value for path, value in usual.case.items() if path[0] in before_handler})
        if credentials and credentials not in self._credentials:
            self._credentials.append(credentials)


def _source_name(method: str) -> str:
    """The function in the source that a compiled method belongs to, as `lambda$pay$0` and `pay$default` do to `pay`."""
    return re.split("[-$]", method.removeprefix("lambda$"))[0]


def _adding_probes(selector: Selector, is_aimed: LineFilter, covered: Mapping[str, int]) -> Selector:
    """The same choice without the cases that add nothing. The usual one stays with the others, which refer to it."""
    runner = selector.runner
    methods = runner.handler.reach.methods
    classes = {method.owner for method in methods if any(is_aimed(method.owner, line) for line in method.lines)}
    hits_in = runner.context.coverage_bits.hits_in
    adding = [
        chosen
        for chosen in selector.chosen
        if any(hits_in(name, chosen.trial.bits) & ~covered.get(name, 0) for name in classes)
    ]
    fewer = copy.copy(selector)
    fewer.chosen = [each for each in selector.chosen if each in adding or (adding and each.purpose is Purpose.USUAL)]
    return fewer
