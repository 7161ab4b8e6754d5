"""What counts as a change between two outcomes, and what is only another run."""

import dataclasses
import functools

import pytest

from autotest.diff.comparison import Comparer
from autotest.diff.differences import noise_between, with_loose_order
from autotest.diff.outcomes import Keys, Outcome
from autotest.diff.scripts import Message, Script
from autotest.model.endpoint import Endpoint
from autotest.search.inputs.request import Request

SCRIPT = Script(Message(Endpoint("GET", "/orders", "", "", ".", "", 0), Request("GET", "/orders")))
COMPARER = Comparer({"orders": {"id", "total"}}, shared_calls={"charge", "refund"})
NOON = 1_900_000_000  # 2030-03-17T17:46:40Z
HOUR = 3600


def outcome(body=None, status=200, at=NOON, again=None, **others):
    """`again` has the parts that a second run gives."""
    parts = {"body": body, **{name: others.pop(name) for name in ("stored", "calls", "headers") if name in others}}
    first = Outcome(status=status, is_success=status < 300, parts=parts, period=(at - 20, at), **others)
    second = dataclasses.replace(first, parts=parts | (again or {}))
    return dataclasses.replace(first, noise=noise_between(first, second))


def symptoms(before, after, script=SCRIPT):
    return [(each.kind, each.detail) for found in COMPARER.compare(script, before, after) for each in found.symptoms]


@pytest.mark.parametrize(
    ("before", "after", "kind", "detail"),
    [
        ({"a": 1}, {"a": 1, "hash": "x"}, "field-added", '$.hash is new: "x"'),
        ([{"a": 1, "b": 2}], [{"a": 1}], "field-removed", "$[*].b is gone; it was 2"),
        ({"a": 1}, {"a": "1"}, "value-changed", '$.a was 1 and is "1"'),
        ({"a": 1}, {"a": True}, "value-changed", "$.a was 1 and is true"),
        ({"a": [1]}, {"a": [1, 2]}, "items-added", "$.a had 1 item and has 2"),
        ([{"a": 1}, {"a": 2}], [{"a": 2}, {"a": 1}], "order-changed", "the body is in another order"),
        ("opens at 09:00", "opens at 10:00", "value-changed", 'the body was "opens at 09:00" and is "opens at 10:00"'),
    ],
)
def test_a_change_of_the_body_is_named(before, after, kind, detail):
    assert symptoms(outcome(before), outcome(after)) == [(kind, detail)]


@pytest.mark.parametrize(
    ("before", "after", "tests_access", "kind"),
    [
        (403, 200, False, "access-widened"),
        (401, 409, False, "access-widened"),
        (404, 200, True, "access-widened"),
        (404, 200, False, "status-changed"),
        (200, 403, False, "access-narrowed"),
        (401, 403, True, "status-changed"),
        (403, 404, True, "status-changed"),
        (404, 403, True, "status-changed"),
        (403, 404, False, "access-widened"),
        (403, 500, True, "status-changed"),
        (400, 201, False, "validation-loosened"),
        (201, 400, False, "validation-tightened"),
        (402, 400, False, "status-changed"),
        (400, 409, False, "status-changed"),
        (201, 200, False, "status-changed"),
    ],
)
def test_a_new_status_is_one_symptom_whatever_the_bodies(before, after, tests_access, kind):
    script = dataclasses.replace(SCRIPT, tests_access=tests_access)
    found = symptoms(outcome({"a": 1}, before), outcome({"b": 2}, after), script)
    assert found == [(kind, f"{before} became {after}")]


def test_a_refusal_inside_an_envelope_counts():
    found = symptoms(dataclasses.replace(outcome(code=403), is_success=False), outcome(code=200))
    assert found == [("access-widened", "200 with code 403 became 200 with code 200")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("2030-03-17T17:46:39.123Z", "2030-03-17T20:46:35.9Z"),
        ("valid until 18:46", "valid until 21:46"),
        ("23:46:39", "02:46:38"),
        (NOON * 1000, (NOON + 3 * HOUR) * 1000 - 700),
        ("2019-06-20 08:15:00", "2019-06-20 08:15:00"),
        ("/files/0f8fad5b-d9cb-469f-a165-70867728950e", "/files/7c9e6679-7425-40de-944b-e07fc1f90ae7"),
        ("Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.abc", "Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIyIn0.xyz"),
    ],
)
def test_times_ids_and_tokens_of_a_run_three_hours_later_are_no_change(before, after):
    assert not symptoms(outcome({"a": before}), outcome({"a": after}, at=NOON + 3 * HOUR))


@pytest.mark.parametrize("opening", ["Required request body is missing: ", "Validation failed for argument [0] in "])
def test_a_handlers_name_in_springs_message_is_no_change(opening):
    def refusal(signature, reason="blank"):
        return outcome({"message": f"{opening}public {signature}: {reason}"}, 400)

    before = refusal("java.util.Map<java.lang.String, ?> a.Orders.add(a.Order,int) throws java.io.IOException")
    assert not symptoms(before, refusal("void a.Purchases.create(a.Purchase)"))
    assert symptoms(before, refusal("void a.Purchases.create(a.Purchase)", "too long"))


def test_a_time_that_lies_further_ahead_is_a_change():
    assert symptoms(outcome({"expires": "2030-03-17T18:46:40Z"}), outcome({"expires": "2030-03-18T17:46:40Z"}))


