"""The `Build` of a Maven project."""

import contextlib
import copy
import dataclasses
import functools
import itertools
import shutil
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, Self

from autotest.build import jacoco, pit
from autotest.build.build_file_changes import BuildFileChange
from autotest.build.coverage import MeasuredCoverage
from autotest.build.coverage_measurement import Measurement, measure_coverage
from autotest.build.errors import CompileFailed
from autotest.build.guard import TestRunGuard
from autotest.build.interface import BuildOptions
from autotest.build.maven.class_path import versions_on
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.existing_tests import existing_test_files
from autotest.build.maven.formatter import format_files
from autotest.build.maven.jar_fetcher import MavenJarFetcher, local_repository
from autotest.build.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.build.maven.module_description import describe_module, source_encoding
from autotest.build.maven.pom_changes import PomChange
from autotest.build.maven.reactor import Reactor, read_reactor
from autotest.build.maven.surefire import plain_run_obstacle
from autotest.build.maven.verifier import ProjectFaults, RunRequest, Verifier, kept_test_classes
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.private_copy import PrivateCopy
from autotest.build.source_encoding import encode_source
from autotest.build.source_locations import locate_source
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.events import Progressed
from autotest.model.layout import Problem
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import is_generated_test
from autotest.system.cache_folder import project_slot
from autotest.system.safe_files import check_disk_space, confined, explaining_write_errors, write_file, write_files

_KEPT_RUNS = 12  # of each kind, so that an editor that is open for days does not fill the disk
_MAVENS_CLASS_LOADER = "org.codehaus.plexus.classworlds.realm.ClassRealm"
_EXEC_FILE = "jacoco.exec"


@dataclasses.dataclass(frozen=True, slots=True)
class _FinishedRun:
    files: Mapping[str, str]
    verification: Verification
    output_folder: Path


