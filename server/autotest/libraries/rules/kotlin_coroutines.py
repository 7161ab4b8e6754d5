"""Kotlin's `Flow`."""

from autotest.libraries.rule import Container, Content, Library
from autotest.model.expressions import Expression, Static

_FLOW = "kotlinx.coroutines.flow.Flow"


def _flow(many: Content) -> Expression:
    return Static(f"{_FLOW}Kt", "asFlow", (many.expression,)) if many.size else Static(f"{_FLOW}Kt", "emptyFlow")


RULE = Library(containers={_FLOW: Container(_flow, holds_many=True)})
