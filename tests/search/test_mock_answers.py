"""What the mocks of the recorded shop answer."""

import pytest

from autotest.jvm.protocol import MockQuestion
from autotest.model.expressions import Argument
from autotest.search.core.case import Case, LaterCalls, Shape
from tests.search.fakes import evaluated, fake_runner


@pytest.fixture
def runner():
    return fake_runner("shop", "POST /orders/{id}/cancel", lambda run: None)


def learned(runner, method, arity=1):
    key = runner.context.executor.key_of(method, arity)
    runner.answers.learn(MockQuestion(key, (), ()))
    return key


def answered(runner, key, case):
    answers = runner.answers.sequence(key, case)
    factories = {name: body for name, (_, body) in runner.context.fixtures.factories.items()}
    return [evaluated(answer, factories) for answer in answers]


def test_a_look_up_finds_the_entity_that_the_request_names(runner):
    (order,) = answered(runner, learned(runner, "orderRepository.findById"), Case())

    assert order.class_name.endswith(".Order")
    assert order["id"] == runner.request.build(Case()).variables[0]


def test_a_look_up_can_find_nothing(runner):
    key = learned(runner, "orderRepository.findById")
    slot = runner.answers.answer(key).slot

    assert answered(runner, key, Case().changed(slot, Shape.EMPTY)) == [None]
    assert slot.describe(Shape.EMPTY) == "the order does not exist"


def test_a_case_changes_a_property_that_the_code_reads(runner):
    key = learned(runner, "orderRepository.findById")
    (status,) = (slot for slot in runner.answers.slots(Case(), [key]) if slot.name == "status")

    (order,) = answered(runner, key, Case().changed(status, "SHIPPED"))

    assert order["status"] == "SHIPPED"
    assert status.describe("SHIPPED") == "the order's status is SHIPPED"


def test_a_repeated_call_can_answer_differently_later(runner):
    key = learned(runner, "orderRepository.findById")
    later = runner.answers.answer(LaterCalls(key)).slot

    first, second = answered(runner, key, Case().changed(later, Shape.EMPTY))

    assert first["id"] == 776
    assert second is None
    assert later in runner.answers.slots(Case(), [key, key])
    assert later not in runner.answers.slots(Case(), [key])


def test_saving_returns_what_was_saved(runner):
    assert runner.answers.sequence(learned(runner, "orderRepository.save"), Case()) == [Argument(0)]


def test_a_plain_result_is_described_by_its_call(runner):
    slot = runner.answers.answer(learned(runner, "orderRepository.count", arity=0)).slot

    assert slot.describe(0) == "count returns 0"


def test_only_changed_answers_are_sent_again(runner):
    key = learned(runner, "orderRepository.findById")
    learned(runner, "orderRepository.save")
    case = Case().changed(runner.answers.answer(key).slot, Shape.EMPTY)

    assert list(runner.answers.changed(case)) == [key]
