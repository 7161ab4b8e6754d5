"""A JVM that only runs a module's written tests, measures them, and knows which results an edit has overturned.

An edit inside methods is put into the running classes, so Spring's contexts stay up. Anything else takes a new class
loader. So does a method whose result may have been kept: one that ran at start-up, or that no test runs again.
"""

import contextlib
import itertools
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autotest.engine.worker_tests import with_class_suffix, without_suffix
from autotest.graph.languages import is_kotlin
from autotest.jvm.assembly import ToolJars, find_library
from autotest.jvm.compiling import compile_main, compile_tests
from autotest.jvm.kotlin_compiler import warm_kotlin_compiler
from autotest.jvm.kotlin_edits import Recompiled, can_compile, compile_edit
from autotest.jvm.protocol.coverage import LineCount
from autotest.jvm.workbench import CompileError, TestResult, Workbench
from autotest.model.module_build import ModuleBuild
from autotest.model.test_naming import belongs_to_flows, declared_class
from autotest.secrecy.jvm_options import options_without_secrets
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.settings_files import write_scrubbed
from autotest.secrecy.working_folder import folder_without_secrets
from autotest.spring.dialect import runs_webflux

_LOADS_PER_JVM = 30  # Spring and Mockito never let go of an old class loader
_KEPT_CONTEXTS = "-Dspring.test.context.cache.maxSize=16"


@dataclass(frozen=True, slots=True, kw_only=True)
class Edit:
    """What taking in some main sources did. With compile errors, they must be given again."""

    compile_errors: tuple[CompileError, ...] = ()
    compiled: frozenset[str] = frozenset()  # the sources, which with Kotlin are more than were given
    affected: frozenset[str] = frozenset()  # each `Class#method` that ran changed code
    affects_start: bool = False  # changed code ran while a context started or a class was initialised
    needs_load: bool = False  # more than the code of methods has changed, so `affected` may be too few


@dataclass(frozen=True, slots=True)
class ClassRun:
    """How the tests of one class fared. With compile errors, nothing ran."""

    compile_errors: tuple[CompileError, ...] = ()
    results: tuple[TestResult, ...] = ()


