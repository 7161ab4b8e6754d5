"""The search reaches hard branches for nearly every seed, within a counted number of cases."""

import pytest

from tests.search.fakes import explored, fake_runner

SEEDS = range(10)
GOAL = "goal"
NUMBERS = ("inputs", "GET /branches/numbers")
TEXTS = ("inputs", "GET /branches/texts")
ORDERS = ("shop", "POST /orders")


def magic_quantity(run, quantity: int):
    return GOAL if run.equals(quantity, 731) else ""


def narrow_window(run, a: int, b: int):
    return GOAL if run.equals(a, 4217) and run.greater(b, 77_000) and run.greater(77_004, b) else ""


def on_a_line(run, a: int, b: int):
    return GOAL if run.equals(3 * a + 1234, b) else ""


def computed_number(run, a: int, b: int):
    return GOAL if run.equals(7 * a, 86_415) else ""


def magic_word(run, code: str):
    return GOAL if run.equals(code.lower(), "molybdenum") else ""


def prefix_then_length(run, code: str):
    return GOAL if run.starts_with(code, "ZX-") and run.equals(len(code), 23) else ""


def stored_and_sent(run, productId: int, coupon: str):
    product = run.mock("productRepository.findById", productId)
    return GOAL if product and run.equals(product["stock"], 613) and run.equals(coupon, "CLEARANCE") else ""


def two_literals_unseen(run, a: int, b: int):
    """No comparison shows, and one change alone shows nothing. The recorded code has such numbers as literals."""
    return GOAL if run.branch(5000 < a < 10_000 and 5000 < b < 10_000) else ""


@pytest.mark.parametrize(
    ("endpoint", "handler", "budget"),
    [
        (ORDERS, magic_quantity, 60),
        (NUMBERS, narrow_window, 80),
        (NUMBERS, on_a_line, 60),
        (NUMBERS, computed_number, 60),
        (TEXTS, magic_word, 30),
        (TEXTS, prefix_then_length, 40),
        (ORDERS, stored_and_sent, 100),
        (NUMBERS, two_literals_unseen, 150),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_hard_branch_is_reached(endpoint, handler, budget):
    assert sum(cases_to_goal(endpoint, handler, seed) <= budget for seed in SEEDS) >= 9


def cases_to_goal(endpoint, handler, seed):
    runner = fake_runner(*endpoint, handler)
    explored(runner, seed)
    bodies = [trial.response.body for trial in runner.tried.values()]
    return bodies.index(GOAL) + 1 if GOAL in bodies else float("inf")
