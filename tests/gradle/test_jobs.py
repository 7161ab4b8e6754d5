"""Flows, mutation testing and the diff on a Gradle project that starts without any test dependency."""

import json
import shutil

import pytest

from tests.audit.commands import autotest, commit_all, edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
CONTROLLER = "src/main/java/com/example/notes/NoteController.java"


@pytest.fixture(scope="module")
def notes(copy_project):
    root = copy_project("tests/fixtures/notes")
    shop = copy_project("samples/demo-springboot")
    (root / "pom.xml").unlink()
    shutil.copy(shop / "settings.gradle", root)
    lines = (shop / "build.gradle").read_text().partition("\ntasks.named")[0].replace("data-jpa", "jdbc").splitlines()
    kept = [line for line in lines if not any(word in line for word in ("test", "security", "validation"))]
    (root / "build.gradle").write_text("\n".join([*kept, ""]))
    return root


def test_flows_are_written_mutated_and_given_their_dependencies(notes, with_gradle):
    flags = ("--depth=application", "--mutation", "--add-test-deps", "--max-iterations=1")

    done = audit(notes, *flags, env=with_gradle(8))

    done.assert_all_tests_passed()
    assert any(file.endswith("NoteControllerFlowGeneratedTest.java") for file in done.files)
    assert done.report["mutation"]["killed"] > 0
    script = (notes / "build.gradle").read_text()
    assert "    testImplementation 'org.springframework.boot:spring-boot-starter-test'\n" in script
    assert script.endswith("tasks.named('test') {\n    useJUnitPlatform()\n}\n")


def test_a_diff_shows_a_changed_status(notes, with_gradle):
    commit_all(notes)
    edit(notes / CONTROLLER, "HttpStatus.CREATED", "HttpStatus.ACCEPTED")

    done = autotest("diff", notes, "--json", env=with_gradle(8))

    assert done.returncode == 1, done.stderr
    assert "status-changed" in [change["kind"] for change in json.loads(done.stdout)["changes"]]
