"""The bugs among an endpoint's trials. A crash counts only if a real client and real collaborators can cause it."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

from autotest.jvm.classes import Method
from autotest.jvm.protocol import CallKey
from autotest.jvm.thrown import Frame, Thrown
from autotest.model.expressions import ClassOf, integer
from autotest.model.java_types import simple_name
from autotest.model.results import FindingKind
from autotest.search.assertions.scenario import Check
from autotest.search.core.case import Case, Option, Shape, Slot
from autotest.search.core.runner import LOOP_LIMIT, CaseRunner
from autotest.search.core.selection import Selector, changes, shrink
from autotest.search.core.trial import CLIENT_ERRORS, Trial, TrialOutcome
from autotest.search.name_guesses import is_identifier

_PATIENT_LOOP_LIMIT = LOOP_LIMIT * 100
# A crash in these says that the test context lacks something that the application has.
_TEST_SURROUNDINGS = (
    *(f"org.springframework.{part}." for part in ("aop", "beans.factory", "context", "mock", "test", "transaction")),
    *("org.apache.ibatis.", "org.mybatis.", "com.baomidou.", "com.mybatisflex."),
)
_MOST_CRASHES_TRIED = 4  # of one cause, until one is realistic


@dataclass(frozen=True, slots=True)
class Suspicion:
    kind: FindingKind
    cause: str  # the same for every request that shows this bug, and free of line numbers
    frame: Frame
    message: str
    trial: Trial
    expectation: Check  # what will hold once it is fixed


def frame_of(runner: CaseRunner, method: Method) -> Frame:
    code = runner.context.catalog.code_of(method)
    return Frame(method.owner, method.name, min(code.lines) if code and code.lines else 0)


def refusal_of(trial: Trial) -> Check:
    """That the request no longer succeeds."""
    if trial.envelope and isinstance(trial.envelope.code, int) and not isinstance(trial.envelope.code, bool):
        return Check("json_not", ("$." + trial.envelope.key,), integer(trial.envelope.code))
    return Check("status_not", (), integer(trial.status))


def suspicions(runner: CaseRunner, selector: Selector) -> Iterator[Suspicion]:
    usual = selector.usual
    by_cause: dict[tuple[str, str, Frame], list[Trial]] = {}
    for trial in runner.tried.values():
        if cause := _cause(runner, trial):
            by_cause.setdefault(cause, []).append(trial)
    for cause, trials in by_cause.items():
        toward = usual.case if usual and usual.verdict is TrialOutcome.SUCCESS else Case()
        trials.sort(key=lambda trial: len(trial.case.differences(toward)))
        has_cause = functools.partial(_has_cause, runner, cause)
        shrunk = (shrink(runner, trial, toward, has_cause) for trial in trials[:_MOST_CRASHES_TRIED])
        believable = next((trial for trial in shrunk if _is_believable(runner, trial, usual)), None)
        if believable and (suspicion := _suspect(runner, believable, *cause)):
            yield suspicion
    yield from _accepted_violations(runner, selector)


def _has_cause(runner: CaseRunner, cause: tuple[str, str, Frame], trial: Trial) -> bool:
    return _cause(runner, trial) == cause


def _cause(runner: CaseRunner, trial: Trial) -> tuple[str, str, Frame] | None:
    """What went wrong, with which exception, and where in the project's code."""
    handler = frame_of(runner, runner.handler.method)
    if trial.stopped_by == "hang":
        return "hang", "", Frame(*(_own_frame(runner, trial.causes) or handler)[:2], 0)
    if trial.verdict not in (TrialOutcome.CRASH, TrialOutcome.RAISED) or not trial.is_server_error:
        return None
    if trial.thrown is None:
        return ("crash", "", handler) if trial.status >= 500 else None
    if trial.thrown.is_a("NoResourceFoundException", "NoHandlerFoundException"):
        return None  # the request was not this endpoint's
    if trial.thrown.is_a(*CLIENT_ERRORS):
        if trial.exception_handler:
            return "catch-all", "", frame_of(runner, trial.exception_handler)
        return "unhandled", trial.thrown.types[0], Frame(handler.class_name, "", 0)
    frame = _own_frame(runner, trial.causes)
    return frame and ("refusal" if trial.verdict is TrialOutcome.RAISED else "crash", trial.causes[-1].types[0], frame)


