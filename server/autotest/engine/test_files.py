"""Brings a controller's scenarios into its test class, keeping only what passes in the worker."""

import logging
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from autotest.engine.context_selector import SelectedContext
from autotest.engine.worker_tests import WorkerTestRun, run_in_worker
from autotest.jvm.workbench import TestResult
from autotest.model.endpoint import Endpoint
from autotest.model.java_types import simple_name
from autotest.model.results import ChangedBehaviour, WrittenTest
from autotest.model.test_naming import TestNaming
from autotest.render.junit.suite import BASE, FIXTURES
from autotest.render.junit.test_method import NamedScenario
from autotest.render.merge.merging import ListedTest, MergeResult, member_at_line, merge, test_methods
from autotest.render.source_style import SourceStyle
from autotest.search.assertions.recording import FAR_EAST

_LOG = logging.getLogger(__name__)
_MOST_REPAIRS = 5
_DIFFERENCE = re.compile(r"(?is)expected:? ?<?(.{0,200}?)>?\s+but:? was:? ?<?(.{0,200}?)>?\s*(?:$|\n)")


@dataclass(slots=True)
class Written:
    files: dict[str, str] = field(default_factory=dict)
    tests: list[ListedTest] = field(default_factory=list)  # those that passed
    changed: list[ChangedBehaviour] = field(default_factory=list)
    orphans: list[WrittenTest] = field(default_factory=list)


def endpoint_of(test: ListedTest, endpoints: Sequence[Endpoint], stems: dict[Endpoint, str]) -> Endpoint | None:
    labelled = [each for each in endpoints if (test.display_name or "").startswith(each.label + " ")]
    return next(
        (each for each in labelled if test.name.startswith(stems[each] + "_")), labelled[0] if labelled else None
    )


