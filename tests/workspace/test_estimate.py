"""The percentage of a job whose stages are not known in advance."""

from autotest.model.events import Progressed
from autotest.workspace.editor.estimate import Estimate


def test_it_grows_with_time_and_counts_and_never_falls_or_ends():
    searches = [Progressed("Searching", str(done), done, 4) for done in range(4)]
    stages = [Progressed("Compiling"), *searches, Progressed("Running Maven")]
    estimate, seen = Estimate(0), []
    for number, stage in enumerate(stages * 5):
        estimate.advance(stage, 10 * number)
        seen += [estimate.percentage(10 * number + 1), estimate.percentage(10 * number + 9)]
    assert seen == sorted(seen) and seen[-1] <= 99
    assert len(set(seen[: 2 * len(stages)])) == 2 * len(stages)
    assert estimate.stage == "Running Maven"
