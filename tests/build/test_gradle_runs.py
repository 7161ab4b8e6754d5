"""What is made of Gradle's output, and of what it says about a project. No Gradle runs."""

import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from autotest.build.errors import CompileError
from autotest.build.gradle.compiled_modules import mirror
from autotest.build.gradle.description import Artifact, ClassPath, TestTask
from autotest.build.gradle.failures import compile_errors, explain_failure, output_of
from autotest.build.gradle.jdk_requirements import requirement_in_log, requirements_of_formatters
from autotest.build.gradle.launcher import Gradle, GradleRun, find_gradle
from autotest.build.gradle.missing_libraries import ResolvedModule
from autotest.build.gradle.verifier import read_case
from autotest.database.servers import has_jar
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

JAVAC = """/copy/src/A.java:3: error: cannot find symbol
    Missing missing;
    ^
  symbol:   class Missing
  location: class A
/copy/src/A.java:9: warning: [removal] old
"""
STARTER = ["spring-test:6", "spring-boot-test-autoconfigure:3", "mockito-core:5", "json-path:2", "hamcrest:3"]
JUPITER = ["junit-jupiter-api:5", "junit-jupiter-engine:5", "junit-platform-engine:1.10"]


def failure(text):
    return f"FAILURE: Build failed with an exception.\n\n* What went wrong:\n{text}\n\n* Try:\n> Run with --info.\n"


def test_compile_errors_are_listed_once():
    kotlin = "e: file:///copy/my%20app/B.kt:7:2 Unresolved reference\ne: /copy/C.kt: (8, 1): Expecting ')'\n"
    log = JAVAC + kotlin + failure("  " + JAVAC.replace("\n", "\n  "))
    assert list(map(str, compile_errors(log, Path("/copy")))) == [
        "src/A.java:3: cannot find symbol; symbol: class Missing; location: class A",
        "my app/B.kt:7: Unresolved reference",
        "C.kt:8: Expecting ')'",
    ]


@pytest.mark.parametrize(
    ("log", "code"),
    [
        (JAVAC, "compile-failed"),
        (failure("> Could not resolve all files for configuration ':compileClasspath'."), "dependency-unresolved"),
        (failure("Plugin [id: 'x'] was not found in any of the following sources:"), "dependency-unresolved"),
        (failure("Could not compile build file '/copy/build.gradle'."), "bad-build-script"),
        (failure("> Cannot find a Java installation on your machine matching: {languageVersion=99}"), "jdk-mismatch"),
        (failure("> Spring Boot plugin requires Gradle 8.x (8.14 or later) or 9.x."), "gradle-build"),
        (failure("Java heap space"), "gradle-out-of-memory"),
        (failure("No space left on device"), "disk-full"),
        ("java.io.FileNotFoundException: x\n\tat org.gradle.wrapper.Download.download(Download.java:1)", "no-gradle"),
        (failure("Execution failed for task ':generate'."), "gradle-failed"),
    ],
)
def test_a_failure_gets_a_code_a_cause_and_a_next_step(log, code):
    error = explain_failure(GradleRun(False, log), Path("/copy"))
    assert (error.code, bool(error.remedy)) == (code, True)
    assert "--info" not in error.message


def test_a_tasks_output_is_told_from_the_others():
    log = "> Task :a:pmdTest FAILED\nmine\n> Task :a:test\nother\n" + failure("Execution failed for task ':a:pmdTest'.")
    output = output_of(":a:pmdTest", log + failure("Execution failed for task ':b:pmdTest'."))
    assert "mine" in output and "':a:pmdTest'" in output and "other" not in output and ":b:" not in output


def test_gradle_runs_on_a_jdk_with_which_the_formatter_can_read_the_sources():
    projects = [("21", ["spotlessJavaApply"]), ("25", ["checkstyleTest"])]
    needed = requirements_of_formatters(SimpleNamespace(language_level=level, tasks=tasks) for level, tasks in projects)
    assert [(each.lowest, each.is_strict) for each in needed] == [(21, False)]


def test_a_plugin_can_ask_for_a_later_jdk():
    log = "> Dependency requires at least JVM runtime version 17. This build uses a Java 11 JVM."
    assert requirement_in_log(log, Jdk(Path(), 11)).lowest == 17


@pytest.mark.parametrize(("name", "method"), [("sums(int)[2]", "sums"), ("sums", "sums"), ("initializationError", "")])
def test_a_result_is_credited_to_its_method(name, method):
    answer = {"module": ".", "class_name": "a.B", "name": name, "result": "FAILURE", "message": "m", "cause": "c\nd"}
    case = read_case(answer)
    assert (case.method, case.outcome, case.message) == (method, "failed", "m\nCaused by: c")


@pytest.mark.parametrize(
    ("fields", "is_obstacle"),
    [
        ({"is_enabled": False}, True),
        ({"framework": "TestNG"}, True),
        ({"includes": ["**/*Spec.class"]}, True),
        ({"includes": ["com/shop/**"], "excludes": ["**/*IT.class"]}, False),
        ({"excludes": ["**/generated/**"]}, True),
        ({"filter_includes": ["com.shop.*"], "filter_excludes": ["*IntegrationTest*"]}, False),
        ({"filter_excludes": ["*Controller*"]}, True),
    ],
)
def test_what_keeps_a_plain_run_from_our_tests(fields, is_obstacle):
    assert bool(TestTask(**{"framework": "JUnitPlatform", **fields}).plain_run_obstacle(".")) == is_obstacle


