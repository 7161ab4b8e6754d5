"""Trimming leaves out of a test the caller and the stubs that make no difference."""

from autotest.search.core.case import Case, Shape
from autotest.search.core.trimming import without_idle_parts
from tests.search.fakes import Bean, Refused
from tests.search.shop import ORDER, ordering


def trim(handler):
    """Returns the runner, the trimmed default case, and the names of the methods that it leaves unstubbed."""
    runner = ordering(handler)
    case = without_idle_parts(runner, runner.attempt(Case()))
    return runner, case, {path[0].method_name for path, value in case.items() if value is Shape.UNSTUBBED}


def test_a_caller_and_a_token_that_nothing_asks_for_are_left_out():
    runner, case, _ = trim(lambda run: "ok")
    assert case.value_of(runner.caller.slot) is Shape.ABSENT
    assert case.value_of(runner.caller.csrf) is Shape.ABSENT


def test_a_token_that_is_asked_for_stays():
    def handler(run):
        if not run.request.has_csrf_token:
            raise Refused(403)

    runner, case, _ = trim(handler)
    assert case.value_of(runner.caller.csrf) is Shape.PRESENT


def test_a_caller_who_shows_in_the_response_stays():
    runner, case, _ = trim(lambda run: {"customer": run.request.caller})
    assert case.value_of(runner.caller.slot) is Shape.PRESENT


def test_a_stub_stays_only_if_its_answer_shows():
    def handler(run):
        run.mock("orderRepository.findById", 1)
        return {"product": run.mock("productRepository.findById", 1), "orders": bool(run.mock("orderRepository.count"))}

    _, case, unstubbed = trim(handler)
    assert unstubbed == {"findById"}
    assert [path[0].mock for path, value in case.items() if value is Shape.UNSTUBBED] == ["orderRepository"]


def test_a_stub_stays_if_it_leads_through_other_code():
    def handler(run):
        run.branch(run.mock("productRepository.findById", 1) is None)

    assert trim(handler)[2] == set()


def test_a_stub_stays_if_its_answer_is_written_although_the_response_does_not_show_it():
    def handler(run):
        product = run.mock("productRepository.findById", 1)
        run.mock("orderRepository.save", Bean(ORDER, {"productId": product and product["id"]}))

    assert trim(handler)[2] == {"save"}


def test_a_timestamp_does_not_make_two_responses_differ():
    ticks = iter(range(1000, 2000))

    def handler(run):
        run.mock("productRepository.findById", 1)
        return {"timestamp": next(ticks)}

    assert trim(handler)[2] == {"findById"}
