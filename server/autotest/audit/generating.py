"""The search step: each controller's tests, from the cache or from a warm JVM, into the drafts."""

import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autotest.audit.cache.fingerprints import Fingerprints, without_lines
from autotest.audit.cache.method_edits import MethodEdits, Remainder
from autotest.audit.cache.result_cache import ControllerEntry, ResultCache, digest
from autotest.audit.model.round import ModelRound
from autotest.audit.options import AuditOptions
from autotest.audit.plan import AuditPlan, PlannedController
from autotest.audit.search_threads import SearchThreads, fitting_jobs, result_of
from autotest.engine.reasons import internal_error
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.model.depths import depth_of_mocks
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Listener, Noted, Progressed
from autotest.model.module_build import ModuleBuild
from autotest.model.results import EndpointResult, Generation, Reason, SearchRecord
from autotest.model.test_naming import is_base_class
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.workspace.drafts import Drafts, is_test_class, joined_support
from autotest.workspace.flows.mock_work import MockWork, search_with_mocks
from autotest.workspace.warm_module import ModuleInputs, Precompiled

Aim = frozenset[tuple[str, int]]  # the files and lines that a search should reach
# Faults of the machine. Every other controller would meet them too.
_FATAL_CODES = ("disk-full", "cannot-write", "cache-unwritable")


@dataclass(frozen=True, slots=True)
class SearchTask:
    """One search of some of a controller's endpoints."""

    controller: PlannedController
    endpoints: tuple[Endpoint, ...]
    effort: int = 1  # a higher one searches longer
    aim: Aim = frozenset()
    asks_model: bool = False
    strengthens: bool = False  # `aim` holds the lines of surviving mutants
    aimed_only: tuple[Endpoint, ...] = ()  # these keep only the tests that run a line of `aim`
    covered_probes: Mapping[str, int] = field(default_factory=dict)  # of the flows; such tests must add to them


@dataclass(slots=True)
class ControllerResults:
    """What all the rounds so far have found for one controller."""

    generation: Generation = field(default_factory=Generation)
    reads: set[str] = field(default_factory=set)  # the test files that its searches looked at
    rounds: int = 0
    has_stalled: bool = False  # its last round added nothing
    has_failed: bool = False

    def absorb(self, entry: ControllerEntry) -> None:
        """Adds a round's results. An endpoint keeps its earlier result unless the new one has tests."""
        ours = self.generation
        new = entry.generation
        results = {result.endpoint: result for result in ours.endpoints}
        results |= {each.endpoint: each for each in new.endpoints if each.tests or each.endpoint not in results}
        ours.endpoints = list(results.values())
        ours.files |= new.files
        ours.repaired |= new.repaired
        ours.moved |= new.moved
        ours.findings += new.findings
        ours.records = _joined_records([*ours.records, *new.records])
        ours.warnings = list(dict.fromkeys((*ours.warnings, *new.warnings)))
        # Where two rounds report the same test, the earlier report stays.
        changes = {(change.file, change.method): change for change in (*new.changed, *ours.changed)}
        ours.changed = list(changes.values())
        ours.dated = list(dict.fromkeys((*ours.dated, *new.dated)))
        ours.orphans = list(dict.fromkeys((*ours.orphans, *new.orphans)))
        self.reads.update(entry.reads)
        self.rounds = max(self.rounds, entry.rounds)
        self.has_failed |= entry.has_failed


