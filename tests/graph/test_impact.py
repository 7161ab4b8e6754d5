import pytest

from tests.graph.projects import MAIN, RESOURCES, endpoint, graph_of, labels, place_of

SOURCES = (
    """@RestController class Orders { final Desk desk;
        @PostMapping("/orders") void place(@RequestBody Draft draft) { desk.place(); }
        @GetMapping(Paths.ONE) void get() { desk.find(); }
    }""",
    """@RestController class Health { @GetMapping("/health") @PreAuthorize("@gate.isOpen()") void get() {} }""",
    "interface Desk { void place(); void find(); }",
    """@Service class FrontDesk implements Desk {
        public void place() { shared(); }
        public void find() { shared(); /* finding */ }
        void shared() { /* sharing */ }
    }""",
    "class Draft {\n Address address; }",
    "class Address {\n @NotBlank String street; }",
    'interface Paths { String ONE = "/orders/{id}"; }',
    "@RestControllerAdvice class Advice { final Texts texts; @ExceptionHandler void on(Exception e) { texts.of(); } }",
    "@Service class Texts {\n void of() { /* wording */ } }",
    '@Component("gate") class Doorman { boolean isOpen() { return true; } }',
    "class Unused { int unused; }",
)
ALL = ["GET /health", "POST /orders", "GET /orders/{id}"]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    return graph_of(tmp_path_factory.mktemp("impact"), *SOURCES, files={f"{RESOURCES}/application.yml": "a: b"})


@pytest.mark.parametrize(("text", "expected"), [("finding", ALL[2:]), ("sharing", ALL[1:]), ("class FrontDesk", [])])
def test_endpoints_that_reach_a_line(graph, text, expected):
    assert labels(graph.endpoints_reaching(*place_of(graph, text))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("finding", ALL[2:]),
        ("class FrontDesk", ALL[1:]),
        ("String street", ALL[1:2]),
        ("String ONE", ALL[1:]),
        ("class Advice", ALL),
        ("wording", ALL),
        ("class Doorman", ALL[:1]),
        ("a: b", ALL),
        ("int unused", []),
    ],
)
def test_endpoints_that_a_changed_line_can_affect(graph, text, expected):
    file, line = place_of(graph, text)
    assert labels(graph.endpoints_affected({file: [line]})) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [("pom.xml", ALL), (f"{MAIN}/Deleted.java", ALL), ("README.md", []), ("src/test/java/ATest.java", [])],
)
def test_endpoints_that_another_file_can_affect(graph, file, expected):
    assert labels(graph.endpoints_affected({file: None})) == expected


def test_files_behind_a_controller(graph):
    def names(api):
        return {file.rpartition("/")[2].removesuffix(".java") for file in graph.files_behind(endpoint(graph, api))}

    shared = {"Advice", "Texts", "application.yml"}
    assert names("/health") == {"Health", "Doorman", *shared}
    assert names("/orders") == {"Orders", "Desk", "FrontDesk", "Draft", "Address", "Paths", *shared}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('mvc.perform(get("/orders/{id}", 1));', ALL[2:]),
        ('mvc.perform(MockMvcRequestBuilders.post(BASE).content(""));', ALL[1:2]),
        ('mvc.perform(get(BASE + "/" + order.id() + "?full=1"));', ALL[2:]),
        ("mvc.perform(request(HttpMethod.GET, Paths.ONE, 1));", ALL[2:]),
        ('client.get().uri(b -> b.path("/health").build()).exchange();', ALL[:1]),
        ('client.post().uri("/orders").exchange();', ALL[1:2]),
        ('rest.getForEntity("http://localhost:" + port + "/orders/7", String.class);', ALL[2:]),
        ('rest.exchange(String.format("/orders/%d", 7), HttpMethod.GET, null, Void.class);', ALL[2:]),
        ('mvc.perform(delete("/orders/1")); map.get("/health");', []),
    ],
)
def test_requests_in_the_projects_own_tests(graph, statement, expected):
    graph = graph.snapshot()
    source = f'class T {{ MockMvc mvc; static final String BASE = "/orders";\n void t() {{ {statement} }} }}'.encode()
    graph.update("src/test/java/T.java", source)
    graph.update("src/test/java/OrdersGeneratedTest.java", source)

    found = graph.requests_in_tests()

    assert labels(found) == expected
    places = [(each.file, each.line, each.class_name, each.method) for places in found.values() for each in places]
    assert places == [("src/test/java/T.java", 2, "T", "t")] * len(expected)
