from pathlib import Path

import pytest

from autotest.build.interface import BuildOptions
from autotest.build.jdk_choice import choose_jdk
from autotest.build.jdks import installed_jdks
from autotest.build.maven.jdk_requirements import requirement_in_log, requirements_in_poms
from autotest.build.maven.reactor import read_reactor
from autotest.build.opener import open_build
from autotest.model.errors import AutotestError
from autotest.model.module_build import Jdk

BOOT = """<parent><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-parent</artifactId>
    <version>{}</version><relativePath/></parent>"""
LOMBOK = """<dependencies><dependency><groupId>org.projectlombok</groupId><artifactId>lombok</artifactId>
    <version>{}</version></dependency></dependencies>"""
ENFORCER = """<build><plugins><plugin><artifactId>maven-enforcer-plugin</artifactId><configuration><rules>
    <requireJavaVersion><version>[11,12)</version></requireJavaVersion></rules></configuration></plugin></plugins></build>"""


def level(version):
    return f"<properties><v>{version}</v><maven.compiler.source>${{v}}</maven.compiler.source></properties>"


@pytest.fixture
def chosen(write_tree):
    def choose(pom, versions):
        reactor = read_reactor(write_tree({"pom.xml": f"<project>{pom}</project>"}))
        jdks = [Jdk(Path(f"/jdk{version}"), version) for version in versions]
        return choose_jdk(jdks, requirements_in_poms(reactor, reactor.models)).version

    return choose


@pytest.mark.parametrize(
    ("pom", "versions", "expected"),
    [
        (level("1.8"), [21, 8, 17], 21),
        (level(21), [17, 25, 21], 21),
        (BOOT.format("3.2.0"), [8, 25, 17], 17),
        (BOOT.format("2.0.3.RELEASE"), [17, 8], 8),
        (BOOT.format("2.0.3.RELEASE"), [17, 25], 17),
        (LOMBOK.format("1.18.16"), [17, 11], 11),
        (LOMBOK.format("1.18.42"), [25, 21], 21),
        (ENFORCER, [17, 8, 11], 11),
    ],
)
def test_the_first_jdk_is_taken_unless_another_fits_better(chosen, pom, versions, expected):
    assert chosen(pom, versions) == expected


def test_no_fitting_jdk_names_the_need_and_what_is_installed(chosen):
    with pytest.raises(AutotestError, match=r"JDK 8 to 15, because Lombok 1\.18\.16 .* Installed: 17") as refusal:
        chosen(LOMBOK.format("1.18.16"), [17])
    assert refusal.value.code == "jdk-mismatch"


def test_no_jdk_at_all(chosen):
    with pytest.raises(AutotestError, match="No JDK was found"):
        chosen("", [])


@pytest.mark.parametrize(
    ("log", "bounds"),
    [
        ("error: release version 21 not supported", (21, 999)),
        ("class file has wrong version 65.0, should be 61.0", (21, 999)),
        ("IllegalAccessError: class lombok.javac.apt.LombokProcessor", (8, 16)),
        ("cannot find symbol", None),
    ],
)
def test_a_failed_build_tells_which_jdk_it_needs(log, bounds):
    need = requirement_in_log(log, Jdk(Path("/jdk"), 17))
    assert (need and (need.lowest, need.highest)) == bounds


def test_jdks_are_found_in_java_home_toolchains_and_sdkman(write_tree, monkeypatch, tmp_path):
    homes = {"chosen": "21.0.1", "listed": "1.8.0_292", ".sdkman/candidates/java/11-tem": "11.0.2"}
    for home, version in homes.items():
        write_tree({f"{home}/release": f'JAVA_VERSION="{version}"\r\n', f"{home}/bin/javac": ""})
        (tmp_path / home / "bin/javac").chmod(0o755)
    toolchains = "<toolchains><jdkHome>${env.HOME}/listed</jdkHome><jdkHome>/gone</jdkHome></toolchains>"
    write_tree({".m2/toolchains.xml": toolchains, ".jdks/jre/release": 'JAVA_VERSION="17"'})
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "chosen"))
    assert [jdk.version for jdk in installed_jdks() if jdk.home.is_relative_to(tmp_path)] == [21, 8, 11]


@pytest.mark.jdks
@pytest.mark.jvm
def test_an_old_lombok_that_only_the_parent_names_leads_to_an_old_jdk(write_tree, find_jdk, monkeypatch):
    find_jdk(8, 15)
    monkeypatch.setenv("JAVA_HOME", str(find_jdk(16, 17).home))
    lombok = LOMBOK.replace("<version>{}</version>", "")
    # The BOM of 2.4.0 manages Lombok 1.18.16, and only Maven can tell: the version comes from an argument.
    pom = f"""<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId>
        <version>1</version><properties><maven.compiler.source>8</maven.compiler.source>
        <maven.compiler.target>8</maven.compiler.target></properties>
        <dependencyManagement><dependencies><dependency><groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId><version>${{boot}}</version><type>pom</type><scope>import</scope>
        </dependency></dependencies></dependencyManagement>{lombok}</project>"""
    root = write_tree({"pom.xml": pom, "src/main/java/A.java": "@lombok.Data class A { int a; }"})
    with open_build(root, BuildOptions(arguments=["-Dboot=2.4.0"])) as build:
        assert build.compile(["."])["."].jdk.version <= 15
        assert build.maven.starts == 2
