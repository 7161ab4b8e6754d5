"""Spring's rules for URL patterns: joining them, and matching a request to them."""

import re
from functools import lru_cache

_VARIABLE = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
_WILDCARDS = {"{}": ".+", "*": ".*", "?": "."}
_MAX_WILDCARDS_PER_SEGMENT = 4  # with more, matching could take for ever


def join_paths(outer: str, inner: str) -> str:
    """Combines a class's pattern with a method's, as Spring does."""
    outer = _with_leading_slash(outer)
    inner = _with_leading_slash(inner)
    if not outer or not inner:
        return outer or inner
    is_plain_wildcard = "*" in outer and "{" not in outer
    if is_plain_wildcard and outer != inner and covers(outer, inner):
        return inner
    return outer.removesuffix("/*").removesuffix("/") + inner


def without_variable_names(path: str) -> str:
    """Gives `/orders/{}` for `/orders/{id:[0-9]+}`, and `/files/**` for `/files/{*rest}`."""
    return _VARIABLE.sub(lambda match: "**" if match[0].startswith("{*") else "{}", path)


def covers(pattern: str, path: str) -> bool:
    """Whether the pattern matches the path. A variable in the path matches only a variable or a wildcard."""
    segments = _segments(path)
    positions = {0}  # how many of the path's segments the pattern so far can have used up
    for wanted in _segments(pattern):
        if wanted == "**":
            positions = set(range(min(positions), len(segments) + 1))
        else:
            regex = _segment_regex(wanted)
            positions = {at + 1 for at in positions if at < len(segments) and regex.fullmatch(segments[at])}
        if not positions:
            return False
    return len(segments) in positions


def vagueness(pattern: str) -> tuple[int, int, int]:
    """Of the patterns that match a request, Spring takes the least vague."""
    plain = without_variable_names(pattern)
    return plain.count("**"), plain.count("{}") + plain.count("*"), -len(plain)


@lru_cache(maxsize=4096)
def _segment_regex(segment: str) -> re.Pattern[str]:
    pieces = re.split(r"(\{\}|\*|\?)", segment, maxsplit=_MAX_WILDCARDS_PER_SEGMENT)
    return re.compile("".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces))


def _segments(path: str) -> list[str]:
    return without_variable_names(path).removeprefix("/").split("/")


def _with_leading_slash(path: str) -> str:
    return f"/{path}" if path and not path.startswith("/") else path
