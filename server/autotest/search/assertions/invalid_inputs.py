"""Tells a validation case as one change to the valid request, so that many of them can share a test."""

import dataclasses
import json
from collections.abc import Iterator
from typing import Any

from autotest.search.assertions.response_checks import json_literal
from autotest.search.assertions.scenario import InvalidInput
from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen

_LARGEST_LITERAL = 2**63 - 1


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
        changes = list(_changes("", json.loads(valid.body or ""), json.loads(invalid.body or "")))
    except ValueError:
        return None
    if len(changes) != 1 or not changes[0][0]:
        return None
    path, value = changes[0]
    if isinstance(value, dict | list | None) or (isinstance(value, int) and abs(value) > _LARGEST_LITERAL):
        return None  # in a table, null stands for a member that is left out
    return InvalidInput(request, True, path.removeprefix("."), None if value is Shape.ABSENT else json_literal(value))


def _changes(path: str, valid: Any, invalid: Any) -> Iterator[tuple[str, Any]]:
    """Yields each path at which the two differ, with the invalid value."""
    if isinstance(valid, dict) and isinstance(invalid, dict) and invalid.keys() <= valid.keys():
        for key, member in valid.items():
            step = f".{key}" if key.isidentifier() else f"['{key}']"
            yield from _changes(path + step, member, invalid.get(key, Shape.ABSENT))
    elif isinstance(valid, list) and isinstance(invalid, list) and len(valid) == len(invalid):
        for index, pair in enumerate(zip(valid, invalid, strict=True)):
            yield from _changes(f"{path}[{index}]", *pair)
    elif valid != invalid:
        yield path, invalid
