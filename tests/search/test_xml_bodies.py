"""XML bodies, with the classes of a recorded project."""

import pytest

from autotest.search.inputs.kinds import InputName, Place
from autotest.search.inputs.parameters import read_inputs
from autotest.search.inputs.xml_body import XmlWriter
from autotest.search.mocks.mock_values import MockValueFactory
from tests.search.fakes import fake_runner


@pytest.fixture
def order():
    runner = fake_runner("shop", "POST /orders", lambda run: None)
    inputs = read_inputs(runner.context, runner.handler, MockValueFactory(runner.context.fixtures))
    return inputs.values[InputName(Place.BODY, "the body")]


def test_jackson_wraps_a_list_and_jaxb_does_not(order):
    value = {"lines": [{"quantity": 1}, {"quantity": 2}]}
    lines = "<lines><quantity>1</quantity></lines><lines><quantity>2</quantity></lines>"
    assert XmlWriter(True, ()).document(order, value) == f"<NewOrder><lines>{lines}</lines></NewOrder>"
    assert XmlWriter(False, ()).document(order, value) == f"<newOrder>{lines}</newOrder>"


def test_text_stays_text_and_a_placeholder_is_told_from_a_tag(order):
    document = XmlWriter(True, {"<day>"}).document(order, {"note": "<a> & b", "day": "<day>", "gone": None})
    assert (
        document.replace("<day>", "Monday") == "<NewOrder><note>&lt;a&gt; &amp; b</note><day >Monday</day></NewOrder>"
    )
