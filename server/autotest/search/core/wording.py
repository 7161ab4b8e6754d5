"""Says what sets a made-up text apart from the usual one. Quoting it would put noise into a test's name."""

import re

_LONGEST_WORD = 16  # characters; a text up to here reads as a word or a code
_LONGEST_PIECE = 10
_WORD = re.compile(r"[\w@./ +-]*")
_SYMBOL = re.compile(r"[^\w\s]")
_MANY_DIGITS = re.compile(r"\d{7}")


def text_phrase(text: str, usual: str) -> str:
    """As in `ends with "/EU"` and "is 34 characters long". Empty where the text itself is the best thing to say."""
    if usual and len(usual) < len(text) <= len(usual) + _LONGEST_PIECE:
        if text.startswith(usual) and (piece := text.removeprefix(usual)) not in usual:
            return f'ends with "{piece}"'
        if text.endswith(usual) and (piece := text.removesuffix(usual)) not in usual:
            return f'starts with "{piece}"'
    if usual and len(text) >= 2 * len(usual) and text.startswith(usual) and text.count(usual[:-1]) > 1:
        return f"is {len(text)} characters long"  # the usual text, repeated
    is_readable = len(text) <= _LONGEST_WORD and _WORD.fullmatch(text) and not _MANY_DIGITS.search(text)
    # A text that shares nothing with the usual one is one that the code asks for, such as the name of a plan.
    is_own = _WORD.fullmatch(text) and (not usual or (usual[:3] != text[:3] and usual not in text))
    if is_readable or is_own or not re.search(r"\w", text):
        return ""
    if symbol := next((each for each in _SYMBOL.findall(text) if each not in usual), None):
        return "contains a quote" if symbol == '"' else f'contains "{symbol}"'
    return "is another one" if len(text) == len(usual) else f"is {len(text)} characters long"
