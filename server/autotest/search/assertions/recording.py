"""Replays the chosen cases in several time zones, locales and dates, and records what holds every time."""

from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm.protocol import AsyncState, CallKey, Environment
from autotest.model.java_types import simple_name
from autotest.search.assertions.check_selection import checks_worth_writing, stable_checks, without_wording
from autotest.search.assertions.checks import Check
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.mock_use import MockUse
from autotest.search.assertions.scenario import Scenario, ScenarioOutcome, ScenarioStep, Verification
from autotest.search.assertions.verification_selection import verifications_worth_writing
from autotest.search.core.case import Case
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, Selector, changes
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.core.trimming import trimmed

# The two zones never share a date, and the second clock is more than a year ahead. So a value that depends on the
# year, the day, the hour or the minute differs between the replays.
FAR_EAST = Environment(zone="Pacific/Kiritimati", locale="de-DE", minutes_later=0)
FAR_WEST = Environment(zone="Etc/GMT+12", locale="tr-TR", minutes_later=401 * 24 * 60 + 197)
_VALIDATION_FAILURES = ("ConstraintViolationException", "HandlerMethodValidationException", "BindException")


@dataclass(frozen=True, slots=True)
class _Expectations:
    """All that held in every replay of a case."""

    checks: list[Check]
    verifications: list[Verification]


def record(runner: CaseRunner, selector: Selector, literals: LiteralWriter) -> list[Scenario]:
    """A scenario for each chosen case that behaves the same in all its replays."""
    cases = [trimmed(runner, chosen, selector.usual) for chosen in selector.chosen]
    scenarios = []
    usual: _Expectations | None = None
    for chosen, replays in zip(selector.chosen, _replay(runner, cases), strict=True):
        trial = replays[0]
        if not trial.is_usable or not all(_went_alike(runner, trial, other) for other in replays):
            continue
        checks = stable_checks(literals, replays)
        verifications = MockUse(runner, literals, replays).verifications()
        if selector.usual and _reports_arbitrary_violation(runner, chosen.trial, selector.usual.case):
            checks = without_wording(checks, trial)

        # A test that is to catch a mutant asserts everything, also what the usual case's test does.
        known = None if chosen.purpose is Purpose.MUTATION else usual
        scenario = scenario_of(runner, literals, chosen, replays).expecting(
            tuple(checks_worth_writing(checks, known.checks if known else None, trial)),
            tuple(verifications_worth_writing(verifications, known.verifications if known else None, trial)),
        )
        scenarios.append(scenario)
        if chosen.purpose is Purpose.USUAL:
            usual = _Expectations(checks, verifications)
    return scenarios


def scenario_of(runner: CaseRunner, literals: LiteralWriter, chosen: Chosen, replays: Sequence[Trial]) -> Scenario:
    """The scenario of a case with its stubs and requests, and no expectations yet. The replays are runs in detail."""
    trial = replays[0]
    observation = trial.observation
    asynchronous = {
        index for index, response in enumerate(observation.responses) if response.async_state is AsyncState.COMPLETED
    }
    steps = tuple(
        ScenarioStep(step.request, before=step.before, is_async=index in asynchronous)
        for index, step in enumerate(runner.steps(trial.case))
    )
    return Scenario(
        endpoint=runner.handler.endpoint,
        purpose=chosen.purpose,
        conditions=chosen.conditions,
        outcome=_outcome(trial),
        steps=steps,
        stubs=tuple(MockUse(runner, literals, replays).stubs()),
        lacks_csrf_token=any(condition.slot is runner.caller.csrf for condition in chosen.conditions),
        dirties_context=bool(observation.changed_fields),
        bits=trial.bits,
        lines=frozenset((name, line) for name, lines in observation.coverage.lines.items() for line in lines),
    )


def _replay(runner: CaseRunner, cases: list[Case]) -> list[list[Trial]]:
    """Runs each case three times. The later rounds go backwards, which shows a case that depends on the one before."""
    replays = [[runner.run(case, in_detail=True, with_lines=runner.context.wants_lines)] for case in cases]
    for environment in (FAR_EAST, FAR_WEST):
        with runner.context.executor.simulating(environment):
            for trials in reversed(replays):
                trials.append(runner.run(trials[0].case, in_detail=True))
    return replays


def _went_alike(runner: CaseRunner, one: Trial, other: Trial) -> bool:
    return one.behaviour == other.behaviour and _calls_past_filters(runner, one) == _calls_past_filters(runner, other)


def _calls_past_filters(runner: CaseRunner, trial: Trial) -> list[CallKey]:
    """The calls of mocks without the filters' own, which a cache of theirs may spare."""
    return [key for key in trial.calls if not runner.answers.answer(key).call.is_from_filter]


def _reports_arbitrary_violation(runner: CaseRunner, trial: Trial, usual: Case) -> bool:
    """Of several broken constraints, which comes first differs from JVM to JVM, and no replay in this one shows it."""
    if trial.errors:
        if not runner.context.reports_first_violation_only:
            return False  # we saw them all
    elif not any(thrown.is_a(*_VALIDATION_FAILURES) for thrown in trial.causes):
        return False
    options = [option for _, option in changes(runner, trial, usual)]
    breaks_exactly_one = len(options) == 1 and options[0].is_sole_violation
    return not breaks_exactly_one


def _outcome(trial: Trial) -> ScenarioOutcome:
    is_redirect = trial.status // 100 == 3 and bool(trial.response.redirect)
    code = None
    if trial.envelope and not trial.envelope.is_success and trial.status < 400:
        code = trial.envelope.code
    exception = None
    if trial.thrown and trial.outcome is TrialOutcome.RAISED:
        exception = simple_name(trial.thrown.types[0])
    return ScenarioOutcome(
        is_success=trial.is_success,
        status=trial.status,
        error_code=None if code is None or code is False else str(code),
        has_failure_flag=code is False,
        view=None if is_redirect else trial.response.view,
        is_redirect=is_redirect,
        exception=exception,
        has_field_errors=bool(trial.errors),
    )
