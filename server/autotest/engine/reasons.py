"""Why an endpoint is not tested, at which line, and what the user can do."""

import dataclasses
import traceback
from collections.abc import Iterable

from autotest.graph.project import ProjectGraph
from autotest.jvm.thrown import Causes, Frame
from autotest.model.java_types import simple_name
from autotest.model.results import Reason
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.spring.contexts.planner import ModuleModel
from autotest.spring.statics import is_static_helper

_MOCK_IT = "Move that code into a bean, or name its bean under `mock` in autotest.toml."
_MOCK_STATICS = "Add the test dependency mockito-inline, 3.5 or later, so that the tests can mock {}."
_STOPPED = {
    "network": "opens a network connection",
    "process": "starts a process",
    "exit": "ends the JVM",
    "file": "changes a file outside the temporary folder",
    "hang": "does not end",
    "memory": "fills the JVM's memory",
    "crash": "takes the JVM down",
    "sleep": "sleeps for too long",
    "runaway": "keeps calling a mock",
}


class Blocked(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.message)
        self.reason = reason


def locate(graph: ProjectGraph, frames: Iterable[Frame]) -> tuple[str | None, int | None]:
    for frame in frames:
        if file := graph.file_of(frame.class_name.partition("$")[0]):
            return file, max(1, frame.line)
    return None, None


def context_failure(graph: ProjectGraph, causes: Causes, cause: str = "") -> Blocked:
    stopped = causes and causes[0].guard
    cause = cause or (
        f"start-up {_STOPPED[stopped]}: {causes[0].message}" if stopped else str(causes[-1] if causes else "")
    )
    remedy = "In autotest.toml, set the missing `properties` or `profiles`, or name the failing bean under `mock`."
    return Blocked(Reason("context-failed", f"No test context started: {cause[:400]}", remedy, *_where(graph, causes)))


def why_not_tested(graph: ProjectGraph, module: ModuleModel, trials: Iterable[Trial]) -> Reason:
    """From the trial that came furthest."""
    best = max(trials, key=lambda trial: (trial.has_entered, trial.bits.bit_count(), -len(trial.case)))
    reason = _reason_of(graph, best)
    owners = (frame.class_name for thrown in best.causes for frame in thrown.frames)
    helper = next((name for name in owners if is_static_helper(module.beans, name)), None)
    if helper and not best.is_usable and not module.dialect.can_mock_statics:
        return dataclasses.replace(reason, remedy=_MOCK_STATICS.format(simple_name(helper)))
    return reason


def _reason_of(graph: ProjectGraph, best: Trial) -> Reason:
    where = _where(graph, best.causes)
    answer = f"code {best.envelope.code}" if best.envelope else f"status {best.status}"
    answer = str(best.causes[-1])[:300] if best.causes else answer
    if best.errors:
        answer = "a failed validation of " + ", ".join(f"{field or name} ({code})" for name, field, code in best.errors)
    if best.stopped_by:
        return Reason(
            "guard-stopped",
            f"The code {_STOPPED[best.stopped_by]}: {best.thrown.message if best.thrown else 'stopped'}",
            _MOCK_IT,
            *where,
        )
    if not best.has_entered:
        remedy = "In autotest.toml, give valid `examples`, or name the filter or interceptor under `mock`."
        return Reason(
            "handler-not-reached", f"No request reached the handler. The nearest ended in {answer}", remedy, *where
        )
    if best.verdict is TrialOutcome.CRASH:
        remedy = "Fix the crash, or give `examples` in autotest.toml if our values cause it."
        return Reason("handler-crashes", f"No request succeeded. The nearest ended in {answer}", remedy, *where)
    if best.verdict is TrialOutcome.SUCCESS:
        remedy = "If you deleted or edited its tests, nothing is wrong. Else look for state that outlives a request."
        return Reason("test-not-kept", "A request succeeded, but no passing test of it is in the file.", remedy)
    remedy = "Unless it refuses everything by design, give values that it accepts under `examples` in autotest.toml."
    return Reason("only-refusals", f"Every request was refused. The nearest ended in {answer}", remedy, *where)


def not_mapped(cause: str) -> Reason:
    remedy = "In autotest.toml, set the `profiles` or `properties` that switch it on, or `exclude` it."
    return Reason("not-mapped", cause, remedy)


def internal_error(error: Exception) -> Reason:
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = f"The search failed: {error!r}, in {place.name} at line {place.lineno}."
    return Reason("internal-error", message, "This is a bug in spring-autotest: please report it.")


def _where(graph: ProjectGraph, causes: Causes) -> tuple[str | None, int | None]:
    return locate(graph, (frame for thrown in reversed(causes) for frame in thrown.frames))
