"""What the build's side knows of Kotlin, with no JVM."""

import pytest

from autotest.build.kotlin_sources import kotlin_source_of
from autotest.build.maven.failures import compile_errors
from autotest.render.templates_only import write_templates
from tests.graph.projects import write
from tests.kotlin.projects import kotlin_graph


@pytest.mark.parametrize("place", ["{root}/src/A B.kt: (7, 3)", "file://{root}/src/A%20B.kt:7:3"])
def test_the_compilers_errors_are_read_in_both_of_its_formats(tmp_path, place):
    [error] = compile_errors(f"[ERROR] {place.format(root=tmp_path)} Unresolved reference: x\n", tmp_path)
    assert (error.file, error.line, error.message) == ("src/A B.kt", 7, "Unresolved reference: x")


def test_a_classs_file_is_found_by_its_name_and_package(tmp_path):
    files = {
        "classes/shop/Order.class": b"\x01\x00\x11Lkotlin/Metadata;\x01\x00\x08Model.kt",
        "src/a/Model.kt": "package other",
        "src/b/Model.kt": "@file:Suppress\npackage shop",
    }
    folders = [write(tmp_path, files) / "classes"], [tmp_path / "src"]
    assert kotlin_source_of("shop.Order", *folders) == tmp_path / "src/b/Model.kt"
    assert kotlin_source_of("shop.Absent", *folders) is None


def test_a_template_has_a_name_that_java_takes(tmp_path):
    graph = kotlin_graph(tmp_path, A="package web\n@RestController\nclass A {\n @GetMapping fun `find all`() = 1\n}")
    templates = write_templates(graph, graph.endpoints, lambda _: None)
    [(file, text)] = (templates.files | templates.held).items()
    assert file == "src/test/java/web/generated/AGeneratedTest.java"
    assert "void findall_template()" in text
