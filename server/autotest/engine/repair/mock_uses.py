"""Reads the stubs and verifications in a test class's source."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from autotest.engine.repair.java_names import arguments_of
from autotest.java.syntax import field_text, text_of
from autotest.render.merge.editing import enclosing, nodes_in, syntax_of


@dataclass(frozen=True, slots=True)
class MockUse:
    """One statement that stubs or verifies a call of a mock."""

    member: str  # the test or helper that holds it
    mock: str
    name: Node  # of the mock's method
    call: Node
    statement: Node
    is_stub: bool

    @property
    def method(self) -> str:
        return text_of(self.name)

    @property
    def arguments(self) -> list[Node]:
        return arguments_of(self.call)

    @property
    def answers(self) -> list[Node]:
        """What it returns, where that is not computed from the call."""
        calls = nodes_in(self.statement, "method_invocation")
        returning = [call for call in calls if field_text(call, "name") in ("thenReturn", "doReturn")]
        return [answer for call in returning for answer in arguments_of(call)]


def mock_uses(text: str) -> Iterator[MockUse]:
    """Knows `when(mock.call())`, `doReturn(x).when(mock).call()` and `verify(mock).call()`."""
    for node in nodes_in(syntax_of(text), "method_invocation"):
        verb, arguments = field_text(node, "name"), arguments_of(node)
        if verb not in ("when", "verify") or not arguments:
            continue
        if arguments[0].type == "identifier":
            mock, call = arguments[0], node.parent
        else:
            mock, call = arguments[0].child_by_field_name("object") or node, arguments[0]
        name = call.child_by_field_name("name") if call and call.type == "method_invocation" else None
        statement, member = enclosing(node, "expression_statement"), enclosing(node, "method_declaration")
        if mock.type == "identifier" and call and name and statement and member:
            yield MockUse(field_text(member, "name"), text_of(mock), name, call, statement, is_stub=verb == "when")
