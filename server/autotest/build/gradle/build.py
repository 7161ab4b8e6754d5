"""The `Build` of a Gradle project."""

import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.copied_build import CopiedBuild
from autotest.build.gradle.compilation import Compilation
from autotest.build.gradle.failures import failure_summary
from autotest.build.gradle.jar_fetcher import GradleJarFetcher
from autotest.build.gradle.launcher import Gradle, GradleRun, find_gradle, with_absolute_paths
from autotest.build.gradle.layout import read_conventional_layout
from autotest.build.gradle.plugins import FORMAT_TASKS
from autotest.build.gradle.script_changes import ScriptEditor
from autotest.build.gradle.settings import read_settings
from autotest.build.gradle.verifier import GradleVerifier
from autotest.build.interface import BuildOptions
from autotest.build.layout import find_module_folders
from autotest.build.private_copy import PrivateCopy
from autotest.build.source_encoding import encode_source
from autotest.build.verifier import ProjectFaults, RunRequest
from autotest.java.charsets import codec_named
from autotest.model.errors import AutotestError
from autotest.model.events import Noted, Progressed
from autotest.model.layout import Problem
from autotest.model.module_build import ModuleBuild
from autotest.system.safe_files import confined, write_files

_CHECKSUMS_FILE = "gradle/verification-metadata.xml"


class GradleBuild(CopiedBuild):
    """Implements `Build`, which says what each public method does."""

    _tool_name = "Gradle"
    _class_loader = "org.gradle.internal.classloader.*"

    def __init__(self, root: Path, options: BuildOptions) -> None:
        root = root.resolve()
        arguments = with_absolute_paths(options.arguments, root)
        self.gradle = Gradle(find_gradle(root), arguments, options.timeout_seconds, options.stop, options.listener)
        super().__init__(root, options, self.gradle)

    @property
    def missing_dependencies(self) -> list[BuildFileChange]:
        return self._editor().shown

    def leave_out_database(self) -> None:
        with self._lock:
            self._wants_servers = False
            self._start_compilation()

    def compile_edited_methods(self, digests_before: Mapping[str, str]) -> None:
        """Gradle's own compiling is incremental."""

    def plain_run_obstacles(self) -> list[Problem]:
        compiled = self._compilation.compiled
        names = filter(compiled.is_whole, self._requested_modules)
        obstacles = [compiled.class_path(name).test.plain_run_obstacle(name) for name in names]
        return [obstacle for obstacle in obstacles if obstacle]

    def add_test_dependencies(self) -> list[str]:
        with self._lock:
            files = self._editor().files
            for name in files:  # all are checked before any is written
                self._check_editable(name)
            write_files(self.root, files)
            if files:
                self._copy.refresh(files)
                self._compilation.accept_changes(self._requested_modules)
            return list(files)

    def _check_editable(self, name: str) -> None:
        path = confined(self.root, name)
        if (path.read_bytes() if path.is_file() else None) != self._copy.read(name):
            raise AutotestError("build-file-edited", f"{name} changed during the run.", "Save it, then run again.")
        for file in (posixpath.join(posixpath.dirname(name), "gradle.lockfile"), _CHECKSUMS_FILE):
            if file in self._copy.digests:
                message = f"{file} would make the build refuse a new dependency, so {name} was left alone."
                remedy = "Add the lines that 'autotest doctor' shows, have Gradle renew that file, and run again."
                raise AutotestError("dependencies-locked", message, remedy)

    def _editor(self) -> ScriptEditor:
        changes = [change for change in self._compilation.changes if change.module in self._requested_modules]
        return ScriptEditor(self._copy.read, changes)

    def _sync(self, overlays: Mapping[str, bytes | str]) -> None:
        self._layout = read_conventional_layout(self.root, find_module_folders(self.root))
        self._copy = PrivateCopy(self._slot, read_settings(self.root).project_files)
        self._copy.sync({name: self._as_saved(name, content) for name, content in overlays.items()})
        self._start_compilation()
        self._fetcher = GradleJarFetcher(self.gradle.user_home, self._copy.root, self._run_gradle_to_fetch)
        in_build = {module.name for module in self._layout.modules if module.in_build}
        self._requested_modules = [name for name in self._requested_modules if name in in_build]

    def _start_compilation(self) -> None:
        self._compilation = Compilation(
            self._slot,
            self._copy,
            self.gradle,
            wants_optional=self._wants_optional_libraries,
            wants_servers=self._wants_servers,
        )

    def _as_saved(self, name: str, content: bytes | str) -> bytes:
        """Encodes an unsaved buffer."""
        if isinstance(content, bytes):
            return content
        module = self._layout.module_of(name)
        return encode_source(content, module.encoding if module and name.endswith(".java") else "utf-8")

    def _ensure_compiled(self, modules: Sequence[str]) -> None:
        self._compilation.ensure_compiled(modules)

    def _module_of(self, file: str) -> str:
        module = self._layout.module_of(file)
        return module.name if module else "."

    def _with_siblings(self, modules: Sequence[str]) -> list[str]:
        return self._compilation.compiled.with_siblings(modules)

    def _describe(self, name: str) -> ModuleBuild:
        return self._compilation.compiled.describe(name)

    def _test_folder(self, name: str) -> str:
        return self._compilation.compiled.test_source_folder(name)

    def _library_versions(self, name: str) -> Mapping[str, str]:
        path = self._compilation.compiled.class_path(name)
        return {artifact: version for artifact, version in path.versions.items() if path.can_use(artifact)}

    def _encoding_of(self, file: str) -> str:
        return codec_named(self._compilation.compiled.project(self._module_of(file)).encoding)

    def _format(self, modules: Sequence[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
        if not any(task in FORMAT_TASKS for name in modules for task in self._compilation.compiled.project(name).tasks):
            return dict(files)
        self._listener(Progressed("Formatting", f"{len(files)} files"))
        paths = {name: self._copy.path(name) for name in files}
        job = {"kind": "format", "modules": modules, "tasks": FORMAT_TASKS, "files": list(map(str, paths.values()))}
        with self._copy.replaced(files):
            run = self._compilation.run(job)
            if run.succeeded:
                return {name: path.read_bytes() for name, path in paths.items()}
        message = f"The project's formatter failed, so the tests are not formatted by it: {failure_summary(run.log)}"
        self._listener(Noted(message, is_warning=True))
        return dict(files)

    def _verifier(self, faults: ProjectFaults, request: RunRequest) -> GradleVerifier:
        return GradleVerifier(self._compilation, faults, request)

    def _run_gradle_to_fetch(self, job: Mapping[str, object]) -> GradleRun:
        with self._lock:
            return self._compilation.run({**job, "modules": self._requested_modules})
