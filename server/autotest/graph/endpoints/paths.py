"""Spring's rules for URL patterns: joining them, and matching a request to them."""

import re
from functools import lru_cache

_VARIABLE = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")


def join_paths(outer: str, inner: str) -> str:
    outer, inner = (path if not path or path.startswith("/") else f"/{path}" for path in (outer, inner))
    if not outer or not inner:
        return outer or inner
    if "*" in outer and "{" not in outer and outer != inner and covers(outer, inner):
        return inner
    return outer.removesuffix("/*").removesuffix("/") + inner


def without_variable_names(path: str) -> str:
    return _VARIABLE.sub(lambda match: "**" if match[0].startswith("{*") else "{}", path)


def covers(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path. A variable in the path matches only a variable or a wildcard."""
    wanted, given = (without_variable_names(each).removeprefix("/").split("/") for each in (pattern, path))
    reached = {0}
    for segment in wanted:
        if segment == "**":
            reached = set(range(min(reached), len(given) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(given) and _segment(segment).fullmatch(given[at])}
        if not reached:
            return False
    return len(given) in reached


def vagueness(pattern: str) -> tuple[int, int, int]:
    """Of the patterns that match a request, Spring takes the least vague."""
    plain = without_variable_names(pattern)
    return plain.count("**"), plain.count("{}") + plain.count("*"), -len(plain)


@lru_cache(maxsize=4096)
def _segment(segment: str) -> re.Pattern[str]:
    wildcards = {"{}": ".+", "*": ".*", "?": "."}
    pieces = re.split(r"(\{\}|\*|\?)", segment, maxsplit=4)  # more wildcards would let matching take for ever
    return re.compile("".join(wildcards.get(piece) or re.escape(piece) for piece in pieces))