def test_what_varies_between_two_runs_is_left_out_but_its_neighbours_are_not():
    before = outcome([{"code": "A7", "n": 1}], again={"body": [{"code": "Q2", "n": 1}]})
    assert not symptoms(before, outcome([{"code": "Z9", "n": 1}]))
    assert symptoms(before, outcome([{"code": "Z9", "n": 2}])) == [("value-changed", "$[*].n was 1 and is 2")]


def test_an_order_that_varies_is_left_out_but_the_items_are_not():
    before = outcome(["a", "b"], again={"body": ["b", "a"]})
    assert not symptoms(before, outcome(["b", "a"]))
    assert symptoms(before, outcome(["b", "c"]))


def page(*runs):
    """The later runs are on shuffled rows."""
    first, *shuffled = (outcome({"content": [{"name": name} for name in names]}) for names in runs)
    return functools.reduce(with_loose_order, shuffled, first)


def test_a_page_that_the_database_cuts_between_equal_rows_is_no_change():
    assert not symptoms(page("ab", "ac"), page("ac", "ab"))


def test_rows_that_sort_alike_may_swap_but_the_others_keep_their_places():
    assert not symptoms(page("abc", "acb"), page("acb", "abc"))
    assert [kind for kind, _ in symptoms(page("abc", "acb"), page("cba", "bca"))] == ["order-changed"]
    assert [kind for kind, _ in symptoms(page("ab", "ac"), page("ba", "ca"))] == ["order-changed"]


def test_an_unsorted_list_inside_the_items_does_not_free_their_order():
    def owners(*names):
        first, shuffled = (outcome([{"name": name, "pets": list(pets)} for name in names]) for pets in ("xy", "yx"))
        return with_loose_order(first, shuffled)

    assert [kind for kind, _ in symptoms(owners("a", "b"), owners("b", "a"))] == ["order-changed"]


@pytest.mark.parametrize(
    ("before", "after"),
    [(("ab", "ab"), ("ac", "ab")), (("ab", "ac"), ("aB", "aC")), (("ab", "ac"), ("ac", "ad"))],
    ids=["the sort is dropped", "a value changes", "a row is filtered out"],
)
def test_a_page_that_the_database_cuts_still_shows_a_change(before, after):
    assert [kind for kind, _ in symptoms(page(*before), page(*after))] == ["value-changed"]


def test_violations_may_come_in_any_order():
    violations = ("name NotBlank", "size Min")
    one, other = (outcome(each, 400, violations=violations) for each in (["name", "size"], ["size", "name"]))
    assert not symptoms(one, other)


def test_a_salted_hash_that_turns_into_plain_text_is_a_change():
    def stored(text):
        return {"orders": {"inserted": [{"total": text}]}}

    before = outcome(stored=stored("$2a$10$" + "a" * 53), again={"stored": stored("$2a$10$" + "b" * 53)})
    assert not symptoms(before, outcome(stored=stored("$2a$10$" + "c" * 53)))
    assert [kind for kind, _ in symptoms(before, outcome(stored=stored("secret")))] == ["stored-changed"]


def test_stored_values_count_and_renamed_columns_do_not():
    before = outcome(stored={"orders": {"inserted": [{"total": "5", "note": "x"}]}})
    assert not symptoms(before, outcome(stored={"orders": {"inserted": [{"total": "5", "remark": "x"}]}}))
    found = symptoms(before, outcome(stored={"orders": {"inserted": [{"total": "6"}]}}))
    assert found == [("stored-changed", 'the stored orders.total was "5" and is "6"')]
    assert [kind for kind, _ in symptoms(before, outcome(stored={}))] == ["stored-changed"]


@pytest.mark.parametrize(
    ("calls", "is_change"),
    [
        ({"charge": [["5", "card"]]}, False),
        ({"charge": [[{"amount": "5", "token": "card"}]]}, False),
        ({"charge": [["card", "5"]]}, True),
        ({"charge": [["6", "card"]]}, True),
        ({"charge": [["5", "card"]] * 2}, True),
        ({"refund": [["5", "card"]]}, True),
        ({}, True),
    ],
)
def test_outbound_calls_are_compared_by_what_they_send(calls, is_change):
    assert bool(symptoms(outcome(calls={"charge": [["5", "card"]]}), outcome(calls=calls))) == is_change


def test_a_renamed_client_method_and_the_answer_made_up_from_its_name_are_no_change():
    before = outcome({"ref": "send"}, calls={"send": [["5"]]}, made_up=frozenset({"send"}))
    assert not symptoms(before, outcome({"ref": "post"}, calls={"post": [["5"]]}, made_up=frozenset({"post"})))
    assert symptoms(before, outcome({"ref": "post"}, calls={"post": [["6"]]}, made_up=frozenset({"post"})))


def test_generated_keys_get_their_names_wherever_they_stand():
    keys = Keys({"100001": "<orderId>", "7": "<itemId>"})
    body = {"id": 100001, "ref": "100001", "url": "/orders/100001.", "100001": 7, "itemId": 7, "n": 1100001}
    assert keys.in_json(body) == {
        "id": "<orderId>",
        "ref": '"<orderId>"',
        "url": "/orders/<orderId>.",
        "<orderId>": 7,
        "itemId": "<itemId>",
        "n": 1100001,
    }
