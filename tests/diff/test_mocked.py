"""Scripts that are found with mocks are played on a side that was not searched. The shop is played in Python."""

import functools

from autotest.diff.capture import mocked_scripts
from autotest.diff.player import Player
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


def played(handler):
    [route] = routes_of([recorded("shop").endpoint(LABEL)], [])[0]
    scripts = mocked_scripts(fake_runner("shop", LABEL, get), route, 0)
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
