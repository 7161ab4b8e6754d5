"""Date rules that read the system's time or an injected clock, in a real JVM."""

import re

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def dates(copy_project):
    return audit(copy_project("tests/fixtures/dates"), "--max-iterations=1")


def refusals(dates, label):
    return {name.split("_")[1] for name in dates.methods(label) if name.endswith("_returnsConflict")}


def test_every_endpoint_succeeds_with_its_real_service(dates):
    dates.assert_all_tests_passed()
    assert dates.not_tested() == {}
    assert {endpoint["context"] for endpoint in dates.endpoints.values()} == {"slice"}


def test_each_rule_gets_a_refusal_that_is_named_after_it(dates):
    assert refusals(dates, "POST /stays") == {
        "whenEndIsBeforeStart",
        "whenEndIsMoreThan21DaysAfterStart",
        "whenStartIsMoreThanAYearAheadAndEndIsAfterStart",
    }
    assert refusals(dates, "POST /guests/{birthDate}") == {"whenBirthDateIsLessThan18YearsAgo"}
    assert refusals(dates, "POST /tours") == {"whenAtIsAMonday", "whenAtIsInPast"}
    assert "whenVoucherIssuedIsMoreThan3MonthsAgo" in refusals(dates, "POST /vouchers/{id}")


def test_only_the_dates_that_are_compared_with_today_count_from_it(dates):
    for label in ("POST /stays", "POST /guests/{birthDate}", "POST /tours", "POST /counter/stays"):
        assert not re.search(r"20\d\d", dates.source(label))
    assert dates.missing_from("POST /tours", "today.plusWeeks(2).with(DayOfWeek.MONDAY)") == []
    assert dates.missing_from("GET /diary", '"2020-01-15"', "today") == ["today"]


def test_an_echoed_date_is_asserted_by_its_expression(dates):
    in_response = 'jsonPath("$.start").value(today.plusDays(12).toString())'
    assert dates.missing_from("POST /stays", in_response, "end()).isEqualTo(today.plusDays(17))") == []


def test_an_injected_clock_is_fixed_and_steered(dates):
    tickets = "POST /counter/tickets"
    assert refusals(dates, tickets) == {"whenItIsASunday", "whenItIs6Pm", "whenItIsLastDayOfAMonth"}
    assert dates.missing_from(tickets, 'givenNow(clock, "2031-03-16T10:00:00Z")', 'value("2031-03-12")') == []
    assert dates.missing_from("POST /counter/pickups", "whenDayIsMoreThan14DaysAhead", '"2031-03-27"') == []


def test_a_clock_that_start_up_reads_is_replaced_afterwards(dates):
    assert dates.missing_from("GET /shift", 'string("early")', 'string("late")', "givenNow(") == []
