"""What the compiler reads of a Java file: all but its comments and its layout."""

from collections.abc import Iterator

from tree_sitter import TreeCursor

from autotest.java.syntax import parse

_WHOLE = ("string_literal", "character_literal")  # white space in them counts
_UNICODE_ESCAPE = b"\\u"  # can end a comment, since the compiler replaces it first


def read_tokens(source: bytes) -> list[tuple[int, bytes]] | None:
    """Each token with its line. None where it is not certain what the compiler reads."""
    root = parse(source).root_node
    if root.has_error:
        return None
    tokens = []
    for kind, line, text in _leaves(source, root.walk()):
        if not kind.endswith("comment"):
            tokens.append((line, text))
        elif _UNICODE_ESCAPE in text:
            return None
    return tokens


def _leaves(source: bytes, cursor: TreeCursor) -> Iterator[tuple[str, int, bytes]]:
    while node := cursor.node:
        if node.type not in _WHOLE and cursor.goto_first_child():
            continue
        yield node.type, node.start_point[0] + 1, source[node.start_byte : node.end_byte]
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
