"""Says which row a condition is about, where its class does not: "the parent", and not "the category"."""

from dataclasses import replace

from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Slot, call_of
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.name_guesses import noun_of
from autotest.search.words import with_id_last

_LONGEST_ROLE = 3  # words


def with_row_name(runner: CaseRunner, trial: Trial, condition: Condition) -> Condition:
    root = condition.slot.path[0]
    if isinstance(root, str) or call_of(root) not in trial.calls or (row := runner.answers.answer(root).row) is None:
        return condition
    noun = noun_of(row.spec.type.simple_name)
    sources = runner.answers.sources_of(root)
    name = _name_from(runner, trial, sources[0], noun) if len(sources) == 1 else ""
    for rest in (" ", "'s "):
        if name and condition.wording.startswith(f"the {noun}{rest}"):
            return replace(condition, wording=condition.wording.replace(noun, name, 1))
    return condition


def _name_from(runner: CaseRunner, trial: Trial, source: Slot, noun: str) -> str:
    """`source` has the value that the look-up was given. That tells its origin only if no other input has it too."""
    if source.origin != "request" or not source.is_identifier:
        return ""
    value = trial.case.value_of(source)
    if sum(trial.case.value_of(each) == value for each in runner.request.slots(trial.case)) > 1:
        return ""
    words = with_id_last(source.label.rpartition(".")[2]).split()[:-1]
    if "by" in words[:-1]:
        words = words[words.index("by") + 1 :]  # `approvedByManagerId` names a manager
    is_plain = len(words) <= _LONGEST_ROLE and all(len(word) > 2 for word in words)
    return " ".join(words) if is_plain and not noun.endswith(" ".join(words)) else ""
