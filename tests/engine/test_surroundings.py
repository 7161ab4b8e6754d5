"""Tests pin nothing of the day, the machine, chance or hash order, and still assert what is stable."""

import os
import subprocess

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def desk(copy_project):
    """The verifying run also fetches Surefire, which Maven could not do on a day when all certificates have expired."""
    return audit(copy_project("tests/fixtures/surroundings"), "--max-iterations=1")


EXPECTED = {
    "GET /days/today": [
        '"$.desk").value("north")',
        '"$.cleaning").isBoolean()',
        '"$.payday").isBoolean()',
        '"$.leapDay").isBoolean()',
        '"$.shift", anyOf(is("early"), is("late"))',
        '"$.tookSeconds").isNumber()',
    ],
    "POST /days/visits": ['note(eq("visit"), any())'],
    "GET /machine": [
        '"$.product").value("desk")',
        '"$.user").isString()',
        '"$.java").isNumber()',
        '"$.cores").isNumber()',
        '"$.site").isString()',
    ],
    "GET /chance/prize": ['anyOf(is("blank"), is("jackpot"))'],
    "GET /chance/draws": ['"$.audited").isBoolean()', '"$.seeded").value(30)', '"$.count").value(3)'],
    "POST /tickets": ['"$.number").isNumber()'],
    "GET /order/sets": [
        '"$.keys", containsInAnyOrder("back", "cellar", "front")',
        '"$.floors", containsInAnyOrder("FIRST", "GROUND", "SECOND")',
        '"$.rooms[*].name", containsInAnyOrder("Elm", "Oak")',
        '"$.route[0]").value("lobby")',
        'containsString("coffee")',
    ],
    "GET /start/year": ['"$.title").value("Opened")', '"$.year").isNumber()'],
    "GET /start/archive": ['"$.kind").value("paper")', '"$.archive").isString()'],
    "GET /start/doors": ['"$", containsInAnyOrder("east", "north", "west")'],
}


@pytest.mark.parametrize("label", EXPECTED)
def test_only_what_is_stable_is_pinned(desk, label):
    assert desk.missing_from(label, *EXPECTED[label]) == []


def test_an_endpoint_that_is_closed_on_sundays_says_why_it_has_no_test(desk):
    reasons = {label: reason["code"] for label, reason in desk.not_tested().items()}
    assert reasons == {"GET /days/entry": "outcome-varies"}


def test_the_tests_pass_on_a_leap_day_years_later_in_another_home(desk, tmp_path):
    elsewhere = f"-DargLine=-Duser.home={tmp_path} -Duser.name=colleague -XX:ActiveProcessorCount=5"
    # The JVM's timed waits need the real monotonic clock.
    variables = {"DESK_SITE": "annex", "FAKETIME_DONT_FAKE_MONOTONIC": "1", "FAKETIME_FORCE_MONOTONIC_FIX": "0"}

    done = subprocess.run(
        ["faketime", "2040-02-29 19:00:00", "mvn", "--batch-mode", "--offline", elsewhere, "test"],
        cwd=desk.project,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )

    assert done.returncode == 0, done.stdout[-3000:]
    assert f"Tests run: {sum(each['tests'] for each in desk.report['endpoints'])}, Failures: 0" in done.stdout
    assert "2040-02-29" in done.stdout
