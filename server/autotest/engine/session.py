"""One module's warm JVM, and what can be asked of it: tests, trial requests and test runs."""

import functools
import itertools
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from autotest.engine.containment import contained
from autotest.engine.context_selector import ContextSelector
from autotest.engine.controller_search import ControllerSearch, EndpointSearch
from autotest.engine.proposals import TriedCase, as_json, named_slots, read_case
from autotest.engine.reasons import Blocked, not_mapped, why_not_tested
from autotest.engine.test_files import TestFiles, Written, endpoint_of
from autotest.engine.worker_tests import WorkerTestRun, run_in_worker
from autotest.graph.project import ProjectGraph
from autotest.jvm.assembly import ToolJars, find_library
from autotest.jvm.client import JvmLost
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Listener, Progressed, ignore
from autotest.model.module_build import ModuleBuild
from autotest.model.results import EndpointResult, Generation, WrittenTest
from autotest.render.junit.names import names_a_success
from autotest.render.junit.test_method import NamedScenario
from autotest.render.source_style import SourceStyle, detect_style
from autotest.search.assertions.snapshots import Literals
from autotest.search.core.case import Case
from autotest.search.core.handler import NotMapped
from autotest.search.core.trial import TrialOutcome
from autotest.search.mocks.spy_stubs import has_spy_stub
from autotest.spring.contexts.levels import Depth
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.system.redaction import Redactor

__all__ = ["GenerationOptions", "ModuleSession", "TriedCase", "WorkerTestRun"]

_STYLE_SAMPLES = 12


@dataclass(frozen=True, slots=True)
class GenerationOptions:
    depth: str = "services"
    seed: int = 0
    budget_seconds: float | None = None  # for the search of one `generate` call
    update: bool = False
    skip_runtime: bool = False


