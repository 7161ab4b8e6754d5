"""Small scenarios for the tests of names and of Java source."""

from autotest.model.endpoint import Endpoint
from autotest.search.assertions.conditions import Condition
from autotest.search.assertions.scenario import Scenario, ScenarioOutcome
from autotest.search.core.selection import Purpose

OK = ScenarioOutcome(is_success=True, status=200)


def endpoint(verb="GET", path="/orders/{id}", method="get", **mapping):
    return Endpoint(verb, path, "com.shop.OrderController", method, ".", "OrderController.java", 1, **mapping)


def scenario(*steps, conditions=(), outcome=OK):
    worded = tuple(Condition(wording, slot=None) for wording in conditions)
    return Scenario(endpoint(), Purpose.USUAL, worded, outcome, steps)
