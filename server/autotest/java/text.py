"""Decodes Java source files, and the escapes in Java's literals."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_ESCAPE = re.compile(r"\\(u+[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "s": " ", "\n": ""}


def decode(data: bytes, declared: str = "utf-8") -> tuple[str, str]:
    """The text and the codec that read it: that of a byte-order mark, else the declared one. Nothing is guessed."""
    codec = next((codec for mark, codec in _MARKS if data.startswith(mark)), declared)
    return data.decode(codec, "replace"), codec


def encode_losslessly(text: str, declared: str) -> bytes:
    """Bytes from which `decode` gets the text back: in the declared codec if that holds it, else marked UTF-8."""
    data = text.encode(declared, "replace")
    return data if decode(data, declared)[0] == text else text.encode("utf-8-sig", "replace")


def to_utf8(data: bytes, declared: str = "utf-8") -> bytes:
    """What the parser reads: UTF-8 with no byte-order mark, in which every line ends in a line feed."""
    if not data.isascii():
        data = decode(data, declared)[0].encode("utf-8", "replace")
    return _LONE_RETURN.sub(b"\n", data) if b"\r" in data else data


def string_value(literal: str) -> str:
    """The value of a string, character or text block literal, given with its quotes."""
    if not literal.startswith('"""'):
        return unescape(literal[1:-1])
    lines = literal[3:-3].replace("\r\n", "\n").split("\n")[1:] or [""]
    margin = min(len(line) - len(line.lstrip()) for line in [*filter(str.strip, lines), lines[-1]])
    return unescape("\n".join(line[margin:].rstrip() for line in lines))


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    return join_surrogates(_ESCAPE.sub(_character, text))


def join_surrogates(text: str) -> str:
    """Turns each UTF-16 surrogate pair into one character, and replaces a half that stands alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(match: re.Match[str]) -> str:
    escape = match[1]
    if escape[0] == "u" and len(escape) > 1:
        return chr(int(escape[-4:], 16))
    return chr(int(escape, 8)) if escape[0] in "01234567" else _ESCAPED.get(escape, escape)
