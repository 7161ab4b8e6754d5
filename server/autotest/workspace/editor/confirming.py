"""What follows new tests in the background: they are formatted, and then the build confirms or withdraws them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from autotest.model.test_naming import is_generated_test
from autotest.model.wording import plural
from autotest.report.model import CaseResult
from autotest.workspace.editor.build_check import BuildCheck, check_with_build
from autotest.workspace.editor.history import HistoryChange, UnconfirmedEdit
from autotest.workspace.editor.host import EditorHost, Severity
from autotest.workspace.editor.jobs import EditorJob, in_thread
from autotest.workspace.editor.module_pool import ModulePool
from autotest.workspace.editor.project import EditorProject, ProjectModule
from autotest.workspace.editor.settings import EditorSettings
from autotest.workspace.editor.snapshot import ProjectSnapshot
from autotest.workspace.editor.texts import is_same_text

_SETTLE_SECONDS = 1  # for the editor to report and save our last edit, and for the user's next request
_MAX_SHOWN_WARNINGS = 3  # in one message of the editor's


@dataclass(frozen=True, slots=True)
class _MeasuredState:
    """What a measurement depends on. Once this changes, another is due."""

    tests: frozenset[tuple[str, int]]  # the id and checksum of each generated test
    includes_own_tests: bool


class Confirmer:
    """Runs the build for one module at a time, and for none while the user waits for an answer."""

    def __init__(self, host: EditorHost, pool: ModulePool) -> None:
        self._host = host
        self._pool = pool
        self._queue: dict[ProjectModule, bool] = {}  # in order; True where a request of the user's led to it
        self._last_measured: dict[ProjectModule, _MeasuredState] = {}
        self._background: asyncio.Task[None] | None = None
        self._pauses = 0

    @contextlib.asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Cancels the background work for the time of the block, and starts it again afterwards."""
        self._pauses += 1
        if self._background:
            self._background.cancel()
            self._background = None
        try:
            yield
        finally:
            self._pauses -= 1
            self._resume()

    def note_delivery(
        self, project: EditorProject, module: str, texts_before: Mapping[str, str], texts_after: Mapping[str, str]
    ) -> None:
        """Remembers an edit that the editor has taken, so that it can be withdrawn, and queues its confirmation."""
        edits = {}
        has_moved_a_class = not all(texts_after.values())
        for file, text in texts_after.items():
            if not text:
                continue
            # The tests of a class that a repair has moved are not new, and must never be withdrawn.
            before = texts_before[file] or (text if has_moved_a_class else "")
            earlier_edit = project.snapshot().history.unconfirmed.get(file)
            if earlier_edit and is_same_text(earlier_edit.after, before):  # two edits in a row count as one
                before = earlier_edit.before
            edits[file] = UnconfirmedEdit(module, before, text)
        project.record(lambda history: history.with_unconfirmed(edits))
        if edits or module not in project.snapshot().history.measurements:
            key = ProjectModule(project, module)
            self._queue.pop(key, None)
            self._queue = {key: True, **self._queue}  # first in line, as these tests are not formatted yet

    def note_disk_change(self, project: EditorProject) -> None:
        """Queues what a compile error or a closed editor left undone, and tests that the user has changed."""
        is_trusted = self._host.is_trusted
        may_build_unasked = self._host.settings.warm_up if is_trusted is None else is_trusted
        for module in project.snapshot().graph.layout.modules:
            key = ProjectModule(project, module.name)
            if (may_build_unasked or key in self._last_measured) and self._needs_build(key):
                self._queue.setdefault(key, False)
        self._resume()

    def note_audit(self, project: EditorProject) -> None:
        """An audit has measured the saved tests, which the editor may not have read again yet."""
        saved = replace(project.snapshot(), buffers={})
        for key in {*self._queue, *self._last_measured}:
            if key.project is project:
                self._last_measured[key] = _state_of(saved, key.name, self._host.settings)
                if key in self._queue:
                    self._queue[key] = False

    def postpone(self) -> None:
        """Empties the queue. The next change on disk queues what is still unconfirmed."""
        self._queue.clear()

    def forget(self, project: EditorProject) -> None:
        self._queue = {key: is_asked_for for key, is_asked_for in self._queue.items() if key.project is not project}
        self._last_measured = {key: state for key, state in self._last_measured.items() if key.project is not project}

    async def format_all(self, project: EditorProject, job: EditorJob) -> None:
        """Formats the unconfirmed tests of every module."""
        for module in project.snapshot().graph.layout.modules:
            if _untouched_edits(project.snapshot(), module.name):
                await self._format(project, module.name, job)

    async def confirm(
        self, project: EditorProject, module: str, job: EditorJob, *, always_builds: bool = False
    ) -> list[CaseResult]:
        """Formats the module's new tests and, if the settings or `always_builds` say so, has the build run them."""
        key = ProjectModule(project, module)
        formatted = await self._format(project, module, job)
        snapshot = (await project.rescan()).with_texts(formatted)
        settings = self._host.settings
        all_edits = list(_unconfirmed_edits(snapshot, module).values())
        edits = _untouched_edits(snapshot, module)
        self._last_measured.pop(key, None)
        check = BuildCheck()
        if always_builds or settings.verify:
            check = await in_thread(partial(check_with_build, snapshot, module, edits, settings, job))

        current = await project.rescan()
        still_untouched = _untouched_edits(current, module)
        corrected = {file: text for file, text in check.corrected.items() if still_untouched.get(file) == edits[file]}
        is_edited_by_user = len(still_untouched) < len(all_edits)
        if is_edited_by_user or _state_of(current, module, settings) != _state_of(snapshot, module, settings):
            # The user or an audit has written tests meanwhile, and those may need what we added to support classes.
            corrected = {
                file: text for file, text in corrected.items() if is_generated_test(file) or text != edits[file].before
            }
        changes = [*check.history_changes, lambda history: history.without_unconfirmed(all_edits)]
        await self._edit_and_record(project, "Tests as the build confirmed them", corrected, changes)
        self._last_measured[key] = _state_of(snapshot.with_texts(corrected), module, settings)
        self._queue.pop(key, None)
        self._report(check)
        return check.cases

    async def _format(self, project: EditorProject, module: str, job: EditorJob) -> dict[str, str]:
        """Gives the files that changed. It comes first, since a build that checks its format fails until then."""
        snapshot = project.snapshot()
        unformatted = {file: edit.after for file, edit in _unconfirmed_edits(snapshot, module).items()}
        if not unformatted:
            return {}
        run_formatter = partial(self._pool.get(project, module).format, snapshot, self._host.settings, job, unformatted)
        formatted, _ = await asyncio.gather(in_thread(run_formatter), asyncio.sleep(_SETTLE_SECONDS))
        job.raise_if_cancelled()

        changed = {}
        for file, edit in _untouched_edits(await project.rescan(), module).items():
            if edit.after == unformatted.get(file) and edit.after != formatted.get(file):
                changed[file] = replace(edit, after=formatted[file])
        texts = {file: edit.after for file, edit in changed.items()}
        if changed:
            changes = [lambda history: history.with_unconfirmed(changed)]
            await self._edit_and_record(project, "Format the tests", texts, changes)
        return texts

    async def _edit_and_record(
        self, project: EditorProject, label: str, files: Mapping[str, str], changes: Sequence[HistoryChange]
    ) -> None:
        async def edit_and_record() -> None:
            await self._host.apply_edits(project.snapshot(), label, files)
            for change in changes:
                project.record(change)

        # The editor applies an edit even if we stop waiting. It would then stay unsaved, and look like the user's.
        await asyncio.shield(edit_and_record())

    def _needs_build(self, key: ProjectModule) -> bool:
        snapshot = key.project.snapshot()
        settings = self._host.settings
        measured = self._last_measured.get(key)
        is_measured_on_save = settings.run_on_save and not settings.measure_own_tests
        if (
            settings.verify
            and not is_measured_on_save
            and measured is not None
            and measured != _state_of(snapshot, key.name, settings)
        ):
            return True
        return bool(_untouched_edits(snapshot, key.name))

    def _resume(self) -> None:
        is_running = self._background is not None and not self._background.done()
        if self._queue and not self._pauses and not is_running:
            self._background = self._host.spawn(self._drain_queue())

    async def _drain_queue(self) -> None:
        while self._queue:
            key, is_asked_for = next(iter(self._queue.items()))
            if not is_asked_for:
                await asyncio.sleep(_SETTLE_SECONDS)
            if is_asked_for or (key in self._queue and self._needs_build(key)):
                async with (
                    self._host.reporting_errors(is_quiet=not is_asked_for),
                    self._host.start_job("Confirming tests") as job,
                ):
                    await self.confirm(key.project, key.name, job)
            self._queue.pop(key, None)

    def _report(self, check: BuildCheck) -> None:
        failed = len({(case.class_name, case.method) for case in check.cases if case.result == "failed"})
        if check.cases:
            self._host.log(f"The build ran {plural(len(check.cases), 'generated test')}; {failed} failed.")
        sentences = [f"{plural(failed, 'generated test')} failed in the build."] if failed else []
        sentences += check.warnings[:_MAX_SHOWN_WARNINGS]
        if sentences:
            self._host.tell(" ".join(sentences), Severity.WARNING)


def _unconfirmed_edits(snapshot: ProjectSnapshot, module: str) -> dict[str, UnconfirmedEdit]:
    return {file: edit for file, edit in snapshot.history.unconfirmed.items() if edit.module == module}


def _untouched_edits(snapshot: ProjectSnapshot, module: str) -> dict[str, UnconfirmedEdit]:
    """Leaves out the files that the user has changed since our edit. Those are theirs, and stay as they are."""
    edits = _unconfirmed_edits(snapshot, module)
    return {file: edit for file, edit in edits.items() if is_same_text(snapshot.text(file), edit.after)}


def _state_of(snapshot: ProjectSnapshot, module: str, settings: EditorSettings) -> _MeasuredState:
    endpoints = [endpoint for endpoint in snapshot.graph.endpoints if endpoint.module == module]
    tests = frozenset((test.id, test.checksum) for endpoint in endpoints for test in snapshot.generated_tests(endpoint))
    return _MeasuredState(tests, settings.measure_own_tests)
