"""Finds the requests that end in a server error or do not end, and reports one for each cause."""

import enum
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from autotest.jvm.classes import InstructionKind
from autotest.jvm.protocol.requests import LOOP_LIMIT
from autotest.jvm.thrown import Frame, StopKind
from autotest.model.expressions import ClassOf
from autotest.model.java_types import simple_name
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.core.case import Case, Option
from autotest.search.core.differences import Change, changes
from autotest.search.core.runner import CaseRunner
from autotest.search.core.shrinking import shrink
from autotest.search.core.trial import CLIENT_ERRORS, Trial, TrialOutcome
from autotest.search.example_ids import ANY_UUID
from autotest.search.findings.bug import Bug, answered_differently, frame_of, handler_frame
from autotest.search.findings.invalid_input import why_unchecked
from autotest.search.findings.mappings import is_mapped_wrongly, undeclared_variable
from autotest.search.findings.realism import is_realistic_failure

_CONFIRMING_LOOP_LIMIT = LOOP_LIMIT * 100  # a loop that is only long ends within this
_BLAMING_THE_CLIENT = (400, 409, 422)
_MOST_TRIALS_SHRUNK = 4  # of one cause, until one is realistic; shrinking costs runs

# How the databases and Hibernate word what they refuse. The worker does not report an SQL state.
_DATABASE_FAULTS = {
    "a duplicate key": r"duplicate (key|entry)|unique (index|constraint)",
    "a foreign key": r"foreign key|referential integrity",
    "a value that its column cannot hold": r"too long|out of range|numeric field overflow",
    "a missing value": r"not.null (constraint|property)|null not allowed|column \S+ cannot be null|have a default",
    "a lazy load outside a transaction": r"lazily initialize|initialize proxy",
    "a broken query": r"bad sql grammar|syntax error|unknown column",
}
# MySQL 8 takes these, and MariaDB, which stands in for it, does not.
_MYSQL_ONLY_SYNTAX = re.compile(r"(?i)MariaDB server version .* near '(of |share\b|lateral\b)")
# How Spring Data and Hibernate refuse a sort or a page that the client has chosen.
_BAD_PAGING = re.compile(r"PropertyReferenceException|Page offset exceeds|first-result value cannot be negative")
# The same before any query. Users have accepted these by their place, so each place stays a finding.
_BAD_PAGE_REQUEST = re.compile(r"Page (size|index) must not be less|Property must not (be )?null or empty")
# What a message quotes of the data and tells nobody anything: a generated key, or the rest of a very long text.
_NOISE = re.compile(ANY_UUID.pattern + r"|(?<=aaa)a{20,}(\.\.\.)?")


class _FailureKind(enum.Enum):
    HANG = enum.auto()
    CRASH = enum.auto()
    UNMAPPED_REFUSAL = enum.auto()  # the code refuses on purpose, but no handler maps its exception to a status
    UNHANDLED_MISTAKE = enum.auto()  # nothing handles Spring's exception for a client's mistake
    SWALLOWED_MISTAKE = enum.auto()  # a handler for all exceptions takes a client's mistake for a server error


_MISTAKES = (_FailureKind.UNHANDLED_MISTAKE, _FailureKind.SWALLOWED_MISTAKE)


@dataclass(frozen=True, slots=True)
class _Failure:
    """What went wrong, and where in the project's code. Trials with equal failures show the same bug."""

    kind: _FailureKind
    frame: Frame
    exception: str = ""
    fault: str = ""  # what the database refused, since one exception stands for all of that

    @property
    def place(self) -> str:
        """The class and the method. A lambda counts as the method that holds it."""
        method = self.frame.method.removeprefix("lambda$").partition("$")[0]
        return f"{self.frame.class_name}.{method}"


def crashes_and_hangs(
    runner: CaseRunner, usual: Trial | None, is_realistic: Callable[[Trial], bool] | None = None
) -> Iterator[Bug]:
    """Yields a bug for each way of failing that a real client can bring about.

    `is_realistic` is for the whole application, where any crash counts. Otherwise the mocks must not be its cause.
    """
    is_all_real = is_realistic is not None
    is_realistic = is_realistic or (lambda trial: is_realistic_failure(runner, trial, usual))
    trials_by_failure: dict[_Failure, list[Trial]] = {}
    for trial in runner.tried.values():
        if failure := _failure_of(runner, trial, is_all_real):
            trials_by_failure.setdefault(failure, []).append(trial)

    for failure, trials in trials_by_failure.items():
        if not runner.budget.allows():
            return
        example = _simplest_realistic(runner, failure, trials, usual, is_all_real, is_realistic)
        if example is None:
            continue
        if failure.kind is not _FailureKind.HANG:
            bug = _server_error(runner, failure, example, changes(runner, example, _baseline(usual)))
            # However it came about, a client whose request is at fault gets the right status.
            if example.status not in _BLAMING_THE_CLIENT or not (bug.is_bad_input or failure.fault):
                yield bug
        elif _is_endless(runner, example):
            frame = _project_frame(runner, example) or handler_frame(runner)
            yield Bug("hang", failure.place, frame, "The request does not end.", example, Check(CheckKind.ENDS))


