"""What a recorded scenario asserts: the values that hold in every replay, and the shape of the others."""

import time
from pathlib import Path

import pytest

from autotest.jvm.protocol import Response
from autotest.model.expressions import integer
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.json_paths import lacking_member
from autotest.search.assertions.literals import LiteralWriter
from autotest.search.assertions.recording import record
from tests.search.fakes import Bean, JavaException, Refused, fake_runner, selected

OK = Check(CheckKind.STATUS, expected=integer(200))


def scenarios(handler, label="GET /products/{id}"):
    runner = fake_runner("shop", label, handler)
    literals = LiteralWriter(runner.context, lambda text: "hunter2" in text, Path("/home/me/shop"))
    return record(runner, selected(runner), literals)


def usual_checks(handler):
    """Those of the values, without the counts of members."""
    checks = scenarios(handler)[0].steps[-1].checks
    return tuple(check for check in checks if check.kind is not CheckKind.JSON_MEMBER_COUNT)


def zone(run):
    return run.environment.zone if run.environment else "UTC"


def test_stable_values_are_pinned():
    assert usual_checks(lambda run: {"name": "Maple", "tags": [3]}) == (
        OK,
        Check(CheckKind.JSON, ("$.name",), "Maple"),
        Check(CheckKind.JSON_SIZE, ("$.tags",), integer(1)),
        Check(CheckKind.JSON, ("$.tags[0]",), integer(3)),
    )


def test_values_that_change_between_replays_are_checked_by_shape():
    def handler(run):
        return {"zone": zone(run), "length": len(zone(run)), "isUtc": zone(run) == "UTC", zone(run): 1}

    assert usual_checks(handler) == (
        OK,
        Check(CheckKind.JSON_IS_STRING, ("$.zone",)),
        Check(CheckKind.JSON_IS_NUMBER, ("$.length",)),
        Check(CheckKind.JSON_IS_BOOLEAN, ("$.isUtc",)),
    )


@pytest.mark.parametrize(
    "text",
    ["my hunter2", "/home/me/shop/a.txt", "Product@1b6d3586", time.strftime("%Y-%m-%d"), str(int(time.time()))],
    ids=["secret", "local path", "identity hash", "today", "now"],
)
def test_a_secret_or_a_value_of_this_run_is_never_spelled_out(text):
    assert usual_checks(lambda run: {"note": text}) == (OK, Check(CheckKind.JSON_IS_STRING, ("$.note",)))


def test_a_changing_redirect_becomes_a_pattern():
    checks = usual_checks(lambda run: Response(302, redirect=f"/products/{len(zone(run))}/edit"))
    assert checks[1:] == (Check(CheckKind.REDIRECT_PATTERN, expected="/products/*/edit"),)


def test_a_case_whose_outcome_changes_between_replays_gets_no_test():
    assert scenarios(lambda run: Response(404 if run.environment else 200, body="")) == []


def test_a_variation_asserts_only_what_differs_from_the_usual_case():
    def handler(run, id: int):
        if run.equals(id, 4217):
            return {"name": "Maple", "size": "large"}
        return {"name": "Maple", "size": "small", "colour": "red"}

    [variation] = [each for each in scenarios(handler) if [c.wording for c in each.conditions] == ["id is 4217"]]
    assert variation.steps[-1].checks == (
        OK,
        Check(CheckKind.JSON, ("$.size",), "large"),
        Check(CheckKind.JSON_ABSENT, ("$.colour",)),
        Check(CheckKind.JSON_MEMBER_COUNT, ("$",), integer(2)),
    )


def test_an_empty_object_lacks_its_members_and_is_itself_there():
    assert lacking_member({"specs": {}}, "$.specs.name") == "$.specs.name"
    assert lacking_member({"id": 7}, "$.specs.name") == "$.specs"


def test_a_write_is_verified_and_so_is_its_absence_after_a_refusal():
    def handler(run, id: int):
        if run.equals(id, 4217):
            raise JavaException("com.example.shop.error.ConflictException", status=409)
        run.mock("productRepository.save", Bean("com.example.shop.product.Product", {"id": id}))

    times = {
        each.outcome.status: [(verified.call.method.name, verified.times) for verified in each.verifications]
        for each in scenarios(handler, "DELETE /products/{id}")
    }
    assert times == {200: [("save", 1)], 409: [("save", 0)]}


def test_the_scenario_without_a_csrf_token_says_so():
    def handler(run):
        if not run.request.has_csrf_token:
            raise Refused(403)

    found = scenarios(handler, "DELETE /products/{id}")
    assert [(each.outcome.status, each.lacks_csrf_token) for each in found] == [(200, False), (403, True)]


def test_the_usual_case_counts_the_members_of_each_object():
    checks = (
        scenarios(lambda run: {"note": None, "lines": [{"sku": "A", "count": 2, "gift": True}]})[0].steps[-1].checks
    )
    counts = {check.subject[0]: check.expected for check in checks if check.kind is CheckKind.JSON_MEMBER_COUNT}
    assert counts == {"$": integer(2), "$.lines[0]": integer(3)}


def test_a_look_up_finds_the_row_that_it_asks_for():
    def handler(run, id: int):
        product = run.mock("productRepository.findById", id)
        return {"isSpecial": run.equals(id, 4217), "id": product and product["id"]}

    [variation] = [each for each in scenarios(handler) if each.summary == "id is 4217"]
    assert Check(CheckKind.JSON, ("$.id",), integer(4217)) in variation.steps[-1].checks


def test_a_later_refusal_repeats_only_the_message():
    def handler(run, id: int):
        if run.equals(id, 4217) or run.equals(id, 4300):
            return Response(409, body=f'{{"title": "Conflict", "detail": "No {id}"}}', body_length=1)
        return None

    refusals = [each.steps[-1].checks[1:] for each in scenarios(handler) if each.outcome.status == 409]
    assert [[check.subject[0] for check in checks] for checks in refusals] == [["$.title", "$.detail"], ["$.detail"]]
