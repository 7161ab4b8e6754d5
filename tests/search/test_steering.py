"""The values that steering suggests for one comparison."""

import datetime

import pytest

from autotest.jvm.protocol import Comparison, ComparisonSite
from autotest.search.core.case import Case, Shape, Slot
from autotest.search.core.steering import steer
from autotest.search.inputs.kinds import Place, ValueKind

SITE = ComparisonSite("Shop", 1, 0)


def slot(name, kind, default):
    return Slot((Place.QUERY, name), name, "request", kind, default, ())


def suggested(slots, operator, left, right, case=None):
    suggestions = steer(case or Case(), slots, Comparison(SITE, operator, left, right))
    return [(each.slot.label, each.value) for each in suggestions]


def values(kind, default, operator, left, right):
    return [value for _, value in suggested([slot("only", kind, default)], operator, left, right)]


@pytest.mark.parametrize(("left", "right"), [("2", "731"), ("731", "2")])
def test_a_number_gets_the_other_operand_and_its_neighbours(left, right):
    slots = [slot("page", ValueKind.INTEGER, 5), slot("quantity", ValueKind.INTEGER, 2)]
    assert suggested(slots, "equals", left, right) == [("quantity", 731), ("quantity", 732), ("quantity", 730)]


def test_the_value_in_the_case_counts_and_not_the_default():
    quantity = slot("quantity", ValueKind.INTEGER, 2)
    assert suggested([quantity], "order", "40", "100", Case().changed(quantity, 40))[0] == ("quantity", 100)
    assert suggested([quantity], "order", "2", "100", Case().changed(quantity, Shape.ABSENT)) == []


def test_an_operand_that_is_no_slot_s_value_is_taken_for_a_sum_or_a_product():
    assert 90 in values(ValueKind.INTEGER, 2, "equals", "12", "100")  # n + 10
    assert 50 in values(ValueKind.INTEGER, 2, "equals", "12", "300")  # 6 * n


def test_a_number_that_no_long_holds_is_not_suggested():
    assert all(abs(value) < 2**63 - 1 for value in values(ValueKind.INTEGER, 2, "order", "2", str(2**63 - 1)))


@pytest.mark.parametrize("unit", [1, 1000])
def test_no_suggestion_depends_on_the_time_of_the_audit(unit):
    now = int(datetime.datetime.now().timestamp() * unit)
    year_2000, year_2100 = 946_684_800 * unit, 4_102_444_800 * unit
    assert values(ValueKind.INTEGER, 2, "order", "2", str(now)) == [year_2100]
    assert values(ValueKind.INTEGER, year_2100, "order", str(now), str(year_2100)) == [year_2000]
    assert values(ValueKind.INTEGER, 2, "order", str(now - 2), "3600") == [year_2100]  # now - n > lifetime
    assert values(ValueKind.INTEGER, 2, "order", str(now + 90 * 86_400 * unit), str(now)) == []  # a token's expiry


def test_a_number_inside_a_text_is_replaced():
    assert values(ValueKind.INTEGER, 7, "equals", "order-7/a", "order-4711/a") == [4711]


@pytest.mark.parametrize(
    ("text", "operator", "left", "right", "wanted"),
    [
        ("blue", "equals", "blue", "saffron", "saffron"),
        ("Blue", "equals", "blue", "saffron", "saffron"),  # compared after toLowerCase
        ("alice", "equals", "alice", "alice", "bob"),
        ("blue", "startsWith", "blue", "INV-", "INV-blue"),
        ("blue", "endsWith", "blue", "/EU", "blue/EU"),
        ("blue", "split", "blue", "\\.", "blue.blue"),
        ("photo.png", "equals", "png", "csv", "photo.csv"),  # a part of the text is compared
        ("blue", "equals", "key:blue", "key:root", "root"),  # the text is a part of what is compared
        ("blue", "compareTo", "blue", "m", "n"),
        ("blue", "equals", str(ord("l")), str(ord("#")), "b#ue"),
    ],
)
def test_a_text_is_changed_to_fit(text, operator, left, right, wanted):
    assert wanted in values(ValueKind.TEXT, text, operator, left, right)


def test_a_length_is_reached_from_both_sides():
    assert [len(text) for text in values(ValueKind.TEXT, "blue", "order", "4", "12")] == [12, 13, 11]


def test_a_pattern_gets_a_text_that_matches():
    assert values(ValueKind.TEXT, "blue", "matches", "blue", "xy{3}z")[0] == "xyyyz"


def test_a_fixed_day_is_approached_but_one_from_the_clock_is_not():
    today = datetime.date.today()
    fixed = datetime.date(1999, today.month % 12 + 1, 15)
    sent = "2030-01-15T10:30:00"
    assert values(ValueKind.DATETIME, sent, "isBefore", sent, f"{fixed}T00:00")[0] == f"{fixed}T10:30:00"
    assert values(ValueKind.DATETIME, sent, "isBefore", sent, f"{today}T00:00") == []
    birthday = today.replace(year=today.year - 20)  # as in now().minusYears(20)
    assert values(ValueKind.DATETIME, sent, "isBefore", sent, f"{birthday}T00:00") == []


def test_a_null_operand_suggests_nothing():
    assert values(ValueKind.TEXT, "blue", "equals", "blue", None) == []
