"""Flows from the editor, with the real worker, H2 and Maven. Each test carries on where the last stopped."""

import pytest

from benchmarks.lsp_client import Editor
from tests.llm.scripted_server import ScriptedServer, calls, says
from tests.lsp.shop import act, configure, lenses_at, messages, shown

pytestmark = pytest.mark.jvm

MAIN, TESTS = "src/main/java/com/example/notes", "src/test/java/com/example/notes/generated"
NOTES, USAGE = f"{MAIN}/NoteController.java", f"{MAIN}/UsageController.java"
CREATE = '@PostMapping("/notes")'


@pytest.fixture(scope="module")
def root(copy_project):
    root = copy_project("tests/fixtures/notes")
    (root / "autotest.toml").write_text('depth = "application"\n')
    return root


@pytest.fixture(scope="module")
def editor(root):
    with Editor([root], {"settings": {"verify": False}}) as editor:
        for file in (NOTES, USAGE):
            editor.open(root / file)
        yield editor


def classes_of(answer):
    return [test.partition("#")[0].rpartition(".")[2] for test in answer["tests"]]


def test_the_projects_depth_gives_flows_and_their_finding(editor, root):
    answer = act(editor, root / NOTES, CREATE, "Generate tests for NoteController")
    assert set(classes_of(answer)) == {"NoteControllerFlowGeneratedTest"}, messages(editor)
    assert (root / TESTS / "FlowTestBase.java").as_uri() in answer["files"]
    editor.open(root / MAIN / "NoteRepository.java")
    assert shown(editor, root / MAIN / "NoteRepository.java", "server-error")


def test_a_mock_takes_only_the_branch_that_no_flow_does(editor, root):
    answer = act(editor, root / USAGE, "@GetMapping", "Generate tests for GET")
    assert "UsageControllerFlowGeneratedTest" in classes_of(answer)
    assert classes_of(answer).count("UsageControllerGeneratedTest") == 1
    assert '"high"' in editor.buffers[root / TESTS / "UsageControllerGeneratedTest.java"]


def test_the_lens_runs_flows_and_mocked_tests(editor, root):
    results = editor.run(lenses_at(editor, root / USAGE, "@GetMapping")["Run"])
    assert len(results) >= 2 and set(results.values()) == {"passed"}


def test_the_models_fix_is_judged_by_the_flows_reproducer(editor, root):
    repository = root / MAIN / "NoteRepository.java"
    for path in list(editor.buffers):
        editor.save(path)
    insert = "return ResponseEntity.status(HttpStatus.CREATED).body(notes.insert(note.title()));"
    refusal = (
        "catch (org.springframework.dao.DuplicateKeyException taken) { return ResponseEntity.status(409).build(); }"
    )
    fixed = editor.buffers[root / NOTES].replace(insert, f"try {{ {insert} }} {refusal}")
    with ScriptedServer() as model:
        model.script = [calls("write_file", path=NOTES, content=fixed), says("Done.")]
        configure(editor, modelUrl=model.url, allowModelExecution=True)
        editor.choose = lambda actions: actions[0]
        act(editor, repository, "insert into", "Ask the model")
    assert editor.buffers[root / NOTES] == fixed, messages(editor)
