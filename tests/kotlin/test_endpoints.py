"""The endpoints of Kotlin controllers and routers."""

import random
from pathlib import Path

import pytest

from autotest.graph.explanation import explain
from autotest.kotlin.language import KotlinLanguage
from autotest.workspace.indexing import index_project
from tests.graph.projects import RESOURCES, codes, labels, pom, write
from tests.kotlin.projects import KOTLIN, explained, kotlin_graph

SAMPLE = Path(__file__).parents[2] / "samples/kotlin-tickets"
CONTROLLER = """
@RestController
@RequestMapping("/a")
class A(private val s: S) {
    @GetMapping("/b")
    fun f() = 1
}
"""


@pytest.mark.parametrize(
    "source",
    [
        CONTROLLER + "\nfun g() = 2\n",  # the grammar alone takes these annotations for an expression
        '@RestController @RequestMapping("/a") class A { @GetMapping("/b") fun f() = 1 }',
        CONTROLLER.replace("@RestController", '/* @X /* nested */ " */ @RestController // "\n'),
        CONTROLLER.replace("= 1", '= "${listOf("}", "@Y(")}" + \'"\' + """ " @Z """'),
        CONTROLLER.replace("= 1", "{\n open()\n data.map { return@map this@A }\n }"),
        CONTROLLER + "annotation class V(val groups: Array<KClass<*>> = [])",
        CONTROLLER.replace("@GetMapping", "@Get").replace(
            "@RestC", "import org.springframework.web.bind.annotation.GetMapping as Get\n@RestC"
        ),
        CONTROLLER.replace('@GetMapping("/b")', 'public @[Deprecated GetMapping("/b")]'),
        CONTROLLER.replace("fun f", "suspend fun `find all`"),
        CONTROLLER.replace("\n", "\r\n"),
        "class Outer {" + CONTROLLER + "}",
        "\ufeff" + CONTROLLER.lstrip(),
        CONTROLLER.replace("Mapping(", "Mapping (").replace("s: S", "s: @X (Int) -> S"),
        CONTROLLER.replace("S) {", "S) : S by s {\n val t: T by lazy { T() }"),
        CONTROLLER.replace("    fun f", "    context(log: Log)\n    fun f"),
        CONTROLLER.replace("= 1", "= when (s) {\n is T if s.isOpen -> 1\n else -> 2\n }"),
    ],
)
def test_no_controller_is_lost_to_the_grammar(tmp_path, source):
    graph = kotlin_graph(tmp_path, A=source)
    assert (labels(graph.endpoints), codes(graph)) == (["GET /a/b"], [])


@pytest.mark.parametrize(
    ("mapping", "expected"),
    [
        ('GetMapping("/a", "/b")', ["GET /a", "GET /b"]),
        ('RequestMapping(path = ["/a"], method = [RequestMethod.PUT, RequestMethod.GET])', ["GET /a", "PUT /a"]),
        ('GetMapping(value = arrayOf("/a"))', ["GET /a"]),
        ("GetMapping(OWN)", ["GET /own"]),
        ('GetMapping("$ROOT/x${Paths.USERS}")', ["GET /api/x/api/users"]),
        ("GetMapping(Holder.IN_COMPANION + Holder.Companion.IN_COMPANION)", ["GET /c/c"]),
        ("GetMapping(USERS)", ["GET /api/users"]),
        ("GetMapping(RENAMED)", ["GET /api"]),
        ("GetMapping(paths.ROOT)", ["GET /api"]),
        ("GetMapping(Old.PATH)", ["GET /api/old"]),
        (r'GetMapping("\${shop.path}")', ["GET /shop"]),
        ('GetMapping($$"${shop.path}")', ["GET /shop"]),
        ('GetMapping("""/v$VERSION""")', ["GET /v2"]),
        ('GetMapping("/a/$MISSING")', ["GET /a/${MISSING}"]),
        ('Fetch(route = ["/composed"])', ["GET /composed"]),
    ],
)
def test_paths_come_from_constants_and_templates(tmp_path, mapping, expected):
    write(tmp_path, {f"{RESOURCES}/application.properties": "shop.path=/shop"})
    graph = kotlin_graph(
        tmp_path,
        Api=f"""
            package web
            import paths.*
            import paths.Paths.USERS
            import paths.ROOT as RENAMED
            private const val VERSION = 2
            @RestController
            class Api {{
                @{mapping}
                fun get() = 1
                companion object {{
                    const val OWN = "/own"
                }}
            }}
            """,
        constants="""
            package paths
            const val ROOT = "/api"
            private const val MISSING = "/hidden"
            object Paths {
                const val USERS = "$ROOT/users"
            }
            class Holder {
                companion object {
                    const val IN_COMPANION = "/c"
                }
            }
            @GetMapping
            annotation class Fetch(
                @get:AliasFor(annotation = GetMapping::class, attribute = "path") val route: Array<String> = [],
            )
            """,
        Old_java='package paths; public class Old { public static final String PATH = ConstantsKt.ROOT + "/old"; }',
    )
    assert labels(graph.endpoints) == expected


