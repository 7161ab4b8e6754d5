"""Finds the poms of a project as they lie on disk: its modules, and the parents above it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.pom import interpolate, read_pom
from autotest.build.maven.pom_model import BOOT_GROUP, PomModel
from autotest.build.project_files import ProjectFiles
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError


@dataclass(frozen=True, slots=True)
class Reactor:
    """The poms that make up one Maven build, as written."""

    root: Path
    modules: Mapping[Path, PomModel]  # by pom file, the root's first
    parents: Mapping[Path, PomModel]  # those that are not modules

    @property
    def models(self) -> list[PomModel]:
        return [*self.modules.values(), *self.parents.values()]

    @property
    def project_files(self) -> ProjectFiles:
        """What a private copy must hold for Maven to build it."""
        return ProjectFiles(
            root=self.root,
            module_folders=tuple(pom.parent for pom in self.modules),
            parent_folders=tuple(pom.parent for pom in self.parents),
            output_folders={"target": (POM_FILE,)},
            settings_folder=".mvn",
        )

    def name_of(self, path: Path) -> str:
        """Returns the path relative to the root, with forward slashes."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def expand(self, text: str, model: PomModel) -> str:
        """Fills in the properties in `text` from `model`, else from any pom. This is a guess that needs no Maven."""
        if "${" not in text:
            return text
        properties: dict[str, str] = {}
        for owner in reversed([model, *self.models]):
            properties.update(owner.properties)
        return interpolate(text, properties)


def read_reactor(root: Path) -> Reactor:
    """Reads the root's pom and all that it leads to, including the modules of every profile."""
    modules: dict[Path, PomModel] = {}
    seen: set[Path] = set()
    pending = [root / POM_FILE]
    for pom in pending:  # grows while it is read
        if pom.resolve() in seen:
            continue
        seen.add(pom.resolve())
        model = read_pom(pom)
        modules[pom] = model
        for name in (*model.modules, *model.profile_modules):
            if module_pom := model.pom_at(interpolate(name, model.properties)):
                pending.append(module_pom)
    parents: dict[Path, PomModel] = {}
    for model in modules.values():
        parents |= {parent.file: parent for parent in parents_of(model, seen)}
    return Reactor(root, modules, parents)


def parents_of(model: PomModel, seen: set[Path]) -> Iterator[PomModel]:
    """Yields the parents that are on disk, nearest first, until one's real path is in `seen`. Adds them to `seen`.

    As in Maven, a pom that merely lies where the parent would is not taken for it.
    """
    while True:
        file = model.parent_file
        if file is None or file.resolve() in seen:
            return
        try:
            parent = read_pom(file)
        except AutotestError:
            if model.parent and model.parent.group == BOOT_GROUP:  # never on disk, so the broken pom is another one
                return
            raise
        if not model.is_child_of(parent):
            return
        seen.add(file.resolve())
        yield parent
        model = parent