@dataclass(slots=True)
class AuditSearch:
    """Searches controllers in parallel, with the same result for any number of JVMs."""

    plan: AuditPlan
    options: AuditOptions
    modules: Mapping[str, ModuleBuild]
    tool_jars: Callable[..., list[Path]]
    drafts: Drafts
    cache: ResultCache
    fingerprints: Fingerprints
    model: ModelRound | None
    listener: Listener
    stop: threading.Event
    edits: MethodEdits | None = None
    searched: dict[PlannedController, ControllerResults] = field(default_factory=dict)
    seconds_spent: float = 0
    _adjustments: dict[str, dict[str, ContextAdjustments]] = field(default_factory=dict)  # by module
    _tasks_done: int = 0
    _tasks_in_all: int = 0

    @property
    def has_budget(self) -> bool:
        return self.options.budget_seconds is None or self.seconds_spent < self.budget

    @property
    def has_failed(self) -> bool:
        has_model_failed = self.model is not None and self.model.summary()["failure"] is not None
        return has_model_failed or any(searched.has_failed for searched in self.searched.values())

    def run(self, tasks: Sequence[SearchTask], jobs: int | None = None) -> None:
        """Searches, and puts the tests into the drafts. The JVMs end with the call: the build needs their memory."""
        jobs = jobs or self.options.jobs or fitting_jobs([self._endpoints_to_search(task) for task in tasks])
        max_under_way = 3 * jobs - 2  # so that the other JVMs have work while the oldest task is awaited
        started = time.monotonic()
        waiting = deque(tasks)
        under_way: deque[tuple[SearchTask, Future[ControllerEntry] | ControllerEntry]] = deque()
        self._tasks_in_all = len(tasks)
        at_start = dict(self.drafts.files)  # so that no search depends on which others have ended
        with SearchThreads(jobs, self._module_inputs, self._report_progress, self.stop) as threads:
            for done in range(len(tasks)):
                self._tasks_done = done
                while waiting and len(under_way) < max_under_way:
                    task = waiting.popleft()
                    under_way.append((task, self._cached(task) or self._submit(threads, task, at_start)))
                task, work = under_way.popleft()
                if isinstance(work, Future):
                    self._report_progress(Progressed("Searching", task.controller.simple_name))
                    entry = result_of(work)
                else:
                    entry = work
                files = self._applicable_files(entry)
                while files is None:  # an earlier controller has changed a file that this one read
                    entry = result_of(self._submit(threads, task, self.drafts.files))
                    files = self._applicable_files(entry)
                self._accept(task, entry, files)
        self.seconds_spent += time.monotonic() - started

    def expected_files(self, tasks: Sequence[SearchTask]) -> dict[str, str] | None:
        """The files that the tasks will leave if an edit of methods adds no test. None unless that is all there is."""
        files: dict[str, str] = {}
        is_searched = False
        for task in tasks if self.edits else ():
            entry = self._cached(task)
            if entry is None and (remainder := self._remainder(task)):
                entry, is_searched = remainder.standing, True
            if entry is None:
                return None
            files |= entry.generation.files
        return files if is_searched else None

    def settle(
        self,
        fingerprints: Fingerprints,
        final: Mapping[PlannedController, Generation],
        first_tasks: Iterable[SearchTask],
    ) -> None:
        """Remembers the verified results for the project as it now is, so that the next audit need not search."""
        for task in first_tasks:
            generation = final[task.controller]
            searched = self.searched[task.controller]
            if not searched.has_failed:
                files = sorted({*searched.reads, *generation.files})
                reads = {file: digest(self.drafts.on_disk(file)) for file in files}
                self.cache.store(
                    *self._cache_key(task, fingerprints), ControllerEntry(reads, generation, searched.rounds)
                )

    @property
    def budget(self) -> float:
        """The seconds that the search may take. A shard gets its share of the whole audit's."""
        return (self.options.budget_seconds or 0) * len(self.plan.endpoints) / self.plan.unsharded_endpoints

    def _module_inputs(self, module: str) -> ModuleInputs:
        seconds_per_task = None
        if self.options.budget_seconds is not None:
            seconds_per_task = (self.budget - self.seconds_spent) / self._tasks_in_all
        options = GenerationOptions(
            depth=depth_of_mocks(self.options.depth),
            seed=self.options.seed,
            budget_seconds=seconds_per_task,
            update=self.options.update,
            skip_runtime=self.options.skip_runtime,
            repairs=True,
            is_for_whole_module=not self.options.apis and self.options.changed_since is None,
        )
        origin = Precompiled(self.modules[module], self.tool_jars)
        return ModuleInputs(module, origin, options, adjustments=self._adjustments.setdefault(module, {}))

    def _report_progress(self, event: Event) -> None:
        """Adds how far the audit is, since a session knows only its own controller."""
        if isinstance(event, Progressed):
            event = replace(event, done=self._tasks_done, total=self._tasks_in_all)
        self.listener(event)

    def _cache_key(self, task: SearchTask, fingerprints: Fingerprints) -> tuple[str, str]:
        """Gives the name of the task's cache entry, and the digest of the inputs for which that entry holds."""
        controller = task.controller
        name = digest(controller.module, [endpoint.label for endpoint in controller.endpoints], controller.name)
        probes = sorted((class_name, hex(hits)) for class_name, hits in task.covered_probes.items())
        endpoints = (without_lines(task.endpoints), without_lines(task.aimed_only))
        work = (endpoints, sorted(task.aim), probes, task.strengthens)
        inputs = digest(fingerprints.of_controller(controller), work)
        return f"{name} {task.effort}", inputs

    def _cached(self, task: SearchTask) -> ControllerEntry | None:
        if task.asks_model:
            return None
        entry = self.cache.load(ControllerEntry, *self._cache_key(task, self.fingerprints))
        if entry and self._applicable_files(entry) is not None:
            return entry
        remainder = self._remainder(task)
        if remainder is None or remainder.stale:
            return None
        self.cache.store(*self._cache_key(task, self.fingerprints), remainder.standing)
        return remainder.standing

    def _remainder(self, task: SearchTask) -> Remainder | None:
        if self.edits is None or task != SearchTask(task.controller, task.endpoints):  # an aim is made of lines
            return None
        entry = self.cache.load(ControllerEntry, *self._cache_key(task, self.edits.before))
        if entry is None or self._applicable_files(entry) is None:
            return None
        return self.edits.remainder_of(entry, task.endpoints)

    def _endpoints_to_search(self, task: SearchTask) -> int:
        return 0 if self._cached(task) else len(task.endpoints)

    def _submit(self, threads: SearchThreads, task: SearchTask, drafts: Mapping[str, str]) -> Future[ControllerEntry]:
        return threads.submit(task.controller.module, partial(self._search, task, self._remainder(task), drafts))

    def _search(
        self, task: SearchTask, remainder: Remainder | None, drafts: Mapping[str, str], session: ModuleSession
    ) -> ControllerEntry:
        graph = self.plan.graph
        texts: dict[str, str | None] = {}  # each file as the search first read it
        model = self.model if task.asks_model else None

        def read_file(file: str) -> str | None:
            if file not in texts:
                texts[file] = drafts.get(file) or self.drafts.original(file)
            return texts[file]

        try:
            if model:
                model.propose_cases(session, graph, task.endpoints, task.aim)
            earlier = remainder.stale if remainder else ()
            endpoints = tuple(record.endpoint for record in earlier) or task.endpoints
            generate = partial(
                session.generate, stop=self.stop, effort=task.effort, strengthens=task.strengthens, earlier=earlier
            )
            aimed_only = endpoints if self.options.only_gaps else task.aimed_only
            work = MockWork(endpoints, aimed_only, task.aim, task.covered_probes)
            generation = search_with_mocks(generate, graph, work, read_file)
            if model:
                model.count_kept_cases(session, task.endpoints)
                proposed = model.propose_tests(session, graph, task.endpoints, task.aim, generation.files)
                generation.files |= {file: text for file, text in proposed.items() if read_file(file) is None}
        except Exception as error:  # one controller's failure must not cost the others their tests
            return ControllerEntry({}, blocked(task.endpoints, self.reason_for(error)), task.effort, has_failed=True)
        entry = ControllerEntry({file: digest(text) for file, text in texts.items()}, generation, task.effort)
        if remainder and remainder.stale:
            entry = remainder.completed_by(entry)
        if not model and entry.is_lasting:
            self.cache.store(*self._cache_key(task, self.fingerprints), entry)
        return entry

    def reason_for(self, error: Exception) -> Reason:
        """Says why a search failed, unless the error must end the whole audit."""
        if self.stop.is_set() or isinstance(error, Cancelled):
            raise Cancelled from None
        if isinstance(error, OSError) or (isinstance(error, AutotestError) and error.code in _FATAL_CODES):
            raise error
        if isinstance(error, AutotestError):
            return Reason(error.code, error.message, error.remedy)
        self.listener(Noted("".join(traceback.format_exception(error)), is_warning=True))
        return internal_error(error)

    def _applicable_files(self, entry: ControllerEntry) -> dict[str, str] | None:
        """Gives the entry's files as they go into the drafts now, or None if a file that it read has changed."""
        files = dict(entry.generation.files)
        for file, read in entry.reads.items():
            try:
                now = self.drafts.read(file)
            except AutotestError:
                return None
            if digest(now) == read or (now is not None and now == files.get(file)):
                continue
            if is_base_class(file) and now is not None and digest(files.get(file)) == read:
                if file in files:  # another controller has brought it up to date, and the build will try that
                    files[file] = now
                continue
            # Other controllers may have added to a support class, and such additions can be joined.
            if now is None or is_test_class(file) or file not in files:
                return None
            joined = joined_support(now, files[file])
            if not joined:
                return None
            files[file] = joined
        return files

    def _accept(self, task: SearchTask, entry: ControllerEntry, files: Mapping[str, str]) -> None:
        searched = self.searched.setdefault(task.controller, ControllerResults())
        searched.has_stalled = task.effort > 1 and all(self.drafts.read(file) == text for file, text in files.items())
        searched.absorb(entry)
        self.drafts.moves |= entry.generation.moved
        for file, text in files.items():
            self.drafts.put(file, text)


def _joined_records(records: Iterable[SearchRecord]) -> list[SearchRecord]:
    """A later round's cases are the better ones, but it need not have run all that an earlier one did."""
    joined: dict[Endpoint, SearchRecord] = {}
    for record in records:
        earlier = joined.get(record.endpoint, record)
        is_same_start = earlier.start_methods <= record.start_methods  # then the endpoints go on sharing one set
        start_methods = record.start_methods if is_same_start else record.start_methods | earlier.start_methods
        joined[record.endpoint] = replace(record, methods=record.methods | earlier.methods, start_methods=start_methods)
    return list(joined.values())


def blocked(endpoints: Collection[Endpoint], reason: Reason) -> Generation:
    """Gives the result for endpoints that could not be searched."""
    return Generation(endpoints=[EndpointResult(endpoint, "blocked", reason=reason) for endpoint in endpoints])
