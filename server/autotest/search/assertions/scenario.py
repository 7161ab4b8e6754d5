"""A test as data: what it arranges, sends and expects."""

import enum
from dataclasses import dataclass, replace

from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.search.assertions.checks import Check
from autotest.search.assertions.conditions import Condition
from autotest.search.core.selection import Purpose
from autotest.search.mocks.mock_call import MockCall


class ArgumentCheckKind(enum.Enum):
    """What a test asserts about a part of a captured argument."""

    EQUALS = enum.auto()
    NOT_NULL = enum.auto()
    NOT_EQUALS = enum.auto()
    READS = enum.auto()  # as this text, through `toString`
    SIZE = enum.auto()
    ITEM_PROPERTY = enum.auto()  # a property of a collection's only item
    MAP_ENTRY = enum.auto()


@dataclass(frozen=True, slots=True)
class ArgumentCheck:
    """One expectation of an argument that a mock received."""

    getters: tuple[str, ...]  # called in a chain to reach the value; none for the argument itself
    kind: ArgumentCheckKind
    expected: Expression = None
    name: str = ""  # the item's property, or the entry's key
    within: str = ""  # the items' own collection, if the check is of that one
    is_untouched: bool = False  # still as the factory made it, which is worth asserting only if another case changes it


class MatcherKind(enum.Enum):
    """How a stub or a verification matches one argument."""

    EXACT = enum.auto()
    ANY = enum.auto()
    PREFIX = enum.auto()  # a text that starts with the value
    CAPTOR = enum.auto()  # anything, which is captured and then checked


@dataclass(frozen=True, slots=True)
class Matcher:
    """What one argument of a mock's call must be."""

    kind: MatcherKind
    parameter_type: str  # erased
    value: Expression = None
    captured_type: JavaType | None = None
    checks: tuple[ArgumentCheck, ...] = ()  # of the captured argument
    may_be_null: bool = False


@dataclass(frozen=True, slots=True)
class Stub:
    """What a mock answers to consecutive calls of one method."""

    call: MockCall
    matchers: tuple[Matcher, ...]
    answers: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Verification:
    """The expectation that a mock's method was called so many times, which may be never."""

    call: MockCall
    matchers: tuple[Matcher, ...]
    times: int


@dataclass(frozen=True, slots=True)
class KeptRow:
    """An object in a stub's answer that the test keeps in a variable, to check what became of it."""

    value: Expression  # the very node that stands in the stub, and in any matcher that means this object
    type: JavaType
    checks: tuple[ArgumentCheck, ...]


@dataclass(frozen=True, slots=True)
class ScenarioOutcome:
    """How the last request ends, as far as the test's name tells it."""

    is_success: bool
    status: int
    error_code: str | None = None  # in a body that reports an error under a successful status
    has_failure_flag: bool = False  # such a body has `"success": false` in place of a code
    view: str | None = None
    is_redirect: bool = False
    exception: str | None = None  # the simple name of an exception that no handler turns into a proper answer
    has_field_errors: bool = False
    is_as_usual: bool = False  # its conditions change nothing that a test can see, and that is what it shows


@dataclass(frozen=True, slots=True)
class ScenarioStep:
    """One request, and what is expected of its response."""

    request: Expression
    checks: tuple[Check, ...] = ()
    before: tuple[Expression, ...] = ()  # statements that come first, such as signing in
    is_async: bool = False


@dataclass(frozen=True, slots=True)
class InvalidInput:
    """How a request that breaks one constraint differs from the valid one."""

    valid_request: Expression
    is_in_json: bool  # else it is a parameter
    field: str  # a JSON path without its `$.`, or the parameter's name
    value: Expression  # None: it is left out


@dataclass(frozen=True, slots=True)
class Scenario:
    """A whole test: it stubs the mocks, takes its steps in order, and then verifies the calls of the mocks.

    The last step is the one under test. Any before it only set up the state that it needs.
    """

    endpoint: Endpoint
    purpose: Purpose
    conditions: tuple[Condition, ...]
    outcome: ScenarioOutcome
    steps: tuple[ScenarioStep, ...]
    stubs: tuple[Stub, ...] = ()
    unstubbed: tuple[Stub, ...] = ()  # calls that got Mockito's default answer; only for MockK, which has others
    verifications: tuple[Verification, ...] = ()
    rows: tuple[KeptRow, ...] = ()
    invalid_input: InvalidInput | None = None  # set where a table of such inputs can hold this test
    lacks_csrf_token: bool = False  # whether that is one of the conditions
    dirties_context: bool = False
    bits: int = 0  # the coverage of its case, as in `Trial.bits`
    lines: frozenset[tuple[str, int]] = frozenset()  # that its case runs, each with its class; only on request

    @property
    def summary(self) -> str:
        """Its conditions in one phrase."""
        return " and ".join(condition.wording for condition in self.conditions)

    def expecting(self, checks: tuple[Check, ...], verifications: tuple[Verification, ...] = ()) -> "Scenario":
        """The same scenario with these checks of its last response, and these verifications."""
        *earlier, last = self.steps
        return replace(self, steps=(*earlier, replace(last, checks=checks)), verifications=verifications)
