"""One editing session on the shop, whose script lacks the test libraries. Each test carries on from the last."""

import pytest

from benchmarks.lsp_client import Editor
from tests.audit.commands import edit
from tests.gradle.builds import shops_script, without_maven
from tests.lsp.shop import (
    ORDER_SERVICE,
    ORDER_TESTS,
    ORDERS,
    act,
    configure,
    failing,
    files_changed,
    jvms,
    marks,
    messages,
    results,
    save_edit,
)

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
CANCEL = '@PostMapping("/{id}/cancel")'
SHIPPED = 'throw new ConflictException("Order " + order.getId() + " has already shipped");'


@pytest.fixture(scope="module")
def root(copy_project):
    root = without_maven(copy_project("samples/demo-springboot"), shops_script("testImplementation"))
    (root / "src/test/java/com/example/shop/product/ProductControllerTest.java").unlink()
    return root


@pytest.fixture(scope="module")
def editor(root, only_gradle):
    with Editor([root]) as editor:
        editor.saves_when_asked = True
        editor.patience_seconds = 600
        for file in (ORDERS, ORDER_SERVICE):
            editor.open(root / file)
        yield editor


def stages(editor):
    return " ".join(each["value"].get("message", "") for each in editor.sent("$/progress"))


def test_an_action_adds_the_libraries_when_allowed_and_gradle_measures_its_tests(editor, root):
    editor.choose = lambda actions: next((each for each in actions if each["title"] == "Add to build.gradle"), None)

    answer = act(editor, root / ORDERS, CANCEL, "Generate tests for POST")

    assert answer and len(answer["tests"]) >= 4, messages(editor)
    assert "spring-boot-starter-test'\n" in (root / "build.gradle").read_text()
    editor.until(lambda: "Running Gradle" in stages(editor))
    editor.until_idle()
    assert marks(editor, root / ORDER_SERVICE)[SHIPPED] == "covered"
    assert set(results(editor).values()) == {"passed"}
    assert "cancel_returnsOk" in (root / ORDER_TESTS).read_text()


def test_a_save_runs_the_tests_and_the_worker_stays(editor, root):
    configure(editor, runOnSave=True)
    workers = jvms(editor)

    save_edit(editor, root / ORDER_SERVICE, " has already shipped", " has left")

    assert failing(editor) == {"cancel_whenOrderStatusIsShipped_returnsConflict"}
    assert workers and set(workers) <= set(jvms(editor))


def test_a_broken_script_is_named_at_the_next_action(editor, root):
    configure(editor)
    edit(root / "build.gradle", "repositories {", "repositories {{")
    files_changed(editor, root / "build.gradle")

    assert act(editor, root / ORDERS, CANCEL, "Generate tests for POST") is None

    assert "build.gradle" in messages(editor)[-1]
