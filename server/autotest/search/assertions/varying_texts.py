"""What a test can still say about a text that differs between replays, beyond its being a text."""

import re
from collections.abc import Collection, Sequence

from autotest.search.assertions.checks import Check, CheckKind, several

_MOST_ALTERNATIVES = 4
_MOST_WORDS = 6
_WORD = re.compile(r"\w+")
_ONE_OF = {CheckKind.JSON: CheckKind.JSON_ONE_OF, CheckKind.BODY: CheckKind.BODY_ONE_OF}
_CONTAINS = {CheckKind.JSON: CheckKind.JSON_CONTAINS, CheckKind.BODY: CheckKind.BODY_CONTAINS}


def loosened(check: Check, by_replay: Sequence[Sequence[Check]], choices: Collection[str]) -> Check | None:
    """A check that the text is one of a few `choices`, or that it has the same words in any order."""
    texts = [
        other.expected
        for checks in by_replay
        for other in checks
        if (other.kind, other.subject) == (check.kind, check.subject) and isinstance(other.expected, str)
    ]
    if check.kind not in _ONE_OF or len(texts) != len(by_replay):
        return None
    alternatives = sorted(set(texts))
    if len(alternatives) <= _MOST_ALTERNATIVES and all(text in choices for text in alternatives):
        return Check(_ONE_OF[check.kind], check.subject, several(alternatives))
    words, *others = [sorted(set(_WORD.findall(text))) for text in texts]
    if 1 < len(words) <= _MOST_WORDS and all(other == words for other in others):
        return Check(_CONTAINS[check.kind], check.subject, several(words))
    return None
