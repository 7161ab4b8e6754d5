"""A mock that is handed work to run in a transaction, under a lock or the like must run it: the logic is in there."""

from autotest.jvm.classes import Method, Variable
from autotest.libraries import known
from autotest.libraries.rule import Callback
from autotest.model.expressions import Argument, Call, Expression
from autotest.model.java_types import JavaType
from autotest.search import name_guesses

_VOID_METHODS = frozenset(callback.method for callback in known.CALLBACKS if callback.is_void)


def running_callback(mock_type: JavaType, method: Method) -> Call | None:
    """The answer that runs the method's callback, if the real method would do so before it returns."""
    passes_result_on = method.returns.name == "void" or method.returns.name in method.variables
    if not passes_result_on or name_guesses.defers_callback(mock_type.simple_name, method.name):
        return None
    for index, parameter in enumerate(method.parameters):
        for callback in known.CALLBACKS:
            if _takes(parameter, callback):
                return Call(Argument(index, callback.type), callback.method, callback.arguments)
    return None


def runs_callback(answer: Expression) -> bool:
    """Whether the answer is one that `running_callback` made."""
    return isinstance(answer, Call) and isinstance(answer.target, Argument)


def returns_nothing(answer: Expression) -> bool:
    """Whether the answer runs a callback that has no result."""
    return isinstance(answer, Call) and runs_callback(answer) and answer.name in _VOID_METHODS


def _takes(parameter: Variable, callback: Callback) -> bool:
    if callback.type.arguments and callback.type.is_exact:
        return parameter.type == callback.type
    return parameter.erased == callback.type.name
