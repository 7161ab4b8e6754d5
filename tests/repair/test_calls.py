"""Following changed calls of mocks, against the recorded classes of `rentals`. The tests' runs are played."""

from dataclasses import replace

import pytest

from autotest.engine.partial_runs import PartialRun, with_only_tests
from autotest.engine.repair.call_repair import CallRepair
from autotest.engine.repair.successors import successor_of
from autotest.engine.worker_tests import WorkerTestRun
from autotest.jvm.thrown import Thrown
from autotest.jvm.workbench import TestResult as Result
from autotest.render.merge import merging
from tests.catalogs.recordings import recorded
from tests.repair.sources import FILE, PACKAGE, generated

REPOSITORIES = {
    "accounts": f"{PACKAGE}.account.AccountRepository",
    "items": f"{PACKAGE}.equipment.EquipmentRepository",
    "rentals": f"{PACKAGE}.rental.RentalRepository",
}
FACTORY = "private static Equipment anEquipment() {\n    return new Equipment();\n}"
NOT_FOUND = "Status expected:<200> but was:<404>"


@pytest.fixture(scope="module")
def catalog():
    return recorded("rentals").catalog()


@pytest.mark.parametrize(
    ("mock", "old", "arity", "new", "dropped"),
    [
        ("accounts", "existsByEmailIgnoreCase", 1, "findByEmailIgnoreCase", []),
        ("accounts", "findByMailIgnoreCase", 1, "findByEmailIgnoreCase", []),  # the property was renamed
        ("rentals", "findInPeriod", 4, "findOverlapping", []),
        ("rentals", "saveAndFlush", 1, "save", []),
        ("items", "findByIdAndRetiredFalse", 1, "findById", ["RetiredFalse"]),
        ("rentals", "findByCustomerIdAndId", 2, "findById", ["CustomerId"]),
        ("accounts", "findByPhone", 1, "findByEmailIgnoreCase", None),
        ("items", "findById", 1, "findByIdAndRetiredFalse", None),
        ("rentals", "findByCustomerIdOrderByIdAsc", 2, "findByCustomerIdOrderByIdDesc", None),
        ("rentals", "findByIdOrCustomerId", 2, "findById", None),
        ("rentals", "save", 1, "delete", None),
    ],
)
def test_a_call_is_followed_only_to_one_that_asks_the_same(catalog, mock, old, arity, new, dropped):
    info = catalog.find(REPOSITORIES[mock])

    found = successor_of(catalog, info, old, arity, info.methods_named(new), stubbed={old})

    assert (found and [each.words for each in found.dropped]) == dropped


def repaired(catalog, text, called, failure_of):
    """`called` names what the code calls today. `failure_of` plays one test, given its source."""
    mocks = {field: catalog.find(name) for field, name in REPOSITORIES.items()}

    def run(files, only):
        results = []
        for name in only or [test.name for test in merging.test_methods(files[FILE])]:
            failure = failure_of(with_only_tests(files[FILE], {name}))
            results.append(Result("T", name, (Thrown(("java.lang.AssertionError",), failure, ()),) if failure else ()))
        return PartialRun(replace(WorkerTestRun(), results=tuple(results)))

    def calls_of(_, mock):
        return [each for each in mocks[mock].methods if f"{mock}.{each.name}" in called]

    repair = CallRepair(catalog, mocks, calls_of, run, {FILE: text}, FILE, run({FILE: text}, None))
    repair.repair()
    return repair


def test_a_row_gets_the_condition_that_moved_from_the_query_into_the_code(catalog):
    text = generated(FACTORY, a="when(items.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));")

    done = repaired(catalog, text, {"items.findById"}, lambda test: None if "setRetired(false)" in test else NOT_FOUND)

    statements = ("Equipment equipment = anEquipment();", "equipment.setRetired(false);", "when(items.findById(7L))")
    assert "\n        ".join(statements) + ".thenReturn(Optional.of(equipment));" in done.files[FILE]
    assert not done.outcome.problems and not merging.test_methods(done.files[FILE])[0].is_edited


def test_a_condition_that_nothing_checks_any_more_is_not_repaired_away(catalog):
    text = generated(FACTORY, a="when(items.findByIdAndRetiredFalse(7L)).thenReturn(Optional.of(anEquipment()));")

    done = repaired(catalog, text, {"items.findById"}, lambda test: None if "findById(" in test else NOT_FOUND)

    assert done.files[FILE] == text and "nothing checks RetiredFalse" in done.doubts["a"]


def test_a_dropped_owner_is_set_from_the_old_argument(catalog):
    text = generated(a="when(rentals.findByCustomerIdAndId(eq(ALICE), eq(7L))).thenReturn(Optional.of(rental));")

    done = repaired(
        catalog, text, {"rentals.findById"}, lambda test: None if '"customerId", ALICE)' in test else NOT_FOUND
    )

    assert "when(rentals.findById(eq(7L)))" in done.files[FILE] and not done.outcome.problems


@pytest.mark.parametrize(
    ("was", "becomes"), [("true", "Optional.of(mock(Account.class))"), ("false", "Optional.empty()")]
)
def test_an_answer_tells_of_the_same_rows_in_the_new_form(catalog, was, becomes):
    text = generated(a=f'when(accounts.existsByEmailIgnoreCase("a")).thenReturn({was});')

    done = repaired(catalog, text, {"accounts.findByEmailIgnoreCase"}, lambda test: "exists" in test and NOT_FOUND)

    assert f'when(accounts.findByEmailIgnoreCase("a")).thenReturn({becomes});' in done.files[FILE]
    assert "import java.util.Optional;" in done.files[FILE]


def test_a_passing_check_that_a_write_is_skipped_follows_the_write(catalog):
    text = generated(a="verify(items).save(any());", b="verify(items, never()).save(any());")

    done = repaired(catalog, text, {"items.saveAndFlush"}, lambda test: "verify(items).save(" in test and "Wanted")

    assert "verify(items, never()).saveAndFlush(any());" in done.files[FILE] and not done.outcome.problems


def test_a_new_save_is_stubbed_only_where_that_mends_the_test(catalog):
    text = generated(a="send();", b="sendAnother();")

    done = repaired(catalog, text, {"accounts.save"}, lambda test: ("Another" in test or "save" not in test) and "NPE")

    assert done.files[FILE].count("when(accounts.save(any())).thenAnswer(call -> call.getArgument(0));") == 1
    assert list(done.outcome.problems) == ["b"]


def test_a_lost_write_stays_a_failure(catalog):
    text = generated(a="verify(items).save(any());")

    done = repaired(catalog, text, {"items.delete"}, lambda test: ".save(" in test and "Wanted")

    assert done.files[FILE] == text and "no longer calls items.save" in done.doubts["a"]
