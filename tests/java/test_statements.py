import pytest

from autotest.java.statements import hidden_branches, running_spans


@pytest.mark.parametrize(
    ("body", "pieces"),
    [
        ("int a; int b = 1; // go();", ["b = 1"]),
        ("if (a) { go(); } else { throw e; }", ["go();", "throw e;"]),
        ("find().orElseThrow(() -> gone());", ["find().orElseThrow(() -> gone());", "gone()"]),
        ("try { } catch (E e) { }", []),
    ],
)
def test_only_what_runs_is_listed(body, pieces):
    source = f"class A {{ int field = 0; void m() {{ {body}\n}} }}"
    assert [source[span.column : span.end_column] for span in running_spans(source.encode())] == pieces


@pytest.mark.parametrize(
    ("body", "is_hidden"),
    [
        ("if (a) {\n throw e;\n}\n go();", False),
        ("if (a) {\n go();\n} else {\n stop();\n}", False),
        ("if (a) {\n go();\n}\n stop();", True),
        ("if (a) {\n throw e;\n} // the last statement", True),
        ("if (a) throw e;\n go();", True),
        ("if (a || b) {\n throw e;\n}\n go();", True),
        ("return a ? 1 : 2;", True),
        ("switch (a) {\n case 1, 2 -> go();\n}", True),
    ],
)
def test_which_branches_the_lines_do_not_show(body, is_hidden):
    assert bool(hidden_branches(f"class A {{ void m() {{\n{body}\n}} }}".encode())) == is_hidden


def test_of_a_bean_method_only_its_lambdas_run_after_start_up():
    source = "class A { @Bean B b() { start(a ? 1 : 2); return () -> serve(); } }"
    assert [source[span.column : span.end_column] for span in running_spans(source.encode())] == ["serve()"]
    assert hidden_branches(source.encode()) == []
