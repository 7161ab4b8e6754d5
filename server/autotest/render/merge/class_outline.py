"""Cuts a Java or Kotlin file into a `ClassOutline`. The text alone tells the language."""

import re
from functools import lru_cache

from autotest.java.syntax import parse
from autotest.render.merge.cutting import encoded
from autotest.render.merge.java_outline import java_outline
from autotest.render.merge.kotlin_outline import kotlin_outline
from autotest.render.merge.members import ClassOutline, NotJava
from autotest.render.source_style import COMMENT_OR_LITERAL

__all__ = ["NotJava", "is_kotlin", "read_outline"]

_PACKAGE_OR_IMPORT = re.compile(r"^\ufeff?[ \t]*(?:package|import)[ \t][^;\n]*(;?)", re.MULTILINE)
_FUNCTION = re.compile(r"\bfun\s+(?:<|`|[\w.]+[(<])|\blateinit\s+var\b")
_DECLARATION = re.compile(r"\b(?:fun|val|var|object)\s+[\w<`]")


@lru_cache(maxsize=8)  # callers ask about one file line by line
def read_outline(text: str) -> ClassOutline:
    """Outlines the file's test class, or else its longest top-level class. Raises `NotJava`."""
    return kotlin_outline(encoded(text)) if is_kotlin(text) else java_outline(encoded(text))


@lru_cache(maxsize=8)
def is_kotlin(text: str) -> bool:
    """Kotlin needs no semicolons. It allows them, so a file that has some is Kotlin if it cannot be Java."""
    semicolons = _PACKAGE_OR_IMPORT.findall(text)
    if semicolons and not any(semicolons):
        return True
    sign = _FUNCTION if semicolons else _DECLARATION
    if not sign.search(text) or not sign.search(COMMENT_OR_LITERAL.sub('""', text)):
        return False
    return parse(encoded(text)).root_node.has_error
