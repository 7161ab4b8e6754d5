import random
import re

import pytest

from autotest.model.errors import AutotestError
from autotest.model.test_naming import TestNaming, is_generated_test
from autotest.render.merge import merging
from autotest.render.merge.class_outline import is_kotlin, read_outline
from autotest.render.merge.editing import importing
from autotest.render.merge.merging import member_at_line, merge, remove_methods
from autotest.render.source_style import SourceStyle
from tests.render.test_merge import code, edited, names

IMPORTS = """\
import com.shop.Customer
import com.shop.Order
import com.shop.OrderRepository
import org.junit.jupiter.api.DisplayName
import org.junit.jupiter.api.Test
import org.mockito.Mockito.verify
import org.mockito.Mockito.`when`
import java.util.Optional
"""
REPOSITORY = "@MockitoBean\n    private lateinit var orders: OrderRepository"
AN_ORDER = "private fun anOrder(): Order = Order(aCustomer(), 1)"
A_CUSTOMER = "private fun aCustomer(): Customer {\n        return Customer()\n    }"


def case(name, body="check(200)"):
    return f'@Test\n    @DisplayName("GET /orders answers {name}")\n    fun {name}() {{\n        {body}\n    }}'


FOUND = case("found", "`when`(orders.find()).thenReturn(Optional.of(anOrder()))")
EMPTY = case("empty", "verify(orders).saveAll(listOf())")
PLAIN = case("plain")


def kotlin(*members, header="@WebMvcTest(Orders::class)\nclass OrderGeneratedTest", imports=IMPORTS):
    body = "".join(f"\n    {member}\n" for member in members)
    return f"package com.shop.generated\n\n{imports}\n{header} {{\n{body}}}\n"


def generated(*tests, **parts):
    return kotlin(REPOSITORY, *tests, AN_ORDER, A_CUSTOMER, **parts)


def written(*tests, **parts):
    return merge(None, generated(*tests, **parts)).text


def imported(text):
    return [each.simple_name for each in read_outline(text).imports]


def test_a_new_file_has_only_the_helpers_and_imports_that_it_uses():
    assert imported(written(EMPTY)) == ["OrderRepository", "DisplayName", "Test", "verify"]
    assert "anOrder" not in written(EMPTY) and "aCustomer" not in written(EMPTY)


@pytest.mark.parametrize("first", [(FOUND,), (EMPTY,), (PLAIN,), (FOUND, EMPTY, PLAIN), ()])
def test_growing_a_file_gives_the_code_of_a_fresh_one(first):
    merged = merge(written(*first), generated(FOUND, EMPTY, PLAIN))

    assert code(merged.text) == code(written(FOUND, EMPTY, PLAIN))
    assert len(merged.added) == 3 - len(first) and not edited(merged.text)


def test_removing_a_test_takes_what_only_it_used():
    assert remove_methods(written(FOUND, EMPTY), {"found"}) == written(EMPTY)


def test_an_edited_test_stays_and_a_deleted_one_stays_away():
    text = written(PLAIN, EMPTY).replace("check(200)", "check(200) // mine").replace(EMPTY, "")

    merged = merge(text, generated(case("plain", "check(201)"), EMPTY), replace={"plain"})

    assert (merged.text, merged.withheld) == (text, ("plain", "empty"))


@pytest.mark.parametrize(
    "use", ["this.anOrder()", "::anOrder", "run { anOrder() }", '"${anOrder().id}"', '"""a ${f("}", anOrder())}"""']
)
def test_a_helper_is_used_however_it_is_named(use):
    assert A_CUSTOMER in written(case("a", f"check({use})"))


@pytest.mark.parametrize(
    ("helper", "use"),
    [
        ("private fun <T : Any> List<T>?.second(): T = this!![1]", "all.second()"),
        ("private infix fun Int.shouldBe(other: Int) = check(this == other)", "1 shouldBe 1"),
        ("private inline fun <reified T> anyOf(): T = any()", "anyOf<Map<Int, List<*>>>()"),
        ("private class Body(val id: Int)", "send(Body(1))"),
        ('private val ID = "7"', 'get("/orders/$ID")'),
        ("private val next = { 1 }", "next()"),
    ],
)
def test_kotlins_own_kinds_of_helper_come_and_go_with_their_users(helper, use):
    assert helper in written(case("a", use), helper)
    assert helper not in written(PLAIN, helper)


