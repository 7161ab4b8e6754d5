"""Checks that expect several values, as Java."""

from autotest.model.expressions import integer
from autotest.render.junit.expectations import mock_mvc_matcher, web_test_client_expectations
from autotest.render.junit.imports import Imports
from autotest.render.junit.method_body import JavaFile, MethodBody
from autotest.search.assertions.checks import Check, CheckKind, several

NAMES = Check(CheckKind.JSON_MEMBERS, ("$.rooms[*].name",), several(["Elm", "O'Hara"]))
SEATS = Check(CheckKind.JSON_MEMBERS, ("$.seats",), several([integer(4)]))


def body():
    return MethodBody(JavaFile(Imports("com.shop"), "utf-8", 8))


def test_mock_mvc_uses_hamcrest():
    assert mock_mvc_matcher(body(), NAMES) == """jsonPath("$.rooms[*].name", containsInAnyOrder("Elm", "O'Hara"))"""
    one_of = Check(CheckKind.BODY_ONE_OF, expected=several("AB"))
    assert mock_mvc_matcher(body(), one_of) == 'content().string(anyOf(is("A"), is("B")))'


def test_web_test_client_asks_for_each_member_that_a_path_can_spell():
    assert web_test_client_expectations(body(), (NAMES, SEATS)) == [
        "expectBody()",
        """jsonPath("$.rooms[?(@.name == 'Elm')]").exists()""",
        'jsonPath("$.seats[?(@ == 4)]").exists()',
    ]
