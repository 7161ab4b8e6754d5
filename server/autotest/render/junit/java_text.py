"""Writes any text as Java source that compiles and means the same: literals, text blocks and comments."""

import html
import json
import re
from typing import Any

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LONGEST_INLINE_JSON = 60  # characters; this much still fits on the line of its `.content(` call
_TEXT_BLOCK_QUOTES = '"""'
_FIRST_LEVEL_WITH_TEXT_BLOCKS = 15
_BARE_PLACEHOLDER = re.compile(r"(?:(?<=[:,] )|(?<=\[))<\w+>(?=[,\]}])")  # for a number that a flow fills in
NO_QUOTES = "\ue000"  # marks such a placeholder while it has quotes for the parser's sake
LINE_WIDTH = 112  # 120 columns, less the indentation of a statement in a method
CONTINUATION_INDENT = " " * 8
CONTINUATION = "\n" + CONTINUATION_INDENT  # breaks a statement that goes on in the next line
KEYWORDS = frozenset(
    "abstract assert boolean break byte case catch char class const continue default do double else enum extends "  # noqa: SIM905
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public record return short static strictfp super switch synchronized this throw throws "
    "transient true try var void volatile while yield".split()
)


def indented(text: str) -> str:
    """The text one level deeper. Empty lines stay empty."""
    return "\n".join("    " + line if line else line for line in text.split("\n"))


def wrapped(head: str, tail: str, continuation: str = CONTINUATION) -> str:
    """Joins the two parts of a statement, with a line break between them if it would be too long."""
    longest_line = max(map(len, (head + tail).split("\n")))
    return head + tail if longest_line <= LINE_WIDTH else head + continuation + tail.lstrip()


def string_literal(text: str, encoding: str = "utf-8") -> str:
    """The text as a Java string literal, for a source file in `encoding`."""
    return '"' + "".join(_escaped(letter, encoding) for letter in text) + '"'


def json_literal(text: str, encoding: str, language_level: int) -> str:
    """A request body as a Java expression: a literal, a text block, or a sum of literals.

    A long JSON object gets a line for each member. The later lines carry no indentation of their own.
    """
    lines = json_lines(text)
    has_text_blocks = language_level >= _FIRST_LEVEL_WITH_TEXT_BLOCKS
    if lines and has_text_blocks and _TEXT_BLOCK_QUOTES not in text:
        return _text_block(lines, encoding)
    if not lines or (len(lines) == 1 and not has_text_blocks):
        return string_literal(text, encoding)
    first, *later = _json_members(text)
    parts = ["{" + first, *(f" {member}" for member in later)]
    parts[-1] += "}"
    return "\n+ ".join(string_literal(part, encoding) for part in parts)


def json_lines(text: str) -> list[str]:
    """A short JSON object as one line, and a long one with a line for each member. Any other text has none."""
    members = _json_members(text)
    if not members:
        return []
    return [text] if len(text) <= _LONGEST_INLINE_JSON else ["{", *(f"  {member}" for member in members), "}"]


def json_call_target(text: str, encoding: str, language_level: int) -> str:
    """As `json_literal`, with the parentheses that a sum needs before a method is called on it."""
    literal = json_literal(text, encoding, language_level)
    is_sum = "\n" in literal and not literal.startswith(_TEXT_BLOCK_QUOTES)
    return f"({literal})" if is_sum else literal


def javadoc_text(text: str, encoding: str) -> str:
    """The text on one line, for a Javadoc comment. No end of comment, tag or Unicode escape survives."""
    plain = html.escape(" ".join(text.split()), quote=False)
    plain = plain.replace("*/", "*&#47;").replace("\\", "&#92;").replace("@", "&#64;")
    return "".join(letter if is_writable(letter, encoding) else f"&#{ord(letter)};" for letter in plain)


def parsed_json(text: str) -> Any:
    """None for what is not JSON. A placeholder without quotes becomes a text that starts with `NO_QUOTES`."""
    try:
        return json.loads(_BARE_PLACEHOLDER.sub(rf'"{NO_QUOTES}\g<0>"', text))
    except ValueError:
        return None


def json_text(parsed: Any) -> str:
    """The reverse of `parsed_json`."""
    return re.sub(rf'"{NO_QUOTES}(<\w+>)"', r"\1", json.dumps(parsed, ensure_ascii=False))


def _json_members(text: str) -> list[str]:
    """Each `"name": value` of a JSON object, with its comma. Any other text has none."""
    parsed = parsed_json(text)
    members = [json_text({name: value})[1:-1] for name, value in parsed.items()] if isinstance(parsed, dict) else []
    return [f"{member}," for member in members[:-1]] + members[-1:]


def _text_block(lines: list[str], encoding: str) -> str:
    escaped = ["".join(letter if letter == '"' else _escaped(letter, encoding) for letter in line) for line in lines]
    return "\n".join([_TEXT_BLOCK_QUOTES, *escaped, _TEXT_BLOCK_QUOTES])


def _escaped(letter: str, encoding: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if is_writable(letter, encoding):
        return letter
    # Java escapes UTF-16 units, so a letter beyond the basic plane takes two escapes.
    units = letter.encode("utf-16-be", "surrogatepass")
    return "".join(f"\\u{units[at : at + 2].hex()}" for at in range(0, len(units), 2))


def is_writable(letter: str, encoding: str) -> bool:
    return letter.isprintable() and (letter.isascii() or letter.encode(encoding, "ignore") != b"")
