"""One reactor that fights back in many ways at once, built by the real Maven."""

import os
import shutil
import subprocess

import pytest

from autotest.build.build_file_changes import describe_changes
from autotest.build.interface import BuildOptions
from autotest.build.jdks import QUICK_START
from autotest.build.opener import open_build

pytestmark = pytest.mark.jvm

PRICES = "core/src/main/java/shop/Prices.java"
GOOD = "web/src/test/java/shop/generated/PriceControllerGeneratedTest.java"


def java_test(name, body, tag='@Tag("fast")'):
    """Not in the project's format."""
    source = f"""package shop.generated;
import org.junit.jupiter.api.*;
{tag} class {name} {{
    @Test void check() {{ {body} }}
}}
"""
    return {f"web/src/test/java/shop/generated/{name}.java": source}


PASSING = java_test("PriceControllerGeneratedTest", "Assertions.assertEquals(10, new shop.PriceController().price(2));")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def project(copy_project):
    copied = copy_project("tests/build/projects/awkward")
    return (copied.rename(copied.with_name('Zoë\'s "new" shop & 店')) / "shop").resolve()


@pytest.fixture(scope="module")
def build(project):
    before = snapshot(project.parent)
    with open_build(project) as opened:
        opened.compile(["web"])
        yield opened
    assert snapshot(project.parent) == before


@pytest.fixture(scope="module")
def formatted(build):
    return build.format(PASSING)


@pytest.fixture(scope="module")
def verified(build, formatted):
    return build.verify(formatted)


@pytest.fixture(scope="module")
def troubled(build, verified):
    failing = java_test("FailingGeneratedTest", 'Assertions.assertEquals("a\\uFFFF", "b");')
    broken = java_test("BrokenGeneratedTest", "missing();")
    untagged = java_test("UntaggedGeneratedTest", "", tag="")
    return build.verify(failing | broken | untagged, with_coverage=False)


def test_describes_the_module_and_its_sibling(build, project):
    module = build.compile(["web"])["web"]
    assert not module.root.is_relative_to(project.parent)
    assert [folder.relative_to(module.root).as_posix() for folder in module.class_folders] == [
        "web/target/classes",
        "core/target/classes",
    ]
    assert (module.class_folders[1] / "shop/Prices.class").is_file()
    assert (module.language_level, module.test_source_folder) == (17, "web/src/test/java")
    assert module.test_tags == ("fast",)
    assert module.test_jvm_arguments == ("-Dshop.region=north east", "--add-opens=java.base/java.lang=ALL-UNNAMED")


def test_missing_test_dependencies_are_supplied_in_the_copy_and_reported(build):
    assert any(jar.name.startswith("mockito-core") for jar in build.compile(["web"])["web"].libraries)
    assert describe_changes(build.missing_dependencies).splitlines()[:7] == [
        "In web/pom.xml, in <dependencies>:",
        "    <dependency>",
        "        <groupId>org.springframework.boot</groupId>",
        "        <artifactId>spring-boot-starter-test</artifactId>",
        "        <version>3.5.16</version>",
        "        <scope>test</scope>",
        "    </dependency>",
    ]
    assert [change.place for change in build.missing_dependencies] == ["<dependencies>", "<build><plugins>"]


def test_tool_jars_are_exactly_those_asked_for(build):
    jars = build.tool_jars("org.jacoco:org.jacoco.cli:0.8.16:nodeps", "org.jacoco:org.jacoco.core:0.8.16")
    assert [jar.name for jar in jars] == ["org.jacoco.cli-0.8.16-nodeps.jar", "org.jacoco.core-0.8.16.jar"]
    assert all(jar.is_file() for jar in jars)


def test_the_projects_formatter_makes_the_file_pass_its_gate(build, formatted, verified):
    assert "\n\t@Test\n\tvoid check() {\n" in formatted[GOOD]
    assert verified.rejections == ()
    starts = build.maven.starts
    assert build.format(formatted) == build.format(PASSING) == formatted
    assert build.maven.starts == starts


def test_runs_only_the_given_tests_although_the_pom_skips_all(verified):
    assert verified.passed
    assert [(case.module, case.class_name, case.method) for case in verified.cases] == [
        ("web", "shop.generated.PriceControllerGeneratedTest", "check")
    ]
    assert any("<skipTests>true</skipTests>" in warning for warning in verified.warnings)