def test_mappings_are_inherited_across_the_languages(tmp_path):
    graph = kotlin_graph(
        tmp_path,
        Api_java='interface Api { @GetMapping("/{id}") String get(@PathVariable long id, Integer size); }',
        Impl='@RestController\nclass Impl : Base(), Api {\n override fun get(id: Long, size: Int?) = ""\n}',
        Base='abstract class Base {\n @PostMapping("/base")\n fun post() {}\n}',
    )
    assert [(each.label, each.declaring_class, each.line) for each in graph.endpoints] == [
        ("POST /base", "Base", 3),
        ("GET /{id}", "Impl", 3),
    ]


@pytest.mark.parametrize("builder", ["router", "coRouter"])
def test_routes_of_the_dsl(tmp_path, builder):
    graph = kotlin_graph(
        tmp_path,
        Routes=f"""
            const val BASE = "/api"
            @Configuration
            class Routes(private val handler: Handler) {{
                @Bean
                fun routes() = {builder} {{
                    "$BASE/orders".nest {{
                        GET("/{{id}}", handler::get)
                        accept(MediaType.APPLICATION_JSON).nest {{
                            POST("") {{ handler.place(it) }}
                        }}
                        admin(handler)
                    }}
                    (accept(MediaType.TEXT_HTML) and "/pages").nest {{
                        GET {{ ok().build() }}
                    }}
                    (PUT("/a") or PATCH("/b")).invoke(handler::place)
                    "/any" {{ request -> handler.get(request) }}
                }}
            }}
            fun CoRouterFunctionDsl.admin(handler: Handler) {{
                DELETE("/all", handler::place)
            }}
            """,
        Handler="@Component\nclass Handler {\n fun get(r: ServerRequest) = 1\n fun place(r: ServerRequest) = 2\n}",
    )
    assert [(each.label, each.method, each.produces) for each in graph.endpoints] == [
        ("PUT /a", "place", ()),
        ("ANY /any", "get", ()),
        ("POST /api/orders", "place", ("application/json",)),
        ("DELETE /api/orders/all", "place", ()),
        ("GET /api/orders/{id}", "get", ()),
        ("PATCH /b", "place", ()),
        ("GET /pages", "routes", ("text/html",)),
    ]
    assert not graph.problems


@pytest.mark.parametrize(
    "broken", ["fun x() { if (", "fun x(a: ", 'val y = "open', "fun x() = a.", "@Foo(\n    fun x("]
)
@pytest.mark.parametrize("end", ["}\n", ""])
def test_a_half_typed_member_costs_only_itself(tmp_path, broken, end):
    member = '    @GetMapping("/{0}")\n    fun {0}(): Int {{\n        return 1\n    }}\n\n'
    source = f"@RestController\nclass A {{\n{member.format('a')}    {broken}\n\n{member.format('b')}{end}"
    graph = kotlin_graph(tmp_path, A=source)
    assert (labels(graph.endpoints), codes(graph)) == (["GET /a", "GET /b"], ["syntax-error"])


