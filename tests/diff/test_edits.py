"""Which endpoints an edit of the rentals sample sends the diff to, and what is said of lines that no request ran."""

import shutil

import pytest

from autotest.api import open_graph
from autotest.diff.edits import Side, read_edits
from autotest.diff.gaps import gaps
from autotest.diff.module_diff import ModuleResult
from autotest.diff.routes import routes_of
from tests.conftest import REPOSITORY
from tests.diff.repositories import RENTALS

SAMPLE = REPOSITORY / "samples/rentals"
SERVICE, CONTROLLER = f"{RENTALS}/rental/RentalService.java", f"{RENTALS}/rental/RentalController.java"
SETTINGS = "src/main/resources/application.yml"
CHECK = "        checkAccess(caller, rental);\n        boolean paid"


@pytest.fixture(scope="module")
def base():
    return open_graph(SAMPLE)


@pytest.fixture
def edited(base, tmp_path):
    def edit(file, *replacements):
        root = shutil.copytree(SAMPLE, tmp_path / "rentals")
        text = (root / file).read_text() if (root / file).exists() else ""
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (root / file).parent.mkdir(exist_ok=True)
        (root / file).write_text(text)
        head = open_graph(root)
        before, after = routes_of(base.endpoints, head.endpoints)
        return read_edits(Side(base, before), Side(head, after), [file]), before, after

    return edit


def labels(routes):
    return {each.label for each in routes}


def test_a_removed_line_leads_to_the_endpoint_that_ran_it(edited):
    (edit,), _, _ = edited(SERVICE, CHECK, "        boolean paid")
    assert labels(edit.affected) == labels(edit.aimed) == {"POST /api/rentals/{id}/cancel"}
    assert (edit.shown.removed, edit.shown.added) == (("        checkAccess(caller, rental);",), ())


def test_a_comment_or_a_new_import_does_not_widen_the_search(edited):
    replacements = ("import java.math.B", "import java.util.List;\nimport java.math.B", "10% cheaper", "cheaper")
    (edit,), _, _ = edited(SERVICE, *replacements, ">= 7", "> 7")
    assert labels(edit.affected) == {"POST /api/rentals"}


def test_comments_and_layout_alone_are_no_edit(edited):
    assert edited(SERVICE, "10% cheaper", "cheaper", ">= 7", ">=\n7")[0] == []


def test_white_space_in_a_text_is_an_edit(edited):
    assert edited(SERVICE, '"0.90"', '" 0.90"')[0]


def test_an_import_of_another_class_by_the_same_name_counts(edited):
    spring = "org.springframework.transaction.annotation.Transactional"
    edits, _, _ = edited(SERVICE, spring, "jakarta.transaction.Transactional", ">= 7", "> 7")
    assert "POST /api/rentals/{id}/pay" in labels(edits[0].affected)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (SETTINGS, "lifetime: 1h", "lifetime: 2h"),
        ("pom.xml", "<dependencies>", "<dependencies> "),
        ("src/main/resources/db/migration/V4__more.sql", "", "alter table rentals add note text;"),
        ("src/main/resources/mapper/RentalMapper.xml", "", "<mapper/>"),
        ("db/dump.sql", "", "create table more (id int);"),
        (f"{RENTALS}/security/SecurityConfig.java", '.hasRole("STAFF")', ".authenticated()"),
    ],
)
def test_what_all_endpoints_share_is_replayed_on_all_and_searched_on_none(edited, file, old, new):
    (edit,), before, _ = edited(file, old, new)
    assert (edit.affected, edit.aimed) == (set(before), set())


def test_a_new_cache_is_tried_after_every_write(edited):
    (edit,), before, _ = edited(
        SERVICE, "    public RentalResponse get(", '    @Cacheable("r")\n    public RentalResponse get('
    )
    assert (edit.affected, labels(edit.aimed)) == (set(before), {"GET /api/rentals/{id}"})


def test_a_route_outlives_the_renaming_of_its_handler_and_its_variable(edited):
    _, before, after = edited(CONTROLLER, "{id}", "{rentalId}", " cancel(", " callOff(", "/hand-out", "/issue")
    assert labels(before.keys() - after.keys()) == {"POST /api/rentals/{id}/hand-out"}
    assert labels(after.keys() - before.keys()) == {"POST /api/rentals/{rentalId}/issue"}


def test_changed_lines_that_no_request_ran_are_listed(edited):
    edits, before, _ = edited(SERVICE, ">= 7", "> 7", '"0.90"', '"0.80"')
    first, second = ((SERVICE, number) for number in edits[0].numbers)
    result = ModuleResult(cases=dict.fromkeys(before, 1), runnable=frozenset({first, second}), reached={first})
    assert [(each.code, each.lines) for each in gaps(edits, [result])] == [("not-reached", (second[1],))]
    result.reached.add(second)
    assert not list(gaps(edits, [result]))


def test_settings_that_are_not_in_force_are_listed(edited):
    edits, before, _ = edited("src/main/resources/application-prod.yml", "", "rentals.token.lifetime: 2h")
    ran = dict.fromkeys(before, 1)
    assert [each.code for each in gaps(edits, [ModuleResult(cases=ran)])] == ["not-in-force"]
    assert not list(gaps(edits, [ModuleResult(cases=ran, other_settings=["rentals.token.lifetime"])]))
    (gap,) = gaps(edits, [ModuleResult(cases=ran, other_settings=["server.servlet.context-path"])])
    assert "server.servlet.context-path did not apply" in gap.message


def test_a_migration_is_listed_where_the_database_was_a_mock(edited):
    edits, before, _ = edited("src/main/resources/db/migration/V4__more.sql", "", "drop table payments;")
    result = ModuleResult(cases=dict.fromkeys(before, 1), mocks_because="It does not start.")
    assert [each.code for each in gaps(edits, [result])] == ["not-in-force"]


@pytest.mark.parametrize(("old", "new", "codes"), [(">= :", "> :", ["not-in-force"]), ("findBy", "getBy", [])])
def test_a_changed_query_of_a_mock_is_listed_and_a_renamed_method_is_not(edited, old, new, codes):
    file = f"{RENTALS}/rental/RentalRepository.java"
    edits, before, _ = edited(file, old, new)
    assert edits
    assert [
        each.code for each in gaps(edits, [ModuleResult(cases=dict.fromkeys(before, 1), mocked_files={file})])
    ] == codes


def test_a_text_that_continues_a_statement_is_reached_with_it(edited):
    edits, before, _ = edited(SERVICE, '("0.90")', '(\n"0.80")')
    start, text = edits[0].numbers
    result = ModuleResult(cases=dict.fromkeys(before, 1), runnable=frozenset({(SERVICE, start)}))
    assert [each.lines for each in gaps(edits, [result])] == [(start, text)]
    result.reached.add((SERVICE, start))
    assert not list(gaps(edits, [result]))
