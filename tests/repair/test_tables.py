"""A parameterized test and the method that lists its cases are kept, rewritten and reported as one test."""

from types import SimpleNamespace

import pytest

from autotest.engine.earlier_tests import as_written_before, factory_aliases
from autotest.engine.review import ExistingClass
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.thrown import Thrown
from autotest.jvm.workbench import TestResult as Result
from autotest.model.results import Replacement
from autotest.render.junit.test_method import NamedScenario
from autotest.render.merge import merging
from autotest.render.merge.rewrites import rewrites_between
from tests.catalogs.recordings import recorded
from tests.repair.sources import FILE, generated

NAME = "place_whenAnInputIsInvalid_returnsBadRequest"
TEST = f"""@ParameterizedTest
@MethodSource("{NAME}_cases")
void {NAME}(String condition) {{
    mvc.perform(post("/orders")).andExpect(status().isBadRequest());
}}"""


def cases(*names):
    rows = ",\n".join(f'Arguments.of("{name}")' for name in names)
    return f"static Stream<Arguments> {NAME}_cases() {{\n    return Stream.of({rows});\n}}"


TABLE = generated(TEST, cases("a", "b", "c"))
WITH_EDITED_TEST = TABLE.replace('post("/orders")', 'post("/orders").secure(true)')
WITH_DELETED_CASE = TABLE.replace('Arguments.of("b"),', "")


def reviewed(text, *messages):
    """Each case fails with its message, or passes."""
    failures = [(Thrown(("java.lang.AssertionError",), each, ()),) if each else () for each in messages]
    run = WorkerTestRun(results=tuple(Result("T", NAME, failure) for failure in failures))
    endpoint = recorded("shop").endpoint("POST /orders")
    tests = {test.name: test for test in merging.test_methods(text)}
    return ExistingClass("T", FILE, {FILE: text}, tests, lambda _: run).review(lambda _: endpoint, [endpoint], True)


def test_the_failing_cases_are_named_and_any_of_them_can_be_a_lost_refusal():
    [change] = reviewed(TABLE, "Status expected:<400> but was:<422>", "", "Status expected:<400> but was:<201>").changed

    assert (change.is_refusal_lost, change.old, change.new) == (True, "400", "201")
    assert change.message == "Status expected:<400> but was:<201>\nIt fails when: a; c"


def test_a_dropped_case_is_listed_alone_under_its_tests_name():
    [rewrite] = rewrites_between(FILE, "T", TABLE, generated(TEST, cases("a", "c")), lost_refusals=[NAME])

    assert (rewrite.method, rewrite.action, rewrite.is_refusal_lost) == (NAME, "rewritten", True)
    assert rewrite.replacements == (Replacement('Arguments.of("b")', None),)


def test_a_removed_table_is_listed_with_its_cases():
    [rewrite] = rewrites_between(FILE, "T", TABLE, generated(other="x();"))

    assert [each.old for each in rewrite.replacements][2:] == [f'Arguments.of("{name}")' for name in "abc"]


def test_update_does_not_replace_a_test_whose_cases_were_edited():
    review = reviewed(WITH_DELETED_CASE, "Status expected:<400> but was:<422>", "")

    assert not review.replace and [(each.is_edited, each.is_updated) for each in review.changed] == [(True, False)]


def test_update_does_not_rewrite_the_cases_of_an_edited_test():
    fresh = generated(TEST, cases("a")).partition("// spring-autotest record")[0]

    assert '"b"' not in merging.merge(TABLE, fresh, replace=[f"{NAME}_cases"]).text
    assert merging.merge(WITH_EDITED_TEST, fresh, replace=[f"{NAME}_cases"]).text == WITH_EDITED_TEST


def single(case):
    scenario = SimpleNamespace(summary=case, conditions=[SimpleNamespace(wording=case, former_wording="")])
    return NamedScenario(f"place_when{case.upper()}_returnsBadRequest", "", scenario)


@pytest.mark.parametrize(
    ("text", "update", "beside"),
    [
        (TABLE, False, "d"),
        (TABLE, True, ""),
        (WITH_EDITED_TEST, True, "d"),
        (WITH_DELETED_CASE, False, ""),
        (TABLE[: TABLE.index("@Param")] + TABLE[TABLE.rindex("}") :], False, ""),
    ],
    ids=["new case", "new case with update", "edited test", "deleted case", "deleted test"],
)
def test_only_a_new_case_that_the_table_cannot_take_gets_a_test_beside_it(text, update, beside):
    table = NamedScenario(NAME, "", SimpleNamespace(summary="", conditions=()), singles=tuple(map(single, "abcd")))

    assert as_written_before([table], text, update) == [table, *map(single, beside)]


def test_the_last_case_of_a_table_that_goes_becomes_a_test():
    assert as_written_before([single("a")], TABLE, True) == []
    assert as_written_before([single("a")], TABLE, True, replaced=[NAME]) == [single("a")]


def test_a_factory_that_no_longer_compiles_is_rewritten_and_the_others_keep_their_values():
    def fixtures(value):
        return f"class F {{ Order anOrder() {{ return of({value}); }} Bill aBill() {{ return of({value}); }} }}"

    aliases = factory_aliases({"F": fixtures(776)}, lambda _: fixtures(7), ["anOrder", "aBill"], replaced=["aBill"])

    assert aliases == {"anOrder": "anOrderV2"}
