"""The words in which a test's name tells its condition, and the values that let it prove that name."""

import re

import pytest

from autotest.search.assertions.conditions import Condition
from autotest.search.core.case import Slot
from autotest.search.flows.names import absence_phrase, role_phrase
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.kinds import ValueKind

IBAN = "DE89370400440532013000"


@pytest.mark.parametrize(
    ("usual", "text", "words"),
    [
        (IBAN, "DE8937040044053", "is 15 characters long"),
        (IBAN, "DE8937040044053201300-1", 'contains "-"'),
        (IBAN, "DE89999999440532013000", "is another one"),
        ("Maple", "ROLE_Maple", 'starts with "ROLE_"'),
        ("Maple", "ROLE_MapleROLE_ROLE_Maple", "is 25 characters long"),
        ("A100", "A100/EU", 'ends with "/EU"'),
        ("A short note", '<imgaaasrc  =  "aaa"aa>', 'contains "<"'),
        ("new-coupon", "WELCOME10", 'is "WELCOME10"'),
        ("standard", "ENTERPRISE_UNLIMITED", 'is "ENTERPRISE_UNLIMITED"'),
        ("sample", "*", 'is "*"'),
    ],
)
def test_a_made_up_text_is_told_by_what_sets_it_apart(usual, text, words):
    slot = Slot(("body", "code"), "code", "request", ValueKind.TEXT, usual, ())
    condition = Condition.of(slot, text)

    assert condition.wording == f"code {words}"
    assert condition.former_wording == slot.describe(text) == f'code is "{text}"'


def test_what_the_usual_case_has_too_sets_no_text_apart():
    slot = Slot(("body", "room"), "room", "request", ValueKind.TEXT, "A100", ())
    assert Condition.of(slot, "RM-A100", usual="RM-A10").wording == 'room is "RM-A100"'


def test_flows_say_absence_and_roles_plainly():
    assert absence_phrase("a wallet") == "there is no wallet"
    assert absence_phrase("another user's car") == "there is no other user's car"
    assert (role_phrase("STAFF"), role_phrase("ROLE_VET")) == ("has the role STAFF", "has ROLE_VET")


def too_long(constraints, valid):
    return next(each for each in constraints.broken_texts(valid) if each.phrase == "is too long")


@pytest.mark.parametrize("limit", [20, 50, 75, 76, 77, 100, 139, 140, 141, 254, 255])
def test_an_address_that_is_too_long_is_well_formed(limit):
    constraints = Constraints(text_format="Email", max_size=limit, count=2)
    option = too_long(constraints, "alice@example.com")
    name, domain = option.value.split("@")

    assert len(option.value) == limit + 1 and constraints.is_sole_violation(option)
    assert 0 < len(name) <= 64 and all(0 < len(label) <= 63 for label in domain.split("."))


def test_a_text_that_is_too_long_keeps_to_its_pattern():
    assert re.fullmatch(r"\w+!", too_long(Constraints(patterns=[r"\w+!"], max_size=9), "abc!").value)
