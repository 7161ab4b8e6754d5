"""Searches the endpoints of one controller, and names what was found."""

import dataclasses
import hashlib
import itertools
import time
from collections.abc import Callable, Iterator, Sequence

from autotest.audit.engine.containment import contained
from autotest.audit.engine.ladder import Harness
from autotest.audit.engine.reasons import locate
from autotest.graph.endpoint import Endpoint
from autotest.graph.project import ProjectGraph
from autotest.render.names import display_name, method_stem, test_name
from autotest.render.test_method import NamedScenario
from autotest.results import Finding, Reason
from autotest.search.authorization import authorization_gap
from autotest.search.case import Case, Shape
from autotest.search.explorer import Explorer
from autotest.search.findings import Suspicion, suspicions
from autotest.search.recording import record, scenario_of
from autotest.search.runner import Runner
from autotest.search.selection import Chosen, Selector, changes
from autotest.search.snapshots import Literals
from autotest.search.stand_ins import success_with_stand_ins
from autotest.search.strengthening import strengthen
from autotest.search.trial import Verdict
from autotest.search.trimming import without_idle_parts
from autotest.worker.types import package_of, simple_name

_SAFETY_SECONDS = 30  # for each round of an endpoint whose every case is slow


class EndpointSearch:
    def __init__(self, runner: Runner, seed: int) -> None:
        self.runner = runner
        self.explorer = Explorer(runner, f"{seed} {runner.handler.endpoint.label}")
        self.selector = Selector(self.explorer)
        self.effort = 0


class ControllerSearch:
    """Keeps its searches, so that a later round goes on where the last one stopped."""

    def __init__(self, harness: Harness, endpoints: Sequence[Endpoint], literals: Literals, seed: int) -> None:
        """`endpoints` are all of the controller's."""
        self.harness, self.endpoints = harness, endpoints
        self.stems = {endpoint: method_stem(endpoint, endpoints) for endpoint in endpoints}
        self.failures: dict[Endpoint, Reason] = {}
        self.unchecked: dict[Endpoint, Reason] = {}  # their tests stand, but looking for bugs failed
        self._literals, self._seed = literals, seed
        self._searches: dict[Endpoint, EndpointSearch] = {}
        self._ways_in: list[Case] = []

    def search_of(self, endpoint: Endpoint) -> EndpointSearch:
        """Raises `NotMapped`."""
        if endpoint not in self._searches:
            self._searches[endpoint] = EndpointSearch(Runner(self.harness.stage, endpoint), self._seed)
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
            if not search.explorer.has_succeeded and (stubbed := success_with_stand_ins(search.explorer)):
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
        self.harness.stage.wants_lines = only_aimed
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
                findings += [self._finding(graph, search, suspicion, test_class) for suspicion in found]
        return findings

    def _working(self, endpoints: Sequence[Endpoint]) -> list[Endpoint]:
        return [endpoint for endpoint in endpoints if endpoint not in self.failures]

    def _changing_siblings(self, endpoint: Endpoint) -> Iterator[Runner]:
        if self.harness.suite.dialect.has_security:
            for other in self.endpoints:
                if other.method != endpoint.method and other.verb in ("POST", "PUT", "PATCH", "DELETE"):
                    with contained({}, other):
                        yield self.search_of(other).runner

    def _remember_way_in(self, search: EndpointSearch) -> None:
        """What got one endpoint's requests past a token check is likely to do so for the next."""
        usual = search.selector.usual
        if usual is not None and usual.verdict is Verdict.SUCCESS:
            before_handler = {
                "header",
                "cookie",
                "session",
                "caller",
                *usual.calls[: usual.observed["callsBeforeHandler"]],
            }
            way = Case({path: value for path, value in usual.case.items() if path[0] in before_handler})
            self._ways_in += [way] * (bool(way) and way not in self._ways_in)

    def _finding(self, graph: ProjectGraph, search: EndpointSearch, suspicion: Suspicion, test_class: str) -> Finding:
        runner, endpoint = search.runner, search.runner.handler.endpoint
        key = hashlib.sha256(f"{suspicion.kind} {suspicion.cause}".encode()).hexdigest()[:12]
        file, line = locate(graph, [suspicion.frame])
        if file is None or suspicion.kind in ("invalid-input-accepted", "missing-authorization"):
            file, line = endpoint.file, endpoint.line
        trial = suspicion.trial
        if "lost" not in trial.observed:
            is_about_caller = suspicion.kind in ("missing-authorization", "hang")
            trial = runner.run(trial.case if is_about_caller else without_idle_parts(runner, trial), in_detail=True)
        state = [
            slot.describe(option.value)
            for slot, option in changes(runner, trial, Case())
            if slot.origin != "request"
            and slot not in (runner.caller.role, runner.caller.csrf)
            and option.value is not Shape.UNSTUBBED
        ]
        if runner.caller.slot in runner.slots(trial) and runner.caller.slot.path not in trial.case:
            state.append(f"the caller is signed in with {trial.case.value_of(runner.caller.role)}")
        if suspicion.kind != "missing-authorization":  # needing no caller is no condition
            state = [fact for fact in state if fact != "the caller is anonymous"]
        name = f"{package_of(test_class)}.{simple_name(endpoint.controller)}Bug{key[:6].upper()}Test".lstrip(".")
        scenario = scenario_of(runner, self._literals, Chosen(trial, "notable", ()), [trial])
        test = NamedScenario(
            f"{self.stems[endpoint]}_isFixed",
            f"{endpoint.label} {suspicion.message}"[:200],
            dataclasses.replace(scenario, checks=(suspicion.expectation,)),
        )
        alone = dataclasses.replace(self.harness.suite, support_package=None)
        return Finding(
            suspicion.kind,
            endpoint.verb,
            endpoint.path,
            file,
            line or endpoint.line,
            suspicion.message,
            runner.request.build(trial.case).as_http(),
            key,
            tuple(state),
            reproducer_file=f"{self.harness.stage.live.build.test_source_folder}/{name.replace('.', '/')}.java",
            reproducer=alone.sources(name, [test], self.harness.stage.fixtures.factories)[name],
        )
