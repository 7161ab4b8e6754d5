"""Brings a controller's scenarios into its test class, keeping only what passes in the worker.

First the tests that the file already has are run, which shows whose behaviour has changed. Then the new tests are
merged in and run, and those that do not compile or pass are taken out again.
"""

import dataclasses
import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from autotest.engine.base_class import merge_base
from autotest.engine.context_selector import SelectedContext
from autotest.engine.dated_tests import failing_on_other_days, passing_here, written_otherwise
from autotest.engine.earlier_tests import as_written_before, factory_aliases, shared_aliases, with_aliases
from autotest.engine.lost_refusals import LostRefusal
from autotest.engine.partial_runs import WHOLE_CLASS
from autotest.engine.review import EndpointOf, ExistingClass, Review
from autotest.engine.test_language import test_file
from autotest.engine.worker_tests import WorkerTestRun, compile_in_worker, run_in_worker
from autotest.jvm.workbench import CompileError
from autotest.model.endpoint import Endpoint
from autotest.model.java_types import simple_name
from autotest.model.results import ChangedBehaviour, Generation, WrittenTest
from autotest.model.test_naming import BASE_CLASS, FIXTURES_CLASS, TestNaming, is_base_class
from autotest.render.junit.helper_methods import Factories
from autotest.render.junit.test_method import NamedScenario
from autotest.render.junit.test_table import CASES_SUFFIX
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.members import MemberKind
from autotest.render.merge.merging import ListedTest, member_at_line, merge, test_methods
from autotest.render.source_style import SourceStyle
from autotest.search.assertions.surroundings import FAR_EAST
from autotest.search.core.context import SearchContext
from autotest.search.core.selection import Purpose
from autotest.spring.contexts.live_context import LiveContext
from autotest.spring.dialect import Dialect

_LOG = logging.getLogger(__name__)
_MOST_ATTEMPTS = 6  # the compiler reports some errors only once others are gone
_LONGEST_LOGGED_PROBLEM = 600


@dataclass(slots=True)
class MergedTests:
    """The merged files of one controller, and what to report of the tests in them."""

    files: dict[str, str] = field(default_factory=dict)
    tests: list[ListedTest] = field(default_factory=list)  # those that passed
    changed: list[ChangedBehaviour] = field(default_factory=list)
    orphans: list[WrittenTest] = field(default_factory=list)  # generated tests whose endpoint is gone
    dated: list[WrittenTest] = field(default_factory=list)  # existing tests that will fail on another day
    run: WorkerTestRun = field(default_factory=WorkerTestRun)  # the last one
    lost_refusals: list[LostRefusal] = field(default_factory=list)
    repaired: dict[str, str] = field(default_factory=dict)  # as in `Generation`, like the next
    moved: dict[str, str] = field(default_factory=dict)

    def as_generation(self) -> Generation:
        return Generation(
            files=self.files,
            changed=self.changed,
            orphans=self.orphans,
            dated=self.dated,
            repaired=self.repaired,
            moved=self.moved,
        )


@dataclass(frozen=True, slots=True)
class _MergedFiles:
    texts: dict[str, str]
    stale: set[str]  # the helpers and mocks in them that are out of date


class ClassWriter(Protocol):
    """Writes a test class, and the support classes that go with it."""

    def suffix_of(self, class_name: str) -> str:
        """The ending of this class's file."""

    @property
    def dialect(self) -> Dialect: ...

    def sources(self, class_name: str, tests: Sequence[NamedScenario], factories: Factories) -> dict[str, str]: ...


@dataclass(frozen=True, slots=True)
class TestTarget:
    """A test class, with the open context in which its tests run."""

    live: LiveContext
    context: SearchContext
    writer: ClassWriter
    class_name: str

    @staticmethod
    def of(
        selected: SelectedContext, writer: ClassWriter, controller: str, read_file: Callable[[str], str | None]
    ) -> "TestTarget":
        """The controller's class of mocked tests. One that stands beside the controller stays there."""
        naming = TestNaming(controller)
        beside = naming.class_for(beside_controller=True)
        has_one = read_file(test_file(selected.live.build, beside, writer.suffix_of(beside))) is not None
        is_beside = selected.context.package is not None or has_one
        class_name = naming.class_for(beside_controller=is_beside)
        return TestTarget(selected.live, selected.context, writer, class_name)


