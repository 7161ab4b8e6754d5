"""One build with much that can go wrong, on each major version. The tests share it, and run in order.

It has both DSLs, a moved project, a catalog, buildSrc, a toolchain, Lombok, Spotless with a ratchet, Checkstyle, its
own JaCoCo, the configuration cache, a broken test, and a test task that is disabled and excludes our tests.
"""

import contextlib
import os
from types import SimpleNamespace

import psutil
import pytest

from autotest.build.opener import open_build
from tests.audit.commands import snapshot
from tests.engine.audits import Listener

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
WEB = "apps/site"
OURS = f"{WEB}/src/test/java/shop/web/CheckoutGeneratedTest.java"
TEST = """package shop.web;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import shop.store.Shelf;

@DisplayName("The checkout")
class CheckoutGeneratedTest {
    @Test @DisplayName("ten cost less") void discount() { assertEquals(48, new Checkout().total(10)); }
    @ParameterizedTest @ValueSource(ints = {3}) void shelves(int size) { assertEquals(size, Shelf.size()); }
    @Test void wrong() { throw new IllegalStateException("outer", new ArithmeticException("inner")); }
    @Test @Disabled void off() {}
    @Test void connects() throws Exception { new java.net.Socket("127.0.0.1", PORT).close(); }
    @Nested class Surroundings {
        @Test void areMadeUp() throws Exception {
            java.util.Properties settings = new java.util.Properties();
            settings.load(getClass().getResourceAsStream("/application.properties"));
            assertFalse(settings.getProperty("shop.api-key").startsWith("k8Jq"));
            assertNull(System.getenv("SHOP_TOKEN"));
            assertEquals("north strict", System.getenv("SHOP_REGION") + " " + System.getProperty("shop.mode"));
            assertEquals("1.8", System.getProperty("java.specification.version"));
        }
    }
}
"""


@pytest.fixture(scope="module", params=[7, 8, 9])
def awkward(request, copy_project, with_gradle, find_jdk):
    find_jdk(8, 8)
    root = copy_project("tests/gradle/projects/awkward")
    with pytest.MonkeyPatch.context() as patch, contextlib.closing(Listener()) as listener:
        patch.setenv("PATH", with_gradle(request.param)["PATH"])
        patch.setenv("SHOP_TOKEN", "made-up-for-this-test")
        test = TEST.replace("PORT", str(listener.port))
        yield SimpleNamespace(root=root, before=snapshot(root), listener=listener, test=test)


@pytest.fixture
def build(awkward):
    with open_build(awkward.root) as opened:
        yield opened


def test_a_module_is_described_with_its_siblings_and_what_it_lacks(build):
    module = build.compile([WEB])[WEB]

    assert (module.jdk.version, module.language_level, module.test_jvm_arguments) == (8, 8, ("-Dshop.mode=strict",))
    files = [sorted(path.name for path in folder.rglob("*.*")) for folder in module.class_folders]
    assert files == [["Checkout.class"], ["Prices.class", "application.properties"], ["Shelf.class"]]
    assert "junit-platform-launcher-1.12.2.jar" in [jar.name for jar in module.libraries]
    assert [change.file for change in build.missing_dependencies] == [
        "gradle/libs.versions.toml",
        *[f"{WEB}/build.gradle.kts"] * 2,
    ]
    assert [obstacle.code for obstacle in build.plain_run_obstacles()] == ["tests-skipped"]


def test_our_files_are_formatted(build, awkward):
    assert build.format({OURS: awkward.test.replace("{\n", "{  \n")}) == {OURS: awkward.test}


def test_our_tests_run_guarded_measured_and_without_secrets(build, awkward):
    result = build.verify({OURS: awkward.test})

    outcomes = {(case.class_name.removeprefix("shop.web."), case.method): case.outcome for case in result.cases}
    assert outcomes == {
        ("CheckoutGeneratedTest", "discount"): "passed",
        ("CheckoutGeneratedTest", "shelves"): "passed",
        ("CheckoutGeneratedTest", "wrong"): "failed",
        ("CheckoutGeneratedTest", "off"): "skipped",
        ("CheckoutGeneratedTest", "connects"): "failed",
        ("CheckoutGeneratedTest$Surroundings", "areMadeUp"): "passed",
    }, result.log
    assert "outer\nCaused by: java.lang.ArithmeticException: inner" in [case.message for case in result.cases]
    assert [(hit.kind, hit.method) for hit in result.guard_hits] == [("network", "connects")]
    assert not awkward.listener.was_reached()
    assert (result.crash, result.rejections) == (None, ())
    assert [warning for warning in result.warnings if "was skipped" in warning] == []
    assert [error.file for error in result.broken_tests] == [f"{WEB}/src/test/java/shop/web/BrokenTest.java"]
    assert result.coverage.files["core/src/main/java/shop/core/Prices.java"].lines[8].is_covered
    assert build.missing_dependencies[-1].lines == ('testImplementation(project(":store"))',)


def test_checks_judge_our_files_and_a_green_run_without_tests_is_no_pass(build):
    untidy = "package shop.web;  \nimport org.junit.jupiter.api.*;\n"
    untidy += "class CheckoutGeneratedTest { @Test void passes() {} }\n"
    broken = f"{WEB}/src/test/java/shop/web/BrokenTest.java"

    result = build.verify({OURS: untidy, broken: None}, tests="all", with_coverage=False)
    assert sorted(rejection.plugin for rejection in result.rejections) == ["Checkstyle", "Spotless"], result.log
    assert result.not_run == ("shop.web.CheckoutGeneratedTest",)  # the build's own run excludes it
    assert not result.passed


def test_what_the_tests_of_one_run_needed_is_not_asked_of_the_next(build):
    build.compile([WEB])

    assert (build.gradle.starts, [change for change in build.missing_dependencies if change.is_for_given_tests]) == (
        0,
        [],
    )


def test_only_adding_dependencies_changes_the_project(build, awkward):
    build.verify({OURS: awkward.test}, with_coverage=False)
    starts = build.gradle.starts
    assert snapshot(awkward.root) == awkward.before

    assert sorted(build.add_test_dependencies()) == [f"{WEB}/build.gradle.kts", "gradle/libs.versions.toml"]
    build.sync()
    build.compile([WEB])

    assert (build.gradle.starts, build.missing_dependencies) == (starts, [])
    script = (awkward.root / WEB / "build.gradle.kts").read_text()
    assert '\ttestRuntimeOnly(libs.junit.platform.launcher)\n\ttestImplementation(project(":store"))\n}' in script


def test_no_daemon_is_left(awkward, private_cache):
    processes = psutil.process_iter(["environ"])
    jobs = [(process.info["environ"] or {}).get("AUTOTEST_GRADLE_JOB", "") for process in processes]
    assert [job for job in jobs if job.startswith(os.fspath(private_cache))] == []
