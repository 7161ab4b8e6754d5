"""Which servers a module gets, and where their schema comes from."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from autotest.database.dumps import find_dumps
from autotest.database.schema_sources import SchemaSource, schema_sources, schemas_to_create
from autotest.database.servers import Product, Servers, servers_for
from autotest.database.tables import listed_values, row_changes
from autotest.engine.application_reasons import start_failed
from autotest.jvm.thrown import StopKind, Thrown
from autotest.model.schema import RowChange, Table
from autotest.secrecy.module_settings import EffectiveSettings
from autotest.spring.contexts.application_settings import library_example

URL = "spring.datasource.url"
DDL = "spring.jpa.hibernate.ddl-auto"


def jars(artifacts):
    return [Path(f"/repository/{artifact}-1.0.jar") for artifact in artifacts.split()]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


@pytest.mark.parametrize(
    ("artifacts", "settings", "expected"),
    [
        ("", {}, Servers()),
        ("lettuce-core", {}, Servers(has_redis=True)),
        ("mysql-connector-j h2", {}, Servers(Product.H2)),
        ("postgresql h2", {URL: "${DATABASE_URL}"}, Servers(Product.POSTGRESQL)),
        ("postgresql mysql-connector-j", {URL: "${URL}", "a.dialect": "MySQLDialect"}, Servers(Product.MYSQL)),
        (
            "postgresql h2",
            {URL: "${URL:${fallback}}", "fallback": "jdbc:tc:postgresql:16"},
            Servers(Product.POSTGRESQL),
        ),
        ("mariadb-java-client", {"app.jdbc-url": "jdbc:mysql://${HOST}/Shop"}, Servers(Product.MARIADB, "shop")),
        ("h2", {URL: "jdbc:oracle:thin:@host"}, Servers(unsupported="oracle")),
        ("ojdbc11", {}, Servers(unsupported="Oracle")),
        ("h2", {URL: "jdbc:mysql://host/shop"}, Servers(unsupported="mysql without its JDBC driver")),
        ("h2 spring-data-mongodb", {}, Servers(unsupported="MongoDB")),
    ],
)
def test_the_servers(artifacts, settings, expected):
    assert servers_for(jars(artifacts), EffectiveSettings(settings)) == expected


def test_only_harmless_options_of_the_url_are_kept():
    settings = EffectiveSettings({URL: "jdbc:postgresql://host/db?currentSchema=shop&password=x&host=other&ssl=true"})
    servers = servers_for(jars("postgresql"), settings)
    assert (servers.url_options, schemas_to_create(servers, settings)) == (("currentSchema=shop",), ("shop",))


def test_a_module_of_testcontainers_is_no_driver():
    assert servers_for([Path("/org/testcontainers/postgresql/1/postgresql-1.jar")], EffectiveSettings({})) == Servers()


@pytest.mark.parametrize(
    ("artifacts", "settings", "files", "expected"),
    [
        ("flyway-core hibernate-core", {}, ["classes/db/migration/V1.sql"], ["Flyway"]),
        ("liquibase-core", {}, ["classes/db/changelog/a.xml", "a.sql"], ["Liquibase", "a.sql"]),
        ("flyway-core hibernate-core", {DDL: "create-drop"}, ["a.sql"], ["Hibernate"]),
        ("hibernate-core", {DDL: "update"}, ["a.sql"], ["a.sql", "Hibernate"]),
        ("hibernate-core", {DDL: "none"}, ["a.sql"], ["a.sql", "a.sql and Hibernate", "Hibernate"]),
        ("", {}, [], ["the application's own code"]),
        ("", {"spring.sql.init.schema-locations[0]": "x"}, [], ["schema.sql"]),
        (
            "flyway-core hibernate-core",
            {"spring.flyway.enabled": "false"},
            ["classes/db/migration/V1.sql"],
            ["Flyway", "Hibernate"],
        ),
    ],
)
def test_the_order_of_schema_sources(tmp_path, artifacts, settings, files, expected):
    write(tmp_path, dict.fromkeys(files, "create table a (id int);"))
    folders = {"class_folders": [tmp_path / "classes"], "test_class_folder": tmp_path / "tests"}
    build = SimpleNamespace(root=tmp_path, directory=tmp_path, libraries=jars(artifacts), **folders)
    assert [each.label for each in schema_sources(build, Product.MYSQL, EffectiveSettings(settings))] == expected


def test_the_dump_with_most_tables_leads_and_its_neighbours_follow(tmp_path):
    two_tables = "CREATE TABLE `a` (id int);\ncreate table if not exists shop.b (id int);\ninsert into a values (1);"
    scripts = {
        "sql/shop.sql": two_tables,
        "sql/old.sql": "create table a (id int);",
        "sql/jobs.sql": "create table jobs (id int);",
        "sql/b-rows.sql": "insert into b values (1);",
        "sql/more-of-a.sql": "insert into a values (1);",
        "sql/postgres/shop.sql": two_tables + "\ncreate table c (id int);",
        "sql/other.sql": "create table d (name varchar2(9));",
        "web/target/copy.sql": two_tables + "\ncreate table c (id int);",
    }
    write(tmp_path, scripts)
    assert find_dumps(tmp_path, tmp_path / "web", Product.MARIADB) == (
        "../sql/shop.sql",
        "../sql/jobs.sql",
        "../sql/b-rows.sql",
    )


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        (
            "CHECK (((role)::text = ANY ((ARRAY['A'::character varying, 'B''s'::character varying])::text[])))",
            ("role", ("A", "B's")),
        ),
        ("CHECK ((kind = ANY (ARRAY['A'::text, 'B'::text])))", ("kind", ("A", "B"))),
        ("`level` in (1,2)", ("level", ("1", "2"))),
        ("(PUBLIC.NOTES.STATE) IN (('A'),('B'))", ("state", ("A", "B"))),
        ("kind in ('A') or total > 0", None),
        ("CHECK ((stock > 0))", None),
    ],
)
def test_checks_that_list_values(check, expected):
    assert listed_values(check) == expected


def test_rows_with_one_key_are_an_update():
    old, new, other = {"id": "1", "name": "a"}, {"id": "1", "name": "b"}, {"id": "2", "name": "a"}
    assert list(row_changes(Table("t", (), ("id",)), [old, other], [new])) == [
        RowChange("t", other, None),
        RowChange("t", old, new),
    ]
    assert list(row_changes(Table("t", ()), [old], [new])) == [RowChange("t", old, None), RowChange("t", None, new)]


def test_a_librarys_setting_gets_a_value_that_it_takes():
    keys = (DDL, "spring.jpa.show-sql", "spring.mail.port", "logging.level.root", "spring.profiles.active")
    assert [library_example(key, "VARIABLE") for key in keys] == ["update", "false", "60", "info", "default"]


@pytest.mark.parametrize(
    ("thrown", "message", "remedy"),
    [
        (Thrown(("java.sql.SQLException",), "No table A", ()), "schema from Flyway: SQLException: No table", "empty"),
        (Thrown(("Stopped",), "broker:9092", (), StopKind.NETWORK), "(network): broker:9092", "switch that off"),
        (Thrown(("java.io.IOException",), "A test server did not start. sh said: no", ()), "sh said", "Install"),
        (Thrown(("java.lang.IllegalStateException",), "No key", ()), "IllegalStateException: No key", "`properties`"),
    ],
)
def test_a_failed_start_says_why_and_what_to_set(thrown, message, remedy):
    reason = start_failed(None, SchemaSource("Flyway"), (thrown,))
    assert (reason.code, message in reason.message, remedy in reason.remedy) == ("application-not-started", True, True)
