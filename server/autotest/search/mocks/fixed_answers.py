"""The answers that depend on a call's arguments, and so cannot be made from its return type alone."""

from autotest.jvm.protocol import MockQuestion, Variant
from autotest.libraries.rule import Content
from autotest.model.expressions import Argument, Edit, Edited, Expression, Unstubbed
from autotest.model.java_types import OBJECT, JavaType, decapitalized
from autotest.search import name_guesses
from autotest.search.inputs.scalars import scalar_kind
from autotest.search.mocks.callbacks import running_callback
from autotest.search.mocks.mock_call import MockCall
from autotest.search.mocks.mock_values import MockValueFactory


def fixed_answer(values: MockValueFactory, call: MockCall, question: MockQuestion) -> Expression:
    """Runs a callback, hands back what was saved, or leaves the call unstubbed. None if the type decides."""
    if not call.is_on_spy and (callback := running_callback(call.mock_type, call.method)):
        return callback
    saved = _with_new_id(values, question) if call.key.variant is Variant.NEW else Argument(0)
    if call.is_void:
        return saved if isinstance(saved, Edited) else Unstubbed()
    if echo := _returning(values, call, saved):
        return echo
    return Unstubbed() if call.returns == OBJECT else None


def _returning(values: MockValueFactory, call: MockCall, saved: Expression) -> Expression:
    """The answer of a method such as `save`, which returns its first argument, bare or in a container."""
    method = call.method
    if not method.parameters or not name_guesses.returns_its_argument(method.name):
        return None
    given = method.parameters[0].type
    returned = method.returns
    if scalar_kind(values.fixtures.catalog, given):
        return None
    has_same_elements = bool(given.arguments) and given.arguments == returned.arguments
    if given == returned or (has_same_elements and returned.simple_name in ("List", "Iterable")):
        return saved
    container = values.fixtures.libraries.containers.get(returned.name)
    if container and not container.holds_many and returned.arguments[:1] == (given,):
        return container.make(Content(saved, call.returns.argument()))
    return None


def _with_new_id(values: MockValueFactory, question: MockQuestion) -> Expression:
    """The new entity that was passed in, with the id that a database would have given it."""
    passed = question.arguments[0]
    assert passed is not None
    entity = JavaType(passed.type)
    if values.fixtures.concrete(entity) == entity:
        for prop in values.fixtures.properties_of(entity).properties:
            if prop.name in ("id", f"{decapitalized(entity.simple_name)}Id") and (prop.setter or not prop.is_fixed):
                new_id = (values.example(f"{entity.simple_name}Id", prop.type),)
                setting_id = Edit("call", prop.setter, new_id) if prop.setter else Edit("reflect", prop.name, new_id)
                return Edited(Argument(0), (setting_id,), entity)
    return Argument(0)
