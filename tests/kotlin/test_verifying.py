"""Maven formats, compiles and runs Kotlin tests that lie beside its Java test folder."""

import pytest

from autotest.build.opener import open_build
from autotest.render.merge import merging
from tests.audit.commands import edit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

FOLDER = "src/test/kotlin/com/example/tickets/generated"
GOOD, BROKEN, FIXTURES = (f"{FOLDER}/{name}.kt" for name in ("AGeneratedTest", "BGeneratedTest", "Fixtures"))
OWN_FOLDER = """<executions><execution><id>test-compile</id><goals><goal>test-compile</goal></goals><configuration>
<sourceDirs><sourceDir>src/test/kotlin</sourceDir></sourceDirs></configuration></execution></executions>"""
SPOTLESS = """<plugin><groupId>com.diffplug.spotless</groupId><artifactId>spotless-maven-plugin</artifactId>
<version>2.44.3</version><configuration><kotlin><ktfmt/></kotlin></configuration></plugin>"""
KTLINT = """<plugin><groupId>com.github.gantsign.maven</groupId><artifactId>ktlint-maven-plugin</artifactId>
<version>3.5.0</version><configuration><testSourcesIncludes><include>**/*.kt</include></testSourcesIncludes>
</configuration></plugin>"""
TEST = '''package com.example.tickets.generated

import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Assertions.assertEquals
import com.example.tickets.generated.Fixtures.aReview

class AGeneratedTest {

    @Test
    fun stars_areCounted() {
        val stars = aReview().stars
        val body = """
            {
              "stars": ${stars}
            }""".trimIndent()
        assertEquals(listOf(5, 3),
            listOf(stars, body.lines().size));
        assertEquals("é", sign(stars))
    }

    private fun sign(stars: Int): String {
        return if (stars > 3)
            "é"
        else "-"
    }

}
'''
SUPPORT = """package com.example.tickets.generated

import com.example.tickets.Review

object Fixtures {
    fun aReview(): Review { return Review("Ada", 5) }
}
"""


def project_with(copy_project, plugin):
    project = copy_project("samples/kotlin-tickets")
    edit(project / "pom.xml", "</plugins>", f"{plugin}</plugins>")
    return project


@pytest.mark.parametrize("plugin", [SPOTLESS, KTLINT], ids=["ktfmt", "ktlint"])
def test_the_projects_formatter_makes_no_edit(copy_project, plugin):
    files = {GOOD: merging.merge(None, TEST).text, FIXTURES: merging.merge(None, SUPPORT).text}

    with open_build(project_with(copy_project, plugin)) as build:
        formatted = build.format(files)

    assert all(formatted[file] != files[file] for file in files)
    assert not any(merging.relied_on(text, {"stars_areCounted"}) for text in formatted.values())


def test_a_class_that_does_not_compile_is_named_and_the_others_run(copy_project):
    project = copy_project("samples/kotlin-tickets")
    pom = project / "pom.xml"
    edit(pom, "/src/test/kotlin</testSourceDirectory>", "/src/test/java</testSourceDirectory>")
    edit(pom, "kotlin-maven-plugin</artifactId>", f"kotlin-maven-plugin</artifactId>{OWN_FOLDER}")
    edit(pom, "<properties>", "<properties><project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding>")
    broken = TEST.replace("AGenerated", "BGenerated").replace("aReview().stars", "aReview().gone")

    with open_build(project) as build:
        done = build.verify(
            {GOOD: TEST.replace('assertEquals("é"', 'assertEquals("\\u00e9"'), BROKEN: broken, FIXTURES: SUPPORT}
        )

    assert (done.compile_errors[0].file, done.compile_errors[0].line) == (BROKEN, 11)
    assert [(case.method, case.outcome) for case in done.cases] == [("stars_areCounted", "passed")]
    assert done.coverage and not done.not_run
