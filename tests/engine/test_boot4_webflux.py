import pytest

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def weather(golden_audit):
    return golden_audit("boot4-webflux").audit


@pytest.fixture(scope="module")
def listener(golden_audit):
    return golden_audit("boot4-webflux").surroundings.listener


def test_annotated_and_functional_endpoints_are_tested(weather):
    weather.assert_all_tests_passed()
    assert (len(weather.endpoints), weather.not_tested()) == (7, {})


def test_a_crash_in_a_pipeline_is_named_and_an_endless_event_stream_is_no_hang(weather):
    assert weather.findings == [("server-error", "GET /stations")]
    assert "ArithmeticException: / by zero. It happens when step is 0." in weather.report["findings"][0]["message"]


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("POST /stations", ["answers 201", "answers 400", "answers 409"]),
        ("GET /stations/{id}/advice", ["Expect ice", "No warnings", "answers 404"]),
        ("PUT /admin/stations/{id}/name", ["answers 200", "answers 400", "answers 404"]),
    ],
)
def test_each_answer_is_reached(weather, label, expected):
    assert weather.missing_from(label, *expected) == []


def test_the_web_client_never_connects(weather, listener):
    assert not listener.was_reached()
