"""Looks up values in Spring's application.properties and application.yml, with the profiles that those activate."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from autotest.graph.index import keys
from autotest.graph.index.store import Index, cached_across_edits
from autotest.graph.settings_formats import Document, UnreadableSettings, read_properties, read_yaml, relaxed
from autotest.model.layout import Problem

# Placeholders can refer to each other, and double in size at each step.
_MAX_PLACEHOLDER_DEPTH = 10
_MAX_TEXT_LENGTH = 10_000

_BUILD_TOKEN = re.compile(r"@([\w.-]+)@")
_PROFILE_TERM = re.compile(r"(!?)\s*([\w.*-]+)")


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
    return _condition_holds(condition, active_profiles(_settings_of(index, module)))


def settings_problems(index: Index, module: str) -> list[Problem]:
    """Names the unreadable files among those that apply. A placeholder's default would otherwise pass for its value."""
    profiles = ("", *active_profiles(_settings_of(index, module)))
    files = [_read(index, path) for path in _paths_weakest_first(index, module) if profile_of(path) in profiles]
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


def _paths_weakest_first(index: Index, module: str) -> list[str]:
    """A module with settings of its own sees nothing of the applications that use it."""
    module_by_path = {path: index.files[path].module.name for path in index.paths(keys.SETTINGS)}
    if any(owner == module and "/application." in path for path, owner in module_by_path.items()):
        visible = (module, *index.layout.module(module).dependencies)
    else:
        visible = index.layout.related(module)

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
    paths = _paths_weakest_first(index, module)

    def documents_of(profile: str) -> list[Document]:
        return [each for path in paths if profile_of(path) == profile for each in _read(index, path).documents]

    documents = documents_of("")
    profiles = active_profiles(_merged(documents, []))
    for profile in profiles:
        documents += documents_of(profile)
    return _merged(documents, profiles)


def _merged(documents: list[Document], profiles: list[str]) -> Document:
    merged: Document = {}
    for document in documents:
        if document_applies(document, profiles):
            merged |= document
    return merged


def document_applies(document: Document, profiles: list[str]) -> bool:
    """Whether the document's own condition, if it has one, lets it count under these profiles."""
    condition = document.get("spring.config.activate.onprofile") or document.get("spring.profiles")
    return not condition or (bool(profiles) and _condition_holds(condition, profiles))


def _condition_holds(condition: str, profiles: list[str]) -> bool:
    """Reads a condition as alternatives, each of which needs all its terms. Parentheses are ignored."""

    def term_holds(negation: str, pattern: str) -> bool:
        is_active = any(fnmatchcase(profile, pattern) for profile in profiles)
        return not is_active if negation else is_active

    for alternative in re.split(r"[,|]", condition):
        if all(term_holds(*term) for term in _PROFILE_TERM.findall(alternative)):
            return True
    return False


def active_profiles(settings: Document) -> list[str]:
    def listed(name: str) -> list[str]:
        value = settings.get(relaxed(f"spring.profiles.{name}"), "")
        return re.findall(r"[^\s,]+", _resolve(value, settings))

    active = (listed("include") + listed("active")) or listed("default") or ["default"]
    return [each for profile in active for each in (profile, *listed(f"group.{profile}"))]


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
