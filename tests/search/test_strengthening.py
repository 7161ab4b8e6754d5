"""The mutation round adds cases through the lines on which a mutant survived."""

import inspect

from autotest.search.core.selection import Purpose
from autotest.search.core.strengthening import strengthen
from tests.search.fakes import selected
from tests.search.shop import bodies, ordering


def priced(run, quantity: int):
    run.validate(1 <= quantity <= 100, "quantity", "Range")
    run.branch(True)  # the aimed line
    return {"total": 40 * quantity}


def constant(run, quantity: int):
    run.branch(True)
    return {"total": 40}


def added_by_strengthening(handler, is_aimed):
    selector = selected(ordering(handler))
    before = list(selector.chosen)
    strengthen(selector, is_aimed)
    assert selector.chosen[: len(before)] == before
    return before, selector.chosen[len(before) :]


def test_an_aimed_line_gets_two_more_cases_with_results_of_their_own():
    source, first_line = inspect.getsourcelines(priced)
    aimed = first_line + next(index for index, line in enumerate(source) if "the aimed line" in line)
    before, added = added_by_strengthening(priced, lambda name, line: name.endswith("Controller") and line == aimed)
    assert [chosen.purpose for chosen in added] == [Purpose.MUTATION] * 2
    assert len(bodies(chosen.trial for chosen in added) - bodies(chosen.trial for chosen in before)) == 2
    assert all(chosen.trial.is_success and chosen.conditions for chosen in added)


def test_other_lines_get_none():
    assert added_by_strengthening(priced, lambda name, line: False)[1] == []


def test_a_case_with_a_result_that_a_test_already_shows_is_not_added():
    assert added_by_strengthening(constant, lambda name, line: True)[1] == []
