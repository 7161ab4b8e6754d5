"""The guesses made from names."""

import pytest

from autotest.search import example_ids, examples
from autotest.search import name_guesses as guess
from autotest.search.example_ids import example_id
from autotest.search.examples import example_text


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        (guess.is_identifier, ["id", "ownerID", "order_ids"], ["valid", "idCard"]),
        (guess.is_bookkeeping, ["createdAt", "updateTime", "version"], ["creator", "title"]),
        (guess.is_write, ["save", "batchInsert", "convertAndSend"], ["findById", "count"]),
        (guess.is_look_up, ["findByEmail", "get"], ["ready", "save"]),
        (guess.is_adjective, ["active", "locked"], ["admin", "emailVerified"]),
        (examples.example_truth, ["enabled", "accountNonLocked", "existsById"], ["locked", "existsByEmail"]),
        (examples.lies_ahead, ["expiresAt", "endDate", "validTo"], ["createdAt", "sendDate"]),
        (examples.has_placeholder_text, ["coupon"], ["email", "x"]),
        (guess.is_meant_to_be_open, ["/users/login", "/payments/webhook"], ["/orders/{id}"]),
        (guess.is_transport_header, ["X-Forwarded-For", "User-Agent"], ["X-Tenant"]),
    ],
)
def test_a_question_tells_names_apart(question, yes, no):
    assert [name for name in yes + no if question(name)] == yes


@pytest.mark.parametrize(
    ("method", "name"), [("findEmailById", "Email"), ("findById", "findById"), ("existsByName", "existsByName")]
)
def test_a_result_is_named_after_what_the_method_fetches(method, name):
    assert guess.result_name(method) == name


def test_a_noun_drops_the_suffix_of_a_layer():
    assert [guess.noun_of(name) for name in ("OrderLineDto", "UserEntity", "Entity")] == [
        "order line",
        "user",
        "entity",
    ]


def test_only_a_method_that_keeps_a_callback_for_later_defers_it():
    assert guess.defers_callback("TaskScheduler", "schedule")
    assert not guess.defers_callback("TaskExecutor", "execute")
    assert guess.defers_callback("Locks", "runAsync")
    assert not guess.defers_callback("TransactionTemplate", "execute")


def test_an_example_for_one_class_wins_over_one_for_all():
    configured = {"code": "any", "Coupon.code": "SAVE10"}

    assert examples.configured_example(configured, "Coupon", "code") == "SAVE10"
    assert examples.configured_example(configured, "Room", "code") == "any"


def test_an_id_is_the_same_wherever_it_stands_and_differs_by_what_it_identifies():
    car = example_ids.example_id("carId")
    assert {example_ids.example_id("id", owner) for owner in ("cars", "CarEntity", "UpdateCarRequest")} == {car}
    assert example_ids.example_id("customerId") == example_ids.example_id("id", "Account") != car
    assert example_ids.example_id("toAccountId") != example_ids.example_id("fromAccountId")
    assert example_ids.example_uuid("carId") != example_ids.example_uuid("userId")
    assert car > 127
    assert example_ids.example_id("parentId") is None


def test_no_two_amounts_or_free_texts_of_an_object_are_equal():
    names = ["price", "fee", "cost", "status", "type"]
    assert examples.steps_apart(names, is_stored=True) == {"price": 0, "fee": 1, "cost": 2}
    texts = ["petName", "vetName", "password", "confirmPassword"]
    assert examples.texts_apart(texts, is_stored=False) == {"petName": 0, "vetName": 1}


def test_a_querys_name_tells_what_it_compares_and_what_its_answer_means():
    assert guess.compared_properties("findByEmailIgnoreCaseAndStatusOrderByName") == ["Email", "Status"]
    assert guess.compared_properties("findByEmailOrName") == []
    assert guess.stored_fact("OrderRepository", "existsByCustomer", False) == "there is no order with that customer"
    assert guess.stored_fact("CategoryMapper", "countByNameNot", 3) == "there are 3 such categories"
    assert guess.stored_fact("OrderRepository", "save", 1) == ""
    assert guess.stored_fact("RentalRepository", "existsByStatusIn", True) == "there is such a rental"


def test_a_check_of_the_callers_permission_is_known_by_its_names():
    assert guess.checks_permission("Permissions", "has") and guess.checks_permission("Guard", "hasAuthority")
    assert not guess.checks_permission("PermissionService", "lacksPermi")
    assert not guess.checks_permission("StockClient", "has")


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("findByManagerId", "the manager has no shops"),
        ("findByCityAndKindIn", "there are no matching shops"),
        ("findAllByOrderByName", "there are no shops"),
        ("findAll", "there are no shops"),
    ],
)
def test_an_empty_list_says_whose_it_is(method, expected):
    assert guess.listed_fact("there are no shops", method) == expected


def test_an_id_may_stand_before_its_noun():
    assert guess.is_identifier("idPatron") and not guess.is_identifier("idCard")
    assert example_id("idPatron") == example_id("patronId")


def test_a_name_in_another_language_gets_the_example_of_its_english_word():
    assert example_text("fechaRegistro", is_stored=False) == example_text("date", is_stored=False)
    assert example_text("cidade", is_stored=True) == example_text("city", is_stored=True)
