"""Reads the versions of libraries and of Java."""

import re


def version_key(version: str) -> tuple[int, ...]:
    """Returns the leading numbers of a version, for comparing: (2, 0, 3) for 2.0.3.RELEASE."""
    numbers = re.match(r"\d+(\.\d+)*", version)
    return tuple(map(int, numbers[0].split("."))) if numbers else ()


def java_version(text: str) -> int | None:
    """Returns the major version of Java: 8 for "1.8", 17 for "17.0.2"."""
    numbers = version_key(text.strip())
    if not numbers:
        return None
    if numbers[0] == 1 and len(numbers) > 1:
        return numbers[1]
    return numbers[0]
