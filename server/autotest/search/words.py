"""The words of a name, in whichever case style it is written."""

import re


def words_of(name: str) -> str:
    """Splits a name in any case style into lower-case words: `ownerID` gives `owner id`."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+", name)).lower()


def with_id_last(name: str) -> str:
    """The words of a name, with `idOrder` read as `orderId`. Many languages put them in that order."""
    words = words_of(name)
    swapped = re.fullmatch("id (?!(?:card|number|no|token|type|list|code|proof|set|str|string|array)$)([a-z]+)", words)
    return f"{swapped[1]} id" if swapped else words


def last_word(name: str) -> str:
    return words_of(name).rpartition(" ")[2]
