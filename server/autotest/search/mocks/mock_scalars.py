"""The scalars in a mock's answer, and the other values worth trying for each."""

import functools
import re

from autotest.model.expressions import Expression, New
from autotest.model.java_types import STRING
from autotest.search import example_ids, examples, name_guesses
from autotest.search.core.case import Case, Option, Shape, Value
from autotest.search.dates.choices import stored_choices
from autotest.search.dates.date_use import DateUse
from autotest.search.inputs.constraint_annotations import DEFAULT_GROUP, read_constraints
from autotest.search.inputs.constraints import Constraints
from autotest.search.inputs.ids import usual_id
from autotest.search.inputs.kinds import NUMBER_KINDS, TIME_KINDS, ValueKind
from autotest.search.inputs.options import Choices, state
from autotest.search.inputs.roles import least_privileged
from autotest.search.inputs.scalars import fits, scalar_expression
from autotest.search.inputs.stored_texts import allowed_texts, holds_json
from autotest.search.inputs.value_classes import wrapper_constraints
from autotest.search.mocks.mock_node import MockValue, MockValueSpec, NodeFactory

GRANTED_AUTHORITY = "org.springframework.security.core.authority.SimpleGrantedAuthority"
_AUTHORITY = "authority"
_HOUR_MILLIS = 3_600_000


class MockScalar(MockValue):
    """A text, a number, a flag, a constant or a moment. Its usual value meets its constraints."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec, kind: ValueKind) -> None:
        self._kind = kind
        super().__init__(factory, spec)

    def _build(self, case: Case) -> Expression:
        value = case.value_of(self.slot)
        if value is Shape.AS_MADE:
            value = stored_choices(DateUse(), self.spec.name, self._kind).usual
        elif not fits(self.spec.type, self._kind, value):
            value = self.slot.default
        return scalar_expression(self.spec.type, self._kind, value)

    def _choices(self) -> Choices:
        choices = self._choices_of_kind()
        if self._kind in TIME_KINDS and examples.marks_deletion(self.spec.name) and self._null_option():
            return Choices(self._kind, Shape.NULL, [state(choices.usual, "set")])
        return Choices(self._kind, choices.usual, [*choices.options, *self._null_option()])

    def _choices_of_kind(self) -> Choices:
        kind = self._kind
        if kind in NUMBER_KINDS:
            return self._numbers()
        if kind in TIME_KINDS:
            return stored_choices(self._dates, self.spec.name, kind)
        match kind:
            case ValueKind.BOOLEAN:
                return Choices(kind, examples.example_truth(self.spec.name), [Option(True), Option(False)])
            case ValueKind.ENUM:
                info = self.factory.fixtures.catalog.find(self.spec.type.name)
                assert info is not None
                is_role = name_guesses.may_list_roles(self.spec.type.simple_name)
                constant = least_privileged(info.constants) if is_role else info.constants[0]
                return Choices(kind, constant, [state(name, name) for name in info.constants])
            case ValueKind.UUID:
                usual = example_ids.OTHER_UUID if self._is_second_id else self._id or example_ids.UUID
                return Choices(kind, usual, [state(example_ids.OTHER_UUID, "another one")])
            case ValueKind.CHAR:
                return Choices(kind, "a", [])
            case ValueKind.DURATION:
                return Choices(kind, "PT15M", [])
        return self._texts()

    @property
    def _dates(self) -> DateUse:
        """What the code does with dates says nothing about a property that it never reads."""
        return self.factory.hints.dates if self.spec.is_read else DateUse()

    @property
    def is_made_for_endpoint(self) -> bool:
        is_date = self._kind in TIME_KINDS and self._kind is not ValueKind.TIME and self.slot.default is not Shape.NULL
        return (is_date and self._dates.compares_with_now) or bool(self._hash)

    @property
    def _hash(self) -> str:
        """Of the password that requests send, where the endpoint checks this value with a real hasher."""
        hasher = self.factory.hints.password_hasher
        is_checked = self._kind is ValueKind.TEXT and self.spec.is_read and name_guesses.is_password(self.spec.name)
        return hasher.example_hash if hasher and is_checked else ""

    @property
    def _is_second_id(self) -> bool:
        return self.spec.is_second and name_guesses.is_identifier(self.spec.name)

    @property
    def _id(self) -> str | int | None:
        spec = self.spec
        return usual_id(self.factory.fixtures.catalog, spec.name, spec.subject, spec.type, self._kind)

    def _constraints(self) -> Constraints:
        return read_constraints(self.factory.fixtures.catalog, self.spec.annotations, (DEFAULT_GROUP,))

    def _fitted(self, text: str) -> str:
        # The rules of a `Password` class are for what users type, and not for an entity's hash.
        if not examples.is_password_hash(text) or self.spec.subject.lower() == self.spec.name.lower():
            text = wrapper_constraints(self.factory.fixtures.catalog, self.spec.name).fit_text(text)
        return self._constraints().fit_text(text)

    def _numbers(self) -> Choices:
        name = self.spec.name
        is_whole = self._kind is ValueKind.INTEGER
        number = int if is_whole else float
        example = int(self._id or examples.example_number(name, is_stored=True) + self.spec.step)
        if self.spec.type.simple_name in ("long", "Long") and examples.is_moment(name):
            example = examples.STORED_MILLIS + (0 if re.search("(?i)creat|start|begin", name) else _HOUR_MILLIS)
        example = example_ids.OTHER_ID if self._is_second_id else example
        usual = number(self._constraints().fit_number(example, is_whole))
        if name_guesses.is_identifier(name) or self._id:
            return Choices(self._kind, usual, [state(number(example_ids.OTHER_ID), "another one")])
        return Choices(self._kind, usual, [Option(number(0)), Option(number(1))])

    def _texts(self) -> Choices:
        name = self.spec.name
        if holds_json(self.spec.annotations):
            return Choices(self._kind, '{"kind": "standard"}', [])
        if allowed := allowed_texts(self.factory.fixtures.catalog, self.spec.subject, name):
            empty = state("", "empty", is_realistic=False)
            return Choices(self._kind, allowed[0], [*(state(each, each) for each in allowed[1:]), empty])
        if self._is_second_id:
            usual = str(example_ids.OTHER_ID)
        elif self.spec.is_second and name == "name":
            usual = self._constraints().fit_text(examples.OTHER_NAME)
        else:
            example = examples.numbered(
                examples.example_text(name, not self.spec.is_new, self.spec.subject), self.spec.step
            )
            example = examples.of_other_user(example) if self.spec.is_second else example
            usual = self._fitted(str(self._id or example))

        options = [state("", "empty", is_realistic=False)]
        if name == _AUTHORITY:
            options += map(Option, self.factory.authorities)
        else:
            options.append(state(self._fitted(examples.other_text(name, usual)), "another one"))
        options.append(Option("1", is_realistic=usual.isdecimal()))
        return Choices(self._kind, self._hash or usual, options)


class MockAuthority(MockValue):
    """A `GrantedAuthority`, whose name the search can change to those that the endpoint knows."""

    @functools.cached_property
    def _name(self) -> MockValue:
        path = (*self.spec.path, _AUTHORITY)
        spec = MockValueSpec(path=path, label="the caller's authority", name=_AUTHORITY, type=STRING)
        return MockScalar(self.factory, spec, ValueKind.TEXT)

    def _children(self, shape: Value) -> list[MockValue]:
        return [self._name]

    def _build(self, case: Case) -> Expression:
        return New(GRANTED_AUTHORITY, (self._name.build(case),))
