import os
import shutil
import subprocess

import pytest

from autotest.render.merge import merging
from autotest.render.templates_only import write_templates
from autotest.workspace.indexing import index_project

DEMO = "samples/demo-springboot"
ORDERS = "src/test/java/com/example/shop/order/generated/OrderControllerGeneratedTest.java"
REAL = """package com.example.shop.order.generated;

import org.junit.jupiter.api.Test;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

@WebMvcTest
class OrderControllerGeneratedTest {

    @Test
    void list_returnsOk() {
        check();
    }
}
"""
AWKWARD = r"""package com.example.club;

import org.springframework.web.bind.annotation.*;

public class Pages {
    public interface Test {}

    @RestController
    public static class Mock {
        @org.springframework.beans.factory.annotation.Autowired Test client;

        @GetMapping({"/a/*/\"b\"/\\u0041", "/a/{é:\\d{2}}"})
        String get(@RequestHeader("X-\n") String text) { return text; }
    }
}
"""


def templates_of(project, files=None):
    graph = index_project(project)
    return write_templates(graph, graph.endpoints, (files or {}).get)


@pytest.fixture(scope="module")
def demo(copy_project):
    return copy_project(DEMO)


@pytest.mark.parametrize(
    ("folder", "skipped"), [(DEMO, 11), ("tests/fixtures/boot2-junit4", 8), ("tests/fixtures/boot4-webflux", 4)]
)
@pytest.mark.jvm
def test_templates_leave_the_build_green(copy_project, find_jdk, folder, skipped):
    project = copy_project(folder)
    if folder.endswith("junit4"):
        (project / "src/main/java/com/example/club/Pages.java").write_text(AWKWARD, encoding="utf-8")
    for file, text in templates_of(project).files.items():
        (project / file).parent.mkdir(parents=True, exist_ok=True)
        (project / file).write_text(text, encoding="utf-8")

    command = [shutil.which("mvn"), "-B", "test", "-DskipTests=false", "-Dtest=*GeneratedTest"]
    environment = os.environ | {"JAVA_HOME": str(find_jdk(17).home)}
    run = subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True)

    assert run.returncode == 0, run.stdout[-3000:]
    assert f"Tests run: {skipped}, Failures: 0, Errors: 0, Skipped: {skipped}\n" in run.stdout


def test_every_endpoint_is_unverified_and_has_a_request_to_start_from(demo):
    templates = templates_of(demo)

    assert [result.outcome for result in templates.endpoints] == ["unverified"] * 11
    assert "/orders/1/instalments?months=1" in templates.files[ORDERS]
    assert r"{\"productId\": 1, \"quantity\": 1, " in templates.files[ORDERS]
    assert "@Mock OrderService orderService;" in templates.files[ORDERS]
    assert templates_of(demo, templates.files).files == templates.files


def test_a_real_run_replaces_unedited_templates(demo):
    merged = merging.merge(templates_of(demo).files[ORDERS], REAL)

    assert merged.text == merging.merge(None, REAL).text


def test_no_template_takes_the_name_of_a_kotlin_class(demo):
    assert (
        ORDERS not in templates_of(demo, {ORDERS.replace(".java", ".kt"): "class OrderControllerGeneratedTest"}).files
    )


def test_a_completed_template_outlives_a_real_run(demo):
    text = templates_of(demo).files[ORDERS].replace("months=1", "months=6")

    merged = merging.merge(text, REAL).text

    assert [test.name for test in merging.test_methods(merged)] == ["instalments_template", "list_returnsOk"]
    assert "@WebMvcTest" in merged and "class Standalone" in merged


@pytest.mark.parametrize("existing", [merging.merge(None, REAL).text, REAL, "class {"])
def test_templates_never_touch_real_tests(demo, existing):
    assert templates_of(demo, {ORDERS: existing}).files.get(ORDERS, existing) == existing


def test_a_module_without_test_libraries_gets_none_in_its_build(copy_project):
    templates = templates_of(copy_project("samples/multi-module"))

    assert (templates.files, len(templates.held)) == ({}, 2)
    assert all("spring-boot-starter-test" in result.reason.message for result in templates.endpoints)


def test_nor_does_one_with_a_format_check(copy_project):
    pom = copy_project(DEMO) / "pom.xml"
    pom.write_text(pom.read_text().replace("spring-boot-maven-plugin", "spring-javaformat-maven-plugin"))

    templates = templates_of(pom.parent)

    assert (templates.files, ORDERS in templates.held) == ({}, True)