class TestFiles:
    """The test class of one controller, and the support classes that it uses."""

    def __init__(self, target: TestTarget, read_file: Callable[[str], str | None], style: SourceStyle) -> None:
        self.target = target
        self.read_file = read_file
        self._style = style
        self._aliases: dict[str, str] = {}  # of the factories and shared members that the user's files have otherwise
        self.class_name = target.class_name
        self.file = self.file_of(self.class_name)
        self._is_repaired = False
        self.dropped: dict[str, str] = {}  # the new tests that did not compile or pass, each with why

    def reading(self, texts: Mapping[str, str], *, is_repaired: bool = False) -> "TestFiles":
        """The same class, as if these files held these texts."""
        files = TestFiles(self.target, lambda file: texts.get(file) or self.read_file(file), self._style)
        files._is_repaired = is_repaired
        return files

    def in_todays_context(self) -> dict[str, str]:
        """The class and its support classes, with the beans and mocks that the controller needs today."""
        return self._merge([], replace=()).texts

    def compile(self, files: Mapping[str, str]) -> tuple[CompileError, ...]:
        return compile_in_worker(self.target.live, files)

    def file_of(self, class_name: str) -> str:
        return test_file(self.target.live.build, class_name, self.target.writer.suffix_of(class_name))

    def write(
        self,
        tests: list[NamedScenario],
        owner_of: EndpointOf,
        wanted: Collection[Endpoint],
        update: bool,
        reading_clock: Collection[Endpoint] = (),
    ) -> MergedTests:
        """Merges the tests into the files' text. With `update`, the failing tests of `wanted` are recorded anew.

        The existing tests of those of them in `reading_clock` are also run on other days.
        """
        existing = self._existing_tests()
        review = Review()
        if existing:
            found, text = tests, self.read_file(self.file) or ""
            tests = as_written_before(found, text, update)
            review = self._review(existing, tests, owner_of, wanted, update)
            if review.stays_broken:
                return self._merged(review, {}, review.run or WorkerTestRun())
            on_the_clock = set(reading_clock).intersection(wanted)
            suspects = {name for name, test in existing.items() if owner_of(test) in on_the_clock}
            self._review_on_other_days(review, existing, tests, suspects, update)
            tests = self._worth_adding(as_written_before(found, text, update, review.replace), existing, review, update)
        tests = self._apart_from_earlier_factories(tests, existing.keys() - review.replace, review.replace)
        is_unchanged = not review.replace and all(test.name in existing for test in tests)
        files, run = self._merge_passing(tests, existing, review.replace, update, review.run if is_unchanged else None)
        return self._merged(review, files, run)

    def _merged(self, review: Review, files: dict[str, str], run: WorkerTestRun) -> MergedTests:
        failed = {result.method for result in run.results if not result.passed}
        passed = {result.method for result in run.results} - failed
        listed = test_methods(files[self.file]) if files else list(self._existing_tests().values())
        kept = [test for test in listed if test.name in passed]
        return MergedTests(files, kept, review.changed, review.orphans, review.dated, run, review.lost_refusals)

    def _existing_tests(self) -> dict[str, ListedTest]:
        text = self.read_file(self.file)
        if not text or not text.strip():
            return {}
        return {test.name: test for test in test_methods(text) if not test.is_template}

    def _review(
        self,
        existing: Mapping[str, ListedTest],
        tests: list[NamedScenario],
        owner_of: EndpointOf,
        wanted: Collection[Endpoint],
        update: bool,
    ) -> Review:
        files = self._merge([test for test in tests if test.name in existing], replace=()).texts
        review = ExistingClass(self.class_name, self.file, files, existing, self.run).review(owner_of, wanted, update)
        if self._is_repaired and not update:  # so that the user has only the repair to review
            review.unaccepted.update(filter(None, map(owner_of, existing.values())))
        return review

    def _review_on_other_days(
        self,
        review: Review,
        existing: Mapping[str, ListedTest],
        tests: list[NamedScenario],
        suspects: set[str],
        update: bool,
    ) -> None:
        """Notes the tests that pass only on some days. With `update`, the unedited ones are replaced."""
        assert review.run is not None
        suspects = suspects - review.replace
        if not suspects or review.run.compile_errors:
            return
        live, is_junit4 = self.target.live, self.target.writer.dialect.is_junit4
        same_named = [test for test in tests if test.name in existing]
        files = self._merge(same_named, replace=()).texts
        suspects &= written_otherwise(files[self.file], self._sources(same_named)[self.class_name])
        passed = suspects & {result.method for result in review.run.results if result.passed}
        # The review ran in a far zone, where it may be tomorrow already.
        only_here = passing_here(live, is_junit4, files, self.file, suspects - passed)
        review.changed = [change for change in review.changed if change.method not in only_here]
        for name in sorted(only_here | failing_on_other_days(live, is_junit4, files, self.file, passed)):
            if update and not existing[name].is_edited:
                review.replace.add(name)
            else:
                review.dated.append(WrittenTest(self.class_name, name, self.file, False))

    def _worth_adding(
        self, tests: list[NamedScenario], existing: Collection[str], review: Review, update: bool
    ) -> list[NamedScenario]:
        """Leaves out new tests that would record a changed behaviour unasked, or that only cover what is covered."""
        assert review.run is not None
        covered = self.target.context.coverage_bits.of(review.run.coverage)
        # What a failing test covers is lost once that test is replaced.
        replaces_failures = update and not all(result.passed for result in review.run.results)
        kept = []
        for test in tests:
            scenario = test.scenario
            adds_nothing = scenario.purpose is Purpose.COVERAGE and not scenario.bits & ~covered
            is_redundant = adds_nothing and not replaces_failures
            if test.name in existing or not (is_redundant or scenario.endpoint in review.unaccepted):
                kept.append(test)
        return kept

    def _apart_from_earlier_factories(
        self, tests: list[NamedScenario], staying: Collection[str], replaced: Collection[str]
    ) -> list[NamedScenario]:
        """Chooses the aliases. With a factory's, it leaves out the tests that stay, which would bring new ones."""
        factories = self.target.context.fixtures.factories
        self._aliases = factory_aliases(
            self._sources(tests), lambda name: self.read_file(self.file_of(name)), factories, replaced
        )
        tests = [test for test in tests if not self._aliases or test.name not in staying]
        if (text := self.read_file(self.file)) and text.strip():
            names = list(dict.fromkeys(name for test in tests for name in test.shared_names))
            self._aliases |= shared_aliases(self._sources(tests)[self.class_name], text, names, replaced)
        return tests

    def _merge_passing(
        self,
        tests: list[NamedScenario],
        existing: Collection[str],
        replace: set[str],
        update: bool,
        run: WorkerTestRun | None,
    ) -> tuple[dict[str, str], WorkerTestRun]:
        """Merges the tests, and takes out the new ones that do not compile or pass. `run` may spare the first run."""
        for _ in range(_MOST_ATTEMPTS):
            if not tests and not existing:
                break
            merged = self._merge(tests, replace)
            if update and merged.stale - replace:
                replace = replace | merged.stale | {name.removesuffix(CASES_SUFFIX) for name in merged.stale}
                merged = self._merge(tests, replace)
                run = None
            run = run or self.run(merged.texts)
            new_tests = [test for test in tests if test.name not in existing or test.name in replace]
            faulty = self._faulty(merged.texts, run, new_tests)
            if not faulty:
                if run.compile_errors and not existing:
                    return {}, run
                return merged.texts, run
            again = {test.name: _plainer(test, run, existing) for test in tests if test.name in faulty}
            tests = [each for test in tests for each in again.get(test.name, [test])]
            given_up = faulty - {test.name for test in tests}
            stays_after_all = given_up & replace & set(existing)
            replace = replace - given_up  # the old test stays, and is reported as failing
            if stays_after_all:  # it needs its shared members as they are
                self._aliases = {}
                tests = self._apart_from_earlier_factories(tests, set(existing) - replace, replace)
            elif not run.compile_errors and not any(again.values()) and (tests or existing):
                return self._merge(tests, replace).texts, run  # the others have run already
            run = None
        return {}, WorkerTestRun()

    def _faulty(self, files: dict[str, str], run: WorkerTestRun, new_tests: list[NamedScenario]) -> set[str]:
        """The new tests to blame for the run's failures and compile errors. Where that is unclear, all of them."""
        names = {test.name for test in new_tests}
        problems = {result.method: result.message for result in run.results if not result.passed}
        for error in run.compile_errors:
            member = member_at_line(files[error.file], error.line) if error.file in files else None
            if member is not None and member in names:
                blamed = {member}
            else:
                blamed = {test.name for test in new_tests if member and self._needs_method(test, member)} or names
            problems |= dict.fromkeys(blamed, error.message)
        if WHOLE_CLASS in problems:
            problems = dict.fromkeys(names, problems[WHOLE_CLASS])
        faulty = names & problems.keys()
        for name in sorted(faulty):
            self.dropped[name] = problem = problems[name][:_LONGEST_LOGGED_PROBLEM]
            _LOG.debug("Dropped %s.%s: %s", simple_name(self.class_name), name, problem)
        return faulty

    def _needs_method(self, test: NamedScenario, method: str) -> bool:
        """Whether the classes that this test alone would need declare or call the method."""
        for source in self._sources([test]).values():
            for member in read_outline(source).members:
                is_own = member.kind is not MemberKind.FIELD or method in test.shared_names
                if (member.name == method and is_own) or method in member.uses.calls:
                    return True
        return False

    def _sources(self, tests: Sequence[NamedScenario]) -> dict[str, str]:
        sources = self.target.writer.sources(self.class_name, tests, self.target.context.fixtures.factories)
        return {name: with_aliases(source, self._aliases) for name, source in sources.items()}

    def _merge(self, tests: Sequence[NamedScenario], replace: Collection[str]) -> _MergedFiles:
        texts = {}
        stale: set[str] = set()
        for class_name, source in self._sources(tests).items():
            file = self.file_of(class_name)
            if is_base_class(file):
                texts[file] = merge_base(self.read_file(file), self._style.apply(source), self.target.context)
                continue
            result = merge(self.read_file(file), self._style.apply(source), replace=replace)
            texts[file] = result.text
            stale.update(result.stale)
        # The tests that are already there may use support classes that the new ones do not.
        for class_name in _imported_support_classes(texts[self.file]):
            file = self.file_of(class_name)
            if file not in texts and (text := self.read_file(file)):
                texts[file] = text
        return _MergedFiles(texts, stale)

    def run(self, files: Mapping[str, str]) -> WorkerTestRun:
        """Runs in a far time zone and another locale, where a test that depends on this machine's fails."""
        live = self.target.live
        with live.simulating(FAR_EAST):
            return run_in_worker(live, files, self.target.writer.dialect.is_junit4)


def _plainer(test: NamedScenario, run: WorkerTestRun, existing: Collection[str]) -> list[NamedScenario]:
    """What to try in place of a faulty test: the cases of a table, or the request spelled out as the search sent it.

    Changing a field rewrites the body's layout, which matters to a handler that reads it as text. The usual case
    is worth more than its checks of the mocks.
    """
    if test.singles:
        return [] if test.name in existing else list(test.singles)
    if test.request and (run.compile_errors or test.request.changes_in(test.scenario.steps[-1].request)):
        return [dataclasses.replace(test, request=None)]
    if run.compile_errors and test.scenario.purpose is Purpose.USUAL and test.scenario.verifications:
        return [dataclasses.replace(test, scenario=dataclasses.replace(test.scenario, verifications=()))]
    return []


def _imported_support_classes(source: str) -> Iterator[str]:
    """The qualified names of our support classes that the file imports, or imports members of."""
    for imported in read_outline(source).imports:
        parts = imported.name.split(".")
        for index, part in enumerate(parts):
            if index > 0 and part in (FIXTURES_CLASS, BASE_CLASS):
                yield ".".join(parts[: index + 1])
