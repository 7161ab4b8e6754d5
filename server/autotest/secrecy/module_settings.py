"""A module's settings as its tests will see them, and the values that free a test from secrets and variables."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from autotest.graph.settings import active_profiles, document_applies, profile_of
from autotest.graph.settings_formats import relaxed
from autotest.model.module_build import ModuleBuild
from autotest.secrecy.key_pairs import is_private_key, is_public_key, key_like
from autotest.secrecy.made_up import Purpose, made_up_secret
from autotest.secrecy.settings_files import SettingsFile, in_working_folder, on_class_path
from autotest.secrecy.stand_ins import (
    Placeholder,
    awaits_secret,
    placeholders,
    with_placeholders_replaced,
    without_secrets,
)
from autotest.system.secret_rules import SHORTEST_BARE_KEY, names_secret, passwords_in_urls

# What the JVM and Spring supply by themselves.
_BUILT_IN = ("random.", "java.", "user.", "os.", "file.", "path.", "line.", "local.", "spring.application.")
_MAX_NESTING = 10

Example = Callable[[str, str], str]  # gives a value for a key that awaits the named variable, which is no secret


@dataclass(frozen=True, slots=True)
class ModuleSettings:
    """The settings files of one module."""

    class_path_files: Sequence[SettingsFile]
    working_files: Sequence[SettingsFile] = ()

    @classmethod
    def of(cls, build: ModuleBuild) -> Self:
        files = on_class_path([build.test_class_folder, *build.class_folders])
        return cls(files, in_working_folder(build.directory, files))

    def effective(self, profiles: Sequence[str]) -> "EffectiveSettings":
        """The values under these profiles, or else under those that the files activate. `.env` is one machine's."""
        files = [*sorted(self.class_path_files, key=_precedence), *sorted(self.working_files, key=_precedence)]
        documents = [
            (profile_of(file.name) if file.is_boots_own else "", document)
            for file in files
            if not file.is_dotenv
            for document in file.documents()
        ]
        unconditional = _merged(documents, [])
        by_relaxed_name = {relaxed(key): value for key, value in unconditional.items()}
        for key, value in unconditional.items():
            if key.startswith("spring.profiles.") and key.endswith("]"):
                name = relaxed(key.rpartition("[")[0])
                by_relaxed_name[name] = f"{by_relaxed_name.get(name, '')},{value}"
        if profiles:
            by_relaxed_name["spring.profiles.active"] = ",".join(profiles)
        active = active_profiles(by_relaxed_name)
        return EffectiveSettings(_merged(documents, active), active)

    def decoys(self, files: Iterable[SettingsFile]) -> dict[str, str]:
        """What the search sees in the place of these files' secrets, by key."""
        entries = [entry for file in files for document in file.documents() for entry in document.items()]
        scrubbed = ((key, value, without_secrets(key, value, Purpose.SEARCH)) for key, value in entries)
        return {key: decoy for key, value, decoy in scrubbed if decoy != value}

    def decoy_secrets(self) -> list[str]:
        """The decoys of all files without the placeholders and URLs around them, if they are long enough to know."""
        secrets = []
        pending = list(self.decoys([*self.class_path_files, *self.working_files]).values())
        for text in pending:  # grows while it is read
            defaults = [placeholder.default or "" for placeholder in placeholders(text)]
            pending += defaults if text.startswith("${") and len(defaults) == 1 else []
            secrets += passwords_in_urls(text) or [text]
        return [secret for secret in secrets if len(secret) >= SHORTEST_BARE_KEY and "${" not in secret]


