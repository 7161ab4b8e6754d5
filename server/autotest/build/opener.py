"""Picks the build tool for a project. This is the only module that imports a build tool's sub-package."""

import contextlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.build.gradle import jar_fetcher as gradle_fetcher
from autotest.build.gradle import launcher as gradle_launcher
from autotest.build.gradle.build import GradleBuild
from autotest.build.gradle.declared_libraries import libraries_in_scripts
from autotest.build.gradle.layout import read_conventional_layout
from autotest.build.gradle.settings import enclosing_build
from autotest.build.interface import Build, BuildOptions
from autotest.build.jar_fetcher import JarFetcher
from autotest.build.layout import find_module_folders
from autotest.build.maven import jar_fetcher as maven_fetcher
from autotest.build.maven import launcher as maven_launcher
from autotest.build.maven.build import MavenBuild
from autotest.build.maven.declared_libraries import libraries_in_poms
from autotest.build.maven.layout import read_maven_layout
from autotest.build.maven.reactor import read_reactor
from autotest.model.build_file_names import (
    BUILD_FILES,
    BUILD_TOOLS,
    GRADLE,
    GRADLE_FILES,
    GRADLE_FOLDERS,
    MAVEN,
    MAVEN_FOLDER,
    POM_FILE,
)
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module
from autotest.model.module_build import Jdk
from autotest.model.wording import plural
from autotest.system.project_settings import read_project_settings

# The environment variables through which a user gives the build tool further arguments.
ARGUMENT_VARIABLES = ("MAVEN_ARGS", "GRADLE_OPTS")
# The codes of the errors that say that this machine lacks the JDK or the build tool that a project needs.
MISSING_TOOL_CODES = ("no-jdk", "jdk-mismatch", "no-maven", "no-gradle")
# The codes of a build that fails for what a module's files say.
MODULE_FAULT_CODES = ("compile-failed", "dependency-unresolved", "maven-failed", "gradle-failed")
_FILES_BY_TOOL = {MAVEN: (POM_FILE,), GRADLE: GRADLE_FILES}
_GIVE_THE_ROOT = "Give the folder that holds the top pom.xml or settings.gradle."
_MAX_FOLDERS_SUGGESTED = 3


def build_tool_of(root: Path | None, chosen: str | None = None) -> str:
    """Returns the tool that was chosen for this run, else the project's. Where it has both, Maven is the default.

    Without a project, it is the one that is installed.
    """
    if chosen is not None and chosen not in BUILD_TOOLS:
        raise AutotestError("bad-option", f"There is no build tool {chosen!r}.", f"Use {' or '.join(BUILD_TOOLS)}.")
    if chosen:
        return chosen
    if root is None:
        return GRADLE if not maven_launcher.is_installed() and gradle_launcher.installed_gradle() else MAVEN
    present = [tool for tool in BUILD_TOOLS if _has_files_of(tool, root)]
    if len(present) > 1:
        with contextlib.suppress(AutotestError):  # reported where the settings are needed
            return read_project_settings(root).build or MAVEN
    return present[0] if present else MAVEN


def open_build(root: Path, options: BuildOptions | None = None) -> Build:
    """Returns the build of the project at `root`, to be used in a `with` block."""
    options = options or BuildOptions()
    return GradleBuild(root, options) if build_tool_of(root, options.tool) == GRADLE else MavenBuild(root, options)


def can_open_build(folder: Path) -> bool:
    """Says whether the folder holds the build file of a tool that we can run."""
    return any(_has_files_of(tool, folder) for tool in BUILD_TOOLS)


def can_build(layout: Layout) -> bool:
    """Says whether the project's build tool is one that we can run."""
    return layout.build_tool == MAVEN or (layout.build_tool == GRADLE and can_open_build(layout.root))


