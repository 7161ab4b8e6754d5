"""Reads what a build tells its test JVM, as far as the worker and the written tests must follow it."""

import re
from collections.abc import Sequence

_MODULE_OPTIONS = ("--add-opens", "--add-exports", "--add-modules")


def required_tags(expression: str) -> tuple[str, ...]:
    """Returns tags that satisfy a JUnit tag expression: the first choice of each term that is joined by "and"."""
    # Negations, `any()`, `none()` and unset properties ask for no tag.
    text = re.sub(r"!\s*(\([^)]*\)|[^\s&|,)]+)|\b(any|none)\(\)|\$\{[^}]*}", "", expression)
    text = re.sub(r"\(([^()|,]*)[^()]*\)", r"\1", text)  # (b | c) becomes b
    first_alternative = re.split(r"[|,]", text)[0]
    tags = [term.strip("() \t\n") for term in first_alternative.split("&")]
    return tuple(filter(None, tags))


def options_for_worker(words: Sequence[str]) -> list[str]:
    """Returns the system properties and module options among a JVM's arguments."""
    arguments = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _MODULE_OPTIONS:
            arguments.append(f"{word}={following}")
        elif word.startswith(("-D", "--enable-preview", *_MODULE_OPTIONS)):
            arguments.append(word)
    return arguments
