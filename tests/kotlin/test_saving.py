"""Editing and saving Kotlin in the editor, where the build runs only once."""

import pytest

from benchmarks.lsp_client import Editor
from tests.lsp.shop import act, results, save_edit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

MAIN = "src/main/kotlin/com/example/tickets"


def test_saves_and_actions_take_edits_without_the_build(copy_project):
    root = copy_project("samples/kotlin-tickets")
    controller, model = root / MAIN / "ShowController.kt", root / MAIN / "Model.kt"
    with Editor([root], {"settings": {"runOnSave": True, "verify": False}}) as editor:
        editor.saves_when_asked = True
        editor.open(controller)
        assert act(editor, controller, '@GetMapping("/{id}")', "Generate tests for GET")["tests"]
        [written] = [path for path in editor.buffers if path.name.endswith("GeneratedTest.kt")]
        editor.save(written)
        save_edit(editor, controller, "@RestController\n", "@RestController // the first save\n")
        seen = len(editor.sent("$/progress"))

        assert save_edit(editor, model, '"standing"', '"on foot"') == {"ShowControllerGeneratedTest"}
        assert set(results(editor).values()) == {"passed", "failed"}
        save_edit(editor, model, '"on foot"', '"standing"')
        assert set(results(editor).values()) == {"passed"}

        editor.replace(model, '"standing"', '"upright"')
        assert act(editor, controller, "@GetMapping\n", "Generate tests for GET")["tests"]
        assert '"upright"' in editor.buffers[written]
        stages = " ".join(each["value"].get("message", "") for each in editor.sent("$/progress")[seen:])
        assert "Compiling your changes" in stages
        assert "Starting the worker" not in stages
