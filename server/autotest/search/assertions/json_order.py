"""Finds the parts of a JSON body whose order differs between replays, and takes that order out of them."""

import json
from collections.abc import Sequence
from typing import Any

from autotest.search.assertions.json_paths import UnorderedList, columns


def without_chance_order(bodies: Sequence[Any]) -> list[Any]:
    """The same bodies, in which such an object has its members sorted, and such a list is an `UnorderedList`."""
    first = bodies[0]
    if all(isinstance(body, dict) for body in bodies):
        return _objects(bodies)
    if all(isinstance(body, list) and len(body) == len(first) for body in bodies) and first:
        if _is_shuffled(bodies):
            return [UnorderedList(body) for body in bodies]
        by_index = [without_chance_order(items) for items in zip(*bodies, strict=True)]
        return [list(items) for items in zip(*by_index, strict=True)]
    return list(bodies)


def _objects(bodies: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    shared = [key for key in bodies[0] if all(key in body for body in bodies)]
    is_shuffled = any([key for key in body if key in shared] != shared for body in bodies)
    members = {key: without_chance_order([body[key] for body in bodies]) for key in shared}
    return [
        {key: members[key][index] if key in members else body[key] for key in (sorted(body) if is_shuffled else body)}
        for index, body in enumerate(bodies)
    ]


def _is_shuffled(lists: Sequence[list[Any]]) -> bool:
    """Items that hold a changing value, such as a new id, are still known by any member that only moves."""
    by_list = [columns(items) for items in lists]
    shared = [path for path in by_list[0] if all(path in each for each in by_list)]
    return _only_order_differs(lists) or any(_only_order_differs([each[path] for each in by_list]) for path in shared)


def _only_order_differs(lists: Sequence[list[Any]]) -> bool:
    first, *others = [[json.dumps(item, sort_keys=True) for item in items] for items in lists]
    return all(sorted(other) == sorted(first) for other in others) and any(other != first for other in others)
