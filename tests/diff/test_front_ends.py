"""Every front end compares one repository, on real Maven, Spring and H2. Each test carries on from the last."""

import json

import pytest

from benchmarks.lsp_client import Editor, path_of
from tests.audit.commands import autotest, edit
from tests.diff.repositories import committed, contents
from tests.mcp.test_server import connected

pytestmark = pytest.mark.jvm

MAIN = "src/main/java/com/example/notes"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = committed("tests/fixtures/notes", tmp_path_factory.mktemp("repository"))
    for name in ("NoteRepository", "NoteController"):  # no client notices this
        edit(root / MAIN / f"{name}.java", "find(", "lookUp(")
    edit(
        root / MAIN / "NoteController.java",
        "note.title() == null",
        "note.title() == null || note.title().length() > 61",
    )
    edit(root / MAIN / "UsageController.java", "String level)", "String level, boolean full)")
    edit(root / MAIN / "UsageController.java", '"low")', '"low", false)')
    unused = '    public void clear() {\n        jdbc.sql("delete from note").update();\n    }\n\n    public int count'
    edit(root / MAIN / "NoteRepository.java", "    public int count", unused)
    return root


def test_the_command_reports_each_change_once_and_leaves_the_project_alone(root, tmp_path):
    before = contents(root)
    done = autotest("diff", root, "--json", f"--report-dir={tmp_path}")
    assert (done.returncode, contents(root)) == (1, before), done.stderr
    report = json.loads(done.stdout)
    field, limit = report["changes"]
    assert (field["kind"], field["path"], field["details"]) == ("field-added", "/usage", ["$.full is new: false"])
    assert (limit["kind"], limit["before"]["status"], limit["after"]["status"]) == ("validation-tightened", 201, 400)
    assert len(json.loads(limit["requests"][-1]["body"])["title"]) > 61  # only the working tree's search knows that
    assert limit["lines"][0]["added"] == ["        if (note.title() == null || note.title().length() > 61) {"]
    assert "GET /notes/{id}" in report["endpoints"] and report["notes"] == []
    assert [(each["code"], each["file"]) for each in report["not_compared"]] == [
        ("not-reached", f"{MAIN}/NoteRepository.java")
    ]
    assert "### 2. Validation tightened: `POST /notes`" in (tmp_path / "diff.md").read_text("utf-8")


def test_the_editor_opens_the_report_and_need_not_start_the_base_again(root):
    with Editor([root]) as editor:
        answer = editor.execute("autotest.diff", {"uri": (root / MAIN / "Note.java").as_uri()})
        progress = str(editor.sent("$/progress"))
    assert (answer["changes"], answer["notCompared"]) == (2, 1)
    assert "Field added: `GET /usage`" in path_of(answer["uri"]).read_text("utf-8")
    assert "(the working tree)" in progress and "(the base)" not in progress
    assert "your changes" in progress  # the build tool was spared, and the answer is the same


def test_an_agent_learns_that_the_application_no_longer_starts_and_what_mocks_show(root):
    edit(root / "src/main/resources/schema.sql", "bigint", "hugeint")
    with connected(root) as agent:
        assert "no commit 'nothing'" in agent.call("diff_behaviour", base="nothing", fails=True)
        answer = agent.call("diff_behaviour")
    assert answer.startswith("2 changes") and "Mocks stood in for the database" in answer
    assert "Field added: GET /usage (with mocks)" in answer and "Validation tightened: POST /notes" in answer
    assert "The application starts in the base, but not in the working tree" in answer
