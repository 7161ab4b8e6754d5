"""Reading and repairing Kotlin tests, against the recorded classes of `rentals`. The tests' runs are played."""

import textwrap
from dataclasses import replace

import pytest

from autotest.engine.lost_refusals import lost_refusals
from autotest.engine.partial_runs import run_what_compiles
from autotest.engine.repair.java_names import Guesses
from autotest.engine.repair.kotlin_members import as_kotlin_calls
from autotest.engine.repair.member_names import with_todays_members
from autotest.engine.repair.mock_fields import with_todays_fields
from autotest.engine.repair.mock_uses import mock_uses
from autotest.engine.repair.moved_class import as_class, controller_in
from autotest.engine.repair.type_names import with_todays_types
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.kotlin import CONTINUATION
from autotest.jvm.workbench import CompileError
from autotest.model.java_types import JavaType
from autotest.model.results import Replacement
from autotest.render.merge import merging
from autotest.render.merge.rewrites import case_names, rewrites_between
from tests.catalogs.recordings import recorded
from tests.repair.sources import FILE, PACKAGE, line_of
from tests.repair.test_calls import NOT_FOUND, repaired
from tests.repair.test_names import EQUIPMENT, MOCKS
from tests.repair.test_redirects import FORBIDDEN_BUT_FOUND, REFUSAL, outcome

FACTORY = "private fun anEquipment() = Equipment()"


@pytest.fixture(scope="module")
def catalog():
    return recorded("rentals").catalog()


def generated(*members, imports=(), head="class SomeGeneratedTest", **tests):
    functions = [f"@Test\nfun {name}() {{\n{textwrap.indent(body, '    ')}\n}}" for name, body in tests.items()]
    body = textwrap.indent("\n\n".join([*members, *functions]), "    ")
    lines = "".join(f"import {name}\n" for name in imports)
    return merging.merge(None, f"package {PACKAGE}.generated\n\n{lines}\n{head} {{\n\n{body}\n}}\n").text


def unresolved(text, words, name, file=FILE):
    return CompileError(file, line_of(text, words), f"Unresolved reference '{name}'.")


def is_ours(text):
    return not any(test.is_edited for test in merging.test_methods(text))


def test_a_changed_expectation_is_listed_alone():
    sends = 'mvc.perform(get("/a"))\n    .andExpect(status().isOk)\n    .andExpect(jsonPath("$.total").value({}))'

    [rewrite] = rewrites_between(FILE, "T", generated(a=sends.format(72)), generated(a=sends.format(80)))

    expectation = '.andExpect(jsonPath("$.total").value({}))'
    assert rewrite.replacements == (Replacement(expectation.format(72), expectation.format(80)),)


def test_the_cases_of_a_table_are_read():
    table = '@ParameterizedTest\n@MethodSource("aCases")\nfun a(case: String, n: Int) {}'
    cases = 'private fun aCases() = listOf(\n    Arguments.of("n is 1", 1),\n    Arguments.of("n is 2", {}),\n)'
    before, after = generated(table, cases.format(2)), generated(table, cases.format(3))

    [rewrite] = rewrites_between(FILE, "T", before, after)

    assert case_names(before, "a") == ["n is 1", "n is 2"]
    assert rewrite.replacements == (Replacement('Arguments.of("n is 2", 2)', 'Arguments.of("n is 2", 3)'),)


def test_a_missing_import_costs_only_the_tests_that_need_it():
    text = generated(imports=["a.Gone"], a="use(Gone())", b="use(1)")

    def run(files):
        return WorkerTestRun((unresolved(files[FILE], "Gone", "Gone"),) if "Gone" in files[FILE] else ())

    assert run_what_compiles(run, {FILE: text}, FILE).uncompilable.keys() == {"a"}


def test_a_refusal_that_now_goes_where_a_success_does():
    sends = 'mvc.perform(post("/owners/7/edit")).andExpect({})'
    tests = {"edit_redirects": 'redirectedUrl("/owners/${owner.id}")', REFUSAL: "status().isForbidden()"}
    text = generated(**{name: sends.format(check) for name, check in tests.items()})

    def run(probing, _):
        assert 'redirectedUrl("?")).andExpect(status().isForbidden())' in probing
        return outcome("Redirected URL expected:<?> but was:</owners/8>")

    assert list(lost_refusals(text, {"e": merging.test_methods(text)}, outcome(FORBIDDEN_BUT_FOUND), run)) == [REFUSAL]


@pytest.mark.parametrize(
    ("statement", "is_stub", "answers"),
    [
        ("`when`(items.find(7L, a<B, C>())).thenReturn(x)", True, [b"x"]),
        ("runBlocking { whenever(items.find(7L, b)).thenReturn(x) }", True, [b"x"]),
        ("willReturn(x).given(items).find(7L, b)", True, [b"x"]),
        ("every { items.find(7L, b) } returns\n    x andThen y", True, [b"y", b"x"]),
        ("doReturn(x).`when`(items).find(7L, b)", True, [b"x"]),
        ("coEvery { items.find(7L, b) } returns x.copy(id = 1)", True, [b"x.copy(id = 1)"]),
        ("verify(items, never()).find(7L, b)", False, []),
        ("verify(exactly = 0) { items.find(7L, b) }", False, []),
    ],
)
def test_stubs_and_verifications_of_each_library_are_read(statement, is_stub, answers):
    [use] = mock_uses(generated(a=statement))

    assert (use.member, use.mock, use.method, len(use.arguments), use.is_stub) == ("a", "items", "find", 2, is_stub)
    assert [each.text for each in use.answers] == answers


