"""The sample with PostgreSQL and Flyway, changed so that every way to name a database names our listener."""

import os
import subprocess
from pathlib import Path

import psutil
import pytest

from autotest.jvm.client import OperationFailed
from autotest.model.schema import Column, ColumnKind
from tests.audit.commands import edit
from tests.database.applications import opened
from tests.engine.audits import Listener

pytestmark = pytest.mark.jvm

TESTS = "src/test/java/com/example/rentals/generated"
TENT = {"sku": "T1", "name": "Tent é", "category": "CAMPING", "daily_rate": "9.5", "deposit": "0", "stock": "2"}
BY_HAND = """package com.example.rentals;

@org.springframework.context.annotation.Configuration
class ByHand {
    @org.springframework.context.annotation.Bean
    javax.sql.DataSource dataSource() {
        return new org.springframework.jdbc.datasource.DriverManagerDataSource("%s");
    }
}
"""
FLOWS = """package com.example.rentals.generated;

import static org.junit.jupiter.api.Assertions.*;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import org.junit.jupiter.api.Test;

class AccountsTest extends FlowTestBase {
    @Test
    void first() throws Exception {
        register();
    }

    @Test
    void second() throws Exception {
        register();
    }

    private void register() throws Exception {
        String body = "{'email': 'ann@example.com', 'password': 'a password', 'fullName': 'Ann'}".replace('\\'', '"');
        mvc.perform(post("/api/auth/register").contentType("application/json").content(body))
                .andExpect(status().isCreated());
        assertEquals(2, TestDatabase.rows("accounts").size());
        assertTrue(TestDatabase.contents().toString().contains("$2a$04$"));
    }
}
"""
FENCE = """package com.example.rentals.generated;

import static org.junit.jupiter.api.Assertions.*;

class FenceTest extends FlowTestBase {
    @org.junit.jupiter.api.Test
    void refuses() {
        Exception failure = assertThrows(Exception.class, () -> java.sql.DriverManager.getConnection("%s"));
        Throwable cause = org.springframework.core.NestedExceptionUtils.getMostSpecificCause(failure);
        assertTrue(cause.getMessage().startsWith("The flow tests may not connect"), cause.toString());
    }
}
"""
AFTERWARDS = """package com.example.rentals.generated;

import java.net.*;

class UsersOwnTest {
    @org.junit.jupiter.api.Test
    void connectsWhereItLikes() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Socket(server.getInetAddress(), server.getLocalPort()).close();
        }
    }
}
"""


@pytest.fixture(scope="module")
def listener():
    listener = Listener()
    listener.url = f"jdbc:postgresql://127.0.0.1:{listener.port}/rentals?socketTimeout=2"
    yield listener
    listener.close()


@pytest.fixture(scope="module")
def started(copy_project, listener):
    project = copy_project("samples/rentals")
    settings = project / "src/main/resources/application.yml"
    edit(settings, "jdbc:postgresql://localhost:0/rentals", listener.url)
    edit(settings, "  jpa:\n", f"  flyway:\n    url: {listener.url}\n  jpa:\n")
    (project / "src/main/java/com/example/rentals/ByHand.java").write_text(BY_HAND % listener.url)
    with opened(project) as rentals:
        yield rentals


@pytest.fixture
def rentals(started, listener):
    started.application.restore("")
    yield started
    assert not listener.was_reached()


def servers():
    return [each for each in psutil.Process().children(recursive=True) if each.name() == "postgres"]


def test_only_the_payment_client_is_a_mock(rentals):
    plan = rentals.application.plan
    assert ([mock.field for mock in plan.plain_mocks], plan.label, plan.limits) == (
        ["paymentClient"],
        "application",
        (),
    )


def test_the_tables_are_described(rentals):
    assert [table.name for table in rentals.application.tables] == ["accounts", "equipment", "payments", "rentals"]
    accounts, payments = rentals.table("accounts"), rentals.table("payments")
    assert (accounts.primary_key, accounts.unique, payments.unique) == (
        ("id",),
        (("email",),),
        (("rental_id", "kind"),),
    )
    assert accounts.column("id") == Column("id", ColumnKind.UUID, is_nullable=False, has_default=True)
    assert accounts.column("role") == Column("role", ColumnKind.TEXT, 20, False, allowed=("CUSTOMER", "STAFF"))
    assert payments.column("rental_id").references == "rentals"
    assert payments.column("provider_reference").size is None
    kinds = [rentals.table("equipment").column(name).kind.value for name in ("id", "specs", "deposit", "retired")]
    assert kinds == ["integer", "json", "decimal", "boolean"]


