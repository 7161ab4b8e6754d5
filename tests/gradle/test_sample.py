"""The sample shop has both builds, and gets the same from each."""

import json

import pytest

from tests.audit.commands import snapshot
from tests.engine.audits import audit
from tests.golden.test_golden import EXPECTED

pytestmark = [pytest.mark.jvm, pytest.mark.gradle]


def test_it_gets_the_tests_and_the_report_that_it_gets_under_maven(copy_project, with_gradle):
    project = copy_project("samples/demo-springboot")
    before = snapshot(project)

    done = audit(project, "--build=gradle", env=with_gradle(8))

    written = {file.rpartition("/")[2]: text for file, text in done.files.items() if file not in before}
    assert written == {path.name: path.read_bytes().decode() for path in (EXPECTED / "shop").glob("*.java")}
    assert done.report == json.loads((EXPECTED / "shop/report.json").read_bytes())
    assert "> Task :test" in (project / "src/test/report/maven-iteration-1.log").read_text()
    after = snapshot(project)
    assert {name: after[name] for name in before} == before
    assert [name for name in after.keys() - before.keys() if not name.startswith("src/test/")] == []
