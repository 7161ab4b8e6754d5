"""JUnit 4, and flows on a database server."""

import pytest

from tests.engine.audits import audit
from tests.golden.test_golden import EXPECTED
from tests.gradle.builds import shops_script, without_maven

pytestmark = [pytest.mark.jvm, pytest.mark.gradle, pytest.mark.slow]
BOOT_2 = """plugins { id 'java' }
repositories { mavenCentral() }
sourceCompatibility = '1.8'
compileJava.options.compilerArgs << '-parameters'
dependencies {
    implementation platform('org.springframework.boot:spring-boot-dependencies:2.1.8.RELEASE')
    ['web', 'thymeleaf', 'jdbc'].each { implementation "org.springframework.boot:spring-boot-starter-$it" }
    runtimeOnly 'com.h2database:h2'
    testImplementation 'org.springframework.boot:spring-boot-starter-test'
}
"""
RENTALS = """
dependencies {
    implementation 'org.springframework.boot:spring-boot-starter-oauth2-resource-server'
    implementation 'org.flywaydb:flyway-database-postgresql'
    runtimeOnly 'org.postgresql:postgresql'
}
"""


def test_junit_4_gets_the_tests_that_it_gets_under_maven(copy_project, with_gradle):
    root = without_maven(copy_project("tests/fixtures/boot2-junit4"), BOOT_2)

    done = audit(root, "--add-test-deps", "--max-iterations=1", env=with_gradle(7))

    done.assert_all_tests_passed()
    written = {file.rpartition("/")[2]: text for file, text in done.files.items()}
    assert written == {path.name: path.read_bytes().decode() for path in (EXPECTED / "boot2-junit4").glob("*.java")}
    assert "useJUnitPlatform" not in (root / "build.gradle").read_text()


def test_flows_run_on_postgresql(copy_project, with_gradle):
    root = without_maven(copy_project("samples/rentals"), shops_script("h2database") + RENTALS)
    flags = ("--depth=application", "--add-test-deps", "--max-iterations=1", "--api=POST /api/equipment")

    done = audit(root, *flags, env=with_gradle(9))

    done.assert_all_tests_passed()
    assert [(each["outcome"], each["context"]) for each in done.endpoints.values()] == [("tested", "application")]
    assert "embedded-postgres" in (root / "build.gradle").read_text()
