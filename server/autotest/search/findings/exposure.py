"""Finds a response that gives a stored password hash away."""

from collections.abc import Collection

from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.json_paths import json_values
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.examples import is_password_hash
from autotest.search.findings.bug import Bug, handler_frame


def exposed_hash(runner: CaseRunner, trial: Trial, stored: Collection[object] = ()) -> Bug | None:
    """`stored` are hashes that a database holds, of whichever form."""
    for path, value in json_values(trial.json) if trial.is_success else ():
        if isinstance(value, str) and (is_password_hash(value) or value in stored):
            method = runner.handler.method
            return Bug(
                kind="missing-authorization",
                cause=f"{method.owner}.{method.name} password hash",
                frame=handler_frame(runner),
                message=f"The response holds a stored password hash, at {path}.",
                trial=trial,
                expectation=Check(CheckKind.JSON_ABSENT, (path,)),
            )
    return None
