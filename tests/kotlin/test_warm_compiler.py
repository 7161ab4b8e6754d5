"""Kotlin tests and edits in real workers, on the Kotlin sample with MockK in Mockito's place."""

import contextlib

import psutil
import pytest

from autotest.build.opener import open_build
from autotest.engine.measuring_worker import MeasuringWorker
from autotest.engine.worker_tests import compile_in_worker, run_in_worker
from autotest.jvm.kotlin_compiler import close_kotlin_compilers
from autotest.spring.contexts.live_context import LiveContext
from tests.graph.projects import write

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

MOCKK = """<scope>test</scope>
<exclusions><exclusion><groupId>org.mockito</groupId><artifactId>*</artifactId></exclusion></exclusions></dependency>
<dependency><groupId>com.ninja-squad</groupId><artifactId>springmockk</artifactId><version>4.0.2</version>
<scope>test</scope>"""
FEES, TILL, COIN = (f"src/main/kotlin/{name}.kt" for name in ("Fees", "Till", "Coin"))
SOURCES = {
    FEES: "package till\nconst val FEE = 1\ninline fun doubled(n: Int) = n * 2\nclass Spare\n"
    "class Note(val text: String?)\nsealed interface Money\n",
    TILL: "package till\nclass Till { internal fun total() = doubled(FEE) + Rate.of() }\n",
    COIN: "package till\nclass Coin : Money\n",
    "src/main/kotlin/till/Rate.java": "package till;\npublic class Rate { public static int of() { return 0; } }\n",
    "src/main/kotlin/Receipt.kt": "package till\nfun receipt() = Till().total()\n",
}
DATA = """package shows
import com.example.tickets.*
object Data { fun aShow() = Show(1, "Lear", Cents(1), 1, Seating.Standing) }
"""
SHOWS = '''package shows

import com.example.tickets.*
import com.ninjasquad.springmockk.MockkBean
import io.mockk.every
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.MethodSource
import org.springframework.beans.factory.annotation.Autowired
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest
import org.springframework.test.context.ContextConfiguration
import org.springframework.test.web.servlet.*

@WebMvcTest
@ContextConfiguration(classes = [ShowController::class, BoxOffice::class, ReviewRepository::class])
class ShowsTest(@Autowired val mvc: MockMvc) {
    @MockkBean lateinit var shows: ShowRepository

    @Test
    fun `ShowsTest finds a show`() {
        every { shows.find(1) } returns Data.aShow()
        mvc.get("/api/shows/1").andExpect { content { json("""{"title": "Lear"}""") } }
    }

    @ParameterizedTest
    @MethodSource("ids")
    fun `refuses an id`(id: String) {
        mvc.get("/api/shows/$id").andExpect { status { isBadRequest() } }
    }

    companion object {
        @JvmStatic fun ids() = listOf("x", "1.5")
    }
}
'''


def checking(condition):
    return f"package till\nclass TillTest {{\n@org.junit.jupiter.api.Test fun holds() = check({condition})\n}}\n"


def holds(live, condition):
    run = run_in_worker(live, {"TillTest.kt": checking(condition)}, is_junit4=False)
    assert not run.compile_errors
    return [result.passed for result in run.results] == [True]


def compilers():
    return [each for each in psutil.Process().children() if "autotest.worker.KotlinCompiler" in each.cmdline()]


@pytest.fixture(scope="module")
def build(copy_project):
    root = write(copy_project("samples/kotlin-tickets"), SOURCES)
    (root / "pom.xml").write_text((root / "pom.xml").read_text().replace("<scope>test</scope>", MOCKK, 1))
    with open_build(root) as opened:
        yield opened
    close_kotlin_compilers()


@pytest.fixture
def live(build):
    with contextlib.closing(LiveContext(build.compile(["."])["."], build.tool_jars)) as context:
        yield context


def test_kotlin_and_java_run_together_with_mockk(build, live):
    java = "package shows;\nclass JavaTest { @org.junit.jupiter.api.Test void sees() { Data.INSTANCE.aShow(); } }"
    run = run_in_worker(live, {"a/ShowsTest.kt": SHOWS, "a/Data.kt": DATA, "JavaTest.java": java}, is_junit4=False)
    assert run.compile_errors == ()
    assert sorted((result.class_name, result.method, result.message) for result in run.results) == [
        ("shows.JavaTest", "sees", ""),
        ("shows.ShowsTest", "ShowsTest finds a show", ""),
        *[("shows.ShowsTest", "refuses an id", "")] * 2,
    ]
    assert any(file.endswith("/BoxOffice.kt") for file, _ in run.covered_lines)
    assert build.missing_dependencies == []


def test_an_error_names_the_given_file_and_the_borrowed_mockito_is_out_of_reach(live):
    assert [jar.name for jar in live.build.lent_libraries] == ["mockito-core-5.17.0.jar"]
    [error] = compile_in_worker(live, {"a/TillTest.kt": checking("org.mockito.Mockito.framework() != null")})
    assert (error.file, error.line) == ("a/TillTest.kt", 3)
    assert "mockito" in error.message


def test_a_compiler_that_has_died_is_replaced(live):
    assert holds(live, "true")
    [compiler] = compilers()
    compiler.kill()
    assert holds(live, "Till().total() == 2")


def test_an_edit_reaches_the_files_that_have_copied_or_inferred_something(live):
    fees = SOURCES[FEES].replace("FEE = 1", "FEE = 3L").replace("n: Int) = n * 2", "n: Long) = n * 5")
    assert live.reload({FEES: fees.replace("class Spare\n", "")}) == []
    assert holds(live, 'receipt() == 15L && runCatching { Class.forName("till.Spare") }.isFailure')

    [error] = live.reload({FEES: fees.replace("doubled", "tripled")})
    assert (error.file, error.line) == (TILL, 2)
    # Neither a smart cast nor a sealed type's subclass compiles apart from the class that it is about.
    added = "package till\nclass Bill : Money\nfun size(note: Note) = if (note.text == null) 0 else note.text.length\n"
    assert live.reload({"src/main/kotlin/Bill.kt": added}) == []
    assert holds(live, 'receipt() == 15L && size(Note("ab")) == 2')

    [compiler] = compilers()
    [worker] = [each for each in psutil.Process().children() if "autotest.worker.Main" in each.cmdline()]
    worker.kill()
    worker.wait()
    assert holds(live, 'receipt() == 15L && size(Note("ab")) == 2')
    assert compilers() == [compiler]


def test_the_runs_on_save_take_an_edit_inside_a_function_without_a_new_start(build):
    with contextlib.closing(MeasuringWorker(build.compile(["."])["."], build.tool_jars)) as worker:

        def passes(condition):
            run = worker.run("TillTest.kt", checking(condition), None, is_flow=False)
            assert not run.compile_errors
            return [result.passed for result in run.results] == [True]

        worker.take_support({"Shared.kt": "package till\nfun expected() = 2\n"})
        assert passes("receipt() == expected()")
        edit = worker.take_sources({TILL: "\n" + SOURCES[TILL].replace("Rate.of()", "7")}, lambda _: {})
        assert (edit.affected, edit.needs_load) == ({"till.TillTest#holds"}, False)
        assert edit.compiled == {TILL, "src/main/kotlin/Receipt.kt"}
        assert not passes("receipt() == expected()")
        assert passes("receipt() == expected() + 7")

        edit = worker.take_sources({FEES: SOURCES[FEES].replace("class Spare", "fun spare() = 4")}, lambda _: {})
        assert edit.needs_load
        assert passes('receipt() == 9 && spare() == 4 && runCatching { Class.forName("till.Spare") }.isFailure')
