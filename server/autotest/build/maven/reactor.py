"""The poms of a project as they lie on disk: its modules, and the parents above it."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autotest.build.maven.model import BOOT_GROUP, Model
from autotest.build.maven.pom import interpolate, read_pom
from autotest.model.errors import AutotestError


@dataclass(frozen=True, slots=True)
class Reactor:
    root: Path
    modules: Mapping[Path, Model]  # by pom file, the root's first
    parents: Mapping[Path, Model]  # those that are not modules

    @property
    def models(self) -> list[Model]:
        return [*self.modules.values(), *self.parents.values()]

    def expand(self, text: str, model: Model) -> str:
        """`text` with its properties filled in from `model`, else from any pom: a guess that needs no Maven."""
        owners = reversed([model, *self.models] if "${" in text else [])
        return interpolate(text, {name: value for owner in owners for name, value in owner.properties.items()})


def read_reactor(root: Path) -> Reactor:
    """With the modules of every profile."""
    modules: dict[Path, Model] = {}
    seen: set[Path] = set()
    pending = [root / "pom.xml"]
    for pom in pending:
        if pom.resolve() not in seen:
            seen.add(pom.resolve())
            model = modules[pom] = read_pom(pom)
            names = (interpolate(name, model.properties) for name in (*model.modules, *model.profile_modules))
            pending += filter(None, map(model.pom_at, names))
    parents: dict[Path, Model] = {}
    for model in modules.values():
        parents |= {parent.file: parent for parent in parents_of(model, seen)}
    return Reactor(root, modules, parents)


def no_pom_error(root: Path) -> AutotestError:
    """Explains that `root` has no pom, and names the folders nearby that have one."""
    above = [folder for folder in root.parents if os.access(folder / "pom.xml", os.R_OK)]
    poms_below = sorted(root.glob("*/pom.xml")) or sorted(root.glob("*/*/pom.xml"))
    nearby = above[:1] or [pom.parent for pom in poms_below[:3]]
    if nearby:
        remedy = f"Did you mean {' or '.join(map(str, nearby))}?"
    else:
        remedy = "Give the folder that holds the top pom.xml."
    return AutotestError("no-pom", f"There is no pom.xml in {root}.", remedy)


def parents_of(model: Model, seen: set[Path]) -> Iterator[Model]:
    """Nearest first, as far as they are on disk and their real paths not yet in `seen`, which they are added to.

    As in Maven, a pom that merely lies where the parent would is passed by.
    """
    while (file := model.parent_file) and file.resolve() not in seen:
        try:
            parent = read_pom(file)
        except AutotestError:
            if model.parent and model.parent.group == BOOT_GROUP:  # which is never on disk
                return
            raise
        if not model.is_child_of(parent):
            return
        seen.add(file.resolve())
        yield parent
        model = parent
