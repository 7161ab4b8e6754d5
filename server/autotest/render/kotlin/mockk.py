"""Writes stubs and verifications with MockK.

The search has run with Mockito. A relaxed mock of MockK answers alike with nothing, zero and false, but with another
mock in place of null or an empty container. So the tests stub those calls too.
"""

from collections.abc import Mapping, Sequence

from autotest.jvm import kotlin
from autotest.model import expressions as tree
from autotest.model.expressions import Expression, walk
from autotest.model.java_types import BOXES, PRIMITIVES
from autotest.render.kotlin.body import KotlinBody
from autotest.render.kotlin.members import Place
from autotest.render.kotlin.mocking import (
    KotlinMocking,
    matcher_type,
    member_use,
    parameter_place,
    receiver,
    result_place,
)
from autotest.render.kotlin.syntax import block
from autotest.search.assertions.scenario import Matcher, MatcherKind, Scenario, Stub, Verification
from autotest.search.mocks.mock_call import MockCall

MOCKK = "io.mockk"

# What Mockito answers by default, by the class of the result. For any other it is null.
_EMPTY: dict[str, Expression] = {
    **dict.fromkeys(("java.util.List", "java.util.Collection", "java.lang.Iterable"), tree.New("java.util.ArrayList")),
    "java.util.Set": tree.New("java.util.LinkedHashSet"),
    "java.util.Map": tree.New("java.util.LinkedHashMap"),
    **{name: tree.Static(name, "empty") for name in ("java.util.Optional", "java.util.stream.Stream")},
    "java.time.Duration": tree.Constant("java.time.Duration", "ZERO"),
}
_LATER = {"returns": "andThen", "throws": "andThenThrows", "answers": "andThenAnswer"}


class MockK(KotlinMocking):
    """Its mocks are relaxed, so a call that no test has seen fails none by itself."""

    def answering_true(self, body: KotlinBody, spy: str, method: str) -> str:
        return block(body.imports.member(MOCKK, "every"), [f"{spy}.{method}(any())"]) + " returns true"

    def _stubs_of(self, body: KotlinBody, scenario: Scenario) -> Sequence[Stub]:
        return [*(stub for stub in scenario.unstubbed if _is_answered_otherwise(body, stub.call)), *scenario.stubs]

    def _stub(self, body: KotlinBody, stub: Stub) -> str:
        call = stub.call
        answers = [_answer(body, call, each) for each in stub.answers]
        every = body.imports.member(MOCKK, "coEvery" if kotlin.is_suspending(call.method) else "every")
        statement = block(every, [_invocation(body, call, stub.matchers, {})])
        for number, (verb, value) in enumerate(answers):
            head = f"{statement} {_LATER[verb] if number else verb}"
            statement = block(head, [value]) if verb == "answers" else body.syntax.wrapped(head, f" {value}")
        return statement

    def _verification(self, body: KotlinBody, verification: Verification, captors: Mapping[int, str]) -> str:
        call = verification.call
        verify = body.imports.member(MOCKK, "coVerify" if kotlin.is_suspending(call.method) else "verify")
        invocation = _invocation(body, call, verification.matchers, captors)
        return block(f"{verify}(exactly = {verification.times})", [invocation])

    def _new_captor(self, body: KotlinBody, type_name: str, times: int) -> str:
        return f"{body.imports.member(MOCKK, 'slot')}<{type_name}>()" if times == 1 else f"mutableListOf<{type_name}>()"

    def _captured(self, body: KotlinBody, captor: str, times: int) -> str:
        return f"{captor}.captured" if times == 1 else f"{captor}.last()"


def _is_answered_otherwise(body: KotlinBody, call: MockCall) -> bool:
    """Whether MockK's own answer to an unstubbed call could change the test. Its static mocks run the real method."""
    if call.is_static or call.is_on_spy:
        return call.is_static
    if call.is_void or call.returns.name in (*BOXES, *PRIMITIVES):
        return False
    # A library may forbid null for a whole package, and then a stub cannot give it.
    marks = result_place(body, call).marks
    is_own_java = body.file.members.catalog.owns(call.method.owner) and not marks.has(kotlin.NEVER_NULL)
    return is_own_java or marks.has(kotlin.NULLABLE, "Nullable") or _default(call) is not None


def _answer(body: KotlinBody, call: MockCall, answer: Expression) -> tuple[str, str]:
    place = result_place(body, call)
    answer = _default(call) if answer == tree.Unstubbed() else answer
    if isinstance(answer, tree.Throw):
        return "throws", body.expression(answer.exception)
    if any(isinstance(node, tree.Argument) for node in walk(answer)):
        return "answers", body.value(answer, Place(is_typed=not call.is_void))
    if call.is_void:
        return "returns", "Unit"
    return "returns", body.value(answer, place)


def _default(call: MockCall) -> Expression:
    primitive = PRIMITIVES.get(call.returns.name, call.returns.name)
    if primitive in BOXES:
        return tree.Literal(primitive, {"boolean": "false", "char": "\0"}.get(primitive, "0"))
    declared = [parameter.type for parameter in call.method.parameters]
    if call.method.returns.is_variable and call.method.returns in declared:
        return tree.Argument(declared.index(call.method.returns))  # a relaxed mock's answer would have the wrong class
    return _EMPTY.get(call.returns.name)


def _invocation(body: KotlinBody, call: MockCall, matchers: Sequence[Matcher], captors: Mapping[int, str]) -> str:
    arguments = [
        f"capture({captors[index]})" if index in captors else _matcher(body, call, index, matcher)
        for index, matcher in enumerate(matchers)
    ]
    return receiver(body, call) + member_use(body, call, arguments)


def _matcher(body: KotlinBody, call: MockCall, index: int, matcher: Matcher) -> str:
    place = parameter_place(body, call, index, matcher)
    if matcher.kind is MatcherKind.EXACT:
        return body.value(matcher.value, place)
    if matcher.kind is MatcherKind.PREFIX:
        return f"match<String> {{ it.startsWith({body.expression(matcher.value)}) }}"
    return f"any{matcher_type(body, call, index, place)}()"
