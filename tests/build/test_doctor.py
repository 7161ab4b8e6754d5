import json

import pytest

from autotest.cli import main

POM = """<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
    <properties><maven.compiler.source>{0}</maven.compiler.source><maven.compiler.target>{0}</maven.compiler.target>
    </properties></project>"""
CONTROLLER = {
    "src/main/java/C.java": """import org.springframework.web.bind.annotation.*;
        @RestController class C { @GetMapping("/") String get() { return ""; } }"""
}


@pytest.fixture
def problems(capsys):
    def doctor(*words):
        status = main(["doctor", "--json", *map(str, words)])
        found = {check["code"]: check for check in json.loads(capsys.readouterr().out) if check["code"]}
        assert all(check["message"] and check["remedy"] for check in found.values())
        assert status == (2 if any(check["status"] == "failed" for check in found.values()) else 0)
        return found

    return doctor


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({}, "no-such-folder", "does not exist"),
        ({"app/backend/pom.xml": "<project/>"}, "no-pom", "backend"),
        ({"settings.gradle": "include 'app'", "app/build.gradle.kts": ""}, "gradle-build", "--module=app"),
        ({"app/pom.xml": ""}, "bad-pom", "empty"),
        ({"app/pom.xml": POM.format(17)}, "no-controller", "No Spring controller"),
    ],
)
@pytest.mark.jvm
def test_what_is_wrong_with_the_folder(problems, write_tree, files, code, words):
    found = problems(write_tree(files) / "app")
    assert list(found) == [code]
    assert words in found[code]["message"] + found[code]["remedy"]


def test_no_maven(problems, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("PATH", "MAVEN_HOME", "M2_HOME", "GRADLE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert "no-maven" in problems()


@pytest.mark.jvm
def test_a_language_level_that_no_jdk_has(problems, write_tree):
    found = problems(write_tree(CONTROLLER | {"pom.xml": POM.format(99)}))
    assert "JDK 99 or later" in found["jdk-mismatch"]["message"]


@pytest.mark.jvm
def test_a_project_that_does_not_compile(problems, write_tree):
    found = problems(write_tree(CONTROLLER | {"pom.xml": POM.format(17)}))
    assert "src/main/java/C.java:1: package org.springframework" in found["compile-failed"]["message"]


@pytest.mark.jvm
def test_missing_test_dependencies_warn_with_the_lines_to_add(capsys, copy_project):
    project = copy_project("tests/build/projects/awkward") / "shop"
    before = sorted(project.rglob("*"))
    assert main(["doctor", str(project / "pom.xml")]) == 0
    printed = capsys.readouterr().out
    assert "ok       Endpoints  1 in 1 controller" in printed
    assert "[missing-test-dependencies]" in printed
    assert "<artifactId>spring-boot-starter-test</artifactId>" in printed
    assert "[tests-skipped]" in printed
    assert sorted(project.rglob("*")) == before
