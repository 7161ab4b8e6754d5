"""What Maven 4 does differently."""

from pathlib import Path

import pytest

from autotest.build.maven import jdk_selection, launcher
from autotest.build.maven.reactor import read_reactor
from autotest.build.opener import read_layout
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

REFUSAL = "Error: Apache Maven 4.x requires Java 17 or newer to run."
JDK_8, JDK_17 = Jdk(Path("jdk8"), 8), Jdk(Path("jdk17"), 17)


def pom(artifact, body="", version="4.1.0"):
    return f'<project xmlns="http://maven.apache.org/POM/{version}"><artifactId>{artifact}</artifactId>{body}</project>'


@pytest.mark.parametrize(
    ("version", "body", "modules"),
    [
        ("4.1.0", "", [".", "core", "web"]),
        ("4.0.0", "", ["."]),
        ("4.1.0", "<subprojects/>", ["."]),
        ("4.1.0", "<subprojects><subproject>web</subproject></subprojects>", [".", "web"]),
    ],
)
def test_subprojects_are_discovered_where_none_is_listed(write_tree, version, body, modules):
    top = pom("top", f"<packaging>pom</packaging>{body}", version)
    root = write_tree({"pom.xml": top, "core/pom.xml": pom("core"), "web/pom.xml": pom("web")})
    reactor = read_reactor(root)
    assert [reactor.name_of(file.parent) for file in reactor.modules] == modules
    assert sorted(module.name for module in read_layout(root).modules if module.in_build) == modules


def test_an_inferred_parent_hands_down_its_group_and_properties(write_tree):
    top = "<groupId>g</groupId><packaging>pom</packaging><properties><a>b</a></properties>"
    needs = "<dependencies><dependency><groupId>g</groupId><artifactId>core</artifactId></dependency></dependencies>"
    poms = {"core/pom.xml": pom("core", "<parent/>"), "web/pom.xml": pom("web", f"<parent/>{needs}")}
    web = read_layout(write_tree({"pom.xml": pom("top", top), **poms})).module("web")
    assert (web.properties["a"], web.dependencies) == ("b", ("core",))


def selection_after_a_refusal(write_tree, monkeypatch, jdks):
    monkeypatch.setattr(jdk_selection, "installed_jdks", lambda: jdks)
    selection = jdk_selection.JdkSelection(read_reactor(write_tree({"pom.xml": pom("app", version="4.0.0")})))
    selection.learn_from_failure(REFUSAL, selection.best())
    return selection


def test_a_jdk_on_which_maven_runs_is_chosen(write_tree, monkeypatch):
    assert selection_after_a_refusal(write_tree, monkeypatch, [JDK_8, JDK_17]).best() == JDK_17


def test_without_such_a_jdk_maven_is_named_as_the_cause(write_tree, monkeypatch):
    with pytest.raises(AutotestError, match="JDK 17 or later, because its Maven"):
        selection_after_a_refusal(write_tree, monkeypatch, [JDK_8])


@pytest.mark.parametrize(("version", "program"), [("4.1.0", "./mvnw"), ("4.0.0", "mvn")])
def test_a_pom_that_maven_3_cannot_read_gets_its_wrapper(write_tree, monkeypatch, version, program):
    settings = "distributionUrl=https://example.org/apache-maven-4.0.0-bin.zip"
    files = {"pom.xml": pom("app", version=version), "mvnw": "", ".mvn/wrapper/maven-wrapper.properties": settings}
    root = write_tree(files)
    monkeypatch.setenv("MAVEN_USER_HOME", str(root / "home"))
    monkeypatch.setattr(launcher, "_installed_maven", lambda: "mvn")
    assert launcher.find_maven(root)[-1] == program
