"""What must hold before tests can be written. Each failure names its cause and its remedy."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from autotest.build.build_file_changes import describe_changes
from autotest.build.interface import Build, BuildOptions
from autotest.build.jdk_choice import choose_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.opener import check_project as check_project  # noqa: PLC0414
from autotest.build.opener import describe_build_files, describe_build_tool, open_build
from autotest.graph.project import ProjectGraph
from autotest.model.errors import AutotestError
from autotest.model.events import Listener, ignore
from autotest.model.wording import plural
from autotest.system.cache_folder import cache_folder
from autotest.workspace.indexing import index_project


@dataclass(frozen=True, slots=True)
class Check:
    subject: str
    status: Literal["ok", "warning", "failed"]
    message: str
    code: str | None = None
    remedy: str | None = None


def check_endpoints(graph: ProjectGraph) -> None:
    if not graph.endpoints:
        causes = "".join(f"\n  {problem}" for problem in list(graph.problems)[:3])
        raise AutotestError(
            "no-controller",
            f"No Spring controller or router function with an endpoint was found in {graph.root}.{causes}",
            "Check that this is the web application's folder and that its controllers are written in Java.",
        )


def diagnose(
    project: Path | None, maven_arguments: Sequence[str] = (), timeout_seconds: float = 600, listener: Listener = ignore
) -> list[Check]:
    """Every check that can be made; without a project, those of the machine. It compiles, but runs no test."""
    checklist = _Checklist()
    root = graph = None
    if project is not None:
        with checklist.about("Project"):
            root = check_project(project)
            checklist.ok(f"{root} ({describe_build_files(root)})")
    if root is not None:
        with checklist.about("Endpoints"):
            graph = index_project(root)
            if not _awaits_generated_sources(graph):
                checklist.ok(_endpoints_of(graph))
    with checklist.about("Cache"):
        checklist.ok(str(cache_folder("projects").parent))
    jdks = installed_jdks()
    with checklist.about("JDK"):
        choose_jdk(jdks, [])
        checklist.ok(", ".join(f"{jdk.version} ({jdk.home})" for jdk in jdks))
    with checklist.about("Maven"):
        checklist.ok(describe_build_tool(root, jdks[0] if jdks else None))
    if root is not None and graph is not None and not checklist.has_failure:
        modules = _modules_to_build(graph)
        with (
            checklist.about("Build"),
            open_build(
                root, BuildOptions(arguments=tuple(maven_arguments), timeout_seconds=timeout_seconds, listener=listener)
            ) as build,
        ):
            built = build.compile(modules)[modules[0]]
            checklist.ok(f"compiles on JDK {built.jdk.version}")
            checklist.checks += _test_set_up(build)
            if _awaits_generated_sources(graph):
                with checklist.about("Endpoints"):
                    checklist.ok(_endpoints_of(index_project(root, built_root=built.root)))
    return checklist.checks


def _awaits_generated_sources(graph: ProjectGraph) -> bool:
    return any(problem.code == "generated-sources-absent" for problem in graph.problems)


def _modules_to_build(graph: ProjectGraph) -> list[str]:
    generating = {module.name for module in graph.layout.modules if module.generators and module.in_build}
    serving = {endpoint.module for endpoint in graph.endpoints if endpoint.in_build}
    return sorted(serving or generating) or ["."]


def _endpoints_of(graph: ProjectGraph) -> str:
    check_endpoints(graph)
    controllers = {endpoint.controller for endpoint in graph.endpoints}
    return f"{len(graph.endpoints)} in {plural(len(controllers), 'controller')}"


def _test_set_up(build: Build) -> Iterator[Check]:
    if changes := build.missing_dependencies:
        reasons = "; ".join(dict.fromkeys(change.reason for change in changes))
        yield Check(
            "Tests",
            "warning",
            f"The build lacks something that the tests need: {reasons}.",
            "missing-test-dependencies",
            f"Run the audit with --add-test-deps, or add these lines yourself.\n{describe_changes(changes)}",
        )
    else:
        yield Check("Tests", "ok", "the test dependencies are there")
    for obstacle in build.plain_run_obstacles():
        yield Check("Tests", "warning", obstacle.message, obstacle.code, obstacle.remedy)


class _Checklist:
    def __init__(self) -> None:
        self.checks: list[Check] = []
        self._subject = ""

    @property
    def has_failure(self) -> bool:
        return any(check.status == "failed" for check in self.checks)

    @contextlib.contextmanager
    def about(self, subject: str) -> Iterator[None]:
        self._subject = subject
        try:
            yield
        except AutotestError as error:
            self.checks.append(Check(subject, "failed", error.message, error.code, error.remedy))

    def ok(self, message: str) -> None:
        self.checks.append(Check(self._subject, "ok", message))
