"""Runs the tests that a class already has, and decides which are changed, orphaned or to be replaced."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from autotest.engine.lost_refusals import LostRefusal, lost_refusals
from autotest.engine.partial_runs import WHOLE_CLASS, PartialRun, RunFiles, run_what_compiles
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.workbench import TestResult
from autotest.model.endpoint import Endpoint
from autotest.model.failure_messages import compared_values
from autotest.model.results import ChangedBehaviour, WrittenTest
from autotest.render.merge.merging import ListedTest
from autotest.render.merge.rewrites import case_names

_LONGEST_FAILURE_MESSAGE = 500

EndpointOf = Callable[[ListedTest], Endpoint | None]


@dataclass(slots=True)
class Review:
    """What running the existing tests showed."""

    run: WorkerTestRun | None = None  # None if there are none. With compile errors, it has the other tests' results
    replace: set[str] = field(default_factory=set)  # the tests and helpers to write anew or to remove
    changed: list[ChangedBehaviour] = field(default_factory=list)
    orphans: list[WrittenTest] = field(default_factory=list)
    dated: list[WrittenTest] = field(default_factory=list)
    lost_refusals: list[LostRefusal] = field(default_factory=list)
    unaccepted: set[Endpoint] = field(default_factory=set)  # they get no new tests
    stays_broken: bool = False  # the class will not compile, whatever is replaced


@dataclass(frozen=True, slots=True)
class ExistingClass:
    """A test class in today's context. `files` has its text and that of its support classes."""

    class_name: str
    file: str
    files: Mapping[str, str]
    tests: Mapping[str, ListedTest]
    run_files: RunFiles

    def review(self, owner_of: EndpointOf, wanted: Collection[Endpoint], update: bool) -> Review:
        """With `update`, the unedited tests that fail or whose endpoint is gone are to be replaced."""
        outcome = run_what_compiles(self.run_files, self.files, self.file)
        review = Review(replace(outcome.run, compile_errors=outcome.errors))
        ours = {name: test for name, test in self.tests.items() if test.is_generated and not test.is_edited}
        gone = [name for name, test in ours.items() if owner_of(test) is None]
        failing = {name for name in outcome.problems if name in self.tests and owner_of(self.tests[name]) in wanted}
        replaceable = {*gone, *(failing & ours.keys())} if update else set()
        review.stays_broken = bool(outcome.uncompilable.keys() - replaceable - ({WHOLE_CLASS} if update else set()))
        if update and not review.stays_broken:
            review.replace = replaceable | outcome.broken_helpers
        else:
            review.orphans = [WrittenTest(self.class_name, name, self.file, False) for name in gone]

        lost = self._lost_refusals(outcome, owner_of, wanted)
        for name, test in self.tests.items():
            is_changed = name in failing and test.is_generated
            if not (is_changed or (review.stays_broken and name in outcome.uncompilable)):
                continue
            change = self._change(name, outcome, lost.get(name))
            change = replace(change, is_updated=name in review.replace, is_edited=test.is_edited)
            review.changed.append(change)
            if endpoint := owner_of(test):
                if name in lost:
                    review.lost_refusals.append(LostRefusal(endpoint, test, change, self.files[self.file]))
                if not change.is_updated:
                    review.unaccepted.add(endpoint)
        if WHOLE_CLASS in outcome.uncompilable:
            review.changed.append(replace(self._change(WHOLE_CLASS, outcome, None), is_updated=update))
        return review

    def _lost_refusals(
        self, outcome: PartialRun, owner_of: EndpointOf, wanted: Collection[Endpoint]
    ) -> dict[str, TestResult]:
        def run(text: str, only: set[str]) -> PartialRun:
            return run_what_compiles(self.run_files, {**self.files, self.file: text}, self.file, only)

        if not outcome.failures:
            return {}
        tests = {endpoint: [test for test in self.tests.values() if owner_of(test) == endpoint] for endpoint in wanted}
        return lost_refusals(self.files[self.file], tests, outcome, run)

    def _change(self, name: str, outcome: PartialRun, success: TestResult | None) -> ChangedBehaviour:
        """`success` shows that the test's request, which it expects to be refused, succeeds."""
        if name in outcome.uncompilable:
            message = f"It no longer compiles: {outcome.uncompilable[name]}"
            return ChangedBehaviour(self.class_name, name, self.file, message[:_LONGEST_FAILURE_MESSAGE])
        failure = outcome.failures[name]
        thrown = (success or failure).failure[0]
        message = (thrown.message or str(thrown)).strip()
        expected, actual = compared_values(message)
        shown = message[:_LONGEST_FAILURE_MESSAGE]
        runs = [result for result in outcome.run.results if result.method == name]
        if success and success not in runs:
            shown += ", once the calls behind the lost check are stubbed as in the endpoint's successful test"
        if len(names := case_names(self.files[self.file], name)) == len(runs):
            failing = [case for case, result in zip(names, runs, strict=True) if not result.passed]
            shown += f"\nIt fails when: {'; '.join(failing)}"[:_LONGEST_FAILURE_MESSAGE]
        return ChangedBehaviour(
            self.class_name, name, self.file, shown, expected, actual, is_refusal_lost=success is not None
        )
