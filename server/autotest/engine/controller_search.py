"""Searches the endpoints of one controller, and names what was found."""

import itertools
import time
from collections.abc import Callable, Iterator, Sequence

from autotest.engine.containment import contained
from autotest.engine.context_selector import SelectedContext
from autotest.engine.finding_writer import FindingWriter
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.results import Finding, Reason
from autotest.render.junit.names import display_name, method_stem, test_name
from autotest.render.junit.test_method import NamedScenario
from autotest.search.assertions.recording import record
from autotest.search.assertions.snapshots import Literals
from autotest.search.core.case import Case
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.core.strengthening import strengthen
from autotest.search.core.trial import TrialOutcome
from autotest.search.findings.authorization import authorization_gap
from autotest.search.findings.suspicions import suspicions
from autotest.search.mocks.spy_stubs import success_with_spy_stubs

_SAFETY_SECONDS = 30  # for each round of an endpoint whose every case is slow


class EndpointSearch:
    def __init__(self, runner: CaseRunner, seed: int) -> None:
        self.runner = runner
        self.explorer = Explorer(runner, f"{seed} {runner.handler.endpoint.label}")
        self.selector = Selector(self.explorer)
        self.effort = 0


class ControllerSearch:
    """Keeps its searches, so that a later round goes on where the last one stopped."""

    def __init__(self, selected: SelectedContext, endpoints: Sequence[Endpoint], literals: Literals, seed: int) -> None:
        """`endpoints` are all of the controller's."""
        self.selected, self.endpoints = selected, endpoints
        self.stems = {endpoint: method_stem(endpoint, endpoints) for endpoint in endpoints}
        self.failures: dict[Endpoint, Reason] = {}
        self.unchecked: dict[Endpoint, Reason] = {}  # their tests stand, but looking for bugs failed
        self._literals, self._seed = literals, seed
        self._searches: dict[Endpoint, EndpointSearch] = {}
        self._ways_in: list[Case] = []

    def search_of(self, endpoint: Endpoint) -> EndpointSearch:
        """Raises `NotMapped`."""
        if endpoint not in self._searches:
            self._searches[endpoint] = EndpointSearch(CaseRunner(self.selected.context, endpoint), self._seed)
        self._searches[endpoint].runner.activate()
        return self._searches[endpoint]

    def advance(
        self, endpoint: Endpoint, effort: int, seconds: float | None, proposed: Sequence[Case]
    ) -> EndpointSearch:
        search = self.search_of(endpoint)
        deadline = time.monotonic() + (seconds if seconds is not None else _SAFETY_SECONDS * effort)
        if search.effort < effort:
            search.effort = effort
            search.explorer.explore(effort, deadline, self._ways_in)
            if not search.explorer.has_succeeded and (stubbed := success_with_spy_stubs(search.explorer)):
                search.explorer.explore(effort, deadline, [stubbed])
        for case in proposed:
            search.explorer.offer(case)
        others = (other for each, other in self._searches.items() if each != endpoint)
        covered = 0
        for chosen in (chosen for other in others for chosen in other.selector.chosen):
            covered |= chosen.trial.bits
        search.selector.select(covered)
        self._remember_way_in(search)
        return search

    def tests(
        self,
        endpoints: Sequence[Endpoint],
        is_aimed: Callable[[str, int], bool] = lambda name, line: False,
        only_aimed: bool = False,
        strengthens: bool = False,
    ) -> list[NamedScenario]:
        """`is_aimed` takes a class and a line."""
        named: dict[str, NamedScenario] = {}
        has_token_test = False
        self.selected.context.wants_lines = only_aimed
        for endpoint in self._working(endpoints):
            with contained(self.failures, endpoint):
                search = self.search_of(endpoint)
                if strengthens:
                    strengthen(search.selector, is_aimed)
                for scenario in record(search.runner, search.selector, self._literals):
                    is_token_test = any("CSRF" in condition for condition in scenario.conditions)
                    name = test_name(self.stems[endpoint], scenario, named)
                    if name and not (is_token_test and has_token_test):  # one shows that the protection is on
                        named[name] = NamedScenario(name, display_name(scenario), scenario)
                        has_token_test |= is_token_test
        return [t for t in named.values() if not only_aimed or any(itertools.starmap(is_aimed, t.scenario.lines))]

    def findings(self, graph: ProjectGraph, endpoints: Sequence[Endpoint], test_class: str) -> list[Finding]:
        findings = []
        for endpoint in self._working(endpoints):
            with contained(self.unchecked, endpoint):
                siblings = list(self._changing_siblings(endpoint))
                search = self.search_of(endpoint)
                found = list(suspicions(search.runner, search.selector))
                if search.selector.usual:
                    found += authorization_gap(search.runner, search.selector.usual, siblings)
                writer = FindingWriter(
                    graph, self.selected, search.runner, self._literals, self.stems[endpoint], test_class
                )
                findings += [writer.finding(suspicion) for suspicion in found]
        return findings

    def _working(self, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
        return [endpoint for endpoint in endpoints if endpoint not in self.failures]

    def _changing_siblings(self, endpoint: Endpoint) -> Iterator[CaseRunner]:
        if self.selected.suite.dialect.has_security:
            for other in self.endpoints:
                if other.method != endpoint.method and other.verb in ("POST", "PUT", "PATCH", "DELETE"):
                    with contained({}, other):
                        yield self.search_of(other).runner

    def _remember_way_in(self, search: EndpointSearch) -> None:
        """What got one endpoint's requests past a token check is likely to do so for the next."""
        usual = search.selector.usual
        if usual is not None and usual.verdict is TrialOutcome.SUCCESS:
            before_handler = {
                "header",
                "cookie",
                "session",
                "caller",
                *usual.calls[: usual.observed["callsBeforeHandler"]],
            }
            way = Case({path: value for path, value in usual.case.items() if path[0] in before_handler})
            if way and way not in self._ways_in:
                self._ways_in.append(way)
