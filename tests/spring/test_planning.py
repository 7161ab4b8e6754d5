"""Which beans are real and which are mocks, at each level and depth."""

import dataclasses

import pytest

from autotest.model.java_types import simple_name
from autotest.spring.contexts.levels import ContextLevel, Depth
from autotest.spring.contexts.plan import ContextAdjustments
from autotest.spring.contexts.strategy import strategy_for
from autotest.system.project_settings import ProjectSettings
from tests.catalogs.recordings import recorded

SERVICES = {"OrderService", "Pricing", "ProductService"}
REPOSITORIES = {"OrderRepository", "ProductRepository"}
WEB = {"SecurityConfig", "ProblemAdvice"}


def plan_for(project, controller, depth="services", level="slice", **settings):
    module = dataclasses.replace(recorded(project).module(), settings=ProjectSettings(**settings))
    (name,) = (name for name in module.beans.components if simple_name(name) == controller)
    return strategy_for(module, Depth(depth)).plan([name], ContextAdjustments(level=ContextLevel(level)), None)


def real(plan):
    return set(map(simple_name, plan.beans))


def mocked(plan):
    return {mock.type.simple_name for mock in plan.mocks}


@pytest.mark.parametrize(
    ("depth", "level", "beans", "mocks", "has_filters"),
    [
        ("services", "slice", WEB | SERVICES, REPOSITORIES, True),
        ("services", "explicit", WEB | SERVICES, REPOSITORIES, True),
        ("services", "unfiltered", WEB | SERVICES, REPOSITORIES, False),
        ("services", "minimal", {"ProblemAdvice"} | SERVICES, REPOSITORIES, False),
        ("services", "isolated", set(), {"OrderService"}, False),
        ("controller", "slice", WEB, {"OrderService"}, True),
        ("controller", "explicit", WEB, {"OrderService"}, True),
        ("controller", "unfiltered", WEB, {"OrderService"}, False),
        ("controller", "minimal", {"ProblemAdvice"}, {"OrderService"}, False),
        ("controller", "isolated", set(), {"OrderService"}, False),
    ],
)
def test_each_level_and_depth(depth, level, beans, mocks, has_filters):
    plan = plan_for("shop", "OrderController", depth, level)

    assert (plan.label, real(plan), mocked(plan), plan.has_filters) == (level, beans, mocks, has_filters)


def test_the_settings_override_the_choice():
    assert mocked(plan_for("shop", "OrderController", mock=("Pricing",))) == REPOSITORIES | {"Pricing"}
    assert "OrderService" in real(plan_for("shop", "OrderController", "controller", real=("OrderService",)))


def test_a_module_without_an_application_class_lists_its_beans():
    plan = plan_for("helpdesk", "TicketController")

    assert plan.level is ContextLevel.EXPLICIT
    assert {"TicketServiceImpl", "TokenFilter"} <= real(plan) and "TicketMapper" in mocked(plan)


def test_a_bean_that_an_access_rule_calls_is_a_mock_under_its_name():
    assert [mock.bean_name for mock in plan_for("helpdesk", "TicketController").mocks if mock.bean_name] == [
        "permissions"
    ]


def test_own_clients_are_replaced_and_a_file_store_stays_real():
    plan = plan_for("inputs", "SupplyController")

    assert [client.field for client in plan.inner_clients] == ["supplier", "carrier"]
    assert "ManualStore" in real(plan)
    assert dict(plan.properties)["fixture.manual-dir"].startswith("${java.io.tmpdir}/")


def test_static_helpers_are_mocked_and_static_state_is_restored():
    assert [mock.type.simple_name for mock in plan_for("inputs", "AccountController").static_mocks] == ["StpUtil"]
    restored = plan_for("inputs", "GuestBookController").restored_fields
    assert [field.name for field in restored] == ["GUESTS", "unread", "visits"]


@pytest.mark.parametrize(
    ("depth", "level", "further"),
    [
        ("services", "slice", []),
        ("controller", "slice", ["services-mocked"]),
        ("services", "unfiltered", ["url-security-off", "interceptors-off"]),
        ("services", "minimal", ["url-security-off", "interceptors-off", "web-configuration-off"]),
    ],
)
def test_a_plan_says_what_it_leaves_out(depth, level, further):
    plan = plan_for("shop", "OrderController", depth, level)
    assert list(plan.limits) == ["database-mocked", "aspects-off", *further]
