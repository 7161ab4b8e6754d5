"""Compiles modules in the private copy, on a JDK that fits and with the test dependencies that they lack."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path

from autotest.build.inputs import digest_of
from autotest.build.maven.bound_plugins import CHECK_PLUGINS, skip_options
from autotest.build.maven.build_record import BuildRecord, RunKind, load_record
from autotest.build.maven.class_path import WRITE_CLASS_PATH, extend_class_path, versions_on
from autotest.build.maven.compiled_modules import CompiledModules
from autotest.build.maven.edited_methods import can_compile_without_maven, replace_classes
from autotest.build.maven.failures import compile_errors, explain_failure
from autotest.build.maven.jdk_selection import JdkSelection
from autotest.build.maven.launcher import MavenRun
from autotest.build.maven.missing_libraries import ResolvedModule, only_jar_of
from autotest.build.maven.pom import read_effective_pom
from autotest.build.maven.pom_changes import PomChange, edited_pom
from autotest.build.maven.pom_model import SUREFIRE
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.missing_libraries import needed_server_jars
from autotest.database.server_jars import ServerJar
from autotest.model.errors import AutotestError
from autotest.model.events import Progressed
from autotest.model.module_build import Jdk, ModuleBuild
from autotest.system.cache_folder import scratch_folder

_EFFECTIVE_POM = "target/autotest-effective-pom.xml"
_WRITE_EFFECTIVE_POM = "org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom"
# An added library can show that another is missing, so the class path is checked again after each change.
_MAX_DEPENDENCY_ROUNDS = 4


class Compilation:
    """Brings modules up to date for one sync of the copy. `compiled` then describes them."""

    def __init__(self, workspace: MavenWorkspace, wants_optional_libraries: bool, wants_servers: bool) -> None:
        self._workspace = workspace
        self._wants_optional = wants_optional_libraries
        self._wants_servers = wants_servers
        self._jdks = JdkSelection(workspace.reactor)
        self._record = self._load_record()
        self.compiled = CompiledModules(workspace, self._record)

    @property
    def jdk(self) -> Jdk:
        """The JDK that the project has compiled on, or else the best guess."""
        return self._jdks.find(self._record.jdk_home) or self._jdks.best()

    @property
    def pom_changes(self) -> list[PomChange]:
        """What the poms lack. The copy is built as if they had it."""
        return self._record.pom_changes

    def changed_poms(self, only: Collection[str] | None = None) -> dict[str, bytes]:
        """Returns the content of each pom that lacks something, with that added."""
        changes_by_pom: dict[str, list[PomChange]] = {}
        for change in self.pom_changes:
            if only is None or change.pom in only:
                changes_by_pom.setdefault(change.pom, []).append(change)
        copy = self._workspace.copy
        return {pom: edited_pom(copy.read(pom) or b"", changes) for pom, changes in changes_by_pom.items()}

    def ensure_compiled(self, modules: Sequence[str]) -> None:
        """Compiles those of the modules that are not up to date, and finds out what their poms lack."""
        for module in modules:
            if module not in self._workspace.poms:
                raise AutotestError(
                    "unknown-module",
                    f"{module} is not a module of the Maven build in {self._workspace.reactor.root}.",
                    "List it under <modules> in the pom, or run on its own folder.",
                )
        self._clean_up_after_killed_run()
        stale = [module for module in modules if not self.compiled.is_up_to_date(module)]
        if stale:
            self._workspace.listener(Progressed("Compiling", "" if stale == ["."] else ", ".join(stale)))
            self.compiled.discard_stale_output()
            if not (self.compiled.are_described(stale) and self._compile_again(stale)):
                self._compile(stale, only_resolve=False)
        self._add_missing_libraries(modules)

    def compile_edited_methods(self, digests_before: Mapping[str, str], describe: Callable[[str], ModuleBuild]) -> None:
        """Does nothing unless the classes are those of the files as they were. What it leaves stale, Maven compiles."""
        workspace, compiled = self._workspace, self.compiled
        sets_compiler = any("maven.compiler." in argument for argument in workspace.maven.arguments)
        if self._record.unfinished_run or sets_compiler or not compiled.were_compiled_from(digests_before):
            return
        edited = {
            name: files
            for name, inputs in self._record.input_names.items()
            if (files := [workspace.copy.path(file) for file in inputs if file in digests_before])
        }
        if not all(can_compile_without_maven(compiled.model(name), files) for name, files in edited.items()):
            return
        with self.recording_run("compile"):
            for name, files in edited.items():
                workspace.listener(Progressed("Compiling", "the edited files"))
                with scratch_folder(workspace.slot) as scratch:
                    if not replace_classes(describe(name), compiled.model(name), files, scratch, workspace.maven.stop):
                        self._record.fingerprints.clear()  # another module may have its new classes already
                        break
            else:
                compiled.note_compiled(list(self._record.fingerprints))

    def accept_changes(self, poms: Collection[str]) -> None:
        """Notes that these poms now hold their changes. They were built like that, so nothing is compiled again."""
        record = self._record
        record.settings_digest = self._settings_digest()
        record.pom_changes = [change for change in record.pom_changes if change.pom not in poms]
        if not record.pom_changes:
            record.has_optional_changes = record.has_server_changes = False
        self._save_record()

    @contextlib.contextmanager
    def recording_run(self, kind: RunKind) -> Iterator[None]:
        """Notes a Maven run until it ends well. A killed one leaves half its output, which may pass for the whole."""
        self._record.unfinished_run = kind
        self._save_record()
        yield
        self._record.unfinished_run = None
        self._save_record()

    def _clean_up_after_killed_run(self) -> None:
        if self._record.unfinished_run == "test" and not self.compiled.has_test_jars:
            # Such a run leaves the main classes alone. A damaged effective pom makes its module stale anyway.
            with contextlib.suppress(AutotestError):
                self.compiled.delete_test_classes()
        elif self._record.unfinished_run or not self.compiled.names:
            self.compiled.delete_output(self._workspace.poms)
        self._record.unfinished_run = None

    def _compile_again(self, modules: list[str]) -> bool:
        """Spares the two plugins that describe the modules. Says whether that worked."""
        with self.recording_run("compile"):
            run = self._workspace.run(self.jdk, self._compiling_goals(modules, only_resolve=False), self.changed_poms())
        if run.succeeded:
            self.compiled.note_compiled(self.compiled.with_siblings(modules))
            self._save_record()
        elif compile_errors(run.log, self._workspace.copy.root):
            raise explain_failure(run, self._workspace.copy.root)
        return run.succeeded

    def _compile(self, modules: list[str], *, only_resolve: bool) -> None:
        """With `only_resolve`, Maven writes the effective poms and class paths anew, but compiles nothing."""
        for module in modules:
            self._record.fingerprints.pop(module, None)
        jdk = self._run_on_a_jdk_that_works(modules, only_resolve)
        if self._record.jdk_home != str(jdk.home):
            self._record.jdk_home = str(jdk.home)
            self._learn_from_effective_pom()
            self._jdks.explain(jdk, self._workspace.listener)
        self.compiled.add(self._workspace.copy.path(_EFFECTIVE_POM))
        self._save_record()

    def _run_on_a_jdk_that_works(self, modules: list[str], only_resolve: bool) -> Jdk:
        """Runs Maven again as long as a failure points to a JDK that has not been tried."""
        tried: list[Jdk] = []
        jdk = self.jdk
        while True:
            run = self._run_maven(modules, jdk, only_resolve)
            if run.succeeded:
                return jdk
            tried.append(jdk)
            self._learn_from_effective_pom()
            self._jdks.learn_from_failure(run.log, jdk)
            jdk = self.jdk
            if jdk in tried:
                raise explain_failure(run, self._workspace.copy.root)
            self.compiled.delete_output(self._workspace.poms)

    def _run_maven(self, modules: list[str], jdk: Jdk, only_resolve: bool) -> MavenRun:
        workspace = self._workspace
        effective_pom = workspace.copy.path(_EFFECTIVE_POM)
        compiling = self._compiling_goals(modules, only_resolve)
        goals = [_WRITE_EFFECTIVE_POM, f"-Doutput={effective_pom}", *compiling, *WRITE_CLASS_PATH]
        effective_pom.unlink(missing_ok=True)
        with self.recording_run("compile"):
            return workspace.run(jdk, goals, self.changed_poms())

    def _compiling_goals(self, modules: list[str], only_resolve: bool) -> list[str]:
        return [
            "test-compile" if self.compiled.has_test_jars else "process-test-resources",
            f"-Dmaven.main.skip={str(only_resolve).lower()}",
            "-Dmaven.test.skip=false",
            *self._workspace.module_options(modules),
            *skip_options(self._workspace.reactor, CHECK_PLUGINS),
        ]

    def _learn_from_effective_pom(self) -> None:
        with contextlib.suppress(AutotestError):  # Maven may have failed before it wrote one
            self._jdks.learn_from_effective_poms(read_effective_pom(self._workspace.copy.path(_EFFECTIVE_POM)))

    def _add_missing_libraries(self, modules: Sequence[str]) -> None:
        record = self._record
        for _ in range(_MAX_DEPENDENCY_ROUNDS):
            unchecked = [module for module in modules if module not in record.checked_modules]
            if not unchecked:
                return
            changes = [change for module in unchecked for change in self._new_changes(module)]
            changed_modules = list(dict.fromkeys(change.module for change in changes))
            record.checked_modules += [module for module in unchecked if module not in changed_modules]
            if changes:
                record.pom_changes += changes
                record.has_optional_changes |= self._wants_optional
                record.has_server_changes |= self._wants_servers
                # Also after a change of Surefire alone: its version is read from the effective pom.
                if not self._extend_class_paths(changes):
                    self._workspace.listener(Progressed("Compiling", "with the missing test dependencies"))
                    self._compile(changed_modules, only_resolve=True)
            self._save_record()

    def _extend_class_paths(self, changes: Sequence[PomChange]) -> bool:
        """Spares a run of Maven if each change adds one jar that is downloaded already. Says whether it did."""
        compiled = self.compiled
        jars = []
        for change in changes:
            jar = only_jar_of(change, compiled.model(change.module), compiled.class_path(change.module))
            if jar is None:
                return False
            jars.append((change.module, jar))
        for module, jar in jars:
            extend_class_path(self._workspace.copy.path(module), jar)
        return True

    def _new_changes(self, module: str) -> list[PomChange]:
        model = self.compiled.model(module)
        resolved = ResolvedModule(
            name=module,
            pom=self._workspace.poms[module],
            model=model,
            class_path=self.compiled.class_path(module),
            boot_version=self._boot_version(module),
            is_surefire_pinned=SUREFIRE in model.managed_plugins or self._declares_surefire_version(module),
            class_folder=self._workspace.copy.path(model.folders["outputDirectory"]),
            server_jars=self._server_jars(module) if self._wants_servers else None,
        )
        already_changed = {change.artifact for change in self.pom_changes if change.module == module}
        changes = resolved.needed_changes(wants_optional=self._wants_optional or bool(already_changed))
        return [change for change in changes if change.artifact not in already_changed]

    def _server_jars(self, module: str) -> list[ServerJar]:
        class_path = self.compiled.class_path(module)
        folders = [self.compiled.test_class_folder(module), self.compiled.class_folder(module)]
        folders += filter(Path.is_dir, class_path)
        return needed_server_jars(self._workspace.copy.root, module, folders, class_path)

    def _boot_version(self, module: str) -> str:
        """A library module without Boot takes the version of any other module."""
        for name in (module, *self.compiled.names):
            if version := versions_on(self.compiled.class_path(name)).get("spring-boot"):
                return version
        return ""

    def _declares_surefire_version(self, module: str) -> bool:
        """Looks at the poms as written, since an effective pom also shows the version that Maven picks by default."""
        reactor = self._workspace.reactor
        folder = reactor.root / module
        enclosing = [model for pom, model in reactor.modules.items() if folder.is_relative_to(pom.parent)]
        return any(model.plugin(SUREFIRE).version for model in (*enclosing, *reactor.parents.values()))

    def _settings_digest(self) -> str:
        workspace = self._workspace
        poms = set(workspace.poms.values())
        files = []
        for name, digest in workspace.copy.digests.items():
            is_outside_setting = name.startswith("../") and "/src/" not in name
            if name in poms or name.startswith(".mvn/") or is_outside_setting:
                files.append((name, digest))
        users_jdk = [(str(jdk.home), jdk.version) for jdk in self._jdks.installed[:1]]
        return digest_of([sorted(files), users_jdk, list(workspace.maven.command), list(workspace.maven.arguments)])

    def _load_record(self) -> BuildRecord:
        record = load_record(self._workspace.slot, self._settings_digest())
        has_lost_its_jdk = bool(record.jdk_home) and self._jdks.find(record.jdk_home) is None
        has_unwanted_libraries = record.has_optional_changes and not self._wants_optional
        has_unwanted_servers = record.has_server_changes and not self._wants_servers
        if has_lost_its_jdk or has_unwanted_libraries or has_unwanted_servers:
            return BuildRecord(record.settings_digest)
        if self._wants_optional or self._wants_servers:
            record.checked_modules = []  # they may have been checked for required libraries only
        return record

    def _save_record(self) -> None:
        self._record.save(self._workspace.slot)
