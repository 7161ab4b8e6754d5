"""What a query demands of the rows that it finds, going by its text or else by its method's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autotest.search import name_guesses
from autotest.search.derived_queries import conditions_in

_PARTIAL = re.compile("Like|Contain(s|ing)|(Start|End)(s|ing)With")
_STATEMENT = re.compile(
    r"(?:select (?:distinct )?(?P<selected>\*|\w+)(?:\.\*)? )?from [\w.]+(?: (?:as )?(?!where|join)(?P<alias>\w+))?"
    r".*? where (?P<where>.*?)(?: (?:order by|group by|limit) .*)?",
    re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"(?:(?:lower|upper)\()?(?P<name>[\w.]+)\)? ?(?P<operator>=|(?:like|in|is)\b) ?(?P<value>.+)", re.IGNORECASE
)
_PARAMETER = re.compile(r"(?::|#\{)(?P<name>\w+)(?![\w.])|\?(?P<number>\d+)")
_CONSTANT = re.compile(r"'([^']+)'|(?:\w+\.)*([A-Z][A-Z_]*|true|false|\d+)")


@dataclass(frozen=True, slots=True)
class Criterion:
    """A property that equals an argument or a constant. One of several arguments' values, or a part of it, may do."""

    name: str  # the words of its path: `ownerId`, `owner.id` or `owner_id`
    argument: int | None = None
    constant: str = ""  # as the query spells it
    is_partial: bool = False


def criteria_in_name(method: str) -> Iterator[Criterion]:
    """With an `Or`, no single part is certain."""
    words = re.sub("OrderBy.*", "", method).partition("By")[2]
    if name_guesses.compared_properties(method) == ["id"]:
        yield Criterion("id", 0)
    elif not re.search("[a-z]Or[A-Z]", words):
        for each in conditions_in(words).values():
            is_partial = bool(_PARTIAL.fullmatch(each.operator))
            if constant := each.constant():
                yield Criterion(each.subject, constant=constant)
            elif each.arguments and (is_partial or each.operator in ("", "In")):
                yield Criterion(each.subject, each.arguments[0], is_partial=is_partial)


def criteria_in_text(query: str, parameters: Sequence[str]) -> Iterator[Criterion]:
    """Takes JPQL or SQL that selects whole rows. What stands under an `or`, or in a subquery, is left out."""
    statement = _STATEMENT.fullmatch(" ".join(query.split()).rstrip(";"))
    if statement is None:
        return
    alias = statement["alias"] if statement["selected"] in (None, "*") else statement["selected"]
    where = _without_alternatives(statement["where"])
    for part in () if re.search("(?i) or ", where) else re.split("(?i) and ", where):
        if comparison := _COMPARISON.fullmatch(part.strip()):
            owner, _, name = comparison["name"].partition(".")
            if not name or owner == alias:
                yield from _criterion(name or owner, comparison["operator"].lower(), comparison["value"], parameters)


def _without_alternatives(where: str) -> str:
    """Empties the parentheses that hold more than a function's arguments."""
    depth, start = 0, 0
    for index, letter in enumerate(where):
        start = index if letter == "(" and depth == 0 else start
        depth += (letter == "(") - (letter == ")")
        if letter == ")" and depth == 0 and re.search(r"(?i)\b(or|and|select)\b", where[start:index]):
            return f"{where[:start]}(){_without_alternatives(where[index + 1 :])}"
    return where


def _criterion(name: str, operator: str, value: str, parameters: Sequence[str]) -> Iterator[Criterion]:
    if parameter := _PARAMETER.search(value):
        if parameter["number"]:
            yield Criterion(name, int(parameter["number"]) - 1, is_partial=operator == "like")
        elif parameter["name"] in parameters:
            yield Criterion(name, parameters.index(parameter["name"]), is_partial=operator == "like")
    elif operator == "is" and value.lower() in ("null", "true", "false"):
        yield Criterion(name, constant=value.lower())
    elif operator == "=" and (constant := _CONSTANT.fullmatch(value)):
        yield Criterion(name, constant=constant[1] or constant[2])
