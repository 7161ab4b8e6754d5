"""The job behind `autotest doctor`: makes every preflight check, and goes on after one fails."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Literal

from autotest.audit.preflight import check_endpoints
from autotest.build import opener
from autotest.build.build_file_changes import describe_changes
from autotest.build.interface import Build, BuildOptions
from autotest.build.jdk_choice import choose_jdk, describe_jdks
from autotest.build.jdks import installed_jdks
from autotest.graph.project import ProjectGraph
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, ignore
from autotest.model.wording import plural
from autotest.system.cache_folder import cache_folder
from autotest.system.redaction import Redactor, secrets_in_arguments
from autotest.workspace.indexing import index_project


class Subject(StrEnum):
    """What a check is about. The values are shown to the user."""

    PROJECT = "Project"
    ENDPOINTS = "Endpoints"
    CACHE = "Cache"
    JDK = "JDK"
    MAVEN = "Maven"
    GRADLE = "Gradle"
    BUILD = "Build"
    TESTS = "Tests"


@dataclass(frozen=True, slots=True)
class PreflightResult:
    """The result of one check. `autotest doctor --json` prints these fields."""

    subject: Subject
    status: Literal["ok", "warning", "failed"]
    message: str
    code: str | None = None
    remedy: str | None = None


def diagnose(
    project: Path | None,
    build_arguments: Sequence[str] = (),
    timeout_seconds: float = 600,
    listener: Listener = ignore,
    build_tool: str | None = None,
) -> list[PreflightResult]:
    """Checks the machine, and the project if there is one. It compiles, but runs no test.

    Without `project`, the current folder is checked if it holds a build.
    """
    if project is None and opener.can_open_build(Path()):
        project = Path.cwd()
    doctor = _Doctor(build_tool)
    root = None if project is None else doctor.check_project(project)
    graph = None if root is None else doctor.check_sources(root)
    doctor.check_machine(root)
    if project is None or root is None or graph is None or doctor.failed_subjects:
        return doctor.results

    options = BuildOptions(
        tool=build_tool, arguments=tuple(build_arguments), timeout_seconds=timeout_seconds, listener=listener
    )
    doctor.check_build(root, graph, options)
    if Subject.BUILD not in doctor.failed_subjects:
        return doctor.results
    # Only a failed build quotes the project; its messages may hold a repository's address with a password.
    redactor = Redactor.for_project(root, secrets_in_arguments(build_arguments))
    return [replace(result, message=redactor.text(result.message)) for result in doctor.results]


class _Doctor:
    def __init__(self, chosen_tool: str | None) -> None:
        self._chosen_tool = chosen_tool
        self.results: list[PreflightResult] = []

    @property
    def failed_subjects(self) -> set[Subject]:
        return {result.subject for result in self.results if result.status == "failed"}

    def check_project(self, project: Path) -> Path | None:
        root = None
        with self._recording_failure(Subject.PROJECT):
            root = opener.check_project(project, self._chosen_tool)
            tool = opener.build_tool_of(root, self._chosen_tool)
            self._ok(Subject.PROJECT, f"{root} ({opener.describe_build_files(root, tool)})")
        return root

    def check_sources(self, root: Path) -> ProjectGraph | None:
        graph = None
        with self._recording_failure(Subject.ENDPOINTS):
            graph = index_project(root, build_tool=self._chosen_tool)
            if not _awaits_generated_sources(graph):
                self._check_endpoints(graph)
        return graph

    def check_machine(self, root: Path | None) -> None:
        with self._recording_failure(Subject.CACHE):
            self._ok(Subject.CACHE, str(cache_folder("projects").parent))
        jdks = installed_jdks()
        with self._recording_failure(Subject.JDK):
            choose_jdk(jdks)
            self._ok(Subject.JDK, describe_jdks(jdks))
        tool = opener.build_tool_of(root, self._chosen_tool)
        subject = Subject(tool.title())
        with self._recording_failure(subject):
            self._ok(subject, opener.describe_build_tool(root, tool, jdks[0] if jdks else None))

    def check_build(self, root: Path, graph: ProjectGraph, options: BuildOptions) -> None:
        modules = _modules_to_build(graph)
        with self._recording_failure(Subject.BUILD), opener.open_build(root, options) as build:
            built = build.compile(modules)[modules[0]]
            self._ok(Subject.BUILD, f"compiles on JDK {built.jdk.version}")
            self._check_test_setup(build)
            if _awaits_generated_sources(graph):
                with self._recording_failure(Subject.ENDPOINTS):
                    self._check_endpoints(index_project(root, built_root=built.root, build_tool=self._chosen_tool))

    def _check_endpoints(self, graph: ProjectGraph) -> None:
        check_endpoints(graph)
        controllers = {endpoint.controller for endpoint in graph.endpoints}
        self._ok(Subject.ENDPOINTS, f"{len(graph.endpoints)} in {plural(len(controllers), 'controller')}")

    def _check_test_setup(self, build: Build) -> None:
        if changes := build.missing_dependencies:
            reasons = "; ".join(dict.fromkeys(change.reason for change in changes))
            self._warn_about_tests(
                "missing-test-dependencies",
                f"The build lacks something that the tests need: {reasons}.",
                f"Run the audit with --add-test-deps, or add these lines yourself.\n{describe_changes(changes)}",
            )
        else:
            self._ok(Subject.TESTS, "the test dependencies are there")
        for obstacle in build.plain_run_obstacles():
            self._warn_about_tests(obstacle.code, obstacle.message, obstacle.remedy)

    @contextlib.contextmanager
    def _recording_failure(self, subject: Subject) -> Iterator[None]:
        try:
            yield
        except AutotestError as error:
            self.results.append(PreflightResult(subject, "failed", error.message, error.code, error.remedy))

    def _ok(self, subject: Subject, message: str) -> None:
        self.results.append(PreflightResult(subject, "ok", message))

    def _warn_about_tests(self, code: str, message: str, remedy: str) -> None:
        self.results.append(PreflightResult(Subject.TESTS, "warning", message, code, remedy))


def _awaits_generated_sources(graph: ProjectGraph) -> bool:
    return any(problem.code == "generated-sources-absent" for problem in graph.problems)


def _modules_to_build(graph: ProjectGraph) -> list[str]:
    with_endpoints = {endpoint.module for endpoint in graph.endpoints if endpoint.in_build}
    with_generators = {module.name for module in graph.layout.modules if module.generators and module.in_build}
    return sorted(with_endpoints or with_generators) or ["."]
