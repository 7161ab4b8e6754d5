"""Texts that match, or miss, a Java regular expression."""

import functools
import importlib
import re
import string
import warnings
from typing import Any

# The standard library's own parser of patterns, which has no public name.
_parser: Any = importlib.import_module("re._parser")
_ALPHABET = "a1Ab" + string.ascii_letters + string.digits + string.punctuation + " é中"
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
_MAX_REPEAT = 300


@functools.lru_cache(maxsize=1000)
def _compiled(java_pattern: str) -> re.Pattern[str] | None:
    def bracketed(found: re.Match[str]) -> str:
        members = _JAVA_CLASSES.get(found[1], "")
        before = re.sub(r"\\.", "", java_pattern[: found.start()])
        return members if before.count("[") > before.count("]") else f"[{members}]"

    text = re.sub(r"\\p\{(?:Is)?(\w+)\}", bracketed, java_pattern)
    text = re.sub(r"\\Q(.*?)\\E", lambda quoted: re.escape(quoted[1]), text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text).replace(r"\z", r"\Z"), re.ASCII)
    except (re.error, OverflowError, RecursionError):
        return None


def matches(java_pattern: str, text: str) -> bool | None:
    """None where we cannot tell."""
    pattern = _compiled(java_pattern)
    if pattern is None or (len(text) > _MAX_CHECKED_LENGTH and _NESTED_REPETITION.search(java_pattern)):
        return None
    return pattern.fullmatch(text) is not None


def matching_text(java_pattern: str, min_length: int = 1) -> str | None:
    pattern = _compiled(java_pattern)
    if pattern is None:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = _parser.parse(pattern.pattern)
    candidates = [_generate(tree, extra) for extra in (2, 0, 1, 5, min_length)]
    fitting = (text for text in candidates if len(text) >= min_length and matches(java_pattern, text) is not False)
    return next(fitting, None)


def _generate(tree: Any, extra: int) -> str:
    """`extra` is how often an open repetition goes beyond its least."""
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
                count = min(most, _MAX_REPEAT, least + (extra if len(repeated) == 1 and most > 1 else 0))
                text += _generate(repeated, 0 if count > 1 else extra) * count
    return text[: _MAX_REPEAT * 10]


def _is_in(letter: str, members: list[tuple[Any, Any]]) -> bool:
    is_negated = found = False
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
