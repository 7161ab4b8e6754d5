"""What a pom says, as plain data. The same types describe a pom as written and Maven's effective pom."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autotest.model.build_file_names import POM_FILE

SUREFIRE = "maven-surefire-plugin"
COMPILER = "maven-compiler-plugin"
KOTLIN = "kotlin-maven-plugin"
DEFAULT_PLUGIN_GROUP = "org.apache.maven.plugins"
BOOT_GROUP = "org.springframework.boot"

# A <configuration> by slash-separated path, such as "compilerArgs/arg". A repeated element has several values.
Configuration = Mapping[str, list[str]]


@dataclass(frozen=True, slots=True)
class Dependency:
    """A <dependency>, or anything else that is named by coordinates, such as a <parent>."""

    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    is_test_jar: bool = False
    exclusions: frozenset[str] = frozenset()  # artifacts


@dataclass(frozen=True, slots=True)
class Execution:
    """An <execution> of a plugin."""

    id: str
    goals: tuple[str, ...]
    configuration: Configuration


@dataclass(frozen=True, slots=True)
class Plugin:
    """A <plugin> of the build."""

    group: str
    artifact: str
    version: str
    configuration: Configuration = field(default_factory=dict)
    executions: tuple[Execution, ...] = ()
    processors: tuple[Dependency, ...] = ()  # the compiler's <annotationProcessorPaths>
    dependencies: tuple[Dependency, ...] = ()
    has_extensions: bool = False

    @property
    def goals(self) -> tuple[str, ...]:
        return tuple(goal for execution in self.executions for goal in execution.goals)

    def values(self, path: str) -> list[str]:
        """Returns the values at `path` in the first execution that has any, else in the plugin's configuration."""
        for execution in self.executions:
            if path in execution.configuration:
                return execution.configuration[path]
        return self.configuration.get(path, [])

    def value(self, path: str) -> str:
        """Returns the first of `values`, or ""."""
        return next(iter(self.values(path)), "")


@dataclass(frozen=True, slots=True)
class PomModel:
    """One pom. In a pom as written, values still hold their `${...}`."""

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
    needs_maven_4: bool = False

    @property
    def main_dependencies(self) -> list[Dependency]:
        return [dependency for dependency in self.dependencies if dependency.scope != "test"]

    @property
    def boot_version(self) -> str:
        """The version of Spring Boot that this pom itself states, or ""."""
        for dependency in (self.parent, *self.managed, *self.dependencies):
            if dependency and dependency.group == BOOT_GROUP and dependency.version:
                return dependency.version
        return ""

    @property
    def parent_file(self) -> Path | None:
        """Where Maven looks for the parent first. The pom there may be another one: see `is_child_of`."""
        return self.pom_at(self.parent_path) if self.parent and self.parent_path else None

    def is_child_of(self, other: "PomModel") -> bool:
        """Compares the artifacts. One that a property names, or that Maven 4 infers, is assumed to match."""
        return self.parent is not None and (self.parent.artifact in ("", other.artifact) or "${" in other.artifact)

    def pom_at(self, reference: str) -> Path | None:
        """Returns the file that a module's or a parent's path names, if it exists."""
        path = Path(os.path.normpath(self.file.parent / reference.replace("\\", "/")))
        if path.is_dir():
            path /= POM_FILE
        return path if path.is_file() else None

    def plugin(self, artifact: str) -> Plugin:
        """Returns the declared plugin, else the managed one, else one without any configuration."""
        return self.plugins.get(artifact) or self.managed_plugins.get(artifact) or Plugin("", artifact, "")

    def parameter(self, plugin: str, path: str, property_name: str) -> str:
        """Returns a plugin's parameter. As in Maven, the plugin's configuration wins over the property."""
        return self.plugin(plugin).value(path) or self.properties.get(property_name, "")

    def kotlin_folders(self, goal: str) -> list[str]:
        """Returns the Kotlin plugin's `sourceDirs` for a goal. Those outside any execution count as main folders."""
        plugin = self.plugin(KOTLIN)
        configurations = [each.configuration for each in plugin.executions if goal in (*each.goals, each.id)]
        if goal == "compile":
            configurations.append(plugin.configuration)
        lists = [found for each in configurations for path, found in each.items() if path.startswith("sourceDirs/")]
        return [folder for found in lists for folder in found if folder]

    def managed_version(self, group: str, artifact: str) -> str:
        """Returns the version that dependency management gives, or ""."""
        for dependency in self.managed:
            if dependency.group == group and dependency.artifact == artifact:
                return dependency.version
        return ""
