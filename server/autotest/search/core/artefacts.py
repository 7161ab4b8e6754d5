"""Recognises the trials that only mocks can bring about, which get no test."""

import re
from http import HTTPStatus

from autotest.jvm.protocol import Variant
from autotest.search.core.case import NOTHING_FOUND
from autotest.search.core.differences import changes
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.example_ids import PERSON, subject_of
from autotest.search.mocks.exceptions import FAILURE_MESSAGE
from autotest.search.mocks.mock_call import MockCall
from autotest.search.name_guesses import compared_properties, is_identifier, subject_of_store

_LOGIN = re.compile(r"(?i)user_?name|email(address)?|login")


def is_artefact(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    if refuses_stored_value(runner, trial, usual) or _contradicts_stubbed_service(runner, trial, usual):
        return True
    if fails_on_what_it_saved(runner, trial) or _only_shows_a_stubs_exception(runner, trial):
        return True
    if runner.caller.csrf.path in usual.case and runner.caller.csrf.path not in trial.case:
        return True  # where the usual request must do without a CSRF token, only a test would send one
    if trial.is_success and FAILURE_MESSAGE in (trial.response.body or ""):
        return True  # nobody wants a failure to go on passing for a success
    if trial.status == HTTPStatus.INTERNAL_SERVER_ERROR and _only_changes_stored_ids(runner, trial, usual):
        return True  # the rows no longer point at each other, which a foreign key rules out
    return denies_a_row(runner, trial, usual)


def denies_a_row(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    """Whether a look-up finds nothing, although another answer has shown that its row exists."""
    denied = runner.denied_rows(trial)
    return (bool(denied) and not denied <= runner.denied_rows(usual)) or _misses_authenticated_user(
        runner, trial, usual
    )


def _misses_authenticated_user(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    """An `AuthenticationManager` has loaded the user, so a look-up by their name cannot miss."""
    calls = [runner.answers.answer(key).call for key in trial.calls]
    first = next((n for n, call in enumerate(calls) if call.mock_type.simple_name == "AuthenticationManager"), None)
    if first is None:
        return False
    by_name = {(call.key,) for call in calls[first + 1 :] if _finds_user_by_name(call)}
    case, usual_case = runner.answers.as_asked(trial.case), runner.answers.as_asked(usual.case)
    return any(case.get(path) in NOTHING_FOUND and case[path] != usual_case.get(path) for path in by_name)


def _finds_user_by_name(call: MockCall) -> bool:
    compared = compared_properties(call.name)
    is_of_users = subject_of(subject_of_store(call.mock_type.simple_name)) == PERSON
    return call.is_look_up and is_of_users and len(compared) == 1 and bool(_LOGIN.fullmatch(compared[0]))


def fails_on_what_it_saved(runner: CaseRunner, trial: Trial) -> bool:
    """Whether the handler throws after reading from a mock in which it saved a new row, which the mock forgets."""
    if trial.is_success or not trial.thrown or trial.has_failing_mock:
        return False
    saved_in: set[str] = set()
    for call in (runner.answers.answer(key).call for key in trial.calls_in_handler):
        if call.is_look_up and call.mock in saved_in:
            return True
        if call.key.variant is Variant.NEW and not call.is_on_spy:
            saved_in.add(call.mock)
    return False


def _only_shows_a_stubs_exception(runner: CaseRunner, trial: Trial) -> bool:
    """Whether a service is stubbed to throw, and nothing handles that."""
    if not trial.has_escaped or not trial.thrown or trial.thrown.message != FAILURE_MESSAGE:
        return False
    return any(runner.answers.answer(key).call.is_on_spy for key in trial.calls[-1:])


def refuses_stored_value(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    """Whether a constructor refuses what a mock gave. The application would never have stored that."""
    frames = trial.causes[-1].frames if trial.causes else ()
    own = next((frame for frame in frames if runner.context.catalog.owns(frame.class_name)), None)
    if own is None or own.method != "<init>":
        return False
    changed = changes(runner, trial, usual.case)
    return bool(changed) and all(slot.origin == "answer" for slot, _ in changed)


def _only_changes_stored_ids(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    changed = changes(runner, trial, usual.case)
    return bool(changed) and all(slot.origin == "answer" and is_identifier(slot.name) for slot, _ in changed)


def _contradicts_stubbed_service(runner: CaseRunner, trial: Trial, usual: Trial) -> bool:
    """Whether a look-up finds nothing after a stub has stood in for the method that would have stored the row."""
    calls = [runner.answers.answer(key).call for key in trial.calls]
    first = next((index for index, call in enumerate(calls) if call.is_on_spy and not call.is_look_up), len(calls))
    later = {(call.key,) for call in calls[first + 1 :] if call.is_look_up}
    changed = changes(runner, trial, usual.case) if later and runner.handler.is_changing else []
    return any(slot.path in later and option.value in NOTHING_FOUND for slot, option in changed)
