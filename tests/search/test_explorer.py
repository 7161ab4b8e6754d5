"""What the explorer keeps, where it goes on, and when it stops."""

import math

from autotest.jvm.thrown import StopKind
from autotest.search.core.case import Case
from autotest.search.core.explorer import Explorer
from autotest.search.core.trial import TrialOutcome
from tests.search.fakes import JavaException, LostJvm, Refused, explored
from tests.search.shop import bodies, ordering, two_numbers, with_values


def test_it_finds_each_behaviour_and_keeps_few_of_its_cases():
    explorer = explored(ordering())
    assert {trial.status for trial in explorer.found} == {200, 400, 401, 404, 409}
    assert any(trial.json and trial.json["discount"] == 10 for trial in explorer.found)
    assert len(explorer.found) < 15 < len(explorer.runner.tried)


def test_a_case_runs_once_and_a_second_time_only_if_it_is_new():
    explorer = explored(ordering())
    assert explorer.runner.runs == len(explorer.runner.tried) + len(explorer.found)


def test_a_seed_gives_the_same_search_and_another_seed_another():
    def tried(seed):
        return list(explored(ordering(), seed).runner.tried)

    assert tried(1) == tried(1)
    assert tried(1) != tried(2)


def test_it_gives_up_on_an_endpoint_that_always_answers_alike():
    runner = ordering(lambda run: "ok")
    explorer = explored(runner)
    assert len(explorer.found) == 1
    assert runner.spent < 400


def test_a_deadline_in_the_past_leaves_only_the_default_case():
    runner = ordering()
    Explorer(runner, "").explore(1, deadline=-math.inf)
    assert list(runner.tried) == [Case()]


def test_a_seed_case_opens_a_way_that_nothing_hints_at():
    def handler(run, a: int, b: int):
        if a != 987_654:
            raise Refused(403)
        return "in"

    assert not explored(two_numbers(handler)).has_succeeded
    runner = two_numbers(handler)
    explorer = Explorer(runner, "")
    explorer.explore(1, math.inf, [with_values(runner, Case(), a=987_654)])
    assert explorer.has_succeeded


def test_search_until_stops_at_the_first_trial_that_is_enough():
    runner = ordering()
    found = Explorer(runner, "").search_until(lambda trial: trial.status == 404, limit=200)
    assert found.status == 404
    assert list(runner.tried)[-1] == found.case


def test_search_until_keeps_to_its_limit():
    runner = ordering()
    assert Explorer(runner, "").search_until(lambda trial: trial.status == 418, limit=10) is None
    assert runner.spent in (10, 11)  # a new case runs twice


def test_a_lost_jvm_uses_up_the_budget_and_is_not_run_again():
    def handler(run, a: int, b: int):
        if a == 0:
            raise LostJvm(StopKind.MEMORY)
        return "ok"

    runner = two_numbers(handler)
    [lost] = [trial for trial in explored(runner).found if trial.is_lost]
    assert (lost.outcome, lost.stopped_by) == (TrialOutcome.STOPPED, StopKind.MEMORY)
    assert [request.inputs.get("a") for request in runner.context.executor.requests].count("0") == 1


def test_code_that_a_crash_covered_first_is_still_new_to_a_success():
    def handler(run, a: int, b: int):
        if run.branch(a <= 0):
            if a == 0:
                raise JavaException("java.lang.ArithmeticException")
            return "negative"
        return "positive"

    explorer = explored(two_numbers(handler))
    assert any(trial.outcome is TrialOutcome.CRASH for trial in explorer.found)
    assert "negative" in bodies(explorer.found)


def test_earlier_steps_are_sent_first_and_survive_changes():
    runner = two_numbers(lambda run: run.request.inputs["a"])
    [first] = runner.steps(with_values(runner, Case(), a=11))
    flow = with_values(runner, Case(earlier_steps=(first,)), a=22)
    trial = runner.attempt(flow)
    assert [response.body for response in trial.observation.responses] == ["11", "22"]
    assert trial.response.body == "22"
    assert flow != with_values(runner, Case(), a=22)


def test_a_value_that_fills_the_heap_is_not_tried_again_and_again():
    def handler(run, a: int, b: int):
        if a == 0:
            raise JavaException("java.lang.OutOfMemoryError", "Java heap space")
        return "low" if run.equals(b, 4217) else "high"

    explorer = explored(two_numbers(handler))
    assert sum(trial.fills_memory for trial in explorer.runner.tried.values()) == 2
    assert {trial.response.body for trial in explorer.found if trial.is_success} == {"low", "high"}


def test_it_knows_whether_a_longer_search_could_find_more():
    hurried = Explorer(ordering(), "")
    hurried.explore(1, deadline=-math.inf)
    assert hurried.was_cut_off
    assert not explored(ordering(lambda run: "ok")).was_cut_off
