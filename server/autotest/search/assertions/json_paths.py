"""The values in a JSON body that a test can check, each with its JSON path."""

import re
from collections.abc import Iterator
from typing import Any

_UNSAFE_IN_PATH = re.compile(r"['%\\]")  # Spring takes a path for a format string, and a quote would end the key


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
        if value:
            yield from json_values(value[0], f"{path}[0]")
        if len(value) > 1:
            yield from list(json_values(value[1], f"{path}[1]"))[:1]
    elif value is not None:
        yield path, value


def member_path(path: str, key: str) -> str:
    """The path of a member of the object at `path`."""
    return f"{path}.{key}" if key.isidentifier() else f"{path}['{key}']"


def lacks_member(body: Any, path: str) -> bool:
    """Whether an object that is there lacks this member. The size of a list already says what a list lacks."""
    parent = path.rpartition(".")[0]
    present = [each for each, _ in json_values(body)]
    has_parent = any(each.startswith(parent + ".") for each in present)
    return has_parent and not any(each.startswith(path) for each in present)
