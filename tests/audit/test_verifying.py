"""Maven has the last word on drafts that a search would never have passed."""

import pytest

from autotest.api import open_graph
from autotest.build.opener import open_build
from autotest.model.results import EndpointResult, WrittenTest
from autotest.render.merge.merging import merge
from autotest.system.redaction import Redactor
from autotest.workspace.draft_verifier import DraftVerifier
from autotest.workspace.drafts import Drafts, listed_tests

pytestmark = pytest.mark.jvm

OLD, NEW = "src/test/java/a/OldGeneratedTest.java", "src/test/java/a/NewGeneratedTest.java"


def source(name, **bodies):
    methods = "".join(f"\n    @Test\n    void {test}() {{\n        {body};\n    }}\n" for test, body in bodies.items())
    imports = "import static org.junit.jupiter.api.Assertions.assertEquals;\n\nimport org.junit.jupiter.api.Test;\n"
    return f"package a;\n\n{imports}\nclass {name}GeneratedTest {{\n{methods}}}\n"


@pytest.fixture(scope="module")
def checked(copy_project):
    root = copy_project("samples/demo-springboot")
    (root / OLD).parent.mkdir()
    (root / OLD).write_text(merge(None, source("Old", drifted="assertEquals(200, 404)")).text)
    graph = open_graph(root)
    drafts = Drafts(graph.layout)
    added = source(
        "Old", passes="assertEquals(1, 1)", fails="assertEquals(1, 2)", leaks='assertEquals("try-the-shop", 1)'
    )
    drafts.put(OLD, merge(drafts.read(OLD), added).text)
    drafts.put(NEW, merge(None, source("New", broken="missing()")).text)
    with open_build(root) as build:
        checker = DraftVerifier(build, drafts, Redactor.for_project(root))
        checker.prepare()
        yield drafts, checker, checker.verify(with_coverage=False), graph.endpoints[0]


def test_only_new_tests_that_pass_remain(checked):
    drafts, _, verification, _ = checked
    assert {file: listed_tests(text) for file, text in drafts.files.items()} == {OLD: {"drifted", "passes"}}
    assert {case.method: case.outcome for case in verification.cases} == {"drifted": "failed", "passes": "passed"}


def test_an_old_test_that_fails_is_changed_behaviour(checked):
    _, checker, verification, _ = checked
    assert [(each.method, each.old, each.new) for each in checker.changes(verification)] == [("drifted", "200", "404")]


@pytest.mark.parametrize(
    ("success", "refusal", "outcome", "code"),
    [
        ("passes", "fails", "tested", None),
        ("fails", "passes", "partial", "failed-under-maven"),
        ("leaks", "fails", "blocked", "holds-secret"),
        ("drifted", "passes", "partial", "changed-behaviour"),
    ],
)
def test_outcomes_are_corrected(checked, success, refusal, outcome, code):
    _, checker, verification, endpoint = checked
    tests = tuple(WrittenTest("a.OldGeneratedTest", name, OLD, name == success) for name in (success, refusal))
    result = checker.corrected(EndpointResult(endpoint, "tested", tests=tests), verification)
    assert (result.outcome, result.reason and result.reason.code) == (outcome, code)