def _own_frame(runner: CaseRunner, causes: tuple[Thrown, ...]) -> Frame | None:
    catalog, context = runner.context.catalog, runner.context
    frames = (frame for thrown in reversed(causes) for frame in thrown.frames if catalog.owns(frame.class_name))
    frames = (frame for frame in frames if not (frame.method == "valueOf" and catalog.is_a(frame.class_name, "Enum")))
    return next((frame for frame in frames if frame.line > 0 and not context.is_mocked(frame.class_name)), None)


def _is_believable(runner: CaseRunner, trial: Trial, usual: Trial | None) -> bool:
    works_otherwise = usual is not None and usual.verdict is TrialOutcome.SUCCESS
    if not works_otherwise:
        # With nothing to compare it to, a crash may well be the fault of our own made-up values.
        return trial.verdict is TrialOutcome.RAISED and not trial.calls and not trial.case
    assert usual is not None
    changed = changes(runner, trial, usual.case)
    is_ours = trial.stopped_by != "hang" and (_is_artefact(trial) or _is_in_background(runner, trial))
    return bool(changed) and not is_ours and all(_can_happen(runner, trial, slot, option) for slot, option in changed)


def _is_artefact(trial: Trial) -> bool:
    """Whether a mock, our stock caller or something that the test context lacks is behind the crash."""
    for thrown in trial.causes:
        is_stock_caller = thrown.is_a("ClassCastException") and "org.springframework.security" in str(thrown)
        is_thrown_by_mock = any(frame.class_name.startswith("autotest.") for frame in thrown.frames)
        if is_stock_caller or is_thrown_by_mock or thrown.is_a("MockitoException"):
            return True
    tops = (thrown.frames[0].class_name for thrown in trial.causes[-1:] if thrown.frames)
    return any(name.startswith(_TEST_SURROUNDINGS) for name in tops) and not trial.causes[0].is_a(*CLIENT_ERRORS)


def _is_in_background(runner: CaseRunner, trial: Trial) -> bool:
    """A test runs an `@Async` method on the spot. In the application, no client sees it fail."""
    catalog = runner.context.catalog
    for frame in (frame for thrown in trial.causes for frame in thrown.frames if catalog.owns(frame.class_name)):
        info = catalog.find(frame.class_name)
        methods = info.methods_named(frame.method) if info else ()
        if any(method.annotations.has("Async") and method.returns.name == "void" for method in methods):
            return True
    return False


def _can_happen(runner: CaseRunner, trial: Trial, slot: Slot, option: Option) -> bool:
    writes = [index for index, key in enumerate(trial.calls) if runner.answers.answer(key).call.is_write]
    # A mock says that a write changed a row even where the real one could have found none.
    if slot.origin == "request":
        return not (writes and option.value is Shape.ABSENT and is_identifier(slot.label))
    if writes and option.value is Shape.NULL and slot.path[0] in trial.calls[writes[0] + 1 :]:
        return False
    if not option.is_realistic or (
        option not in slot.options and slot.kind == "text" and trial.verdict is TrialOutcome.CRASH
    ):
        return False
    root = slot.path[0]
    if not isinstance(root, CallKey) or root not in trial.calls:
        return slot.origin == "caller" and len(slot.path) < 3
    if len(slot.path) > 1:
        is_empty_list = option.value is Shape.EMPTY and any(other.value is Shape.TWO for other in slot.options)
        return trial.verdict is TrialOutcome.RAISED or slot.kind in ("enum", "boolean") or is_empty_list
    if not runner.answers.answer(root).call.is_look_up or option.value not in (Shape.NULL, Shape.EMPTY):
        return trial.verdict is TrialOutcome.RAISED and not runner.answers.answer(root).call.is_write
    return _is_asked_by_client(runner, trial, root)


def _is_asked_by_client(runner: CaseRunner, trial: Trial, key: CallKey) -> bool:
    """Whether the client chooses what is looked up. A row that another row points to can be relied on."""
    for slot in runner.request.slots(trial.case):
        value = trial.case.value_of(slot)
        if (
            slot.origin == "request"
            and type(value) in (int, str)
            and (is_identifier(slot.label) or slot.kind == "text")
        ):
            marker = 4711 if isinstance(value, int) else "4711" if str(value).isdigit() else f"{value}z"
            probe = runner.run(trial.case.changed(slot, marker), in_detail=True)
            calls = zip(probe.calls, probe.observed.get("arguments", ()), strict=False)
            if any(called == key and f"'{marker}'" in str(arguments) for called, arguments in calls):
                return True
    call = runner.answers.answer(key).call
    return not call.method.parameters and call.returns.simple_name in ("List", "Set", "Collection", "Iterable")


