"""Programs written against a release keep working, and what it wrote still opens.

Each folder here holds the interface of one release, and files that it wrote for the sample shop. Never renew them.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from autotest.api import ModelChoices, merge_shards, read_report
from autotest.llm.settings import load_model_settings
from autotest.render.merge import merging
from autotest.report.accepted import read_accepted
from autotest.report.json_report import read_findings, report_json
from autotest.system.project_settings import read_project_settings
from tests.engine.audits import audit
from tests.released.interface import PARTS

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.txt"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def stored_report(release):
    return json.loads((release / "report/report.json").read_bytes())


def assert_holds(current, stored):
    """Fields may have been added, at any depth."""
    if isinstance(stored, dict):
        for name in stored.keys() - {"tool"}:
            assert_holds(current[name], stored[name])
    elif isinstance(stored, list):
        for current_item, stored_item in zip(current, stored, strict=True):
            assert_holds(current_item, stored_item)
    else:
        assert current == stored


@pytest.mark.parametrize("part", PARTS)
def test_its_interface_is_still_there(release, part):
    promised = {fact for fact in (release / "interface.txt").read_text().splitlines() if fact.startswith(f"{part} ")}

    assert promised
    assert promised - PARTS[part]() == set()


def test_its_report_opens_whole(release):
    stored = stored_report(release)

    reopened = report_json(read_report(release / "report"))

    assert_holds(reopened, stored | {"files": []})  # only a shard's data keeps the files
    assert [finding.key for finding in read_findings(release / "report")] == [stored["findings"][0]["key"]]


def test_its_shards_merge(release, tmp_path):
    stored = stored_report(release)

    merged = report_json(merge_shards([release / "shard-1", release / "shard-2"], tmp_path))

    for field in ("status", "tests", "coverage", "findings", "files", "warnings"):
        assert_holds(merged[field], stored[field])


def test_its_tests_are_known_as_generated_and_unedited(release):
    listed = [test for file in release.glob("tests/*Test.java") for test in merging.test_methods(file.read_text())]

    assert len(listed) == stored_report(release)["tests"]["run"]
    assert [test.name for test in listed if test.is_edited or not test.is_generated] == []


def test_its_settings_open(release):
    folder = release / "settings"

    project = read_project_settings(folder)
    model = load_model_settings(folder, ModelChoices(settings_file=folder / "autotest-ai.json"))

    assert (project.profiles, project.properties) == (("test",), {"shop.features.vouchers": "true"})
    assert project.mocks("com.shop.billing.Invoices") and project.keeps_real("com.shop.InMemoryRateStore")
    assert project.excludes("GET", "/internal/health") and project.examples["SignUpRequest.username"] == "alice_w"
    assert list(read_accepted(folder)) == [stored_report(release)["findings"][0]["key"]]
    assert (model.url, model.model, model.temperature) == ("https://models.example.com/v1", "team-model", 0.5)
    assert (model.retries, model.compile_retries, model.read_timeout_ms, model.warnings) == (4, 1, 2000, ())


@pytest.mark.jvm
def test_an_audit_keeps_its_tests_and_its_accepted_finding(release, copy_project):
    project = copy_project("samples/demo-springboot")
    shutil.copy(release / "settings/autotest-accepted.toml", project)
    shutil.copytree(release / "report", project / "src/test/report")
    stored = {}
    for file in release.glob("tests/*.java"):
        text = file.read_text()
        folder = project / "src/test/java" / re.search(r"package (.*);", text)[1].replace(".", "/")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder)
        stored[(folder / file.name).relative_to(project).as_posix()] = text

    done = audit(project, "--max-iterations=1")

    done.assert_all_tests_passed()
    assert (done.report["changed_behaviour"], done.findings, len(done.report["accepted_findings"])) == ([], [], 1)
    for file, text in stored.items():
        lines = text.split("\n")
        for test in merging.test_methods(text):
            assert "\n".join(lines[test.first_line - 1 : test.last_line]) in done.files[file]
