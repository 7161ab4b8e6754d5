"""A Maven project, built and tested in a private copy. The one door into this package for running things."""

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

from autotest.build import jacoco
from autotest.build.build_file_changes import BuildFileChange
from autotest.build.coverage import Coverage
from autotest.build.maven.compilation import Compilation
from autotest.build.maven.describe import describe_module, encode_source, source_encoding
from autotest.build.maven.failures import CompileFailed
from autotest.build.maven.formatting import format_files
from autotest.build.maven.launcher import Maven, MavenRun, find_maven, with_absolute_paths
from autotest.build.maven.measuring import Measured, locate_source, measure
from autotest.build.maven.pom_changes import PomChange
from autotest.build.maven.reactor import Reactor, read_reactor
from autotest.build.maven.surefire import plain_run_obstacle
from autotest.build.maven.tools import Tools, local_repository
from autotest.build.maven.verifier import Obstacles, Verifier, existing_test_files, kept_test_classes
from autotest.build.maven.workspace import MavenWorkspace
from autotest.build.pit import Mutant, PitRun, read_mutants
from autotest.build.private_copy import Mirror
from autotest.build.verification import Verification
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, Progressed, ignore
from autotest.model.layout import Problem, is_generated_test
from autotest.model.module_build import ModuleBuild
from autotest.system.cache_folder import project_slot
from autotest.system.safe_files import check_room, confined, explaining_write_errors, write_file, write_files

_KEPT_RUNS = 12
_PIT_TIME_FACTOR = 12  # PIT runs the tests once for each mutant, so it gets this many times one Maven run's limit