def _suspect(runner: CaseRunner, trial: Trial, what: str, exception: str, frame: Frame) -> Suspicion | None:
    place = f"{frame.class_name}.{frame.method.removeprefix('lambda$').partition('$')[0]}"
    if what == "hang":
        patient = trial if "lost" in trial.observed else runner.run(trial.case, loop_limit=_PATIENT_LOOP_LIMIT)
        if patient.stopped_by != "hang":
            return None
        frame = _own_frame(runner, trial.causes) or frame_of(runner, runner.handler.method)
        return Suspicion("hang", place, frame, "The request does not end.", trial, Check("ends"))
    thrown = trial.causes[-1] if what == "crash" and trial.causes else trial.thrown
    answer = (
        f"the code {trial.envelope.code}" if trial.envelope and trial.status < 500 else f"status {trial.status or 500}"
    )
    mistake = f"a client's mistake ({simple_name(thrown.types[0]) if thrown else ''}) is answered with {answer}."
    message = {
        "catch-all": f"This handler catches every exception, so {mistake}",
        "unhandled": f"Nothing handles the exception, so {mistake}",
        "refusal": f"The client gets {answer} for a refusal that no handler maps to a status: {thrown}",
        "crash": f"The request ends in {answer}" + (f": {thrown}" if thrown else "."),
    }[what]
    is_hidden = thrown is not None and trial.thrown is not None and trial.status < 500 and not trial.has_escaped
    expectation = (
        Check("not_raised", (), ClassOf(trial.thrown.types[0]))
        if is_hidden and what == "crash" and trial.thrown
        else None
    )
    if is_hidden and expectation is None and trial.envelope:
        expectation = refusal_of(trial)
    if what == "refusal" and not exception.startswith("java."):
        place = ""  # the cause is the one handler that is missing, wherever the exception is thrown
    frame = frame if frame.line else frame_of(runner, runner.handler.method)
    return Suspicion(
        "server-error", f"{place} {exception}".strip(), frame, message, trial, expectation or Check("no_server_error")
    )


def _accepted_violations(runner: CaseRunner, selector: Selector) -> Iterator[Suspicion]:
    handler, usual = runner.handler, selector.usual
    if usual is None or usual.verdict is not TrialOutcome.SUCCESS:
        return
    for slot, option, trial in selector.accepted_violations:
        if _matters(runner, slot, option, trial):
            why = "nothing acts on the result" if option.is_enforced else "validation is not switched on for it"
            broken = f"{slot.describe(option.value)}, which breaks its {option.violates} constraint"
            cause = f"{handler.method.owner}.{handler.method.name} {slot.path[0]}"
            message = f"The request is accepted although {broken}: {why}."
            yield Suspicion(
                "invalid-input-accepted", cause, frame_of(runner, handler.method), message, trial, refusal_of(trial)
            )
            return


def _matters(runner: CaseRunner, slot: Slot, option: Option, trial: Trial) -> bool:
    """An entity that serves as a filter, or as a partial update, is not meant to meet its constraints."""
    verb, place = runner.handler.verb, slot.path[0]
    if option.value is Shape.ABSENT and (place, verb) != ("body", "POST"):
        return False
    calls = [runner.answers.answer(key).call for key in trial.calls[trial.observed["callsBeforeHandler"] :]]
    if calls and is_identifier(slot.label):
        return False  # the real look-up would find nothing under such an id
    only_reads = bool(calls) and not any(call.is_write for call in calls)
    is_used = verb in ("POST", "PUT") and not only_reads and not _goes_nowhere(runner, slot, trial)
    return place not in ("body", "form", "part") or is_used


def _goes_nowhere(runner: CaseRunner, slot: Slot, trial: Trial) -> bool:
    """Whether the value goes nowhere: not into a write, nor into the answer."""
    detailed = runner.run(trial.case, in_detail=True)
    usual = runner.run(trial.case.without([slot.path]), in_detail=True)
    return all(detailed.observed.get(part) == usual.observed.get(part) for part in ("arguments", "body"))
