"""The base of the trees of Java expressions that mocks answer with and that callers carry."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from autotest.jvm import kotlin
from autotest.jvm.classes import Annotations
from autotest.model.expressions import Expression
from autotest.model.java_types import JavaType
from autotest.search.core.case import Case, Option, Path, Shape, Slot, Value, call_of, last_name
from autotest.search.inputs.code_hints import CodeHints
from autotest.search.inputs.kinds import Place, ValueKind
from autotest.search.inputs.options import ENTRY_NAMES, Choices, distinct, state
from autotest.search.mocks.fixtures import Fixtures

CONTENT = "value"  # the last part of the path of what an Optional or its like holds


@dataclass(frozen=True, slots=True, kw_only=True)
class MockValueSpec:
    """Where a value stands in a mock's answer, and what is known about it there."""

    path: Path
    label: str  # what tests call it: "the order's status"
    name: str  # by which to choose an example
    type: JavaType
    owner: str = ""  # of an object's property: what tests call that object
    annotations: Annotations = Annotations()
    is_filled: bool = True  # by default; else it is null, or an empty container
    is_read: bool = True  # by the endpoint's code
    is_answer: bool = False  # a mock's whole answer, or what its container holds
    is_new: bool = False  # what a write answers, and so no value that was stored before
    is_second: bool = False  # the second entry of a list, which needs an id of its own
    is_counterpart: bool = False  # the second of two like objects in a third, which is someone or something else
    subject: str = ""  # the simple name of the class that has it as a property
    back: str = ""  # of a relation's list and its entries: their getter that lists the owner in turn
    step: int = 0  # moves its example away from those of that object's other values
    paging: Expression = None  # of a whole answer: the argument that says which page is asked for


class NodeFactory(Protocol):
    """What a node needs of `MockValueFactory`, which makes its children."""

    fixtures: Fixtures
    hints: CodeHints
    authorities: tuple[str, ...]

    def create(self, spec: MockValueSpec) -> "MockValue": ...

    def for_any_endpoint(self) -> "NodeFactory": ...


class MockValue:
    """A value that is either one fixed expression or null, and the base class of the other nodes."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, expression: Expression = None) -> None:
        self.factory = factory
        self.spec = spec
        self._expression = expression
        choices = self._choices()
        self.slot = Slot(
            path=spec.path,
            label=spec.label,
            origin="caller" if spec.path[0] == Place.CALLER else "answer",
            kind=choices.kind,
            default=choices.usual,
            options=tuple(distinct(choices.options, choices.usual)),
            is_read=spec.is_read,
            owner=spec.owner,
            name=spec.name,
        )

    def slots(self, case: Case) -> Iterator[Slot]:
        """Its own slot, then its inner ones."""
        yield self.slot
        yield from self.inner_slots(case)

    def inner_slots(self, case: Case) -> Iterator[Slot]:
        """The slots of the values inside it that the code reads or the case changes."""
        for child in self.children(case):
            if child.spec.is_read or case.touches(child.spec.path):
                yield from child.slots(case)

    def children(self, case: Case) -> list["MockValue"]:
        """The values that it holds in this case."""
        return self._children(case.value_of(self.slot))

    @property
    def is_made_for_endpoint(self) -> bool:
        """Whether the shared factory's will not do: it holds a mock, or a date, hash or row that is checked here."""
        hints = self.factory.hints
        if self.holds_mock:
            return True
        if not self.spec.is_read or not (hints.dates.compares_with_now or hints.password_hasher or hints.compared_rows):
            return False
        return any(child.is_made_for_endpoint for child in self.children(Case()))

    @functools.cached_property
    def holds_mock(self) -> bool:
        """Whether it has a `MockHeld` inside it."""
        is_needed = kotlin.must_be_given(self.spec.annotations)
        return is_needed and any(child.holds_mock for child in self.children(Case()))

    def needs_edit(self, case: Case) -> bool:
        """Whether it differs in this case from what the shared factory makes."""
        if self.spec.is_second or self.spec.path in case:
            return case.get(self.spec.path) is not Shape.AS_MADE
        if not case.touches(self.spec.path):
            return self.is_made_for_endpoint
        return any(child.needs_edit(case) for child in self.children(case))

    def build(self, case: Case) -> Expression:
        """The expression that makes the value in this case."""
        if not case.touches(self.spec.path):
            return self._usual
        return None if case.value_of(self.slot) is Shape.NULL else self._build(case)

    @functools.cached_property
    def _usual(self) -> Expression:
        return None if self.slot.default is Shape.NULL else self._build(Case())

    def _build(self, case: Case) -> Expression:
        return self._expression

    def _children(self, shape: Value) -> list["MockValue"]:
        return []

    def _choices(self) -> Choices:
        usual = Shape.PRESENT if self.spec.is_filled else Shape.NULL
        return Choices(ValueKind.SHAPE, usual, [state(Shape.PRESENT, "set"), *self._null_option()])

    def _null_option(self) -> list[Option]:
        """Kotlin or a column may forbid it. There is none for a primitive, a row's id, `List.of` or `Optional.of`."""
        if self.spec.annotations.has(kotlin.NEVER_NULL) or _is_required_relation(self.spec.annotations):
            return []
        if self.spec.type.is_primitive or last_name(self.spec.path) in (*ENTRY_NAMES, CONTENT):
            return []
        if self.spec.name == "id" and self.spec.owner and call_of(self.spec.path[0]):
            return []
        null = state(Shape.NULL, "null", is_realistic=False)
        return [replace(null, is_declared=self.spec.annotations.has(kotlin.NULLABLE))]


def _is_required_relation(annotations: Annotations) -> bool:
    switches = (("JoinColumn", "nullable"), ("ManyToOne", "optional"), ("OneToOne", "optional"))
    return any(annotations.attribute(name, attribute, True) is False for name, attribute in switches)


class MockHeld(MockValue):
    """A mock in place of a function or an interface that an object must hold. A test stubs it, so it must make it."""

    holds_mock = True


class MockNull(MockValue):
    """A value of a type that a test cannot make."""

    def _choices(self) -> Choices:
        return Choices(ValueKind.SHAPE, Shape.NULL, [])