class MavenBuild:
    """Entering takes a copy that nobody else is using and syncs it; it never waits for another audit or editor.

    Calls from several threads run one after the other. Setting `stop` ends a running Maven with `Cancelled`.
    Files are named relative to `root`, with forward slashes. Only `add_test_dependencies` writes to the user's tree.
    """

    def __init__(
        self,
        root: Path,
        *,
        maven_arguments: Sequence[str] = (),
        timeout_seconds: float = 600,
        add_test_deps: bool = False,
        listener: Listener = ignore,
        stop: threading.Event | None = None,
    ) -> None:
        """`add_test_deps` says that the caller will add the test dependencies, so optional ones count too."""
        self.root = root.resolve()
        arguments = with_absolute_paths(maven_arguments, self.root)
        self.maven = Maven(find_maven(self.root), arguments, timeout_seconds, stop)
        self._wants_optional = add_test_deps
        self._listener = listener
        self._lock = threading.RLock()
        self._held = contextlib.ExitStack()
        self._modules: dict[str, None] = {}  # those asked for so far
        self._run_numbers = itertools.count(1)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as held:
            self._slot = held.enter_context(project_slot(self.root))
            shutil.rmtree(self._slot / "runs", ignore_errors=True)
            self.sync()
            self._held = held.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @property
    def pom_changes(self) -> list[PomChange]:
        """What the poms of the compiled modules lack. The copy is built as if they had it."""
        return [change for change in self._compilation.changes if change.module in self._modules]

    @property
    def missing_dependencies(self) -> list[BuildFileChange]:
        return [change.for_user() for change in self.pom_changes]

    def set_stop(self, stop: threading.Event | None) -> None:
        self.maven.stop = stop

    @property
    def digests(self) -> Mapping[str, str]:
        """The digest of each file's content, as last synced."""
        return self._shop.mirror.digests

    def sync(self, overlays: Mapping[str, bytes | str] | None = None) -> None:
        """Make the copy equal to the project again, with `overlays` (unsaved buffers) in place of those files."""
        with self._lock:
            reactor = read_reactor(self.root)
            mirror = Mirror(self._slot, reactor)
            mirror.sync({name: _overlay_bytes(name, c, reactor) for name, c in (overlays or {}).items()})
            self._shop = MavenWorkspace(self._slot, reactor, mirror, self.maven, self._listener)
            self._compilation = Compilation(self._shop, self._wants_optional)
            self._tools = Tools(local_repository(self.maven.arguments), mirror.root / ".autotest", self._fetch)
            self._modules = {name: None for name in self._modules if name in self._shop.poms}
            self._obstacles = Obstacles()
            self._formatted: dict[tuple[str, str], str] = {}
            self._last_run: tuple[Mapping[str, str], Verification, Path] | None = None

    def edited_since_sync(self) -> list[str]:
        """Files that the user changed meanwhile. Results describe them as they were."""
        return self._shop.mirror.edited_since_sync()

    def check_room(self) -> None:
        """Raises `disk-full` if the copy's disk is."""
        check_room(self._slot)

    def compile(self, module_names: Iterable[str]) -> dict[str, ModuleBuild]:
        """Compile the modules as last synced. Maven does not start if nothing that they are made from has changed."""
        names = list(dict.fromkeys(module_names))
        with self._lock:
            self._compilation.ensure(names)
            self._modules |= dict.fromkeys(names)
            return {name: self._describe(name) for name in names}

    def plain_run_obstacles(self) -> list[Problem]:
        """What would keep the user's own `mvn test` from running our tests in the compiled modules."""
        return list(filter(None, (plain_run_obstacle(name, self._compilation.model(name)) for name in self._modules)))

    def tool_jars(self, *coordinates: str) -> list[Path]:
        """The jars of `group:artifact:version[:classifier]`, in order, without their dependencies."""
        return self._tools.jars(coordinates)

    def add_test_dependencies(self) -> list[str]:
        """Write `pom_changes` into the user's poms, and return their names."""
        with self._lock:
            poms = self._compilation.changed_poms({change.pom for change in self.pom_changes})
            for pom in poms:  # all are checked before any is written
                if confined(self.root, pom).read_bytes() != self._shop.mirror.read(pom):
                    raise AutotestError("pom-edited", f"{pom} changed during the run.", "Save it, then run again.")
            write_files(self.root, poms)
            if poms:
                self._shop.mirror.refresh(poms)
                self._compilation.accept_changes(poms)
            return list(poms)

    def format(self, files: Mapping[str, str]) -> dict[str, str]:
        """`files` as the project's formatter wants them. A file that the project already holds is left alone."""
        with self._lock:
            encoded, modules = self._prepare(files)
            new = {
                name: content
                for name, content in encoded.items()
                if (name, files[name]) not in self._formatted and content != self._shop.mirror.read(name)
            }
            for name, content in format_files(self._shop, self._compilation, modules, new).items() if new else ():
                text = files[name] if content == new[name] else content.decode(self._encoding_of(name))
                self._formatted[name, files[name]] = self._formatted[name, text] = text
            return {name: self._formatted.get((name, text), text) for name, text in files.items()}

    def verify(
        self,
        files: Mapping[str, str],
        *,
        with_coverage: bool = True,
        modules: Iterable[str] | None = None,
        tests: Literal["given", "all"] = "given",
    ) -> Verification:
        """Run `mvn test` with `files` in the copy, which holds them for this run only.

        `tests="all"` runs the project's own tests too, in `modules` (by default those of `files`). They may reach
        whatever the project's settings name, so only a user's request justifies it.
        """
        with self._lock:
            try:
                encoded, owners = self._prepare(files, modules or ())
            except CompileFailed as failure:
                return Verification(compile_errors=failure.errors, log=failure.message)
            folder = self._new_run_folder()
            verification = self._run_tests(encoded, owners, tests == "all", with_coverage, folder)
            self._last_run = (dict(files), verification, folder)
            return verification

    def run_own_tests(self, modules: Iterable[str]) -> Verification:
        """Measure the project's tests without ours. The same caution holds as for `verify(tests="all")`."""
        with self._lock:
            names = list(self.compile(modules))
            folder = self._new_run_folder("own")
            tests = existing_test_files(self._shop, self._compilation, names)
            ours = [name for name in tests if is_generated_test(name)]
            if len(ours) < len(tests):
                return self._run_tests(dict.fromkeys(ours), names, True, True, folder)
            write_file(folder, "jacoco.exec", jacoco.NOTHING_RAN)  # no test at all: zero is known, without Maven
            return self._with_coverage(Verification(), folder / "jacoco.exec")

    def coverage(self, *verifications: Verification) -> Coverage | None:
        """What these runs covered together. None if one of them was not measured."""
        exec_files = [verification.exec_file for verification in verifications if verification.exec_file]
        if not exec_files or len(exec_files) < len(verifications):
            return None
        with self._lock:
            return self._measure(exec_files, self._new_run_folder()).coverage

    def mutate(self, files: Mapping[str, str], target_classes: Collection[str]) -> list[Mutant]:
        """Run PIT with the tests in `files` on `target_classes` (qualified names) and the classes nested in them.

        A mutant that the tests of several modules meet is listed once for each.
        """
        with self._lock:
            if self._last_run is None or self._last_run[0] != files:
                self.verify(files, with_coverage=False)
            assert self._last_run
            _, verification, run_folder = self._last_run
            locate = functools.partial(locate_source, self._shop, self._measured_modules())
            mutants: list[Mutant] = []
            for name in dict.fromkeys(case.module for case in verification.cases):
                self._listener(Progressed("Running PIT", "" if name == "." else name))
                tests = {case.class_name.partition("$")[0] for case in verification.cases if case.module == name}
                classes = kept_test_classes(run_folder, name)
                pit = PitRun(self._describe(name), classes, tests, set(target_classes), classes.with_suffix(".pit"))
                if report := pit.run(self._tools, self.maven.timeout_seconds * _PIT_TIME_FACTOR, self.maven.stop):
                    mutants += read_mutants(report, locate)
            return mutants

    def _prepare(self, files: Mapping[str, str], also: Iterable[str] = ()) -> tuple[dict[str, bytes], list[str]]:
        """The files' bytes, and the modules that they belong to, compiled."""
        modules = list(dict.fromkeys([*map(self._shop.module_of, files), *also]))
        self._compilation.ensure(list(self._modules | dict.fromkeys(modules)))
        self._modules |= dict.fromkeys(modules)
        return {name: encode_source(text, self._encoding_of(name)) for name, text in files.items()}, modules

    def _run_tests(
        self, files: Mapping[str, bytes | None], modules: list[str], everything: bool, measures: bool, folder: Path
    ) -> Verification:
        if not modules:
            return Verification()
        self._listener(Progressed("Running Maven", "the project's tests" if everything else "the generated tests"))
        exec_file, agent_option = folder / "jacoco.exec", ""
        if measures:
            agent, _ = self.tool_jars(jacoco.AGENT, jacoco.CLI)
            class_folders = (module.class_folders[0] for module in self._measured_modules())
            agent_option = jacoco.agent_option(agent, exec_file, class_folders)
        obstacles = copy.deepcopy(self._obstacles)
        verifier = Verifier(self._shop, self._compilation, obstacles, folder, modules, files, everything, agent_option)
        verification = verifier.run()
        if not verification.compile_errors:  # else a test of theirs may have failed only for want of a file of ours
            self._obstacles = obstacles
        is_measurable = measures and verification.cases and not verification.crash
        return self._with_coverage(verification, exec_file) if is_measurable else verification

    def _with_coverage(self, verification: Verification, exec_file: Path) -> Verification:
        try:
            measured = self._measure([exec_file], exec_file.parent)
        except AutotestError as error:
            return dataclasses.replace(verification, warnings=(*verification.warnings, str(error)))
        return dataclasses.replace(
            verification, coverage=measured.coverage, exec_file=exec_file, coverage_xml=measured.reports
        )

    def _measure(self, exec_files: Sequence[Path], folder: Path) -> Measured:
        return measure(self._shop, self._measured_modules(), self.tool_jars(jacoco.CLI)[0], exec_files, folder)

    def _measured_modules(self) -> list[ModuleBuild]:
        return [self._describe(name) for name in self._compilation.with_siblings(list(self._modules))]

    def _new_run_folder(self, kind: str = "run") -> Path:
        """The newest few of a kind stay, so that an editor open for days does not fill the disk."""
        folder = self._slot / "runs" / f"{kind}-{next(self._run_numbers):06}"
        with explaining_write_errors(folder):
            folder.mkdir(parents=True)
        for old in sorted(folder.parent.glob(f"{kind}-*"))[:-_KEPT_RUNS]:
            shutil.rmtree(old, ignore_errors=True)
        return folder

    def _encoding_of(self, file: str) -> str:
        return source_encoding(self._compilation.model(self._shop.module_of(file)))

    def _describe(self, name: str) -> ModuleBuild:
        return describe_module(name, self._shop, self._compilation, self._tools)

    def _fetch(self, goals: Sequence[str]) -> MavenRun:
        return self.maven.run(self._shop.mirror.root, self._compilation.jdk, goals)


def _overlay_bytes(name: str, content: bytes | str, reactor: Reactor) -> bytes:
    if isinstance(content, bytes):
        return content
    stated = (encoding for model in reactor.models if (encoding := source_encoding(model)) != "utf-8")
    return encode_source(content, next(stated, "utf-8") if name.endswith(".java") else "utf-8")