@pytest.mark.parametrize(
    ("ours", "formatted"),
    [
        ("check(1, listOf(2))", "check(\n1,\nlistOf(\n2,\n),\n);"),
        ("a.b().c()", "a\n.b()\n.c()"),
        ("if (a) b() else c()", "if (a) {\nb()\n} else {\nc()\n}"),
        ("runBlocking() { a() }", "runBlocking {\na()\n}"),
        ('a("${b}/c")', 'a("$b/c")'),
        ('a("""\n  {\n    "b": 1\n  }""".trimIndent())', 'a(\n"""\n{\n  "b": 1\n}\n"""\n.trimIndent(),\n)'),
        ("fun a(): Int { return 1 }", "fun a(): Int =\n1"),
        ("// one two\na()", "// one\n// two\na()"),
    ],
)
def test_a_formatter_makes_no_edit(ours, formatted):
    text = written(case("a", ours))

    assert ours in text and edited(text.replace(ours, formatted)) == []


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ('a("b c")', 'a("b  c")'),
        ('a("""{"b": 1}""")', 'a("""{"b": 2}""")'),
        ('a("""x\n  y""")', 'a("""z\n  y""")'),
        ('a("${b}c")', 'a("$bc")'),
        ("if (a) { b() }\nc()", "if (a) { b()\nc() }"),
        ("a(b)", "a(b!!)"),
        ("a(b)", "a(b) /* and /* so */ on */"),
    ],
)
def test_a_small_edit_is_seen(ours, theirs):
    assert edited(written(case("a", ours)).replace(ours, theirs)) == ["a"]


USERS_MEMBERS = [
    "/** Uses [Customer]. */\n    @Test\n    fun `it's {mine}, all of it`() = runTest { open() }",
    "companion object {\n        @JvmStatic fun all() = listOf(1)\n    }",
    "private val clock =\n        object : Clock() { override fun now() = 1 }",
    "var count = 0\n        @Synchronized get\n        private set",
    "val kind = Order::class",
    "val data = value",
    "private val twice =\n        fun(x: Int) = x * 2",
    "@Nested\n    inner class Inner\n    @Autowired\n    constructor(val a: A) {\n        @Test fun inner() {}\n    }",
    'val odd = "${"}"} \\" // " + \'"\' + \'\\\'\' + """ "fun x() {" \\""" // ends in "',
    'val price = $$"""{"a": "${"}"""',
    "init { println('{') }",
    "annotation class Valid(val groups: Array<KClass<*>> = [])",
    "fun interface Check { fun run() }",
    '@field:[Inject Named] @get:JvmName("x") lateinit var `in`: Map<String, List<Int>>',
    "val lazily: Int? by\n        lazy { 1 }",
    "/* fun gone() { /* nested */ */",
    "fun <T> sorted(all: List<T>, by: (T) -> Int = { 1 }): List<T>\n        where T : Any = all",
]


@pytest.mark.parametrize("seed", range(10))
def test_whatever_the_user_adds_is_cut_at_its_ends_and_kept(seed):
    chance = random.Random(seed)
    own = chance.sample(USERS_MEMBERS, len(USERS_MEMBERS))
    text = written(FOUND, PLAIN)
    for member in own:
        place = chance.choice([REPOSITORY, FOUND, PLAIN, AN_ORDER])
        text = text.replace(place, f"{member}\n\n    {place}")
    text = '@file:Suppress("A")\n\n' + text.replace("@WebMvcTest", "private fun first() = 1\n\n@WebMvcTest")
    text += "\nprivate fun last() = Optional.of(1)\n\nclass OtherTest { fun f() = " + "1 + " * 999 + "1 }\n"
    outline = read_outline(text)

    merged = merge(text, generated(case("plain", "check(201)"), EMPTY), replace={"found", "plain"})

    assert outline.text == text
    assert {each.text for each in outline.members} == {*own, REPOSITORY, FOUND, PLAIN, AN_ORDER, A_CUSTOMER}
    assert (merged.added, merged.replaced, merged.removed) == (("empty",), ("plain",), ("found",))
    assert all(member in merged.text for member in own) and merged.text.endswith("1 + 1 }\n")
    assert edited(merged.text) == ["it's {mine}, all of it"]
    assert {"Optional", "Customer"} < set(imported(merged.text)) and "when" not in imported(merged.text)


