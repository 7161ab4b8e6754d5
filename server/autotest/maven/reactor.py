"""The poms of a project as they lie on disk: its modules, and the parents above it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from autotest.maven.model import Model, read_models
from autotest.maven.pom import interpolate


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
    modules: dict[Path, Model] = {}
    seen: set[Path] = set()
    pending = [root / "pom.xml"]
    while pending:
        pom = pending.pop(0)
        if pom.resolve() not in seen:
            seen.add(pom.resolve())
            modules[pom] = read_models(pom)[0]
            pending += filter(None, (_pom_at(pom, module) for module in modules[pom].modules))
    parents: dict[Path, Model] = {}
    heirs = list(modules.items())
    while heirs:
        pom, model = heirs.pop()
        parent = _pom_at(pom, model.parent_path) if model.parent and model.parent_path else None
        if parent and parent.resolve() not in seen:
            seen.add(parent.resolve())
            parents[parent] = read_models(parent)[0]
            heirs.append((parent, parents[parent]))
    return Reactor(root, modules, parents)


def _pom_at(referrer: Path, reference: str) -> Path | None:
    path = Path(os.path.normpath(referrer.parent / reference.replace("\\", "/")))
    path = path / "pom.xml" if path.is_dir() else path
    return path if path.is_file() else None
