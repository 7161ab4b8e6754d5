"""One module's warm JVM, and what can be asked of it: tests, trial requests and test runs."""

import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from autotest.engine.added_coverage import adding_coverage
from autotest.engine.application import start_application
from autotest.engine.base_class import ReadFile
from autotest.engine.containment import recording_failure
from autotest.engine.controller_search import ControllerSearch, EndpointSearch, LineFilter
from autotest.engine.endpoint_results import EndpointResults
from autotest.engine.flow_search import FlowRequest, ModuleFlows
from autotest.engine.lost_refusals import access_findings
from autotest.engine.module_contexts import ModuleContexts
from autotest.engine.module_style import read_module_style
from autotest.engine.proposals import (
    NearestCase,
    TriedCase,
    count_written,
    default_inputs,
    describe_trial,
    nearest_case,
    read_case,
)
from autotest.engine.reasons import Blocked, not_mapped
from autotest.engine.repair.repairing import ClassRepair
from autotest.engine.repair.writing import write_repaired
from autotest.engine.test_files import MergedTests, TestFiles, TestTarget
from autotest.engine.test_language import writer_for
from autotest.engine.worker_tests import WorkerTestRun, run_in_worker
from autotest.graph.project import ProjectGraph
from autotest.jvm.assembly import ToolJars, find_library
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Listener, Progressed, ignore
from autotest.model.module_build import ModuleBuild
from autotest.model.results import EndpointResult, Generation, Reason, SearchRecord
from autotest.render.junit.stored_names import endpoint_of
from autotest.render.source_style import SourceStyle
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.core.case import Case
from autotest.search.core.handler import NotMapped
from autotest.search.core.saved_cases import restored
from autotest.search.inputs.project_values import ProjectValues, read_named_texts
from autotest.secrecy.module_settings import ModuleSettings
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.system.redaction import Redactor

__all__ = ["GenerationOptions", "ModuleSession", "NearestCase", "TriedCase", "WorkerTestRun"]


@dataclass(frozen=True, slots=True)
class GenerationOptions:
    """The user's choices that hold for a whole session."""

    depth: str = Depth.SERVICES.value  # as the user gave it
    seed: int = 0
    budget_seconds: float | None = None  # for the search of one `generate` call
    update: bool = False
    skip_runtime: bool = False
    repairs: bool = False  # the caller must then heed `Generation.repaired` and `moved`
    is_for_whole_module: bool = False  # then it is worth writing a base class with a shared context


@dataclass(frozen=True, slots=True, kw_only=True)
class _Round:
    """What one `generate` call asks of each controller."""

    read_file: Callable[[str], str | None]
    effort: int
    seconds_per_endpoint: float | None
    is_aimed: LineFilter
    only_aimed: bool
    update: bool
    strengthens: bool
    covered_probes: Mapping[str, int] | None
    saved_cases: Mapping[Endpoint, bytes]


