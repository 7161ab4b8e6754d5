"""The regression benchmark: its patches fit the sample and their index, and its verdicts never flatter the tests."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from benchmarks import regressions
from benchmarks.regressions import BenchmarkError, Change, Kind, Result, Verdict

REPOSITORY = Path(__file__).resolve().parents[1]
SAMPLE = REPOSITORY / "samples/rentals"
CHANGES = REPOSITORY / "benchmarks/changes/rentals"
INDEX = tomllib.loads((CHANGES / "index.toml").read_text("utf-8"))

EDIT = "diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\n"
PASSING = '<testcase classname="A" name="a"/>'
FAILING = '<testcase classname="A" name="b"><failure/></testcase>'
CRASHING = '<testcase classname="A" name="c"><error/></testcase>'
SKIPPED = '<testcase classname="A" name="d"><skipped/></testcase>'


def patches(section):
    return [CHANGES / section / f"{entry['name']}.patch" for entry in INDEX[section]]


def contents(project):
    return {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}


def sample_endpoints():
    endpoints = set()
    for controller in SAMPLE.glob("src/main/java/**/*Controller.java"):
        source = controller.read_text("utf-8")
        [prefix] = re.findall(r'@RequestMapping\("(.*?)"\)', source)
        for verb, path in re.findall(r'@(Get|Post|Put|Delete)Mapping(?:\("(.*?)"\))?', source):
            endpoints.add(f"{verb.upper()} {prefix}{path}")
    return endpoints


@pytest.fixture
def sample(tmp_path):
    return regressions.copy_project(SAMPLE, tmp_path / "rentals")


@pytest.fixture
def project(tmp_path):
    """A project of one file, with `edit.patch` beside it."""
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "pom.xml").write_text("<project/>")
    (folder / "a.txt").write_text("old\n")
    (tmp_path / "edit.patch").write_text(EDIT)
    return folder


def fake_maven(monkeypatch, failing_phases, cases):
    def run_maven(folder, phase):
        if phase == "test":
            reports = folder / "target/surefire-reports"
            reports.mkdir(parents=True, exist_ok=True)
            (reports / "TEST-A.xml").write_text(f"<testsuite>{cases}</testsuite>")
        return phase not in failing_phases, ""

    monkeypatch.setattr(regressions, "run_maven", run_maven)


def test_index_lists_each_patch_once():
    listed = [patch for section in INDEX for patch in patches(section)]
    assert sorted(listed) == sorted(CHANGES.rglob("*.patch"))
    assert all(entry["description"] for entries in INDEX.values() for entry in entries)


def test_regressions_are_labelled_with_the_samples_endpoints():
    endpoints = sample_endpoints()
    for entry in INDEX["regressions"] + INDEX["after-refactorings"]:
        assert entry["endpoints"], entry["name"]
        assert set(entry["endpoints"]) <= endpoints, entry["name"]
        assert isinstance(entry["needs_database"], bool), entry["name"]


def test_changes_carry_the_labels_of_the_index():
    read = {change.patch.stem: change.needs_database for change in regressions.read_changes(CHANGES)}
    entries = INDEX["regressions"] + INDEX["refactorings"]
    assert read == {entry["name"]: entry.get("needs_database") for entry in entries}


@pytest.mark.parametrize("patch", patches("regressions") + patches("refactorings"), ids=lambda patch: patch.stem)
def test_patch_applies_alone(patch, sample):
    before = contents(sample)
    regressions.apply_patch(patch, sample)
    assert contents(sample) != before


@pytest.mark.parametrize("last", patches("after-refactorings"), ids=lambda patch: patch.stem)
def test_refactorings_apply_together_and_a_regression_on_top(last, sample):
    for patch in [*patches("refactorings"), last]:
        before = contents(sample)
        regressions.apply_patch(patch, sample)
        assert contents(sample) != before, patch.name


def test_patch_applies_below_another_repository(project, tmp_path):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    regressions.apply_patch(tmp_path / "edit.patch", project)
    assert (project / "a.txt").read_text() == "new\n"


@pytest.mark.parametrize(
    ("failing_phases", "cases", "regression", "refactoring"),
    [
        ([], PASSING, Verdict.MISSED, Verdict.SURVIVED),
        (["test"], PASSING + FAILING, Verdict.CAUGHT, Verdict.BROKE),
        (["test"], CRASHING, Verdict.CAUGHT, Verdict.BROKE),
        (["test", "test-compile"], "", Verdict.COMPILE_ONLY, Verdict.BROKE),
        (["test", "test-compile", "compile"], "", Verdict.ERROR, Verdict.ERROR),
        (["test"], PASSING, Verdict.ERROR, Verdict.ERROR),
        ([], SKIPPED, Verdict.ERROR, Verdict.ERROR),
    ],
)
def test_verdicts(failing_phases, cases, regression, refactoring, project, tmp_path, monkeypatch):
    fake_maven(monkeypatch, failing_phases, cases)
    patch = tmp_path / "edit.patch"
    assert regressions.judge(Change(Kind.REGRESSION, patch, None), project).verdict is regression
    assert regressions.judge(Change(Kind.REFACTORING, patch, None), project).verdict is refactoring


def test_patch_that_does_not_apply_is_an_error(project, tmp_path, monkeypatch):
    fake_maven(monkeypatch, [], PASSING)
    (project / "a.txt").write_text("other\n")
    result = regressions.judge(Change(Kind.REFACTORING, tmp_path / "edit.patch", None), project)
    assert result.verdict is Verdict.ERROR
    assert "does not apply" in result.detail


def test_tests_that_fail_before_any_patch_stop_the_benchmark(project, monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, 0))
    fake_maven(monkeypatch, ["test"], FAILING)
    with pytest.raises(BenchmarkError, match="before any patch"):
        regressions.generate_tests(project, [])


def test_totals_count_errors_and_keep_database_regressions_apart():
    rows = [(False, Verdict.CAUGHT), (False, Verdict.ERROR), (True, Verdict.MISSED), (None, Verdict.CAUGHT)]
    results = [Result(Kind.REGRESSION, "name", database, verdict, "", ()) for database, verdict in rows]
    totals = [(total.group, total.size, total.verdicts[Verdict.CAUGHT]) for total in regressions.add_up(results)]
    assert totals == [
        ("regressions", 4, 2),
        ("regressions that need no database", 2, 1),
        ("regressions that need a database", 1, 0),
    ]
