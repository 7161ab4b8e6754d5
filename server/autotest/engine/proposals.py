"""Shows an endpoint's inputs as plain JSON, and runs the cases that a model or a coding agent proposes in that form."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from autotest.jvm.protocol import CallKey
from autotest.model.errors import AutotestError
from autotest.model.results import HttpRequest
from autotest.search.core.case import Case, LaterCalls, Shape, Slot, Throws, Value
from autotest.search.core.explorer import Explorer
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.dates.moment import Moment
from autotest.search.dates.proposed import proposed_moment, shown_date
from autotest.search.inputs.kinds import ValueKind

# How much an error message shows.
_SUGGESTED_NAMES = 5
_LEAST_LIKENESS = 0.3
_LISTED_VALUES = 12
_LONGEST_ECHO = 80

_MEANINGS_OF_NULL = (Shape.NULL, Shape.ABSENT, Shape.EMPTY)  # the closest first


@dataclass(frozen=True, slots=True)
class TriedCase:
    """What came of a proposed case."""

    request: HttpRequest
    status: int | None
    body: str | None
    exception: str | None
    calls: tuple[str, ...]
    is_new: bool  # it ran code that no earlier case did, so the next generation writes a test of it


@dataclass(frozen=True, slots=True)
class NearestCase:
    """A case from which proposals can start."""

    case: Case
    inputs: dict[str, object]  # by name, with the values that they have in it
    outcome: TriedCase
    lines_run: frozenset[tuple[str, int]]  # by all the endpoint's cases so far


def default_inputs(runner: CaseRunner) -> dict[str, object]:
    """Returns every value that a case can change, by name, with its default."""
    return {name: _as_json(slot.default) for name, slot in _named_slots(runner, Case()).items()}


def nearest_case(explorer: Explorer) -> NearestCase:
    """Describes the case that has come furthest, and so has met the most mocks."""
    runner = explorer.runner
    trial = max(
        explorer.found,
        key=lambda each: (each.has_entered, each.is_usable, len(set(each.calls)), each.is_success, -len(each.case)),
    )
    inputs = {name: _as_json(trial.case.value_of(slot)) for name, slot in _named_slots(runner, trial.case).items()}
    lines = (
        runner.run(found.case, with_lines=True).observation.coverage.lines
        for found in explorer.found
        if found.is_usable
    )
    run = frozenset((name, line) for by_class in lines for name, numbers in by_class.items() for line in numbers)
    return NearestCase(trial.case, inputs, describe_trial(runner, trial, is_new=False), run)


def read_case(runner: CaseRunner, changes: Mapping[str, object], start: Case | None = None) -> Case:
    """Makes a case from values by input name. Raises `AutotestError` for a name or a value that does not fit."""
    case = start or Case()
    pending = dict(changes)
    while pending:
        # One change may lead to a mock's call whose answer another change names, so the names are read anew each time.
        slots = _named_slots(runner, case)
        name = next((name for name in pending if name in slots), None)
        if name is None:
            raise _unknown_input(next(iter(pending)), list(slots))
        case = case.changed(slots[name], _read_value(slots[name], name, pending.pop(name)))
    return case


def describe_trial(runner: CaseRunner, trial: Trial, is_new: bool) -> TriedCase:
    exception = None
    if trial.causes:
        exception = str(trial.causes[-1])
    elif trial.stopped_by:
        exception = trial.stopped_by.value
    return TriedCase(
        request=runner.request.build(trial.case).as_http(),
        status=trial.status or None,
        body=trial.response.body or trial.response.view,
        exception=exception,
        calls=tuple(f"{call.mock}.{call.signature}" for call in trial.calls),
        is_new=is_new,
    )


def count_written(gains: Sequence[int], tests: Sequence[int]) -> int:
    """Counts the tests that stand for proposed cases. Both are given by their coverage bits."""
    first_tests = {next((index for index, bits in enumerate(tests) if bits & gain), None) for gain in gains}
    return len(first_tests - {None})


def input_name(slot: Slot) -> str:
    """Names a slot for users and models: `body.quantity`, or `orderRepository.findById.status` in a mock's answer."""
    parts = []
    for part in slot.path:
        if isinstance(part, LaterCalls):
            parts.append(f"{part.call.mock}.{part.call.method_name}#later")
        elif isinstance(part, CallKey):
            parts.append(f"{part.mock}.{part.method_name}")
        elif part != "value":  # the content of a wrapper such as Optional goes by the wrapper's name
            parts.append(part)
    return ".".join(parts)


def _named_slots(runner: CaseRunner, case: Case) -> dict[str, Slot]:
    return {input_name(slot): slot for slot in runner.slots(runner.attempt(case))}


def _as_json(value: Value) -> object:
    if isinstance(value, Shape):
        return f"<{value.value}>"
    if isinstance(value, Moment):
        return shown_date(value)
    if isinstance(value, Throws):
        return f"<throws {value.exception}>"
    return value


def _read_value(slot: Slot, name: str, given: object) -> Value:
    known = [slot.default, *(option.value for option in slot.options)]
    for value in known:
        shown = _as_json(value)
        if shown == given and type(shown) is type(given):  # Python takes 1 for True
            return value
    if isinstance(given, str) and (moment := proposed_moment(slot, given)):
        return moment
    if given in ([], {}) and Shape.EMPTY in known:
        return Shape.EMPTY
    if given is None:
        for shape in _MEANINGS_OF_NULL:
            if shape in known:
                return shape
    if isinstance(given, str | int | float) and _takes_any_scalar(slot):
        return given
    choices = ", ".join(json.dumps(_as_json(value)) for value in known[:_LISTED_VALUES])
    echo = json.dumps(given)[:_LONGEST_ECHO]
    raise AutotestError("bad-input-value", f"{name} cannot be {echo}.", f"Use one of {choices}.")


def _takes_any_scalar(slot: Slot) -> bool:
    """A client can send any text for an enum, but a mock can answer only with a constant that exists."""
    if slot.kind == ValueKind.ENUM:
        return slot.origin == "request"
    return slot.kind != ValueKind.SHAPE


def _unknown_input(name: str, known: list[str]) -> AutotestError:
    nearest = get_close_matches(name, known, _SUGGESTED_NAMES, _LEAST_LIKENESS) or known[:_SUGGESTED_NAMES]
    message = f"The endpoint has no input named {name!r}."
    return AutotestError("unknown-input", message, f"The nearest are: {', '.join(nearest)}.")
