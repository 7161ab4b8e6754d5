"""Tells a validation case as one change to the valid request, so that many of them can share a test."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any

from autotest.search.assertions.json_paths import member_path
from autotest.search.assertions.response_checks import json_literal
from autotest.search.assertions.scenario import InvalidInput
from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen

LARGEST_LITERAL = 2**63 - 1


def invalid_input(runner: CaseRunner, chosen: Chosen, case: Case, usual: Case) -> InvalidInput | None:
    """None unless the case breaks a constraint with one scalar, in a JSON body or a parameter."""
    slot = chosen.conditions[0].slot if len(chosen.conditions) == 1 else None
    if slot is None or not slot.option(case.value_of(slot)).violates or not runner.context.module.dialect.has_tables:
        return None
    valid_case = case.reverted(slot.path, usual)
    valid, invalid = runner.request.build(valid_case), runner.request.build(case)
    if not invalid.dates.items() <= valid.dates.items():
        return None  # a table's row cannot work out a date
    invalid.dates = valid.dates
    request = runner.steps(valid_case)[-1].request
    if dataclasses.replace(invalid, query=valid.query) == valid:
        before, after = dict(valid.query), dict(invalid.query)
        names = [name for name in {**before, **after} if before.get(name) != after.get(name)]
        is_plain = len(names) == 1 and len(before) == len(valid.query)
        return InvalidInput(request, False, names[0], after.get(names[0])) if is_plain else None
    if dataclasses.replace(invalid, body=valid.body) != valid:
        return None
    try:
        changes = list(json_changes(json.loads(valid.body or ""), json.loads(invalid.body or "")))
    except ValueError:
        return None
    if len(changes) != 1 or not changes[0][0]:
        return None
    path, value = changes[0]
    if isinstance(value, dict | list | None) or (isinstance(value, int) and abs(value) > LARGEST_LITERAL):
        return None  # in a table, null stands for a member that is left out
    return InvalidInput(request, True, path.removeprefix("."), None if value is Shape.ABSENT else json_literal(value))


def json_changes(usual: Any, other: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each path at which the two differ, with the other value. An object that gains a member differs whole."""
    if isinstance(usual, dict) and isinstance(other, dict) and other.keys() <= usual.keys():
        for key, member in usual.items():
            yield from json_changes(member, other.get(key, Shape.ABSENT), member_path(path, key))
    elif isinstance(usual, list) and isinstance(other, list) and len(usual) == len(other):
        for index, (item, other_item) in enumerate(zip(usual, other, strict=True)):
            yield from json_changes(item, other_item, f"{path}[{index}]")
    elif usual != other or type(usual) is not type(other):  # in Python, True == 1 == 1.0
        yield path, other
