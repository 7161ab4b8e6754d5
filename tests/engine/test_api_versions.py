"""Spring 7's API versions, on the newest Boot, Mockito and JUnit that the product has run with."""

import pytest

from tests.audit.commands import edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

PROPERTIES = "src/main/resources/application.properties"
ONE_ROUND = "--max-iterations=1"


def test_each_version_is_tested_and_pit_runs_with_junit_6(copy_project):
    done = audit(copy_project("tests/fixtures/boot4-versions"), ONE_ROUND, "--mutation")

    done.assert_all_tests_passed()
    assert [each["outcome"] for each in done.report["endpoints"]] == ["tested"] * 3
    expected = ['"X-Tides-Version", "1.0"', '"X-Tides-Version", "2.0"', "when(gauges.centimetresAt(", "high"]
    assert done.missing_from("GET /tides/{harbour}", *expected) == []
    assert done.report["mutation"]["killed"] > 0


def test_both_web_stacks_with_a_version_in_the_query(copy_project):
    project = copy_project("tests/fixtures/boot4-versions")
    reactive = "spring.main.web-application-type=reactive\nspring.webflux.apiversion.use.query-parameter"
    edit(project / PROPERTIES, "spring.mvc.apiversion.use.header", reactive)
    flux = "<groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-webflux-test</artifactId>"
    edit(project / "pom.xml", "</dependencies>", f"<dependency>{flux}</dependency></dependencies>")

    done = audit(project, ONE_ROUND)

    done.assert_all_tests_passed()
    assert [each["outcome"] for each in done.report["endpoints"]] == ["tested"] * 3
    assert done.missing_from("GET /unit", "client", "/unit?X-Tides-Version=") == []
