"""A module's worker, and the one Spring context that is open in it. Both come back by themselves when lost."""

import contextlib
import functools
import itertools
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autotest.jvm.assembly import ToolJars
from autotest.jvm.client import Answerer, JvmLost, OperationFailed
from autotest.jvm.workbench import CompileError, TestResult, Workbench
from autotest.model.errors import Cancelled
from autotest.model.expressions import Expression
from autotest.model.module_build import ModuleBuild
from autotest.spring.contexts.plan import ContextPlan

SET_UP, CLEAN_UP, CLOSE_MOCKS = "setUpCollaborators", "cleanUp", "closeStaticMocks"
_START_SECONDS = 240
_OPERATION_SECONDS = 90
_CASE_SECONDS = 20
_RELOADS_PER_JVM = 40  # Spring and Mockito never let go of an old class loader


class SkeletonRejected(Exception):
    def __init__(self, errors: Sequence[CompileError]) -> None:
        super().__init__(errors[0].message)


@dataclass(frozen=True, slots=True)
class Skeleton:
    """A test class with a context and no tests."""

    plan: ContextPlan
    package: str
    source: Callable[[str], str]  # from the class's simple name
    needs_fresh_classes: bool  # static fields would keep the beans of an earlier context


@dataclass(frozen=True, slots=True)
class Elsewhere:
    zone: str
    locale: str
    minutes_later: int


