"""The words of a name, in whichever case style it is written."""

import re


def words_of(name: str) -> str:
    """Splits a name in any case style into lower-case words: `ownerID` gives `owner id`."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+", name)).lower()


def last_word(name: str) -> str:
    return words_of(name).rpartition(" ")[2]
