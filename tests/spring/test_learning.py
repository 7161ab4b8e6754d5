"""What each kind of failed start changes in the next attempt."""

import pytest

from autotest.jvm.thrown import Frame, Thrown
from autotest.model.java_types import JavaType
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from tests.catalogs.recordings import recorded

CONTROLLER = "com.example.shop.order.OrderController"
PRICING = "com.example.shop.order.Pricing"
SECURITY = "com.example.shop.SecurityConfig"
LOWER = {"level": ContextLevel.EXPLICIT}


def learn(adjustments, message, thrown_in=None):
    strategy = strategy_for(recorded("shop").module(), Depth.SERVICES)
    frames = (Frame(thrown_in, "<init>", 1),) if thrown_in else ()
    causes = (Thrown(("java.lang.IllegalStateException",), message, frames),)
    return strategy.learn_from_failed_start(strategy.plan([CONTROLLER], adjustments, None), adjustments, causes)


def missing(name):
    return f"No qualifying bean of type '{name}' available"


@pytest.mark.parametrize(
    ("message", "thrown_in", "change"),
    [
        (missing("java.time.Clock"), None, {"mocks": {JavaType("java.time.Clock"): ""}}),
        (missing("java.time.Clock") + ' @Qualifier("utc")', None, {"mocks": {JavaType("java.time.Clock"): "utc"}}),
        (missing("java.time.Clock") + ": expected single matching bean", None, LOWER),
        (missing("com.example.Absent"), None, LOWER),
        (missing("com.example.shop.error.ProblemAdvice"), None, LOWER),
        ("No bean named 'pricing' available", None, LOWER),
        ("Could not resolve placeholder 'pay.url'", None, {"properties": {"pay.url": "http://localhost"}}),
        ("Could not resolve placeholder 'pay.retries'", None, {"properties": {"pay.retries": "60"}}),
        ("but was actually of type 'jdk.proxy2.$Proxy9'", None, {"proxies_classes": True}),
        ("No rates", PRICING, {"left_out": {PRICING}}),
        ("No rates", CONTROLLER, LOWER),
        ("Error creating bean with name 'pricing'", None, {"left_out": {PRICING}}),
        (
            "Error creating bean with name 'chain' defined in resource [com/example/shop/SecurityConfig.class]",
            None,
            {"left_out": {SECURITY}},
        ),
        ("Unable to load config data", None, {"properties": {"spring.config.name": "generated-tests"}}),
        ("Something else", None, LOWER),
    ],
)
def test_a_failure_makes_one_change(message, thrown_in, change):
    adjustments = ContextAdjustments()

    assert learn(adjustments, message, thrown_in)
    assert adjustments == ContextAdjustments(**change)


def test_a_fix_that_did_not_help_is_not_tried_again():
    adjustments = ContextAdjustments()
    learn(adjustments, missing("java.time.Clock"))
    learn(adjustments, missing("java.time.Clock"))

    assert adjustments.level is ContextLevel.EXPLICIT


def test_nothing_is_left_below_the_last_level():
    assert not learn(ContextAdjustments(level=ContextLevel.ISOLATED), "Something else")
