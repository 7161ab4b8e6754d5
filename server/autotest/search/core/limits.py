"""Requests whose values lie just inside their constraints. They fail when a constraint gets tighter."""

from collections.abc import Iterator

from autotest.search.core.case import Option, Slot, Value
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import behaves_as
from autotest.search.core.trial import Trial


def at_limits(runner: CaseRunner, usual: Trial) -> Iterator[tuple[str, Slot, Trial]]:
    """Yields "upper" and "lower", each with one of the slots and a success that has as many at that limit as can be."""
    for side in ("upper", "lower"):
        best = usual
        moved = None
        for slot in runner.request.slots(usual.case):
            if slot.is_identifier or slot.label.lower().endswith("email"):
                continue  # no row has the id 0, and few columns hold the longest address that the standard allows
            limits = [_limit(side, option, usual.case.value_of(slot)) for option in slot.options if option.is_enforced]
            for limit in limits:
                if limit is not None and limit != usual.case.value_of(slot) and runner.budget.allows():
                    trial = runner.attempt(best.case.changed(slot, limit))
                    if behaves_as(usual, trial):
                        best, moved = trial, slot
        if moved and best.is_success:
            yield side, moved, best


def _limit(side: str, broken: Option, valid: Value) -> Value | None:
    """The valid neighbour of a value that is just outside a constraint."""
    value = broken.value
    if type(value) is int and broken.violates == ("Max" if side == "upper" else "Min"):
        return value - 1 if side == "upper" else value + 1
    is_too_long = isinstance(value, str) and broken.violates == "Size" and len(value) > len(str(valid))
    return str(value)[:-1] if is_too_long and side == "upper" else None
