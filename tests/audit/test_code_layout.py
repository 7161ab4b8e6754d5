import pytest

from autotest.audit.cache.code_layout import read_layout

JAVA = 'class A {\n    int f(int a) {\n        return a + +g(a, "x y");\n    }\n}\n'
KOTLIN = 'fun f(a: Int): String {\n    val b = a - -1\n    return """\n  $b // y\n"""\n}\n'


@pytest.fixture
def layout(tmp_path):
    def read(text, name="A.java"):
        (tmp_path / name).write_bytes(text.encode())
        return read_layout(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("class A", "/** Why. */\n// And how.\nclass A", True),
        ("a + +g(a, ", "a\n\t+ + g( a, /* text */", True),
        ("\n", "\r\n", True),
        ("a + +g", "a ++g", False),
        ('"x y"', '"x  y"', False),
        ('"x y"', '"x /* */y"', False),
        ("class A {", "class A { // \\u000a int b;", False),
        ("return a", "return a;", False),
    ],
)
def test_only_what_javac_reads_counts(layout, old, new, is_same):
    edited = layout(JAVA.replace(old, new))
    assert (edited is not None and edited.digest == layout(JAVA).digest) == is_same


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("fun f", "/* a /* nested */ one */\n\nfun f", True),
        ("    val b = a - -1", "\n\tval b =  a - -1 // why", True),
        ("a - -1", "a\n- -1", False),
        ("a - -1", "a --1", False),
        ("  $b", "    $b", False),
        ("// y", "// z", False),
        ("fun f", "/* fun f", False),
    ],
)
def test_in_kotlin_a_line_break_counts_too(layout, old, new, is_same):
    edited = layout(KOTLIN.replace(old, new), "A.kt")
    assert (edited is not None and edited.digest == layout(KOTLIN, "A.kt").digest) == is_same


def test_a_line_goes_where_its_first_token_went(layout):
    measured = layout(JAVA)
    commented = layout("// One.\n" + JAVA.replace("        return", "        // Two.\n\n        return"))
    joined = layout(JAVA.replace("{\n        return", "{ return"))
    split = layout(JAVA.replace(" + +g", "\n + +g"))
    assert [[measured.moved_to(later, line) for line in (2, 3, 4)] for later in (commented, joined, split)] == [
        [3, 6, 7],
        [2, 2, 3],
        [2, 3, 5],
    ]
