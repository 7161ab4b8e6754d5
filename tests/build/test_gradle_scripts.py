"""What is read from Gradle's scripts, and written into them, without Gradle."""

import pytest

from autotest.build.gradle.build_scripts import BuildScripts
from autotest.build.gradle.jdk_requirements import requirements_in_scripts
from autotest.build.gradle.script_changes import ScriptChange, ScriptEditor
from autotest.build.gradle.settings import read_settings
from autotest.build.opener import build_settings_files, can_build, check_project, declared_libraries, read_layout
from autotest.model.errors import AutotestError
from autotest.system.redaction import Redactor
from autotest.workspace.indexing import index_project
from tests.conftest import REPOSITORY

CATALOG = "gradle/libs.versions.toml"
BOOT = "plugins { id 'org.springframework.boot' version '3.5.0' }\n"


def edited(files, **fields):
    change = ScriptChange(module=".", script=next(iter(files)), reason="", **{"group": "g", "artifact": "a", **fields})
    contents = {name: text.encode() for name, text in files.items() if text is not None}
    return {name: content.decode() for name, content in ScriptEditor(contents.get, [change]).files.items()}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "script", "added"),
    [
        ("build.gradle", "dependencies {\n\tapi 'x:y' // für }\n@}\n", "\ttestImplementation 'g:a'\n"),
        ("build.gradle", '\ufeffdependencies {\n  api("x:y:${v}")\n@}', '  testImplementation("g:a")\n'),
        ("build.gradle.kts", 'dependencies {\n    api("x:y")\n@}\n', '    testImplementation("g:a")\n'),
        ("build.gradle.kts", 'dependencies {\n  "api"("x:y")\n@}\n', '  "testImplementation"("g:a")\n'),
        (
            "build.gradle",
            "buildscript {\n  dependencies {\n  }\n}\n/* dependencies {\n} */\n@",
            "\ndependencies {\n  testImplementation 'g:a'\n}\n",
        ),
        ("build.gradle", "dependencies { api 'x:y' }\n@", "\ndependencies {\n    testImplementation 'g:a'\n}\n"),
        ("build.gradle", "dependencies { /*\n*/}\n@", "\ndependencies {\n    testImplementation 'g:a'\n}\n"),
        ("build.gradle", "x = ~/{/\ndependencies {\n}\n@", "\ndependencies {\n    testImplementation 'g:a'\n}\n"),
    ],
)
def test_a_dependency_is_added_in_the_scripts_own_style(name, script, added, newline):
    before, after = (script.replace("@", text).replace("\n", newline) for text in ("", added))
    assert edited({name: before}) == {name: after}


@pytest.mark.parametrize(
    ("name", "fields", "line"),
    [
        ("build.gradle", {"version": "1", "is_alone": True}, "testImplementation('g:a:1') { transitive = false }"),
        ("build.gradle.kts", {"is_alone": True}, 'testImplementation("g:a") { isTransitive = false }'),
        ("build.gradle", {"group": "", "artifact": ":größe"}, "testImplementation project(':größe')"),
        ("build.gradle", {"kind": "platform"}, "tasks.named('test') {\n    useJUnitPlatform()"),
        ("build.gradle.kts", {"kind": "platform"}, 'tasks.named<Test>("test") {\n    useJUnitPlatform()'),
    ],
)
def test_a_module_without_a_script_gets_one(name, fields, line):
    assert edited({name: None}, **fields)[name].endswith(f"{line}\n}}\n")


def test_a_hidden_library_goes_first():
    after = edited({"build.gradle": "dependencies {\n api 'x:y'\n}"}, kind="add-first")
    assert after == {"build.gradle": "dependencies {\n testImplementation 'g:a'\n api 'x:y'\n}"}


