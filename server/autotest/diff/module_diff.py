"""Compares one module's endpoints: each side is searched, and the scripts of both are played on both."""

import contextlib
import functools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from autotest.diff.comparison import Compared, Comparer
from autotest.diff.differences import Trees, may_follow_from_order
from autotest.diff.edits import Edit, running_lines
from autotest.diff.model import NotCompared
from autotest.diff.outcomes import Line, Outcome, Place
from autotest.diff.questions import other_questions
from autotest.diff.recording import Recording, Recordings
from autotest.diff.revision import BASE, HEAD, RunningModule
from autotest.diff.routes import Route
from autotest.diff.scripts import Script
from autotest.diff.stages import Stage, WholeApplication
from autotest.model.events import Progressed
from autotest.model.results import Reason

# An older outcome that differs is played again, since the hour may be the cause.
_TRUSTED_SECONDS = 3600
_ENOUGH_CASES = 3  # that differ alike on shuffled rows too; shuffling is slow, so the others are believed
_LINES_OF_A_SMALL_EDIT = 3


@dataclass(slots=True)
class ModuleResult:
    """What the comparison of one module found."""

    found: list[Compared] = field(default_factory=list)
    not_compared: list[NotCompared] = field(default_factory=list)
    cases: dict[Route, int] = field(default_factory=dict)  # that ran on both sides
    added: dict[Route, tuple[Script, Outcome]] = field(default_factory=dict)  # the usual request of each new endpoint
    runnable: frozenset[Line] = frozenset()  # of the changed lines
    reached: set[Line] = field(default_factory=set)
    mocked_files: set[str] = field(default_factory=set)  # whose classes did not run
    mocks_because: str = ""  # empty where the database was real
    other_settings: list[str] = field(default_factory=list)  # the keys whose values differ
    lost_columns: list[str] = field(default_factory=list)  # that the base writes, and the working tree lacks


