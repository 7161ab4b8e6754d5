"""Says why an endpoint is not tested, at which line, and what the user can do."""

import dataclasses
import re
import traceback
from collections.abc import Iterable
from typing import NamedTuple

from autotest.engine.remedies import Remedies, swallowed
from autotest.graph.project import ProjectGraph
from autotest.jvm.client import JvmLost
from autotest.jvm.protocol import Influence
from autotest.jvm.thrown import Causes, Frame, StopKind
from autotest.model.java_types import simple_name
from autotest.model.results import MachineFault, Reason
from autotest.search.core.handler import NotForJava, NotMapped
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial, TrialOutcome
from autotest.spring.static_helpers import is_static_helper

# Spring's messages can run to pages, and a reason must fit in a table.
_LONGEST_START_FAILURE = 400
_LONGEST_EXCEPTION = 300
_FAILED_EXPRESSION = re.compile(r'expression: "[^"]{1,100}"')

_WHAT_THE_CODE_DOES = {
    StopKind.NETWORK: "opens a network connection",
    StopKind.PROCESS: "starts a process",
    StopKind.EXIT: "ends the JVM",
    StopKind.FILE: "can change a file that is not the test's own",
    StopKind.HANG: "does not end",
    StopKind.MEMORY: "fills the JVM's memory",
    StopKind.CRASH: "takes the JVM down",
    StopKind.SLEEP: "sleeps for too long",
    StopKind.RUNAWAY: "keeps calling a mock",
}
_INFLUENCES = {
    Influence.CLOCK: "the date or the time of day",
    Influence.MACHINE: "the machine or its environment variables",
    Influence.CHANCE: "a random draw",
    Influence.ENTROPY: "a random value",
    Influence.ORDER: "the order of a set or a map",
}


class Blocked(Exception):
    """None of a controller's endpoints can be searched."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.message)
        self.reason = reason


class Location(NamedTuple):
    """A line of the project's source. Both parts are None where no line is known."""

    file: str | None
    line: int | None


def locate(graph: ProjectGraph, frames: Iterable[Frame]) -> Location:
    """Returns the place of the first frame that is in the project's source."""
    for frame in frames:
        if file := graph.file_of(frame.class_name.partition("$")[0]):
            return Location(file, max(1, frame.line))
    return Location(None, None)


def context_failed(graph: ProjectGraph, causes: Causes) -> Reason:
    """Explains a start that failed with these exceptions."""
    outermost = causes[0]
    if outermost.guard and outermost.is_harm:
        message = f"At start-up or shutdown, the code {_WHAT_THE_CODE_DOES[outermost.guard]}: {outermost.message}"
        return _located(Reason("guard-stopped", message, "Move that code into a bean of its own."), graph, causes)
    if outermost.guard:
        cause = f"start-up {_WHAT_THE_CODE_DOES[outermost.guard]}: {outermost.message}"
    else:
        cause = str(causes[-1])
    reason = _located(_no_context(cause), graph, causes)
    if any(thrown.is_a(JvmLost.__name__, "OutOfMemoryError") for thrown in causes):
        return MachineFault(**dataclasses.asdict(reason))
    return reason


def controller_not_compiled(controller: str) -> Reason:
    return _no_context(f"{controller} is not among the compiled classes.")


def not_mapped(cause: NotMapped) -> Reason:
    if isinstance(cause, NotForJava):
        return Reason("kotlin-unsupported", str(cause), "Test it by hand, or `exclude` it in autotest.toml.")
    remedy = "In autotest.toml, set the `profiles` or `properties` that switch it on, or `exclude` it."
    return Reason("not-mapped", str(cause), remedy)


def needs_application() -> Reason:
    cause = "Spring Data REST serves it, and does not start with mocked repositories."
    return Reason("not-mapped", cause, "Audit it with --depth=application.")


def internal_error(error: Exception) -> Reason:
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = f"The search failed: {error!r}, in {place.name} at line {place.lineno}."
    return Reason("internal-error", message, "This is a bug in spring-autotest: please report it.")


def outcome_varies(influences: frozenset[Influence]) -> Reason:
    causes = " or ".join(wording for influence, wording in _INFLUENCES.items() if influence in influences)
    return Reason(
        "outcome-varies",
        f"The status, or which mocks are called, depends on {causes}, so a test would pass only sometimes.",
        "Let the code get that from a bean, such as a java.time.Clock, or from a setting: a test can fix those.",
    )


