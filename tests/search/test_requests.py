"""The requests that cases make, for endpoints of the recorded projects."""

import json

import pytest

from autotest.search.core.case import Case, Shape
from tests.search.fakes import fake_runner


def model_of(project, label):
    return fake_runner(project, label, lambda run: None).request


def changed(model, *changes):
    case = Case()
    for label, value in changes:
        slot = next(slot for slot in model.slots(case) if slot.label == label)
        case = case.changed(slot, value)
    return model.build(case).as_http()


@pytest.mark.parametrize(
    ("project", "label", "url", "body"),
    [
        ("shop", "GET /orders/{id}/instalments", "/orders/776/instalments?months=2", None),
        ("shop", "POST /products", "/products", {"sku": "AAA-1111", "name": "Maple", "price": 25.5}),
        ("inputs", "POST /web/guests", "/web/guests?name=Maple", None),
        ("inputs", "GET /web/opening", "/web/opening?day=2020%2F01%2F15", None),
        ("inputs", "POST /json/untyped", "/json/untyped", {"nickname": "Alice"}),
        ("inputs", "POST /json/payments", "/json/payments", {"kind": "card", "number": "1111-1111-1111-1111"}),
    ],
)
def test_the_valid_request_has_what_the_endpoint_asks_for(project, label, url, body):
    request = changed(model_of(project, label))

    assert request.url == url
    assert json.loads(request.body or "null") == body


def test_json_follows_the_names_and_date_patterns_that_a_class_declares():
    body = json.loads(changed(model_of("inputs", "POST /json/bookings")).body)

    assert body["first_night"] == "15.01.2020"


def test_a_case_changes_only_what_it_names():
    request = changed(model_of("shop", "POST /orders"), ("quantity", 9), ("coupon", Shape.ABSENT))

    assert json.loads(request.body) == {"productId": 501, "quantity": 9}


def test_a_body_can_be_malformed_or_missing():
    model = model_of("shop", "POST /orders")

    assert changed(model, ("the body", Shape.MALFORMED)).body == "{"
    assert changed(model, ("the body", Shape.ABSENT)).body is None


def test_a_path_variable_is_never_left_out_or_blank():
    (shelf,) = (slot for slot in model_of("inputs", "GET /web/shelves/{shelf}").slots(Case()) if slot.label == "shelf")
    values = [option.value for option in shelf.options]

    assert values
    assert not {Shape.ABSENT, "", " "} & set(values)


def test_a_constraint_gives_an_option_that_breaks_it():
    (sku,) = (slot for slot in model_of("shop", "POST /products").slots(Case()) if slot.label == "sku")

    assert [option.value for option in sku.options if option.violates == "Pattern"] == ["AAA-111!"]
