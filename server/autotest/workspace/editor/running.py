"""Runs generated tests on the user's request: in the warm JVM, or with the build for coverage and for flows."""

from collections.abc import Collection
from functools import partial

from autotest.model.errors import AutotestError
from autotest.model.test_naming import belongs_to_flows, is_flow_support, is_generated_test
from autotest.report.model import CaseResult
from autotest.workspace.editor.confirming import Confirmer
from autotest.workspace.editor.editor_module import EditorModule
from autotest.workspace.editor.generated_tests import GeneratedTest
from autotest.workspace.editor.host import EditorHost
from autotest.workspace.editor.jobs import EditorJob, in_thread
from autotest.workspace.editor.module_pool import ModulePool
from autotest.workspace.editor.project import EditorProject
from autotest.workspace.editor.recording import cases_change
from autotest.workspace.editor.snapshot import ProjectSnapshot


class EditorTestRunner:
    """Runs tests as the editor has them, and records their failures in the project's history."""

    def __init__(self, host: EditorHost, pool: ModulePool, confirmer: Confirmer) -> None:
        self._host = host
        self._pool = pool
        self._confirmer = confirmer

    async def run(
        self, project: EditorProject, module_name: str, tests: Collection[GeneratedTest], *, with_coverage: bool = False
    ) -> dict[GeneratedTest, CaseResult]:
        """Gives the result of each of `tests` that ran."""
        async with self._confirmer.paused(), self._host.start_job("Running tests") as job:
            snapshot = project.snapshot()
            if with_coverage or any(
                belongs_to_flows(file, snapshot.text(file)) for file in {test.file for test in tests}
            ):
                cases = await self._confirmer.confirm(project, module_name, job, always_builds=True)
            else:
                module = self._pool.get(project, module_name)
                cases = await in_thread(partial(self._run_in_warm_jvm, module, snapshot, tests, job))
                project.record(await in_thread(partial(cases_change, snapshot, cases)))

        by_name = {(case.class_name, case.method): case for case in cases if case.result != "skipped"}
        results = {}
        for test in tests:
            # A class that fails as a whole is reported without a method.
            case = by_name.get((test.class_name, test.method)) or by_name.get((test.class_name, ""))
            if case:
                results[test] = case
        return results

    def _run_in_warm_jvm(
        self, module: EditorModule, snapshot: ProjectSnapshot, tests: Collection[GeneratedTest], job: EditorJob
    ) -> list[CaseResult]:
        test_files = {test.file for test in tests}
        files_with_support = {
            file: text
            for file, text in snapshot.generated_files(module.name).items()
            if file in test_files or not (is_generated_test(file) or is_flow_support(file))
        }
        with module.use(snapshot, self._host.settings, job) as running:
            run = running.session.run_tests(files_with_support)
        if run.compile_errors:
            cause = f"The tests do not compile: {run.compile_errors[0]}"
            raise AutotestError("compile-failed", cause, "Fix that, then run again.")
        cases = []
        for result in run.results:
            message = running.redactor.text(result.message)
            cases.append(CaseResult(result.class_name, result.method, "passed" if result.passed else "failed", message))
        return cases