class TestFiles:
    def __init__(
        self, selected: SelectedContext, controller: str, read_file: Callable[[str], str | None], style: SourceStyle
    ) -> None:
        self._selected, self._read_file, self._style = selected, read_file, style
        below, beside = TestNaming(controller).possible_classes()
        is_beside = selected.context.package is not None or read_file(self.file_of(beside)) is not None
        self.class_name = beside if is_beside else below
        self.file = self.file_of(self.class_name)

    def file_of(self, class_name: str) -> str:
        return TestNaming.file_for(self._selected.context.live.build.test_source_folder, class_name)

    def write(
        self,
        tests: list[NamedScenario],
        owner_of: Callable[[ListedTest], Endpoint | None],
        wanted: Collection[Endpoint],
        update: bool,
    ) -> Written:
        written = Written()
        existing = self._read_file(self.file)
        old = (
            {test.name: test for test in test_methods(existing) if not test.is_template}
            if existing and existing.strip()
            else {}
        )
        replace: set[str] = set()
        run = None
        if old:
            run = self._run(self._merged([test for test in tests if test.name in old], ())[0])
            failed = {result.method: result for result in run.results if not result.passed and result.method in old}
            broken = {member_at_line(existing or "", e.line) for e in run.compile_errors if e.file == self.file}
            for name, test in old.items():
                endpoint = owner_of(test)
                is_replaced = update and not test.is_edited and (name in failed or bool(run.compile_errors))
                if endpoint is None and test.is_generated and not test.is_edited:
                    if update:
                        replace.add(name)
                    else:
                        written.orphans.append(WrittenTest(self.class_name, name, self.file, False))
                elif endpoint in wanted and test.is_generated:
                    if is_replaced:
                        replace.add(name)
                    if name in failed or name in broken:
                        written.changed.append(self._change(name, failed.get(name), is_replaced))
            tests = self._additions(
                tests, old, run, {owner_of(old[c.method]) for c in written.changed if not c.is_updated}, update
            )
            if replace or any(test.name not in old for test in tests):
                run = None
        written.files, run = self._repaired(tests, old, replace, update, run)
        passed = {result.method for result in run.results if result.passed}
        written.tests = (
            [test for test in test_methods(written.files[self.file]) if test.name in passed] if written.files else []
        )
        return written

    def _additions(
        self,
        tests: list[NamedScenario],
        old: dict[str, ListedTest],
        run: WorkerTestRun,
        changed: set[Endpoint | None],
        update: bool,
    ) -> list[NamedScenario]:
        """Nothing that would record a changed behaviour unasked, and nothing that the old tests already run."""
        covered = self._selected.context.coverage_bits.of(run.coverage)
        has_failures = update and not all(result.passed for result in run.results)
        return [
            test
            for test in tests
            if test.name in old or test.scenario.endpoint not in changed
            if test.name in old or has_failures or test.scenario.purpose != "coverage" or test.scenario.bits & ~covered
        ]

    def _repaired(
        self,
        tests: list[NamedScenario],
        old: Collection[str],
        replace: set[str],
        update: bool,
        run: WorkerTestRun | None,
    ) -> tuple[dict[str, str], WorkerTestRun]:
        """Takes out the new tests that do not compile or pass."""
        for _ in range(_MOST_REPAIRS):
            if not tests and not old:
                break
            files, stale = self._merged(tests, replace)
            if update and stale - replace:
                replace = replace | stale
                files, run = self._merged(tests, replace)[0], None
            run = run or self._run(files)
            new = [test for test in tests if test.name not in old or test.name in replace]
            faulty = self._faulty(files, run, new)
            if not faulty:
                return (files, run) if old or not run.compile_errors else ({}, run)
            tests = [test for test in tests if test.name not in faulty]
            replace = replace - faulty  # the old test stays, and is reported as failing
            if not run.compile_errors and (tests or old):
                return self._merged(tests, replace)[0], run
            run = None
        return {}, WorkerTestRun()

    def _faulty(self, files: dict[str, str], run: WorkerTestRun, new: list[NamedScenario]) -> set[str]:
        names = {test.name for test in new}
        problems = {result.method: result.message for result in run.results if not result.passed}
        for error in run.compile_errors:
            member = member_at_line(files.get(error.file, ""), error.line) if error.file in files else None
            users = [
                t.name for t in new if member and re.search(rf"\b{member}\(", "".join(self._sources([t]).values()))
            ]
            problems |= dict.fromkeys([member] if member in names else users or names, error.message)
        if "" in problems:
            problems = dict.fromkeys(names, problems[""])
        for name in sorted(names & problems.keys()):
            _LOG.debug("Dropped %s.%s: %s", simple_name(self.class_name), name, problems[name][:600])
        return names & problems.keys()

    def _sources(self, tests: Sequence[NamedScenario]) -> dict[str, str]:
        return self._selected.suite.sources(self.class_name, tests, self._selected.context.fixtures.factories)

    def _merged(self, tests: Sequence[NamedScenario], replace: Collection[str]) -> tuple[dict[str, str], set[str]]:
        merged: dict[str, MergeResult] = {}
        for class_name, source in self._sources(tests).items():
            file = self.file_of(class_name)
            merged[file] = merge(self._read_file(file), self._style.apply(source), replace=replace)
        files = {file: result.text for file, result in merged.items()}
        # The tests that are already there may use support classes that the new ones do not.
        for package, name in re.findall(rf"import (?:static )?([\w.]+)\.({FIXTURES}|{BASE})\b", files[self.file]):
            file = self.file_of(f"{package}.{name}")
            if file not in files and (text := self._read_file(file)):
                files[file] = text
        return files, {name for result in merged.values() for name in result.stale}

    def _run(self, files: dict[str, str]) -> WorkerTestRun:
        live = self._selected.context.live
        with live.travelling(FAR_EAST):
            return run_in_worker(live, files, self._selected.suite.dialect.is_junit4)

    def _change(self, name: str, result: TestResult | None, is_updated: bool) -> ChangedBehaviour:
        if result is None:
            return ChangedBehaviour(self.class_name, name, self.file, "It no longer compiles.", is_updated=is_updated)
        message = (result.failure[0].message or str(result.failure[0])).strip()
        old, new = found.groups() if (found := _DIFFERENCE.search(message)) else (None, None)
        return ChangedBehaviour(self.class_name, name, self.file, message[:500], old, new, is_updated)