class LiveContext:
    def __init__(self, build: ModuleBuild, tool_jars: ToolJars) -> None:
        self.build = build
        self.sent_factories: set[str] = set()
        self.stop: threading.Event | None = None
        self._tool_jars = tool_jars
        self._bench: Workbench | None = None
        self._edited_sources: dict[str, str] = {}
        self._skeleton: Skeleton | None = None
        self._started: tuple[Skeleton, str] | None = None
        self._names = itertools.count(1)
        self._reloads = 0
        self._is_closed = False
        self._has_run = False  # whether code of the current class loader has
        self._class_path: list[Path] = []
        self.source_of = functools.cache(self._source_of)

    def request(self, operation: str, /, **arguments: object) -> Any:
        return self._workbench().jvm.request(operation, _OPERATION_SECONDS, **arguments)

    def open(self, skeleton: Skeleton) -> None:
        """Raises `OperationFailed` with the cause when the context does not start."""
        self._workbench()
        if self._started and self._started[0].plan == skeleton.plan and self._started[0].package == skeleton.package:
            return
        self._leave()
        self._skeleton = None
        if skeleton.needs_fresh_classes and self._has_run:
            self._load(self._workbench(), self._class_path[1])
        self._has_run = True
        name = f"Skeleton{next(self._names)}"
        if errors := self.compile({f"{name}.java": skeleton.source(name)}):
            raise SkeletonRejected(errors)
        self._enter(skeleton, f"{skeleton.package}.{name}".lstrip("."))

    def run_case(self, answer: Answerer, **arguments: object) -> dict[str, Any]:
        """A case that takes the JVM with it comes back as `{"lost": "hang", "memory" or "crash"}`."""
        try:
            observed: dict[str, Any] = self._resumed().jvm.request("case", _CASE_SECONDS, answer, **arguments)
        except JvmLost as lost:
            self.sent_factories.clear()
            return {"lost": lost.kind}
        return observed

    def evaluate(self, expression: Expression) -> Any:
        """The value's snapshot; None if it is null or evaluating it throws."""
        try:
            return self._resumed().jvm.request("evaluate", _OPERATION_SECONDS, expression=expression)
        except OperationFailed:
            return None

    def in_context(self, operation: str) -> Any:
        return self._resumed().jvm.request(operation, _OPERATION_SECONDS)

    @contextlib.contextmanager
    def travelling(self, elsewhere: Elsewhere) -> Iterator[None]:
        self.request("travel", zone=elsewhere.zone, locale=elsewhere.locale, minutes=elsewhere.minutes_later)
        try:
            yield
        finally:
            if self._bench and self._bench.jvm.is_alive:
                self.request("travel")

    def compile(self, sources: Mapping[str, str]) -> list[CompileError]:
        bench = self._workbench()
        return bench.compile(sources, self._class_path[0], self._class_path[1:], ["-proc:none", *self._level()])

    def run_tests(self, classes: Sequence[str], is_junit4: bool) -> list[TestResult]:
        """Classes whose context is the open one find it in Spring's cache."""
        started = self._started
        self._leave()
        results = self._workbench().run_tests(classes, is_junit4)
        if started:
            self._enter(*started)
        return results

    def reload(self, sources: Mapping[str, str]) -> list[CompileError]:
        """With errors, the classes stay as they were."""
        bench = self._workbench()
        edited = {**self._edited_sources, **sources}
        folder, errors = self._compile_edited(bench, edited)
        if not errors:
            self._edited_sources = edited
            self._reloads += 1
            self._leave()
            self._skeleton = None
            if self._reloads % _RELOADS_PER_JVM:
                bench.jvm.request("close", _OPERATION_SECONDS)
                self._load(bench, folder)
            else:
                bench.close()
        return errors

    def _source_of(self, class_name: str) -> str | None:
        """The class's file, relative to the project's root."""
        tail = class_name.partition("$")[0].replace(".", "/") + ".java"
        build = self.build
        folders = (*build.source_folders, *(folder.parent.parent / "src/main/java" for folder in build.class_folders))
        found = (folder / tail for folder in folders if folder.is_relative_to(build.root) and (folder / tail).is_file())
        return next((file.relative_to(build.root).as_posix() for file in found), None)

    def close(self) -> None:
        self._is_closed = True
        if self._bench:
            self._bench.close()

    def _workbench(self) -> Workbench:
        if self._is_closed or (self.stop and self.stop.is_set()):
            raise Cancelled
        if self._bench is None or not self._bench.jvm.is_alive:
            if self._bench:
                self._bench.close()
            build = self.build
            self._started = None
            self._bench = Workbench(
                build.jdk, build.libraries, self._tool_jars, build.directory, build.test_jvm_arguments
            )
            self._load(self._bench, self._compile_edited(self._bench, self._edited_sources)[0])
        return self._bench

    def _resumed(self) -> Workbench:
        bench = self._workbench()
        if self._started is None and self._skeleton:
            self.open(self._skeleton)
        return bench

    def _load(self, bench: Workbench, edited_classes: Path) -> None:
        main = [edited_classes, *self.build.class_folders]
        self._class_path = [bench.new_folder(), edited_classes, self.build.test_class_folder, *self.build.class_folders]
        self.sent_factories.clear()
        self._has_run = False
        bench.load(self._class_path, main)

    def _compile_edited(self, bench: Workbench, sources: Mapping[str, str]) -> tuple[Path, list[CompileError]]:
        build, folder = self.build, bench.new_folder()
        if not sources:
            return folder, []
        options = [*self._level(), *build.compiler_arguments, *(["-proc:full"] if build.jdk.version >= 23 else [])]
        processors = [*build.processor_path, *build.libraries]
        return folder, bench.compile(sources, folder, build.class_folders, options, processors)

    def _level(self) -> list[str]:
        level = str(self.build.language_level)
        return [
            "-source",
            level,
            "-target",
            level,
            *(a for a in self.build.compiler_arguments if a == "--enable-preview"),
        ]

    def _enter(self, skeleton: Skeleton, class_name: str) -> None:
        plan, jvm = skeleton.plan, self._workbench().jvm
        arguments = {
            "class": class_name,
            "mocks": [mock.field for mock in plan.plain_mocks],
            "spies": [spy.field for spy in plan.spies],
            "setUp": [SET_UP] if plan.needs_set_up else [],
            "staticMocks": {mock.field: mock.type.name for mock in plan.static_mocks},
            "afterEachCase": [CLEAN_UP] if plan.needs_clean_up else [],
        }
        self._started = (skeleton, class_name)
        try:
            jvm.request("start", _START_SECONDS, **arguments)
        except OperationFailed:
            self._leave()
            raise
        self._skeleton = skeleton

    def _leave(self) -> None:
        """A thread can hold only one static mock of a class."""
        started, self._started = self._started, None
        if started and started[0].plan.static_mocks:
            with contextlib.suppress(OperationFailed):
                self.request("invoke", methods=[CLOSE_MOCKS])
