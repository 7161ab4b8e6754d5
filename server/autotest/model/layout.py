"""Where a project keeps its files, in words that hold for any build tool."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that kept the graph from being complete. A warning, never a failure."""

    code: str
    message: str
    remedy: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}{': ' if place else ''}{self.message} {self.remedy}"


@dataclass(frozen=True, slots=True)
class Module:
    """One module of the build. Its folders are relative to the project's root, and may not exist."""

    name: str  # as in `Endpoint.module`
    source_folders: tuple[str, ...]
    test_folders: tuple[str, ...] = ()
    resource_folders: tuple[str, ...] = ()
    generated_folders: tuple[str, ...] = ()
    encoding: str = "utf-8"  # a Python codec name
    dependencies: tuple[str, ...] = ()  # the modules that it needs, directly or not; nearest first
    properties: Mapping[str, str] = field(default_factory=dict)  # what the build fills into its resources
    boot_version: str | None = None
    in_build: bool = True  # False where the folder is on disk and the root's build leaves it out
    has_kotlin: bool = False
    generators: tuple[str, ...] = ()  # build plugins that write API sources
    unread_languages: tuple[str, ...] = ()  # those of its main sources that the graph does not read
    has_data_rest: bool = False


@dataclass(frozen=True)
class Layout:
    """A project's modules and the dependencies between them."""

    root: Path
    build_tool: Literal["maven", "gradle", "none"]
    modules: tuple[Module, ...]
    problems: tuple[Problem, ...] = ()
    built_root: Path | None = None  # a built copy of the project, to take the generated sources from

    def module(self, name: str) -> Module:
        return self._by_name[name]

    def module_of(self, file: str) -> Module | None:
        """The innermost module that holds the file."""
        owners = [(len(folder), module) for folder, module in self._folders if is_inside(file, folder)]
        return max(owners, key=lambda owner: owner[0])[1] if owners else None

    def related(self, name: str) -> tuple[str, ...]:
        """The modules that can run in one application with this one: itself, its users, then what they all need."""
        return self._related[name]

    @cached_property
    def _by_name(self) -> dict[str, Module]:
        return {module.name: module for module in self.modules}

    @cached_property
    def _folders(self) -> list[tuple[str, Module]]:
        return [
            (folder, module)
            for module in self.modules
            for folder in (module.name, *module.source_folders, *module.test_folders, *module.resource_folders)
        ]

    @cached_property
    def _related(self) -> dict[str, tuple[str, ...]]:
        users = {module.name: [module] for module in self.modules}
        for module in self.modules:
            for needed in module.dependencies:
                users[needed].append(module)
        return {
            name: tuple(
                dict.fromkeys([*(user.name for user in found), *(each for user in found for each in user.dependencies)])
            )
            for name, found in users.items()
        }


def is_inside(file: str, *folders: str) -> bool:
    return any(folder == "." or file.startswith(folder + "/") for folder in folders)
