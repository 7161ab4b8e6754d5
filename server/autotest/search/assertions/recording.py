"""Records what holds in every replay of the chosen cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autotest.jvm.protocol import AsyncState
from autotest.model.java_types import decapitalized, simple_name
from autotest.search.assertions.check_selection import (
    checks_worth_writing,
    member_counts,
    stable_checks,
    whole_response,
    without_repeats,
    without_wording,
)
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.conditions import Condition
from autotest.search.assertions.invalid_inputs import invalid_input
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.mock_use import MockUse
from autotest.search.assertions.page_texts import page_difference, stored_texts_shown
from autotest.search.assertions.replays import Replays, constant_texts
from autotest.search.assertions.response_checks import result_code_subject
from autotest.search.assertions.row_changes import ChangesByRow, RowChanges
from autotest.search.assertions.scenario import Scenario, ScenarioOutcome, ScenarioStep, Verification
from autotest.search.assertions.steady_cases import steady_cases
from autotest.search.assertions.verification_selection import last_write, verifications_worth_writing
from autotest.search.core.case import Case, Shape, last_name
from autotest.search.core.differences import changes
from autotest.search.core.row_names import with_row_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, Selector
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.search.dates.echoes import with_echoed_dates

_PLAIN_MESSAGE = re.compile(r"[A-Za-z ]{1,50}[.!]?")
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
    steady = steady_cases(runner, selector)
    recorder = _Recorder(runner, selector, literals, [chosen for chosen, _ in steady])
    return [scenario for chosen, replayed in steady if (scenario := recorder.scenario(chosen, replayed))]


class _Recorder:
    """Records one endpoint's cases, the usual one first, and leaves out of each what an earlier one asserts."""

    def __init__(self, runner: CaseRunner, selector: Selector, literals: LiteralWriter, choice: list[Chosen]) -> None:
        self._runner = runner
        self._selector = selector
        self._literals = literals
        self._usual: _Expectations | None = None
        self._usual_replays: Sequence[Trial] = ()
        self._shown_by_status: dict[int, set[Check]] = {}
        self._is_worded_alike = _words_all_violations_alike(selector)
        # A stub pins a look-up's arguments, so that no other test need verify them.
        self._pinned = {
            path[0] for chosen in choice for path, value in chosen.trial.case.items() if value is not Shape.UNSTUBBED
        }

    def scenario(self, chosen: Chosen, replayed: Replays) -> Scenario | None:
        runner, literals, replays = self._runner, self._literals, replayed.trials
        trial = replays[0]
        checks = stable_checks(literals, replays, constant_texts(runner) if replayed.is_exhaustive else ())
        if chosen.purpose is Purpose.LIMIT:
            outcome = [each for each in checks if each.kind in _OUTCOMES or each.subject == result_code_subject(trial)]
            # A form that is refused may show the same page.
            is_on_page = trial.response.is_page and not trial.response.redirect
            written = last_write(self._unpinned_verifications(replays)) if is_on_page else []
            return scenario_of(runner, literals, chosen, replays).expecting(tuple(outcome), tuple(written))
        rows = RowChanges(runner, literals, replays)
        held = _Expectations(checks, self._unpinned_verifications(replays), rows.by_row)
        on_page = self._page_checks(chosen, replays, checks)
        is_as_usual = held == self._usual and not on_page
        if is_as_usual and _shows_nothing(chosen, self._selector):
            return None
        usual = self._selector.usual
        if usual and not self._is_worded_alike and reports_arbitrary_violation(runner, chosen.trial, usual.case):
            held = replace(held, checks=without_wording(checks, trial))

        # A test that is to catch a mutant asserts everything, also what the usual case's test does.
        known = None if chosen.purpose is Purpose.MUTATION else self._usual
        invalid = invalid_input(runner, chosen, trial.case, usual.case) if usual and known else None
        scenario = scenario_of(runner, literals, chosen, replays).expecting(
            (*self._written_checks(chosen, replays, held, known, is_invalid_input=invalid is not None), *on_page),
            _written_verifications(trial, held, known),
        )
        scenario = replace(with_echoed_dates(runner, trial.case, scenario), invalid_input=invalid)
        if is_as_usual and trial.is_success and chosen.conditions:
            scenario = replace(scenario, outcome=replace(scenario.outcome, is_as_usual=True))
        if not chosen.conditions and not trial.is_success and chosen.purpose is not Purpose.USUAL:
            scenario = replace(scenario, conditions=_told_by_refusal(runner, trial))
        if chosen.purpose is Purpose.USUAL:
            self._usual, self._usual_replays = held, replays
            self._pinned |= {stub.call.key for stub in scenario.stubs}
        return rows.added_to(scenario, known.changes if known else {})

    def _page_checks(self, chosen: Chosen, replays: Sequence[Trial], checks: list[Check]) -> list[Check]:
        """They are for a page of which the other checks say too little."""
        if not replays[0].response.html:
            return []
        if chosen.purpose is Purpose.USUAL:
            return [] if any(each.is_about_model for each in checks) else stored_texts_shown(self._literals, replays)
        is_alike = self._usual is not None and checks == self._usual.checks
        return page_difference(self._literals, replays, self._usual_replays) if is_alike else []

    def _unpinned_verifications(self, replays: Sequence[Trial]) -> list[Verification]:
        return [
            each
            for each in MockUse(self._runner, self._literals, replays).verifications()
            if each.call.is_write or each.call.key not in self._pinned or any(one.checks for one in each.matchers)
        ]

    def _written_checks(
        self,
        chosen: Chosen,
        replays: Sequence[Trial],
        held: _Expectations,
        known: _Expectations | None,
        is_invalid_input: bool,
    ) -> tuple[Check, ...]:
        trial = replays[0]
        about = [last_name(each.slot.path) for each in chosen.conditions]
        written = checks_worth_writing(held.checks, known.checks if known else None, trial, about)
        shown = self._shown_by_status.setdefault(trial.status, set())
        if trial.is_success:
            counts = member_counts(replays, shown if known else ())
            written = [*(written if known else whole_response(held.checks)), *counts]
        elif known and not is_invalid_input:
            written = without_repeats(written, shown, trial)
        shown.update(written)
        return tuple(written)


