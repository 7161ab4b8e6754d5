"""New tests beside those that an earlier release wrote with other names and values."""

from types import SimpleNamespace

import pytest

from autotest.engine.earlier_tests import as_written_before, factory_aliases, with_aliases
from autotest.render.junit.test_method import NamedScenario
from autotest.render.merge.merging import merge, remove_methods


def fixtures(*methods):
    return "public final class Fixtures {\n" + "\n".join(f"    public static {each}" for each in methods) + "\n}\n"


def order(name="anOrder", values="7L"):
    return f"Order {name}() {{ return new Order({values}); }}"


def aliases(old, new):
    return factory_aliases({"Fixtures": new}, lambda name: old, ["anOrder", "aBill"])


def test_a_factory_with_other_values_gets_another_name_and_so_does_its_caller():
    bill = "Bill aBill() { return new Bill(anOrder()); }"
    new = fixtures(order(values="776L"), bill)
    found = aliases(fixtures(order(), bill), new)
    assert found == {"anOrder": "anOrderV2", "aBill": "aBillV2"}
    both = fixtures(order(), bill, order("anOrderV2", "776L"), with_aliases(bill, found))
    assert aliases(both, new) == found


def test_a_factory_that_only_gains_a_value_keeps_its_name():
    assert aliases(fixtures(order()), fixtures(order(values='7L, "gift"'))) == {}
    assert aliases(None, fixtures(order())) == {}


def test_an_alias_leaves_texts_alone():
    source = 'import static a.Fixtures.anOrder; f("anOrder()", anOrder());'
    assert with_aliases(source, {"anOrder": "b"}) == 'import static a.Fixtures.b; f("anOrder()", b());'


def named(name, summary="", former_wording="", **others):
    conditions = [SimpleNamespace(wording=summary, former_wording=former_wording)]
    return NamedScenario(name, "", SimpleNamespace(summary=summary, conditions=conditions), **others)


def file_with(*members):
    return merge(None, "class ATest {\n" + "\n".join(f"    {each}" for each in members) + "\n}\n").text


def names(tests, text, update=False):
    return [test.name for test in as_written_before(tests, text, update)]


SINGLES = (named("add_whenAIsEmpty_x", "a is empty"), named("add_whenBIsEmpty_x", "b is empty"))
TABLE = named("add_whenInvalid_x", singles=SINGLES)


def test_a_test_keeps_its_former_name_even_if_the_user_deleted_it():
    text = file_with("@Test void old() {}")
    assert names([named("new", former_name="old")], text) == ["old"]
    assert names([named("new", former_name="old")], text.replace("@Test void old() {}", "")) == ["old"]
    assert names([named("new", former_name="old")], remove_methods(text, ["old"])) == ["new"]


def test_single_validation_tests_are_not_repeated_in_a_table():
    assert names([TABLE], file_with("@Test void add_whenAIsEmpty_x() {}")) == [each.name for each in SINGLES]
    assert names([TABLE], file_with("@Test void other() {}")) == [TABLE.name]


def test_a_new_constraint_gets_a_test_beside_the_table_until_an_update():
    text = file_with(
        '@ParameterizedTest @MethodSource("add_whenInvalid_x_cases") void add_whenInvalid_x(String a) {}',
        'static Object add_whenInvalid_x_cases() { return of("a is empty"); }',
    )
    assert names([TABLE], text) == [TABLE.name, "add_whenBIsEmpty_x"]
    assert names([TABLE], text, update=True) == [TABLE.name]
    assert names(SINGLES, text) == ["add_whenBIsEmpty_x"]


@pytest.mark.parametrize(("row", "is_there"), [("a is given", True), (r"a is \"id\"", True), ("a is empty", False)])
def test_a_table_has_a_case_under_its_present_or_former_wording(row, is_there):
    text = file_with(
        '@ParameterizedTest @MethodSource("add_whenInvalid_x_cases") void add_whenInvalid_x(String a) {}',
        f'static Object add_whenInvalid_x_cases() {{ return of("{row}"); }}',
    )
    assert names([named("add_whenAIsId_x", 'a is "id"', "a is given")], text) == ["add_whenAIsId_x"] * (not is_there)
