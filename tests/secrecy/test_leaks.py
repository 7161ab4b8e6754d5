"""Secrets of the environment, their encodings, and the notices about tests that were written earlier."""

import base64
import datetime
import hmac

import pytest

from autotest.audit.old_tests import HOLDS_COMING_DATE, HOLDS_SECRET, notices_about
from autotest.system.environment import harmless_variables, private_variable_names
from autotest.system.redaction import MASK, Redactor

SECRET = "hunter-22?>~"
TODAY = datetime.date(2030, 5, 1)


def signed(key):
    content = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhZG1pbiJ9"
    return f"{content}.{base64.urlsafe_b64encode(hmac.digest(key, content.encode(), 'sha256')).decode().rstrip('=')}"


def notices(line):
    return notices_about({"AGeneratedTest.java": f"class A {{\n{line}\n}}"}, Redactor([SECRET]), TODAY)


def test_only_harmless_variables_are_passed_on(monkeypatch):
    monkeypatch.setenv("SHOP_REGION", "us")
    assert "PATH" in harmless_variables()
    assert "SHOP_REGION" in set(private_variable_names()) - set(harmless_variables())


def test_secret_variables_are_masked_and_others_are_not(tmp_path, monkeypatch):
    variables = {"SMS_TOKEN": "hunter-21", "DB": "hunter-22", "BROKER": "amqp://a:hunter-23@b", "REGION": "europe-1"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "application.properties").write_text("db.password=${DB}")
    masked = Redactor.for_project(tmp_path).values("hunter-21 hunter-22 hunter-23 europe-1")
    assert masked == f"{MASK} {MASK} {MASK} europe-1"


@pytest.mark.parametrize(
    ("name", "text"), [("a.properties", "a.secret=hunter\\\n  \\=22"), ("a.yml", "tokens:\n  - first!\n  - hunter=22")]
)
def test_escaped_and_listed_secrets_are_known(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert Redactor.for_project(tmp_path).holds_secret("hunter=22")


@pytest.mark.parametrize("before", ["", "a", "a:", "me:"])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.b16encode])
def test_an_encoded_secret_is_known_at_each_alignment(before, encode):
    assert Redactor([SECRET]).holds_secret(encode(f"{before}{SECRET}!".encode()).decode())


@pytest.mark.parametrize("text", [SECRET, base64.b64encode(f"me:{SECRET}".encode()).decode(), signed(SECRET.encode())])
def test_an_old_test_with_a_secret_is_named_without_it(text):
    [notice] = notices(f'send("{text}");')
    assert notice.code == HOLDS_SECRET
    assert "AGeneratedTest.java:2" in notice.message and text not in repr(notice)


@pytest.mark.parametrize("line", ['param("from", "2030-05-01")', "LocalDate.of(2031, 1, 5)"])
def test_a_date_that_will_pass_is_named(line):
    assert [notice.code for notice in notices(line)] == [HOLDS_COMING_DATE]


@pytest.mark.parametrize(
    "line",
    ['"2020-01-15" "2099-03-10" "2031-19-45"', 'givenNow(clock, "2031-03-12T10:00:00Z");', f'"{signed(b"made up")}"'],
)
def test_what_will_last_gets_no_notice(line):
    assert notices(line) == []
