"""Replays the chosen cases here, elsewhere and later, and records what holds every time."""

import dataclasses
from collections.abc import Sequence

from autotest.model.java_types import simple_name
from autotest.search.assertions.mock_use import MockUse, worth_verifying
from autotest.search.assertions.response_checks import stable_checks, without_wording, worth_writing
from autotest.search.assertions.scenario import Check, Outcome, Scenario, Verification
from autotest.search.assertions.snapshots import Literals
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Selector, changes
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.core.trimming import trimmed
from autotest.spring.contexts.live_context import Elsewhere

# The two zones never share a date, and the second is more than a year on.
FAR_EAST = Elsewhere("Pacific/Kiritimati", "de-DE", 0)
FAR_WEST = Elsewhere("Etc/GMT+12", "tr-TR", 401 * 24 * 60 + 197)
_VALIDATION_FAILURES = ("ConstraintViolationException", "HandlerMethodValidationException", "BindException")


def record(runner: CaseRunner, selector: Selector, literals: Literals) -> list[Scenario]:
    cases = [trimmed(runner, chosen, selector.usual) for chosen in selector.chosen]
    scenarios = []
    usual: tuple[list[Check], list[Verification]] | None = None
    for chosen, replays in zip(selector.chosen, _replay(runner, cases), strict=True):
        trial = replays[0]
        if not trial.is_usable or any(_course(runner, other) != _course(runner, trial) for other in replays):
            continue
        checks, verifications = stable_checks(literals, replays), MockUse(runner, literals, replays).verifications()
        if selector.usual and _names_a_random_violation(runner, chosen.trial, selector.usual.case):
            checks = without_wording(checks, trial)
        known = None if chosen.purpose == "mutation" else usual
        scenarios.append(
            dataclasses.replace(
                scenario_of(runner, literals, chosen, replays),
                checks=tuple(worth_writing(checks, known and known[0], trial)),
                verifications=tuple(worth_verifying(verifications, known and known[1], trial)),
            )
        )
        if chosen.purpose == "usual":
            usual = (checks, verifications)
    return scenarios


def scenario_of(runner: CaseRunner, literals: Literals, chosen: Chosen, replays: Sequence[Trial]) -> Scenario:
    """With its set-up and request, and no expectations yet."""
    trial = replays[0]
    before, request = runner.script(trial.case)
    lines = frozenset((name, line) for name, covered in trial.observed.get("lines", {}).items() for line in covered)
    return Scenario(
        runner.handler.endpoint,
        chosen.purpose,
        tuple(condition.wording for condition in chosen.conditions),
        _outcome(trial),
        tuple(MockUse(runner, literals, replays).stubs()),
        before,
        request,
        (),
        is_async=trial.observed.get("async") == "completed",
        dirties_context=bool(trial.observed.get("dirtied")),
        bits=trial.bits,
        lines=lines,
    )


def _names_a_random_violation(runner: CaseRunner, trial: Trial, usual: Case) -> bool:
    """Of several broken constraints, which comes first differs from JVM to JVM, and no replay in this one shows it."""
    if not any(thrown.is_a(*_VALIDATION_FAILURES) for thrown in trial.causes) and not trial.errors:
        return False
    if trial.errors and not runner.context.reports_first_violation_only:
        return False  # we saw them all
    return [option.is_sole_violation for _, option in changes(runner, trial, usual)] != [True]


def _course(runner: CaseRunner, trial: Trial) -> tuple[object, list[str]]:
    """Without the filters' own calls, which a cache of theirs may spare."""
    return trial.behaviour, [key for key in trial.calls if not runner.answers.answer(key).call.is_from_filter]


def _replay(runner: CaseRunner, cases: list[Case]) -> list[list[Trial]]:
    replays = [[runner.run(case, in_detail=True, with_lines=runner.context.wants_lines)] for case in cases]
    for elsewhere in (FAR_EAST, FAR_WEST):
        with runner.context.live.travelling(elsewhere):
            for trials in reversed(replays):
                trials.append(runner.run(trials[0].case, in_detail=True))
    return replays


def _outcome(trial: Trial) -> Outcome:
    is_redirect = trial.status // 100 == 3 and bool(trial.observed.get("redirect"))
    return Outcome(
        trial.verdict is TrialOutcome.SUCCESS,
        trial.status,
        str(trial.envelope.code) if trial.envelope and not trial.envelope.is_success and trial.status < 400 else None,
        None if is_redirect else trial.observed.get("view"),
        is_redirect,
        simple_name(trial.thrown.types[0]) if trial.thrown and trial.verdict is TrialOutcome.RAISED else None,
        bool(trial.errors),
    )