class ModuleSession:
    """Generates and runs the tests of one module. It never writes to the user's tree.

    It is for one thread at a time, but `close` may come from any. Sessions of one module that share `adjustments`
    probe each context only once.
    """

    def __init__(
        self,
        build: ModuleBuild,
        tool_jars: ToolJars,
        options: GenerationOptions,
        listener: Listener = ignore,
        adjustments: dict[str, ContextAdjustments] | None = None,
    ) -> None:
        self._build = build
        self._options = options
        self._depth = Depth.SERVICES if options.depth == Depth.SERVICES.value else Depth.CONTROLLER
        self._listener = listener
        self._live = LiveContext(build, tool_jars)
        self._adjustments = {} if adjustments is None else adjustments
        self._contexts: ModuleContexts | None = None
        self._search: ControllerSearch | None = None  # only the last, so that memory does not grow with the module
        self._proposed: dict[Endpoint, list[Case]] = {}
        self._gains: dict[Endpoint, list[int]] = {}  # the coverage bits that each of those added
        self.tests_of_proposals: dict[Endpoint, int] = {}  # how many of them have become passing tests
        self._application_jvm = LiveContext(build, tool_jars, for_application=True)  # it starts only when it is needed
        self._edited_since_start: dict[str, str] = {}  # the sources that it has yet to reload
        self._flows: ModuleFlows | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._live.close()
        self._application_jvm.close()

    def warm_up(self, graph: ProjectGraph, controller: str) -> None:
        """Generates for one endpoint and throws the result away, so that the next request finds the JVM warm."""
        self.generate(graph, self._endpoints_of(graph, controller)[:1], lambda _: None)
        self._search = None

    def reload(self, sources: Mapping[str, bytes]) -> None:
        """Recompiles the main sources that changed since the last call, by their names in the project."""
        encoding = self._build.encoding
        texts = {name: content.decode(encoding, "replace").lstrip("\ufeff") for name, content in sources.items()}
        if errors := self._live.reload(texts):
            message = f"{errors[0].file}:{errors[0].line} does not compile: {errors[0].message}"
            raise AutotestError("compile-failed", message, "Fix that, then try again.")
        self._contexts = None
        self._search = None
        self._flows = None
        self._gains = {}
        self._edited_since_start |= texts

    @contextlib.contextmanager
    def repairing(self, is_wanted: bool) -> Iterator[None]:
        """Sets `GenerationOptions.repairs` for the time of the block."""
        options = self._options
        self._options = replace(options, repairs=is_wanted)
        try:
            yield
        finally:
            self._options = options

    def generate(
        self,
        graph: ProjectGraph,
        endpoints: Sequence[Endpoint],
        read_file: Callable[[str], str | None],
        *,
        stop: threading.Event | None = None,
        effort: int = 1,
        aim: Collection[tuple[str, int]] = (),
        only_aimed: bool = False,
        update: bool = False,
        strengthens: bool = False,
        covered_probes: Mapping[str, int] | None = None,
        earlier: Collection[SearchRecord] = (),
    ) -> Generation:
        """Returns test files that are merged with what `read_file` gives. Their new tests have passed in the worker.

        A higher `effort` searches longer. `aim` holds lines, by file and number. With `only_aimed`, only tests that
        run one of them are kept. With `strengthens`, they are lines on which a mutant survived, and more cases are
        sent through them. With the `covered_probes` of flows, an aimed test must also add to those. The cases
        of `earlier` searches are tried too.
        """
        generation = Generation()
        budget = self._options.budget_seconds
        this_round = _Round(
            read_file=lambda name: generation.files.get(name) or read_file(name),
            effort=effort,
            seconds_per_endpoint=None if budget is None else budget / max(1, len(endpoints)),
            is_aimed=lambda class_name, line: (self._live.source_of(class_name), line) in aim,
            only_aimed=only_aimed,
            update=update or self._options.update,
            strengthens=strengthens,
            covered_probes=covered_probes,
            saved_cases={record.endpoint: record.cases for record in earlier},
        )
        in_order = sorted(endpoints, key=_reading_order)
        with _stopping(self._live, stop):
            for controller, wanted in itertools.groupby(in_order, lambda endpoint: endpoint.controller):
                self._add_controller(generation, graph, controller, list(wanted), this_round)
            if self._options.repairs and effort == 1:
                generation.files |= self._module_contexts().refreshed_base(graph, this_round.read_file, self._style)
        return generation

    def generate_flows(
        self,
        graph: ProjectGraph,
        endpoints: Sequence[Endpoint],
        read_file: Callable[[str], str | None],
        *,
        stop: threading.Event | None = None,
        update: bool = False,
    ) -> Generation | Reason:
        """Returns flow tests on the whole application, or why the application cannot start so.

        The application runs in a JVM of its own, which stays warm until the next `reload`.
        """
        budget = self._options.budget_seconds
        request = FlowRequest(
            read_file=read_file,
            update=update or self._options.update,
            repairs=self._options.repairs,
            seed=self._options.seed,
            seconds_per_endpoint=None if budget is None else budget / max(1, len(endpoints)),
        )
        with _stopping(self._application_jvm, stop):
            flows = self._flows_of(graph, read_file)
            return (
                flows if isinstance(flows, Reason) else flows.generate(sorted(endpoints, key=_reading_order), request)
            )

    def _flows_of(self, graph: ProjectGraph, read_file: Callable[[str], str | None]) -> ModuleFlows | Reason:
        endpoints = sorted((each for each in graph.endpoints if each.module == self._build.name), key=_reading_order)
        if self._flows is None or self._flows.endpoints != endpoints:
            self._flows = None
            if self._edited_since_start:
                self._application_jvm.reload(self._edited_since_start)
                self._edited_since_start = {}
            application = start_application(self._application_jvm, graph, self._listener, read_file)
            if isinstance(application, Reason):
                return application
            holds_secret = self._redactor.holds_secret
            self._flows = ModuleFlows(application, graph, endpoints, holds_secret, self._style, self._listener)
        return self._flows

    def inputs(self, graph: ProjectGraph, endpoint: Endpoint) -> dict[str, object]:
        """Returns every value that a case can change, by name, with its default."""
        return default_inputs(self._explored(graph, endpoint).runner)

    def nearest_case(self, graph: ProjectGraph, endpoint: Endpoint) -> NearestCase:
        """Returns the case that has come furthest. Its `lines_run` are by file."""
        nearest = nearest_case(self._explored(graph, endpoint).explorer)
        by_file = frozenset((self._live.source_of(name) or "", line) for name, line in nearest.lines_run)
        return replace(nearest, lines_run=by_file)

    def try_case(
        self, graph: ProjectGraph, endpoint: Endpoint, changes: Mapping[str, object], start: Case | None = None
    ) -> TriedCase:
        """Runs a case given by input names. If it reaches new code, the next `generate` writes a test of it."""
        search = self._explored(graph, endpoint)
        covered_before = search.explorer.usable_bits
        case = read_case(search.runner, changes, start)
        trial = search.runner.attempt(case)
        search.explorer.offer(case)
        is_new = trial.is_usable and bool(trial.bits & ~covered_before)
        if is_new:
            self._proposed.setdefault(endpoint, []).append(case)
            self._gains.setdefault(endpoint, []).append(trial.bits & ~covered_before)
        return describe_trial(search.runner, trial, is_new)

    def run_tests(self, files: Mapping[str, str]) -> WorkerTestRun:
        """Compiles the files together, and runs their tests under the guard."""
        is_junit4 = not find_library(self._build.libraries, "junit-jupiter-engine")
        try:
            return run_in_worker(self._live, files, is_junit4)
        except JvmLost as lost:
            message = f"The tests took their JVM down. {lost}"
            raise AutotestError("worker-lost", message, "Look for a hang or an exit.") from None

    def search_of(self, graph: ProjectGraph, controller: str, read_file: ReadFile = lambda _: None) -> ControllerSearch:
        """Returns the controller's search, with the context open that its tests have. Raises `Blocked`."""
        contexts = self._module_contexts()
        sharing = contexts.sharing_of(graph, controller, read_file)
        selected = contexts.open_for(graph, controller, sharing)
        endpoints = self._endpoints_of(graph, controller)
        if self._search is None or self._search.selected is not selected or self._search.endpoints != endpoints:
            literals = LiteralWriter(selected.context, self._redactor.holds_secret, self._build.root)
            self._search = ControllerSearch(
                selected, endpoints, literals, self._options.seed, lambda: self._project_values
            )
        return self._search

    def _module_contexts(self) -> ModuleContexts:
        if self._contexts is None:
            self._contexts = ModuleContexts(
                self._live,
                depth=self._depth,
                writes_support_classes=not self._options.skip_runtime,
                adjustments=self._adjustments,
                listener=self._listener,
                is_for_whole_module=self._options.is_for_whole_module,
            )
        return self._contexts

    def _add_controller(
        self, generation: Generation, graph: ProjectGraph, controller: str, wanted: list[Endpoint], this_round: _Round
    ) -> None:
        """Searches the `wanted` endpoints of one controller, and adds their tests and findings to `generation`."""
        try:
            search = self.search_of(graph, controller, this_round.read_file)
        except Blocked as blocked:
            generation.endpoints += [EndpointResult(each, "blocked", reason=blocked.reason) for each in wanted]
            return
        generation.cases += self._explore(search, wanted, this_round)
        tests = search.tests(
            wanted,
            this_round.is_aimed,
            only_aimed=this_round.only_aimed,
            strengthens=this_round.strengthens,
            covered_probes=this_round.covered_probes,
        )
        if this_round.only_aimed and this_round.covered_probes:
            bits = search.selected.context.coverage_bits
            tests = adding_coverage(tests, this_round.is_aimed, bits, this_round.covered_probes)

        self._listener(Progressed("Checking the tests", controller.rpartition(".")[2]))
        writer = writer_for(search.selected.writer, self._build, controller, this_round.read_file)
        target = TestTarget.of(search.selected, writer, controller, this_round.read_file)
        files = TestFiles(target, this_round.read_file, self._style)
        owner_of = functools.partial(endpoint_of, endpoints=search.endpoints, stems=search.stems)

        def write(into: TestFiles) -> MergedTests:
            return into.write(tests, owner_of, wanted, this_round.update, search.reading_clock)

        repair = ClassRepair(files, graph, search.endpoints, owner_of)
        written = write_repaired(repair, files, write) if self._options.repairs else write(files)
        generation.add(written.as_generation())
        passing = {test.name for test in written.tests}
        for endpoint in wanted:
            covered = [
                test.scenario.bits for test in tests if test.scenario.endpoint == endpoint and test.name in passing
            ]
            self.tests_of_proposals[endpoint] = count_written(self._gains.get(endpoint, []), covered)

        results = EndpointResults(graph, search, tests, files, written)
        generation.endpoints += [results.result_of(endpoint) for endpoint in wanted]
        generation.findings += access_findings(written.lost_refusals, generation.endpoints)
        generation.findings += search.findings(graph, wanted, files.class_name, writer)
        generation.records += search.records(wanted)
        generation.warnings += search.budget_warnings(wanted)
        for endpoint in wanted:
            if reason := search.unchecked.get(endpoint):
                generation.warnings.append(f"{endpoint.label} was not checked for bugs. {reason.message}")

    def _explore(self, search: ControllerSearch, endpoints: Sequence[Endpoint], this_round: _Round) -> int:
        """Advances the search of each endpoint, and returns how many cases that ran."""
        cases = 0
        for endpoint in endpoints:
            self._listener(Progressed("Searching", endpoint.label))
            with recording_failure(search.failures, endpoint):
                runner = search.search_of(endpoint).runner
                runs_before = runner.runs
                proposed = self._proposed.get(endpoint, [])
                if saved := this_round.saved_cases.get(endpoint):
                    proposed = [*proposed, *restored(saved)]
                search.advance(endpoint, this_round.effort, this_round.seconds_per_endpoint, proposed)
                cases += runner.runs - runs_before
        return cases

    def _explored(self, graph: ProjectGraph, endpoint: Endpoint) -> EndpointSearch:
        """Returns the endpoint's search after at least a first round. Raises `AutotestError` if it cannot run."""
        try:
            search = self.search_of(graph, endpoint.controller)
            return search.advance(endpoint, effort=1, seconds=self._options.budget_seconds, proposed=())
        except Blocked as blocked:
            raise _as_error(blocked.reason) from None
        except NotMapped as cause:
            raise _as_error(not_mapped(cause)) from None

    def _endpoints_of(self, graph: ProjectGraph, controller: str) -> list[Endpoint]:
        own = [each for each in graph.endpoints if each.controller == controller and each.module == self._build.name]
        return sorted(own, key=_reading_order)

    @functools.cached_property
    def _redactor(self) -> Redactor:
        """A test must not assert a decoy either: it would be the real secret in the user's own build."""
        return Redactor.for_project(self._build.root, ModuleSettings.of(self._build).decoy_secrets())

    @functools.cached_property
    def _project_values(self) -> ProjectValues:
        return ProjectValues(read_named_texts(self._build), self._redactor.holds_secret)

    @functools.cached_property
    def _style(self) -> SourceStyle:
        return read_module_style(self._build)


@contextlib.contextmanager
def _stopping(live: LiveContext, stop: threading.Event | None) -> Iterator[None]:
    """Lets `stop` cancel the block, and turns the loss of the JVM into an error for the user."""
    live.stop = stop
    try:
        yield
    except JvmLost as lost:
        if stop is not None and stop.is_set():
            raise Cancelled from None
        raise AutotestError("worker-lost", f"The JVM that runs the project was lost. {lost}", "Try again.") from None
    finally:
        live.stop = None


def _as_error(reason: Reason) -> AutotestError:
    return AutotestError(reason.code, reason.message, reason.remedy)


def _reading_order(endpoint: Endpoint) -> tuple[str, str, int, str]:
    return endpoint.controller, endpoint.file, endpoint.line, endpoint.label
