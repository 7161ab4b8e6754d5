"""The checks of a flow's response. They also say which rows a list holds, and in what order."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from autotest.model.expressions import Static, integer
from autotest.search.assertions.check_selection import stable_checks
from autotest.search.assertions.checks import Check, CheckKind, several
from autotest.search.assertions.json_order import without_chance_order
from autotest.search.assertions.json_paths import UnorderedList, columns, member_path
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.response_checks import json_literal
from autotest.search.examples import is_password_hash
from autotest.search.flows.runner import FlowTrial

_OTHER_LINK = re.compile(r"\._links\.(?!self\.)")  # its own link tells an item apart
_MOST_ITEMS = 5  # of a list that are told apart
_MOST_VALUES_OF_AN_ITEM = 4  # of one that has no id, as a row of a report
_MOST_SHAPES = 2
_PLACEHOLDER = re.compile(r"<\w+Id>")


def answer_checks(literals: LiteralWriter, replays: Sequence[FlowTrial], unordered: Collection[str]) -> list[Check]:
    """All that holds in every replay. The lists at the `unordered` paths have no order that a test may expect."""
    checks = stable_checks(literals, replays)
    bodies = without_chance_order([trial.json for trial in replays])
    lists_several_errors = len(replays[0].errors) > 1  # in an order that a few replays may share by chance
    for path, lists in _lists(bodies, "$"):
        if (path in unordered and len(lists[0]) > 1) or lists_several_errors or isinstance(lists[0], UnorderedList):
            checks = [check for check in checks if not (check.subject and check.subject[0].startswith(f"{path}["))]
            checks += _members(literals, path, lists)
        else:
            checks += _items(literals, path, lists)
    # A key is a text in a test, and these matchers would not take the number that the response has for it.
    checks = [check for check in checks if check.kind is not CheckKind.JSON_MEMBERS or "Id>" not in repr(check)]
    return list(dict.fromkeys(_with_location(check, replays) for check in checks))


def shape_checks(replays: Sequence[FlowTrial]) -> list[Check]:
    """How many members the outermost objects have, so that one more, such as a password, does not pass."""
    first, *others = [dict(_objects(trial.json, "$")) for trial in replays]
    stable = [(path, size) for path, size in first.items() if all(each.get(path) == size for each in others)]
    largest = sorted(stable, key=lambda pair: -pair[1])[:_MOST_SHAPES]
    return [
        Check(CheckKind.JSON_SIZE, (f"{path}.*",), integer(size)) for path, size in stable if (path, size) in largest
    ]


def lists_in_chance_order(raw: Sequence[FlowTrial], seen: Sequence[FlowTrial]) -> set[str]:
    """Those whose order differs between replays, or follows keys that are drawn at random."""
    paths = {
        path
        for path, lists in _lists(without_chance_order([each.json for each in seen]), "$")
        if isinstance(lists[0], UnorderedList)
    }
    for path, lists in _lists([each.json for each in raw], "$"):
        keys = [columns(items).get("[*].id", []) for items in lists if len(items) > 1]
        are_random = keys and all(each and isinstance(each[0], str) and not each[0].isdecimal() for each in keys)
        if are_random and all(each in (sorted(each), sorted(each, reverse=True)) for each in keys):
            paths.add(path)
    return paths


def _lists(bodies: Sequence[Any], path: str) -> Iterator[tuple[str, Sequence[list[Any]]]]:
    """The outermost lists that are equally long in all bodies."""
    if all(isinstance(body, dict) for body in bodies):
        for key in bodies[0]:
            if key.isidentifier() and all(key in body for body in bodies):
                yield from _lists([body[key] for body in bodies], member_path(path, key))
    elif all(isinstance(body, list) and len(body) == len(bodies[0]) for body in bodies) and bodies[0]:
        yield path, bodies


def _stable_columns(literals: LiteralWriter, lists: Sequence[list[Any]], in_order: bool) -> dict[str, list[Any]]:
    def comparable(values: list[Any] | None) -> object:
        return values if in_order or values is None else sorted(values, key=repr)

    first, *others = [columns(items) for items in lists]
    return {
        rest: values
        for rest, values in first.items()
        if all(comparable(each.get(rest)) == comparable(values) for each in others)
        and not _OTHER_LINK.search(rest)
        and all(literals.is_stable(str(value)) and type(value) is not bool for value in values)
    }


def _items(literals: LiteralWriter, path: str, lists: Sequence[list[Any]]) -> Iterator[Check]:
    """Names each of our own rows by its key. In a long list, the others are seed rows."""
    stable = _stable_columns(literals, lists, in_order=True)
    telling = {rest: values for rest, values in stable.items() if len(set(map(str, values))) > 1}
    keys = [rest for rest, values in telling.items() if any(_PLACEHOLDER.fullmatch(str(each)) for each in values)]
    keys.sort(key=lambda rest: rest != "[*].id")
    indexes = list(range(len(lists[0])))
    if keys:
        indexes.sort(key=lambda index: not _PLACEHOLDER.fullmatch(str(stable[keys[0]][index])))
    for index in sorted(indexes[:_MOST_ITEMS]):
        for rest in keys[:1] or (["[*].id"] if "[*].id" in telling else list(telling)[:_MOST_VALUES_OF_AN_ITEM]):
            literal = json_literal(stable[rest][index])
            yield Check(CheckKind.JSON, (f"{path}[{index}]{rest.removeprefix('[*]')}",), literal)


def _members(literals: LiteralWriter, path: str, lists: Sequence[list[Any]]) -> Iterator[Check]:
    """By the text that tells most items apart."""
    stable = _stable_columns(literals, lists, in_order=False)
    texts = {
        rest: values
        for rest, values in stable.items()
        if all(isinstance(each, str) and "<" not in each for each in values)
    }
    rest = max(texts, key=lambda each: len(set(texts[each])), default=None)
    if rest is not None and len(lists[0]) <= _MOST_ITEMS:
        yield Check(CheckKind.JSON_MEMBERS, (path + rest,), several(sorted(texts[rest])))


def _objects(value: Any, path: str) -> Iterator[tuple[str, int]]:
    if isinstance(value, dict) and value:
        if not any(map(is_password_hash, value.values())):  # a finding asks for that member to go
            yield path, len(value)
        for key, member in value.items():
            if key.isidentifier() and key not in ("pageable", "sort"):
                yield from _objects(member, member_path(path, key))
    elif isinstance(value, list) and value and len({len(each) for each in value if isinstance(each, dict)}) == 1:
        yield from list(_objects(value[0], f"{path}[0]"))[:1]


def _with_location(check: Check, replays: Sequence[FlowTrial]) -> Check:
    """The address of a new row ends in a key that the test does not know yet."""
    if check.kind is not CheckKind.HEADER_EXISTS or check.subject != ("Location",):
        return check
    starts = {trial.response.headers.get("Location", "").rpartition("/")[0] for trial in replays}
    if len(starts) > 1 or not (start := starts.pop()):
        return check
    return Check(CheckKind.HEADER, check.subject, Static("org.hamcrest.Matchers", "startsWith", (f"{start}/",), True))
