"""Shrinking undoes the changes that a behaviour does not need."""

import functools

from autotest.search.core.case import Case
from autotest.search.core.shrinking import behaves_as, runs_as, shrink
from tests.search.shop import by_name, ordering, two_numbers, with_values


def shrunk(runner, toward=None, **values):
    trial = runner.attempt(with_values(runner, Case(), **values))
    return shrink(runner, trial, toward or Case(), functools.partial(behaves_as, trial)).case


def test_only_the_change_that_matters_stays():
    assert by_name(shrunk(ordering(), quantity=9, stock=0, coupon="x", productId=3)) == {"stock": 0}


def test_it_shrinks_toward_another_case_and_not_only_toward_the_defaults():
    runner = ordering()
    usual = with_values(runner, Case(), quantity=5, productId=3)
    assert by_name(shrunk(runner, usual, quantity=9, stock=0)) == {"quantity": 5, "productId": 3, "stock": 0}


def test_undoing_one_change_frees_another():
    def handler(run, productId: int, quantity: int, coupon: str):
        needs_quantity = productId == 3
        return "yes" if coupon == "x" and (quantity == 9 or not needs_quantity) else "no"

    runner = ordering(handler)
    trial = runner.attempt(with_values(runner, Case(), productId=3, quantity=9, coupon="x"))
    assert by_name(shrink(runner, trial, Case(), lambda other: other.response.body == "yes").case) == {"coupon": "x"}


def test_changes_that_are_needed_together_both_stay():
    def handler(run, a: int, b: int):
        run.branch(a == 11 and b == 22)

    runner = two_numbers(handler)
    trial = runner.attempt(with_values(runner, Case(), a=11, b=22))
    assert behaves_as(trial, runner.attempt(Case()))
    assert shrink(runner, trial, Case(), lambda other: runs_as(other, trial, trial.bits)) is trial


def test_a_case_that_ends_otherwise_does_not_run_as_another():
    runner = ordering()
    assert not runs_as(runner.attempt(with_values(runner, Case(), stock=0)), runner.attempt(Case()), bits=0)
