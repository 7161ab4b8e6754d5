"""Spring's profiles: which are active, and whether an expression such as `dev & !(cloud | eu)` holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase

_TOKEN = re.compile(r"[()&|!,]|[^\s()&|!,]+")
_MAX_NESTING = 50


def profiles_from(listed: Callable[[str], list[str]]) -> list[str]:
    """`listed` gives the values of a setting below `spring.profiles`. A group's members follow it, to any depth."""
    pending = ((listed("include") + listed("active")) or listed("default") or ["default"])[::-1]
    active: list[str] = []
    while pending:
        profile = pending.pop()
        if profile not in active:
            active.append(profile)
            pending += listed(f"group.{profile}")[::-1]
    return active


def expression_holds(expression: str, profiles: Sequence[str]) -> bool:
    """Commas separate alternatives, as in a list of expressions."""
    return _group_holds(iter(_TOKEN.findall(expression)), profiles, depth=0)


def _group_holds(tokens: Iterator[str], profiles: Sequence[str], depth: int) -> bool:
    """Reads up to the group's closing parenthesis."""
    alternatives = [True]
    is_negated = False
    for token in tokens:
        if token == ")":
            break
        if token in ("|", ","):
            alternatives.append(True)
        elif token == "!":
            is_negated = not is_negated
        elif token != "&":
            if token == "(":
                holds = depth < _MAX_NESTING and _group_holds(tokens, profiles, depth + 1)
            else:
                holds = any(fnmatchcase(profile, token) for profile in profiles)
            alternatives[-1] &= holds != is_negated
            is_negated = False
    return any(alternatives)
