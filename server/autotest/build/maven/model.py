"""What a pom says, as plain data: the same for a pom as written and for Maven's effective pom."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

SUREFIRE = "maven-surefire-plugin"
COMPILER = "maven-compiler-plugin"
BOOT_GROUP = "org.springframework.boot"

# Configuration by slash-separated path, such as "compilerArgs/arg"; a repeated element has several values.
Settings = Mapping[str, list[str]]


@dataclass(frozen=True, slots=True)
class Dependency:
    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    is_test_jar: bool = False
    exclusions: frozenset[str] = frozenset()  # artifacts


@dataclass(frozen=True, slots=True)
class Execution:
    id: str
    goals: tuple[str, ...]
    settings: Settings


@dataclass(frozen=True, slots=True)
class Plugin:
    group: str
    artifact: str
    version: str
    settings: Settings = field(default_factory=dict)
    executions: tuple[Execution, ...] = ()
    processors: tuple[Dependency, ...] = ()

    @property
    def goals(self) -> tuple[str, ...]:
        return tuple(goal for execution in self.executions for goal in execution.goals)

    def values(self, path: str) -> list[str]:
        """The executions' values, else the plugin's."""
        for settings in (*(execution.settings for execution in self.executions), self.settings):
            if path in settings:
                return settings[path]
        return []

    def value(self, path: str) -> str:
        return next(iter(self.values(path)), "")


@dataclass(frozen=True, slots=True)
class Model:
    """In a pom as written, values still hold their `${...}`."""

    file: Path
    group: str
    artifact: str
    parent: Dependency | None
    parent_path: str  # empty where the pom says that its parent is not on disk
    modules: tuple[str, ...]
    profile_modules: tuple[str, ...]  # those that only a profile on request adds
    properties: Mapping[str, str]
    folders: Mapping[str, str]  # `directory`, `sourceDirectory` and the like
    resource_folders: tuple[str, ...]
    dependencies: tuple[Dependency, ...]
    managed: tuple[Dependency, ...]
    plugins: Mapping[str, Plugin]  # by artifact
    managed_plugins: Mapping[str, Plugin]

    @property
    def main_dependencies(self) -> list[Dependency]:
        return [dependency for dependency in self.dependencies if dependency.scope != "test"]

    @property
    def boot_version(self) -> str:
        named = filter(None, (self.parent, *self.managed, *self.dependencies))
        return next((each.version for each in named if each.group == BOOT_GROUP and each.version), "")

    @property
    def parent_file(self) -> Path | None:
        """Where Maven looks for the parent first. The pom there may be another one: see `is_child_of`."""
        return self.pom_at(self.parent_path) if self.parent and self.parent_path else None

    def is_child_of(self, other: "Model") -> bool:
        return self.parent is not None and (self.parent.artifact == other.artifact or "${" in other.artifact)

    def pom_at(self, reference: str) -> Path | None:
        """The file that a module's or a parent's path names, if it exists."""
        path = Path(os.path.normpath(self.file.parent / reference.replace("\\", "/")))
        path = path / "pom.xml" if path.is_dir() else path
        return path if path.is_file() else None

    def plugin(self, artifact: str) -> Plugin:
        return self.plugins.get(artifact) or self.managed_plugins.get(artifact) or Plugin("", artifact, "")

    def setting(self, artifact: str, path: str, property_name: str) -> str:
        """A plugin's parameter: literal configuration beats the property."""
        return self.plugin(artifact).value(path) or self.properties.get(property_name, "")

    def managed_version(self, group: str, artifact: str) -> str:
        return next((d.version for d in self.managed if (d.group, d.artifact) == (group, artifact)), "")