def test_a_renamed_class_is_known_by_its_members_and_a_lost_factory_is_no_class(catalog):
    body = 'val tool: Tool? = Tool()\ntool.sku = "Tool"\ntool.retired = true\n'
    body += "use(Tool::class, anEquipment(), listOf<Tool>())"
    text = generated(imports=[f"{PACKAGE}.stock.Tool", f"{PACKAGE}.generated.Fixtures.anEquipment"], a=body)
    errors = [unresolved(text, "stock.Tool", "stock"), unresolved(text, "Fixtures.an", "anEquipment")]

    after = with_todays_types(catalog, {FILE: text}, errors, {}, Guesses())[FILE]

    assert f"import {EQUIPMENT}\n" in after and "stock" not in after and is_ours(after)
    assert after.count("Tool") == 1 and 'sku = "Tool"' in after and "Fixtures.anEquipment\n" in after


def test_an_alias_follows_its_moved_class(catalog):
    text = generated(imports=[f"{PACKAGE}.stock.Equipment as Item"], a="use(Item())")

    after = with_todays_types(catalog, {FILE: text}, [unresolved(text, "stock", "stock")], {}, Guesses())[FILE]

    assert after == text.replace(f"{PACKAGE}.stock.Equipment", EQUIPMENT)


@pytest.mark.parametrize(
    "statement",
    [
        "val item = anEquipment()\nitem.{} = 2",
        "val saved = slot<Equipment>()\nuse(saved.captured.{})",
        "val saved = argumentCaptor<Rental>()\nuse(saved.value.equipment!!.{})",
        "use(anEquipment().copy(sku = a, {} = 2))",
        "use(anEquipment().apply {{\n    {} = 2\n}})",
        'val item = anEquipment()\nReflectionTestUtils.setField(item, "{}", 2)',
    ],
)
def test_a_renamed_property_is_followed_through_a_factory_in_another_file(catalog, statement):
    fixtures = generated("fun anEquipment() = Equipment(stock = 1)", imports=[EQUIPMENT], head="object Fixtures")
    imports = [f"{PACKAGE}.rental.Rental"]
    text = generated(imports=imports, a=statement.format("inStock"))
    errors = [unresolved(text, "inStock", "inStock")]

    after = with_todays_members(catalog, {FILE: text, "Fixtures.kt": fixtures}, errors, {}, Guesses())

    assert after == {FILE: generated(imports=imports, a=statement.format("stock")), "Fixtures.kt": fixtures}


def test_a_name_whose_class_is_unknown_stays(catalog):
    text = generated(imports=[EQUIPMENT], a="other(Equipment()).inStock = 2")

    errors = [unresolved(text, "inStock", "inStock")]

    assert with_todays_members(catalog, {FILE: text}, errors, {}, Guesses()) == {FILE: text}


def test_a_mock_follows_its_renamed_class(catalog):
    field = "@MockkBean\nprivate lateinit var bank: Bank"
    text = generated(field, a='every { bank.refund("bank", bank = null) } returns "x"')

    text = with_todays_fields(catalog, {FILE: text}, MOCKS)[FILE]

    assert "var paymentClient: Bank" in text and 'paymentClient.refund("bank", bank = null)' in text and is_ours(text)


def test_a_compiled_function_is_known_as_its_source_has_it(catalog):
    client = catalog.find(MOCKS["paymentClient"].name)
    [refund] = client.methods_named("refund")
    continuation = replace(refund.parameters[0], type=JavaType(CONTINUATION), erased=CONTINUATION)
    compiled = replace(refund, name="refund-a1B2c3", parameters=(*refund.parameters, continuation))

    assert as_kotlin_calls(replace(client, methods=(compiled,))).methods == (refund,)


def test_a_class_moves_with_its_controller():
    moved = as_class(generated(a="use(SomeGeneratedTest::class)"), "a.in.generated.NewGeneratedTest")

    assert moved.startswith("package a.`in`.generated\n") and moved.count("NewGeneratedTest") == 2 and is_ours(moved)
    assert controller_in("a/OldGeneratedTest.kt") == "Old"


@pytest.mark.parametrize("stub", ["given(items.{}(7L)).willReturn({})", "every {{ items.{}(7L) }} returns {}"])
def test_a_row_gets_the_condition_that_moved_from_the_query_into_the_code(catalog, stub):
    text = generated(FACTORY, a=stub.format("findByIdAndRetiredFalse", "Optional.of(anEquipment())"))

    done = repaired(catalog, text, {"items.findById"}, lambda test: None if "retired = false" in test else NOT_FOUND)

    statements = ("val equipment = anEquipment()", "equipment.retired = false", stub)
    assert "\n        ".join(statements).format("findById", "Optional.of(equipment)") in done.files[FILE]
    assert not done.outcome.problems and is_ours(done.files[FILE])


@pytest.mark.parametrize(
    ("imported", "echo"),
    [("io.mockk.verify", "every { items.save(any()) } answers"), ("org.mockito.Mockito.verify", "given(items.save(")],
)
def test_a_new_write_returns_its_argument(catalog, imported, echo):
    text = generated(imports=[imported], a="verify(other).b()")

    done = repaired(catalog, text, {"items.save"}, lambda test: None if echo in test else NOT_FOUND)

    assert not done.outcome.problems and ";" not in done.files[FILE]
