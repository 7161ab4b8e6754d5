import random
import re

import pytest

from autotest.model.errors import AutotestError
from autotest.render.merge import merging
from autotest.render.merge.merging import member_at_line, merge, remove_methods
from autotest.render.source_style import SourceStyle

IMPORTS = """\
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static org.springframework.security.test.Processors.user;

import com.shop.Customer;
import com.shop.Order;
import com.shop.OrderRepository;
import com.shop.OrderService;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;
"""
REPOSITORY = "@MockitoBean private OrderRepository orders;"
SERVICE = "@MockitoBean private OrderService service;"
AN_ORDER = "private static Order anOrder() {\n        return new Order(aCustomer());\n    }"
A_CUSTOMER = "private static Customer aCustomer() {\n        return new Customer();\n    }"


def case(name, body="check(200);"):
    return f'@Test\n    @DisplayName("GET /orders answers {name}")\n    void {name}() {{\n        {body}\n    }}'


FOUND = case("found", "when(orders.find()).thenReturn(Optional.of(anOrder()));")
EMPTY = case("empty", "verify(orders).saveAll(List.of());")
PLAIN = case("plain")


def java(*members, header="@WebMvcTest\nclass OrderGeneratedTest", imports=IMPORTS):
    body = "".join(f"\n    {member}\n" for member in members)
    return f"package com.shop.generated;\n\n{imports}\n{header} {{\n{body}}}\n"


def generated(*tests, **parts):
    return java(REPOSITORY, *tests, AN_ORDER, A_CUSTOMER, **parts)


def written(*tests, **parts):
    return merge(None, generated(*tests, **parts)).text


def code(text):
    return text.partition("// spring-autotest record")[0]


def names(text):
    return [test.name for test in merging.test_methods(text)]


def edited(text):
    return [test.name for test in merging.test_methods(text) if test.is_edited]


def test_a_new_file_has_only_the_helpers_and_imports_that_it_uses():
    merged = merge(None, generated(EMPTY))

    assert merged.added == ("empty",)
    assert re.findall(r"(\w+);", merged.text.partition("@WebMvcTest")[0])[1:] == [
        *("verify", "OrderRepository", "List", "DisplayName", "Test")
    ]
    assert "anOrder" not in merged.text and "aCustomer" not in merged.text


def test_a_variable_is_no_use_of_a_static_method_of_its_name():
    assert "Processors.user" not in written(case("a", "Order user = null; check(user, other.user());"))
    assert "Processors.user" in written(case("a", "Order user = null; check(user(user));"))


@pytest.mark.parametrize("use", ["this.anOrder()", "this::anOrder", "OrderGeneratedTest::anOrder", "() -> anOrder()"])
def test_a_helper_is_used_however_it_is_named(use):
    assert A_CUSTOMER in written(case("a", f"check({use});"))


def test_a_second_merge_changes_nothing():
    text = written(FOUND, EMPTY)

    assert merge(text, generated(FOUND, EMPTY)) == merging.MergeResult(text)


@pytest.mark.parametrize("first", [(FOUND,), (EMPTY,), (PLAIN,), (FOUND, PLAIN), ()])
def test_growing_a_file_gives_the_code_of_a_fresh_one(first):
    merged = merge(written(*first), generated(FOUND, EMPTY, PLAIN))

    assert code(merged.text) == code(written(FOUND, EMPTY, PLAIN))
    assert len(merged.added) == 3 - len(first)


def test_tests_of_another_endpoint_go_after_the_existing_ones():
    assert names(merge(written(FOUND, EMPTY), generated(PLAIN)).text) == ["found", "empty", "plain"]


def test_a_test_that_differs_is_written_anew_only_on_request():
    text, changed = written(PLAIN, EMPTY), generated(case("plain", "check(201);"), EMPTY)

    assert merge(text, changed).text == text
    merged = merge(text, changed, replace={"plain"})
    assert merged.text == merge(None, changed).text
    assert (merged.added, merged.replaced) == ((), ("plain",))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("check(200)", "check(204)"),
        ("check(200);", "check(200); // see the ticket"),
        ("@Test\n", "@Test\n    @Disabled\n"),
        ("@Test\n", "// flaky on Fridays\n    @Test\n"),
        ("answers plain", "answers  plain"),
    ],
)
@pytest.mark.parametrize("still_generated", [(case("plain", "check(201);"),), ()])
def test_an_edited_test_is_never_rewritten_or_removed(before, after, still_generated):
    text = written(PLAIN).replace(before, after)

    merged = merge(text, generated(*still_generated), replace={"plain"})

    assert edited(text) == ["plain"]
    assert merged.text == remove_methods(text, {"plain"}) == text
    assert merged.withheld == ("plain",) * len(still_generated)


