import pytest

from autotest.build.opener import read_layout
from autotest.model.errors import AutotestError
from autotest.workspace.indexing import index_project
from tests.graph.projects import MAIN, RESOURCES, codes, controller, graph_of, labels, pom, write


def modules(*names):
    return f"<modules>{''.join(f'<module>{name}</module>' for name in names)}</modules>"


def needs(artifact):
    return (
        f"<dependencies><dependency><groupId>g</groupId><artifactId>{artifact}</artifactId></dependency></dependencies>"
    )


def test_nested_reactor_with_inherited_and_added_source_folders(tmp_path):
    added = """<build><plugins><plugin><artifactId>build-helper-maven-plugin</artifactId><executions><execution>
        <goals><goal>add-source</goal></goals><configuration><sources><source>${basedir}/extra</source></sources>
        </configuration></execution></executions></plugin></plugins></build>"""
    folders = "<properties><code>java</code></properties><build><sourceDirectory>${code}</sourceDirectory></build>"
    parent = "<parent><artifactId>root</artifactId><relativePath>../..</relativePath></parent>"
    files = {
        "pom.xml": pom("root", modules("a", ".") + folders),
        "a/pom.xml": pom("a", modules("./b/")),
        "a/b/pom.xml": pom("b", parent + added),
        "a/b/java/One.java": controller("One", '"/one"'),
        "a/b/extra/Two.java": controller("Two", '"/two"'),
        f"a/b/{MAIN}/Unused.java": controller("Unused", '"/unused"'),
    }
    graph = index_project(write(tmp_path, files))
    assert [(each.module, each.path) for each in graph.endpoints] == [("a/b", "/one"), ("a/b", "/two")]


def test_namesakes_and_settings_are_looked_up_by_module(tmp_path):
    files = {"pom.xml": pom("root", modules("x", "y", "x-lib", "y-lib"))}
    for name in "xy":
        files |= {
            f"{name}/pom.xml": pom(name, needs(f"{name}-lib")),
            f"{name}/{MAIN}/C.java": controller("C", "Paths.BASE"),
            f"{name}/{RESOURCES}/application.properties": f"where=/set-by-{name}",
            f"{name}-lib/pom.xml": pom(f"{name}-lib"),
            f"{name}-lib/{MAIN}/Paths.java": f'interface Paths {{ String BASE = "/{name}"; }}',
            f"{name}-lib/{MAIN}/L.java": controller("L", '"${where}"'),
        }
    graph = index_project(write(tmp_path, files))
    assert [each.path for each in graph.endpoints] == ["/x", "/set-by-x", "/y", "/set-by-y"]
    assert graph.file_of("Paths", "y") == f"y-lib/{MAIN}/Paths.java"


def test_a_module_that_the_root_leaves_out_is_marked(tmp_path):
    graph = graph_of(tmp_path, files={"extra/pom.xml": pom("extra"), f"extra/{MAIN}/C.java": controller("C", '"/a"')})
    assert [each.in_build for each in graph.endpoints] == [False]
    assert codes(graph) == ["module-not-built"]


def test_gradle_is_read_by_convention(tmp_path):
    files = {
        "settings.gradle.kts": 'include("web", "core")',
        "web/build.gradle.kts": 'dependencies { implementation(project(":core")) }',
        f"web/{MAIN}/C.java": controller("C", '"/a"'),
        "core/src/main/groovy/K.groovy": "",
        "core/build.gradle": "",
    }
    graph = index_project(write(tmp_path, files))
    assert (graph.layout.build_tool, graph.layout.module("web").dependencies) == ("gradle", ("core",))
    assert (labels(graph.endpoints), codes(graph)) == (["GET /a"], ["unsupported-language"])


CUSTOM = pom(
    body="<!-- é --><name>Café</name><build><sourceDirectory>\n code <!-- here -->\n</sourceDirectory></build>"
)


@pytest.mark.parametrize(
    "saved",
    [
        CUSTOM.encode("utf-8-sig"),
        CUSTOM.encode("utf-16"),
        CUSTOM.replace("\n", "\r\n").encode(),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>' + CUSTOM).encode("latin-1"),
        ('<?xml version="1.0" encoding="hex"?>' + CUSTOM).encode(),
        ('\n<?xml version="1.0"?><!DOCTYPE project SYSTEM "absent.dtd">' + CUSTOM).encode(),
        CUSTOM.replace("<project>", '<project xmlns="http://maven.apache.org/POM/4.0.0">').encode(),
    ],
)
def test_poms_are_read_however_they_were_saved(tmp_path, saved):
    layout = read_layout(write(tmp_path, {"pom.xml": saved}))
    assert (layout.modules[0].source_folders, layout.problems) == (("code",), ())


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "empty"),
        ("<project><build></project>", "mismatch"),
        ("<html/>", "no <project>"),
        ('<!DOCTYPE project [<!ENTITY e SYSTEM "folder.txt">]>' + CUSTOM.replace("code", "&e;"), "entities"),
        ("<project>" + "<a>" * 5000 + "</a>" * 5000 + "</project>", "depth"),
        ("<project>" + " " * 4_000_000 + "</project>", "larger than 4 MB"),
    ],
    ids=["empty", "unbalanced", "no pom", "entity", "deep", "large"],
)
def test_a_broken_pom_is_named_and_its_module_read_by_convention(tmp_path, saved, cause):
    graph = graph_of(tmp_path, controller("C", '"/a"'), files={"pom.xml": saved, "folder.txt": "code"})
    assert (labels(graph.endpoints), codes(graph)) == (["GET /a"], ["bad-pom"])
    assert cause in graph.problems[0].message


def test_nothing_outside_the_project_is_read(tmp_path):
    write(tmp_path, {"other/pom.xml": pom("other"), f"other/{MAIN}/C.java": controller("C", '"/a"')})
    body = modules("../other", "link", "absent") + f"<build><sourceDirectory>{tmp_path}</sourceDirectory></build>"
    root = write(tmp_path / "project", {"pom.xml": pom(body=body)})
    (root / "link").symlink_to(tmp_path / "other")
    graph = index_project(root)
    assert graph.endpoints == ()
    assert sorted(codes(graph)) == ["missing-module", *["outside-project"] * 3]


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(AutotestError, match="is not a folder"):
        read_layout(tmp_path / "absent")
