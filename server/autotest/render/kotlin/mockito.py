"""Writes stubs and verifications with Mockito: in mockito-kotlin's words where the project has it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from autotest.jvm import kotlin
from autotest.model import expressions as tree
from autotest.model.expressions import Expression, walk
from autotest.model.java_types import BOXES, PRIMITIVES, capitalized
from autotest.render.junit.method_body import MOCKITO
from autotest.render.junit.mockito import MATCHERS, allows_when_style, times_argument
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
from autotest.render.kotlin.syntax import call as written_call
from autotest.search.assertions.scenario import Matcher, MatcherKind, Stub, Verification
from autotest.search.mocks.mock_call import MockCall


class _Words(NamedTuple):
    """A way to stub that needs no `when`, which is a keyword."""

    owner: str  # of the functions
    given: str
    then: str  # starts the name of an answer after the call
    do: str  # and of one before it


_MOCKITO_KOTLIN = _Words("org.mockito.kotlin", "whenever", "then", "do")
_BDD = _Words("org.mockito.BDDMockito", "given", "will", "will")


class KotlinMockito(KotlinMocking):
    """Mockito sees compiled code, so it answers with the bare value in place of a value class."""

    def answering_true(self, body: KotlinBody, spy: str, method: str) -> str:
        words = _words(body)
        answer = body.imports.member(words.owner, f"{words.do}Return")
        return f"{answer}(true).{_given_mock(body)}({spy}).{method}({_any(body)}())"

    def _stub(self, body: KotlinBody, stub: Stub) -> str:
        call, words, syntax = stub.call, _words(body), body.syntax
        place = result_place(body, call)
        is_after_call = call.is_static or (allows_when_style(stub) and not place.value_class)
        place = place if is_after_call and not call.is_static else Place()
        answers = [_answer(body, call, each, place) for each in stub.answers]
        mock, use = receiver(body, call), member_use(body, call, _arguments(body, call, stub.matchers, {}))
        if call.is_static:
            return syntax.wrapped(block(f"{call.mock}.`when`<Any?>", [mock + use]), _chain("then", answers))
        if is_after_call:
            given = written_call(body.imports.member(words.owner, words.given), [mock + use])
            return _awaited(body, call, syntax.wrapped(given, _chain(words.then, answers)))
        body.imports.member(words.owner, words.do + answers[0][0])
        first = _chain(words.do, answers).removeprefix(".")
        return _awaited(body, call, syntax.wrapped(first, f".{_given_mock(body)}({mock}){use}"))

    def _verification(self, body: KotlinBody, verification: Verification, captors: Mapping[int, str]) -> str:
        call = verification.call
        times = times_argument(body, verification.times)
        mock, use = receiver(body, call), member_use(body, call, _arguments(body, call, verification.matchers, captors))
        if call.is_static:
            return f"{call.mock}.verify({{ {mock}{use} }}{times})"
        verify = body.imports.member(MOCKITO, "verify")
        return _awaited(body, call, body.syntax.wrapped(f"{verify}({mock}{times})", use))

    def _new_captor(self, body: KotlinBody, type_name: str, times: int) -> str:
        return f"{body.mockito_function('argumentCaptor')}<{type_name}>()"

    def _captured(self, body: KotlinBody, captor: str, times: int) -> str:
        return f"{captor}.lastValue" if body.file.has_mockito_kotlin else f"{captor}.value"


def _words(body: KotlinBody) -> _Words:
    return _MOCKITO_KOTLIN if body.file.has_mockito_kotlin else _BDD


def _given_mock(body: KotlinBody) -> str:
    """The word between an answer and its mock. mockito-kotlin's is an extension, which must be imported."""
    return body.mockito_function("whenever") if body.file.has_mockito_kotlin else _BDD.given


def _any(body: KotlinBody) -> str:
    return body.mockito_function("anyOrNull" if body.file.has_mockito_kotlin else "any")


def _awaited(body: KotlinBody, call: MockCall, statement: str) -> str:
    if not kotlin.is_suspending(call.method):
        return statement
    return block(body.imports.member("kotlinx.coroutines", "runBlocking"), [statement])


def _answer(body: KotlinBody, call: MockCall, answer: Expression, place: Place) -> tuple[str, str]:
    """The end of the function's name, and what follows it."""
    if isinstance(answer, tree.Throw):
        return "Throw", written_call("", [body.expression(answer.exception)])
    if any(isinstance(node, tree.Argument) for node in walk(answer)):
        return "Answer", block("", [body.expression(answer)])
    if call.is_void:
        return "Answer", block("", [])
    if answer == tree.Unstubbed():
        return "Answer", block("", [f"{body.imports.member(MOCKITO, 'RETURNS_DEFAULTS')}.answer(it)"])
    if isinstance(answer, tree.ChainedMock):
        place = result_place(body, call)
    return "Return", written_call("", [body.value(answer, place)])


def _chain(prefix: str, answers: Sequence[tuple[str, str]]) -> str:
    return "".join(f".{prefix}{verb}{rest}" for verb, rest in answers)


def _arguments(body: KotlinBody, call: MockCall, matchers: Sequence[Matcher], captors: Mapping[int, str]) -> list[str]:
    """Mockito takes either plain values for all arguments or matchers for all."""
    places = [parameter_place(body, call, index, matcher) for index, matcher in enumerate(matchers)]
    if all(matcher.kind is MatcherKind.EXACT for matcher in matchers):
        return [body.value(matcher.value, place) for matcher, place in zip(matchers, places, strict=True)]
    written = []
    for index, (matcher, place) in enumerate(zip(matchers, places, strict=True)):
        bare = Place.of(place.type) if place.value_class else place
        text = _capture(body, captors[index]) if index in captors else _matcher(body, call, index, matcher, bare)
        written.append(f"{body.imports.name(place.value_class)}({text})" if place.value_class else text)
    return written


def _capture(body: KotlinBody, captor: str) -> str:
    return f"{captor}.capture()" if body.file.has_mockito_kotlin else f"{body.use_helper('capture')}({captor})"


def _matcher(body: KotlinBody, call: MockCall, index: int, matcher: Matcher, place: Place) -> str:
    if matcher.kind is MatcherKind.EXACT and matcher.value is None:
        return f"{body.imports.member(MATCHERS, 'isNull')}()"
    if matcher.kind is MatcherKind.EXACT:
        return written_call(body.mockito_function("eq"), [body.value(matcher.value, place)])
    if matcher.kind is MatcherKind.PREFIX:
        return f"{body.imports.member(MATCHERS, 'startsWith')}({body.expression(matcher.value)})"
    primitive = PRIMITIVES.get(matcher.parameter_type, matcher.parameter_type)
    if primitive in BOXES and not matcher.may_be_null:
        return f"{body.imports.member(MATCHERS, f'any{capitalized(primitive)}')}()"
    return f"{_any(body)}{matcher_type(body, call, index, place)}()"
