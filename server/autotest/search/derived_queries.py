"""Reads the conditions that Spring Data derives from a method's name."""

import re
from dataclasses import dataclass

from autotest.model.java_types import decapitalized

_CONSTANTS = {"True": "true", "False": "false", "Null": "null"}
_WITHOUT_ARGUMENT = re.compile(r"(?P<property>\w+?)(?:Is)?(?P<keyword>True|False|NotNull|Null|NotEmpty|Empty)")
_OPERATOR = re.compile(
    r"(?:Is)?(?:Not)?"
    r"(?:Equals|In|Like|Between|Before|After|Contain(?:s|ing)|(?:Less|Greater)Than(?:Equal)?|(?:Start|End)(?:s|ing)With)?"
    r"(?:IgnoreCase)?$"
)


@dataclass(frozen=True, slots=True)
class Condition:
    """One part of a derived query, such as `RetiredFalse`."""

    words: str
    arguments: range  # the positions of those that it takes

    @property
    def subject(self) -> str:
        keyword = _WITHOUT_ARGUMENT.fullmatch(self.words)
        return decapitalized(keyword["property"] if keyword else _OPERATOR.sub("", self.words, count=1))

    @property
    def operator(self) -> str:
        """As `Containing` and `NotIn`. Empty where it asks for an equal value."""
        return re.sub("^Is|Equals|IgnoreCase$", "", self.words[len(self.subject) :])

    def constant(self) -> str | None:
        """The value that it asks for, as Java, if it takes no argument."""
        keyword = _WITHOUT_ARGUMENT.fullmatch(self.words)
        return _CONSTANTS.get(keyword["keyword"]) if keyword else None

    def is_equality(self) -> bool:
        return self.constant() is not None or decapitalized(self.words) == self.subject


def conditions_in(words: str) -> dict[str, Condition]:
    """Takes what follows `By`, without the order."""
    conditions = {}
    taken = 0
    # With an `Or`, no part can be dropped, so all of it counts as one.
    for part in filter(None, [words] if re.search("Or[A-Z]", words) else re.split("And(?=[A-Z])", words)):
        count = sum(map(_argument_count, re.split("(?:And|Or)(?=[A-Z])", part)))
        conditions[part] = Condition(part, range(taken, taken + count))
        taken += count
    return conditions


def _argument_count(words: str) -> int:
    if _WITHOUT_ARGUMENT.fullmatch(words):
        return 0
    return 2 if words.endswith("Between") else 1