def test_no_damage_to_a_file_raises():
    language, chance = KotlinLanguage(), random.Random(1)
    sources = [path.read_bytes() for path in sorted(SAMPLE.rglob("*.kt"))]
    damaged = [b"fun f() = " + b"(" * 3000 + b"1" + b")" * 3000, b"fun f() = a" + b".b()" * 3000, b'val a = "${' * 500]
    for source in sources * 30:
        start = chance.randrange(len(source))
        damaged.append(source[:start] + chance.choice([b"", b'"', b"@", b"{", b"\xc3"]) + source[start + 9 :])
    bodies = [
        language.read_body(source, method)
        for source in damaged
        for declaration in language.read_facts(source, "A.kt").declarations
        for method in declaration.methods
    ]
    assert len(bodies) > len(damaged)


def test_nullable_types_and_defaults_say_what_a_request_needs(tmp_path):
    result = explained(
        tmp_path,
        A="""
            @RestController
            class A {
                @PostMapping
                fun post(
                    @RequestParam a: Int, @RequestParam b: Int?, @RequestParam c: Int = 1, @Valid @RequestBody d: D,
                ) {}
            }
            data class D(@field:Size(max = 3) val x: String, @JsonProperty("why") val y: String?, val z: Int = 0) {
                val sum get() = 1
            }
            """,
    )
    assert [each.is_required for each in result.parameters] == [True, False, False, True]
    fields = [(each.name, each.is_required, [c.text for c in each.constraints]) for each in result.parameters[3].fields]
    assert fields == [("x", True, ["@Size(max = 3)"]), ("why", False, []), ("z", False, [])]


def test_rules_of_the_security_dsl(tmp_path):
    graph = kotlin_graph(
        tmp_path,
        A=CONTROLLER.replace("fun f() = 1", 'fun f() = 1\n @PostMapping("/c")\n fun g() = 2'),
        Security="""
            class Security {
                fun chain(http: HttpSecurity) {
                    http {
                        authorizeHttpRequests {
                            authorize(HttpMethod.POST, "/a/**", hasRole("ADMIN"))
                            authorize(anyRequest, permitAll)
                        }
                    }
                }
            }
            """,
    )
    assert [explain(graph, each).security[0].rule for each in graph.endpoints] == ["permitAll()", 'hasRole("ADMIN")']


def test_the_folders_of_the_kotlin_plugin_are_read(tmp_path):
    def execution(goal, folder):
        folders = f"<sourceDirs><sourceDir>${{project.basedir}}/{folder}</sourceDir></sourceDirs>"
        return f"<execution><goals><goal>{goal}</goal></goals><configuration>{folders}</configuration></execution>"

    executions = execution("compile", "code") + execution("test-compile", "checks")
    plugin = f"<plugin><artifactId>kotlin-maven-plugin</artifactId><executions>{executions}</executions></plugin>"
    files = {
        "pom.xml": pom(body=f"<build><plugins>{plugin}</plugins></build>"),
        "code/A.kt": CONTROLLER,
        "checks/ATest.kt": 'class ATest {\n @Test\n fun `it answers`(mvc: MockMvc) {\n mvc.perform(get("/a/b"))\n }\n}',
        f"{KOTLIN}/B.kt": CONTROLLER.replace("class A", "class B").replace("/b", "/c"),
    }
    graph = index_project(write(tmp_path, files))
    assert labels(graph.endpoints) == ["GET /a/b", "GET /a/c"]
    assert labels(each for each, requests in graph.requests_in_tests().items() if requests) == ["GET /a/b"]


def test_an_edit_of_a_top_level_constant_moves_the_paths_that_use_it(tmp_path):
    graph = kotlin_graph(tmp_path, A=CONTROLLER.replace('"/a"', '"$ROOT"'), Paths="const val OTHER = 1")
    assert codes(graph) == ["unresolved-path"]
    for path in ("/x", "/y"):
        graph.update_text(f"{KOTLIN}/Paths.kt", f'const val ROOT = "{path}"')
        assert labels(graph.endpoints) == [f"GET {path}/b"]
    assert f"{KOTLIN}/Paths.kt" in graph.files_behind(graph.endpoints[0])
