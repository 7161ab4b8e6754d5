"""What flows leave for mocked tests to do, so that no behaviour is tested twice."""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from autotest.graph.calls.reach import ReachedMethod
from autotest.graph.languages import language_of
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.results import Generation
from autotest.model.source_facts import Span
from autotest.workspace.flows.existing import ReadFile, flow_tests, mocked_tests

Lines = frozenset[tuple[str, int]]  # by file and number
Nearest = Mapping[Endpoint, Collection[ReachedMethod]]  # the methods that are searched through each endpoint


@functools.lru_cache(maxsize=64)  # many endpoints reach one file
def _running_spans(file: str, source: bytes) -> list[Span]:
    return language_of(file).running_spans(source)


@functools.lru_cache(maxsize=64)
def _hidden_branches(file: str, source: bytes) -> list[Span]:
    return language_of(file).hidden_branches(source)


@dataclass(frozen=True, slots=True)
class MockWork:
    """The endpoints to search with mocks."""

    endpoints: tuple[Endpoint, ...]
    aimed_only: tuple[Endpoint, ...] = ()  # those of them that keep only tests which run a line of `aim`
    aim: Lines = frozenset()
    covered_probes: Mapping[str, int] = field(default_factory=dict)  # such a test must also add to these


@dataclass(frozen=True, slots=True)
class FlowReach:
    """How far flows get. Without any, everything is left to mocks."""

    endpoints: frozenset[Endpoint] = frozenset()  # those that a flow runs, or once ran, to a successful answer
    covered: Lines = frozenset()
    # Behind an endpoint whose flow fails now. A mocked test of these would record the changed behaviour unasked.
    disputed: Lines = frozenset()
    covered_probes: Mapping[str, int] = field(default_factory=dict)
    whole: Lines = frozenset()  # the covered lines that have no missed branch

    @classmethod
    def of(cls, graph: ProjectGraph, flows: Generation, read_file: ReadFile) -> "FlowReach":
        succeeding = [each.endpoint for each in flows.endpoints if any(test.is_success for test in each.tests)]
        failing = {(change.file, change.method) for change in flows.changed if not change.is_updated}
        changed = []
        for result in flows.endpoints if failing else ():
            if any(
                (test.file, test.method) in failing for test in flow_tests(graph.layout, result.endpoint, read_file)
            ):
                changed.append(result.endpoint)
        disputed = reachable_lines(graph, changed)
        endpoints = frozenset([*succeeding, *changed])
        return cls(endpoints, flows.covered_lines, disputed, flows.covered_probes, flows.whole_lines)

    def among(self, endpoints: Iterable[Endpoint]) -> tuple[Endpoint, ...]:
        return tuple(endpoint for endpoint in endpoints if endpoint in self.endpoints)

    def work_left(
        self, graph: ProjectGraph, endpoints: Sequence[Endpoint], read_file: ReadFile, nearest: Nearest | None = None
    ) -> MockWork:
        """Leaves out the endpoints that flows are known to cover, unless they have mocked tests to keep up.

        A method that flows leave unfinished is searched through its `nearest` endpoints, by default among these.
        """
        nearest = nearest or self.nearest_among(graph, endpoints)
        aimed_only = tuple(
            endpoint
            for endpoint in self.among(endpoints)
            if self._is_unfinished(graph, nearest[endpoint]) or mocked_tests(graph.layout, endpoint, read_file)
        )
        searched = tuple(each for each in endpoints if each in aimed_only or each not in self.endpoints)
        unrun = reachable_lines(graph, aimed_only) - self.covered - self.disputed
        conditions = self._open_conditions(graph, _reachable_methods(graph, aimed_only))
        return MockWork(searched, aimed_only, unrun | conditions, self.covered_probes)

    def nearest_among(self, graph: ProjectGraph, endpoints: Iterable[Endpoint]) -> Nearest:
        """Gives each method to the endpoints that call it with the least other code around it."""
        reached = {endpoint: set(graph.reachable_methods(endpoint)) for endpoint in self.among(endpoints)}
        least: dict[ReachedMethod, int] = {}
        for methods in sorted(reached.values(), key=len, reverse=True):
            least |= dict.fromkeys(methods, len(methods))
        return {each: [one for one in methods if least[one] == len(methods)] for each, methods in reached.items()}

    def _is_unfinished(self, graph: ProjectGraph, methods: Collection[ReachedMethod]) -> bool:
        pieces = _pieces_of(graph, methods, _running_spans)
        has_unrun_code = any(lines.isdisjoint(self.covered) and lines.isdisjoint(self.disputed) for lines in pieces)
        return has_unrun_code or bool(self._open_conditions(graph, methods))

    def _open_conditions(self, graph: ProjectGraph, methods: Iterable[ReachedMethod]) -> Lines:
        """Gives the lines that may have a missed branch though they ran. Only probes tell which test takes that."""
        if not self.covered_probes:
            return frozenset()
        conditions = _pieces_of(graph, methods, _hidden_branches)
        return frozenset().union(*(lines for lines in conditions if not self._is_whole(lines))) - self.disputed

    def _is_whole(self, lines: Lines) -> bool:
        ran = lines & self.covered
        return bool(ran) and ran <= self.whole


def search_with_mocks(
    generate: Callable[..., Generation], graph: ProjectGraph, work: MockWork, read_file: ReadFile
) -> Generation:
    """Does the work with `generate`, which is a session's method of that name, perhaps with further arguments bound."""
    joined = Generation()

    def read_latest(file: str) -> str | None:
        return joined.files.get(file) or read_file(file)

    aimed = functools.partial(generate, aim=work.aim, covered_probes=work.covered_probes)
    in_full = [endpoint for endpoint in work.endpoints if endpoint not in work.aimed_only]
    for endpoints, only_aimed in ((in_full, False), (work.aimed_only, True)):
        if endpoints:
            joined.add(aimed(graph, endpoints, read_latest, only_aimed=only_aimed))
    return joined


def reachable_lines(graph: ProjectGraph, endpoints: Iterable[Endpoint]) -> Lines:
    """Gives the lines of all the methods that the endpoints can call."""
    methods = _reachable_methods(graph, endpoints)
    return frozenset((each.file, line) for each in methods for line in range(each.first_line, each.last_line + 1))


def _reachable_methods(graph: ProjectGraph, endpoints: Iterable[Endpoint]) -> set[ReachedMethod]:
    return {method for endpoint in endpoints for method in graph.reachable_methods(endpoint)}


def _pieces_of(
    graph: ProjectGraph, methods: Iterable[ReachedMethod], find: Callable[[str, bytes], list[Span]]
) -> Iterator[Lines]:
    """Yields the lines of each piece that `find` sees in the methods."""
    for method in methods:
        for span in find(method.file, (graph.source_of(method.file) or "").encode()):
            if method.first_line <= span.line <= method.last_line:
                yield frozenset((method.file, line) for line in range(span.line, span.end_line + 1))
