"""Reads the version catalog that a build has by convention."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

CATALOG_FILE = "gradle/libs.versions.toml"


class Catalog:
    """A catalog that cannot be parsed is empty; Gradle says what is wrong with it."""

    def __init__(self, content: bytes | None) -> None:
        try:
            self._document = tomllib.loads((content or b"").decode("utf-8-sig", "replace"))
        except (tomllib.TOMLDecodeError, RecursionError):
            self._document = {}

    @property
    def libraries(self) -> dict[str, str]:
        """Each library's `group:artifact`, by its accessor, such as `libs.spring.test`."""
        return {accessor_of(alias): name for alias, name, _ in self._entries("libraries")}

    def version_of(self, name: str) -> str:
        """Returns the version of a plugin's id or a library's `group:artifact`, if the catalog gives one."""
        entries = (*self._entries("plugins"), *self._entries("libraries"))
        return next((version for _, each, version in entries if each == name and version), "")

    def _entries(self, table: str) -> Iterator[tuple[str, str, str]]:
        for alias, entry in self._table(table).items():
            if isinstance(entry, str):
                parts = entry.split(":")
                length = 1 if table == "plugins" else 2
                yield alias, ":".join(parts[:length]), "".join(parts[length:])
            elif isinstance(entry, dict):
                name = entry.get("id") or entry.get("module") or f"{entry.get('group')}:{entry.get('name')}"
                version = entry.get("version")
                if isinstance(version, dict):
                    version = self._table("versions").get(str(version.get("ref")))
                yield alias, str(name), version if isinstance(version, str) else ""

    def _table(self, name: str) -> dict[str, Any]:
        table = self._document.get(name)
        return table if isinstance(table, dict) else {}


def accessor_of(alias: str) -> str:
    return f"libs.{re.sub(r'[-_]', '.', alias)}"
