"""A flow test as data: the set-ups that it calls, its request, and what it finds afterwards."""

from dataclasses import dataclass

from autotest.model.expressions import Expression
from autotest.search.assertions.scenario import Scenario, ScenarioStep, Stub


@dataclass(frozen=True, slots=True)
class Variable:
    """A local variable or a parameter, which holds a text or else a signed-in caller."""

    name: str
    is_caller: bool = False


@dataclass(frozen=True, slots=True)
class Exchange:
    """A request with its checks."""

    step: ScenarioStep
    stubs: tuple[Stub, ...] = ()
    result: str = ""  # the variable that keeps the response, if one does


@dataclass(frozen=True, slots=True)
class Assignment:
    variable: Variable
    value: Expression


Statement = Exchange | Assignment | Expression


@dataclass(frozen=True, slots=True)
class WrittenSetUp:
    """A set-up as statements. The last assigns `result`, if there is one."""

    method: str  # the shared step that holds the statements; empty where they stand in the test itself
    parameters: tuple[Variable, ...]
    statements: tuple[Statement, ...]
    result: Variable | None = None
    arguments: tuple[Variable, ...] = ()  # that this test passes
    called_mocks: tuple[str, ...] = ()  # the fields of those that its requests call


@dataclass(frozen=True, slots=True, kw_only=True)
class FlowScenario(Scenario):
    """Its `steps` hold only the request under test."""

    set_ups: tuple[WrittenSetUp, ...] = ()
    changes_nothing: bool = False  # whether the test asserts that
    journals: tuple[str, ...] = ()  # the tables that it leaves out of that
    result: str = ""  # the variable that keeps the response, if one does
    afterwards: tuple[Statement, ...] = ()  # these read the effect back
