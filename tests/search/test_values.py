"""The parts of the search that need no JVM."""

import re
from datetime import datetime

import pytest

from autotest.jvm.protocol import Comparison, ComparisonSite
from autotest.model.java_types import parse_type
from autotest.search.core.case import Case, Slot
from autotest.search.core.steering import steer
from autotest.search.examples import example_number, example_text
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.moments import format_moment
from autotest.search.inputs.patterns import matches, matching_text
from autotest.search.mocks.fixtures import distinguishing_name


def slot(kind, default):
    return Slot(("query", "value"), "value", "request", kind, default, ())


def steered(kind, default, operator, left, right):
    comparison = Comparison(ComparisonSite("Shop", 1, 0), operator, left, right)
    return [value for _, value in steer(Case(), [slot(kind, default)], comparison)]


@pytest.mark.parametrize(
    "pattern",
    [
        r"\d{10}",
        r"^[A-Z]{3}-\d{4}$",
        r"(red|green)(,\w+)*",
        r"[^\s@]+@[a-z]+\.com",
        r"1[3-9]\d{9}",
        r"^(?=.*[A-Za-z])(?=.*\d)(?=.*[@$!])[A-Za-z\d@$!]{8,}$",
        r"((?=.*q)(?=.*[A-Z])(?=.*\d).{6,20})",
        r"\+?[0-9. ()-]{7,25}",
    ],
)
def test_a_text_is_found_for_a_pattern(pattern):
    assert re.fullmatch(pattern, matching_text(pattern))


def test_javas_own_pattern_syntax_is_understood():
    assert matches(r"^[\p{L} ]+\p{Digit}\Q.*\E$", "Zoë b1.*")
    assert matches(r"\p{Upper}+", "abc") is False
    assert matches("(unclosed", "abc") is None


def test_a_valid_text_meets_all_constraints_and_each_broken_one_misses_its_own():
    constraints = Constraints(required="NotBlank", min_size=6, max_size=8, patterns=["[A-Z]+"])
    valid = constraints.fit_text("Maple")
    broken = {option.phrase: option.value for option in constraints.broken_texts(valid)}
    assert re.fullmatch("[A-Z]{6,8}", valid)
    assert re.fullmatch("[A-Z]{5}", broken["is too short"])
    assert re.fullmatch("[A-Z]{9}", broken["is too long"])
    assert len(broken["is malformed"]) == len(valid)
    assert not re.fullmatch("[A-Z]+", broken["is malformed"])


def test_an_excluded_bound_is_itself_the_broken_value():
    constraints = Constraints(low=0, is_low_excluded=True, high=10)
    assert constraints.fit_number(-4, is_whole=True) == 1
    assert [option.value for option in constraints.broken_numbers(is_whole=True)] == [0, 11]


def test_stored_values_differ_from_sent_ones_unless_they_identify():
    assert example_text("billingEmail", False) != example_text("billingEmail", True)
    assert example_text("userName", False) == example_text("user_name", True)
    assert example_number("ownerId", False) == example_number("id", True)


@pytest.mark.parametrize(
    ("kind", "default", "comparison", "wanted"),
    [
        ("integer", 2, ("equals", "2", "731"), 731),
        ("integer", 2, ("order", "80", "1000"), 25),  # the operand is forty times the value
        ("text", "Maple", ("equals", "maple", "gold"), "gold"),
        ("text", "Maple", ("startsWith", "Maple", "VIP-"), "VIP-Maple"),
        ("text", "Maple", ("equals", "5", "7"), "MapleMa"),  # its length
        ("text", "a.txt", ("equals", "txt", "pdf"), "a.pdf"),
        ("text", "Maple", ("matches", "Maple", r"\d{3}"), "111"),
        ("date", "2020-01-15", ("isBefore", "2020-01-15", "2001-02-28"), "2001-02-27"),
    ],
)
def test_a_comparison_suggests_the_value_that_turns_it(kind, default, comparison, wanted):
    assert wanted in steered(kind, default, *comparison)


def test_a_case_forgets_a_change_back_to_the_default():
    quantity = slot("integer", 2)
    assert Case().changed(quantity, 9).touches(("query",))
    assert Case().changed(quantity, 9).changed(quantity, 2) == Case()


def test_java_date_patterns():
    assert format_moment(datetime(2020, 1, 15, 10, 30), "dd.MM.yy 'at' HH:mm[:ss.SSS]X") == "15.01.20 at 10:30:00.000Z"


def test_types_are_read_with_arrays_wildcards_and_variables():
    java_type = parse_type("java.util.Map<#K,java.util.List<?<a.B$C>>[]>")
    assert java_type.concrete() == parse_type("java.util.Map<java.lang.Object,java.util.List<a.B$C>[]>")
    assert java_type.arguments[1].erased == "java.util.List[]"


def test_only_a_value_that_breaks_one_constraint_has_a_message_that_lasts():
    constraints = Constraints(required="NotBlank", required_count=1, max_size=8, patterns=["[a-z]+"], count=3)
    sole = {option.phrase: constraints.is_sole_violation(option) for option in constraints.broken_texts("maple")}
    assert sole == {"is empty": False, "is too long": True, "is malformed": True}


@pytest.mark.parametrize(
    ("others", "text"),
    [({}, " "), ({"min_size": 3}, "   "), ({"text_format": "Email"}, ""), ({"patterns": ["a+"]}, "")],
)
def test_the_text_that_shows_not_blank_is_refused_by_nothing_else(others, text):
    first = next(Constraints(required="NotBlank", **others).broken_texts("aaa"))
    assert (first.violates, first.value) == ("NotBlank", text)


def test_the_tighter_of_two_bounds_holds():
    constraints = Constraints()
    for low, is_excluded in ((18, False), (0, True)):
        constraints.raise_low(low, is_excluded)

    assert constraints.fit_number(3, is_whole=True) == 18


def test_a_narrow_open_range_has_a_valid_value():
    constraints = Constraints(low=0, high=0.3, is_low_excluded=True, is_high_excluded=True)

    assert 0 < constraints.fit_number(5, is_whole=False) < 0.3


def test_a_long_text_is_not_tried_on_a_pattern_that_could_take_forever():
    assert matches(r"([a-z0-9]+[._-]?)+@x", "a" * 60) is None
    assert matches(r"[a-z]+@x", "a" * 60) is False


def test_classes_of_one_name_get_factories_of_different_names():
    namesakes = ["shop.v1.dto.User", "shop.v2.dto.User", "shop.entity.User"]

    assert [distinguishing_name(name, namesakes) for name in namesakes] == ["V1DtoUser", "V2DtoUser", "EntityUser"]


def test_a_pattern_that_sets_a_least_length_is_missed_by_one_character():
    assert [each.value for each in Constraints(patterns=["[ -~]{8,72}"]).broken_texts("S3cret-pass!")] == ["S3cret-"]
