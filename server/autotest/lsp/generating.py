"""From a request for tests to tests in the editor."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from lsprotocol import types

from autotest.build.maven.describe import encode_source
from autotest.build.maven.pom_changes import PomChange, describe_changes
from autotest.lsp.confirming import Confirmer
from autotest.lsp.edits import apply_edits, is_same_text
from autotest.lsp.generated_tests import GeneratedTest
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.recording import with_generation
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.worker import Worker
from autotest.lsp.workers import Workers
from autotest.lsp.workspace import Workspace
from autotest.model.endpoint import Endpoint
from autotest.model.errors import AutotestError
from autotest.model.results import Generation
from autotest.report.model import plural
from autotest.workspace.drafts import Drafts
from autotest.workspace.verifying import Checker

_ATTEMPTS = 3  # the user may be typing in the very file that the tests go into
_AIMED_EFFORT = 2
_ADD_TO_POM = "Add to pom.xml"


@dataclass(frozen=True, slots=True)
class Wish:
    title: str
    endpoints: Sequence[Endpoint]  # of one module
    aim: Collection[tuple[str, int]] = ()
    is_update: bool = False

    @property
    def module(self) -> str:
        return self.endpoints[0].module


@dataclass(frozen=True, slots=True)
class _Found:
    generation: Generation
    before: dict[str, str]  # each file that changes, as the search read it
    after: dict[str, str]
    pom_changes: list[PomChange]
    warnings: list[str]


class Generator:
    def __init__(self, workspace: Workspace, workers: Workers, confirmer: Confirmer) -> None:
        self._workspace = workspace
        self._editor = workspace.editor
        self._workers = workers
        self._confirmer = confirmer

    async def generate(self, project: Project, wish: Wish) -> dict[str, object]:
        """The new tests' names and the changed files, for a caller that is a script."""
        async with self._confirmer.paused(), self._workspace.jobs.start(wish.title) as job:
            found = await self._search_current_text(project, wish, job)
            job.check()
            # Nothing is awaited from the check of the text to the edit, so no keystroke can fall between them.
            earlier = {test.id for each in wish.endpoints for test in project.snapshot().generated_tests(each)}
            await apply_edits(self._editor, project.snapshot(), wish.title, found.after)
            self._confirmer.handed_over(project, wish.module, found.before, found.after)
        delivered = project.snapshot().with_texts(found.after)
        tests = list(dict.fromkeys(test for endpoint in wish.endpoints for test in delivered.generated_tests(endpoint)))
        new = [test for test in tests if test.id not in earlier]
        self._report(wish, found, new, len(tests))
        if shown := new or (tests if not wish.aim else []):
            first = shown[0]
            await self._editor.show(delivered.uri(first.file), delivered.lines(first.file).span(first.name_line))
        return {"tests": [test.id for test in new], "files": [delivered.uri(file) for file in found.after]}

    async def _search_current_text(self, project: Project, wish: Wish, job: Job) -> _Found:
        for _ in range(_ATTEMPTS):
            snapshot, worker = project.snapshot(), self._workers.of(project, wish.module)
            found = await in_thread(partial(self._search, worker, snapshot, wish, job))
            project.record(await in_thread(partial(with_generation, snapshot, found.generation, is_whole=not wish.aim)))
            if found.after and found.pom_changes:
                await self._add_dependencies(project, wish.module, found.pom_changes, job)
            now = await project.rescan()
            if all(is_same_text(now.lines(file).text, text) for file, text in found.before.items()):
                return found
        cause = "The test file kept changing while tests were generated, so none was added."
        raise AutotestError("edited-meanwhile", cause, "Finish your edit, then try again.")

    def _search(self, worker: Worker, snapshot: Snapshot, wish: Wish, job: Job) -> _Found:
        drafts, settings = Drafts(snapshot.graph.layout, snapshot.texts), self._workspace.settings
        with worker.use(snapshot, settings, job, is_watching_stop=True) as warm:
            generation = warm.session.generate(
                snapshot.graph,
                wish.endpoints,
                lambda file: text if (text := drafts.read(file)) and text.strip() else None,
                stop=job.stop,
                effort=_AIMED_EFFORT if wish.aim else 1,
                aim=wish.aim,
                only_aimed=bool(wish.aim),
                update=wish.is_update,
            )
            pom_changes = warm.build.pom_changes
            obstacles = [] if settings.verify else warm.build.plain_run_obstacles()  # else Maven's verdict names them
        for file, text in generation.files.items():
            drafts.put(file, text)
        checker = Checker(warm.build, drafts, warm.redactor)
        checker.withhold_secrets()
        generation.endpoints = [checker.corrected(result, None) for result in generation.endpoints]
        encoding = snapshot.graph.layout.module(wish.module).encoding
        after = {
            file: encode_source(text, encoding).decode(encoding, "replace") for file, text in drafts.changed.items()
        }
        before = {file: drafts.original(file) or "" for file in after}
        return _Found(generation, before, after, pom_changes, [*checker.warnings, *map(str, obstacles)])

    async def _add_dependencies(self, project: Project, module: str, changes: list[PomChange], job: Job) -> None:
        """Without them the new tests would break the user's build."""
        self._editor.log(describe_changes(changes))
        reasons = "; ".join(dict.fromkeys(change.reason for change in changes))
        question = f"The tests passed, but your build cannot run them yet: {reasons}."
        if await job.wait_for(self._editor.ask(question, [_ADD_TO_POM])) is None:
            cause = "No test was added, because the build lacks what they need."
            raise AutotestError(
                "missing-test-dependencies", cause, "Add the lines in the log to the pom, then try again."
            )
        worker = self._workers.of(project, module)  # the one that searched may have ended while the question was open
        await in_thread(partial(worker.add_test_dependencies, project.snapshot(), self._workspace.settings, job))

    def _report(self, wish: Wish, found: _Found, new: list[GeneratedTest], total: int) -> None:
        generation = found.generation
        blocked = [each for each in generation.endpoints if each.reason and each.outcome != "tested" and not wish.aim]
        failing = [change for change in generation.changed if not change.is_updated]
        sentences = [f"Added {plural(len(new), 'passing test')}."] if new else []
        if updated := len(generation.changed) - len(failing):
            sentences.append(f"Recorded {plural(updated, 'test')} anew.")
        if not sentences and wish.aim:
            sentences.append(
                "No request or answer of a mock that was tried gets there. It may take a test of your own."
            )
        elif not sentences and total:
            sentences.append(f"Nothing to add to the {plural(total, 'test')} that exist{'s' * (total == 1)}.")
        if failing:
            sentences.append(f"Behaviour changed: {plural(len(failing), 'earlier test')} would fail now.")
        if generation.findings:
            sentences.append(f"{plural(len(generation.findings), 'finding')}: see the warnings in the code.")
        if blocked and (reason := blocked[0].reason):
            others = f" and {plural(len(blocked) - 1, 'other')}" if len(blocked) > 1 else ""
            sentences.append(f"{blocked[0].endpoint.label}{others}: {reason.message} {reason.remedy}")
        sentences += [f"{test.method} tests an endpoint that is gone." for test in generation.orphans[:1]]
        kind = types.MessageType.Warning if blocked or failing or found.warnings else types.MessageType.Info
        self._editor.tell(" ".join([*sentences, *found.warnings]) or "No test was added.", kind)
