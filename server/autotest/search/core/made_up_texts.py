"""Tells the texts that the search put together by chance from those that a colleague would write."""

from collections.abc import Iterable

from autotest.search.core.case import Path, Slot
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.core.wording import plain_variants
from autotest.search.inputs.kinds import Place, ValueKind


def made_up_texts(runner: CaseRunner, trial: Trial, usual: Trial, slots: list[Slot]) -> list[Slot]:
    """Those of `slots` whose text in the trial is none of their options, and no literal of the code."""
    return [
        slot
        for slot in slots
        if slot.kind is ValueKind.TEXT
        and isinstance(text := trial.case.value_of(slot), str)
        and text not in (usual.case.value_of(slot), slot.default, *(option.value for option in slot.options))
        and text not in plain_variants(str(usual.case.value_of(slot)))
        and text not in runner.handler.hints.texts
    ]


def try_plain_texts(runner: CaseRunner, trials: Iterable[Trial], usual: Trial) -> None:
    """Where a made-up text led somewhere, runs the plain variants of the usual one, which may show the same."""
    slots = runner.slots(usual)
    done: set[Path] = set()
    for trial in trials:
        for slot in made_up_texts(runner, trial, usual, slots):
            text = usual.case.value_of(slot)
            if slot.path not in done and slot.path[0] != Place.PATH and isinstance(text, str):
                done.add(slot.path)
                for variant in plain_variants(text):
                    if runner.budget.allows():
                        runner.attempt(usual.case.changed(slot, variant))
