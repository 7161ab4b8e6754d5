"""A mock that is handed work to run in a transaction, under a lock or the like must run it: the rules are in there."""

import re

from autotest.jvm.classes import Method
from autotest.model.expressions import Argument, Call, Expression, New
from autotest.model.java_types import JavaType

_TRANSACTIONS = "org.springframework.transaction"
_STATUS = (New(f"{_TRANSACTIONS}.support.SimpleTransactionStatus"),)
_ANY = (JavaType("?"),)
_FOR_LATER = re.compile(
    r".*(Executor|Scheduler|Async).*\.\w+|.*\.(.*[aA]sync.*|(submit|schedule|add|set|on|register)\w*)"
)
# By the parameter's type: its type arguments in the test, the method to call, and what to pass.
_CALLBACKS: dict[str, tuple[tuple[JavaType, ...], str, tuple[Expression, ...]]] = {
    "java.lang.Runnable": ((), "run", ()),
    "java.util.function.Supplier": (_ANY, "get", ()),
    "java.util.concurrent.Callable": (_ANY, "call", ()),
    f"{_TRANSACTIONS}.support.TransactionCallback": (_ANY, "doInTransaction", _STATUS),
}
_VOID_METHODS = ("run", "accept")


def running_callback(mock_type: JavaType, method: Method) -> Call | None:
    """The answer that runs the method's callback, if the real method would do so before it returns."""
    passes_result_on = method.returns.name == "void" or method.returns.name in method.variables
    if not passes_result_on or _FOR_LATER.fullmatch(f"{mock_type.simple_name}.{method.name}"):
        return None
    for index, parameter in enumerate(method.parameters):
        if parameter.erased in _CALLBACKS:
            arguments, name, passed = _CALLBACKS[parameter.erased]
            return Call(Argument(index, JavaType(parameter.erased, arguments)), name, passed)
        status = JavaType(f"{_TRANSACTIONS}.TransactionStatus")
        if parameter.type == JavaType("java.util.function.Consumer", (status,)):
            return Call(Argument(index, parameter.type), "accept", _STATUS)
    return None


def runs_callback(answer: Expression) -> bool:
    return isinstance(answer, Call) and isinstance(answer.target, Argument)


def returns_nothing(answer: Expression) -> bool:
    return isinstance(answer, Call) and runs_callback(answer) and answer.name in _VOID_METHODS
