"""Writes stubs and verifications as Mockito and AssertJ statements."""

from typing import NamedTuple

from autotest.jvm import kotlin
from autotest.model import expressions as tree
from autotest.model.expressions import Expression, integer, walk
from autotest.model.java_types import BOXES, OBJECT, JavaType, capitalized
from autotest.render.junit.java_text import wrapped
from autotest.render.junit.method_body import INVOCATION, MOCKITO, MethodBody, is_null
from autotest.search.assertions.scenario import (
    ArgumentCheck,
    ArgumentCheckKind,
    Matcher,
    MatcherKind,
    Scenario,
    Stub,
    Verification,
)
from autotest.search.mocks.callbacks import returns_nothing
from autotest.search.mocks.mock_call import MockCall
from autotest.search.words import last_word

ASSERTJ = "org.assertj.core.api.Assertions"

MATCHERS = "org.mockito.ArgumentMatchers"
_LONGEST_NOUN = 30  # characters of a class in the name of its captor
_PARTICIPLES = {"save": "saved", "insert": "inserted", "update": "updated", "delete": "deleted", "send": "sent"}


class _Answer(NamedTuple):
    """One answer in both of Mockito's styles."""

    do_method: str  # as in `doReturn(x).when(mock).call()`
    argument: str
    then_call: str  # as in `when(mock.call()).thenReturn(x)`

    @staticmethod
    def of(verb: str, argument: str) -> "_Answer":
        return _Answer(f"do{verb}", argument, f".then{verb}({argument})")


_DO_NOTHING = _Answer("doNothing", "", f".thenAnswer({INVOCATION} -> null)")


class Mocking:
    """How tests in Java speak to their mocks. `render/kotlin` has other ways."""

    def add_stubs(self, body: MethodBody, scenario: Scenario) -> None:
        for stub in scenario.stubs:
            self.add_stub(body, stub)

    def add_stub(self, body: MethodBody, stub: Stub) -> None:
        """Adds the statement that stubs a call, after any that build its answers."""
        call = stub.call
        answers = [_answer(body, call, answer) for answer in stub.answers]
        mock = mock_variable(body, call)
        arguments = _arguments(body, call, stub.matchers, captors={})
        then_calls = "".join(answer.then_call for answer in answers) + ";"
        if call.is_on_spy:
            body.lines.append(spy_comment(call))
        if call.is_static:
            statement = wrapped(f"{mock}.when(() -> {_static_call(body, call, arguments)})", then_calls)
        elif allows_when_style(stub):
            when = body.imports.member(MOCKITO, "when")
            statement = wrapped(f"{when}({mock}.{call.method.name}({arguments}))", then_calls)
        else:
            body.imports.member(MOCKITO, answers[0].do_method)
            do_calls = ".".join(f"{answer.do_method}({answer.argument})" for answer in answers)
            statement = wrapped(do_calls, f".when({mock}).{call.method.name}({arguments});")
        body.lines.append(statement)

    def add_verification(self, body: MethodBody, verification: Verification) -> None:
        """Adds the statements that verify a call, capture its arguments and check them."""
        call = verification.call
        captors = {}  # the variable of each, by the argument's index
        for index, matcher in enumerate(verification.matchers):
            if matcher.kind is MatcherKind.CAPTOR and matcher.captured_type:
                captors[index] = _declare_captor(body, call, matcher.captured_type)

        times = times_argument(body, verification.times)
        mock = mock_variable(body, call)
        arguments = _arguments(body, call, verification.matchers, captors)
        if call.is_static:
            body.lines.append(f"{mock}.verify(() -> {_static_call(body, call, arguments)}{times});")
        else:
            verify = body.imports.member(MOCKITO, "verify")
            body.lines.append(wrapped(f"{verify}({mock}{times})", f".{call.method.name}({arguments});"))

        for index, captor in captors.items():
            matcher = verification.matchers[index]
            add_assertions(body, f"{captor}.getValue()", matcher.captured_type or OBJECT, matcher.checks)


JAVA_MOCKITO = Mocking()


def add_assertions(body: MethodBody, value: str, java_type: JavaType, checks: tuple[ArgumentCheck, ...]) -> None:
    """Adds a statement for each check of the object that `value` is the source of."""
    for check in checks:
        subject = f"{body.imports.member(ASSERTJ, 'assertThat')}({body.read(value, java_type, check.getters)})"
        if check.within:
            subject += f".flatExtracting({body.expression(check.within)})"
        body.lines.append(body.syntax.wrapped(subject, f".{_assertion(body, check)}{body.syntax.end}"))


def spy_comment(call: MockCall) -> str:
    return f"// No generated request gets through the real {call.name}."


def _answer(body: MethodBody, call: MockCall, answer: Expression) -> _Answer:
    is_void = call.method.returns.name == "void"
    if isinstance(answer, tree.Throw):
        return _Answer.of("Throw", body.expression(answer.exception))
    if answer == tree.Unstubbed() and not is_void:
        return _Answer.of("Answer", body.imports.member(MOCKITO, "RETURNS_DEFAULTS"))
    if returns_nothing(answer):
        return _Answer.of("Answer", f"{INVOCATION} -> {{\n    {body.expression(answer)};\n    return null;\n}}")
    if any(isinstance(node, tree.Argument) for node in walk(answer)):
        return _Answer.of("Answer", f"{INVOCATION} -> {body.expression(answer)}")
    if is_void:
        return _DO_NOTHING
    return _Answer.of("Return", body.expression(answer))