def test_imports_with_an_alias_a_wildcard_or_a_clash():
    own = "import com.other.Order\nimport org.mockito.Mockito.*\nimport java.util.Optional as Maybe\n"
    text = written(PLAIN).replace("import org", own + "import org", 1) + "val mine: Maybe<Order>? = null\n"

    merged = merge(text, generated(FOUND, PLAIN)).text

    assert "anOrder(): com.shop.Order = com.shop.Order(" in merged
    assert {"Maybe", "Optional", "*"} < set(imported(merged)) and "when" not in imported(merged)
    assert "import a.`in`.B\n" in importing(text, "a.in.B") and importing(text, "com.shop.generated.B") == text


def test_a_field_that_moved_into_the_constructor_does_not_come_back():
    text = written(PLAIN).replace(REPOSITORY, "").replace("Test {", "Test(@Autowired val orders: OrderRepository) {")

    assert "lateinit" not in merge(text, generated(PLAIN, EMPTY)).text


def test_an_object_without_braces_gets_them_with_its_first_member():
    empty = merge(None, kotlin(header="object Fixtures")).text.replace(" {\n}", "")
    full = kotlin(
        "fun anOrder() = Order()", "fun anOrder(id: Long?, vararg tags: a.Tag<B, C>) = 1", header="object Fixtures"
    )

    merged = merge(empty, full).text

    assert merge(empty, kotlin(header="object Fixtures")).text == empty
    assert code(merged) == code(merge(None, full).text)
    assert [each.key for each in read_outline(merged).members] == ["anOrder()", "anOrder(Long,Tag[])"]


def test_new_members_take_the_files_layout():
    style = SourceStyle("  ", "\r\n")
    raw = case("raw", 'send("""\n            {}\n            """.trimIndent())')

    merged = merge(style.apply(written(PLAIN)), generated(PLAIN, raw)).text

    assert code(merged) == code(style.apply(written(PLAIN, raw))) and edited(merged) == []


def test_tests_are_listed_with_their_lines_and_their_cases():
    table = '@ParameterizedTest\n    @MethodSource("aCases")\n    @DisplayName("costs \\$1")\n    fun a(n: Int) {}'
    text = written(table, "private fun aCases() = listOf(1)")

    [test] = merging.test_methods(text)

    assert (test.display_name, test.last_line - test.first_line) == ("costs $1", 3)
    assert member_at_line(text, test.first_line) == "a"
    assert edited(text.replace("listOf(1)", "listOf(2)")) == ["a"]


@pytest.mark.parametrize("damage", ["check(200", 'check("200)', "check(200) }", "/* check(200)", 'check("""200)'])
def test_a_broken_file_is_refused(damage):
    with pytest.raises(AutotestError, match="OrderGeneratedTest is not valid Kotlin at line"):
        merge(written(PLAIN).replace("check(200)", damage), generated(PLAIN))


def test_conflict_markers_are_called_by_their_name():
    with pytest.raises(AutotestError, match="conflict markers"):
        names(written(PLAIN).replace("check(200)", "\n<<<<<<< ours\na()\n=======\n>>>>>>> theirs"))


def test_the_language_is_told_from_the_text():
    with_semicolons = re.sub(r"(?m)^((?:import|package) .*)", r"\1;", written(PLAIN))

    assert names(with_semicolons) == ["plain"] and edited(with_semicolons) == []
    assert is_kotlin("class C {\nprivate val A = 1\n}") and not is_kotlin("class C { void f() { var a = 1; } }")
    assert not is_kotlin('package a;\nclass C { String s = "fun f()" /* broken */ }')


def test_kotlin_files_are_known_by_their_names():
    naming = TestNaming("com.shop.Orders")
    file = naming.file_for("src/test/kotlin", naming.class_for(beside_controller=False), ".kt")

    assert file == "src/test/kotlin/com/shop/generated/OrdersGeneratedTest.kt"
    assert naming.owns(file) and naming.is_main_file(file) and is_generated_test(file)
    assert not naming.owns(file + "s")
