import pytest

from autotest.search.example_ids import OTHER_ID, example_id

pytestmark = pytest.mark.jvm


@pytest.fixture(scope="module")
def helpdesk(golden_audit):
    return golden_audit("helpdesk").audit


@pytest.fixture(scope="module")
def listener(golden_audit):
    return golden_audit("helpdesk").surroundings.listener


def test_every_endpoint_is_tested_in_its_own_module(helpdesk):
    helpdesk.assert_all_tests_passed()
    assert (len(helpdesk.endpoints), helpdesk.not_tested()) == (6, {})
    assert {file.partition("/src/")[0] for file in helpdesk.files} == {"app", "features/tickets"}


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("POST /tickets", ["closed for maintenance", "Too many open tickets", "Invalid request"]),
        ("PUT /tickets/{id}/close", ["No such ticket", "Only the reporter", "reporterId is another one"]),
        ("POST /session/login", ["Wrong name or password"]),
    ],
)
def test_rules_behind_static_holders_and_wrappers_are_reached(helpdesk, label, expected):
    assert helpdesk.missing_from(label, *expected) == []


def test_an_error_in_an_envelope_is_no_success(helpdesk):
    methods = helpdesk.methods("PUT /tickets/{id}/close")
    name, text = next((name, text) for name, text in methods.items() if "No such ticket" in text)

    assert "$.code" in text and "404" in text and not name.endswith("returnsOk")
    assert not any("Something went wrong" in text for text in helpdesk.files.values())


def test_the_body_names_another_reporter_than_the_one_that_is_stored(helpdesk):
    usual = helpdesk.methods("POST /tickets")["report_returnsOk"]

    assert f'jsonField("reporterId", {OTHER_ID})' in usual
    assert f"getReporterId()).isEqualTo({example_id('userId')}L)" in usual


def test_correct_code_has_no_finding(helpdesk):
    assert helpdesk.findings == []


def test_redis_is_never_reached(helpdesk, listener):
    assert not listener.was_reached()


def test_the_signing_secret_is_copied_nowhere(helpdesk):
    written = [path for path in helpdesk.project.glob("**/src/test/**/*") if path.is_file()]

    assert written and [path for path in written if b"sample-signing-secret-4f9a" in path.read_bytes()] == []
