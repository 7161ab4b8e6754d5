"""The list of what became of the user's tests, and the review that decides it. The tests' runs are played."""

import pytest

from autotest.engine.lost_refusals import access_findings
from autotest.engine.review import ExistingClass
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.thrown import Thrown
from autotest.jvm.workbench import CompileError
from autotest.jvm.workbench import TestResult as Result
from autotest.model.errors import AutotestError
from autotest.model.results import Replacement
from autotest.render.merge import merging
from autotest.render.merge.rewrites import rewrites_between
from tests.catalogs.recordings import recorded
from tests.repair.refactorings import RELEASED_TESTS
from tests.repair.sources import FILE, generated, line_of

SENDS = 'mvc.perform(get("/a"))\n        .andExpect(status().{})'
ORDERS = (RELEASED_TESTS / "OrderControllerGeneratedTest.java").read_text()
FORBIDDEN, CONFLICT = "cancel_whenCallerIsSomeoneElse_returnsForbidden", "place_whenProductStockIs1_returnsConflict"


def test_a_changed_and_a_dropped_assertion_are_listed_and_the_others_are_not():
    before = generated(a=SENDS.format('isOk())\n.andExpect(jsonPath("$.total").value(72))\n.andExpect(tag("x")') + ";")
    after = generated(a=SENDS.format('isOk()).andExpect(jsonPath("$.total").value(80)') + ";")

    [rewrite] = rewrites_between(FILE, "T", before, after)

    assert rewrite.action == "rewritten"
    assert rewrite.replacements == (
        Replacement('.andExpect(jsonPath("$.total").value(72))', '.andExpect(jsonPath("$.total").value(80))'),
        Replacement('.andExpect(tag("x"))', None),
    )
    assert [each.action for each in rewrites_between(FILE, "T", before, after, repaired=after)] == ["repaired"]
    assert rewrites_between(FILE, "T", before, before.replace("    ", "\t")) == []


def test_a_test_that_comes_back_under_another_outcome_is_shown_beside_it():
    before = generated(a_whenX_returnsConflict=SENDS.format("isConflict()") + ";", b_returnsOk="gone();")
    after = generated(a_whenX_returnsOk=SENDS.format("isOk()") + ";")

    first, second = rewrites_between(FILE, "T", before, after, lost_refusals=["a_whenX_returnsConflict"])

    assert (first.replaced_by, first.is_refusal_lost) == ("a_whenX_returnsOk", True)
    assert first.replacements == (Replacement(".andExpect(status().isConflict())", ".andExpect(status().isOk())"),)
    assert (second.action, second.replaced_by, second.replacements) == ("removed", None, (Replacement("gone()", None),))


def test_conflict_markers_are_called_by_their_name():
    text = generated(a="x();").replace("        x();", "<<<<<<< ours\nx();\n=======\n>>>>>>> theirs")

    with pytest.raises(AutotestError, match="conflict markers, from line") as raised:
        merging.test_methods(text)
    assert raised.value.remedy.startswith("Resolve the conflict")


def review(text, failures, update, missing="nothing is missing"):
    """A line that holds `missing` does not compile."""

    def run(files):
        if missing in files[FILE]:
            return WorkerTestRun((CompileError(FILE, line_of(files[FILE], missing), "cannot find symbol"),))
        thrown = {name: (Thrown(("java.lang.AssertionError",), message, ()),) for name, message in failures.items()}
        names = [test.name for test in merging.test_methods(files[FILE])]
        return WorkerTestRun(results=tuple(Result("T", name, thrown.get(name, ())) for name in names))

    endpoints = recorded("shop").endpoints

    def owner_of(test):
        return next(each for each in endpoints if test.display_name.startswith(f"{each.label} "))

    tests = {test.name: test for test in merging.test_methods(text)}
    return ExistingClass("T", FILE, {FILE: text}, tests, run).review(owner_of, endpoints, update)


def test_only_a_refusal_of_the_caller_that_became_a_success_is_a_finding():
    failures = {FORBIDDEN: "Status expected:<403> but was:<200>", CONFLICT: "Status expected:<409> but was:<201>"}
    failures["get_whenCallerIsSomeoneElse_returnsForbidden"] = "Status expected:<403> but was:<404>"

    done = review(ORDERS, failures, update=False)

    assert {change.method for change in done.changed if change.is_refusal_lost} == {FORBIDDEN, CONFLICT}
    [finding] = access_findings(done.lost_refusals, ())
    assert (finding.path, finding.state) == ("/orders/{id}/cancel", ("the caller is someone else",))
    assert [test.name for test in merging.test_methods(finding.reproducer)] == [FORBIDDEN]


def test_a_compile_error_neither_hides_a_failure_nor_costs_the_other_tests():
    failures = {FORBIDDEN: "Status expected:<403> but was:<200>"}
    using = {"place_returnsCreated", "place_whenExistsByCustomerReturnsTrue_returnsConflict"}

    plain, updating = (review(ORDERS, failures, update, ".existsByCustomer(") for update in (False, True))

    assert plain.stays_broken and {change.method for change in plain.changed} == {FORBIDDEN, *using}
    assert (updating.stays_broken, updating.replace) == (False, {FORBIDDEN, *using})


def test_update_promises_nothing_where_an_edited_test_keeps_the_class_from_compiling():
    text = ORDERS.replace("verify(orderRepository).existsByCustomer(", "verify(orderRepository).ours(")

    done = review(text, {FORBIDDEN: "Status expected:<403> but was:<200>"}, True, ".ours(")

    assert not done.replace and [(each.is_updated, each.is_edited) for each in done.changed] == [
        (False, True),
        (False, False),
    ]
