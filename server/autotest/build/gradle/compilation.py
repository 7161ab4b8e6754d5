"""Compiles modules in the private copy, on a JDK that fits and with the test dependencies that they lack."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from autotest.build.errors import CompileError
from autotest.build.gradle.build_scripts import BuildScripts
from autotest.build.gradle.compiled_modules import BuildRecord, CompiledModules, load_record
from autotest.build.gradle.description import ClassPath, Project
from autotest.build.gradle.failures import explain_failure
from autotest.build.gradle.jdk_requirements import (
    requirement_in_log,
    requirements_in_scripts,
    requirements_of_formatters,
)
from autotest.build.gradle.launcher import INIT_SCRIPT, Gradle, GradleRun
from autotest.build.gradle.missing_libraries import ResolvedModule
from autotest.build.gradle.script_changes import ScriptChange, ScriptEditor
from autotest.build.inputs import can_affect_classes, digest_of
from autotest.build.jdk_chooser import JdkChooser
from autotest.build.jdks import installed_jdks
from autotest.build.missing_libraries import needed_server_jars
from autotest.build.private_copy import PrivateCopy
from autotest.build.project_files import stamp_of
from autotest.model.build_file_names import is_gradle_setting
from autotest.model.errors import AutotestError
from autotest.model.events import Progressed
from autotest.model.layout import is_inside
from autotest.model.module_build import Jdk
from autotest.system.safe_files import check_disk_space

# An added library can show that another is missing, so the class path is checked again after each change.
_MAX_DEPENDENCY_ROUNDS = 4


class Compilation:
    """Runs Gradle for one sync of the copy, and brings modules up to date. `compiled` then describes them."""

    def __init__(
        self, slot: Path, copy: PrivateCopy, gradle: Gradle, *, wants_optional: bool, wants_servers: bool
    ) -> None:
        self.copy = copy
        self._slot = slot
        self._gradle = gradle
        self._wants_optional = wants_optional
        self._wants_servers = wants_servers
        requirements = requirements_in_scripts(BuildScripts(copy.root), gradle.command.version)
        self._jdks = JdkChooser(installed_jdks(), requirements, requirement_in_log)
        self._record = self._load_record()
        self._for_given_tests: list[ScriptChange] = []  # not in the record, since the next run may have other tests
        self.compiled = CompiledModules(copy, self._record)
        if self._record.fingerprint != self._fingerprint():
            self._record.class_paths.clear()

    @property
    def changes(self) -> list[ScriptChange]:
        """What the scripts lack. The copy is built as if they had it."""
        return [*self._record.changes, *self._for_given_tests]

    def run(self, job: Mapping[str, object], files: Mapping[str, bytes | None] | None = None) -> GradleRun:
        """Runs Gradle with `files` in place of the copy's; None hides a file."""
        changes = self._record.changes if job["kind"] == "describe" else self.changes  # a description is recorded
        with self.copy.replaced({**(files or {}), **ScriptEditor(self.copy.read, changes).files}):
            job = {**job, "writable": str(self._slot)}  # the copy has the folders beside the root too
            run = self._gradle.run(self.copy.root, self._jdk(), job, self._jdks.installed)
            check_disk_space(self._slot)
            return run

    def ensure_compiled(self, modules: Sequence[str]) -> None:
        """Compiles those of the modules that are not up to date, and finds out what their scripts lack."""
        if stale := [module for module in modules if not self.compiled.is_whole(module)]:
            self._gradle.listener(Progressed("Compiling", "" if stale == ["."] else ", ".join(stale)))
            self._compile(stale)
        self._add_missing_libraries(modules)

    def declare_what_tests_name(self, module: str, errors: Iterable[CompileError]) -> bool:
        """Returns whether the errors in the module's tests have shown that its script lacks something."""
        folders = {file: self.compiled.class_folder(owner) for file, owner in self.compiled.owners.items()}
        changes = self._new(module, self._resolved(module).changes_for_errors(errors, folders))
        self._for_given_tests += changes
        return bool(changes)

    def accept_changes(self, modules: Collection[str]) -> None:
        """Notes that these modules now hold their changes. They were built like that, so nothing is compiled again."""
        record = self._record
        record.settings_digest = self._settings_digest()
        record.changes = [change for change in record.changes if change.module not in modules]
        self._for_given_tests = [change for change in self._for_given_tests if change.module not in modules]
        if not record.changes:
            record.has_optional_changes = record.has_server_changes = False
        record.save(self._slot)

    def _jdk(self) -> Jdk:
        """The JDK that an earlier run settled on, or else the best guess."""
        return self._jdks.find(self._record.jdk_home) or self._jdks.best()

    def _compile(self, modules: Sequence[str]) -> None:
        record = self._record
        for module in modules:
            record.class_paths.pop(module, None)
        record.save(self._slot)  # a run that is killed leaves half its output
        run = self._describe_on_a_jdk_that_works(modules)
        record.projects = {fields["name"]: Project(**fields) for fields in run.answers_of("project")}
        if self._jdks.find(record.jdk_home) is None:
            self._settle_on_a_jdk()
        described = {fields["name"]: ClassPath.of(fields) for fields in run.answers_of("class path")}
        for module in modules:
            if module not in record.projects:
                raise AutotestError(
                    "unknown-module",
                    f"{module} is not a project of the Gradle build that has the Java plugin.",
                    "Include it in the settings script and apply that plugin, or run on its own folder.",
                )
            if module not in described:
                message = f"Gradle ended without compiling {module}."
                raise AutotestError("gradle-failed", message, "Pass no argument that skips tasks, such as --dry-run.")
        record.class_paths |= described
        self.compiled.gather_output(modules)
        record.fingerprint = self._fingerprint()
        record.save(self._slot)

    def _describe_on_a_jdk_that_works(self, modules: Sequence[str]) -> GradleRun:
        """Runs Gradle again as long as a failure points to a JDK that has not been tried."""
        tried: list[Jdk] = []
        while True:
            jdk = self._jdk()
            run = self.run({"kind": "describe", "modules": modules})
            if run.succeeded:
                return run
            tried.append(jdk)
            self._jdks.learn_from_failure(run.log, jdk)
            if self._jdk() in tried:
                raise explain_failure(run, self.copy.root)

    def _settle_on_a_jdk(self) -> None:
        of_formatters = requirements_of_formatters(self._record.projects.values())
        self._jdks.from_build_files = [*self._jdks.from_build_files, *of_formatters]
        jdk = self._jdks.best()
        self._record.jdk_home = str(jdk.home)
        self._jdks.explain(jdk, self._gradle.listener)

    def _add_missing_libraries(self, modules: Sequence[str]) -> None:
        record = self._record
        for _ in range(_MAX_DEPENDENCY_ROUNDS):
            unchecked = [module for module in modules if module not in record.checked_modules]
            if not unchecked:
                return
            changes = [change for module in unchecked for change in self._needed_changes(module)]
            changed_modules = list(dict.fromkeys(change.module for change in changes))
            record.checked_modules += [module for module in unchecked if module not in changed_modules]
            if changes:
                record.changes += changes
                record.has_optional_changes |= self._wants_optional
                record.has_server_changes |= self._wants_servers
                self._gradle.listener(Progressed("Compiling", "with the missing test dependencies"))
                self._compile(changed_modules)
            record.save(self._slot)

    def _needed_changes(self, module: str) -> list[ScriptChange]:
        built = self.compiled.describe(module)
        folders = [built.test_class_folder, *built.class_folders]
        servers = needed_server_jars(built.root, module, folders, built.libraries) if self._wants_servers else None
        # A library module without Boot takes the version of any other module.
        paths = (self.compiled.class_path(module), *self._record.class_paths.values())
        boot_version = next(filter(None, (path.versions.get("spring-boot") for path in paths)), "")
        wants_optional = self._wants_optional or any(change.module == module for change in self._record.changes)
        changes = self._resolved(module).needed_changes(boot_version, built.class_folders, servers, wants_optional)
        return self._new(module, changes)

    def _resolved(self, module: str) -> ResolvedModule:
        return ResolvedModule(self.compiled.script(module), self.compiled.class_path(module))

    def _new(self, module: str, changes: Iterable[ScriptChange]) -> list[ScriptChange]:
        known = {change.artifact for change in self.changes if change.module == module}
        return [change for change in dict.fromkeys(changes) if change.artifact not in known]

    def _fingerprint(self) -> str:
        """Test sources count only where a module needs the test classes of another."""
        record = self._record
        names = [] if any(map(self.compiled.foreign_folders, record.class_paths)) else record.projects
        test_folders = [self.copy.name_of(Path(each)) for name in names for each in record.projects[name].test_folders]
        inputs = {}
        for name, digest in self.copy.digests.items():
            in_module = name[max(f"/{name}".find("/src/"), 0) :]
            if can_affect_classes(in_module) and not is_gradle_setting(name) and not is_inside(name, *test_folders):
                inputs[name] = digest
        return digest_of(inputs)

    def _settings_digest(self) -> str:
        files = sorted(item for item in self.copy.digests.items() if is_gradle_setting(item[0]))
        home = self._gradle.user_home
        users_files = [home / "gradle.properties", *sorted(home.glob("init.gradle*")), *sorted(home.glob("init.d/*"))]
        variables = sorted(item for item in os.environ.items() if item[0].startswith(("ORG_GRADLE_", "GRADLE_")))
        users_jdk = [(str(jdk.home), jdk.version) for jdk in self._jdks.installed[:1]]
        program = [] if self.copy.read("gradlew") else [self._gradle.command.words, self._gradle.command.version]
        ours = INIT_SCRIPT.read_text("utf-8")
        stamps = list(map(stamp_of, users_files))
        return digest_of([files, stamps, variables, users_jdk, program, list(self._gradle.arguments), ours])

    def _load_record(self) -> BuildRecord:
        record = load_record(self._slot, self._settings_digest())
        has_unwanted_libraries = record.has_optional_changes and not self._wants_optional
        has_unwanted_servers = record.has_server_changes and not self._wants_servers
        if has_unwanted_libraries or has_unwanted_servers:
            return BuildRecord(record.settings_digest)
        if self._wants_optional or self._wants_servers:
            record.checked_modules = []  # they may have been checked for required libraries only
        return record
