"""Records what holds in every replay of the chosen cases."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autotest.jvm.protocol import AsyncState
from autotest.model.java_types import simple_name
from autotest.search.assertions.check_selection import (
    checks_worth_writing,
    member_counts,
    stable_checks,
    whole_response,
    without_repeats,
    without_wording,
)
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.invalid_inputs import invalid_input
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.mock_use import MockUse
from autotest.search.assertions.replays import Replays, constant_texts, replay
from autotest.search.assertions.response_checks import result_code_subject
from autotest.search.assertions.row_changes import ChangesByRow, RowChanges
from autotest.search.assertions.scenario import Scenario, ScenarioOutcome, ScenarioStep, Verification
from autotest.search.assertions.verification_selection import last_write, verifications_worth_writing
from autotest.search.core.case import Case, Shape, Throws, last_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, Selector, changes, describe
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.core.trimming import trimmed
from autotest.search.dates.echoes import with_echoed_dates
from autotest.search.dates.renaming import with_plainest_dates

_MOST_STAND_INS = 6
_OUTCOMES = (CheckKind.STATUS, CheckKind.VIEW)
_VALIDATION_FAILURES = ("ConstraintViolationException", "HandlerMethodValidationException", "BindException")


@dataclass(frozen=True, slots=True)
class _Expectations:
    """All that held in every replay of a case."""

    checks: list[Check]
    verifications: list[Verification]
    changes: ChangesByRow


def record(runner: CaseRunner, selector: Selector, literals: LiteralWriter) -> list[Scenario]:
    """A scenario for each chosen case that behaves the same in all its replays."""
    scenarios = []
    usual: _Expectations | None = None
    shown_by_status: dict[int, set[Check]] = {}
    is_worded_alike = _words_all_violations_alike(selector)
    steady = _steady_cases(runner, selector)
    # A stub pins a look-up's arguments, so that no other test need verify them.
    pinned = {
        path[0] for chosen, _ in steady for path, value in chosen.trial.case.items() if value is not Shape.UNSTUBBED
    }
    for chosen, replayed in steady:
        replays = replayed.trials
        trial = replays[0]
        checks = stable_checks(literals, replays, constant_texts(runner) if replayed.is_exhaustive else ())
        if chosen.purpose is Purpose.LIMIT:
            outcome = [each for each in checks if each.kind in _OUTCOMES or each.subject == result_code_subject(trial)]
            scenarios.append(scenario_of(runner, literals, chosen, replays).expecting(tuple(outcome)))
            continue
        verifications = [
            each
            for each in MockUse(runner, literals, replays).verifications()
            if each.call.is_write or each.call.key not in pinned or any(one.checks for one in each.matchers)
        ]
        rows = RowChanges(runner, literals, replays)
        if usual and _shows_nothing(chosen, selector) and usual == _Expectations(checks, verifications, rows.by_row):
            continue
        is_arbitrary = selector.usual and reports_arbitrary_violation(runner, chosen.trial, selector.usual.case)
        if is_arbitrary and not is_worded_alike:
            checks = without_wording(checks, trial)

        # A test that is to catch a mutant asserts everything, also what the usual case's test does.
        known = None if chosen.purpose is Purpose.MUTATION else usual
        about = [last_name(each.slot.path) for each in chosen.conditions]
        written = checks_worth_writing(checks, known.checks if known else None, trial, about)
        invalid = invalid_input(runner, chosen, trial.case, selector.usual.case) if selector.usual and known else None
        shown = shown_by_status.setdefault(trial.status, set())
        if trial.is_success:
            written = [*(written if known else whole_response(checks)), *member_counts(replays, shown if known else ())]
        elif known and not invalid:
            written = without_repeats(written, shown, trial)
        shown.update(written)
        verified = verifications_worth_writing(verifications, known.verifications if known else None, trial)
        has_failure = any(isinstance(value, Throws) for value in trial.case.values())
        if trial.is_success and not has_failure and not any(each.call.is_write and each.times for each in verified):
            verified += last_write(verifications)
        scenario = scenario_of(runner, literals, chosen, replays).expecting(tuple(written), tuple(verified))
        scenario = replace(with_echoed_dates(runner, trial.case, scenario), invalid_input=invalid)
        scenarios.append(rows.added_to(scenario, known.changes if known else {}))
        if chosen.purpose is Purpose.USUAL:
            usual = _Expectations(checks, verifications, rows.by_row)
            pinned |= {stub.call.key for stub in scenario.stubs}
    return scenarios


def _shows_nothing(chosen: Chosen, selector: Selector) -> bool:
    """Whether its only claim to a test is that it may end otherwise than the usual case."""
    own_bits = chosen.trial.bits & ~(selector.usual.bits if selector.usual else 0)
    return (
        chosen.purpose is Purpose.NOTABLE
        and not own_bits
        and all(each.slot.origin == "answer" for each in chosen.conditions)
    )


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
        outcome=outcome_of(trial),
        steps=steps,
        stubs=tuple(MockUse(runner, literals, replays).stubs()),
        lacks_csrf_token=any(condition.slot is runner.caller.csrf for condition in chosen.conditions),
        dirties_context=bool(observation.changed_fields),
        bits=trial.bits,
        lines=frozenset((name, line) for name, lines in observation.coverage.lines.items() for line in lines),
    )


def _steady_cases(runner: CaseRunner, selector: Selector) -> list[tuple[Chosen, Replays]]:
    """The chosen cases that go the same way in all surroundings. If no success does, another one may stand in."""
    usual = selector.usual
    steady = _steady_among(runner, [with_plainest_dates(runner, each, usual) for each in selector.chosen], usual)
    if usual is None or not runner.upset_by.get(usual.case) or any(chosen.trial.is_success for chosen, _ in steady):
        return steady
    others = [
        trial
        for trial in runner.tried.values()
        if trial.is_success
        and trial.case not in runner.upset_by
        and all(option.is_realistic and not option.violates for _, option in changes(runner, trial, usual.case))
    ]
    simplest = sorted(others, key=lambda trial: len(trial.case))[:_MOST_STAND_INS]
    stand_ins = [Chosen(trial, Purpose.COVERAGE, describe(runner, trial, usual.case)) for trial in simplest]
    return _steady_among(runner, stand_ins, usual)[:1] + steady


def _steady_among(runner: CaseRunner, choice: Sequence[Chosen], usual: Trial | None) -> list[tuple[Chosen, Replays]]:
    steady = []
    cases = [trimmed(runner, chosen, usual) for chosen in choice]
    for chosen, replays in zip(choice, replay(runner, cases), strict=True):
        if not replays.is_steady:
            runner.upset_by[chosen.trial.case] = replays.upset_by
        elif replays.trials[0].is_usable:
            steady.append((chosen, replays))
    return steady


def reports_arbitrary_violation(runner: CaseRunner, trial: Trial, usual: Case) -> bool:
    """Of several broken constraints, which comes first differs from JVM to JVM, and no replay in this one shows it."""
    if trial.errors:
        if not runner.context.reports_first_violation_only:
            return False  # we saw them all
    elif not any(thrown.is_a(*_VALIDATION_FAILURES) for thrown in trial.causes):
        return False
    options = [option for _, option in changes(runner, trial, usual)]
    breaks_exactly_one = len(options) == 1 and options[0].is_sole_violation
    return not breaks_exactly_one


def _words_all_violations_alike(selector: Selector) -> bool:
    """Whether requests that break different constraints all get one body, so that no order of theirs can matter."""
    broken = [
        (option, chosen.trial.json)
        for chosen in selector.chosen
        for condition in chosen.conditions
        if (option := condition.slot.option(chosen.trial.case.value_of(condition.slot))).violates
    ]
    constraints = {option.violates for option, _ in broken if option.is_sole_violation}
    return len(constraints) > 1 and all(body and body == broken[0][1] for _, body in broken)


def outcome_of(trial: Trial) -> ScenarioOutcome:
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
