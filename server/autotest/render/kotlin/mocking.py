"""What stubs and verifications in Kotlin have in common, whichever library they are for."""

import abc
from collections.abc import Mapping, Sequence

from autotest.kotlin.names import escaped
from autotest.model.java_types import ARRAY, OBJECT, JavaType, parse_type
from autotest.render.junit.method_body import MethodBody
from autotest.render.junit.mockito import Mocking, add_assertions, captor_name, mock_variable, spy_comment
from autotest.render.kotlin.body import KotlinBody
from autotest.render.kotlin.members import Place
from autotest.render.kotlin.syntax import call as written_call
from autotest.search.assertions.scenario import Matcher, MatcherKind, Scenario, Stub, Verification
from autotest.search.mocks.mock_call import MockCall


class KotlinMocking(Mocking, abc.ABC):
    """Lays out the statements, and leaves their words to a subclass."""

    def add_stubs(self, body: MethodBody, scenario: Scenario) -> None:
        assert isinstance(body, KotlinBody)
        for stub in self._stubs_of(body, scenario):
            self.add_stub(body, stub)

    def add_stub(self, body: MethodBody, stub: Stub) -> None:
        assert isinstance(body, KotlinBody)
        statement = self._stub(body, stub)
        body.lines += [spy_comment(stub.call), statement] if stub.call.is_on_spy else [statement]

    def add_verification(self, body: MethodBody, verification: Verification) -> None:
        assert isinstance(body, KotlinBody)
        captured = {
            index: matcher.captured_type
            for index, matcher in enumerate(verification.matchers)
            if matcher.kind is MatcherKind.CAPTOR and matcher.captured_type
        }
        captors = {index: self._declare_captor(body, verification, each) for index, each in captured.items()}
        statement = self._verification(body, verification, captors)
        body.lines.append(statement)
        for index, captor in captors.items():
            value = self._captured(body, captor, verification.times)
            add_assertions(body, value, captured[index], verification.matchers[index].checks)

    @abc.abstractmethod
    def answering_true(self, body: KotlinBody, spy: str, method: str) -> str:
        """The statement that stubs a spy's method with one parameter."""

    def _stubs_of(self, body: KotlinBody, scenario: Scenario) -> Sequence[Stub]:
        return scenario.stubs

    @abc.abstractmethod
    def _stub(self, body: KotlinBody, stub: Stub) -> str: ...

    @abc.abstractmethod
    def _verification(self, body: KotlinBody, verification: Verification, captors: Mapping[int, str]) -> str: ...

    @abc.abstractmethod
    def _new_captor(self, body: KotlinBody, type_name: str, times: int) -> str: ...

    @abc.abstractmethod
    def _captured(self, body: KotlinBody, captor: str, times: int) -> str:
        """The source of the last argument that the captor got."""

    def _declare_captor(self, body: KotlinBody, verification: Verification, captured: JavaType) -> str:
        variable = body.new_variable(captor_name(verification.call, captured))
        type_name = body.imports.type(captured)
        creation = self._new_captor(body, type_name, verification.times)
        if body.shared.captors.get(variable) == captured and creation == self._new_captor(body, type_name, 1):
            body.file.fields[variable] = f"private val {variable} = {creation}"
        else:
            body.lines.append(f"val {variable} = {creation}")
        return variable


def receiver(body: KotlinBody, call: MockCall) -> str:
    """The mock, or the class whose static method is mocked."""
    return body.imports.name(call.mock_type.name) if call.is_static else escaped(mock_variable(body, call))


def member_use(body: KotlinBody, call: MockCall, arguments: Sequence[str]) -> str:
    """What follows the receiver: a call, or the use of a property."""
    method = call.method
    if found := body.file.members.accessed_by(call.mock_type, method.name, len(method.parameters)):
        return f".{escaped(found.name)}" + "".join(f" = {argument}" for argument in arguments)
    mentioned = {part.name for parameter in method.parameters for part in parameter.type.parts()}
    types = ""
    if method.variables.keys() - mentioned:  # no argument tells them, and the result goes nowhere
        is_result = {name: method.returns.name == name for name in method.variables}
        bounds = (call.returns if is_result[name] else bound.concrete() for name, bound in method.variables.items())
        types = f"<{', '.join(map(body.imports.type, bounds))}>"
    return written_call(f".{escaped(call.name)}{types}", arguments)


def parameter_place(body: KotlinBody, call: MockCall, index: int, matcher: Matcher) -> Place:
    parameters = call.method.parameters
    parameter = parameters[min(index, len(parameters) - 1)]
    if parameter.type.name == ARRAY and not matcher.parameter_type.endswith(ARRAY):
        return Place.of(parse_type(matcher.parameter_type))  # one of several
    info = body.file.members.catalog.find(call.mock_type.name)
    declared = parameter.type.substituted(call.method.variables).substituted(
        info.bindings(call.mock_type) if info else {}
    )
    return Place.of(declared, parameter.annotations)


def matcher_type(body: KotlinBody, call: MockCall, index: int, place: Place) -> str:
    """The type argument of a matcher, where the compiler needs it to choose an overload or cannot infer it."""
    declared = call.method.parameters[min(index, len(call.method.parameters) - 1)].type
    is_open = any(call.method.variables.get(part.name) == OBJECT for part in declared.parts())
    if not (call.is_overloaded or is_open):
        return ""
    return f"<{body.imports.name(place.value_class) if place.value_class else body.imports.type(place.type)}>"


def result_place(body: KotlinBody, call: MockCall) -> Place:
    found = body.file.members.accessed_by(call.mock_type, call.method.name, len(call.method.parameters))
    return Place.of(call.returns, found.place.marks if found else call.method.annotations)