@pytest.mark.parametrize("instead", ["", FOUND.replace("void found", "void mine"), f"/* {FOUND} */"])
def test_a_deleted_test_stays_away_through_later_merges(instead):
    text = written(FOUND, PLAIN).replace(FOUND, instead)

    text = remove_methods(merge(text, generated(EMPTY)).text, {"empty"})
    merged = merge(text, generated(FOUND, PLAIN), replace={"found"})

    assert (merged.text, merged.withheld) == (text, ("found",))


def test_the_users_own_method_keeps_its_name():
    text = written(EMPTY).replace(EMPTY, f"{EMPTY}\n\n    void plain() {{}}")

    assert merge(text, generated(EMPTY, PLAIN)) == merging.MergeResult(text, withheld=("plain",))


def test_a_replaced_test_that_is_no_longer_generated_goes_with_its_helpers():
    merged = merge(written(FOUND, EMPTY), generated(EMPTY), replace={"found"})

    assert (merged.text, merged.removed) == (written(EMPTY), ("found",))


def test_removing_a_failed_test_leaves_no_trace_so_that_it_can_come_back():
    text = remove_methods(written(FOUND, EMPTY), ["found", "unknown"])

    assert text == written(EMPTY)
    assert merge(text, generated(FOUND)).added == ("found",)


@pytest.mark.parametrize("own", ["Order mine() { return anOrder(); }", '@MethodSource("anOrder") void mine() {}'])
def test_a_helper_that_the_user_relies_on_stays(own):
    text = remove_methods(written(FOUND).replace(REPOSITORY, f"{REPOSITORY}\n    {own}"), ["found"])

    assert A_CUSTOMER in text and "import com.shop.Customer;" in text


def test_what_the_user_left_unused_is_not_tidied():
    text = written(FOUND, PLAIN).replace(FOUND, "")

    after = remove_methods(text, ["plain"])

    assert AN_ORDER in after and "import java.util.Optional;" in after


def test_a_deleted_helper_comes_back_only_for_a_new_test_that_needs_it():
    text = written(FOUND).replace(AN_ORDER, "").replace("anOrder()", "null")

    assert "anOrder" not in merge(text, generated(FOUND, PLAIN)).text
    assert AN_ORDER in merge(text, generated(case("other", "check(anOrder());"))).text


def test_a_changed_helper_waits_until_no_kept_test_relies_on_it():
    text = written(FOUND)
    other = case("other", "check(anOrder());")
    changed = generated(other).replace("new Order(aCustomer())", "new Order()")

    kept = merge(text, changed)
    assert (kept.stale, AN_ORDER in kept.text) == (("anOrder",), True)
    assert code(merge(text, changed, replace={"found"}).text) == code(merge(None, changed).text)
    assert "new Order()" in merge(text, changed, replace={"anOrder"}).text


def test_overloaded_helpers_are_told_apart():
    overload = "private static Order anOrder(java.util.List<Order> others, int... ids) { return null; }"

    text = merge(written(FOUND), generated(case("other", "anOrder(null);"), overload)).text

    assert overload in text and AN_ORDER in text


class TestContext:
    NEW_HEADER = "@Import(OrderService.class)\nclass OrderGeneratedTest extends Base"

    def test_annotations_and_mocks_follow_the_context(self):
        text = merge(None, java(SERVICE, PLAIN)).text
        changed = java(REPOSITORY, PLAIN, header=self.NEW_HEADER)

        assert code(merge(text, changed).text) == code(merge(None, changed).text)

    def test_a_mock_that_a_kept_test_names_stays(self):
        merged = merge(written(EMPTY), java(SERVICE, PLAIN))

        assert REPOSITORY in merged.text and SERVICE in merged.text
        assert merged.stale == ("orders",)

    def test_edited_annotations_stay_with_the_mocks_that_they_need(self):
        text = merge(None, java(SERVICE, PLAIN)).text.replace("@WebMvcTest", '@WebMvcTest @Tag("web")')

        merged = merge(text, java(PLAIN, header=self.NEW_HEADER))

        assert (merged.text, merged.is_context_edited) == (text, True)
        assert not merge(text, java(SERVICE, PLAIN)).is_context_edited

    def test_an_edited_mock_stays(self):
        text = merge(None, java(SERVICE, PLAIN)).text.replace("@MockitoBean", "@MockitoSpyBean")

        assert merge(text, java(PLAIN)).text == text
        assert merge(text, java(SERVICE.replace("MockitoBean", "MockBean"), PLAIN)).text == text

    def test_a_deleted_mock_stays_away_until_a_new_test_names_it(self):
        text = written(PLAIN).replace(REPOSITORY, "")

        assert merge(text, generated(PLAIN)).text == text
        assert REPOSITORY in merge(text, generated(EMPTY)).text

    def test_set_up_follows_the_context(self):
        text = merge(None, java("@BeforeEach void setUp() { logIn(1); }", "static { init(1); }", PLAIN)).text
        changed = java("@BeforeEach void setUp() { logIn(2); }", "static { init(2); }", PLAIN)

        assert merge(text, changed).text == merge(None, changed).text