def dropped_test(problem: str) -> Reason:
    return Reason(
        "test-not-kept",
        f"A request succeeded, but its test did not compile or pass: {' '.join(problem.split())}",
        "Look for state that outlives a request. If there is none, this is a bug in spring-autotest: please report it.",
    )


def why_not_tested(graph: ProjectGraph, runner: CaseRunner, trials: Iterable[Trial]) -> Reason:
    """Explains an endpoint that has no test of a success, by the simplest of the trials that came furthest."""
    furthest = max(trials, key=lambda trial: (trial.has_entered, trial.bits.bit_count(), -len(trial.case)))
    module = runner.context.module
    reason = _reason_for(graph, furthest, Remedies(runner))
    if furthest.is_usable or module.dialect.can_mock_statics:
        return reason
    for thrown in furthest.causes:
        for frame in thrown.frames:
            if is_static_helper(module.beans, frame.class_name):
                helper = simple_name(frame.class_name)
                remedy = f"Add the test dependency mockito-inline, 3.5 or later, so that the tests can mock {helper}."
                return dataclasses.replace(reason, remedy=remedy)
    return reason


def _no_context(cause: str) -> Reason:
    remedy = "In autotest.toml, set the missing `properties` or `profiles`, or name the failing bean under `mock`."
    if "InaccessibleObjectException" in cause:
        remedy = "A library is too old for this JDK. Install JDK 8 or 11, and name it in JAVA_HOME or AUTOTEST_JDKS."
    return Reason("context-failed", f"No test context started: {cause[:_LONGEST_START_FAILURE]}", remedy)


def _reason_for(graph: ProjectGraph, trial: Trial, remedies: Remedies) -> Reason:
    if trial.stopped_by:
        target = trial.thrown.message if trial.thrown else "stopped"
        reason = Reason(
            "guard-stopped",
            f"The code {_WHAT_THE_CODE_DOES[trial.stopped_by]}: {target}",
            "Move that code into a bean, or name its bean under `mock` in autotest.toml.",
        )
    elif not trial.has_entered:
        message = f"No request reached the handler. The nearest ended in {_ending(trial)}"
        reason = Reason("handler-not-reached", message, remedies.for_not_getting_in(trial))
    elif trial.outcome is TrialOutcome.CRASH:
        message = f"No request succeeded. The nearest ended in {_ending(trial)}"
        reason = Reason("handler-crashes", message, remedies.for_crash(trial, trial.causes or trial.observation.caught))
    elif trial.is_success:
        return Reason(
            "test-not-kept",
            "A request succeeded, but no passing test of it is in the file.",
            "If you deleted or edited its tests, nothing is wrong. Else look for state that outlives a request.",
        )
    else:
        message = f"Every request was refused. The nearest ended in {_ending(trial)}"
        reason = Reason("only-refusals", message, remedies.for_refusal(trial))
    return _located(reason, graph, trial.causes if trial.stopped_by else swallowed(trial) or trial.causes)


def _ending(trial: Trial) -> str:
    """Describes how a request ended, as specifically as the trial allows."""
    if trial.errors:
        fields = ", ".join(f"{error.field or error.attribute} ({error.code})" for error in trial.errors)
        return f"a failed validation of {fields}"
    if trial.causes:
        ending = _described(trial.causes)
    else:
        ending = f"code {trial.envelope.code}" if trial.envelope else f"status {trial.status}"
    if hidden := swallowed(trial):
        return f"{ending}, after the code caught {_described(hidden)}"
    return ending


def _described(causes: Causes) -> str:
    """A template engine names the variable after a line break, or only in an outer exception."""
    innermost = causes[-1]
    text = str(innermost)
    if text.endswith(":"):
        text = " ".join([text, *(innermost.message or "").strip().split("\n")[1:2]])
    expressions = (_FAILED_EXPRESSION.search(thrown.message or "") for thrown in causes[:-1])
    expression = next(filter(None, expressions), None)
    return text[:_LONGEST_EXCEPTION] + (f", in the {expression[0]}" if expression else "")


def _located(reason: Reason, graph: ProjectGraph, causes: Causes) -> Reason:
    """Points the reason at the project's line that is nearest to the innermost exception."""
    location = locate(graph, (frame for thrown in reversed(causes) for frame in thrown.frames))
    return dataclasses.replace(reason, file=location.file, line=location.line)
