"""Text is decoded by the charset that the build declares, else by the format's default."""

import pytest

from autotest.agents.work_folder import WorkFolder
from autotest.java.charsets import codec_named
from autotest.model.errors import AutotestError
from tests.graph.projects import MAIN, RESOURCES, controller, graph_of, labels, pom, write

SOURCE = f"{MAIN}/C.java"


def pom_declaring(charset):
    return pom(body=f"<properties><project.build.sourceEncoding>{charset}</project.build.sourceEncoding></properties>")


@pytest.mark.parametrize(
    ("charset", "codec", "path"),
    [
        ("Windows-31J", "cp932", "/注文①"),
        ("x-windows-949", "cp949", "/주문"),
        ("x-mswin-936", "gbk", "/订单"),
        ("MS874", "cp874", "/สินค้า"),
        ("windows-1251", "cp1251", "/заказы"),
        ("8859_1", "latin-1", "/größe"),
        ("GBK", "gbk", "/茅"),  # these bytes are good UTF-8 too
    ],
)
def test_the_poms_charset_decodes_the_sources(tmp_path, charset, codec, path):
    files = {"pom.xml": pom_declaring(charset), SOURCE: controller("C", f'"{path}"').encode(codec)}
    assert labels(graph_of(tmp_path, files=files).endpoints) == [f"GET {path}"]


@pytest.mark.parametrize("name", ["", "${encoding}", "hex", "x-IBM1364", "a\0"])
def test_an_unknown_charset_is_utf_8(name):
    assert codec_named(name) == "utf-8"


def test_undeclared_bytes_are_not_guessed_at_and_cost_no_endpoint(tmp_path):
    source = ("// 注释\n" + controller("C", '"/a"')).encode("gbk")
    graph = graph_of(tmp_path, files={SOURCE: source})
    assert (labels(graph.endpoints), "\ufffd" in graph.source_of(SOURCE)) == (["GET /a"], True)


@pytest.mark.parametrize(("name", "codec"), [("application.properties", "latin-1"), ("application.yml", "utf-8")])
def test_settings_have_their_formats_encoding_whatever_the_pom_says(tmp_path, name, codec):
    files = {"pom.xml": pom_declaring("GBK"), f"{RESOURCES}/{name}": "path: /größe".encode(codec)}
    assert labels(graph_of(tmp_path, controller("C", '"${path}"'), files=files).endpoints) == ["GET /größe"]


@pytest.mark.parametrize("path", ["/订单", "/😀"])
def test_an_editors_text_is_taken_as_it_is(tmp_path, path):
    graph = graph_of(tmp_path, files={"pom.xml": pom_declaring("GBK")})
    graph.update_text(SOURCE, controller("C", f'"{path}"'))
    assert labels(graph.endpoints) == [f"GET {path}"]


def test_an_agent_does_not_save_a_file_that_could_not_be_decoded(tmp_path):
    root = write(tmp_path / "app", {SOURCE: "class C {} // größe".encode("latin-1")})
    folder = WorkFolder(root, tmp_path / "work", [MAIN], [], "utf-8")
    with pytest.raises(AutotestError, match="not saved as utf-8"):
        folder.as_saved(SOURCE, folder.originals[SOURCE])
