"""Reads the values out of a failed assertion's message."""

import re

# How JUnit, Spring, Hamcrest and AssertJ word a failed comparison.
_EXPECTED_BUT_WAS = re.compile(r"(?is)expected:? ?<?(.{0,200}?)>?\s+but:? was:? ?<?(.{0,200}?)>?\s*(?:$|\n)")
_EXCEPTION = re.compile(r"^(?:java\.lang\.AssertionError|org\.(?:opentest4j|junit|mockito\.exceptions)[\w.$]+):\s*")
_LONGEST_SUBJECT = 80


def compared_values(message: str) -> tuple[str, str] | tuple[None, None]:
    """Gives the expected and the actual value, where the message has both."""
    found = _EXPECTED_BUT_WAS.search(message)
    return (found[1], found[2]) if found else (None, None)


def compared_subject(message: str) -> str:
    """Gives what was compared, such as `Status` or `JSON path "$.total"`. It is empty if the message does not say."""
    found = _EXPECTED_BUT_WAS.search(message)
    subject = " ".join(without_exception(message[: found.start()]).split()) if found else ""
    return subject if len(subject) <= _LONGEST_SUBJECT else ""


def was_and_is(old: str, new: str) -> str:
    """Puts two compared values into words. A text of several words, or of none, stands in quotes."""
    old, new = (value if re.fullmatch(r'\S+|".*"', value) else f'"{value}"' for value in (old, new))
    return f"Was {old}, is {new}"


def without_exception(message: str) -> str:
    """Drops the name of an assertion's exception from the start of a message. Any other exception's name stays."""
    return _EXCEPTION.sub("", message)