class TestSupportClasses:
    SHARED = AN_ORDER.replace("private", "public")

    def test_what_other_classes_can_see_counts_as_used_and_is_never_dropped_unasked(self):
        header = "public final class Fixtures"
        text = merge(None, java("private Fixtures() {}", self.SHARED, A_CUSTOMER, "private int x;", header=header)).text
        later = java("private Fixtures() {}", "static int one() { return 1; }", header=header)

        assert self.SHARED in text and A_CUSTOMER in text and "int x" not in text
        assert self.SHARED in merge(text, later).text
        assert code(merge(text, later, replace={"anOrder"}).text) == code(merge(None, later).text)

    def test_a_base_class_keeps_a_mock_that_subclasses_may_name(self):
        header = "public abstract class BaseWebTest"
        text = merge(None, java(SERVICE.replace("private", "protected"), header=header)).text

        assert merge(text, java(header=header)) == merging.MergeResult(text, stale=("service",))
        assert "OrderService" not in merge(text, java(header=header), replace={"service"}).text


class TestImports:
    def test_a_wildcard_is_enough(self):
        text = written(EMPTY).replace("Mockito.verify", "Mockito.*").replace("java.util.List", "java.util.*")

        merged = merge(text, generated(FOUND)).text

        assert "Mockito.when" not in merged and "util.Optional" not in merged and "com.shop.Order;" in merged

    def test_the_projects_grouping_is_kept(self):
        text = written(EMPTY).replace("import java.util.List;\n", "")
        text = text.replace("import static", "import java.util.List;\n\nimport static")

        assert "import java.util.List;\nimport java.util.Optional;\n\n" in merge(text, generated(FOUND)).text

    def test_a_type_whose_simple_name_is_taken_is_spelled_out(self):
        text = written(EMPTY).replace("import java.util.List;", "import java.util.List;\nimport org.junit.Order;")
        text = text.replace("@Test", "@Order(1) @Test")

        merged = merge(text, generated(FOUND)).text

        assert "private static com.shop.Order anOrder()" in merged and "import com.shop.Order;" not in merged
        assert merge(merged, generated(FOUND)) == merging.MergeResult(merged)

    def test_an_import_that_nothing_relies_on_gives_way(self):
        text = written(EMPTY).replace("import java.util.List;", "import java.util.List;\nimport org.junit.Order;")

        merged = merge(text, generated(FOUND)).text

        assert "import com.shop.Order;" in merged and "org.junit.Order" not in merged


class TestLayout:
    @pytest.mark.parametrize("style", [SourceStyle("\t", "\r\n"), SourceStyle("  ", "\n", "/* Ours */\n")])
    def test_new_members_take_on_the_files_style(self, style):
        merged = merge(style.apply(written(EMPTY)), generated(FOUND, EMPTY)).text

        assert code(merged) == code(style.apply(written(FOUND, EMPTY)))
        assert merged.count("\n") == merged.count(style.newline)

    @pytest.mark.parametrize(
        ("before", "after"),
        [
            ("check(", "check(\n\t\t\t"),
            ("@Test\n    ", "@Test "),
            ('answers plain"', 'answers"\n          + " plain"'),
            ("/** Says why. */", "/**\n     * Says\n     * why.\n     */"),
            ("// one two", "// one\n        // two"),
            ('\n          a\n          """', '\n\t\ta\n\t\t"""'),
            ("\n", "\r\n"),
            ("keep it, so", "keep it,\n// so"),
            ("kept.\n// ", "kept. "),
        ],
    )
    def test_formatting_is_no_edit(self, before, after):
        test = "/** Says why. */\n    " + case("plain", '// one two\n        check("""\n          a\n          """);')
        text = written(test)
        assert before in text
        text = text.replace(before, after)

        assert edited(text) == []
        assert merge(text, generated(test), replace={"plain"}).text == text

    @pytest.mark.parametrize("seed", range(25))
    def test_every_character_of_the_users_survives_any_sequence_of_merges(self, seed):
        chance = random.Random(seed)
        notes = ["// é中😀", "/* } */", "", "\f", "/** {@link List} */", "\t "]
        lines = written(PLAIN).split("\n")
        for _ in range(6):
            lines.insert(chance.randrange(len(lines) - 3), chance.choice(notes))
        text = chance.choice(["", "\ufeff"]) + chance.choice(["\n", "\r\n"]).join(lines) + "class Mine {}"

        for _ in range(3):
            fresh = generated(*chance.sample([FOUND, EMPTY, PLAIN, case("more")], 2))
            merged = merge(text, fresh)
            remaining = iter(merged.text)
            assert all(character in remaining for character in code(text))
            assert merged.text.endswith("class Mine {}")
            assert not set(merged.added) & set(edited(merged.text))
            assert merge(merged.text, fresh).text == merged.text
            text = merged.text


