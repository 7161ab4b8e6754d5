"""The mutation round: sends more cases through the lines on which a mutant survived, with everything asserted."""

from collections import Counter
from collections.abc import Callable, Iterator

from autotest.search.core.case import Case
from autotest.search.core.differences import changes, describe
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, Selector
from autotest.search.core.trial import Trial

_MOST_CANDIDATES = 60  # each must run again, with the slow mapping of probes to lines
_CASES_PER_LINE = 2  # keeps one surviving mutant from adding a heap of tests


def strengthen(selector: Selector, is_aimed: Callable[[str, int], bool]) -> None:
    """Adds to the selector's choice cases that run an aimed line and end differently from all chosen so far.

    `is_aimed` takes a class and a line.
    """
    if selector.usual is None:
        return
    runner = selector.runner
    usual = selector.usual.case
    shown_results = {
        _result(runner.run(chosen.trial.case, in_detail=True)) for chosen in selector.chosen if runner.budget.allows()
    }
    cases_through: Counter[tuple[str, int]] = Counter()
    for number, case in enumerate(_valid_cases(runner, usual)):
        if number == _MOST_CANDIDATES or not runner.budget.allows():
            break
        trial = runner.run(case, in_detail=True, with_lines=True)
        lines_by_class = trial.observation.coverage.lines
        aimed = [(name, line) for name, lines in lines_by_class.items() for line in lines if is_aimed(name, line)]
        if _result(trial) not in shown_results and any(cases_through[line] < _CASES_PER_LINE for line in aimed):
            shown_results.add(_result(trial))
            cases_through.update(aimed)
            selector.chosen.append(Chosen(trial, Purpose.MUTATION, describe(runner, trial, usual)))


def _valid_cases(runner: CaseRunner, usual: Case) -> Iterator[Case]:
    """Yields the tried cases that reach the handler with a valid request, the closest to the usual one first."""
    candidates = [trial for trial in runner.tried.values() if trial.is_usable and trial.has_entered]
    candidates.sort(key=lambda trial: len(trial.case.differences(usual)))
    for trial in candidates:
        if not any(option.is_mistake or option.violates for _, option in changes(runner, trial, usual)):
            yield trial.case


def _result(trial: Trial) -> str:
    """Returns all that a test could assert, in a form that can go into a set."""
    response = trial.response
    return repr((response.status, response.body, response.view, response.model, trial.observation.arguments))