@pytest.mark.parametrize(
    ("catalog", "added", "notation"),
    [
        (
            '[libraries]\nx = "x:y:1"@\n\n# plugins\n[plugins]\n',
            '\na-b = { module = "g:a-b", version = "2" }',
            "libs.a.b",
        ),
        (
            '[libraries]\nx = { group = "x", name = "y" }@',
            '\na-b = { group = "g", name = "a-b", version = "2" }',
            "libs.a.b",
        ),
        ('[libraries]\nmy_own = { module = "g:a-b" }@\n', "", "libs.my.own"),
        ('[libraries]\na-b = "other:library:1"@\n', "", "'g:a-b:2'"),
        ("[libraries\n@", "", "'g:a-b:2'"),
    ],
)
def test_a_script_that_uses_the_catalog_goes_on_doing_so(catalog, added, notation):
    files = {"build.gradle": "dependencies {\n  api libs.x\n}\n", CATALOG: catalog.replace("@", "")}
    after = files | edited(files, artifact="a-b", version="2")
    assert after[CATALOG] == catalog.replace("@", added)
    assert f"  testImplementation {notation}\n" in after["build.gradle"]


def test_the_layout_of_an_awkward_build():
    layout = read_layout(REPOSITORY / "tests/gradle/projects/awkward")
    assert [(each.name, each.in_build) for each in layout.modules] == [
        (name, True) for name in (".", "apps/site", "core", "store")
    ]
    site = layout.module("apps/site")
    assert site.dependencies == ("core", "store")
    assert site.source_folders == ("apps/site/src/main/java", "apps/site/src/extra")
    assert layout.root / CATALOG in build_settings_files(layout)


def test_projects_that_the_root_configures(write_tree):
    root = write_tree(
        {
            "settings.gradle.kts": 'include(\n":a:order-api",\n":web")\n// include(":old")\ninclude("common")',
            "build.gradle": "subprojects { compileJava.options.encoding = 'GBK' }\nproject(':web') { dependencies {\n"
            "api projects.a.orderApi\ntestImplementation project(':common')\n} }",
            CATALOG: '[versions]\nb = "2.7.1"\n[plugins]\nb = { id = "org.springframework.boot", version.ref = "b" }',
            "web/src/main/kotlin/A.kt": "",
            "a/order-api/build.gradle": "sourceSets { main { java { srcDirs = ['code', \"$buildDir/api\"] } } }",
            "common/build.gradle": "sourceSets.test.java.srcDir '../../outside'",
            "old/build.gradle": "",
        }
    )
    layout = read_layout(root)
    web, api = layout.module("web"), layout.module("a/order-api")
    assert (web.dependencies, web.encoding, web.boot_version) == (("a/order-api",), "gbk", "2.7.1")
    assert "web/src/main/kotlin" in web.source_folders
    assert (api.source_folders, api.generated_folders[-1]) == (("a/order-api/code",), "a/order-api/build/api")
    assert "../outside" not in layout.module("common").test_folders
    assert [each.name for each in layout.modules if not each.in_build] == ["old"]


@pytest.mark.parametrize("line", ["file('.').eachDir { include it.name }", 'include "m-$n"', "include 'm-' + n"])
def test_where_projects_are_computed_any_folder_may_be_one(write_tree, line):
    assert read_layout(write_tree({"settings.gradle": line, "m-1/build.gradle": ""})).module("m-1").in_build


def test_the_copy_holds_included_builds_and_no_output(write_tree):
    names = ["app/src/build/A.java", "app/build/x", "app/web/src/B.java", "app/web/build/x", "app/.gradle/x"]
    files = dict.fromkeys([*names, "logic/build.gradle", "logic/build/x", "other/x"], "")
    root = write_tree({"app/settings.gradle": "includeBuild '../logic'", **files}) / "app"
    copied = read_settings(root).project_files.scan(root / "cache")
    assert sorted(copied) == ["../logic/build.gradle", "settings.gradle", "src/build/A.java", "web/src/B.java"]


