"""Reads the stubs and verifications in a test class's source."""

from collections.abc import Iterator
from dataclasses import dataclass

from autotest.engine.repair.java_names import arguments_of
from autotest.java.syntax import SyntaxNode, field_text, parts_of, text_of
from autotest.render.merge.editing import enclosing, nodes_in, syntax_of

_STUBBING = ("when", "whenever", "given", "every", "coEvery", "justRun", "coJustRun")
_RETURNING = ("thenReturn", "doReturn", "willReturn", "returns", "andThen")
_VERIFYING = ("verify", "coVerify")


@dataclass(frozen=True, slots=True)
class MockUse:
    """One statement that stubs or verifies a call of a mock."""

    member: str  # the test or helper that holds it
    mock: str
    name: SyntaxNode  # of the mock's method
    call: SyntaxNode
    statement: SyntaxNode
    is_stub: bool

    @property
    def method(self) -> str:
        return text_of(self.name)

    @property
    def arguments(self) -> list[SyntaxNode]:
        return arguments_of(self.call)

    @property
    def answers(self) -> list[SyntaxNode]:
        """What it returns, where that is not computed from the call."""
        calls = nodes_in(self.statement, "method_invocation")
        returning = [call for call in calls if field_text(call, "name") in _RETURNING]
        return [answer for call in returning for answer in arguments_of(call)]


def mock_uses(text: str) -> Iterator[MockUse]:
    """Knows `when(mock.call())`, `doReturn(x).when(mock).call()`, `verify(mock).call()` and `every { mock.call() }`."""
    for node in nodes_in(syntax_of(text), "method_invocation"):
        verb, arguments = field_text(node, "name"), arguments_of(node)
        if block := node.child_by_field_name("lambda"):
            arguments = [each for statement in parts_of(block) for each in parts_of(statement)]
        if verb not in (*_STUBBING, *_VERIFYING) or not arguments:
            continue
        if arguments[0].type == "identifier":
            mock, call = arguments[0], node.parent
        else:
            mock, call = arguments[0].child_by_field_name("object") or node, arguments[0]
        name = call.child_by_field_name("name") if call and call.type == "method_invocation" else None
        statement, member = enclosing(node, "expression_statement"), enclosing(node, "method_declaration")
        if mock.type == "identifier" and call and name and statement and member:
            yield MockUse(field_text(member, "name"), text_of(mock), name, call, statement, is_stub=verb in _STUBBING)
