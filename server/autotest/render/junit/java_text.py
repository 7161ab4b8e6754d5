"""Any text as Java source that compiles and means the same."""

import html
import json

_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_LONGEST_INLINE_JSON = 60
_FIRST_LEVEL_WITH_TEXT_BLOCKS = 15
KEYWORDS = frozenset(
    "abstract assert boolean break byte case catch char class const continue default do double else enum extends "  # noqa: SIM905
    "false final finally float for goto if implements import instanceof int interface long native new null package "
    "private protected public record return short static strictfp super switch synchronized this throw throws "
    "transient true try var void volatile while yield".split()
)


def string_literal(text: str, encoding: str = "utf-8") -> str:
    return '"' + "".join(_escaped(letter, encoding) for letter in text) + '"'


def json_literal(text: str, encoding: str, language_level: int) -> str:
    """Long JSON gets a line for each member. Later lines carry no indentation of their own."""
    try:
        members = json.loads(text)
    except ValueError:
        members = None
    if not members or not isinstance(members, dict) or (len(text) <= _LONGEST_INLINE_JSON and language_level < 15):
        return string_literal(text, encoding)
    pairs = [json.dumps({name: value}, ensure_ascii=False)[1:-1] for name, value in members.items()]
    lines = (
        [text]
        if len(text) <= _LONGEST_INLINE_JSON
        else ["{", *(f"  {pair}," for pair in pairs[:-1]), f"  {pairs[-1]}", "}"]
    )
    if language_level >= _FIRST_LEVEL_WITH_TEXT_BLOCKS and '"""' not in text:
        escaped = (
            "".join(letter if letter == '"' else _escaped(letter, encoding) for letter in line) for line in lines
        )
        return "\n".join(['"""', *escaped, '"""'])
    parts = ["{" + pairs[0], *(" " + pair for pair in pairs[1:])]
    return "\n+ ".join(
        string_literal(part + ("," if number < len(parts) else "}"), encoding) for number, part in enumerate(parts, 1)
    )


def javadoc_text(text: str, encoding: str) -> str:
    """No end of comment, tag or Unicode escape survives."""
    plain = (
        html.escape(" ".join(text.split()), quote=False)
        .replace("*/", "*&#47;")
        .replace("\\", "&#92;")
        .replace("@", "&#64;")
    )
    return "".join(letter if _is_writable(letter, encoding) else f"&#{ord(letter)};" for letter in plain)


def _escaped(letter: str, encoding: str) -> str:
    if letter in _ESCAPES:
        return _ESCAPES[letter]
    if _is_writable(letter, encoding):
        return letter
    units = letter.encode("utf-16-be", "surrogatepass")
    return "".join(f"\\u{units[at : at + 2].hex()}" for at in range(0, len(units), 2))


def _is_writable(letter: str, encoding: str) -> bool:
    return letter.isprintable() and (letter.isascii() or letter.encode(encoding, "ignore") != b"")
