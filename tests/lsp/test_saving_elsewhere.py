"""A save in other kinds of project, each with the tests of its audit."""

import pytest

from benchmarks.lsp_client import Editor
from tests.audit.commands import edit
from tests.lsp.shop import act, add_golden_tests, after_run, failing, messages, results, save_edit, shown

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

SETTINGS = {"settings": {"runOnSave": True, "verify": False}}


def test_a_constant_of_another_module_reaches_the_classes_that_copied_it(copy_project):
    root = copy_project("samples/multi-module")
    add_golden_tests(root, "helpdesk")
    rule = root / "common/src/main/java/com/example/helpdesk/common/RuleException.java"
    service = root / "features/tickets/src/main/java/com/example/helpdesk/ticket/TicketServiceImpl.java"
    edit(rule, "private final int code;", "public static final int ABSENT = 404;\n    private final int code;")
    edit(service, "RuleException(404,", "RuleException(RuleException.ABSENT,")
    with Editor([root], SETTINGS) as editor:
        editor.saves_when_asked = True
        editor.choose = lambda actions: actions[0]  # the test dependencies
        results(editor)
        save_edit(editor, rule, "ABSENT = 404", "ABSENT = 404 ")
        assert set(results(editor).values()) == {"passed"}
        assert save_edit(editor, rule, "ABSENT = 404", "ABSENT = 410") >= {"TicketControllerGeneratedTest"}
        assert len(failing(editor)) == 1
        [at_constant] = shown(editor, rule, "changed-behaviour").values()
        assert at_constant["message"].startswith("Was 404, is 410")
        after_run(editor, lambda: act(editor, rule, "ABSENT", "Accept the changed behaviour"))
        assert failing(editor) == set(), messages(editor)


@pytest.mark.parametrize(
    ("project", "golden", "name", "old", "new"),
    [
        ("tests/fixtures/boot2-junit4", "boot2-junit4", "MemberPages", '"Welcome, "', '"Hello, "'),
        ("samples/rentals", "rentals-flows", "EquipmentController", '"/api/equipment/"', '"/api/gear/"'),
    ],
)
def test_junit_4_and_flows_fail_and_pass_again(copy_project, project, golden, name, old, new):
    root = copy_project(project)
    add_golden_tests(root, golden)
    [source] = root.rglob(f"{name}.java")
    with Editor([root], SETTINGS) as editor:
        results(editor)
        save_edit(editor, source, old, f"{old} ")
        assert set(results(editor).values()) == {"passed"}, editor.status()
        save_edit(editor, source, old, new)
        assert failing(editor) and shown(editor, source, "changed-behaviour")
        save_edit(editor, source, new, old)
        assert set(results(editor).values()) == {"passed"}