class ModuleSession:
    """For one thread at a time, but `close` may come from any. It never writes to the user's tree."""

    def __init__(
        self,
        build: ModuleBuild,
        tool_jars: ToolJars,
        options: GenerationOptions,
        listener: Listener = ignore,
        adjustments: dict[str, ContextAdjustments] | None = None,
    ) -> None:
        """Sessions of one module that share `lessons` find each context only once."""
        self._build, self._options, self._listener = build, options, listener
        self._live = LiveContext(build, tool_jars)
        self._adjustments = {} if adjustments is None else adjustments
        self._context_selector: ContextSelector | None = None
        self._search: ControllerSearch | None = None
        self._proposed: dict[Endpoint, list[Case]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._live.close()

    def warm_up(self, graph: ProjectGraph, controller: str) -> None:
        """Generates for one endpoint and throws the result away, which leaves every stage of the JVM warm."""
        self.generate(graph, self._endpoints_of(graph, controller)[:1], lambda _: None)
        self._search = None

    def reload(self, sources: Mapping[str, bytes]) -> None:
        """Recompiles the main sources that changed since the last call, by their names in the project."""
        texts = {
            name: content.decode(self._build.encoding, "replace").lstrip("\ufeff") for name, content in sources.items()
        }
        if errors := self._live.reload(texts):
            message = f"{errors[0].file}:{errors[0].line} does not compile: {errors[0].message}"
            raise AutotestError("compile-failed", message, "Fix that, then try again.")
        self._context_selector = self._search = None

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
    ) -> Generation:
        """The files come back merged with what `read_file` gives, and their new tests have passed in the worker.

        A higher `effort` searches longer. With `only_aimed`, only tests that run a line of `aim` are kept.
        With `strengthens`, `aim` holds lines on which a mutant survived, and more cases are sent through them.
        """
        generation = Generation()

        def read_draft(name: str) -> str | None:
            return generation.files.get(name) or read_file(name)

        self._live.stop = stop
        seconds = self._options.budget_seconds and self._options.budget_seconds / max(1, len(endpoints))
        try:
            for controller, group in itertools.groupby(sorted(endpoints, key=_reading_order), _controller_of):
                wanted = list(group)
                try:
                    search = self.search_of(graph, controller)
                except Blocked as blocked:
                    generation.endpoints += [EndpointResult(each, "blocked", reason=blocked.reason) for each in wanted]
                    continue
                generation.cases += self._advance(search, wanted, effort, seconds)
                tests = search.tests(wanted, functools.partial(self._is_aimed, aim), only_aimed, strengthens)
                self._listener(Progressed("Checking the tests", controller.rpartition(".")[2]))
                files = TestFiles(search.selected, controller, read_draft, self._style)
                owner_of = functools.partial(endpoint_of, endpoints=search.endpoints, stems=search.stems)
                written = files.write(tests, owner_of, wanted, update or self._options.update)
                generation.files |= written.files
                generation.changed += written.changed
                generation.orphans += written.orphans
                generation.endpoints += [self._result(graph, search, each, files, written, tests) for each in wanted]
                generation.findings += search.findings(graph, wanted, files.class_name)
                unchecked = [each for each in wanted if each in search.unchecked]
                generation.warnings += [
                    f"{each.label} was not checked for bugs. {search.unchecked[each].message}" for each in unchecked
                ]
        except JvmLost as lost:
            if stop is not None and stop.is_set():
                raise Cancelled from None
            raise AutotestError(
                "worker-lost", f"The JVM that runs the project was lost. {lost}", "Try again."
            ) from None
        finally:
            self._live.stop = None
        return generation

    def inputs(self, graph: ProjectGraph, endpoint: Endpoint) -> dict[str, object]:
        """Every value that a case can change, with its default."""
        runner = self._endpoint_search(graph, endpoint).runner
        return {name: as_json(slot.default) for name, slot in named_slots(runner, Case()).items()}

    def try_case(self, graph: ProjectGraph, endpoint: Endpoint, changes: Mapping[str, object]) -> TriedCase:
        search = self._endpoint_search(graph, endpoint)
        known = search.explorer.usable_bits
        case = read_case(search.runner, changes)
        trial = search.runner.attempt(case)
        search.explorer.offer(case)
        is_new = trial.is_usable and bool(trial.bits & ~known)
        if is_new:
            self._proposed.setdefault(endpoint, []).append(case)
        exception = str(trial.causes[-1]) if trial.causes else trial.stopped_by
        calls = tuple(key.partition("|")[0] for key in trial.calls)
        request = search.runner.request.build(case).as_http()
        return TriedCase(
            request,
            trial.status or None,
            trial.observed.get("body") or trial.observed.get("view"),
            exception,
            calls,
            is_new,
        )

    def run_tests(self, files: Mapping[str, str]) -> WorkerTestRun:
        """Compiles the files together, and runs their tests under the guard."""
        try:
            return run_in_worker(self._live, files, not find_library(self._build.libraries, "junit-jupiter-engine"))
        except JvmLost as lost:
            raise AutotestError(
                "worker-lost", f"The tests took their JVM down. {lost}", "Look for a hang or an exit."
            ) from None

    def _is_aimed(self, aim: Collection[tuple[str, int]], class_name: str, line: int) -> bool:
        return (self._live.source_of(class_name), line) in aim

    def _advance(
        self, search: ControllerSearch, endpoints: Sequence[Endpoint], effort: int, seconds: float | None
    ) -> int:
        """Returns the number of cases."""
        cases = 0
        for endpoint in endpoints:
            self._listener(Progressed("Searching", endpoint.label))
            with contained(search.failures, endpoint):
                before = search.search_of(endpoint).runner.runs
                cases += (
                    search.advance(endpoint, effort, seconds, self._proposed.get(endpoint, [])).runner.runs - before
                )
        return cases

    def _result(
        self,
        graph: ProjectGraph,
        search: ControllerSearch,
        endpoint: Endpoint,
        files: TestFiles,
        written: Written,
        generated: Sequence[NamedScenario],
    ) -> EndpointResult:
        context = search.selected.context.plan.label
        if endpoint in search.failures:
            return EndpointResult(endpoint, "blocked", context, search.failures[endpoint])
        successes = {test.name: test.scenario.outcome.is_success for test in generated}
        tests = tuple(
            WrittenTest(files.class_name, test.name, files.file, successes.get(test.name, names_a_success(test.name)))
            for test in written.tests
            if endpoint_of(test, search.endpoints, search.stems) == endpoint
        )
        found = search.search_of(endpoint)
        example = found.runner.request.build(found.selector.usual.case if found.selector.usual else Case()).as_http()
        if any(test.is_success for test in tests):
            if found.selector.usual and has_spy_stub(found.runner, found.selector.usual):
                context += "-stubbed"
            return EndpointResult(endpoint, "tested", context, None, tests, example)
        successful = [trial for trial in found.runner.tried.values() if trial.verdict is TrialOutcome.SUCCESS]
        reason = why_not_tested(graph, search.selected.context.module, successful or found.runner.tried.values())
        return EndpointResult(endpoint, "partial" if tests else "blocked", context, reason, tests, example)

    def _endpoint_search(self, graph: ProjectGraph, endpoint: Endpoint) -> EndpointSearch:
        try:
            search = self.search_of(graph, endpoint.controller)
            return search.advance(endpoint, 1, self._options.budget_seconds, ())
        except (Blocked, NotMapped) as cause:
            reason = cause.reason if isinstance(cause, Blocked) else not_mapped(str(cause))
            raise AutotestError(reason.code, reason.message, reason.remedy) from None

    def search_of(self, graph: ProjectGraph, controller: str) -> ControllerSearch:
        """Only the last controller's search is kept, so that memory does not grow with the module."""
        options = self._options
        if self._context_selector is None:
            self._context_selector = ContextSelector(
                self._live,
                Depth.SERVICES if options.depth == Depth.SERVICES.value else Depth.CONTROLLER,
                not options.skip_runtime,
                self._adjustments,
                self._listener,
            )
        selected = self._context_selector.context_for(graph, controller)
        endpoints = self._endpoints_of(graph, controller)
        if self._search is None or self._search.selected is not selected or self._search.endpoints != endpoints:
            self._search = ControllerSearch(
                selected, endpoints, Literals(selected.context, self._redactor.holds_secret), options.seed
            )
        return self._search

    def _endpoints_of(self, graph: ProjectGraph, controller: str) -> list[Endpoint]:
        own = (each for each in graph.endpoints if (each.controller, each.module) == (controller, self._build.name))
        return sorted(own, key=_reading_order)

    @functools.cached_property
    def _redactor(self) -> Redactor:
        return Redactor.for_project(self._build.root)

    @functools.cached_property
    def _style(self) -> SourceStyle:
        written_by_hand = (folder for folder in self._build.source_folders if "generated-sources" not in folder.parts)
        files = sorted(file for folder in written_by_hand for file in folder.rglob("*.java"))
        sample = files[:: max(1, len(files) // _STYLE_SAMPLES)]
        return detect_style(file.read_bytes().decode(self._build.encoding, "replace") for file in sample)


def _controller_of(endpoint: Endpoint) -> str:
    return endpoint.controller


def _reading_order(endpoint: Endpoint) -> tuple[str, str, int, str]:
    return endpoint.controller, endpoint.file, endpoint.line, endpoint.label
