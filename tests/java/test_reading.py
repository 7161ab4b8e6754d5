import json
import random

import pytest

from autotest.java.code import read_body, read_expression
from autotest.java.declarations import read_facts, read_outline

TYPING = """package shop;

@RestController
class Orders {

    @GetMapping("/a")
    void before() {
        first();
    }

%s

    @GetMapping("/c")
    void after() {
        last();
    }
}
"""
MEMBER = """    @PostMapping(path = "/b", params = {"x"})
    public List<Order> typed(@RequestParam int count) throws Exception {
        if (count > 0) {
            return orders.find("a", each -> { return each.id(); });
        }
        return List.of();
    }"""


def calls_by_method(source):
    [declaration] = read_facts(source).declarations
    return {
        method.name: [code.text for code in read_body(source, method).walk() if code.kind == "call"]
        for method in declaration.methods
    }


def test_a_member_never_swallows_its_neighbours_while_it_is_typed():
    for length in range(len(MEMBER) + 1):
        source = (TYPING % MEMBER[:length]).encode()
        found = calls_by_method(source)
        after = read_facts(source).declarations[0].methods[-1]
        assert (found.get("before"), found.get("after")) == (["first"], ["last"]), MEMBER[:length]
        assert after.annotations[-1].arguments == b'("/c")'
        assert after.name_span.line == source[: source.index(b"void after")].count(b"\n") + 1


@pytest.mark.parametrize("line", ["orders.find(", "if (a) {", 'log("open', "orders.", "int a = new int[] {1,"])
def test_a_half_typed_line_keeps_its_own_method(line):
    source = (TYPING % f"    void typed() {{\n        {line}\n    }}").encode()
    assert list(calls_by_method(source)) == ["before", "typed", "after"]
    assert read_outline(source).error_line is not None


def test_a_class_without_its_closing_brace_is_read():
    assert list(calls_by_method((TYPING % "").rstrip("}\n").encode() + b"}")) == ["before", "after"]


@pytest.mark.parametrize(
    "source",
    [
        "sealed interface A permits B {} non-sealed class B implements A {} record R<T>(T a, int... b) { R {} }",
        "import module java.base; class A {}",
        "class A extends B { A(int a) { if (a < 0) throw new E(); super(a); } }",
        "int f() { return switch (o) { case P(int x, var _) when x > 0 -> 1; case null, default -> { yield 2; } }; }",
        "void f() { if (o instanceof a.P(int x)) {} switch (o) { case A.B(C.D(int y)) -> {} default -> {} } }",
        "void f() { switch (o) { case B _, C _ -> {} case int i -> {} } }",
        "void f() { try (var _ = open()) {} catch (E _) {} run((_, _) -> 1); if (o instanceof int i) {} }",
        "class A { void f(String @Nullable ... a) {} java.util.@Nullable List<int @A []> b; }",
        "void main() { IO.println(1); }",
    ],
)
def test_syntax_up_to_java_25_is_no_error(source):
    assert read_outline(source.encode()).error_line is None


def test_an_edit_inside_a_body_leaves_the_facts_equal():
    def facts(member):
        return read_facts((TYPING % member).encode())

    assert facts(MEMBER) == facts("\n" + MEMBER.replace("count > 0", "count > 1\n"))
    assert facts(MEMBER) != facts(MEMBER.replace('"/b"', '"/d"'))


def test_any_text_survives_as_a_string_literal():
    chance = random.Random(0)
    for _ in range(500):
        text = "".join(chance.choices(['"', "'", "\\", "\n", "\t", "\\u0041", "*/", "é", "😀", "0", " "], k=6))
        assert read_expression(json.dumps(text, ensure_ascii=chance.random() < 0.5).encode()).text == text
