"""The names of generated tests, and what is read back from them."""

import pytest

from autotest.render.junit import names
from autotest.render.junit.stored_names import endpoint_of, names_a_success
from autotest.render.merge.merging import ListedTest
from autotest.search.assertions.scenario import ScenarioOutcome
from tests.render.scenarios import endpoint, scenario


@pytest.mark.parametrize(
    ("outcome", "name", "phrase"),
    [
        (ScenarioOutcome(True, 201), "returnsCreated", "answers 201"),
        (ScenarioOutcome(False, 418), "returns418", "answers 418"),
        (ScenarioOutcome(False, 200), "isRefused", "answers 200"),
        (ScenarioOutcome(False, 200, error_code="-1"), "failsWithCodeMinus1", "fails with code -1"),
        (ScenarioOutcome(False, 200, has_failure_flag=True), "fails", "reports a failure"),
        (ScenarioOutcome(True, 302, is_redirect=True), "redirects", "redirects"),
        (ScenarioOutcome(False, 302, is_redirect=True), "isRedirected", "redirects"),
        (ScenarioOutcome(True, 200, view="orders/detail"), "showsDetail", "shows orders/detail"),
        (ScenarioOutcome(False, 200, view="form", has_field_errors=True), "isRejected", "rejects the form"),
        (ScenarioOutcome(False, 0, exception="StockException"), "isRefusedWithStock", "is refused with StockException"),
    ],
)
def test_a_name_tells_the_outcome_and_reads_back_as_it(outcome, name, phrase):
    assert names.test_name("get", scenario(outcome=outcome), ()) == f"get_{name}"
    assert names.display_name(scenario(outcome=outcome)) == f"GET /orders/{{id}} {phrase}"
    assert names_a_success(f"get_{name}") == outcome.is_success


@pytest.mark.parametrize(
    ("wording", "words"),
    [
        ("the order's total is -1.5", "OrderTotalIsMinus1Point5"),
        ("the menu's menuId is 2.0", "MenuIdIs2"),
        ('operator is "+"', "OperatorIsPlus"),
        ('operator is "%"', "OperatorIsOther"),
        ("the CSRF token is missing", "CsrfTokenIsMissing"),
    ],
)
def test_a_condition_becomes_part_of_the_name(wording, words):
    assert names.test_name("get", scenario(conditions=[wording]), ()) == f"get_when{words}_returnsOk"


def test_a_name_grows_only_while_it_is_taken():
    taken = []
    while name := names.test_name("get", scenario(conditions="abcd"), taken):
        taken.append(name)
    full = "get_whenAAndBAndCAndD_returnsOk"
    assert taken[:3] == ["get_whenAAndBAndC_returnsOk", full, f"{full}_anotherWay"]


def test_handlers_of_one_name_get_different_stems():
    endpoints = [endpoint(), endpoint(path="/orders/latest"), endpoint("POST")]
    assert [names.method_stem(each, endpoints) for each in endpoints] == [
        "getViaGetById",
        "getViaGetAtLatest",
        "getViaPost",
    ]


def test_a_stored_test_belongs_to_the_endpoint_of_its_label_and_then_of_its_stem():
    stems = {endpoint(): "get", endpoint(method="export", params=("csv",)): "export"}

    def handler_of(name, display_name):
        test = ListedTest(name, display_name, 1, 1, is_edited=False, is_generated=True, is_template=False)
        found = endpoint_of(test, list(stems), stems)
        return found and found.method

    assert handler_of("export_returnsOk", "GET /orders/{id} answers 200") == "export"
    assert handler_of("renamed", "GET /orders/{id} answers 200") == "get"
    assert handler_of("get_returnsOk", "GET /orders/{id}/lines answers 200") is None
