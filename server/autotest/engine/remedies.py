"""Says whose gap keeps an endpoint from succeeding, and which lines of `autotest.toml` may close it."""

import json
import re
from collections.abc import Iterable

from autotest.jvm.thrown import Causes
from autotest.model.java_types import simple_name
from autotest.search.core.case import Shape, last_name
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.findings.mappings import undeclared_variable
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.spring.contexts.levels import ContextLevel
from autotest.spring.web_layer import FILTERS

_OURS = "The gap is ours:"
_PROJECTS = "The cause is in the project:"
_MOST_EXAMPLES = 4
# What code throws when a mock's answer or the test context is not what the application would have given it.
_MISSING_SOMETHING = ("NullPointerException", "ClassCastException", "NoSuchElementException", "BeansException")
_MISSING_TEMPLATE = re.compile(r"Error resolving template|Template not found")  # Thymeleaf, FreeMarker


def swallowed(trial: Trial) -> Causes:
    """The exception that the code caught and that the response does not show."""
    caught = trial.observation.caught
    return () if not caught or caught[-1] in trial.causes else caught


class Remedies:
    """The remedies for one endpoint."""

    def __init__(self, runner: CaseRunner) -> None:
        self._runner = runner
        self._context = runner.context

    def for_not_getting_in(self, trial: Trial) -> str:
        if trial.is_ambiguous:
            return f"{_PROJECTS} two handlers have this path. Give one of them another."
        if variable := undeclared_variable(self._runner, trial):
            return f"{_PROJECTS} the path has no {{{variable}}}. Give @PathVariable the name that the path uses."
        catalog = self._context.catalog
        guards = [
            name for name in trial.observation.coverage.probes if catalog.is_a(name, *FILTERS, "HandlerInterceptor")
        ]
        if trial.errors or (trial.status == 400 and not guards):
            return f"{_OURS} we found no valid input. {self._examples(trial)}"
        if guards:
            return f"{_OURS} we found no request that is let in. {_mock(guards)}"
        return f"{_OURS} the test context does not take our request. {self._deeper()}"

    def for_crash(self, trial: Trial, causes: Causes) -> str:
        if any(_MISSING_TEMPLATE.search(thrown.message or "") for thrown in causes):
            return f"{_PROJECTS} the template that the handler names is missing. Add it, or correct the name."
        frames = causes[-1].frames if causes else ()
        is_in_project = bool(frames) and self._context.catalog.owns(frames[0].class_name)
        if is_in_project and not causes[-1].is_a(*_MISSING_SOMETHING):
            return f"{_PROJECTS} its own code throws for every request that we tried. Fix that line."
        if causes and self._context.plan.level is ContextLevel.APPLICATION and not causes[-1].is_a(*_MISSING_SOMETHING):
            return "The cause is probably in the project: it crashes on real data too. Look at the endpoint's finding."
        on_stack = (frame.class_name.partition("$")[0] for frame in frames)
        beans = [name for name in on_stack if name in self._context.plan.beans]
        remedy = _mock(beans[:1]) if beans else self._examples(trial)
        return f"The gap is probably ours: the code gets a made-up value, or lacks something here. {remedy}"

    def for_refusal(self, trial: Trial) -> str:
        if hidden := swallowed(trial):
            return self.for_crash(trial, hidden)
        if not self._runner.handler.hints.decisions and not trial.errors:
            return f"{_PROJECTS} the handler has no other answer. If that is by design, nothing is missing."
        return f"{_OURS} we found no input that the code accepts. {self._examples(trial)}"

    def _examples(self, trial: Trial) -> str:
        """Names the inputs that validation refused, or else the texts that the code reads."""
        refused = {error.field.rpartition(".")[2].partition("[")[0] for error in trial.errors}
        inputs = [slot for slot in self._runner.request.slots(trial.case) if slot.origin == "request" and slot.is_read]
        scalars = [slot for slot in inputs if slot.kind is not ValueKind.SHAPE and slot.path[0] != Place.FILE]
        suspects = [slot for slot in scalars if last_name(slot.path) in refused]
        suspects = suspects or [
            slot for slot in scalars if slot.kind is ValueKind.TEXT and slot.default is not Shape.ABSENT
        ]
        names = list(dict.fromkeys(slot.label.rpartition(".")[2] for slot in suspects))[:_MOST_EXAMPLES]
        if not names:
            return self._deeper()
        lines = ", ".join(f'`{json.dumps(name, ensure_ascii=False)} = "..."`' for name in names)
        return f"Under [examples] in autotest.toml, add with valid values: {lines}"

    def _deeper(self) -> str:
        if self._context.plan.level is ContextLevel.APPLICATION:
            return "Write its first test by hand."
        return "Try --depth=application, which runs the whole application with real data."


def _mock(classes: Iterable[str]) -> str:
    return f"At the top of autotest.toml, add: `mock = {json.dumps(sorted(map(simple_name, classes)))}`"
