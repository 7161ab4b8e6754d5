"""Which controllers' plans fit into one context."""

import dataclasses

import pytest

from autotest.model.java_types import JavaType, simple_name
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.plan import ContextAdjustments, Mock
from autotest.spring.contexts.sharing import at_the_commonest_level, leaves_others_alone, stands_in_for
from autotest.spring.contexts.strategy import strategy_for
from tests.catalogs.recordings import recorded

ORDERS, PRODUCTS = "com.example.shop.order.OrderController", "com.example.shop.product.ProductController"


def plan_for(*controllers, **adjustments):
    strategy = strategy_for(recorded("shop").module(), Depth.SERVICES)
    return strategy.plan(controllers, ContextAdjustments(**adjustments), None)


def test_several_controllers_stay_in_boots_slice_with_the_beans_of_all():
    shared = plan_for(ORDERS, PRODUCTS)

    assert shared.level is ContextLevel.SLICE
    assert {"OrderService", "ProductService"} <= set(map(simple_name, shared.beans))
    assert stands_in_for(shared, plan_for(ORDERS)) and stands_in_for(shared, plan_for(PRODUCTS))


def test_a_bean_that_was_left_out_keeps_away_only_the_controllers_that_run_it():
    shared = plan_for(ORDERS, PRODUCTS, left_out={"com.example.shop.order.Pricing"})

    assert not stands_in_for(shared, plan_for(ORDERS))
    assert stands_in_for(shared, plan_for(PRODUCTS))


@pytest.mark.parametrize("adjustments", [{"level": ContextLevel.UNFILTERED}, {"skips_interceptors": True}])
def test_no_controller_gives_up_a_part_of_the_web_layer_in_order_to_share(adjustments):
    assert not stands_in_for(plan_for(ORDERS, PRODUCTS, **adjustments), plan_for(PRODUCTS))


@pytest.mark.parametrize(
    "need",
    [
        {"profiles": ("admin",)},
        {"static_mocks": (Mock("files", JavaType("a.Files")),)},
        {"has_filters": False},
        {"runs_services": False},
    ],
)
def test_a_need_that_would_change_the_tests_of_others_is_not_shared(need):
    module, own = recorded("shop").module(), plan_for(ORDERS)

    assert leaves_others_alone(module, own, plan_for())
    assert not leaves_others_alone(module, dataclasses.replace(own, **need), plan_for())


def test_most_controllers_decide_the_level_unless_some_share_a_context_already():
    in_slice, listed = plan_for(ORDERS), plan_for(ORDERS, level=ContextLevel.EXPLICIT)
    plans = {"a": in_slice, "b": listed, "c": listed}

    assert at_the_commonest_level(plans, ()) == {"b", "c"}
    assert at_the_commonest_level(plans, ("a",)) == {"a"}
    assert at_the_commonest_level({"a": in_slice, "b": listed}, ()) == {"a"}
