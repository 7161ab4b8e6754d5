"""A request's JSON body as a tree, also where the test fills some of its values in when it runs."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autotest.model.expressions import Expression, filled_in
from autotest.render.junit.java_text import NO_QUOTES, json_text, parsed_json
from autotest.render.junit.method_body import split_chain
from autotest.search.assertions.json_paths import member_path


@dataclass(frozen=True, slots=True)
class Filled:
    """A value that is worked out when the test runs. Its expression gives a text."""

    value: Expression
    is_number: bool = False  # JSON spells it without quotes


def tree_of(content: Expression) -> Any:
    """The object or the list that the expression spells, or else None."""
    text, calls = split_chain(content)
    if not isinstance(text, str) or any(call.name != "replace" for call in calls):
        return None
    values = {str(call.arguments[0]): call.arguments[1] for call in calls}

    def filled(path: str, leaf: Any) -> Any:
        if not isinstance(leaf, str) or not any(placeholder in leaf for placeholder in values):
            return leaf
        return Filled(filled_in(leaf.removeprefix(NO_QUOTES), values), leaf.startswith(NO_QUOTES))

    parsed = parsed_json(text)
    return with_leaves(parsed, filled) if isinstance(parsed, dict | list) else None


def expression_of(tree: Any) -> Expression:
    """The reverse of `tree_of`."""
    values: dict[str, Expression] = {}

    def placeholder(path: str, leaf: Any) -> Any:
        if not isinstance(leaf, Filled):
            return leaf
        name = f"<{name_at(path)}>"
        name = f"<{name_at(path)}{len(values) + 1}>" if name in values else name
        values[name] = leaf.value
        return NO_QUOTES + name if leaf.is_number else name

    text = json_text(with_leaves(tree, placeholder))
    return filled_in(text, values)


def with_leaves(tree: Any, change: Callable[[str, Any], Any], path: str = "") -> Any:
    """The tree with each scalar changed. The function also gets its path, as `json_changes` spells it."""
    if isinstance(tree, dict):
        return {key: with_leaves(member, change, member_path(path, key)) for key, member in tree.items()}
    if isinstance(tree, list):
        return [with_leaves(item, change, f"{path}[{index}]") for index, item in enumerate(tree)]
    return change(path, tree)


def leaves_of(tree: Any) -> list[tuple[str, Any]]:
    """Each scalar with its path."""
    found: list[tuple[str, Any]] = []
    with_leaves(tree, lambda path, leaf: found.append((path, leaf)))
    return found


def name_at(path: str) -> str:
    """The last key of a path, as far as a variable can be called so."""
    words = re.findall(r"[A-Za-z_]\w*", path, flags=re.ASCII)
    return words[-1] if words else "value"


def spliced(leaf: Any, is_number: bool) -> Expression:
    """The text that gives this value when it takes a placeholder's place, or None if no text does."""
    if isinstance(leaf, Filled):
        return leaf.value if leaf.is_number == is_number else None
    if is_number:
        return str(leaf) if type(leaf) is int else None
    return leaf if isinstance(leaf, str) and json.dumps(leaf, ensure_ascii=False) == f'"{leaf}"' else None
