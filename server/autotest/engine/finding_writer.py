"""Turns a bug that the search found into a finding: with its line, the state it needs, and a test that shows it."""

import dataclasses
import hashlib
from dataclasses import dataclass

from autotest.engine.context_selector import SelectedContext
from autotest.engine.reasons import locate
from autotest.engine.test_language import test_file
from autotest.graph.project import ProjectGraph
from autotest.model.endpoint import Endpoint
from autotest.model.java_types import package_of
from autotest.model.results import Finding
from autotest.model.test_naming import TestNaming, qualified_name
from autotest.render.junit.test_class import JUnitClassWriter
from autotest.render.junit.test_method import NamedScenario
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.recording import scenario_of
from autotest.search.assertions.scenario import Scenario
from autotest.search.core.case import Case, Shape
from autotest.search.core.differences import changes
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.core.trial import Trial
from autotest.search.core.trimming import without_idle_parts
from autotest.search.findings.bug import Bug

_KEY_LENGTH = 12  # hexadecimal digits; users store the keys of the findings that they accept
_LONGEST_DISPLAY_NAME = 200
_SHOWN_AT_ENDPOINT = ("invalid-input-accepted", "missing-authorization")  # no one line of the code causes these
_KEEP_WHOLE_REQUEST = ("missing-authorization", "hang")


@dataclass(frozen=True, slots=True)
class FindingWriter:
    """Writes the findings of one endpoint. `stem` starts the names of its tests, which are in `test_class`."""

    graph: ProjectGraph
    selected: SelectedContext
    runner: CaseRunner
    literals: LiteralWriter
    stem: str
    test_class: str
    writer: JUnitClassWriter

    def finding(self, bug: Bug) -> Finding:
        """The bug as the user gets it."""
        endpoint = self.runner.handler.endpoint
        file, line = place_of(self.graph, endpoint, bug)
        trial = self._detailed_trial(bug)
        class_name = reproducer_class(endpoint, bug, self.test_class)
        return Finding(
            kind=bug.kind,
            verb=endpoint.verb,
            path=endpoint.path,
            file=file,
            line=line,
            message=bug.message,
            request=self.runner.request.build(trial.case).as_http(),
            key=key_of(bug),
            state=self._state(bug, trial),
            reproducer_file=test_file(self.selected.live.build, class_name, self.writer.suffix_of(class_name)),
            reproducer=self._reproducer(class_name, bug, trial),
            is_bad_input=bug.is_bad_input,
        )

    def _detailed_trial(self, bug: Bug) -> Trial:
        """Runs the case once more, to learn the arguments that its stubs must match, unless that costs the JVM."""
        if bug.trial.is_lost:
            return bug.trial
        case = bug.trial.case if bug.kind in _KEEP_WHOLE_REQUEST else without_idle_parts(self.runner, bug.trial)
        return self.runner.run(case, in_detail=True)

    def _state(self, bug: Bug, trial: Trial) -> tuple[str, ...]:
        """What must be so, apart from the request, for the bug to show."""
        caller = self.runner.caller
        state = []
        for slot, option in changes(self.runner, trial, Case()):
            if slot.origin == "request" or slot in (caller.role, caller.csrf) or option.value is Shape.UNSTUBBED:
                continue
            is_anonymous = slot == caller.slot and option.value is Shape.ABSENT
            if is_anonymous and bug.kind != "missing-authorization":
                continue  # needing no caller is no condition
            state.append(slot.describe(option.value))
        for key in dict.fromkeys(trial.calls_in_handler):
            answer = self.runner.answers.answer(key)
            is_one_row = answer.call.is_look_up and not answer.slot.is_named_after_call and answer.row is not None
            if is_one_row and not trial.case.touches((key,)) and not answer.slot.label.endswith(" list"):
                state.append(f"{answer.slot.label} exists")
        if caller.slot in self.runner.slots(trial) and caller.slot.path not in trial.case:
            state.append(f"the caller is signed in with {trial.case.value_of(caller.role)}")
        return tuple(dict.fromkeys(state))

    def _reproducer(self, class_name: str, bug: Bug, trial: Trial) -> str:
        """A test class that needs no support class, and fails until the bug is fixed."""
        scenario = scenario_of(self.runner, self.literals, Chosen(trial, Purpose.NOTABLE, ()), [trial])
        test = reproducing_test(self.stem, scenario, bug)
        standalone = dataclasses.replace(self.writer, support_package=None)
        return standalone.sources(class_name, [test], self.runner.context.fixtures.factories)[class_name]


def key_of(bug: Bug) -> str:
    return hashlib.sha256(f"{bug.kind} {bug.cause}".encode()).hexdigest()[:_KEY_LENGTH]


def place_of(graph: ProjectGraph, endpoint: Endpoint, bug: Bug) -> tuple[str, int]:
    """The file and line at which a finding is shown."""
    file, line = locate(graph, [bug.frame])
    if file is None or bug.kind in _SHOWN_AT_ENDPOINT or (endpoint.is_exported and file == endpoint.file):
        return endpoint.file, endpoint.line
    return file, line or endpoint.line


def reproducer_class(endpoint: Endpoint, bug: Bug, test_class: str) -> str:
    """Its qualified name, beside `test_class`."""
    return qualified_name(package_of(test_class), TestNaming(endpoint.controller).reproducer_simple_name(key_of(bug)))


def reproducing_test(stem: str, scenario: Scenario, bug: Bug) -> NamedScenario:
    """The test that fails until the bug is fixed."""
    return NamedScenario(
        name=f"{stem}_isFixed",
        display_name=f"{scenario.endpoint.label} {bug.message}"[:_LONGEST_DISPLAY_NAME],
        scenario=scenario.expecting((bug.expectation,)),
    )
