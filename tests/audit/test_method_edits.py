"""Which methods an edit has changed, and which endpoints an audit then searches."""

import pytest

from autotest.api import AuditOptions, run_audit
from autotest.audit.cache.code_layout import read_layout
from autotest.model.results import Finding, HttpRequest
from tests.audit.commands import PRICING, PRODUCT_SERVICE, edit
from tests.audit.fakes import Script

JAVA = """
import java.util.Date;
import java.util.List;

class A {
    int limit = 3;

    A() {
        limit++;
    }

    @Cacheable(names = {"a"})
    int f(int a) {
        return a + g();
    }

    private int g() { return 1; } // one

    Date today() {
        return new Date();
    }

    int h() { return 2; } int other = 4;
}
"""
KOTLIN = """
import a.times

class A(val limit: Int = 3) {
    val twice get() = limit * 2

    fun f(a: Int = 5) =
        a + 6

    inline fun g() {
        println(7)
    }
}
"""
EVERYTHING = None


def changed_methods(folder, name, before, after):
    layouts = []
    for text in (before, after):
        (folder / name).write_text(text)
        layouts.append(read_layout(folder / name))
    return layouts[0].methods.changed_in(layouts[1].methods)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("a + g()", "a - g()", {"f"}),
        ("return 1", "return 9", {"g"}),
        ("return a + g();", "// Why.\n return a\n + g();", set()),
        ("    private int g()", "    private int k() { return 5; }\n    private int g()", {"k"}),
        ("import java.util.List;", "import java.util.Set;", set()),
        ("java.util.Date", "java.sql.Date", EVERYTHING),
        ("import java.util.List;", "import java.util.*;", EVERYTHING),
        ("limit = 3", "limit = 4", EVERYTHING),
        ("limit++", "limit--", EVERYTHING),
        ('{"a"}', '{"b"}', EVERYTHING),
        ("int f(int a)", "int f(long a)", EVERYTHING),
        ("other = 4", "other = 5", EVERYTHING),
    ],
)
def test_only_an_edit_inside_a_java_method_is_traced_to_it(tmp_path, old, new, changed):
    assert changed_methods(tmp_path, "A.java", JAVA, JAVA.replace(old, new)) == changed


def test_an_import_belongs_to_the_methods_that_use_it(tmp_path):
    before = JAVA.replace("Date today", "Object today")
    assert changed_methods(tmp_path, "A.java", before, before.replace("java.util.Date", "java.sql.Date")) == {"today"}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("a + 6", "a - 6", {"f"}),
        ("Int = 5", "Int = 8", EVERYTHING),
        ("limit * 2", "limit * 8", EVERYTHING),
        ("println(7)", "println(8)", EVERYTHING),
        ("a.times", "b.times", EVERYTHING),
    ],
)
def test_kotlin_code_that_runs_under_another_name_counts_for_everything(tmp_path, old, new, changed):
    assert changed_methods(tmp_path, "A.kt", KOTLIN, KOTLIN.replace(old, new)) == changed


@pytest.fixture
def audited_shop(copy_project, monkeypatch):
    """Gives the script, and a function that audits the shop again after an edit."""
    shop, script = copy_project("samples/demo-springboot"), Script().install(monkeypatch)
    monkeypatch.setattr("autotest.audit.early_verification.most_jvms", lambda: 2)
    request = HttpRequest("GET", "/orders/1/instalments")
    script.mocked_findings = [Finding("server-error", "GET", "/orders/{id}/instalments", PRICING, 30, "", request, "k")]

    def audit_after(*edits):
        for file, old, new in edits:
            edit(shop / file, old, new)
        script.forget_calls()
        return run_audit(shop, AuditOptions(with_jacoco=False)).report

    return script, audit_after(), audit_after


def test_a_changed_method_searches_the_endpoints_that_ran_it_and_one_test_run_serves(audited_shop):
    script, first, audit_after = audited_shop

    second = audit_after((PRODUCT_SERVICE, "is still in stock", "has not sold out"))

    assert (list(script.searched), script.saved_cases) == (["DELETE /products/{id}"], [b"DELETE /products/{id}"])
    assert script.calls.count("verify") == 1
    assert (second.endpoints, second.findings) == (first.endpoints, first.findings)


def test_results_follow_their_lines_through_several_edits(audited_shop):
    script, first, audit_after = audited_shop
    controller = first.endpoints[-1].endpoint.file

    audit_after((controller, "package", "\n\npackage"), (PRODUCT_SERVICE, "is still in stock", "has not sold out"))
    third = audit_after((PRICING, "package", "\npackage"), (PRODUCT_SERVICE, "has not sold out", "is left"))

    assert set(script.searched) == {"DELETE /products/{id}", "GET /orders/{id}/instalments"}  # its finding has moved
    assert third.endpoints[-1].endpoint.line == first.endpoints[-1].endpoint.line + 2


def test_a_new_field_searches_all_that_is_behind_its_file(audited_shop):
    script, first, audit_after = audited_shop

    audit_after((PRODUCT_SERVICE, "ProductService {", "ProductService {\n    int calls;"))

    assert (len(script.searched), script.saved_cases) == (len(first.endpoints), [])
