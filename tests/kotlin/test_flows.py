"""A real audit of the lockers on a database, whose flows are written in Kotlin."""

import pytest

from tests.audit.commands import edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

MAIN = "src/main/kotlin/com/example/lockers"
TESTS = "src/test/kotlin/com/example/lockers/generated"
FLAGS = ("--depth=application", "--add-test-deps", "--max-iterations=1")
H2 = "<dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId></dependency>"
ALL_OPEN = "<artifactId>kotlin-maven-allopen</artifactId>"
NO_ARGUMENTS = f"""<artifactId>kotlin-maven-noarg</artifactId><version>${{kotlin.version}}</version></dependency>
<dependency><groupId>org.jetbrains.kotlin</groupId>{ALL_OPEN}"""
DOORS = """package com.example.lockers

@org.springframework.stereotype.Component
internal class HttpDoors : DoorRepository {
    private val http = org.springframework.web.client.RestTemplate()
    override val tariff = Tariff(Grams(10), listOf(), 1)

    override fun weightBehind(pin: Pin) = Grams(http.getForObject("http://127.0.0.1:0/weight", Int::class.java)!!)

    override fun open(pin: Pin, log: StringBuilder) = http.delete("http://127.0.0.1:0/lock")

    override suspend fun countOpen() = 3L
}
"""


def test_flows_are_kotlin_and_keep_an_edit_through_an_update(copy_project):
    project = copy_project("tests/fixtures/lockers")
    edit(project / "pom.xml", "\n    </dependencies>", f"\n{H2}</dependencies>")
    edit(project / "pom.xml", "<plugin>spring</plugin>", "<plugin>spring</plugin><plugin>jpa</plugin>")
    edit(project / "pom.xml", ALL_OPEN, NO_ARGUMENTS)
    edit(project / MAIN / "Model.kt", "var `in`", '@jakarta.persistence.Column(name = "arrived") var `in`')
    edit(project / MAIN / "Stores.kt", "@Repository\n", "")
    (project / MAIN / "Doors.kt").write_text(DOORS)

    first = audit(project, *FLAGS)

    first.assert_all_tests_passed()
    assert {each["context"] for each in first.report["endpoints"]} == {"application"}
    doors, parcels = (project / TESTS / f"{name}ControllerFlowGeneratedTest.kt" for name in ("Door", "Parcel"))
    assert "verify(restTemplate, never()).delete(any<String>())" in doors.read_text()
    assert "val before = TestDatabase.contents()" in parcels.read_text()

    edit(parcels, "fun block_returnsOk() {", "fun block_returnsOk() { // mind this one")
    edit(project / MAIN / "Controllers.kt", "HttpStatus.CONFLICT", "HttpStatus.GONE")
    audit(project, *FLAGS, "--update").assert_all_tests_passed()

    assert "// mind this one" in parcels.read_text()
    assert ("isGone()" in parcels.read_text(), "isConflict()" in parcels.read_text()) == (True, False)
