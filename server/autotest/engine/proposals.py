"""Cases as plain JSON, for a model or a coding agent to read and to propose."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from autotest.model.errors import AutotestError
from autotest.model.results import HttpRequest
from autotest.search.core.case import Case, Shape, Slot, Throws, Value
from autotest.search.core.runner import CaseRunner


@dataclass(frozen=True, slots=True)
class TriedCase:
    request: HttpRequest
    status: int | None
    body: str | None
    exception: str | None
    calls: tuple[str, ...]
    is_new: bool  # it ran code that no earlier case did, so the next generation writes a test of it


def named_slots(runner: CaseRunner, case: Case) -> dict[str, Slot]:
    slots = runner.slots(runner.attempt(case))
    return {
        ".".join(re.sub(r"\(.*\)(\|[^#]*)?", "", part) for part in slot.path if part != "value"): slot for slot in slots
    }


def as_json(value: Value) -> object:
    return (
        f"<{value.value}>"
        if isinstance(value, Shape)
        else f"<throws {value.exception}>"
        if isinstance(value, Throws)
        else value
    )


def read_case(runner: CaseRunner, changes: Mapping[str, object]) -> Case:
    """A change may open up the slots that a later one names."""
    case, pending = Case(), dict(changes)
    while pending:
        slots = named_slots(runner, case)
        name = next((name for name in pending if name in slots), None)
        if name is None:
            unknown = next(iter(pending))
            nearest = ", ".join(get_close_matches(unknown, slots, 5, 0.3) or list(slots)[:5])
            raise AutotestError(
                "unknown-input", f"The endpoint has no input named {unknown!r}.", f"The nearest are: {nearest}."
            )
        case = case.changed(slots[name], _value(slots[name], name, pending.pop(name)))
    return case


def _value(slot: Slot, name: str, given: object) -> Value:
    known = [slot.default, *(option.value for option in slot.options)]
    for value in known:
        if as_json(value) == given and type(as_json(value)) is type(given):
            return value
    missing = next((shape for shape in (Shape.NULL, Shape.ABSENT, Shape.EMPTY) if shape in known), None)
    if given in ([], {}) and Shape.EMPTY in known:
        return Shape.EMPTY
    if given is None and missing:
        return missing
    is_closed = slot.kind == "shape" or (slot.kind == "enum" and slot.origin != "request")
    if isinstance(given, str | int | float) and not is_closed:
        return given
    choices = ", ".join(json.dumps(as_json(value)) for value in known[:12])
    raise AutotestError("bad-input-value", f"{name} cannot be {json.dumps(given)[:80]}.", f"Use one of {choices}.")
