"""What Spring cannot confirm for us: unknown values, missing sources, and files as people save them."""

import os

import pytest

from autotest.graph.endpoints.selection import select_endpoints
from autotest.graph.index.summaries import MAX_FILE_BYTES
from autotest.model.errors import AutotestError
from autotest.workspace.indexing import index_project
from tests.graph.projects import MAIN, codes, controller, endpoint, graph_of, labels, place_of, pom, write


@pytest.mark.parametrize(
    ("written", "path", "unresolved"),
    [
        ("Library.PATH", "/${Library.PATH}", "Library.PATH"),
        ('"/a" + Library.PATH', "/a${Library.PATH}", "Library.PATH"),
        ('"${not.set}/a"', "/${not.set}/a", "${not.set}"),
        ('"#{config.path}"', "/#{config.path}", "#{config.path}"),
        ("Loop.A", "/${Loop.A}", "Loop.A"),
    ],
)
def test_an_unknown_path_is_marked_and_never_becomes_the_root(tmp_path, written, path, unresolved):
    graph = graph_of(tmp_path, controller("C", written), "interface Loop { String A = B + B; String B = A + A; }")
    assert [(each.path, each.unresolved) for each in graph.endpoints] == [(path, unresolved)]
    assert codes(graph) == ["unresolved-path"]


def test_clients_and_namesake_annotations_are_no_endpoints(tmp_path):
    graph = graph_of(
        tmp_path,
        '@FeignClient("x") @RequestMapping("/x") interface Client { @GetMapping("/a") void a(); }',
        "@Component class Fallback implements Client { public void a() {} }",
        'import io.micronaut.http.annotation.Controller; @Controller class Other { @GetMapping("/b") void b() {} }',
    )
    assert graph.endpoints == ()


@pytest.mark.parametrize(("version", "expected"), [("2.7.18", ["GET /old"]), ("3.0.0", [])])
def test_a_mapping_on_the_class_made_a_controller_until_boot_3(tmp_path, version, expected):
    parent = f"<parent><groupId>org.springframework.boot</groupId><version>{version}</version></parent>"
    source = '@Component @RequestMapping("/old") class Old { @GetMapping void get() {} }'
    assert labels(graph_of(tmp_path, source, files={"pom.xml": pom(body=parent)}).endpoints) == expected


def test_generated_interfaces_count_when_present_and_are_missed_when_absent(tmp_path):
    plugin = (
        "<build><plugins><plugin><artifactId>openapi-generator-maven-plugin</artifactId></plugin></plugins></build>"
    )
    root = tmp_path / "project"
    graph = graph_of(
        root, "@RestController class C implements Api { public void a() {} }", files={"pom.xml": pom(body=plugin)}
    )
    assert (graph.endpoints, codes(graph)) == ((), ["generated-sources-absent", "missing-supertype"])

    generated = {"target/generated-sources/openapi/Api.java": 'interface Api { @GetMapping("/a") void a(); }'}
    from_copy = index_project(root, built_root=write(tmp_path / "copy", generated))
    for graph in (from_copy, index_project(write(root, generated))):
        assert (labels(graph.endpoints), codes(graph)) == (["GET /a"], [])


@pytest.mark.parametrize(
    "configuration",
    [
        "class Custom extends RequestMappingHandlerMapping { Object getMappingForMethod(Method m, Class<?> c) {} }",
        "class Custom { void configure(PathMatchConfigurer c) { c.addPathPrefix(settings.prefix(), t -> true); } }",
        'class Custom { void configure(PathMatchConfigurer c) { c.addPathPrefix("/p", this::isOurs); } }',
        "class Custom { void configure() { mapping.setPathPrefixes(prefixes()); } }",
    ],
)
def test_paths_that_are_rewritten_at_run_time_are_reported(tmp_path, configuration):
    graph = graph_of(tmp_path, controller("C", '"/a"'), configuration)
    assert [(each.path, each.rewritten_by) for each in graph.endpoints] == [("/a", "Custom")]
    assert codes(graph) == ["custom-handler-mapping"]


def test_versions_and_conditions_are_kept(tmp_path):
    source = '@RestController @Profile("dev") class C { @GetMapping(path = "/a", version = "1.2+") void a() {} }'
    [found] = graph_of(tmp_path, source).endpoints
    assert (found.version, found.conditions) == ("1.2+", ('@Profile("dev")',))


SAVED = '// 注释\n@RestController class 订单 {\n    @GetMapping("/订单")\n    void get() {}\n}\n'


