"""A suspicion as the user gets it: with its line, the state it needs, and a test that reproduces it."""

import dataclasses
import hashlib
from dataclasses import dataclass

from autotest.engine.context_selector import SelectedContext
from autotest.engine.reasons import locate
from autotest.graph.project import ProjectGraph
from autotest.model.java_types import package_of, simple_name
from autotest.model.results import Finding
from autotest.render.junit.test_method import NamedScenario
from autotest.search.assertions.recording import scenario_of
from autotest.search.assertions.snapshots import Literals
from autotest.search.core.case import Case, Shape
from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Chosen, Purpose, changes
from autotest.search.core.trial import Trial
from autotest.search.core.trimming import without_idle_parts
from autotest.search.findings.suspicions import Suspicion


@dataclass(frozen=True, slots=True)
class FindingWriter:
    """For one endpoint. `stem` starts the names of its tests, which are in `test_class`."""

    graph: ProjectGraph
    selected: SelectedContext
    runner: CaseRunner
    literals: Literals
    stem: str
    test_class: str

    def finding(self, suspicion: Suspicion) -> Finding:
        runner, endpoint = self.runner, self.runner.handler.endpoint
        key = hashlib.sha256(f"{suspicion.kind} {suspicion.cause}".encode()).hexdigest()[:12]
        file, line = locate(self.graph, [suspicion.frame])
        if file is None or suspicion.kind in ("invalid-input-accepted", "missing-authorization"):
            file, line = endpoint.file, endpoint.line
        trial = suspicion.trial
        if "lost" not in trial.observed:
            is_about_caller = suspicion.kind in ("missing-authorization", "hang")
            trial = runner.run(trial.case if is_about_caller else without_idle_parts(runner, trial), in_detail=True)
        name = f"{package_of(self.test_class)}.{simple_name(endpoint.controller)}Bug{key[:6].upper()}Test".lstrip(".")
        return Finding(
            suspicion.kind,
            endpoint.verb,
            endpoint.path,
            file,
            line or endpoint.line,
            suspicion.message,
            runner.request.build(trial.case).as_http(),
            key,
            self._state(suspicion, trial),
            reproducer_file=f"{runner.context.live.build.test_source_folder}/{name.replace('.', '/')}.java",
            reproducer=self._reproducer(name, suspicion, trial),
        )

    def _state(self, suspicion: Suspicion, trial: Trial) -> tuple[str, ...]:
        caller = self.runner.caller
        state = [
            slot.describe(option.value)
            for slot, option in changes(self.runner, trial, Case())
            if slot.origin != "request"
            and slot not in (caller.role, caller.csrf)
            and option.value is not Shape.UNSTUBBED
        ]
        if caller.slot in self.runner.slots(trial) and caller.slot.path not in trial.case:
            state.append(f"the caller is signed in with {trial.case.value_of(caller.role)}")
        if suspicion.kind != "missing-authorization":  # needing no caller is no condition
            state = [fact for fact in state if fact != "the caller is anonymous"]
        return tuple(state)

    def _reproducer(self, class_name: str, suspicion: Suspicion, trial: Trial) -> str:
        scenario = scenario_of(self.runner, self.literals, Chosen(trial, Purpose.NOTABLE, ()), [trial])
        test = NamedScenario(
            f"{self.stem}_isFixed",
            f"{scenario.endpoint.label} {suspicion.message}"[:200],
            dataclasses.replace(scenario, checks=(suspicion.expectation,)),
        )
        alone = dataclasses.replace(self.selected.suite, support_package=None)
        return alone.sources(class_name, [test], self.runner.context.fixtures.factories)[class_name]
