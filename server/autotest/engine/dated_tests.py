"""Finds the existing tests that pass today and will fail on another day."""

from collections.abc import Collection, Mapping
from datetime import date

from autotest.engine.worker_tests import WorkerTestRun, compile_for_runs, run_in_worker
from autotest.render.merge.class_outline import read_outline
from autotest.render.merge.member_roles import needed_by
from autotest.render.merge.merging import remove_methods, test_methods
from autotest.search.assertions.surroundings import other_days
from autotest.spring.contexts.live_context import LiveContext


def written_otherwise(text: str, todays_source: str) -> set[str]:
    """The tests in `text` that we would not write like this today. The others have been replayed on other days."""
    todays = {member.tokens for member in read_outline(todays_source).members}
    members = read_outline(text).members
    helpers = [member for member in members if not member.is_test]
    tests = (member for member in members if member.is_test)
    return {test.name for test in tests if {each.tokens for each in (test, *needed_by([test], helpers))} - todays}


def passing_here(
    live: LiveContext, is_junit4: bool, files: Mapping[str, str], file: str, names: Collection[str]
) -> set[str]:
    """Those of these tests of `file` that pass now, in this machine's time zone."""
    if not names:
        return set()
    run = run_in_worker(live, _with_only(names, files, file), is_junit4)
    return {result.method for result in run.results} - _failed(run)


def failing_on_other_days(
    live: LiveContext, is_junit4: bool, files: Mapping[str, str], file: str, suspects: Collection[str]
) -> set[str]:
    """Runs the `suspects` among the tests of `file` with the worker's clock moved on. `files` has its support too."""
    passing = set(suspects)
    compiled = None
    for day in other_days(date.today()):
        if not passing:
            break
        with live.simulating(day):
            # A constant may hold the day of the first run, so only fresh classes show that a test fails.
            if compiled is None or _failed(compiled.run()) & passing:
                compiled = compile_for_runs(live, _with_only(passing, files, file), is_junit4)
                passing -= _failed(compiled.run())
    return set(suspects) - passing


def _with_only(names: Collection[str], files: Mapping[str, str], file: str) -> dict[str, str]:
    others = {test.name for test in test_methods(files[file])}.difference(names)
    return {**files, file: remove_methods(files[file], others)}


def _failed(run: WorkerTestRun) -> set[str]:
    return {result.method for result in run.results if not result.passed}