def check_project(project: Path, chosen_tool: str | None = None) -> Path:
    """Returns the real root of a project that we can build, or raises an error that says why we cannot.

    The project may be given as its folder or as its top build file.
    """
    root = project.parent if project.name in BUILD_FILES and project.is_file() else project
    if not root.is_dir():
        cause = "is a file, not a folder" if root.exists() else "does not exist"
        raise AutotestError("no-such-folder", f"{project} {cause}.", _GIVE_THE_ROOT)
    root = root.resolve()
    if not can_open_build(root):
        raise _no_build_file(root)
    tool = build_tool_of(root, chosen_tool)
    if not _has_files_of(tool, root):
        raise AutotestError("no-pom", f"There is no {_FILES_BY_TOOL[tool][0]} in {root}.", "Leave out --build.")
    if tool == MAVEN:
        read_reactor(root)  # raises `bad-pom`
    elif top := enclosing_build(root):
        remedy = f"Run on that folder, with --module={root.relative_to(top).as_posix()}."
        raise AutotestError("gradle-build", f"{root} is only a part of the Gradle build in {top}.", remedy)
    return root


def read_layout(root: Path, chosen_tool: str | None = None) -> Layout:
    """Finds the project's modules and their folders from its build files, without running anything.

    A broken build file costs a warning: its module is then read by convention.
    """
    if not root.is_dir():
        raise AutotestError("no-such-folder", f"{root} is not a folder.", _GIVE_THE_ROOT)
    root = root.resolve()
    folders = find_module_folders(root)
    with_pom = [folder for folder, names in folders.items() if POM_FILE in names]
    if with_pom and build_tool_of(root, chosen_tool) == MAVEN:
        return read_maven_layout(root, with_pom)
    return read_conventional_layout(root, folders)


def build_settings_files(layout: Layout) -> list[Path]:
    """Lists the files that say how the project is built. Some may not exist."""
    is_gradle = layout.build_tool == GRADLE
    names = (*GRADLE_FILES, "gradle.properties") if is_gradle else (POM_FILE,)
    modules = dict.fromkeys([*(module.name for module in layout.modules), "."])
    files = [layout.root / module / name for module in modules for name in names]
    for folder in GRADLE_FOLDERS if is_gradle else (MAVEN_FOLDER,):
        for parent, subfolders, file_names in os.walk(layout.root / folder):
            subfolders[:] = [name for name in subfolders if name not in ("build", ".gradle", ".kotlin")]
            files += [Path(parent, name) for name in file_names]
    return files


def declared_libraries(layout: Layout, module: Module) -> DeclaredLibraries:
    """Judges a module's test libraries from its build files alone."""
    return libraries_in_scripts(layout, module) if layout.build_tool == GRADLE else libraries_in_poms(layout, module)


def describe_build_files(root: Path, tool: str) -> str:
    """Says in a few words what the build of a checked project consists of, such as "3 poms"."""
    if tool == GRADLE:
        return plural(sum(module.in_build for module in read_layout(root, tool).modules), "Gradle project")
    return plural(len(read_reactor(root).modules), "pom")


def describe_build_tool(root: Path | None, tool: str, jdk: Jdk | None) -> str:
    """Says which version of the build tool would be used. Raises an error if there is none that we can use."""
    return gradle_launcher.gradle_version(root) if tool == GRADLE else maven_launcher.maven_version(root, jdk)


def open_jar_fetcher(
    scratch: Path, jdk: Jdk, arguments: Sequence[str] = (), stop: threading.Event | None = None
) -> JarFetcher:
    """Returns a fetcher for work that has no project. It starts a build tool only if a jar is missing."""
    if build_tool_of(None) == GRADLE:
        return gradle_fetcher.fetcher_without_project(scratch, jdk, arguments, stop)
    return maven_fetcher.fetcher_without_project(scratch, jdk, arguments, stop)


def _has_files_of(tool: str, folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in _FILES_BY_TOOL[tool])  # noqa: PTH113 - it never raises


def _no_build_file(root: Path) -> AutotestError:
    """Names the folders nearby that have one."""

    def below(pattern: str) -> list[Path]:
        return sorted({file.parent for name in BUILD_FILES for file in root.glob(f"{pattern}/{name}")})

    nearby = list(filter(can_open_build, root.parents))[:1] or (below("*") or below("*/*"))[:_MAX_FOLDERS_SUGGESTED]
    remedy = f"Did you mean {' or '.join(map(str, nearby))}?" if nearby else _GIVE_THE_ROOT
    return AutotestError("no-pom", f"There is no pom.xml or build.gradle in {root}.", remedy)
