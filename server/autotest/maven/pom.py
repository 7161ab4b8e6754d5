"""What a pom says about where sources lie and which modules need each other. Maven is not asked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autotest.maven.pom_file import read_projects
from autotest.maven.xml_files import Element, children, name_of, text_at

MAX_POM_BYTES = 4_000_000
_MAX_VALUE_LENGTH = 10_000
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")


@dataclass(frozen=True, slots=True)
class Pom:
    """Values still hold their `${...}`. Profiles that are active by default count as part of the pom."""

    path: Path
    group: str
    artifact: str
    parent_artifact: str
    parent_path: str  # empty where the pom says that its parent is not on disk
    modules: tuple[str, ...]
    profile_modules: tuple[str, ...]  # those of the other profiles
    properties: Mapping[str, str]
    dependencies: tuple[tuple[str, str], ...]  # group and artifact, test scope left out
    boot_version: str
    build_folder: str
    source_folder: str
    test_folder: str
    resource_folders: tuple[str, ...]
    added_source_folders: tuple[str, ...]
    added_test_folders: tuple[str, ...]
    encoding: str
    plugins: tuple[str, ...]


def read_pom(path: Path) -> Pom:
    return read_projects(path, MAX_POM_BYTES, lambda project: _pom(path, project))[0]


def interpolate(value: str, properties: Mapping[str, str]) -> str:
    """Fills in `${name}`. Unknown and circular names stay as they are."""
    for _ in range(10):
        if "${" not in value or len(value) > _MAX_VALUE_LENGTH:
            break
        value = _PROPERTY.sub(lambda match: properties.get(match[1], match[0])[:_MAX_VALUE_LENGTH], value)
    return value


def _pom(path: Path, project: Element) -> Pom:
    profiles = children(project, "profiles/profile")
    active = [project, *(each for each in profiles if text_at(each, "activation/activeByDefault") == "true")]
    plugins = _plugins(active, "build/plugins/plugin")
    compiler = (_plugins(active, "build/pluginManagement/plugins/plugin") | plugins).get("maven-compiler-plugin")
    helper = plugins.get("build-helper-maven-plugin")
    needed = [_values([each], "*") for each in _all(active, "dependencies/dependency")]
    parent, folders = _values([project], "parent/*"), _values([project], "build/*")

    def added(goal: str) -> tuple[str, ...]:
        runs = [each for each in children(helper, "executions/execution") if goal in _texts([each], "goals/goal")]
        return _texts([*runs, helper], "configuration/sources/*") if runs else ()

    return Pom(
        path=path,
        group=text_at(project, "groupId") or parent.get("groupId", ""),
        artifact=text_at(project, "artifactId"),
        parent_artifact=parent.get("artifactId", ""),
        parent_path=parent.get("relativePath", "../pom.xml"),
        modules=_texts(active, "modules/module") + _texts(active, "subprojects/subproject"),
        profile_modules=_texts(profiles, "modules/module"),
        properties=_values(active, "properties/*"),
        dependencies=tuple(
            (each.get("groupId", ""), each.get("artifactId", "")) for each in needed if each.get("scope") != "test"
        ),
        boot_version=_boot_version(project),
        build_folder=folders.get("directory", ""),
        source_folder=folders.get("sourceDirectory", ""),
        test_folder=folders.get("testSourceDirectory", ""),
        resource_folders=_texts(active, "build/resources/resource/directory"),
        added_source_folders=added("add-source"),
        added_test_folders=added("add-test-source"),
        encoding=text_at(compiler, "configuration/encoding"),
        plugins=tuple(plugins),
    )


def _boot_version(project: Element) -> str:
    paths = ("parent", "dependencyManagement/dependencies/dependency", "dependencies/dependency")
    listed = (_values([each], "*") for path in paths for each in children(project, path))
    return next(
        (each["version"] for each in listed if each.get("groupId") == "org.springframework.boot" and "version" in each),
        "",
    )


def _plugins(sections: list[Element], path: str) -> dict[str, Element]:
    return {text_at(plugin, "artifactId"): plugin for plugin in _all(sections, path)}


def _all(elements: Sequence[Element | None], path: str) -> list[Element]:
    return [found for element in elements for found in children(element, path)]


def _values(elements: Sequence[Element], path: str) -> dict[str, str]:
    return {name_of(each): (each.text or "").strip() for each in _all(elements, path)}


def _texts(elements: Sequence[Element | None], path: str) -> tuple[str, ...]:
    return tuple(text for found in _all(elements, path) if (text := (found.text or "").strip()))
