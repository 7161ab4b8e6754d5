"""How far the search of flows goes after a success."""

import math

from autotest.search.flows.explorer import FlowExplorer
from tests.search.fakes import explored
from tests.search.shop import bodies, two_numbers


def plain(run, a: int, b: int):
    return "big" if run.branch(a > 1000) else "small"


def with_unfinished(lines):
    runner = two_numbers(plain)
    [handler, *_] = runner.handler.reach.methods
    runner.context.executor.unfinished_lines = lambda class_name, probes: lines(handler)
    explorer = FlowExplorer(runner, "")
    explorer.explore(1, math.inf)
    return explorer


def test_it_finds_the_same_in_fewer_cases_and_stops_soonest_with_no_code_left():
    finished = with_unfinished(lambda handler: frozenset())
    unfinished = with_unfinished(lambda handler: handler.lines)
    with_mocks = explored(two_numbers(plain))
    assert bodies(finished.found) == bodies(unfinished.found) == bodies(with_mocks.found)
    assert len(finished.runner.tried) < len(unfinished.runner.tried) < len(with_mocks.runner.tried)


def test_what_is_left_in_another_method_of_the_class_is_not_waited_for():
    elsewhere = with_unfinished(lambda handler: frozenset({max(handler.lines) + 100}))
    assert list(elsewhere.runner.tried) == list(with_unfinished(lambda handler: frozenset()).runner.tried)
