"""Rewrites one setting's value: without its secrets for a copy of its file, and without its variables for a test."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from autotest.graph.settings import end_of_placeholder
from autotest.secrecy.key_pairs import is_private_key
from autotest.secrecy.made_up import Purpose, made_up_secret
from autotest.system.secret_rules import URL_PARAMETER, URL_PASSWORD, is_secret, names_key, names_secret

_VARIABLE_NAME = re.compile(r"[A-Z][A-Z0-9_]*")
_MAX_NESTING = 10


class Placeholder(NamedTuple):
    """`${name}` or `${name:default}`, and where it stands in a text."""

    name: str
    default: str | None
    start: int
    end: int

    @property
    def looks_like_variable(self) -> bool:
        return _VARIABLE_NAME.fullmatch(self.name) is not None


def placeholders(text: str) -> Iterator[Placeholder]:
    """Yields the outermost placeholders."""
    end: int | None = 0
    while (start := text.find("${", end)) >= 0 and (end := end_of_placeholder(text, start)):
        name, colon, default = text[start + 2 : end - 1].partition(":")
        yield Placeholder(name, default if colon else None, start, end)


def with_placeholders_replaced(text: str, replacement: Callable[[Placeholder], str]) -> str:
    for placeholder in reversed(list(placeholders(text))):
        text = text[: placeholder.start] + replacement(placeholder) + text[placeholder.end :]
    return text


def without_secrets(key: str, value: str, purpose: Purpose, variables: tuple[str, ...] = ()) -> str:
    """Replaces the secrets that the value spells out. Placeholders stay, so what needed a variable still does.

    `variables` are the placeholders of which the value is the default.
    """
    if "${" not in value or len(variables) > _MAX_NESTING:
        if is_private_key(value) or any(is_secret(name, value) for name in (key, *variables)):
            return made_up_secret(key, value, purpose)
        return _without_url_passwords(key, value, purpose)

    def scrubbed(placeholder: Placeholder) -> str:
        if not placeholder.default:
            return value[placeholder.start : placeholder.end]
        default = without_secrets(key, placeholder.default, purpose, (*variables, placeholder.name))
        return f"${{{placeholder.name}:{default}}}"

    return _without_url_passwords(key, with_placeholders_replaced(value, scrubbed), purpose)


def awaits_secret(key: str, placeholder: Placeholder) -> bool:
    """Whether a placeholder without a value stands for a secret."""
    is_key_variable = placeholder.looks_like_variable and names_key(placeholder.name)
    return names_secret(key) or names_secret(placeholder.name) or is_key_variable


def _without_url_passwords(key: str, value: str, purpose: Purpose) -> str:
    def replaced(found: re.Match[str]) -> str:
        if "${" in found[0] or "}" in found[2]:
            return found[0]
        return found[1] + made_up_secret(f"{key}.password", "", purpose)

    return URL_PARAMETER.sub(replaced, URL_PASSWORD.sub(replaced, value))
