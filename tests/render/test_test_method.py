"""A scenario as the source of a test method."""

import dataclasses
import textwrap

import pytest

from autotest.model.expressions import Call, ClassOf, Member, Static, integer
from autotest.render.junit import test_method as writer
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile
from autotest.search.assertions.checks import Check, CheckKind
from autotest.search.assertions.scenario import ScenarioStep
from tests.catalogs.recordings import recorded
from tests.render.scenarios import scenario

BUILDERS = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders"
GET = Static(BUILDERS, "get", ("/orders/{id}", integer(7)), is_imported=True)
POST = Call(Static(BUILDERS, "post", ("/orders",), is_imported=True), "content", ('{"quantity": 2}',))


def status(code):
    return Check(CheckKind.STATUS, expected=integer(code))


@pytest.fixture(scope="module")
def dialect():
    return recorded("shop").module().dialect


def source(dialect, *steps, file=None):
    file = file or JavaFile(Imports("com.shop"), "utf-8", 8)
    return writer.test_method(file, dialect, writer.NamedScenario("it_works", "It works", scenario(*steps)))


def test_a_step_is_a_request_with_its_checks(dialect):
    file = JavaFile(Imports("com.shop"), "utf-8", 8)
    step = ScenarioStep(GET, (status(200), Check(CheckKind.JSON_SIZE, ("$.lines",), integer(2))))
    assert source(dialect, step, file=file) == textwrap.dedent("""\
        @Test
        @DisplayName("It works")
        void it_works() throws Exception {
            mvc.perform(get("/orders/{id}", 7))
                    .andExpect(status().isOk())
                    .andExpect(jsonPath("$.lines", hasSize(2)));
        }""")
    assert file.imports.groups()[-1] == [
        "static org.hamcrest.Matchers.hasSize",
        f"static {BUILDERS}.get",
        "static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath",
        "static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status",
    ]


def test_two_steps_are_written_in_order_with_variables_of_their_own(dialect):
    first = ScenarioStep(POST, (status(201),), is_async=True)
    second = ScenarioStep(GET, (status(200),), before=(Call(Member("clock"), "tick"),), is_async=True)
    assert source(dialect, first, second) == textwrap.dedent("""\
        @Test
        @DisplayName("It works")
        void it_works() throws Exception {
            MvcResult result = mvc.perform(post("/orders").content("{\\"quantity\\": 2}")).andReturn();
            mvc.perform(asyncDispatch(result)).andExpect(status().isCreated());

            clock.tick();

            MvcResult otherResult = mvc.perform(get("/orders/{id}", 7)).andReturn();
            mvc.perform(asyncDispatch(otherResult)).andExpect(status().isOk());
        }""")


def test_an_exception_is_checked_in_place_of_the_response(dialect):
    raised = Check(CheckKind.RAISED, expected=ClassOf("com.shop.SoldOut"))
    step = ScenarioStep(GET, (raised, Check(CheckKind.RAISED_MESSAGE, expected="None left")))
    assert [line.strip() for line in source(dialect, step).split("\n")[3:-1]] == [
        'Throwable failure = failureOf(mvc, get("/orders/{id}", 7));',
        "assertThat(failure).isInstanceOf(SoldOut.class)",
        '.hasMessage("None left");',
    ]


def test_a_hang_gets_a_time_limit_under_either_junit(dialect):
    step = ScenarioStep(GET, (Check(CheckKind.ENDS),))
    assert "assertTimeoutPreemptively(Duration.ofSeconds(10), () -> mvc.perform(" in source(dialect, step)
    junit4 = source(dataclasses.replace(dialect, is_junit4=True), step)
    assert junit4.startswith("/** It works */\n@Test(timeout = 10_000)\npublic void it_works()")


def test_every_kind_of_check_on_a_response_has_a_matcher_of_its_own(dialect):
    exceptions = {CheckKind.RAISED, CheckKind.RAISED_MESSAGE, CheckKind.NOT_RAISED}
    kinds = set(CheckKind) - exceptions - {CheckKind.NOTHING_STORED}  # which is about the database
    written = {source(dialect, ScenarioStep(GET, (Check(kind, ("a", "b"), integer(1)),))) for kind in kinds}
    assert len(written) == len(kinds)
