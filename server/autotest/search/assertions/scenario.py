"""A test as data: what it arranges, sends and expects."""

from dataclasses import dataclass
from typing import Literal

from autotest.model.endpoint import Endpoint
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.search.core.selection import Purpose
from autotest.search.mocks.answers import MockCall


@dataclass(frozen=True, slots=True)
class Check:
    """One expectation of the response. `render/expectations.py` lists the kinds."""

    kind: str
    subject: tuple[str, ...] = ()
    expected: Expression = None


@dataclass(frozen=True, slots=True)
class Fact:
    """Of a captured argument: what a chain of getters returns. `item` names a property of its only element."""

    getters: tuple[str, ...]
    kind: Literal["equals", "size", "not_null", "item", "entry"]
    expected: Expression = None
    item: str = ""
    is_untouched: bool = False  # still as the factory made it, which is news only where another case changes it


@dataclass(frozen=True, slots=True)
class Matcher:
    kind: Literal["exact", "any", "prefix", "captor"]
    erased: str  # the parameter's type
    value: Expression = None
    captured: JavaType | None = None
    facts: tuple[Fact, ...] = ()
    may_be_null: bool = False


@dataclass(frozen=True, slots=True)
class Stub:
    call: MockCall
    matchers: tuple[Matcher, ...]
    answers: tuple[Expression, ...]


@dataclass(frozen=True, slots=True)
class Verification:
    call: MockCall
    matchers: tuple[Matcher, ...]
    times: int


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a test's name says of its result."""

    is_success: bool
    status: int
    code: str | None = None  # of an envelope that reports an error
    view: str | None = None
    is_redirect: bool = False
    exception: str | None = None
    has_field_errors: bool = False


@dataclass(frozen=True, slots=True)
class Scenario:
    endpoint: Endpoint
    purpose: Purpose
    conditions: tuple[str, ...]
    outcome: Outcome
    stubs: tuple[Stub, ...]
    before: tuple[Expression, ...]
    request: Expression
    checks: tuple[Check, ...]
    verifications: tuple[Verification, ...] = ()
    is_async: bool = False
    dirties_context: bool = False
    bits: int = 0
    lines: frozenset[tuple[str, int]] = frozenset()  # by class
