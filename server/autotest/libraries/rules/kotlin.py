"""Kotlin's own library, and its `Flow`."""

from autotest.libraries.rule import Callback, Container, Content, Library
from autotest.libraries.rules.jdk import ANY_TYPE
from autotest.model.expressions import Constant, Expression, New, Static
from autotest.model.java_types import JavaType

_FLOW = "kotlinx.coroutines.flow.Flow"


def _flow(many: Content) -> Expression:
    return Static(f"{_FLOW}Kt", "asFlow", (many.expression,)) if many.size else Static(f"{_FLOW}Kt", "emptyFlow")


RULE = Library(
    containers={_FLOW: Container(_flow, holds_many=True)},
    values={"kotlin.Unit": Constant("kotlin.Unit", "INSTANCE"), "kotlin.text.Regex": New("kotlin.text.Regex", (".*",))},
    request_streams=("Flow",),
    callbacks=(Callback(JavaType("kotlin.jvm.functions.Function0", (ANY_TYPE,)), "invoke"),),
)
