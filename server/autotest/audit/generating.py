"""The search step: each controller's tests, from the cache or from a warm JVM, into the drafts."""

import threading
import time
import traceback
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autotest.audit.cache.fingerprints import Fingerprints
from autotest.audit.cache.result_cache import ControllerEntry, ResultCache, digest
from autotest.audit.model.round import ModelRound
from autotest.audit.options import AuditOptions
from autotest.audit.plan import Controller, Plan
from autotest.audit.workers import Workers, fitting_jobs
from autotest.engine.reasons import internal_error
from autotest.engine.session import GenerationOptions, ModuleSession
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError, Cancelled
from autotest.model.events import Event, Listener, Noted, Progressed
from autotest.model.module_build import ModuleBuild
from autotest.model.results import EndpointResult, Generation, Reason
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.workspace.drafts import Drafts, is_test_class, joined_support

Aim = frozenset[tuple[str, int]]
# Faults of the machine. Every other controller would meet them too.
_FATAL = ("disk-full", "cannot-write", "cache-unwritable")


@dataclass(frozen=True, slots=True)
class Task:
    controller: Controller
    endpoints: tuple[Endpoint, ...]
    effort: int = 1
    aim: Aim = frozenset()
    asks_model: bool = False
    strengthens: bool = False  # `aim` holds the lines of surviving mutants


@dataclass(slots=True)
class Searched:
    """All rounds' work on one controller."""

    generation: Generation = field(default_factory=Generation)
    reads: set[str] = field(default_factory=set)
    rounds: int = 0
    has_stalled: bool = False  # its last round added nothing
    has_failed: bool = False

    def absorb(self, entry: ControllerEntry) -> None:
        ours, new = self.generation, entry.generation
        results = {result.endpoint: result for result in ours.endpoints}
        results |= {each.endpoint: each for each in new.endpoints if each.tests or each.endpoint not in results}
        ours.endpoints = list(results.values())
        ours.files |= new.files
        ours.findings += new.findings
        ours.warnings = list(dict.fromkeys((*ours.warnings, *new.warnings)))
        ours.changed = list({(each.file, each.method): each for each in (*new.changed, *ours.changed)}.values())
        ours.orphans = list(dict.fromkeys((*ours.orphans, *new.orphans)))
        self.reads.update(entry.reads)
        self.rounds = max(self.rounds, entry.rounds)
        self.has_failed |= entry.has_failed


