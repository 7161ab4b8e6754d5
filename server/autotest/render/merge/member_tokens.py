"""What a stretch of Java says, apart from its layout, and which names it needs from around it."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from autotest.java.syntax import text_of

_COMMENT_LAYOUT = re.compile(r"[\s*/]+|</?p>")
_JAVADOC_REFERENCE = re.compile(r"@(?:link|linkplain|see|throws|value)[\s*]+([\w$]+)")
_NAME_IN_QUOTES = re.compile(r'"([\w$]+)"')
_DECLARATIONS = frozenset({"variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"})


@dataclass(frozen=True, slots=True)
class Uses:
    """Simple names. When in doubt a name counts as used: a spare import is harmless and a missing one is not."""

    calls: frozenset[str]
    names: frozenset[str]  # variables and types
    variables: frozenset[str]  # those declared here


def read_tokens(nodes: Sequence[Node], class_name: str = "") -> tuple[str, Uses]:
    """The tokens, one a line. Comments count, since a note added to a test is an edit, but not how they wrap."""
    tokens: list[str] = []
    calls: set[str] = set()
    names: set[str] = set()
    variables: set[str] = set()
    for node, parent_type, field in _leaves(nodes):
        text = text_of(node)
        kind = node.type
        if kind.endswith("comment"):
            names.update(_JAVADOC_REFERENCE.findall(text))
            _add_comment(tokens, text)
            continue
        if kind == "string_literal":
            if parent_type == "annotation_argument_list":  # as in @MethodSource("orders")
                calls.update(_NAME_IN_QUOTES.findall(text))
            _add_string(tokens, text)
            continue
        if kind.endswith("identifier") and _is_unqualified(tokens, class_name):
            if field == "name" and parent_type in _DECLARATIONS:
                variables.add(text)
            elif (field == "name" and parent_type == "method_invocation") or tokens[-1:] == ["::"]:
                calls.add(text)
            elif field != "key" and not (field == "name" and parent_type.endswith("_declaration")):
                names.add(text)
        tokens.append(text)
    return "\n".join(tokens), Uses(frozenset(calls), frozenset(names), frozenset(variables))


def _leaves(nodes: Sequence[Node]) -> Iterator[tuple[Node, str, str | None]]:
    # Not recursive: a chain of calls is as deep as it is long.
    stack: list[tuple[Node, str, str | None]] = [(node, "", None) for node in reversed(nodes)]
    while stack:
        entry = stack.pop()
        node = entry[0]
        if node.child_count == 0 or node.type == "string_literal":
            yield entry
        else:
            children = [(child, node.type, node.field_name_for_child(i)) for i, child in enumerate(node.children)]
            stack.extend(reversed(children))


def _is_unqualified(before: list[str], class_name: str) -> bool:
    return len(before) < 2 or before[-1] not in (".", "::") or before[-2] in ("this", class_name)


def _add_comment(tokens: list[str], text: str) -> None:
    words = _COMMENT_LAYOUT.sub("", text)
    if tokens and tokens[-1].startswith("//"):
        tokens[-1] += words
    else:
        tokens.append("//" + words)


def _add_string(tokens: list[str], text: str) -> None:
    if text.startswith('"""'):
        lines = [line.rstrip() for line in text.split("\n")[1:]]
        tokens.append('"""' + textwrap.dedent("\n".join(lines)))
    elif len(tokens) > 1 and tokens[-1] == "+" and tokens[-2].startswith('"') and not tokens[-2].startswith('"""'):
        # Formatters break a long literal into a sum of short ones.
        tokens[-2:] = [tokens[-2][:-1] + text[1:]]
    else:
        tokens.append(text)
