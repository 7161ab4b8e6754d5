"""MariaDB from a dump, H2 from Liquibase and SQLite from a script, each with MyBatis and Redis."""

import re
import shutil

import pytest

from autotest.engine.application import Application
from autotest.jvm.client import OperationFailed
from autotest.model.expressions import Call, Context, Static
from autotest.model.schema import ColumnKind
from tests.database.applications import opened
from tests.engine.audits import Listener

pytestmark = pytest.mark.jvm

TESTS = "src/test/java/com/example/stores/generated"
FLOWS = """package com.example.stores.generated;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;

import org.junit.jupiter.api.Test;

class %s extends FlowTestBase {
    @Test
    void first() throws Exception {
        addOnly("first");
    }

    @Test
    void second() throws Exception {
        addOnly("second");
    }

    private void addOnly(String text) throws Exception {
        mvc.perform(post("/notes").param("text", text)).andExpect(content().string("1 1"));
        mvc.perform(get("/notes")).andExpect(jsonPath("$.length()").value(2)).andExpect(jsonPath("$[1]").value(text));
        org.mockito.Mockito.verify(restTemplate).postForLocation("http://localhost", text);
    }
}
"""
BACKGROUND = """package com.example.stores.generated;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;

class BackgroundTest extends FlowTestBase {
    @org.junit.jupiter.api.Test
    void announces() throws Exception {
        mvc.perform(post("/announcements").param("text", "news"));
        org.mockito.Mockito.verify(restTemplate).postForLocation("http://localhost", "news");
    }
}
"""
SLICE = """package com.example.stores.generated;

import com.example.stores.*;

@org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest
@org.springframework.test.context.ContextConfiguration(classes = Beans.class)
class %s {
    @org.springframework.boot.test.mock.mockito.MockBean
    Notes notes;

    @org.junit.jupiter.api.Test
    void findsItsOwnMock() {
        org.junit.jupiter.api.Assertions.assertSame(notes, Beans.of(Notes.class));
    }
}
"""
COUNTERS = """package com.example.stores;

@org.springframework.stereotype.Component
public class Counters {
    static class Counter {
        int value;
    }

    private final java.util.Map<String, Counter> counters = new java.util.HashMap<>();

    public int count() {
        return ++counters.computeIfAbsent("visits", name -> new Counter()).value;
    }
}
"""
VALUES = {
    "text": "tagged",
    "state": "DONE",
    "pinned": "true",
    "token": "123e4567-e89b-42d3-a456-426614174000",
    "extras": '{"a":1}',
    "written": "2030-01-31T09:30:00",
}
SOURCES = {"mysql": "sql/stores.sql", "h2": "Liquibase", "sqlite": "schema.sql"}


@pytest.fixture(scope="module")
def listener():
    listener = Listener()
    yield listener
    listener.close()


@pytest.fixture(scope="module")
def project(copy_project, listener):
    project = copy_project("tests/fixtures/stores")
    listener.stand_in_for_the_servers_of(project)
    return project


@pytest.fixture(scope="module", params=SOURCES)
def started(request, project):
    known = "" if request.param == "mysql" else "mock = ['Licence']"  # only the first learns it from a failed start
    (project / "autotest.toml").write_text(f"profiles = ['{request.param}']\n{known}")
    with opened(project) as stores:
        assert isinstance(stores.application, Application), stores.application
        stores.profile = request.param
        yield stores


@pytest.fixture
def stores(started, listener):
    started.application.restore("")
    yield started
    assert not listener.was_reached()
    assert not list(started.application.live.build.directory.glob("notes*"))


def test_it_starts_with_the_seed_rows_and_no_schedule(stores):
    application = stores.application
    assert application.schema_source == SOURCES[stores.profile]
    assert [mock.field for mock in application.plan.plain_mocks] == ["licence", "restTemplate"]
    assert {name: [row["text"] for row in rows] for name, rows in application.rows().items()} == {
        "notes": ["It's; the seed"],
        "tags": [],
    }


def test_the_tables_are_described(stores):
    notes = stores.table("notes")
    assert (notes.primary_key, notes.unique) == (("id",), (("text",),))
    size = None if stores.profile == "sqlite" else 40  # SQLite takes a text of any length
    assert (notes.column("text").size, notes.column("text").is_nullable) == (size, False)
    assert (notes.column("id").has_default, notes.column("token").has_default) == (True, False)
    assert notes.column("state").allowed == ("OPEN", "DONE")
    assert [column.kind for column in notes.columns] == [
        ColumnKind(kind) for kind in ("integer", "text", "text", "boolean", "uuid", "json", "timestamp")
    ]
    assert stores.table("tags").column("note_id").references == "notes"


