"""How a test stubs its mocks, and what it can verify about the calls that they got."""

import dataclasses
from collections.abc import Iterator, Sequence

from autotest.jvm.classes import VARARGS, Variable
from autotest.jvm.protocol import CallKey, Snapshot, Variant
from autotest.model.expressions import Expression, Literal, Unstubbed
from autotest.model.java_types import ARRAY, JavaType
from autotest.search.assertions.argument_checks import ArgumentChecks
from autotest.search.assertions.literals import LiteralWriter, id_getter
from autotest.search.assertions.scenario import (
    ArgumentCheck,
    ArgumentCheckKind,
    Matcher,
    MatcherKind,
    Stub,
    Verification,
)
from autotest.search.core.runner import CaseRunner
from autotest.search.core.trial import Trial
from autotest.search.mocks.mock_call import MockCall
from autotest.search.name_guesses import only_wraps_work

_CAPTURED_CONTAINERS = ("List", "Collection", "Iterable", "Set", "Map")

_Arguments = tuple[Snapshot | None, ...]  # of one call


class MockUse:
    """The stubs and verifications of one case. `replays` are its runs in detail, and all must satisfy them."""

    def __init__(self, runner: CaseRunner, literals: LiteralWriter, replays: Sequence[Trial]) -> None:
        self._runner = runner
        self._literals = literals
        self._replays = replays
        self._trial = replays[0]

    def stubs(self) -> Iterator[Stub]:
        """A stub for each call that got something other than Mockito's default answer."""
        stubs: list[Stub] = []
        for stub in self._stubs_by_key():
            # A test cannot tell saving a new entity from saving it again, except by their order.
            alike = [
                each for each in stubs if each.call.key.is_same_method(stub.call.key) and each.matchers == stub.matchers
            ]
            if alike and Variant.NEW in (alike[0].call.key.variant, stub.call.key.variant):
                earlier = alike[0].answers
                earlier += earlier[-1:] * (self._trial.calls.count(alike[0].call.key) - len(earlier))
                stubs[stubs.index(alike[0])] = dataclasses.replace(alike[0], answers=(*earlier, *stub.answers))
            else:
                stubs.append(stub)
        return iter(stubs)

    def unstubbed(self) -> Iterator[Stub]:
        """The other calls, as stubs that answer as Mockito does by default."""
        for key in dict.fromkeys(self._trial.calls):
            call = self._runner.answers.answer(key).call
            if not call.is_hidden and all(answer == Unstubbed() for answer in self._answers_to(key)):
                yield Stub(call, self._matchers(call, captures=False), (Unstubbed(),))

    def _answers_to(self, key: CallKey) -> Sequence[Expression]:
        return self._runner.answers.sequence(key, self._trial.case)[: self._trial.calls.count(key)]

    def _stubs_by_key(self) -> Iterator[Stub]:
        for key in dict.fromkeys(self._trial.calls):
            answers = self._answers_to(key)
            if any(answer != Unstubbed() for answer in answers):
                call = self._runner.answers.answer(key).call
                matchers = self._matchers(call, captures=False)
                yield from self._by_arguments(call, answers) or [Stub(call, matchers, tuple(answers))]

    def _by_arguments(self, call: MockCall, answers: Sequence[Expression]) -> list[Stub]:
        """Two look-ups of different rows get a stub each, so that their order does not matter and their keys do."""
        calls_by_replay = [_arguments_of(trial, call.key) for trial in self._replays]
        if not call.is_look_up or len(answers) != 2 or any(len(calls) != 2 for calls in calls_by_replay):
            return []
        stubs = []
        for position, answer in enumerate(answers):
            own = [[calls[position]] for calls in calls_by_replay]
            matchers = tuple(self._matcher(call, index, own, captures=False) for index in range(len(own[0][0])))
            stubs.append(Stub(call, matchers, (answer,)))
        are_exact = all(matcher.kind is MatcherKind.EXACT for stub in stubs for matcher in stub.matchers)
        return stubs if are_exact and stubs[0].matchers != stubs[1].matchers else []

    def verifications(self) -> list[Verification]:
        """A verification of each call that changes something, or whose arguments no stub pins down."""
        verifications = []
        stubbed = {stub.call.key for stub in self._stubs_by_key()}
        for key in dict.fromkeys(self._trial.calls):
            call = self._runner.answers.answer(key).call
            matchers = self._matchers(call, captures=True)
            has_checked_argument = any(matcher.checks for matcher in matchers)
            has_unmatched_argument = key not in stubbed and bool(call.method.parameters)
            arguments_matter = (has_checked_argument or has_unmatched_argument) and not call.is_chained
            # Mockito counts all calls of a method together, whatever their variants.
            calls_of_method = [other for other in self._trial.calls if other.is_same_method(key)]
            is_saved_again = {each.variant for each in calls_of_method} == {Variant.NEW, Variant.NONE}
            is_counted_here = key == calls_of_method[-1] if is_saved_again else set(calls_of_method) == {key}
            is_countable = is_counted_here and not self._is_late(key)
            if call.is_hidden:
                continue
            if only_wraps_work(call.mock_type.simple_name, call.method.name):
                continue  # the work shows by its effects, on whichever thread it runs
            if (call.is_write or arguments_matter) and is_countable and key in self._trial.calls_in_handler:
                verifications.append(Verification(call, matchers, times=len(calls_of_method)))
        return verifications

    def _is_late(self, key: CallKey) -> bool:
        """Whether the call may still be to come when the test has its response."""
        return any(key in trial.observation.late_calls for trial in self._replays)

    def _matchers(self, call: MockCall, captures: bool) -> tuple[Matcher, ...]:
        calls_by_replay = [_arguments_of(trial, call.key) for trial in self._replays]
        argument_count = len(calls_by_replay[0][-1])
        return tuple(self._matcher(call, index, calls_by_replay, captures) for index in range(argument_count))

    def _matcher(self, call: MockCall, index: int, calls_by_replay: list[list[_Arguments]], captures: bool) -> Matcher:
        """The narrowest matcher that fits this argument in every call of every replay."""
        last_index = len(call.method.parameters) - 1
        parameter = call.method.parameters[min(index, last_index)]
        is_vararg = bool(call.method.modifiers & VARARGS) and index >= last_index
        parameter_type = parameter.erased.removesuffix(ARRAY) if is_vararg else self._erased_type(call, parameter)

        argument = calls_by_replay[0][-1][index]
        passed = [
            arguments[index] if index < len(arguments) else None for calls in calls_by_replay for arguments in calls
        ]
        value = self._literals.of(argument)
        # A bare null would not tell the compiler which overload is meant.
        can_be_written = value is not None or (argument is None and not call.is_overloaded)
        if can_be_written and all(other == argument for other in passed):
            return Matcher(MatcherKind.EXACT, parameter_type, value)
        if index == 0 and call.key.variant is Variant.KEY and call.key.detail:
            return Matcher(MatcherKind.PREFIX, parameter_type, call.key.detail)
        matcher = Matcher(MatcherKind.ANY, parameter_type, may_be_null=None in passed)
        if not captures or is_vararg:
            return matcher
        # A captor's value is that of the last call.
        last_passed = [calls[-1][index] for calls in calls_by_replay if calls and index < len(calls[-1])]
        return self._as_captor(matcher, call, parameter, last_passed)

    def _erased_type(self, call: MockCall, parameter: Variable) -> str:
        info = self._runner.context.catalog.find(call.mock_type.name)
        assert info is not None
        return parameter.type.substituted(call.method.variables).substituted(info.bindings(call.mock_type)).erased

    def _as_captor(
        self, matcher: Matcher, call: MockCall, parameter: Variable, by_replay: list[Snapshot | None]
    ) -> Matcher:
        """A captor in place of the matcher, if the argument has anything to check."""
        captured_type = self._captured_type(call, parameter, by_replay[0])
        if captured_type is None:
            return matcher
        checks = ArgumentChecks(self._runner.context, self._literals).stable_over(by_replay)
        argument = by_replay[0]
        assert argument is not None
        if call.key.variant is Variant.NEW:  # the stub itself sets the id
            checks = [check for check in checks if check.getters != (id_getter(argument),)]
        if not call.is_write:
            checks = [] if argument.is_fixture else [check for check in checks if _is_criterion(check)]
        if not checks:
            return matcher
        return dataclasses.replace(matcher, kind=MatcherKind.CAPTOR, captured_type=captured_type, checks=tuple(checks))

    def _captured_type(self, call: MockCall, parameter: Variable, argument: Snapshot | None) -> JavaType | None:
        """The type of a captor for a bean or a container, if the test can name it."""
        if argument is None:
            return None
        if argument.getters is not None:
            captured = JavaType(argument.type)
        else:
            captured = parameter.type.substituted(call.method.variables).concrete()
            if captured.simple_name not in _CAPTURED_CONTAINERS or not parameter.type.is_exact:
                return None
        context = self._runner.context
        if context.catalog.find(captured.name) is None:
            return None
        is_visible = all(context.catalog.is_visible(part.name, context.package) for part in captured.parts())
        return captured if is_visible else None


def _arguments_of(trial: Trial, key: CallKey) -> list[_Arguments]:
    calls = zip(trial.calls, trial.observation.arguments, strict=True)
    return [arguments for called, arguments in calls if called == key]


def _is_criterion(check: ArgumentCheck) -> bool:
    """Whether it says what a query asks for. A flag that is off, or how many conditions it has, does not."""
    is_inner_size = check.kind is ArgumentCheckKind.SIZE and bool(check.getters)
    return not is_inner_size and check.expected != Literal("boolean", "false")
