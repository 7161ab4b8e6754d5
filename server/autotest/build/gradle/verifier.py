"""Runs the task `test` in the private copy, and again without whatever kept the tests from running."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autotest.build.errors import CompileError
from autotest.build.gradle.compilation import Compilation
from autotest.build.gradle.compiled_modules import mirror
from autotest.build.gradle.failures import (
    compile_errors,
    explain_failure,
    failed_tasks,
    failure_summary,
    output_of,
    ran_out_of_memory,
)
from autotest.build.gradle.launcher import GradleRun
from autotest.build.gradle.plugins import CHECK_TASKS, plugin_of
from autotest.build.jdks import QUICK_START
from autotest.build.junit_xml import TestCase, failure_message
from autotest.build.scrubbing import without_secrets
from autotest.build.tool_options import within_limit
from autotest.build.verification import Verification
from autotest.build.verifier import ProjectFaults, RunRequest, Verifier, kept_test_classes
from autotest.graph.languages import is_kotlin
from autotest.model.build_file_names import is_gradle_setting
from autotest.system.environment import harmless_variables
from autotest.system.safe_files import write_file

# Gradle's names for a failure that is a whole class's.
_OF_THE_CLASS = ("initializationError", "executionError", "classMethod")


class GradleVerifier(Verifier):
    """Only the results that a run itself reports count, so a task that Gradle skips has run no test."""

    _runner_name = "Gradle"
    _test_command = "gradle test"

    def __init__(self, compilation: Compilation, faults: ProjectFaults, request: RunRequest) -> None:
        super().__init__(compilation.copy, faults, request)
        self._compilation = compilation
        self._compiled = compilation.compiled

    def run(self) -> Verification:
        cases: list[TestCase] = []
        crash = None
        while modules := self._modules_with_tests():
            run = self._run_gradle(modules)
            has_failed_check = self._note_failed_checks(run)
            finished = {answer["module"] for answer in run.answers_of("finished")}
            crashed = [task for task in map(self._test_task, modules) if task in failed_tasks(run.log)]
            if run.succeeded or all(name in finished or self._test_task(name) in crashed for name in modules):
                cases = list(map(read_case, run.answers_of("test")))
                crash = _crash(output_of(crashed[0], run.log), run.log) if crashed else self._unguarded(cases)
                self._keep_test_classes(modules)
                break
            if not self._mend_compile_errors(run, modules) and not has_failed_check:
                raise explain_failure(run, self._copy.root)
        obstacles = (self._compiled.class_path(name).test.plain_run_obstacle(name) for name in self._request.modules)
        return self._result(cases, crash, filter(None, obstacles))

    def _modules_with_tests(self) -> list[str]:
        return [
            name for name in self._request.modules if self._request.runs_all_tests or self._our_test_classes([name])
        ]

    def _test_task(self, module: str) -> str:
        return f"{self._compiled.project(module).path.rstrip(':')}:test"

    def _run_gradle(self, modules: Sequence[str]) -> GradleRun:
        request = self._request
        files = self._sources()
        ours = [str(self._copy.path(name)) for name, content in files.items() if content is not None]
        job: dict[str, object] = {
            "kind": "test",
            "modules": modules,
            "files": ours,
            "tasks": [task for task, plugin in CHECK_TASKS.items() if ours and plugin not in self._failed_checks()],
            "environment": self._environment(modules),
        }
        if not request.runs_all_tests:  # the project's own tests may need its secrets
            first_folders = {name: kept_test_classes(request.output_folder / "settings", name) for name in modules}
            for name, folder in first_folders.items():
                files |= self._hide_secrets(name, folder)
            job["classes"] = {name: self._our_test_classes([name]) for name in modules}
            job["firstFolders"] = {name: str(folder) for name, folder in first_folders.items()}
            job["variables"] = list(harmless_variables())
        run = self._compilation.run(job, files)
        self._logs.append(run.log)
        return run

    def _environment(self, modules: Sequence[str]) -> dict[str, str]:
        options = [QUICK_START, os.environ.get("JAVA_TOOL_OPTIONS", ""), self._request.agent_option]
        if self._request.guard:
            options += self._request.guard.prepare(self._our_test_classes())
        oldest = min((self._compiled.describe(name).jdk for name in modules), key=lambda jdk: jdk.version)
        return within_limit({"JAVA_TOOL_OPTIONS": " ".join(filter(None, options))}, oldest)

    def _hide_secrets(self, module: str, first_folder: Path) -> dict[str, bytes]:
        """Fills the folder that leads the class path, and returns the files that replace the copy's."""
        built = self._compiled.describe(module)
        scripts = b"".join(self._copy.read(name) or b"" for name in filter(is_gradle_setting, self._copy.digests))
        files = without_secrets(
            built.directory,
            built.test_class_folder,
            built.class_folders,
            build_files=scripts,
            hiding_folder=first_folder,
        )
        for path in [path for path in files if path.is_relative_to(first_folder)]:
            write_file(self._request.output_folder, path, files.pop(path))
        return {self._copy.name_of(path): content for path, content in files.items()}

    def _note_failed_checks(self, run: GradleRun) -> bool:
        """Returns whether a check has failed for the first time."""
        outputs: dict[str, str] = {}
        for task in failed_tasks(run.log):
            if (plugin := plugin_of(task)) and plugin not in self._failed_checks():
                outputs[plugin] = outputs.get(plugin, "") + output_of(task, run.log)
        for plugin, output in outputs.items():
            self._note_complaints(plugin, output, failure_summary)
        return bool(outputs)

    def _mend_compile_errors(self, run: GradleRun, modules: Sequence[str]) -> bool:
        """Returns whether the next attempt has a dependency more, or a broken file less."""
        errors = compile_errors(run.log, self._copy.root)
        has_declared = False
        for module in modules:
            prefix = self._test_folder_prefixes([module])
            ours = [error for error in errors if error.file in self._request.files and error.file.startswith(prefix)]
            has_declared |= self._compilation.declare_what_tests_name(module, map(self._with_its_import, ours))
        return has_declared or self._note_compile_errors(errors)

    def _with_its_import(self, error: CompileError) -> CompileError:
        """Kotlin's compiler names only the first part of a package that it misses."""
        lines = (self._request.files[error.file] or b"").decode("utf-8", "replace").split("\n")
        line = "".join(lines[error.line - 1 : error.line]).replace("`", "")
        return replace(error, message=f"{error.message}; {line}") if is_kotlin(error.file) else error

    def _unguarded(self, cases: Sequence[TestCase]) -> str | None:
        if cases and self._request.guard and not self._request.guard.has_started:
            return "The guard did not reach the test JVM: the test task must leave JAVA_TOOL_OPTIONS alone."
        return None

    def _keep_test_classes(self, modules: Sequence[str]) -> None:
        for module in modules:
            folders = [*map(Path, self._compiled.project(module).test_outputs), *self._compiled.foreign_folders(module)]
            mirror(folders, kept_test_classes(self._request.output_folder, module))


def read_case(answer: Mapping[str, Any]) -> TestCase:
    """Reads one result as the init script wrote it. A parameterised test has its arguments after its name."""
    name = answer["name"]
    method = "" if name in (*_OF_THE_CLASS, answer["class_name"]) else re.split(r"[(\[{]", name)[0]
    if answer["result"] == "FAILURE":
        message = failure_message(answer["message"], answer["cause"].partition("\n")[0])
        return TestCase(answer["module"], answer["class_name"], method, "failed", message)
    has_passed = answer["result"] == "SUCCESS"
    return TestCase(answer["module"], answer["class_name"], method, "passed" if has_passed else "skipped")


def _crash(task_output: str, log: str) -> str:
    if ran_out_of_memory(log):
        return "The test JVM ran out of memory."
    return f"The test JVM did not finish: {' '.join(failure_summary(task_output).splitlines())}"
