"""What compiling Kotlin outside the build needs to know, with no JVM."""

from pathlib import Path

import pytest

from autotest.build.lent_mockito import with_lent_mockito
from autotest.build.maven.kotlin_plugin import describe_kotlin, kotlin_test_folder
from autotest.build.maven.pom import read_pom
from autotest.build.missing_libraries import ResolvedJar, ResolvedLibraries
from autotest.engine.worker_tests import with_class_suffix
from autotest.jvm.kotlin_edits import can_compile
from autotest.model.module_build import Jdk, KotlinBuild, ModuleBuild
from autotest.model.test_naming import declared_class
from tests.graph.projects import pom, write

PLUGIN = """
<properties><kotlin.compiler.jvmTarget>17</kotlin.compiler.jvmTarget></properties>
<build><testSourceDirectory>src/test/java</testSourceDirectory><plugins><plugin>
  <artifactId>kotlin-maven-plugin</artifactId><version>1.9.25</version>
  <configuration>
    <javaParameters>true</javaParameters>
    <args><arg>-Xjsr305=strict</arg></args>
    <compilerPlugins><plugin>jpa</plugin><plugin>all-open</plugin></compilerPlugins>
    <pluginOptions><option>all-open:annotation=a.Entity</option></pluginOptions>
  </configuration>
  <executions>{}</executions>
  <dependencies><dependency><groupId>k</groupId><artifactId>kotlin-maven-noarg</artifactId></dependency></dependencies>
</plugin></plugins></build>
"""
TESTS = """
<execution><goals><goal>test-compile</goal></goals><configuration>
  <jvmTarget>21</jvmTarget><sourceDirs><dir>src/test/java</dir><dir>src/test/kotlin</dir></sourceDirs>
</configuration></execution>
"""
MAPPING = b"Lorg/springframework/web/bind/annotation/GetMapping;"


class NamedJars:
    def jars(self, coordinates):
        return [Path("-".join(each.split(":")[1:]) + ".jar") for each in coordinates]

    with_dependencies = jars


def model_with(root, executions):
    return read_pom(write(root, {"pom.xml": pom(body=PLUGIN.format(executions))}) / "pom.xml")


def module(root, jdk=17, **kotlin):
    return ModuleBuild(
        name="app",
        root=root,
        directory=root / "app",
        test_source_folder="app/tests",
        source_folders=(root / "app/src",),
        class_folders=(root / "classes",),
        test_class_folder=root / "test-classes",
        libraries=(),
        processor_path=(),
        jdk=Jdk(root, jdk),
        language_level=jdk,
        encoding="utf-8",
        kotlin=KotlinBuild(version="2.0.0", test_source_folder="app/tests", **kotlin),
    )


def test_the_poms_settings_become_the_compilers_arguments(tmp_path):
    model = model_with(tmp_path, TESTS)
    assert kotlin_test_folder(model, tmp_path) == tmp_path / "src/test/kotlin"
    kotlin = describe_kotlin(model, "src/test/kotlin", NamedJars())
    assert kotlin.compiler == (Path("kotlin-compiler-1.9.25.jar"),)
    assert kotlin.tests.plugins == (Path("kotlin-maven-noarg-1.9.25.jar"),)
    assert " ".join(kotlin.tests.arguments) == (
        "-jvm-target 21 -java-parameters -Xjsr305=strict -P plugin:org.jetbrains.kotlin.noarg:preset=jpa"
        " -P plugin:org.jetbrains.kotlin.allopen:annotation=a.Entity"
    )
    assert kotlin.main.arguments[:2] == ("-jvm-target", "17")
    assert (kotlin.main.module_name, kotlin.tests.module_name, kotlin.generates_code) == ("app", "app-test", False)


def test_a_build_without_the_goal_compiles_no_kotlin_tests(tmp_path):
    model = model_with(tmp_path, "<execution><goals><goal>compile</goal></goals></execution>")
    assert kotlin_test_folder(model, tmp_path) is None


def test_only_the_build_compiles_an_edit_under_kapt_or_in_a_sibling(tmp_path):
    model = model_with(tmp_path, TESTS + "<execution><goals><goal>kapt</goal></goals></execution>")
    assert describe_kotlin(model, "tests", NamedJars()).generates_code
    files = ("app/src/A.kt", "core/src/B.kt", "core/src/C.java")
    assert [can_compile(module(tmp_path), file) for file in files] == [True, False, True]
    assert not can_compile(module(tmp_path, generates_code=True), files[0])


def test_a_class_is_renamed_in_code_alone():
    text = 'package a.`in`\nclass A { fun `A works`() = """A "\\" ${A.x}""" + \'"\' + `A`::class + AB() + "A" }'
    renamed = with_class_suffix({"t/A.kt": text}, "_1")
    assert renamed == {"t/A_1.kt": text.replace("class A", "class A_1").replace("{A.", "{A_1.").replace("`A`", "`A_1`")}
    assert declared_class("t/A_1.kt", text) == "a.in.A_1"


@pytest.mark.parametrize(
    ("versions", "jdk", "expected"),
    [
        ({"springmockk": "4", "byte-buddy": "1.17.8"}, 17, ["mockito-core-5.17.0"]),
        ({"springmockk": "4", "byte-buddy": "1.17.8"}, 8, ["mockito-core-4.5.1", "mockito-inline-4.5.1"]),
        ({"springmockk": "4", "mockito-core": "3.9.0"}, 11, ["mockito-inline-3.9.0"]),
        ({"springmockk": "4", "mockito-core": "5.3.1"}, 17, []),
        ({"mockk": "1.10", "mockito-core": "3.9.0"}, 11, []),
    ],
)
def test_the_worker_borrows_a_mockito_that_can_do_what_mockk_can(tmp_path, versions, jdk, expected):
    build = with_lent_mockito(module(tmp_path, jdk), versions, NamedJars())
    assert [jar.stem for jar in build.lent_libraries] == expected
    assert build.libraries == build.lent_libraries


@pytest.mark.parametrize(
    ("mark", "servers", "is_missing"),
    [(b"Lkotlin/Metadata;", None, False), (b"", None, True), (b"Lkotlin/Metadata;", [], True)],
)
def test_beside_mockk_only_flows_and_a_controller_in_java_need_mockito(tmp_path, mark, servers, is_missing):
    jars = [ResolvedJar(Path(name), name, "6") for name in ("spring-core", "springmockk")]
    folders = [write(tmp_path, {"A.class": MAPPING + mark})]
    libraries = ResolvedLibraries(jars=jars, declared=(), boot_version="", class_folders=folders, server_jars=servers)
    missing = libraries.for_any_test()
    assert ("mockito-core" in [library.artifact for library in missing]) == is_missing