def allows_when_style(stub: Stub) -> bool:
    """Whether `when(...).thenReturn(...)` compiles and is harmless. Otherwise `doReturn` takes its place."""
    call = stub.call
    returns = call.method.returns
    if returns.name == "void" or call.is_on_spy:  # `when` would run a spy's real method
        return False
    if all(is_computed(answer) for answer in stub.answers):  # `thenAnswer` and `thenThrow` fit any type
        return True
    has_inferred_argument = bool(returns.arguments) and any(
        part.name in call.method.variables for part in returns.parts()
    )
    has_wildcard = any(part.name == "?" for part in returns.parts())
    return not (call.is_chained or has_inferred_argument or has_wildcard)


def is_computed(answer: Expression) -> bool:
    return any(isinstance(node, tree.Argument | tree.Throw) for node in walk(answer))


def mock_variable(body: MethodBody, call: MockCall) -> str:
    return body.chained_mock(call.mock, call.mock_type) if call.is_chained else call.mock


def _static_call(body: MethodBody, call: MockCall, arguments: str) -> str:
    return f"{body.imports.name(call.mock_type.name)}.{call.method.name}({arguments})"


def times_argument(body: MethodBody, times: int) -> str:
    if times == 1:
        return ""
    if times == 0:
        return f", {body.imports.member(MOCKITO, 'never')}()"
    return f", {body.imports.member(MOCKITO, 'times')}({times})"


def _arguments(body: MethodBody, call: MockCall, matchers: tuple[Matcher, ...], captors: dict[int, str]) -> str:
    """Mockito ignores the last parameter of a suspending function, and would not take a matcher for it."""
    listed = _matched_arguments(body, call, matchers, captors)
    return ", ".join(filter(None, (listed, "null"))) if kotlin.is_suspending(call.method) else listed


def _matched_arguments(body: MethodBody, call: MockCall, matchers: tuple[Matcher, ...], captors: dict[int, str]) -> str:
    """Mockito takes either plain values for all arguments or matchers for all."""
    if all(matcher.kind is MatcherKind.EXACT for matcher in matchers):
        return body.arguments(tuple(matcher.value for matcher in matchers))
    return ", ".join(
        f"{captors[index]}.capture()" if index in captors else _matcher(body, call, matcher)
        for index, matcher in enumerate(matchers)
    )


def _matcher(body: MethodBody, call: MockCall, matcher: Matcher) -> str:
    def written(name: str, argument: str = "") -> str:
        return f"{body.imports.member(MATCHERS, name)}({argument})"

    if matcher.kind is MatcherKind.EXACT:
        return written("isNull") if matcher.value is None else written("eq", body.expression(matcher.value))
    if matcher.kind is MatcherKind.PREFIX:
        return written("startsWith", body.expression(matcher.value))
    if matcher.parameter_type in BOXES:
        return written("any" + capitalized(matcher.parameter_type))
    if not call.is_overloaded:
        return written("any")
    # The class picks the overload, but `any(Type.class)` does not match null.
    return written("nullable" if matcher.may_be_null else "any", f"{body.imports.name(matcher.parameter_type)}.class")


def captor_name(call: MockCall, captured: JavaType) -> str:
    """As `savedOrder` is for what was passed to `save`."""
    participle = next((done for verb, done in _PARTICIPLES.items() if call.method.name.startswith(verb)), "passed")
    is_long = len(captured.simple_name) > _LONGEST_NOUN
    return participle + (capitalized(last_word(captured.simple_name)) if is_long else captured.simple_name)


def _declare_captor(body: MethodBody, call: MockCall, captured: JavaType) -> str:
    """Adds the declaration, to the class if its tests share the captor, and returns the variable."""
    variable = body.new_variable(captor_name(call, captured))
    captor = body.imports.name("org.mockito.ArgumentCaptor")
    raw_type = body.imports.name(captured.name)
    declaration = f"{captor}<{body.imports.type(captured)}> {variable} ="
    value = f" {captor}.forClass({raw_type}.class);"
    if body.shared.captors.get(variable) == captured:
        body.file.fields[variable] = wrapped(f"private final {declaration}", value)
    else:
        body.lines.append(wrapped(declaration, value))
    return variable


def _assertion(body: MethodBody, check: ArgumentCheck) -> str:
    """The call that follows `assertThat(...)`."""
    expected = body.expression(check.expected)
    match check.kind:
        case ArgumentCheckKind.ITEM_PROPERTY:
            return f"extracting({body.expression(check.name)}).containsExactly({expected})"
        case ArgumentCheckKind.MAP_ENTRY:
            return f"containsEntry({body.expression(check.name)}, {expected})"
        case ArgumentCheckKind.NOT_NULL:
            return "isNotNull()"
        case ArgumentCheckKind.NOT_EQUALS:
            return f"isNotEqualTo({expected})"
        case ArgumentCheckKind.READS:
            return f"hasToString({expected})"
        case ArgumentCheckKind.SIZE:
            return "isEmpty()" if check.expected == integer(0) else f"hasSize({expected})"
    if is_null(check.expected):
        return "isNull()"
    match check.expected:
        case tree.Literal(primitive="boolean", text="true"):
            return "isTrue()"
        case tree.Literal(primitive="boolean", text="false"):
            return "isFalse()"
        case tree.New(owner="java.math.BigDecimal"):  # its `equals` tells 1.0 from 1.00
            return f"isEqualByComparingTo({body.arguments(check.expected.arguments)})"
    return f"isEqualTo({expected})"