@dataclass(slots=True)
class Generator:
    """Gives what searching the controllers one after the other would give, however many JVMs share the work."""

    plan: Plan
    options: AuditOptions
    modules: Mapping[str, ModuleBuild]
    tool_jars: Callable[..., list[Path]]
    drafts: Drafts
    cache: ResultCache
    fingerprints: Fingerprints
    model: ModelRound | None
    listener: Listener
    stop: threading.Event
    searched: dict[Controller, Searched] = field(default_factory=dict)
    seconds_spent: float = 0
    _adjustments: defaultdict[str, dict[str, ContextAdjustments]] = field(
        default_factory=lambda: defaultdict(dict)
    )  # by module
    _progress: tuple[int, int] = (0, 0)  # controllers done, and in all

    @property
    def has_budget(self) -> bool:
        return self.options.budget_seconds is None or self.seconds_spent < self._budget

    @property
    def has_failed(self) -> bool:
        has_model_failed = self.model is not None and self.model.summary()["failure"] is not None
        return has_model_failed or any(searched.has_failed for searched in self.searched.values())

    def run(self, tasks: Sequence[Task]) -> None:
        """The JVMs end with the call: Maven, which comes next, needs their memory."""
        jobs = self.options.jobs or fitting_jobs(sum(len(task.endpoints) for task in tasks))
        started, waiting = time.monotonic(), deque(tasks)
        running: deque[tuple[Task, Future[ControllerEntry] | ControllerEntry]] = deque()
        with Workers(jobs, partial(self._open_session, len(tasks)), self.stop) as workers:
            for done in range(len(tasks)):
                self._progress = done, len(tasks)
                while waiting and len(running) < 2 * jobs - 1:
                    task = waiting.popleft()
                    running.append((task, self._cached(task) or self._submit(workers, task)))
                task, work = running.popleft()
                if isinstance(work, Future):
                    self._tell(Progressed("Searching", task.controller.simple_name))
                entry = work.result() if isinstance(work, Future) else work
                while (files := self._applicable(entry)) is None:  # an earlier controller changed a file it had read
                    entry = self._submit(workers, task).result()
                self._accept(task, entry, files)
        self.seconds_spent += time.monotonic() - started

    def settle(
        self, fingerprints: Fingerprints, final: Mapping[Controller, Generation], aims: Mapping[Controller, Aim]
    ) -> None:
        """Remembers the verified results for the project as it now is, so that the next audit need not search."""
        for controller, generation in final.items():
            searched = self.searched[controller]
            if not searched.has_failed:
                reads = {
                    file: digest(self.drafts.on_disk(file)) for file in sorted({*searched.reads, *generation.files})
                }
                task = Task(controller, controller.endpoints, aim=aims[controller])
                self.cache.store(*self._place(task, fingerprints), ControllerEntry(reads, generation, searched.rounds))

    @property
    def _budget(self) -> float:
        """A shard gets its part of the whole audit's."""
        return (self.options.budget_seconds or 0) * len(self.plan.endpoints) / self.plan.unsharded_endpoints

    def _open_session(self, calls: int, module: str) -> ModuleSession:
        options = self.options
        budget = None if options.budget_seconds is None else (self._budget - self.seconds_spent) / calls
        choices = GenerationOptions(options.depth, options.seed, budget, options.update, options.skip_runtime)
        return ModuleSession(self.modules[module], self.tool_jars, choices, self._tell, self._adjustments[module])

    def _tell(self, event: Event) -> None:
        """A session knows only its own controller, not how far the audit is."""
        done, total = self._progress
        self.listener(replace(event, done=done, total=total) if isinstance(event, Progressed) else event)

    def _place(self, task: Task, fingerprints: Fingerprints) -> tuple[str, str]:
        name = digest(task.controller.module, [each.label for each in task.controller.endpoints], task.controller.name)
        return f"{name} {task.effort}", digest(
            fingerprints.of_controller(task.controller), sorted(task.aim), task.strengthens
        )

    def _cached(self, task: Task) -> ControllerEntry | None:
        entry = None if task.asks_model else self.cache.load(ControllerEntry, *self._place(task, self.fingerprints))
        return entry if entry and self._applicable(entry) is not None else None

    def _submit(self, workers: Workers, task: Task) -> Future[ControllerEntry]:
        return workers.submit(task.controller.module, partial(self._search, task))

    def _search(self, task: Task, session: ModuleSession) -> ControllerEntry:
        graph, texts = self.plan.graph, dict[str, str | None]()
        model = self.model if task.asks_model else None

        def read_file(file: str) -> str | None:
            return texts[file] if file in texts else texts.setdefault(file, self.drafts.read(file))

        try:
            if model:
                model.propose_cases(session, graph, task.endpoints, task.aim)
            generation = session.generate(
                graph,
                task.endpoints,
                read_file,
                stop=self.stop,
                effort=task.effort,
                aim=task.aim,
                only_aimed=self.options.only_gaps,
                strengthens=task.strengthens,
            )
            if model:
                proposed = model.propose_tests(session, graph, task.endpoints, task.aim, generation.files)
                generation.files |= {file: text for file, text in proposed.items() if read_file(file) is None}
        except Exception as error:  # one controller's failure must not cost the others their tests
            return self._failure(task, error)
        entry = ControllerEntry({file: digest(text) for file, text in texts.items()}, generation, task.effort)
        if not model:
            self.cache.store(*self._place(task, self.fingerprints), entry)
        return entry

    def _failure(self, task: Task, error: Exception) -> ControllerEntry:
        if self.stop.is_set() or isinstance(error, Cancelled):
            raise Cancelled from None
        if isinstance(error, OSError) or (isinstance(error, AutotestError) and error.code in _FATAL):
            raise error
        if isinstance(error, AutotestError):
            reason = Reason(error.code, error.message, error.remedy)
        else:
            self.listener(Noted("".join(traceback.format_exception(error)), is_warning=True))
            reason = internal_error(error)
        return ControllerEntry({}, blocked(task.endpoints, reason), task.effort, has_failed=True)

    def _applicable(self, entry: ControllerEntry) -> dict[str, str] | None:
        """The entry's files as they go into the drafts now. None if it was made from files that have changed since."""
        files = dict(entry.generation.files)
        for file, read in entry.reads.items():
            try:
                now = self.drafts.read(file)
            except AutotestError:
                return None
            if digest(now) == read or (now is not None and now == files.get(file)):
                continue
            # Other controllers may have added to a support class.
            if now is None or is_test_class(file) or not (joined := file in files and joined_support(now, files[file])):
                return None
            files[file] = joined
        return files

    def _accept(self, task: Task, entry: ControllerEntry, files: Mapping[str, str]) -> None:
        searched = self.searched.setdefault(task.controller, Searched())
        searched.has_stalled = task.effort > 1 and all(self.drafts.read(file) == text for file, text in files.items())
        searched.absorb(entry)
        for file, text in files.items():
            self.drafts.put(file, text)


def blocked(endpoints: Collection[Endpoint], reason: Reason) -> Generation:
    return Generation(endpoints=[EndpointResult(endpoint, "blocked", reason=reason) for endpoint in endpoints])
