"""What Python gives the worker in order to start a context and to run cases in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from autotest.jvm.protocol.mock_calls import CallKey, MockQuestion
from autotest.model.expressions import Expression

# Rounds of all loops in the project's code together, after which a case counts as hanging.
LOOP_LIMIT = 2_000_000


@dataclass(frozen=True, slots=True)
class ContextMembers:
    """The members of a test class that the worker needs in order to run cases in its context."""

    mocks: Sequence[str]  # names of fields
    spies: Sequence[str]
    static_mocks: Mapping[str, str]  # from the field's name to the mocked class
    set_up: Sequence[str]  # methods to call once the context has started
    after_each_case: Sequence[str]
    keeps_state: bool = False  # what a case leaves in the beans' fields stays for the next
    locators: Sequence[str] = ()  # the libraries' classes that keep the context in a static field


@dataclass(frozen=True, slots=True)
class Step:
    """One request of a case."""

    client: str  # the test's field through which the request goes
    before: tuple[Expression, ...]  # statements that come first, such as signing in
    request: Expression
    handler: str  # `class.method` that the request is meant to reach; ending in `$`, a prefix of lambdas' names


@dataclass(frozen=True, slots=True)
class MockAnswers:
    """What the mocks answer in one case. A sequence answers consecutive calls, and its last answer repeats."""

    changed: Mapping[CallKey, Sequence[Expression]]  # where this case differs from the usual answers
    usual: Callable[[MockQuestion], Sequence[Expression]]  # asked when the worker first meets any other call
    factories: Callable[[], Mapping[str, Expression]]  # the body of each `Factory` so far; answering may add some


@dataclass(frozen=True, slots=True)
class RunOptions:
    """What to observe beyond the outcome. Each addition makes a case slower."""

    in_detail: bool = False  # comparisons, the arguments of mocks' calls, headers, flash and model
    with_lines: bool = False
    with_spy_calls: bool = False
    loop_limit: int = LOOP_LIMIT
