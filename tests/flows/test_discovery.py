"""How callers, rows and states are found, and how chains run."""

import pytest

from autotest.search.core.case import Carried, Case
from autotest.search.flows.set_ups import WHO, Find, Send, Update, with_rows
from tests.flows.played_rentals import PLAYED, discovered, endpoint_of


@pytest.fixture(scope="module")
def played():
    return discovered()


@pytest.fixture
def world(played):
    return played[0].world


def names_of(set_ups):
    return [each.name for each in set_ups]


def test_every_endpoint_succeeds_after_some_chain(world):
    assert {each.label for each in world.succeeding} == set(PLAYED)


def test_there_are_two_ordinary_callers_and_one_for_the_other_role(world):
    assert [(each.name, each.person.role) for each in world.people] == [
        ("alice", "CUSTOMER"),
        ("bob", "CUSTOMER"),
        ("staffUser", "STAFF"),
    ]


def test_a_role_that_no_endpoint_grants_is_set_between_registering_and_signing_in(world):
    assert [type(each) for each in world["staffUser"].actions] == [Send, Update, Send]


def test_a_state_is_reached_through_the_states_before_it(played, world):
    hand_out = world.usual[endpoint_of(played[0], "POST /api/rentals/{id}/hand-out")]
    chain = names_of(each.set_up for each in world.chain_of(hand_out))
    assert chain == ["alice", "staffUser", "equipment", "rental", "paidRental"]
    assert set(names_of(world.states["rentals"])) == {"paidRental", "cancelledRental", "handedOutRental"}


def test_rows_are_made_before_any_changes_its_state(world):
    case = with_rows(Case(), world["retiredEquipment"], world["rental"])
    assert names_of(each.set_up for each in world.chain_of(case))[-2:] == ["rental", "retiredEquipment"]


def test_a_table_that_an_endpoint_fills_gets_no_inserted_rows(world):
    assert world.rows["payments"][0].actions == (Find("payments", "rental_id", Carried("paidRental")),)


def test_a_row_knows_its_owner(world):
    assert [(each.name, each.owner) for each in world.rows["rentals"] if each.owner != "alice"] == [
        ("bobsRental", "bob")
    ]


def test_the_rows_of_a_table_sort_differently_by_text_and_by_number(world):
    rows = [each.row for each in world.rows["equipment"]]
    by_name = sorted(rows, key=lambda row: row["name"])
    by_rate = sorted(rows, key=lambda row: float(row["daily_rate"]))
    orders = [rows, rows[::-1], by_name, by_name[::-1], by_rate, by_rate[::-1]]
    assert len({str(order) for order in orders}) == 6


def test_a_chain_runs_once_and_again_only_after_its_jvm_is_lost():
    flows, application = discovered()
    endpoint = endpoint_of(flows, "GET /api/rentals/{id}")
    runner = flows.runner(endpoint).around(flows.world.usual[endpoint])
    application.requests.clear()
    assert runner.run(Case()).is_success
    assert application.requests == [endpoint.label]
    application.lose_jvm()
    assert runner.run(Case()).is_success
    assert "POST /api/rentals" in application.requests


def test_a_case_whose_chain_fails_cannot_become_a_test(played, world):
    runner = played[0].runner(endpoint_of(played[0], "GET /api/rentals"))
    trial = runner.run(with_rows(Case({WHO: Carried("alice")}), world["cancelledRental"], world["handedOutRental"]))
    assert not trial.is_usable
