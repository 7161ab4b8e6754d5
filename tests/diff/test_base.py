"""Which commit is the base, and how its files get out of git without a trace."""

import shutil
import subprocess

import pytest

from autotest.api import AutotestError, DiffOptions, run_diff
from autotest.build.opener import read_layout
from autotest.cli import main
from autotest.diff.checkout import checked_out, find_base
from autotest.diff.recording import RecordingFile, Recordings
from autotest.model.results import Reason
from autotest.system.cache_folder import RESULTS, cache_folder
from benchmarks.diff import git
from tests.conftest import REPOSITORY
from tests.diff.repositories import commit, committed, contents

SCHEMA = "src/main/resources/schema.sql"


@pytest.fixture
def root(tmp_path):
    return committed("tests/fixtures/notes", tmp_path)


def code_of_error(root, reference):
    with pytest.raises(AutotestError) as raised:
        run_diff(root, DiffOptions(base=reference))
    return raised.value.code


def key_of(root, digests=None):
    with checked_out(read_layout(root), find_base(root, "HEAD"), digests or {}) as checkout:
        return checkout.key


def test_the_base_is_where_the_branches_parted(root):
    fork = find_base(root, "HEAD")
    git(root, "checkout", "-b", "other")
    (root / "other.txt").touch()
    commit(root)
    git(root, "checkout", "-b", "mine", fork)
    (root / "mine.txt").touch()
    commit(root)
    assert find_base(root, "other") == fork != find_base(root, "HEAD")


@pytest.mark.parametrize("reference", ["no-such-branch", "", "--output=x", "HEAD:pom.xml", "a\0b"])
def test_a_missing_base_is_an_error(root, reference):
    assert code_of_error(root, reference) == "no-base"


def test_a_folder_without_a_repository_ends_the_command_with_its_cause(root, capsys, monkeypatch):
    shutil.rmtree(root / ".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(root.parent))
    assert main(["diff", str(root)]) == 2
    assert "error[no-base]: git finds no repository" in capsys.readouterr().err


def test_a_shallow_clone_is_told_to_fetch_its_history(root, tmp_path):
    (root / "more.txt").touch()
    commit(root)
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "shallow")
    assert code_of_error(tmp_path / "shallow", "HEAD~1") == "shallow-clone"
    assert run_diff(tmp_path / "shallow").exit_status == 0


def test_a_base_from_before_the_project_is_an_error(tmp_path):
    git(tmp_path, "init")
    git(tmp_path, "commit", "--allow-empty", "--message=empty")
    shutil.copytree(REPOSITORY / "tests/fixtures/notes", tmp_path / "notes")
    assert code_of_error(tmp_path / "notes", "HEAD") == "no-base"


def test_the_checkout_has_the_commits_files_and_leaves_no_trace(root):
    schema = (root / SCHEMA).read_bytes()
    (root / SCHEMA).write_text("staged")
    git(root, "add", SCHEMA)
    (root / SCHEMA).write_text("edited")
    git(root, "config", "core.splitIndex", "true")
    before = contents(root)
    with checked_out(read_layout(root), find_base(root, "HEAD"), {}) as checkout:
        assert (checkout.root / SCHEMA).read_bytes() == schema
    assert contents(root) == before


def test_of_a_larger_repository_only_the_project_and_its_parents_are_written(tmp_path):
    shutil.copytree(REPOSITORY / "tests/fixtures/notes", tmp_path / "services/my notes")
    (tmp_path / "web").mkdir()
    (tmp_path / "web/app.js").touch()
    (tmp_path / "services/pom.xml").write_text("<project/>")
    git(tmp_path, "init")
    commit(tmp_path)
    root = tmp_path / "services/my notes"
    with checked_out(read_layout(root), find_base(root, "HEAD"), {}) as checkout:
        assert {SCHEMA, "../pom.xml"} <= checkout.files
        assert (checkout.root / "../pom.xml").is_file() and not (checkout.root / "../../web").exists()


