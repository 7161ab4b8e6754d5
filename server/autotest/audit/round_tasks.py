"""Decides what the search works on in each round of an audit."""

from collections.abc import Iterable

from autotest.audit.generating import Aim, AuditSearch, SearchTask
from autotest.audit.plan import AuditPlan
from autotest.model.endpoint import Endpoint
from autotest.model.results import EndpointResult
from autotest.report.coverage import Lines, gaps


def first_tasks(plan: AuditPlan, only_gaps: bool, own_tests: Lines | None) -> list[SearchTask]:
    """Returns a task for each controller. With `only_gaps`, it aims at what the project's own tests miss."""
    tasks = []
    for controller in plan.controllers:
        if controller.module not in plan.modules:
            continue
        aim: Aim = _reachable_lines(plan, controller.endpoints) if only_gaps else frozenset()
        if aim and own_tests:
            aim &= gaps(own_tests)
        tasks.append(SearchTask(controller, controller.endpoints, aim=aim))
    return tasks


def aimed_tasks(generator: AuditSearch, wanted: Aim, effort: int, max_endpoints: int | None = None) -> list[SearchTask]:
    """Returns tasks for the endpoints that can reach the most of the `wanted` lines."""
    if not generator.has_budget:
        return []
    plan = generator.plan
    wanted_counts: dict[Endpoint, int] = {}
    for searched in generator.searched.values():
        for result in filter(_can_be_searched_again, searched.generation.endpoints):
            if count := len(wanted & _reachable_lines(plan, [result.endpoint])):
                wanted_counts[result.endpoint] = count
    ranked = sorted(wanted_counts, key=lambda endpoint: (-wanted_counts[endpoint], endpoint.label))
    chosen = ranked[:max_endpoints]

    tasks = []
    for controller in generator.searched:
        if endpoints := tuple(endpoint for endpoint in controller.endpoints if endpoint in chosen):
            aim = wanted & _reachable_lines(plan, controller.endpoints)
            tasks.append(SearchTask(controller, endpoints, effort=effort, aim=aim, asks_model=True))
    return tasks


def may_gain(generator: AuditSearch, task: SearchTask) -> bool:
    """Whether the task tries something new: a longer search than its controller has had, or a language model."""
    searched = generator.searched[task.controller]
    if searched.has_stalled:
        return False
    return searched.rounds < task.effort or generator.model is not None


def _can_be_searched_again(result: EndpointResult) -> bool:
    """A longer search is of no use where no context started, or the endpoint is not mapped in it."""
    is_unmapped = result.reason is not None and result.reason.code == "not-mapped"
    return result.context is not None and not is_unmapped


def _reachable_lines(plan: AuditPlan, endpoints: Iterable[Endpoint]) -> Aim:
    return frozenset((file, line) for file, lines in plan.lines_reached(endpoints).items() for line in lines)
