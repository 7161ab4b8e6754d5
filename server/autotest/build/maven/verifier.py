"""Runs `mvn test` in the private copy, and again without whatever kept the tests from running."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autotest.build.errors import CompileError
from autotest.build.guard import TestRunGuard
from autotest.build.junit_xml import TestCase, read_cases
from autotest.build.maven import isolation, surefire
from autotest.build.maven.bound_plugins import CHECK_PLUGINS, REWRITING_GOALS, poms_without_ratchet, skip_options
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.existing_tests import has_test_annotation
from autotest.build.maven.failures import compile_errors, explain_failure, failed_plugin, failure_summary
from autotest.build.maven.launcher import MavenRun, lean_jvm_options
from autotest.build.maven.pom_model import SUREFIRE
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.verification import Rejection, Verification
from autotest.build.xml_files import BadXml
from autotest.graph.languages import is_source_file, without_source_suffix
from autotest.system.safe_files import explaining_write_errors

# javac stops at the first stage with errors, so each attempt may find more broken tests in the project. After this
# many attempts, all of the project's tests are left out.
_ATTEMPTS_WITH_PROJECT_TESTS = 3
_MAX_COMPLAINT_LINES = 5


@dataclass(slots=True)
class ProjectFaults:
    """What is wrong with the project itself. It is remembered, so that each fault costs only one extra Maven run."""

    failing_checks: dict[str, str] = field(default_factory=dict)  # each plugin's complaint
    broken_tests: list[CompileError] = field(default_factory=list)
    hidden_files: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRequest:
    """Which tests to run, and how."""

    modules: Sequence[str]
    files: Mapping[str, bytes | None]  # ours, in the copy for this run only; None hides a file
    runs_all_tests: bool  # otherwise only the test classes among `files`
    agent_option: str  # empty without coverage
    guard: TestRunGuard | None  # None where the project's own tests run, which may need what it stops
    output_folder: Path


class Verifier:
    """Carries out one `RunRequest`. It adds to `faults` what it finds wrong with the project."""

    def __init__(
        self, workspace: MavenWorkspace, compilation: Compilation, faults: ProjectFaults, request: RunRequest
    ) -> None:
        self._workspace = workspace
        self._copy = workspace.copy
        self._compilation = compilation
        self._compiled = compilation.compiled
        self._faults = faults
        self._request = request
        self._built_modules = self._compiled.with_siblings(request.modules)
        self._our_errors: list[CompileError] = []
        self._rejections: list[Rejection] = []
        self._logs: list[str] = []  # one for each attempt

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
        files: dict[str, bytes | None] = dict.fromkeys(self._faults.hidden_files)
        files.update(request.files)
        files.update(dict.fromkeys(error.file for error in self._our_errors))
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
        """A check runs only to judge files of ours: not after it has failed, nor if it would rewrite them."""
        if not any(self._request.files.values()):
            return list(CHECK_PLUGINS)
        failed = {*self._faults.failing_checks, *(rejection.plugin for rejection in self._rejections)}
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
        elif self._note_compile_errors(run.log):
            return
        raise explain_failure(run, self._copy.root)

    def _note_failed_check(self, plugin: str, log: str) -> None:
        plugin_output = log[max(log.rfind("[INFO] --- "), 0) :]
        plugin_output = plugin_output.replace("\\", "/").replace(f"{self._copy.root.as_posix()}/", "")
        rejections = []
        for file, content in self._request.files.items():
            complaint = None if content is None else _complaint_about(file, plugin_output)
            if complaint is not None:
                rejections.append(Rejection(file, plugin, complaint))
        self._rejections += rejections
        if not rejections:
            self._faults.failing_checks[plugin] = failure_summary(plugin_output)

    def _note_compile_errors(self, log: str) -> bool:
        """Returns whether the log shows errors in test files that have not been left out yet."""
        left_out = self._faults.hidden_files | {error.file for error in self._our_errors}
        errors = [error for error in compile_errors(log, self._copy.root) if error.file not in left_out]
        test_folders = self._test_folder_prefixes(self._built_modules)
        ours = [error for error in errors if error.file in self._request.files]
        theirs = [error for error in errors if error not in ours and error.file.startswith(test_folders)]
        self._our_errors += ours
        self._faults.broken_tests += theirs
        self._faults.hidden_files |= {error.file for error in theirs}
        if theirs and len(self._logs) >= _ATTEMPTS_WITH_PROJECT_TESTS:
            sources = filter(is_source_file, self._copy.digests)
            self._faults.hidden_files |= {name for name in sources if name.startswith(test_folders)}
        return bool(ours or theirs)

    def _our_test_classes(self) -> list[str]:
        """Returns the qualified names of the given test classes, without those that did not compile."""
        failed = {error.file for error in self._our_errors}
        classes = set()
        for folder in self._test_folder_prefixes(self._request.modules):
            for file, content in self._request.files.items():
                if file.startswith(folder) and file not in failed and has_test_annotation(content):
                    classes.add(without_source_suffix(file.removeprefix(folder)).replace("/", "."))
        return sorted(classes)

    def _test_folder_prefixes(self, modules: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"{self._compiled.test_source_folder(module)}/" for module in modules)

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
        reported = {case.top_level_class for case in cases}
        not_run = [name for name in self._our_test_classes() if name not in reported]
        hits = self._request.guard.hits() if self._request.guard else ()
        return Verification(
            cases=tuple(cases),
            compile_errors=tuple(self._our_errors),
            broken_tests=tuple(self._faults.broken_tests),
            rejections=tuple(self._rejections),
            not_run=tuple(not_run),
            crash=crash,
            warnings=(*self._warnings(crash, not_run), *dict.fromkeys(map(str, hits))),
            guard_hits=hits,
            log="\n".join(self._logs),
        )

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

    def _warnings(self, crash: str | None, not_run: Sequence[str]) -> list[str]:
        warnings = [crash] if crash else []
        warnings += [f"Surefire ran no test of {name}." for name in not_run]
        for rejection in self._rejections:
            warnings.append(f"The project's {rejection.plugin} rejects {rejection.file}: {rejection.message}")
        for plugin, complaint in self._faults.failing_checks.items():
            warnings.append(f"The project's {plugin} fails, though not on our tests, and was skipped: {complaint}")
        if broken := self._faults.broken_tests:
            warnings.append(
                f"{len({error.file for error in broken})} of the project's test files do not compile and were left "
                f"out; 'mvn test' fails until they are corrected. The first error: {broken[0]}"
            )
        for module in self._request.modules:
            if obstacle := surefire.plain_run_obstacle(module, self._compiled.model(module)):
                warnings.append(str(obstacle))
        return warnings


def kept_test_classes(output_folder: Path, module: str) -> Path:
    """Returns the folder in which a run keeps a module's compiled tests, for PIT."""
    return output_folder / "test-classes" / re.sub(r"\W", lambda character: f"-{ord(character[0]):x}", module)


def _reached_the_tests(run: MavenRun) -> bool:
    if run.succeeded:
        return True
    return failed_plugin(run.log) == SUREFIRE and re.search("There are test failures|fork", run.log) is not None


def _complaint_about(file: str, plugin_output: str) -> str | None:
    """Returns what a check said about the file. Plugins print paths in many forms, so only the end is looked for."""
    path_end = "/".join(file.split("/")[-3:])
    lines = [re.sub(r"^\[\w+]\s*", "", line) for line in plugin_output.splitlines() if path_end in line]
    if not lines:
        return None
    if all(map(is_source_file, lines)):  # a formatter only lists the files
        return "it is not formatted as the plugin wants"
    return "\n".join(lines[:_MAX_COMPLAINT_LINES])
