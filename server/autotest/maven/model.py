"""What a pom says about building and testing. It reads a pom as written and Maven's effective pom alike."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autotest.maven.pom_file import read_projects
from autotest.maven.xml_files import Element, children, name_of, text_at

MAX_POM_BYTES = 64_000_000  # an effective pom holds every module
SUREFIRE = "maven-surefire-plugin"
COMPILER = "maven-compiler-plugin"
_MODULE_LISTS = ("modules/module", "subprojects/subproject", "profiles/profile/modules/module")


@dataclass(frozen=True, slots=True)
class Dependency:
    group: str
    artifact: str
    version: str = ""
    scope: str = ""
    is_test_jar: bool = False


@dataclass(frozen=True, slots=True)
class Plugin:
    group: str
    artifact: str
    version: str
    # Configuration by slash-separated path, such as "compilerArgs/arg"; a repeated element has several values.
    settings: Mapping[str, list[str]] = field(default_factory=dict)
    execution_settings: Mapping[str, Mapping[str, list[str]]] = field(default_factory=dict)
    goals: tuple[str, ...] = ()
    processors: tuple[Dependency, ...] = ()

    def values(self, path: str) -> list[str]:
        """The executions' values, else the plugin's."""
        for settings in (*self.execution_settings.values(), self.settings):
            if path in settings:
                return settings[path]
        return []

    def value(self, path: str) -> str:
        return next(iter(self.values(path)), "")


@dataclass(frozen=True, slots=True)
class Model:
    parent: Dependency | None
    parent_path: str
    modules: tuple[str, ...]  # of every profile
    properties: Mapping[str, str]
    folders: Mapping[str, str]  # `directory`, `sourceDirectory` and the like
    dependencies: tuple[Dependency, ...]
    managed: tuple[Dependency, ...]
    plugins: Mapping[str, Plugin]  # by artifact
    managed_plugins: Mapping[str, Plugin]

    def plugin(self, artifact: str) -> Plugin:
        return self.plugins.get(artifact) or self.managed_plugins.get(artifact) or Plugin("", artifact, "")

    def setting(self, artifact: str, path: str, property_name: str) -> str:
        """A plugin's parameter: literal configuration beats the property."""
        return self.plugin(artifact).value(path) or self.properties.get(property_name, "")

    def managed_version(self, group: str, artifact: str) -> str:
        return next((d.version for d in self.managed if (d.group, d.artifact) == (group, artifact)), "")


def read_models(path: Path) -> list[Model]:
    return read_projects(path, MAX_POM_BYTES, _model)


def version_key(version: str) -> tuple[int, ...]:
    """The leading numbers of a version: (2, 0, 3) for 2.0.3.RELEASE."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def java_version(text: str) -> int | None:
    """8 for "1.8", 17 for "17.0.2"."""
    numbers = version_key(text.strip())
    return (numbers[1] if numbers[0] == 1 and len(numbers) > 1 else numbers[0]) if numbers else None


def _model(project: Element) -> Model:
    def texts(path: str) -> dict[str, str]:
        return {name_of(child): (child.text or "").strip() for child in children(project, path)}

    def plugins(path: str) -> dict[str, Plugin]:
        return {plugin.artifact: plugin for plugin in map(_plugin, children(project, path))}

    modules = [m for path in _MODULE_LISTS for m in children(project, path)]
    return Model(
        parent=next(map(_dependency, children(project, "parent")), None),
        parent_path=texts("parent/*").get("relativePath", "../pom.xml"),
        modules=tuple((module.text or "").strip() for module in modules),
        properties=texts("properties/*"),
        folders=texts("build/*"),
        dependencies=tuple(map(_dependency, children(project, "dependencies/dependency"))),
        managed=tuple(map(_dependency, children(project, "dependencyManagement/dependencies/dependency"))),
        plugins=plugins("build/plugins/plugin"),
        managed_plugins=plugins("build/pluginManagement/plugins/plugin"),
    )


def _dependency(element: Element) -> Dependency:
    group, artifact, version, scope = (text_at(element, tag) for tag in ("groupId", "artifactId", "version", "scope"))
    is_test_jar = text_at(element, "type") == "test-jar" or text_at(element, "classifier") == "tests"
    return Dependency(group, artifact, version, scope, is_test_jar)


def _plugin(element: Element) -> Plugin:
    executions = children(element, "executions/execution")
    paths = "configuration/annotationProcessorPaths/*"
    processors = children(element, paths) or children(element, f"executions/execution/{paths}")
    return Plugin(
        group=text_at(element, "groupId") or "org.apache.maven.plugins",
        artifact=text_at(element, "artifactId"),
        version=text_at(element, "version"),
        settings=_flatten(children(element, "configuration/*")),
        execution_settings={text_at(e, "id"): _flatten(children(e, "configuration/*")) for e in executions},
        goals=tuple((goal.text or "").strip() for goal in children(element, "executions/execution/goals/goal")),
        processors=tuple(dict.fromkeys(map(_dependency, processors))),
    )


def _flatten(elements: list[Element]) -> dict[str, list[str]]:
    flat: dict[str, list[str]] = {}
    pending = [(name_of(element), element) for element in reversed(elements)]
    while pending:
        path, element = pending.pop()
        if inner := children(element, "*"):
            pending += [(f"{path}/{name_of(child)}", child) for child in reversed(inner)]
        else:
            flat.setdefault(path, []).append((element.text or "").strip())
    return flat
