"""The objects in a mock's answer, and the Java that makes them."""

import enum
import functools
from collections.abc import Iterable
from dataclasses import dataclass

from autotest.model.expressions import Call, Edit, Edited, Expression, Local, New, Static
from autotest.model.java_types import decapitalized
from autotest.search import examples, name_guesses
from autotest.search.core.case import Case, Shape, Value, call_of
from autotest.search.example_ids import names_counterpart
from autotest.search.inputs.properties import Property
from autotest.search.inputs.scalars import steps_apart
from autotest.search.mocks.mock_node import MockValue, MockValueSpec, NodeFactory
from autotest.search.mocks.periods import checked_period, soon_after

_MAX_DEPTH = 7  # deeper properties are not offered to the search, which ends recursive types


class _Access(enum.Enum):
    """How a test can set a property, other than through the constructor."""

    BUILDER = enum.auto()
    SETTER = enum.auto()
    FIELD = enum.auto()
    ADD = enum.auto()  # to the collection that its getter returns
    REFLECTION = enum.auto()
    NONE = enum.auto()


@dataclass(frozen=True, slots=True)
class _Member:
    prop: Property
    value: MockValue
    access: _Access
    is_argument: bool  # of the constructor

    @property
    def is_editable(self) -> bool:
        """Whether it can be changed in an object that exists already."""
        if self.is_argument:
            return self.access is _Access.SETTER
        return self.access not in (_Access.BUILDER, _Access.NONE)


