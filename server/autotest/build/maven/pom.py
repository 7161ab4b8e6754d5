"""Reads pom files into models, without Maven. Every reason why one cannot be read is a `bad-pom` error."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from autotest.build.layout import MAX_BUILD_FILE_BYTES
from autotest.build.maven.pom_model import DEFAULT_PLUGIN_GROUP, Configuration, Dependency, Execution, Plugin, PomModel
from autotest.build.versions import version_key
from autotest.build.xml_files import BadXml, Element, children, name_of, stream, text_at
from autotest.model.build_file_names import POM_FILE
from autotest.model.errors import AutotestError

_MAX_EFFECTIVE_POM_BYTES = 64_000_000  # it holds every module
# These two keep properties that refer to each other from growing without end.
_MAX_VALUE_LENGTH = 10_000
_MAX_PROPERTY_DEPTH = 10
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")


def read_pom(path: Path) -> PomModel:
    """Reads a pom as written. Profiles that are active by default count as part of it."""
    return _read_file(path, is_effective=False)[0]


def read_effective_pom(path: Path) -> list[PomModel]:
    """Reads the output of `help:effective-pom`: one model for each module, with the active profiles merged."""
    return _read_file(path, is_effective=True)


def interpolate(value: str, properties: Mapping[str, str]) -> str:
    """Fills in `${name}`. Unknown and circular names stay as they are."""
    for _ in range(_MAX_PROPERTY_DEPTH):
        if "${" not in value or len(value) > _MAX_VALUE_LENGTH:
            break
        value = _PROPERTY.sub(lambda match: properties.get(match[1], match[0])[:_MAX_VALUE_LENGTH], value)
    return value


def _read_file(path: Path, is_effective: bool) -> list[PomModel]:
    max_bytes = _MAX_EFFECTIVE_POM_BYTES if is_effective else MAX_BUILD_FILE_BYTES
    try:
        if path.stat().st_size > max_bytes:
            raise BadXml(f"it is larger than {max_bytes // 1_000_000} MB")
        if not path.is_file():
            raise BadXml("it is not a file")
        projects = filter(_is_top_level, stream(path, "project"))
        models = [_read_project(path, project, is_effective) for project in projects]
        if not models:
            raise BadXml("it has no <project> element")
    except (BadXml, OSError) as error:
        raise AutotestError("bad-pom", f"Cannot read {path}: {error}.", "Correct that file, then run again.") from error
    return models


def _is_top_level(project: Element) -> bool:
    """An effective pom of several modules wraps them in <projects>."""
    parent = project.getparent()
    return parent is None or (name_of(parent) == "projects" and parent.getparent() is None)


def _read_project(file: Path, project: Element, is_effective: bool) -> PomModel:
    profiles = [] if is_effective else children(project, "profiles/profile")
    default_profiles = [profile for profile in profiles if text_at(profile, "activation/activeByDefault") == "true"]
    other_profiles = [profile for profile in profiles if profile not in default_profiles]
    active = [project, *default_profiles]
    parent = next(map(_read_dependency, children(project, "parent")), None)
    return PomModel(
        file=file,
        group=text_at(project, "groupId") or (parent.group if parent else ""),
        artifact=text_at(project, "artifactId"),
        parent=parent,
        parent_path=_text_by_tag([project], "parent/*").get("relativePath", "../pom.xml"),
        modules=_listed_modules(active) or (() if is_effective else _discovered_modules(file, project)),
        profile_modules=_listed_modules(other_profiles),
        properties=_text_by_tag(active, "properties/*"),
        folders=_text_by_tag([project], "build/*"),
        resource_folders=_texts(active, "build/resources/resource/directory"),
        dependencies=tuple(map(_read_dependency, _find_all(active, "dependencies/dependency"))),
        managed=tuple(map(_read_dependency, _find_all(active, "dependencyManagement/dependencies/dependency"))),
        plugins=_read_plugins(active, "build/plugins/plugin"),
        managed_plugins=_read_plugins(active, "build/pluginManagement/plugins/plugin"),
        needs_maven_4=_needs_maven_4(project),
    )


def _needs_maven_4(project: Element) -> bool:
    """Maven 4 takes the model's version from the namespace where no element states it."""
    in_namespace = re.search(r"/POM/([\d.]+)}", str(project.tag))
    version = text_at(project, "modelVersion") or (in_namespace[1] if in_namespace else "")
    return version_key(version) >= (4, 1)


