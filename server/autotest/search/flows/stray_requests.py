"""Finds which of a client's mistakes a handler for all exceptions turns into server errors."""

import dataclasses
from collections.abc import Callable

from autotest.model.java_types import simple_name
from autotest.search.core.case import Case
from autotest.search.core.trial import CLIENT_ERRORS, Trial
from autotest.search.findings.bug import Bug
from autotest.search.flows.runner import FlowRunner
from autotest.search.inputs.request import Request

# Mistakes that no value of an input makes.
_MISTAKES: tuple[Callable[[Request], Request], ...] = (
    lambda request: dataclasses.replace(request, content_type="text/plain"),
    lambda request: dataclasses.replace(request, verb="PUT" if request.verb == "PATCH" else "PATCH"),
    lambda request: dataclasses.replace(request, template=f"{request.template.rstrip('/')}/no/such/path"),
)


def with_other_mistakes(runner: FlowRunner, bug: Bug) -> Bug:
    """Adds the exceptions that the bug's handler gets wrong in the same way, if it is such a bug."""
    if not _is_swallowed_mistake(bug.trial):
        return bug
    strays = [runner.altering_requests(mistake).attempt(Case()) for mistake in _MISTAKES]
    exceptions = {
        simple_name(trial.thrown.types[0])
        for trial in (*runner.tried.values(), *strays)
        if trial.thrown and _is_swallowed_mistake(trial) and trial.exception_handler == bug.trial.exception_handler
    }
    return dataclasses.replace(bug, exceptions=tuple(sorted(exceptions)))


def _is_swallowed_mistake(trial: Trial) -> bool:
    is_mistake = trial.thrown is not None and trial.thrown.is_a(*CLIENT_ERRORS)
    return is_mistake and trial.is_server_error and trial.is_caught_by_catch_all