def test_a_broken_test_of_the_project_is_left_out_and_named(verified):
    assert [(e.file, e.line) for e in verified.broken_tests] == [("web/src/test/java/shop/OutdatedTest.java", 6)]
    assert verified.compile_errors == ()


def test_measures_the_sibling_module_despite_a_fixed_arg_line(verified):
    prices = verified.coverage.files[PRICES]
    assert prices.module == "core"
    assert {number: line.is_covered for number, line in prices.lines.items()} == {3: True, 6: True, 7: False, 9: True}
    assert (prices.lines[6].branches.covered, prices.lines[6].branches.total) == (1, 2)


def test_leaves_no_test_behind_in_the_copy(build, verified):
    module = build.compile(["web"])["web"]
    assert not (module.root / GOOD).exists()
    assert list(module.test_class_folder.rglob("*.class")) == []


def test_each_troubled_file_gets_its_own_verdict(troubled):
    assert not troubled.passed
    assert troubled.coverage is None
    [error] = troubled.compile_errors
    assert (error.file.rpartition("/")[2], error.line) == ("BrokenGeneratedTest.java", 4)
    assert "method missing()" in error.message
    [case] = troubled.cases
    assert (case.outcome, case.message) == ("failed", "expected: <a> but was: <b>")
    assert troubled.not_run == ("shop.generated.UntaggedGeneratedTest",)


def test_a_gate_that_rejects_our_files_is_reported_and_passed_by(troubled):
    assert {rejection.plugin for rejection in troubled.rejections} == {"spring-javaformat-maven-plugin"}
    assert len(troubled.rejections) == 3


def test_a_test_jvm_that_runs_out_of_memory_is_no_pass(build, verified):
    hungry = java_test("HungryGeneratedTest", "long[] all = new long[200_000_000];")
    verification = build.verify(build.format(hungry))
    assert not verification.passed
    assert verification.crash == "The test JVM ran out of memory."
    assert verification.coverage is None


def test_own_tests_are_measured_apart_and_together(build, verified):
    own = build.run_own_tests(["web"])
    assert [case.method for case in own.cases] == ["bulkIsCheaper"]
    assert {line for file, line in own.coverage.covered_lines if file == PRICES} == {3, 6, 7}
    assert build.coverage(own, verified).files[PRICES].lines[6].branches.covered == 2


def test_pit_tells_killed_mutants_from_survivors(build, formatted):
    mutants = build.mutate(formatted, ["shop.Prices"])
    assert {mutant.file for mutant in mutants} == {PRICES}
    statuses = {(mutant.line, mutant.status) for mutant in mutants}
    assert statuses == {(6, "KILLED"), (6, "SURVIVED"), (7, "NO_COVERAGE"), (9, "KILLED")}


def test_life_of_a_project_from_added_dependencies_to_a_deleted_resource(copy_project):
    project = copy_project("tests/build/projects/awkward") / "shop"
    original = (project / "web/pom.xml").read_text()
    with open_build(project, BuildOptions(add_test_dependencies=True)) as build:
        build.compile(["web"])
        assert build.add_test_dependencies() == ["web/pom.xml"]
        assert build.missing_dependencies == []
    edited = (project / "web/pom.xml").read_text()
    assert "\t\t\t<artifactId>spring-boot-starter-test</artifactId>\n" in edited
    remaining = iter(edited.splitlines())
    assert all(line in remaining for line in original.splitlines())

    (project / "README.md").write_text("Nothing that a compiler reads.")
    (project / "web/src/test/java/shop/OutdatedTest.java").unlink()
    os.utime(project / PRICES)
    with open_build(project) as build:
        classes = build.compile(["web"])["web"].class_folders[1]
        assert (build.maven.starts, build.missing_dependencies) == (0, [])

        build.sync({PRICES: (project / PRICES).read_text().replace("int total", "int sum")})
        [error] = build.verify(PASSING).compile_errors
        assert (error.file, error.line) == ("web/src/main/java/shop/PriceController.java", 12)

        (project / "core/src/main/resources/prices.properties").unlink()
        build.sync()
        build.compile(["web"])
        assert not (classes / "prices.properties").exists()

    parent = project.parent / "pom.xml"
    parent.write_text(parent.read_text().replace("<skipTests>true</skipTests>", ""))
    quick = {**os.environ, "JAVA_TOOL_OPTIONS": QUICK_START}
    plain = subprocess.run([shutil.which("mvn"), "-B", "test"], cwd=project, env=quick, capture_output=True, text=True)
    assert "Tests run: 1, Failures: 0, Errors: 0" in plain.stdout
