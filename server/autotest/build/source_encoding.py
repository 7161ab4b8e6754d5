"""Saves Java source in a module's encoding."""

import re

from autotest.graph.languages import is_kotlin

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def file_encoding(file: str, module_encoding: str) -> str:
    """Kotlin's compiler reads UTF-8, whatever the build says."""
    return "utf-8" if is_kotlin(file) else module_encoding


def encode_source(text: str, encoding: str) -> bytes:
    """Encodes Java source, with Unicode escapes for the characters that `encoding` cannot hold."""
    return _NOT_ASCII.sub(lambda match: _escape_if_needed(match[0], encoding), text).encode(encoding)


def _escape_if_needed(character: str, encoding: str) -> str:
    # Encoding without an error is not enough: Shift JIS saves a yen sign as a backslash.
    if character.encode(encoding, "ignore").decode(encoding, "ignore") == character:
        return character
    utf16_units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in utf16_units)