class TestRecord:
    def test_a_file_of_the_first_release_still_opens(self):
        text = java(PLAIN) + "\n// spring-autotest record v1: keep it, so that your edits are kept.\n"
        text += "// HIlrJ:GVjEZ YNoEF:A1WlR UeCkE:E4doW\n"

        assert edited(text) == []
        assert merge(text, java(PLAIN, EMPTY)).withheld == ("empty",)

    def test_a_damaged_entry_does_not_bring_a_deleted_test_back(self):
        text = written(PLAIN, EMPTY).replace(EMPTY, "").replace("kept.\n// ", "kept.\n// oops ")

        assert merge(text, generated(PLAIN, EMPTY)) == merging.MergeResult(text, withheld=("empty",))

    def test_its_lines_are_short(self):
        text = written(*(case(f"test{number}") for number in range(100)))

        footer = text.removeprefix(code(text)).splitlines()
        assert max(map(len, footer)) < 80 and len(footer) < 20

    def test_both_sides_of_a_git_conflict_count(self):
        ours, theirs = written(PLAIN), written(EMPTY)
        text = code(written(PLAIN, EMPTY)) + ours.removeprefix(code(ours)) + theirs.removeprefix(code(theirs))

        merged = merge(text, generated(FOUND)).text

        assert edited(merged) == [] and merged.count("spring-autotest record") == 1

    @pytest.mark.parametrize(
        ("damage", "error_code", "words"),
        [
            (code, "test-file-not-ours", "OrderGeneratedTest"),
            (lambda text: text.replace("check(200);", "check(200;"), "test-file-unreadable", "line 15"),
            (lambda text: text.replace("    @Test", "<<<<<<< HEAD\n    @Test"), "test-file-unreadable", "Order"),
            (lambda text: "interface Other {}", "test-file-unreadable", "line 1"),
            (lambda text: text.replace("record v1", "record v2"), "test-file-too-new", "Upgrade"),
        ],
    )
    def test_a_file_that_we_cannot_judge_is_refused(self, damage, error_code, words):
        with pytest.raises(AutotestError, match=words) as refusal:
            merge(damage(written(PLAIN)), generated(EMPTY))
        assert refusal.value.code == error_code

    def test_an_emptied_file_starts_again(self):
        assert merge("\ufeff\r\n", generated(PLAIN)).text == written(PLAIN)


class TestListing:
    def test_lines_and_members(self):
        text = written(PLAIN, FOUND).replace("\n", "\r\n")
        lines = text.split("\r\n")

        plain = merging.test_methods(text)[0]

        assert "\n".join(lines[plain.first_line - 1 : plain.last_line]).strip() == PLAIN
        found = [member_at_line(text, line) for line in range(1, len(lines) + 2)]
        assert list(dict.fromkeys(found)) == [None, "orders", "plain", "found", "anOrder", "aCustomer"]
        assert found[plain.first_line - 2 : plain.last_line + 1] == [None, *["plain"] * 5, None]

    @pytest.mark.parametrize(
        ("prefix", "expected"),
        [
            (r'@DisplayName("GET /a \"b\" \\u0041 \u00e9\ud83d\ude00\n")', 'GET /a "b" \\u0041 é😀\n'),
            ('@DisplayName(value = "GET /a" + " answers")', "GET /a answers"),
            ("/** GET /a/*&#47;b answers 200 */", "GET /a/*/b answers 200"),
            ("/**\n * GET /a\n * answers 200\n */", "GET /a answers 200"),
            ("", None),
        ],
    )
    def test_display_names(self, prefix, expected):
        (test,) = merging.test_methods(java(f"{prefix}\n@org.junit.Test public void a() {{}}"))

        assert (test.display_name, test.is_generated) == (expected, False)
