"""More cases for the lines on which a mutant survived: other values through them, with everything asserted."""

from collections import Counter
from collections.abc import Callable

from autotest.search.core.selection import Chosen, Selector, changes, describe
from autotest.search.core.trial import Trial

_MOST_CANDIDATES = 60
_CASES_PER_LINE = 2


def strengthen(selector: Selector, is_aimed: Callable[[str, int], bool]) -> None:
    """`is_aimed` takes a class and a line."""
    if selector.usual is None:
        return
    runner, usual = selector.runner, selector.usual.case
    seen = {_result(runner.run(chosen.trial.case, in_detail=True)) for chosen in selector.chosen}
    candidates = [trial for trial in runner.tried.values() if trial.is_usable and trial.has_entered]
    candidates.sort(key=lambda trial: len(trial.case.differences(usual)))
    plausible = (t for t in candidates if not any(o.is_mistake or o.violates for _, o in changes(runner, t, usual)))
    cases_through: Counter[tuple[str, int]] = Counter()
    for candidate, _ in zip(plausible, range(_MOST_CANDIDATES), strict=False):
        trial = runner.run(candidate.case, in_detail=True, with_lines=True)
        ran = trial.observed.get("lines", {})
        lines = [(name, line) for name in ran for line in ran[name] if is_aimed(name, line)]
        if _result(trial) not in seen and any(cases_through[line] < _CASES_PER_LINE for line in lines):
            seen.add(_result(trial))
            cases_through.update(lines)
            selector.chosen.append(Chosen(trial, "mutation", describe(runner, trial, usual)))


def _result(trial: Trial) -> str:
    return repr([trial.observed.get(part) for part in ("status", "body", "view", "model", "arguments")])
