"""Looks up values in Spring's application.properties and application.yml, with the profiles that those activate."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autotest.graph.index import keys
from autotest.graph.index.discovery import is_loaded_by_default
from autotest.graph.index.store import Index, cached_across_edits
from autotest.graph.profiles import expression_holds, profiles_from
from autotest.graph.settings_formats import Document, UnreadableSettings, read_properties, read_yaml, relaxed
from autotest.graph.settings_imports import imported_paths
from autotest.model.layout import Problem

# Placeholders can refer to each other, and double in size at each step.
_MAX_PLACEHOLDER_DEPTH = 10
_MAX_TEXT_LENGTH = 10_000
_MAX_IMPORT_DEPTH = 20

_BUILD_TOKEN = re.compile(r"@([\w.-]+)@")


class _SettingsFile(NamedTuple):
    documents: list[Document]
    problem: Problem | None = None


def resolve_placeholders(index: Index, module: str, text: str) -> str:
    """Fills in `${name}` and `${name:default}`. A placeholder without a value stays as it is."""
    if "${" not in text:
        return text
    return _resolve(text, _settings_of(index, module))


def setting(index: Index, module: str, name: str) -> str | None:
    """The value that the module's application would see, or None if it is not set."""
    settings = _settings_of(index, module)
    value = settings.get(relaxed(name))
    return None if value is None else _resolve(value, settings)


def is_profile_active(index: Index, module: str, condition: str) -> bool:
    """Evaluates a profile expression such as `dev | !cloud`."""
    return expression_holds(condition, active_profiles(_settings_of(index, module)))


def settings_problems(index: Index, module: str) -> list[Problem]:
    """Names the unreadable files among those that apply. A placeholder's default would otherwise pass for its value."""
    files = [_read(index, path) for path in _load(index, module).paths]
    return [file.problem for file in files if file.problem]


def _resolve(text: str, settings: Mapping[str, str], resolving: tuple[str, ...] = ()) -> str:
    """`resolving` names the placeholders whose values are being worked out, so that a cycle ends."""
    result = ""
    position = 0
    while len(resolving) < _MAX_PLACEHOLDER_DEPTH and len(result) < _MAX_TEXT_LENGTH:
        start = text.find("${", position)
        end = end_of_placeholder(text, start) if start >= 0 else None
        if end is None:
            break
        written_name, colon, default = text[start + 2 : end - 1].partition(":")
        name = relaxed(_resolve(written_name, settings, (*resolving, "")))
        value = settings.get(name, default if colon else None)
        if value is None or name in resolving:
            result += text[position:end]
        else:
            result += text[position:start] + _resolve(value, settings, (*resolving, name))
        position = end
    return result + text[position:]


def end_of_placeholder(text: str, start: int) -> int | None:
    """The position after the matching brace, or None if there is none."""
    depth = 0
    for position in range(start + 1, len(text)):
        if text[position] == "{":
            depth += 1
        elif text[position] == "}":
            depth -= 1
            if depth == 0:
                return position + 1
    return None


def _default_files(index: Index) -> dict[str, str]:
    """The module of each file that Spring reads without an import, by path."""
    modules = {path: index.files[path].module for path in index.paths(keys.SETTINGS)}
    return {path: module.name for path, module in modules.items() if is_loaded_by_default(path, module)}


def _visible_modules(index: Index, module: str) -> Sequence[str]:
    """Nearest first. A module with settings of its own sees nothing of the applications that use it."""
    if any(owner == module and "/application." in path for path, owner in _default_files(index).items()):
        return (module, *index.layout.module(module).dependencies)
    return index.layout.related(module)


def _paths_weakest_first(index: Index, module: str) -> list[str]:
    module_by_path = _default_files(index)
    visible = _visible_modules(index, module)

    def precedence(path: str) -> tuple[int, bool, bool, bool]:
        folder, _, name = path.rpartition("/")
        nearness = -visible.index(module_by_path[path])
        return nearness, name.startswith("application"), folder.endswith("/config"), name.endswith(".properties")

    return sorted((path for path, owner in module_by_path.items() if owner in visible), key=precedence)


def profile_of(path: str) -> str:
    """Gives `dev` for `application-dev.yml`, and nothing for `application.yml`."""
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return stem.partition("-")[2]


@cached_across_edits
def _settings_of(index: Index, module: str) -> Document:
    return _load(index, module).settings


def _load(index: Index, module: str) -> "_Loader":
    """As in Spring, a first pass without profiles finds out which are active."""
    profiles = active_profiles(_Loader(index, module, []).settings)
    return _Loader(index, module, profiles)


class _Loader:
    """Merges the documents that apply under some profiles, each followed by what it imports."""

    def __init__(self, index: Index, module: str, profiles: list[str]) -> None:
        self._index = index
        self._profiles = profiles
        self._known = set(index.paths(keys.SETTINGS))
        modules = map(index.layout.module, reversed(_visible_modules(index, module)))
        self._class_path = [folder for each in modules for folder in each.resource_folders]
        self.settings: Document = {}
        self.paths: list[str] = []  # of the files that were read
        defaults = _paths_weakest_first(index, module)
        for profile in ("", *profiles):
            for path in defaults:
                if profile_of(path) == profile:
                    self._add_file(path, depth=0)

    def _add_file(self, path: str, depth: int) -> None:
        if path in self.paths or path not in self._known or depth > _MAX_IMPORT_DEPTH:
            return
        self.paths.append(path)
        for document in _read(self._index, path).documents:
            if not document_applies(document, self._profiles):
                continue
            self.settings |= document
            locations = re.split("[,;]", _resolve(_listed(document, "spring.config.import"), self.settings))
            for profile in ("", *self._profiles):
                for location in filter(None, locations):
                    for imported in imported_paths(location, path, self._class_path, profile):
                        self._add_file(imported, depth + 1)


def document_applies(document: Document, profiles: list[str]) -> bool:
    """Whether the document's own conditions let it count under these profiles, and on no cloud platform."""
    if document.get("spring.config.activate.oncloudplatform", "none").lower() != "none":
        return False
    condition = _listed(document, "spring.config.activate.onprofile") or _listed(document, "spring.profiles")
    return not condition or (bool(profiles) and expression_holds(condition, profiles))


def _listed(document: Document, name: str) -> str:
    """A list's values joined by commas, whether it is written so or as `name[0]`, `name[1]`."""
    indexed = (document.get(f"{name}[{position}]") for position in itertools.count())
    return document.get(name) or ",".join(map(str, itertools.takewhile(bool, indexed)))


def active_profiles(settings: Document) -> list[str]:
    def listed(name: str) -> list[str]:
        return re.findall(r"[^\s,]+", _resolve(_listed(settings, relaxed(f"spring.profiles.{name}")), settings))

    return profiles_from(listed)


@cached_across_edits
def _read(index: Index, path: str) -> _SettingsFile:
    file = index.files[path]
    text = index.text_of(file).decode("utf-8", "replace").replace("\r\n", "\n")
    # Maven fills in @name@ before Spring reads the file; left as it is, it would not even be YAML.
    text = _BUILD_TOKEN.sub(lambda match: file.module.properties.get(match[1], f"${{{match[1]}}}"), text)
    read_documents = read_properties if path.endswith(".properties") else read_yaml
    try:
        return _SettingsFile(read_documents(text))
    except UnreadableSettings as error:
        message = f"The settings were not read: {error}."
        remedy = "Repair the file; paths may depend on it."
        return _SettingsFile([], Problem("unreadable-settings", message, remedy, path, error.line))
