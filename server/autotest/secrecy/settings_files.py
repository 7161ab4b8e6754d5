"""Finds the settings files that a compiled module can read, and writes them again without their secrets."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from autotest.graph.settings_formats import (
    UnreadableSettings,
    is_document_separator,
    property_lines,
    split_property,
    yaml_roots,
    yaml_values,
)
from autotest.secrecy.made_up import Purpose
from autotest.secrecy.stand_ins import without_secrets
from autotest.system.redaction import MAX_CONFIGURATION_BYTES, is_message_bundle
from autotest.system.safe_files import write_file

_BOOTS_OWN = re.compile(r"(?:config/(?:[^/]+/)?)?(?:application|bootstrap)(?:-[^/]+)?\.(?:properties|ya?ml)")
_SUFFIXES = (".properties", ".yml", ".yaml")
_DOTENV = ".env"

Rewrite = Callable[[str, str], str]  # gives a new value for a key and its value


@dataclass(frozen=True, slots=True)
class SettingsFile:
    """A properties, YAML or `.env` file."""

    folder: Path  # of the class path, or the working folder
    name: str  # relative to `folder`, with forward slashes
    content: bytes

    @property
    def is_boots_own(self) -> bool:
        """Whether Boot reads it unasked, if its profile is active."""
        return _BOOTS_OWN.fullmatch(self.name) is not None

    @property
    def is_dotenv(self) -> bool:
        return Path(self.name).name.startswith(_DOTENV)

    def documents(self) -> list[dict[str, str]]:
        """The values by their keys as written. A file that cannot be parsed has none."""
        if self._is_yaml:
            return [{key: _text_of(node) for key, node in scalars} for _, scalars in self._yaml_documents()]
        documents: list[dict[str, str]] = [{}]
        for line in self._lines():
            if is_document_separator(line):
                documents.append({})
            else:
                key, value = self._split(line)
                documents[-1][key] = value
        return documents

    def scrubbed(self, purpose: Purpose) -> bytes | None:
        """The content with made-up secrets and no comments, or None if it has no secret."""

        def rewrite(key: str, value: str) -> str:
            return without_secrets(key, value, purpose)

        if all(rewrite(key, value) == value for document in self.documents() for key, value in document.items()):
            return None
        return self._rewritten_yaml(rewrite) if self._is_yaml else self._rewritten_properties(rewrite)

    @property
    def _is_yaml(self) -> bool:
        return self.name.endswith((".yml", ".yaml"))

    def _yaml_documents(self) -> list[tuple[yaml.Node, list[tuple[str, yaml.Node]]]]:
        try:
            roots = yaml_roots(self.content.decode("utf-8-sig", "replace"))
            return [(root, list(_scalars(root))) for root in roots]
        except UnreadableSettings:
            return []

    def _rewritten_yaml(self, rewrite: Rewrite) -> bytes:
        documents = self._yaml_documents()
        for _, scalars in documents:
            for key, node in scalars:
                value = rewrite(key, _text_of(node))
                if value != _text_of(node) and isinstance(node, yaml.ScalarNode):
                    node.value, node.tag, node.style = value, "tag:yaml.org,2002:str", '"'
        text: str = yaml.serialize_all([root for root, _ in documents], allow_unicode=True)
        return text.encode()

    def _lines(self) -> Iterator[str]:
        return property_lines(self.content.decode("latin-1").replace("\r\n", "\n"))

    def _split(self, line: str) -> tuple[str, str]:
        if not self.is_dotenv:
            return split_property(line)
        key, value = split_property(line.removeprefix("export "))
        return key, value.strip().strip("\"'")

    def _rewritten_properties(self, rewrite: Rewrite) -> bytes:
        lines = []
        for line in self._lines():
            key, value = self._split(line)
            new_value = rewrite(key, value)
            escaped = new_value.replace("\\", "\\\\").replace("\n", "\\n")
            lines.append(line if new_value == value else f"{escaped_key(key)}={escaped}")
        return "\n".join([*lines, ""]).encode("latin-1", "backslashreplace")


def escaped_key(key: str) -> str:
    """A key as a line of a properties file spells it."""
    return re.sub(r"[\\ :=]", r"\\\g<0>", key)


def on_class_path(folders: Sequence[Path]) -> list[SettingsFile]:
    """Boot's own files, and those that they or the code name. Of several with one name, the first hides the others."""
    files: dict[str, SettingsFile] = {}
    for folder in folders:
        for path in sorted(path for path in folder.rglob("*") if path.suffix in _SUFFIXES or path.name == _DOTENV):
            if not is_message_bundle(str(path.parent), path.name) and (file := _read(folder, path)):
                files.setdefault(file.name, file)
    unnamed = {name: Path(name).name.encode() for name, file in files.items() if not file.is_boots_own}
    for content in _places_that_name_files(folders, [file for file in files.values() if file.is_boots_own]):
        unnamed = {name: mention for name, mention in unnamed.items() if mention not in content}
        if not unnamed:
            break
    return [file for name, file in files.items() if name not in unnamed]


def in_working_folder(folder: Path, class_path_files: Sequence[SettingsFile]) -> list[SettingsFile]:
    """The files beside a module's build file that Boot reads, or that its settings import."""
    mentions = b"".join(file.content for file in class_path_files)
    files = []
    for pattern in ("*", "config/*", "config/*/*"):
        for path in sorted(folder.glob(pattern)):
            is_settings = path.suffix in _SUFFIXES or path.name.startswith(_DOTENV)
            file = _read(folder, path) if is_settings else None
            if file and (file.is_boots_own or file.name == _DOTENV or path.name.encode() in mentions):
                files.append(file)
    return files


def write_scrubbed(folders: Sequence[Path], target: Path, purpose: Purpose) -> None:
    """Fills a folder that comes before `folders` on a class path, and so hides their secrets."""
    for file in on_class_path(folders):
        if content := file.scrubbed(purpose):
            write_file(target, file.name, content)


def _places_that_name_files(folders: Sequence[Path], boots_own: Sequence[SettingsFile]) -> Iterator[bytes]:
    yield b"".join(file.content for file in boots_own)
    for folder in folders:
        yield from (path.read_bytes() for path in folder.rglob("*.class"))


def _read(folder: Path, path: Path) -> SettingsFile | None:
    if not path.is_file() or path.stat().st_size > MAX_CONFIGURATION_BYTES:
        return None
    return SettingsFile(folder, path.relative_to(folder).as_posix(), path.read_bytes())


def _scalars(root: yaml.Node) -> Iterator[tuple[str, yaml.Node]]:
    for key, node in yaml_values(root):
        if isinstance(node, yaml.ScalarNode):
            yield key.replace(".[", "["), node  # as Spring joins a map's key in brackets


def _text_of(node: yaml.Node) -> str:
    return "" if node.tag.endswith(":null") else str(node.value)
