"""The context levels below the slice, the controller depth and the mutation round, in a real JVM."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm
SURCHARGE = "GET /partners/surcharge"


@pytest.fixture(scope="module")
def contexts(golden_audit):
    return golden_audit("contexts").audit


def test_each_controller_gets_the_highest_level_that_works(contexts):
    contexts.assert_all_tests_passed()
    assert contexts.not_tested() == {}
    assert {label: endpoint["context"] for label, endpoint in contexts.endpoints.items()} == {
        "POST /accounts/sign-in": "slice",
        "POST /accounts/welcome": "slice",
        SURCHARGE: "unfiltered",
        "GET /back-office/currency": "minimal",
        "GET /licence/holder": "isolated",
    }


def test_services_are_real_down_to_the_minimal_level(contexts):
    assert contexts.missing_from("GET /back-office/currency", 'string("EUR")', "when(") == ["when("]
    assert contexts.missing_from("GET /licence/holder", "when(licenceService.holder())") == []


def test_a_stored_hash_passes_a_real_bcrypt_check(contexts):
    assert contexts.missing_from("POST /accounts/sign-in", '"$2a$04$', "isOk()", "isUnauthorized()") == []
    assert "$2a$04$" in contexts.methods("POST /accounts/sign-in")["signIn_whenPasswordIsWrong_returnsUnauthorized"]


def test_a_crash_in_an_async_method_is_no_finding(contexts):
    assert contexts.findings == []


def test_the_controller_depth_mocks_the_services(golden_audit):
    shop = golden_audit("shop-controllers").audit

    shop.assert_all_tests_passed()
    assert shop.not_tested() == {}
    assert shop.missing_from("POST /orders", "when(orderService.place(", "verify(orderService).place(") == []
    generated = [text for file, text in shop.files.items() if "/generated/" in file]
    assert [text for text in generated if "Repository" in text] == []


def test_the_mutation_round_adds_a_test_that_kills_the_survivors(contexts, copy_project):
    assert contexts.source(SURCHARGE).count("andExpect(content()") == 1
    assert 'content().string("0")' in contexts.source(SURCHARGE)  # which holds at any rate per gram

    done = audit(copy_project("tests/fixtures/contexts"), f"--api={SURCHARGE}", "--mutation", "--max-iterations=2")

    done.assert_all_tests_passed()
    assert done.methods(SURCHARGE).keys() > contexts.methods(SURCHARGE).keys()
    assert done.report["mutation"]["killed"] == done.report["mutation"]["total"] > 0
