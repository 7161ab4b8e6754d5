"""What later audits do with test classes that share one context."""

import shutil

import pytest

from tests.audit.commands import edit
from tests.engine.audits import audit
from tests.repair.refactorings import SOURCES, refactor

pytestmark = pytest.mark.jvm

ONE_ROUND = "--max-iterations=1"
TESTS = "src/test/java/com/example/shop"
BASE = f"{TESTS}/generated/WebTestBase.java"
ORDERS = f"{TESTS}/order/generated/OrderControllerGeneratedTest.java"
PRODUCTS = f"{TESTS}/product/generated/ProductControllerGeneratedTest.java"


@pytest.fixture
def first(golden_audit):
    return golden_audit("shop").audit


@pytest.fixture
def project(first, tmp_path):
    return shutil.copytree(first.project, tmp_path / "shop", ignore=shutil.ignore_patterns(".autotest", "report"))


def test_the_build_starts_spring_once(first):
    log = (first.project / "src/test/report/maven-iteration-1.log").read_text()

    assert all("extends WebTestBase" in first.files[file] for file in (ORDERS, PRODUCTS))
    assert log.count(":: Spring Boot ::") == 1


def test_a_repair_follows_refactorings_into_the_base_class(project):
    refactor(project)

    done = audit(project, "--repair", ONE_ROUND)

    done.assert_all_tests_passed()
    assert "Coupons.class" in done.files[BASE] and "protected Catalogue catalogue;" in done.files[BASE]
    assert "ProductRepository" not in done.files[BASE] and "OrderController" not in done.files[BASE]
    assert (done.report["changed_behaviour"], done.report["warnings"]) == ([], [])


@pytest.mark.slow
def test_the_base_class_follows_a_controller_that_has_its_own_context_and_one_that_is_gone(project):
    (project / ORDERS).unlink()
    (project / "autotest.toml").write_text("share_context = false\n")
    own = audit(project, ONE_ROUND)
    assert "WebTestBase" not in own.files[ORDERS] and "extends WebTestBase" in own.files[PRODUCTS]

    (project / SOURCES / "order/Coupons.java").write_text(
        "package com.example.shop.order;\n\n@org.springframework.stereotype.Component\npublic class Coupons {}\n"
    )
    field = "private final Pricing pricing;"
    autowired = "@org.springframework.beans.factory.annotation.Autowired Coupons coupons;"
    edit(project / SOURCES / "order/OrderService.java", field, f"{field}\n    {autowired}")
    grown = audit(project, ONE_ROUND)
    grown.assert_all_tests_passed()
    assert "Coupons" in grown.files[BASE] and grown.files[PRODUCTS] == own.files[PRODUCTS]

    (project / ORDERS).unlink()
    (project / SOURCES / "order/OrderController.java").unlink()
    shrunk = audit(project, ONE_ROUND)
    shrunk.assert_all_tests_passed()
    assert "OrderController" not in shrunk.files[BASE]


@pytest.mark.slow
def test_a_run_at_another_depth_for_one_endpoint_leaves_the_others_context_alone(first, project):
    (project / ORDERS).unlink()

    done = audit(project, "--api=GET /orders", "--depth=controller", ONE_ROUND)

    done.assert_all_tests_passed()
    assert done.files[BASE] == first.files[BASE] and "WebTestBase" not in done.files[ORDERS]


@pytest.mark.slow
def test_an_excluded_controller_stays_in_the_base_class_and_a_deleted_ones_tests_are_named(first, project):
    (project / "autotest.toml").write_text('exclude = ["/orders*"]\n')
    assert audit(project, ONE_ROUND).files[BASE] == first.files[BASE]

    (project / SOURCES / "order/OrderController.java").unlink()
    warnings = audit(project, ONE_ROUND).report["warnings"]
    assert any("The controller of OrderControllerGeneratedTest is gone" in each for each in warnings)
