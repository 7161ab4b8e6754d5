"""Spring's application.properties and application.yml, as far as placeholders need them."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase

from autotest.graph.index.store import Index, lasting
from autotest.graph.settings_formats import Document, UnreadableSettings, read_properties, read_yaml, relaxed
from autotest.model.layout import Problem

_MAX_LENGTH = 10_000
_BUILD_TOKEN = re.compile(r"@([\w.-]+)@")


def resolve_placeholders(index: Index, module: str, text: str) -> str:
    """Fills in `${name}` and `${name:default}`. One without a value stays as it is."""
    return _resolve(text, _settings(index, module), ()) if "${" in text else text


def setting(index: Index, module: str, name: str) -> str | None:
    settings = _settings(index, module)
    value = settings.get(relaxed(name))
    return None if value is None else _resolve(value, settings, ())


def is_profile_active(index: Index, module: str, condition: str) -> bool:
    return _holds(condition, _active_profiles(_settings(index, module)))


def settings_problems(index: Index, module: str) -> list[Problem]:
    """Of the files that count with the active profiles. A placeholder's default would otherwise pass for its value."""
    profiles = ("", *_active_profiles(_settings(index, module)))
    paths = (path for path in _files(index, module) if _profile_of(path) in profiles)
    return [problem for path in paths if (problem := _read(index, path)[1])]


def _resolve(text: str, settings: Mapping[str, str], resolving: tuple[str, ...]) -> str:
    result, position = "", 0
    while (start := text.find("${", position)) >= 0 and len(resolving) < 10 and len(result) < _MAX_LENGTH:
        end, depth = start + 2, 1
        while end < len(text) and depth:
            depth += {"{": 1, "}": -1}.get(text[end], 0)
            end += 1
        if depth:
            break
        name, colon, default = text[start + 2 : end - 1].partition(":")
        name = relaxed(_resolve(name, settings, (*resolving, "")))
        value = None if name in resolving else settings.get(name, default if colon else None)
        result += text[position:start]
        result += text[start:end] if value is None else _resolve(value, settings, (*resolving, name))
        position = end
    return result + text[position:]


def _files(index: Index, module: str) -> list[str]:
    """Weakest first. A module with settings of its own sees nothing of the applications that use it."""
    paths = index.paths("settings")
    is_application = any(index.files[path].module.name == module and "/application." in path for path in paths)
    visible = (module, *index.layout.module(module).dependencies) if is_application else index.layout.related(module)

    def strength(path: str) -> tuple[int, bool, bool, bool]:
        folder, _, name = path.rpartition("/")
        rank = -visible.index(index.files[path].module.name)
        return rank, name.startswith("application"), folder.endswith("/config"), name.endswith(".properties")

    return sorted((path for path in paths if index.files[path].module.name in visible), key=strength)


def _profile_of(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].partition("-")[2]


@lasting
def _settings(index: Index, module: str) -> Document:
    paths = _files(index, module)
    common = [document for path in paths if not _profile_of(path) for document in _read(index, path)[0]]
    profiles = _active_profiles(_merged(common, []))
    specific = [
        each for name in profiles for path in paths if _profile_of(path) == name for each in _read(index, path)[0]
    ]
    return _merged(common + specific, profiles)


def _merged(documents: list[Document], profiles: list[str]) -> Document:
    merged: Document = {}
    for document in documents:
        condition = document.get("spring.config.activate.onprofile") or document.get("spring.profiles")
        if not condition or (profiles and _holds(condition, profiles)):
            merged |= document
    return merged


def _holds(condition: str, profiles: list[str]) -> bool:
    options = [re.findall(r"(!?)\s*([\w.*-]+)", option) for option in re.split(r"[,|]", condition)]
    return any(
        all(any(fnmatchcase(profile, name) for profile in profiles) != bool(negated) for negated, name in option)
        for option in options
    )


def _active_profiles(settings: Document) -> list[str]:
    def listed(name: str) -> list[str]:
        return re.findall(r"[^\s,]+", _resolve(settings.get(relaxed(f"spring.profiles.{name}"), ""), settings, ()))

    active = listed("include") + listed("active") or listed("default") or ["default"]
    return [each for profile in active for each in (profile, *listed(f"group.{profile}"))]


@lasting
def _read(index: Index, path: str) -> tuple[list[Document], Problem | None]:
    file = index.files[path]
    text = index.text_of(file).decode("utf-8", "replace").replace("\r\n", "\n")
    # Maven fills in @name@ before Spring reads the file; left as it is, it would not even be YAML.
    text = _BUILD_TOKEN.sub(lambda match: file.module.properties.get(match[1], f"${{{match[1]}}}"), text)
    try:
        return read_properties(text) if path.endswith(".properties") else read_yaml(text), None
    except UnreadableSettings as error:
        message, remedy = f"The settings were not read: {error}.", "Repair the file; paths may depend on it."
        return [], Problem("unreadable-settings", message, remedy, path, error.line)
