"""Builds that fail, hang or are stopped: the message names the cause, and the next run works."""

import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from autotest.build.interface import BuildOptions
from autotest.build.maven.failures import compile_errors, explain_failure
from autotest.build.maven.launcher import MavenRun, find_maven, with_absolute_paths
from autotest.build.opener import open_build, open_jar_fetcher
from autotest.model.errors import AutotestError, Cancelled
from tests.audit.commands import assert_all_end

POM = """<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
    <properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
    </properties>{}</project>"""
WRAPPER = {
    "mvnw": "#!/bin/sh\n",
    ".mvn/wrapper/maven-wrapper.properties": "distributionUrl=x/apache-maven-3.9.9-bin.zip",
}


@pytest.fixture
def project(write_tree):
    return write_tree({"pom.xml": POM.format(""), "src/main/java/A.java": "class A {}"})


def failure_of(project, modules=(".",), **options):
    with pytest.raises(AutotestError) as failure, open_build(project, BuildOptions(**options)) as build:
        build.compile(modules)
    return failure.value


@pytest.mark.jvm
def test_after_a_timeout_and_a_cancellation_the_next_run_works(project):
    assert failure_of(project, timeout_seconds=0.2).code == "maven-timeout"
    stop = threading.Event()
    stop.set()
    with open_build(project, BuildOptions(stop=stop)) as build:
        with pytest.raises(Cancelled):
            build.compile(["."])
        stop.clear()
        assert (build.compile(["."])["."].class_folders[0] / "A.class").is_file()

        own = build.run_own_tests(["."])  # there are none, so nothing is covered
        assert (own.passed, list(own.coverage.files), own.coverage.covered_lines) == (
            False,
            ["src/main/java/A.java"],
            set(),
        )


@pytest.mark.jvm
def test_sigkill_in_the_middle_of_a_build_leaves_no_maven_and_no_lock(project, private_cache):
    script = """import pathlib, sys; from autotest.build.opener import open_build
with open_build(pathlib.Path(sys.argv[1])) as build: build.compile(["."])"""
    with subprocess.Popen([sys.executable, "-c", script, project]) as owner:
        while owner.poll() is None and not any(private_cache.glob(f"projects/{project.name}-*/tree/*/target")):
            time.sleep(0.01)
        descendants = psutil.Process(owner.pid).children(recursive=True)
        assert "java" in [process.name() for process in descendants]
        owner.kill()
    assert_all_end(descendants)
    with open_build(project) as build:
        assert (build.compile(["."])["."].class_folders[0] / "A.class").is_file()
    assert len(list(private_cache.glob(f"projects/{project.name}-*/tree"))) == 1


@pytest.mark.jvm
def test_maven_out_of_memory(project, monkeypatch):
    monkeypatch.setenv("MAVEN_OPTS", "-Xmx3m")
    assert failure_of(project).code == "maven-out-of-memory"


@pytest.mark.jvm
def test_offline_without_the_downloads(project, tmp_path_factory):
    failure = failure_of(project, arguments=["-o", f"-Dmaven.repo.local={tmp_path_factory.mktemp('empty')}"])
    assert (failure.code, "without -o" in failure.remedy) == ("dependency-unresolved", True)


@pytest.mark.jvm
def test_a_language_level_that_the_child_overrides_refuses_nothing(write_tree):
    parent = POM.format("<packaging>pom</packaging>").replace(">17<", ">99<")
    inherits = "<parent><groupId>a</groupId><artifactId>a</artifactId><version>1</version></parent>"
    child = POM.replace("<artifactId>a<", "<artifactId>b<").format(inherits)
    root = write_tree({"pom.xml": parent, "b/pom.xml": child, "b/src/main/java/A.java": "class A {}"})
    events = []
    with open_build(root / "b", BuildOptions(listener=events.append)) as build:
        assert build.compile(["."])["."].language_level == 17
    assert not any(getattr(event, "is_warning", False) for event in events)


@pytest.mark.jvm
def test_a_jar_is_fetched_without_a_project(tmp_path, find_jdk):
    jars = open_jar_fetcher(tmp_path, find_jdk(17)).with_dependencies(["org.jacoco:org.jacoco.core:0.8.16"])
    assert {"org.jacoco.core", "asm"} <= {jar.parent.parent.name for jar in jars}


def test_a_folder_that_is_no_module(project):
    assert failure_of(project, ["docs"]).code == "unknown-module"


def test_two_builds_of_one_project_do_not_share_a_copy(project, private_cache):
    with open_build(project) as first, open_build(project) as second:
        second.sync({"src/main/java/A.java": "unsaved"})
        assert first.digests != second.digests
        copies = private_cache.glob(f"projects/{project.name}-*/tree/*/src/main/java/A.java")
        assert sorted(copy.read_text() for copy in copies) == ["class A {}", "unsaved"]


def test_a_full_disk_is_named():
    log = "[ERROR] Failed to execute goal a:b:1:c: /x/target/A.class: No space left on device -> [Help 1]"
    assert explain_failure(MavenRun(False, log), Path("/x")).code == "disk-full"


def test_a_maven_that_floods_its_output_and_is_killed_for_its_memory(write_tree, project, monkeypatch):
    """A wrapper stands in for Maven, to end as the system would end it."""
    script = "#!/bin/sh\nyes '[ERROR] again' | head -c 50000000\nkill -9 $$\n"
    write_tree(WRAPPER | {"mvnw": script, "m2/wrapper/dists/apache-maven-3.9.9/1a2b/bin/mvn": ""})
    monkeypatch.setenv("MAVEN_USER_HOME", str(project / "m2"))
    failure = failure_of(project)
    assert (failure.code, "was killed" in failure.message) == ("maven-out-of-memory", True)


def test_errors_of_a_forked_compiler_are_read_too():
    [error] = compile_errors("[ERROR] /my app/src/A.java:7: error: ';' expected\n", Path("/my app"))
    assert str(error) == "src/A.java:7: error: ';' expected"


def test_the_wrapper_is_taken_only_if_it_is_whole_and_downloaded(write_tree, monkeypatch, tmp_path):
    monkeypatch.setenv("MAVEN_USER_HOME", str(tmp_path / "m2"))
    root = write_tree(WRAPPER)
    assert "./mvnw" not in find_maven(root)
    write_tree({"m2/wrapper/dists/apache-maven-3.9.9/1a2b/bin/mvn": ""})
    assert "./mvnw" in find_maven(root)
    write_tree({"mvnw": "#!/bin/sh\r\n"})
    assert "./mvnw" not in find_maven(root)


def test_settings_files_are_found_from_the_terminal_or_the_project(write_tree, monkeypatch):
    root = write_tree({"here/mine.xml": ""})
    monkeypatch.chdir(root / "here")
    assert with_absolute_paths(["-s", "mine.xml", "--global-settings=ci.xml", "-Pa"], root) == [
        "-s",
        str(root / "here/mine.xml"),
        f"--global-settings={root / 'ci.xml'}",
        "-Pa",
    ]