class EffectiveSettings:
    """The values that hold under some profiles, by their keys as written."""

    def __init__(self, values: Mapping[str, str], profiles: Sequence[str] = ()) -> None:
        self.values = values
        self.profiles = profiles
        self._keys = {relaxed(key): key for key in values}
        self._has_private_key = any(map(is_private_key, values.values()))

    def needs_stand_in(self, key: str) -> bool:
        return self._stand_in(key, self.values[key], lambda _key, _name: "") != self.values[key]

    def stand_ins(self, keys: Iterable[str], read: Iterable[Placeholder], example: Example) -> dict[str, str]:
        """The properties to set in a test that reads these `keys` of the files, and the placeholders in `read`."""
        properties: dict[str, str] = {}
        pending = [*(Placeholder(key, None, 0, 0) for key in keys), *read]
        seen: set[str] = set()
        for placeholder in pending:  # grows while it is read
            key = self._keys.get(relaxed(placeholder.name))
            if key is None:
                properties |= self._for_unset(placeholder, example)
                pending += placeholders(placeholder.default or "")
            elif key not in seen:
                seen.add(key)
                value = self._stand_in(key, self.values[key], example)
                pending += placeholders(value)
                if value != self.values[key]:
                    properties[key] = value
                    pending += [Placeholder(each, None, 0, 0) for each in self._same_list(key)]
        # Spring takes a list from one source only.
        for key in list(properties):
            properties = {each: self.values[each] for each in self._same_list(key)} | properties
        return properties

    def _same_list(self, key: str) -> Collection[str]:
        start = _list_of(key)
        return [each for each in self.values if _list_of(each) == start] if start else ()

    def _for_unset(self, placeholder: Placeholder, example: Example) -> dict[str, str]:
        """For a placeholder in the code that no file answers."""
        name, default = placeholder.name, placeholder.default
        if name.startswith(_BUILT_IN) or "${" in name or (default or "").startswith("#{"):
            return {}
        has_secret = without_secrets(name, default, Purpose.TESTS) != default if default else names_secret(name)
        if not has_secret and not placeholder.looks_like_variable:
            return {}
        written = f"${{{name}}}" if default is None else f"${{{name}:{default}}}"
        return {name: self._stand_in(name, written, example)}

    def _stand_in(self, key: str, value: str, example: Example) -> str:
        if self._has_private_key and is_public_key(value):
            return key_like(value, Purpose.TESTS)
        return self._without_variables(key, without_secrets(key, value, Purpose.TESTS), example, _MAX_NESTING)

    def _without_variables(self, key: str, value: str, example: Example, depth: int) -> str:
        def pinned(placeholder: Placeholder) -> str:
            name = placeholder.name
            is_other_setting = self._keys.get(relaxed(name), key) != key
            if is_other_setting or name.startswith(_BUILT_IN) or not depth:
                return value[placeholder.start : placeholder.end]
            if placeholder.default:
                return self._without_variables(key, placeholder.default, example, depth - 1)
            if awaits_secret(key, placeholder):
                return made_up_secret(key if names_secret(key) else name, "", Purpose.TESTS)
            is_whole_value = placeholder.end - placeholder.start == len(value)
            return "" if placeholder.default == "" else example(key if is_whole_value else "", name)

        return with_placeholders_replaced(value, pinned)


def _precedence(file: SettingsFile) -> tuple[bool, bool, bool, bool]:
    name = file.name
    return file.is_boots_own, "application" in name, name.startswith("config/"), name.endswith(".properties")


def _list_of(key: str) -> str:
    """The name of the outermost list that the key is in, or nothing."""
    name, bracket, rest = key.partition("[")
    return relaxed(name) if bracket and rest[:1].isdigit() else ""


def _merged(documents: Sequence[tuple[str, Mapping[str, str]]], profiles: list[str]) -> dict[str, str]:
    """Each document comes with the profile in its file's name."""
    merged: dict[str, str] = {}
    for wanted in ("", *profiles):
        for profile, document in documents:
            names = {relaxed(key).removesuffix("[0]"): value for key, value in document.items()}
            if profile == wanted and document_applies(names, profiles):
                replaced = {_list_of(key) or relaxed(key) for key in document}
                merged = {
                    key: value for key, value in merged.items() if (_list_of(key) or relaxed(key)) not in replaced
                }
                merged |= document
    return merged
