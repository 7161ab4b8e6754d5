"""Finds a project's source files and Spring settings files on disk, without opening them."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from autotest.graph.languages import is_source_file
from autotest.model.layout import Layout, Module, is_inside

Role = Literal["main", "test", "settings"]
_SETTINGS_NAME = re.compile(r"(application|bootstrap)(-[^/]+)?\.(ya?ml|properties)")
_SETTINGS_EXTENSIONS = (".yml", ".yaml", ".properties")
_SETTINGS_DEPTH = 2  # levels of folders below a resource folder; deeper down are web assets and the like


class FoundFile(NamedTuple):
    """Where a file is and what it is for. A file that came from an editor has only a module and a role."""

    module: Module
    role: Role
    location: str = ""  # absolute
    stamp: str = ""  # changes whenever the content does; empty where that cannot be told
    changed_at_ns: int = 0


def classify(layout: Layout, path: str) -> FoundFile | None:
    """The module and role of a path, whether or not it is on disk. None for a file that the graph does not read."""
    module = layout.module_of(path)
    if module is None:
        return None
    is_hidden = "/." in f"/{path}"
    if is_source_file(path) and not is_hidden:
        if is_inside(path, *module.test_folders):
            return FoundFile(module, "test")
        if is_inside(path, *module.source_folders, *module.generated_folders):
            return FoundFile(module, "main")
        return None
    if path.endswith(_SETTINGS_EXTENSIONS):
        for folder in module.resource_folders:
            inner = path.removeprefix(f"{folder}/")
            if inner != path and inner.count("/") <= _SETTINGS_DEPTH and "/." not in f"/{inner}":
                return FoundFile(module, "settings")
    return None


def is_loaded_by_default(path: str, module: Module) -> bool:
    """Whether Spring reads this settings file by its name and place. It reads any other only if that is imported."""
    folder, _, name = path.rpartition("/")
    return _SETTINGS_NAME.fullmatch(name) is not None and folder in _settings_folders(module)


def default_encoding(path: str, file: FoundFile) -> str:
    """The codec of a file without a byte-order mark: the build's for a source, and Spring's own for settings."""
    if file.role != "settings":
        return file.module.encoding
    return "latin-1" if path.endswith(".properties") else "utf-8"


def find_sources(layout: Layout) -> dict[str, FoundFile]:
    """Main sources, generated sources and Spring's settings files, by path."""
    found: dict[str, FoundFile] = {}
    # Inner modules come last, so that a file belongs to the innermost one.
    for module in sorted(layout.modules, key=lambda module: (module.name != ".", module.name)):
        for folder in module.source_folders:
            found.update(_source_files(layout.root, folder, module, "main"))
        for folder in module.generated_folders:
            found.update(_source_files(layout.built_root or layout.root, folder, module, "main"))
        for folder in module.resource_folders:
            found.update(_settings_files(layout.root, folder, module, _SETTINGS_DEPTH))
    return found


def find_tests(layout: Layout) -> dict[str, FoundFile]:
    """Test sources, by path."""
    found: dict[str, FoundFile] = {}
    for module in layout.modules:
        for folder in module.test_folders:
            found.update(_source_files(layout.root, folder, module, "test"))
    return found


def _settings_folders(module: Module) -> list[str]:
    return [folder + inner for folder in module.resource_folders for inner in ("", "/config")]


def _settings_files(root: Path, folder: str, module: Module, depth: int) -> Iterator[tuple[str, FoundFile]]:
    for entry in _entries(f"{root}/{folder}"):
        if entry.name.startswith("."):
            continue
        if depth and entry.is_dir():
            yield from _settings_files(root, f"{folder}/{entry.name}", module, depth - 1)
        elif entry.name.endswith(_SETTINGS_EXTENSIONS):
            file = _regular_file(entry, module, "settings")
            if file:
                yield f"{folder}/{entry.name}", file


def _source_files(root: Path, top: str, module: Module, role: Role) -> Iterator[tuple[str, FoundFile]]:
    """A linked folder is followed once, and only to a place in the project that the walk does not reach anyway."""
    pending = [top]
    walked = [Path(f"{root}/{top}")]
    while pending:
        folder = pending.pop()
        if role == "main" and folder in module.test_folders:
            continue
        prefix = "" if folder == "." else folder + "/"
        for entry in _entries(f"{root}/{folder}"):
            if entry.name.startswith("."):
                continue
            path = prefix + entry.name
            if entry.is_dir(follow_symlinks=False):
                pending.append(path)
            elif is_source_file(path):
                file = _regular_file(entry, module, role)
                if file:
                    yield path, file
            elif entry.is_symlink():
                target = Path(os.path.realpath(entry.path))
                overlaps = any(target.is_relative_to(each) or each.is_relative_to(target) for each in walked)
                if target.is_relative_to(root) and not overlaps:
                    walked.append(target)
                    pending.append(path)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:
        return []


def _regular_file(entry: os.DirEntry[str], module: Module, role: Role) -> FoundFile | None:
    """None for a dead link, a pipe or a device."""
    try:
        status = entry.stat()
        if not entry.is_file():
            return None
    except OSError:
        return None
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return FoundFile(module, role, entry.path, stamp, status.st_ctime_ns)
