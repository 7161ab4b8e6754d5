"""Turns a bug that a flow showed into a finding, and says which findings made with mocks the flows speak against."""

from collections.abc import Sequence

from autotest.engine.finding_writer import key_of, place_of, reproducer_class, reproducing_test
from autotest.graph.project import ProjectGraph
from autotest.model.results import Finding, FindingKind
from autotest.model.test_naming import TestNaming
from autotest.render.junit.flow_class import FlowClassWriter
from autotest.render.shell_script import shell_script
from autotest.search.core.case import Case
from autotest.search.core.differences import changes
from autotest.search.core.selection import Chosen, Purpose
from autotest.search.findings.bug import Bug
from autotest.search.flows.access import ANONYMOUS, AccessCases
from autotest.search.flows.recording import scenario_of
from autotest.search.flows.runner import FlowRunner
from autotest.search.flows.slots import row_phrase
from autotest.search.flows.writing import Writer


def flow_finding(
    graph: ProjectGraph,
    runner: FlowRunner,
    writer: Writer,
    classes: FlowClassWriter,
    bug: Bug,
    stem: str,
    test_class: str,
    test_folder: str,
) -> Finding:
    """The bug as the user gets it. `stem` starts the names of the endpoint's tests, which are in `test_class`."""
    endpoint = runner.endpoint
    case = bug.trial.case
    is_costly = bug.trial.is_lost or bug.trial.fills_memory
    trial = runner.attempt(case) if is_costly else runner.run(case, in_detail=True)
    file, line = place_of(graph, endpoint, bug)
    class_name = reproducer_class(endpoint, bug, test_class)
    scenario = scenario_of(runner, writer, Chosen(trial, Purpose.NOTABLE, ()), [trial])
    return Finding(
        kind=bug.kind,
        verb=endpoint.verb,
        path=endpoint.path,
        file=file,
        line=line,
        message=bug.message,
        request=runner.request_of(case).as_http(),
        key=key_of(bug),
        state=_state(runner, bug),
        reproducer_file=TestNaming.file_for(test_folder, class_name),
        reproducer=classes.reproducer(
            class_name, reproducing_test(stem, scenario, bug), runner.context.fixtures.factories
        ),
        script=shell_script(runner, case),
        is_bad_input=bug.is_bad_input,
        exceptions=bug.exceptions,
    )


def refuted_by(runner: FlowRunner, access: AccessCases, bugs: Sequence[Bug]) -> set[tuple[str, str, FindingKind]]:
    """The kinds that a whole search of a succeeding endpoint looked for in vain. A hang is never refuted."""
    kinds: set[FindingKind] = set() if runner.budget.cut_short else {"server-error", "invalid-input-accepted"}
    strangers_and_users = [each for each in access.visits if each.caller == ANONYMOUS] + access.visits[1:2]
    if strangers_and_users and not any(each.trial.is_success for each in strangers_and_users):
        kinds.add("missing-authorization")
    return {(runner.endpoint.verb, runner.endpoint.path, kind) for kind in kinds - {bug.kind for bug in bugs}}


def _state(runner: FlowRunner, bug: Bug) -> tuple[str, ...]:
    """What must be so, apart from the request, for the bug to show."""
    world = runner.world
    chain = [planned.set_up for planned in world.chain_of(runner.whole(bug.trial.case))]
    superseded = {each.previous for each in chain}
    rows = [each for each in chain if each.table and each.name not in superseded and not each.person]
    state = [f"there is {row_phrase(world, each)}" for each in rows]
    changed = changes(runner, bug.trial, Case())
    state += [
        slot.describe(option.value) for slot, option in changed if slot.origin in ("answer", "state") and slot.label
    ]
    if (caller := runner.caller_of(bug.trial.case)) and caller.person:
        state.append(
            f"the caller is signed in with {caller.person.role}" if caller.person.role else "the caller is signed in"
        )
    return tuple(state)
