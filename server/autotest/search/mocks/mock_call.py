"""Works out which method of which mock the worker asks about, and what type it must return."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from autotest.jvm import kotlin
from autotest.jvm.catalog import Catalog
from autotest.jvm.classes import ClassInfo, Code, Instruction, InstructionKind, Method
from autotest.jvm.protocol import CallKey, MockQuestion, Variant
from autotest.jvm.thrown import Frame
from autotest.model.java_types import ARRAY, OBJECT, JavaType, package_of, parse_type
from autotest.search import name_guesses
from autotest.search.core.context import SearchContext

_CAST_DISTANCE = 6  # in instructions after a call, within which a cast is taken to be of its result


@dataclass(frozen=True, slots=True)
class MockCall:
    """A method of one mock, as the endpoint's code calls it."""

    key: CallKey
    mock: str  # the name of its field or variable in a test
    mock_type: JavaType
    method: Method
    is_static: bool
    is_chained: bool  # another mock returned this one
    returns: JavaType  # with its type variables resolved
    is_from_filter: bool  # first made by a filter that looks for a token, where the test signs in without one
    is_overloaded: bool
    has_own_code: bool  # the project implements it
    is_on_spy: bool  # the real method runs, unless the case stubs it
    is_hidden: bool = False  # from the test's package, which can then neither stub nor verify it

    @property
    def name(self) -> str:
        """The method's name in the source."""
        return kotlin.source_name(self.method.name)

    @property
    def is_void(self) -> bool:
        return self.method.returns.name == "void"

    @property
    def is_write(self) -> bool:
        """Whether it is called for its effect, so that a test should verify it."""
        is_factory = self.name.startswith("create") and not self.method.parameters
        return self.is_void or (name_guesses.is_write(self.name) and not is_factory)

    @property
    def is_look_up(self) -> bool:
        """Whether it fetches something that is stored."""
        return name_guesses.is_look_up(self.name)

    @property
    def reads_a_table(self) -> bool:
        """A user's authorities are no table: the application makes that list, as a rule with a role in it."""
        return self.is_look_up and self.name != "getAuthorities"

    @property
    def is_by_own_ids(self) -> bool:
        """Whether it lists rows by their own ids, and not by a parent's."""
        return self.name == "findAllById"

    @property
    def is_count(self) -> bool:
        return name_guesses.counts_rows(self.name)

    @property
    def is_declared_nullable(self) -> bool:
        return self.method.annotations.has(kotlin.NULLABLE)

    @property
    def may_find_nothing(self) -> bool:
        """Whether the real method may return null. One with code of its own may well throw instead."""
        if self.method.annotations.has(kotlin.NULLABLE, kotlin.NEVER_NULL):
            return self.is_declared_nullable
        return self.is_look_up and not self.has_own_code and not name_guesses.never_returns_null(self.name)


def read_mock_call(context: SearchContext, question: MockQuestion) -> MockCall:
    """Describes the call that the worker asks about."""
    catalog = context.catalog
    key = question.key
    declared_type = context.spies.get(key.mock) or context.mocks.get(key.mock)
    mock_type = declared_type or context.fixtures.chained[key.mock]
    info = catalog.find(mock_type.name)
    assert info is not None
    method = next(method for method in info.methods if method.signature == key.signature)

    returns = _return_type(info, mock_type, method, key)
    if returns == OBJECT:
        returns = _type_cast_by_caller(catalog, question.frames, method.name) or OBJECT
    return MockCall(
        key=key,
        mock=key.mock,
        mock_type=mock_type,
        method=method,
        is_static=any(mock.field == key.mock for mock in context.plan.static_mocks),
        is_chained=declared_type is None,
        returns=returns,
        is_from_filter=_is_in_sign_in_filter(context, question.frames),
        is_overloaded=_is_overloaded(info, method),
        has_own_code=bool(real_code(catalog, mock_type, method)),
        is_on_spy=key.mock in context.spies,
        is_hidden=not method.is_public and package_of(method.owner) != context.package,
    )


def real_code(catalog: Catalog, mock_type: JavaType, method: Method) -> list[Code]:
    """The project's implementations of the mocked method and of its overloads."""
    owners = (method.owner, *catalog.subtypes(mock_type.name))
    return [code for owner in owners for code in catalog.code(owner) if code.name == method.name and code.instructions]


def _return_type(info: ClassInfo, mock_type: JavaType, method: Method, key: CallKey) -> JavaType:
    class_bindings = {name: bound.concrete() for name, bound in info.variables.items()}
    for name, argument in info.bindings(mock_type).items():
        if argument.concrete() != OBJECT:  # else the variable's own bound says more
            class_bindings[name] = argument

    method_bindings = {name: bound.substituted(class_bindings) for name, bound in method.variables.items()}
    if key.variant is Variant.CLASS:  # as in `<T> T get(String key, Class<T> type)`
        for parameter in method.parameters:
            if parameter.erased == "java.lang.Class" and parameter.type.arguments:
                variable = next(part.name for part in parameter.type.arguments[0].parts() if part.name != "?")
                method_bindings[variable] = parse_type(key.detail)
    return method.returns.substituted(method_bindings).substituted(class_bindings).concrete()


def _type_cast_by_caller(catalog: Catalog, frames: Sequence[Frame], called: str) -> JavaType | None:
    """An untyped answer, as from a cache, is whatever the code that asked for it casts it to."""
    for frame in frames:
        code = catalog.code_at(frame)
        if code is None:
            continue
        passes_it_on = code.descriptor.endswith(")Ljava/lang/Object;")
        distance = 1 if passes_it_on else _CAST_DISTANCE
        for instruction in _instructions_after(code, frame.line, called)[:distance]:
            if instruction.kind is InstructionKind.CAST:
                return parse_type(instruction.owner)
        if not passes_it_on:
            return None
        called = code.name
    return None


def _instructions_after(code: Code, line: int, called: str) -> list[Instruction]:
    from_line = [instruction for instruction in code.instructions if instruction.line >= line]
    for index, instruction in enumerate(from_line):
        if instruction.name == called:
            return from_line[index + 1 :]
    return []


def _is_in_sign_in_filter(context: SearchContext, frames: Sequence[Frame]) -> bool:
    """A filter is also on the stack while the handler runs, but then it is calling the rest of the chain."""
    for called, caller in itertools.pairwise(frames):
        if caller.class_name in context.sign_in_filters:
            return called.method != "doFilter"
    return False


def _is_overloaded(info: ClassInfo, method: Method) -> bool:
    """Whether a call with untyped matchers could mean another method of the same name."""
    parameter_lists = set()
    for other in info.methods_named(method.name):
        may_take_varargs = bool(other.parameters) and other.parameters[-1].erased.endswith(ARRAY)
        if _written_arity(other) == _written_arity(method) or may_take_varargs:
            parameter_lists.add(tuple(parameter.type for parameter in other.parameters))
    return len(parameter_lists) > 1


def _written_arity(method: Method) -> int:
    return len(method.parameters) - kotlin.is_suspending(method)