def _failure_of(runner: CaseRunner, trial: Trial, is_all_real: bool) -> _Failure | None:
    handler = handler_frame(runner)
    if trial.stopped_by is StopKind.HANG:
        frame = _project_frame(runner, trial) or handler
        return _Failure(_FailureKind.HANG, frame._replace(line=0))  # a loop can be stopped on any of its lines
    if is_mapped_wrongly(runner, trial):
        return _Failure(_FailureKind.CRASH, handler, trial.causes[-1].types[0])
    is_hidden_crash = trial.outcome is TrialOutcome.CRASH and trial.thrown is not None and trial.has_entered
    is_hidden_crash = is_hidden_crash and (trial.is_swallowed or trial.is_caught_by_catch_all)
    is_mapped_to_500 = is_all_real and trial.status >= 500 and bool(_database_fault(trial))
    is_failure = trial.outcome in (TrialOutcome.CRASH, TrialOutcome.RAISED) and trial.is_server_error
    if trial.is_hushed and trial.outcome is TrialOutcome.RAISED and trial.exception_handler:
        return _Failure(_FailureKind.SWALLOWED_MISTAKE, frame_of(runner, trial.exception_handler))
    if not (is_failure or is_hidden_crash or is_mapped_to_500):
        return None
    thrown = trial.thrown
    if thrown is None:
        return _Failure(_FailureKind.CRASH, handler) if trial.status >= 500 else None
    if thrown.is_a("NoResourceFoundException", "NoHandlerFoundException"):
        return None  # the request was not this endpoint's
    if any(_MYSQL_ONLY_SYNTAX.search(each.message or "") for each in trial.causes):
        return None
    if trial.has_escaped and trial.outcome is TrialOutcome.RAISED and _lacks_advice(runner):
        return None
    if thrown.is_a(*CLIENT_ERRORS):
        if trial.exception_handler:
            return _Failure(_FailureKind.SWALLOWED_MISTAKE, frame_of(runner, trial.exception_handler))
        # One missing handler is one bug for the whole controller, so the frame names no method.
        return _Failure(_FailureKind.UNHANDLED_MISTAKE, Frame(handler.class_name, "", 0), thrown.types[0])
    # A lazy load fails while the response is written, and a constraint when the transaction commits.
    # A reactive pipeline runs after its handler has returned.
    may_fail_outside = is_all_real or runner.context.module.dialect.is_reactive
    project_frame = _project_frame(runner, trial) or (handler if may_fail_outside and trial.has_entered else None)
    if project_frame is None:
        return None
    kind = _FailureKind.UNMAPPED_REFUSAL if trial.outcome is TrialOutcome.RAISED else _FailureKind.CRASH
    return _Failure(kind, project_frame, trial.causes[-1].types[0], _database_fault(trial) if is_all_real else "")


def _lacks_advice(runner: CaseRunner) -> bool:
    """Whether the application has exception handlers that this context does not."""
    context = runner.context
    web = context.module.web
    return any(web.is_advice(name) and context.is_mocked(name) for name in web.members)


def _database_fault(trial: Trial) -> str:
    messages = " ".join(each.message or "" for each in trial.causes).lower()
    return next((fault for fault, pattern in _DATABASE_FAULTS.items() if re.search(pattern, messages)), "")


def _project_frame(runner: CaseRunner, trial: Trial) -> Frame | None:
    """The innermost frame of the root cause that lies in real, hand-written code of the project."""
    context = runner.context
    for thrown in reversed(trial.causes):
        for frame in thrown.frames:
            if not context.catalog.owns(frame.class_name):
                continue
            is_written_by_compiler = frame.method == "valueOf" and context.catalog.is_a(frame.class_name, "Enum")
            if frame.line > 0 and not is_written_by_compiler and not context.is_mocked(frame.class_name):
                return frame
    return None


def _simplest_realistic(
    runner: CaseRunner,
    failure: _Failure,
    trials: list[Trial],
    usual: Trial | None,
    is_all_real: bool,
    is_realistic: Callable[[Trial], bool],
) -> Trial | None:
    baseline = _baseline(usual)
    closest_first = sorted(trials, key=lambda trial: len(trial.case.differences(baseline)))
    for trial in closest_first[:_MOST_TRIALS_SHRUNK]:
        shrunk = shrink(runner, trial, baseline, lambda other: _failure_of(runner, other, is_all_real) == failure)
        if is_realistic(shrunk):
            return shrunk
    return None


def _baseline(usual: Trial | None) -> Case:
    return usual.case if usual and usual.is_success else Case()


def _is_endless(runner: CaseRunner, trial: Trial) -> bool:
    """Gives a loop many more rounds. A hang that cost the JVM is not run again."""
    return trial.is_lost or runner.run(trial.case, loop_limit=_CONFIRMING_LOOP_LIMIT).stopped_by is StopKind.HANG