class MavenBuild:
    """Implements `Build`, which says what each public method does."""

    def __init__(self, root: Path, options: BuildOptions) -> None:
        self.root = root.resolve()
        arguments = with_absolute_paths(options.arguments, self.root)
        self.maven = Maven(find_maven(self.root), arguments, options.timeout_seconds, options.stop)
        self._wants_optional_libraries = options.add_test_dependencies
        self._wants_servers = options.with_database
        self._listener = options.listener
        self._lock = threading.RLock()
        self._resources = contextlib.ExitStack()
        self._requested_modules: list[str] = []
        self._run_numbers = itertools.count(1)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as resources:
            self._slot = resources.enter_context(project_slot(self.root))
            shutil.rmtree(self._slot / "runs", ignore_errors=True)
            self.sync()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def digests(self) -> Mapping[str, str]:
        return self._workspace.copy.digests

    @property
    def missing_dependencies(self) -> list[BuildFileChange]:
        return [change.for_user() for change in self._pom_changes()]

    def set_stop(self, stop: threading.Event | None) -> None:
        self.maven.stop = stop

    def leave_out_database(self) -> None:
        with self._lock:
            self._wants_servers = False
            self._compilation = Compilation(self._workspace, self._wants_optional_libraries, self._wants_servers)

    def sync(self, overlays: Mapping[str, bytes | str] | None = None) -> None:
        with self._lock:
            reactor = read_reactor(self.root)
            private_copy = PrivateCopy(self._slot, reactor.project_files)
            private_copy.sync({name: _as_saved(name, text, reactor) for name, text in (overlays or {}).items()})
            self._workspace = MavenWorkspace(self._slot, reactor, private_copy, self.maven, self._listener)
            self._compilation = Compilation(self._workspace, self._wants_optional_libraries, self._wants_servers)
            repository = local_repository(self.maven.arguments)
            self._fetcher = MavenJarFetcher(repository, private_copy.root / ".autotest", self._run_maven_to_fetch)
            self._requested_modules = [name for name in self._requested_modules if name in self._workspace.poms]
            self._faults = ProjectFaults()
            self._formatted: dict[tuple[str, str], str] = {}  # by a file's name and its text before
            self._last_run: _FinishedRun | None = None

    def edited_since_sync(self) -> list[str]:
        return self._workspace.copy.edited_since_sync()

    def check_disk_space(self) -> None:
        check_disk_space(self._slot)

    def compile(self, module_names: Iterable[str]) -> dict[str, ModuleBuild]:
        names = list(dict.fromkeys(module_names))
        with self._lock:
            self._compilation.ensure_compiled(names)
            self._requested_modules = self._requested_and(names)
            return {name: self._describe(name) for name in names}

    def plain_run_obstacles(self) -> list[Problem]:
        compiled = self._compilation.compiled
        obstacles = [plain_run_obstacle(name, compiled.model(name)) for name in self._requested_modules]
        return [obstacle for obstacle in obstacles if obstacle]

    def tool_jars(self, *coordinates: str) -> list[Path]:
        return self._fetcher.jars(coordinates)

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

    def format(self, files: Mapping[str, str]) -> dict[str, str]:
        with self._lock:
            modules = self._compile_modules_of(files)
            unformatted = {}
            for name, content in self._encode(files).items():
                if (name, files[name]) not in self._formatted and content != self._workspace.copy.read(name):
                    unformatted[name] = content
            if unformatted:
                for name, content in format_files(self._workspace, self._compilation, modules, unformatted).items():
                    text = files[name] if content == unformatted[name] else content.decode(self._encoding_of(name))
                    self._formatted[name, files[name]] = text
                    self._formatted[name, text] = text
            return {name: self._formatted.get((name, text), text) for name, text in files.items()}

    def verify(
        self,
        files: Mapping[str, str | None],
        *,
        with_coverage: bool = True,
        modules: Iterable[str] | None = None,
        tests: Literal["given", "all"] = "given",
    ) -> Verification:
        with self._lock:
            try:
                names = self._compile_modules_of(files, also=modules or ())
            except CompileFailed as failure:
                return Verification(compile_errors=failure.errors, log=failure.message)
            texts = {name: text for name, text in files.items() if text is not None}
            encoded = dict.fromkeys(files) | self._encode(texts)
            folder = self._new_run_folder()
            verification = self._run_tests(encoded, names, folder, runs_all=tests == "all", with_coverage=with_coverage)
            self._last_run = _FinishedRun(texts, verification, folder)
            return verification

    def run_own_tests(self, modules: Iterable[str]) -> Verification:
        with self._lock:
            names = list(self.compile(modules))
            folder = self._new_run_folder("own")
            tests = existing_test_files(self._workspace.copy, self._compilation.compiled, names)
            if all(map(is_generated_test, tests)):  # the project has no test, so Maven is not needed to count zero
                write_file(folder, _EXEC_FILE, jacoco.EMPTY_EXECUTION_DATA)
                return self._with_coverage(Verification(), folder / _EXEC_FILE)
            hidden = dict.fromkeys(filter(is_generated_test, tests))
            return self._run_tests(hidden, names, folder, runs_all=True, with_coverage=True)

    def coverage(self, *verifications: Verification) -> MeasuredCoverage | None:
        exec_files = [verification.exec_file for verification in verifications if verification.exec_file]
        if not exec_files or len(exec_files) < len(verifications):
            return None
        with self._lock:
            return self._measure(exec_files, self._new_run_folder()).coverage

    def mutate(self, files: Mapping[str, str], target_classes: Collection[str]) -> list[pit.PitMutant]:
        with self._lock:
            if self._last_run is None or self._last_run.files != files:  # PIT needs the compiled tests
                self.verify(files, with_coverage=False)
            assert self._last_run
            locate = functools.partial(locate_source, self._workspace.copy, self._measured_modules())
            mutants: list[pit.PitMutant] = []
            for module in dict.fromkeys(case.module for case in self._last_run.verification.cases):
                if report := self._run_pit(module, self._last_run, target_classes):
                    mutants += pit.read_mutants(report, locate)
            return mutants

    def _run_pit(self, name: str, tests: _FinishedRun, target_classes: Collection[str]) -> Path | None:
        self._listener(Progressed("Running PIT", "" if name == "." else name))
        module = self._describe(name)
        test_class_folder = kept_test_classes(tests.output_folder, name)
        run = pit.PitRun(
            module=module,
            library_versions=versions_on(module.libraries),
            test_class_folder=test_class_folder,
            test_classes={case.top_level_class for case in tests.verification.cases if case.module == name},
            target_classes=set(target_classes),
            output_folder=test_class_folder.with_suffix(".pit"),
            guard=self._guard(test_class_folder.with_suffix(".pit")),
        )
        return run.run(self._fetcher, self.maven.timeout_seconds * pit.TIME_LIMIT_FACTOR, self.maven.stop)

    def _pom_changes(self) -> list[PomChange]:
        return [change for change in self._compilation.pom_changes if change.module in self._requested_modules]

    def _requested_and(self, modules: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*self._requested_modules, *modules]))

    def _compile_modules_of(self, files: Iterable[str], also: Iterable[str] = ()) -> list[str]:
        """Returns the modules of the files, and `also`. These and all that were asked for before are compiled."""
        modules = list(dict.fromkeys([*map(self._workspace.module_of, files), *also]))
        requested = self._requested_and(modules)
        self._compilation.ensure_compiled(requested)
        self._requested_modules = requested
        return modules

    def _run_tests(
        self,
        files: Mapping[str, bytes | None],
        modules: list[str],
        folder: Path,
        *,
        runs_all: bool,
        with_coverage: bool,
    ) -> Verification:
        if not modules:
            return Verification()
        self._listener(Progressed("Running Maven", "the project's tests" if runs_all else "the generated tests"))
        request = RunRequest(
            modules=modules,
            files=files,
            runs_all_tests=runs_all,
            agent_option=self._agent_option(folder / _EXEC_FILE) if with_coverage else "",
            guard=None if runs_all else self._guard(folder),
            output_folder=folder,
        )
        faults = copy.deepcopy(self._faults)
        verification = Verifier(self._workspace, self._compilation, faults, request).run()
        if not verification.compile_errors:  # else a test of the project may have failed only for want of our file
            self._faults = faults
        if with_coverage and verification.cases and not verification.crash:
            return self._with_coverage(verification, folder / _EXEC_FILE)
        return verification

    def _guard(self, folder: Path) -> TestRunGuard:
        return TestRunGuard(
            jdk=self._compilation.jdk,
            fetcher=self._fetcher,
            folder=folder,
            writable=self._workspace.copy.root,
            class_folders=[module.own_class_folder for module in self._measured_modules()],
        )

    def _agent_option(self, exec_file: Path) -> str:
        agent, _ = self.tool_jars(jacoco.AGENT, jacoco.CLI)  # one Maven run fetches both
        class_folders = [module.own_class_folder for module in self._measured_modules()]
        return jacoco.agent_option(agent, exec_file, class_folders, _MAVENS_CLASS_LOADER)

    def _with_coverage(self, verification: Verification, exec_file: Path) -> Verification:
        try:
            measured = self._measure([exec_file], exec_file.parent)
        except AutotestError as error:
            return dataclasses.replace(verification, warnings=(*verification.warnings, str(error)))
        return dataclasses.replace(
            verification, coverage=measured.coverage, exec_file=exec_file, coverage_xml=measured.reports
        )

    def _measure(self, exec_files: Sequence[Path], folder: Path) -> Measurement:
        return measure_coverage(
            self._workspace.copy,
            self._measured_modules(),
            exec_files,
            jacoco_cli=self.tool_jars(jacoco.CLI)[0],
            report_folder=folder,
            stop=self.maven.stop,
        )

    def _measured_modules(self) -> list[ModuleBuild]:
        return [self._describe(name) for name in self._compilation.compiled.with_siblings(self._requested_modules)]

    def _new_run_folder(self, kind: str = "run") -> Path:
        folder = self._slot / "runs" / f"{kind}-{next(self._run_numbers):06}"
        with explaining_write_errors(folder):
            folder.mkdir(parents=True)
        for old in sorted(folder.parent.glob(f"{kind}-*"))[:-_KEPT_RUNS]:
            shutil.rmtree(old, ignore_errors=True)
        return folder

    def _encode(self, files: Mapping[str, str]) -> dict[str, bytes]:
        return {name: encode_source(text, self._encoding_of(name)) for name, text in files.items()}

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
