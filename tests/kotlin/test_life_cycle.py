"""Real audits of the Kotlin sample while its tests are edited, its code is refactored and its behaviour changes."""

import re

import pytest

from autotest.render.merge import merging
from tests.audit.commands import edit
from tests.engine.audits import audit

pytestmark = [pytest.mark.jvm, pytest.mark.slow]

ONE_ROUND = "--max-iterations=1"
MAIN = "src/main/kotlin/com/example/tickets"
SHOWS = "src/test/kotlin/com/example/tickets/generated/ShowControllerGeneratedTest.kt"
PLAYS = SHOWS.replace("ShowController", "PlayController")
EDITED = "get_whenShowDoesNotExist_returnsNotFound"
OWN = "no such page, no show"
OWN_TEST = f"""
    /** Ours. */
    @Test
    fun `{OWN}`() {{
        mvc.perform(get("/api/nothing")).andExpect(status().isNotFound())
        assertThat(aShow().freeSeats).isPositive()
    }}
"""
RENAMES = {
    "ShowController": "PlayController",
    "ReviewRepository": "RatingRepository",
    "Review": "Rating",
    "freeSeats": "seatsLeft",
    "find": "lookUp",
}


def edit_tests(project):
    edit(project / SHOWS, f"fun {EDITED}() {{", f"fun {EDITED}() {{ // mind this one")
    edit(project / SHOWS, "\n}\n\n// spring", f"{OWN_TEST}\n}}\n\n// spring")


def refactor(project):
    """Renames, moves a class to another package, and gives the controller one more bean."""
    for file in (project / MAIN).iterdir():
        text = re.sub(r"\w+", lambda word: RENAMES.get(word[0], word[0]), file.read_text())
        file.write_text(text.replace("tickets\n", "tickets\n\nimport com.example.tickets.money.Cents\n", 1))
    cents = "@JvmInline\nvalue class Cents(val amount: Long)\n"
    edit(project / MAIN / "Model.kt", cents, "")
    (project / MAIN / "Cents.kt").write_text(f"package com.example.tickets.money\n\n{cents}")
    visits = "@org.springframework.stereotype.Repository\nclass VisitRepository {\n    fun count(id: Long) {}\n}\n"
    (project / MAIN / "Visits.kt").write_text(f"package com.example.tickets\n\n{visits}")
    edit(project / MAIN / "BoxOffice.kt", "shows: ShowRepository", "shows: ShowRepository, val visits: VisitRepository")
    edit(project / MAIN / "BoxOffice.kt", "val show = show(showId)", "val show = show(showId).also { visits.count(1) }")


def change_behaviour(project):
    edit(project / MAIN / "BoxOffice.kt", "seats / 2", "seats / 4")


def users_tests(project, file):
    return {test.name for test in merging.test_methods((project / file).read_text()) if test.is_edited}


def test_edits_outlive_a_repair_and_an_update(copy_project):
    project = copy_project("samples/kotlin-tickets")
    first = audit(project, ONE_ROUND)
    edit_tests(project)
    edited = (project / SHOWS).read_text()

    again = audit(project, ONE_ROUND)

    again.assert_all_tests_passed()
    assert (project / SHOWS).read_text() == edited
    assert again.report["tests"]["run"] == first.report["tests"]["run"] + 1

    refactor(project)
    repaired = audit(project, "--repair", ONE_ROUND)

    repaired.assert_all_tests_passed()
    assert repaired.report["tests"] == again.report["tests"] and not (project / SHOWS).exists()
    assert {each["action"] for each in repaired.report["rewritten_tests"]} == {"repaired"}

    change_behaviour(project)
    updated = audit(project, "--update", ONE_ROUND)

    updated.assert_all_tests_passed()
    [rewrite] = updated.report["rewritten_tests"]
    assert rewrite["replacements"][-1]["new"] == '.andExpect(jsonPath("$.total").value(40))'
    assert users_tests(project, PLAYS) == {EDITED, OWN}
