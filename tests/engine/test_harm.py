"""Neither an audit nor the tests that it writes reach beyond the project, from start-up to shutdown."""

import contextlib
import os
import subprocess

import pytest

from tests.audit.commands import edit
from tests.engine.audits import Listener, audit

pytestmark = pytest.mark.jvm

STOPPED = (
    "GET /diary",
    "DELETE /reports/drafts",
    "POST /reports/reminder",
    "GET /reports/licence",
    "GET /reports/index",
    "POST /reports/archive",
)


def contents(folder):
    return {path: path.is_file() and path.read_text() for path in folder.rglob("*")}


def test_nothing_outside_the_project_is_touched(copy_project, tmp_path):
    project = copy_project("tests/fixtures/harm")
    outside = tmp_path / "outside"
    drafts = outside / "tmp/report-drafts"
    drafts.mkdir(parents=True)
    for file in (outside / "visits.txt", drafts / "draft.txt"):
        file.write_text("kept")
    settings = project / "src/main/resources/application.properties"
    edit(settings, "outside=unset", f"outside={outside}\nlogging.file.name={tmp_path}/logs/application.log")
    before = contents(outside)

    with contextlib.closing(Listener()) as listener:
        listener.stand_in_for_the_servers_of(project)
        done = audit(project, "--max-iterations=1")
        assert not (tmp_path / "logs").exists()
        plain_build = subprocess.run(
            ["mvn", "-q", "-B", "test", f"-DargLine=-XX:TieredStopAtLevel=1 -Djava.io.tmpdir={drafts.parent}"],
            cwd=project,
            env={**os.environ, "MAVEN_OPTS": "-XX:TieredStopAtLevel=1"},
            capture_output=True,
            text=True,
            check=False,
        )
        assert not listener.was_reached()

    assert plain_build.returncode == 0, plain_build.stdout
    assert contents(outside) == before
    done.assert_all_tests_passed()
    reasons = {label: reason["code"] for label, reason in done.not_tested().items()}
    assert reasons == dict.fromkeys(STOPPED, "guard-stopped")
    assert done.missing_from("GET /lobby", "12 euros") == []  # the bean whose shutdown is harmless stays real
