"""Runs `mvn test` in the private copy, and again without whatever kept the tests from running."""

import os
import re
import shutil
from pathlib import Path

from autotest.build.junit_xml import TestCase, read_cases
from autotest.build.maven import isolation, surefire
from autotest.build.maven.bound_plugins import CHECK_PLUGINS, REWRITING_GOALS, poms_without_ratchet, skip_options
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.failures import compile_errors, explain_failure, failed_plugin, failure_summary
from autotest.build.maven.launcher import MavenRun, lean_jvm_options
from autotest.build.maven.pom_model import SUREFIRE
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.verification import Verification
from autotest.build.verifier import ProjectFaults, RunRequest, Verifier, kept_test_classes
from autotest.build.xml_files import BadXml
from autotest.system.safe_files import explaining_write_errors

# A JVM with one processor takes the collector that keeps the heap small. Naming it would clash with a pom's own choice.
_SERIAL_COLLECTOR = "-XX:ActiveProcessorCount=1"


class MavenVerifier(Verifier):
    _runner_name = "Surefire"
    _test_command = "mvn test"

    def __init__(
        self, workspace: MavenWorkspace, compilation: Compilation, faults: ProjectFaults, request: RunRequest
    ) -> None:
        super().__init__(workspace.copy, faults, request)
        self._workspace = workspace
        self._compilation = compilation
        self._compiled = compilation.compiled

    def run(self) -> Verification:
        classes_before = self._test_class_files()
        try:
            while self._request.runs_all_tests or self._our_test_classes():
                run = self._run_maven()
                if _reached_the_tests(run):
                    break
                self._leave_out_the_cause(run)
            with explaining_write_errors(self._request.output_folder):
                self._keep_test_classes()
                return self._verification()
        finally:
            # The worker shares these folders, and what it finds must not depend on what was verified before.
            for file in self._test_class_files() - classes_before:
                file.unlink()

    def _run_maven(self) -> MavenRun:
        request = self._request
        for module in self._built_modules:
            shutil.rmtree(self._reports_folder(module), ignore_errors=True)
        files = self._sources()
        if not request.runs_all_tests:  # the project's own tests may need its secrets
            files.update(isolation.scrubbed_settings(self._workspace, self._compiled, request.modules))
        poms = self._poms_that_run_tests()
        goals = self._goals()
        if without_ratchet := poms_without_ratchet(self._workspace, poms):
            poms |= without_ratchet
            # Without its ratchet, Spotless would judge the project's old files too.
            patterns = [f".*{Path(file).name}" for file in request.files]
            goals.append(f"-DspotlessFiles={','.join(patterns)}")
        jvm_options = f"{lean_jvm_options()} {os.environ.get('JAVA_TOOL_OPTIONS', '')} {request.agent_option}"
        if not request.runs_all_tests and self._compilation.jdk.version > 8:
            jvm_options = f"{_SERIAL_COLLECTOR} {jvm_options}"
        if request.guard:
            jvm_options = " ".join([jvm_options, *request.guard.prepare(self._our_test_classes())])
        with self._compilation.recording_run("test"):
            run = self._workspace.run(self._compilation.jdk, goals, files | poms, {"JAVA_TOOL_OPTIONS": jvm_options})
        self._logs.append(run.log)
        return run

    def _goals(self) -> list[str]:
        # The main classes are compiled already, and a worker may be reading them.
        goals = ["test", "-Dmaven.main.skip=true", "-Dmaven.resources.skip=true", *surefire.OPTIONS]
        if not self._request.runs_all_tests:
            goals.append(f"-Dtest={','.join(self._our_test_classes())}")
            goals.append(isolation.excluding_variables())
        goals += self._workspace.module_options(self._request.modules)
        goals += skip_options(self._workspace.reactor, self._skipped_checks())
        return goals

    def _poms_that_run_tests(self) -> dict[str, bytes]:
        poms = self._compilation.changed_poms()
        for module in self._request.modules if self._request.runs_all_tests else self._built_modules:
            pom = self._workspace.poms[module]
            content = poms.get(pom) or self._copy.read(pom) or b""
            poms[pom] = surefire.unblocked_pom(content, self._compiled.model(module))
            if not self._request.runs_all_tests:
                poms[pom] = isolation.overriding_secret_variables(poms[pom], self._compiled.model(module))
            if self._request.guard:
                poms[pom] = surefire.forking_pom(poms[pom], self._compiled.model(module))
        return poms

    def _skipped_checks(self) -> list[str]:
        """A check runs only to judge new files of ours: not after it has failed, nor if it would rewrite them."""
        if all(content in (None, self._copy.read(file)) for file, content in self._request.files.items()):
            return list(CHECK_PLUGINS)
        failed = self._failed_checks()
        return [plugin for plugin in CHECK_PLUGINS if plugin in failed or self._rewrites_sources(plugin)]

    def _rewrites_sources(self, plugin: str) -> bool:
        models = map(self._compiled.model, self._built_modules)
        return any(REWRITING_GOALS.intersection(model.plugin(plugin).goals) for model in models)

    def _leave_out_the_cause(self, run: MavenRun) -> None:
        """Notes what made the run fail, so that the next goes without it. Raises an error if it cannot be left out."""
        plugin = failed_plugin(run.log)
        if plugin in CHECK_PLUGINS:
            if plugin not in self._skipped_checks():
                self._note_failed_check(plugin, run.log)
                return
        elif self._note_compile_errors(compile_errors(run.log, self._copy.root)):
            return
        raise explain_failure(run, self._copy.root)

    def _note_failed_check(self, plugin: str, log: str) -> None:
        plugin_output = log[max(log.rfind("[INFO] --- "), 0) :]
        self._note_complaints(plugin, plugin_output, failure_summary)

    def _test_class_files(self) -> set[Path]:
        folders = map(self._compiled.test_class_folder, self._built_modules)
        return {file for folder in folders for file in folder.rglob("*.class")}

    def _keep_test_classes(self) -> None:
        for module in self._request.modules:
            folder = self._compiled.test_class_folder(module)
            if folder.is_dir():
                shutil.copytree(folder, kept_test_classes(self._request.output_folder, module))

    def _reports_folder(self, module: str) -> Path:
        folder = surefire.reports_folder(self._compiled.model(module), self._copy.path(module))
        return self._copy.path(os.fspath(folder))

    def _verification(self) -> Verification:
        cases: list[TestCase] = []
        crash = None
        if self._logs:
            cases, unreadable = self._collect_reports()
            crash = surefire.crash_in(self._logs[-1]) or unreadable
        obstacles = (surefire.plain_run_obstacle(name, self._compiled.model(name)) for name in self._request.modules)
        return self._result(cases, crash, filter(None, obstacles))

    def _collect_reports(self) -> tuple[list[TestCase], str | None]:
        """Moves the reports to the output folder. Returns their cases, and a message if one cannot be read."""
        cases: list[TestCase] = []
        unreadable = None
        for module in self._built_modules:
            prefix = "" if module == "." else f"{module.replace('/', '.')}-"
            for report in sorted(self._reports_folder(module).glob("TEST-*.xml")):
                kept = report.replace(self._request.output_folder / f"TEST-{prefix}{report.name.removeprefix('TEST-')}")
                try:
                    cases += read_cases(kept, module)
                except BadXml as error:
                    unreadable = unreadable or f"Surefire's report {report.name} cannot be read: {error}."
        return cases, unreadable


def _reached_the_tests(run: MavenRun) -> bool:
    if run.succeeded:
        return True
    return failed_plugin(run.log) == SUREFIRE and re.search("There are test failures|fork", run.log) is not None