def _listed_modules(sections: Sequence[Element]) -> tuple[str, ...]:
    return _texts(sections, "modules/module") + _texts(sections, "subprojects/subproject")


def _discovered_modules(file: Path, project: Element) -> tuple[str, ...]:
    """Maven 4 builds every subfolder that has a pom, unless there is a list of modules, even an empty one."""
    has_list = children(project, "modules") or children(project, "subprojects")
    if has_list or text_at(project, "packaging") != "pom" or not _needs_maven_4(project):
        return ()
    return tuple(sorted(pom.parent.name for pom in file.parent.glob(f"*/{POM_FILE}")))


def _read_dependency(element: Element) -> Dependency:
    stated = _text_by_tag([element], "*")
    exclusions = _texts([element], "exclusions/exclusion/artifactId") if "exclusions" in stated else ()
    return Dependency(
        group=stated.get("groupId", ""),
        artifact=stated.get("artifactId", ""),
        version=stated.get("version", ""),
        scope=stated.get("scope", ""),
        is_test_jar=stated.get("type") == "test-jar" or stated.get("classifier") == "tests",
        exclusions=frozenset(exclusions),
    )


def _read_plugins(sections: Sequence[Element], path: str) -> dict[str, Plugin]:
    """A profile adds to the project's own declaration of a plugin."""
    declarations: dict[str, list[Element]] = {}
    for element in _find_all(sections, path):
        declarations.setdefault(text_at(element, "artifactId"), []).append(element)
    return {artifact: _read_plugin(artifact, elements) for artifact, elements in declarations.items()}


def _read_plugin(artifact: str, declarations: Sequence[Element]) -> Plugin:
    stated = _text_by_tag(declarations, "*")
    configuration: dict[str, list[str]] = {}
    for declaration in declarations:
        configuration.update(_read_configuration(declaration))
    executions = _find_all(declarations, "executions/execution")
    processor_path = "configuration/annotationProcessorPaths/*"
    processors = _find_all(declarations, processor_path) or _find_all(executions, processor_path)
    return Plugin(
        group=stated.get("groupId") or DEFAULT_PLUGIN_GROUP,
        artifact=artifact,
        version=stated.get("version", ""),
        configuration=configuration,
        executions=tuple(map(_read_execution, executions)),
        processors=tuple(dict.fromkeys(map(_read_dependency, processors))),
        dependencies=tuple(map(_read_dependency, _find_all(declarations, "dependencies/dependency"))),
        has_extensions=stated.get("extensions") == "true",
    )


def _read_execution(element: Element) -> Execution:
    return Execution(text_at(element, "id"), _texts([element], "goals/goal"), _read_configuration(element))


def _read_configuration(owner: Element) -> Configuration:
    """Flattens the owner's <configuration> in document order. It uses a stack, since the nesting has no limit."""
    values: dict[str, list[str]] = {}
    pending = [(name_of(element), element) for element in reversed(children(owner, "configuration/*"))]
    while pending:
        path, element = pending.pop()
        if inner := children(element, "*"):
            pending += [(f"{path}/{name_of(child)}", child) for child in reversed(inner)]
        else:
            values.setdefault(path, []).append(_text_of(element))
    return values


def _find_all(elements: Iterable[Element], path: str) -> list[Element]:
    return [found for element in elements for found in children(element, path)]


def _text_by_tag(elements: Iterable[Element], path: str) -> dict[str, str]:
    return {name_of(found): _text_of(found) for found in _find_all(elements, path)}


def _texts(elements: Iterable[Element], path: str) -> tuple[str, ...]:
    """Returns the texts at `path` that are not empty."""
    return tuple(filter(None, map(_text_of, _find_all(elements, path))))


def _text_of(element: Element) -> str:
    return (element.text or "").strip()