class MockObject(MockValue):
    """An object. Where it can be, it is a call of the type's factory method and then only what the case changes."""

    def __init__(self, factory: NodeFactory, spec: MockValueSpec) -> None:
        self._fixtures = factory.fixtures
        self._class = factory.fixtures.properties_of(spec.type)
        super().__init__(factory, spec)

    @functools.cached_property
    def _members(self) -> dict[str, _Member]:
        members = {}
        for prop in self._class.properties:
            access = self._access(prop)
            is_argument = prop in self._class.arguments
            if is_argument or access is not _Access.NONE:
                value = self.factory.create(self._member_spec(prop))
                members[prop.name] = _Member(prop, value, access, is_argument)
        return members

    @property
    def properties(self) -> list[tuple[Property, MockValue]]:
        """Those that a test can give a value."""
        return [(member.prop, member.value) for member in self._members.values()]

    @functools.cached_property
    def _steps(self) -> dict[str, int]:
        return steps_apart(self._fixtures.catalog, {prop.name: prop.type for prop in self._class.properties}, True)

    def _member_spec(self, prop: Property) -> MockValueSpec:
        spec = self.spec
        # "The customer's name" reads better than "the order's customer's name".
        owner = f"the {name_guesses.noun_of(spec.type.simple_name)}" if spec.owner else spec.label
        ids = self._fixtures.id_names(spec.type)
        identifies = prop.name in ids or examples.names_the_user(prop.name)
        hints = self.factory.hints
        is_read = hints.reads(prop.owner, prop.name) or (self._is_compared and prop.name in ids)
        back = self._fixtures.other_side(spec.type, prop) if is_read else None
        has_twin = sum(each.type == prop.type for each in self._class.properties) > 1
        is_wrapped = prop.name == "value" and len(self._class.properties) == 1  # its class says what it means
        return MockValueSpec(
            path=(*spec.path, prop.name),
            label=f"{owner}'s {prop.name}",
            name=decapitalized(spec.type.simple_name) if is_wrapped else prop.name,
            type=prop.type,
            owner=owner,
            annotations=prop.annotations,
            is_filled=self._fixtures.is_filled(spec.type, prop),
            is_read=is_read and prop.getter != spec.back and len(spec.path) < _MAX_DEPTH,
            back=back.getter or "" if back and hints.reads(back.owner, back.name) else "",
            is_second=(spec.is_second and prop.name in (*ids, "name")) or (spec.is_counterpart and identifies),
            is_counterpart=has_twin and names_counterpart(prop.name),
            subject=spec.type.simple_name,
            step=self._steps.get(prop.name, 0),
        )

    def _access(self, prop: Property) -> _Access:
        if prop.setter:
            return _Access.SETTER
        if prop.name in self._class.builder_methods:
            return _Access.BUILDER
        if prop.is_public:
            return _Access.FIELD
        if prop.getter and self._fixtures.has_live_collection(self.spec.type, prop):
            return _Access.ADD
        return _Access.NONE if prop.is_fixed and not self._class.is_made_empty else _Access.REFLECTION

    def _children(self, shape: Value) -> list[MockValue]:
        return [member.value for member in self._members.values()] if shape is Shape.PRESENT else []

    def _build(self, case: Case) -> Expression:
        changed = [member for member in self._members.values() if member.value.needs_edit(case)]
        is_generic = bool(self.spec.type.arguments)  # one factory method could not serve all its type arguments
        if is_generic or not all(member.is_editable for member in changed):
            return self._construct(case)
        usual: Expression = self._fixtures.factory(self.spec.type, self._factory_body)
        ids = self._fixtures.id_names(self.spec.type)
        if self._is_compared and not any(member.prop.name in ids for member in changed):
            usual = Local(decapitalized(self.spec.type.simple_name), self.spec.type, usual)
        return self._edited(usual, changed, case)

    @property
    def _is_compared(self) -> bool:
        """A caller's own object is left apart: a filter loads it before the request's session is open."""
        return self.spec.type.name in self.factory.hints.compared_rows and call_of(self.spec.path[0]) is not None

    @property
    def is_made_for_endpoint(self) -> bool:
        return (self._is_compared and self.spec.is_read) or super().is_made_for_endpoint

    def _factory_body(self) -> Expression:
        """It must be the same whichever endpoint asks first."""
        spec = MockValueSpec(path=("factory",), label="", name="", type=self.spec.type)
        return MockObject(self.factory.for_any_endpoint(), spec)._construct(Case())

    def _construct(self, case: Case) -> Expression:
        java_type = self.spec.type
        others = [member for member in self._members.values() if not member.is_argument and self._is_set(member, case)]
        made: Expression
        if self._class.constructor:
            made = New(java_type.name, self._arguments(case), is_generic=bool(java_type.arguments))
        elif self._class.builder_methods:
            made = Static(java_type.name, "builder")
            for member in others:
                if member.access is _Access.BUILDER:
                    made = Call(made, member.prop.name, (member.value.build(case),))
            made = Call(made, "build")
        else:
            made = self._fixtures.instantiated(java_type)
        return self._edited(made, others, case)

    def _arguments(self, case: Case) -> tuple[Expression, ...]:
        arguments = {prop.name: self._members[prop.name].value.build(case) for prop in self._class.arguments}
        if period := checked_period(self._fixtures.catalog, self._class):
            start, end = period
            if arguments[start.name] is not None and not case.touches(self._members[end.name].value.spec.path):
                arguments[end.name] = soon_after(arguments[start.name], end)
        return tuple(arguments.values())

    def _is_set(self, member: _Member, case: Case) -> bool:
        """Whether a new object is given a value for the member."""
        value = member.value
        if case.touches(value.spec.path):
            return True
        if value.build(case) is None:
            return False
        if value.slot.default is Shape.EMPTY and self._fixtures.starts_filled(self.spec.type, member.prop):
            return False
        if member.access is not _Access.REFLECTION or member.prop.name == "id" or self._class.is_made_empty:
            return True
        # In a class with setters, a field without one is the class's own business.
        return not any(prop.setter for prop in self._class.properties)

    def _edited(self, base: Expression, members: Iterable[_Member], case: Case) -> Expression:
        edits = tuple(edit for member in members for edit in (*_edits(member, case), *_links(member, case)))
        return Edited(base, edits, self.spec.type) if edits else base


def _links(member: _Member, case: Case) -> list[Edit]:
    back = member.value.spec.back
    return [Edit("link", member.prop.getter or "", (), back)] if back and member.value.children(case) else []


def _edits(member: _Member, case: Case) -> list[Edit]:
    prop = member.prop
    match member.access:
        case _Access.SETTER:
            return [Edit("call", prop.setter or "", (member.value.build(case),))]
        case _Access.FIELD:
            return [Edit("field", prop.name, (member.value.build(case),))]
        case _Access.REFLECTION:
            return [Edit("reflect", prop.name, (member.value.build(case),))]
        case _Access.ADD:
            return [Edit("add", prop.getter or "", (entry.build(case),)) for entry in member.value.children(case)]
    return []
