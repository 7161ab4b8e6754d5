"""The values in a JSON body that a test can check, each with its JSON path."""

import re
from collections.abc import Iterator
from typing import Any

_UNSAFE_IN_PATH = re.compile(r"['%\\]")  # Spring takes a path for a format string, and a quote would end the key


class UnorderedList(list[Any]):
    """A JSON array whose order means nothing, so that no path may name an item by its index."""


def json_values(value: Any, path: str = "$") -> Iterator[tuple[str, Any]]:
    """Yields the scalars, and each list for the sake of its size.

    Of a list it yields the whole first entry, and one value of the second, which is enough to show their order.
    """
    if isinstance(value, dict):
        for key, member in value.items():
            if not _UNSAFE_IN_PATH.search(key):
                yield from json_values(member, member_path(path, key))
    elif isinstance(value, list):
        yield path, value
        if isinstance(value, UnorderedList):
            return
        if value:
            yield from json_values(value[0], f"{path}[0]")
        if len(value) > 1:
            yield from list(json_values(value[1], f"{path}[1]"))[:1]
    elif value is not None:
        yield path, value


def json_objects(value: Any, path: str = "$") -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields each object, outermost first. Of a list it takes the first entry."""
    if isinstance(value, dict):
        yield path, value
        for key, member in value.items():
            if not _UNSAFE_IN_PATH.search(key):
                yield from json_objects(member, member_path(path, key))
    elif isinstance(value, list) and value and not isinstance(value, UnorderedList):
        yield from json_objects(value[0], f"{path}[0]")


def columns(items: list[Any]) -> dict[str, list[Any]]:
    """The values that all items have, by the rest of their path after the list's: none if the items are scalars."""
    if not all(isinstance(item, dict) for item in items):
        return {"": items} if all(isinstance(item, str | int | float) for item in items) else {}
    rows = [dict(_scalar_members(item, "[*]")) for item in items]
    return {path: [row[path] for row in rows] for path in rows[0] if all(path in row for row in rows)}


def _scalar_members(value: dict[str, Any], path: str) -> Iterator[tuple[str, Any]]:
    for key, member in sorted(value.items()):
        if key.isidentifier() and isinstance(member, dict):
            yield from _scalar_members(member, member_path(path, key))
        elif key.isidentifier() and isinstance(member, str | int | float):
            yield member_path(path, key), member


def member_path(path: str, key: str) -> str:
    """The path of a member of the object at `path`."""
    return f"{path}.{key}" if key.isidentifier() else f"{path}['{key}']"


def lacking_member(body: Any, path: str) -> str:
    """The first member on this path that an object lacks, if any. The size of a list already says what a list lacks."""
    present = [each for each, _ in (*json_values(body), *json_objects(body))]

    def has(start: str) -> bool:
        return any(each == start or each.startswith((f"{start}.", f"{start}[")) for each in present)

    parts = path.split(".")
    starts = (".".join(parts[:end]) for end in range(2, len(parts) + 1))
    lacking = next((each for each in starts if not has(each)), "")
    return lacking if has(lacking.rpartition(".")[0]) and not lacking.endswith("]") else ""
