"""The oldest and the newest JDK: the guard patches their classes, and Mockito attaches differently to each."""

import pytest

from tests.engine.audits import audit

pytestmark = pytest.mark.jvm


@pytest.mark.jdks
@pytest.mark.parametrize(
    ("version", "fixture", "label"), [(8, "boot2-junit4", "GET /api/profile"), (25, "boot4-webflux", "POST /stations")]
)
def test_an_endpoint_is_tested(copy_project, find_jdk, version, fixture, label):
    home = find_jdk(version, version).home
    project = copy_project(f"tests/fixtures/{fixture}")

    done = audit(project, f"--api={label}", "--max-iterations=1", "--", "--show-version", env={"JAVA_HOME": str(home)})

    done.assert_all_tests_passed()
    assert done.not_tested() == {}
    log = (project / "src/test/report/maven-iteration-1.log").read_text()
    assert f"Java version: {'1.8' if version == 8 else version}" in log
