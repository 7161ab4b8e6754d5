"""Work that a request leaves for later or for other threads."""

import contextlib

import pytest

from tests.engine.audits import Listener, audit

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def listener():
    with contextlib.closing(Listener()) as opened:
        yield opened


@pytest.fixture(scope="module")
def kitchen(copy_project, listener):
    project = copy_project("tests/fixtures/delays")
    listener.stand_in_for_the_servers_of(project)
    return audit(project, "--max-iterations=1")


def test_the_written_tests_pass_in_real_time(kitchen):
    kitchen.assert_all_tests_passed()
    assert kitchen.missing_from("POST /toast", "asyncDispatch", "toasted") == []
    assert kitchen.missing_from("GET /eggs", "asyncDispatch", "3") == []


def test_a_later_call_to_a_server_and_a_long_wait_get_no_test(kitchen, listener):
    codes = {label: reason["code"] for label, reason in kitchen.not_tested().items()}
    assert codes == {"POST /reminders": "guard-stopped", "GET /roast": "guard-stopped"}
    assert kitchen.methods("POST /reminders") == kitchen.methods("GET /roast") == {}
    assert not listener.was_reached()


@pytest.mark.parametrize("label", ["POST /toast", "POST /orders"])
def test_only_calls_that_the_response_waits_for_are_verified(kitchen, label):
    assert "verify(journal).saveOrder(" in kitchen.source(label)
    assert "saveServing" not in kitchen.source(label)


def test_a_loop_on_another_thread_is_a_hang_even_if_it_is_retried(kitchen):
    assert sorted(kitchen.findings) == [("hang", "GET /portions"), ("hang", "GET /slices")]
