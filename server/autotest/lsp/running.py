"""Runs generated tests: in the warm worker, or with Maven where coverage is wanted."""

from collections.abc import Collection
from functools import partial

from autotest.lsp.confirming import Confirmer
from autotest.lsp.generated_tests import SUFFIX, GeneratedTest, id_of
from autotest.lsp.jobs import Job, in_thread
from autotest.lsp.project import Project
from autotest.lsp.recording import with_cases
from autotest.lsp.snapshot import Snapshot
from autotest.lsp.worker import Worker
from autotest.lsp.workers import Workers
from autotest.lsp.workspace import Workspace
from autotest.model.errors import AutotestError
from autotest.report.model import CaseResult


class Runner:
    def __init__(self, workspace: Workspace, workers: Workers, confirmer: Confirmer) -> None:
        self._workspace = workspace
        self._workers = workers
        self._confirmer = confirmer

    async def run(
        self, project: Project, module: str, tests: Collection[GeneratedTest], *, with_maven: bool = False
    ) -> dict[GeneratedTest, CaseResult]:
        """A test that did not run is left out."""
        async with self._confirmer.paused(), self._workspace.jobs.start("Running tests") as job:
            if with_maven:
                cases = await self._confirmer.confirm(project, module, job, is_asked_for=True)
            else:
                snapshot, worker = project.snapshot(), self._workers.of(project, module)
                cases = await in_thread(partial(self._run_in_worker, worker, snapshot, tests, job))
                project.record(await in_thread(lambda: with_cases(snapshot, cases)))
        by_id = {id_of(case): case for case in cases if case.result != "skipped"}
        # A class that fails as a whole is reported without a method.
        return {test: case for test in tests if (case := by_id.get(test.id) or by_id.get(f"{test.class_name}#"))}

    def _run_in_worker(
        self, worker: Worker, snapshot: Snapshot, tests: Collection[GeneratedTest], job: Job
    ) -> list[CaseResult]:
        wanted = {test.file for test in tests}
        generated = snapshot.generated_files(worker.module)
        files = {file: text for file, text in generated.items() if file in wanted or not file.endswith(SUFFIX)}
        with worker.use(snapshot, self._workspace.settings, job) as warm:
            run = warm.session.run_tests(files)
        if run.compile_errors:
            raise AutotestError(
                "compile-failed", f"The tests do not compile: {run.compile_errors[0]}", "Fix that, then run again."
            )
        return [
            CaseResult(
                each.class_name, each.method, "passed" if each.passed else "failed", warm.redactor.text(each.message)
            )
            for each in run.results
        ]
