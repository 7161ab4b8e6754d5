"""Reads poms into models, or says in one way why that cannot be done. Maven is not asked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from autotest.build.maven.model import Dependency, Execution, Model, Plugin, Settings
from autotest.build.xml_files import BadXml, Element, children, name_of, stream, text_at
from autotest.model.errors import AutotestError

MAX_POM_BYTES = 4_000_000
_MAX_EFFECTIVE_POM_BYTES = 64_000_000  # it holds every module
_MAX_VALUE_LENGTH = 10_000
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")


def read_pom(path: Path) -> Model:
    """Profiles that are active by default count as part of the pom."""
    return _read(path, is_effective=False)[0]


def read_effective_pom(path: Path) -> list[Model]:
    """One model for each module. Maven has merged the active profiles already."""
    return _read(path, is_effective=True)


def interpolate(value: str, properties: Mapping[str, str]) -> str:
    """Fills in `${name}`. Unknown and circular names stay as they are."""
    for _ in range(10):
        if "${" not in value or len(value) > _MAX_VALUE_LENGTH:
            break
        value = _PROPERTY.sub(lambda match: properties.get(match[1], match[0])[:_MAX_VALUE_LENGTH], value)
    return value


def _read(path: Path, is_effective: bool) -> list[Model]:
    max_bytes = _MAX_EFFECTIVE_POM_BYTES if is_effective else MAX_POM_BYTES
    try:
        if path.stat().st_size > max_bytes:
            raise BadXml(f"it is larger than {max_bytes // 1_000_000} MB")
        if not path.is_file():
            raise BadXml("it is not a file")
        models = [_model(path, project, is_effective) for project in stream(path, "project") if _is_top(project)]
        if not models:
            raise BadXml("it has no <project> element")
    except (BadXml, OSError) as error:
        raise AutotestError("bad-pom", f"Cannot read {path}: {error}.", "Correct that file, then run again.") from error
    return models


def _is_top(project: Element) -> bool:
    parent = project.getparent()
    return parent is None or (name_of(parent) == "projects" and parent.getparent() is None)


def _model(file: Path, project: Element, is_effective: bool) -> Model:
    profiles = [] if is_effective else children(project, "profiles/profile")
    by_default = [each for each in profiles if text_at(each, "activation/activeByDefault") == "true"]
    active = [project, *by_default]
    parent = next(map(_dependency, children(project, "parent")), None)
    return Model(
        file=file,
        group=text_at(project, "groupId") or (parent.group if parent else ""),
        artifact=text_at(project, "artifactId"),
        parent=parent,
        parent_path=_by_name([project], "parent/*").get("relativePath", "../pom.xml"),
        modules=_texts(active, "modules/module") + _texts(active, "subprojects/subproject"),
        profile_modules=_texts([each for each in profiles if each not in by_default], "modules/module"),
        properties=_by_name(active, "properties/*"),
        folders=_by_name([project], "build/*"),
        resource_folders=_texts(active, "build/resources/resource/directory"),
        dependencies=tuple(map(_dependency, _all(active, "dependencies/dependency"))),
        managed=tuple(map(_dependency, _all(active, "dependencyManagement/dependencies/dependency"))),
        plugins=_plugins(active, "build/plugins/plugin"),
        managed_plugins=_plugins(active, "build/pluginManagement/plugins/plugin"),
    )


def _dependency(element: Element) -> Dependency:
    stated = _by_name([element], "*")
    group, artifact, version, scope = (stated.get(tag, "") for tag in ("groupId", "artifactId", "version", "scope"))
    is_test_jar = stated.get("type") == "test-jar" or stated.get("classifier") == "tests"
    exclusions = _texts([element], "exclusions/exclusion/artifactId") if "exclusions" in stated else ()
    return Dependency(group, artifact, version, scope, is_test_jar, frozenset(exclusions))


def _plugins(sections: Sequence[Element], path: str) -> dict[str, Plugin]:
    """A profile adds to the project's own declaration of a plugin."""
    declarations: dict[str, list[Element]] = {}
    for element in _all(sections, path):
        declarations.setdefault(text_at(element, "artifactId"), []).append(element)
    return {artifact: _plugin(artifact, elements) for artifact, elements in declarations.items()}


def _plugin(artifact: str, declarations: Sequence[Element]) -> Plugin:
    stated = _by_name(declarations, "*")
    executions = _all(declarations, "executions/execution")
    paths = "configuration/annotationProcessorPaths/*"
    return Plugin(
        group=stated.get("groupId") or "org.apache.maven.plugins",
        artifact=artifact,
        version=stated.get("version", ""),
        settings={path: values for each in declarations for path, values in _settings(each).items()},
        executions=tuple(Execution(text_at(e, "id"), _texts([e], "goals/goal"), _settings(e)) for e in executions),
        processors=tuple(dict.fromkeys(map(_dependency, _all(declarations, paths) or _all(executions, paths)))),
    )


def _settings(owner: Element) -> Settings:
    flat: dict[str, list[str]] = {}
    pending = [(name_of(element), element) for element in reversed(children(owner, "configuration/*"))]
    while pending:
        path, element = pending.pop()
        if inner := children(element, "*"):
            pending += [(f"{path}/{name_of(child)}", child) for child in reversed(inner)]
        else:
            flat.setdefault(path, []).append((element.text or "").strip())
    return flat


def _all(elements: Iterable[Element], path: str) -> list[Element]:
    return [found for element in elements for found in children(element, path)]


def _by_name(elements: Iterable[Element], path: str) -> dict[str, str]:
    return {name_of(each): (each.text or "").strip() for each in _all(elements, path)}


def _texts(elements: Iterable[Element], path: str) -> tuple[str, ...]:
    return tuple(text for found in _all(elements, path) if (text := (found.text or "").strip()))
