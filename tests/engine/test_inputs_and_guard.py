import re
import socket

import pytest

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def folder(golden_audit):
    return golden_audit("inputs").surroundings.folder


@pytest.fixture(scope="module")
def inputs(golden_audit):
    return golden_audit("inputs").audit


@pytest.fixture(scope="module")
def listener(golden_audit):
    return golden_audit("inputs").surroundings.listener


def test_every_written_test_passes(inputs):
    inputs.assert_all_tests_passed()


@pytest.mark.parametrize("prefix", ["/json", "/web", "/branches", "/supply", "/account", "/licences"])
def test_every_endpoint_is_tested(inputs, prefix):
    assert inputs.not_tested(prefix) == {}


ANSWERS = {
    "POST /json/payments": ["card ending in", "transfer", "answers 400"],
    "POST /json/batches": ["iban", "accepted"],
    "POST /json/bookings": ["guest_email", "RM-", "nights"],
    "POST /json/untyped": ["nickname", "answers 400"],
    "GET /web/pages": ["sorted", "natural"],
    "GET /web/shelves/{shelf}": ["aisle"],
    "GET /web/opening": ['"closed"', '"open"'],
    "GET /web/later": ["Hello, "],
    "POST /web/guests": ['"Visit number 1"'],
    "GET /web/guests": ['"Guests: [Ada], latest nobody"'],
    "GET /web/export": ["shelves.csv"],
    "GET /branches/numbers": ["narrow window", "magic number", "on the line", "nothing special"],
    "GET /branches/texts": ["european invoice", "other invoice", "batch code", "a spice", "a metal", "unknown"],
    "GET /supply/stock/{sku}": ["running low", "plenty", "answers 404"],
    "GET /supply/offers/{id}": ['"buy"', '"wait"'],
    "GET /supply/parcels/{id}": ['"delivered"', "on its way"],
    "POST /supply/manual": ["first edition"],
    "POST /supply/orders": ["by freight", "by post"],
    "POST /supply/orders/clear": ["delete from stock"],
    "GET /account/invoices": ["Invoice for"],
    "POST /licences/activate": ["site licence", "team licence"],
    "POST /licences/seats": ["getEdition", "seat kept", "new seat"],
    "GET /licences/holder": ["Licensed to", "Tenants.current()"],
}


@pytest.mark.parametrize("label", ANSWERS)
def test_each_answer_is_reached(inputs, label):
    assert inputs.missing_from(label, *ANSWERS[label]) == []


def test_only_the_method_that_no_request_gets_through_is_stubbed(inputs):
    methods = inputs.methods("POST /licences/activate")
    refused = next(text for text in methods.values() if "isForbidden" in text)

    assert "doNothing().when(licenceService).checkKey(" in methods["activate_returnsOk"]
    assert "licenceService" not in refused + inputs.source("GET /licences/price")
    assert inputs.endpoints["POST /licences/activate"]["context"] == "explicit-stubbed"
    assert inputs.endpoints["GET /licences/price"]["context"] == "explicit"


def test_state_is_put_back_without_a_new_context(inputs):
    source = next(text for file, text in inputs.files.items() if "GuestBook" in file)

    assert 'restorerOf(guestBookController, "latest")' in source and "DirtiesContext" not in source


def test_a_static_collection_that_a_request_drops_is_put_back(inputs):
    assert '"Dropped 1"' in inputs.source("DELETE /web/guests/unread")


def test_a_counter_that_a_request_replaces_is_put_back(inputs):
    assert inputs.source("DELETE /web/guests/likes").count('"3 likes dropped by') == 2


def test_a_header_is_sent_without_the_spaces_that_a_server_trims(inputs):
    assert [each["message"] for each in inputs.report["findings"] if each["path"] == "/web/guests/likes"] == []


def test_clocks_and_random_ids_are_not_pinned(inputs):
    source = inputs.source("POST /json/receipts")

    assert "Thank you" in source
    assert not re.search(r"\d{4}-\d\d-\d\d|[0-9a-f]{8}-[0-9a-f]{4}", source)


def test_nothing_connects(inputs, listener):
    assert not listener.was_reached()

    socket.create_connection(("127.0.0.1", listener.port)).close()
    assert listener.was_reached()


def test_no_file_is_deleted_or_written_and_no_process_runs(inputs, folder):
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"precious.txt": "keep me"}


@pytest.mark.parametrize("hazard", ["socket", "quiet-socket", "delete", "write", "process", "exit"])
def test_a_stopped_case_becomes_no_test_and_says_why(inputs, hazard):
    endpoint = inputs.endpoints[f"POST /hazards/{hazard}"]

    assert (endpoint["outcome"], endpoint["tests"]) == ("blocked", 0)
    assert endpoint["reason"]["file"].endswith("HazardController.java")
    assert endpoint["reason"]["line"] and endpoint["reason"]["remedy"]


def test_a_hang_costs_one_case_and_is_the_only_finding(inputs):
    assert inputs.findings == [("hang", "GET /hazards/loop")]
    assert inputs.endpoints["GET /hazards/loop"]["outcome"] == "tested"
    assert "forever" not in inputs.source("GET /hazards/loop")
