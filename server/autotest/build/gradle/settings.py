"""Finds the projects of a Gradle build in the text of its settings script."""

import os
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autotest.build.gradle.scripts import QUOTED, read_script
from autotest.build.project_files import ProjectFiles
from autotest.model.build_file_names import GRADLE_FILES, GRADLE_SETTINGS, POM_FILE

_NAME = r"""["'][^"'$\n]+["']"""
_INCLUDE = re.compile(rf"\binclude\s*+\(?\s*+({_NAME}(?:\s*,\s*{_NAME})*+)(?!\s*\+)")
_MOVED = re.compile(
    rf"project\(\s*{QUOTED}\s*\)\??\.projectDir\s*=\s*(?:new\s+)?[Ff]ile\(\s*(?:[\w.]+\s*,\s*)?{QUOTED}\s*\)"
)
_RENAMED = re.compile(rf"project\(\s*{QUOTED}\s*\)\??\.name\s*=\s*{QUOTED}")
_INCLUDED_BUILD = re.compile(rf"\bincludeBuild\s*\(?\s*{QUOTED}")
_COMPUTED = re.compile(r"\binclude(Flat)?\b|\bprojectDir\b|\bapply\s*\(?\s*from\b")
_ROOT_PREFIX = re.compile(r"^\$\{?(rootDir|settingsDir|rootProject\.projectDir|projectDir)}?/")


@dataclass(frozen=True, slots=True)
class Settings:
    """Folders are relative to the root, and may lie outside it."""

    root: Path
    folders: Mapping[str, str]  # by the project's path, such as `:app:web`
    other_builds: tuple[str, ...]  # buildSrc and the included builds
    is_complete: bool  # False where the script computes some projects, so that any folder may be one

    @property
    def project_files(self) -> ProjectFiles:
        """What a private copy must hold for Gradle to build it."""
        folders = [Path(os.path.normpath(self.root / name)) for name in (*self.folders.values(), *self.other_builds)]
        return ProjectFiles(
            root=self.root,
            module_folders=tuple(filter(Path.is_dir, folders)),
            parent_folders=(),
            output_folders={"build": (*GRADLE_FILES, "src"), "target": (POM_FILE,)},
            settings_folder="gradle",
        )


def read_settings(root: Path) -> Settings:
    text = read_script(*(root / name for name in GRADLE_SETTINGS))
    folders = {":": "."}
    for names in _INCLUDE.findall(text):
        for name in re.findall(QUOTED, names):
            parts = name.strip(":").split(":")
            for length in range(1, len(parts) + 1):
                folders[project_path(":".join(parts[:length]))] = posixpath.normpath("/".join(parts[:length]))
    for name, written in _MOVED.findall(text):
        folders[project_path(name)] = in_project(written)
    for name, new_name in _RENAMED.findall(text):
        if folder := folders.pop(project_path(name), None):
            folders[f"{project_path(name).rpartition(':')[0]}:{new_name}"] = folder
    is_computed = _COMPUTED.search(_MOVED.sub("", _INCLUDE.sub("", text))) or "$" in "".join(folders.values())
    other_builds = ("buildSrc", *map(in_project, _INCLUDED_BUILD.findall(text)))
    return Settings(root, folders, tuple(name for name in other_builds if name != "."), not is_computed)


def enclosing_build(folder: Path) -> Path | None:
    """Returns the root of the build above that has the folder as a project, unless that has settings of its own."""
    for candidate in (folder, *folder.parents):
        if any(os.access(candidate / name, os.R_OK) for name in GRADLE_SETTINGS):
            name = folder.relative_to(candidate).as_posix()
            return candidate if name != "." and name in read_settings(candidate).folders.values() else None
    return None


def project_path(name: str) -> str:
    return f":{name.lstrip(':')}"


def in_project(written: str) -> str:
    """Turns a folder as a script writes it into a relative path."""
    return posixpath.normpath(_ROOT_PREFIX.sub("", written))
