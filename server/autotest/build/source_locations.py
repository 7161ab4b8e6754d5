"""Finds the project's file for a source file that JaCoCo or PIT names by its package."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.build.private_copy import PrivateCopy
from autotest.model.module_build import ModuleBuild


@dataclass(frozen=True, slots=True)
class SourceLocation:
    """A source file's place in the project."""

    module: str
    file: str  # relative to the project's root


# Takes a source file's package path and name, such as "com/shop/Order.java".
SourceLocator = Callable[[str], SourceLocation]


def locate_source(copy: PrivateCopy, modules: Sequence[ModuleBuild], source: str) -> SourceLocation:
    """Looks for a file given as "com/shop/Order.java" in `modules`."""
    for module in modules:
        for folder in module.source_folders:
            if (folder / source).is_file():
                return SourceLocation(module.name, copy.name_of(folder / source))

    # It is written in another language, or kept in a folder that is not its package's.
    owner = _module_with_class(modules, source)
    prefix = "" if owner.name == "." else f"{owner.name}/"
    same_name = [name for name in copy.digests if name.startswith(prefix) and name.endswith(f"/{Path(source).name}")]
    same_name = [name for name in same_name if name.endswith(f"/{source}")] or same_name
    if len(same_name) == 1:
        return SourceLocation(owner.name, same_name[0])
    return SourceLocation(owner.name, copy.name_of(owner.own_class_folder / source))


def _module_with_class(modules: Sequence[ModuleBuild], source: str) -> ModuleBuild:
    for module in modules:
        if (module.own_class_folder / source).with_suffix(".class").is_file():
            return module
    return modules[0]
