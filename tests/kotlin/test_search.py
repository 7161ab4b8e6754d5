"""One real audit of the Kotlin sample on WebFlux and Kotlin 2, with what is hard for the search added."""

import dataclasses
import shutil
from pathlib import Path

import pytest

from tests.audit.commands import edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

STARTERS = """starter-webflux</artifactId></dependency>
    <dependency><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-validation<"""


@pytest.fixture(scope="module")
def stages(copy_project):
    project = copy_project("samples/kotlin-tickets")
    shutil.copy(Path(__file__).with_name("Stages.kt"), project / "src/main/kotlin")
    edit(project / "pom.xml", "starter-web<", STARTERS)
    edit(project / "pom.xml", "</java.version>", "</java.version><kotlin.version>2.2.21</kotlin.version>")
    done = audit(project, "--max-iterations=1")
    written = {path.name: path.read_text() for path in project.glob("src/test/kotlin/**/*.kt")}
    return dataclasses.replace(done, files=written)


def test_every_endpoint_and_every_branch_is_tested(stages):
    stages.assert_all_tests_passed()
    assert (len(stages.endpoints), stages.not_tested()) == (15, {})
    branches = stages.report["coverage"]["reachable"]["branches"]
    assert branches["covered"] == branches["total"] > 30


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("GET /stages/{name}", ["the stage does not exist", 'view is \\"short\\"']),
        ("POST /stages", ["answers 400 when seats is 901"]),
        ("GET /hours", ['"all day"']),
        ("GET /rents/{name}", ["mock<Function1<Int, Long>>()", "mock<Clock>()", "Pair(", '"dear"']),
        ("GET /areas/{name}", [".invoke()", "the area is Halves"]),
        ("GET /passes/{code}", ['"crew"', '"seated"', '"guest"']),
        ("POST /posters/{name}/copies", ["withPosterId("]),
        ("POST /tours", ['"[{']),
        ("POST /visits", ["answers 400 when language is blank"]),
    ],
)
def test_the_search_gets_through(stages, label, expected):
    assert stages.missing_from(label, *expected) == []


def test_leaving_out_a_property_with_a_default_is_no_finding(stages):
    assert stages.findings == [("server-error", "POST /stages")]  # `awaitBody` throws if there is no body
