"""Finds the bugs among one endpoint's own trials."""

from collections.abc import Iterator

from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.findings.bug import Bug
from autotest.search.findings.crashes import crashes_and_hangs
from autotest.search.findings.invalid_input import accepted_invalid_input


def find_bugs(runner: CaseRunner, selector: Selector) -> Iterator[Bug]:
    """Yields the endpoint's server errors and hangs, and then any invalid input that it accepts."""
    yield from crashes_and_hangs(runner, selector.usual)
    if bug := accepted_invalid_input(runner, selector):
        yield bug