def _server_error(runner: CaseRunner, failure: _Failure, trial: Trial, causes: list[Change]) -> Bug:
    is_sent = any(slot.origin == "request" for slot, _ in causes)
    is_bad_paging = is_sent and bool(trial.causes) and bool(_BAD_PAGING.search(str(trial.causes[-1])))
    if is_bad_paging or (failure.kind is _FailureKind.UNMAPPED_REFUSAL and not failure.exception.startswith("java.")):
        cause = failure.exception  # one handler is missing, wherever the exception is thrown
    else:
        cause = f"{failure.place} {failure.exception} {failure.fault}".strip()
    is_bad_paging |= is_sent and bool(trial.causes) and bool(_BAD_PAGE_REQUEST.search(str(trial.causes[-1])))
    wrong = [(slot, option) for slot, option in causes if slot.origin == "request" and not _is_valid(option)]
    sentences = [_message(runner, failure, trial), *_when_it_happens(runner, causes)]
    return Bug(
        kind="server-error",
        cause=cause,
        frame=failure.frame if failure.frame.line else handler_frame(runner),
        message=" ".join(each if each.endswith((".", "!", "?")) else f"{each}." for each in sentences),
        trial=trial,
        expectation=_expectation(failure, trial),
        is_bad_input=bool(wrong) or is_bad_paging or failure.kind in _MISTAKES,
    )


def _is_valid(option: Option) -> bool:
    return not option.is_mistake and not option.violates


def _when_it_happens(runner: CaseRunner, causes: list[Change]) -> Iterator[str]:
    """What sets the request and the stored data apart from those of a success."""
    told = [(slot, option) for slot, option in causes if slot.origin in ("request", "answer", "caller")]
    if told:
        yield f"It happens when {' and '.join(slot.describe(option.value) for slot, option in told)}."
    for slot, option in told:
        if option.violates and not option.is_enforced:
            yield f"That breaks its {option.violates} constraint, but {why_unchecked(runner, slot)}."
            return


def _root_cause(runner: CaseRunner, failure: _Failure, trial: Trial) -> str:
    """Before Java 14, a null pointer has no message."""
    cause = trial.causes[-1]
    if cause.message or not cause.is_a("NullPointerException"):
        return _NOISE.sub("...", str(cause).partition("; SQL statement")[0])
    frame = failure.frame
    code = runner.context.catalog.code_at(frame) if cause.frames[:1] == (frame,) else None
    on_line = (each for each in code.instructions if each.line == frame.line) if code else ()
    types = {simple_name(each.owner) for each in on_line if each.kind is InstructionKind.CALL and each.name != "<init>"}
    what = f"a null {types.pop()}" if len(types) == 1 else "a null"
    return f"{cause}, since {simple_name(frame.class_name)} uses {what} in line {frame.line}"


def _message(runner: CaseRunner, failure: _Failure, trial: Trial) -> str:
    is_reported_in_body = trial.status < 500
    answer = f"status {trial.status or 500}"
    if trial.envelope and is_reported_in_body:
        answer = f"the code {trial.envelope.code}"
    if trial.is_ambiguous:
        return f"The request ends in {answer}, since another handler has the same path and Spring cannot choose."
    if variable := undeclared_variable(runner, trial):
        return f"Every request ends in {answer}: the handler asks for {{{variable}}}, which its path does not have."
    if failure.fault:
        return f"The request ends in {answer} because of {failure.fault}: {_root_cause(runner, failure, trial)}"
    if failure.kind is _FailureKind.CRASH and not trial.is_server_error:
        hider = "a catch block" if trial.is_swallowed else "a handler for all exceptions"
        return f"The request crashes, and {hider} answers {answer}: {_root_cause(runner, failure, trial)}"
    if failure.kind is _FailureKind.CRASH:
        return f"The request ends in {answer}" + (f": {_root_cause(runner, failure, trial)}" if trial.causes else ".")
    if failure.kind is _FailureKind.UNMAPPED_REFUSAL:
        return f"The client gets {answer} for a refusal that no handler maps to a status: {trial.thrown}"
    exception = simple_name(trial.thrown.types[0]) if trial.thrown else ""
    consequence = f"a client's mistake ({exception}) is answered with {answer}."
    if failure.kind is _FailureKind.SWALLOWED_MISTAKE:
        return f"This handler catches every exception, so {consequence}"
    return f"Nothing handles the exception, so {consequence}"


def _expectation(failure: _Failure, trial: Trial) -> Check:
    """Where a handler hides the error behind a harmless status, the status cannot show that it is fixed."""
    if (trial.is_swallowed or trial.is_hushed) and trial.status < 500 and not trial.has_escaped:
        return answered_differently(trial)
    if trial.thrown and trial.status < 500 and not trial.has_escaped:
        if failure.kind is _FailureKind.CRASH:
            return Check(CheckKind.NOT_RAISED, expected=ClassOf(trial.thrown.types[0]))
        if trial.envelope:
            return answered_differently(trial)
    return Check(CheckKind.NO_SERVER_ERROR)