@pytest.mark.parametrize(
    ("text", "codec", "path"),
    [
        (SAVED, "utf-8-sig", "/订单"),
        (SAVED, "utf-16", "/订单"),
        (SAVED.replace("\n", "\r\n"), "utf-8", "/订单"),
        (SAVED.replace("\n", "\r"), "utf-8", "/订单"),
    ],
)
def test_sources_are_read_however_they_were_saved(tmp_path, text, codec, path):
    graph = graph_of(tmp_path / "my 'größe' 项目", files={f"{MAIN}/目录/C.java": text.encode(codec)})
    assert [(each.path, each.line) for each in graph.endpoints] == [(path, 4)]
    assert codes(graph) == []


def test_a_bad_file_costs_only_itself(tmp_path):
    files = {
        f"{MAIN}/Binary.java": bytes(range(256)) * 4,
        f"{MAIN}/Angles.java": "class A { int a = " + "a<" * 100_000,
        f"{MAIN}/Empty.java": "",
        f"{MAIN}/Huge.java": b" " * (MAX_FILE_BYTES + 1),
        f"{MAIN}/Prose.java": "This is not Java at all (",
    }
    write(tmp_path, files)
    (tmp_path / MAIN / "loop").symlink_to(tmp_path / MAIN)
    (tmp_path / MAIN / "up").symlink_to(tmp_path)
    (tmp_path / MAIN / "Dead.java").symlink_to("Dead.java")
    os.mkfifo(tmp_path / MAIN / "Pipe.java")
    graph = graph_of(tmp_path, controller("C", '"/a"'))
    assert labels(graph.endpoints) == ["GET /a"]
    assert [(each.file.rpartition("/")[2], each.code) for each in graph.problems] == [
        ("Angles.java", "unreadable-file"),
        ("Binary.java", "unreadable-file"),
        ("Huge.java", "unreadable-file"),
        ("Prose.java", "syntax-error"),
    ]


def test_a_linked_source_folder_is_followed(tmp_path):
    write(tmp_path, {"shared/C.java": controller("C", '"/a"'), f"{MAIN}/Empty.java": ""})
    (tmp_path / MAIN / "linked").symlink_to(tmp_path / "shared")
    assert labels(graph_of(tmp_path).endpoints) == ["GET /a"]


ORDERS = """
@RestController
class Orders {
    @Deprecated
    @GetMapping({"/orders/{id}", "/o/{id}"})
    void get() {
        inside();
    }
    @PostMapping("/orders") void place() {}
    @RequestMapping("/ping") void ping() {}
}"""


def test_sites_mark_the_name_and_the_mapping(tmp_path):
    graph = graph_of(tmp_path, ORDERS)
    file, line = place_of(graph, "inside()")
    lines = graph.source_of(file).split("\n")
    site = graph.site_of(endpoint(graph, "GET /o/{id}"))

    assert labels(graph.endpoints_at(file, line)) == ["GET /o/{id}", "GET /orders/{id}"]
    assert graph.endpoints_at(*place_of(graph, "class Orders")) == ()
    texts = [lines[span.line - 1][span.column : span.end_column] for span in (site.name, site.mapping)]
    assert texts == ["get", '@GetMapping({"/orders/{id}", "/o/{id}"})']
    assert (site.declaration.line, site.declaration.end_line) == (line - 3, line + 1)
    assert len(graph.controllers_in(file)["Orders"].endpoints) == 4
    assert (graph.file_of("Orders$1"), graph.file_of("Absent")) == (file, None)


@pytest.mark.parametrize(
    ("api", "expected"),
    [
        ("post /orders", "POST /orders"),
        ("  POST   orders/ ", "POST /orders"),
        ("/orders", "POST /orders"),
        ("GET /orders/{orderId}", "GET /orders/{id}"),
        ("GET /orders/7?full=true", "GET /orders/{id}"),
        ("delete /ping", "ANY /ping"),
    ],
)
def test_api_selection(tmp_path, api, expected):
    assert endpoint(graph_of(tmp_path, ORDERS), api).label == expected


@pytest.mark.parametrize("api", ["POST /ordres", "GET /orders/serach", ""])
def test_no_match_lists_the_nearest(tmp_path, api):
    with pytest.raises(AutotestError, match="No endpoint matches.*The nearest are: .*POST /orders"):
        select_endpoints(graph_of(tmp_path, ORDERS).endpoints, [api])
