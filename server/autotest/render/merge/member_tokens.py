"""Reads Java as tokens that no formatter changes, and finds the names that it needs from around it.

The record in users' files stores hashes of these tokens. Changing their form would make every test look edited.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from autotest.java.syntax import text_of

_COMMENT_LAYOUT = re.compile(r"[\s*/]+|</?p>")
_JAVADOC_REFERENCE = re.compile(r"@(?:link|linkplain|see|throws|value)[\s*]+([\w$]+)")
_NAME_IN_QUOTES = re.compile(r'"([\w$]+)"')
_VARIABLE_DECLARATIONS = frozenset({"variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"})


@dataclass(frozen=True, slots=True)
class UsedNames:
    """The simple names that some code uses.

    When in doubt a name counts as used: a spare import is harmless and a missing one is not.
    """

    calls: frozenset[str]  # methods
    names: frozenset[str]  # variables and types
    variables: frozenset[str]  # those that the code itself declares
    qualified: frozenset[str] = frozenset()  # in Kotlin, those after a dot: each may be an extension


class _Leaf(NamedTuple):
    """A token of the syntax tree, and its place in its parent."""

    node: Node
    parent_type: str
    field: str | None


def read_tokens(nodes: Sequence[Node], class_name: str = "") -> tuple[str, UsedNames]:
    """The tokens of the nodes, one a line, and the names that they use.

    Comments count, since a note added to a test is an edit, but not how they wrap.
    """
    tokens: list[str] = []
    calls: set[str] = set()
    names: set[str] = set()
    variables: set[str] = set()
    for leaf in _leaves(nodes):
        text = text_of(leaf.node)
        kind = leaf.node.type
        if kind.endswith("comment"):
            names.update(_JAVADOC_REFERENCE.findall(text))
            add_comment(tokens, text)
            continue
        if kind == "string_literal":
            if leaf.parent_type == "annotation_argument_list":  # as in @MethodSource("orders")
                calls.update(_NAME_IN_QUOTES.findall(text))
            add_string(tokens, text)
            continue
        if kind.endswith("identifier") and _is_unqualified(tokens, class_name):
            name_of = leaf.parent_type if leaf.field == "name" else ""
            is_annotation_attribute = leaf.field == "key"
            if name_of in _VARIABLE_DECLARATIONS:
                variables.add(text)
            elif name_of == "method_invocation" or tokens[-1:] == ["::"]:
                calls.add(text)
            elif not is_annotation_attribute and not name_of.endswith("_declaration"):
                names.add(text)
        tokens.append(text)
    return "\n".join(tokens), UsedNames(frozenset(calls), frozenset(names), frozenset(variables))


def _leaves(nodes: Sequence[Node]) -> Iterator[_Leaf]:
    # Not recursive: a chain of calls is as deep as it is long.
    stack = [_Leaf(node, "", None) for node in reversed(nodes)]
    while stack:
        entry = stack.pop()
        node = entry.node
        if node.child_count == 0 or node.type == "string_literal":
            yield entry
        else:
            children = [_Leaf(child, node.type, node.field_name_for_child(i)) for i, child in enumerate(node.children)]
            stack.extend(reversed(children))


def _is_unqualified(before: list[str], class_name: str) -> bool:
    """Whether the identifier after these tokens can name a member of this class, or an import."""
    return len(before) < 2 or before[-1] not in (".", "::") or before[-2] in ("this", class_name)


def add_comment(tokens: list[str], text: str) -> None:
    words = _COMMENT_LAYOUT.sub("", text)
    if tokens and tokens[-1].startswith("//"):
        tokens[-1] += words
    else:
        tokens.append("//" + words)


def add_string(tokens: list[str], text: str) -> None:
    if text.startswith('"""'):
        lines = [line.rstrip() for line in text.split("\n")[1:]]
        tokens.append('"""' + textwrap.dedent("\n".join(lines)))
    elif len(tokens) > 1 and tokens[-1] == "+" and _is_plain_string(tokens[-2]):
        # Formatters break a long literal into a sum of short ones.
        tokens[-2:] = [tokens[-2][:-1] + text[1:]]
    else:
        tokens.append(text)


def _is_plain_string(token: str) -> bool:
    return token.startswith('"') and not token.startswith('"""')
