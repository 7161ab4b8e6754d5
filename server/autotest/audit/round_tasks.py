"""Decides what the search works on in each round of an audit."""

from collections.abc import Collection

from autotest.audit.generating import Aim, AuditSearch, ControllerResults, SearchTask
from autotest.audit.plan import AuditPlan
from autotest.model.endpoint import Endpoint
from autotest.model.results import EndpointResult
from autotest.report.coverage import Lines, gaps
from autotest.workspace.flows.mock_work import FlowReach, reachable_lines


def flow_endpoints(plan: AuditPlan, only_gaps: bool, own_tests: Lines | None) -> list[Endpoint]:
    """Returns the endpoints to search flows for. With `only_gaps`, those that reach what the project's tests miss."""
    if not (only_gaps and own_tests):
        return plan.endpoints
    missed = gaps(own_tests)
    return [each for each in plan.endpoints if not reachable_lines(plan.graph, [each]).isdisjoint(missed)]


def first_tasks(generator: AuditSearch, reach: FlowReach, own_tests: Lines | None) -> list[SearchTask]:
    """Returns a task for each controller of which flows leave something to test.

    With `only_gaps`, it aims at what the project's own tests miss.
    """
    plan = generator.plan
    nearest = reach.nearest_among(plan.graph, plan.endpoints)
    tasks = []
    for controller in plan.controllers:
        if controller.module not in plan.modules:
            continue
        work = reach.work_left(plan.graph, controller.endpoints, generator.drafts.read, nearest)
        aim = work.aim
        if generator.options.only_gaps:
            aim |= reachable_lines(plan.graph, work.endpoints) - reach.covered - reach.disputed
            if own_tests:
                aim &= gaps(own_tests)
        if work.endpoints:
            tasks.append(
                SearchTask(
                    controller, work.endpoints, aim=aim, aimed_only=work.aimed_only, covered_probes=work.covered_probes
                )
            )
    return tasks


def replacing_tasks(plan: AuditPlan, endpoints: Collection[Endpoint]) -> list[SearchTask]:
    """Returns tasks that give all their mocked tests to endpoints whose flows did not get through the build."""
    tasks = []
    for controller in plan.controllers:
        if own := tuple(endpoint for endpoint in controller.endpoints if endpoint in endpoints):
            tasks.append(SearchTask(controller, own, aim=reachable_lines(plan.graph, own)))
    return tasks


def aimed_tasks(
    generator: AuditSearch,
    reach: FlowReach,
    wanted: Aim,
    effort: int,
    max_endpoints: int | None = None,
    besides: Collection[Endpoint] = (),
) -> list[SearchTask]:
    """Returns tasks for the endpoints that can reach the most of the `wanted` lines."""
    if not generator.has_budget:
        return []
    plan = generator.plan
    wanted -= reach.disputed
    results = [result for searched in generator.searched.values() for result in searched.generation.endpoints]
    hopeless = {result.endpoint for result in results if not _can_be_searched_again(result)}.union(besides)
    wanted_counts: dict[Endpoint, int] = {}
    for endpoint in plan.endpoints:
        is_candidate = endpoint.module in plan.modules and endpoint not in hopeless
        if is_candidate and (count := len(wanted & reachable_lines(plan.graph, [endpoint]))):
            wanted_counts[endpoint] = count
    ranked = sorted(wanted_counts, key=lambda endpoint: (-wanted_counts[endpoint], endpoint.label))
    chosen = ranked[:max_endpoints]

    tasks = []
    for controller in plan.controllers:
        if endpoints := tuple(endpoint for endpoint in controller.endpoints if endpoint in chosen):
            aim = wanted & reachable_lines(plan.graph, controller.endpoints)
            tasks.append(
                SearchTask(
                    controller,
                    endpoints,
                    effort,
                    aim,
                    asks_model=True,
                    aimed_only=reach.among(endpoints),
                    covered_probes=reach.covered_probes,
                )
            )
    return tasks


def exhausted_endpoints(generator: AuditSearch, reach: FlowReach) -> set[Endpoint]:
    """Those for which only a model could find more. One with flows has had only the mocked tests that were aimed at."""
    records = (record for searched in generator.searched.values() for record in searched.generation.records)
    return set() if generator.model else {each.endpoint for each in records if each.is_exhausted} - reach.endpoints


def may_gain(generator: AuditSearch, task: SearchTask) -> bool:
    """Whether the task tries something new: a longer search than its controller has had, or a language model."""
    searched = generator.searched.get(task.controller, ControllerResults())
    if searched.has_stalled:
        return False
    return searched.rounds < task.effort or generator.model is not None


def _can_be_searched_again(result: EndpointResult) -> bool:
    """A longer search is of no use where no context started, or the endpoint is not mapped in it."""
    is_unmapped = result.reason is not None and result.reason.code == "not-mapped"
    return result.context is not None and not is_unmapped
