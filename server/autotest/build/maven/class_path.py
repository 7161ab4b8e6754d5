"""Has Maven write down a module's test class path, and reads it."""

import os
from collections.abc import Sequence
from pathlib import Path

from autotest.system.safe_files import write_file

CLASS_PATH_FILE = "target/autotest-classpath.txt"
# The goal and the options that make Maven write `CLASS_PATH_FILE` in each module.
WRITE_CLASS_PATH = (
    "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath",
    f"-Dmdep.outputFile={CLASS_PATH_FILE}",
    "-Dmdep.regenerateFile=true",
    "-DoutputEncoding=UTF-8",
)


def read_class_path(module_folder: Path) -> list[Path]:
    text = (module_folder / CLASS_PATH_FILE).read_text("utf-8")
    return [Path(entry) for entry in text.strip().split(os.pathsep) if entry]


def extend_class_path(module_folder: Path, jar: Path) -> None:
    """Puts the jar where Maven would put that of the pom's last dependency."""
    write_file(module_folder, CLASS_PATH_FILE, os.pathsep.join(map(str, [*read_class_path(module_folder), jar])))


def artifact_of(jar: Path) -> str:
    """Reads a jar's artifact from its place in the local repository."""
    return jar.parent.parent.name


def version_of(jar: Path) -> str:
    """Reads a jar's version from its place in the local repository."""
    return jar.parent.name


def versions_on(class_path: Sequence[Path]) -> dict[str, str]:
    """Returns the version of each artifact on the class path."""
    return {artifact_of(jar): version_of(jar) for jar in class_path if jar.suffix == ".jar"}
