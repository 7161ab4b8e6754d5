"""Maven's word on the generated tests, in the background: formatted, run by Surefire and measured by JaCoCo."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from lsprotocol import types

from autotest.audit.drafts import Drafts
from autotest.audit.plan import lines_of
from autotest.audit.preflight import check_project
from autotest.audit.verifying import Checker
from autotest.errors import AutotestError
from autotest.lsp.edits import apply_edits, is_same_text
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.recording import Change, with_cases, with_coverage
from autotest.lsp.settings import Settings
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.workspace import Workspace
from autotest.maven.build import MavenBuild
from autotest.redaction import Redactor
from autotest.report.model import CaseResult, plural

_QUIET_SECONDS = 1  # one request for tests is often followed by another


@dataclass(slots=True)
class _Module:
    # Of each file that Maven has not confirmed: its text before we changed it, and as we handed it over.
    unconfirmed: dict[str, tuple[str, str]] = field(default_factory=dict)
    confirmed_tests: frozenset[tuple[str, int]] | None = None
    is_due: bool = False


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
        self._modules: dict[tuple[Project, str], _Module] = {}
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
        state = self._modules.setdefault((project, module), _Module())
        for file, text in after.items():
            original, handed = state.unconfirmed.get(file, ("", None))
            state.unconfirmed[file] = original if handed and is_same_text(handed, before[file]) else before[file], text
        state.is_due = True

    def tests_may_have_changed(self, project: Project) -> None:
        """Coverage that rests on a test which the user has undone, edited or deleted is measured again."""
        snapshot = project.snapshot()
        for (owner, module), state in self._modules.items():
            if owner is project and state.confirmed_tests not in (None, _tests_in(snapshot, module)):
                state.is_due = True
        self._resume()

    def forget(self, project: Project | None = None) -> None:
        """Drops what waits for Maven, of one project or of all."""
        self._modules = {key: state for key, state in self._modules.items() if project not in (None, key[0])}

    async def confirm(self, project: Project, module: str, job: Job, *, is_asked_for: bool = False) -> list[CaseResult]:
        state = self._modules.setdefault((project, module), _Module())
        snapshot, settings = await project.rescan(), self._workspace.settings
        # A file that the user has touched since is theirs, and stays as it is.
        ours = {
            file: texts
            for file, texts in state.unconfirmed.items()
            if is_same_text(snapshot.lines(file).text, texts[1])
        }
        wants_tests = is_asked_for or settings.verify
        verdict = await in_thread(partial(_run_maven, snapshot, module, ours, settings, job, wants_tests))
        now = await project.rescan()
        corrected = {
            file: text for file, text in verdict.corrected.items() if is_same_text(now.lines(file).text, ours[file][1])
        }
        state.unconfirmed = {}
        state.confirmed_tests = _tests_in(snapshot.with_texts(corrected), module)
        for change in verdict.changes:
            project.record(change)
        await apply_edits(self._editor, project.snapshot(), "Tests as Maven confirmed them", corrected)
        self._report(verdict)
        return verdict.cases

    def _resume(self) -> None:
        is_idle = not self._pauses and (self._background is None or self._background.done())
        if is_idle and any(state.is_due for state in self._modules.values()):
            self._background = self._editor.spawn(self._work_off())

    async def _work_off(self) -> None:
        await asyncio.sleep(_QUIET_SECONDS)
        while due := [(key, state) for key, state in self._modules.items() if state.is_due]:
            (project, module), state = due[0]
            async with self._editor.explaining(), self._workspace.jobs.start("Confirming with Maven") as job:
                state.confirmed_tests = None
                await self.confirm(project, module, job)
            state.is_due = False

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
    ours: Mapping[str, tuple[str, str]],
    settings: Settings,
    job: Job,
    wants_tests: bool,
) -> _Verdict:
    root = check_project(snapshot.graph.root)
    before = {file: original for file, (original, _) in ours.items()}
    drafts = Drafts(snapshot.graph.layout, snapshot.texts | before)
    for file in {*snapshot.generated_files(module), *ours}:
        drafts.put(file, ours[file][1] if file in ours else drafts.original(file))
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
        {file: text for file, text in texts.items() if text != ours[file][1]}, warnings=checker.warnings + obstacles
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


def _tests_in(snapshot: Snapshot, module: str) -> frozenset[tuple[str, int]]:
    endpoints = [endpoint for endpoint in snapshot.graph.endpoints if endpoint.module == module]
    return frozenset((test.id, test.checksum) for endpoint in endpoints for test in snapshot.generated_tests(endpoint))
