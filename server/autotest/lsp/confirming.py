"""Maven's word on the generated tests, in the background: formatted, run by Surefire and measured by JaCoCo."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from lsprotocol import types

from autotest.audit.drafts import Drafts
from autotest.audit.plan import lines_of
from autotest.audit.preflight import check_project
from autotest.audit.verifying import Checker
from autotest.errors import AutotestError
from autotest.lsp.edits import apply_edits, is_same_text
from autotest.lsp.evidence import Handover
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.recording import Change, with_cases, with_coverage
from autotest.lsp.settings import Settings
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.workspace import Workspace
from autotest.maven.build import MavenBuild
from autotest.redaction import Redactor
from autotest.report.model import CaseResult, plural

_Module = tuple[Project, str]
_QUIET_SECONDS = 1  # one request for tests is often followed by another


@dataclass(slots=True)
class _Verdict:
    corrected: dict[str, str]  # formatted, or without a test that failed
    cases: list[CaseResult] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Confirmer:
    """One Maven at a time, and none while the user waits for an answer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._editor = workspace.editor
        self._due: dict[_Module, bool] = {}  # and whether a request of the user's led to it
        self._confirmed: dict[_Module, frozenset[tuple[str, int]]] = {}  # the tests that the coverage rests on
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
            self._due[project, module] = True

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
            self._confirmed[key] = _tests_in(saved, key[1])
            if key in self._due:
                self._due[key] = False

    def postpone(self) -> None:
        self._due.clear()

    def forget(self, project: Project) -> None:
        self._due = {key: asked for key, asked in self._due.items() if key[0] is not project}
        self._confirmed = {key: tests for key, tests in self._confirmed.items() if key[0] is not project}

    async def confirm(self, project: Project, module: str, job: Job, *, is_asked_for: bool = False) -> list[CaseResult]:
        snapshot, settings = await project.rescan(), self._workspace.settings
        ours, wants_tests = _untouched(snapshot, module), is_asked_for or settings.verify
        self._confirmed.pop((project, module), None)
        verdict = await in_thread(partial(_run_maven, snapshot, module, ours, settings, job, wants_tests))
        still_ours = _untouched(await project.rescan(), module)
        corrected = {file: text for file, text in verdict.corrected.items() if still_ours.get(file) == ours[file]}
        settled = [handover for handover in snapshot.evidence.unconfirmed.values() if handover.module == module]
        if len(still_ours) < len(settled):  # a test that the user has taken over may need the support classes
            corrected = {file: text for file, text in corrected.items() if text != ours[file].before}
        await apply_edits(self._editor, project.snapshot(), "Tests as Maven confirmed them", corrected)
        for change in (*verdict.changes, lambda evidence: evidence.with_handovers({}, settled)):
            project.record(change)
        self._confirmed[project, module] = _tests_in(snapshot.with_texts(corrected), module)
        self._due.pop((project, module), None)
        self._report(verdict)
        return verdict.cases

    def _needs_maven(self, key: _Module) -> bool:
        snapshot, known = key[0].snapshot(), self._confirmed.get(key)
        is_outdated = self._workspace.settings.verify and known is not None and known != _tests_in(snapshot, key[1])
        return is_outdated or bool(_untouched(snapshot, key[1]))

    def _resume(self) -> None:
        if self._due and not self._pauses and (self._background is None or self._background.done()):
            self._background = self._editor.spawn(self._work_off())

    async def _work_off(self) -> None:
        await asyncio.sleep(_QUIET_SECONDS)
        while self._due:
            key, is_asked_for = next(iter(self._due.items()))
            if is_asked_for or self._needs_maven(key):
                async with (
                    self._editor.explaining(is_quiet=not is_asked_for),
                    self._workspace.jobs.start("Confirming tests") as job,
                ):
                    await self.confirm(*key, job)
            self._due.pop(key, None)

    def _report(self, verdict: _Verdict) -> None:
        failed = sum(case.result == "failed" for case in verdict.cases)
        if verdict.cases:
            self._editor.log(f"Maven ran {plural(len(verdict.cases), 'generated test')}; {failed} failed.")
        sentences = [f"{plural(failed, 'generated test')} failed under Maven."] if failed else []
        if sentences or verdict.warnings:
            self._editor.tell(" ".join([*sentences, *verdict.warnings[:3]]), types.MessageType.Warning)


def _run_maven(
    snapshot: Snapshot,
    module: str,
    ours: Mapping[str, Handover],
    settings: Settings,
    job: Job,
    wants_tests: bool,
) -> _Verdict:
    root = check_project(snapshot.graph.root)
    before = {file: handover.before for file, handover in ours.items()}
    drafts = Drafts(snapshot.graph.layout, snapshot.texts | before)
    for file in {*snapshot.generated_files(module), *ours}:
        drafts.put(file, ours[file].after if file in ours else drafts.original(file))
    if not (ours or wants_tests):
        return _Verdict({})
    if not drafts.files:
        return _Verdict({}, changes=[with_coverage(snapshot, [module], {})])
    redactor = Redactor.for_project(root)
    with MavenBuild(root, maven_arguments=settings.for_maven, listener=job.listen, stop=job.stop) as build:
        build.sync(snapshot.unsaved | before)
        checker = Checker(build, drafts, redactor)
        checker.prepare()
        verification = checker.verify(with_coverage=True) if wants_tests else None
        coverage = verification.coverage if verification else None
        if verification and coverage and settings.measure_own_tests:
            coverage = build.coverage(verification, build.run_own_tests([module])) or coverage
        obstacles = [str(obstacle) for obstacle in build.plain_run_obstacles()] if ours else []
    if verification and (rejections := [each for each in verification.rejections if each.file in ours]):
        cause = f"The new tests were taken out again, as {rejections[0].plugin} rejects them: {rejections[0].message}"
        return _Verdict(before, warnings=[redactor.text(cause), "Exclude **/*GeneratedTest.java from that check."])
    texts = {file: drafts.files.get(file, "") for file in ours}
    verdict = _Verdict(
        {file: text for file, text in texts.items() if text != ours[file].after}, warnings=checker.warnings + obstacles
    )
    if verification is None:
        return verdict
    if not verification.cases and verification.compile_errors:
        error = verification.compile_errors[0]
        cause = f"Maven could not confirm the tests: {error.file}:{error.line}: {error.message}"
        raise AutotestError("compile-failed", cause, "Fix that, then run them from the endpoint's lens.")
    confirmed = snapshot.with_texts(verdict.corrected)
    verdict.cases = [
        CaseResult(c.class_name, c.method, c.outcome, redactor.text(c.message)) for c in verification.cases
    ]
    verdict.warnings += verification.warnings
    verdict.changes.append(with_cases(confirmed, verdict.cases))
    if coverage:
        verdict.changes.append(with_coverage(confirmed, [module], lines_of(coverage)))
    return verdict


def _untouched(snapshot: Snapshot, module: str) -> dict[str, Handover]:
    """A file that the user has changed since we handed it over is theirs, and stays as it is."""
    return {
        file: handover
        for file, handover in snapshot.evidence.unconfirmed.items()
        if handover.module == module and is_same_text(snapshot.lines(file).text, handover.after)
    }


def _tests_in(snapshot: Snapshot, module: str) -> frozenset[tuple[str, int]]:
    endpoints = [endpoint for endpoint in snapshot.graph.endpoints if endpoint.module == module]
    return frozenset((test.id, test.checksum) for endpoint in endpoints for test in snapshot.generated_tests(endpoint))
