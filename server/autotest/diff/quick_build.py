"""Compiles a working tree without its build tool, where it differs from the base in one module's Java alone.

The worker's compiler gets all of the module's sources. It is trusted only if it has made, of the base's sources, the
same bytes as the build tool. So a build that generates sources, weaves classes or sets other options is never skipped.
"""

import dataclasses
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from autotest.audit.cache.fingerprints import is_input
from autotest.build.interface import Build
from autotest.model.layout import Layout
from autotest.model.module_build import ModuleBuild
from autotest.spring.contexts.live_context import LiveContext

_MOST_SOURCES = 1500  # the worker has less memory than the build tool
_READ_BESIDE_SOURCES = "lombok.config"  # the worker compiles copies, which lie elsewhere


def differing_sources(layout: Layout, base: Mapping[str, str], head: Mapping[str, str]) -> set[str] | None:
    """Takes the digests of both sides' files. None if anything but Java differs."""
    names = {name for name, _ in base.items() ^ head.items() if is_input(layout, name)}
    if any(not name.endswith(".java") for name in names) or any(name.endswith(_READ_BESIDE_SOURCES) for name in head):
        return None
    return {name for name in names if "/src/test/" not in f"/{name}"}


class QuickBuild:
    """`module` is the base's. The working tree's classes go to `folder`, and `live` runs them."""

    def __init__(self, base: Build, module: ModuleBuild, folder: Path) -> None:
        self._base = base
        self._module = module
        self._folder = folder
        self.live = self.new_jvm(for_application=True)
        if module.own_class_folder.is_dir():
            shutil.copytree(module.own_class_folder, folder, ignore=shutil.ignore_patterns("*.class"))

    def new_jvm(self, for_application: bool) -> LiveContext:
        folders = (self._folder, *self._module.class_folders[1:])
        module = dataclasses.replace(self._module, class_folders=folders)
        return LiveContext(module, self._base.tool_jars, for_application=for_application)

    def covers(self, names: Collection[str]) -> bool:
        return self._folder.is_dir() and len(self._own(names)) == len(names)

    def compiles_alike(self) -> bool:
        """Whether the base's sources give the very classes that its build has made."""
        output = self._compile(self._base)
        return output is not None and _classes_in(output) == _classes_in(self._module.own_class_folder)

    def compile(self, head: Build) -> bool:
        """Says whether that worked. If not, the build tool is the one to say why."""
        output = self._compile(head)
        if output:
            shutil.copytree(output, self._folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.java"))
            self.live.reload({})
        return output is not None

    def _compile(self, side: Build) -> Path | None:
        names = self._own(name for name in side.digests if name.endswith(".java"))
        if not 0 < len(names) <= _MOST_SOURCES:
            return None
        encoding = self._module.encoding
        return self.live.compile_apart({name: (side.root / name).read_text(encoding, "replace") for name in names})

    def _own(self, names: Iterable[str]) -> list[str]:
        root, folders = self._module.root, self._module.source_folders
        return sorted(name for name in names if any(map((root / name).is_relative_to, folders)))


def _classes_in(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.class")}
