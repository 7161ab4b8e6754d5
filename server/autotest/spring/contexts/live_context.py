"""A module's worker, and the one Spring context that is open in it. Both are started again when they are lost."""

import contextlib
import functools
import itertools
import shutil
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autotest.build.kotlin_sources import kotlin_source_of
from autotest.graph.languages import is_kotlin
from autotest.jvm.assembly import ToolJars
from autotest.jvm.class_lists import ClassList
from autotest.jvm.classes import ClassInfo
from autotest.jvm.client import JvmLost, OperationFailed
from autotest.jvm.compiling import compile_main, compile_tests
from autotest.jvm.kotlin_edits import compile_edit, copy_without
from autotest.jvm.protocol import (
    ContextMembers,
    Coverage,
    Environment,
    MockAnswers,
    Observation,
    Probes,
    Response,
    Route,
    RunOptions,
    Snapshot,
    Step,
)
from autotest.jvm.workbench import CompileError, TestResult, Workbench
from autotest.model.errors import Cancelled
from autotest.model.expressions import Expression
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.jvm_options import options_without_secrets
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.settings_files import write_scrubbed
from autotest.secrecy.working_folder import folder_without_secrets
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.contexts.plan import ContextPlan
from autotest.spring.dialect import runs_webflux

# Methods of a generated test class, which the worker calls in JUnit's place.
SET_UP = "setUpCollaborators"
CLEAN_UP = "cleanUp"
CLOSE_MOCKS = "closeStaticMocks"

_RELOADS_PER_JVM = 40  # Spring and Mockito never let go of an old class loader


class SkeletonRejected(Exception):
    """The test class without tests does not compile."""

    def __init__(self, errors: Sequence[CompileError]) -> None:
        error = errors[0]
        place = "" if error.file.startswith("Skeleton") else f"{error.file}:{error.line}: "  # a support class
        super().__init__(place + " ".join(error.message.split()))


@dataclass(frozen=True, slots=True)
class Skeleton:
    """A test class that declares a context and has no tests."""

    plan: ContextPlan
    package: str
    source: Callable[[str], str]  # gives the source for a simple name of the class
    needs_fresh_classes: bool  # static fields would keep the beans of an earlier context
    support: Mapping[str, str] = field(default_factory=dict)  # sources that are compiled with it, by file name


@dataclass(frozen=True, slots=True)
class _StartedContext:
    skeleton: Skeleton
    class_name: str  # under which the skeleton was compiled


@dataclass(frozen=True, slots=True)
class _ClassFolders:
    """What the worker's current class loader reads, besides the module's own build output."""

    tests: Path  # skeletons, generated tests, and the settings files without their secrets
    edited: Path  # main classes that were compiled again since the build; after an edit to Kotlin, all of the module's