def _written_verifications(trial: Trial, held: _Expectations, known: _Expectations | None) -> tuple[Verification, ...]:
    verified = verifications_worth_writing(held.verifications, known.verifications if known else None, trial)
    if (
        trial.is_success
        and not trial.has_failing_mock
        and not any(each.call.is_write and each.times for each in verified)
    ):
        verified += last_write(held.verifications)
    return tuple(verified)


def _told_by_refusal(runner: CaseRunner, trial: Trial) -> tuple[Condition, ...]:
    """Where only a spy's stub is left out, no slot says why the request is refused, but the message may."""
    message = (trial.thrown.message if trial.thrown else trial.response.body) or ""
    if not _PLAIN_MESSAGE.fullmatch(message):
        return ()
    return (Condition(decapitalized(message.rstrip(".!")), runner.caller.slot),)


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
    mocks = MockUse(runner, literals, replays)
    return Scenario(
        endpoint=runner.handler.endpoint,
        purpose=chosen.purpose,
        conditions=tuple(with_row_name(runner, trial, each) for each in chosen.conditions),
        outcome=outcome_of(trial),
        steps=steps,
        stubs=tuple(mocks.stubs()),
        unstubbed=tuple(mocks.unstubbed()) if runner.context.module.dialect.has_mockk else (),
        lacks_csrf_token=any(condition.slot is runner.caller.csrf for condition in chosen.conditions),
        dirties_context=bool(observation.changed_fields),
        bits=trial.bits,
        lines=frozenset((name, line) for name, lines in observation.coverage.lines.items() for line in lines),
    )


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
