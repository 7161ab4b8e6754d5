"""What the compiler reads of a Kotlin file: all but its comments, its indentation and its empty lines."""

import re

from autotest.kotlin.lexing import end_of_quoted

_QUOTED_OR_WORD = re.compile(rb"""(?P<quoted>//|/\*|\$*"|['`])|\n|[\w\x80-\xff]+|\S""")
_LINE_BREAK = b"\n"


def read_tokens(source: bytes) -> list[tuple[int, bytes]] | None:
    """Each token with its line. None where a comment or a string is left open.

    A line break can end a statement, and a space can part two operators, so both count.
    """
    tokens: list[tuple[int, bytes]] = []
    line, at, gap = 1, 0, b""
    while found := _QUOTED_OR_WORD.search(source, at):
        end = end_of_quoted(source, found.start()) if found["quoted"] else found.end()
        if end is None:
            return None
        text = source[found.start() : end]
        gap = gap or b" " * (found.start() > at)
        if text == _LINE_BREAK:
            gap = _LINE_BREAK
        elif text.startswith((b"//", b"/*")):
            gap = gap or b" "
        else:
            tokens.append((line, gap + text if tokens else text))
            gap = b""
        line += text.count(_LINE_BREAK)
        at = end
    return tokens