@pytest.mark.parametrize(
    ("settings", "flag", "tool"),
    [
        ("", None, "maven"),
        ("", "gradle", "gradle"),
        ("build = 'gradle'", None, "gradle"),
        ("build = 'gradle'", "maven", "maven"),
    ],
)
def test_a_project_with_both_builds_may_choose(write_tree, settings, flag, tool):
    root = write_tree({"pom.xml": "<project/>", "build.gradle": "", "autotest.toml": settings})
    assert read_layout(root, flag).build_tool == tool


def test_a_tool_that_the_project_lacks_cannot_be_chosen(write_tree):
    with pytest.raises(AutotestError, match="There is no build.gradle"):
        check_project(write_tree({"pom.xml": "<project/>"}), "gradle")


def test_a_part_of_a_build_names_the_whole(write_tree):
    root = write_tree({"settings.gradle": "include 'web'", "web/build.gradle": "", "alone/build.gradle": ""})
    assert check_project(root / "alone/build.gradle") == root / "alone"
    with pytest.raises(AutotestError) as raised:
        check_project(root / "web")
    assert (raised.value.code, raised.value.remedy) == ("gradle-build", "Run on that folder, with --module=web.")


@pytest.mark.parametrize(
    ("script", "gradle", "lowest", "highest"),
    [
        ("sourceCompatibility = JavaVersion.VERSION_1_8", "7.4.2", 8, 17),
        ("java { sourceCompatibility = '21' }", "8.5", 21, 21),
        (f"{BOOT}java.toolchain.languageVersion = JavaLanguageVersion.of(25)", "8.11.1", 17, 23),
        ("", "9.0.0", 17, 24),
    ],
)
def test_the_jdk_must_fit_gradle_and_the_project(write_tree, script, gradle, lowest, highest):
    needed = requirements_in_scripts(BuildScripts(write_tree({"build.gradle": script})), gradle)
    assert (max(each.lowest for each in needed), min(each.highest for each in needed)) == (lowest, highest)


def test_templates_go_only_where_they_are_sure_to_run(copy_project):
    root = copy_project("samples/demo-springboot")
    layout = read_layout(root, "gradle")
    assert declared_libraries(layout, layout.module(".")).obstacle is None
    (root / "build.gradle").write_text((root / "build.gradle").read_text().replace("useJUnitPlatform()", ""))
    assert "JUnit Platform" in declared_libraries(layout, layout.module(".")).obstacle


@pytest.mark.parametrize("file", [CATALOG, "buildSrc/build.gradle", "gradle.properties"])
def test_a_shared_build_file_affects_every_endpoint(copy_project, file):
    graph = index_project(copy_project("samples/demo-springboot"), build_tool="gradle")
    assert graph.endpoints_affected({file: None}) == tuple(graph.endpoints) != ()


def test_secrets_in_scripts_are_known(write_tree):
    script = """password = 'Zx81kQ0w'; password "Lm42pR7t"; systemProperty("db.password", "Hv63nB9s")
        password = findProperty("nexusPassword"); token = System.getenv("SOME_TOKEN")"""
    found = Redactor.for_project(write_tree({"build.gradle": script})).secrets
    assert {"Zx81kQ0w", "Lm42pR7t", "Hv63nB9s"} <= found
    assert found.isdisjoint({"nexusPassword", "SOME_TOKEN"})


def test_secrets_in_the_kotlin_dsl_are_known(write_tree):
    script = 'password.set("Zx81kQ0w")\nextra["dbPassword"] = "Lm42pR7t"\nval apiToken: String = "Hv63nB9s"'
    assert {"Zx81kQ0w", "Lm42pR7t", "Hv63nB9s"} <= Redactor.for_project(
        write_tree({"build.gradle.kts": script})
    ).secrets


def test_a_gradle_file_further_down_does_not_make_a_folder_a_build(write_tree):
    root = write_tree({"src/main/java/A.java": "class A {}", "examples/x/build.gradle": ""})
    assert not can_build(read_layout(root))
