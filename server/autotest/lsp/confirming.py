"""What follows new tests in the background: they are formatted, then Maven confirms or withdraws them."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from functools import partial

from lsprotocol import types

from autotest.lsp.edits import apply_edits, is_same_text
from autotest.lsp.evidence import Handover
from autotest.lsp.generated_tests import SUFFIX
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.recording import Change
from autotest.lsp.settings import Settings
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.verdict import Verdict, maven_verdict
from autotest.lsp.workers import Workers
from autotest.lsp.workspace import Workspace
from autotest.report.model import CaseResult, plural

_Module = tuple[Project, str]
_QUIET_SECONDS = 1  # for the editor to report and save our last edit, and for the user's next request


class Confirmer:
    """One Maven at a time, and none while the user waits for an answer."""

    def __init__(self, workspace: Workspace, workers: Workers) -> None:
        self._workspace = workspace
        self._workers = workers
        self._editor = workspace.editor
        self._due: dict[_Module, bool] = {}  # and whether a request of the user's led to it
        self._confirmed: dict[_Module, object] = {}  # the basis of the last measurement
        self._background: asyncio.Task[None] | None = None
        self._pauses = 0

    @contextlib.asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        self._pauses += 1
        if self._background:
            self._background.cancel()
            self._background = None
        try:
            yield
        finally:
            self._pauses -= 1
            self._resume()

    def handed_over(self, project: Project, module: str, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        handovers = {}
        for file, text in after.items():
            earlier = project.snapshot().evidence.unconfirmed.get(file)
            original = earlier.before if earlier and is_same_text(earlier.after, before[file]) else before[file]
            handovers[file] = Handover(module, original, text)
        project.record(lambda evidence: evidence.with_handovers(handovers))
        if handovers or module not in project.snapshot().evidence.measurements:
            self._due.pop((project, module), None)
            self._due = {(project, module): True, **self._due}  # first in line, as they are not formatted yet

    def disk_changed(self, project: Project) -> None:
        """Picks up what a compile error or a closed editor left undone, and tests that the user has changed."""
        has_consent = self._editor.is_trusted or (self._editor.is_trusted is None and self._workspace.settings.warm_up)
        for module in project.snapshot().graph.layout.modules:
            key = project, module.name
            if (has_consent or key in self._confirmed) and self._needs_maven(key):
                self._due.setdefault(key, False)
        self._resume()

    def audited(self, project: Project) -> None:
        """An audit has measured the saved tests, which the editor may not have read again yet."""
        saved = replace(project.snapshot(), buffers={})
        for key in [key for key in self._due | self._confirmed if key[0] is project]:
            self._confirmed[key] = _basis(saved, key[1], self._workspace.settings)
            if key in self._due:
                self._due[key] = False

    def postpone(self) -> None:
        self._due.clear()

    def forget(self, project: Project) -> None:
        self._due = {key: asked for key, asked in self._due.items() if key[0] is not project}
        self._confirmed = {key: basis for key, basis in self._confirmed.items() if key[0] is not project}

    async def format_all(self, project: Project, job: Job) -> None:
        for module in project.snapshot().graph.layout.modules:
            if _untouched(project.snapshot(), module.name):
                await self._format(project, module.name, job)

    async def confirm(self, project: Project, module: str, job: Job, *, is_asked_for: bool = False) -> list[CaseResult]:
        formatted = await self._format(project, module, job)
        snapshot, settings = (await project.rescan()).with_texts(formatted), self._workspace.settings
        ours, settled = _untouched(snapshot, module), list(_handovers(snapshot, module).values())
        self._confirmed.pop((project, module), None)
        verdict = Verdict()
        if is_asked_for or settings.verify:
            verdict = await in_thread(partial(maven_verdict, snapshot, module, ours, settings, job))
        now = await project.rescan()
        still_ours = _untouched(now, module)
        corrected = {file: text for file, text in verdict.corrected.items() if still_ours.get(file) == ours[file]}
        if len(still_ours) < len(settled) or _basis(now, module, settings) != _basis(snapshot, module, settings):
            # The user or an audit has written tests meanwhile, and those may need the support classes.
            corrected = {f: text for f, text in corrected.items() if f.endswith(SUFFIX) or text != ours[f].before}
        changes = [*verdict.changes, lambda known: known.with_handovers({}, settled)]
        await self._rewrite(project, "Tests as Maven confirmed them", corrected, changes)
        self._confirmed[project, module] = _basis(snapshot.with_texts(corrected), module, settings)
        self._due.pop((project, module), None)
        self._report(verdict)
        return verdict.cases

    async def _format(self, project: Project, module: str, job: Job) -> dict[str, str]:
        """Before anything else, since a build that checks its format fails until then. Gives the changed files."""
        snapshot = project.snapshot()
        drafts = {file: handover.after for file, handover in _handovers(snapshot, module).items()}
        if not drafts:
            return {}
        formatting = partial(self._workers.of(project, module).format, snapshot, self._workspace.settings, job, drafts)
        formatted, _ = await asyncio.gather(in_thread(formatting), asyncio.sleep(_QUIET_SECONDS))
        job.check()
        changed = {
            file: replace(handover, after=formatted[file])
            for file, handover in _untouched(await project.rescan(), module).items()
            if handover.after == drafts.get(file) != formatted.get(file)
        }
        texts = {file: handover.after for file, handover in changed.items()}
        if changed:
            await self._rewrite(project, "Format the tests", texts, [lambda known: known.with_handovers(changed)])
        return texts

    async def _rewrite(self, project: Project, label: str, files: Mapping[str, str], changes: list[Change]) -> None:
        async def rewrite() -> None:
            await apply_edits(self._editor, project.snapshot(), label, files)
            for change in changes:
                project.record(change)

        # The editor applies an edit even if we stop waiting. It would then stay unsaved, and pass for the user's.
        await asyncio.shield(rewrite())

    def _needs_maven(self, key: _Module) -> bool:
        snapshot, known, settings = key[0].snapshot(), self._confirmed.get(key), self._workspace.settings
        is_outdated = settings.verify and known is not None and known != _basis(snapshot, key[1], settings)
        return is_outdated or bool(_untouched(snapshot, key[1]))

    def _resume(self) -> None:
        if self._due and not self._pauses and (self._background is None or self._background.done()):
            self._background = self._editor.spawn(self._work_off())

    async def _work_off(self) -> None:
        while self._due:
            key, is_asked_for = next(iter(self._due.items()))
            if not is_asked_for:
                await asyncio.sleep(_QUIET_SECONDS)
            if is_asked_for or (key in self._due and self._needs_maven(key)):
                async with (
                    self._editor.explaining(is_quiet=not is_asked_for),
                    self._workspace.jobs.start("Confirming tests") as job,
                ):
                    await self.confirm(*key, job)
            self._due.pop(key, None)

    def _report(self, verdict: Verdict) -> None:
        failed = sum(case.result == "failed" for case in verdict.cases)
        if verdict.cases:
            self._editor.log(f"Maven ran {plural(len(verdict.cases), 'generated test')}; {failed} failed.")
        sentences = [f"{plural(failed, 'generated test')} failed under Maven."] if failed else []
        if sentences or verdict.warnings:
            self._editor.tell(" ".join([*sentences, *verdict.warnings[:3]]), types.MessageType.Warning)


def _handovers(snapshot: Snapshot, module: str) -> dict[str, Handover]:
    return {file: handover for file, handover in snapshot.evidence.unconfirmed.items() if handover.module == module}


def _untouched(snapshot: Snapshot, module: str) -> dict[str, Handover]:
    """A file that the user has changed since we handed it over is theirs, and stays as it is."""
    handovers = _handovers(snapshot, module)
    return {file: each for file, each in handovers.items() if is_same_text(snapshot.lines(file).text, each.after)}


def _basis(snapshot: Snapshot, module: str, settings: Settings) -> object:
    """What a measurement rests on. Once that changes, another is due."""
    endpoints = [endpoint for endpoint in snapshot.graph.endpoints if endpoint.module == module]
    tests = {(test.id, test.checksum) for endpoint in endpoints for test in snapshot.generated_tests(endpoint)}
    return tests, settings.measure_own_tests
