"""The part of a `Build` that is the same for every build tool."""

import abc
import contextlib
import copy
import dataclasses
import functools
import itertools
import shutil
import threading
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Literal, Protocol, Self

from autotest.build import jacoco, pit
from autotest.build.coverage import MeasuredCoverage
from autotest.build.coverage_measurement import Measurement, measure_coverage
from autotest.build.errors import CompileFailed
from autotest.build.existing_tests import existing_test_files
from autotest.build.guard import TestRunGuard
from autotest.build.interface import BuildOptions
from autotest.build.jar_fetcher import JarFetcher
from autotest.build.lent_mockito import with_lent_mockito
from autotest.build.private_copy import PrivateCopy
from autotest.build.source_encoding import encode_source, file_encoding
from autotest.build.source_locations import locate_source
from autotest.build.verification import Verification
from autotest.build.verifier import ProjectFaults, RunRequest, Verifier, kept_test_classes
from autotest.model.errors import AutotestError
from autotest.model.events import Progressed
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import is_generated_test
from autotest.system.cache_folder import project_slot
from autotest.system.safe_files import check_disk_space, explaining_write_errors, write_file

_KEPT_RUNS = 12  # of each kind, so that an editor that is open for days does not fill the disk
_EXEC_FILE = "jacoco.exec"


class Launcher(Protocol):
    """What starts a build tool."""

    timeout_seconds: float
    stop: threading.Event | None


@dataclasses.dataclass(frozen=True, slots=True)
class _FinishedRun:
    files: Mapping[str, str]
    verification: Verification
    output_folder: Path


