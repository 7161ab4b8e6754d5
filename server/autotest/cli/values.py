"""Parses the values of flags, for argparse's `type`. Each error says what was expected."""

import argparse
import math
import re
from collections.abc import Callable


def count(text: str) -> int:
    return int(_number(text, lambda number: number >= 0 and number.is_integer(), "a whole number of 0 or more"))


def positive(text: str) -> int:
    return int(_number(text, lambda number: number >= 1 and number.is_integer(), "a whole number of 1 or more"))


def seconds(text: str) -> float:
    return _number(text, lambda number: number > 0, "a number of seconds above 0")


def percent(text: str) -> float:
    return _number(text.removesuffix("%"), lambda number: 0 <= number <= 100, "a percentage from 0 to 100")


def shard(text: str) -> tuple[int, int]:
    """Parses I/N into the shard's number and the number of shards."""
    match = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 1/3")
    return int(match[1]), int(match[2])


def _number(text: str, is_allowed: Callable[[float], bool], expected: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not (math.isfinite(number) and is_allowed(number)):
        raise argparse.ArgumentTypeError(f"'{text}' is not {expected}")
    return number