def test_rows_are_saved_compared_and_restored(rentals):
    application = rentals.application
    seed = application.rows()
    staff = seed["accounts"][0]["id"]
    tent = rentals.insert("equipment", **TENT, specs='{"people": 2}', retired="true")
    dates = {"start_date": "2030-01-01", "end_date": "2030-01-02", "created_at": "2030-01-01T09:30:00Z"}
    rest = {"quantity": "1", "price": "1", "deposit": "1", "status": "PAID"}
    rental = rentals.insert("rentals", customer_id=staff, equipment_id=tent, **dates, **rest)
    assert (int(tent) // 100000, int(rental) // 100000) == (1, 3)
    application.save("rented")
    rented = application.rows()
    assert rented["equipment"][0].items() >= {"name": "Tent é", "specs": '{"people": 2}', "retired": "true"}.items()
    assert rented["rentals"][0].items() >= dates.items()

    rentals.update("accounts", {"id": staff, "phone": None}, phone="123")
    [change] = application.changes_since("rented")
    assert (change.table, change.before["phone"], change.after["phone"]) == ("accounts", None, "123")

    application.restore("")
    assert (application.rows(), application.changes_since("")) == (seed, ())
    assert [(each.table, each.after) for each in application.changes_since("rented")] == [
        ("equipment", None),
        ("rentals", None),
    ]
    assert int(rentals.insert("equipment", **TENT)) > int(tent)
    application.restore("rented")
    assert application.rows() == rented
    application.forget("rented")
    with pytest.raises(KeyError):
        application.restore("rented")


def test_shuffled_rows_go_back_to_where_they_lay(rentals):
    for name in "abc":
        rentals.insert("equipment", **TENT | {"name": name, "sku": name})
    rentals.update("equipment", {"name": "a"}, retired="true")  # which writes the row anew, after the others
    with rentals.application.shuffled_rows(0):
        assert rentals.column("select name from equipment") == list("acb")
        rentals.insert("equipment", **TENT | {"name": "d", "sku": "d"})
    assert rentals.column("select name from equipment") == list("bcad")


def test_a_table_that_cannot_be_written_anew_keeps_its_rows(rentals):
    for name in "ab":
        rentals.insert("equipment", **TENT | {"name": name, "sku": name})
    with pytest.raises(OperationFailed, match="No results"):
        rentals.column("alter table equipment add constraint newer check (name <> 'a') not valid")
    try:
        with rentals.application.shuffled_rows(0):
            assert rentals.column("select name from equipment") == list("ab")
    finally:
        with pytest.raises(OperationFailed, match="No results"):
            rentals.column("alter table equipment drop constraint newer")


def test_an_insert_obeys_the_constraints(rentals):
    with pytest.raises(OperationFailed, match="foreign key"):
        rentals.insert("payments", rental_id="7", kind="CHARGE", amount="1", provider_reference="r")
    with pytest.raises(OperationFailed, match="no column colour"):
        rentals.insert("equipment", colour="red")


def test_tests_in_the_worker_share_the_open_context(rentals):
    started_at = rentals.started_at()
    assert rentals.run_in_worker({"AccountsTest.java": FLOWS}) == {"first": "", "second": ""}
    assert rentals.started_at() == started_at


def test_the_guard_still_stops_other_ports(rentals, listener):
    [failure] = rentals.run_in_worker({"FenceTest.java": FENCE % listener.url}).values()
    assert "Stopped" in failure


def test_the_server_ends_with_a_killed_jvm_and_comes_back(rentals):
    application = rentals.application
    rentals.insert("equipment", **TENT)
    application.save("lost")
    running = servers()
    folder = Path(running[0].cwd())
    next(each for each in running[0].parents() if each.name() == "java").kill()

    assert psutil.wait_procs(running, timeout=60)[1] == []
    with pytest.raises(KeyError):
        application.restore("lost")
    assert not folder.exists()
    assert [len(rows) for rows in application.rows().values()] == [1, 0, 0, 0]


def test_the_tests_pass_under_the_guarded_and_the_plain_build(rentals, listener):
    files = rentals.application.merged_files | {f"{TESTS}/AccountsTest.java": FLOWS}
    verification = rentals.build.verify(files, with_coverage=False)
    assert (verification.passed, verification.guard_hits) == (True, ()), verification.log[-3000:]

    project = rentals.build.root
    assert rentals.build.add_test_dependencies() == ["pom.xml"]
    files |= {f"{TESTS}/FenceTest.java": FENCE % listener.url, f"{TESTS}/UsersOwnTest.java": AFTERWARDS}
    (project / TESTS).mkdir(parents=True)
    for name, source in files.items():
        (project / name).write_text(source, "utf-8")
    variables = dict.fromkeys(("SPRING_DATASOURCE_URL", "SPRING_FLYWAY_URL", "RENTALS_DB_URL"), listener.url)
    command = ["mvn", "-B", "test", "-Dsurefire.runOrder=alphabetical", "-DargLine=-XX:TieredStopAtLevel=1"]
    maven = subprocess.run(command, cwd=project, env=os.environ | variables, capture_output=True, text=True)
    assert "Tests run: 4, Failures: 0, Errors: 0" in maven.stdout, maven.stdout[-3000:]
    assert not [each for each in psutil.process_iter(["cmdline"]) if str(project) in str(each.info["cmdline"])]
