"""Reads a pom as it is written. No entity is fetched or expanded, and Maven is not asked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html.entities import name2codepoint
from pathlib import Path

from lxml import etree

from autotest.errors import AutotestError
from autotest.java.text import decode

MAX_POM_BYTES = 4_000_000
_MAX_VALUE_LENGTH = 10_000
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*\?>")
_ENCODING = re.compile(rb"""\A\s*<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""")
_DEFAULT_NAMESPACE = re.compile(r"""\sxmlns\s*=\s*(?:"[^"]*"|'[^']*')""")
_ENTITY = re.compile(r"&(\w+);")
_PROPERTY = re.compile(r"\$\{([^${}]+)\}")

Element = etree._Element


@dataclass(frozen=True, slots=True)
class Pom:
    """Values still hold their `${...}`. Profiles that are active by default count as part of the pom."""

    path: Path
    group: str
    artifact: str
    parent_artifact: str
    parent_version: str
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


def parse_xml(data: bytes, name: str) -> Element:
    """The root element, with the default namespace left off so that paths can be written plainly."""
    declared = _ENCODING.match(data)
    text = decode(data, declared[1].decode() if declared else "utf-8")[0]
    text = _DECLARATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _DEFAULT_NAMESPACE.sub(lambda match: "\n" * match[0].count("\n"), text)
    # Maven knows HTML's character names, and developers' names in real poms use them.
    text = _ENTITY.sub(lambda match: f"&#{name2codepoint[match[1]]};" if match[1] in name2codepoint else match[0], text)
    if not text.strip():
        raise _unreadable(name, "it is empty")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(text.encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        raise _unreadable(name, f"it is not well-formed XML ({error.msg})") from None
    if "<!DOCTYPE" in text and (entity := next(root.iter(etree.Entity), None)) is not None:  # type: ignore[call-overload]
        raise _unreadable(
            name, f"line {entity.sourceline} uses the entity {entity.text}, and entities are not expanded"
        )
    return root


def read_pom(path: Path) -> Pom:
    try:
        if not path.is_file() or path.stat().st_size > MAX_POM_BYTES:
            raise _unreadable(str(path), f"it is no file of at most {MAX_POM_BYTES:,} bytes")
        project = parse_xml(path.read_bytes(), str(path))
    except OSError as error:
        raise _unreadable(str(path), error.strerror or str(error)) from None
    if project.tag != "project":
        raise _unreadable(str(path), f"its root element is <{project.tag}>, not <project>")
    profiles = project.findall("profiles/profile")
    active = [project, *(each for each in profiles if _text(each, "activation/activeByDefault") == "true")]
    plugins = {_text(plugin, "artifactId"): plugin for plugin in _find(active, "build/plugins/plugin")}
    helper = [plugins["build-helper-maven-plugin"]] if "build-helper-maven-plugin" in plugins else []
    executions = _find(helper, "executions/execution")
    compiler = _find(active, "build//plugin[artifactId='maven-compiler-plugin']")
    relative_path = project.find("parent/relativePath")

    def added(goal: str) -> tuple[str, ...]:
        runs = [execution for execution in executions if goal in _texts([execution], "goals/goal")]
        return _texts(runs + helper if runs else [], "configuration/sources/*")

    return Pom(
        path=path,
        group=_text(project, "groupId") or _text(project, "parent/groupId"),
        artifact=_text(project, "artifactId"),
        parent_artifact=_text(project, "parent/artifactId"),
        parent_version=_text(project, "parent/version"),
        parent_path="../pom.xml" if relative_path is None else (relative_path.text or "").strip(),
        modules=_texts(active, "modules/module") + _texts(active, "subprojects/subproject"),
        profile_modules=_texts(profiles, "modules/module"),
        properties={str(each.tag): (each.text or "").strip() for each in _find(active, "properties/*")},
        dependencies=_dependencies(active),
        boot_version=_boot_version(project),
        build_folder=_text(project, "build/directory"),
        source_folder=_text(project, "build/sourceDirectory"),
        test_folder=_text(project, "build/testSourceDirectory"),
        resource_folders=_texts(active, "build/resources/resource/directory"),
        added_source_folders=added("add-source"),
        added_test_folders=added("add-test-source"),
        encoding=next(iter(_texts(compiler, "configuration/encoding")), ""),
        plugins=tuple(plugins),
    )


def interpolate(value: str, properties: Mapping[str, str]) -> str:
    """Fills in `${name}`. Unknown and circular names stay as they are."""
    for _ in range(10):
        if "${" not in value or len(value) > _MAX_VALUE_LENGTH:
            break
        value = _PROPERTY.sub(lambda match: properties.get(match[1], match[0])[:_MAX_VALUE_LENGTH], value)
    return value


def _dependencies(sections: list[Element]) -> tuple[tuple[str, str], ...]:
    listed = [{part.tag: (part.text or "").strip() for part in each} for each in _find(sections, "dependencies/*")]
    return tuple(
        (each.get("groupId", ""), each.get("artifactId", "")) for each in listed if each.get("scope") != "test"
    )


def _boot_version(project: Element) -> str:
    if _text(project, "parent/groupId") == "org.springframework.boot":
        return _text(project, "parent/version")
    return _text(project, ".//dependency[groupId='org.springframework.boot']/version")


def _find(elements: list[Element], path: str) -> list[Element]:
    return [found for element in elements for found in element.findall(path)]


def _texts(elements: list[Element], path: str) -> tuple[str, ...]:
    return tuple(text for found in _find(elements, path) if (text := (found.text or "").strip()))


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _unreadable(name: str, cause: str) -> AutotestError:
    return AutotestError("unreadable-xml", f"Cannot read {name}: {cause}.", "Repair the file, then run again.")