def test_values_survive_a_restore(stores):
    application = stores.application
    note = stores.insert("notes", **VALUES)
    assert int(note) > 100000
    for _ in range(2):
        assert stores.insert("tags", note_id=note, name="twice") == ""
    saved = application.rows()
    assert saved["notes"][1] == {"id": note, **VALUES}
    assert len(saved["tags"]) == (3 if stores.profile == "mysql" else 2)  # the dump has a trigger
    assert len(application.changes_since("")) == 1 + len(saved["tags"])

    application.save("noted")
    application.restore("")
    assert application.changes_since("") == ()
    application.restore("noted")
    assert application.rows() == saved


def test_shuffled_rows_lie_backwards_where_the_database_keeps_them_as_written(stores):
    note = stores.insert("notes", text="second")
    for name in "abc":
        stores.insert("tags", note_id=note, name=name)
    rows = stores.application.rows()
    with stores.application.shuffled_rows(0):
        assert stores.column("select name from tags") == list("cba" if stores.profile == "h2" else "abc")
    assert (stores.column("select name from tags"), stores.application.rows()) == (list("abc"), rows)


def test_each_test_starts_from_the_seed_in_rows_redis_caches_and_beans(stores):
    assert stores.run_in_worker({"NotesTest.java": FLOWS % "NotesTest"}) == {"first": "", "second": ""}


def test_a_request_ends_only_with_the_work_that_it_handed_to_another_thread(stores):
    assert stores.run_in_worker({"BackgroundTest.java": BACKGROUND}) == {"announces": ""}


def test_virtual_threads_are_switched_off(stores):
    assert ("spring.threads.virtual.enabled", "false") in stores.application.plan.properties


def test_a_file_of_the_users_is_out_of_reach(stores, tmp_path):
    if stores.profile == "mysql":
        pytest.skip("It has no files.")
    file = tmp_path / "notes.mv.db"
    file.touch()
    url = f"jdbc:h2:file:{tmp_path}/notes" if stores.profile == "h2" else f"jdbc:sqlite:{file}"
    statement = Call(Static("java.sql.DriverManager", "getConnection", (url,)), "createStatement")
    with pytest.raises(OperationFailed, match="Stopped|No suitable driver"):
        stores.application.live.value_of(Call(statement, "execute", ("create table a (id int)",)))
    assert file.read_bytes() == b""


def test_flows_and_slices_take_turns_in_one_jvm(stores):
    if stores.profile != "mysql":
        pytest.skip("The kind of database makes no difference.")
    tests = {
        f"{TESTS}/{name}Test.java": source % f"{name}Test"
        for name, source in zip("ABCD", [SLICE, FLOWS] * 2, strict=True)
    }
    verification = stores.build.verify(stores.application.merged_files | tests, with_coverage=False)
    assert (verification.passed, len(verification.cases), verification.guard_hits) == (True, 6, ()), verification.log[
        -3000:
    ]


def test_an_application_without_a_database_keeps_its_state_in_beans(copy_project):
    project = copy_project("tests/fixtures/stores")
    pom = project / "pom.xml"
    stores = r"<dependency>(?:(?!</dependency>).)*(redis|mybatis|liquibase|runtime).*?</dependency>"
    pom.write_text(re.sub(stores, "", pom.read_text(), flags=re.DOTALL))
    shutil.rmtree(project / "src/main/resources")
    sources = project / "src/main/java/com/example/stores"
    for name in ("Notes", "NoteController", "Licence"):
        (sources / f"{name}.java").unlink()
    (sources / "Counters.java").write_text(COUNTERS)
    count = Call(Call(Context(), "getBean", ("counters",)), "count")

    with opened(project) as plain:
        application = plain.application
        assert (application.tables, application.rows(), plain.build.missing_dependencies) == ((), {}, [])
        counts = [application.live.value_of(count)]
        application.save("one")
        for name in ("one", "one", ""):
            application.restore(name)
            counts.append(application.live.value_of(count))
    assert counts == [1, 2, 2, 1]