def class_path(jars, framework="JUnitPlatform", gradle_version="8.5", **fields):
    pairs = (jar.split(":") for jar in [*jars, "spring-webmvc:6", "tomcat-embed-core:10"])
    artifacts = [Artifact(file=name, is_runtime_only=False, name=name, version=version) for name, version in pairs]
    task = TestTask(framework=framework)
    return ClassPath(name=".", gradle_version=gradle_version, entries=[], artifacts=artifacts, test=task, **fields)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (class_path([*STARTER, *JUPITER]), []),
        (class_path([*STARTER, *JUPITER], gradle_version="9.0"), ["junit-platform-launcher 1.10"]),
        (class_path([*STARTER, *JUPITER], framework="JUnit"), ["platform"]),
        (class_path([*STARTER, *JUPITER, "junit:4.13"], framework="JUnit", gradle_version="9.0"), []),
        (class_path([]), ["spring-boot-starter-test 3.5.0"]),
        (class_path([], has_boot_platform=True), ["spring-boot-starter-test"]),
        (class_path([], managed=["org.springframework.boot:spring-boot-starter-test"]), ["spring-boot-starter-test"]),
    ],
)
def test_what_a_script_lacks(path, expected):
    changes = ResolvedModule("build.gradle", path).needed_changes("3.5.0", [], [], wants_optional=False)
    assert [f"{change.artifact or change.kind} {change.version}".strip() for change in changes] == expected


def test_a_library_that_tests_name_is_declared_if_it_is_there_at_run_time(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.jar", "w") as jar:
        jar.writestr("org/data/Store.class", "")
    hidden = Artifact(file=str(tmp_path / "data.jar"), is_runtime_only=True, group="g", name="data", version="1")
    module = ResolvedModule("build.gradle", replace(class_path([]), artifacts=[hidden]))

    def declared(message):
        return [change.artifact for change in module.changes_for_errors([CompileError("T.java", 1, message)], {})]

    assert declared("cannot access Store; class file for org.data.Store not found") == ["data"]
    assert declared("package org.other does not exist") == []


def test_a_mirror_follows_its_folders(write_tree):
    root = write_tree({"java/a/A.class": "new", "more/a/A.class": "hidden", "more/b": "", "all/b/Old.class": ""})
    mirror([root / "java", root / "more", root / "absent"], root / "all")
    files = {path.name: path.read_text() for path in (root / "all").rglob("*") if path.is_file()}
    assert files == {"A.class": "new", "b": ""}


def test_testcontainers_in_gradles_cache_is_no_driver():
    assert not has_jar([Path("files-2.1/org.testcontainers/postgresql/1.20.0/ab/postgresql-1.20.0.jar")], "postgresql")


def wrapper(version, script):
    settings = f"distributionUrl=file\\:/absent/gradle-{version}-bin.zip"
    files = {"gradle/wrapper/gradle-wrapper.properties": settings, "gradle/wrapper/gradle-wrapper.jar": ""}
    return {"gradlew": script, **files}


@pytest.mark.parametrize(("files", "code"), [({}, "no-gradle"), (wrapper("6.9", ""), "gradle-build")])
def test_a_missing_or_old_gradle(write_tree, monkeypatch, files, code):
    root = write_tree(files)
    for name in ("PATH", "GRADLE_HOME"):
        monkeypatch.setenv(name, str(root))
    with pytest.raises(AutotestError) as raised:
        find_gradle(root)
    assert raised.value.code == code


@pytest.mark.parametrize(
    ("script", "log", "notes"),
    [("echo wrapper $1", "wrapper -Pa=b\n", 0), ("echo at org.gradle.wrapper.Download.get; exit 1", "installed\n", 1)],
)
def test_the_wrapper_runs_unless_it_cannot_get_its_gradle(write_tree, monkeypatch, script, log, notes):
    root = write_tree({"bin/gradle": "#!/bin/sh\necho installed", **wrapper("8.5", script)})
    (root / "bin/gradle").chmod(0o755)
    monkeypatch.setenv("PATH", str(root / "bin"))
    events = []
    run = Gradle(find_gradle(root), ["-Pa=b"], 30, listener=events.append).run(root, Jdk(root, 17), {})
    assert (run.log, len(events)) == (log, notes)


@pytest.mark.parametrize(
    ("jdk", "tasks", "is_open"), [(17, ["format"], True), (17, [], False), (11, ["format"], False)]
)
def test_javac_is_opened_to_formatters_where_it_is_closed(write_tree, monkeypatch, jdk, tasks, is_open):
    root = write_tree(wrapper("7.4", "echo $JDK_JAVA_OPTIONS"))
    monkeypatch.setenv("JDK_JAVA_OPTIONS", "-Dusers=own")
    log = Gradle(find_gradle(root), [], 30).run(root, Jdk(root, jdk), {"tasks": tasks}).log
    assert ("javac.parser=ALL-UNNAMED" in log, log.endswith("-Dusers=own\n")) == (is_open, True)