class ModuleDiff:
    """The base is started only for what `recordings` lack, and they gain that."""

    def __init__(
        self, base: RunningModule, head: RunningModule, recordings: Recordings, edits: Sequence[Edit], seed: int
    ) -> None:
        self._base = base
        self._head = head
        self._recordings = recordings
        self._edits = edits
        self._seed = seed
        self._result = ModuleResult()
        self._scripts: dict[str, Script] = {}
        self._after: dict[str, Outcome] = {}
        self._played_twice: set[str] = set()
        self._shuffled: set[str] = set()
        self._lasting: Counter[tuple[Route, frozenset[Place]]] = Counter()  # cases that no shuffle explained

    def run(self, routes: Sequence[Route], added: Sequence[Route]) -> ModuleResult:
        """`routes` are served by both sides, and `added` by the working tree alone."""
        result = self._result
        head = self._start(routes)
        scripts = [script for route in routes for script in self._recording.scripts[route]]
        unrecorded = [script for script in scripts if script.key not in self._recording.outcomes]
        with self._meanwhile(functools.partial(self._play_on_base, unrecorded)):
            self._play(head, scripts)
        changed = {(edit.file, number) for edit in self._edits for number in edit.numbers}
        with_code = set(self._head.runnable_lines())
        changed.update(line for edit in self._edits for _, _, line in running_lines(edit, with_code))
        result.runnable = frozenset(changed & with_code)
        self._search(head, routes, added)
        self._compare(head, routes)
        differing = self._head.settings.items() ^ (self._recording.settings or {}).items()
        result.other_settings = sorted({key for key, _ in differing})
        return result

    @property
    def _recording(self) -> Recording:
        return self._recordings.mocked if self._result.mocks_because else self._recordings.application

    @contextlib.contextmanager
    def _meanwhile(self, in_base: Callable[[], None]) -> Iterator[None]:
        """Lets the base work during the block, which must leave it alone."""
        with ThreadPoolExecutor(1) as pool:
            done = pool.submit(in_base)
            try:
                yield
                done.result()
            except BaseException:
                self._base.revision.stop.set()
                raise

    def _start(self, routes: Sequence[Route]) -> Stage:
        """The working tree starts while the base is searched. Both use mocks if either application does not start."""
        head = None
        if self._recordings.refusal is None:
            with self._meanwhile(functools.partial(self._search_base, routes)):
                head = self._head.application
        refusal = self._recordings.refusal
        if refusal is None and isinstance(head, WholeApplication):
            return head
        if refusal:
            self._result.mocks_because = f"The application does not start in {BASE}. {refusal.message}"
        elif isinstance(head, Reason):
            self._result.mocks_because = f"The application starts in {BASE}, but not in {HEAD}."
            message = f"{self._result.mocks_because} {head.message}"
            self._result.not_compared.append(NotCompared("no-longer-starts", message, file=head.file))
        self._search_base(routes)
        return self._head.with_mocks

    def _base_stage(self) -> Stage | None:
        """None if its application turns out not to start."""
        recording = self._recording
        stage = self._base.with_mocks if self._result.mocks_because else self._base.application
        if isinstance(stage, Reason):
            self._recordings.refusal = stage
            return None
        if recording.settings is None:
            recording.settings = self._base.settings
        if isinstance(stage, WholeApplication):
            recording.schema = stage.schema
            stage.import_world(recording.world)
        return stage

    def _search_base(self, routes: Sequence[Route]) -> None:
        recording = self._recording
        missing = [route for route in routes if not recording.scripts.get(route)]
        if (not missing and recording.settings is not None) or (stage := self._base_stage()) is None:
            return
        for done, route in enumerate(missing):
            self._base.revision.tell(Progressed("Searching", route.label, done, len(missing)))
            recording.scripts[route] = stage.search(route, self._seed)
            recording.contexts[route] = _context_of(stage, route)
        if isinstance(stage, WholeApplication):
            recording.world = stage.export_world()
            self._base.remember_classes()
        for route in missing:
            self._note_failure(stage, self._base, route)

    def _play_on_base(self, scripts: Sequence[Script]) -> None:
        stage = self._base_stage() if scripts else None
        for done, script in enumerate(scripts):
            self._base.revision.tell(Progressed("Sending", script.route.label, done, len(scripts)))
            outcome = Outcome(problem="the application no longer starts")
            if stage:
                outcome = stage.player.with_noise(script, stage.player.play(script))
            self._recording.outcomes[script.key] = outcome

    def _play(self, head: Stage, scripts: Iterable[Script]) -> None:
        new = [script for script in scripts if script.key not in self._scripts]
        for done, script in enumerate(new):
            self._head.revision.tell(Progressed("Sending", script.route.label, done, len(new)))
            self._scripts[script.key] = script
            outcome = self._after[script.key] = head.player.play(script)
            self._result.reached |= outcome.lines

    def _search(self, head: Stage, routes: Sequence[Route], added: Sequence[Route]) -> None:
        """The base's scripts know nothing of a new limit or a new branch."""
        recording = self._recording
        usual = [self._after[scripts[0].key] for route in routes if (scripts := recording.scripts[route])]
        sides = [
            {route for route in each.side.endpoints if route.module == each.module} for each in (self._base, self._head)
        ]
        is_alike = sides[0] == sides[1] and not any(each.problem for each in usual)
        if isinstance(head, WholeApplication) and is_alike and head.schema == recording.schema:
            head.import_world(recording.world)
        aimed = {route for edit in self._edits for route in edit.aimed}
        for route in (*added, *sorted(routes, key=lambda route: route not in aimed)):
            is_aimed = route in aimed and not self._has_shown_its_edit(head, route)
            if route in added or is_aimed or self._comes_near_unreached_lines(route):
                self._head.revision.tell(Progressed("Searching", route.label))
                scripts = head.search(route, self._seed)
                self._play(head, scripts)
                if route in added and scripts and not self._after[scripts[0].key].problem:
                    self._result.added[route] = scripts[0], self._after[scripts[0].key]

    def _has_shown_its_edit(self, head: Stage, route: Route) -> bool:
        """A single small edit is one change, so no search need look for another once that has shown."""
        edit, *others = (each for each in self._edits if route in each.affected)
        is_small = max(len(edit.shown.removed), len(edit.shown.added)) <= _LINES_OF_A_SMALL_EDIT
        if others or not is_small or not self._result.runnable <= self._result.reached:
            return False
        scripts = [script for script in self._scripts.values() if script.route in edit.affected]
        recorded = [script for script in scripts if script.key in self._recording.outcomes]
        return bool(self._found(head, self._comparer(head, recorded), recorded))

    def _comes_near_unreached_lines(self, route: Route) -> bool:
        """As an endpoint does whose requests fail through a changed handler of exceptions."""
        files = {file for file, _ in self._result.runnable - self._result.reached}
        ran = (self._after[script.key].lines for script in self._recording.scripts[route][:1])
        return any(file in files for lines in ran for file, _ in lines)

    def _compare(self, head: Stage, routes: Sequence[Route]) -> None:
        comparable = {route for route in routes if self._has_same_context(head, route)}
        in_base = self._base.side.endpoints  # a case that needs a new endpoint first has no counterpart
        scripts = [
            script
            for script in self._scripts.values()
            if script.route in comparable and all(each.route in in_base for each in script.messages)
        ]
        before = self._recording.outcomes
        self._play_on_base([script for script in scripts if script.key not in before])
        self._result.found = self._found(head, self._comparer(head, scripts), scripts)
        for script in scripts:
            self._count(script, before[script.key], self._after[script.key])
        succeeding = {each.route for each in scripts if before[each.key].is_success or self._after[each.key].is_success}
        aimed = {route for edit in self._edits for route in edit.aimed} - succeeding
        for route in (each for each in self._result.cases if each in aimed):
            self._leave_out(
                "no-success", "No request succeeded on either side. Only its refusals were compared.", route
            )

    def _found(self, head: Stage, comparer: Comparer, scripts: Sequence[Script]) -> list[Compared]:
        """A difference counts only if it outlives a second run of the working tree."""
        before = self._recording.outcomes

        def differences(script: Script) -> list[Compared]:
            one, other = before[script.key], self._after[script.key]
            return [] if one.problem or other.problem else comparer.compare(script, one, other)

        differing = [script for script in scripts if differences(script)]
        long_ago = time.time() - _TRUSTED_SECONDS
        self._play_on_base([each for each in differing if 0 < before[each.key].period[1] < long_ago])
        for script in differing:
            if script.key not in self._played_twice:
                self._played_twice.add(script.key)
                self._after[script.key] = head.player.with_noise(script, self._after[script.key])
        for script in differing:
            places = self._places_in_lists(script)
            if places and script.key not in self._shuffled and self._lasting[script.route, places] < _ENOUGH_CASES:
                self._look_for_loose_order(head, script)
                self._lasting[script.route, places] += bool(self._places_in_lists(script))
        return [each for script in differing for each in differences(script)]

    def _places_in_lists(self, script: Script) -> frozenset[Place]:
        before, after = self._recording.outcomes[script.key], self._after[script.key]
        found = Trees(before, after).differences(before.parts, after.parts)
        return frozenset(each.place for each in found if may_follow_from_order(each))

    def _look_for_loose_order(self, head: Stage, script: Script) -> None:
        """An order that the working tree leaves to the database is a change only if the base did not."""
        self._shuffled.add(script.key)
        self._head.revision.tell(Progressed("Shuffling rows", script.route.label))
        before, after = self._recording.outcomes, self._after[script.key]
        on_head = head.player.with_shuffled_rows(script, after)
        loose = next((each for each in on_head if each != after), None)
        if loose and (base := self._base_stage()):
            for on_base in base.player.with_shuffled_rows(script, before[script.key]):
                before[script.key] = on_base
                self._after[script.key] = replace(after, other_lists=loose.other_lists)
                if not self._places_in_lists(script):
                    return
                loose = next(on_head, loose)

    def _has_same_context(self, head: Stage, route: Route) -> bool:
        before, after = self._recording.contexts.get(route), _context_of(head, route)
        self._note_failure(head, self._head, route)
        if runner := head.runner_of(route):
            files = (self._head.side.graph.file_of(each.name) for each in runner.context.mocks.values())
            self._result.mocked_files.update(filter(None, files))
        if before and after and before != after:
            message = f"It runs in the context '{before}' in {BASE}, and in '{after}' in {HEAD}."
            self._leave_out("other-context", message, route)
        return bool(before) and before == after

    def _comparer(self, head: Stage, scripts: Sequence[Script]) -> Comparer:
        recording = self._recording
        schema = head.schema if isinstance(head, WholeApplication) else {}
        shared = {
            name: set(columns) & set(schema[name]) for name, columns in recording.schema.items() if name in schema
        }
        outcomes = [[side[script.key] for script in scripts] for side in (recording.outcomes, self._after)]
        self._result.lost_columns = sorted(
            {
                f"{table}.{column}" if table in shared else table
                for outcome in outcomes[0]
                for table, actions in outcome.parts.get("stored", {}).items()
                for column in (column for rows in actions.values() for row in rows for column in row)
                if column not in shared.get(table, ())
            }
        )
        before, after = ({name for each in side for name in each.parts.get("calls", {})} for side in outcomes)
        return Comparer(shared, before & after)

    def _count(self, script: Script, before: Outcome, after: Outcome) -> None:
        if before.problem or after.problem:
            side, problem = (HEAD, after.problem) if after.problem else (BASE, before.problem)
            self._leave_out("cases-not-run", f"Some of its cases did not run: in {side}, {problem}.", script.route)
        else:
            self._result.cases[script.route] = self._result.cases.get(script.route, 0) + 1
            for name in other_questions(before, after):
                message = f"It asks {name} something else, and a mock cannot tell what the real answer would be."
                self._leave_out("other-question", message, script.route)

    def _note_failure(self, stage: Stage, running: RunningModule, route: Route) -> None:
        if reason := stage.failures.get(running.side.endpoints[route]):
            self._leave_out("not-run", f"It cannot be run in {running.revision.name}. {reason.message}", route)

    def _leave_out(self, code: str, message: str, route: Route) -> None:
        entry = NotCompared(code, message, self._head.side.endpoints[route].label)
        if entry not in self._result.not_compared:
            self._result.not_compared.append(entry)


def _context_of(stage: Stage, route: Route) -> str:
    runner = stage.runner_of(route)
    return runner.context.plan.label if runner else ""
