"""Picks the build tool for a project. This is the only module that imports a build tool's sub-package."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path

from autotest.build.declared_libraries import DeclaredLibraries
from autotest.build.gradle.layout import read_conventional_layout
from autotest.build.interface import Build, BuildOptions
from autotest.build.jar_fetcher import JarFetcher
from autotest.build.layout import find_module_folders
from autotest.build.maven import launcher
from autotest.build.maven.build import MavenBuild
from autotest.build.maven.declared_libraries import libraries_in_poms
from autotest.build.maven.jar_fetcher import fetcher_without_project
from autotest.build.maven.layout import read_maven_layout
from autotest.build.maven.reactor import no_pom_error, read_reactor
from autotest.model.build_file_names import GRADLE_FILES, POM_FILE, SETTINGS_FOLDERS
from autotest.model.errors import AutotestError
from autotest.model.layout import Layout, Module
from autotest.model.module_build import Jdk
from autotest.model.wording import plural

BUILD_TOOL_NAME = "Maven"
# The environment variables through which a user gives the build tool further arguments.
ARGUMENT_VARIABLES = ("MAVEN_ARGS",)
# The codes of the errors that say that this machine lacks the JDK or the build tool that a project needs.
MISSING_TOOL_CODES = ("no-jdk", "jdk-mismatch", "no-maven")


def open_build(root: Path, options: BuildOptions | None = None) -> Build:
    """Returns the build of the project at `root`, to be used in a `with` block."""
    return MavenBuild(root, options or BuildOptions())


def can_open_build(folder: Path) -> bool:
    """Says whether the folder holds the build file of a tool that we can run."""
    return (folder / POM_FILE).is_file()


def can_build(layout: Layout) -> bool:
    """Says whether the project's build tool is one that we can run."""
    return layout.build_tool == "maven"


def check_project(project: Path) -> Path:
    """Returns the real root of a project that we can build, or raises an error that says why we cannot.

    The project may be given as its folder or as its top build file.
    """
    root = project.parent if project.name == POM_FILE and project.is_file() else project
    if not root.is_dir():
        cause = "is a file, not a folder" if root.exists() else "does not exist"
        raise AutotestError("no-such-folder", f"{project} {cause}.", "Give the folder that holds the top pom.xml.")
    root = root.resolve()
    if can_open_build(root):
        read_reactor(root)  # raises `bad-pom`
        return root
    if any((root / name).is_file() for name in GRADLE_FILES):
        raise AutotestError(
            "gradle-build",
            f"{root} is built with Gradle, and tests can be generated only for Maven projects.",
            "Add a pom.xml to generate tests. 'autotest endpoints' and 'autotest explain' work without one.",
        )
    raise no_pom_error(root)


def read_layout(root: Path) -> Layout:
    """Finds the project's modules and their folders from its build files, without running anything.

    A broken build file costs a warning: its module is then read by convention.
    """
    if not root.is_dir():
        raise AutotestError("no-such-folder", f"{root} is not a folder.", "Name the folder that holds the pom.xml.")
    root = root.resolve()
    folders = find_module_folders(root)
    with_pom = [folder for folder, names in folders.items() if POM_FILE in names]
    names_at_root = folders.get(".", set())
    if POM_FILE in names_at_root or (with_pom and names_at_root.isdisjoint(GRADLE_FILES)):
        return read_maven_layout(root, with_pom)
    return read_conventional_layout(root, folders)


def build_settings_files(layout: Layout) -> list[Path]:
    """Lists the files that say how the project is built. Some may not exist."""
    files = [layout.root / module.name / POM_FILE for module in layout.modules]
    files.append(layout.root / POM_FILE)
    for folder in SETTINGS_FOLDERS:
        for parent, _, names in os.walk(layout.root / folder):
            files += [Path(parent, name) for name in names]
    return files


def declared_libraries(layout: Layout, module: Module) -> DeclaredLibraries:
    """Judges a module's test libraries from its build files alone."""
    return libraries_in_poms(layout, module)


def describe_build_files(root: Path) -> str:
    """Says in a few words what the build of a checked project consists of, such as "3 poms"."""
    return plural(len(read_reactor(root).modules), "pom")


def describe_build_tool(root: Path | None, jdk: Jdk | None) -> str:
    """Says which version of the build tool would be used. Raises an error if there is none that we can use."""
    return launcher.maven_version(root, jdk)


def open_jar_fetcher(
    scratch: Path, jdk: Jdk, arguments: Sequence[str] = (), stop: threading.Event | None = None
) -> JarFetcher:
    """Returns a fetcher for work that has no project. It looks for a build tool only if a jar is missing."""
    return fetcher_without_project(scratch, jdk, arguments, stop)
