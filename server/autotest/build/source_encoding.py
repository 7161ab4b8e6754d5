"""Saves Java source in a module's encoding."""

import re

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def encode_source(text: str, encoding: str) -> bytes:
    """Encodes Java source, with Unicode escapes for the characters that `encoding` cannot hold."""
    return _NOT_ASCII.sub(lambda match: _escape_if_needed(match[0], encoding), text).encode(encoding)


def _escape_if_needed(character: str, encoding: str) -> str:
    # Encoding without an error is not enough: Shift JIS saves a yen sign as a backslash.
    if character.encode(encoding, "ignore").decode(encoding, "ignore") == character:
        return character
    utf16_units = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return "".join(f"\\u{unit}" for unit in utf16_units)
