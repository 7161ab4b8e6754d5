"""A bug that the search has found, before the engine turns it into a finding for the user."""

from dataclasses import dataclass

from autotest.jvm.classes import Method
from autotest.jvm.thrown import Frame
from autotest.model.expressions import integer
from autotest.model.results import FindingKind
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial


@dataclass(frozen=True, slots=True)
class Bug:
    """What is wrong and where, with the trial that shows it."""

    kind: FindingKind
    # The same for every request that shows this bug, and free of line numbers. Users accept a finding by a hash of it,
    # so its form must not change.
    cause: str
    frame: Frame
    message: str
    trial: Trial
    expectation: Check  # what will hold once it is fixed
    is_bad_input: bool = False  # the request is wrong anyway, and only the answer to it is
    exceptions: tuple[str, ...] = ()  # all that were seen, where one handler answers several wrongly


def frame_of(runner: CaseRunner, method: Method) -> Frame:
    """The first line of a method, or line 0 if its class file has no line numbers."""
    catalog = runner.context.catalog
    moved = (code for code in catalog.code(method.owner) if code.name == f"{method.name}$suspendImpl")
    code = next(moved, None) or catalog.code_of(method)  # an open suspending function only calls its moved body
    return Frame(method.owner, method.name, code.first_line if code else 0)


def handler_frame(runner: CaseRunner) -> Frame:
    """The first line of the endpoint's handler."""
    if code := runner.handler.kotlin_lambda:
        return Frame(code.owner, code.name, code.first_line)
    return frame_of(runner, runner.handler.method)


def answered_differently(trial: Trial) -> Check:
    """The check that the request no longer gets the code or the status that it got in this trial."""
    envelope = trial.envelope
    if envelope and isinstance(envelope.code, int) and not isinstance(envelope.code, bool):
        return Check(CheckKind.JSON_NOT, (envelope.path,), integer(envelope.code))
    return Check(CheckKind.STATUS_NOT, expected=integer(trial.status))