class LiveContext:
    """The `CaseExecutor` of one module. It also compiles and runs tests there, and reloads edited sources.

    Every method raises `Cancelled` once `stop` is set or `close` has been called.
    """

    def __init__(self, build: ModuleBuild, tool_jars: ToolJars, *, for_application: bool = False) -> None:
        self.build = build
        self.stop: threading.Event | None = None
        self.source_of = functools.cache(self._source_of)
        self.library_classes: dict[str, ClassInfo | None] = {}  # for its catalogues
        self._tool_jars = tool_jars
        self._class_list = ClassList(build, for_application)
        self._current_worker: Workbench | None = None
        self._folders: _ClassFolders | None = None
        self._working_folders = contextlib.ExitStack()  # holds that of the current worker
        self._edited_sources: dict[str, str] = {}
        self._wanted: Skeleton | None = None  # the context to start again if the worker is lost
        self._started: _StartedContext | None = None
        self._skeleton_numbers = itertools.count(1)
        self._reloads = 0
        self._harmless_at_shutdown: set[str] = set()  # classes
        self._is_closed = False
        self._are_classes_fresh = True  # no code of the current class loader has run

    def open(self, skeleton: Skeleton) -> None:
        """Starts the skeleton's context. Raises `OperationFailed` with the cause when that does not start.

        A context that would do harm at shutdown counts as one that does not start.
        """
        self._worker()  # finds out whether the started context was lost
        if self._is_open(skeleton):
            return
        self._leave_context()
        self._wanted = None
        if skeleton.needs_fresh_classes and not self._are_classes_fresh:
            worker = self._worker()
            self._load(worker, self._loaded_folders().edited)
        self._are_classes_fresh = False
        name = f"Skeleton{next(self._skeleton_numbers)}"
        if errors := self.compile({**skeleton.support, f"{name}.java": skeleton.source(name)}):
            raise SkeletonRejected(errors)
        destroyers = self._start_context(_StartedContext(skeleton, f"{skeleton.package}.{name}".lstrip(".")))
        if not destroyers <= self._harmless_at_shutdown:
            self._rehearse_shutdown()
            self._harmless_at_shutdown |= destroyers
            self.open(skeleton)

    def close(self) -> None:
        self._is_closed = True
        if self._current_worker:
            self._current_worker.close()
        self._working_folders.close()

    def request(self, operation: str, /, **arguments: object) -> Any:
        """Is what a `Catalog` asks its questions through."""
        return self._worker().request(operation, **arguments)

    def run(self, steps: Sequence[Step], answers: MockAnswers, options: RunOptions) -> Observation:
        try:
            return self._worker_in_context().run_case(steps, answers, options)
        except JvmLost as lost:
            return Observation(lost=lost.kind)
        except OperationFailed as failed:  # the request or its caller could not even be built
            return Observation(responses=(Response(escaped=failed.causes),))

    def reset(self) -> None:
        self._worker_in_context().forget_answers()

    def evaluate(self, expression: Expression) -> Snapshot | None:
        try:
            return self._worker_in_context().evaluate(expression)
        except OperationFailed:
            return None

    def value_of(self, expression: Expression) -> Any:
        """Evaluates an expression that gives plain data. Raises `OperationFailed` or `JvmLost`."""
        return self._worker_in_context().value_of(expression)

    def routes(self) -> list[Route]:
        return self._worker_in_context().routes()

    def unfinished_lines(self, class_name: str, probes: Probes) -> frozenset[int]:
        return self._worker().unfinished_lines(class_name, probes)

    @contextlib.contextmanager
    def simulating(self, environment: Environment) -> Iterator[None]:
        self._worker().set_environment(environment)
        try:
            yield
        finally:
            if self._current_worker and self._current_worker.is_alive:
                self._worker().set_environment(None)

    @contextlib.contextmanager
    def restarted_in(self, environment: Environment) -> Iterator[bool]:
        """Both contexts stay in Spring's cache, so only the first use for a skeleton costs a start."""
        worker = self._worker_in_context()
        started = self._started
        assert started is not None, "cases run in an open context"
        self._leave_context()
        worker.swap_classes()
        try:
            with self.simulating(environment):
                with contextlib.suppress(OperationFailed, JvmLost):
                    self._start_context(started)
                yield worker.is_alive and self._started is not None
        finally:
            if worker.is_alive:  # a new worker starts with the first class loader by itself
                self._leave_context()
                worker.swap_classes()
                self._start_context(started)

    def compile(self, sources: Mapping[str, str]) -> list[CompileError]:
        """Compiles test sources, by file name, to where the current class loader finds them."""
        worker = self._worker()
        output, *class_path = self._class_path(self._loaded_folders())
        return compile_tests(worker, self.build, sources, output, class_path)

    def methods_of_starts(self) -> list[str]:
        return self._worker().methods_of_starts()

    def remember_classes(self) -> None:
        """Shortens the start of later JVMs. It is for a time when this one has done its usual work."""
        self._class_list.remember(self._worker())

    def compile_apart(self, sources: Mapping[str, str]) -> Path | None:
        """Compiles main sources into a new folder, which nothing loads. None if they have errors."""
        worker = self._worker()
        folder = worker.new_folder()
        return None if self._compile_main(worker, sources, folder) else folder

    def make_way_for_other_context(self) -> None:
        """Comes before tests are compiled that start a context of their own. The next case brings the open one back.

        Both stay in Spring's cache, which closes the oldest, unless static fields would mix up their beans.
        """
        if self._wanted and self._wanted.needs_fresh_classes:
            worker = self._worker()
            self._leave_context()
            worker.close_all_contexts()
            self._load(worker, self._loaded_folders().edited)
            self._are_classes_fresh = False

    def run_tests(self, classes: Sequence[str], is_junit4: bool) -> list[TestResult]:
        """Runs compiled test classes. Those whose context is the open one find it in Spring's cache."""
        started = self._started
        self._leave_context()
        results = self._worker().run_tests(classes, is_junit4)
        if started:
            self._start_context(started)
            self.remember_classes()
        return results

    def coverage(self) -> Coverage:
        """Returns what the latest `run_tests` went through."""
        return self._worker().coverage()

    def reload(self, sources: Mapping[str, str]) -> list[CompileError]:
        """Replaces main classes with those of edited sources. If there are errors, the classes stay as they were."""
        worker = self._worker()
        folder, before = worker.new_folder(), self._loaded_folders().edited
        if self._has_kotlin_edits:
            errors = self._compile_with_kotlin(worker, sources, folder, before)
        else:
            errors = self._compile_edits(worker, {**self._edited_sources, **sources}, folder)
        if errors:
            return errors
        self._edited_sources |= sources
        self._reloads += 1
        self._harmless_at_shutdown.clear()
        self._leave_context()
        self._wanted = None
        if self._reloads % _RELOADS_PER_JVM == 0:
            worker.close()
        else:
            worker.close_context()
            if self.build.kotlin:  # tests with MockK have started contexts of their own
                worker.close_all_contexts()
            self._load(worker, folder)
            shutil.rmtree(before, ignore_errors=True)
        return []

    @property
    def _has_kotlin_edits(self) -> bool:
        return any(map(is_kotlin, self._edited_sources))

    @property
    def _built_folders(self) -> Sequence[Path]:
        """An edit to a Kotlin file can remove a class, so the module's own folder is then left out."""
        return self.build.class_folders[1:] if self._has_kotlin_edits else self.build.class_folders

    def _source_of(self, class_name: str) -> str | None:
        """Returns the class's file, relative to the project's root."""
        build = self.build
        relative = class_name.partition("$")[0].replace(".", "/") + ".java"
        conventional = [folder.parent.parent / "src/main/java" for folder in build.class_folders]
        for folder in (*build.source_folders, *conventional):
            if folder.is_relative_to(build.root) and (folder / relative).is_file():
                return (folder / relative).relative_to(build.root).as_posix()
        folders = (*build.source_folders, *(folder.parent for folder in conventional))
        kotlin = kotlin_source_of(class_name, build.class_folders, folders)
        return kotlin.relative_to(build.root).as_posix() if kotlin and kotlin.is_relative_to(build.root) else None

    def _worker(self) -> Workbench:
        """Returns a living worker with the project's classes loaded, and starts one if there is none."""
        if self._is_closed or (self.stop and self.stop.is_set()):
            raise Cancelled
        if self._current_worker is not None:
            if self._current_worker.is_alive:
                return self._current_worker
            self._current_worker.close()
        build = self.build
        self._started = None
        self._working_folders.close()
        folder = self._working_folders.enter_context(folder_without_secrets(build, Purpose.SEARCH))
        worker = Workbench(
            build.jdk, build.libraries, self._tool_jars, folder, options_without_secrets(build), runs_webflux(build)
        )
        self._current_worker = worker
        self._class_list.preload(worker)
        edited_classes = worker.new_folder()
        self._compile_edits(worker, self._edited_sources, edited_classes)
        self._load(worker, edited_classes)
        return worker

    def _worker_in_context(self) -> Workbench:
        worker = self._worker()
        if self._started is None and self._wanted:
            self.open(self._wanted)
        return worker

    def _load(self, worker: Workbench, edited_classes: Path) -> None:
        self._folders = _ClassFolders(tests=worker.new_folder(), edited=edited_classes)
        self._are_classes_fresh = True
        write_scrubbed([self.build.test_class_folder, *self.build.class_folders], self._folders.tests, Purpose.SEARCH)
        worker.load(self._class_path(self._folders), traced=[edited_classes, *self._built_folders])

    def _loaded_folders(self) -> _ClassFolders:
        assert self._folders is not None, "a worker loads the classes as soon as it starts"
        return self._folders

    def _class_path(self, folders: _ClassFolders) -> list[Path]:
        return [folders.tests, folders.edited, self.build.test_class_folder, *self._built_folders]

    def _compile_main(self, worker: Workbench, sources: Mapping[str, str], output: Path) -> list[CompileError]:
        return compile_main(worker, self.build, sources, output, self.build.class_folders)

    def _compile_edits(self, worker: Workbench, sources: Mapping[str, str], output: Path) -> list[CompileError]:
        """Compiles all the edits since the build."""
        if any(map(is_kotlin, sources)):
            return self._compile_with_kotlin(worker, sources, output, self.build.own_class_folder)
        return self._compile_main(worker, sources, output)

    def _compile_with_kotlin(
        self, worker: Workbench, sources: Mapping[str, str], output: Path, before: Path
    ) -> list[CompileError]:
        """Fills `output` with the module's classes and resources: those of `before`, with the edits."""
        earlier = {} if before == self.build.own_class_folder else self._edited_sources
        compiled = worker.new_folder()
        done = compile_edit(worker, self.build, sources, earlier, compiled, [before, *self.build.class_folders[1:]])
        if not done.errors:
            copy_without(before, output, done.outdated)
            copy_without(compiled, output, ())
        shutil.rmtree(compiled, ignore_errors=True)
        return list(done.errors)

    def _is_open(self, skeleton: Skeleton) -> bool:
        if self._started is None:
            return False
        started = self._started.skeleton
        return (started.plan, started.package, started.support) == (skeleton.plan, skeleton.package, skeleton.support)

    def _rehearse_shutdown(self) -> None:
        """Shuts the open context down under the guard, since the user's build will do so without one."""
        self._leave_context()
        self._wanted = None
        worker = self._worker()
        try:
            stopped = worker.shut_down()
        except (JvmLost, OperationFailed):  # a shutdown that fails or hangs fails no test
            worker.close()
            return
        self._load(worker, self._loaded_folders().edited)  # static fields may hold what is closed now
        if stopped and stopped[0].is_harm:
            raise OperationFailed(stopped)

    def _start_context(self, context: _StartedContext) -> frozenset[str]:
        worker = self._worker()
        self._started = context
        try:
            destroyers = worker.start_context(context.class_name, _members_of(context.skeleton.plan))
        except OperationFailed:
            self._leave_context()
            raise
        self._wanted = context.skeleton
        return destroyers

    def _leave_context(self) -> None:
        """Closes the context's static mocks, since a thread can hold only one static mock of a class."""
        started = self._started
        self._started = None
        if started and started.skeleton.plan.static_mocks:
            with contextlib.suppress(OperationFailed):
                self._worker().invoke(CLOSE_MOCKS)


def _members_of(plan: ContextPlan) -> ContextMembers:
    return ContextMembers(
        mocks=[mock.field for mock in plan.plain_mocks],
        spies=[spy.field for spy in plan.spies],
        static_mocks={mock.field: mock.type.name for mock in plan.static_mocks},
        set_up=[SET_UP] if plan.needs_set_up else [],
        after_each_case=[CLEAN_UP] if plan.needs_clean_up else [],
        keeps_state=plan.level is ContextLevel.APPLICATION,
        locators=plan.locators,
    )
