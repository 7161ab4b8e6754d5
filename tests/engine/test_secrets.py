"""An audit of a project with secrets in its settings and in the environment, in a real JVM."""

import base64
import re
import shutil
from datetime import date
from pathlib import Path

import pytest

from autotest.render.merge import merging
from autotest.system.redaction import Redactor
from tests.engine.audits import audit

pytestmark = pytest.mark.jvm
VARIABLES = {"VAULT_FIXTURE_KEY": "inventedVariableKey99", "VAULT_FIXTURE_REGION": "antarctica"}
SECRETS = [
    *VARIABLES.values(),
    "inventedDbPassword-71",
    "inventedBrokerWord7",
    "aW52ZW50ZWQtMTYtYnl0ZQ==",
    "inventedCourierToken42",
    "invented:Partner=88",
    "invented:Partner=88"[::-1],
    "inventedPiecedWord55",
    "inventedMailToken23",
    "inventedMailToken23"[::-1],
]


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    project = tmp_path_factory.mktemp("secrets") / "vault"
    shutil.copytree(Path(__file__).parents[1] / "fixtures/secrets", project)
    (project / ".env").write_text("MAIL_TOKEN=inventedMailToken23\n")
    return audit(project, "--max-iterations=1", "--no-jacoco", env=VARIABLES)


def test_no_secret_or_variable_is_written_in_any_encoding(vault):
    written = [path for path in vault.project.glob("src/test/**/*") if path.is_file()]
    redactor = Redactor(SECRETS)
    assert written
    assert [path.name for path in written if redactor.holds_secret(path.read_text())] == []


def test_endpoints_are_tested_with_made_up_values(vault):
    vault.assert_all_tests_passed()
    assert set(vault.not_tested()) <= {"GET /by-hand", "GET /dotenv"}
    assert vault.missing_from("GET /guarded", '"made-up-api-key-', "isOk()", "isUnauthorized()") == []
    assert vault.missing_from("GET /settings", '"north"', '"bicycle"', "made-up-token-", "vault:made-up-password") == []


def test_only_the_settings_that_the_context_reads_are_set(vault):
    [source] = [text for file, text in vault.files.items() if file.endswith("GeneratedTest.java")]
    assert '"vault.region=north"' in source
    assert "datasource" not in source


def test_no_test_is_delivered_that_leans_on_a_secret_which_it_does_not_set(vault):
    assert "pu-edam" not in vault.source("GET /by-hand")
    assert vault.not_tested()["GET /dotenv"]["code"] == "failed-under-maven"


def test_old_tests_with_a_secret_or_a_date_are_named_and_rewritten_only_when_asked(vault, tmp_path):
    project = shutil.copytree(vault.project, tmp_path / "vault")
    [(file, source)] = [each for each in vault.files.items() if each[0].endswith("GeneratedTest.java")]
    encoded = base64.b64encode(b"vault:invented:Partner=88").decode()
    old = source.partition("// spring-autotest record")[0].replace(".isNumber()", f".value({date.today().year})")
    old = re.sub(r'"dmF1bHQ6[^"]+"', f'"{encoded}"', old)
    (project / file).write_text(merging.merge(None, old).text)
    flags = ("--generate-only", "--max-iterations=1", "--api=GET /year", "--api=GET /basic")

    told = audit(project, *flags)
    assert [notice["code"] for notice in told.report["notices"]] == ["test-holds-secret", "test-depends-on-date"]
    assert encoded in told.files[file] and encoded not in str(told.report)

    updated = audit(project, *flags, "--update")
    assert updated.report["notices"] == []
    assert encoded not in updated.files[file] and ".isNumber()" in updated.source("GET /year")
