"""The counts that the status item and the report both show."""

from collections import Counter
from dataclasses import dataclass

from autotest.workspace.editor.snapshot import ProjectSnapshot


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """Tests are generated methods: one with several cases counts once."""

    endpoints: int
    tested: int  # endpoints that have a test, generated or the user's own
    findings: int
    passed: int
    failed: int
    not_run: int  # on the code as it is now


def tally_of(snapshot: ProjectSnapshot) -> Tally:
    tests = {endpoint: snapshot.generated_tests(endpoint) for endpoint in snapshot.graph.endpoints}
    states = Counter(map(snapshot.state_of_test, {test for of_endpoint in tests.values() for test in of_endpoint}))
    files = {recorded.finding.file for recorded in snapshot.history.findings.values()}
    return Tally(
        endpoints=len(tests),
        tested=sum(bool(generated or snapshot.own_tests(endpoint)) for endpoint, generated in tests.items()),
        findings=sum(1 for file in files for _ in snapshot.findings_in(file)),
        passed=states["passed"],
        failed=states["failed"],
        not_run=states["notRun"],
    )
