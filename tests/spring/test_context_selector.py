"""The order in which contexts are tried, with the real strategy and a fake in place of the JVM."""

from types import SimpleNamespace

import pytest

from autotest.engine.context_selector import MOST_STARTS, ContextSelector, StartFailed
from autotest.jvm.thrown import Frame, Thrown
from autotest.spring.contexts.crashes import learn_from_crash
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from tests.catalogs.recordings import recorded

PRICING = "com.example.shop.order.Pricing"
LEVELS = ["slice", "explicit", "unfiltered", "minimal", "isolated"]


def failure(message, *classes):
    return (Thrown(("java.lang.IllegalStateException",), message, tuple(Frame(name, "run", 1) for name in classes)),)


class FakeApplication:
    """Each function says, for a plan, why it does not start, whether it lets requests in, or how they crash."""

    def __init__(self, start_error=lambda plan: None, lets_in=lambda plan: True, crash=lambda plan: None, spied=()):
        self.start_error, self.lets_in, self.crash, self.spied = start_error, lets_in, crash, spied
        self.module = recorded("shop").module()
        self.started = []

    def choose(self, earlier=None):
        endpoints = [recorded("shop").endpoint("POST /orders")]
        return ContextSelector(strategy_for(self.module, Depth.SERVICES), self, endpoints).choose(earlier)

    def start(self, plan):
        self.started.append(plan.label)
        if message := self.start_error(plan):
            raise StartFailed(failure(message))
        return SimpleNamespace(plan=plan)

    def probe(self, selected, endpoints):
        plan, crash = selected.plan, self.crash(selected.plan)
        return SimpleNamespace(
            lets_requests_in=lambda: self.lets_in(plan),
            supply_missing_beans=lambda adjustments: False,
            failing_endpoints=lambda: dict.fromkeys(endpoints, crash) if crash else {},
            learn_from_crashes=lambda changes, failing: (
                failing and learn_from_crash(self.module, plan, changes, crash, ())
            ),
            beans_to_spy_on=lambda failing: set(self.spied),
            changed_fields=set,
            repeated_in=self.probe,
        )


@pytest.mark.parametrize("level", LEVELS)
def test_failed_starts_go_down_one_level_at_a_time(level):
    application = FakeApplication(start_error=lambda plan: plan.label != level and "Broken")

    assert application.choose().selected.plan.label == level
    assert application.started == LEVELS[: LEVELS.index(level) + 1]


def test_if_nothing_starts_the_explicit_failure_is_reported():
    with pytest.raises(StartFailed) as failed:
        FakeApplication(start_error=lambda plan: f"Broken at {plan.label}").choose()

    assert failed.value.causes[0].message == "Broken at explicit"


def test_the_number_of_starts_is_limited():
    application = FakeApplication(start_error=lambda plan: f"Could not resolve placeholder 'k{len(plan.properties)}'")

    with pytest.raises(StartFailed):
        application.choose()
    assert application.started == ["slice"] * MOST_STARTS


def test_refused_requests_go_down_until_they_get_in():
    application = FakeApplication(lets_in=lambda plan: not plan.has_filters)

    assert application.choose().adjustments.level is ContextLevel.UNFILTERED
    assert application.started == LEVELS[:3]


def test_if_requests_never_get_in_the_first_context_is_kept():
    application = FakeApplication(lets_in=lambda plan: False)
    choice = application.choose()

    assert (choice.selected.plan.label, choice.adjustments) == ("slice", ContextAdjustments())
    assert application.started == LEVELS[:4]


def test_an_earlier_choice_is_started_at_once():
    application = FakeApplication()
    application.choose(ContextAdjustments(level=ContextLevel.MINIMAL))

    assert application.started == ["minimal"]


def test_an_earlier_choice_that_no_longer_starts_is_made_anew():
    application = FakeApplication(start_error=lambda plan: not plan.has_filters and "Broken")
    application.choose(ContextAdjustments(level=ContextLevel.MINIMAL))

    assert application.started == ["minimal", "isolated", "slice"]


def crash_in_pricing(plan):
    return failure("No rates", PRICING) if PRICING in plan.beans else None


def test_a_bean_that_always_crashes_is_mocked():
    assert FakeApplication(crash=crash_in_pricing).choose().adjustments.left_out == {PRICING}


def test_a_mock_that_changes_no_crash_is_taken_back():
    application = FakeApplication(crash=lambda plan: failure("No rates", PRICING))

    assert application.choose().adjustments.left_out == set()
    assert application.started == ["slice", "slice"]


def test_a_repair_that_costs_the_filters_is_taken_back():
    application = FakeApplication(
        start_error=lambda plan: PRICING not in plan.beans and plan.has_filters and "Broken", crash=crash_in_pricing
    )

    assert application.choose().adjustments == ContextAdjustments()
    assert application.started == ["slice", *LEVELS[:3]]


def test_a_bean_in_the_way_becomes_a_spy():
    assert [spy.type.name for spy in FakeApplication(spied=[PRICING]).choose().selected.plan.spies] == [PRICING]
