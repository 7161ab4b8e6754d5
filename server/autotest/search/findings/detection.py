"""Finds the bugs among one endpoint's own trials."""

from collections.abc import Iterator

from autotest.search.core.runner import CaseRunner
from autotest.search.core.selection import Selector
from autotest.search.core.trial import Trial
from autotest.search.findings.bug import Bug
from autotest.search.findings.crashes import crashes_and_hangs
from autotest.search.findings.exposure import exposed_hash
from autotest.search.findings.invalid_input import accepted_invalid_input
from autotest.search.mocks.spy_stubs import has_spy_stub


def find_bugs(runner: CaseRunner, selector: Selector) -> Iterator[Bug]:
    """Yields the endpoint's server errors and hangs, any invalid input that it accepts, and an exposed hash."""
    yield from crashes_and_hangs(runner, selector.usual)
    bug = accepted_invalid_input(runner, selector)
    if bug and not has_spy_stub(runner, bug.trial):  # the stubbed method may be the one that refuses it
        yield bug
    # A stubbed service would answer with a hash that the real one may have blanked.
    is_real = runner.context.plan.runs_services and selector.usual and not has_spy_stub(runner, selector.usual)
    if selector.usual and is_real and _reads_rows_itself(runner, selector.usual):
        yield from filter(None, [exposed_hash(runner, selector.usual)])


def _reads_rows_itself(runner: CaseRunner, trial: Trial) -> bool:
    """Only an entity's query is known to fetch every column."""
    rows = [runner.answers.answer(key).row for key in trial.calls]
    return all(runner.context.module.beans.annotations(row.spec.type.name).has("Entity") for row in rows if row)
