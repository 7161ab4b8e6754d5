import re

import pytest

from tests.audit.commands import PRICING, REPORT, snapshot
from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def untouched(copy_project):
    return snapshot(copy_project("samples/demo-springboot"))


@pytest.fixture(scope="module")
def shop(golden_audit):
    return golden_audit("shop").audit


def test_every_endpoint_is_tested(shop):
    shop.assert_all_tests_passed()
    assert (shop.report["status"], len(shop.endpoints), shop.not_tested()) == ("PASSED", 11, {})


def test_the_services_rules_are_covered(shop):
    lines, branches = (shop.report["coverage"]["reachable"][name] for name in ("lines", "branches"))

    assert lines["covered"] >= 0.85 * lines["total"] > 0
    assert branches["covered"] >= 0.70 * branches["total"] > 0


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("POST /orders/{id}/cancel", ["has already shipped", "belongs to another customer", "does not exist"]),
        ("POST /orders/{id}/cancel", ["never()", "CANCELLED"]),
        ("POST /orders", ["WELCOME10", "first order only", "Invalid quantity", "Invalid productId"]),
        ("POST /orders/{id}/ship", ["answers 401", "answers 403", "ADMIN"]),
        ("POST /products", ["answers 201", "is taken", "Invalid sku", "Invalid name", "Invalid price"]),
    ],
)
def test_each_rule_has_a_test(shop, label, expected):
    assert shop.missing_from(label, *expected) == []


def test_its_one_bug_is_found_and_not_pinned(shop):
    assert shop.findings == [("server-error", "GET /orders/{id}/instalments")]
    (finding,) = shop.report["findings"]
    assert finding["file"] == PRICING and finding["request"]["url"].endswith("months=0")
    assert not any("ArithmeticException" in text for text in shop.files.values())


def test_no_test_has_a_numbered_or_fully_qualified_name(shop):
    methods = [method for label in shop.endpoints for method in shop.methods(label).items()]
    names = {name for name, _ in methods}

    assert sum(text.count("Arguments.of(") or 1 for _, text in methods) == shop.report["tests"]["run"]
    assert [name for name in names if re.search(r"_\d+$", name) or name.rstrip("0123456789") in names - {name}] == []
    assert [name for name, text in methods if re.search(r"\b(com|org|java)\.[a-z]+\.", text)] == []


def test_nothing_of_the_users_changes(shop, untouched):
    now = snapshot(shop.project)

    assert {name: now.get(name) for name in untouched} == untouched
    assert [name for name in now.keys() - untouched.keys() if not name.startswith((REPORT, "src/test/java/"))] == []


def test_a_second_search_changes_no_test(shop):
    assert audit(shop.project, "--no-cache").files == shop.files
