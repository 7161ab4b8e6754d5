"""Checks texts against a Java regular expression, and makes one that matches, with Python's own engine."""

import functools
import importlib
import itertools
import re
import string
import warnings
from typing import Any

# The standard library's own parser of patterns, which has no public name.
_parser: Any = importlib.import_module("re._parser")
# The characters to choose from for a character class, the most readable first.
_ALPHABET = "a1Ab" + string.ascii_letters + string.digits + string.punctuation + " é中"
# The members of Java's `\p{...}` classes, which Python lacks.
_JAVA_CLASSES = {
    "L": "a-zA-Z\u00c0-\u024f\u4e00-\u9fff",
    "Alpha": "a-zA-Z",
    "Lu": "A-Z",
    "Upper": "A-Z",
    "Ll": "a-z",
    "Lower": "a-z",
    "Alnum": "a-zA-Z0-9",
    "N": "0-9",
    "Nd": "0-9",
    "Digit": "0-9",
    "XDigit": "0-9a-fA-F",
    "Punct": re.escape(string.punctuation),
}
_CATEGORIES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
_NESTED_REPETITION = re.compile(r"([*+}|]|(?<!\()\?).*(?<!\\)\)[*+{]")
_MAX_CHECKED_LENGTH = 20  # longer texts can take such a pattern exponential time
# These keep a made text short, whatever the pattern allows.
_MAX_REPEAT = 300
_MAX_TEXT_LENGTH = 3000
_EXTRA_REPEATS = (2, 0, 1, 5)  # tried in this order: three letters read better than one


@functools.lru_cache(maxsize=1000)
def _compiled(java_pattern: str) -> re.Pattern[str] | None:
    """Translates the pattern into Python's syntax. It gives None if Python cannot compile the result."""

    def class_members(found: re.Match[str]) -> str:
        members = _JAVA_CLASSES.get(found[1], "")
        before = re.sub(r"\\.", "", java_pattern[: found.start()])
        is_inside_brackets = before.count("[") > before.count("]")
        return members if is_inside_brackets else f"[{members}]"

    text = re.sub(r"\\p\{(?:Is)?(\w+)\}", class_members, java_pattern)
    text = re.sub(r"\\Q(.*?)\\E", lambda quoted: re.escape(quoted[1]), text)
    text = re.sub(r"\(\?<(?=\w)", "(?P<", text)
    text = text.replace(r"\z", r"\Z")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(text, re.ASCII)
    except (re.error, OverflowError, RecursionError):
        return None


def matches(java_pattern: str, text: str) -> bool | None:
    """Whether the whole text matches, or None where we cannot tell."""
    pattern = _compiled(java_pattern)
    if pattern is None or (len(text) > _MAX_CHECKED_LENGTH and _NESTED_REPETITION.search(java_pattern)):
        return None
    return pattern.fullmatch(text) is not None


def matching_text(java_pattern: str, min_length: int = 1) -> str | None:
    """A text of at least this length that matches the pattern, or None if none was found."""
    pattern = _compiled(java_pattern)
    if pattern is None:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = _parser.parse(pattern.pattern)
    plain = (_generate(tree, extra) for extra in (*_EXTRA_REPEATS, min_length))
    for text in itertools.chain(plain, _with_demands(tree)):
        if len(text) >= min_length and matches(java_pattern, text) is not False:
            return text
    return None


def _with_demands(tree: Any) -> list[str]:
    """A password's pattern asks for each kind of character in a look-ahead, such as `(?=.*\\d)`."""
    while len(tree) == 1 and str(tree[0][0]) == "SUBPATTERN":
        tree = tree[0][1][3]
    demands = "".join(_generate(argument[1], 0) for operation, argument in tree if str(operation) == "ASSERT")
    return [f"Secret{demands}", f"TopSecretWord{demands}", demands.ljust(8, "a")] if demands else []


def _generate(tree: Any, extra: int) -> str:
    """Makes a text for a parsed pattern. `extra` is how often an open repetition goes beyond its least count."""
    text = ""
    for operation, argument in tree:
        match str(operation):
            case "LITERAL":
                text += chr(argument)
            case "NOT_LITERAL" | "ANY":
                text += "b" if argument == ord("a") else "a"
            case "IN":
                text += next((letter for letter in _ALPHABET if _is_in(letter, argument)), "")
            case "BRANCH":
                text += _generate(argument[1][0], extra)
            case "SUBPATTERN":
                text += _generate(argument[3], extra)
            case "ATOMIC_GROUP":
                text += _generate(argument, extra)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, repeated = argument
                may_grow = len(repeated) == 1 and most > 1
                count = min(most, _MAX_REPEAT, least + extra if may_grow else least)
                text += _generate(repeated, 0 if count > 1 else extra) * count
    return text[:_MAX_TEXT_LENGTH]


def _is_in(letter: str, members: list[tuple[Any, Any]]) -> bool:
    """Whether the letter is in a parsed character class."""
    is_negated = False
    found = False
    for operation, argument in members:
        match str(operation):
            case "NEGATE":
                is_negated = True
            case "LITERAL":
                found |= ord(letter) == argument
            case "RANGE":
                found |= argument[0] <= ord(letter) <= argument[1]
            case "CATEGORY":
                found |= bool(re.match(_CATEGORIES[str(argument).removeprefix("CATEGORY_")], letter, re.ASCII))
    return found != is_negated
