"""Finds the existing tests that pass today and will fail on another day."""

from collections.abc import Collection, Mapping
from datetime import date

from autotest.engine.worker_tests import run_in_worker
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
    others = {test.name for test in test_methods(files[file])}.difference(names)
    results = run_in_worker(live, {**files, file: remove_methods(files[file], others)}, is_junit4).results
    return {result.method for result in results} - {result.method for result in results if not result.passed}


def failing_on_other_days(
    live: LiveContext, is_junit4: bool, files: Mapping[str, str], file: str, suspects: Collection[str]
) -> set[str]:
    """Runs the `suspects` among the tests of `file` with the worker's clock moved on. `files` has its support too."""
    every_test = {test.name for test in test_methods(files[file])}
    passing = set(suspects)
    for day in other_days(date.today()):
        if not passing:
            break
        only_these = {**files, file: remove_methods(files[file], every_test - passing)}
        with live.simulating(day):
            run = run_in_worker(live, only_these, is_junit4)
        passing -= {result.method for result in run.results if not result.passed}
    return set(suspects) - passing
