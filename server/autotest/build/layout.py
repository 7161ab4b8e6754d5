"""The steps of reading a project's layout that are the same for every build tool."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autotest.model.build_file_names import BUILD_FILES, OUTPUT_FOLDERS
from autotest.model.layout import Module

MAX_BUILD_FILE_BYTES = 4_000_000
_NO_MODULES_INSIDE = {"src", "node_modules", *OUTPUT_FOLDERS}
_MAIN_FOLDERS = ("src/main/java", "src/main/kotlin")
_UNREAD_LANGUAGES = ("Groovy", "Scala")
_MAX_SEARCH_DEPTH = 8  # for modules that no build file names; named ones are followed to any depth


def find_module_folders(root: Path) -> dict[str, set[str]]:
    """Maps each folder with a build file or main sources to the names in it. Links are not followed."""
    found = {}
    pending = ["."]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(f"{root}/{folder}") as scan:
                is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in scan}
        except OSError:
            continue
        has_build_file = any(name in is_folder for name in BUILD_FILES)
        if has_build_file or ("src" in is_folder and any((root / folder / each).is_dir() for each in _MAIN_FOLDERS)):
            found[folder] = set(is_folder)
        if folder.count("/") >= _MAX_SEARCH_DEPTH:
            continue
        for name in is_folder:
            if is_folder[name] and name not in _NO_MODULES_INSIDE and not name.startswith("."):
                pending.append(join_path(folder, name))
    return dict(sorted(found.items()))


def join_path(module: str, path: str) -> str:
    """Turns a path within a module into one relative to the project's root."""
    return posixpath.normpath(posixpath.join(module, path))


def conventional_module(name: str, generated_folder: str) -> Module:
    """Returns a module with the folders that Maven and Gradle assume by default."""
    return Module(
        name=name,
        source_folders=(join_path(name, "src/main/java"),),
        test_folders=(join_path(name, "src/test/java"),),
        resource_folders=(join_path(name, "src/main/resources"),),
        generated_folders=(join_path(name, generated_folder),),
    )


def complete_modules(root: Path, modules: Sequence[Module]) -> tuple[Module, ...]:
    """Adds each module's indirect dependencies and its folders of other languages, and sorts the modules by name."""
    direct = {module.name: module.dependencies for module in modules}
    completed = []
    for module in modules:
        completed.append(replace(_with_languages(root, module), dependencies=_all_dependencies(module.name, direct)))
    return tuple(sorted(completed, key=lambda module: module.name))


def _with_languages(root: Path, module: Module) -> Module:
    def present(folder: str) -> tuple[str, ...]:
        return (join_path(module.name, folder),) if os.access(root / module.name / folder, os.F_OK) else ()

    # Generated tests may be the first in Kotlin's test folder.
    has_kotlin = bool(present("src/main/kotlin"))
    kotlin_tests = (join_path(module.name, "src/test/kotlin"),) if has_kotlin else present("src/test/kotlin")
    return replace(
        module,
        source_folders=tuple(dict.fromkeys(module.source_folders + present("src/main/kotlin"))),
        test_folders=tuple(dict.fromkeys(module.test_folders + kotlin_tests)),
        has_kotlin=has_kotlin,
        unread_languages=tuple(name for name in _UNREAD_LANGUAGES if present(f"src/main/{name.lower()}")),
    )


def _all_dependencies(module: str, direct: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    """Walks the dependencies breadth first, so the nearest come first."""
    found = [module]
    seen = {module}
    for name in found:  # grows while it is read
        for dependency in direct[name]:
            if dependency not in seen:
                seen.add(dependency)
                found.append(dependency)
    return tuple(found[1:])
