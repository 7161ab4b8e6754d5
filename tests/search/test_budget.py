"""An endpoint's round stays within its budget, and still delivers what it found."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from autotest.engine import controller_search
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.core.budget import Budget, Stage
from autotest.search.core.case import Case
from autotest.search.core.shrinking import shrink
from autotest.search.inputs.project_values import ProjectValues
from tests.search.shop import ordering, two_numbers, with_values


def one_round(runner, seconds=None):
    """Returns the endpoint's tests and warnings, and the number of requests that they took."""
    endpoints = [runner.handler.endpoint]
    literals = LiteralWriter(runner.context, lambda text: False, Path("/shop"))
    search = controller_search.ControllerSearch(
        SimpleNamespace(context=runner.context), endpoints, literals, 0, lambda: ProjectValues((), bool)
    )
    search.advance(endpoints[0], 1, seconds, ())
    tests = search.tests(endpoints, lambda *line: False, only_aimed=False, strengthens=False)
    assert search.failures == {}
    return tests, search.budget_warnings(endpoints), len(runner.context.executor.requests)


def test_an_ordinary_endpoint_does_not_notice_its_budget():
    tests, warnings, _ = one_round(ordering())
    assert len(tests) > 5
    assert warnings == []


@pytest.mark.parametrize("seconds", [10, 30, 60])
def test_slow_cases_end_the_round_in_time_with_the_usual_test(monkeypatch, seconds):
    runner = ordering()
    requests = runner.context.executor.requests  # each takes a second
    monkeypatch.setattr(controller_search, "Budget", lambda *limits: Budget(*limits, clock=lambda: len(requests)))
    tests, [warning], taken = one_round(runner, seconds)
    assert taken <= seconds + len(Stage)
    assert tests[0].scenario.outcome.is_success
    assert warning.startswith("The budget of POST /orders ran out")


def test_the_cases_are_limited_too(monkeypatch):
    monkeypatch.setattr(controller_search, "_MOST_CASES", 40)
    tests, warnings, taken = one_round(ordering())
    assert taken <= 40 + len(Stage)
    assert tests and warnings


def test_a_spent_budget_leaves_a_case_unshrunk():
    runner = two_numbers(lambda run: "ok")
    trial = runner.attempt(with_values(runner, Case(), a=3, b=4))
    runs = runner.runs
    runner.budget = Budget(cases=0)
    with runner.budget.during(Stage.CHECKING):
        assert shrink(runner, trial, Case(), lambda other: True) is trial
    assert (runner.runs, runner.budget.cut_short) == (runs, {Stage.CHECKING})


def test_a_stage_gets_what_earlier_ones_left_and_none_of_their_debt():
    def allowed_after(explored_cases):
        budget = Budget(cases=100)
        with budget.during(Stage.EXPLORING):
            budget.charge(explored_cases)
        with budget.during(Stage.SELECTING):
            cases = 0
            while budget.allows():
                budget.charge(1)
                cases += 1
        return cases

    assert [allowed_after(cases) for cases in (10, 50, 400)] == [55, 15, 15]
