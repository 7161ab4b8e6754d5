"""Dates as inputs: their usual values, their Java, how comparisons move them, and those that a model proposes."""

from datetime import date, time, timedelta

import pytest

from autotest.jvm.protocol import Comparison
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile, MethodBody
from autotest.search.core.case import Case, Slot
from autotest.search.dates.choices import sent_choices, stored_choices
from autotest.search.dates.clock import ClockSetting
from autotest.search.dates.date_use import DateUse
from autotest.search.dates.moment import Moment, plus_months, plus_years
from autotest.search.dates.proposed import proposed_moment, shown_date
from autotest.search.dates.spelling import as_object, as_text
from autotest.search.dates.steering import date_variations, passing_phrase
from autotest.search.inputs.kinds import ValueKind
from autotest.search.inputs.request import Request, SentDate
from tests.search.test_steering import SITE

ISO = "yyyy-MM-dd"
TODAY = date(2027, 5, 11)
# A Sunday, the ends of long and short months, and both sides of a leap day.
DAYS = [TODAY, date(2027, 1, 31), date(2027, 2, 1), date(2027, 12, 31), date(2028, 2, 29), date(2028, 3, 1)]


def with_system_time(today=TODAY, **more):
    return DateUse(today=today, compares=True, reads_system_time=True, **more)


def slot(use, name, constraint="", pattern=ISO):
    choices = sent_choices(use, name, ValueKind.DATE, pattern, constraint)
    return Slot(("body", name), name, "request", ValueKind.DATE, choices.usual, tuple(choices.options))


def java(expression):
    return MethodBody(JavaFile(Imports("shop"), "utf-8", 17)).expression(expression)


def steered(slots, left, right):
    """The Java of each case's changes, by the words for them."""
    found = {}
    for case in date_variations(Case(), slots, Comparison(SITE, "isAfter", str(left), str(right))):
        changed = [(each, case[each.path]) for each in slots if each.path in case]
        words = " and ".join(each.describe(value) for each, value in changed)
        found.setdefault(words, [java(as_text(value)).removesuffix(".toString()") for _, value in changed])
    return found


def test_a_date_that_nothing_compares_with_today_is_a_literal():
    assert slot(DateUse(), "day").default == "2020-01-15"
    assert str(slot(DateUse(compares=True), "end").default) == "2020-01-20"


@pytest.mark.parametrize(("start", "end"), [("checkIn", "checkOut"), ("firstDay", "lastDay"), ("from", "to")])
def test_a_period_ends_after_it_starts(start, end):
    use = DateUse(compares=True)
    assert str(slot(use, start).default) < str(slot(use, end).default)


def test_a_date_that_must_lie_ahead_counts_from_today():
    assert java(as_text(slot(DateUse(), "day", "Future").default)) == "today.plusDays(12).toString()"
    expiry = stored_choices(DateUse(today=TODAY), "expiresAt", ValueKind.INSTANT).usual
    assert java(as_object(expiry, TODAY, "java.util.Date")) == (
        "Date.from(LocalDate.now().plusDays(25).atTime(8, 15).toInstant(ZoneOffset.UTC))"
    )


def test_a_pattern_gets_the_time_zone_and_language_that_it_needs():
    moment = Moment(TODAY + timedelta(3), time(10, 30), "dd MMM YYYY'T'HH:mmX", TODAY)

    assert java(as_text(moment)) == (
        "today.plusDays(3).atTime(10, 30).atZone(ZoneOffset.UTC)"
        ".format(DateTimeFormatter.ofPattern(\"dd MMM yyyy'T'HH:mmX\", Locale.ENGLISH))"
    )


@pytest.mark.parametrize("today", DAYS)
def test_a_limit_of_a_year_gets_the_same_tests_on_any_day_and_the_end_follows_the_start(today):
    start, end = slot(with_system_time(today), "start"), slot(with_system_time(today), "end")

    for limit in (plus_years(today, 1), today + timedelta(365)):
        found = steered([start, end], start.default, limit)
        assert found["start is less than a year ahead"] == ["today.plusYears(1).minusDays(10)"]
        assert found["start is more than a year ahead and end is after start"] == [
            "today.plusYears(1).plusDays(10)",
            "today.plusYears(1).plusDays(15)",
        ]


@pytest.mark.parametrize("today", DAYS)
def test_a_limit_of_a_month_keeps_clear_of_short_and_long_months(today):
    day = slot(with_system_time(today), "day")

    assert steered([day], day.default, plus_months(today, 1)) == {
        "day is more than a month ahead": ["today.plusDays(37)"],
        "day is less than a month ahead": ["today.plusDays(23)"],
    }


