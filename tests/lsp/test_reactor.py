"""One editing session on the multi-module sample, whose poms lack the test dependencies. The tests go in order."""

import psutil
import pytest

from benchmarks.lsp_client import IGNORE, Editor
from tests.audit.commands import edit, snapshot
from tests.lsp.shop import act, assert_all_end, cancel_progress, jvms, messages

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

MODULE = "features/tickets"
TICKETS = f"{MODULE}/src/main/java/com/example/helpdesk/ticket/TicketController.java"
TICKET_TESTS = f"{MODULE}/src/test/java/com/example/helpdesk/ticket/generated/TicketControllerGeneratedTest.java"
DELETE = '@DeleteMapping("/{id}")'
FORMATTER = """<build><plugins><plugin>
    <groupId>io.spring.javaformat</groupId>
    <artifactId>spring-javaformat-maven-plugin</artifactId>
    <version>0.0.47</version>
</plugin></plugins></build>"""


@pytest.fixture(scope="module")
def root(copy_project):
    root = copy_project("samples/multi-module")
    edit(root / MODULE / "pom.xml", "</project>", f"{FORMATTER}\n</project>")
    return root


@pytest.fixture(scope="module")
def editor(root):
    with Editor([root], {"settings": {"verify": False}}) as editor:
        editor.saves_when_asked = True
        editor.open(root / TICKETS)
        yield editor


def start_generating(editor, root):
    target = {"uri": (root / TICKETS).as_uri(), "position": editor.at(root / TICKETS, DELETE)}
    return editor.start("workspace/executeCommand", command="autotest.generateEndpointTests", arguments=[target])


def test_declining_the_test_dependencies_changes_nothing(editor, root):
    before = snapshot(root)
    assert act(editor, root / TICKETS, DELETE, "Generate tests for DELETE") is None
    assert "cannot run them yet" in editor.sent("window/showMessageRequest")[-1]["message"]
    assert messages(editor)[-1].startswith("No test was added")
    assert snapshot(root) == before


def test_an_unanswered_question_can_be_cancelled(editor, root):
    editor.choose = lambda actions: IGNORE
    request = start_generating(editor, root)
    editor.until(lambda: len(editor.sent("window/showMessageRequest")) == 2)
    cancel_progress(editor, "Tests for")
    assert editor.answer(request) is None
    assert editor.sent("workspace/applyEdit") == []


def test_with_consent_the_module_gets_its_dependencies_and_formatted_tests(editor, root):
    editor.choose, worker = lambda actions: actions[0], jvms(editor)
    assert act(editor, root / TICKETS, DELETE, "Generate tests for DELETE")["tests"]
    assert "<scope>test</scope>" in (root / MODULE / "pom.xml").read_text()
    editor.until(lambda: "\n\t@Test" in (root / TICKET_TESTS).read_text())
    editor.until_idle()
    assert jvms(editor) == worker


def test_a_changed_pom_restarts_the_worker_and_nothing_outlives_the_editor(editor, root):
    [old] = jvms(editor)
    edit(root / "pom.xml", "<properties>", "<properties><changed>yes</changed>")
    before = snapshot(root)
    start_generating(editor, root)
    editor.until(lambda: jvms(editor) and not old.is_running())

    children = psutil.Process(editor.process.pid).children(recursive=True)
    editor.process.stdin.close()  # all that a server sees of a killed editor
    assert editor.process.wait(30) == 0
    assert_all_end(children)
    assert snapshot(root) == before
