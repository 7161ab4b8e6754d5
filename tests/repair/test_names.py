"""Following renames, against the recorded classes of `rentals`."""

import pytest

from autotest.engine.repair.java_names import Guesses
from autotest.engine.repair.member_names import with_todays_members
from autotest.engine.repair.mock_fields import with_todays_fields
from autotest.engine.repair.moved_class import as_class, former_file
from autotest.engine.repair.type_names import with_todays_types
from autotest.jvm.workbench import CompileError
from autotest.model.java_types import JavaType
from autotest.render.merge import merging
from tests.catalogs.recordings import recorded
from tests.repair.refactorings import RELEASED_TESTS
from tests.repair.sources import FILE, PACKAGE, generated, line_of

EQUIPMENT = f"{PACKAGE}.equipment.Equipment"
MOCKS = {
    "paymentClient": JavaType(f"{PACKAGE}.payment.PaymentClient"),
    "paymentRepository": JavaType(f"{PACKAGE}.payment.PaymentRepository"),
}


@pytest.fixture(scope="module")
def catalog():
    return recorded("rentals").catalog()


def with_types(catalog, old, body):
    text = generated(imports=[f"{PACKAGE}.{old}"], a=body)
    error = CompileError(FILE, line_of(text, "import"), "cannot find symbol")
    return text, with_todays_types(catalog, {FILE: text}, [error], {}, Guesses())[FILE]


def test_a_renamed_class_is_known_by_its_members_and_strings_keep_its_old_name(catalog):
    _, text = with_types(catalog, "stock.Tool", 'Tool tool = new Tool();\ntool.setSku("Tool");\ntool.setStock(1);')

    assert f"import {EQUIPMENT};" in text and "stock.Tool" not in text
    assert 'Equipment tool = new Equipment();\n        tool.setSku("Tool");' in text
    assert not merging.test_methods(text)[0].is_edited


def test_a_moved_nested_class_is_imported_from_its_new_place(catalog):
    _, text = with_types(catalog, "billing.Payment.Kind", "use(Kind.CHARGE);")

    assert f"import {PACKAGE}.payment.Payment.Kind;" in text and "billing" not in text


def test_a_class_that_is_simply_gone_gets_no_stand_in(catalog):
    before, after = with_types(catalog, "stock.Voucher", "Voucher voucher = new Voucher();\nvoucher.setPercent(5);")

    assert after == before


def test_renamed_members_are_followed_also_in_an_edited_test_which_stays_edited(catalog):
    body = (
        'Equipment item = new Equipment();\nitem.setUnits(2);\nReflectionTestUtils.setField(item, "isRetired", true);'
    )
    text = generated(imports=[EQUIPMENT], a=body).replace("setUnits(2);", "setUnits(3); // ours")
    message = f"cannot find symbol\n  symbol:   method setUnits(int)\n  location: variable item of type {EQUIPMENT}"

    errors = [CompileError(FILE, line_of(text, "setUnits"), message)]
    text = with_todays_members(catalog, {FILE: text}, errors, {}, Guesses())[FILE]

    assert "item.setStock(3); // ours" in text and 'setField(item, "retired", true)' in text
    assert merging.test_methods(text)[0].is_edited


def test_a_mock_follows_its_renamed_class(catalog):
    text = generated("@MockitoBean\nprivate Bank bank;", a='when(bank.refund("bank", null)).thenReturn("x");')

    text = with_todays_fields(catalog, {FILE: text}, MOCKS)[FILE]

    assert "private Bank paymentClient;" in text and 'when(paymentClient.refund("bank", null))' in text


def test_a_repository_that_is_no_longer_used_is_not_taken_for_another(catalog):
    field = "@MockitoBean\nprivate RentalRepository rentals;"
    text = generated(field, imports=[f"{PACKAGE}.rental.RentalRepository"], a="verify(rentals).save(any());")

    assert with_todays_fields(catalog, {FILE: text}, MOCKS)[FILE] == text


def test_a_renamed_controllers_tests_are_found_by_their_endpoints():
    old = "src/test/java/com/example/shop/order/generated/OrderControllerGeneratedTest.java"
    text = (RELEASED_TESTS / "OrderControllerGeneratedTest.java").read_text()
    orders = [each for each in recorded("shop").endpoints if each.path.startswith("/orders")]
    products = [each for each in recorded("shop").endpoints if each not in orders]

    def found(endpoints, controller):
        return former_file("a/NewGeneratedTest.java", endpoints, [controller], [old], {old: text}.get)

    assert found(orders, "a.New") == old
    assert found(products, "a.New") is None and found(orders, orders[0].controller) is None
    moved = as_class(text, "a.generated.NewGeneratedTest")
    assert moved.startswith("package a.generated;") and "class NewGeneratedTest {" in moved
    assert not any(test.is_edited for test in merging.test_methods(moved))