def test_two_dates_are_named_after_each_other():
    start, end = slot(with_system_time(), "start"), slot(with_system_time(), "end")

    assert steered([start, end], end.default, start.default)["end is before start"] == ["today.plusDays(9)"]
    assert steered([start, end], 5, 21)["end is more than 21 days after start"] == ["today.plusDays(34)"]
    assert steered([start, end], -1, 0) == {}


def test_a_period_that_counts_both_ends_is_put_right_on_its_limit():
    start, end = slot(with_system_time(), "start"), slot(with_system_time(), "end")

    assert steered([start, end], 6, 7)["end is exactly 6 days after start"] == ["today.plusDays(18)"]


def test_a_date_that_has_just_passed_another_is_named_after_that_one():
    start, end = slot(with_system_time(), "start"), slot(with_system_time(), "end")

    def phrase(days):
        return passing_phrase(end, Case().changed(end, end.default.moved(days)), Case(), [start, end])

    assert (phrase(-6), phrase(-4), phrase(-60)) == ("is before start", "", "")


def test_a_fixed_date_is_not_put_next_to_today():
    day = slot(DateUse(compares=True), "day")

    assert steered([day], day.default, date.today()) == {}
    assert steered([day], day.default, date(2001, 5, 5)) != {}


@pytest.mark.parametrize("today", DAYS)
def test_an_age_is_steered_as_a_number_and_as_a_date(today):
    born = slot(with_system_time(today), "birthDate")
    too_young = ["today.minusYears(18).plusDays(10)"]

    assert steered([born], 35, 18)["birthDate is less than 18 years ago"] == too_young
    assert steered([born], plus_years(born.default.day, 18), today)["birthDate is less than 18 years ago"] == too_young


@pytest.mark.parametrize("today", DAYS)
def test_a_weekday_that_matters_is_the_same_on_any_day(today):
    day = slot(with_system_time(today, reads_weekday=True), "day")
    sunday = next(option.value for option in day.options if option.phrase == "is a Sunday")

    assert java(as_text(sunday)) == "today.plusWeeks(2).with(DayOfWeek.SUNDAY).toString()"
    assert steered([day], day.default, today)["day is in the past"] == ["today.minusWeeks(1).with(DayOfWeek.WEDNESDAY)"]


def test_with_a_fixed_clock_dates_are_literals_right_at_the_limit():
    use = DateUse(compares=True, has_clock=True)
    day, (clock,) = slot(use, "day"), ClockSetting(["clock"], use).slots

    found = steered([day, clock], day.default, "2031-03-26")

    assert found["day is exactly 14 days ahead"] == ['"2031-03-26"']
    assert found["day is more than 14 days ahead"] == ['"2031-03-27"']
    assert steered([clock], 10, 18)["it is 6 pm"] == ['"2031-03-12T18:00:00Z"']


def test_a_test_sets_the_clock_only_where_its_class_has_not():
    fixed = ClockSetting(["clock"], DateUse(has_clock=True, reads_weekday=True))
    (now,) = fixed.slots
    sunday = Case().changed(now, now.options[0].value)
    validated = ClockSetting(["clock"], DateUse(has_clock=True, has_time_constraint=True))

    assert fixed.statements(Case()) == ()
    assert [java(each) for each in fixed.statements(sunday)] == ['givenNow(clock, "2031-03-16T10:00:00Z")']
    assert java(validated.statements(Case())[0]).startswith("givenNow(clock, today.atTime(10, 0)")


def test_a_proposed_date_becomes_relative():
    day = slot(with_system_time(), "day", pattern="dd.MM.yyyy")

    assert shown_date(day.default) == "today+12"
    for text in ("today+40", "20.06.2027", "2027-06-20"):
        moment = proposed_moment(day, text)
        assert (str(moment), day.describe(moment)) == ("20.06.2027", "day is 40 days ahead")
        assert java(as_text(moment)).startswith("today.plusDays(40).format(")
    assert proposed_moment(day, "someday") is None
    assert proposed_moment(slot(DateUse(today=TODAY), "day"), "2001-02-03") is None


def test_a_report_has_the_dates_of_today_and_an_example_those_of_the_month():
    def request_on(today):
        request = Request("GET", "/rooms")
        request.query.append(
            ("day", request.placeholder_for(SentDate("day", slot(with_system_time(today), "day").default)))
        )
        return request

    assert request_on(TODAY).as_http().url == "/rooms?day=2027-05-23"
    assert {request_on(date(2027, 5, day)).as_example().url for day in (1, 31)} == {"/rooms?day=2027-06-13"}
