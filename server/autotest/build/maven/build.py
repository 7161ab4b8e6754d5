"""The `Build` of a Maven project."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autotest.build.build_file_changes import BuildFileChange
from autotest.build.copied_build import CopiedBuild
from autotest.build.interface import BuildOptions
from autotest.build.maven.class_path import versions_on
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.formatter import format_files
from autotest.build.maven.jar_fetcher import MavenJarFetcher, local_repository
from autotest.build.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.build.maven.module_description import describe_module, source_encoding
from autotest.build.maven.pom_changes import PomChange
from autotest.build.maven.reactor import Reactor, read_reactor
from autotest.build.maven.surefire import plain_run_obstacle
from autotest.build.maven.verifier import MavenVerifier
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.private_copy import PrivateCopy
from autotest.build.source_encoding import encode_source
from autotest.build.verifier import ProjectFaults, RunRequest
from autotest.model.errors import AutotestError
from autotest.model.layout import Problem
from autotest.model.module_build import ModuleBuild
from autotest.system.safe_files import confined, write_files


class MavenBuild(CopiedBuild):
    """Implements `Build`, which says what each public method does."""

    _tool_name = "Maven"
    _class_loader = "org.codehaus.plexus.classworlds.realm.ClassRealm"

    def __init__(self, root: Path, options: BuildOptions) -> None:
        root = root.resolve()
        arguments = with_absolute_paths(options.arguments, root)
        self.maven = Maven(find_maven(root), arguments, options.timeout_seconds, options.stop)
        super().__init__(root, options, self.maven)

    @property
    def missing_dependencies(self) -> list[BuildFileChange]:
        return [change.for_user() for change in self._pom_changes()]

    def leave_out_database(self) -> None:
        with self._lock:
            self._wants_servers = False
            self._compilation = Compilation(self._workspace, self._wants_optional_libraries, self._wants_servers)

    def compile_edited_methods(self, digests_before: Mapping[str, str]) -> None:
        with self._lock:
            self._compilation.compile_edited_methods(digests_before, self._describe)

    def plain_run_obstacles(self) -> list[Problem]:
        compiled = self._compilation.compiled
        obstacles = [plain_run_obstacle(name, compiled.model(name)) for name in self._requested_modules]
        return [obstacle for obstacle in obstacles if obstacle]

    def add_test_dependencies(self) -> list[str]:
        with self._lock:
            poms = self._compilation.changed_poms(only={change.pom for change in self._pom_changes()})
            for pom in poms:  # all are checked before any is written
                if confined(self.root, pom).read_bytes() != self._workspace.copy.read(pom):
                    raise AutotestError("pom-edited", f"{pom} changed during the run.", "Save it, then run again.")
            write_files(self.root, poms)
            if poms:
                self._workspace.copy.refresh(poms)
                self._compilation.accept_changes(poms)
            return list(poms)

    def _sync(self, overlays: Mapping[str, bytes | str]) -> None:
        reactor = read_reactor(self.root)
        private_copy = PrivateCopy(self._slot, reactor.project_files)
        private_copy.sync({name: _as_saved(name, text, reactor) for name, text in overlays.items()})
        self._copy = private_copy
        self._workspace = MavenWorkspace(self._slot, reactor, private_copy, self.maven, self._listener)
        self._compilation = Compilation(self._workspace, self._wants_optional_libraries, self._wants_servers)
        repository = local_repository(self.maven.arguments)
        self._fetcher = MavenJarFetcher(repository, private_copy.root / ".autotest", self._run_maven_to_fetch)
        self._requested_modules = [name for name in self._requested_modules if name in self._workspace.poms]

    def _ensure_compiled(self, modules: Sequence[str]) -> None:
        self._compilation.ensure_compiled(modules)

    def _module_of(self, file: str) -> str:
        return self._workspace.module_of(file)

    def _with_siblings(self, modules: Sequence[str]) -> list[str]:
        return self._compilation.compiled.with_siblings(modules)

    def _test_folder(self, name: str) -> str:
        return self._compilation.compiled.test_source_folder(name)

    def _library_versions(self, name: str) -> Mapping[str, str]:
        return versions_on(self._compilation.compiled.class_path(name))

    def _format(self, modules: Sequence[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
        return format_files(self._workspace, self._compilation, modules, files)

    def _verifier(self, faults: ProjectFaults, request: RunRequest) -> MavenVerifier:
        return MavenVerifier(self._workspace, self._compilation, faults, request)

    def _pom_changes(self) -> list[PomChange]:
        return [change for change in self._compilation.pom_changes if change.module in self._requested_modules]

    def _encoding_of(self, file: str) -> str:
        return source_encoding(self._compilation.compiled.model(self._workspace.module_of(file)))

    def _describe(self, name: str) -> ModuleBuild:
        return describe_module(name, self._workspace, self._compilation, self._fetcher)

    def _run_maven_to_fetch(self, goals: Sequence[str]) -> MavenRun:
        return self.maven.run(self._workspace.copy.root, self._compilation.jdk, goals)


def _as_saved(name: str, content: bytes | str, reactor: Reactor) -> bytes:
    """Encodes an unsaved buffer. There is no effective pom yet, so Java takes the first encoding that a pom states."""
    if isinstance(content, bytes):
        return content
    encoding = "utf-8"
    if name.endswith(".java"):
        stated = map(source_encoding, reactor.models)
        encoding = next((each for each in stated if each != "utf-8"), "utf-8")
    return encode_source(content, encoding)
