import pytest

from autotest.java.statements import running_spans


@pytest.mark.parametrize(
    ("body", "pieces"),
    [
        ("int a; int b = 1; // go();", ["b = 1"]),
        ("if (a) { go(); } else { throw e; }", ["go();", "throw e;"]),
        ("return a ? b() : c();", ["return a ? b() : c();", "b()", "c()"]),
        ("find().orElseThrow(() -> gone());", ["find().orElseThrow(() -> gone());", "gone()"]),
        ("try { } catch (E e) { }", []),
    ],
)
def test_only_what_runs_is_listed(body, pieces):
    source = f"class A {{ int field = 0; void m() {{ {body}\n}} }}"
    assert [source[span.column : span.end_column] for span in running_spans(source.encode())] == pieces
