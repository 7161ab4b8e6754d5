"""What the editor shows in Kotlin files."""

import re

import pytest

from autotest.kotlin.statements import hidden_branches, running_spans
from autotest.lsp.branches import missing_kotlin_outcome
from autotest.report.coverage import Line
from benchmarks.lsp_client import Editor
from tests.lsp.shop import act, actions_at, failing, lenses_at, marks, results, shown

CONTROLLER = "src/main/kotlin/com/example/tickets/ShowController.kt"
MAPPING = '@GetMapping("/{id}")'

# A comment gives each measured line: + ran, - did not, and 1/2 is the line in question with its branches.
GAPS = {
    "`a > 0` is never true": "if (a > 0) { // 1/2\n f() // -\n }",
    "`data > 1` is never false": "if (data > 1) { // 1/2\n f() // +\n }",
    "`a || b` is never false": "if (a || b) // 2/4\n f() // +\n else\n g() // -",
    "No test takes 1 of 2 outcomes of `a`": "if (a) f() // 1/2",
    "`s` never takes `is B`, `else`": "when (s) { // 1/3\n A -> f() // +\n is B -> g() // -\n else -> h() // -\n }",
    "No test takes 1 of 2 outcomes of this line": "return a ?: b // 1/2",
}


def test_a_mapping_has_actions_a_lens_and_a_diagnostic_that_follow_the_buffer(copy_project):
    root = copy_project("samples/kotlin-tickets")
    file = root / CONTROLLER
    with Editor([root]) as editor:
        editor.open(file)
        whole = "Generate tests for ShowController (5 endpoints)"
        assert list(actions_at(editor, file, MAPPING)) == ["Generate tests for GET /api/shows/{id}", whole]
        assert "Generate tests" in lenses_at(editor, file, MAPPING)
        assert MAPPING in shown(editor, file, "untested-endpoint")
        editor.replace(file, '"/api"', '"/v2"')
        assert "Generate tests for GET /v2/shows/{id}" in actions_at(editor, file, MAPPING)


@pytest.mark.jvm
@pytest.mark.slow
def test_tests_are_generated_from_the_unsaved_text_and_mark_the_gutter(copy_project):
    root = copy_project("samples/kotlin-tickets")
    controller, model = root / CONTROLLER, (root / CONTROLLER).with_name("Model.kt")
    with Editor([root], {"settings": {"warmUp": False, "verify": True}}) as editor:
        editor.open(controller)
        editor.open(model)
        editor.replace(model, '"standing"', '"on foot"')
        assert act(editor, controller, MAPPING, "Generate tests for GET")["tests"]
        [written] = [text for path, text in editor.buffers.items() if path.name.endswith("GeneratedTest.kt")]
        assert '"on foot"' in written
        handler = "fun get(@PathVariable id: Long) = boxOffice.show(id).toView()"
        editor.until(lambda: marks(editor, controller).get(handler) == "covered")
        editor.until(lambda: results(editor))
        assert not failing(editor)


@pytest.mark.parametrize("expected", GAPS)
def test_the_missing_outcome_is_named_only_where_the_lines_prove_it(expected):
    source = f"fun m() {{\n{GAPS[expected]}\n}}"
    lines = {}
    for number, text in enumerate(source.split("\n"), 1):
        if found := re.search(r"// (?:([+-])|(\d)/(\d))", text):
            lines[number] = Line(found[1] == "+") if found[1] else Line(True, int(found[2]), int(found[3]))
    assert missing_kotlin_outcome(source.encode(), 2, lines.get) == expected


def test_what_lines_tell_of_statements_and_conditions():
    source = b"fun m() {\n val a: Int\n val b = f() ?: 1\n if (b > 0)\n  g()\n}"
    assert [span.line for span in running_spans(source)] == [3, 4, 5]
    assert [span.line for span in hidden_branches(source)] == [3, 4]