def test_settings_that_git_ignores_hold_for_the_base_too_but_new_files_do_not(root):
    local, new = "src/main/resources/application.properties", "src/main/resources/data.sql"
    (root / ".git/info").mkdir(exist_ok=True)
    (root / ".git/info/exclude").write_text("application.properties\n")
    for name in (local, new):
        (root / name).write_text("a=b")
    with checked_out(read_layout(root), find_base(root, "HEAD"), {local: "1", new: "1"}) as checkout:
        assert (checkout.root / local).read_text() == "a=b" and not (checkout.root / new).exists()
    assert key_of(root, {local: "1"}) != key_of(root, {local: "2"})


def test_a_commit_of_notes_keeps_the_cache_and_one_of_a_migration_does_not(root):
    first = key_of(root)
    (root / "NOTES.md").write_text("to do")
    commit(root)
    assert key_of(root) == first
    (root / SCHEMA).write_text("")
    commit(root)
    assert key_of(root) != first


def test_edits_of_tests_notes_and_line_ends_start_nothing(root):
    (root / "NOTES.md").write_text("to do")
    (root / "src/test/java").mkdir(parents=True)
    (root / "src/test/java/NotesTest.java").write_text("class NotesTest {}")
    (root / SCHEMA).write_bytes((root / SCHEMA).read_bytes().replace(b"\n", b"\r\n"))
    before = contents(root)
    report = run_diff(root)
    assert (report.exit_status, report.changed_files, report.cases) == (0, (), 0)
    assert contents(root) == before


def test_a_changed_submodule_is_not_passed_off_as_no_change(root):
    shared = root / "src/main/resources/shared"
    shared.mkdir()
    (shared / "limits.properties").write_text("most=1")
    git(shared, "init")
    commit(shared)
    commit(root)
    assert run_diff(root).exit_status == 0
    (shared / "limits.properties").write_text("most=20")
    before = contents(root)

    report = run_diff(root)

    assert [(each.code, each.file) for each in report.not_compared] == [("submodule", "src/main/resources/shared")]
    assert (report.exit_status, contents(root)) == (3, before)


def test_a_removed_endpoint_is_reported_without_the_secret_in_its_lines(root):
    usage, secret = root / "src/main/java/com/example/notes/UsageController.java", "Zq81mvTx0pLw"
    (root / "src/main/resources/application.properties").write_text(f"usage.api-key={secret}")
    usage.write_text(usage.read_text().replace('@GetMapping("/usage")', f'@GetMapping("/usage") // {secret}'))
    commit(root)
    usage.write_text("".join(line for line in usage.read_text().splitlines(True) if secret not in line))

    report = run_diff(root)

    assert [(each.kind, each.label) for each in report.changes] == [("endpoint-removed", "GET /usage")]
    assert "@GetMapping" in report.changes[0].lines[0].removed[0] and secret not in report.as_json()


def test_a_new_report_folder_stays_out_of_the_commit(root):
    assert main(["diff", str(root), f"--report-dir={root / 'changes'}"]) == 0
    assert (root / "changes/diff.md").is_file()
    assert subprocess.run(["git", "status", "--porcelain"], cwd=root, capture_output=True, check=True).stdout == b""


def test_a_recording_is_read_back_only_whole_and_for_the_same_choices(root):
    def file(key="base", **choices):
        return RecordingFile(root, ".", key, DiffOptions(**choices))

    recordings = Recordings(refusal=Reason("no-schema", "No tables.", "Add some."))
    known = set(cache_folder(RESULTS).iterdir())
    file().store(recordings)
    assert file().load() == recordings
    for other in (file("other"), file(seed=1), file(maven_arguments=("-Pci",)), file(use_cache=False)):
        assert other.load() == Recordings()
    (stored,) = set(cache_folder(RESULTS).iterdir()) - known
    for damaged in (stored.read_bytes()[:-5], b""):
        stored.write_bytes(damaged)
        assert file().load() == Recordings()