class CopiedBuild(abc.ABC):
    """Holds the private copy, and measures and mutates what runs there. `Build` says what each public method does."""

    _tool_name: ClassVar[str]
    _class_loader: ClassVar[str]  # of the build tool's own classes, which JaCoCo leaves alone
    _copy: PrivateCopy
    _fetcher: JarFetcher

    def __init__(self, root: Path, options: BuildOptions, launcher: Launcher) -> None:
        self.root = root
        self._launcher = launcher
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
        return self._copy.digests

    def sync(self, overlays: Mapping[str, bytes | str] | None = None) -> None:
        with self._lock:
            self._sync(overlays or {})
            self._faults = ProjectFaults()
            self._formatted: dict[tuple[str, str], str] = {}  # by a file's name and its text before
            self._last_run: _FinishedRun | None = None

    def set_stop(self, stop: threading.Event | None) -> None:
        self._launcher.stop = stop

    def edited_since_sync(self) -> list[str]:
        return self._copy.edited_since_sync()

    def check_disk_space(self) -> None:
        check_disk_space(self._slot)

    def compile(self, module_names: Iterable[str]) -> dict[str, ModuleBuild]:
        names = list(dict.fromkeys(module_names))
        with self._lock:
            self._ensure_compiled(names)
            self._requested_modules = self._requested_and(names)
            return {
                name: with_lent_mockito(self._describe(name), self._library_versions(name), self._fetcher)
                for name in names
            }

    def tool_jars(self, *coordinates: str) -> list[Path]:
        return self._fetcher.jars(coordinates)

    def format(self, files: Mapping[str, str]) -> dict[str, str]:
        with self._lock:
            modules = self._compile_modules_of(files)
            unformatted = {}
            for name, content in self._encode(files).items():
                if (name, files[name]) not in self._formatted and content != self._copy.read(name):
                    unformatted[name] = content
            if unformatted:
                for name, content in self._format(modules, unformatted).items():
                    text = files[name] if content == unformatted[name] else content.decode(self._file_encoding(name))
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
            tests = existing_test_files(self._copy, itertools.chain(*self._test_folders(names).values()))
            if all(map(is_generated_test, tests)):  # the project has no test, so no run is needed to count zero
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
            locate = functools.partial(locate_source, self._copy, self._measured_modules())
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
            library_versions=self._library_versions(name),
            test_class_folder=test_class_folder,
            test_classes={case.top_level_class for case in tests.verification.cases if case.module == name},
            target_classes=set(target_classes),
            output_folder=test_class_folder.with_suffix(".pit"),
            guard=self._guard(test_class_folder.with_suffix(".pit")),
        )
        return run.run(self._fetcher, self._launcher.timeout_seconds * pit.TIME_LIMIT_FACTOR, self._launcher.stop)

    def _requested_and(self, modules: Iterable[str]) -> list[str]:
        return list(dict.fromkeys([*self._requested_modules, *modules]))

    def _compile_modules_of(self, files: Iterable[str], also: Iterable[str] = ()) -> list[str]:
        """Returns the modules of the files, and `also`. These and all that were asked for before are compiled."""
        modules = list(dict.fromkeys([*map(self._module_of, files), *also]))
        requested = self._requested_and(modules)
        self._ensure_compiled(requested)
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
        which = "the project's tests" if runs_all else "the generated tests"
        self._listener(Progressed(f"Running {self._tool_name}", which))
        request = RunRequest(
            modules=modules,
            test_folders=self._test_folders(modules),
            files=files,
            runs_all_tests=runs_all,
            agent_option=self._agent_option(folder / _EXEC_FILE) if with_coverage else "",
            guard=None if runs_all else self._guard(folder),
            output_folder=folder,
        )
        faults = copy.deepcopy(self._faults)
        verification = self._verifier(faults, request).run()
        if not verification.compile_errors:  # else a test of the project may have failed only for want of our file
            self._faults = faults
        if with_coverage and verification.cases and not verification.crash:
            return self._with_coverage(verification, folder / _EXEC_FILE)
        return verification

    def _guard(self, folder: Path) -> TestRunGuard:
        return TestRunGuard(
            jdk=self._describe(self._requested_modules[0]).jdk,
            fetcher=self._fetcher,
            folder=folder,
            writable=self._copy.root,
            class_folders=[module.own_class_folder for module in self._measured_modules()],
        )

    def _agent_option(self, exec_file: Path) -> str:
        agent, _ = self.tool_jars(jacoco.AGENT, jacoco.CLI)  # one run fetches both
        class_folders = [module.own_class_folder for module in self._measured_modules()]
        return jacoco.agent_option(agent, exec_file, class_folders, self._class_loader)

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
            self._copy,
            self._measured_modules(),
            exec_files,
            jacoco_cli=self.tool_jars(jacoco.CLI)[0],
            report_folder=folder,
            stop=self._launcher.stop,
        )

    def _measured_modules(self) -> list[ModuleBuild]:
        return [self._describe(name) for name in self._with_siblings(self._requested_modules)]

    def _new_run_folder(self, kind: str = "run") -> Path:
        folder = self._slot / "runs" / f"{kind}-{next(self._run_numbers):06}"
        with explaining_write_errors(folder):
            folder.mkdir(parents=True)
        for old in sorted(folder.parent.glob(f"{kind}-*"))[:-_KEPT_RUNS]:
            shutil.rmtree(old, ignore_errors=True)
        return folder

    def _encode(self, files: Mapping[str, str]) -> dict[str, bytes]:
        return {name: encode_source(text, self._file_encoding(name)) for name, text in files.items()}

    def _test_folders(self, modules: Sequence[str]) -> dict[str, list[str]]:
        folders = {
            name: (self._test_folder(name), self._kotlin_test_folder(name)) for name in self._with_siblings(modules)
        }
        return {name: list(dict.fromkeys(filter(None, both))) for name, both in folders.items()}

    def _kotlin_test_folder(self, name: str) -> str | None:
        kotlin = self._describe(name).kotlin
        return kotlin.test_source_folder if kotlin else None

    def _file_encoding(self, file: str) -> str:
        return file_encoding(file, self._encoding_of(file))

    @abc.abstractmethod
    def _sync(self, overlays: Mapping[str, bytes | str]) -> None:
        """Reads the build files, syncs the copy, and sets `_copy` and `_fetcher`."""

    @abc.abstractmethod
    def _ensure_compiled(self, modules: Sequence[str]) -> None: ...

    @abc.abstractmethod
    def _module_of(self, file: str) -> str: ...

    @abc.abstractmethod
    def _with_siblings(self, modules: Sequence[str]) -> list[str]:
        """Returns the compiled `modules`, then the other modules of the project that they depend on."""

    @abc.abstractmethod
    def _describe(self, name: str) -> ModuleBuild: ...

    @abc.abstractmethod
    def _test_folder(self, name: str) -> str: ...

    @abc.abstractmethod
    def _library_versions(self, name: str) -> Mapping[str, str]: ...

    @abc.abstractmethod
    def _encoding_of(self, file: str) -> str: ...

    @abc.abstractmethod
    def _format(self, modules: Sequence[str], files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Returns the files formatted, or as they are if there is no formatter or it fails."""

    @abc.abstractmethod
    def _verifier(self, faults: ProjectFaults, request: RunRequest) -> Verifier: ...