class MeasuringWorker:
    """It works on its own copy of the compiled classes. Only `close` may be called from another thread.

    Any method raises `JvmLost` if the JVM dies, and the worker is then of no further use.
    """

    def __init__(self, build: ModuleBuild, tool_jars: ToolJars) -> None:
        self._build = build
        with contextlib.ExitStack() as resources:
            resources.enter_context(warm_kotlin_compiler(build))
            folder = resources.enter_context(folder_without_secrets(build, Purpose.SEARCH))
            options = [*options_without_secrets(build), _KEPT_CONTEXTS]
            self._worker = Workbench(build.jdk, build.libraries, tool_jars, folder, options, runs_webflux(build))
            resources.callback(self._worker.close)
            self._class_folders = [self._copy_of(each) for each in build.class_folders]
            self._test_resources = self._copy_of(build.test_class_folder)
            self._resources = resources.pop_all()
        self._support: dict[str, str] = {}
        self._edited_sources: dict[str, str] = {}
        self._changed_outlines: set[str] = set()  # the classes whose users have yet to compile
        self._lines: dict[str, list[LineCount]] = {}
        self._suffixes = (f"_run{number}" for number in itertools.count(1))
        self._loads = 0
        self._has_run_flows = False
        self._needs_load = True
        self._load()

    @property
    def is_alive(self) -> bool:
        return self._worker.is_alive

    @property
    def is_worn_out(self) -> bool:
        """Whether the load that is due should be a new JVM instead. Only its end stops the servers of flows."""
        return self._needs_load and (self._has_run_flows or self._loads >= _LOADS_PER_JVM)

    def close(self) -> None:
        self._resources.close()

    def can_take(self, files: Iterable[str]) -> bool:
        """Whether these main sources compile without the build tool."""
        return all(can_compile(self._build, file) for file in files)

    def take_sources(
        self, sources: Mapping[str, str], users_of: Callable[[Collection[str]], Mapping[str, str]]
    ) -> Edit:
        """Compiles main sources. `users_of` gives the sources that name some classes, whose outlines have changed."""
        edit = self._take(sources, Edit())
        if self._changed_outlines and not edit.compile_errors:
            users = users_of(self._changed_outlines)
            due = [file for file in users if file not in edit.compiled and self.can_take([file])]
            edit = self._take({file: users[file] for file in due}, edit)
        if not edit.compile_errors:
            self._changed_outlines.clear()
        return edit

    def _take(self, sources: Mapping[str, str], so_far: Edit) -> Edit:
        output = self._worker.new_folder()
        compiled = self._compile_main(sources, output)
        if compiled.errors:
            return replace(so_far, compile_errors=compiled.errors)
        self._edited_sources |= sources
        done = self._worker.redefine(_classes_in(output))
        has_lost_classes = self._put_in_place(output, compiled.outdated)
        self._changed_outlines.update(done.changed_outlines)
        affects_start = so_far.affects_start or any(test.endswith("#") for test in done.affected)
        self._needs_load |= affects_start or has_lost_classes or not done.is_done
        return Edit(
            compiled=so_far.compiled | compiled.files,
            affected=so_far.affected | done.affected,
            affects_start=affects_start,
            needs_load=self._needs_load,
        )

    def _compile_main(self, sources: Mapping[str, str], output: Path) -> Recompiled:
        if any(map(is_kotlin, sources)):
            return compile_edit(self._worker, self._build, sources, self._edited_sources, output, self._class_folders)
        errors = compile_main(self._worker, self._build, sources, output, self._class_folders)
        return Recompiled(tuple(errors), frozenset(sources))

    def take_support(self, files: Mapping[str, str]) -> None:
        """Takes the classes that the tests share."""
        if files != self._support:
            self._support = dict(files)
            self._needs_load = self._needs_load or bool(self._compiled)

    def run(
        self, file: str, text: str, methods: Collection[str] | None, *, is_flow: bool, is_measured: bool = True
    ) -> ClassRun:
        """Runs some methods of a test class, or all."""
        self._load_if_due()
        name = declared_class(file, text)
        if (file, text) not in self._compiled:
            support_errors = self._compile_support(is_flow)
            suffix = next(self._suffixes)  # a class loader takes each name only once
            if errors := self._compile(with_class_suffix({file: text.lstrip("\ufeff")}, suffix)):
                return ClassRun(support_errors or tuple(without_suffix(error, suffix) for error in errors))
            self._compiled[file, text] = suffix
        suffix = self._compiled[file, text]
        self._has_run_flows |= is_flow
        is_junit4 = not find_library(self._build.libraries, "junit-jupiter-engine") or "org.junit.jupiter" not in text
        wanted = None if methods is None else sorted(methods)
        results = self._worker.run_tests(
            [name + suffix], is_junit4, methods=wanted, recorded_as=name if is_measured else None
        )
        return ClassRun(results=tuple(replace(each, class_name=name) for each in results))

    def has_doubts(self) -> bool:
        """Whether a redefined method has yet to run again. If no test runs it, something has kept its old result."""
        return not self._needs_load and bool(self._worker.methods_not_run_again())

    def start_afresh(self) -> None:
        self._needs_load = True

    def lines(self, tests: Iterable[str]) -> dict[str, list[LineCount]]:
        """What the latest runs of these tests cover together, for each of the project's classes."""
        self._load_if_due()  # even if no test had to run, classes may have come or gone
        records = {record for test in tests for record in (test, test.partition("#")[0] + "#")}
        measured = self._worker.measured_lines(records)
        self._lines = {name: self._lines[name] if lines is None else lines for name, lines in measured.items()}
        return self._lines

    def _load_if_due(self) -> None:
        if self._needs_load:
            self._worker.close_all_contexts()
            self._load()

    def _load(self) -> None:
        self._tests = self._worker.new_folder()
        write_scrubbed([self._test_resources, *self._class_folders], self._tests, Purpose.SEARCH)
        class_path = [self._tests, self._test_resources, *self._class_folders]
        self._worker.load(class_path, traced=self._class_folders, probes_by_method=True)
        self._compiled: dict[tuple[str, str], str] = {}  # the suffix of each version of a test class
        self._support_errors: dict[tuple[bool, int], tuple[CompileError, ...]] = {}
        self._needs_load = False
        self._loads += 1

    def _compile_support(self, of_flows: bool) -> tuple[CompileError, ...]:
        """Broken steps of flows must not stop the mocked tests."""
        files = {
            file: text.lstrip("\ufeff")
            for file, text in self._support.items()
            if of_flows or not belongs_to_flows(file, text)
        }
        key = (of_flows, hash(tuple(files.items())))
        if key not in self._support_errors:
            self._support_errors[key] = tuple(self._compile(files, is_support=True)) if files else ()
        return self._support_errors[key]

    def _compile(self, sources: Mapping[str, str], *, is_support: bool = False) -> list[CompileError]:
        folders = [self._test_resources, *self._class_folders]
        return compile_tests(self._worker, self._build, sources, self._tests, folders, is_support=is_support)

    def _copy_of(self, folder: Path) -> Path:
        copy = self._worker.new_folder()
        if folder.is_dir():
            shutil.copytree(folder, copy, dirs_exist_ok=True)
        return copy

    def _put_in_place(self, output: Path, outdated: Collection[Path]) -> bool:
        """Each class goes to its module's folder, and replaces its nested classes too. Says whether one is gone."""
        own = self._class_folders[0]
        lost = [file for file in outdated if not (output / file).is_file()]
        for file in lost:
            (own / file).unlink()
        has_lost_classes = bool(lost)
        for listing in list(output.glob("META-INF/*.kotlin_module")):
            (own / "META-INF").mkdir(exist_ok=True)
            listing.replace(own / listing.relative_to(output))
        files = [path.relative_to(output) for path in _classes_in(output).values()]
        for outer in {file.with_name(f"{file.stem.partition('$')[0]}.class") for file in files}:
            folder = next((each for each in self._class_folders if (each / outer).is_file()), own)
            (folder / outer).parent.mkdir(parents=True, exist_ok=True)
            for old in (folder / outer).parent.glob(f"{outer.stem}$*.class"):
                if not (output / old.relative_to(folder)).is_file():
                    old.unlink()
                    has_lost_classes = True
            for new in (output / outer).parent.glob(f"{outer.stem}[$.]*class"):
                new.replace(folder / new.relative_to(output))
        shutil.rmtree(output, ignore_errors=True)
        return has_lost_classes


def _classes_in(folder: Path) -> dict[str, Path]:
    return {".".join(path.relative_to(folder).with_suffix("").parts): path for path in folder.rglob("*.class")}
