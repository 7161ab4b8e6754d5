"""Everything that names a generated class agrees on the name."""

from types import SimpleNamespace

import pytest

from autotest.audit.model.candidates import candidate_for
from autotest.model.test_naming import TestNaming
from autotest.render.templates_only import write_templates
from autotest.workspace.indexing import index_project

NESTED = """package com.example.shop;

import org.springframework.web.bind.annotation.*;

public class Outer {
    @RestController
    public static class Inner {
        @GetMapping("/nested")
        public String show() { return "nested"; }
    }
}
"""
FOLDER = "src/test/java/com/example/shop/generated"
NESTED_TEST = f"{FOLDER}/OuterInnerGeneratedTest.java"


@pytest.fixture(scope="module")
def nested(copy_project):
    root = copy_project("samples/demo-springboot")
    (root / "src/main/java/com/example/shop/Outer.java").write_text(NESTED)
    graph = index_project(root)
    (endpoint,) = [each for each in graph.endpoints if each.path == "/nested"]
    return SimpleNamespace(graph=graph, endpoint=endpoint)


def test_a_model_adds_to_the_tests_of_a_nested_controller(nested):
    files = {NESTED_TEST: "package com.example.shop.generated;\n\nclass OuterInnerGeneratedTest {\n}\n"}
    candidate = candidate_for(None, nested.graph, nested.endpoint, files)
    assert candidate.file == f"{FOLDER}/OuterInnerShowModelGeneratedTest.java"
    assert TestNaming(nested.endpoint.controller).owns(candidate.file)


def test_the_template_of_a_nested_controller_is_where_a_real_run_will_replace_it(nested):
    templates = write_templates(nested.graph, [nested.endpoint], {}.get)
    assert list(templates.files) == [NESTED_TEST]
    assert "class OuterInnerGeneratedTest {" in templates.files[NESTED_TEST]


@pytest.mark.parametrize(
    ("controller", "classes"),
    [
        ("a.b.Pets", ("a.b.generated.PetsGeneratedTest", "a.b.PetsGeneratedTest")),
        ("a.Outer$Inner", ("a.generated.OuterInnerGeneratedTest", "a.OuterInnerGeneratedTest")),
        ("Pets", ("generated.PetsGeneratedTest", "PetsGeneratedTest")),
    ],
)
def test_a_test_class_is_below_or_beside_its_controller(controller, classes):
    assert TestNaming(controller).possible_classes() == classes


@pytest.mark.parametrize(
    ("file", "is_owned", "is_main"),
    [
        ("a/b/generated/PetsGeneratedTest.java", True, True),
        ("a/b/PetsGeneratedTest.java", True, True),
        ("a/b/generated/PetsListModelGeneratedTest.java", True, False),
        ("a/c/generated/PetsGeneratedTest.java", False, False),
        ("a/b/generated/PetsAdminGeneratedTest.java", False, False),
        ("a/b/PetsTest.java", False, False),
    ],
)
def test_a_controller_owns_only_its_own_files(file, is_owned, is_main):
    naming = TestNaming("a.b.Pets")
    assert naming.owns(f"src/test/java/{file}") == is_owned
    assert naming.is_main_file(f"src/test/java/{file}") == is_main
