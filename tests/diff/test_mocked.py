"""Scripts that are found with mocks are played on a side that was not searched. The shop is played in Python."""

import functools

import pytest

from autotest.diff.capture import mocked_scripts
from autotest.diff.player import Player
from autotest.diff.questions import other_questions
from autotest.diff.routes import routes_of
from tests.catalogs.recordings import recorded
from tests.search.fakes import JavaException, fake_runner

LABEL = "GET /orders/{id}"


def get(run, id: int, method="findById"):
    run.validate(id < 2**63, "id", "typeMismatch")
    order = run.mock(f"orderRepository.{method}", id)
    if run.branch(order is None):
        raise JavaException("com.example.shop.error.NotFoundException", status=404)
    return {"id": order["id"]}


def exists(run, id: int):
    return {"isKnown": run.branch(run.mock("orderRepository.existsByCustomer", "alice"))}


def finds(run, id: int, method="findByCustomer", argument="alice"):
    return {"isKnown": run.branch(run.mock(f"orderRepository.{method}", argument))}


def played(handler, base=get):
    [route] = routes_of([recorded("shop").endpoint(LABEL)], [])[0]
    scripts = mocked_scripts(fake_runner("shop", LABEL, base), route, 0)
    runner = fake_runner("shop", LABEL, handler)
    player = Player(lambda _: runner, None, lambda _: None, started=0)
    return [(script, player.play(script)) for script in scripts]


def test_a_look_up_finds_the_row_that_each_request_asks_for():
    found = {(script.message.shown.url, each.parts["body"]["id"]) for script, each in played(get) if each.is_success}
    assert len(found) > 1 and not [url for url, key in found if url != f"/orders/{key}"]


def test_a_result_of_another_form_is_not_compared_and_so_invents_no_change():
    before, after = ([each for _, each in played(side)] for side in (get, functools.partial(get, method="getById")))

    assert not any(each.problem for each in before)
    assert {each.problem for each in after} == {
        "",
        "a mock's result has another form, so it cannot give the same answer",
    }
    assert all(new.problem or new.shown == old.shown for old, new in zip(before, after, strict=True))


def compared(base, head):
    return [(old, new) for (_, old), (_, new) in zip(played(base, base), played(head, base), strict=True)]


@pytest.mark.parametrize(("base", "head"), [(exists, finds), (finds, exists)])
def test_asking_for_a_row_and_asking_whether_there_is_one_get_the_same_answer(base, head):
    pairs = [(old, new) for old, new in compared(base, head) if old.is_success and not new.problem]

    assert {old.parts["body"]["isKnown"] for old, _ in pairs} == {True, False}
    assert all(old.shown == new.shown and not list(other_questions(old, new)) for old, new in pairs)


def test_another_query_in_another_form_is_not_compared():
    pairs = compared(exists, functools.partial(finds, method="findById", argument=7))

    assert {bool(new.problem) for old, new in pairs if old.is_success} == {True}


@pytest.mark.parametrize("change", [{"argument": "bob"}, {"method": "findById"}])
def test_a_look_up_with_other_arguments_or_criteria_is_named(change):
    pairs = [pair for pair in compared(finds, functools.partial(finds, **change)) if not pair[1].problem]

    assert {name for pair in pairs for name in other_questions(*pair)} == {change.get("method", "findByCustomer")}
