"""Which trials become tests."""

import pytest

from autotest.search.core.case import Case
from autotest.search.core.selection import Purpose
from tests.search.fakes import JavaException, Refused, fake_runner, selected
from tests.search.shop import CONFLICT, by_name, ordering, two_numbers

OUTSIDE_THE_LOGIC = "com.example.shop.product.Product"


def summary(selector, purpose):
    chosen = (each for each in selector.chosen if each.purpose is purpose)
    return {" and ".join(condition.wording for condition in each.conditions): each.trial.status for each in chosen}


def test_the_usual_case_comes_first_and_has_the_defaults():
    first = selected(ordering()).chosen[0]
    assert (first.purpose, first.trial.case, first.conditions) == (Purpose.USUAL, Case(), ())


def test_the_usual_case_is_the_simplest_success():
    def handler(run, a: int, b: int):
        if not run.equals(a, 4217):
            raise JavaException("java.lang.IllegalArgumentException", status=400)

    assert by_name(selected(two_numbers(handler)).usual.case) == {"a": 4217}


def test_without_a_success_a_refusal_is_the_usual_case():
    def handler(run):
        raise JavaException(CONFLICT, status=409)

    assert [chosen.trial.status for chosen in selected(ordering(handler)).chosen] == [409]


def test_nothing_is_chosen_if_no_request_reaches_the_handler():
    def handler(run):
        raise Refused(403)

    selector = selected(ordering(handler))
    assert (selector.usual, selector.chosen) == (None, [])


def test_each_constraint_missing_row_and_refused_caller_gets_one_test():
    assert summary(selected(ordering()), Purpose.NOTABLE) == {
        "productId is missing": 400,
        "quantity is too small": 400,
        "quantity is too large": 400,
        "coupon is too long": 400,
        "the caller is anonymous": 401,
        "the product does not exist": 404,
    }


def test_each_further_branch_gets_one_test_with_one_change():
    chosen = [each for each in selected(ordering()).chosen if each.purpose is Purpose.COVERAGE]
    assert sorted(list(by_name(each.trial.case).items()) for each in chosen) == [
        [("coupon", "WELCOME10")],
        [("stock", 0)],
    ]


def test_what_other_endpoints_cover_gets_no_test_unless_it_is_a_refusal():
    selector = selected(ordering(), covered=(1 << 1000) - 1)
    assert summary(selector, Purpose.COVERAGE) == {}
    assert summary(selector, Purpose.NOTABLE)["the product's stock is 0"] == 409


def test_a_limit_gets_a_test_on_each_side():
    def handler(run, a: int, b: int):
        return {"small": run.greater(50, a)}

    selector = selected(two_numbers(handler))
    assert (summary(selector, Purpose.COVERAGE), summary(selector, Purpose.NEIGHBOUR)) == (
        {"a is 50": 200},
        {"a is 49": 200},
    )


@pytest.mark.parametrize(("refused", "states"), [("SHIPPED", 2), ("no state", 0)])
def test_each_state_of_a_row_gets_a_test_if_one_matters_even_where_others_cover_the_code(refused, states):
    def handler(run, id: int):
        order = run.mock("orderRepository.findById", id)
        if run.branch(order is None or order["status"] == refused):
            raise JavaException(CONFLICT, status=409)

    selector = selected(fake_runner("shop", "POST /orders/{id}/cancel", handler), covered=(1 << 1000) - 1)
    wordings = {condition.wording for each in selector.chosen for condition in each.conditions}
    assert len(wordings & {"the order's status is SHIPPED", "the order's status is CANCELLED"}) == states


def test_a_broken_constraint_that_is_accepted_is_reported_and_gets_no_test():
    def handler(run, productId: int, quantity: int, coupon: str = ""):
        run.validate(quantity >= 1 and len(coupon) <= 20, "request", "Invalid")

    selector = selected(ordering(handler))
    assert [(each.slot.label, each.option.value) for each in selector.accepted_violations] == [("quantity", 101)]
    assert "quantity is too large" not in summary(selector, Purpose.NOTABLE)


def test_a_crash_gets_no_test():
    def handler(run, a: int, b: int):
        if run.equals(a, 0):
            raise JavaException("java.lang.ArithmeticException")

    selector = selected(two_numbers(handler))
    assert any(trial.has_escaped for trial in selector.runner.tried.values())
    assert [chosen.purpose for chosen in selector.chosen] == [Purpose.USUAL]


def test_a_null_in_a_stored_row_gets_a_test_only_where_a_controller_or_service_checks_for_it():
    def handler(run, productId: int):
        product = run.mock("productRepository.findById", productId)
        run.branch(product and product.get("name") is None)

    assert len(summary(selected(ordering(handler)), Purpose.COVERAGE)) == 1
    assert summary(selected(ordering(handler, class_name=OUTSIDE_THE_LOGIC)), Purpose.COVERAGE) == {}


def test_selecting_again_adds_nothing():
    selector = selected(ordering())
    before = list(selector.chosen)
    selector.select(0)
    assert selector.chosen == before


def test_a_limit_is_shown_by_the_first_number_past_it():
    def handler(run, a: int, b: int):
        if run.greater(b, 40):
            raise JavaException(CONFLICT, status=409)

    chosen = selected(two_numbers(handler)).chosen
    assert [list(each.trial.case.values()) for each in chosen if each.trial.status == 409] == [[41]]
